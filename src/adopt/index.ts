// Fits a project to the schema of a provider that it is to take over. All that it decides becomes settings.
import type { Config } from "../config/config-schema.js";
import { settingAt } from "../config/setting-at.js";
import type { ProviderModel } from "../model/provider-model.js";
import type { Setting } from "../shared/question.js";
import type { Offer, Section } from "./candidates.js";
import { faceSettings, localSettings, localsPath } from "./face.js";
import { attributePairsOf, ranker } from "./likeness.js";
import type { OldProvider, OldType } from "./old-provider.js";
import { derivedFrom, type Outcome, ownerOf, shownBy } from "./outcome.js";
import { type Pair, type Pairing, pairTypes } from "./pairing.js";
import { providerSettings, sharedParameters } from "./provider-block.js";

/** Ranks once, and gives a function that pairs under the answers so far. */
export function pairer(old: OldProvider, offers: Record<Section, Offer[]>): (config: Config) => Pairing {
  const rankingsOf = (section: Section, types: readonly OldType[]) => {
    const rank = ranker(offers[section], old.arguments);
    return types.map((type) => [type, rank(type)] as const);
  };
  const [ofResources, ofSources] = [
    rankingsOf("resources", old.resources),
    rankingsOf("data_sources", old.dataSources),
  ];
  return (config) => {
    const resources = pairTypes("resources", new Map(ofResources), offers.resources, config);
    if (resources.questions.length > 0) return resources;
    const inUse = new Set(old.dataSources.map((type) => derivedFrom(type, resources.pairs)?.offer.key));
    const open = ofSources.filter(([type]) => !derivedFrom(type, resources.pairs));
    const own = new Map(
      open.map(([type, ranking]) => [type, ranking.filter(({ candidate }) => !inUse.has(candidate.key))]),
    );
    const sources = pairTypes("data_sources", own, offers.data_sources, config);
    return {
      pairs: [...resources.pairs, ...sources.pairs],
      unpaired: [...resources.unpaired, ...sources.unpaired],
      questions: sources.questions,
    };
  };
}

/** The settings for the attributes of all pairs and for the provider block, in a model that has the old types' names. */
export function schemaSettings(
  old: OldProvider,
  pairs: readonly Pair[],
  model: ProviderModel,
  config: Config,
): Setting[] {
  const built = pairs.flatMap((pair) => {
    const owner = ownerOf(pair, model);
    // The fields of a resource that is taken over keep the names of that resource.
    const isFirst = pairs.find(({ offer }) => offer.key === pair.offer.key) === pair;
    return owner && isFirst ? { pair, owner, attributes: shownBy(owner, pair.section, model) } : [];
  });
  const lacking = built.flatMap(({ pair, attributes }) => {
    const paired = new Set(attributePairsOf(pair.old, { ...pair.offer, attributes }).map(({ field }) => field));
    return attributes.filter((one) => one.is.has("Required") && !one.givenAt && !paired.has(one));
  });
  return [
    ...providerSettings(old, model, sharedParameters(old, lacking), config),
    ...built.flatMap(({ pair, owner, attributes }) => {
      const local = settingAt(config, localsPath(pair.offer)) ?? {};
      return faceSettings(pair, owner, attributes, Object.keys(local));
    }),
  ];
}

/** A resource's data source has its attributes. What the old one had besides is known only once the resource is fitted. */
export function derivedSettings({ taken }: Outcome): Setting[] {
  const at = (all: OldType["attributes"], [name, ...rest]: string[]): OldType["attributes"][number] | undefined => {
    const found = all.find((one) => one.name === name);
    return found && rest.length > 0 ? at(found.attributes, rest) : found;
  };
  return taken
    .filter(({ section, pair }) => section !== pair.offer.section)
    .flatMap(({ old, pair, gaps }) =>
      gaps.flatMap(({ attribute, kind }) => {
        const missing = kind === "missing" && at(old.attributes, attribute.split("."));
        const section = ["resources", pair.offer.key, "data_source", "local_attributes"];
        return missing ? localSettings(section, missing, attribute) : [];
      }),
    );
}
