// A provider with blocks and an old face passes its own generated tests, and its examples are as `fmt` would have them.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { SPEC } from "../e2e/face/harbour.js";
import { generateProject } from "../support/index.js";
import { verifyProject } from "../support/verify.js";

test("verify passes, and the examples are formatted", async () => {
  const config = readFileSync(join(import.meta.dirname, "../e2e/face/settings.yaml"), "utf8");
  const dir = await generateProject({ name: "harbour", spec: SPEC, config });
  await execa("terraform", ["fmt", "-check", "-diff", "-recursive", "examples"], { cwd: dir });
  expect((await execa("gofmt", ["-l", "internal/provider"], { cwd: dir })).stdout).toBe("");
  const { results } = await verifyProject(dir);
  expect(results).toMatchObject({ ship: { status: "passed" }, berth_v1: { status: "passed" } });
});
