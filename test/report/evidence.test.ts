import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { requireGenerated } from "../../src/commands/project.js";
import { testsIn } from "../../src/commands/recordings.js";
import { inspect, verify } from "../../src/index.js";
import { readinessReport } from "../../src/report/readiness.js";
import { readLiveResults, saveLiveResults } from "../../src/write/live-results.js";
import { crud, documentOf } from "../discover/api.js";
import { generateProject } from "../support/index.js";

const date = "2024-05-06";
/** A resource, how its live test ended, its recording, and what the report says. `old` is from before a change. */
const CASES = [
  ["apple", "", "", "only the mock"],
  ["berry", "passed", "", `the live API, where it passed on ${date}`],
  ["cherry", "passed old", "", `only the mock. On the live API it passed on ${date}, and has changed since.`],
  ["grape", "failed", "", `only the mock. On the live API it failed on ${date}.`],
  ["lemon", "passed", "current", `a recording. On the live API it passed on ${date}.`],
  ["melon", "passed", "old", `the live API, where it passed on ${date}. Its recording is stale.`],
  ["olive", "", "old", "a stale recording"],
];
const spec = documentOf(Object.assign({}, ...CASES.map(([name]) => crud(`/${name.replace(/y$/, "ie")}s`))));

test("the readiness report says what shows that each resource works, also under a name of the project's own", async () => {
  const dir = await generateProject({ name: "shop", spec, config: { resources: { berry: { name: "currant" } } } });
  const tests = testsIn(dir, requireGenerated(dir).lock, "");
  const folder = join(dir, "internal/provider/testdata/recordings");
  mkdirSync(folder);
  for (const [found, live, recording] of CASES) {
    const name = found === "berry" ? "currant" : found;
    const printOf = (age) => (age.endsWith("old") ? "0ld" : tests.find((one) => one.resource === name).fingerprint);
    const result = { status: live.split(" ")[0], date, fingerprint: printOf(live) };
    const names = tests.map(({ resource }) => resource);
    if (live) await saveLiveResults(dir, new Map([[name, result]]), names);
    if (recording) writeFileSync(join(folder, `${name}.json`), JSON.stringify({ fingerprint: printOf(recording) }));
  }
  const inspection = await inspect(join(dir, "spec.json"), { dir });
  const evidence = ["mock", "live", "mock", "mock", "recording", "live", "recording"];
  expect(inspection.resources.map((one) => one.evidence)).toEqual(evidence);
  const report = readinessReport(inspection).replace(/\n {12}(?=\S)/g, " ");
  expect(report.match(/(?<=evidence +)\S.*/g)).toEqual(CASES.map((one) => one[3]));
  expect(report).toMatch(/1 {2}with a current recording: lemon\n +2 {2}that passed .*\n +1 {2}that failed .*: grape\n/);
});

test("the results of resources that have gone are dropped, and a file saved on Windows is read", async () => {
  const dir = await generateProject({ name: "shop", spec: documentOf(crud("/apples")) });
  const passed = { status: "passed", date };
  await saveLiveResults(dir, new Map(Object.entries({ apple: passed, pear: passed })), ["apple", "pear"]);
  const path = join(dir, "tfsmith.live.json");
  writeFileSync(path, `\uFEFF${readFileSync(path, "utf8").replaceAll("\n", "\r\n")}`);
  await saveLiveResults(dir, new Map([["plum", passed]]), ["apple", "plum"]);
  expect([...readLiveResults(dir).keys()]).toEqual(["apple", "plum"]);

  writeFileSync(path, "<<<<<<< HEAD");
  vi.stubEnv("SHOP_ENDPOINT", "http://127.0.0.1:1");
  await expect(verify({ dir, live: true })).rejects.toThrow(/tfsmith.live.json is damaged/);
  vi.unstubAllEnvs();
});
