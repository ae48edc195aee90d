// A released data source takes the natural keys that it was released with. Others are offered as an improvement.
import type { Change, ReleasedDataSource, ReleasedResource } from "../compare/index.js";
import { operationById } from "../decide/operations.js";
import { withDecisions } from "../discover/decisions.js";
import { whyActs } from "../discover/hazards/acting.js";
import type { Spec } from "../load/spec.js";
import { argumentName, attributeAt, isSecretAt } from "../model/lookups.js";
import type { DataSource, Improvement, Lookup, Resource } from "../model/provider-model.js";
import { parametersOf, settingOf } from "../model/resources/lookup.js";
import { improvementsOf } from "./improvements.js";
import { keepsOwn, type ReleaseHistory, sinceRelease } from "./since.js";

/** The objects, whose attributes have been kept already, each with a lookup that fits them. */
export function keepLookups<Now extends Resource | DataSource>(
  all: readonly Now[],
  earlier: readonly (ReleasedResource | ReleasedDataSource)[],
  spec: Spec,
  history: ReleaseHistory,
  changesOf: (was: Now, now: Now) => Change[],
): { kept: Now[]; improvements: Improvement[] } {
  const released = new Map(earlier.map((one) => [one.key, one]));
  const improvements: Improvement[] = [];
  const kept = all.map((now) => {
    const was = released.get(now.key);
    if (!was || !(was.lookup ?? now.lookup)) return now;
    const offered = fitted(now.lookup, now);
    const before = asReleased(was, now, offered, spec, history);
    const since = sinceRelease(history, `${now.key}.lookup`, was.fromSettings, now.decisions, false);
    const [value, offer] = [before, offered].map((one) => (one ? settingOf(one) : false));
    if (!keepsOwn(since, "lookup", value, offer, true))
      return offered === now.lookup ? now : { ...now, lookup: offered };

    const changes = changesOf({ ...now, lookup: before }, { ...now, lookup: offered });
    improvements.push(...improvementsOf(since.kept, changes, () => since.id));
    const inferred = now.decisions.find(({ setting }) => setting === "lookup")?.inferred;
    const decisions = withDecisions(now.decisions, [{ setting: "lookup", value, by: "release", inferred }]);
    return { ...now, lookup: before, decisions };
  });
  return { kept, improvements };
}

/** The released lookup under today's names. Its calls are today's where the spec or a name has changed. */
function asReleased(
  was: ReleasedResource | ReleasedDataSource,
  now: Resource | DataSource,
  offered: Lookup | undefined,
  spec: Spec,
  { isUnchanged }: ReleaseHistory,
): Lookup | undefined {
  if (!was.lookup) return undefined;
  const renamed = (path: string) => {
    const id = attributeAt(was.attributes, path)?.id;
    return now.attributes.find((one) => one.id === id && !path.includes("."))?.name ?? path;
  };
  const fields = { by: was.lookup.by.map(renamed), within: was.lookup.within.map(renamed) };
  const { using } = settingOf(was.lookup);
  const isSafe = (id: string) => {
    const operation = operationById(spec, id);
    return operation !== undefined && !whyActs(spec, operation);
  };
  const own = using.every(isSafe) ? fitted({ ...was.lookup, ...fields }, now) : undefined;
  const todays = fitted(offered && { ...offered, ...fields }, now);
  const isFound = offered && String(settingOf(offered).using) === String(using);
  return isFound || !using.every(isUnchanged) ? (todays ?? own) : (own ?? todays);
}

/** The lookup without what names an attribute that is gone, unread or a secret now. It is the same one if nothing does. */
function fitted(lookup: Lookup | undefined, owner: Resource | DataSource): Lookup | undefined {
  const attributes = "keys" in owner ? owner.attributes : [...owner.arguments, ...owner.attributes];
  const isKey = "keys" in owner ? owner.keys.includes(lookup?.key ?? "") : owner.items === undefined;
  if (!lookup || !owner.read || !isKey || !attributeAt(attributes, lookup.key)) return undefined;
  const isPlain = (path: string) => {
    const found = attributeAt(attributes, path);
    if (!found || found.is.has("NeverRead")) return false;
    return /^(String|Integer)$/.test(found.type) && !isSecretAt(attributes, path);
  };
  const [by, within] = [lookup.by.filter(isPlain), lookup.within.filter(isPlain)];
  const names = [...by, ...within].map(argumentName);
  const known = [...names, ...parametersOf(owner.read), ...("keys" in owner ? owner.keys : [])];
  const isFilled = (call: Lookup["reads"][number]) => parametersOf(call).every((name) => known.includes(name));
  const lists = lookup.lists
    .filter(({ list }) => isFilled(list))
    .map(({ list, filters }) => ({ list, filters: filters.filter(({ from = "" }) => names.includes(from)) }));
  const rest = { key: lookup.key, by, within, lists, reads: lookup.reads.filter(isFilled) };
  if (by.length === 0 || lists.length + rest.reads.length === 0) return undefined;
  return JSON.stringify(rest) === JSON.stringify(lookup) ? lookup : rest;
}
