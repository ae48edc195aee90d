// The calls on an object that each change some of its fields.
import type { Operation, Spec } from "../../load/spec.js";
import { flat } from "../../vocabulary/words.js";
import type { ApiObject, DoubtedUpdate, Step } from "../findings.js";
import { obstacleTo } from "../obstacles.js";
import { namesNounOf, wordsBeside } from "../procedures.js";
import { purposeOf } from "../purpose.js";
import { endsInParameter, isFixed, itemsBelow, type Route, type Routes, routesOf } from "../routes.js";
import { type PassedOver, reject } from "../rules/rule.js";
import { saysUpdate } from "../rules/updates.js";
import { stepsOf } from "../steps.js";
import { type Subject, subjectOf } from "./counterparts.js";
import { judge, whyHarmful } from "./judge.js";
import { isPaired, isSettingVerb, nameOf, oppositesOf } from "./names.js";
import { type Reading, readSetter } from "./setter.js";
import { addressIn, valuesInQuery } from "./taken.js";
import { variantsOf } from "./variants.js";

export interface FieldUpdateChoice {
  /** In the order in which they are called. */
  fieldUpdates: Operation[];
  doubted: DoubtedUpdate[];
  others: PassedOver[];
}

/** `owners` has the object that each operation already belongs to. */
export function fieldUpdatesOf(
  spec: Spec,
  object: ApiObject,
  owners: ReadonlyMap<Operation, ApiObject>,
): FieldUpdateChoice {
  const choice: FieldUpdateChoice = { fieldUpdates: [], doubted: [], others: [] };
  const [routes, subject] = [routesOf(spec), subjectOf(object)];
  const candidates = candidatesIn([...callsBelow(routes, object), ...callsBeside(spec, subject)], object, owners);
  const named = (operation: Operation) => nameOf(operation, subject.rpc?.create);
  const sure = new Map<Operation, Reading>();
  const doubted = new Map<Operation, [Reading, string]>();
  for (const operation of candidates) {
    const isHalf = oppositesOf(operation, candidates, subject.rpc?.create) !== undefined;
    // A call with nothing to send is a verb, and no news here.
    const isBare = !operation.body && valuesInQuery(operation, subject).length === 0;
    if (!isHalf && (isBare || operation.method === "DELETE")) continue;
    const reading = readSetter(operation, candidates, subject);
    const harm = whyHarmful(operation, subject, typeof reading === "string" ? undefined : reading);
    if (typeof reading === "string") {
      if (!owners.has(operation) && !harm && seemsToSet(operation, named(operation)))
        choice.others.push(reject(operation, reading));
      continue;
    }
    const unfit = harm ?? whyUnfit(routes, object, operation, named(operation), reading, owners.get(operation));
    // A switch that may erase something still does less than to replace the object would.
    const { is, why } = unfit
      ? { is: harm && reading.pair ? "doubtful" : "no", why: unfit }
      : judge(operation, reading, subject);
    if (is === "sure") sure.set(operation, reading);
    else if (is === "doubtful") doubted.set(operation, [reading, why]);
    else choice.others.push(reject(operation, why));
  }
  // Half of a pair could not set a field back. That will do for a switch that would otherwise replace the object both ways.
  for (const [operation, reading] of [...sure]) {
    const { pair, changes } = reading;
    const other = pair?.on === operation ? pair.off : pair?.on;
    const isEnough = pair?.on === operation && pair.flags && changes.every(({ own }) => own.isInput);
    if (!pair || isEnough || (other && sure.has(other))) continue;
    sure.delete(operation);
    choice.others.push(reject(operation, other ? `its opposite, ${other.id}, is not used` : "no operation undoes it"));
  }

  const takers = new Map<string, Operation>();
  const take = (operation: Operation, { changes, pair }: Reading): boolean => {
    const taker = pair?.on ?? operation;
    const rival = changes.find(({ own }) => (takers.get(flat(own.name)) ?? taker) !== taker);
    if (rival) choice.others.push(reject(operation, `another update takes "${rival.own.name}"`));
    else for (const { own } of changes) takers.set(flat(own.name), taker);
    return !rival;
  };
  const taken = [...sure]
    .sort(([a, ours], [b, theirs]) => worth(b, named(b), theirs) - worth(a, named(a), ours))
    .filter((one) => take(...one));
  const turn = ([operation, reading]: [Operation, Reading]) =>
    turnOf(object, reading) * candidates.length + candidates.indexOf(operation);
  choice.fieldUpdates = taken.sort((a, b) => turn(a) - turn(b)).map(([operation]) => operation);

  for (const [operation, [reading, why]] of doubted) {
    const { changes, pair } = reading;
    choice.others.push(reject(operation, why));
    // Only a replacement is worth a question.
    const isOpen = (name: string) => (takers.get(flat(name)) ?? pair?.on) === pair?.on;
    const fields = changes.filter(({ own }) => own.isInput && isOpen(own.name)).map(({ own }) => own.name);
    const halves = (pair ? [pair.off, pair.on] : [operation]).filter((one) => one !== undefined);
    const operations = halves.filter((one) => !choice.fieldUpdates.includes(one)).map(({ id }) => id);
    const isAsked = choice.doubted.some((one) => one.operations.includes(operation.id));
    if (fields.length > 0 && !isAsked) choice.doubted.push({ operations, fields, why: `${operation.id}: ${why}` });
  }
  return choice;
}

const seemsToSet = (operation: Operation, name: readonly string[]) =>
  !operation.whole && (name.some(isSettingVerb) || (operation.method !== "POST" && saysUpdate(operation)));

/** Of two calls for one field, the better is the one that sets it outright, and that sets more. */
function worth(operation: Operation, name: readonly string[], { changes, pair, setter }: Reading): number {
  const replaces = name[0] === "set" || operation.method === "PUT";
  return (pair ? 0 : 1000) + changes.length * 10 + Number(replaces) * 5 - setter.companions.length;
}

/** A reference is undone before it is made anew, and a switch may be what another call needs. A new key moves the object. */
function turnOf({ identifiers }: ApiObject, { changes, setter }: Reading): number {
  const isKey = (name: string) => identifiers.some(({ sent }) => sent && flat(sent.join()) === flat(name));
  if (changes.some(({ own }) => isKey(own.name))) return 3;
  return setter.when === "Cleared" ? 0 : setter.when === "Set" ? 1 : 2;
}

const WRITES = ["PUT", "PATCH", "POST", "DELETE"];

/** The writes at the object's address with one or two more fixed segments. */
function callsBelow(routes: Routes, { read, update, delete: remove }: ApiObject): Operation[] {
  const items = [read?.match ? undefined : read, update, remove]
    .flatMap((step: Step | undefined) => (step ? routes.of(step.operation) : []))
    .filter(({ segments }) => endsInParameter(segments));
  const below = new Set<Route>(
    items.flatMap(({ segments }) =>
      routes.below(segments).filter((route) => route.segments.slice(segments.length).every(isFixed)),
    ),
  );
  return [...below].flatMap(({ methods }) => WRITES.flatMap((method) => methods.get(method) ?? []));
}

/** The writes beside an RPC create that are told which object is meant. Reads are POSTs there too, so the verb must be for a change. */
function callsBeside(spec: Spec, subject: Subject): Operation[] {
  const { create, addressedBy = [] } = subject.rpc ?? {};
  if (!create || addressedBy.length === 0) return [];
  return spec.operations.filter((operation) => {
    const [verb = ""] = (WRITES.includes(operation.method) && wordsBeside(create, operation)) || [];
    const address = isSettingVerb(verb) || isPaired(verb) ? addressIn(operation, subject) : undefined;
    return address?.some((key) => namesNounOf(create, operation, key));
  });
}

/** Those of some calls that can be used and have no other role, each variant by itself. */
function candidatesIn(calls: Operation[], object: ApiObject, owners: ReadonlyMap<Operation, ApiObject>): Operation[] {
  const own = new Set(stepsOf(object).map(({ operation }) => operation));
  return calls
    .filter((one) => !own.has(one) && !one.deprecated && !obstacleTo(one))
    .flatMap((one) => (variantsOf(one).length > 0 ? variantsOf(one) : one))
    .filter(
      (one) => !owners.get(one)?.identifiers.some(({ role }) => role === "key") || owners.get(one)?.kind !== "owned",
    );
}

function whyUnfit(
  routes: Routes,
  object: ApiObject,
  operation: Operation,
  name: readonly string[],
  { changes, pair, setter }: Reading,
  owner: ApiObject | undefined,
): string | undefined {
  const route = routes.of(operation);
  const known = stepsOf(object).flatMap((step) => step.operation.parameters.map(({ name }) => name));
  known.push(...(setter.inQuery ?? []), ...(addressIn(operation, subjectOf(object)) ?? []));
  const needed = operation.parameters.find(
    ({ name, required, in: place, schema }) =>
      required &&
      place === "query" &&
      !known.includes(name) &&
      schema.default === undefined &&
      schema.enum?.length !== 1,
  );
  if (needed) return `it requires the parameter "${needed.name}"`;
  // Such a field replaces nothing, and one way to set it is enough.
  if (owner && !changes.some(({ own }) => own.isInput)) return "it is a resource of its own";
  if (owner?.kind === "association" && !pair) return "it creates an association";
  if (operation.method === "POST" && !operation.whole && !pair && itemsBelow(routes, route.segments).length > 0)
    return "it adds to a collection";
  const list = changes.find(({ own }) => own.schema.type === "array");
  const replaces =
    /^(set|change|replace)$/.test(name[0] ?? "") ||
    (operation.method !== "POST" && saysUpdate(operation) && !/^(add|append)/.test(purposeOf(operation)));
  if (list && (!replaces || (changes.length === 1 && route.methods.size > 1 && !operation.whole)))
    return `it may add to "${list.own.name}", and not set all of it`;
  return undefined;
}
