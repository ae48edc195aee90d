import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { applySettings } from "../../../src/decide/index.js";
import {
  CLIS,
  compileProvider,
  generateProject,
  type Provider,
  startFakeApi,
  tfsmith,
  Workspace,
} from "../../support/index.js";
import { MIGRATIONS, SPECS, TABLE } from "./api.js";

const FIRST = `
resource "cloud_server" "web" {
  colour = "RED"
  legacy = "old"
  port   = 80
  zone   = "east"
  tags   = ["b", "a"]
  size   = "small"
  limits = { cpu = 2 }
  pin    = "1234"
  owners = ["ann", "bob"]
  rules  = [{ port = 22 }]
}
resource "cloud_server_disk" "root" {
  server = cloud_server.web.id
}
resource "cloud_bucket" "logs" { title = "logs" }
resource "cloud_fax" "office" { number = "1" }
`;

// As the guide says.
const THIRD = `
resource "cloud_server" "web" {
  color  = "RED"
  port   = "80"
  zone   = ["east"]
  tags   = ["b", "a"]
  spec   = { size = "small", pin = "1234" }
  cpu    = 2
  owners = "ann,bob"
  rules  = [{ number = 22 }]
}
resource "cloud_server_disk" "root" {
  server_id = cloud_server.web.id
}
resource "cloud_store" "logs" { title = "logs" }
moved {
  from = cloud_bucket.logs
  to   = cloud_store.logs
}
`;

const JOIN_OWNERS = `if owners, isList := state["owners"].([]any); isList && version == 0 {
				state["owners"] = fmt.Sprintf("%s,%s", owners...)
			}
			return nil`;

let dir: string;
const providers: Provider[] = [];
const read = (path: string) => readFileSync(join(dir, path), "utf8");
const run = (...args: string[]) => tfsmith([...args, "--dir", dir]);
const generate = (...args: string[]) => run("generate", "--no-build", "--yes", ...args);
const diff = async () => JSON.parse((await run("diff", "--json")).stdout);
const useSpec = (version: number) => writeFileSync(join(dir, "spec.json"), JSON.stringify(SPECS[version]));

function set(settings: Record<string, unknown>) {
  const entries = Object.entries(settings).map(([path, value]) => ({ path: path.split("/"), value }));
  writeFileSync(join(dir, "tfsmith.yaml"), applySettings(read("tfsmith.yaml"), entries));
}

async function release(version: string) {
  expect((await run("release", "--check")).exitCode).toBe(1);
  expect(await run("release")).toMatchObject({ exitCode: 0, stdout: version });
  expect(await run("release", "--check")).toMatchObject({ exitCode: 0, stdout: version });
  expect((await generate("--check")).exitCode).toBe(0);
  providers.push(await compileProvider("cloud", dir));
}

describe("the maintainer", () => {
  beforeAll(async () => {
    dir = await generateProject({ name: "cloud", spec: SPECS[0] });
  });

  test("makes a first release", () => release("0.1.0"));

  test("is refused a breaking change, and shown the ways out", async () => {
    useSpec(1);
    const before = [read("tfsmith.yaml"), read("tfsmith.lock.json")];
    const { exitCode, stderr } = await generate();
    expect(exitCode, stderr).toBe(4);
    for (const text of [
      "colour was removed",
      "cloud_fax was removed",
      "keep_removed",
      "--allow-breaking",
      "renamed_from: colour",
    ]) {
      expect(stderr).toContain(text);
    }
    expect([read("tfsmith.yaml"), read("tfsmith.lock.json")]).toEqual(before);
    expect((await diff()).bump).toBe("major");
    expect((await run("diff", "--markdown")).stdout).toContain("### Breaking changes\n\n- Resource `cloud_");
  });

  test("makes it a minor release, with former names and deprecations, and without the new object", async () => {
    set({
      keep_removed: true,
      "resources/server/fields/color/renamed_from": "colour",
      "resources/bucket/name": "store",
      "resources/bucket/renamed_from": "bucket",
    });
    const { exitCode, all } = await generate();
    expect(exitCode, all).toBe(0);
    expect(all).toContain("New since the last release, and left out: queue.");
    expect((await run("release", "--version", "0.1.1")).stderr).toContain("at least 0.2.0");
    await release("0.2.0");
    expect(read("CHANGELOG.md")).toMatch(
      /## 0\.2\.0[\s\S]*`colour` is deprecated in favour of `color`[\s\S]*## 0\.1\.0/,
    );
  });

  test("makes a major release, with a hook where no conversion is safe", async () => {
    useSpec(2);
    set({
      "resources/server/fields/rules.number/renamed_from": "port",
      "resources/server_disk/fields/machine/name": "server_id",
    });
    const refused = await generate("--allow-breaking");
    expect(refused.exitCode, refused.all).toBe(4);
    expect(refused.stderr).toMatch(
      /owners cannot be converted from list of string to string[\s\S]*hook server --upgrade/,
    );

    const path = (await run("hook", "server", "--upgrade")).stdout;
    writeFileSync(
      join(dir, path),
      read(path)
        .replace("_ value", "state value")
        .replace(/return fmt.Errorf.*/, JOIN_OWNERS),
    );
    expect(await generate("--allow-breaking")).toMatchObject({ exitCode: 0 });
    expect((await generate()).stdout).toContain("Up to date");
    await release("1.0.0");
    const guide = read("docs/guides/upgrading-to-version-1.md");
    for (const text of ["`size` is now `spec.size`", "`zone` changed from string to list of string", "`moved` block"]) {
      expect(guide).toContain(text);
    }
  });

  test("makes a patch by changing a hook alone", async () => {
    writeFileSync(join(dir, "internal/provider/notes.go"), "package provider\n");
    expect(await diff()).toMatchObject({ bump: "patch", changes: [], next: "1.0.1" });
  });
});

describe.each(CLIS)("a user of %s", (cli) => {
  async function start() {
    const server = await startFakeApi(TABLE);
    onTestFinished(server.close);
    const workspace = new Workspace(cli, providers[0], { endpoint: server.url });
    await workspace.apply(FIRST);
    server.clearRequests();
    const migrate = (step: number) => {
      const stored = server.objects("server").one();
      const migrated = MIGRATIONS[step](stored);
      for (const name of Object.keys(stored)) delete stored[name];
      Object.assign(stored, migrated);
    };
    return { server, workspace, migrate };
  }

  async function upgradeToThird(workspace: Workspace) {
    await workspace.run(["state", "rm", "cloud_fax.office"]);
    workspace.provider = providers[2];
    const { actions } = await workspace.apply(THIRD);
    expect(Object.values(actions).filter((action) => action !== "move")).toEqual([]);
    expect(workspace.state("cloud_server.web")).toMatchObject({ color: "RED", spec: { pin: "1234" } });
    expect(workspace.instances()["cloud_server.web"].schema_version).toBe(1);
    await workspace.expectEmptyPlan();
  }

  test("goes from the first release straight to the third", async () => {
    const { server, workspace, migrate } = await start();
    migrate(0);
    migrate(1);
    await upgradeToThird(workspace);
    expect(server.writes()).toEqual([]);
  });

  test("takes the second with the configuration untouched, and then the third", async () => {
    const { server, workspace, migrate } = await start();
    migrate(0);
    workspace.provider = providers[1];
    const { actions, warnings } = await workspace.apply();
    expect(actions).toEqual({});
    expect(warnings.map(({ text }) => text).join()).toMatch(/deprecated/i);

    // The new name takes the old one's place with no change, and the old one still works.
    expect((await workspace.plan(FIRST.replace("colour", "color "))).actions).toEqual({});
    expect(server.writes()).toEqual([]);
    await workspace.apply(FIRST.replace("RED", "BLUE"));
    expect(server.objects("server").one()).toMatchObject({ color: "blue" });
    expect(server.objects("server").one()).not.toHaveProperty("colour");
    await workspace.apply(FIRST);

    migrate(1);
    await upgradeToThird(workspace);
  });
});
