import type { Operation } from "../../load/spec.js";
import { isVerb, words } from "../../vocabulary/words.js";
import { listIn, objectIn, objectSentBy } from "../bodies/envelopes.js";
import { areAlike, fieldsOf, hasFields, requestOf, sharedFields } from "../bodies/fields.js";
import { endsInParameter, itemsBelow, nounOf, type Route } from "../routes.js";
import type { Context, Rule } from "./rule.js";
import { chooseUpdate, saysCreate, saysUpdate } from "./updates.js";

/** A write to a collection whose items have calls of their own changes many of them at once. */
export function isBulk({ routes }: Pick<Context, "routes">, route: Route): boolean {
  const hasItemCalls = itemsBelow(routes, route.segments).some(
    ({ methods }) => methods.has("POST") || (methods.has("GET") && (methods.has("PUT") || methods.has("PATCH"))),
  );
  return hasItemCalls && listIn(route.methods.get("GET")) !== undefined;
}

/** The write sets what the read shows. */
function setsWhatIsRead(write: Operation, read: Operation): boolean {
  const shown = objectIn(read)?.schema;
  const sent = objectSentBy(write, shown)?.schema;
  const shared = sharedFields(sent, shown).length;
  // One element of the list that is read is not the whole of it.
  if (areAlike(sent, listIn(read)?.schema)) return false;
  if (write.method !== "POST")
    return hasFields(sent) ? shared > 0 || saysUpdate(write) : Boolean(sent && !sent.items && saysUpdate(write));
  if (listIn(read))
    return hasFields(sent) && /^(set|replace|update)s?\b/i.test(write.summary ?? "") && !saysCreate(write);
  return shared > 0 && shared * 2 >= fieldsOf(sent).size;
}

/** One thing at a fixed address, which is read and written there. */
export const singleton: Rule = {
  name: "singleton",
  propose(route, context) {
    const read = context.free(route, "GET");
    if (!read || isVerb(nounOf(route.segments)) || isBulk(context, route)) return [];
    const [post, put, patch, remove] = ["POST", "PUT", "PATCH", "DELETE"].map((method) => context.free(route, method));
    const isItem = endsInParameter(route.segments);
    // An item that can be deleted, or only patched, is made by something else.
    if (isItem && (route.methods.has("DELETE") || !(put ?? post))) return [];
    const sets = (write?: Operation) => (write && setsWhatIsRead(write, read) ? write : undefined);
    const evidence = (write: Operation) => `${write.method} and GET share the address ${read.path}`;

    const choice = chooseUpdate([sets(patch), sets(put)], objectIn(read)?.schema);
    const switchOn = [put, post].find((write) => write && !requestOf(write));
    const made = listIn(read) ? undefined : (sets(post) ?? switchOn);
    if (made && remove) {
      const update = choice.update ?? (saysUpdate(made) && requestOf(made) ? made : undefined);
      return [
        { kind: "owned", creates: [made], reads: [read], ...choice, update, delete: remove, evidence: evidence(made) },
      ];
    }
    const write =
      choice.update ?? (post && !saysCreate(post) ? sets(post) : post && saysUpdate(post) ? sets(post) : undefined);
    if (!write || (route.methods.has("POST") && !post)) return [];
    // PATCH needs the thing to exist, and with a DELETE it may not.
    const create = (remove && sets(put)) || write;
    // A DELETE beside nothing but a PATCH would end something that was not made here.
    const undo = create.method === "PATCH" ? undefined : remove;
    const covers = [put, patch].flatMap((other) => other ?? []);
    return [
      {
        kind: "singleton",
        creates: [create],
        reads: [read],
        needsRead: true,
        ...choice,
        update: write,
        delete: undo,
        covers,
        evidence: evidence(write),
      },
    ];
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
    return [{ kind: "singleton", creates: [put], reads: [read], needsRead: true, update: put, evidence }];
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
    if (!read || sharedFields(objectSentBy(write, shown)?.schema, shown).length === 0) return [];
    const evidence = `${write.id} sets what ${read.id} shows`;
    return [{ kind: "singleton", creates: [write], reads: [read], needsRead: true, update: write, evidence }];
  },
};
