import { statSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { execa } from "execa";
import { expect, test } from "vitest";
import { ROOT } from "../../scripts/setup/checkout.js";

const WATCHER = fileURLToPath(new URL("watch-scripts.cjs", import.meta.url));

test("--help loads no stage of the pipeline", async () => {
  const command = ["--require", WATCHER, join(ROOT, "bin/tfsmith.js"), "--help"];
  const { stdout, stderr } = await execa(process.execPath, command);
  const scripts: string[] = JSON.parse(stderr);
  expect(stdout).toMatch(/init[\s\S]*generate[\s\S]*inspect/);
  expect(scripts[0]).toMatch(/cli\.cjs$/);
  // Most of this is commander. The least of the stages would double it.
  expect(scripts.reduce((sum, path) => sum + statSync(path).size, 0)).toBeLessThan(120_000);
});
