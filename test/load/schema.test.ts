import fc from "fast-check";
import { expect, test } from "vitest";
import { readSpec } from "../../src/load/index.js";
import { documentWith, firstSchema, ref, schemaOf } from "./documents.js";

const string = { type: "string" };
const Tag = { type: "object", description: "A tag", properties: { label: string } };
const tag = { name: "Tag", definition: "#/components/schemas/Tag", type: "object" };

test.each([
  ["a type list with null", { type: ["string", "null"] }, { type: "string", nullable: true, variants: [] }],
  ["a type list", { type: ["string", "integer"] }, { variants: [{ schema: string }, { schema: { type: "integer" } }] }],
  ["const", { const: "a" }, { type: "string", enum: ["a"] }],
  ["$ref siblings", { ...ref("Tag"), description: "Mine" }, { ...tag, description: "Mine" }],
  ["a wrapping allOf", { allOf: [ref("Tag")], readOnly: true }, { ...tag, readOnly: true }],
  ["anyOf with null", { anyOf: [ref("Tag"), { type: "null" }] }, { ...tag, nullable: true, variants: [] }],
  ["a numeric exclusive bound", { type: "number", exclusiveMinimum: 0 }, { minimum: 0, exclusiveMinimum: true }],
  ["prefixItems", { prefixItems: [string, string] }, { type: "array", items: string }],
  ["oneOf of consts", { oneOf: [{ const: "a" }, { const: "b" }] }, { enum: ["a", "b"], variants: [] }],
  ["oneOf of required sets", { ...Tag, oneOf: [{ required: ["a"] }, { required: ["b"] }] }, { variants: [] }],
  [
    "a rounded integer",
    { type: "integer", default: 2 ** 60, enum: [1, 2 ** 60] },
    { default: undefined, enum: undefined },
  ],
  ["a quoted bound", { type: "string", maxLength: "20" }, { maxLength: 20 }],
  ["a quoted default", { type: "integer", default: "10" }, { default: 10 }],
  ["a dangling $ref", ref("Gone"), { broken: expect.stringContaining("Gone") }],
  ["a circular $ref", ref("Loop"), { broken: expect.stringContaining("circle") }],
])("reads %s", (_, schema, expected) => {
  expect(schemaOf(schema, { Tag, Loop: ref("Loop") })).toMatchObject(expected);
});

test("merges a property that several allOf parts declare", () => {
  const schema = schemaOf(
    { allOf: [ref("Tag"), { required: ["label"], properties: { label: { maxLength: 3 } } }] },
    { Tag },
  );
  expect(schema.properties.get("label")).toMatchObject({ type: "string", maxLength: 3 });
  expect([...schema.required]).toEqual(["label"]);
});

test("keeps a oneOf inside an allOf", () => {
  const schema = schemaOf(
    { allOf: [ref("Tag"), { oneOf: [{ properties: { a: string } }, { properties: { b: string } }] }] },
    { Tag },
  );
  expect([...schema.properties.keys()]).toEqual(["label"]);
  expect(schema.variants.map((variant) => [...variant.schema.properties.keys()])).toEqual([["a"], ["b"]]);
});

test.each([
  ["subtypes", {}],
  ["a oneOf", { oneOf: [ref("Cat"), ref("Dog")] }],
])("tags %s of a discriminated base, and the variants do not inherit them", (_, listed) => {
  const discriminator = { propertyName: "kind", mapping: { cat: "#/components/schemas/Cat" } };
  const pet = schemaOf(ref("Pet"), {
    Pet: { properties: { kind: string }, discriminator, ...listed },
    Cat: { allOf: [ref("Pet"), { properties: { lives: string } }] },
    Dog: { allOf: [ref("Pet")] },
  });
  expect(pet.discriminator).toBe("kind");
  expect(pet.variants).toMatchObject([
    { tag: "cat", schema: { name: "Cat", variants: [] } },
    { tag: "Dog", schema: { name: "Dog", variants: [] } },
  ]);
});

const names = ["A", "B", "C", "D"];
const { node } = fc.letrec((tie) => ({
  node: fc.oneof(
    { maxDepth: 3 },
    fc.constantFrom(...names, "Gone").map(ref),
    fc.record({ type: fc.constantFrom("string", "null", ["integer", "string"]) }),
    fc.record(
      {
        properties: fc.dictionary(fc.constantFrom("a", "b", "__proto__"), tie("node")),
        items: tie("node"),
        additionalProperties: tie("node"),
        allOf: fc.array(tie("node"), { maxLength: 2 }),
        oneOf: fc.array(tie("node"), { maxLength: 3 }),
        discriminator: fc.constant({ propertyName: "a" }),
        default: fc.constant({ x: 1, y: 2 }),
      },
      { requiredKeys: [] },
    ),
  ),
}));
// Through JSON, as a parsed document never holds one object in two places.
const documents = fc
  .record(Object.fromEntries(names.map((name) => [name, node])))
  .map((schemas) => JSON.parse(JSON.stringify(documentWith(ref("A"), schemas))));

/** Every schema that can be reached, once for each definition. */
function walk(spec) {
  const found = new Map([[firstSchema(spec).definition, firstSchema(spec)]]);
  const rows = [];
  for (const { properties, items, values, variants, required, ...plain } of found.values()) {
    const children = [...properties.values(), items, values, ...variants.map((variant) => variant.schema)];
    for (const child of children) if (child && !found.has(child.definition)) found.set(child.definition, child);
    rows.push([
      plain,
      [...required],
      [...properties.keys()],
      variants.map((v) => v.tag),
      children.map((c) => c?.definition),
    ]);
    expect(variants.length).not.toBe(1);
  }
  return JSON.stringify(rows);
}

function reversed(value) {
  if (Array.isArray(value)) return value.map(reversed);
  if (typeof value !== "object" || value === null) return value;
  return Object.fromEntries(
    Object.entries(value)
      .reverse()
      .map(([key, each]) => [key, reversed(each)]),
  );
}

test("any schema graph resolves, and the same whatever the order of its keys", () => {
  const property = fc.property(documents, (document) => {
    const [spec, other] = [readSpec(document), readSpec(reversed(document))];
    expect(walk(other)).toBe(walk(spec));
    expect(other.operations.map(({ id }) => id)).toEqual(spec.operations.map(({ id }) => id));
  });
  fc.assert(property, { seed: 7, numRuns: 300 });
}, 30_000);

test("a value that a YAML alias puts in two places is a schema of its own in each", () => {
  const aliased = { type: "object", properties: { label: string } };
  const uses = { a: ref("A"), b: ref("B"), c: ref("B") };
  const [a, b, c] = schemaOf({ properties: uses }, { A: aliased, B: aliased }).properties.values();
  expect([a.name, b.name]).toEqual(["A", "B"]);
  expect(c).toBe(b);
});
