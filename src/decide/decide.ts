import type { ResourceSettings } from "../config/config-schema.js";
import type { ConfigFile } from "../config/parse-config.js";
import { ruled } from "../discover/decisions.js";
import type { ApiObject, Discovery, FoundDataSource } from "../discover/findings.js";
import { stepsOf } from "../discover/steps.js";
import type { Schema, Spec } from "../load/spec.js";
import { InputError } from "../shared/errors.js";
import { withBehaviour } from "./behaviour.js";
import type { Configured, ConfiguredApi, GivenNames, Released } from "./configured.js";
import { withUnwrap } from "./data-source-settings.js";
import { assumedDestroys, destroyCorrections, isDestroyOpen } from "./destroy.js";
import { doubtQuestions, withConfirmed } from "./doubted-objects.js";
import { withEarlierObjects } from "./earlier-objects.js";
import { providerSettings } from "./extensions/provider.js";
import type { Channel, FieldUsage } from "./field-usage.js";
import { fieldEntries, fieldLookup } from "./fields.js";
import { checkTests, gatherLayers, type LayeredObject, layersOf, settingsOf } from "./layered-objects.js";
import { flatten, type Layer, withOperationsAlone } from "./layers.js";
import { selectNewObjects } from "./new-objects.js";
import { decisionsOf } from "./object-decisions.js";
import { applyObjectSettings, forEachCreate } from "./object-settings.js";
import { testsOf } from "./observed.js";
import { schemasOf } from "./operations.js";
import { objectQuestions } from "./questions.js";
import { checkNames, leftOut, nameOf, selectReads } from "./selection.js";
import { skippedAfter } from "./skipped.js";
import { decideVerbs } from "./verbs.js";

const NONE_GIVEN: GivenNames = { resources: {}, dataSources: {} };

interface Described {
  layered: LayeredObject<ApiObject>;
  object: ApiObject;
  settings: ResourceSettings;
}

/** Lays the spec's extensions, and then `tfsmith.yaml`, over what was inferred. */
export function decide(
  spec: Spec,
  inferred: Discovery,
  file: ConfigFile,
  earlier: GivenNames = NONE_GIVEN,
  released?: Released,
  channel: Channel = { isStable: false },
): ConfiguredApi {
  const confirmed = withConfirmed(spec, inferred, file, earlier, channel);
  const { discovery, given } = withEarlierObjects(
    spec,
    channel.rename?.(confirmed) ?? confirmed,
    file,
    earlier,
    released,
  );
  const notes = [...discovery.notes];
  const { provider, credentialCheck, fields, corrections } = providerSettings(spec, discovery, file);
  const layeredObjects = gatherLayers(spec, discovery, file, given, released);
  const reasons = leftOut(layeredObjects, file, given);
  for (const [layered, reason] of reasons) {
    if (!layered.finding && layered.configured && !layered.configured.settings.exclude) notes.push(`${reason}.`);
  }

  const byId = new Map(layeredObjects.resources.map((layered) => [layered.id, layered]));
  for (const layered of [...layeredObjects.resources, ...layeredObjects.dataSources]) {
    const listed = byId.get((layered.finding as FoundDataSource | undefined)?.of ?? "");
    if (![layered, listed].some((one) => one && settingsOf(one).min_version === "beta")) continue;
    channel.hasBeta = true;
    if (channel.isStable) reasons.set(layered, `${layered.key} is only in the beta provider`);
  }
  const managed = layeredObjects.resources.flatMap((layered) =>
    layered.finding && !reasons.has(layered) ? { name: nameOf(layered), object: layered.finding } : [],
  );
  const { others, related } = selectReads(layeredObjects, managed, reasons, file.config, released);
  const newObjects = selectNewObjects(layeredObjects, reasons, file.config, released);
  notes.push(...layeredObjects.departed, ...newObjects.notes);

  const assumed = assumedDestroys(file);
  const described = layeredObjects.resources
    .filter((layered) => !reasons.has(layered))
    .flatMap((layered) => describeResource(spec, layered, notes, assumed));
  const successors = findSuccessors(described, layeredObjects.dataSources, given);
  for (const [layered, successor] of successors)
    reasons.set(layered, `${layered.key} is replaced by ${successor.layered.key}`);
  const keptResources = described.filter(({ layered }) => !reasons.has(layered));
  const keptSources = layeredObjects.dataSources.filter((layered) => !reasons.has(layered));
  checkNames([...keptResources.map(({ layered }) => layered), ...keptSources]);

  const fieldUsage: FieldUsage = {
    shared: fields.flatMap(fieldEntries),
    logs: [],
    channel,
    leftOut: [...reasons.keys()].flatMap((layered) => [layered.key, nameOf(layered)]),
  };
  const resources = keptResources.map(({ layered, object, settings }) =>
    configure(layered, object, settings, schemasOf(stepsOf(object)), fieldUsage),
  );
  const describedById = new Map(keptResources.map((one) => [one.layered.id, one]));
  const byFindingId = new Map(resources.map((one) => [one.finding.id, one]));
  const dataSources = keptSources.flatMap((layered) => {
    if (!layered.finding) return [];
    const dataSource = withListed(
      withUnwrap(layered.finding, flatten(layersOf(layered))),
      describedById.get(layered.finding.of ?? ""),
    );
    const source = configure(layered, dataSource, settingsOf(layered), schemasOf([dataSource.read]), fieldUsage);
    if (source.settings.exclude === undefined) source.decisions.push(...ruled("exclude", related.get(layered.finding)));
    return [withRestrictions(source, byFindingId.get(dataSource.of ?? ""))];
  });

  const byFinding = new Map(
    [...layeredObjects.resources, ...layeredObjects.dataSources].map((one) => [one.finding, one]),
  );
  const skipped = skippedAfter(
    spec,
    discovery,
    { objects: resources.map(({ finding }) => finding), dataSources: dataSources.map(({ finding }) => finding) },
    (finding) => {
      const layered = byFinding.get(finding);
      return (layered && reasons.get(layered)) ?? `the settings of ${layered?.key ?? finding.name} leave it out`;
    },
  );
  const known = new Set(Object.values(given.resources));
  const isOpen = (one: Configured<ApiObject>) => !assumed.has(one.key) && isDestroyOpen(spec, one, !known.has(one.key));
  // A provider that is released, or held to some names, has had its objects chosen.
  const doubts = released || file.config.only?.length ? [] : doubtQuestions(discovery, skipped, file);
  const questions =
    newObjects.questions.length > 0 ? newObjects.questions : [...doubts, ...objectQuestions(resources, isOpen)];
  const { observed = {}, publish = {} } = file.config;
  checkTests(file, layeredObjects, given);
  const acting = layeredObjects.dataSources.flatMap((layered) =>
    layered.finding?.acts ? { name: nameOf(layered), finding: layered.finding, reason: layered.finding.acts } : [],
  );
  const otherReads = others.flatMap((one) =>
    one.finding ? { key: one.key, name: nameOf(one), finding: one.finding } : [],
  );
  // After a release, a credential call that is new is no more published unasked than any other object.
  const verbs = decideVerbs(
    spec,
    file,
    skipped,
    [...dataSources, ...otherReads, ...acting],
    released?.ephemerals ?? new Map(),
    (name) =>
      !released ||
      released.names.has(name) ||
      file.config.new_objects === "include" ||
      Object.hasOwn({ ...file.config.resources, ...file.config.data_sources }, name),
  );
  for (const { name, finding, reason } of acting) {
    corrections.push({ of: "data source", name, role: "read", operation: finding.id, reason });
    const listed = byFindingId.get(finding.of ?? "")?.name;
    if (listed) corrections.push({ of: "resource", name: listed, role: "list", operation: finding.id, reason });
  }
  return {
    spec,
    provider,
    released,
    tests: testsOf(file),
    observed,
    publish,
    resources,
    dataSources,
    otherObjects: layeredObjects.resources.flatMap((layered) => {
      const [{ key, finding }, reason] = [layered, reasons.get(layered)];
      return finding?.unsuited && reason?.startsWith(finding.unsuited) ? { key, name: key, finding, reason } : [];
    }),
    only: file.config.only ?? [],
    leftOut: layeredObjects.resources.flatMap((one) =>
      reasons.has(one) && one.finding && !one.finding.withheld && settingsOf(one).min_version !== "beta"
        ? one.finding
        : [],
    ),
    otherReads,
    skipped,
    rejections: discovery.rejections,
    credentialCheck,
    questions,
    notes,
    corrections: [...corrections, ...verbs.corrections, ...destroyCorrections(resources)],
    fieldUsage,
    verbs,
  };
}

function describeResource(
  spec: Spec,
  layered: LayeredObject<ApiObject>,
  notes: string[],
  assumed: ReadonlySet<string>,
): Described[] {
  const { settings, origin } = flatten(layersOf(layered));
  try {
    const stated = applyObjectSettings(spec, nameOf(layered), layered.finding, { settings, origin });
    // Nobody chose an assumed answer, so it neither leaves an object behind nor stands in the way of a delete.
    if (assumed.has(layered.key) && stated.kind !== "singleton") delete settings.on_destroy;
    if (settings.create) settings.create = forEachCreate(settings.create, stated.creates.length);
    const object = { ...withBehaviour(spec, stated, { settings, origin }), id: layered.id };
    if (settings.on_destroy && stated.delete && !assumed.has(layered.key)) {
      notes.push(
        `${layered.key} has on_destroy: ${settings.on_destroy}, so ${stated.delete.operation.id} is never called.`,
      );
    }
    return [{ layered, object, settings }];
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    if (layered.released) {
      layered.released = withOperationsAlone(layered.released);
      const isGivenUp = !layered.released;
      const fallback = describeResource(spec, layered, notes, assumed);
      if (isGivenUp) notes.push(`${layered.key} cannot keep the calls that it was released with. ${error.message}`);
      return fallback;
    }
    if (!layered.foreign) throw error;
    const { exclude } = layered.foreign.settings;
    layered.foreign = undefined;
    const isKnown = layered.finding ?? layered.own?.settings.create ?? layered.configured?.settings.create;
    if (!isKnown && (layered.own || layered.configured)) throw error;
    const fallback = isKnown && !exclude ? describeResource(spec, layered, notes, assumed) : [];
    notes.push(`The spec's extensions for ${layered.key} were not used. ${error.message}`);
    return fallback;
  }
}

/**
 * A declared object takes the place of findings that are the same thing: an object made by the same request, or a
 * data source on its read. One that the file has settings for stays, as does a data source that was published.
 */
function findSuccessors(
  described: readonly Described[],
  dataSources: readonly LayeredObject<FoundDataSource>[],
  given: GivenNames,
): Map<LayeredObject<unknown>, Described> {
  const successors = new Map<LayeredObject<unknown>, Described>();
  const request = ({ creates: [create] }: ApiObject) =>
    [create.operation.id, ...(create.request?.wrap ?? [])].join(" ");
  for (const declared of described.filter(({ layered }) => !layered.finding)) {
    for (const { layered, object } of described) {
      const isSame = layered.finding && request(object) === request(declared.object);
      if (isSame && !layered.configured && !Object.hasOwn(given.resources, layered.id))
        successors.set(layered, declared);
    }
    const { read } = declared.object;
    for (const layered of dataSources) {
      const isSame = read && !read.match && layered.id === read.operation.id && !layered.finding?.isList;
      const isPublished = Object.hasOwn(given.dataSources, layered.id) && layered.key !== declared.layered.key;
      if (isSame && !layered.configured && !isPublished) successors.set(layered, declared);
    }
  }
  return successors;
}

/** A list takes its attributes from a resource only while that is generated and still reads the same object. */
function withListed(dataSource: FoundDataSource, listed: Described | undefined): FoundDataSource {
  return listed && !(listed.layered.finding?.read && !listed.object.read)
    ? dataSource
    : { ...dataSource, of: undefined };
}

/** What a resource hides or leaves out, its lists do too, even where their elements have a schema of their own. */
function withRestrictions(
  source: Configured<FoundDataSource>,
  listed: Configured<ApiObject> | undefined,
): Configured<FoundDataSource> {
  if (!listed?.hasFieldEntries) return source;
  const field: typeof source.field = (path, schemas) => {
    const { exclude, sensitive } = listed.field(path, []);
    const own = source.field(path, schemas);
    return exclude || sensitive ? { ...(exclude && { exclude }), ...(sensitive && { sensitive }), ...own } : own;
  };
  const fieldSources: typeof source.fieldSources = (path, schemas) => [
    ...listed.fieldSources(path, []),
    ...source.fieldSources(path, schemas),
  ];
  return { ...source, field, fieldSources, hasFieldEntries: true };
}

function configure<Finding extends ApiObject | FoundDataSource>(
  layered: LayeredObject<Finding>,
  finding: Finding,
  settings: ResourceSettings,
  roots: readonly Schema[],
  usage: FieldUsage,
): Configured<Finding> {
  const { key, released, foreign, own, observed, configured } = layered;
  const name = nameOf(layered);
  const fromSpec = [released, foreign, own, observed].filter((layer) => layer !== undefined);
  const fields = fieldLookup({ key, name, roots, fromSpec, fromConfig: configured }, usage);
  return {
    finding: { ...finding, name },
    key,
    name,
    settings,
    decisions: decisionsOf(layered, finding),
    ...fields,
    isStable: usage.channel.isStable,
    statedAt: (id) => statedAt(configured, id),
  };
}

function statedAt(layer: Layer | undefined, operation: string): string | undefined {
  if (!layer) return undefined;
  const { settings, origin } = layer;
  const step = (["read", "update", "delete"] as const).find(
    (key) => (settings[key] || undefined)?.operation === operation,
  );
  if (settings.field_updates?.[operation]) return origin.where(["field_updates", operation]);
  const [field] = Object.entries(settings.fields ?? {}).find(([, { update }]) => update === operation) ?? [];
  return step ? origin.where([step]) : field && origin.where(["fields", field, "update"]);
}
