import fc from "fast-check";
import { collection, document, object, ref, string } from "./specs.js";

const NAMES = ["A", "B", "C", "D"];
const AWKWARD = ["id", "Id", "name", "count", "timeouts", "fooBar", "foo_bar", "foo-bar", "__proto__", "constructor"];
const name = fc.oneof(
  fc.constantFrom(...AWKWARD, "", "_", "1", "a/b", "type", "a"),
  fc.string({ unit: "binary", maxLength: 4 }),
);
const entries = (value) => fc.array(fc.tuple(name, value), { maxLength: 5 }).map(Object.fromEntries);

const { schema } = fc.letrec((tie) => ({
  schema: fc.oneof(
    { maxDepth: 3 },
    fc.record({
      type: fc.constantFrom("string", "integer", "boolean"),
      readOnly: fc.boolean(),
      description: fc.string({ unit: "binary" }),
    }),
    fc.constantFrom(...NAMES).map(ref),
    fc.record({ const: name }),
    fc.record({ type: fc.constant("object"), default: entries(fc.nat()) }),
    fc.record({ type: fc.constant("array"), items: tie("schema") }),
    fc.record({ type: fc.constant("object"), additionalProperties: tie("schema") }),
    fc.record({ properties: entries(tie("schema")), required: fc.array(name, { maxLength: 2 }) }),
    fc.record({ oneOf: fc.array(tie("schema"), { minLength: 2, maxLength: 3 }) }),
    fc.record({ allOf: fc.array(tie("schema"), { minLength: 1, maxLength: 2 }) }),
  ),
}));

/** Specs of one resource whose schemas refer to each other in any way, with awkward names and text. */
export const specs = fc
  .tuple(fc.array(schema, { minLength: 4, maxLength: 4 }), entries(schema), entries(schema))
  .map(([components, written, returned]) => {
    const create = object({ ...written, title: string });
    const read = object({ ...written, ...returned, title: string, id: string });
    const schemas = Object.fromEntries(NAMES.map((component, index) => [component, components[index]]));
    return document(collection("/widgets", { create, update: create, read }), schemas);
  });
