import type { Operation } from "../../load/spec.js";
import { isVerb, setOf, singular, words } from "../../vocabulary/words.js";
import { elementSentBy, objectIn, objectSentBy } from "../bodies/envelopes.js";
import { answersWith, areAlike, fieldsOf, hasFields, isScalar, requestOf, sharedFields } from "../bodies/fields.js";
import { isIdLike } from "../keys/keys.js";
import { isAddressedBy, pathSlots, positionsIn, trailingParameters } from "../keys/slots.js";
import {
  endsInParameter,
  isFixed,
  isKeyLabel,
  nounIndex,
  nounOf,
  type Route,
  type Segment,
  segmentsOf,
  startsWith,
} from "../routes.js";
import { callAt, indirectReads, namesakes, writesAt } from "./items.js";
import { type Context, type PassedOver, type Proposal, type Rule, reject, unlessNamed } from "./rule.js";
import { saysCreate, updateInstead } from "./updates.js";

/** Things that happen. With no update and no delete they are a record of a verb. */
const EVENTS = setOf(`action attempt batch build check delivery deployment dispatch event execution export import
  invocation job log migration operation query report request run scan search task test validation`);

/** The collection that a POST adds to: its own path, or the one above `/new` or `/create`. */
function collectionAt({ segments }: Route): Segment[] {
  return segments.length > 1 && /^(new|create)$/i.test(segments.at(-1)?.shape ?? "") ? segments.slice(0, -1) : segments;
}

/** The routes that address one element of a collection, the most complete first. */
function itemsOf(context: Context, route: Route): Route[] {
  const collection = collectionAt(route);
  const isItem = ({ segments }: Route) => {
    const rest = segments.slice(collection.length);
    const isLabelled = isKeyLabel(segments, collection.length) || collection !== route.segments;
    return endsInParameter(rest) && (isLabelled || !rest.some(isFixed));
  };
  const shapes = new Map(
    context.routes
      .below(collection)
      .filter(isItem)
      .map((item) => [item.shape, item.segments]),
  );
  const worth = ({ methods }: Route) =>
    [...methods.values()].reduce(
      (sum, { method, deprecated }) => sum + (method === "DELETE" ? 3 : 2) / (deprecated ? 4 : 1),
      0,
    );
  return [...shapes.values()]
    .flatMap((segments) => context.routes.at(segments, route.variant) ?? [])
    .sort((a, b) => worth(b) - worth(a) || a.segments.length - b.segments.length);
}

function whyEvent(route: Route): string | false {
  const noun = nounOf(collectionAt(route));
  const isEvent = isVerb(noun) || EVENTS.has(singular(words(noun).at(-1) ?? ""));
  return isEvent && `its name, "${noun}", suggests an event, and nothing updates or deletes what it makes`;
}

/** The request is no more than references to things that exist. */
function onlyRefers(create: Operation, item: Route): boolean {
  const element = elementSentBy(create)?.schema;
  const shown = objectIn(item.methods.get("GET") ?? create)?.schema;
  if (element) return sharedFields(requestOf(create)?.schema, shown).length === 0;
  const sent = objectSentBy(create)?.schema;
  if (!sent || ["PUT", "PATCH", "POST"].some((method) => item.methods.has(method))) return false;
  if (sent.type === "string") return sent.format !== "binary";
  const needed = sent.required.has("id") ? [...sent.required] : [...fieldsOf(sent).keys()];
  return needed.includes("id") && needed.every((name) => name === "id" || name === "type");
}

/** Creates for the same object under other parents. Each must differ in its parameters, which choose among them. */
function otherCreates(context: Context, create: Operation, read: Operation | undefined): Operation[] {
  if (!read || !endsInParameter(segmentsOf(read))) return [];
  const shown = objectIn(read)?.schema;
  const segments = segmentsOf(read);
  return namesakes(context.routes, nounOf(segments), segments).flatMap((route) => {
    const other = context.free(route, "POST");
    if (!other || other === create || other.deprecated || route.variant || endsInParameter(route.segments)) return [];
    const fits =
      areAlike(objectIn(other)?.schema, shown) && itemsOf(context, route).length === 0 && hasParentsOf(read, other);
    return fits && hasFields(requestOf(other)?.schema) ? [other] : [];
  });
}

/** Every parent in the read's path is in the create's too, or the read would be of some other thing's element. */
function hasParentsOf(read: Operation, create: Operation): boolean {
  const own = trailingParameters(read);
  return pathSlots([create, read]).every(({ uses }) => uses.has(create) || own.includes(uses.get(read) ?? ""));
}

function distinct(first: Operation, others: Operation[]): Proposal["creates"] {
  const parents = (create: Operation) =>
    positionsIn(create)
      .map(({ fullName }) => fullName)
      .join();
  const seen = new Set([parents(first)]);
  return [first, ...others.filter((other) => !seen.has(parents(other)) && seen.add(parents(other)))];
}

/** `POST /things` with `/things/{id}`. */
export const collectionAndItem: Rule = {
  name: "collection-and-item",
  propose(route, context) {
    const create = context.free(route, "POST");
    if (!create) return [];
    const items = itemsOf(context, route);
    return items.flatMap((item) => {
      const direct = callAt(context, item, "GET");
      const address = direct ?? [...item.methods.values()][0];
      // A POST at the item too means that the item is made there, and this call does something else.
      const madeAtItem = item.methods.has("POST") && item.methods.has("PUT");
      if (!address || (endsInParameter(route.segments) && item.methods.has("PUT"))) return [];
      if (madeAtItem && elementSentBy(create) === undefined && !hasFields(objectIn(create)?.schema))
        return reject(create, `it answers with no object, and ${address.path} has a POST of its own to make one`);
      const reads = direct ? [direct] : indirectReads(context, item, create, address);
      const read = reads.find(
        (each) =>
          each && endsInParameter(segmentsOf(each)) && nounOf(segmentsOf(each)) !== nounOf(route.segments.slice(0, -1)),
      );
      // Where the item's own calls are deprecated, those beside the read have taken their place.
      const home = read && address.deprecated && !read.deprecated ? context.routes.of(read) : item;
      const besideRead =
        read && !direct ? ["PATCH", "PUT"].map((method) => context.free(context.routes.of(read), method)) : [];
      const isOwnRead = read !== undefined && !startsWith(route.segments, segmentsOf(read));
      const writes = writesAt(context, home, create, read, [
        updateAtCollection(context, route),
        ...(isOwnRead ? besideRead : []),
      ]);
      // The same object under its other keys.
      const aliases = items.filter(
        ({ segments }) =>
          segments.filter((each) => !isFixed(each)).length === item.segments.filter((each) => !isFixed(each)).length,
      );
      writes.covers.push(
        ...aliases.flatMap((alias) => ["PUT", "PATCH"].flatMap((method) => context.free(alias, method) ?? [])),
      );
      const isUnchanging = !writes.delete && !writes.update;
      if (isUnchanging && !direct)
        return reject(create, `${address.path} has no GET, no DELETE and no write that will do as an update`);
      if (isUnchanging && !requestOf(create))
        return reject(create, "it takes no JSON or form, and nothing updates or deletes what it makes");
      if (!writes.delete && !direct && !saysCreate(create) && !answersWith(create, "201"))
        return reject(create, `it does not say that it creates, and ${address.path} has no read or delete`);
      const kind = onlyRefers(create, item) ? "association" : "owned";
      const element = kind === "association" ? elementSentBy(create)?.schema : undefined;
      if (element && !isScalar(element) && ![...element.required].some(isIdLike))
        return reject(create, "it takes a list of whole objects, and a resource is one object with one key");
      if (element && !writes.delete)
        return reject(create, `it takes a list, and ${address.path} has no delete for one element`);
      const proposal: Proposal = {
        kind,
        creates: distinct(create, otherCreates(context, create, read)),
        reads,
        needsRead: !writes.delete || direct !== undefined,
        ...writes,
        ...(element && {
          ...updateInstead(writes, undefined, "it is only an element of a list of references"),
          fieldUpdates: [],
          otherFieldUpdates: [],
        }),
        evidence: `${create.id} adds to a collection whose items are at ${address.path}`,
        kindEvidence: kind === "association" ? `${create.id} takes only references to things that exist` : undefined,
      };
      return unlessNamed(proposal, isUnchanging && whyEvent(route));
    });
  },
};

/** `PUT /things` with one whole object, whose id says which. */
function updateAtCollection(context: Context, route: Route): Operation | undefined {
  const update = context.free(route, "PUT");
  if (!update) return undefined;
  const hasOwnUpdate = itemsOf(context, route).some(({ methods }) => methods.has("PUT") || methods.has("PATCH"));
  return !hasOwnUpdate && fieldsOf(objectSentBy(update)?.schema).get("id")?.readOnly === false ? update : undefined;
}

/** `POST /orgs/{org}/teams` with `/teams/{id}`: the item has the create's noun and shows what the create answers. */
export const createdElsewhere: Rule = {
  name: "created-elsewhere",
  propose(route, context) {
    const create = context.free(route, "POST");
    if (!create || create.deprecated || endsInParameter(route.segments) || !hasFields(requestOf(create)?.schema))
      return [];
    const [made, sent] = [objectIn(create)?.schema, objectSentBy(create)?.schema];
    return namesakes(context.routes, nounOf(route.segments), route.segments).flatMap(
      (item): (Proposal | PassedOver)[] => {
        const read = context.free(item, "GET");
        if (!read || !endsInParameter(item.segments) || !hasParentsOf(read, create)) return [];
        if (isAddressedBy(read, [create]) || nounIndex(item.segments) < 0) return [];
        const shown = objectIn(read)?.schema;
        const showsSent = sharedFields(sent, shown).length >= Math.max(0.7 * fieldsOf(sent).size, 1);
        if (!areAlike(made, shown) && (fieldsOf(made).size > 3 || !showsSent)) return [];
        const [first = create, ...others] = [create, ...otherCreates(context, create, read)].sort(
          (a, b) => positionsIn(a).length - positionsIn(b).length || a.path.length - b.path.length,
        );
        const writes = writesAt(context, item, first, read);
        if (!writes.delete && !writes.update)
          return [reject(create, `${read.id} shows what it makes, but nothing there updates or deletes that`)];
        const evidence = `${first.id} makes what ${read.id} shows`;
        return [
          { kind: "owned", creates: distinct(first, others), reads: [read], needsRead: true, ...writes, evidence },
        ];
      },
    );
  },
};
