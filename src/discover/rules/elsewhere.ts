// Objects whose create is not at the collection of their item's path.
import type { Operation, Schema } from "../../load/spec.js";
import { flat, stem } from "../../vocabulary/words.js";
import { elementSentBy, listIn, objectIn, objectSentBy } from "../bodies/envelopes.js";
import { areAlike, fieldsOf, hasFields, requestOf, sharedFields } from "../bodies/fields.js";
import { listedKeysOf } from "../keys/arguments.js";
import { isIdLike, subjectOf } from "../keys/keys.js";
import { whyOwnKind } from "../keys/own-kind.js";
import { positionsIn, trailingParameters } from "../keys/slots.js";
import {
  collectionOf,
  endsInParameter,
  isFixed,
  isKeyLabel,
  isVersion,
  nounOf,
  type Route,
  type Routes,
  type Segment,
  segmentsOf,
  startsWith,
  versionOf,
} from "../routes.js";
import { hasParentsOf, itemsOf, namesakes, otherParents, writesAt } from "./items.js";
import { type Context, type PassedOver, type Proposal, type Rule, reject } from "./rule.js";

/** `POST /orgs/{org}/teams` with `/teams/{id}`, or `POST /teams` with `/team/{id}`: the item has the create's noun. */
export const createdElsewhere: Rule = {
  name: "created-elsewhere",
  propose(route, context) {
    const create = context.free(route, "POST");
    if (!create || create.deprecated || endsInParameter(route.segments) || !hasFields(requestOf(create)?.schema))
      return [];
    const { routes } = context;
    const above = routes.at(route.segments.slice(0, -1));
    const parent = above && whyOwnKind(routes, create, above) ? [above] : [];
    const items = namesakes(routes, nounOf(route.segments), route.segments).filter(
      (item) => endsInParameter(item.segments) && item !== above && !isOtherVersion(routes, route, item),
    );
    const isNear = (item: Route) => Number(item === nearestItem(routes, route));
    return [...items.sort((a, b) => isNear(b) - isNear(a)), ...parent].flatMap((item): (Proposal | PassedOver)[] => {
      const read = context.free(item, "GET");
      const address = read ?? (item.methods.has("GET") ? undefined : item.methods.get("DELETE"));
      if (!address || !hasParentsOf(address, create)) return [];
      const evidence =
        whyOwnKind(routes, create, item) ??
        (read && showsWhatIsMade(read, create) ? `${create.id} creates what ${read.id} returns` : undefined) ??
        whyOnlyMaker(context, route, item, address);
      if (!evidence) return [];

      const [first = create, ...others] = [create, ...otherCreates(context, create, read)].sort(
        (a, b) => positionsIn(a).length - positionsIn(b).length || a.path.length - b.path.length,
      );
      // With no read of its own, what each parent lists is an object by itself, and they share the item's calls.
      const shared: Context = {
        ...context,
        free: (at, method) => (at === item ? at.methods.get(method) : context.free(at, method)),
      };
      const writes = writesAt(read ? context : shared, item, first, read);
      if (!writes.delete && !writes.update)
        return [
          reject(create, `${address.id} returns what it creates, but no operation at that path updates or deletes it`),
        ];
      const reads = read ? [read] : [route, routes.at(collectionOf(item.segments))].map((at) => at?.methods.get("GET"));
      return [
        {
          kind: "owned",
          creates: distinct(first, others),
          reads,
          needsRead: true,
          ...writes,
          evidence: first === create ? evidence : `${first.id} creates what ${address.id} returns`,
        },
      ];
    });
  },
};

function showsWhatIsMade(read: Operation, create: Operation): boolean {
  const [made, sent, shown] = [objectIn(create)?.schema, objectSentBy(create)?.schema, objectIn(read)?.schema];
  const showsSent = sharedFields(sent, shown).length >= Math.max(0.7 * fieldsOf(sent).size, 1);
  return areAlike(made, shown) || (fieldsOf(made).size <= 3 && showsSent);
}

/** The two are in different versions of an API that has several. */
function isOtherVersion(routes: Routes, route: Route, item: Route): boolean {
  const [ours, theirs] = [versionOf(route.segments), versionOf(item.segments)];
  return ours !== theirs && [route, item].some(({ segments }) => routes.isVersionedApart(segments));
}

const namesIn = (segments: readonly Segment[]) =>
  segments
    .filter((one, at) => isFixed(one) && !isVersion(one.shape) && !isKeyLabel(segments, at))
    .map(({ shape }) => stem(shape));

/** The item whose path is a collection's but for some parents, a prefix or the number of its noun. Of two, the closer. */
function nearestItem(routes: Routes, route: Route): Route | undefined {
  const ours = namesIn(route.segments);
  const [best, next] = namesakes(routes, nounOf(route.segments), route.segments)
    .filter(({ segments, methods }) => endsInParameter(segments) && methods.has("DELETE"))
    .flatMap((item) => {
      const theirs = namesIn(item.segments);
      const isWithin = theirs.every((name) => ours.includes(name)) || ours.every((name) => theirs.includes(name));
      return isWithin && theirs.length <= ours.length + 1 ? { item, apart: Math.abs(theirs.length - ours.length) } : [];
    })
    .sort((a, b) => a.apart - b.apart);
  return best && best.apart !== next?.apart ? best.item : undefined;
}

/** Nothing else makes the item, nothing else addresses what the create makes, and their fields do not speak against it. */
function whyOnlyMaker(context: Context, route: Route, item: Route, address: Operation): string | undefined {
  const { routes } = context;
  const create = route.methods.get("POST") as Operation;
  if (item !== nearestItem(routes, route) || route.methods.has("DELETE")) return undefined;
  if (routes.at(collectionOf(item.segments))?.methods.has("POST")) return undefined;

  const read = item.methods.get("GET");
  const update = ["PATCH", "PUT", "POST"].map((method) => item.methods.get(method)).find(Boolean);
  const views = [objectIn(read), objectIn(update), objectSentBy(update)].map((one) => one?.schema).filter(hasFields);
  const sent = objectSentBy(create, views[0])?.schema;
  if (mayLink(sent, nounOf(route.segments))) return undefined;
  const answers = [objectIn(create, views[0])?.schema, listIn(route.methods.get("GET"))?.schema];
  const fits = (view: Schema | undefined) =>
    areAlike(answers[0], view) ||
    sharedFields(sent, view).length * 2 >= Math.min(fieldsOf(sent).size, fieldsOf(view).size);
  // Where the item says nothing of itself, the create must at least answer with more than it was sent.
  const isNew = answers.some((answer) => fieldsOf(answer).has("id") && sharedFields(sent, answer).length > 0);
  return (views.length > 0 ? views.some(fits) : isNew)
    ? `${address.path} is named like ${create.id}, and no other operation creates the objects at that path`
    : undefined;
}

/** A body that only picks out something that exists adds it to a parent, and the item's delete would end the thing itself. */
function mayLink(sent: Schema | undefined, noun: string): boolean {
  const names = [...fieldsOf(sent).keys()];
  const picksIt = (name: string) =>
    isIdLike(name) && (subjectOf(name) === stem(noun) || (subjectOf(name) === "" && sent?.required.has(name)));
  const isReference = (name: string) =>
    isIdLike(stem(name) === flat(name) ? name : name.slice(0, -1)) ||
    /^(email|login|username|role)s?$/.test(flat(name));
  return names.every(isReference) || [...(sent?.required ?? [])].some(picksIt);
}

/** Creates for the same object under other parents. Each must differ in its parameters, which choose among them. */
function otherCreates(context: Context, create: Operation, read: Operation | undefined): Operation[] {
  if (!read || !endsInParameter(segmentsOf(read))) return [];
  const { routes } = context;
  const shown = objectIn(read)?.schema;
  const item = routes.of(read);
  return [
    ...new Set([...namesakes(routes, nounOf(item.segments), item.segments), ...routes.below(item.segments)]),
  ].flatMap((route) => {
    const other = context.free(route, "POST");
    if (!other || other === create || other.deprecated || route.variant || endsInParameter(route.segments)) return [];
    if (routes.at(route.segments.slice(0, -1)) === item) return whyOwnKind(routes, other, item) ? other : [];
    const isNamesake = stem(nounOf(route.segments)) === stem(nounOf(item.segments));
    const fits =
      isNamesake &&
      areAlike(objectIn(other)?.schema, shown) &&
      itemsOf(context, route).length === 0 &&
      otherParents(read, other).length === 0 &&
      !isOtherVersion(routes, route, item);
    return fits && hasFields(requestOf(other)?.schema) ? other : [];
  });
}

function distinct(first: Operation, others: Operation[]): Proposal["creates"] {
  const parents = (create: Operation) =>
    positionsIn(create)
      .map(({ fullName }) => fullName)
      .join();
  const seen = new Set([parents(first)]);
  return [first, ...others.filter((other) => !seen.has(parents(other)) && seen.add(parents(other)))];
}

/** A create with the others that make what `read` shows. */
export function createsOf(context: Context, create: Operation, read: Operation | undefined): Proposal["creates"] {
  return distinct(create, otherCreates(context, create, read));
}

/** `DELETE /hosts/{host_id}/ips/{address}` for `POST /ips`, which must be given a `host_id`. */
export function deleteUnderParent(
  { routes }: Context,
  create: Operation,
  read: Operation | undefined,
): Pick<Proposal, "delete" | "deleteEvidence"> | undefined {
  if (!read) return undefined;
  const segments = segmentsOf(read);
  const remove = namesakes(routes, nounOf(segments), segments)
    .filter(({ methods }) => areAlike(objectIn(methods.get("GET"))?.schema, objectIn(read)?.schema))
    .flatMap(({ methods }) => methods.get("DELETE") ?? [])
    .find(
      (one) =>
        trailingParameters(one).join() === trailingParameters(read).join() &&
        otherParents(one, create).length > 0 &&
        hasParentsOf(one, create),
    );
  return (
    remove && {
      delete: remove,
      deleteEvidence: `${remove.path} returns the same object, under the parent that ${create.id} is given`,
    }
  );
}

/** `DELETE /things` or `POST /things/delete` with a list of ids, for an item that has no delete of its own. */
export function deleteByList(
  context: Context,
  create: Operation,
  read: Operation | undefined,
): Pick<Proposal, "delete" | "deleteEvidence"> | undefined {
  const [key, ...others] = read ? trailingParameters(read) : [];
  // What is added as a list and removed as one is a link.
  if (!read || !key || others.length > 0 || elementSentBy(create)) return undefined;
  const { routes } = context;
  const collection = collectionOf(segmentsOf(read));
  const beside = routes
    .named(nounOf(collection))
    .filter(({ segments }) => segments.length === collection.length && startsWith(segments, collection.slice(0, -1)));
  const spelled = routes.at([...collection, { shape: "delete", parameters: [] }]);
  const remove = [...beside, spelled]
    .flatMap(
      (route) => context.free(route, "DELETE") ?? context.free(route === spelled ? route : undefined, "POST") ?? [],
    )
    .find((one) => listedKeysOf(one, key));
  return remove
    ? {
        delete: remove,
        deleteEvidence: `${remove.id} takes a list of keys, and the provider sends only this object's key`,
      }
    : undefined;
}
