import type { Operation, Schema } from "../../load/spec.js";
import { words } from "../../vocabulary/words.js";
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
import { pagingOf } from "../bodies/paging.js";
import { objectShownBy } from "../bodies/returned.js";
import { undeclaredBodyOf } from "../bodies/undeclared.js";
import { purposeOf } from "../purpose.js";
import { endsInParameter, itemsBelow, nounOf, type Route } from "../routes.js";
import { type Context, namesAction, type PassedOver, type Proposal, type Rule, reject, unlessNamed } from "./rule.js";
import { chooseUpdate, saysCreate, saysUpdate, updateInstead } from "./updates.js";

/** A write to a collection whose items have calls of their own changes many of them at once. */
export function isBulk({ routes }: Pick<Context, "routes">, route: Route): boolean {
  const hasItemCalls = itemsBelow(routes, route.segments).some(
    ({ methods }) => methods.has("POST") || (methods.has("GET") && (methods.has("PUT") || methods.has("PATCH"))),
  );
  return hasItemCalls && listIn(route.methods.get("GET")) !== undefined;
}

/** The write sets what the read shows. */
function setsWhatIsRead(write: Operation, read: Operation): boolean {
  const shown = objectShownBy(read, write)?.schema;
  const sent = objectSentBy(write, shown)?.schema;
  const shared = sharedFields(sent, shown).length;
  // One element of the list that is read is not the whole of it.
  if (areAlike(sent, listIn(read)?.schema) || adds(write, read)) return false;
  if (write.method === "PUT" && putsList(sent, read)) return true;
  if (write.method !== "POST")
    return hasFields(sent) ? shared > 0 || saysUpdate(write) : Boolean(sent && !sent.items && saysUpdate(write));
  if (listIn(read))
    return hasFields(sent) && /^(set|replace|update)s?\b/i.test(write.summary ?? "") && !saysCreate(write);
  return shared > 0 && shared * 2 >= fieldsOf(sent).size;
}

/** The request is nothing but a list, and the read is all of such a list under another name. */
function putsList(sent: Schema | undefined, read: Operation): boolean {
  const [only, other] = fieldList(sent);
  const [element, list] = [only?.schema.items, listIn(read)];
  if (other || !element || !list?.place.length || pagingOf(read)) return false;
  if (hasFields(element)) return sharedFields(element, list.schema).length * 2 > fieldsOf(element).size;
  return element.type !== undefined && element.type === list.schema.type && isScalar(element);
}

/** Each such call adds to what is there, so to repeat it would not put a value back. */
function adds(write: Operation, read: Operation): boolean {
  if (/\b(replac|overwrit|sets?\b)/.test(purposeOf(write))) return false;
  if (listIn(read)) return saysCreate(write) && !saysUpdate(write) && elementSentBy(write) !== undefined;
  return write.method === "POST" && answersWith(write, "201") && pagingOf(read) !== undefined;
}

/** Why a write beside a read makes no singleton. */
function whyNoSetting(write: Operation, read: Operation): string {
  if (!requestOf(write)) return `it has no JSON or form body, so it sets nothing that ${read.id} returns`;
  if (!hasFields(objectIn(read)?.schema) && !listIn(read))
    return `the spec does not describe the response of ${read.id}, so tfsmith cannot tell whether it sets those fields`;
  if (adds(write, read))
    return `it adds to the list that ${read.id} returns, and no operation acts on one element of that list`;
  if (setsWhatIsRead(write, read)) return "it says that it creates, and no DELETE at its path undoes that";
  if (requestOf(write)?.schema.items) return "its request body is a list, and a singleton needs an object";
  return listIn(read)
    ? `${read.id} returns a list, and nothing says that it sets that list as a whole`
    : `too few of the fields that it sends are returned by ${read.id}`;
}

/** One thing at a fixed address, which is read and written there. */
export const singleton: Rule = {
  name: "singleton",
  propose(route, context) {
    const read = context.free(route, "GET");
    if (!read) return [];
    const [post, put, patch, remove] = ["POST", "PUT", "PATCH", "DELETE"].map((method) => context.free(route, method));
    const edits = [put, patch].filter((edit) => edit !== undefined);
    const hasItems = itemsBelow(context.routes, route.segments).some(({ methods }) => methods.has("GET"));
    const isUpsert = (edit: Operation) => hasItems && listIn(read) && saysCreate(edit);
    if (isBulk(context, route) || edits.some(isUpsert))
      return edits.map((edit) => reject(edit, "it changes many objects at once, and a resource is one object"));
    const isItem = endsInParameter(route.segments);
    // An item that can be deleted, or only patched, is made by something else.
    if (isItem && (route.methods.has("DELETE") || !(put ?? post))) return [];
    const sets = (write?: Operation) => (write && setsWhatIsRead(write, read) ? write : undefined);
    const evidence = (write: Operation) => `${write.method} and GET share the path ${read.path}`;
    const asAction = namesAction(nounOf(route.segments));
    const unset = (write?: Operation): PassedOver[] => (write ? [reject(write, whyNoSetting(write, read))] : []);

    const choice = chooseUpdate([sets(patch), sets(put)], objectIn(read)?.schema);
    choice.otherUpdates.push(...edits.filter((edit) => !sets(edit)).flatMap(unset));
    const switchOn = [put, post].find((write) => write && !requestOf(write));
    const made = listIn(read) ? undefined : (sets(post) ?? switchOn);
    if (made && remove) {
      const isRepeated = !choice.update && saysUpdate(made) && requestOf(made);
      const proposal: Proposal = {
        kind: "owned",
        creates: [made],
        reads: [read],
        ...(isRepeated
          ? updateInstead(choice, made, "the operation that creates it says that it also updates")
          : choice),
        delete: remove,
        evidence: `${made.method}, GET and DELETE share the path ${read.path}`,
      };
      return [unlessNamed(proposal, asAction)];
    }
    const write = choice.update ?? (post && (!saysCreate(post) || saysUpdate(post)) ? sets(post) : undefined);
    const unsaid =
      write || route.methods.has("DELETE") || isItem ? undefined : edits.find((edit) => undeclaredBodyOf(edit, read));
    if (unsaid) {
      const why = `${unsaid.id} declares no request body, but returns the same as ${read.id}, so it is assumed to set those fields`;
      const calls = { creates: [unsaid], reads: [read], needsRead: true, update: unsaid } satisfies Partial<Proposal>;
      return [
        unlessNamed({ ...calls, kind: "singleton", confidence: "guess", evidence: why, updateEvidence: why }, asAction),
      ];
    }
    // A POST to a list adds to it, which is another rule's pattern.
    if (!write) return [...choice.otherUpdates, ...unset(listIn(read) ? undefined : post)];
    if (route.methods.has("POST") && !post)
      return [reject(write, `the POST at its path belongs to another resource, so ${read.path} is not a singleton`)];
    // PATCH needs the thing to exist, and with a DELETE it may not.
    const create = (remove && sets(put)) || write;
    const isOnlyPatched = create.method === "PATCH";
    const notOurs =
      "the resource only updates an existing object, so it would delete something that Terraform did not create";
    const proposal: Proposal = {
      kind: "singleton",
      creates: [create],
      reads: [read],
      needsRead: true,
      ...updateInstead(choice, write, `it sets what ${read.id} returns`),
      delete: isOnlyPatched ? undefined : remove,
      otherDeletes: isOnlyPatched && remove ? [reject(remove, notOurs)] : [],
      covers: edits,
      evidence: evidence(write),
    };
    return [unlessNamed(proposal, asAction)];
  },
};

/** `PUT /features/{name}` with only a list to read: a setting for each of a fixed set of names. */
export const listedSetting: Rule = {
  name: "listed-setting",
  propose(route, context) {
    const put = context.free(route, "PUT");
    if (!put || route.methods.size > 1 || !endsInParameter(route.segments)) return [];
    const collection = context.routes.at(route.segments.slice(0, -1));
    const read = collection?.methods.get("GET");
    const element = listIn(read)?.schema;
    if (collection?.methods.has("POST") || sharedFields(objectSentBy(put, element)?.schema, element).length === 0)
      return [];
    const evidence = `${put.id} sets an element of the list at ${read?.path}`;
    return [
      {
        kind: "singleton",
        creates: [put],
        reads: [read],
        needsRead: true,
        update: put,
        evidence,
        updateEvidence: evidence,
      },
    ];
  },
};

/** `:setPolicy` with `:getPolicy`. */
export const getAndSet: Rule = {
  name: "get-and-set",
  propose(route, context) {
    const write = context.free(route, "POST") ?? context.free(route, "PUT");
    const last = route.segments.at(-1)?.shape ?? "";
    if (!write || words(last)[0] !== "set") return [];
    const getter = { shape: last.replace(/^s/, "g").replace(/^S/, "G"), parameters: [] };
    const methods = context.routes.at([...route.segments.slice(0, -1), getter])?.methods;
    const read = methods?.get("GET") ?? (/policy$/i.test(last) ? methods?.get("POST") : undefined);
    const shown = objectIn(read)?.schema;
    if (!read)
      return [reject(write, `it sets something, and there is no GET of "${getter.shape}" beside it to read that back`)];
    if (sharedFields(objectSentBy(write, shown)?.schema, shown).length === 0)
      return [reject(write, `${read.id} returns none of the fields that it sends`)];
    const evidence = `${write.id} sets what ${read.id} returns`;
    return [
      {
        kind: "singleton",
        creates: [write],
        reads: [read],
        needsRead: true,
        update: write,
        evidence,
        updateEvidence: evidence,
      },
    ];
  },
};
