import { expect, test } from "vitest";
import { buildModel } from "../../src/model/index.js";
import { decisionsOf, document, object, operation, string } from "./specs.js";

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
