import { z } from "zod";
import { InputError } from "../errors.js";
import type { Names } from "../model/provider-model.js";
import { VERSION } from "../version.js";
import { isProjectPath, LOCK_FILE, readProjectFile } from "./project-files.js";

const LOCK_VERSION = 1;

/** What tfsmith must remember of a project between runs. */
export interface Lock {
  /** The version that wrote it. */
  tfsmith?: string;
  /** From the path of each generated file to its hash as it was rendered. */
  files: ReadonlyMap<string, string>;
  /** The user's files that tfsmith started off, so that one that was deleted stays deleted. */
  seeded: ReadonlySet<string>;
  names: Names;
}

const names = z.record(z.string(), z.string());
const lockSchema = z.object({
  version: z.literal(LOCK_VERSION),
  tfsmith: z.string().optional(),
  files: names,
  seeded: z.array(z.string()).default([]),
  names: z.object({ resources: names, dataSources: names, attributes: z.record(z.string(), names) }),
});

export function readLock(dir: string): Lock | undefined {
  const text = readProjectFile(dir, LOCK_FILE);
  return text && parseLock(new TextDecoder().decode(text));
}

function parseLock(text: string): Lock {
  let document: { version?: unknown; tfsmith?: unknown; names: Names } | null;
  try {
    document = JSON.parse(text);
  } catch (error) {
    throw damaged(/^<{7} /m.test(text) ? "it holds a merge conflict" : `it is not JSON (${(error as Error).message})`);
  }
  if (typeof document?.version === "number" && document.version > LOCK_VERSION) {
    const writer = typeof document.tfsmith === "string" ? `tfsmith ${document.tfsmith}` : "a newer tfsmith";
    throw new InputError(
      `${LOCK_FILE} has format ${document.version}, written by ${writer}. This is tfsmith ${VERSION}, ` +
        `which reads format ${LOCK_VERSION}. Upgrade tfsmith to regenerate this project.`,
    );
  }
  const parsed = lockSchema.safeParse(document);
  if (!document || !parsed.success) {
    const [issue] = parsed.error?.issues ?? [];
    throw damaged(`${issue?.path.join(".") || "the document"}: ${issue?.message}`);
  }
  const files = new Map(Object.entries(parsed.data.files));
  const stray = [...files.keys()].find((path) => !isProjectPath(path));
  if (stray !== undefined) throw damaged(`${JSON.stringify(stray)} is not a path inside the project`);
  // The names come from the document itself, as zod drops a key that is called `__proto__`.
  return { tfsmith: parsed.data.tfsmith, files, seeded: new Set(parsed.data.seeded), names: document.names };
}

function damaged(cause: string): InputError {
  return new InputError(
    `${LOCK_FILE} cannot be read: ${cause}.\n` +
      "Restore it from version control: it keeps the names that the provider's users rely on.",
  );
}

export function lockText(lock: Lock): string {
  const document = {
    version: LOCK_VERSION,
    tfsmith: VERSION,
    files: sorted(lock.files),
    seeded: [...lock.seeded].sort(),
    names: {
      resources: sorted(Object.entries(lock.names.resources)),
      dataSources: sorted(Object.entries(lock.names.dataSources)),
      attributes: sorted(Object.entries(lock.names.attributes).map(([id, of]) => [id, sorted(Object.entries(of))])),
    },
  };
  return `${JSON.stringify(document, null, 2)}\n`;
}

function sorted<Value>(entries: Iterable<readonly [string, Value]>): Record<string, Value> {
  return Object.fromEntries([...entries].sort(([a], [b]) => (a < b ? -1 : 1)));
}
