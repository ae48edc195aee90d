import { expect } from "vitest";
import { tfsmith } from "../../support/index.js";

export const probeArguments = (dir: string, endpoint: string, ...more: string[]) => [
  ...["probe", "--dir", dir, "--endpoint", endpoint, "--yes", "--rate", "500", "--json"],
  ...more,
];

export const selecting = (names: string[]) => names.flatMap((name) => ["--only", name]);

/** Runs a command that prints results as JSON. `texts` has each resource's findings. */
export async function resultsOf(args: string[], env = {}) {
  const { exitCode, stdout, stderr, all } = await tfsmith(args, { env });
  expect(stdout, stderr).toMatch(/^\{/);
  const report = JSON.parse(stdout);
  const by = (pick) => Object.fromEntries(report.results.map((result) => [result.name, pick(result)]));
  const failures = report.results.filter(({ status }) => status !== "passed");
  return {
    ...report,
    exitCode,
    all,
    failures,
    byName: by((one) => one),
    texts: by(({ findings }) => findings?.map(({ text }) => text)),
  };
}
