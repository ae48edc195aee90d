import type { Operation } from "../../load/spec.js";
import { isPlural, isVerb, words } from "../../vocabulary/words.js";
import { elementSentBy, listIn, objectSentBy } from "../bodies/envelopes.js";
import { hasFields, requestOf } from "../bodies/fields.js";
import { keysInQuery } from "../keys/address-parts.js";
import { endsInParameter, isFixed, nounOf, type Route, type Segment } from "../routes.js";
import type { Context, Proposal, Rule } from "./rule.js";
import { chooseUpdate } from "./updates.js";

const OPPOSITES = new Map([
  ["add", ["remove", "delete"]],
  ["apply", ["remove"]],
  ["assign", ["unassign"]],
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
    if (!remove) return [];
    const listed = subject
      ? context.routes.named(subject).filter(({ segments }) => segments.length === route.segments.length)
      : [];
    const lists = listed
      .filter((list) => context.routes.below(above).includes(list))
      .map((list) => list.methods.get("GET"));
    return [
      {
        kind: "association",
        creates: [add],
        reads: requestOf(remove) ? [...lists, ...readsAbove(context, above)] : [],
        needsRead: !requestOf(remove),
        update: subject && !elementSentBy(add) ? sibling(["update"]) : undefined,
        delete: remove,
        evidence: `${remove.id} undoes ${add.id}`,
      },
    ];
  },
};

/** `POST /things` with a call that says in its body or its query which one to remove. */
export const removedFromCollection: Rule = {
  name: "removed-from-collection",
  propose(route, context) {
    const add = context.free(route, "POST") ?? context.free(route, "PUT");
    if (!add || (isVerb(nounOf(route.segments)) && !endsInParameter(route.segments))) return [];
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
      // PUT with a list replaces all of it, so it would remove the other elements.
      if (add.method === "PUT" && elementSentBy(add) && !/\badd/i.test(add.summary ?? add.description ?? "")) return [];
      return [{ ...proposal, kind: "association", evidence: `${remove.id} takes in its body what ${add.id} added` }];
    }
    if (remove.method !== "DELETE" || keysInQuery(remove, sent).length === 0) return [];
    const read = route.methods.get("GET");
    const edits = ["PATCH", "PUT"].map((method) => context.free(route, method));
    return [
      {
        ...proposal,
        ...chooseUpdate(edits, [listIn(read)?.schema, sent].find(hasFields)),
        kind: "owned",
        evidence: `${remove.id} takes in its query the key of what ${add.id} made`,
      },
    ];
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
