import { isDeepStrictEqual } from "node:util";
import type { ConfiguredApi } from "../decide/configured.js";
import type { FieldLog, Reach, Source } from "../decide/field-usage.js";
import type { ConfigFile } from "../decide/index.js";
import { answersIn } from "../model/doubts.js";
import type { DataSource, ProviderModel, Resource } from "../model/provider-model.js";
import { harmOf } from "../shared/harm.js";
import { verdictOn, verdictWithoutAttribute } from "./field-rules.js";
import { type Use, withoutEffect } from "./redundancy.js";
import type { Complaint, Setting, Verdict } from "./rule.js";
import { isParameter, type Site, sitesOf } from "./sites.js";

/** Settings whose effect lies outside the attribute, so that to build it without them shows nothing. */
const ELSEWHERE: Setting[] = ["min_version", "renamed_from", "update", "refers"];

/** The field settings that have no effect. One that reaches many fields is fine as long as it suits one of them. */
export function fieldComplaints(
  file: ConfigFile,
  api: ConfiguredApi,
  model: ProviderModel,
  overruling: ReadonlySet<string>,
): Complaint[] {
  const verdicts = new Map<Source, Map<Setting, (Judged | undefined)[]>>();
  const doubtful: Use[] = [];
  for (const [log, owner] of ownersOf(api, model)) {
    const sites = sitesOf(owner);
    const answers = "keys" in owner ? answersIn({ resource: owner, settings: settingsBy(log, sites) }) : undefined;
    for (const [path, reach] of log.reached) {
      for (const source of reach.sources.filter(({ isObserved }) => !isObserved)) {
        const own = verdicts.get(source) ?? new Map();
        verdicts.set(source, own);
        for (const setting of Object.keys(source.settings) as Setting[]) {
          const verdict = judge(reach, source, setting, sites.get(path));
          const isAnswer =
            answers?.has(`${path} ${setting}`) ||
            (!verdict && confirmsGuess(owner, sites.get(path), setting, source.settings[setting]));
          if (!own.has(setting)) own.set(setting, []);
          own.get(setting).push(verdict && !isAnswer ? { ...verdict, path, owner: owner.name } : undefined);
          const isPlain =
            !verdict && !isAnswer && !ELSEWHERE.includes(setting) && !bringsParameter(sites.get(path), setting);
          const isNeeded = sites
            .get(path)
            ?.some(({ attribute }) => overruling.has(`${owner.key} ${attribute.id} ${setting}`));
          if (isPlain && !isNeeded && pathIn(file, source)) doubtful.push({ owner, path, reach, source, setting });
        }
      }
    }
  }
  for (const { source, setting, path, owner } of withoutEffect(api, model, doubtful)) {
    verdicts.get(source)?.set(setting, [{ kind: "redundant", why: "is the same without it", path, owner: owner.name }]);
  }

  return [...verdicts].flatMap(([source, own]) =>
    [...own].flatMap(([setting, judged]): Complaint[] => {
      const [first] = judged;
      if (!first || judged.includes(undefined)) return [];
      const where = source.origin.where([setting]);
      const exact = pathIn(file, source);
      const why = `${first.path} ${first.why}`;
      if (exact) return [{ kind: first.kind, where, why, owner: first.owner, path: [...exact, setting] }];
      const among = judged.length > 1 ? `it applies to none of the ${judged.length} matching fields: ` : "";
      return first.kind === "impossible" ? [{ kind: "redundant", where, why: among + why, owner: first.owner }] : [];
    }),
  );
}

type Judged = Verdict & { path: string; owner: string };

function judge({ settings, sources }: Reach, source: Source, setting: Setting, sites: Site[] | undefined) {
  const winner = sources.findLast((one) => setting in one.settings);
  if (winner !== source || !(setting in settings)) {
    return { kind: "redundant", why: "has a later setting that wins over it" } satisfies Verdict;
  }
  if (!sites) return verdictWithoutAttribute(settings, setting);
  const verdicts = sites.map((site) => verdictOn(site, setting, settings[setting]));
  return verdicts.includes(undefined) ? undefined : verdicts[0];
}

/** To write what a rule only guessed settles the matter, and takes it off the list that `explain` gives. */
function confirmsGuess(owner: Resource | DataSource, sites: Site[] = [], setting: Setting, value: unknown): boolean {
  return sites.some(({ attribute }) => {
    // That no update takes the field is a guess about the calls that are not used.
    if (setting === "immutable" && value && attribute.is.has("CreateOnly")) return true;
    const { inferred } = owner.decisions.find((one) => one.attribute === attribute.id && one.setting === setting) ?? {};
    if (!inferred || inferred.confidence === "stated" || !isDeepStrictEqual(inferred.value, value)) return false;
    return inferred.confidence === "guess" || harmOf("field", setting, value) !== "other";
  });
}

/** An optional parameter is an attribute only because one of these asks for it. */
function bringsParameter(sites: Site[] | undefined, setting: Setting): boolean {
  const isOptional = sites?.some((site) => site.resource && isParameter(site) && site.attribute.is.has("Optional"));
  return (setting === "url_only" || setting === "create_option") && isOptional === true;
}

/** Where an entry stands in `tfsmith.yaml`, if it is there and names one field. */
function pathIn({ config }: ConfigFile, { written, matches, settings, key = "" }: Source): string[] | undefined {
  if (written === undefined || matches) return undefined;
  if (config.fields?.[written] === settings) return ["fields", written];
  const sections = ["resources", "data_sources"] as const;
  const section = sections.find((one) => config[one]?.[key]?.fields?.[written] === settings);
  return section && [section, key, "fields", written];
}

function settingsBy({ reached }: FieldLog, sites: Map<string, Site[]>) {
  return new Map(
    [...reached].flatMap(([path, { settings }]) =>
      (sites.get(path) ?? []).map(({ attribute }) => [attribute, settings] as const),
    ),
  );
}

/** Each log that has met a setting, with what was built from it. The logs of resources come first. */
function ownersOf({ fieldUsage }: ConfiguredApi, model: ProviderModel): [FieldLog, Resource | DataSource][] {
  const resources = new Map(model.resources.map((one) => [one.key, one]));
  const dataSources = new Map(model.dataSources.map((one) => [one.key, one]));
  return fieldUsage.logs.flatMap((log) => {
    const owner = resources.get(log.key) ?? dataSources.get(log.key);
    resources.delete(log.key);
    return owner && log.reached.size > 0 ? [[log, owner]] : [];
  });
}
