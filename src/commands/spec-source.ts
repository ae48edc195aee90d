import { mkdtempSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, relative, resolve, sep } from "node:path";
import { type LoadedSpec, type LoadOptions, loadSpec } from "../load/index.js";
import { isUrl, readFileBytes } from "../load/source.js";
import { isWithin } from "../shared/paths.js";
import { decodeText } from "../shared/text.js";
import { type Copies, isOverlayCopyPath, overlayCopyPath, specCopyPath } from "../write/copies.js";

/** How a project keeps its spec. */
export interface SpecRecord {
  /** For `tfsmith.yaml`. */
  path: string;
  copies: Copies;
}

/** How a project keeps its overlays. */
export interface OverlaysRecord {
  /** For `tfsmith.yaml`. */
  paths: string[];
  copies: Copies;
}

/** Loads a spec that a project is to keep. A pipe can be read only once, so it is kept as standard input is. */
export async function openSpec(source: string, options: LoadOptions): Promise<LoadedSpec> {
  if (source === "-" || isUrl(source) || !isPipe(source)) return loadSpec(source, options);
  const text = decodeText(await readFileBytes(source, source), source);
  const folder = mkdtempSync(join(tmpdir(), "tfsmith-"));
  try {
    writeFileSync(join(folder, "spec"), text);
    const loaded = await loadSpec(join(folder, "spec"), options);
    return { ...loaded, copy: loaded.copy ?? { extension: extensionOf(text), text } };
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
  const isCopied = main.standsAlone && !isWithin(dir, resolve(source));
  const saved = copy ?? (isCopied ? { extension: extensionOf(main.text), text: main.text } : undefined);
  const path = saved ? specCopyPath(saved.extension) : recordPath(dir, source);
  const superseded = [specCopyPath("json"), specCopyPath("yaml")].filter((other) => other !== path);
  const copies = new Map<string, string | undefined>(superseded.map((other) => [other, undefined]));
  return { path, copies: saved ? copies.set(path, saved.text) : copies };
}

/** Whether a URL has a part that may hold a secret. */
export function mayHoldSecret(source: string): boolean {
  return isUrl(source) && /[?#]|^[^/]*\/\/[^/]*@/.test(source);
}

/** Whether a URL plainly holds one: a login, or a parameter that is named like a credential. */
export function holdsSecret(source: string): boolean {
  return (
    isUrl(source) && /^[^/]*\/\/[^/]*@|[?&][^=&]*(token|key|secret|sig|auth|passw|credential|jwt)[^=&]*=/i.test(source)
  );
}

/** An overlay whose source cannot be saved, or read a second time, is kept as a copy. `earlier` are the last run's. */
export function recordOverlays(
  dir: string,
  sources: readonly string[],
  { overlays }: LoadedSpec,
  earlier: readonly string[] = [],
  isCopied = (source: string) => mayHoldSecret(source) || source === "-" || isPipe(source),
): OverlaysRecord {
  const inPlace = sources.map((source) => (isCopied(source) ? undefined : recordPath(dir, source)));
  const copies = new Map<string, string | undefined>();
  const paths = overlays.map((text, at) => {
    const isTaken = (path: string) => inPlace.includes(path) || copies.has(path);
    let number = 1;
    while (isTaken(overlayCopyPath(number, extensionOf(text)))) number++;
    const path = inPlace[at] ?? overlayCopyPath(number, extensionOf(text));
    if (inPlace[at] === undefined) copies.set(path, text);
    return path;
  });
  for (const path of earlier) if (isOverlayCopyPath(path) && !paths.includes(path)) copies.set(path, undefined);
  return { paths, copies };
}

/** A path as `tfsmith.yaml` holds it: from the project, with forward slashes. */
function recordPath(dir: string, source: string): string {
  return isUrl(source) ? source : relative(dir, resolve(source)).split(sep).join("/");
}

/** The reverse of `recordPath`. Messages name the result, so it is relative where that is shorter. */
export function locateRecorded(dir: string, recorded: string): string {
  if (isUrl(recorded)) return recorded;
  const place = resolve(dir, recorded);
  return isWithin(process.cwd(), place) && recorded !== "-" ? relative(process.cwd(), place) || "." : place;
}

function extensionOf(text: string): "json" | "yaml" {
  return /^\s*\{/.test(text) ? "json" : "yaml";
}
