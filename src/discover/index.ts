import type { Spec } from "../load/spec.js";
import { compareText } from "../shared/order.js";
import { singularWords } from "../vocabulary/words.js";
import { credentialCheckOf } from "./credential-check.js";
import { findDataSources } from "./data-sources.js";
import type { Discovery } from "./findings.js";
import { whyActs } from "./hazards/acting.js";
import { giveNames } from "./names.js";
import { COLLAPSED, collapsedNote, collapsedRoutes, unrelatedNote } from "./notes.js";
import { findObjects } from "./objects.js";
import { reasonToSkip } from "./reasons.js";
import { nounOf, routesOf, segmentsOf } from "./routes.js";
import { stepsOf } from "./steps.js";

export { describeObject, outlineOf } from "./describe.js";

/** Finds what a spec lets a provider manage or read, and says why the rest is left out. */
export function discover(spec: Spec): Discovery {
  const routes = routesOf(spec);
  const collapsed = collapsedRoutes(routes);
  const isCollapsed = (operation: Spec["operations"][number]) =>
    collapsed.size > 0 && collapsed.has(routes.of(operation));
  const found = findObjects(
    spec,
    routes.all.filter((route) => !collapsed.has(route)),
  );
  const { objects, owners } = found;

  const reads = spec.operations.filter((operation) => operation.method === "GET" && !owners.has(operation));
  const dataSources = findDataSources(reads, objects, isCollapsed);
  giveNames(routes, objects, dataSources);
  // What is not offered as a resource can still be read. It chooses its name last.
  const spare = objects.flatMap(({ id, withheld, read }) => {
    const isFree = withheld && read && !read.match && owners.get(read.operation)?.id === id;
    return isFree ? findDataSources([read.operation], [], isCollapsed).map((one) => ({ ...one, insteadOf: id })) : [];
  });
  if (spare.length > 0) giveNames(routes, [], spare, new Set([...objects, ...dataSources].map(({ name }) => name)));
  dataSources.push(...spare);
  for (const dataSource of dataSources) dataSource.acts = whyActs(spec, dataSource.read.operation);
  // The parent's noun is left out of names where nearly all paths share it, but a policy is nothing without it.
  for (const object of objects.filter(({ name }) => name === "iam_policy")) {
    const parent = singularWords(nounOf(segmentsOf(object.creates[0].operation).slice(0, -1)));
    const name = [...parent, object.name].join("_");
    if (![...objects, ...dataSources].some((other) => other.name === name)) object.name = name;
  }

  const used = new Set(
    [...objects.flatMap(stepsOf), ...dataSources.map(({ read }) => read)].map((step) => step.operation),
  );
  const skipped = spec.operations
    .filter((operation) => !used.has(operation))
    .map((operation) => ({
      operation: operation.id,
      reason: isCollapsed(operation) && operation.method !== "GET" ? COLLAPSED : reasonToSkip(operation, routes, found),
    }));
  return {
    objects: objects.sort((a, b) => compareText(a.name, b.name)),
    dataSources: dataSources.sort((a, b) => compareText(a.name, b.name)),
    skipped,
    rejections: [],
    ...credentialCheckOf(spec),
    notes: [...collapsedNote(collapsed), ...unrelatedNote(spec, objects)],
  };
}
