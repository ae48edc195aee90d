import { hash } from "node:crypto";
import { existsSync, lstatSync, readdirSync, readFileSync, realpathSync } from "node:fs";
import { dirname, join } from "node:path";
import { InputError } from "../shared/errors.js";
import { isWithin } from "../shared/paths.js";
import { decodeText } from "../shared/text.js";

export const CONFIG_FILE = "tfsmith.yaml";
export const LOCK_FILE = "tfsmith.lock.json";
/** Exists only while a run writes, or after one was killed. */
export const RUN_FOLDER = ".tfsmith-run";

export type Content = string | Uint8Array;

/** Git may change line ends on checkout, and that is no edit. */
export function hashOf(content: Content): string {
  const bytes = typeof content === "string" ? content : Buffer.from(content.buffer, content.byteOffset, content.length);
  if (!bytes.includes("\r\n")) return hash("sha256", bytes);
  return hash("sha256", Buffer.from(Buffer.from(bytes).toString("latin1").replaceAll("\r\n", "\n"), "latin1"));
}

/** Whether a path, with forward slashes, names a place in the project that tfsmith may write to on any system. */
export function isProjectPath(path: string): boolean {
  // Windows drops a name's trailing dots and spaces, which also covers "." and "..".
  return !/[\\:\p{Cc}]|(^|[/. ])(\/|$)|(^|\/)\.(git|tfsmith-run)(\/|$)/iu.test(path);
}

/** Tells, with one look at the folder, the paths that cannot be there. In a new project that is nearly all. */
export function absenceIn(dir: string): (path: string) => boolean {
  const present = new Set(existsSync(dir) ? readdirSync(dir).map((name) => name.toLowerCase()) : []);
  return (path) => !present.has((path.split("/", 1)[0] ?? "").toLowerCase()) && isProjectPath(path);
}

/** The place of a project's file on disk. Neither the path nor a link on the way may leave the project. */
export function placeOf(dir: string, path: string): string {
  if (!isProjectPath(path)) throw new InputError(`${JSON.stringify(path)} is not a path inside the project.`);
  const place = join(dir, path);
  const folder = nearestExisting(dirname(place));
  if (isWithin(dir, folder) && !isWithin(realpathSync.native(dir), realpathSync.native(folder))) {
    throw new InputError(`${path} lies behind a link that leaves the project. tfsmith changes nothing outside it.`);
  }
  return place;
}

export function nearestExisting(path: string): string {
  for (let place = path; ; place = dirname(place)) {
    try {
      lstatSync(place);
      return place;
    } catch (error) {
      if (!hasCode(error, "ENOENT", "ENOTDIR") || place === dirname(place)) throw error;
    }
  }
}

export function readProjectFile(dir: string, path: string): Buffer | undefined {
  try {
    return readFileSync(placeOf(dir, path));
  } catch (error) {
    if (hasCode(error, "ENOENT")) return undefined;
    if (hasCode(error, "EISDIR"))
      throw new InputError(`${path} is a folder, where tfsmith needs a file. Move it away.`);
    if (hasCode(error, "ENOTDIR"))
      throw new InputError(`A file is in the way of the folder for ${path}. Move it away.`);
    throw error;
  }
}

export function readProjectText(dir: string, path: string): string | undefined {
  const bytes = readProjectFile(dir, path);
  return bytes && decodeText(bytes, path);
}

export function hashOfProjectFile(dir: string, path: string): string | undefined {
  const content = readProjectFile(dir, path);
  return content && hashOf(content);
}

export function hasCode(error: unknown, ...codes: string[]): boolean {
  return error instanceof Error && "code" in error && codes.includes(String(error.code));
}
