import type { Spec } from "../load/spec.js";
import type { Rejection } from "../shared/decision.js";
import { compareText } from "../shared/order.js";
import { listIn } from "./bodies/envelopes.js";
import { passedOverBy } from "./call-decisions.js";
import { clarifyNames } from "./clearer-names.js";
import { credentialCheckOf } from "./credential-check.js";
import { findDataSources } from "./data-sources.js";
import { inferenceOf, operationsOf, ruled, withDecisions } from "./decisions.js";
import type { ApiObject, Discovery, FoundDataSource } from "./findings.js";
import { whyActs } from "./hazards/acting.js";
import { whyWithheld } from "./hazards/hazards.js";
import { nameManifests, olderVersions, viewsOfManifests } from "./manifests.js";
import { giveNames } from "./names.js";
import { collapsedNote, collapsedRoutes, unrelatedNote } from "./notes.js";
import { findObjects } from "./objects.js";
import { readsByPost } from "./procedures.js";
import { reasonToSkip } from "./reasons.js";
import { asSkipReason, distinct, refusals } from "./rejections.js";
import { routesOf } from "./routes.js";
import { policyName } from "./rules/access-policy.js";
import { hasUnknownPages } from "./rules/procedures.js";
import { stepsOf } from "./steps.js";
import { unsuitedAmong } from "./unsuited.js";

export { describeObject, outlineOf } from "./describe.js";

/** Finds what a spec lets a provider manage or read, and says why the rest is left out. See `findObjects` for `confirmed`. */
export function discover(spec: Spec, confirmed: ReadonlySet<string> = new Set()): Discovery {
  const routes = routesOf(spec);
  const collapsed = collapsedRoutes(routes);
  const isCollapsed = (operation: Spec["operations"][number]) =>
    collapsed.size > 0 && collapsed.has(routes.of(operation));
  const found = findObjects(
    spec,
    routes.all.filter((route) => !collapsed.has(route)),
    confirmed,
  );
  const { owners } = found;
  const views = viewsOfManifests(routes, found.objects);
  const objects = found.objects.filter(({ creates }) => !views.has(creates[0].operation));
  const older = olderVersions(objects);
  const vetoes: Rejection[] = [...views.values()];
  for (const object of objects) {
    const newer = older.get(object);
    const hazard = newer ? { rule: "older-version", why: newer } : whyWithheld(spec, object);
    if (!hazard) continue;
    object.withheld = hazard.why;
    for (const operation of new Set(operationsOf(stepsOf(object))))
      vetoes.push({ rule: hazard.rule, operation, why: asSkipReason(operation, hazard.why) });
  }

  const reads = spec.operations.filter(
    (one) =>
      (one.method === "GET" || (readsByPost(one) && listIn(one) && !hasUnknownPages(one))) &&
      !owners.has(one) &&
      !views.has(one),
  );
  const dataSources = findDataSources(routes, reads, objects, isCollapsed);
  const taken = nameManifests(objects, dataSources);
  const isUnnamed = ({ decisions }: ApiObject | FoundDataSource) => !inferenceOf(decisions, "name");
  const namings = giveNames(routes, objects.filter(isUnnamed), dataSources.filter(isUnnamed), taken);
  // What is not offered as a resource can still be read. It chooses its name last.
  const spare = objects.flatMap(({ id, withheld, read }) => {
    const isFree = withheld && read?.operation.method === "GET" && !read.match && owners.get(read.operation)?.id === id;
    return isFree
      ? findDataSources(routes, [read.operation], [], isCollapsed).map((one) => ({ ...one, insteadOf: id }))
      : [];
  });
  const given = new Set([...objects, ...dataSources].map(({ name }) => name));
  for (const [named, naming] of spare.length > 0 ? giveNames(routes, [], spare, given) : []) namings.set(named, naming);
  dataSources.push(...spare);
  for (const dataSource of dataSources) {
    const { id: operation, read } = dataSource;
    dataSource.acts = whyActs(spec, read.operation);
    if (dataSource.acts) vetoes.push({ rule: "get-acts", operation, why: asSkipReason(operation, dataSource.acts) });
  }
  for (const object of objects) {
    const name = policyName(object);
    if (!name || [...objects, ...dataSources].some((other) => other.name === name.value)) continue;
    object.name = name.value;
    object.decisions = withDecisions(object.decisions, ruled("name", name));
  }
  clarifyNames(routes, spec.title, [...objects, ...dataSources], namings);
  for (const [object, reason] of unsuitedAmong(objects)) {
    object.unsuited = reason.why;
    vetoes.push({ ...reason, operation: object.id });
  }

  const used = new Set(
    [...objects.flatMap(stepsOf), ...dataSources.map(({ read }) => read)].map(
      ({ operation }) => operation.whole ?? operation,
    ),
  );
  const unused = spec.operations.filter((operation) => !used.has(operation));
  const viewed = new Set([...views.keys()].map(({ id }) => id));
  // An operation's first rejection is its reason, so what stands in the way of every rule comes first.
  const rejections = distinct([
    ...vetoes,
    ...refusals(unused, isCollapsed),
    ...objects.flatMap(passedOverBy),
    ...found.rejections.filter(({ operation }) => !viewed.has(operation)),
  ]);
  const firstReasons = new Map(rejections.toReversed().map(({ operation, why }) => [operation, why]));
  const skipped = unused.map((operation) => ({
    operation: operation.id,
    reason: firstReasons.get(operation.id) ?? reasonToSkip(operation, routes, found),
  }));
  return {
    objects: objects.sort((a, b) => compareText(a.name, b.name)),
    dataSources: dataSources.sort((a, b) => compareText(a.name, b.name)),
    skipped,
    rejections,
    ...credentialCheckOf(spec),
    notes: [...collapsedNote(collapsed), ...unrelatedNote(spec, objects)],
  };
}
