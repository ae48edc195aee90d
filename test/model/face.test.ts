// The settings that give a type another face, from the model to the files and the next release.
import { describe, expect, test } from "vitest";
import { changesBetween } from "../../src/compare/changes.js";
import { snapshotOf } from "../../src/compare/index.js";
import { upgradeBetween } from "../../src/compare/upgrades.js";
import { objectPages } from "../../src/render/docs/object-pages.js";
import { goFiles } from "../../src/render/go/files.js";
import { SPEC as CLOUD } from "../e2e/features/cloud.js";
import { modelWith } from "../effects/kinds.js";
import { collection, document, find, integer, list, object, string, summary } from "./specs.js";

const thing = object(
  {
    id: { ...integer, readOnly: true },
    size: integer,
    box: object({ word: string, anything: {} }, ["word"]),
    rows: list(object({ word: string }, ["word"])),
    notes: { type: "object", additionalProperties: string },
  },
  ["box", "rows"],
);
const API = document(collection("/widgets", { create: thing, update: thing, read: thing }));
const build = (widget: object, more = {}) => modelWith(API, { resources: { widget }, ...more }).build();
const BLOCKS = { fields: { "**": { block: "list" } } };

describe("a project", () => {
  const sources = (widget: object) => goFiles(build(widget));
  const mentions = ({ path, content }) => /runtime\/adopted/.test(path + content);

  test("that adopts nothing has none of the code for old state, even with blocks", () => {
    expect(sources(BLOCKS).filter(mentions)).toEqual([]);
  });

  test("that adopts a type has that code, and the same dependencies", () => {
    const paths = sources({ schema_version: 0 }).filter(mentions);
    expect(paths.map(({ path }) => path)).toEqual(
      expect.arrayContaining(["internal/provider/provider_gen.go", "internal/runtime/adopted/adopted.go"]),
    );
    const modules = (widget: object) => sources(widget).find(({ path }) => path === "go.mod")?.content;
    expect(modules({ schema_version: 0 })).toBe(modules({}));
  });
});

test("blocks are written as blocks in the docs, and hold no dynamic value", () => {
  const model = build(BLOCKS);
  expect(find(model.resources[0], "box.anything").type).toBe("JSON");
  const page = objectPages(model).find(({ path }) => path === "docs/resources/widget.md")?.content;
  for (const name of ["box", "rows"]) expect(page).toMatch(new RegExp(`\\n  ${name} \\{\\n    word += "`));
  expect(page).toContain("- `box` (Block List, Max: 1)");
});

test("a stated type is converted on the wire only for an adopted resource, which has no secret_values", () => {
  const fields = { size: { type: "string" } };
  const [own, adopted] = [{ fields }, { fields, schema_version: 1 }].map((one) => build(one).resources[0]);
  expect([find(own, "size").format, find(adopted, "size").format]).toEqual([undefined, "IntegerOrText"]);
  expect([own, adopted].map((one) => summary(one, "secret_values") !== undefined)).toEqual([true, false]);
});

test.each([
  [{ local_attributes: { size: "bool" } }, /tfsmith.yaml:\d+.*size is already the name of size/],
  [{ local_attributes: { "size.inner": "bool" } }, /size.inner lies in size, which is no object/],
  [{ local_attributes: { "rows.free": "dynamic" } }, /no dynamic value/],
  [{ local_attributes: { count: "number" } }, /count cannot be/],
  [{ local_attributes: { wait: "boolean" } }, /must be string, number, bool/],
  [{ local_attributes: { wait: { type: "bool", block: "list" } } }, /wait holds no objects/],
  [{ identity: { version: 0, attributes: { id: "string" } } }, /needs schema_version/],
  [{ aliases: ["widget"] }, /widget is already the name of another type/],
  [{ fields: { rows: { block: "single" } } }, /rows is a list/],
])("%j is refused", (widget, message) => expect(() => build(widget)).toThrow(message));

test("an access policy takes an earlier schema only when it is not split", () => {
  const policy = (more: object) =>
    modelWith(CLOUD, { resources: { vault_iam_policy: { schema_version: 0, ...more } } }).build();
  expect(() => policy({})).toThrow(/is an access policy. Give it iam: false/);
  expect(() => policy({ iam: false })).not.toThrow();
});

test("the provider block takes further names only for arguments that it has", () => {
  const provider = (named: object) => ({ name: "shop", namespace: "a", module: "a/b", arguments: named });
  expect(() => build({}, { provider: provider({ host: "url" }) })).toThrow(/has no argument host/);
  expect(() => build({}, { provider: provider({ endpoint: "alias" }) })).toThrow(/alias has another meaning/);
});

describe("after a release", () => {
  const breaks = (was: object, now: object) =>
    changesBetween(snapshotOf(build(was)), snapshotOf(build(now)))
      .filter(({ breaking, of }) => breaking && of === "resource")
      .map(({ kind, attribute }) => `${kind} ${attribute ?? ""}`.trim());

  test.each([
    [{ fields: { rows: { block: "list" } } }, {}, ["type rows"]],
    [{ aliases: ["gadget"] }, {}, ["alias"]],
    [{}, { aliases: ["gadget"], local_attributes: { wait: "bool" } }, []],
    [{ local_attributes: { wait: "bool" } }, {}, ["removed wait"]],
    [{ schema_version: 1 }, { schema_version: 0 }, ["version"]],
    [{ timeouts: { block: true } }, {}, ["timeouts"]],
    [{ data_source: { name: "gadget" } }, {}, ["source"]],
    [{}, { fields: { size: { computed: false } } }, ["not-computed size"]],
  ])("from %j to %j breaks %j", (was, now, expected) => expect(breaks(was, now)).toEqual(expected));

  test("state needs no hook to leave a block, and needs one to be decoded", () => {
    const needsHook = (was: object, now: object) =>
      upgradeBetween(build(was).resources[0], build(now).resources[0]).upgrade.byHook;
    expect(needsHook(BLOCKS, { fields: { "box.anything": { type: "json" } } })).toBe(false);
    expect(needsHook({}, { fields: { notes: { encoding: "base64" } } })).toBe(true);
  });
});
