// Takes a real server's spec through init, probe, generate and verify --live, with no setting written by hand.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { SHARED_MODULE } from "../../scripts/setup/go-build.js";
import type { Probing, Verification } from "../../src/index.js";
import { scratchFolder, tfsmith } from "../support/index.js";

export interface WholeServer {
  /** The provider's name. */
  name: string;
  spec: string;
  url: string;
  /** The provider's credentials. */
  env: Record<string, string>;
  /** Globs for `init --only`, where a part of the spec is meant. */
  only?: string[];
  /** The resources that borrow a parent, and so have to be named. They count. */
  named?: string[];
  /** The resources that the server serves only to other credentials. They count. */
  apart?: { names: string[]; env: Record<string, string> };
  /** The resources that the server cannot support, each with the server's own words, which the run has to hear. */
  unsupported?: Record<string, RegExp>;
  /** The server's objects, read behind the provider's back. */
  contents(): Promise<unknown>;
}

const GOALS = { passed: 0.9, exercised: 0.7, requests: 100 };

/** Asserts the goals, and prints the figures. The project keeps each command's report, for `TFSMITH_TEST_KEEP`. */
export async function proveWholeServer(server: WholeServer) {
  const { name, url, named = [], apart, unsupported = {} } = server;
  const dir = join(scratchFolder(name), "project");
  const selecting = (names: string[]) => names.flatMap((one) => ["--only", one]);
  const run = async (args: string[], env = {}) => {
    const { stdout, all } = await tfsmith([...args, "--json"], {
      env: { ...env, [`${name.toUpperCase()}_ENDPOINT`]: url },
    });
    expect(stdout, all).toMatch(/^\{/);
    return JSON.parse(stdout);
  };
  const write = async (...args: string[]) => {
    const { exitCode, all } = await tfsmith([...args, "--yes", "--no-build"]);
    expect(exitCode, all).toBe(0);
  };
  /** Runs a command on every resource, and again on those that need other credentials. */
  const runOnAll = async <Report extends Probing | Verification>(...args: string[]) => {
    const reports: Report[] = [await run([...args, "--dir", dir, ...selecting(["*", ...named])], server.env)];
    if (apart) reports.push(await run([...args, "--dir", dir, ...selecting(apart.names)], apart.env));
    writeFileSync(join(dir, `${args[0]}.json`), JSON.stringify(reports, null, 2));
    const all = reports.flatMap<Report["results"][number]>(({ results }) => results);
    expect.soft(reports.flatMap(({ leftBehind }) => leftBehind)).toEqual([]);
    expect.soft(await server.contents(), `the server after ${args[0]}`).toEqual(before);
    return { reports, results: [...new Map(all.map((one) => [one.name, one])).values()] };
  };

  const before = await server.contents();
  await write(
    "init",
    server.spec,
    "--name",
    name,
    "--module",
    SHARED_MODULE,
    "--out",
    dir,
    ...selecting(server.only ?? []),
  );
  const probed = await runOnAll<Probing>("probe", "--endpoint", url, "--write", "--yes", "--rate", "1000");
  await write("generate", "--dir", dir);
  const { results } = await runOnAll<Verification>("verify", "--live");

  for (const [resource, words] of Object.entries(unsupported)) {
    const own = [...probed.results, ...results].filter((one) => one.name === resource);
    // The CLI wraps its diagnostics.
    const reasons = own.map(({ reason }) => reason?.replace(/\s+/g, " "));
    expect.soft(reasons.join("\n"), `why ${resource} is left out`).toMatch(words);
    expect.soft(own.at(-1)?.status, `${resource}, which is left out`).not.toBe("passed");
  }
  const counted = results.filter((one) => !(one.name in unsupported));
  const passed = counted.filter(({ status }) => status === "passed");
  const count = (part: "settable" | "set" | "changed" | "readBack") =>
    passed.flatMap(({ attributes }) => attributes?.[part] ?? []).length;
  const requests = probed.reports.reduce((sum, report) => sum + report.requests, 0);
  // A resource that the probe skips sends none, and would only lower the mean.
  const tried = probed.results.filter(({ status }) => status !== "skipped").length;
  const lines = [
    `${name}: ${passed.length} of ${counted.length} resources passed.`,
    `Of their ${count("settable")} settable attributes, ${count("set")} were set, ${count("changed")} changed and ${count("readBack")} read back.`,
    `The probe sent ${requests} requests for ${tried} resources.`,
    ...Object.entries(unsupported).map(([resource, words]) => `Left out: ${resource}: ${words.source}`),
    ...counted.flatMap((one) => (passed.includes(one) ? [] : `${one.status}: ${one.name}: ${one.reason}`)),
  ];
  console.log(lines.join("\n"));
  expect.soft(passed.length / counted.length, "the share that passed").toBeGreaterThanOrEqual(GOALS.passed);
  expect.soft(count("set") / count("settable"), "the share exercised").toBeGreaterThanOrEqual(GOALS.exercised);
  expect.soft(requests / tried, "requests for each resource").toBeLessThanOrEqual(GOALS.requests);
  return { dir, results };
}
