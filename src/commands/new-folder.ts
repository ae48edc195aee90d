import { existsSync, readdirSync } from "node:fs";
import { join, relative, resolve, sep } from "node:path";
import type { LoadedSpec } from "../load/index.js";
import { InputError } from "../shared/errors.js";
import { isCopyPath, isKeptCopyPath } from "../write/copies.js";
import { CONFIG_FILE, hasJournal, LOCK_FILE, RUN_FOLDER, readProjectText, recoverProject } from "../write/index.js";
import { hasCode } from "../write/project-files.js";
import { configOf, readConfigText } from "./draft.js";
import { recordSpec } from "./spec-source.js";

/**
 * Refuses a folder that `init` must not use. It may hold a repository, the given inputs, and what an
 * `init` that did not finish has left. Gives the text of that run's `tfsmith.yaml`.
 */
export async function requireNewFolder(dir: string, inputs: readonly string[]): Promise<string | undefined> {
  // The lock is written last, so a journal without one is that of a first run.
  const wasKilled = hasJournal(dir) && !entriesOf(dir).includes(LOCK_FILE);
  await recoverProject(dir);
  const entries = entriesOf(dir);
  const saved = entries.includes(CONFIG_FILE) ? readConfigText(dir) : undefined;
  if (wasKilled) return saved;
  if (entries.includes(LOCK_FILE)) {
    throw new InputError(`${dir} is not empty: it already holds a tfsmith project. "tfsmith generate" updates it.`);
  }

  const allowed = new Set([".git", ".DS_Store", RUN_FOLDER]);
  const places = inputs.map((input) => resolve(input));
  if (saved !== undefined) {
    const { spec, overlays = [] } = configOf(dir, saved).config;
    const copies = entries.filter((entry) => isCopyPath(entry) || isKeptCopyPath(entry));
    places.push(...[CONFIG_FILE, ...copies, spec, ...overlays].map((path) => resolve(dir, path)));
  }
  for (const place of places) allowed.add(relative(dir, place).split(sep)[0] ?? "");
  const others = entries.filter((entry) => !allowed.has(entry)).sort();
  if (others.length > 0) {
    const shown = `${others.slice(0, 3).join(", ")}${others.length > 3 ? ` and ${others.length - 3} more` : ""}`;
    throw new InputError(`${dir} is not empty: it holds ${shown}. Name a new or empty folder with --out.`);
  }
  return saved;
}

/** The name in an `init` of this spec that was stopped in the current folder, and would go on under that name. */
export function unfinishedName(source: string, loaded: LoadedSpec): string | undefined {
  const isUnfinished = (dir: string) => {
    if (!existsSync(join(dir, CONFIG_FILE)) || existsSync(join(dir, LOCK_FILE))) return false;
    const { path, copies } = recordSpec(dir, source, loaded);
    const copy = copies.get(path);
    return copy === undefined ? readConfigText(dir)?.includes(path) : readProjectText(dir, path) === copy;
  };
  return entriesOf(".")
    .flatMap((entry) => /^terraform-provider-([a-z][a-z0-9]*)$/.exec(entry)?.[1] ?? [])
    .find((name) => isUnfinished(resolve(`terraform-provider-${name}`)));
}

function entriesOf(dir: string): string[] {
  try {
    return readdirSync(dir);
  } catch (error) {
    if (hasCode(error, "ENOENT")) return [];
    if (hasCode(error, "ENOTDIR")) throw new InputError(`${dir} is not a folder. Name a new or empty one with --out.`);
    throw error;
  }
}
