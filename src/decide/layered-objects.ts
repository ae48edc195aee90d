import type { ResourceSettings } from "../config/config-schema.js";
import { suggest } from "../config/nearest.js";
import type { ConfigFile } from "../config/parse-config.js";
import { authorOf, type Origin, type Problem, problemError, within } from "../config/problems.js";
import type { ApiObject, Discovery, FoundDataSource } from "../discover/findings.js";
import { setNameOf } from "../discover/rules/add-and-remove.js";
import type { Spec } from "../load/spec.js";
import type { Decision } from "../shared/decision.js";
import type { GivenNames, Released } from "./configured.js";
import { type Annotated, annotateDataSource, annotateObjects } from "./extensions/resources.js";
import { assignKeys, declaredId } from "./keys.js";
import { flatten, type Layer } from "./layers.js";
import { observedLayer } from "./observed.js";
import { findOperation } from "./operations.js";

/** A resource or a data source, with all that is said about it. */
export interface LayeredObject<Finding> {
  id: string;
  key: string;
  /** Who chose the key, unless a rule did. */
  keyedBy?: Pick<Decision, "by" | "where">;
  /** Absent for an object that is declared. */
  finding?: Finding;
  /** What keeps the calls of the last release. It yields to all other layers. */
  released?: Layer;
  /** What other generators' extensions say. It was not written for tfsmith, so it yields where it does not fit. */
  foreign?: Layer;
  /** What `x-tfsmith-*` says. */
  own?: Layer;
  observed?: Layer;
  configured?: Layer;
}

export interface LayeredObjects {
  resources: LayeredObject<ApiObject>[];
  dataSources: LayeredObject<FoundDataSource>[];
  /** A note for each entry whose object has left the spec. */
  departed: string[];
}

const THE_RELEASE: Origin = { where: () => "the last release", by: () => "release" };

/** What all layers together say of an object. */
export function settingsOf(layered: LayeredObject<unknown>): ResourceSettings {
  const layers = layersOf(layered);
  return layers.length > 0 ? flatten(layers).settings : {};
}

export function layersOf({ released, foreign, own, observed, configured }: LayeredObject<unknown>): Layer[] {
  return [released, foreign, own, observed, configured].filter((layer) => layer !== undefined);
}

/** Gives each finding its key and its entry in the file, and adds the objects that the file declares. */
export function gatherLayers(
  spec: Spec,
  discovery: Discovery,
  file: ConfigFile,
  given: GivenNames,
  released?: Released,
): LayeredObjects {
  const resourceEntries = entriesOf(file, "resources");
  const dataSourceEntries = entriesOf(file, "data_sources");
  const written = new Set([...resourceEntries.keys(), ...dataSourceEntries.keys(), ...(file.config.only ?? [])]);
  const declared = new Set([...resourceEntries].filter(([, { settings }]) => settings.create).map(([key]) => key));
  // The lock has no name for what is excluded, so only the file says by which name the project knows it.
  const asWritten = <One extends Annotated<ApiObject | FoundDataSource>>(one: One): One => {
    const { name, pathName = "" } = one.finding ?? {};
    return one.name === name && written.has(pathName) && !written.has(name) ? { ...one, name: pathName } : one;
  };
  const objects = annotateObjects(spec, discovery.objects).map(asWritten);
  const sources = discovery.dataSources.map((dataSource) => asWritten(annotateDataSource(spec, dataSource)));
  const keys = assignKeys(
    [
      { findings: objects, given: given.resources, suffix: "resource" },
      { findings: sources, given: given.dataSources, suffix: "data" },
    ],
    declared,
    written,
  );
  const givenKeys = new Set([...Object.values(given.resources), ...Object.values(given.dataSources)]);
  const keyed = <Finding>(all: Annotated<Finding>[], entries: Map<string, Layer>) =>
    all.map((one): LayeredObject<Finding> => {
      const { id, finding, foreign, own } = one;
      const key = keys.get(one) ?? one.name;
      const namer = key === one.name ? (foreign ?? own) : undefined;
      const earlier = givenKeys.has(key) ? { by: "release" as const } : undefined;
      const writer = written.has(key) ? authorOf(file, []) : undefined;
      const keyedBy = namer ? authorOf(namer.origin, []) : (earlier ?? writer);
      return { id, key, keyedBy, finding, foreign, own, observed: undefined, configured: entries.get(key) };
    });
  const resources: LayeredObject<ApiObject>[] = keyed(objects, resourceEntries);
  const dataSources: LayeredObject<FoundDataSource>[] = keyed(sources, dataSourceEntries);

  const known = new Set(resources.map(({ key }) => key));
  for (const [key, configured] of resourceEntries) {
    const create = configured.settings.create?.[0]?.operation;
    if (known.has(key) || create === undefined) continue;
    findOperation(spec, create, within(configured.origin, "create", 0, "operation"));
    resources.push({ id: declaredId(create, key), key, keyedBy: authorOf(configured.origin, []), configured });
  }

  for (const layered of resources) layered.observed = observedLayer(file, layered.key);
  for (const layered of [...resources, ...dataSources]) {
    const settings = released?.settings.get(layered.key);
    if (settings) layered.released = { settings, origin: THE_RELEASE };
  }

  const unknown = [
    ...unknownEntries("resources", resourceEntries, resources, dataSources),
    ...unknownEntries("data_sources", dataSourceEntries, dataSources, resources),
  ];
  const wasKnown = ({ path }: Problem) =>
    given.answered?.includes(path.join(".")) ||
    Object.values({ ...given.resources, ...given.dataSources }).includes(String(path[1]));
  const problems = unknown.filter((problem) => !wasKnown(problem));
  if (problems.length > 0) throw problemError(file, problems);
  const departed = unknown.map(({ path, message }) => {
    const where = within(file, ...path).where([]);
    const isMisplaced = [...resources, ...dataSources].some(({ key }) => key === path[1]);
    return isMisplaced ? `${where}: has no effect: ${message}` : departureOf(where);
  });
  return { resources, dataSources, departed };
}

export function departureOf(where: string): string {
  return `${where}: this is no longer in the spec. The entry is kept, and has no effect.`;
}

/** The entries of `tests` are under the keys of resources. */
export function checkTests(file: ConfigFile, { resources }: LayeredObjects, given: GivenNames): void {
  const sets = resources.flatMap(({ key, finding }) => (finding?.kind === "association" ? setNameOf(key) : []));
  const keys = [...resources.map(({ key }) => key), ...sets, ...Object.values(given.resources)];
  const problems = Object.keys(file.config.tests ?? {})
    .filter((key) => !keys.includes(key) && !given.answered?.includes(`tests.${key}`))
    .map((key) => ({ path: ["tests", key], message: `there is no resource "${key}".${suggest(key, keys)}` }));
  if (problems.length > 0) throw problemError(file, problems);
}

function entriesOf(file: ConfigFile, section: "resources" | "data_sources"): Map<string, Layer> {
  const entries = Object.entries<ResourceSettings>(file.config[section] ?? {});
  return new Map(entries.map(([key, settings]) => [key, { settings, origin: within(file, section, key) }]));
}

function unknownEntries(
  section: "resources" | "data_sources",
  entries: Map<string, Layer>,
  layeredObjects: readonly LayeredObject<unknown>[],
  others: readonly LayeredObject<unknown>[],
): Problem[] {
  const isResource = section === "resources";
  const keys = new Set(layeredObjects.map(({ key }) => key));
  const advice = (key: string): string => {
    const renamed = layeredObjects.find((one) => layersOf(one).some((layer) => layer.settings.name === key));
    if (renamed) return ` That is the new name of "${renamed.key}", which keeps its first name in this file.`;
    if (others.some((one) => one.key === key)) {
      return isResource
        ? " It is a data source: move it under data_sources."
        : " It is a resource, whose settings hold for its data source too: move it under resources.";
    }
    return `${suggest(key, keys)}${isResource ? ' To declare a new one, give it a "create" operation.' : ""}`;
  };
  return [...entries.keys()]
    .filter((key) => !keys.has(key))
    .map((key) => ({
      path: [section, key],
      message: `there is no ${isResource ? "resource" : "data source"} "${key}".${advice(key)}`,
    }));
}
