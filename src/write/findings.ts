// The evidence for what a probe has saved. Nothing is generated from it: `explain` shows it.
import { join } from "node:path";
import { z } from "zod";
import type { Sighting } from "../shared/decision.js";
import { InputError } from "../shared/errors.js";
import { byKey } from "../shared/order.js";
import { readProjectText } from "./project-files.js";

export const FINDINGS_FILE = "tfsmith.probe.json";
const FORMAT_VERSION = 1;

const sighting = z.object({
  experiment: z.string().optional(),
  attribute: z.string().optional(),
  text: z.string(),
  evidence: z.array(z.string()),
  settings: z.array(z.object({ path: z.array(z.string()), value: z.unknown() })),
});
const stored = z.object({ version: z.literal(FORMAT_VERSION), resources: z.record(z.string(), z.array(sighting)) });

/** By a resource's key. */
export type Sightings = ReadonlyMap<string, readonly Sighting[]>;

export function readFindings(dir: string): Sightings {
  const text = readProjectText(dir, FINDINGS_FILE);
  if (text === undefined) return new Map();
  let data: { version?: unknown } | null = null;
  try {
    data = JSON.parse(text);
  } catch {
    // It is reported below, as any other damage is.
  }
  const path = join(dir, FINDINGS_FILE);
  if (Number(data?.version) > FORMAT_VERSION) throw new InputError(`${path} is from a newer tfsmith. Use that one.`);
  const { data: parsed } = stored.safeParse(data);
  if (parsed) return new Map(Object.entries(parsed.resources));
  throw new InputError(
    `${path} is damaged. Restore it, or delete it: it holds only the evidence that "tfsmith explain" shows.`,
  );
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
  const entries = [...resources].filter(([, sightings]) => sightings.length > 0).sort(byKey);
  return `${JSON.stringify({ version: FORMAT_VERSION, resources: Object.fromEntries(entries) }, null, 2)}\n`;
}
