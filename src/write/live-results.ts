// How each resource's latest test on the real API ended, for the readiness report.
import { z } from "zod";
import { evidenceFileText, readEvidence } from "./evidence-file.js";
import { planFile, writeProject } from "./index.js";

const entry = z.object({
  status: z.enum(["passed", "failed"]),
  date: z.iso.date(),
  /** Of the test that ran, which shows whether the resource has changed since. */
  fingerprint: z.string().optional(),
});
const FILE = { name: "tfsmith.live.json", version: 1, entry, shownBy: "inspect" };

export type LiveResult = z.infer<typeof entry>;

/** By a resource's name. */
export function readLiveResults(dir: string): Map<string, LiveResult> {
  return readEvidence(dir, FILE);
}

/** Adds to the earlier results, and drops those of resources that are not among `names`. */
export async function saveLiveResults(
  dir: string,
  results: ReadonlyMap<string, LiveResult>,
  names: readonly string[],
): Promise<void> {
  await writeProject(dir, () => {
    const entries = [...new Map([...readLiveResults(dir), ...results])].filter(([name]) => names.includes(name));
    return { changes: planFile(dir, FILE.name, evidenceFileText(FILE, entries)), conflicts: [] };
  });
}
