import { mkdtempSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { CLI } from "../setup/checkout.js";
import { SHARED_MODULE } from "../setup/go-build.js";

const REPORT_USAGE =
  'data:text/javascript,process.on("exit",()=>{const u=process.resourceUsage();console.error("\\nusage",u.maxRSS,u.userCPUTime+u.systemCPUTime)})';

export const median = (numbers) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1];
export const seconds = (number) => `${number.toFixed(2)} s`;
export const times = (a, b) => `${(a / b).toFixed(2)}x`;

export async function timed(command, args, options = {}) {
  const { durationMs, stderr } = await execa(command, args, {
    stdin: "ignore",
    stdout: "ignore",
    maxBuffer: 1e9,
    timeout: 600_000,
    ...options,
  });
  const [, kilobytes, microseconds] = /^usage (\d+) (\d+)$/m.exec(stderr) ?? [];
  return { time: durationMs / 1000, memory: Math.round(kilobytes / 1024), cpu: microseconds / 1e6 };
}

export const timedNode = (args) => timed(process.execPath, ["--import", REPORT_USAGE, ...args]);

/** Runs the contenders in turn, so that a busy moment costs all of them alike, and gives each one's medians. */
export async function race(runs, contenders) {
  const samples = contenders.map(() => []);
  for (let run = 0; run < runs; run++) {
    for (const [index, contender] of contenders.entries()) samples[index].push(await contender());
  }
  return samples.map((all) => ({
    time: median(all.map(({ time }) => time)),
    memory: median(all.map(({ memory }) => memory)),
    cpu: median(all.map(({ cpu }) => cpu)),
  }));
}

export const freshFolder = (scratch) => mkdtempSync(join(scratch, "run-"));

export async function init(spec, scratch, ...more) {
  const dir = freshFolder(scratch);
  const args = ["init", spec, "--out", dir, "--name", "bench", "--module", SHARED_MODULE, "--yes", "--no-build"];
  return { dir, ...(await timedNode([CLI, ...args, ...more])) };
}
