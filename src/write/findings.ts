// The evidence for what a probe has saved. Nothing is generated from it: `explain` shows it.
import { z } from "zod";
import type { Sighting } from "../shared/decision.js";
import { evidenceFileText, readEvidence } from "./evidence-file.js";

export const FINDINGS_FILE = "tfsmith.probe.json";

const sighting = z.object({
  experiment: z.string().optional(),
  attribute: z.string().optional(),
  text: z.string(),
  evidence: z.array(z.string()),
  settings: z.array(z.object({ path: z.array(z.string()), value: z.unknown() })),
});
const FILE = { name: FINDINGS_FILE, version: 1, entry: z.array(sighting), shownBy: "explain" };

/** By a resource's key. */
export type Sightings = ReadonlyMap<string, readonly Sighting[]>;

export function readFindings(dir: string): Sightings {
  return readEvidence(dir, FILE);
}

/** The file with a new probe's findings. One that is as before keeps its old evidence, so that the file changes only with the server. */
export function findingsText(earlier: Sightings, found: Sightings): string {
  const resources = new Map(earlier);
  const gist = ({ text, settings }: Sighting) => JSON.stringify([text, settings]);
  for (const [key, sightings] of found) {
    const old = earlier.get(key) ?? [];
    const isSameSetting = (one: Sighting) =>
      sightings.some(({ settings }) =>
        settings.some(({ path }) => one.settings.some((own) => String(own.path) === String(path))),
      );
    // A setting stays in `tfsmith.yaml` although a later probe has not come to it.
    const standing = old.filter((one) => one.settings.length > 0 && !isSameSetting(one));
    resources.set(key, [...sightings.map((one) => old.find((other) => gist(other) === gist(one)) ?? one), ...standing]);
  }
  const entries = [...resources].filter(([, sightings]) => sightings.length > 0);
  return evidenceFileText<readonly Sighting[]>(FILE, entries);
}
