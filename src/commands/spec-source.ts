import { mkdtempSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, relative, resolve, sep } from "node:path";
import { type LoadedSpec, type LoadOptions, loadSpec } from "../load/index.js";
import { isUrl, readFileBytes } from "../load/source.js";
import { isWithin } from "../paths.js";
import type { Content } from "../write/project-files.js";

/** The names of a project's own copy of its spec. No other file is ever overwritten by a spec. */
export const SAVED_SPECS = { json: "tfsmith.spec.json", yaml: "tfsmith.spec.yaml" } as const;

/** How a project keeps its spec. */
export interface SpecRecord {
  /** For `tfsmith.yaml`. */
  path: string;
  /** What to save at that path, unless the spec stays where it is. */
  copy?: Content;
}

/** Loads a spec that a project is to keep. A pipe can be read only once, so it is kept as standard input is. */
export async function openSpec(source: string, options: LoadOptions): Promise<LoadedSpec> {
  if (source === "-" || isUrl(source) || !isPipe(source)) return loadSpec(source, options);
  const bytes = await readFileBytes(source, source);
  const folder = mkdtempSync(join(tmpdir(), "tfsmith-"));
  try {
    writeFileSync(join(folder, "spec"), bytes);
    const loaded = await loadSpec(join(folder, "spec"), options);
    return { ...loaded, copy: loaded.copy ?? { extension: extensionOf(bytes), text: new TextDecoder().decode(bytes) } };
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

function isPipe(path: string): boolean {
  try {
    const stats = statSync(path);
    return stats.isFIFO() || stats.isSocket();
  } catch {
    return false;
  }
}

export function recordSpec(dir: string, source: string, { copy, main }: LoadedSpec): SpecRecord {
  if (copy) return { path: SAVED_SPECS[copy.extension], copy: copy.text };
  if (main.standsAlone && !isWithin(dir, resolve(source)))
    return { path: SAVED_SPECS[extensionOf(main.bytes)], copy: main.bytes };
  return { path: recordPath(dir, source) };
}

/** A path as `tfsmith.yaml` holds it: from the project, with forward slashes. */
export function recordPath(dir: string, source: string): string {
  if (!isUrl(source)) return relative(dir, resolve(source)).split(sep).join("/");
  const url = new URL(source);
  url.username = url.password = "";
  return url.href;
}

/** The reverse of `recordPath`. Messages name the result, so it is relative where that is shorter. */
export function locateRecorded(dir: string, recorded: string): string {
  if (isUrl(recorded)) return recorded;
  const place = resolve(dir, recorded);
  return isWithin(process.cwd(), place) && recorded !== "-" ? relative(process.cwd(), place) || "." : place;
}

function extensionOf(bytes: Uint8Array): "json" | "yaml" {
  // The ASCII in UTF-16 has zero bytes around it.
  return /^[\s\0\x80-\xff]*\{/.test(Buffer.from(bytes.subarray(0, 1024)).toString("latin1")) ? "json" : "yaml";
}
