import { expect, test } from "vitest";
import { operationDigests } from "../../src/load/digest.js";
import { readSpec } from "../../src/load/index.js";
import { answering, ref } from "./documents.js";

function pets() {
  const text = { type: "string" };
  return {
    openapi: "3.1.0",
    info: { title: "Pets", version: "1" },
    paths: {
      "/pets/{id}": {
        parameters: [{ name: "id", in: "path", schema: { ...text } }],
        get: { summary: "Gets one.", ...answering(ref("Pet")) },
      },
      "/shops": { get: answering(ref("Shop")) },
    },
    components: {
      schemas: {
        Pet: {
          required: ["kind", "title"],
          discriminator: { propertyName: "kind" },
          properties: { kind: { ...text }, title: { ...text }, owner: ref("Owner") },
        },
        Cat: { allOf: [ref("Pet"), { properties: { lives: { type: "integer" } } }] },
        Owner: { properties: { pet: ref("Pet"), card: { default: { title: "Dr" } } } },
        Shop: { properties: { name: { ...text } } },
      },
    },
  };
}

function moved(edit): string[] {
  const document = pets();
  edit(document.components.schemas, document.paths["/pets/{id}"]);
  const [before, after] = [pets(), document].map((one) => operationDigests(readSpec(one)));
  return Object.keys(before).filter((id) => before[id] !== after[id]);
}

test("a digest is the same in every version of tfsmith, since locks hold it", () => {
  expect(operationDigests(readSpec(pets()))).toMatchInlineSnapshot(`
    {
      "GET /pets/{id}": "6e98212cd1ea",
      "GET /shops": "e52d4f7b5d75",
    }
  `);
});

test.each([
  ["a parameter of its path", (_, item) => Object.assign(item.parameters[0].schema, { type: "integer" })],
  ["a new response", (_, item) => Object.assign(item.get.responses, { 202: {} })],
  ["an extension", (_, item) => Object.assign(item.get, { "x-ms-long-running-operation": true })],
  ["a property that is called title", ({ Pet }) => Object.assign(Pet.properties.title, { readOnly: true })],
  ["a schema in a circle", ({ Owner }) => Object.assign(Owner, { required: ["pet"] })],
  ["a default's title", ({ Owner }) => Object.assign(Owner.properties.card.default, { title: "Mx" })],
  ["a subtype", ({ Cat }) => Object.assign(Cat.allOf[1].properties.lives, { maximum: 9 })],
])("%s moves the digest of its own operation alone", (_, edit) => {
  expect(moved(edit)).toEqual(["GET /pets/{id}"]);
});

test.each([
  ["prose", (_, item) => Object.assign(item.get, { summary: "Reads one.", description: "Any.", tags: ["pets"] })],
  ["an example", ({ Pet }) => Object.assign(Pet.properties.kind, { example: "cat", title: "Kind", "x-examples": [] })],
  ["the order of keys", ({ Pet }) => Object.assign(Pet, { properties: { owner: 0, title: 0, ...Pet.properties } })],
  ["the order of what is required", ({ Pet }) => Pet.required.reverse()],
  ["another method", (_, item) => Object.assign(item, { delete: { responses: {} } })],
])("%s moves none", (_, edit) => {
  expect(moved(edit)).toEqual([]);
});
