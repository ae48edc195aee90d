import type { Operation, Spec } from "../load/spec.js";
import type { Rejection } from "../shared/decision.js";
import { InputError } from "../shared/errors.js";
import { fieldsOf, sharedFields } from "./bodies/fields.js";
import { callDecisions, fieldUpdateDecisions } from "./call-decisions.js";
import { ruled, withDecisions } from "./decisions.js";
import { describeObject, outlineOf } from "./describe.js";
import type { ApiObject } from "./findings.js";
import { whyWithheld } from "./hazards/hazards.js";
import { jobOf } from "./jobs.js";
import { obstacleTo } from "./obstacles.js";
import { asSkipReason } from "./rejections.js";
import { parametersIn, type Route, routesOf } from "./routes.js";
import { oppositeVerbs, removedFromCollection } from "./rules/add-and-remove.js";
import { chosenName } from "./rules/chosen-name.js";
import { collectionAndItem } from "./rules/collection.js";
import { createdElsewhere } from "./rules/elsewhere.js";
import { keyInArguments } from "./rules/procedures.js";
import { type Context, type PassedOver, type Proposal, type Rule, reject } from "./rules/rule.js";
import { sharedDeleteOf } from "./rules/shared-delete.js";
import { getAndSet, listedSetting, singleton } from "./rules/singleton.js";
import { upsert } from "./rules/upsert.js";
import { fieldUpdatesOf } from "./setters/choose.js";
import { jobInference } from "./step-decisions.js";
import { stepsOf } from "./steps.js";

/** The surest first: an operation belongs to the first object that takes it. */
const RULES: Rule[] = [
  collectionAndItem,
  createdElsewhere,
  keyInArguments,
  oppositeVerbs,
  removedFromCollection,
  chosenName,
  upsert,
  singleton,
  listedSetting,
  getAndSet,
];

export interface FoundObjects {
  /** Not yet named. */
  objects: ApiObject[];
  /** The object that each write or item read belongs to, whether or not it is one of its steps. */
  owners: Map<Operation, ApiObject>;
  rejections: Rejection[];
}

/** Runs every rule over the given routes. The creates in `confirmed` are not held to their names. */
export function findObjects(spec: Spec, candidates: Route[], confirmed: ReadonlySet<string>): FoundObjects {
  const found: FoundObjects = { objects: [], owners: new Map(), rejections: [] };
  const context: Context = {
    spec,
    routes: routesOf(spec),
    free(route, method) {
      const operation = route?.methods.get(method);
      return operation && !found.owners.has(operation) ? operation : undefined;
    },
  };
  for (const rule of RULES) {
    for (const route of candidates) {
      for (const proposal of rule.propose(route, context)) {
        if (!("why" in proposal)) consider(spec, rule, proposal, found);
        else if (proposal.butForName && (confirmed.has(proposal.operation.id) || isBorneOut(spec, proposal.butForName)))
          consider(spec, rule, proposal.butForName, found);
        else turnDown(found, rule, proposal, proposal.butForName && wouldStand(spec, proposal.butForName));
      }
    }
  }
  for (const object of found.objects) if (object.kind === "owned") addFieldUpdates(spec, object, found.owners);
  for (const [object, remove] of found.objects.map((one) => [one, sharedDeleteOf(spec, one, found.objects)] as const)) {
    if (remove) shareDelete(spec, object, remove);
  }
  return found;
}

/** These come last, since a call may serve a link or a singleton too, and must not take it from them. */
function addFieldUpdates(spec: Spec, object: ApiObject, owners: FoundObjects["owners"]): void {
  const choice = fieldUpdatesOf(spec, object, owners);
  if (choice.fieldUpdates.length > 0) {
    const steps = choice.fieldUpdates.map((operation) => ({ operation }));
    const { fieldUpdates, identifiers } = describeObject(spec, { ...outlineOf(object), fieldUpdates: steps });
    Object.assign(object, { fieldUpdates, identifiers });
  }
  if (choice.doubted.length > 0) object.doubtedUpdates = choice.doubted;
  object.decisions = withDecisions(object.decisions, fieldUpdateDecisions(object, choice.others));
  for (const one of choice.fieldUpdates) if (!owners.has(one.whole ?? one)) owners.set(one.whole ?? one, object);
}

function turnDown({ rejections }: FoundObjects, rule: Rule, { operation, why }: PassedOver, byName?: boolean): void {
  rejections.push({ rule: rule.name, operation: operation.id, why, ...(byName && { byName }) });
}

/** No name outweighs a read that shows what was sent, where that is one of several that can be deleted, or is put in place. */
function isBorneOut(spec: Spec, proposal: Proposal): boolean {
  const { object } = fit(spec, proposal);
  if (!object?.read) return false;
  const [{ operation, request }] = object.creates;
  const shown = sharedFields(request?.schema, object.read.response?.schema).length;
  const isItem = object.delete !== undefined && object.identifiers.some(({ role }) => role === "key");
  return shown > 0 && shown * 2 >= fieldsOf(request?.schema).size && (isItem || operation.method !== "POST");
}

function wouldStand(spec: Spec, proposal: Proposal): boolean {
  const { object } = fit(spec, proposal);
  return object !== undefined && !whyWithheld(spec, object);
}

/** The delete takes the values of the object's own address, in the same order. */
function shareDelete(
  spec: Spec,
  object: ApiObject,
  { operation, evidence }: { operation: Operation; evidence: string },
): void {
  const item = (object.read?.match ? undefined : object.read) ?? object.update;
  const identifiers = parametersIn(item?.operation.path ?? "").map((name) => item?.bindings.get(name) ?? name);
  const bindings = new Map(parametersIn(operation.path).map((name, at) => [name, identifiers[at] ?? name]));
  const job = jobOf(spec, { operation, bindings }, object.read?.operation);
  object.delete = { operation, bindings, job: job?.value };
  object.sharesDelete = true;
  const found = { rule: "shared-delete", confidence: "guess", evidence, pointer: operation.pointer } as const;
  object.decisions = withDecisions(object.decisions, [
    ...ruled("delete", { ...found, value: operation.id }),
    ...ruled("delete.job", jobInference(job)),
    ...ruled("kind", object.kind === "owned" ? undefined : { ...found, value: "owned" }),
  ]);
  // Without its delete, what is put under a name looked like a setting.
  object.kind = "owned";
}

function consider(spec: Spec, rule: Rule, proposal: Proposal, found: FoundObjects): void {
  const { objects, owners } = found;
  const [create] = proposal.creates;
  const owner = owners.get(create);
  const writes = [...proposal.creates, proposal.update, proposal.delete].filter((write) => write !== undefined);
  if (owner) {
    const address = (owner.delete ?? owner.read ?? owner.creates[0]).operation.path;
    const why = `the objects that ${create.id} creates are managed at ${address} instead`;
    for (const write of writes) if (!owners.has(write)) turnDown(found, rule, reject(write, why));
    return;
  }
  const { object, failedReads, why } = fit(spec, proposal);
  if (!object) {
    for (const write of new Set(writes)) turnDown(found, rule, reject(write, asSkipReason(write.id, why)));
    return;
  }
  const calls = callDecisions(routesOf(spec), rule.name, proposal, object, failedReads);
  object.decisions.unshift(...calls);
  if (proposal.ambiguity) object.ambiguities.push(proposal.ambiguity);
  objects.push(object);
  const steps = stepsOf(object).filter((step) => !step.match);
  for (const operation of [...steps.map((step) => step.operation), ...(proposal.covers ?? [])]) {
    if (!owners.has(operation)) owners.set(operation, object);
  }
}

type Fit = { failedReads: PassedOver[] } & ({ object: ApiObject; why?: never } | { object?: never; why: string });

/** The object with the first of its reads that works, or why there is none. */
function fit(spec: Spec, proposal: Proposal): Fit {
  const failedReads: PassedOver[] = [];
  const step = (operation: Operation | undefined) => operation && { operation };
  const [first, ...others] = proposal.creates;
  const reads: (Operation | undefined)[] = [...new Set(proposal.reads.filter(Boolean))];
  if (!proposal.needsRead) reads.push(undefined);
  let reason: string | undefined;
  for (const read of reads) {
    try {
      const object = describeObject(spec, {
        name: "",
        kind: proposal.kind,
        creates: [{ operation: first }, ...others.map((operation) => ({ operation }))],
        read: step(read),
        update: step(proposal.update),
        delete: step(proposal.delete),
      });
      return { object, failedReads };
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      // An object is not quietly left without the read that the spec means it to have.
      if (read && obstacleTo(read, true)) return { why: error.message, failedReads };
      if (read) failedReads.push(reject(read, error.message));
      reason = read && reason ? reason : error.message;
    }
  }
  reason ??= `no operation reads the result of ${first.id}, so a provider could not detect drift`;
  return { why: reason, failedReads };
}
