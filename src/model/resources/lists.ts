// The lists that hold a resource's objects. They confirm that one is gone, so they must leave none out.

import { listIn } from "../../discover/bodies/envelopes.js";
import { areAlike, fieldNamed, isUntyped, schemaAt } from "../../discover/bodies/fields.js";
import { pagingOf } from "../../discover/bodies/paging.js";
import type { ApiObject, Identifier, Step } from "../../discover/findings.js";
import { whyActs } from "../../discover/hazards/acting.js";
import { wideningOf } from "../../discover/hazards/widening.js";
import { pathSlots } from "../../discover/keys/slots.js";
import { obstacleTo } from "../../discover/obstacles.js";
import { argumentsIn, argumentsOf, hasKeyInArguments, readsByPost, relativesOf } from "../../discover/procedures.js";
import {
  collectionOf,
  endsInParameter,
  routesOf,
  segmentsOf,
  startsWith,
  variantOf,
  withoutSpelledCreate,
} from "../../discover/routes.js";
import { hasUnknownPages } from "../../discover/rules/procedures.js";
import { stepsOf } from "../../discover/steps.js";
import type { Operation, Schema, Spec } from "../../load/spec.js";
import { compareText } from "../../shared/order.js";
import { flat } from "../../vocabulary/words.js";
import type { Call, Param, Resource } from "../provider-model.js";
import { callOf, type Wiring } from "./calls.js";
import { looseParameters, needsValue, parametersOf, withDefaultsOf } from "./parameters.js";
import { locationOf } from "./styles.js";

/** The lists of a resource's objects, with its own attributes for their parameters. */
export function listsOf(
  spec: Spec,
  { finding, read, attributes }: Resource,
  wiring: Wiring,
  stated?: Operation[],
): Call[] {
  if (!read || read.exclusive || (finding.kind === "singleton" && !read.match)) return [];
  const operations =
    stated ??
    (read.match && finding.read && !hasKeyInArguments(finding)
      ? [finding.read.operation]
      : collectionReads(spec, finding));
  return [...new Set(operations)].flatMap((operation) => {
    if (operation === finding.read?.operation) return read.match ? withoutKeyFilter(read, finding.read, finding) : [];
    const isRead =
      operation.method === "GET" ? !obstacleTo(operation, true) : readsByPost(operation) && !obstacleTo(operation);
    const isUsable = isRead && !whyActs(spec, operation);
    const step = isUsable ? listStep(finding, operation) : undefined;
    if (!step) return [];
    const call = withDefaultsOf(read, callOf(step, "read", wiring));
    // A parameter that the list cannot do without is filled as the read fills it.
    const needed = looseParameters(step, wiring.providerParameters).filter((one) =>
      needsValue(one, wiring.providerParameters),
    );
    const supplied = needed.flatMap(({ name, in: place }): Param | never[] => {
      const own =
        hasKeyInArguments(finding) && attributes.find(({ wire, is }) => is.has("Required") && wire.join() === name);
      const from = read.params.find((param) => param.name === name) ?? (own && { name, from: own.name });
      return from ? { ...from, in: locationOf(place) } : [];
    });
    if (supplied.length < needed.length) return [];
    return widest({ ...call, params: [...call.params, ...supplied] }, step, finding);
  });
}

/** A search as the list of all the objects, unless it cannot be made without the key of one. */
function withoutKeyFilter(read: Call, step: Step, { identifiers }: ApiObject): Call | never[] {
  const filters = parametersOf(step).filter(({ name }) =>
    identifiers.some((one) => one.isArgument && one.role === "key" && one.name === step.bindings.get(name)),
  );
  // What such a call gives with no key at all need not be every object.
  if (filters.some(({ required, schema }) => required || schema.type === "array")) return [];
  const params = read.params.filter(({ name }) => !filters.some((one) => one.name === name));
  return { ...read, params, match: undefined };
}

/** The GETs at an object's collections that answer with a list, the shortest path first. */
function collectionReads(spec: Spec, finding: ApiObject): Operation[] {
  if (hasKeyInArguments(finding)) {
    const reads = relativesOf(spec, finding.creates[0].operation, "read");
    return reads.filter((one) => listIn(one) && !hasUnknownPages(one));
  }
  const routes = routesOf(spec);
  const homes = [...finding.creates, finding.read].flatMap((step) => step?.operation ?? []);
  const operations = homes.flatMap((home) => {
    const above = isScope(finding, home) ? segmentsOf(home) : withoutSpelledCreate(collectionOf(segmentsOf(home)));
    const addresses = [above, ...["list", "all"].map((shape) => [...above, { shape, parameters: [] }])];
    const lists = addresses.map((address) => routes.at(address, variantOf(home))?.methods.get("GET"));
    // The list of every variant would pass the other kinds off as this one.
    return lists.find((list) => list && listIn(list) && variantOf(list) === variantOf(home)) ?? [];
  });
  return operations.sort((a, b) => a.path.length - b.path.length || compareText(a.id, b.id));
}

/** The call is at the collection, though its path ends in a parameter, as `/flags/{project}` does. */
function isScope({ creates: [create], identifiers }: ApiObject, operation: Operation): boolean {
  const [own, theirs] = [segmentsOf(create.operation), segmentsOf(operation)];
  const last = create.bindings.get(own.at(-1)?.parameters[0] ?? "");
  const isParent = identifiers.some(({ name, role }) => name === last && role === "parent");
  return isParent && own.length === theirs.length && startsWith(theirs, own);
}

function listStep(object: ApiObject, operation: Operation): Step | undefined {
  const list = listIn(operation);
  const keys = object.identifiers.filter(({ role }) => role === "key");
  if (!list || (endsInParameter(segmentsOf(operation)) && !isScope(object, operation))) return undefined;
  const isSame =
    object.kind === "owned" && (areAlike(object.read?.response?.schema, list.schema) || isUntyped(list.schema));
  if (!isSame && (keys.length === 0 || !keys.every((key) => holds(list.schema, key)))) return undefined;

  const steps = stepsOf(object);
  const bindings = new Map<string, string>();
  for (const { uses } of pathSlots([...steps.map((step) => step.operation), operation])) {
    const parameter = uses.get(operation);
    if (parameter === undefined) continue;
    const identifier = steps.map((step) => step.bindings.get(uses.get(step.operation) ?? "")).find(Boolean);
    if (identifier === undefined) return undefined;
    bindings.set(parameter, identifier);
  }
  for (const { name, in: place } of hasKeyInArguments(object) ? argumentsOf(operation) : []) {
    const parent = object.identifiers.find((one) => one.role === "parent" && flat(one.name) === flat(name));
    if (parent?.isArgument && (place === "query" || place === "body")) bindings.set(name, parent.name);
  }
  return {
    operation,
    bindings,
    ...argumentsIn(operation),
    response: { unwrap: list.place, schema: list.schema },
    paging: pagingOf(operation),
  };
}

function holds(element: Schema, { returned, sent, name }: Identifier): boolean {
  const place = returned ?? sent;
  return place ? place.length > 0 && schemaAt(element, place) !== undefined : fieldNamed(element, name) === name;
}

/** The call, asking also for what its list hides by default. What an attribute or a setting supplies stays. */
export function widest(call: Call, { operation }: Step, object: ApiObject, stated: object = {}): Call {
  const wider = wideningOf(operation, object).filter(
    ({ name }) =>
      !Object.hasOwn(stated, name) &&
      !call.params.some((param) => param.name === name && param.from && param.default === undefined),
  );
  const kept = call.params.filter((param) => !wider.some(({ name }) => name === param.name));
  return { ...call, params: [...kept, ...wider.map(({ name, value }) => ({ in: "Query" as const, name, value }))] };
}
