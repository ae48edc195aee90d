import type { Operation } from "../../load/spec.js";
import { listIn, objectIn, objectSentBy } from "../bodies/envelopes.js";
import { answersWith, areAlike, fieldsOf, hasFields, sharedFields } from "../bodies/fields.js";
import { objectShownBy } from "../bodies/returned.js";
import { lacksBody, omittedBodyOf } from "../bodies/undeclared.js";
import { referenceIn } from "../keys/keys.js";
import { isAddressedBy, pathSlots, positionsIn, type Slot, trailingParameters } from "../keys/slots.js";
import {
  collectionOf,
  endsInParameter,
  isFixed,
  isKeyLabel,
  itemsBelow,
  nounOf,
  type Route,
  type Routes,
  type Segment,
  segmentsOf,
  withoutSpelledCreate,
} from "../routes.js";
import { keyInBodyOf, saysUpsert } from "../upserts.js";
import type { Context, Proposal } from "./rule.js";
import { chooseUpdate, saysCreate, updateInstead } from "./updates.js";

/** How many routes of one name are compared, so that a noun that all paths share costs no more than any other. */
const NAMESAKES = 64;

/** The routes that end in this noun, those that share the most of `near`'s path first. */
export function namesakes(routes: Routes, noun: string, near: readonly Segment[]): Route[] {
  return routes
    .named(noun)
    .slice(0, NAMESAKES)
    .map((route) => ({ route, common: near.findIndex(({ shape }, at) => route.segments[at]?.shape !== shape) }))
    .sort((a, b) => b.common - a.common || a.route.segments.length - b.route.segments.length)
    .map(({ route }) => route);
}

/** The collection that a POST adds to: its own path, or the one above `/new`, `/create` or `/add`. */
export function collectionAt(routes: Routes, { segments }: Route): readonly Segment[] {
  const collection = withoutSpelledCreate(segments);
  // Beside a create or a removal, "add" takes objects that exist.
  const isLink =
    /^add$/i.test(segments.at(-1)?.shape ?? "") &&
    (routes.at(collection)?.methods.has("POST") || routes.at([...collection, { shape: "remove", parameters: [] }]));
  return isLink ? segments : collection;
}

/** The routes that address one element of a collection, the most complete first. */
export function itemsOf(context: Context, route: Route): Route[] {
  const collection = collectionAt(context.routes, route);
  const isItem = ({ segments }: Route) => {
    const rest = segments.slice(collection.length);
    // Beside `/things/new`, `/things/item/{id}` is an item, unless `/things/item` is a collection of its own.
    const isOtherCollection = rest.some(isFixed) && context.routes.at(segments.slice(0, -1))?.methods.has("POST");
    const isLabelled = isKeyLabel(segments, collection.length) || (collection !== route.segments && !isOtherCollection);
    return endsInParameter(rest) && (isLabelled || !rest.some(isFixed));
  };
  const shapes = new Map(
    context.routes
      .below(collection)
      .filter(isItem)
      .map((item) => [item.shape, item.segments]),
  );
  // `/things/{project}` only lists what `/things/{project}/{id}` addresses.
  const isScope = ({ segments, methods }: Route) =>
    !methods.has("DELETE") &&
    listIn(methods.get("GET")) !== undefined &&
    itemsBelow(context.routes, segments).some((item) => item.methods.has("DELETE"));
  const worth = ({ methods }: Route) =>
    [...methods.values()].reduce(
      (sum, { method, deprecated }) => sum + (method === "DELETE" ? 3 : 2) / (deprecated ? 4 : 1),
      0,
    );
  return [...shapes.values()]
    .flatMap((segments) => context.routes.at(segments, route.variant) ?? [])
    .filter((item) => !isScope(item))
    .sort((a, b) => worth(b) - worth(a) || a.segments.length - b.segments.length);
}

/** A call at an item, in the item's variant or else in none. */
export function callAt({ routes }: Context, item: Route, method: string): Operation | undefined {
  return (
    item.methods.get(method) ??
    (method === "GET" || method === "DELETE" ? routes.at(item.segments)?.methods.get(method) : undefined)
  );
}

/** A call such as `POST /things/{id}/delete`, in an API that spells out its verbs. */
function spelledOut(
  context: Context,
  item: Route,
  verbs: string[],
  methods = ["POST", "PUT", "DELETE"],
): Operation | undefined {
  return verbs
    .map((shape) => context.routes.at([...item.segments, { shape, parameters: [] }]))
    .flatMap((route) => methods.map((method) => context.free(route, method)))
    .find(Boolean);
}

/** Whether the POST at a path that ends in a parameter adds to a collection there, and does not change an item. */
export function addsBelow(routes: Routes, route: Route): boolean {
  const [post, read] = [route.methods.get("POST"), route.methods.get("GET")];
  const items = itemsBelow(routes, route.segments).filter(
    ({ segments }) => segments.length === route.segments.length + 1,
  );
  if (!post || items.length === 0) return false;
  const sent = objectSentBy(post)?.schema;
  const shownBy = (call: Operation | undefined) => sharedFields(sent, objectIn(call, sent)?.schema).length;
  if (items.some(({ methods }) => shownBy(methods.get("GET")) > shownBy(read))) return true;
  const isItem = read ? !listIn(read) : route.methods.size > 1;
  return (
    !isItem &&
    items.some(({ methods }) => methods.has("DELETE") && !methods.has("POST")) &&
    (answersWith(post, "201") || saysCreate(post))
  );
}

/** `PATCH /domains/records/{recordId}` for `/domains/{domain}/records/{recordId}`: the item's path less its parents' keys. */
function updatesWithoutParents(context: Context, { segments }: Route, create: Operation): Operation[] {
  const last = segments.at(-1);
  const short = [...segments.filter(isFixed), ...(last && !isFixed(last) ? [last] : [])];
  const route = short.length < segments.length ? context.routes.at(short) : undefined;
  if (!route || route.methods.has("DELETE") || String(route.segments.at(-1)?.parameters) !== String(last?.parameters))
    return [];
  const sent = objectSentBy(create)?.schema;
  return ["PATCH", "PUT"]
    .flatMap((method) => context.free(route, method) ?? [])
    .filter((write) => {
      const body = objectSentBy(write, sent)?.schema;
      return sharedFields(body, sent).length * 2 > fieldsOf(body).size;
    });
}

/** The update and the delete of the object that `create` makes and `read` shows. */
export function writesAt(
  context: Context,
  item: Route,
  create: Operation,
  read: Operation | undefined,
  more: (Operation | undefined)[] = [],
) {
  const shown = objectShownBy(read, create)?.schema;
  const object = [shown, objectShownBy(create, create)?.schema, objectSentBy(create)?.schema].find(hasFields);
  const own = ["PATCH", "PUT", "POST"]
    .map((method) => context.free(item, method))
    .filter((operation) => operation?.method !== "POST" || operation === create || !addsBelow(context.routes, item));
  const candidates = own.filter((operation) => operation !== create || create.method === "PUT");
  const near = [...candidates, ...more, spelledOut(context, item, ["update", "edit"])];
  const choice = chooseUpdate(near.some(Boolean) ? near : updatesWithoutParents(context, item, create), object, create);
  const remove =
    callAt(context, item, "DELETE") ??
    spelledOut(context, item, ["delete"]) ??
    spelledOut(context, item, ["remove", "destroy"], ["DELETE"]);
  const address = callAt(context, item, "GET") ?? remove;
  const upserts = !choice.update && address && saysUpsert(create) && keyInBodyOf(create, address);
  const isUnsaid = (write: Operation | undefined) => write && omittedBodyOf(context.routes, write, read);
  const unsaid = !choice.update && isUnsaid(create) && own.find(isUnsaid);
  const bare = !choice.update && own.find((write) => write && lacksBody(write, create));
  const instead =
    (upserts && updateInstead(choice, create, "it says that it also updates, and its body has the key")) ||
    (unsaid &&
      updateInstead(
        choice,
        unsaid,
        "the spec declares no request bodies at all, so it is assumed to accept the object",
      )) ||
    (bare &&
      updateInstead(
        choice,
        bare,
        "it says that it updates and declares no body, so it is assumed to accept the fields of the create request",
      ));
  return {
    ...(instead || choice),
    delete: remove,
    covers: own.filter((operation) => operation !== undefined),
  } satisfies Partial<Proposal>;
}

/** Reads under another path, as `/users/{name}` is for `/admin/users/{name}`: of the item, then of a list that holds it. */
export function readsElsewhere({ routes }: Context, create: Operation, address: Operation): Operation[] {
  const segments = segmentsOf(address);
  const made = objectIn(create)?.schema;
  const fixed = (path: readonly Segment[]) => path.filter(isFixed).map(({ shape }) => shape.replace(/s$/, ""));
  const own = fixed(segments);
  const count = positionsIn(address).length;
  const found = namesakes(routes, nounOf(segments), segments).flatMap((route) => {
    const read = route.methods.get("GET");
    const theirs = fixed(route.segments);
    if (!read || route.variant || !theirs.every((name) => own.includes(name))) return [];
    if (!isAddressedBy(read, [create, address])) return [];
    const isItem = endsInParameter(route.segments);
    const keepsParents = positionsIn(read).length === count - Number(!isItem);
    // The same path but for a prefix, or but for the order of its parts.
    const isSamePath =
      keepsParents &&
      own.length - theirs.length <= 1 &&
      (own.length === theirs.length ||
        /^(admin|manage|management|internal|write)$/.test(own.find((name) => !theirs.includes(name)) ?? ""));
    if (isSamePath) return [{ read, isItem }];
    if (!isItem || positionsIn(read).length < 2) return [];
    const [sent, shown] = [objectSentBy(create)?.schema, objectIn(read)?.schema];
    const showsIt = areAlike(made, shown) && sharedFields(sent, shown).length * 2 >= Math.min(fieldsOf(sent).size, 2);
    return showsIt ? [{ read, isItem }] : [];
  });
  return found.sort((a, b) => Number(b.isItem) - Number(a.isItem)).map(({ read }) => read);
}

/** `GET /projects/{project_id}/things` for `POST /things`, which must be given a `project_id`. */
function listsUnderParents(routes: Routes, create: Operation, { segments }: Route): Operation[] {
  const made = [objectIn(create)?.schema, objectSentBy(create)?.schema];
  return namesakes(routes, nounOf(segments), segments)
    .flatMap((route) => (endsInParameter(route.segments) ? [] : (route.methods.get("GET") ?? [])))
    .filter((list) => made.some((object) => areAlike(object, listIn(list)?.schema)))
    .filter((list) => otherParents(list, create).length > 0 && hasParentsOf(list, create));
}

/** The parents in the item's path that the create's path lacks. */
export function otherParents(item: Operation, create: Operation): Slot[] {
  const own = trailingParameters(item);
  return pathSlots([create, item]).filter(({ uses }) => !uses.has(create) && !own.includes(uses.get(item) ?? ""));
}

/** The create is given every parent in the item's path, or the item would be some other thing's element. */
export function hasParentsOf(item: Operation, create: Operation): boolean {
  const sent = objectSentBy(create)?.schema;
  return otherParents(item, create).every((parent) =>
    sent?.required.has(referenceIn(parent, sent)?.place.join() ?? ""),
  );
}

/** Every way to read an item that has no GET, the surest first: elsewhere, in its list, in its parent. */
export function indirectReads(
  context: Context,
  item: Route,
  create: Operation,
  address: Operation,
): (Operation | undefined)[] {
  const { routes } = context;
  const collection = collectionOf(item.segments);
  const elsewhere = readsElsewhere(context, create, address);
  const isItem = (read: Operation) => endsInParameter(segmentsOf(read));
  const get = (segments: Segment[]) => routes.at(segments, item.variant)?.methods.get("GET");
  const parent = collection.slice(0, -1);
  return [
    ...elsewhere.filter(isItem),
    get(item.segments.slice(0, -1)),
    get(collection),
    ...elsewhere.filter((read) => !isItem(read)),
    endsInParameter(parent) ? get(parent) : undefined,
    ...listsUnderParents(routes, create, item),
  ];
}
