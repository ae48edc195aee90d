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
  const own = pairs.flatMap(({ offer, old, aliases }): Setting[] => {
    const { section, key, namedAt } = offer;
    const stated = config[section]?.[key];
    const names = [...new Set([...(stated?.aliases ?? []), ...aliases.map(({ name }) => name)])].sort();
    const first = pairs.find((pair) => pair.offer.section === section && pair.offer.key === key);
    const values = {
      // With it the deepest fields are spelled out, so it comes before the attributes are paired.
      schema_version: stated?.schema_version ?? first?.old.version,
      aliases: names.length > 0 ? names : undefined,
      // A list with settings of its own no longer follows its resource.
      fields: offer.isList && !stated?.fields ? {} : undefined,
    };
    const further = Object.entries(values).map(([setting, value]) => ({ path: [section, key, setting], value }));
    return [{ path: namedAt, value: old.name }, ...further];
  });

  // An object that merely has an old type's name would be handed that type's state.
  const oldNames = new Set([...old.resources, ...old.dataSources].map(({ name }) => name));
  const all = (["resources", "data_sources"] as const).flatMap((section) =>
    offers[section]
      .filter((offer) => offer.section === section)
      .map((offer) => ({ section, offer, name: config[section]?.[offer.key]?.name ?? offer.key })),
  );
  const taken = new Set([...oldNames, ...all.map(({ name }) => name)]);
  const namesakes = all.flatMap(({ section, offer, name }): Setting[] => {
    const stated = config[section]?.[offer.key];
    const isRightful = (pair: Pair) =>
      pair.offer === offer ||
      (pair.offer.key === offer.key && pair.old.name === name && !old.resources.some((one) => one.name === name));
    if (!oldNames.has(name) || pairs.some(isRightful) || stated?.exclude) return [];
    // To name one that the project lacks would bring it in.
    if (offer.isOnRequest && !stated && !pairs.some((pair) => pair.offer.key === offer.key))
      return [{ path: [section, offer.key, "exclude"], value: true }];
    const free = freeName([`api_${name}`], (one) => taken.has(one));
    taken.add(free);
    return [{ path: [section, offer.key, "name"], value: free }];
  });
  return [...own, ...namesakes];
}
