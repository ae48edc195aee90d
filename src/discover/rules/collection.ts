import type { Operation } from "../../load/spec.js";
import { isVerb, setOf, singular, words } from "../../vocabulary/words.js";
import { batchedIn } from "../bodies/batches.js";
import { elementSentBy, listIn, objectIn, objectSentBy } from "../bodies/envelopes.js";
import {
  answersWith,
  areAlike,
  fieldList,
  fieldsOf,
  hasFields,
  isScalar,
  requestOf,
  sharedFields,
} from "../bodies/fields.js";
import { isIdLike } from "../keys/keys.js";
import { bareBodyOf } from "../procedures.js";
import { purposeOf } from "../purpose.js";
import {
  endsInParameter,
  isFixed,
  nounOf,
  type Route,
  segmentsOf,
  startsWith,
  versionOf,
  withoutSpelledCreate,
} from "../routes.js";
import { createsOf, deleteByList, deleteUnderParent } from "./elsewhere.js";
import { addsBelow, callAt, indirectReads, itemsOf, writesAt } from "./items.js";
import { type Context, type Proposal, type Rule, reject, unlessNamed } from "./rule.js";
import { saysCreate, saysUpdate, updateInstead } from "./updates.js";

/** Things that happen. With no update and no delete they are a record of a verb. */
const EVENTS = setOf(`action attempt batch build check delivery deployment dispatch event execution export import
  invocation job log migration operation query report request run scan search task test validation`);

function whyEvent(route: Route): string | false {
  const noun = nounOf(withoutSpelledCreate(route.segments));
  const isEvent = isVerb(noun) || EVENTS.has(singular(words(noun).at(-1) ?? ""));
  return isEvent && `its name, "${noun}", suggests an event, and nothing updates or deletes what it creates`;
}

/** The request is a list of new objects. Where no item can be read, an id or a lone name more likely picks one that exists. */
function takesWholeObjects(create: Operation, { methods }: Route): boolean {
  const element = batchedIn(create, methods.get("GET"))?.schema;
  const put = methods.get("PUT");
  if (!element || [...element.required].some(isIdLike) || (put && saysCreate(put))) return false;
  const inputs = fieldList(element).filter(({ schema }) => !schema.readOnly);
  return methods.has("GET") || (inputs.length > 1 && !inputs.some(({ name }) => isIdLike(name)));
}

/** The request is no more than references to things that exist. */
function onlyRefers(create: Operation, item: Route): boolean {
  const element = elementSentBy(create)?.schema;
  const shown = objectIn(item.methods.get("GET") ?? create)?.schema;
  if (takesWholeObjects(create, item)) return false;
  if (element) return sharedFields(bareBodyOf(create), shown).length === 0;
  const sent = objectSentBy(create)?.schema;
  if (!sent || ["PUT", "PATCH", "POST"].some((method) => item.methods.has(method))) return false;
  if (sent.type === "string") return sent.format !== "binary";
  const needed = sent.required.has("id") ? [...sent.required] : [...fieldsOf(sent).keys()];
  return needed.includes("id") && needed.every((name) => name === "id" || name === "type");
}

/** Two versions of one path may hold different kinds of object. */
function whyOtherKind(create: Operation, read: Operation | undefined): string | undefined {
  const [sent, shown] = [objectSentBy(create)?.schema, objectIn(read)?.schema];
  if (!read || versionOf(segmentsOf(create)) === versionOf(segmentsOf(read)) || !hasFields(sent) || !hasFields(shown))
    return undefined;
  return sharedFields(sent, shown).length * 3 >= fieldsOf(sent).size || areAlike(objectIn(create, shown)?.schema, shown)
    ? undefined
    : `${read.id} belongs to another API version, and returns few of the fields that it sends`;
}

/** A collection's PUT is its create where it has no POST, takes one new object, and leaves changes to the items. */
function putThatCreates(context: Context, route: Route): Operation | undefined {
  const put = context.free(route, "PUT");
  const sent = objectSentBy(put)?.schema;
  if (!put || route.methods.has("POST") || endsInParameter(route.segments) || !hasFields(sent)) return undefined;
  if (elementSentBy(put) || saysUpdate(put) || sent?.required.has("id")) return undefined;
  const isMadeHere = ({ methods }: Route) => {
    const edits = ["PATCH", "PUT", "POST"].flatMap((method) => methods.get(method) ?? []);
    // An item that is added by a bare call is a link, and this call adds many.
    if (!methods.has("DELETE") || edits.some((edit) => !requestOf(edit))) return false;
    const isOne = listIn(route.methods.get("GET")) && methods.has("GET") && edits.length > 0 && !methods.has("PUT");
    return answersWith(put, "201") || saysCreate(put) || isOne;
  };
  return itemsOf(context, route).some(isMadeHere) ? put : undefined;
}

/** `POST /things` with `/things/{id}`. */
export const collectionAndItem: Rule = {
  name: "collection-and-item",
  propose(route, context) {
    const create = context.free(route, "POST") ?? putThatCreates(context, route);
    if (!create) return [];
    const items = itemsOf(context, route);
    return items.flatMap((item) => {
      const direct = callAt(context, item, "GET");
      const address = direct ?? [...item.methods.values()][0];
      // A POST at the item too means that the item is made there, and this call does something else.
      const madeAtItem =
        item.methods.has("POST") && item.methods.has("PUT") && !saysUpdate(item.methods.get("POST") as Operation);
      const isAtItem = endsInParameter(route.segments) && item.methods.has("PUT") && !addsBelow(context.routes, route);
      if (!address || isAtItem) return [];
      if (
        madeAtItem &&
        !elementSentBy(create) &&
        ![objectIn(create), objectSentBy(create)].some((one) => hasFields(one?.schema))
      )
        return reject(
          create,
          `it neither takes nor returns an object, and ${address.path} has its own POST to create one`,
        );
      const unlike = whyOtherKind(create, direct);
      if (unlike) return reject(create, unlike);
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
        create.method === "POST" ? updateAtCollection(context, route) : undefined,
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
      const elsewhere = writes.delete
        ? undefined
        : (deleteUnderParent(context, create, direct) ?? deleteByList(context, create, direct));
      if (elsewhere) Object.assign(writes, elsewhere);
      const isUnchanging = !writes.delete && !writes.update;
      if (isUnchanging && !direct)
        return reject(create, `${address.path} has no GET, no DELETE and no operation that is suitable as an update`);
      if (isUnchanging && !requestOf(create))
        return reject(create, "it has no JSON or form body, and nothing updates or deletes what it creates");
      const isCreate =
        saysCreate(create) ||
        answersWith(create, "201") ||
        areAlike(objectSentBy(create)?.schema, objectSentBy(writes.update)?.schema);
      if (!writes.delete && !direct && !isCreate)
        return reject(create, `its request body is unlike that of an item, and ${address.path} has no read or delete`);
      const kind = writes.update !== create && onlyRefers(create, item) ? "association" : "owned";
      const element = kind === "association" ? elementSentBy(create)?.schema : undefined;
      if (element && !isScalar(element) && ![...element.required].some(isIdLike))
        return reject(create, "it takes a list whose elements are neither the items nor references to them");
      const isBatch = kind === "owned" && batchedIn(create, direct) !== undefined;
      if (isBatch && /^(set|replace|overwrite|sync)/.test(purposeOf(create)))
        return reject(create, "it replaces a whole list, so adding one element would remove the others");
      if ((element || isBatch) && !writes.delete && (element || !direct || !writes.update))
        return reject(create, `it takes a list, and ${address.path} has no delete for one element`);
      const proposal: Proposal = {
        kind,
        creates: createsOf(context, create, read),
        reads,
        needsRead: !writes.delete || isBatch || direct !== undefined,
        ...writes,
        ...(element && {
          ...updateInstead(writes, undefined, "it is only an element of a list of references"),
        }),
        evidence: `${create.id} adds to a collection whose items are at ${address.path}`,
        kindEvidence: kind === "association" ? `${create.id} takes only references to existing objects` : undefined,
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
