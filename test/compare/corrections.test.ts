// The project in specs/earlier is what a tfsmith of lock format 1 generated and released, less the files that are not read.
import { cpSync, existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { parse, stringify } from "yaml";
import { diff, generate, init, release } from "../../src/index.js";
import { scratchFolder } from "../support/scratch.js";

function earlierProject({ isReleased = true } = {}) {
  const dir = scratchFolder("earlier");
  cpSync(new URL("specs/earlier", import.meta.url), dir, { recursive: true });
  const read = (path) => readFileSync(join(dir, path), "utf8");
  const edit = (path, change) => writeFileSync(join(dir, path), change(read(path)));
  if (!isReleased) {
    edit("tfsmith.lock.json", (text) => JSON.stringify({ ...JSON.parse(text), release: undefined }));
    rmSync(join(dir, "CHANGELOG.md"));
  }
  const corrections = async () =>
    (await generate({ dir, build: false })).model.notes.filter((note) => note.startsWith("Corrected"));
  const stale = async () => (await generate({ dir, check: true })).changes.map(({ path }) => path);
  return { dir, read, edit, corrections, stale };
}

const HARMFUL = [
  /depot_member_note.* is no longer deleted by .*DELETE \/members\/\{id\}.* now fails/,
  /depot_invoice.* is no longer left behind/,
  /Data source .?depot_member_restart.? was removed/,
  /Ephemeral resource .?depot_member_api_key.? was removed/,
];
const OF_SCHEMA = [
  /send_invite.? is a create option/,
  /seed_examples.? is a create option/,
  /Resource .?depot_voucher.?: .?code.? is now sensitive/,
  /List resource .?depot_voucher.? was removed/,
];

function expectEachOnce(lines: string[], patterns: RegExp[]) {
  for (const pattern of patterns)
    expect(
      lines.filter((line) => pattern.test(line)),
      `${pattern}`,
    ).toHaveLength(1);
}

describe("a released project that makes harmful calls", () => {
  test("is corrected by one generate, which says so once, and the next release is minor", async () => {
    const { dir, read, corrections, stale } = earlierProject();
    expect(await diff({ dir })).toMatchObject({ bump: "minor", next: "0.2.0" });
    expect(await stale()).toContain("CHANGELOG.md");
    await expect(release({ dir })).rejects.toThrow(/stale/);

    expectEachOnce(await corrections(), [...HARMFUL, ...OF_SCHEMA]);
    expect(read("internal/provider/member_note_gen.go")).not.toMatch(/Method: "DELETE"/);
    expect(read("internal/provider/voucher_gen.go")).not.toContain("Upgrades");
    expect(read("CHANGELOG.md")).toMatch(/^# Changelog\n\n## Unreleased\n\n### Corrections\n\n- .*\n## 0\.1\.0/s);
    expectEachOnce(read("CHANGELOG.md").split("\n"), [...HARMFUL, ...OF_SCHEMA]);
    expect([await corrections(), await stale()]).toEqual([[], []]);
    expect((await release({ dir, check: true })).bump).toBe("minor");

    expect((await release({ dir })).recorded).toBe("0.2.0");
    const changelog = read("CHANGELOG.md");
    expect(changelog).not.toMatch(/Unreleased|Breaking/);
    expectEachOnce(changelog.split("\n"), [...HARMFUL, ...OF_SCHEMA, /Move it to `secret_values`/]);
    expect([await corrections(), await stale(), (await diff({ dir })).bump]).toEqual([[], [], "none"]);
  });

  test("tells its users of the new defaults that concern it, and of no others", async () => {
    const { changes } = await diff({ dir: earlierProject().dir });
    const steps = new Map(changes.filter(({ safety }) => safety === "step").map(({ kind, text }) => [kind, text]));
    expect([...steps.keys()]).toEqual([
      "plain-http",
      "other-hosts",
      "secret-values",
      "no-delete",
      "no-takeover",
      "confirmed-gone",
      "dropped-values",
      "no-downgrade",
    ]);
    expect(steps.get("no-delete")).toMatch(/This concerns `depot_invoice`\.$/);
  });

  test("keeps nothing harmful for the sake of keep_removed", async () => {
    const { dir, edit, corrections } = earlierProject();
    edit("tfsmith.yaml", (text) => `${text}keep_removed: true\n`);
    await corrections();
    expect(existsSync(join(dir, "docs/data-sources/member_restart.md"))).toBe(false);
  });

  test("is still refused any other break, on a corrected resource too", async () => {
    const { edit, corrections } = earlierProject();
    edit("openapi.yaml", (text) =>
      text.replace("readOnly: true }, text: { type: string }", "readOnly: true }, text: { type: integer }"),
    );
    await expect(corrections()).rejects.toMatchObject({
      exitCode: 4,
      message: expect.stringContaining("depot_member_note"),
    });
  });

  test("loses a line that a setting has made untrue, and keeps the user's own words and line ends", async () => {
    const { read, edit, corrections, stale } = earlierProject();
    edit("CHANGELOG.md", (text) =>
      text.replace("## 0.1.0", "## Unreleased\n\nOurs.\n\n## 0.1.0").replaceAll("\n", "\r\n"),
    );
    await corrections();
    edit("CHANGELOG.md", (text) => text.replace(/- Data source .*/, "- No more restarts."));
    expect(await stale()).toEqual([]);

    const allowed = "delete: { operation: 'DELETE /members/{id}', allow_unkeyed: true }";
    edit("tfsmith.yaml", (text) => text.replace("delete: DELETE /members/{id}", allowed));
    expect(await corrections()).toEqual([]);
    expect(read("CHANGELOG.md")).not.toMatch(/no longer deleted|depot_member_restart|[^\r]\n/);
    expect(read("CHANGELOG.md")).toMatch(/## Unreleased\r\n\r\nOurs\..*No more restarts/s);
  });
});

test("a project that was never released hears of its harmful calls once, and its first release keeps the lines", async () => {
  const { dir, read, corrections, stale } = earlierProject({ isReleased: false });
  const said = await corrections();
  expectEachOnce(said, HARMFUL);
  expect(said).toHaveLength(HARMFUL.length);
  expect([await corrections(), await stale()]).toEqual([[], []]);
  await release({ dir });
  expectEachOnce(read("CHANGELOG.md").split("\n"), HARMFUL);
  expect(read("CHANGELOG.md")).not.toMatch(/Unreleased|Before you upgrade/);
});

test("a new project of the same spec has nothing to correct", async () => {
  const out = join(scratchFolder("new"), "depot");
  const spec = join(earlierProject().dir, "openapi.yaml");
  const { model } = await init({ spec, out, name: "depot", yes: true, build: false });
  expect(model.corrections.length).toBeGreaterThan(0);
  expect((await generate({ dir: out, build: false })).changes).toEqual([]);
  await release({ dir: out });
  expect((await generate({ dir: out, build: false })).changes).toEqual([]);
  expect(readFileSync(join(out, "CHANGELOG.md"), "utf8")).not.toMatch(/Corrections|Before you upgrade/);
});

test("one generate is enough where a delete takes the place of an assumed answer", async () => {
  const { edit, read, corrections, stale } = earlierProject({ isReleased: false });
  await corrections();
  edit("openapi.yaml", (text) => {
    const spec = parse(text);
    const item = spec.paths["/invoices/{id}"];
    item.delete = { parameters: item.get.parameters, responses: { 204: { description: "Deleted" } } };
    return stringify(spec);
  });
  await corrections();
  expect(read("tfsmith.yaml")).not.toContain("invoice");
  expect(await stale()).toEqual([]);
});

test("a delete that leaves the spec of an earlier project is a break, and no correction", async () => {
  const { dir, edit } = earlierProject();
  edit("openapi.yaml", (text) => text.replace(/\n {4}delete: .*(?=\ncomponents)/, ""));
  const own = (await diff({ dir })).changes.filter(({ name, kind }) => name === "voucher" && kind.includes("destroy"));
  expect(own).toMatchObject([{ breaking: true, text: expect.stringContaining("no longer deleted by a destroy") }]);
});

test("an earlier release has no secret_values to lose", async () => {
  const { dir, edit } = earlierProject();
  edit("openapi.yaml", (text) => text.replace(/\n +options: .*/g, ""));
  const removed = (await diff({ dir })).changes.filter(({ name, kind }) => name === "member" && kind === "removed");
  expect(removed.map(({ attribute }) => attribute)).toEqual(["options"]);
});
