import type { Adopted } from "../compare/adopted.js";
import type { Snapshot } from "../compare/index.js";
import type { EarlierCalls, Names, ProviderModel, Resource } from "../model/provider-model.js";
import { importKeysOf } from "../model/tree.js";
import type { Correction } from "../shared/correction.js";

/** What tfsmith must remember of a project between runs. */
export interface Lock {
  /** The format that it was read in. With 1, no run has looked for harmful calls in the project yet. */
  format: number;
  /** The version that wrote it. */
  tfsmith: string;
  /** From the path of each generated file to its hash as it was rendered. */
  files: ReadonlyMap<string, string>;
  /** The same for the copies of the spec and of overlays, as they were saved. */
  copies: ReadonlyMap<string, string>;
  /** The user's files that tfsmith started off, so that one that was deleted stays deleted. */
  seeded: ReadonlySet<string>;
  names: Names;
  /** Absent in format 1. */
  calls?: Calls;
  release?: LockedRelease;
  adopted?: Adopted;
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
  /** Set when it is the part of another provider that was taken over. */
  isAdopted?: boolean;
  /** The versions before it, the oldest first. */
  history: string[];
  /** Sums up the code and docs that it shipped. */
  digest: string;
  schema: Snapshot;
  /** From every operation of its spec to its `operationDigest`. Absent when that spec is not known. */
  operations?: Record<string, string>;
  /** The same for the second spec, if there was one. */
  betaOperations?: Record<string, string>;
}

/** The last release, unless it is an adopted provider's, which had none of this project's calls and behaviour. */
export function ownRelease(lock: Lock | undefined): LockedRelease | undefined {
  return lock?.release?.isAdopted ? undefined : lock?.release;
}

/** The operations that the project was last generated with, by the key of each object. A harmful one is among them. */
export interface Calls {
  /** `keys` are the attributes of the import ID. */
  resources: Record<string, EarlierCalls & { keys?: string[] }>;
  /** Those of the beta provider, if there is one. */
  beta?: Calls;
}

export function callsOf({ resources, names, beta }: ProviderModel): Calls {
  // The parts of a policy are one object, which the names know under one key.
  const keys = new Set(Object.values(names.resources));
  const entries = resources
    .filter(({ key }) => keys.has(key))
    .map((resource) => [resource.key, { ...operationsOf(resource), keys: importKeysOf(resource) }]);
  return { resources: Object.fromEntries(entries), beta: beta && callsOf(beta) };
}

function operationsOf({ finding }: Resource): EarlierCalls {
  return {
    kind: finding.kind,
    creates: finding.creates.map(({ operation }) => operation.id),
    read: finding.read?.operation.id,
    update: finding.update?.operation.id,
    fieldUpdates: finding.fieldUpdates.map(({ operation }) => operation.id),
    delete: finding.delete?.operation.id,
  };
}
