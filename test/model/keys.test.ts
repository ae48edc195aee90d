import { expect, test } from "vitest";
import { decide, parseConfig } from "../../src/decide/index.js";
import { discover } from "../../src/discover/index.js";
import { buildModel } from "../../src/model/index.js";
import { crud, newThing, object, specOf, string, thing } from "../discover/api.js";
import { summary, widget } from "./specs.js";

const HEAD = "version: 1\nspec: api.json\nprovider: { name: yard, namespace: acme, module: example.com/yard }\n";

function thingOf(create: object, settings = "") {
  const spec = specOf({ ...crud("/things"), "POST /things": { takes: newThing, gives: thing, ...create } });
  return buildModel(decide(spec, discover(spec), parseConfig(HEAD + settings, "tfsmith.yaml"))).resources[0];
}
const keyAt = (value: string) => `resources: { thing: { create: { key_at: ${value} } } }`;
const ticket = { gives: object({ ticket: string }) };

test.each([
  ["the spec places it", {}, "", undefined, undefined],
  ["the spec does not", ticket, "", "id", undefined],
  ["a setting places it", ticket, keyAt("made.0"), "id", ["made", "0"]],
  ["a setting doubts the spec", {}, keyAt("false"), "id", undefined],
])("the search for a key where %s", (_, create, settings, findsKey, place) => {
  const { create: calls, remarks } = thingOf(create, settings);
  expect([calls[0].findsKey, calls[0].keyAt]).toEqual([findsKey, place]);
  expect(remarks.some(({ kind }) => kind === "sought-key")).toBe(findsKey !== undefined && !place);
});

test.each([
  ["Required. The order that pays for it.", true],
  ["Required if it is paid for.", false],
  ["The order that pays for it.", false],
])("an id in the create's query that is described as %j is an attribute: %s", (description, isAttribute) => {
  const { attributes } = thingOf({ parameters: [{ name: "orderId", in: "query", schema: string, description }] });
  expect(attributes.some(({ name }) => name === "order_id")).toBe(isAttribute);
});

test("an update repeats an id that its schema has, although it does not require it", () => {
  expect(summary(widget({ update: { id: string } }), "id")).toBe("String Output Echoed");
  expect(summary(widget({ update: { id: { ...string, readOnly: true } } }), "id")).toBe("String Output");
});
