// All that the API offers, whatever a project has chosen of it and however it has named it.
import type { Config } from "../config/config-schema.js";
import { matcher } from "../config/patterns.js";
import type { DataSource, ProviderModel, Resource } from "../model/provider-model.js";
import { attributesOf, lookupOf } from "../model/views.js";
import { isPlural } from "../vocabulary/words.js";
import type { Candidate } from "./likeness.js";

export type Section = "resources" | "data_sources";

export interface Offer extends Candidate {
  /** Where its settings are. Those of a resource's data source are the resource's. */
  section: Section;
  /** The setting that gives it an old type's name. */
  namedAt: string[];
  /** Why it cannot take an old type's place in this project, in words that can follow its key. */
  obstacle?: string;
  /** It is generated only when `tfsmith.yaml` asks for it. */
  isOnRequest: boolean;
}

/**
 * The settings that say which objects there are, and no others. So a pair does not depend on what an earlier
 * `adopt` wrote, and an object that the project leaves out still keeps a lookalike from taking its place.
 */
export function wholeApi(config: Config, onRequest: readonly string[] = []): Config {
  const { version, spec, provider, operations, objects, resources = {} } = config;
  const { name, namespace, module, auth, headers } = provider;
  const calls = Object.entries(resources).flatMap(
    ([key, { kind, create, read, update, delete: remove, key: field, exclude }]) => {
      const stated = Object.entries({
        kind,
        create,
        read,
        update,
        delete: remove,
        key: field,
        exclude: exclude ? undefined : exclude,
      }).filter(([, value]) => value !== undefined);
      return stated.length > 0 ? [[key, Object.fromEntries(stated)]] : [];
    },
  );
  return {
    ...{ version, spec, operations, objects },
    provider: { name, namespace, module, auth, headers, shared: {} },
    resources: Object.fromEntries([...onRequest.map((key) => [key, { exclude: false }]), ...calls]),
  };
}

export function offersIn(
  whole: ProviderModel,
  onRequest: readonly string[],
  config: Config,
  released: Record<Section, ReadonlySet<string>>,
): Record<Section, Offer[]> {
  const globs = config.only?.map(matcher) ?? [];
  const isSelected = (section: Section, key: string) =>
    globs.length === 0 || globs.some((matches) => matches(key) || matches(config[section]?.[key]?.name ?? key));
  const obstacleTo = (section: Section, key: string, isListed = false) => {
    if (config[section]?.[key]?.exclude) return "is excluded in tfsmith.yaml";
    if (!isListed && !isSelected(section, key)) return 'is not selected by "only"';
    return released[section].has(key) ? "has been released under a name of its own" : undefined;
  };
  const own = new Set(Object.values(whole.names.resources));

  const ofResource = ({ key, finding, attributes, ownsLinks, iam }: Resource): Offer => ({
    key,
    section: "resources",
    namedAt: ["resources", key, "name"],
    operation: finding.creates[0].operation,
    titles: [finding.read?.response?.schema.name ?? ""],
    attributes,
    isMany: ownsLinks ?? isPlural(key),
    isOnRequest: onRequest.includes(key),
    obstacle:
      own.has(key) && !iam ? obstacleTo("resources", key) : "is derived from another resource, and takes no settings",
  });
  const ofDataSource = (source: DataSource): Offer => {
    const { key, finding, items } = source;
    const listed = whole.resources.find((one) => one.finding.id === finding.of);
    return {
      key,
      section: "data_sources",
      namedAt: ["data_sources", key, "name"],
      operation: finding.read.operation,
      titles: [finding.read.response?.schema.name ?? ""],
      attributes: attributesOf(source, whole.resources),
      isMany: items !== undefined || isPlural(key),
      isList: items !== undefined,
      isOnRequest: config.reads === "related",
      obstacle: obstacleTo("data_sources", key, listed && isSelected("resources", listed.key)),
    };
  };
  const derived = whole.resources.flatMap((one): Offer[] => {
    const { key, finding } = one;
    const namedAt = ["resources", key, "data_source", "name"];
    return finding.read && own.has(key)
      ? [{ ...ofResource(one), namedAt, operation: finding.read.operation, attributes: lookupOf(one) }]
      : [];
  });
  return {
    resources: whole.resources.map(ofResource),
    data_sources: [...whole.dataSources.map(ofDataSource), ...derived],
  };
}
