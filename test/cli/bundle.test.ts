import { cpSync, mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { execa } from "execa";
import { expect, test } from "vitest";
import { ROOT } from "../../scripts/setup/checkout.js";
import { workspace } from "./harness.js";

const WATCHER = fileURLToPath(new URL("watch-scripts.cjs", import.meta.url));
const init = (out) => ["init", "api.json", "--out", out, "--yes", "--no-build"];

/** A workspace with its own copy of the package, whose bytecode a test may spoil. */
function installed() {
  const space = workspace();
  const home = join(space.root, "package");
  mkdirSync(home);
  for (const path of ["package.json", "bin", "dist", "schema", "templates"]) {
    cpSync(join(ROOT, path), join(home, path), { recursive: true });
  }
  const watch = async (args, flags = []) => {
    const command = [...flags, "--require", WATCHER, join(home, "bin/tfsmith.js"), ...args];
    const { stdout, stderr } = await execa(process.execPath, command, { cwd: space.root });
    return { stdout, scripts: JSON.parse(stderr.split("\n").at(-1)) };
  };
  const bytecode = `package/dist/${space.list("package/dist").find((name) => name.startsWith("v8-"))}`;
  return { ...space, watch, bytecode };
}

test("--help loads no stage of the pipeline", async () => {
  const { stdout, scripts } = await installed().watch(["--help"]);
  expect(stdout).toMatch(/init[\s\S]*generate[\s\S]*inspect/);
  expect(scripts[0].name).toBe("cli.cjs");
  // Most of this is commander. The least of the stages would double it.
  expect(scripts.reduce((sum, { length }) => sum + length, 0)).toBeLessThan(120_000);
});

test("init runs from bytecode", async () => {
  const { scripts } = await installed().watch(init("p"));
  expect(scripts.length).toBeGreaterThan(5);
  expect(scripts.filter(({ isPrecompiled }) => !isPrecompiled)).toEqual([]);
});

test.each([
  ["for another Node", ({ root, bytecode }) => renameSync(join(root, bytecode), join(root, `${bytecode}-other`))],
  ["that is gone", ({ root, bytecode }) => rmSync(join(root, bytecode), { recursive: true })],
  [
    "that is empty",
    ({ root, bytecode, list }) => {
      for (const name of list(bytecode)) writeFileSync(join(root, bytecode, name), "");
    },
  ],
  ["for other flags", () => {}, ["--no-opt"]],
])("with bytecode %s, the source is compiled and gives the same", async (_, spoil, flags = []) => {
  const space = installed();
  await space.watch(init("p"));
  spoil(space);
  const { scripts } = await space.watch(init("q"), flags);
  expect(scripts.filter(({ isPrecompiled }) => isPrecompiled)).toEqual([]);
  expect(space.contents("q")).toEqual(space.contents("p"));
});
