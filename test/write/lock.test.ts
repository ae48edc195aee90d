// The locks in specs/ are of format 1, as tfsmith wrote them at commit 79eeb1d. Three are those of the samples.
// marina has had three releases, and has a beta spec, an upgrade, a former name, and a retired resource and attribute.
import { cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { diff, generate, init, release } from "../../src/index.js";
import { operationDigests } from "../../src/load/digest.js";
import { loadSpec } from "../../src/load/index.js";
import { lockText, parseLock, readLock } from "../../src/write/index.js";
import { format1 } from "../../src/write/lock-format-1.js";
import { scratchFolder } from "../support/scratch.js";

const fixture = (path: string) => readFileSync(new URL(`specs/${path}`, import.meta.url), "utf8");

function marina() {
  const dir = scratchFolder("marina");
  cpSync(new URL("specs/marina", import.meta.url), dir, { recursive: true });
  const read = (path) => readFileSync(join(dir, path), "utf8");
  const edit = (path, from, to) => {
    expect(read(path)).toMatch(from);
    writeFileSync(join(dir, path), read(path).replace(from, to));
  };
  const regenerate = async (options = {}) => {
    await generate({ dir, yes: true, build: false, ...options });
    return readLock(dir);
  };
  const digests = async (path) => operationDigests((await loadSpec(join(dir, path))).spec);
  return { dir, read, edit, regenerate, digests };
}

describe("format 1", () => {
  test.each(["marina", "uptime", "mailroom", "flags"])("the lock of %s is migrated whole", (name) => {
    const stored = fixture(`${name}/tfsmith.lock.json`);
    const migrated = parseLock(lockText(parseLock(stored)));
    const { tfsmith } = migrated;
    expect(migrated).toEqual({ ...parseLock(stored), format: 2, tfsmith });
    expect(format1.write(migrated)).toEqual({ ...JSON.parse(stored), version: 2, tfsmith });
  });

  test("generate keeps the release, and takes its digests from the specs that it was made of", async () => {
    const { dir, regenerate, digests } = marina();
    const before = readLock(dir);
    expect((await diff({ dir })).changes.filter(({ breaking }) => breaking)).toEqual([]);
    const [operations, betaOperations] = [await digests("openapi.yaml"), await digests("beta.yaml")];
    const after = await regenerate();
    expect([after.format, after.release]).toEqual([2, { ...before.release, operations, betaOperations }]);
    expect((await generate({ dir, check: true })).changes).toEqual([]);
  });

  test("the digests are those of the recorded spec when the run is given another", async () => {
    const { dir, read, regenerate, digests } = marina();
    writeFileSync(join(dir, "next.yaml"), read("openapi.yaml").replace("maxLength: 40", "maxLength: 50"));
    const { operations } = (await regenerate({ spec: join(dir, "next.yaml") })).release;
    expect(operations).toEqual(await digests("openapi.yaml"));
    expect(operations).not.toEqual(await digests("next.yaml"));
  });

  test("a pattern or an enum that reads otherwise than in the released mock does not cost the digests", async () => {
    const { edit, regenerate, digests } = marina();
    edit("openapi.yaml", ', pattern: "^[a-z]+$"', "");
    edit("openapi.yaml", "[pending, active,", "[pending, active, idle,");
    expect((await regenerate()).release.operations).toEqual(await digests("openapi.yaml"));
  });

  test.each([
    ["the spec has changed", ({ edit }) => edit("openapi.yaml", "maxLength: 40", "maxLength: 50")],
    ["the beta spec has changed", ({ edit }) => edit("beta.yaml", "maxLength: 40", "maxLength: 50")],
    ["the files are not the release's", ({ edit }) => edit("tfsmith.lock.json", /(berth_gen.go": ")./, "$1x")],
    ["the mock is gone", ({ dir }) => rmSync(join(dir, "internal"), { recursive: true })],
  ])("there are no digests when %s", async (_, change) => {
    const project = marina();
    change(project);
    expect((await project.regenerate()).release).toMatchObject({ version: "1.1.0" });
    expect(project.read("tfsmith.lock.json")).not.toMatch(/^ {4}"(beta_)?operations"/m);
  });
});

describe("format 2", () => {
  // It has every property and every word of the format. It must open, and be written the same, for good.
  const stored = fixture("format-2.json");

  test("is written as it is read", () => {
    expect(lockText(parseLock(stored)).replace(/"tfsmith": ".*"/, '"tfsmith": "0.1.0"')).toBe(stored);
  });

  test("has no key that its page leaves out, in a resource, a call or an attribute", () => {
    const page = readFileSync(new URL("../../docs/lock.md", import.meta.url), "utf8");
    const lock = JSON.parse(stored);
    const { provider } = lock.release;
    const [berth] = provider.resources;
    const calls = [berth.create, berth.update, berth.lists].flat();
    const parts = [
      lock,
      lock.names,
      lock.release,
      provider,
      berth,
      ...provider.data_sources,
      ...calls,
      ...berth.attributes,
    ];
    expect(parts.flatMap(Object.keys).filter((key) => !page.includes(`\`${key}\``))).toEqual([]);
  });

  test("gives back what a line leaves out", () => {
    const [{ attributes, read }] = parseLock(stored).release.schema.resources;
    expect(read).toMatchObject({ method: "GET", path: "/berths/{id}", params: [], wrap: [] });
    expect(attributes.find(({ name }) => name === "mooring_rules").elem).toMatchObject({
      id: "mooringRules",
      name: "",
      wire: [],
      attributes: [{ id: "mooringRules/name", name: "name", wire: ["name"], is: new Set(["Optional"]) }],
    });
  });

  test.each([
    ['"type": "object"', '"type": "thing"', /resources\[berth\]\.attributes\[berth\.mooring_rules\]\.element\.type: /],
    ['"kind": "owned",\n', '"kind": "owned", "colour": 1,\n', /resources\[berth\]: Unrecognized key: "colour"/],
    ['"berth.mooring_rules.name"', '"berth.ropes.name"', /"berth.ropes.name" is part of neither berth nor an/],
    ['"GET /berths": "berths"', '"GET /berths": 1', /names\.data_sources\.GET \/berths: .*expected string/],
    ['"version": "1.1.0"', '"version": "next"', /release\.version: expected a version/],
    ['"version": 2', '"version": "2"', /its "version" is not that of a format/],
    ['"files"', '\n<<<<<<< ours\n"files"', /merge conflict/],
  ])("names the fault when %s is damaged", (from, to, message) => {
    expect(() => parseLock(stored.replace(from, to))).toThrow(message);
  });

  test("a release records its settings and its operations, and a new field is one new line", async () => {
    const { read } = marina();
    const dir = scratchFolder("fresh");
    const put = (path, text) => writeFileSync(join(dir, path), text);
    const lines = () => readFileSync(join(dir, "tfsmith.lock.json"), "utf8").split("\n");
    put("openapi.yaml", read("openapi.yaml"));
    await init({ spec: join(dir, "openapi.yaml"), out: dir, name: "marina", yes: true, build: false });
    expect(readLock(dir).calls.resources.berth).toEqual({
      kind: "owned",
      keys: ["id"],
      creates: ["POST /berths"],
      read: "GET /berths/{id}",
      update: "PATCH /berths/{id}",
      fieldUpdates: [],
      delete: "DELETE /berths/{id}",
    });

    const config = readFileSync(join(dir, "tfsmith.yaml"), "utf8");
    put("tfsmith.yaml", `${config}resources:\n  berth:\n    fields:\n      dock: { sensitive: true }\n`);
    await generate({ dir, yes: true, build: false });
    await release({ dir });
    const { operations, schema } = readLock(dir).release;
    expect(Object.keys(operations)).toContain("POST /berths/{id}/resize");
    expect(schema.resources[0].fromSettings).toEqual([{ attribute: "dock", setting: "sensitive", value: true }]);

    const before = lines();
    put("openapi.yaml", read("openapi.yaml").replace("dock: {", "depth: { type: number }\n        dock: {"));
    await generate({ dir, yes: true, build: false });
    await release({ dir });
    const news = lines().filter((line) => !before.includes(line) && !/"[\da-f]{12,}"|\d\.\d\.\d/.test(line));
    expect(news.map((line) => line.trim())).toEqual(['{"name": "berth.depth", "type": "number", "is": ["optional"]},']);
  });
});
