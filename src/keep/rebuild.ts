// Builds the provider again, with settings that give it the calls that it was released with.
import { isDeepStrictEqual } from "node:util";
import { commits, type Snapshot } from "../compare/index.js";
import type { ResourceSettings } from "../config/config-schema.js";
import type { ConfiguredApi } from "../decide/configured.js";
import { flatten } from "../decide/layers.js";
import { operationLike } from "../decide/operations.js";
import type { DeclaredDataSource, ProviderModel } from "../model/provider-model.js";
import type { Correction } from "../shared/correction.js";
import { releasedCalls, releasedEnvelope, releasedNesting } from "./calls.js";
import { callsOf } from "./requests.js";
import { correctionsTo, sinceResource } from "./resource.js";
import { type Kept, type ReleaseHistory, type Since, sinceRelease } from "./since.js";

export interface Built {
  api: ConfiguredApi;
  model: ProviderModel;
}

/** Builds the provider with these settings, by key, below all others. */
export type Build = (settings: ReadonlyMap<string, ResourceSettings>) => Built;

/** For the calls, what they send and answer, the key, the waits, and once more after a correction. */
const MOST_ROUNDS = 8;
const NOWHERE = { where: () => "" };

/** The settings that would give one object more of its released calls. */
type Wanted = [Since, ResourceSettings];

/** A call decides its envelope, and that the key, so it builds again for as long as that brings up more differences. */
export function withReleasedCalls(build: Build, fresh: Built, released: Snapshot, history: ReleaseHistory) {
  const corrections = [...fresh.model.corrections];
  const settings = new Map<string, ResourceSettings>();
  const kept = new Map<string, Kept[]>();
  const add = ([since, more]: Wanted): boolean => {
    const before = settings.get(since.id) ?? {};
    const after = flatten([before, more].map((one) => ({ settings: one, origin: NOWHERE }))).settings;
    if (isDeepStrictEqual(before, after)) return false;
    settings.set(since.id, after);
    kept.set(since.id, [...(kept.get(since.id) ?? []), ...since.kept]);
    return true;
  };

  // The rules' calls cannot stand in for a harmful one where they address the object by other attributes.
  const readdressed = new Set(
    matched(released.resources, fresh.model.resources, fresh.model.resources)
      .filter(({ was, now }) => String(was.keys) !== String(now.keys))
      .map(({ now }) => now.name),
  );

  let built = fresh;
  for (let round = 0; round < MOST_ROUNDS; round++) {
    const wanted = [
      ...forResources(released, fresh.model, built.model, history, corrections),
      ...forDataSources(released, fresh.model, built.model, history),
    ];
    if (!wanted.map(add).includes(true)) break;
    built = build(settings);

    // A released call that turns out to be harmful is corrected, and the rules' own choice gets its place back.
    const isNew = (one: Correction) => !corrections.some((other) => isDeepStrictEqual(one, other));
    const harmful = built.model.corrections.filter(
      (one) => isNew(one) && one.operation && commits(released, one) && !readdressed.has(one.name),
    );
    if (harmful.length === 0) continue;
    corrections.push(...harmful);
    for (const { key } of built.model.resources.filter(({ name }) => harmful.some((one) => one.name === name))) {
      settings.delete(key);
      kept.delete(key);
    }
    built = build(settings);
  }
  const late = corrections.slice(fresh.model.corrections.length);
  return { api: built.api, model: { ...built.model, corrections: [...built.model.corrections, ...late] }, kept };
}

/** Each released object that is still there, as the rules alone give it and as it was last built. */
function matched<Was extends { key: string }, Now extends { key: string }>(earlier: Was[], fresh: Now[], built: Now[]) {
  const byKey = (all: Now[]) => new Map(all.map((one) => [one.key, one]));
  const [inFresh, inBuilt] = [byKey(fresh), byKey(built)];
  return earlier.flatMap((was) => {
    const [first, now] = [inFresh.get(was.key), inBuilt.get(was.key)];
    return first && now ? [{ was, first, now }] : [];
  });
}

function forResources(
  released: Snapshot,
  fresh: ProviderModel,
  built: ProviderModel,
  history: ReleaseHistory,
  allCorrections: readonly Correction[],
): Wanted[] {
  const operationFor = (id: string) => operationLike(fresh.spec, id);
  return matched(released.resources, fresh.resources, built.resources)
    .filter(({ now }) => !now.handwritten)
    .map(({ was, first, now }) => {
      const corrections = correctionsTo("resource", now, allCorrections, released);
      const isSame = callsOf(was).every(({ operation }) => history.isUnchanged(operation));
      const since = sinceResource(history, was.key, was, first, corrections, isSame);
      return [since, releasedCalls({ since, was, now, operationFor, corrections })];
    });
}

const isMoved = (was: DeclaredDataSource, now: DeclaredDataSource) =>
  String(was.read.unwrap) !== String(now.read.unwrap);

function forDataSources(released: Snapshot, fresh: ProviderModel, built: ProviderModel, history: ReleaseHistory) {
  return matched(released.dataSources, fresh.dataSources, built.dataSources)
    .filter(({ was, now }) => isMoved(was, now) || now.decisions.some(({ setting }) => setting === "flatten"))
    .map(({ was, first, now }): Wanted => {
      const since = sinceRelease(history, was.key, was.fromSettings, first.decisions, true);
      return [since, isMoved(was, now) ? releasedEnvelope(since, was, now) : releasedNesting(since, was, now)];
    });
}
