import { VERSION } from "../package.js";
import { InputError } from "../shared/errors.js";
import type { Lock } from "./lock.js";
import { layOut } from "./lock-codec.js";
import { format1 } from "./lock-format-1.js";
import { format2 } from "./lock-format-2.js";
import { isProjectPath, LOCK_FILE, readProjectText } from "./project-files.js";

const FORMAT = 2;
const FORMATS = new Map([
  [1, format1],
  [2, format2],
]);

/** A run looks at the lock several times, to see whether another has written, and a large one is slow to check. */
let last: { text: string; lock: Lock } | undefined;

/** The lock is shared by all who read it, so it must not be changed. */
export function readLock(dir: string): Lock | undefined {
  const text = readProjectText(dir, LOCK_FILE);
  if (text === undefined) return undefined;
  if (last?.text !== text) last = { text, lock: parseLock(text) };
  return last.lock;
}

export function parseLock(text: string): Lock {
  let document: { version?: unknown; tfsmith?: unknown } | null;
  try {
    document = JSON.parse(text);
  } catch (error) {
    throw damaged(/^<{7} /m.test(text) ? "it holds a merge conflict" : `it is not JSON (${(error as Error).message})`);
  }
  const { version, tfsmith } = document ?? {};
  if (typeof version === "number" && version > FORMAT) {
    const writer = typeof tfsmith === "string" ? `tfsmith ${tfsmith}` : "a newer tfsmith";
    throw new InputError(
      `${LOCK_FILE} has format ${version}, written by ${writer}. This is tfsmith ${VERSION}, ` +
        `which reads format ${FORMAT}. Upgrade tfsmith to regenerate this project.`,
    );
  }
  const format = FORMATS.get(version as number);
  if (!format) throw damaged('its "version" is not that of a format');
  const { data: lock, error } = format.reader.safeParse(document);
  if (!lock) {
    const [issue] = error.issues;
    throw damaged(`${placeIn(document, issue?.path ?? [])}: ${issue?.message}`);
  }
  const stray = [...lock.files.keys()].find((path) => !isProjectPath(path));
  if (stray !== undefined) throw damaged(`${JSON.stringify(stray)} is not a path inside the project`);
  return lock;
}

/** An entry of a list goes by its name, which one can search the file for. */
function placeIn(document: unknown, path: readonly PropertyKey[]): string {
  let value = document;
  const steps = path.map((key) => {
    value = Object(value)[key];
    if (typeof key !== "number") return `.${String(key)}`;
    const { name } = Object(value);
    return `[${typeof name === "string" ? name : key}]`;
  });
  return steps.join("").slice(1) || "the document";
}

function damaged(cause: string): InputError {
  return new InputError(
    `${LOCK_FILE} cannot be read: ${cause}.\n` +
      "Restore it from version control: it keeps the names that the provider's users rely on.",
  );
}

/** In today's format, whichever it was read in. */
export function lockText(lock: Omit<Lock, "format" | "tfsmith">): string {
  return `${layOut(format2.write({ ...lock, format: FORMAT, tfsmith: VERSION }))}\n`;
}
