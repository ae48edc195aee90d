import { join, resolve } from "node:path";
import { InputError } from "../shared/errors.js";
import { CONFIG_FILE, readLock } from "../write/index.js";
import { configOf, readConfigText } from "./draft.js";

export function requireConfigText(dir: string): string {
  const text = readConfigText(dir);
  if (text !== undefined) return text;
  const advice = 'Name the project with --dir, or start one with "tfsmith init".';
  throw new InputError(`${join(dir, CONFIG_FILE)} does not exist. ${advice}`);
}

/** A project as it stands on disk, without its spec. */
export function requireGenerated(given = ".") {
  const dir = resolve(given);
  const { config } = configOf(dir, requireConfigText(dir));
  const lock = readLock(dir);
  if (!lock) throw new InputError(`Nothing has been generated in ${dir} yet. Run "tfsmith generate".`);
  return { dir, config, lock };
}
