// Whether a delete or an update addresses one object alone. It looks at what a call carries, not at who proposed it.

import type { Operation, Schema, Spec } from "../../load/spec.js";
import { flat, isPlural, startsWithVerb, stem } from "../../vocabulary/words.js";
import { listIn, objectIn } from "../bodies/envelopes.js";
import { areAlike, type Field, fieldList, fieldNamed, fieldsOf, hasFields, sharedFields } from "../bodies/fields.js";
import type { ApiObject, Identifier, Step } from "../findings.js";
import { isGeneric, subjectOf } from "../keys/keys.js";
import { bareBodyOf, boundInBody } from "../procedures.js";
import { purposeOf } from "../purpose.js";
import {
  collectionOf,
  endsInParameter,
  isFixed,
  itemsBelow,
  nounOf,
  parametersIn,
  routesOf,
  type Segment,
  segmentsOf,
  shapeOf,
  startsWith,
} from "../routes.js";
import { whyActs } from "./acting.js";
import type { Carried, Write } from "./carried.js";
import { isSelector, whyFilter, whyGroup } from "./filters.js";
import { whyClosesAccount } from "./own-account.js";

/** Why a write could reach more than this object, or another one, as a whole sentence. */
export function whyUnkeyed(spec: Spec, object: ApiObject, write: Write): string | undefined {
  const fault = faultOf(spec, object, write);
  const harm = write.purpose === "delete" ? "delete" : "change";
  if (fault) return `${write.step.operation.id} ${fault}, so it could ${harm} something other than this one object.`;
  return write.purpose === "delete" ? whyClosesAccount(object, write.step) : undefined;
}

function faultOf(spec: Spec, object: ApiObject, write: Write): string | undefined {
  if (isTunnel(spec, object, write.step)) return "forwards any request to somewhere else";
  if (isAtItsItem(object, write.step) || isGuardedByRead(spec, object, write)) return undefined;
  const credentials = spec.securitySchemes.flatMap((scheme) => (scheme.type === "apiKey" ? scheme.name : []));
  const isOwn = (one?: Identifier) =>
    one?.role === "key" && !(credentials.includes(one.name) && !isInPath(object, one));
  const own = object.identifiers.filter(isOwn);
  const keys = write.carried.filter(({ identifier }) => isOwn(identifier));
  if (keys.length > 0) {
    const inPath = keys.findLast((key) => key.in === "path");
    return (
      lacking(object, write, keys) ??
      (inPath
        ? (mistaken(object, inPath) ?? foreign(spec, object, write, inPath) ?? whyGroup(spec, object, write, inPath))
        : whyFilter(spec, object, write, keys))
    );
  }
  if (own.length > 0) return `does not include the object's key (${own.map(({ name }) => name).join(", ")})`;

  const asSingleton = notAlone(spec, object, write);
  // An object with no key may still be named by the fields that it was made with.
  const fields = write.carried.filter((one) => one.in !== "path" && !one.identifier && !one.isConstant);
  const isNamed = asSingleton && write.purpose === "delete" && fields.length > 0 && !isAbove(write.step, object);
  return isNamed ? whyFilter(spec, object, write, fields) : asSingleton;
}

/** The create's address takes every method, and says nothing of what any of them is sent. */
function isTunnel(spec: Spec, { creates: [create] }: ApiObject, { operation }: Step): boolean {
  const routes = routesOf(spec);
  const route = routes.of(operation);
  const isBare = (method: string) => {
    const call = route.methods.get(method);
    return call && !call.body && !call.parameters.some((one) => one.in === "query" && one.required);
  };
  return route === routes.of(create.operation) && ["POST", "PUT", "PATCH", "DELETE"].every(isBare);
}

/** The object is put at an item's address, read there as it was sent, and written there. Whatever else is sent is an option. */
function isAtItsItem({ creates: [create], read }: ApiObject, { operation }: Step): boolean {
  const item = segmentsOf(create.operation);
  const isThere = (one?: Operation) => one !== undefined && shapeOf(segmentsOf(one)) === shapeOf(item);
  return (
    create.operation.method === "PUT" &&
    endsInParameter(item) &&
    isThere(operation) &&
    isThere(read?.operation) &&
    areAlike(create.request?.schema, objectIn(read?.operation)?.schema)
  );
}

/** The parent has one link at most, and the runtime undoes it only when a read has just shown that it is this one. */
function isGuardedByRead(spec: Spec, { read }: ApiObject, { purpose }: Write): boolean {
  return purpose === "delete" && read?.exclusive === true && !whyActs(spec, read.operation);
}

const boundInPath = ({ operation, bindings }: Step) => parametersIn(operation.path).map((name) => bindings.get(name));

function isInPath({ creates, read, delete: remove }: ApiObject, { name }: Identifier): boolean {
  return [...creates, read, remove].some((step) => step && boundInPath(step).includes(name));
}

/** A key that the user chose is unique only with the rest of the object's address. One that the server gave is enough. */
function lacking(object: ApiObject, { carried }: Write, keys: readonly Carried[]): string | undefined {
  const { read, creates, identifiers } = object;
  const inPath = boundInPath(read ?? creates[0]);
  const inArguments = identifiers.filter(
    (one) => one.isArgument && [...(read?.bindings.values() ?? [])].includes(one.name),
  );
  const address = [...inPath, ...(read?.match ?? []), ...inArguments.map(({ name }) => name)];
  const isAssigned = ({ identifier: key }: Carried) =>
    key &&
    (!key.sent || (flat(key.name) === "id" && object.kind !== "association")) &&
    creates.every(({ bindings }) => ![...bindings.values()].includes(key.name)) &&
    !inPath.slice(0, -1).includes(key.name);
  if (keys.some(isAssigned)) return undefined;
  const hasOtherKey =
    read &&
    keys.some((key) => (key.in === "path" || key.identifier?.isArgument) && !address.includes(key.identifier?.name));
  const missing = identifiers.filter(
    (one) =>
      address.includes(one.name) &&
      !(one.role === "key" && hasOtherKey) &&
      !carried.some(
        ({ identifier, isConstant, name }) =>
          identifier === one || (isConstant && name === one.name && one.role === "key"),
      ),
  );
  return missing.length > 0
    ? `lacks some of the object's path parameters (${missing.map(({ name }) => name).join(", ")})`
    : undefined;
}

/** `{name}` is filled from a field such as `driver_name`, though the object's metadata has a `name`. */
function mistaken({ creates: [create] }: ApiObject, { name, identifier }: Carried): string | undefined {
  const [field, ...deeper] = identifier?.sent ?? [];
  if (field === undefined || deeper.length > 0 || flat(field) === flat(name)) return undefined;
  const holder = fieldList(create.request?.schema).find(
    (one) => /^meta(data)?$/.test(flat(one.name)) && fieldNamed(one.schema, name),
  );
  return holder && `would take {${name}} from ${field}, though the object's own is ${holder.name}.${name}`;
}

/** The path is that of another kind of object, to which this one only refers. */
function foreign(spec: Spec, { creates, read }: ApiObject, { step }: Write, key: Carried): string | undefined {
  const all = segmentsOf(step.operation);
  const item = all.slice(0, all.findIndex(({ parameters }) => parameters.includes(key.name)) + 1);
  const noun = stem(nounOf(item));
  const homes = [...creates, ...(read ? [read] : [])].map(({ operation }) => segmentsOf(operation));
  if (homes.some((home) => home.some(({ shape }) => stem(shape).includes(noun)))) return undefined;

  const shown = read?.response?.schema ?? creates[0].response?.schema;
  const { name = "", sent } = key.identifier ?? {};
  const refers = !isGeneric(name) && subjectOf(name) === noun && (sent !== undefined || fieldsOf(shown).has("id"));
  const routes = routesOf(spec);
  const theirs = objectIn(routes.at(item)?.methods.get("GET"))?.schema;
  const isUnlike =
    hasFields(theirs) &&
    hasFields(shown) &&
    sharedFields(shown, theirs).length * 3 < fieldsOf(shown).size * 2 &&
    routes.at(collectionOf(item))?.methods.has("POST");
  return refers || isUnlike ? `acts on one of the ${nounOf(item)}, which is another kind of object` : undefined;
}

const isVerbSegment = (segment?: Segment) =>
  segment !== undefined && isFixed(segment) && (startsWithVerb(segment.shape) || /^(new$|[sg]et)/i.test(segment.shape));

/** The address without a verb at its end that only spells out the method. */
function addressOf({ operation }: Step): Segment[] {
  const segments = segmentsOf(operation);
  const isSpelled = /^(new|create|get|update|edit|set|delete|remove|destroy)$/i.test(segments.at(-1)?.shape ?? "");
  return isSpelled ? segments.slice(0, -1) : segments;
}

function isAbove(step: Step, { creates: [create] }: ApiObject): boolean {
  const [theirs, made] = [addressOf(step), addressOf(create)];
  return theirs.length < made.length && startsWith(made, theirs);
}

/** Why a write with no key is not that of a singleton: one thing, which its own read shows at its own address. */
function notAlone(spec: Spec, object: ApiObject, { purpose, step, carried }: Write): string | undefined {
  const { read, creates } = object;
  const [address, made] = [addressOf(step), addressOf(creates[0])];
  const noun = nounOf(made);
  const isAt = (home: Segment[]) => startsWith(address, home);
  const isPartOfParent = purpose === "update" && stem(step.request?.wrap.at(-1) ?? "") === stem(noun);
  if (isAbove(step, object) && !isPartOfParent) return "includes only the key of the object's parent";
  const hasOwnRead = read !== undefined && !read.match && !isAbove(read, object);
  const isBeside = isVerbSegment(made.at(-1)) && isVerbSegment(address.at(-1)) && isAt(made.slice(0, -1));
  if (!isAt(made) && !isBeside && !isPartOfParent && !(hasOwnRead && isAt(addressOf(read))))
    return "does not include the object's key, and is not at its path";

  const create = creates[0].operation;
  const selector = selectorsOf(step.operation, noun, purpose).find(
    (name) =>
      !create.parameters.some((one) => flat(one.name) === flat(name)) &&
      !carried.some((one) => one.name === name && (one.isConstant || fieldNamed(bareBodyOf(create), name))),
  );
  if (selector) return `selects its object by ${selector}, which the create operation does not set`;

  const list = hasOwnRead ? listIn(read.operation) : undefined;
  const routes = routesOf(spec);
  const hasItems = itemsBelow(routes, address).some(({ methods }) => methods.has("DELETE"));
  const post = routes.at(address)?.methods.get("POST");
  const isAddedTo = post !== undefined;
  if (purpose === "update") {
    const isShared = hasItems || (isAddedTo && post !== step.operation);
    return list && !setsWholeList(step, read, list.schema, isShared)
      ? "does not identify one element of the list at its path"
      : undefined;
  }
  if (!read) return "includes no key, and no read shows that there is only one such object";
  const isShownAsOne = hasOwnRead ? hasFields(objectIn(read.operation)?.schema) : !!read.response?.unwrap.length;
  const holdsMany = isShownAsOne ? hasItems && object.kind !== "singleton" : hasItems || isAddedTo || !hasOwnRead;
  const isCollection = list || read.match || (isPlural(noun) && holdsMany);
  return isCollection ? "is on a collection, and does not identify one element of it" : undefined;
}

/** An update that sends all of a list sets one value, which the read shows. `isShared` if other calls add to the list. */
function setsWholeList(
  { operation, request }: Step,
  read: Step | undefined,
  element: Schema,
  isShared: boolean,
): boolean {
  const [purpose, noun] = [purposeOf(operation), nounOf(segmentsOf(operation))];
  if (isShared && /\b(bulk|batch|multiple|add)/.test(purpose)) return false;
  const sent = bareBodyOf(operation);
  const isTheList = ({ name, schema: { items } }: Field) =>
    items &&
    (sharedFields(items, element).length > 0 ||
      !hasFields(element) ||
      stem(name).includes(stem(noun)) ||
      /^(set|replace)s?\b/.test(purpose));
  if (sent?.items || fieldList(sent).some(isTheList)) return true;
  // Hand-written specs sometimes describe one thing as a list.
  if (!isShared && !isPlural(noun)) return true;
  const isElement = sharedFields(request?.schema, element).length * 2 > fieldsOf(request?.schema).size;
  return !isElement && (!isShared || sharedFields(request?.schema, read?.response?.schema).length > 0);
}

/** The parameters and the delete's fields that say which object is meant. */
function selectorsOf(operation: Operation, noun: string, purpose: Write["purpose"]): string[] {
  const fields = purpose === "delete" ? [...fieldsOf(bareBodyOf(operation)).keys()] : [];
  const parameters = operation.parameters.filter((one) => one.in !== "path").map(({ name }) => name);
  return [...parameters, ...fields].filter((name) => isSelector(name, noun));
}

/** What a step will carry, as far as that is known before its attributes are. */
export function carriedBy({ identifiers, creates }: ApiObject, { operation, bindings, request }: Step): Carried[] {
  const parameters = [...operation.parameters, ...boundInBody({ operation, bindings })].flatMap(
    ({ name, in: place, required }): Carried[] => {
      const identifier = identifiers.find((one) => one.name === bindings.get(name));
      return identifier || required
        ? [{ name, in: place === "path" || place === "body" ? place : "query", identifier }]
        : [];
    },
  );
  const whole = request && !hasFields(request.schema) ? identifiers.filter(({ sent }) => sent?.length === 0) : [];
  const fields = [...fieldsOf(request?.schema).keys()].flatMap((name): Carried[] => {
    const identifier = identifiers.find((one) => [one.sent?.[0], one.updated, one.name].includes(name));
    return identifier || fieldsOf(creates[0].request?.schema).has(name) ? [{ name, in: "body", identifier }] : [];
  });
  return [...parameters, ...whole.map((identifier): Carried => ({ name: "", in: "body", identifier })), ...fields];
}
