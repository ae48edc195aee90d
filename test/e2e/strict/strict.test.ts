import { readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, beforeEach, describe, expect, test } from "vitest";
import { buildProvider, CLIS, compileProvider, type Provider, Workspace } from "../../support/index.js";
import { resultsOf } from "../probe/probing.js";
import { sidesOf, specUnder, startStrictServer } from "./server.js";

let server: Awaited<ReturnType<typeof startStrictServer>>;
let provider: Provider;
beforeAll(async () => {
  server = await startStrictServer();
  provider = await buildProvider({
    name: "sky",
    spec: specUnder("v1"),
    config: readFileSync(join(import.meta.dirname, "settings.yaml"), "utf8"),
    files: { "beta.json": JSON.stringify(specUnder("v1beta1")) },
  });
});
beforeEach(() => {
  server.reset();
  server.stored.clear();
  server.policies.clear();
});
afterAll(() => server.close());

const BACKUP = "projects/p/backups/a";
const open = (cli, built = provider) => new Workspace(cli, built, { endpoint: server.url });
const block = (type: string, label: string, more = "") =>
  `resource "sky_${type}" "${label}" {\n project = "p"\n ${more}\n}\n`;
const backup = (more: string) => block("backup", "a", `backup_id = "a"\n ${more}`);
const network = block("network", "n", 'network_id = "n"');
const stored = () => server.stored.get(BACKUP);
const existing = (fields) => server.stored.set(BACKUP, { name: BACKUP, ...fields });

describe.each(CLIS)("%s", (cli) => {
  test("a switch of sides leaves one set, from an import on and across levels", async () => {
    existing({ window: { day: "mon", zone: "utc" } });
    const workspace = open(cli).importBlocks({ "sky_backup.a": "p/a" });
    for (const [side, config] of [
      ["manual", "manual = false"],
      ["interval", "interval = { hours = 6 }"],
      ["day", 'window = { day = "tue" }'],
      ["cron", 'cron = "@daily"'],
    ]) {
      await workspace.apply(backup(config));
      expect([sidesOf(stored()), stored().window.zone]).toEqual([[side], "utc"]);
    }
    await workspace.expectEmptyPlan();
    expect(server.requests().filter(({ status }) => status === 400)).toEqual([]);
    const { errors } = await workspace.plan(backup('cron = "@daily"\n window = { day = "tue" }'), { fails: true });
    expect(errors[0].text).toContain("exactly one of: cron, interval, manual, window.day");
  });

  test("a declared reference takes a short name, which is no other collection's or project's", async () => {
    const workspace = open(cli);
    const config = (name: string) => network + backup(`cron = "@daily"\n source = sky_network.n.${name}`);
    await workspace.apply(config("network_id"));
    expect(stored().source).toBe("projects/p/networks/n");
    await workspace.write(config("name")).expectEmptyPlan();
    for (const source of ["projects/p/subnetworks/n", "projects/q/networks/n"]) {
      stored().source = source;
      expect((await workspace.plan(config("network_id"))).actions).toEqual({ "sky_backup.a": "update" });
    }
  });

  test("writes on one network wait for each other, whichever name they give it", async () => {
    const peerings = ["n", "projects/p/networks/n", "https://sky.example/v1/projects/p/networks/n"].map((via, at) =>
      block("peering", `p${at}`, `peering_id = "p${at}"\n via = "${via}"`),
    );
    const workspace = open(cli);
    await workspace.apply(peerings.join(""));
    expect(server.stored.size).toBe(3);
    await workspace.destroy();
    expect(server.requests().filter(({ status }) => status === 400)).toEqual([]);
  });

  test("an import leaves the keys of others out of labels, and sends nothing for those that are there", async () => {
    const keys = { ours: "1", theirs: "2" };
    existing({ cron: "@daily", labels: keys, annotations: keys });
    const maps = (value: string) => backup(`cron = "@daily"\n labels = ${value}\n annotations = ${value}`);
    const workspace = open(cli).write(maps("null"));
    await workspace.import("sky_backup.a", "p/a");
    expect(workspace.state("sky_backup.a")).toMatchObject({ labels: null, annotations: null, effective_labels: keys });
    await workspace.expectEmptyPlan();

    const { before, after } = await (await workspace.plan(maps('{ ours = "1" }'))).change("sky_backup.a");
    expect([before.labels, after.labels, after.effective_labels]).toEqual([null, { ours: "1" }, keys]);
    await workspace.apply();
    expect(server.writes()).toEqual([]);
    await workspace.expectEmptyPlan();
    await workspace.apply(maps("{}"));
    expect([stored().labels, stored().annotations]).toEqual([{ theirs: "2" }, { theirs: "2" }]);
  });

  test("the case of a member's address is no change, and that of a subject is another member", async () => {
    existing({ cron: "@daily" });
    const grant = (label: string, member: string) =>
      block("backup_iam_member", label, `backup = "a"\n role = "roles/viewer"\n member = "${member}"`);
    const [upper, lower] = ["Ann", "ann"].map((name) => grant(name, `principal://pools/p/subject/${name}`));
    const binding = (member: string) =>
      block("backup_iam_binding", "a", `backup = "a"\n role = "roles/editor"\n members = ["${member}"]`);
    const users = (member: string) => grant("user", member) + binding(member);
    const workspace = open(cli);
    await workspace.apply(users("user:Ann@Example.com") + upper + lower);
    await workspace.write(users("user:ANN@example.com") + upper + lower).expectEmptyPlan();
    await workspace.apply(users("user:ANN@example.com") + lower);
    const { members } = server.policies.get(BACKUP).bindings.find(({ role }) => role === "roles/viewer");
    expect(members.toSorted()).toEqual(["principal://pools/p/subject/ann", "user:ann@example.com"]);
  });
});

test("the beta provider follows the same settings under its own prefix", async () => {
  const workspace = open("tofu");
  await workspace.apply(backup("manual = true"));
  workspace.provider = await compileProvider("sky", join(provider.dir, "beta"));
  await workspace.apply(backup("continuous = true"));
  expect(server.writes()).toEqual(["POST /v1/projects/p/backups", "PATCH /v1beta1/projects/p/backups/a"]);
  expect(sidesOf(stored())).toEqual(["continuous"]);
});

test("the generated tests pass on the mock", async () => {
  const { failures, byName } = await resultsOf(["verify", "--dir", provider.dir, "--json"]);
  expect([failures, byName.backup.status, byName.peering.status]).toEqual([[], "passed", "passed"]);
});
