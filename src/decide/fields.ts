import type { FieldSettings } from "../config/config-schema.js";
import { override } from "../config/contradictions.js";
import { isPattern, matcher } from "../config/patterns.js";
import { within } from "../config/problems.js";
import type { Schema } from "../load/spec.js";
import type { Configured } from "./configured.js";
import { schemaSources } from "./extensions/fields.js";
import type { Channel, FieldEntry, FieldLog, FieldUsage, Source } from "./field-usage.js";
import type { Layer } from "./layers.js";
import type { ObservedLayer } from "./observed.js";
import { hasProperty, snake } from "./places.js";

export function fieldEntries({ settings, origin }: Layer): FieldEntry[] {
  return Object.entries(settings.fields ?? {}).map(([written, field]) => ({
    written,
    settings: field,
    origin: within(origin, "fields", written),
    matches: isPattern(written) ? matcher(written) : undefined,
    used: false,
  }));
}

export interface FieldOwner {
  key: string;
  name: string;
  /** The schemas of the object as a whole. */
  roots: readonly Schema[];
  /** What the last release keeps, and what the spec says on the object's operations. */
  fromSpec: readonly (Layer | ObservedLayer)[];
  fromConfig: Layer | undefined;
}

/** Builds a resource's `field()`, which notes in `usage` all that it is asked. */
export function fieldLookup(
  { key, name, roots, fromSpec, fromConfig }: FieldOwner,
  usage: FieldUsage,
): Pick<Configured<unknown>, "field" | "fieldSources" | "hasFieldEntries"> {
  const entriesOf = (layer: Layer) =>
    patternsFirst(fieldEntries(layer)).map((entry) => ({ ...entry, key, isObserved: "resets" in layer }));
  const early = fromSpec.flatMap(entriesOf);
  const late = fromConfig ? entriesOf(fromConfig) : [];
  const shared = patternsFirst(usage.shared);
  const log: FieldLog = { key, entries: [...early, ...late], asked: [], reached: new Map() };
  usage.logs.push(log);
  const resets = new Map(fromSpec.flatMap((layer) => ("resets" in layer ? resetsOf(layer) : [])));
  const hasFieldEntries = log.entries.length + shared.length + resets.size > 0;
  const prefixes = key === name ? [`${key}.`] : [`${key}.`, `${name}.`];

  const entriesFor = (path: readonly string[]): FieldEntry[] => {
    const dotted = path.join(".");
    const snaked = path.map(snake).join(".");
    const applies = ({ written, matches }: FieldEntry, prefix: string) => {
      if (matches) return matches(prefix + dotted) || (snaked !== dotted && matches(prefix + snaked));
      if (written === prefix + dotted) return true;
      // Where an API has both `fooBar` and `foo_bar`, each answers to its own name alone.
      return written === prefix + snaked && !hasProperty(roots, path.map(snake));
    };
    return [
      ...early.filter((entry) => applies(entry, "")),
      ...shared.filter((entry) => prefixes.some((prefix) => applies(entry, prefix))),
      ...late.filter((entry) => applies(entry, "")),
    ];
  };

  const field = (path: readonly string[], schemas: readonly Schema[]): FieldSettings => {
    log.asked.push(path);
    const { foreign, own } = schemaSources(schemas);
    let ofSchemas = merged(merged({}, foreign), own);
    if (!hasFieldEntries && own.length === 0) return inChannel(ofSchemas, usage.channel);

    const dotted = path.join(".");
    ofSchemas = { ...ofSchemas, ...resets.get(dotted)?.settings };
    const matching = entriesFor(path);
    for (const entry of matching) entry.used = true;
    const settings = merged(ofSchemas, matching);
    const sources = [...own, ...matching];
    if (sources.length > 0 && !log.reached.has(dotted)) log.reached.set(dotted, { path, sources, ofSchemas, settings });
    return inChannel(settings, usage.channel);
  };

  const fieldSources = (path: readonly string[], schemas: readonly Schema[]): Source[] => {
    const { foreign, own } = schemaSources(schemas);
    const reset = resets.get(path.join("."));
    return [...foreign, ...own, ...(reset ? [reset] : []), ...entriesFor(path)];
  };
  return { field, fieldSources, hasFieldEntries };
}

function resetsOf({ resets, origin }: ObservedLayer): [string, Source][] {
  const seen = within(origin, "server", "resets");
  const source: Source = {
    settings: { cleared_if_omitted: true },
    origin: { where: () => seen.where([]), by: () => "probe" },
  };
  return resets.map((path) => [path, source]);
}

export function merged(start: FieldSettings, entries: readonly Pick<Source, "settings">[]): FieldSettings {
  return entries.reduce((settings, entry) => override(settings, entry.settings), start);
}

function inChannel(settings: FieldSettings, channel: Channel): FieldSettings {
  if (settings.min_version !== "beta") return settings;
  channel.hasBeta = true;
  return channel.isStable ? { exclude: true } : settings;
}

function patternsFirst(entries: readonly FieldEntry[]): FieldEntry[] {
  return entries.toSorted((a, b) => Number(!a.matches) - Number(!b.matches));
}
