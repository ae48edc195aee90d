import type { Operation, Parameter, Schema } from "../../load/spec.js";
import { InputError } from "../../shared/errors.js";
import { singularWords, stem, words } from "../../vocabulary/words.js";
import { listIn, objectSentBy, type Placed } from "../bodies/envelopes.js";
import { fieldList, fieldNamed, fieldsOf, hasFields, isScalar } from "../bodies/fields.js";
import type { ApiObject, Outline } from "../findings.js";
import { argumentsOf } from "../procedures.js";
import { isFixed, nounOf, type Routes, segmentsOf, startsWith } from "../routes.js";
import { stepsOf } from "../steps.js";
import { placeInDocument } from "../upserts.js";
import { isKeyedByArguments, listedKeysOf, partsInArguments } from "./arguments.js";
import type { AddressPart } from "./evidence.js";
import { isGeneric, isIdLike, subjectOf } from "./keys.js";
import { withParentsApart } from "./own-kind.js";
import { fullName, pathSlots, slotFor, trailingParameters } from "./slots.js";

/** The values that an object's calls need in order to address it. `added` and `removed` are what they send. */
export function addressPartsOf(
  routes: Routes,
  outline: Outline,
  kind: ApiObject["kind"],
  added?: Placed,
  removed?: Placed,
): AddressPart[] {
  const operations = stepsOf(outline).map((step) => step.operation);
  const create = outline.creates[0].operation;
  const remove = outline.delete?.operation;
  const slots = kind === "owned" ? withParentsApart(routes, outline, pathSlots(operations)) : pathSlots(operations);
  const parts = slots.map((slot): AddressPart => Object.assign(slot, { stands: "parent" } as const));

  const items = [remove, outline.update?.operation, outline.read?.match ? undefined : outline.read?.operation, create];
  // `POST /flags/{project}` ends in a parent's key where the item, `/flags/{project}/{flag}`, has one more.
  const isScoped = items.some((item) => item && isItemOf(create, item));
  const isScope = (item: Operation, name: string) =>
    isScoped && parts.some(({ uses }) => uses.get(item) === name && uses.has(create));
  for (const item of items) {
    const trailing = item ? trailingParameters(item).filter((name) => !isScope(item, name)) : [];
    for (const part of parts) {
      const at = item ? trailing.indexOf(part.uses.get(item) ?? "") : -1;
      // The read of a parent, or a call at the create's own address, ends in the parent's key.
      const endsCreate = trailingParameters(create).includes(part.uses.get(create) ?? "");
      if (at < 0 || part.stands === "key" || (part.uses.has(create) && (!endsCreate || removed))) continue;
      part.stands = at === trailing.length - 1 ? "key" : "part";
    }
  }
  const lacksKey = parts.every(({ stands }) => stands === "parent");
  if (lacksKey && kind === "owned" && isKeyedByArguments(outline)) {
    parts.push(...partsInArguments(outline, parts));
  } else if (lacksKey && remove && kind !== "singleton") {
    parts.push(
      ...(removed
        ? keysInBody(remove, added, removed, outline.read !== undefined)
        : keysInQuery(remove, added?.schema)),
    );
  }
  for (const part of parts) for (const operation of operations) bindQuery(part, operation, outline);
  applyStated(parts, outline, added?.schema);
  const key = parts.findLast(({ stands }) => stands === "key");
  const listed = key && remove && kind === "owned" && !key.uses.has(remove) && listedKeysOf(remove, key.name);
  if (listed) key.uses.set(remove, listed.name);
  if (key && !key.uses.has(create) && remove && kind === "owned") {
    const place = placeInDocument(create, remove, key);
    if (place && String(key.stated ?? place) === String(place)) key.sent = [...place];
  }
  return parts;
}

function isItemOf(create: Operation, item: Operation): boolean {
  const [own, theirs] = [segmentsOf(create), segmentsOf(item)];
  return (
    create.method === "POST" &&
    theirs.length > own.length &&
    startsWith(theirs, own) &&
    !theirs.slice(own.length).some(isFixed)
  );
}

/** `DELETE /things?id=`. */
export function keysInQuery(remove: Operation, sent: Schema | undefined): AddressPart[] {
  const noun = nounOf(segmentsOf(remove));
  const isKey = ({ name, required, schema }: Parameter) => {
    const isOwn = isGeneric(name) || subjectOf(name) === stem(noun);
    return (
      isScalar(schema) && schema.type !== "boolean" && (fieldNamed(sent, name) ? required || isOwn : required && isOwn)
    );
  };
  return remove.parameters
    .filter((parameter) => parameter.in === "query" && isKey(parameter))
    .map((parameter, at, all) => ({
      ...slotFor(remove, parameter, noun),
      stands: at === all.length - 1 ? "key" : "part",
    }));
}

/** What a call that removes an element is told about it. */
function keysInBody(remove: Operation, added: Placed | undefined, removed: Placed, isListed: boolean): AddressPart[] {
  const noun = nounOf(segmentsOf(remove));
  const part = (name: string, schema: Schema, sent: string[]): AddressPart => ({
    name,
    noun,
    schema,
    description: schema.description,
    spansSegments: false,
    uses: new Map(),
    stands: "key",
    sent,
  });
  if (isScalar(removed.schema) && added && isScalar(added.schema)) {
    return [part(singularWords(added.place.at(-2) ?? noun).join("_"), added.schema, [])];
  }
  const fields = [...fieldsOf(removed.schema)].filter(
    // The one type that a JSON:API relationship or an action takes tells no two elements apart.
    ([name, schema]) =>
      fieldsOf(added?.schema).has(name) && !((name === "type" || remove.whole) && schema.enum?.length === 1),
  );
  const required = fields.filter(([name]) => removed.schema.required.has(name));
  const id = fields.filter(([name]) => name === "id");
  const named = fields.filter(([name]) => isIdLike(name) || isGeneric(name));
  const few = fields.length <= 3 ? fields : [];
  const keys = [[...new Set([...id, ...required])], few, named].find((each) => each.length > 0) ?? [];
  const hasNestedKey = id.length === 0 && fields.some(([, schema]) => hasFields(schema));
  const inner = hasNestedKey && isListed ? nestedKeys(fields, removed.schema) : [];
  if (inner.length > 0)
    return inner.map(({ name, schema, place, optional }) => ({ ...part(name, schema, place), end: { optional } }));
  if (keys.length === 0 || hasNestedKey || keys.some(([, schema]) => !isScalar(schema))) {
    throw new InputError(
      `${remove.id} has no scalar field that identifies what it removes, so the provider has no key for an element`,
    );
  }
  return keys.map(([name, schema]) => part(name, schema, [name]));
}

/** More keys than this are a whole object, and no way to name one. */
const MOST_KEYS = 6;

/** `{type, server: {id}, ip: {ip}}` names an element by all of its values that are set. Each object in it is a reference. */
function nestedKeys(fields: [string, Schema][], removed: Schema) {
  if (fields.some(([, schema]) => fieldsOf(schema).size > 1 && !fieldsOf(schema).has("id"))) return [];
  const keys = fields.flatMap(([outer, schema]) => {
    const optional = !removed.required.has(outer);
    if (!hasFields(schema)) return [{ name: outer, place: [outer], schema, optional }];
    return fieldList(schema)
      .filter(({ name }) => !fieldsOf(schema).has("id") || name === "id" || schema.required.has(name))
      .map(({ name, schema }) => ({
        name: words(outer).at(-1) === name ? outer : `${outer}_${name}`,
        place: [outer, name],
        schema,
        optional,
      }));
  });
  if (keys.length > MOST_KEYS || keys.some(({ schema }) => !isScalar(schema) || schema.type === "boolean")) return [];
  return keys
    .map((key) => ({ ...key, optional: key.optional && keys.length > 1 }))
    .sort((a, b) => Number(a.optional) - Number(b.optional));
}

/** A query parameter carries a value if it has its name, as `?thingId=` does for `/things/{thingsId}`. */
function bindQuery(part: AddressPart, operation: Operation, outline: Outline): void {
  if (part.isArgument || part.uses.has(operation) || operation.parameters.every((each) => each.in !== "query")) return;
  const isCreate = outline.creates.some((step) => step.operation === operation);
  const inQuery = [...part.uses].some(([user, name]) =>
    user.parameters.some((each) => each.name === name && each.in === "query"),
  );
  const namesake = operation.parameters.find(({ name, in: location, required, schema, description }) => {
    if (location !== "query" || !isScalar(schema) || fullName({ name, noun: part.noun }) !== fullName(part))
      return false;
    if (isCreate)
      return part.stands !== "parent" ? required || !isGeneric(name) || saysRequired(description) : required;
    return required || (inQuery && (operation.method !== "GET" || !listIn(operation)));
  });
  const parameter = namesake ?? (isCreate && !outline.key ? idInQuery(part, operation) : undefined);
  if (parameter) part.uses.set(operation, parameter.name);
  if (parameter && isCreate) part.name = parameter.name;
}

/** `POST /things?thingId=` names what it makes, also where the item's path calls that `{thing}` or `{name}`. */
function idInQuery(part: AddressPart, create: Operation): Parameter | undefined {
  const noun = stem(part.noun);
  const isPlain = [noun, "name", "id", `${noun}name`].includes(stem(part.name)) && !part.spansSegments;
  const isInBody = objectSentBy(create)?.schema.required.has(part.name);
  if (part.stands !== "key" || !isPlain || isInBody || stem(nounOf(segmentsOf(create))) !== noun) return undefined;
  return create.parameters.find(
    (one) => one.in === "query" && one.schema.type === "string" && stem(one.name) === `${noun}id`,
  );
}

/** Specs that are made from protocol buffers mark a required parameter in its description alone. */
export const saysRequired = (description = ""): boolean =>
  /^\W*required\b(?! (if|when|unless|for|only)\b)/i.test(description);

/** What the configuration says of keys, parameters and matches takes the place of inference. */
function applyStated(parts: AddressPart[], outline: Outline, sent: Schema | undefined): void {
  const key = parts.findLast(({ stands }) => stands === "key");
  if (key && outline.key) key.stated = outline.key;
  for (const { operation, parameters } of stepsOf(outline)) {
    for (const [name, field] of parameters ? Object.entries(parameters) : []) {
      const parameter = argumentsOf(operation).find((each) => each.name === name);
      if (!parameter) throw new InputError(`${operation.id} has no parameter "${name}"`);
      const own = parts.find(({ uses }) => uses.get(operation) === name);
      const other = parts.find((part) => part !== own && stem(part.name) === stem(field) && !part.uses.has(operation));
      if (other) {
        other.uses.set(operation, name);
        own?.uses.delete(operation);
        if (own?.uses.size === 0) parts.splice(parts.indexOf(own), 1);
      } else if (own) {
        own.stated = field.split(".");
      } else {
        const inCreate = fieldNamed(sent, field);
        const slot = slotFor(operation, parameter, nounOf(segmentsOf(operation)));
        parts.push({ ...slot, stands: "key", stated: field.split("."), ...(inCreate && { sent: [inCreate] }) });
      }
    }
  }
}
