import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import type { TestResult, Verification } from "../../src/index.js";
import { tfsmith } from "./provider.js";

/** Runs `verify --json`, and gives the results by name. */
export async function verifyProject(dir: string, args: string[] = [], env: Record<string, string> = {}) {
  const { exitCode, stdout, stderr } = await tfsmith(["verify", "--dir", dir, "--json", ...args], { env });
  expect(stdout, stderr).toMatch(/^\{/);
  const { results, ...rest }: Verification = JSON.parse(stdout);
  const byName: Record<string, TestResult> = Object.fromEntries(results.map((result) => [result.name, result]));
  return { exitCode, ...rest, results: byName };
}

/** The text of each recording, by its file's name. */
export function recordingsOf(dir: string): Record<string, string> {
  const folder = join(dir, "internal/provider/testdata/recordings");
  const names = existsSync(folder) ? readdirSync(folder) : [];
  return Object.fromEntries(names.map((name) => [name, readFileSync(join(folder, name), "utf8")]));
}

/** A secret as it may stand in a message: plain, escaped, in capitals, and in base64 at each alignment. */
export function formsOf(secret: string): string[] {
  const shifted = [0, 1, 2].map((by) =>
    Buffer.from("x".repeat(by) + secret)
      .toString("base64")
      .slice(4, -4),
  );
  return [secret, secret.toUpperCase(), encodeURIComponent(secret), ...shifted];
}

/** Changes one of a project's files in a place that it must have. */
export function editFile(dir: string, path: string, sound: RegExp | string, faulty: string): void {
  const text = readFileSync(join(dir, path), "utf8");
  expect(text).toMatch(sound);
  writeFileSync(join(dir, path), text.replace(sound, faulty));
}
