import { expect, test } from "vitest";
import { sharedGuesses } from "../../src/render/mock/guesses.js";
import { verificationReport } from "../../src/report/verification.js";
import { collection, document, modelOf, object, string } from "../model/specs.js";

const fields = { title: string, secret: string, owner_id: string };
const read = object({ data: object({ id: string, title: string, owner: object({ id: string, name: string }) }) });
const source = document(collection("/widgets", { create: object(fields), update: object(fields), read }));
const widget = (settings?: object) => modelOf(source, settings).resources[0];
const settingsOf = (resource) => sharedGuesses(resource).map(({ setting }) => setting);

test("the mock shares a resource's key, envelopes, calls and places, and not what only the provider knows", () => {
  expect(sharedGuesses(widget())).toEqual(
    expect.arrayContaining(
      [
        { resource: "widget", topic: "keys", setting: "key", value: "id", by: "rule" },
        { topic: "envelopes", setting: "read.unwrap", value: "data" },
        { topic: "calls", setting: "delete", value: "DELETE /widgets/{id}" },
        { topic: "fields", attribute: "owner_id", setting: "read_as", value: "owner.id" },
      ].map((guess) => expect.objectContaining(guess)),
    ),
  );
  expect(widget().decisions.map(({ setting }) => setting)).toEqual(expect.arrayContaining(["name", "sensitive"]));
  expect(settingsOf(widget()).filter((setting) => ["name", "sensitive"].includes(setting))).toEqual([]);
});

test.each([
  ["tfsmith.yaml", { resources: { widget: { key: "id" } } }],
  ["the probe", { observed: { widget: { key: "id" } } }],
])("a key that %s confirms is no guess", (_, settings) => {
  expect(settingsOf(widget(settings))).toEqual(settingsOf(widget()).filter((setting) => setting !== "key"));
});

test.each([
  ["rule", "guess", true],
  ["rule", "likely", true],
  ["rule", "stated", false],
  ["assumed", "guess", true],
  ["release", "likely", true],
  ["extension", "guess", false],
])("a value by %s, where the rule is %s, is listed: %s", (by, confidence, isListed) => {
  const decision = { setting: "create.job", value: {}, by, inferred: { confidence } };
  expect(settingsOf({ ...widget(), decisions: [decision] })).toEqual(isListed ? ["create.job"] : []);
});

test("the report stays short for 300 resources, and names the weakest guess first", () => {
  const own = sharedGuesses(widget());
  const guesses = Array.from({ length: 300 }, (_, at) => own.map((one) => ({ ...one, resource: `r${at}` }))).flat();
  guesses.push({ resource: "weak", topic: "keys", setting: "key", value: "login", by: "assumed" });
  const report = verificationReport({ results: [], guesses, swept: [], leftBehind: [] });
  expect(report).toMatch(/^ {2}keys +301 {2}in weak, r0, r1 and 298 more$/m);
  expect(report).toMatch(/tfsmith probe.*verify --live/);
  expect(report.split("\n").length).toBeLessThan(14);
  expect(verificationReport({ results: [], swept: [], leftBehind: [] })).toBe("0 passed, 0 failed, 0 skipped\n");
});
