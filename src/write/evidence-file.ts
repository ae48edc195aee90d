// A file in which a command keeps what it saw of the real API. Nothing is generated from one.
import { join } from "node:path";
import { z } from "zod";
import { InputError } from "../shared/errors.js";
import { byKey } from "../shared/order.js";
import { readProjectText } from "./project-files.js";

export interface EvidenceFile<T> {
  name: string;
  version: number;
  /** Of what it has for one resource. */
  entry: z.ZodType<T>;
  /** The command whose report shows it. */
  shownBy: string;
}

export function readEvidence<T>(dir: string, { name, version, entry, shownBy }: EvidenceFile<T>): Map<string, T> {
  const text = readProjectText(dir, name);
  if (text === undefined) return new Map();
  let data: { version?: unknown } | null = null;
  try {
    data = JSON.parse(text);
  } catch {
    // It is reported below, as any other damage is.
  }
  const path = join(dir, name);
  if (Number(data?.version) > version) throw new InputError(`${path} is from a newer tfsmith. Use that one.`);
  const stored = z.object({ version: z.literal(version), resources: z.record(z.string(), entry) });
  const { data: parsed } = stored.safeParse(data);
  if (parsed) return new Map(Object.entries(parsed.resources));
  throw new InputError(
    `${path} is damaged. Restore it, or delete it: it holds only the evidence that "tfsmith ${shownBy}" shows.`,
  );
}

export function evidenceFileText<T>({ version }: EvidenceFile<T>, entries: readonly [string, T][]): string {
  return `${JSON.stringify({ version, resources: Object.fromEntries(entries.toSorted(byKey)) }, null, 2)}\n`;
}
