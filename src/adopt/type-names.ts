// The settings that give the paired objects their old names, and keep every other object off those names.
import type { Config } from "../config/config-schema.js";
import { freeName } from "../shared/free-name.js";
import type { Setting } from "../shared/question.js";
import type { Offer, Section } from "./candidates.js";
import type { OldProvider } from "./old-provider.js";
import type { Pair } from "./pairing.js";

export function nameSettings(
  old: OldProvider,
  pairs: readonly Pair[],
  offers: Record<Section, Offer[]>,
  config: Config,
): Setting[] {
  const own = pairs.flatMap(({ section, offer, old, aliases }): Setting[] => {
    const stated = config[section]?.[offer.key];
    const names = [...new Set([...(stated?.aliases ?? []), ...aliases.map(({ name }) => name)])].sort();
    const values = {
      name: old.name,
      aliases: names.length > 0 ? names : undefined,
      // A list with settings of its own no longer follows its resource.
      fields: offer.isList && !stated?.fields ? {} : undefined,
    };
    return Object.entries(values).map(([setting, value]) => ({ path: [section, offer.key, setting], value }));
  });

  // An object that merely has an old type's name would be handed that type's state.
  const oldNames = new Set([...old.resources, ...old.dataSources].map(({ name }) => name));
  const all = (["resources", "data_sources"] as const).flatMap((section) =>
    offers[section].map((offer) => ({ section, offer, name: config[section]?.[offer.key]?.name ?? offer.key })),
  );
  const taken = new Set([...oldNames, ...all.map(({ name }) => name)]);
  const namesakes = all.flatMap(({ section, offer, name }): Setting[] => {
    const stated = config[section]?.[offer.key];
    if (!oldNames.has(name) || pairs.some((pair) => pair.offer === offer) || stated?.exclude) return [];
    // To name one that the project lacks would bring it in.
    if (offer.isOnRequest && !stated) return [{ path: [section, offer.key, "exclude"], value: true }];
    const free = freeName([`api_${name}`], (one) => taken.has(one));
    taken.add(free);
    return [{ path: [section, offer.key, "name"], value: free }];
  });
  return [...own, ...namesakes];
}
