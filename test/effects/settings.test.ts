import { describe, expect, test } from "vitest";
import { modelOf } from "../../src/commands/pipeline.js";
import { parseConfig } from "../../src/decide/index.js";
import { discover } from "../../src/discover/index.js";
import { readSpec } from "../../src/load/index.js";
import { collection, document, find, list, object, operation, string, summary } from "../model/specs.js";
import { KINDS_API, modelWith } from "./kinds.js";

/** The one complaint about some settings, with the text of the line that it names. */
function complaintOf(source, settings) {
  const { text, build } = modelWith(source, settings);
  const describeIt = (kind, message) => {
    const [, line, rest] = /^tfsmith\.yaml:(\d+): \S+: (.*)$/s.exec(message) ?? [];
    return `${kind} at ${text.split("\n")[line - 1]?.trim()} | ${rest ?? message}`;
  };
  try {
    const notes = build().notes.filter((note) => note.includes("has no effect"));
    return notes.length > 0 ? describeIt("warning", notes.join("\n")) : undefined;
  } catch (error) {
    return describeIt("refused", error.message);
  }
}

const widgetWith = (fields) => ({ resources: { shop_widget: { fields } } });

describe("a setting that reaches many fields", () => {
  test("passes over those that it does not suit, and breaks none of them", () => {
    const settings = widgetWith({ "**": { compare: "case", keyed_by: "label", time_format: "rfc3339", default: "a" } });
    expect(complaintOf(KINDS_API, settings)).toBeUndefined();
    const [resource] = modelWith(KINDS_API, settings).build().resources;
    expect(find(resource, "shop")).toMatchObject({ format: undefined, default: undefined });
    expect(["shop", "plan"].map((name) => find(resource, name).is.has("Required"))).toEqual([true, true]);
    expect([find(resource, "boxes").format, find(resource, "notes").type]).toEqual(["Keyed", "Map"]);
  });

  test("gets a warning if it suits none, in the file or in the spec", () => {
    expect(complaintOf(KINDS_API, widgetWith({ "log.*": { pattern: "^a" } }))).toMatch(/^warning at pattern/);
    const thing = object({ id: string, title: { ...string, "x-tfsmith-invert": true } });
    const { notes } = modelWith(document(collection("/widgets", { create: thing, read: thing })), {}).build();
    expect(notes).toEqual([
      expect.stringMatching(/^the spec, at .*x-tfsmith-invert: has no effect.*not of type boolean/),
    ]);
  });
});

describe("no warning is given for a setting that", () => {
  test("undoes a pattern or an extension", () => {
    const settings = widgetWith({ "t*": { sensitive: true }, "p*": { sensitive: true }, peer: { sensitive: false } });
    expect(complaintOf(KINDS_API, settings)).toBeUndefined();
  });

  test("answers a question, or was observed", () => {
    const thing = object({ id: string, routes: list(string), title: string });
    const source = document(collection("/widgets", { create: thing, update: thing, read: thing }));
    const resources = { widget: { fields: { routes: { collection: "unordered" } } } };
    const observed = { widget: { fields: { title: { volatile: true, required: false } } } };
    expect(complaintOf(source, { resources, observed })).toBeUndefined();
  });

  test("tfsmith assumed, although the spec has outgrown it", () => {
    const { text } = modelWith(KINDS_API, widgetWith({ stamp: { collection: "unordered" } }));
    const spec = readSpec(KINDS_API);
    const build = (config) => modelOf(spec, discover(spec), parseConfig(config, "tfsmith.yaml"));
    expect(() => build(text)).toThrow(/stamp is not of type list/);
    expect(build(text.replace("unordered", "unordered # assumed")).notes).toEqual([]);
  });
});

test.each([
  [{ text: { name: "count" } }, /^refused at name: count \| count cannot be/],
  [{ text: { pattern: "(?=a)" } }, /^refused at pattern: .* Go can compile/],
  [{ text: { read_as: "log.line" } }, /^refused at read_as.*Write log\.0\.line for its first element/],
  [{ text: { read_as: "state" } }, /^refused at read_as.*more than one value/],
  [{ text: { update_as: "rows.word" } }, /^refused at update_as.*Write rows\.-\.word/],
  [{ "box.word": { read_as: "state.there" } }, /^refused at read_as.*lies outside box/],
  [{ size: { default: "large" } }, /^refused at default.*cannot hold that value/],
  [{ text: { conflicts: ["stamp"] } }, /^refused at conflicts.*stamp, which is never configured/],
  [{ rows: { key: "seen" } }, /^refused at key.*never configured/],
  [{ box: { flatten: true, description: "Gone." } }, /^refused at description.*is flattened/],
  [{ box: { sensitive: true }, "box.word": { sensitive: false } }, /^refused at sensitive: false.*hidden as a whole/],
  [{ text: { exclude: true, min: 1 } }, /^warning at min.*is excluded/],
])("%j", (fields, expected) => expect(complaintOf(KINDS_API, widgetWith(fields))).toMatch(expected));

test("a default suits a create-only field only if that is never read", () => {
  expect(complaintOf(KINDS_API, widgetWith({ fixed: { default: "a" } }))).toMatch(/^refused.*is never updated/);
  expect(complaintOf(KINDS_API, widgetWith({ fixed: { default: "a", never_read: true } }))).toBeUndefined();
});

test("a place within an object may be written from the root", () => {
  const [resource] = modelWith(KINDS_API, widgetWith({ "box.word": { read_as: "box.seen" } })).build().resources;
  expect([find(resource, "box.word").readAs, find(resource, "box.seen")]).toEqual([["seen"], undefined]);
});

const thing = object({ id: { ...string, readOnly: true }, title: string, state: { ...string, readOnly: true } });
const named = object({ name: string, title: string }, ["name"]);
const OBJECTS = document({
  ...collection("/widgets", { create: thing, update: thing, read: thing }),
  ...collection("/stamps", { create: thing, read: thing }),
  "/widgets": { post: operation(thing, thing), delete: operation() },
  "/gears": { post: operation(named, named) },
  "/gears/{name}": { get: operation(undefined, named), delete: operation() },
  "/letters": { post: operation(thing, thing) },
  "/letters/{id}": { delete: operation() },
  "/settings": { get: operation(undefined, object({ title: string })), put: operation(object({ title: string })) },
});

test("no setting makes an update for an object that has none", () => {
  const settings = (fields) => ({ resources: { stamp: { fields } } });
  const { resources } = modelWith(OBJECTS, settings({ state: { output: false } })).build();
  expect(
    summary(
      resources.find(({ key }) => key === "stamp"),
      "state",
    ),
  ).toBe("String Optional CreateOnly");
  expect(complaintOf(OBJECTS, settings({ title: { immutable: false } }))).toMatch(/^refused.*has no update/);
});

test.each([
  ["gear", { adopt_existing: true }, undefined],
  ["widget", { adopt_existing: true }, /^refused at adopt_existing.*the server assigns/],
  ["settings", { adopt_existing: true }, /^warning at adopt_existing.*singleton/],
  ["settings", { deletion_policy: "prevent" }, /^refused at deletion_policy/],
  ["letter", { gone: { field: "state" } }, /^refused at field.*has no read/],
  ["letter", { gone: { statuses: [400] } }, undefined],
  ["letter", { status: { field: "state", pending: ["busy"] } }, /^refused at status.*has no read/],
  ["letter", { import_formats: ["x/{id}"] }, /^refused at import_formats.*has no read/],
  ["stamp", { timeouts: { update: "1m" } }, /^refused at update: 1m.*has no update/],
  ["widget", { mutex: "{nothing}" }, /^refused at mutex.*no field nothing/],
  ["widget", { create: { timeout: "1m" } }, /^refused at timeout.*timeouts.create/],
  ["widget", { update: { timeout: "1h" } }, /^refused at timeout.*Raise timeouts.update/],
  ["widget", { update: { timeout: "1h" }, timeouts: { update: "2h" }, read: { retry_statuses: [409] } }, undefined],
  ["widget", { update: { status: { field: "nothing", pending: ["busy"] } } }, /^refused at field: nothing/],
  ["letter", { create: { status: { field: "state", pending: ["busy"] } } }, /^refused at status.*has no read/],
  ["widget", { iam: true }, /^refused at iam/],
  ["widget", { immutable: true, update: "PATCH /widgets/{id}" }, /^refused at update.*immutable/],
  ["widget", { delete: { mask: "query:fields" } }, /^refused at mask.*only in its update/],
  ["widget", { delete: { unwrap: "data" } }, /^refused at unwrap/],
  ["widget", { create: { match: ["title"] } }, /^refused at match.*only in its read/],
  ["widget", { create: { sends: "overwrite" } }, /^refused at sends/],
  ["widget", { create: { allow_unkeyed: true } }, /^refused at allow_unkeyed/],
  ["widget", { delete: { allow_unkeyed: true } }, /^warning at allow_unkeyed.*has its own key/],
  ["widget", { delete: { operation: "DELETE /widgets", allow_unkeyed: true } }, undefined],
  ["gear", { fields: { name: { output: true } } }, /^refused at output/],
  ["widget", { read: { constants: { a: 1 } } }, /^refused at constants.*no body/],
  ["widget", { create: { key_at: "made.id" } }, undefined],
  ["widget", { read: { key_at: "id" } }, /^refused at key_at.*only in its create/],
  ["settings", { create: { key_at: "id" } }, /^refused at key_at.*no key that the server assigns/],
  ["widget", { read: { job: false } }, /^warning at job/],
  ["widget", { update: { mask: "query:fields", sends: "overwrite" } }, undefined],
  ["settings", { create: { sends: "merge_patch" } }, undefined],
])("%s with %j", (key, settings, expected) => {
  const complaint = complaintOf(OBJECTS, { resources: { [key]: settings } });
  expect(complaint).toEqual(expected && expect.stringMatching(expected));
});
