import type { Operation } from "../../load/spec.js";
import { isPlural, words } from "../../vocabulary/words.js";
import { elementSentBy, listIn, objectSentBy } from "../bodies/envelopes.js";
import { hasFields, requestOf } from "../bodies/fields.js";
import { keysInQuery } from "../keys/address-parts.js";
import { exclusiveLinkOf } from "../keys/exclusive-link.js";
import { endsInParameter, isFixed, nounOf, type Route, type Segment, segmentsOf } from "../routes.js";
import { type Context, namesAction, type Proposal, type Rule, reject, unlessNamed } from "./rule.js";
import { chooseUpdate } from "./updates.js";

const OPPOSITES = new Map([
  ["add", ["remove", "delete"]],
  ["apply", ["remove"]],
  ["assign", ["unassign", "deassign"]],
  ["associate", ["disassociate", "dissociate"]],
  ["attach", ["detach"]],
  ["bind", ["unbind"]],
  ["grant", ["revoke"]],
  ["link", ["unlink"]],
  ["subscribe", ["unsubscribe"]],
]);

/** `attach_to_network` is the verb `attach` and the subject `network`. */
function phrase({ segments }: Route): { verb: string; subject: string } {
  const [verb = "", ...rest] = words(segments.at(-1)?.shape ?? "");
  return { verb, subject: rest.filter((word) => word !== "to" && word !== "from").join("_") };
}

/** Whether the second name undoes the first, as `detach_from_network` does `attach_to_network`. Both are given as words. */
export function areOpposites(
  [verb = "", ...ours]: readonly string[],
  [other = "", ...theirs]: readonly string[],
): boolean {
  const subject = (rest: string[]) => String(rest.filter((word) => word !== "to" && word !== "from"));
  return (OPPOSITES.get(verb)?.includes(other) ?? false) && subject(ours) === subject(theirs);
}

/** The GET of a list, then of its parent. The list of a thing's actions is only a history of calls. */
function readsAbove({ routes }: Context, segments: Segment[]): (Operation | undefined)[] {
  const parent = segments.slice(0, segments.findLastIndex((segment) => !isFixed(segment)) + 1);
  return [segments, parent]
    .filter((path) => path.length > 0 && path.at(-1)?.shape !== "actions")
    .map((path) => routes.at(path)?.methods.get("GET"));
}

/** `POST …/add_route` with `POST …/delete_route`: one resource for each element. */
export const oppositeVerbs: Rule = {
  name: "opposite-verbs",
  propose(route, context) {
    const add = context.free(route, "POST") ?? context.free(route, "PUT");
    const { verb, subject } = phrase(route);
    const opposites = OPPOSITES.get(verb);
    if (!add || !opposites || !requestOf(add)) return [];
    const above = route.segments.slice(0, -1);
    const sibling = (verbs: string[]) => {
      const found = context.routes.below(above).find((other) => {
        const theirs = phrase(other);
        return (
          other.segments.length === route.segments.length && verbs.includes(theirs.verb) && theirs.subject === subject
        );
      });
      return ["POST", "DELETE", "PUT"].map((method) => context.free(found, method)).find(Boolean);
    };
    const remove = sibling(opposites);
    if (!remove)
      return [
        reject(
          add,
          `it is called "${verb}", and no related operation is called "${opposites.join('" or "')}" to undo it`,
        ),
      ];
    const parent = readsAbove(context, above).at(-1);
    const isExclusive = parent && exclusiveLinkOf(add, { operation: parent }, remove);
    if (!isExclusive && !requestOf(remove))
      return [
        reject(
          add,
          `${remove.id} undoes it but takes no body, and the parent object has no field that shows the association`,
        ),
      ];
    const listed = subject
      ? context.routes.named(subject).filter(({ segments }) => segments.length === route.segments.length)
      : [];
    const lists = listed
      .filter((list) => context.routes.below(above).includes(list))
      .map((list) => list.methods.get("GET"));
    const update = subject && !isExclusive && !elementSentBy(add) ? sibling(["update"]) : undefined;
    const evidence = `"${nounOf(segmentsOf(remove))}" is the opposite of "${nounOf(route.segments)}"`;
    return [
      {
        kind: "association",
        creates: [add],
        reads: isExclusive ? [parent] : [...lists, ...readsAbove(context, above)],
        needsRead: Boolean(isExclusive),
        update,
        delete: remove,
        evidence,
        confidence: "guess",
        updateEvidence: update ? `it is called "update", beside ${add.id}` : "it is only added and removed",
        deleteEvidence: evidence,
      },
    ];
  },
};

/** `POST /things` with a call that says in its body or its query which one to remove. */
export const removedFromCollection: Rule = {
  name: "removed-from-collection",
  propose(route, context) {
    const add = context.free(route, "POST") ?? context.free(route, "PUT");
    if (!add) return [];
    const asAction = !endsInParameter(route.segments) && namesAction(nounOf(route.segments));
    const remove = context.free(route, "DELETE") ?? removalBeside(context, route);
    if (!remove) return [];
    const sent = objectSentBy(add)?.schema;
    const proposal = {
      creates: [add],
      reads: readsAbove(context, route.segments),
      delete: remove,
    } satisfies Partial<Proposal>;
    if (requestOf(remove) && requestOf(add)) {
      if (!elementSentBy(add) && !isPlural(nounOf(route.segments))) return [];
      if (add.method === "PUT" && elementSentBy(add) && !/\badd/i.test(add.summary ?? add.description ?? ""))
        return [reject(add, "it replaces a whole list, so adding one element would remove the others")];
      const evidence = `${remove.id} takes in its body what ${add.id} added`;
      const link = { evidence, deleteEvidence: evidence, updateEvidence: "it is only added and removed" };
      return [unlessNamed({ ...proposal, ...link, kind: "association" }, asAction)];
    }
    if (remove.method !== "DELETE" || keysInQuery(remove, sent).length === 0) return [];
    const read = route.methods.get("GET");
    const edits = ["PATCH", "PUT"].map((method) => context.free(route, method));
    const choice = chooseUpdate(edits, [listIn(read)?.schema, sent].find(hasFields));
    const evidence = `${remove.id} takes in its query the key of what ${add.id} created`;
    return [unlessNamed({ ...proposal, ...choice, kind: "owned", evidence, deleteEvidence: evidence }, asAction)];
  },
};

/** `POST /things/remove` for `POST /things`, or `POST …/unsubscribe` for `POST …/subscribers`. */
function removalBeside(context: Context, route: Route): Operation | undefined {
  const at = (segments: Segment[], shape: string) =>
    context.free(context.routes.at([...segments, { shape, parameters: [] }]), "POST");
  if (!listIn(route.methods.get("GET"))) return undefined;
  const subscribes = /subscri(ber|ption)s$/i.test(nounOf(route.segments));
  const unsubscribe = subscribes
    ? (at(route.segments, "unsubscribe") ?? at(route.segments.slice(0, -1), "unsubscribe"))
    : undefined;
  return unsubscribe ?? at(route.segments, "remove") ?? at(route.segments, "delete");
}

/** The resource that owns all the links of an object is named after the resource for one. */
export const setNameOf = (link: string): string => `${link}_set`;
