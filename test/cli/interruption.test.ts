import { cpSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test, vi } from "vitest";
import { specOf, workspace } from "./harness.js";

vi.setConfig({ testTimeout: 600_000 });
const preload = fileURLToPath(new URL("kill-at.cjs", import.meta.url));
const killedAt = (change) => ({
  env: { KILL_AT: String(change), NODE_OPTIONS: `--require ${JSON.stringify(preload)}` },
});

async function projectAndItsNextVersion() {
  const space = workspace();
  await space.run("init api.json --out old --yes --no-build");
  space.put("old/internal/provider/mine.go", "package provider\n");
  space.put("next.json", specOf(["widget", "sprocket"]));
  const copy = (name) => cpSync(join(space.root, "old"), join(space.root, name), { recursive: true });
  copy("new");
  const { stderr } = await space.run("generate --dir new --spec next.json --no-build", killedAt(0));
  return { ...space, copy, changes: Number(/changes: (\d+)/.exec(stderr)?.[1]) };
}

test("wherever generate is killed, the next run gives the old project or the new one", async () => {
  const { run, copy, contents, changes } = await projectAndItsNextVersion();
  const outcomes = new Set();
  // KILL_EVERYWHERE=1 tries every point, which takes a minute.
  const stride = process.env.KILL_EVERYWHERE ? 1 : Math.ceil(changes / 10);
  for (let change = changes; change > 0; change -= stride) {
    const dir = `killed${change}`;
    copy(dir);
    expect((await run(`generate --dir ${dir} --spec next.json --no-build`, killedAt(change))).signal).toBe("SIGKILL");
    expect((await run(`generate --dir ${dir} --no-build`)).stdout).toContain("Up to date");
    const outcome = contents(dir)["tfsmith.spec.json"].includes("sprocket") ? "new" : "old";
    expect(contents(dir)).toEqual(contents(outcome));
    outcomes.add(outcome);
  }
  expect([...outcomes]).toEqual(["new", "old"]);
});

test("init finishes an init that was killed", async () => {
  const { run, contents } = workspace();
  const { stderr } = await run("init api.json --out whole --yes --no-build", killedAt(0));
  const changes = Number(/changes: (\d+)/.exec(stderr)?.[1]);
  for (const change of [10, changes - 20]) {
    const line = `init api.json --out killed${change} --yes --no-build`;
    expect((await run(line, killedAt(change))).signal).toBe("SIGKILL");
    expect((await run(line)).exitCode).toBe(0);
    expect(contents(`killed${change}`)).toEqual(contents("whole"));
  }
});

test("runs at once do not mix", async () => {
  const { run, put, contents } = await projectAndItsNextVersion();
  put("other.json", specOf(["cog"]));
  const specs = ["next.json", "other.json", "next.json"];
  const runs = await Promise.all(specs.map((spec) => run(`generate --dir old --spec ${spec} --no-build`)));
  expect(runs.map(({ exitCode }) => exitCode)).toContain(0);
  for (const { exitCode, stderr } of runs) expect(exitCode === 0 || stderr.includes("another run")).toBe(true);
  expect((await run("generate --dir old --check")).exitCode).toBe(0);
  const pages = Object.keys(contents("old")).filter((path) => /resources.(cog|sprocket)\.md/.test(path));
  expect(pages).toHaveLength(1);
});
