import { describe, expect, test } from "vitest";
import { modelOf } from "../../src/commands/pipeline.js";
import { listOptions } from "../../src/config/reference.js";
import { applySettings, parseConfig } from "../../src/decide/index.js";
import { discover } from "../../src/discover/index.js";
import { crud, list, newThing, object, specOf, string, thing } from "../discover/api.js";
import { shapes } from "../discover/shapes.js";
import { callsOf, entryOf } from "./write-back.js";

const HEAD = "version: 1\nspec: a.yaml\nprovider: { name: a, namespace: b, module: c }\n";
const build = (operations, yaml = "") => {
  const spec = specOf(operations);
  return modelOf(spec, discover(spec), parseConfig(HEAD + yaml, "t.yaml"));
};
const decided = ({ decisions }, setting) => decisions.find((one) => one.setting === setting && !one.attribute);
const namesAt = (level) => listOptions().flatMap((one) => (one.level === level ? one.name : []));
const SETTINGS = [
  ...namesAt("Resource"),
  ...["create", "read", "update", "delete"].flatMap((step) => namesAt("Step").map((name) => `${step}.${name}`)),
];

test.each(shapes)("the decisions about %s are settings that give the same calls", (_, operations) => {
  const model = build(operations);
  const [resource] = model.resources.filter(({ iam }) => !iam || iam.scope === "WholePolicy");
  const own = resource.decisions.filter(({ attribute }) => attribute === undefined);
  expect(SETTINGS).toEqual(expect.arrayContaining(own.map(({ setting }) => setting)));
  expect(own.map(({ setting }) => setting)).toEqual(
    expect.arrayContaining(["name", "create", "read", "update", "delete"]),
  );
  for (const { inferred } of own)
    expect(inferred).toMatchObject({ rule: expect.stringMatching(/^[a-z]+(-[a-z]+)*$/), pointer: expect.any(String) });

  // `key` names one field, so it cannot say that a key is sent under one name and read under another.
  const hasTwoNames = resource.attributes.some(({ name, readAs }) => name === resource.keys.at(-1) && readAs);
  const writable = ({ decisions }) => decisions.filter(({ setting }) => setting !== "key" || !hasTwoNames);
  const entries = (all) => JSON.stringify(Object.fromEntries(all.map((one) => [one.key, entryOf(writable(one))])));
  const stated = build(operations, `resources: ${entries([resource])}\ndata_sources: ${entries(model.dataSources)}`);
  expect(stated.resources.map(callsOf)).toEqual(model.resources.map(callsOf));
  expect(stated.dataSources.map(({ read }) => read)).toEqual(model.dataSources.map(({ read }) => read));
});

test("a decision names who had the last word, and keeps what the rule said", () => {
  const operations = {
    ...crud("/things"),
    "POST /things": { takes: newThing, gives: thing, "x-tfsmith-mutex": "all" },
    "PUT /things/{id}": { takes: object({ name: string }) },
  };
  const yaml = `resources:
  thing:
    update: PUT /things/{id}
    on_destroy: forget
    key: id # assumed
observed: { thing: { gone: { statuses: [400] } } }
`;
  const [resource] = build(operations, yaml).resources;
  expect(decided(resource, "update")).toMatchObject({
    value: "PUT /things/{id}",
    by: "config",
    where: expect.stringContaining("t.yaml:6"),
    inferred: { value: "PATCH /things/{id}", considered: [{ value: "PUT /things/{id}" }] },
  });
  expect(decided(resource, "delete")).toMatchObject({
    value: false,
    by: "config",
    inferred: { value: "DELETE /things/{id}" },
  });
  const authors = ["read", "mutex", "gone.statuses", "key"].map((setting) => decided(resource, setting).by);
  expect(authors).toEqual(["rule", "extension", "probe", "assumed"]);
});

describe("field_updates", () => {
  const [RENAME, PAINT, GROW] = ["set-name", "set-color", "size-requests"].map((verb) => `POST /things/{id}/${verb}`);
  const shown = object({ ...thing.properties, size: string, note: string });
  const operations = {
    ...crud("/things", "id", shown, object({ ...newThing.properties, size: string, note: string })),
    "PATCH /things/{id}": { takes: object({ note: string }) },
    [RENAME]: { takes: object({ name: string }) },
    [PAINT]: { takes: object({ color: string }) },
    [GROW]: { takes: object({ size: string }) },
  };
  const thingWith = (settings) => build(operations, `resources: ${JSON.stringify({ thing: settings })}`).resources[0];

  test.each([
    [{ [PAINT]: false }, [RENAME]],
    [{ [GROW]: true, [RENAME]: false }, [GROW, PAINT]],
    [
      [PAINT, GROW],
      [PAINT, GROW],
    ],
    [[], []],
  ])("%j leaves %j, and what no call takes replaces the object", (field_updates, calls) => {
    const resource = thingWith({ field_updates });
    expect(resource.operations.fieldUpdates).toEqual(calls);
    expect(decided(resource, "field_updates")).toMatchObject({ value: calls, by: "config" });
    expect(resource.attributes.find(({ name }) => name === "color").is.has("CreateOnly")).toBe(!calls.includes(PAINT));
  });

  test("gives one call its step settings", () => {
    const { update } = thingWith({ field_updates: { [PAINT]: { headers: { "X-Dry": "no" }, mask: "query:only" } } });
    expect(update.filter(({ mask, params }) => mask || params.length > 0)).toMatchObject([
      { operation: PAINT, mask: { name: "only" }, params: [{ name: "X-Dry", value: "no" }] },
    ]);
  });

  test.each([
    [{ field_updates: { "POST /things/{id}/set-colour": false } }, /Did you mean "POST \/things\/\{id\}\/set-color"/],
    [{ field_updates: [{ wrap: "thing" }] }, /needs an "operation"/],
    [{ field_updates: { [PAINT]: { match: ["id"] } } }, /uses match only in its read/],
    [{ field_updates: { "PATCH /things/{id}": false } }, /as its main update/],
    [{ field_updates: { [GROW]: false }, fields: { size: { update: GROW } } }, /is switched off/],
    [{ list: "GET /things/{id}" }, /is not listed by GET/],
  ])("%j is refused", (settings, message) => expect(() => thingWith(settings)).toThrow(message));
});

test("a data source's result lies where its settings say", () => {
  const operations = { "GET /usage": { gives: object({ id: string, report: object({ rows: list(thing) }) }) } };
  const usage = (unwrap) =>
    build(operations, `data_sources: { usage: { read: { unwrap: ${unwrap} } } }`).dataSources[0];
  expect(usage("report.rows")).toMatchObject({ items: "items", read: { unwrap: ["report", "rows"] } });
  expect(() => usage("rows")).toThrow(/t.yaml:4: .*has nothing at "rows"/);
});

describe("a call that only its name keeps from being an object", () => {
  const operations = {
    ...crud("/things"),
    "POST /reports": { takes: newThing, gives: thing },
    "GET /reports/{id}": { gives: thing },
    // Under any name this could not be found again.
    "POST /scans": { takes: newThing, gives: object({ message: string }) },
    "GET /scans/{id}": { gives: thing },
  };
  const answered = (value) => {
    const [{ choices }] = aboutObjects(build(operations));
    return build(
      operations,
      applySettings(HEAD, choices.find((one) => one.value === value).settings).slice(HEAD.length),
    );
  };
  const names = (all) => all.map(({ name }) => name);
  const aboutObjects = ({ questions }) => questions.filter(({ id }) => id !== "login");

  test("is asked about, and the recommended answer changes nothing", () => {
    const model = build(operations);
    expect(aboutObjects(model)).toMatchObject([{ id: "object:POST /reports", recommended: "no" }]);
    expect(aboutObjects(answered("no"))).toEqual([]);
    expect(answered("no")).toMatchObject({ skipped: model.skipped, names: model.names });
  });

  test("becomes a resource on a yes", () => {
    const { resources, dataSources } = answered("yes");
    expect([names(resources), names(dataSources)]).toEqual([
      ["report", "thing"],
      ["scan", "things"],
    ]);
    expect(decided(resources[0], "create")).toMatchObject({ value: "POST /reports", by: "config" });
  });

  test.each([
    ["POST /scans", /t.yaml:4: .*another reason than its name/],
    ["POST /report", /Did you mean "POST \/reports"/],
  ])("is the only kind that objects can name, so not %s", (id, message) =>
    expect(() => build(operations, `objects: { ${id}: true }`)).toThrow(message),
  );
});
