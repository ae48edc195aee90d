// A machine with no Go and no CLI. The releases hold stand-ins; test/long/install.test.ts fetches the real programs.
import { readdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { programsOnPath } from "../../src/tools/path.js";
import { serveReleases } from "../support/releases.js";
import { scratchFolder } from "../support/scratch.js";
import { workspace } from "./harness.js";
import { CTRL_C, ENTER, terminal } from "./terminal.js";

const goOf = (version: string) => `#!/bin/sh\necho go version go${version} linux/amd64\n`;
const GO = goOf("1.99.0");
const TOFU = '#!/bin/sh\necho "tofu $* with $(go version)"\n';
const INIT = "init api.json --out p --name acme --namespace acme --module acme";

async function machine(released: Record<string, string> = { go: GO, tofu: TOFU }, own: Record<string, string> = {}) {
  const [PATH, TFSMITH_CACHE] = [scratchFolder(), join(scratchFolder(), "the user's cache")];
  for (const name of ["tar", "gzip", "cp"]) symlinkSync(programsOnPath(name)[0], join(PATH, name));
  for (const [name, script] of Object.entries(own)) writeFileSync(join(PATH, name), script, { mode: 0o755 });
  const env = { PATH, TFSMITH_CACHE, TFSMITH_MIRROR: await serveReleases(released), TF_ACC_TERRAFORM_PATH: "" };
  const space = workspace();
  const fetched = () =>
    readdirSync(join(TFSMITH_CACHE, ".."), { recursive: true, encoding: "utf8" })
      .flatMap((path) => /(\w+)-[\d.]+.\.complete$/.exec(path)?.[1] ?? [])
      .sort();
  return { ...space, env, fetched, run: (line: string) => space.run(line, { env }) };
}

test("--yes fetches both, the printed steps find them, and later runs need no --yes", async () => {
  const { run, root, env, fetched } = await machine();
  const { exitCode, stdout, stderr } = await run(`${INIT} --yes`);
  expect([exitCode, fetched()], stderr).toEqual([0, ["go", "tofu"]]);
  const steps = /own values:\n\n(.*?)\n\n/s.exec(stdout)?.[1] ?? "";
  expect((await execa("/bin/sh", ["-ec", steps], { cwd: root, env })).stdout).toMatch(/^tofu plan with go .*1\.99/);
  expect(await run("generate --dir p")).toMatchObject({ exitCode: 0, stderr: expect.not.stringContaining("Fetching") });
});

test.each([
  [{}, "Go was not found on PATH"],
  [{ go: goOf("1.19.2") }, "the Go on PATH is 1.19.2"],
])("with no terminal and no --yes, init stops before it writes (%o)", async (own, cause) => {
  const { run, list, fetched } = await machine(undefined, own);
  const { exitCode, stderr } = await run(INIT);
  expect([exitCode, list(), fetched()]).toEqual([1, ["api.json"], []]);
  expect(stderr).toMatch(new RegExp(`${cause}.*--yes.*--no-build`, "s"));
});

test.each([
  ["generate", ["go", "tofu"]],
  ["verify", ["go", "tofu"]],
  ["mock", ["go"]],
  ["probe --endpoint http://127.0.0.1:9", ["go"]],
])("%s fetches what it needs, but only with --yes", async (command, tools) => {
  const { run, fetched } = await machine();
  await run(`${INIT} --yes --no-build`);
  const refused = await run(`${command} --dir p`);
  expect([refused.exitCode, refused.stderr, fetched()]).toEqual([1, expect.stringMatching(/needs Go.*--yes/s), []]);
  await run(`${command} --dir p --yes`);
  expect(fetched()).toEqual(tools);
});

test("the user's own CLI is kept, and a Go that is too old is passed over", async () => {
  const { run, fetched } = await machine(undefined, { go: goOf("1.19.2"), terraform: "" });
  const { stdout } = await run(`${INIT} --yes`);
  expect([fetched(), stdout]).toEqual([["go"], expect.stringContaining("  terraform plan")]);
});

test("with both on PATH, nothing is fetched or added to it", async () => {
  const { run, fetched } = await machine(undefined, { go: GO, tofu: TOFU });
  expect([(await run(`${INIT} --yes`)).stdout, fetched()]).toEqual([expect.stringMatching(/values:\s+export TF_/), []]);
});

test("a CLI that cannot be fetched stops verify, and not a build", async () => {
  const { run } = await machine({}, { go: GO });
  expect(await run(`${INIT} --yes`)).toMatchObject({ exitCode: 0, stdout: expect.stringContaining("neither is on") });
  expect(await run("verify --dir p --yes")).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining("status 404"),
  });
});

test.each([
  [`y${ENTER}`, 0, ["go", "tofu"]],
  [`n${ENTER}`, 1, []],
  [CTRL_C, 130, []],
])("a terminal is asked, and answers %j", async (keys, exitCode, tools) => {
  const { root, env, fetched } = await machine();
  const { on, exit } = terminal(root, `${INIT} --only widget`, env);
  await on(/would come from http.*Fetch Go and OpenTofu/s, keys);
  expect([await exit, fetched()]).toEqual([exitCode, tools]);
});
