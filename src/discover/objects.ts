import type { Operation, Spec } from "../load/spec.js";
import { InputError } from "../shared/errors.js";
import { words } from "../vocabulary/words.js";
import { describeObject } from "./describe.js";
import type { ApiObject } from "./findings.js";
import { whyWithheld } from "./hazards/hazards.js";
import { jobOf } from "./jobs.js";
import { parametersIn, type Route, routesOf } from "./routes.js";
import { oppositeVerbs, removedFromCollection } from "./rules/add-and-remove.js";
import { chosenName } from "./rules/chosen-name.js";
import { collectionAndItem, createdElsewhere } from "./rules/collection.js";
import type { Context, Proposal, Rule } from "./rules/rule.js";
import { sharedDeleteOf } from "./rules/shared-delete.js";
import { getAndSet, listedSetting, singleton } from "./rules/singleton.js";
import { stepsOf } from "./steps.js";

/** The surest first: an operation belongs to the first object that takes it. */
const RULES: Rule[] = [
  collectionAndItem,
  createdElsewhere,
  oppositeVerbs,
  removedFromCollection,
  chosenName,
  singleton,
  listedSetting,
  getAndSet,
];

export interface FoundObjects {
  /** Not yet named. */
  objects: ApiObject[];
  /** The object that each write or item read belongs to, whether or not it is one of its steps. */
  owners: Map<Operation, ApiObject>;
  /** Why the object that an operation was proposed for does not stand. */
  rejections: Map<Operation, string>;
}

/** Runs every rule over the given routes. */
export function findObjects(spec: Spec, candidates: Route[]): FoundObjects {
  const found: FoundObjects = { objects: [], owners: new Map(), rejections: new Map() };
  const context: Context = {
    routes: routesOf(spec),
    free(route, method) {
      const operation = route?.methods.get(method);
      return operation && !found.owners.has(operation) ? operation : undefined;
    },
  };
  for (const rule of RULES) {
    for (const route of candidates) {
      for (const proposal of rule.propose(route, context)) {
        if (!found.owners.has(proposal.creates[0])) consider(spec, rule, proposal, found);
      }
    }
  }
  for (const [object, remove] of found.objects.map((one) => [one, sharedDeleteOf(spec, one, found.objects)] as const)) {
    if (remove) shareDelete(spec, object, remove);
  }
  for (const object of found.objects) object.withheld = whyWithheld(spec, object);
  return found;
}

/** The delete takes the values of the object's own address, in the same order. */
function shareDelete(spec: Spec, object: ApiObject, operation: Operation): void {
  const item = (object.read?.match ? undefined : object.read) ?? object.update;
  const identifiers = parametersIn(item?.operation.path ?? "").map((name) => item?.bindings.get(name) ?? name);
  const bindings = new Map(parametersIn(operation.path).map((name, at) => [name, identifiers[at] ?? name]));
  object.delete = { operation, bindings, job: jobOf(spec, { operation, bindings }, object.read?.operation) };
  object.sharesDelete = true;
  // Without its delete, what is put under a name looked like a setting.
  object.kind = "owned";
  object.evidence.push(`it shares ${operation.id} with the other kinds at that address`);
}

function consider(spec: Spec, rule: Rule, proposal: Proposal, { objects, owners, rejections }: FoundObjects): void {
  const object = fit(spec, proposal);
  if (typeof object === "string") {
    for (const operation of [...proposal.creates, proposal.update, proposal.delete]) {
      if (operation && !rejections.has(operation)) rejections.set(operation, object);
    }
    return;
  }
  // `new_name` is a field of the object only as its key's new value.
  object.fieldUpdates = object.fieldUpdates.filter(({ request }) =>
    [...(request?.schema.properties.keys() ?? [])].every(
      (field) => words(field)[0] !== "new" || object.identifiers.some(({ updated }) => updated === field),
    ),
  );
  object.rule = rule.name;
  object.evidence = [proposal.evidence];
  if (object.read?.match)
    object.evidence.push(`it is found in ${object.read.operation.id} by ${object.read.match.join(" and ")}`);
  if (proposal.ambiguity) object.ambiguities.push(proposal.ambiguity);
  objects.push(object);
  const steps = stepsOf(object).filter((step) => !step.match);
  for (const operation of [...steps.map((step) => step.operation), ...(proposal.covers ?? [])]) {
    if (!owners.has(operation)) owners.set(operation, object);
  }
}

/** The object with the first of its reads that works, or why there is none. */
function fit(spec: Spec, proposal: Proposal): ApiObject | string {
  const step = (operation: Operation | undefined) => operation && { operation };
  const [first, ...others] = proposal.creates;
  const reads: (Operation | undefined)[] = [...new Set(proposal.reads.filter(Boolean))];
  if (!proposal.needsRead) reads.push(undefined);
  let reason: string | undefined;
  for (const read of reads) {
    try {
      return describeObject(spec, {
        name: "",
        kind: proposal.kind,
        creates: [{ operation: first }, ...others.map((operation) => ({ operation }))],
        read: step(read),
        update: step(proposal.update),
        fieldUpdates: proposal.fieldUpdates?.map((operation) => ({ operation })),
        delete: step(proposal.delete),
      });
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      // An object is not quietly left without the read that the spec means it to have.
      if (error.message.includes("is broken in the spec")) return error.message;
      reason = read && reason ? reason : error.message;
    }
  }
  return reason ?? `nothing reads what ${first.id} does, so a provider could not tell whether it still holds`;
}
