// How a singular data source, and an import, find an object by a natural key.

import type { ResourceSettings } from "../../config/config-schema.js";
import { operationById } from "../../decide/operations.js";
import { isScalar, schemaAt } from "../../discover/bodies/fields.js";
import { ruled, withDecisions } from "../../discover/decisions.js";
import type { Place } from "../../discover/findings.js";
import type { Spec } from "../../load/spec.js";
import type { Inference } from "../../shared/decision.js";
import { placeholdersIn } from "../provider/links.js";
import type { Attribute, Call, DataSource, Lookup, Resource } from "../provider-model.js";
import { type Candidate, isName, narrows, naturalKeys } from "../rules/natural-keys.js";
import { samePlace } from "../spelling.js";
import { importKeysOf } from "../tree.js";
import type { ProviderParameters } from "./parameters.js";
import { filterFor, freeTextFor, listAt, listsNear, ownList, readsNear, type Sought, type Source } from "./searches.js";

type Stated = ResourceSettings["lookup"];

interface Subject extends Sought {
  /** The name that it was first given, whose last word is its noun. */
  owner: string;
  attributes: readonly Attribute[];
  /** The attributes that a read is given. */
  address: readonly string[];
  lists: readonly Call[];
}

interface Field extends Candidate {
  /** Dotted, as in Terraform. */
  path: string;
  place: Place;
}

export function addResourceLookup(
  spec: Spec,
  providerParameters: ProviderParameters,
  resource: Resource,
  stated: Stated,
): void {
  const { kind, read, keys, attributes, finding, create, lists } = resource;
  const [key, ...others] = attributes.filter(({ name, is }) => keys.includes(name) && !is.has("Parent"));
  if (kind !== "Owned" || !read || !key || others.length > 0 || key.is.has("Shared")) return;
  const address = [...importKeysOf(resource), ...parametersOf(read)];
  const schema = finding.read?.response?.schema;
  const sought = { spec, providerParameters, key, read, schema, homes: [...create, read] };
  const subject = { ...sought, owner: resource.key, attributes, address, lists };
  // A `list` setting names all the lists that may be called.
  decide(resource, subject, stated, finding.lists === undefined);
}

export function addDataSourceLookup(
  spec: Spec,
  providerParameters: ProviderParameters,
  source: DataSource,
  stated: Stated,
): void {
  const { read, finding, attributes, items } = source;
  const key = source.arguments.find(({ name }) => name === placeholdersIn(read.path).at(-1));
  const hasOneKey = finding.identifiers.filter(({ role }) => role === "key").length === 1;
  if (items !== undefined || !key || key.elem || key.type === "Object" || !hasOneKey || key.is.has("Shared")) return;
  const sought = { spec, providerParameters, key, read, schema: finding.read.response?.schema, homes: [read] };
  const address = source.arguments.map(({ name }) => name);
  const all = [...source.arguments, ...attributes];
  decide(source, { ...sought, owner: source.key, attributes: all, address, lists: [] }, stated, true);
}

function decide(owner: Resource | DataSource, subject: Subject, stated: Stated, looksAround: boolean): void {
  const own = subject.lists.flatMap((call) => ownList(subject, call) ?? []);
  const near = looksAround ? [...(own.length > 0 ? [] : listsNear(subject)), ...readsNear(subject)] : [];
  const found = lookupIn(subject, [...own, ...near], {});
  const inferred: Inference | undefined = found && {
    rule: "natural-keys",
    value: settingOf(found.lookup),
    confidence: "likely",
    evidence: found.evidence,
    pointer: [...own, ...near][0]?.operation.pointer,
  };
  if (stated === undefined) {
    owner.lookup = found?.lookup;
    owner.decisions = withDecisions(owner.decisions, ruled("lookup", inferred));
    return;
  }
  owner.decisions = owner.decisions.map((one) => (one.setting === "lookup" && inferred ? { ...one, inferred } : one));
  if (stated === false) return;
  const named = stated.using?.flatMap((id) => {
    const operation = operationById(subject.spec, id);
    const listed = own.find((one) => one.operation === operation);
    return listed ?? (operation && (readsNear(subject, operation)[0] ?? listAt(subject, operation))) ?? [];
  });
  owner.lookup = lookupIn(subject, named ?? [...own, ...near], stated)?.lookup;
}

/** A lookup as `tfsmith.yaml` writes it. */
export function settingOf({ by, within, lists, reads }: Lookup) {
  return { by, within, using: [...lists.map(({ list }) => list), ...reads].map(({ operation }) => operation) };
}

export const parametersOf = ({ path, params }: Call): string[] => [
  ...placeholdersIn(path),
  ...params.flatMap(({ from, default: usual }) => (from !== undefined && usual === undefined ? from : [])),
];

function lookupIn(subject: Subject, sources: Source[], stated: Exclude<Stated, false | undefined>) {
  const { owner, address } = subject;
  const lists = sources.filter(({ takes }) => takes === undefined);
  const scopes = [...new Set(lists.flatMap(({ call }) => parametersOf(call)))].filter((one) => !address.includes(one));
  const fields = fieldsShown(subject, sources).filter(({ path }) => !scopes.includes(path));
  const called = (name: string) =>
    fields.find(({ path }) => path === name) ?? fields.find(({ attribute }) => attribute.path.join(".") === name) ?? [];

  const ranked = naturalKeys(likelyAmong(fields, subject), owner);
  const by = [...new Set(stated.by?.flatMap(called) ?? ranked.map(([field]) => field))];
  const narrowing =
    stated.within?.flatMap(called) ?? fields.filter((one) => !one.path.includes(".") && narrows(one, owner));
  const within = [...new Set(narrowing)].filter((one) => !by.includes(one));
  const isSecret = (name: string) => subject.attributes.some((one) => one.name === name && one.is.has("Sensitive"));
  if (by.length === 0 || scopes.some(isSecret)) return undefined;

  const filtersOf = (source: Source) =>
    [...by, ...within].flatMap(
      ({ attribute }) =>
        filterFor(source, attribute) ?? (isName(attribute, owner) ? freeTextFor(source, attribute) : []) ?? [],
    );
  const reads = sources.flatMap(({ call, takes }) => {
    const name = by.find(({ place }) => samePlace(place, [takes ?? ""]))?.attribute.name;
    return name ? { ...call, path: call.path.replace(/(?<=\{\+?)[^{}+]+(?=\}[^{}]*$)/, name) } : [];
  });
  const lookup: Lookup = {
    key: subject.key.name,
    by: by.map(({ path }) => path),
    within: [...scopes, ...within.map(({ path }) => path)],
    lists: lists.map((source) => ({ list: source.call, filters: filtersOf(source) })),
    reads,
  };
  const reasons = ranked.map(([{ attribute }, why]) => `"${attribute.name}" ${why}`);
  return { lookup, evidence: `${sources[0]?.operation.id} returns the objects, and ${reasons.join(", ")}` };
}

/** A rule looks inside the object only where a variant holds its fields, or it has no name at its top. */
function likelyAmong(fields: readonly Field[], { owner, key }: Subject): Field[] {
  const roots = fields.filter(({ path, place }) => !path.includes(".") || place.length === 1);
  const isNamed = [key, ...roots.map(({ attribute }) => attribute)].some((one) => isName(one, owner));
  const inner = fields.filter(({ path }) => /^(spec|metadata|profile|properties|attributes|settings)\./.test(path));
  return [...roots, ...(isNamed ? [] : inner.filter(({ attribute }) => isName(attribute, owner)))];
}

/** The plain values that both the read and the sources show, at the top or one level down. A secret is none of them. */
function fieldsShown({ attributes, address }: Subject, sources: readonly Source[]): Field[] {
  const isOpen = ({ is, aliasOf }: Attribute) =>
    !aliasOf && !(["Sensitive", "NeverRead", "Constant", "Managing", "Whole"] as const).some((one) => is.has(one));
  const placeOf = ({ is, readAs, wire }: Attribute) => (is.has("Variant") ? [] : (readAs ?? wire));
  const roots = attributes.filter((one) => isOpen(one) && !address.includes(one.name));
  const names = new Set(
    attributes
      .filter((one) => !one.is.has("NeverRead") || one.readAs)
      .map(({ name }) => name)
      .concat(address),
  );
  // One that lies deeper becomes an argument at the top, so its name has to be free in the data source.
  const inner = roots.flatMap((outer) =>
    outer.attributes
      .filter((one) => isOpen(one) && !names.has(one.name))
      .map((one) => ({
        attribute: one,
        path: `${outer.name}.${one.name}`,
        place: [...placeOf(outer), ...placeOf(one)],
      })),
  );
  const all = [...roots.map((one) => ({ attribute: one, path: one.name, place: placeOf(one) })), ...inner];
  return all.flatMap((field) => {
    const { attribute, place } = field;
    const isPlain = /^(String|Integer)$/.test(attribute.type) && !/Time|Epoch/.test(attribute.format ?? "");
    const showing = sources.filter(({ element, keyPlace, takes }) => {
      const shown = isPlain && place.length > 0 && !samePlace(place, keyPlace) && schemaAt(element, place);
      return shown && (attribute.pick || isScalar(shown)) && (takes === undefined || samePlace(place, [takes]));
    });
    const isFirst = (other: typeof field) => other.attribute.name === attribute.name && samePlace(other.place, place);
    if (showing.length === 0 || all.find(isFirst) !== field) return [];
    const hasFilter = showing.some((source) => !source.takes && filterFor(source, attribute) !== undefined);
    return { ...field, hasFilter, hasRead: showing.some(({ takes }) => takes !== undefined) };
  });
}
