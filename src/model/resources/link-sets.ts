// An exclusive set: beside the resource for one link, a resource that owns all the links of an object.

import { matcher } from "../../config/patterns.js";
import type { ConfiguredApi } from "../../decide/configured.js";
import { listIn } from "../../discover/bodies/envelopes.js";
import { isScalar, schemaAt } from "../../discover/bodies/fields.js";
import { pagingOf } from "../../discover/bodies/paging.js";
import { ruled, withDecisions } from "../../discover/decisions.js";
import type { Step } from "../../discover/findings.js";
import { whyActs } from "../../discover/hazards/acting.js";
import { jobOf } from "../../discover/jobs.js";
import { isGeneric, keyCandidates, Match } from "../../discover/keys/keys.js";
import {
  collectionOf,
  isFixed,
  nounOf,
  parametersIn,
  routesOf,
  segmentsOf,
  startsWith,
} from "../../discover/routes.js";
import { setNameOf } from "../../discover/rules/add-and-remove.js";
import type { Inference } from "../../shared/decision.js";
import { freeName } from "../../shared/free-name.js";
import { plural, singulars } from "../../vocabulary/words.js";
import { blankAttribute } from "../attributes/walk.js";
import { placeholdersIn } from "../provider/links.js";
import type { Attribute, Call, Resource, Trait } from "../provider-model.js";
import { readPlaceOf, saysReplaces, takingList } from "../rules/list-updates.js";
import { descend, isFile, isInput } from "../tree.js";
import { callOf, type Wiring } from "./calls.js";
import { isPlainLink, listUpdateOf, needsValues } from "./element-calls.js";
import type { Built } from "./harmless.js";
import { widest } from "./lists.js";

const ACCESS = /^(role|member|membership|group|team|user|permission|privilege|collaborator|owner|admin)$/;
const DELETES_TARGET =
  /\b(itself (is|will be|may be|gets)( also)?|(is|will|may) also( be)?) (deleted|destroyed)\b|\b(also deletes the|deletes the \w+ (itself|too|as well))\b/i;

/**
 * The sets that the provider has. Each link that could have one is told so in its decisions.
 * `known` holds the keys of the resources that the project had before this run.
 */
export function linkSetsOf(api: ConfiguredApi, all: Built[], known: ReadonlySet<string>, taken: ReadonlySet<string>) {
  return all.flatMap(({ built: link, wiring }): Resource[] => {
    const set = link.kind === "Association" && isPlainLink(link) ? setOf(api, link, wiring) : undefined;
    if (!set || taken.has(set.name) || all.some(({ built }) => built.key === set.key)) return [];
    const isSelected = api.only.length === 0 || api.only.some((glob) => matcher(glob)(set.name));
    const isWanted = known.has(set.key) || (!known.has(link.key) && isSelected && api.verbs.isWanted(set.name));
    const inferred = offerOf(link, isWanted, api.only.includes(set.name));
    const stated = link.decisions.find(({ setting }) => setting === "exclusive_set");
    link.decisions = withDecisions(
      link.decisions,
      stated ? [{ ...stated, inferred }] : ruled("exclusive_set", inferred),
    );
    if (!(stated?.value ?? inferred.value)) return [];
    // The link's settings shape the set too.
    const decisions = link.decisions.filter(({ by, setting }) => by !== "rule" || setting === "exclusive_set");
    return [{ ...set, decisions }];
  });
}

/** What is granted by hand and goes unseen matters most, and every other set would only lengthen the provider's index. */
function offerOf({ finding }: Resource, isWanted: boolean, isNamed: boolean): Inference<boolean> {
  const { operation } = finding.creates[0];
  const segments = segmentsOf(operation);
  const own = finding.identifiers.filter(({ role }) => role === "key").map(({ name }) => name);
  const isParent = (name: string) => !own.includes(finding.creates[0].bindings.get(name) ?? name);
  // The word before a parent's key names that parent, and the last one what is linked.
  const nouns = segments.filter((one, at) => isFixed(one) && !segments[at + 1]?.parameters.some(isParent));
  const words = nouns.map(({ shape }) => singulars(shape));
  const gives = words.flat().find((one) => one === "role") ?? words.at(-1)?.find((one) => ACCESS.test(one));
  const word = own.length < finding.identifiers.length ? gives : undefined;
  const found = { rule: "exclusive-set", confidence: "likely", pointer: operation.pointer } as const;
  if (isNamed) return { ...found, value: true, evidence: '"only" names its set' };
  if (!word)
    return {
      ...found,
      value: false,
      evidence: "the association does not seem to grant access, so it gets no set by default",
    };
  const warning = DELETES_TARGET.exec(finding.delete?.operation.description ?? "")?.[0];
  if (warning)
    return {
      ...found,
      value: false,
      evidence: `the operation that removes an association says "${warning}", so a set could delete an object that someone else made`,
    };
  if (!isWanted)
    return {
      ...found,
      value: false,
      evidence: "by default a set is added only together with an association that is new to the project",
    };
  return {
    ...found,
    value: true,
    evidence: `"${word}" suggests that the association grants access, so one that is added by hand should show as drift`,
  };
}

interface Listing {
  call: Call;
  step: Step;
  /** The link's keys that tell the elements apart, each with its place in one. */
  ends: Map<Attribute, readonly string[] | undefined>;
}

/** The call that shows all the links of one object. */
function listingOf({ spec }: ConfiguredApi, link: Resource, wiring: Wiring): Listing | undefined {
  const { read, finding, attributes } = link;
  if (read?.match && finding.read) {
    const ends = attributes.filter(({ name }) => read.match?.includes(name));
    const params = read.params.filter(({ from }) => !read.match?.includes(from ?? ""));
    const isFiltered = finding.read.operation.parameters.some(
      (one) => one.required && read.params.some((param) => param.name === one.name && !params.includes(param)),
    );
    if (isFiltered || read.method !== "GET") return undefined;
    const places = new Map(ends.map((end) => [end, readPlaceOf(link, end)]));
    return { call: { ...read, params, match: undefined }, step: finding.read, ends: places };
  }
  const [add] = finding.creates;
  const operation = routesOf(spec)
    .at(collectionOf(segmentsOf(add.operation)))
    ?.methods.get("GET");
  const shown = listIn(operation);
  const [identifier, other] = finding.identifiers.filter(({ role }) => role === "key");
  const end = attributes.find((one) => one === wiring.identifiers.get(identifier?.name ?? ""));
  if (!read || !operation || !shown || !identifier || other || !end || whyActs(spec, operation)) return undefined;
  const [best] = keyCandidates({ ...identifier, noun: nounOf(segmentsOf(operation)) }, shown.schema);
  if (!isScalar(shown.schema) && (!best || best.score < Match.usual)) return undefined;

  const ours = parametersIn(add.operation.path).map((name) => add.bindings.get(name) ?? name);
  const bindings = new Map(parametersIn(operation.path).map((name, at) => [name, ours[at] ?? name]));
  const step = {
    operation,
    bindings,
    response: { unwrap: shown.place, schema: shown.schema },
    paging: pagingOf(operation),
  };
  if (needsValues(step, wiring)) return undefined;
  return { call: widest(callOf(step, "read", wiring), step, finding), step, ends: new Map([[end, best?.place]]) };
}

/** The call that replaces all the links. It must lie where they are listed, or it might reach some that the list leaves out. */
function clearingOf(
  { spec }: ConfiguredApi,
  { finding }: Resource,
  { call: read, step: list }: Listing,
  wiring: Wiring,
): Call | undefined {
  const [add] = finding.creates;
  const [collection, listed] = [collectionOf(segmentsOf(add.operation)), segmentsOf(list.operation)];
  if (!startsWith(collection, listed) || !collection.slice(listed.length).every(isFixed)) return undefined;
  const { methods } = routesOf(spec).at(collection) ?? {};
  const calls = ["PUT", "POST"]
    .flatMap((method) => methods?.get(method) ?? [])
    .flatMap((operation) => {
      const whole = operation !== add.operation && saysReplaces(spec, operation) && takingList(operation, add);
      if (!whole || whole.request.schema.minItems) return [];
      const { bindings, request } = whole;
      const step = { operation, bindings, request, job: jobOf(spec, { operation, bindings }, list.operation)?.value };
      return needsValues(step, wiring) ? [] : callOf(step, "update", wiring);
    });
  const filters = list.operation.parameters.filter(
    (one) => one.in === "query" && (one.required || read.params.some(({ name, from }) => from && name === one.name)),
  );
  return calls.find(({ params }) => filters.every(({ name }) => params.some((one) => one.name === name)));
}

function setOf(api: ConfiguredApi, link: Resource, wiring: Wiring): Resource | undefined {
  const listing = listingOf(api, link, wiring);
  if (!listing) return undefined;
  const { ends } = listing;
  const filled = link.attributes.find(({ target }) => target)?.target?.fields ?? [];
  const inRead = [...placeholdersIn(listing.call.path), ...listing.call.params.map(({ from }) => from)];
  const parents = link.attributes.filter(({ name }) => inRead.includes(name));
  const keys = link.keys.filter((name) => parents.some((one) => one.name === name));
  const isField = (one: Attribute) =>
    isInput(one) &&
    !parents.includes(one) &&
    !filled.includes(one.wire.join(".")) &&
    !(["Managing", "CreateOption", "UpdateOnly", "URLOnly"] as const).some((trait) => one.is.has(trait));
  const fields = link.attributes.filter((one) => ends.has(one) || isField(one));
  const isUnfit = (one: Attribute) => one.is.has("Sensitive") || one.type === "Dynamic" || isFile(one);
  const [first] = ends.keys();
  // A list above the link's own parents would hold the links of other objects too.
  if (!first || keys.length + ends.size !== link.keys.length || ![...ends.keys()].every(isInput)) return undefined;
  if (descend(fields).some(isUnfit) || parents.some((one) => ends.has(one))) return undefined;

  const isPlain = fields.length === 1;
  const noun = link.name.replace(/.*_/, "");
  const wish = (!isPlain ? noun : isGeneric(first.name) ? `${noun}_${first.name}` : first.name).replace(
    /[^_]+$/,
    plural,
  );
  const name = freeName([wish, `linked_${wish}`], (one) => parents.some((parent) => parent.name === one));
  const members = isPlain ? undefined : fields.map((one) => asField(one, listing, name));
  const names = new Map([
    ...parents.map(({ name }): [string, string] => [name, name]),
    ...[...ends.keys()].map((end): [string, string] => [end.name, isPlain ? name : `${name}.${end.name}`]),
  ]);
  const endNames = isPlain ? [] : [...ends.keys()].map((end) => end.name);
  const listUpdate = listUpdateOf(link, { list: name, names, fields: members }, endNames);
  if (!listUpdate?.add || !listUpdate.remove) return undefined;
  const clear = clearingOf(api, link, listing, wiring);
  // It removes links, and so is repeated as the call that removes one is.
  if (clear) listUpdate.clear = { ...clear, retryStatuses: link.delete?.retryStatuses };

  const list: Attribute = {
    ...blankAttribute(name, [name], [], ["Required", "Whole"]),
    name,
    listUpdate,
    doc: `Every link that the object is to have. Any other shows in the plan, and is removed.`,
  };
  if (members) {
    const elem = { ...blankAttribute(name, [name], [], []), type: "Object" as const, attributes: members };
    Object.assign(list, { type: "List", elem, key: ends.size === 1 ? first.name : undefined });
  } else {
    const { type, format, enum: known, pattern, min, max, compare, schemas, refers } = first;
    const elem = {
      ...blankAttribute(name, [name], [], []),
      type,
      format,
      enum: known,
      pattern,
      min,
      max,
      compare,
      schemas,
    };
    Object.assign(list, { type: "Set", elem, pick: ends.get(first), refers });
  }
  const [add, remove] = [listUpdate.add, listUpdate.remove].map(({ call }) => ({ ...call, only: undefined })) as [
    Call,
    Call,
  ];
  return {
    ...link,
    key: setNameOf(link.key),
    name: setNameOf(link.name),
    doc:
      `Manages all the \`${api.provider.name}_${link.name}\` links of one object, so that one which is made by hand shows as drift. ` +
      `Its create fails if there are links that it does not list, and its destroy ${clear ? `sends the empty list by \`${clear.operation}\`` : "removes them all"}.`,
    kind: "Singleton",
    ownsLinks: true,
    finding: { ...link.finding, read: listing.step },
    operations: { creates: [add.operation], read: listing.call.operation, fieldUpdates: [], delete: remove.operation },
    create: [add],
    read: listing.call,
    update: [],
    delete: remove,
    lists: [],
    lookup: undefined,
    keys,
    importFormats: [],
    attributes: [
      ...parents.map(copy),
      list,
      ...link.attributes.filter(({ id }) => id === "+deletion_policy").map(copy),
    ],
    mutex: placeholdersIn(link.mutex ?? "").every((one) => keys.includes(one)) ? link.mutex : undefined,
    ...{ id: undefined, status: undefined, gone: undefined, fullName: undefined },
    ...{ adoptExisting: undefined, renamedFrom: link.renamedFrom && setNameOf(link.renamedFrom) },
    ...{ face: undefined, formerly: [], aliases: [], upgrades: [], remarks: [] },
  };
}

const OF_ROOTS: Trait[] = ["CreateOnly", "Immutable", "URLOnly", "Parent", "Shared", "Whole"];

/** A link's attribute as a field of an element. */
function asField(one: Attribute, { ends, step }: Listing, list: string): Attribute {
  const field = within(one, list);
  const place = ends.get(one);
  if (ends.has(one)) field.is.delete("NeverRead");
  else if (!one.is.has("Variant") && !schemaAt(step.response?.schema, one.readAs ?? one.wire))
    field.is.add("NeverRead");
  return place ? { ...field, readAs: String(place) === String(one.wire) ? undefined : place, pick: undefined } : field;
}

function within(one: Attribute, list: string): Attribute {
  return {
    ...one,
    id: `${list}/${one.id}`,
    path: [list, ...one.path],
    is: new Set([...one.is].filter((trait) => !OF_ROOTS.includes(trait))),
    target: undefined,
    attributes: one.attributes.map((field) => within(field, list)),
    elem: one.elem && within(one.elem, list),
  };
}

const copy = (one: Attribute): Attribute => ({ ...one, is: new Set(one.is) });
