import type { Operation, Schema } from "../../load/spec.js";
import { memoize, memoizeWeakly } from "../../shared/memoize.js";
import { isAnnotation } from "../../vocabulary/odata.js";
import { flat, setOf, stem } from "../../vocabulary/words.js";
import type { Place } from "../findings.js";
import { procedureOf } from "../procedures.js";
import { isFixed, segmentsOf } from "../routes.js";
import {
  type Field,
  type Fields,
  fieldList,
  fieldsOf,
  hasFields,
  isScalar,
  isUntyped,
  requestOf,
  responseOf,
  sharedFields,
} from "./fields.js";
import { fileParts } from "./media.js";

/** A schema and where it lies in a document. */
export interface Placed {
  place: Place;
  schema: Schema;
  /** What shows that it lies there, unless that was stated. */
  why?: string;
  /** The fields that lie outside the envelope, at the level above `place`. In a response, `schema` has them too. */
  beside?: Fields;
}

const WRAPPERS = setOf("data result response item payload body value object entity record resource content");
const LIST_WRAPPERS = setOf(
  "data result results items value values list records content entries elements objects hits rows",
);
const REMARKS = setOf(`meta links link embedded included message messages msg success ok code statuscode error errors
  warning warnings requestid traceid timestamp resultinfo pagination paging jsonapi apiversion`);
const PAGE_REMARKS =
  /total|count|page|limit|offset|cursor|next|prev|more|^(size|start|end|first|last|uri|url|kind|object|etag|incompleteresults|unreachable)$/;

export const isRemark = (name: string): boolean => REMARKS.has(flat(name)) || isAnnotation(name);
export const isMask = (name: string): boolean => /^(update|field)mask(fieldpaths|paths)?$/.test(flat(name));

export const isIdentity = memoize((name) => /^(id|uuid|uid|sid|name)$/.test(flat(name)));
const isOwn = memoize((name) => !isRemark(name) && !isMask(name));

function hasIdentity(schema: Schema): boolean {
  return fieldsOf(schema).has("id") || fieldList(schema).some(({ name }) => isIdentity(name));
}

/** Whether a property is called after the last thing that the operation's path names. */
function isNamedAfter(name: string, operation: Operation): boolean {
  const last = segmentsOf(operation).findLast(isFixed);
  return [last?.shape, procedureOf(operation)?.noun].some(
    (noun) => noun !== undefined && (stem(noun).endsWith(stem(name)) || stem(name).endsWith(stem(noun))),
  );
}

export const isNamedLikeEnvelope = (name: string, operation: Operation): boolean =>
  WRAPPERS.has(flat(name)) || isNamedAfter(name, operation);

/** An envelope called "data" is not the object's text of that name. */
export const isTextNamedLikeEnvelope = (name: string, field: Schema | undefined): boolean =>
  WRAPPERS.has(name) && field?.type === "string";

export const isNamedLikeList = (name: string, operation: Operation): boolean =>
  LIST_WRAPPERS.has(flat(name)) || isNamedAfter(name, operation);

/** What a document holds in its only property that matters, whatever that is called. */
export function soleObjectIn(schema: Schema | undefined): Placed | undefined {
  const [only, ...others] = fieldList(schema).filter(({ name }) => isOwn(name));
  return only && others.length === 0 && hasFields(only.schema)
    ? { place: [only.name], schema: only.schema }
    : undefined;
}

/** The object within a document, judged by the document's form alone. */
function peel(schema: Schema, operation: Operation, depth = 0): Placed {
  const own = fieldList(schema).filter(({ name }) => isOwn(name));
  if (own.length !== 1 && hasIdentity(schema)) return { place: [], schema };
  const objects = own.filter(
    (field) => hasFields(field.schema) || (WRAPPERS.has(field.name) && isUntyped(field.schema)),
  );
  const isNamed = ({ name }: Field) => isNamedLikeEnvelope(name, operation);
  // `parent_thing: {id}` among a thing's many fields is named like an envelope, but is far smaller than what is beside it.
  const isReference = (field: Field) => fieldsOf(field.schema).size * 2 < own.length - 1;
  const inner =
    own.length === 1
      ? objects.find((field) => field.name !== "properties" && (depth === 0 || isNamed(field)))
      : objects.find((field) => isNamed(field) && hasIdentity(field.schema) && !isReference(field));
  if (!inner || depth === 2) return { place: [], schema };
  const rest = peel(inner.schema, operation, depth + 1);
  const sign =
    own.length === 1
      ? "is the only property apart from metadata"
      : "is named like an envelope and holds an id or a name";
  return { place: [inner.name, ...rest.place], schema: rest.schema, why: `"${inner.name}" ${sign}` };
}

/** The place, at most two levels down, that has the most fields of `like`. The outermost wins a tie. */
function mostLike(schema: Schema, like: Schema): Placed | undefined {
  if (schema.definition === like.definition) return { place: [], schema };
  const places: Placed[] = [{ place: [], schema }];
  for (const { place, schema: outer } of places) {
    if (place.length === 2 || (place.length === 1 && fieldsOf(outer).size > 3 && !soleObjectIn(schema))) continue;
    for (const { name, schema: field } of fieldList(outer)) {
      // A field that the object itself has, such as its parent, is no envelope.
      if (hasFields(field) && !hasFields(fieldsOf(like).get(name)))
        places.push({ place: [...place, name], schema: field, why: `"${name}" holds the most fields of the object` });
    }
  }
  const counts = places.map((placed) => sharedFields(placed.schema, like).length);
  const [envelope = ""] = soleObjectIn(schema)?.place ?? [];
  if (isTextNamedLikeEnvelope(envelope, fieldsOf(like).get(envelope))) counts[0] = 0;
  const most = Math.max(...counts);
  return most > 0 ? places[counts.indexOf(most)] : undefined;
}

/** The object in an operation's response. `like` is the object as another operation shows it. */
export function objectIn(operation: Operation | undefined, like?: Schema): Placed | undefined {
  const schema = responseOf(operation);
  if (!operation || !schema) return undefined;
  return (like && mostLike(schema, like)) ?? peeledAnswer(operation);
}

const peeledAnswer = memoizeWeakly((operation: Operation) => peel(responseOf(operation) as Schema, operation));

/** The object in a response that holds it as a list of one, which `sent` tells from a list of other things. */
export function loneObjectIn(operation: Operation | undefined, sent: Schema | undefined): Placed | undefined {
  const list = listIn(operation);
  const shared = (schema?: Schema) => sharedFields(schema, sent).filter(isOwn).length;
  if (!list || shared(objectIn(operation, sent)?.schema) > 0) return undefined;
  const holder = list.place.at(-1);
  // A bare list at an item's address may as well hold its children, which have ids and names too.
  const isKnownByOne = hasIdentity(list.schema) && holder !== undefined;
  const showsSent = shared(list.schema) > (isKnownByOne ? 0 : fieldsOf(sent).size / 2);
  // An upload has no fields to be known by.
  const isNamed = operation?.method === "POST" && holder !== undefined && isNamedAfter(holder, operation);
  if (!showsSent && !(isNamed && hasIdentity(list.schema))) return undefined;
  return {
    place: [...list.place, "0"],
    schema: list.schema,
    why: `a list ${showsSent ? "holds the fields that were sent" : "is named like the collection"}, and is assumed to have one element`,
  };
}

/** The object in an operation's request. An envelope is taken off only if nothing that matters lies beside it. */
export function objectSentBy(operation: Operation | undefined, like?: Schema): Placed | undefined {
  const schema = requestOf(operation)?.schema;
  if (!operation || !schema) return undefined;
  const whole = { place: [], schema };
  const found = (like && mostLike(schema, like)) ?? peel(schema, operation);
  const [outer] = found.place;
  if (outer === undefined || (like && hasFields(fieldsOf(like).get(outer)))) return whole;
  const beside = [...fieldsOf(schema).keys()].filter((name) => name !== outer && isOwn(name));
  if (beside.length === 0) return found;
  const isEnvelope = isNamedLikeEnvelope(outer, operation);
  const isLost = (name: string) => schema.required.has(name) && !operation.path.includes(`{${name}}`);
  return isEnvelope && !beside.some(isLost) ? found : whole;
}

/** The element of a request that is nothing but a list. */
export function elementSentBy(operation: Operation | undefined): Placed | undefined {
  const root = requestOf(operation)?.schema;
  if (!operation || !root || fileParts(operation).length > 0) return undefined;
  const inner = soleObjectIn(root);
  // An object of one list may be the only field of something else, so the envelope must show by its name, or in the answer too.
  const [name = ""] = inner?.place ?? [];
  const isEnvelope = WRAPPERS.has(flat(name)) || fieldsOf(responseOf(operation)).has(name);
  const found = elementIn(inner && isEnvelope ? inner.schema : root);
  return found && inner && isEnvelope ? { ...found, place: [name, ...found.place] } : found;
}

function elementIn(root: Schema): Placed | undefined {
  const why = "there is nothing but a list";
  for (const schema of [root, ...root.variants.map((variant) => variant.schema)]) {
    if (schema.items) return { place: ["-"], schema: schema.items, why };
    const [only, ...others] = schema.properties;
    if (only?.[1].items && others.length === 0) return { place: [only[0], "-"], schema: only[1].items, why };
  }
  return undefined;
}

/** Every list in a document, down to the third level, with its element's schema. */
export function listsIn(schema: Schema, place: Place = []): Placed[] {
  if (schema.items) return [{ place, schema: schema.items }];
  if (place.length === 3) return [];
  return fieldList(schema).flatMap((field) => listsIn(field.schema, [...place, field.name]));
}

/** The elements of a response that is a list, or a page of one. */
export function listIn(operation: Operation | undefined): Placed | undefined {
  return operation && listAnswering(operation);
}

const listAnswering = memoizeWeakly((operation: Operation) => {
  const schema = responseOf(operation);
  return schema && findList(schema, operation, []);
});

function findList(schema: Schema, operation: Operation, place: Place): Placed | undefined {
  const items = schema.items ?? (hasFields(schema) ? undefined : schema.variants[0]?.schema.items);
  if (items)
    return { place, schema: items, why: `"${place.at(-1)}" is the only list, or is named like a list of results` };
  if (place.length === 3 || hasIdentity(schema)) return undefined;
  const fields = fieldList(schema);
  const isList = (field: Field) => field.schema.items !== undefined;
  const own = fields.filter((field) => {
    const { name } = field;
    return isList(field)
      ? !isRemark(name) || isNamedAfter(name, operation)
      : !isRemark(name) && !PAGE_REMARKS.test(flat(name));
  });
  const lists = own.filter(isList);
  const isPage = fields.some(({ name }) => /^(total|next|has_?more)/i.test(name));
  const isMostlyList = isPage || own.every(isList) || own.length <= 2;
  const named =
    lists.find(({ name }) => stem(name) === stem(segmentsOf(operation).at(-1)?.shape ?? "")) ??
    lists.find(({ name }) => isNamedLikeList(name, operation));
  const only = lists.length === 1 && (isPage || own.length === 1) ? lists[0] : undefined;
  const wrapper =
    fields.find((field) => /^(data|result|response|embedded)$/.test(flat(field.name)) && !isScalar(field.schema)) ??
    (place.length === 0 && own.length === 1 ? own.find((field) => holdsPage(field.schema, operation)) : undefined);
  const inner = (isMostlyList ? named : undefined) ?? only ?? wrapper;
  return inner && findList(inner.schema, operation, [...place, inner.name]);
}

/** An envelope of any name may hold a page, which an object with a list among its fields is not. */
function holdsPage(schema: Schema, operation: Operation): boolean {
  return fieldList(schema).some(({ name, schema: field }) =>
    field.items ? isNamedLikeList(name, operation) : /^(total|next|has_?more)/i.test(name),
  );
}
