import { expect, test } from "vitest";
import { find, list, object, string, widget } from "./specs.js";

const mapOf = (values, rest = {}) => ({ type: "object", additionalProperties: values, ...rest });
const free = mapOf(true);

function takesServerKeys(fields, path: string, settings?) {
  return find(widget({ create: fields, update: fields, read: fields, fields: settings }), path).is.has("ServerKeys");
}

test.each([
  ["attributes", mapOf(list(string)), true],
  ["relay", mapOf(string), true],
  ["sink_config", free, true],
  ["tags", mapOf(string, { description: "The service may add keys of its own." }), true],
  ["tags", mapOf(string), false],
  ["env_vars", mapOf(string), false],
  ["permissions", mapOf(string), false],
  ["shelves", mapOf({ type: "string", enum: ["read", "write"] }), false],
  ["shelves", mapOf(string, { example: { top: "admin" } }), false],
  ["extra", mapOf(string, { description: "User-defined pairs." }), false],
  ["settings", mapOf(object({ port: string })), false],
  ["owners_by_shelf", mapOf(list(string)), false],
  ["layout", free, false],
])("a key that nobody set in %s, which is %j, is the server's own: %s", (name, schema, expected) => {
  expect(takesServerKeys({ [name]: schema }, name)).toBe(expected);
});

test("it holds inside an object, and inside a list", () => {
  const holder = object({ options: mapOf(string) });
  expect(takesServerKeys({ lid: holder }, "lid.options")).toBe(true);
  expect(takesServerKeys({ lids: list(holder) }, "lids.options")).toBe(true);
});

test("a setting overrules it either way, and a map that is to be managed whole has none", () => {
  const fields = { options: mapOf(string), tags: mapOf(string) };
  expect(takesServerKeys(fields, "options", { options: { server_keys: false } })).toBe(false);
  expect(takesServerKeys(fields, "tags", { tags: { server_keys: true } })).toBe(true);
  expect(takesServerKeys(fields, "options", { options: { additive: false } })).toBe(false);
});
