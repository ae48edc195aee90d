import type { Config } from "../config/config-schema.js";
import { suggest } from "../config/nearest.js";
import type { ConfigFile } from "../config/parse-config.js";
import { matcher } from "../config/patterns.js";
import { fail, problemError } from "../config/problems.js";
import type { ApiObject, FoundDataSource } from "../discover/findings.js";
import { namesWithPolicyParts } from "../discover/rules/access-policy.js";
import { setNameOf } from "../discover/rules/add-and-remove.js";
import type { Inference } from "../shared/decision.js";
import type { GivenNames, Released } from "./configured.js";
import { type LayeredObject, type LayeredObjects, layersOf, settingsOf } from "./layered-objects.js";
import { flatten } from "./layers.js";
import { type Managed, relatedReads } from "./related-reads.js";

const isLink = ({ finding }: LayeredObject<unknown>) => (finding as ApiObject | undefined)?.kind === "association";

export function nameOf(layered: LayeredObject<unknown>): string {
  return layered.configured?.settings.name ?? layered.own?.settings.name ?? layered.key;
}

/** The resources and data sources that `exclude` and `only` leave out, or that could do harm, each with the reason. */
export function leftOut(
  { resources, dataSources }: LayeredObjects,
  file: ConfigFile,
  given: GivenNames,
): Map<LayeredObject<unknown>, string> {
  const all = [...resources, ...dataSources];
  const globs = (file.config.only ?? []).map((text) => ({ text, matches: matcher(text) }));
  const namesOf = (layered: LayeredObject<unknown>) =>
    [layered.key, nameOf(layered)].flatMap((name) => [
      ...namesWithPolicyParts(name),
      ...(isLink(layered) ? [setNameOf(name)] : []),
    ]);

  const problems = globs.flatMap(({ text, matches }, index) => {
    if (all.some((layered) => namesOf(layered).some(matches))) return [];
    const advice = suggest(text, all.map(nameOf));
    return [{ path: ["only", index], message: `no resource or data source matches "${text}".${advice}` }];
  });
  if (problems.length > 0) throw problemError(file, problems);

  const reasons = new Map<LayeredObject<unknown>, string>();
  const judge = (layered: LayeredObject<unknown>, isWanted: boolean) => {
    if (settingsOf(layered).exclude) {
      const by = layered.configured?.settings.exclude ? "in tfsmith.yaml" : "by an extension in the spec";
      reasons.set(layered, `${layered.key} is excluded ${by}`);
    } else if (!isWanted && !globs.some(({ matches }) => namesOf(layered).some(matches))) {
      reasons.set(layered, `${layered.key} is not selected by "only"`);
    }
  };
  for (const resource of resources) judge(resource, globs.length === 0);
  // A withheld object stays in a project that has it or asks for it, without its harmful calls.
  const known = new Set(Object.values(given.resources));
  const isAskedFor = ({ key, configured, own, foreign }: LayeredObject<unknown>) =>
    known.has(key) || configured || own?.settings.create || own?.settings.delete || foreign?.settings.create;
  for (const resource of resources) {
    const reason = resource.finding?.withheld;
    if (reason && !reasons.has(resource) && !isAskedFor(resource)) reasons.set(resource, reason);
  }
  const unsuited = resources.filter(
    (one) =>
      one.finding?.unsuited && !reasons.has(one) && !isAskedFor(one) && !one.own && !file.config.objects?.[one.id],
  );
  const isNamed = askedByPatterns(
    file.config,
    resources.filter((one) => !unsuited.includes(one)),
  );
  for (const one of unsuited.filter((one) => !isNamed(one)))
    reasons.set(one, `${one.finding?.unsuited}. To add it, set resources.${one.key}.exclude to false`);
  const kept = new Set(resources.filter((resource) => !reasons.has(resource)).map(({ id }) => id));
  for (const source of dataSources) judge(source, globs.length === 0 || kept.has(source.finding?.of ?? ""));
  const asked = new Map(resources.filter(isAskedFor).map(({ id, key }) => [id, key]));
  for (const source of dataSources) {
    const { acts, insteadOf = "" } = source.finding ?? {};
    if (acts) reasons.set(source, acts);
    else if (asked.has(insteadOf) && !Object.hasOwn(given.dataSources, source.id))
      reasons.set(source, `${source.key} is replaced by ${asked.get(insteadOf)}`);
  }
  return reasons;
}

/** Whether `only` asks for something that a project lacks by default. A pattern that matches a usual resource means that. */
function askedByPatterns({ only = [] }: Config, usual: readonly LayeredObject<unknown>[]) {
  const isMatched = (layered: LayeredObject<unknown>, matches: (name: string) => boolean) =>
    matches(layered.key) || matches(nameOf(layered));
  const asking = only.map(matcher).filter((matches) => !usual.some((one) => isMatched(one, matches)));
  return (layered: LayeredObject<unknown>) => asking.some((matches) => isMatched(layered, matches));
}

const UNRELATED =
  'it does not list a resource, and no argument refers to what it returns. To add it, name it under "data_sources", or set "reads: all"';

/**
 * With `reads: related`, adds the other reads to `reasons` and gives them, unless they were asked for or released.
 * It also gives the decision for each read that is related.
 */
export function selectReads(
  { resources, dataSources }: LayeredObjects,
  managed: readonly Managed[],
  reasons: Map<LayeredObject<unknown>, string>,
  config: Config,
  released: Released | undefined,
): { others: LayeredObject<FoundDataSource>[]; related: ReadonlyMap<FoundDataSource, Inference> } {
  if (config.reads !== "related") return { others: [], related: new Map() };
  const related = relatedReads(
    managed,
    dataSources.flatMap(({ finding }) => (finding && !finding.acts ? finding : [])),
  );
  const isNamed = askedByPatterns(config, resources);
  const others = dataSources.filter(
    (layered) =>
      !reasons.has(layered) &&
      !(layered.finding && related.has(layered.finding)) &&
      !(layered.configured ?? layered.own ?? layered.foreign) &&
      !released?.names.has(layered.key) &&
      !isNamed(layered),
  );
  for (const layered of others) reasons.set(layered, UNRELATED);
  return { others, related };
}

/** Resources and data sources share one set of names, as each resource gives a data source too. */
export function checkNames(kept: readonly LayeredObject<unknown>[]): void {
  const holders = new Map<string, LayeredObject<unknown>>();
  for (const layered of kept) {
    const name = nameOf(layered);
    const holder = holders.get(name);
    if (holder) {
      const isAtFault = name !== layered.key || (name === holder.key && !layered.finding);
      const [blamed, other] = isAtFault ? [layered, holder] : [holder, layered];
      const { settings, origin } = flatten(layersOf(blamed));
      const message = `the name "${name}" is already that of ${other.key} (${other.id}). Rename or exclude one of them.`;
      fail(origin, settings.name ? ["name"] : [], message);
    }
    if (!/^[a-z_][a-z0-9_]*$/.test(name) && !layered.finding && layered.configured) {
      fail(layered.configured.origin, [], "a resource's name must be lower case letters, digits and underscores.");
    }
    holders.set(name, layered);
  }
}
