import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { bumpOf, compare, snapshotOf } from "../../src/compare/index.js";
import { boolean, collection, document, integer, list, modelOf, object, string } from "../model/specs.js";

/** A widget with these fields in all of its calls. Those in `fixed` are not in the update, nor those in `hidden` in the read. */
function widgets({ fields, required = [], fixed = [], hidden = [], key = string }) {
  const without = (names) => Object.fromEntries(Object.entries(fields).filter(([name]) => !names.includes(name)));
  const read = object({ id: key, ...without(hidden) });
  return document(
    collection("/widgets", {
      create: object({ title: string, ...fields }, required),
      update: object({ title: string, ...without(fixed) }),
      read,
    }),
  );
}

function between(before, after, settings = {}) {
  const released = snapshotOf(modelOf(widgets(before)));
  const model = modelOf(widgets(after), settings);
  const comparison = compare(model, released, { keepRemoved: false, accepted: new Set() });
  return { ...comparison, model, released, bump: bumpOf(comparison.changes, false) };
}

const size = (schema, rest = {}) => ({ fields: { size: schema }, ...rest });

describe("the version step", () => {
  test.each([
    ["removed", size(string), { fields: {} }],
    ["type", size(string), size(integer)],
    ["required", size(string), size(string, { required: ["size"] })],
    ["required", { fields: {} }, size(string, { required: ["size"] })],
    ["read-only", size(string), size({ ...string, readOnly: true })],
    ["not-computed", size(string), size(string, { hidden: ["size"] })],
    ["replaces", size(string), size(string, { fixed: ["size"] })],
    ["default", size({ ...string, default: "s" }), size({ ...string, default: "m" })],
    ["validation", size(string), size({ ...string, maxLength: 3 })],
    ["validation", size({ enum: ["s", "m"] }), size({ enum: ["s"] })],
    ["validation", size(list(integer)), size(list({ ...integer, minimum: 1 }))],
    ["import", size(string), size(string, { key: integer })],
  ])("is major for: %s", (kind, before, after) => {
    const { bump, refused } = between(before, after);
    expect(bump).toBe("major");
    expect(refused.map((change) => change.kind)).toContain(kind);
  });

  test.each([
    ["minor", size(string, { required: ["size"] }), size(string)],
    ["minor", size({ enum: ["s"] }), size({ enum: ["s", "m"] })],
    ["minor", size(string, { fixed: ["size"] }), size(string)],
    ["none", size(string), size({ ...string, description: "How large." })],
  ])("is %s for what loosens or only describes", (bump, before, after) => {
    expect(between(before, after).bump).toBe(bump);
  });

  test.each([[[]], [["size"]]])(
    "is minor for a newly found secret, which is a correction (required: %j)",
    (required) => {
      const { bump, changes, model } = between(
        size(string, { required }),
        size({ ...string, format: "password" }, { required }),
      );
      expect([bump, model.resources[0].upgrades]).toEqual(["minor", []]);
      expect(changes.filter(({ safety }) => safety)).toMatchObject([{ kind: "sensitive", attribute: "size" }]);
    },
  );

  test("is major for a new name in the settings, and its upgrader moves the value", () => {
    const { refused, model } = between(size(string), size(string), {
      resources: { widget: { fields: { size: { name: "bulk" } } } },
    });
    expect(refused.map(({ text }) => text)).toEqual(["Resource `shop_widget`: `size` is now `bulk`."]);
    expect(model.resources[0].upgrades).toEqual([{ moves: [{ from: "size", to: "bulk" }], byHook: false }]);
  });
});

describe("for any two schemas", () => {
  const NAMES = ["a", "b", "c"];
  const optional = (arbitrary) => fc.option(arbitrary, { nil: undefined, freq: 2 });
  const scalar = fc.oneof(
    fc.record({
      type: fc.constant("string"),
      maxLength: optional(fc.constantFrom(1, 3)),
      pattern: optional(fc.constantFrom("^x", "y$")),
    }),
    fc.record({
      type: fc.constantFrom("integer", "number"),
      minimum: optional(fc.constantFrom(0, 2)),
      maximum: optional(fc.constantFrom(2, 9)),
    }),
    fc.constant(boolean),
  );
  const objectOf = (field) =>
    fc.record({
      type: fc.constant("object"),
      properties: fc.dictionary(fc.constantFrom(...NAMES), field, { minKeys: 1 }),
      required: fc.subarray(NAMES, { maxLength: 1 }),
    });
  const field = fc.oneof(scalar, scalar, scalar.map(list), objectOf(scalar), objectOf(scalar).map(list));
  const schemas = objectOf(field);

  /** Judges a value by the spec's own schema, and so apart from the comparison. A state may lack what is required. */
  function fits(schema, value, isState: boolean): boolean {
    if (schema === undefined) return false;
    if (schema.items) return Array.isArray(value) && value.every((element) => fits(schema.items, element, isState));
    if (schema.properties) {
      const isWhole = isState || schema.required.every((name) => !schema.properties[name] || name in Object(value));
      return (
        value.constructor === Object &&
        isWhole &&
        Object.entries(value).every(([name, inner]) => fits(schema.properties[name], inner, isState))
      );
    }
    if (typeof value !== (schema.type === "integer" ? "number" : schema.type)) return false;
    if (isState || schema.type === "boolean") return true;
    if (schema.type === "string")
      return value.length <= (schema.maxLength ?? 99) && new RegExp(schema.pattern ?? "").test(value);
    return (
      value >= (schema.minimum ?? -99) &&
      value <= (schema.maximum ?? 99) &&
      (schema.type === "number" || Number.isInteger(value))
    );
  }

  function valuesFor(schema) {
    if (schema.items) return fc.array(valuesFor(schema.items), { maxLength: 2 });
    if (!schema.properties)
      return fc.constantFrom(
        ...["", "x", "y", "xy", "xxyy", true, -1, 0, 2, 2.5, 9, 10].filter((one) => fits(schema, one, false)),
      );
    const requiredKeys = schema.required.filter((name) => schema.properties[name]);
    const model = Object.fromEntries(
      Object.entries(schema.properties).map(([name, inner]) => [name, valuesFor(inner)]),
    );
    return fc.record(model, { requiredKeys, noNullPrototype: true });
  }

  /** The same schema with a small change, since two unrelated ones are nearly always a major step apart. */
  function nearby(schema) {
    if (schema.items) return fc.oneof(nearby(schema.items).map(list), field);
    if (!schema.properties) return scalar;
    return fc.oneof(
      fc.subarray(NAMES, { maxLength: 1 }).map((required) => ({ ...schema, required })),
      fc.constantFrom(...NAMES).chain((name) =>
        (schema.properties[name] ? nearby(schema.properties[name]) : scalar).map((inner) => ({
          ...schema,
          properties: { ...schema.properties, [name]: inner },
        })),
      ),
    );
  }

  const asWidget = ({ properties, required }) => ({ fields: JSON.parse(JSON.stringify(properties)), required });

  test("what was valid stays valid, unless the step is major", () => {
    const steps = { none: 0, minor: 0, major: 0 };
    const cases = schemas.chain((before) =>
      fc.tuple(fc.constant(before), nearby(before), fc.array(valuesFor(before), { minLength: 20, maxLength: 20 })),
    );
    fc.assert(
      fc.property(cases, ([before, after, values]) => {
        const { bump } = between(asWidget(before), asWidget(after));
        steps[bump]++;
        if (bump !== "major")
          expect(values.filter((value) => !fits(after, value, false) || !fits(after, value, true))).toEqual([]);
      }),
      { seed: 7, numRuns: 600 },
    );
    expect(Math.min(steps.minor, steps.major)).toBeGreaterThan(100);
  });

  test("optional additions alone are minor", () => {
    fc.assert(
      fc.property(schemas, field, (before, extra) => {
        const after = { ...before, properties: { ...before.properties, extra } };
        expect(between(asWidget(before), asWidget(after)).bump).toBe("minor");
      }),
      { seed: 8, numRuns: 200 },
    );
  });
});
