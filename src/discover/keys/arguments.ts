// Keys that calls take as arguments, in the query or the body, where no path holds them.
import type { Operation, Parameter, Schema } from "../../load/spec.js";
import { flat, isPlural, singular, singulars, stem } from "../../vocabulary/words.js";
import { listIn, objectSentBy, type Placed } from "../bodies/envelopes.js";
import { fieldNamed, fieldsOf, isScalar, narrowed, requestOf } from "../bodies/fields.js";
import type { Outline } from "../findings.js";
import { areRelated, argumentsOf, bodyArgumentsOf, isCredential, procedureOf, subjectOfCall } from "../procedures.js";
import type { AddressPart } from "./evidence.js";
import { slotFor } from "./slots.js";

/** The surest first. */
const KINDS = ["id", "uuid", "uid", "sid", "guid", "identifier", "arn", "urn", "", "name", "slug", "key", "handle"];
/** These say how a call is made, or by whom, and not to what. */
const OPTION =
  /(token|secret|password|apikey|requestid|etag|version|revision|reason|comment|mask|fields|format|locale|lang|language)$/;

/** The single values that a call takes. A read or a delete may take its key as a list, which is sent with one element. */
function plainArguments(operation: Operation): Parameter[] {
  return argumentsOf(operation).flatMap((argument) => {
    const { in: place, name } = argument;
    const schema = isListOfKeys(operation, argument) ? (argument.schema.items as Schema) : argument.schema;
    const isPlain = isScalar(schema) && schema.type !== "boolean" && schema.enum?.length !== 1 && !name.startsWith("$");
    // A plural that is no list holds several keys in a spelling of its own.
    const isMany =
      schema === argument.schema && isPlural(name) && kindOfKey(name, subjectOfCall(operation)) !== undefined;
    return (place === "query" || place === "body") && isPlain && !isMany ? { ...argument, schema } : [];
  });
}

export function isListOfKeys(operation: Operation, { name, schema: { items } }: Parameter): boolean {
  const { role, noun = "" } = procedureOf(operation) ?? {};
  return (
    (role === "read" || role === "delete") && !!items?.type && isScalar(items) && kindOfKey(name, noun) !== undefined
  );
}

/** The argument of `DELETE /things` that lists the keys of `/things/{id}`, if it is told nothing else that matters. */
export function listedKeysOf(remove: Operation, key: string): Parameter | undefined {
  const { role, noun = "" } = procedureOf(remove) ?? {};
  const others = argumentsOf(remove).filter((one) => one.in === "query" || one.in === "body");
  const list = others.find((one) => isListOfKeys(remove, one) && kindOfKey(one.name, noun) === kindOfKey(key, noun));
  const isAlone = others.every((one) => one === list || (list?.required && !one.required));
  return role === "delete" && isAlone ? list : undefined;
}

/** The kind of key of the noun's own that a name stands for: `id` for `id`, `thingId` and `currentThingId`. */
function kindOfKey(name: string, noun: string): string | undefined {
  const parts = singulars(name).filter((word, at) => at > 0 || word !== "current");
  const kind = KINDS.includes(parts.at(-1) ?? "") ? (parts.at(-1) as string) : "";
  const subject = (kind ? parts.slice(0, -1) : parts).join("");
  const nouns = singulars(noun);
  const isOwn = subject === "" || nouns.some((_, at) => nouns.slice(at).join("") === subject);
  return isOwn && parts.length > 0 ? kind : undefined;
}

const meaningFor = (noun: string, name: string) => kindOfKey(name, noun) ?? `other ${flat(name)}`;

/** Whether an argument could tell a call which object of a create's noun is meant. */
export const mayAddress = (name: string, create: Operation): boolean =>
  kindOfKey(name, subjectOfCall(create)) !== undefined;

/** The argument of a call that means what another call about a create's noun has under this name. */
export function argumentLike(operation: Operation, name: string, create: Operation): Parameter | undefined {
  const noun = subjectOfCall(create);
  return plainArguments(operation).find((one) => meaningFor(noun, one.name) === meaningFor(noun, name));
}

/** The argument by which a call is told which one of its noun is meant. */
export function ownKeyOf(operation: Operation): Parameter | undefined {
  const noun = subjectOfCall(operation);
  const rank = ({ name, required }: Parameter) =>
    (required ? 0 : 100) +
    Number(isPlural(name)) * 0.25 +
    KINDS.indexOf(kindOfKey(name, noun) ?? "") -
    Number(flat(name).startsWith(stem(noun))) * 0.5;
  return plainArguments(operation)
    .filter(({ name }) => kindOfKey(name, noun) !== undefined)
    .sort((a, b) => rank(a) - rank(b))[0];
}

const requiredOf = (operation: Operation) =>
  plainArguments(operation).filter(({ required, name }) => required && !OPTION.test(flat(name)));

/** The key of a call, which may also be the one argument that both it and the read of one object require. */
export function keyArgumentOf(operation: Operation, read: Operation | undefined): Parameter | undefined {
  const own = ownKeyOf(operation);
  if (own || !read || listIn(read)) return own;
  const [only, ...others] = requiredOf(read);
  return only && others.length === 0
    ? requiredOf(operation).find(({ name }) => flat(name) === flat(only.name))
    : undefined;
}

/** The calls are about one noun, and the delete, or else the update, is told in an argument which one is meant. */
export function isKeyedByArguments({ creates: [create], read, update, delete: remove }: Outline): boolean {
  const write = (remove ?? update)?.operation;
  if (!read || !write || ![read.operation, write].every((one) => areRelated(one, create.operation))) return false;
  const isNamed = [create.operation, read.operation, write].some((one) => procedureOf(one)?.verb);
  const readsOne = !listIn(read.operation) && keyArgumentOf(read.operation, read.operation) !== undefined;
  const key = keyArgumentOf(write, read.operation);
  if (!key || isNamed) return key !== undefined;
  // A plain DELETE on the collection that was posted to may name its element by several fields.
  const isOnCollection = create.operation.method === "POST" && write.path === create.operation.path;
  const isPlain = key.required || fieldNamed(objectSentBy(create.operation)?.schema, key.name) !== undefined;
  return readsOne && key.in === "query" && !(isOnCollection && isPlain);
}

/** What the read, the update and the delete have to be told in order to mean one object: its scope, then its key. */
export function partsInArguments(outline: Outline, inPath: readonly AddressPart[]): AddressPart[] {
  const create = outline.creates[0].operation;
  const noun = subjectOfCall(create);
  const [read, update, remove] = [outline.read, outline.update, outline.delete].map((step) => step?.operation);
  const isSearch = listIn(read) !== undefined;
  const calls = [read, remove, update].flatMap((one) => (one && one !== create ? one : []));
  const parts = new Map<string, AddressPart>();
  const meaningOf = (name: string) => meaningFor(noun, name);
  const add = (operation: Operation, argument: Parameter, stands: AddressPart["stands"]) => {
    const meaning = meaningOf(argument.name);
    if (parts.has(meaning) || inPath.some(({ name }) => flat(name) === flat(argument.name))) return;
    const name = isPlural(argument.name) && stands === "key" ? singular(argument.name) : argument.name;
    const isGiven = stands !== "parent" && bodyArgumentsOf(create).some((one) => one.required && one.name === name);
    const slot = slotFor(operation, { ...argument, name }, noun);
    parts.set(meaning, { ...slot, uses: new Map(), stands, isArgument: true, ...(isGiven && { sent: [name] }) });
  };

  const keys = calls.flatMap((operation) => {
    const key = operation === read && isSearch ? undefined : keyArgumentOf(operation, read);
    // An update that has a name and no key of the others may only be setting the name.
    const isField = operation === update && remove && key && !key.required && !/id$/i.test(key.name);
    return key && !isField ? [{ operation, key }] : [];
  });
  const isKey = (name: string) => keys.some(({ key }) => meaningOf(key.name) === meaningOf(name));
  const takes = (operation: Operation | undefined, name: string) =>
    operation !== undefined && plainArguments(operation).some((one) => flat(one.name) === flat(name));
  for (const operation of calls.filter((one) => one !== update)) {
    for (const argument of plainArguments(operation)) {
      const { name, required } = argument;
      if (isKey(name) || OPTION.test(flat(name))) continue;
      // Without a scope that the create was given, the delete would reach a namesake in the default one.
      const isScope = kindOfKey(name, noun) === undefined && takes(create, name) && takes(remove ?? read, name);
      if (isScope || (required && (operation === remove || takes(create, name))))
        add(operation, argument, kindOfKey(name, noun) === undefined ? "parent" : "part");
    }
  }
  for (const { operation, key } of keys) add(operation, key, "key");

  const setters = (outline.fieldUpdates ?? []).map(({ operation }) => operation);
  for (const operation of [...calls, create, ...setters]) {
    for (const { name, in: place, required } of plainArguments(operation)) {
      const part = parts.get(meaningOf(name));
      if (!part || part.uses.has(operation)) continue;
      if (operation === create && (place === "body" || (!required && fieldNamed(requestOf(create)?.schema, name))))
        continue;
      // Beside the update's own key, another is a field that it sets.
      const isOther = part.stands === "key" && keys.some((one) => one.operation === operation && one.key.name !== name);
      if (!isOther) part.uses.set(operation, name);
    }
  }
  return [...parts.values()];
}

/** A credential that nearly every call takes in its body, where a provider sends none. */
export function credentialInBody(operations: readonly Operation[], call: Operation): string | undefined {
  const bodies = operations.flatMap((one) => requestOf(one)?.schema ?? []);
  const nouns = (name: string) =>
    new Set(
      operations.filter((one) => fieldsOf(requestOf(one)?.schema).has(name)).map((one) => stem(subjectOfCall(one))),
    );
  return [...fieldsOf(requestOf(call)?.schema).keys()].find(
    (name) =>
      isCredential(name) &&
      bodies.filter((body) => fieldsOf(body).has(name)).length > 0.9 * bodies.length &&
      nouns(name).size > 3,
  );
}

/** What an update sets: its body, less the fields that only say which object is meant. */
export function withoutArguments(
  body: Placed | undefined,
  update: Operation | undefined,
  parts: readonly AddressPart[],
): Schema | undefined {
  const taken = parts.flatMap(({ isArgument, uses }) => (isArgument && update && uses.get(update)) || []);
  if (!body || taken.length === 0) return body?.schema;
  return narrowed(
    body.schema,
    [...fieldsOf(body.schema).keys()].filter((name) => !taken.some((one) => flat(one) === flat(name))),
  );
}
