import type { ResourceSettings } from "../config/config-schema.js";
import type { ConfigFile } from "../config/parse-config.js";
import type { ApiObject, Discovery, Readable } from "../discover/findings.js";
import { stepsOf } from "../discover/steps.js";
import type { Schema, Spec } from "../load/spec.js";
import { InputError } from "../shared/errors.js";
import { withBehaviour } from "./behaviour.js";
import type { Decided, Decisions, GivenNames } from "./configured.js";
import { assumedDestroys, destroyCorrections, isDestroyOpen } from "./destroy.js";
import { providerSettings } from "./extensions/provider.js";
import type { Channel, FieldLedger } from "./field-usage.js";
import { fieldEntries, fieldLookup } from "./fields.js";
import { checkTests, gatherSubjects, layersOf, type Released, type Subject, settingsOf } from "./layered-objects.js";
import { flatten, type Layer } from "./layers.js";
import { admitNewcomers } from "./new-objects.js";
import { forEachCreate, restate } from "./object-settings.js";
import { testsOf } from "./observed.js";
import { schemasOf } from "./operations.js";
import { objectQuestions } from "./questions.js";
import { checkNames, leftOut, nameOf } from "./selection.js";
import { skippedAfter } from "./skipped.js";
import { decideVerbs } from "./verbs.js";

const NONE_GIVEN: GivenNames = { resources: {}, dataSources: {} };

interface Described {
  subject: Subject<ApiObject>;
  object: ApiObject;
  settings: ResourceSettings;
}

/** Lays the spec's extensions, and then `tfsmith.yaml`, over what was inferred. */
export function decide(
  spec: Spec,
  discovery: Discovery,
  file: ConfigFile,
  given: GivenNames = NONE_GIVEN,
  released?: Released,
  channel: Channel = { isStable: false },
): Decisions {
  const notes = [...discovery.notes];
  const { provider, credentialCheck, fields, corrections } = providerSettings(spec, discovery, file);
  const subjects = gatherSubjects(spec, discovery, file, given, released);
  const reasons = leftOut(subjects, file, given);
  for (const [subject, reason] of reasons) {
    if (!subject.finding && subject.configured && !subject.configured.settings.exclude) notes.push(`${reason}.`);
  }

  const byId = new Map(subjects.resources.map((subject) => [subject.id, subject]));
  for (const subject of [...subjects.resources, ...subjects.dataSources]) {
    const listed = byId.get((subject.finding as Readable | undefined)?.of ?? "");
    if (![subject, listed].some((one) => one && settingsOf(one).min_version === "beta")) continue;
    channel.hasBeta = true;
    if (channel.isStable) reasons.set(subject, `${subject.key} is in the beta provider alone`);
  }
  const newcomers = admitNewcomers(subjects, reasons, file.config, released);
  notes.push(...subjects.departed, ...newcomers.notes);

  const assumed = assumedDestroys(file);
  const described = subjects.resources
    .filter((subject) => !reasons.has(subject))
    .flatMap((subject) => describeResource(spec, subject, notes, assumed));
  const successors = findSuccessors(described, subjects.dataSources, given);
  for (const [subject, successor] of successors)
    reasons.set(subject, `${subject.key} gave way to ${successor.subject.key}`);
  const keptResources = described.filter(({ subject }) => !reasons.has(subject));
  const keptSources = subjects.dataSources.filter((subject) => !reasons.has(subject));
  checkNames([...keptResources.map(({ subject }) => subject), ...keptSources]);

  const fieldLedger: FieldLedger = {
    shared: fields.flatMap(fieldEntries),
    logs: [],
    channel,
    leftOut: [...reasons.keys()].flatMap((subject) => [subject.key, nameOf(subject)]),
  };
  const resources = keptResources.map(({ subject, object, settings }) =>
    decided(subject, object, settings, schemasOf(stepsOf(object)), fieldLedger),
  );
  const describedById = new Map(keptResources.map((one) => [one.subject.id, one]));
  const byFindingId = new Map(resources.map((one) => [one.finding.id, one]));
  const dataSources = keptSources.flatMap((subject) => {
    if (!subject.finding) return [];
    const readable = withListed(subject.finding, describedById.get(subject.finding.of ?? ""));
    const source = decided(subject, readable, settingsOf(subject), schemasOf([readable.read]), fieldLedger);
    return [withRestrictions(source, byFindingId.get(readable.of ?? ""))];
  });

  const byFinding = new Map([...subjects.resources, ...subjects.dataSources].map((one) => [one.finding, one]));
  const skipped = skippedAfter(
    spec,
    discovery,
    { objects: resources.map(({ finding }) => finding), readables: dataSources.map(({ finding }) => finding) },
    (finding) => {
      const subject = byFinding.get(finding);
      return (subject && reasons.get(subject)) ?? `the settings of ${subject?.key ?? finding.name} do without it`;
    },
  );
  const known = new Set(Object.values(given.resources));
  const isOpen = (one: Decided<ApiObject>) => !assumed.has(one.key) && isDestroyOpen(spec, one, !known.has(one.key));
  const questions = newcomers.questions.length > 0 ? newcomers.questions : objectQuestions(resources, isOpen);
  const { observed = {}, publish = {} } = file.config;
  checkTests(file, subjects, given);
  const acting = subjects.dataSources.flatMap((subject) =>
    subject.finding?.acts ? { name: nameOf(subject), finding: subject.finding, reason: subject.finding.acts } : [],
  );
  // After a release, a credential call that is new is no more published unasked than any other object.
  const verbs = decideVerbs(
    spec,
    file,
    skipped,
    [...dataSources, ...acting],
    (name) =>
      !released ||
      released.has(name) ||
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
    tests: testsOf(file),
    observed,
    publish,
    resources,
    dataSources,
    skipped,
    credentialCheck,
    questions,
    notes,
    corrections: [...corrections, ...verbs.corrections, ...destroyCorrections(resources)],
    fieldLedger,
    verbs,
  };
}

function describeResource(
  spec: Spec,
  subject: Subject<ApiObject>,
  notes: string[],
  assumed: ReadonlySet<string>,
): Described[] {
  const { settings, origin } = flatten(layersOf(subject));
  try {
    const restated = restate(spec, nameOf(subject), subject.finding, { settings, origin });
    // Nobody chose an assumed answer, so it neither leaves an object behind nor stands in the way of a delete.
    if (assumed.has(subject.key) && restated.kind !== "singleton") delete settings.on_destroy;
    if (settings.create) settings.create = forEachCreate(settings.create, restated.creates.length);
    const object = { ...withBehaviour(spec, restated, { settings, origin }), id: subject.id };
    if (settings.on_destroy && restated.delete && !assumed.has(subject.key)) {
      notes.push(
        `${subject.key} has on_destroy: ${settings.on_destroy}, so ${restated.delete.operation.id} is never called.`,
      );
    }
    return [{ subject, object, settings }];
  } catch (error) {
    if (!(error instanceof InputError) || !subject.foreign) throw error;
    const { exclude } = subject.foreign.settings;
    subject.foreign = undefined;
    const isKnown = subject.finding ?? subject.own?.settings.create ?? subject.configured?.settings.create;
    if (!isKnown && (subject.own || subject.configured)) throw error;
    const fallback = isKnown && !exclude ? describeResource(spec, subject, notes, assumed) : [];
    notes.push(`The spec's extensions for ${subject.key} were not used. ${error.message}`);
    return fallback;
  }
}

/**
 * A declared object takes the place of findings that are the same thing: an object made by the same request, or a
 * data source on its read. One that the file has settings for stays, as does a data source that was published.
 */
function findSuccessors(
  described: readonly Described[],
  dataSources: readonly Subject<Readable>[],
  given: GivenNames,
): Map<Subject<unknown>, Described> {
  const successors = new Map<Subject<unknown>, Described>();
  const request = ({ creates: [create] }: ApiObject) =>
    [create.operation.id, ...(create.request?.wrap ?? [])].join(" ");
  for (const declared of described.filter(({ subject }) => !subject.finding)) {
    for (const { subject, object } of described) {
      const isSame = subject.finding && request(object) === request(declared.object);
      if (isSame && !subject.configured && !Object.hasOwn(given.resources, subject.id))
        successors.set(subject, declared);
    }
    const { read } = declared.object;
    for (const subject of dataSources) {
      const isSame = read && !read.match && subject.id === read.operation.id && !subject.finding?.isList;
      const isPublished = Object.hasOwn(given.dataSources, subject.id) && subject.key !== declared.subject.key;
      if (isSame && !subject.configured && !isPublished) successors.set(subject, declared);
    }
  }
  return successors;
}

/** A list takes its attributes from a resource only while that is generated and still reads the same object. */
function withListed(readable: Readable, listed: Described | undefined): Readable {
  return listed && !(listed.subject.finding?.read && !listed.object.read) ? readable : { ...readable, of: undefined };
}

/** What a resource hides or leaves out, its lists do too, even where their elements have a schema of their own. */
function withRestrictions(source: Decided<Readable>, listed: Decided<ApiObject> | undefined): Decided<Readable> {
  if (!listed?.hasFieldEntries) return source;
  const field: typeof source.field = (path, schemas) => {
    const { exclude, sensitive } = listed.field(path, []);
    const own = source.field(path, schemas);
    return exclude || sensitive ? { ...(exclude && { exclude }), ...(sensitive && { sensitive }), ...own } : own;
  };
  return { ...source, field, hasFieldEntries: true };
}

function decided<Finding extends { name: string }>(
  subject: Subject<Finding>,
  finding: Finding,
  settings: ResourceSettings,
  roots: readonly Schema[],
  ledger: FieldLedger,
): Decided<Finding> {
  const { key, foreign, own, observed, configured } = subject;
  const name = nameOf(subject);
  const fromSpec = [foreign, own, observed].filter((layer) => layer !== undefined);
  const { field, hasFieldEntries } = fieldLookup({ key, name, roots, fromSpec, fromConfig: configured }, ledger);
  return {
    finding: { ...finding, name },
    key,
    name,
    settings,
    field,
    hasFieldEntries,
    statedAt: (id) => statedAt(configured, id),
  };
}

function statedAt(layer: Layer | undefined, operation: string): string | undefined {
  if (!layer) return undefined;
  const { settings, origin } = layer;
  const step = (["read", "update", "delete"] as const).find(
    (key) => (settings[key] || undefined)?.operation === operation,
  );
  const [field] = Object.entries(settings.fields ?? {}).find(([, { update }]) => update === operation) ?? [];
  return step ? origin.where([step]) : field && origin.where(["fields", field, "update"]);
}
