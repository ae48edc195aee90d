import { z } from "zod";
import type { Snapshot } from "../compare/index.js";
import type { DeclaredResource, Names, Resource } from "../model/provider-model.js";
import { VERSION } from "../package.js";
import type { Correction } from "../shared/correction.js";
import { InputError } from "../shared/errors.js";
import { sortedRecord } from "../shared/order.js";
import { snapshot } from "./lock-format-1.js";
import { isProjectPath, LOCK_FILE, readProjectText } from "./project-files.js";

const LOCK_VERSION = 2;

/** What tfsmith must remember of a project between runs. */
export interface Lock {
  /** The format that it was read in. With 1, no run has looked for harmful calls in the project yet. */
  format?: number;
  /** The version that wrote it. */
  tfsmith?: string;
  /** From the path of each generated file to its hash as it was rendered. */
  files: ReadonlyMap<string, string>;
  /** The same for the copies of the spec and of overlays, as they were saved. */
  copies?: ReadonlyMap<string, string>;
  /** The user's files that tfsmith started off, so that one that was deleted stays deleted. */
  seeded: ReadonlySet<string>;
  names: Names;
  /** Absent in format 1. */
  calls?: Calls;
  release?: LockedRelease;
  /** The breaking changes that have been allowed since that release. */
  accepted: string[];
  /** The harmful calls that the project has lost since then. */
  corrections: Correction[];
  /** From the id of each change that `generate` has put in the changelog since then, to its line. */
  announced: Record<string, string>;
  /** From the id of each improvement that is on offer to the phrases that describe it. It lasts across releases. */
  kept: Record<string, string[]>;
  /** The ids of the improvements that have been taken since the last release. */
  improved: string[];
}

export interface LockedRelease {
  version: string;
  /** The versions before it, the oldest first. */
  history: string[];
  /** Sums up the code and docs that it shipped. */
  digest: string;
  /** Shared by all who read the lock, so it must not be changed. */
  schema: Snapshot;
  /** From every operation of its spec to its `operationDigest`. Absent when that spec is not known. */
  operations?: Record<string, string>;
  /** The same for the second spec, if there was one. */
  betaOperations?: Record<string, string>;
}

/** The operations that the project was last generated with, by the key of each object. A harmful one is among them. */
export interface Calls {
  resources: Record<string, DeclaredResource["operations"] & { kind: Resource["finding"]["kind"] }>;
  /** Those of the beta provider, if there is one. */
  beta?: Calls;
}

const names = z.record(z.string(), z.string());

const lockSchema = z.object({
  version: z.literal([1, LOCK_VERSION]),
  tfsmith: z.string().optional(),
  files: names,
  copies: names.default({}),
  seeded: z.array(z.string()).default([]),
  names: z.object({
    resources: names,
    dataSources: names,
    attributes: z.record(z.string(), names),
    keys: z.record(z.string(), z.array(z.string())),
    answered: z.array(z.string()),
    disused: z.array(z.string()).optional(),
  }),
  release: z
    .object({
      version: z.string().regex(/^\d+\.\d+\.\d+$/),
      history: z.array(z.string()),
      digest: z.string(),
      schema: snapshot.reader,
    })
    .optional(),
  accepted: z.array(z.string()).default([]),
  corrections: z
    .array(
      z.object({
        of: z.enum(["resource", "data source", "ephemeral resource", "provider"]),
        name: z.string(),
        role: z.enum(["create", "read", "update", "delete", "list", "check", "destroy"]),
        operation: z.string().optional(),
        attribute: z.string().optional(),
        reason: z.string(),
      }),
    )
    .default([]),
  announced: names.default({}),
});

export function readLock(dir: string): Lock | undefined {
  const text = readProjectText(dir, LOCK_FILE);
  return text === undefined ? undefined : parseLock(text);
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
  return {
    format: parsed.data.version,
    tfsmith: parsed.data.tfsmith,
    files,
    copies: new Map(Object.entries(parsed.data.copies)),
    seeded: new Set(parsed.data.seeded),
    names: document.names,
    release: parsed.data.release,
    accepted: parsed.data.accepted,
    corrections: parsed.data.corrections,
    announced: parsed.data.announced,
    kept: {},
    improved: [],
  };
}

function damaged(cause: string): InputError {
  return new InputError(
    `${LOCK_FILE} cannot be read: ${cause}.\n` +
      "Restore it from version control: it keeps the names that the provider's users rely on.",
  );
}

export function lockText(lock: Lock): string {
  const document = {
    version: lock.format ?? LOCK_VERSION,
    tfsmith: VERSION,
    files: sortedRecord(lock.files),
    copies: lock.copies?.size ? sortedRecord(lock.copies) : undefined,
    seeded: [...lock.seeded].sort(),
    names: {
      resources: sortedRecord(Object.entries(lock.names.resources)),
      dataSources: sortedRecord(Object.entries(lock.names.dataSources)),
      attributes: sortedRecord(
        Object.entries(lock.names.attributes).map(([id, of]) => [id, sortedRecord(Object.entries(of))]),
      ),
      keys: sortedRecord(Object.entries(lock.names.keys)),
      answered: lock.names.answered,
      disused: lock.names.disused,
      beta: lock.names.beta,
    },
    accepted: lock.accepted.length > 0 ? lock.accepted.toSorted() : undefined,
    corrections:
      lock.corrections.length > 0
        ? lock.corrections.map(({ of, name, role, operation, attribute, reason }) => ({
            of,
            name,
            role,
            operation,
            attribute,
            reason,
          }))
        : undefined,
    announced: Object.keys(lock.announced).length > 0 ? sortedRecord(Object.entries(lock.announced)) : undefined,
  };
  const text = JSON.stringify(document, null, 2);
  return lock.release ? `${text.slice(0, -2)},\n  "release": ${releaseText(lock.release)}\n}\n` : `${text}\n`;
}

/** A line for each resource and data source: indented in full, a large provider's schema would run to a million. */
function releaseText({ version, digest, history, schema }: LockedRelease): string {
  const release = { version, digest, history };
  const { resources, dataSources, ...provider } = snapshot.write(schema) as Record<
    "resources" | "dataSources",
    object[]
  >;
  const opened = (object: object) => JSON.stringify(object).slice(0, -1);
  const lines = (entries: object[]) => `[${entries.map((entry) => `\n    ${JSON.stringify(entry)}`).join(",")}\n  ]`;
  return `${opened(release)}, "schema": ${opened(provider)}, "resources": ${lines(resources)}, "dataSources": ${lines(dataSources)}}}`;
}
