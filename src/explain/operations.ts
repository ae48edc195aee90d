import { objectSentBy } from "../discover/bodies/envelopes.js";
import type { Step } from "../discover/findings.js";
import { append, inAnyVersion, isFixed, nounOf, segmentsOf, shapeOf } from "../discover/routes.js";
import { stepsOf } from "../discover/steps.js";
import type { Operation } from "../load/spec.js";
import type { Call, ProviderModel } from "../model/provider-model.js";
import { membersOf } from "../model/schemas/shape.js";
import { memoizeWeakly } from "../shared/memoize.js";
import { singularWords } from "../vocabulary/words.js";
import { type AnyResource, type Context, dataSourcesOf, operationIn, resourcesOf } from "./context.js";
import type { ExplainedOperation, Use } from "./explanation.js";
import type { Site } from "./sites.js";

const skipReasons = memoizeWeakly(
  ({ skipped }: ProviderModel) => new Map(skipped.map(({ operation, reason }) => [operation, reason])),
);

export function explainOperation({ model, placeOf }: Context, operation: Operation): ExplainedOperation {
  const { id, operationId, pointer } = operation;
  const uses = usesIn(model).get(id) ?? [];
  const skipped = uses.length > 0 ? undefined : skipReasons(model).get(id);
  const at = placeOf?.(pointer);
  const decisions = model.routeDecisions.get(id)?.map(({ inferred, ...decision }) => ({
    ...decision,
    path: ["provider", "routes", id, decision.setting],
    inferred: inferred && { ...inferred, at },
  }));
  return { operation: id, operationId, at, uses, decisions, skipped };
}

/** What the provider calls each operation for. */
export const usesIn = memoizeWeakly((model: ProviderModel) => {
  const uses = new Map<string, Use[]>();
  const add = (of: Use["of"], name: string, role: Use["role"], calls: (Pick<Call, "operation"> | undefined)[]) => {
    const ids = calls.flatMap((call) => call?.operation ?? []);
    for (const id of new Set(ids.map((one) => operationIn(model, one)?.whole?.id ?? one)))
      uses.set(id, [...(uses.get(id) ?? []), { of, name, role }]);
  };
  const polled = ({ job }: Step) => job?.operation && { operation: job.operation.id };
  for (const { name, create, read, update, delete: remove, lists, finding } of resourcesOf(model)) {
    add("resource", name, "create", create);
    add("resource", name, "read", [read]);
    add("resource", name, "update", update);
    add("resource", name, "delete", [remove]);
    add("resource", name, "list", lists);
    add("resource", name, "poll", finding ? stepsOf(finding).map(polled) : []);
    add("data source", name, "read", [read]);
  }
  for (const { name, read, items } of dataSourcesOf(model)) add("data source", name, items ? "list" : "read", [read]);
  for (const { name, create, delete: remove } of model.ephemerals) {
    add("ephemeral resource", name, "create", create);
    add("ephemeral resource", name, "delete", [remove]);
  }
  for (const { name, create } of model.actions) add("action", name, "call", create);
  add("provider", model.name, "check", [model.check]);
  return uses;
});

/** By address, the writes that nothing uses at it or below it, with no further parameter. */
const unusedWrites = memoizeWeakly((model: ProviderModel) => {
  const byAddress = new Map<string, Operation[]>();
  for (const operation of model.spec.operations) {
    if (operation.method === "GET" || !skipReasons(model).has(operation.id)) continue;
    const segments = inAnyVersion(segmentsOf(operation));
    const shortest = segments.findLastIndex((one) => !isFixed(one)) + 1;
    for (let length = shortest; length <= segments.length; length++)
      append(byAddress, shapeOf(segments.slice(0, length)), operation);
  }
  return byAddress;
});

/** The writes that nothing uses, at the address of one of a resource's objects or below it, with no further parameter. */
export function unusedWritesTo(model: ProviderModel, resource: AnyResource): readonly Operation[] {
  const call = [resource.read, resource.delete, resource.update[0]].find((one) => one && !one.match);
  const item = operationIn(model, call?.operation);
  return (item && unusedWrites(model).get(shapeOf(inAnyVersion(segmentsOf(item))))) ?? [];
}

const CHECKS = /^(validate|verify|check|test|preview)$/;

/** The unused calls to an object that take a field which no update does, and that seem to be about that field. */
export function callsThatMayChange(model: ProviderModel, resource: AnyResource, { attribute, outer }: Site) {
  const { is, wire } = attribute;
  const [field = ""] = wire;
  if (outer.length > 0 || !is.has("CreateOnly") || is.has("URLOnly") || resource.keys.includes(attribute.name))
    return [];
  return unusedWritesTo(model, resource).filter((operation) => {
    const taken = membersOf(objectSentBy(operation)?.schema).get(field);
    const said = singularWords(nounOf(segmentsOf(operation)));
    if (
      operation.method === "DELETE" ||
      !taken ||
      taken.schema.enum?.length === 1 ||
      said.some((word) => CHECKS.test(word))
    )
      return false;
    // A POST is as often a verb that only happens to take a field of that name.
    return operation.method !== "POST" || singularWords(field).some((word) => said.includes(word));
  });
}
