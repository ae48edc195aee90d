// The calls that can find an object whose key is not known: lists with their filters, and reads that take a name.

import { operationById } from "../../decide/operations.js";
import { listIn, objectIn } from "../../discover/bodies/envelopes.js";
import { areAlike, fieldNamed, fieldsOf, isScalar, isUntyped, schemaAt } from "../../discover/bodies/fields.js";
import { pagingOf } from "../../discover/bodies/paging.js";
import type { Place, Step } from "../../discover/findings.js";
import { whyActs } from "../../discover/hazards/acting.js";
import { obstacleTo } from "../../discover/obstacles.js";
import { argumentsOf } from "../../discover/procedures.js";
import {
  collectionOf,
  endsInParameter,
  nounOf,
  parametersIn,
  routesOf,
  type Segment,
  segmentsOf,
  startsWith,
  variantOf,
  withoutSpelledCreate,
} from "../../discover/routes.js";
import type { Operation, Parameter, Schema, Spec } from "../../load/spec.js";
import { memoizeWeakly } from "../../shared/memoize.js";
import { flat, singularWords, stem, words } from "../../vocabulary/words.js";
import { placeholdersIn } from "../provider/links.js";
import type { Attribute, Call, Param } from "../provider-model.js";
import { samePlace } from "../spelling.js";
import { callOf } from "./calls.js";
import { looseParameters, needsValue, type ProviderParameters, withDefaultsOf } from "./parameters.js";
import { locationOf } from "./styles.js";

/** The object of a resource or of a data source, as a lookup sees it. */
export interface Sought {
  spec: Spec;
  providerParameters: ProviderParameters;
  key: Attribute;
  read: Call;
  schema: Schema | undefined;
  /** Its own calls, whose paths say which attribute fills which parameter. */
  homes: readonly Call[];
}

/** A call, and what it shows of each object. */
export interface Source {
  call: Call;
  operation: Operation;
  element: Schema;
  keyPlace: Place;
  /** The field that a read takes in its path. Absent for a list. */
  takes?: string;
}

/** One of the object's own lists as a source, if its elements have the key. */
export function ownList(sought: Sought, call: Call): Source | undefined {
  const operation = operationById(sought.spec, call.operation);
  const listed = call.operation === sought.read.operation ? sought.schema : listIn(operation)?.schema;
  return operation && listed && sourceOf(sought, operation, call, listed);
}

/** The other lists that may show the object: at its collection, a search below that, or a field of its parent. */
export function listsNear(sought: Sought): Source[] {
  const routes = routesOf(sought.spec);
  const found = sought.homes.flatMap((call) => {
    const home = operationById(sought.spec, call.operation) as Operation;
    const collection = withoutSpelledCreate(collectionOf(segmentsOf(home)));
    const below = ["search", "list", "all"].map((shape): Segment[] => [...collection, { shape, parameters: [] }]);
    const parent = collection.slice(0, -1);
    const sources = [collection, ...below, ...(endsInParameter(parent) ? [parent] : [])].flatMap((address) => {
      const operation = routes.at(address, variantOf(home))?.methods.get("GET");
      // The list of every variant would pass the other kinds off as this one.
      return (operation && variantOf(operation) === variantOf(home) && listAt(sought, operation)) || [];
    });
    return sources.slice(0, 1);
  });
  return [...new Map(found.map((one) => [one.operation, one])).values()];
}

export function listAt(sought: Sought, operation: Operation): Source | undefined {
  const list = endsInParameter(segmentsOf(operation)) ? embeddedList(sought, operation) : listIn(operation);
  if (!list) return undefined;
  const response = { unwrap: list.place, schema: list.schema };
  const paging = list === listIn(operation) ? pagingOf(operation) : undefined;
  const call = callFor(sought, { operation, response, paging, bindings: new Map() });
  return call && sourceOf(sought, operation, call, list.schema);
}

/** The parent's field that is named after the object's collection. */
function embeddedList({ spec, read }: Sought, operation: Operation) {
  const noun = stem(nounOf(segmentsOf(operationById(spec, read.operation) as Operation)));
  const parent = objectIn(operation);
  const [name, field] = [...fieldsOf(parent?.schema)].find(([one, { items }]) => items && stem(one) === noun) ?? [];
  return parent && name && field?.items ? { place: [...parent.place, name], schema: field.items } : undefined;
}

/** The GETs that end in a fixed segment and a parameter, by the name of the field that those two speak of. */
const readsByField = memoizeWeakly((spec: Spec) =>
  spec.operations.flatMap((operation) => {
    const [label, last] = segmentsOf(operation).slice(-2);
    if (operation.method !== "GET" || !label || label.parameters.length > 0 || last?.shape !== "{}") return [];
    const said = singularWords(label.shape);
    const by = said.indexOf("by");
    const isLabel = by >= 0 || /^(name|slug|email|username|login|alias|tag|path|code)$/.test(said.join("_"));
    return isLabel ? { operation, field: said.slice(by + 1).join("_") } : [];
  }),
);

/** The reads that take another field than the key, such as `/things/name/{name}` or `/thing-by-path/{path}`. */
export function readsNear(sought: Sought, only?: Operation): Source[] {
  const collection = collectionOf(segmentsOf(operationById(sought.spec, sought.read.operation) as Operation));
  return readsByField(sought.spec).flatMap(({ operation, field }) => {
    const segments = segmentsOf(operation);
    const isBelow = segments.length === collection.length + 2 && startsWith(segments, collection);
    const isBeside = segments.length === collection.length + 1 && startsWith(segments, collection.slice(0, -1));
    const isNear = isBelow || (isBeside && words(segments.at(-2)?.shape ?? "").includes("by"));
    if (only ? only !== operation : !isNear || operation.id === sought.read.operation) return [];
    const answer = objectIn(operation);
    const takes = fieldNamed(answer?.schema, field) ?? fieldNamed(answer?.schema, `${field}_name`);
    if (!answer || !takes || !areAlike(sought.schema, answer.schema)) return [];
    const bindings = new Map([[parametersIn(operation.path).at(-1) as string, takes]]);
    const response = { unwrap: answer.place, schema: answer.schema };
    const call = callFor(sought, { operation, response, bindings });
    const source = call && sourceOf(sought, operation, call, answer.schema);
    return source ? { ...source, takes } : [];
  });
}

/** A GET that only reads, with its parameters filled as those of the object's own calls are. */
function callFor({ spec, providerParameters, homes, read }: Sought, step: Step): Call | undefined {
  const { operation } = step;
  if (operation.method !== "GET" || obstacleTo(operation, true) || whyActs(spec, operation)) return undefined;
  const open = parametersIn(operation.path).filter((name) => !step.bindings.has(name));
  const segments = segmentsOf(operation);
  const above = segments.slice(0, segments.findLastIndex((one) => one.parameters.includes(open.at(-1) ?? "")) + 1);
  const home = homes.find((call) => startsWith(segmentsOf(operationById(spec, call.operation) as Operation), above));
  const names = placeholdersIn(home?.path ?? "");
  if (open.length > names.length) return undefined;

  const bindings = new Map([...step.bindings, ...open.map((name, at) => [name, names[at] as string] as const)]);
  const spanning = new Set([...names.filter((name) => home?.path.includes(`{+${name}}`)), "path"]);
  const wiring = { providerParameters, identifiers: new Map(), suppliers: new Map(), spanning };
  const call = withDefaultsOf(read, callOf({ ...step, bindings }, "read", wiring));
  const needed = looseParameters({ ...step, bindings }, providerParameters).filter((one) =>
    needsValue(one, providerParameters),
  );
  return needed.every(({ name }) => read.params.some((param) => param.name === name)) ? call : undefined;
}

function sourceOf({ key, read, schema }: Sought, operation: Operation, call: Call, listed: Schema): Source | undefined {
  // A list may wrap each element as a read does.
  const holder = fieldsOf(listed).get(read.unwrap.at(-1) ?? "");
  const isWrapped = holder && !read.match && areAlike(schema, holder);
  const element = isWrapped ? holder : isUntyped(listed) && schema ? schema : listed;
  const own = key.readAs ?? key.wire;
  const keyPlace = [own, ...keyNames(key).map((name) => [fieldNamed(element, name) ?? name])].find((place) => {
    const field = place.length > 0 ? schemaAt(element, place) : undefined;
    return field && isScalar(field);
  });
  if (!keyPlace) return undefined;

  // What the read sends beside the key, such as a team's id, says whose objects are meant.
  const isTaken = ({ name, from }: Param) =>
    from !== key.name &&
    operation.parameters.some((one) => one.name === name && one.in !== "path") &&
    !call.params.some((one) => one.name === name);
  const params = [...call.params, ...read.params.filter((one) => one.from && isTaken(one))];
  const keyAt = samePlace(keyPlace, own) ? undefined : keyPlace;
  return { operation, element, keyPlace, call: { ...call, params, keyAt } };
}

/** What a list may call the key: `team_id` is a team's `id`, and so is `id_or_name`. */
function keyNames({ name }: Attribute): string[] {
  const kind = /(?:^|_)(id|uid|uuid|sid|slug|name|key|number|code)(?:_or_\w+)?$/.exec(name)?.[1];
  return kind ? [name, kind] : [name];
}

const FREE_TEXT = ["search", "query", "searchstring", "searchterm", "keyword", "q"];
const QUERY_LANGUAGE = /\b(syntax|language|expression|qualifiers?|format|narrow down|sql)\b|\w:\w/i;

/** The filter that is named after a field, such as `name`, `filter[name]` or, for a reference, `site_id`. */
export function filterFor({ operation, call }: Source, attribute: Attribute): Param | undefined {
  const own = [attribute.name, (attribute.readAs ?? attribute.wire).at(-1) ?? ""].map(flat);
  const isId = attribute.type === "Integer" && attribute.pick?.at(-1) === "id";
  const forms = (name: string) => [
    ...(isId ? [`${name}id`] : []),
    name,
    `${name}eq`,
    `filter${name}`,
    `filter${name}eq`,
  ];
  const filters = filtersOf(operation);
  const form = own.flatMap(forms).find((one) => filters.has(one));
  return form === undefined ? undefined : asFilter(call, filters.get(form) as Parameter, attribute);
}

/** The list's search for free text, which is taken to cover an object's names. */
export function freeTextFor({ operation, call }: Source, attribute: Attribute): Param | undefined {
  // Beside a `search`, a `q` is something else.
  const found = FREE_TEXT.flatMap((name) => filtersOf(operation).get(name) ?? [])[0];
  const isText = found?.schema.type === "string" && !found.schema.enum && !QUERY_LANGUAGE.test(found.description ?? "");
  return isText ? asFilter(call, found, attribute) : undefined;
}

function asFilter({ params }: Call, filter: Parameter, attribute: Attribute): Param | undefined {
  const { name, in: place, envelope, style, schema } = filter;
  const inBrackets = style === "deepObject" && schema.items && ({ style: "Deep", inList: true } as const);
  if (params.some((one) => one.name === name)) return undefined;
  return { in: locationOf(place), name, ...(envelope && { envelope }), from: attribute.name, ...inBrackets };
}

/** By their names in any spelling. An object in the query stands for its properties, as in `filter[name][eq]`. */
const filtersOf = memoizeWeakly((operation: Operation) => {
  const opened = (one: Parameter, depth: number): Parameter[] => {
    // Only brackets make a member a parameter of its own.
    if (one.style === "json" || (one.separator && !one.schema.items)) return [];
    const fields = depth < 2 && one.in === "query" ? [...fieldsOf(one.schema)] : [];
    if (fields.length === 0) return isScalar(one.schema.items ?? one.schema) ? [one] : [];
    return fields.flatMap(([name, schema]) => opened({ ...one, name: `${one.name}[${name}]`, schema }, depth + 1));
  };
  const all = (operation.method === "GET" ? operation.parameters : argumentsOf(operation))
    .filter((one) => (one.in === "query" || (one.in === "body" && isScalar(one.schema))) && !one.deprecated)
    .flatMap((one) => opened(one, 0));
  // `name__n` and `StartTime<` are other tests than equality.
  return new Map(all.flatMap((one) => (/[<>!~]|__/.test(one.name) ? [] : [[flat(one.name), one] as const])));
});
