import { expect, test } from "vitest";
import { buildModel } from "../../src/model/index.js";
import { decisionsOf, document, find, modelOf, object, operation, string } from "./specs.js";

// Both parts of the address are taken from the one field that the create has.
const read = object({ name: string, zone: string });
const spec = document({
  "/nodes": { post: operation(object({ Name: string }), read) },
  "/nodes/{name}/{zone}": { get: operation(undefined, read), delete: operation() },
});

test.each([
  [{ Name: "name" }, ["name_2", "name"]],
  [{ Name: "name_2" }, ["name", "name_2"]],
  [{ Name: "name_2" }, ["name_2", "name"]],
])("two keys that a lock knows by one id, as %j, keep the names %j", (attributes, keys) => {
  const [node] = buildModel(decisionsOf(spec), { attributes: { node: attributes }, keys: { node: keys } }).resources;
  expect(node.keys).toEqual(keys);
  expect(new Set(node.attributes.map(({ id }) => id)).size).toBe(node.attributes.length);
});

test("a parent has the pattern that the read demands, though the create takes any text", () => {
  const room = (schema) => [{ name: "room", in: "path", required: true, schema }];
  const call = object({ id: string });
  const paths = {
    "/rooms/{room}/calls": { post: operation(object({ to: string }), call), parameters: room(string) },
    "/rooms/{room}/calls/{id}": {
      get: operation(undefined, call),
      delete: operation(),
      parameters: room({ ...string, pattern: "^R[0-9]+$" }),
    },
  };
  expect(find(modelOf(document(paths)).resources[0], "room").pattern).toBe("^R[0-9]+$");
});
