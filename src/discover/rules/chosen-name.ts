import type { Operation } from "../../load/spec.js";
import { stem } from "../../vocabulary/words.js";
import { objectSentBy } from "../bodies/envelopes.js";
import { answersWith, hasFields, isUntyped, requestOf, responseOf } from "../bodies/fields.js";
import { isGeneric, isIdLike, subjectOf } from "../keys/keys.js";
import { trailingParameters } from "../keys/slots.js";
import { purposeOf } from "../purpose.js";
import { endsInParameter, isFixed, isVersion, nounIndex, nounOf, type Route, type Routes } from "../routes.js";
import { callAt, indirectReads, writesAt } from "./items.js";
import { namesAction, type Proposal, type Rule, reject, unlessNamed } from "./rule.js";
import { saysCreate, saysUpdate, updateInstead } from "./updates.js";

/** The last parameter is the key of some other thing, as in `/memberships/{username}`. */
function pointsElsewhere(routes: Routes, { segments }: Route): boolean {
  const name = segments.at(-1)?.parameters[0] ?? "";
  const subject = name === "username" ? "user" : subjectOf(name);
  if (isGeneric(name) || stem(nounOf(segments)).includes(subject)) return false;
  return routes.named(subject).some((route) => endsInParameter(route.segments));
}

/** `PUT /teams/{id}/users/{user}` adds one of `/users`. */
function addsExisting(routes: Routes, { segments }: Route, create: Operation): boolean {
  const isAtTop = (other: Route) =>
    other.segments.slice(0, nounIndex(other.segments)).every(({ shape }) => isVersion(shape));
  const hasParent = !segments.slice(0, nounIndex(segments)).every(isFixed);
  return (
    hasParent &&
    /^(add|assign|attach)/.test(purposeOf(create)) &&
    routes.named(nounOf(segments)).some((other) => endsInParameter(other.segments) && isAtTop(other))
  );
}

function hasBody(operation: Operation): boolean {
  const schema = requestOf(operation)?.schema;
  return schema !== undefined && (!isUntyped(schema) || Boolean(operation.body?.required));
}

/** Why the call links two things that exist, if it does. */
function whyLink(routes: Routes, route: Route, create: Operation, read: Operation | undefined): string | undefined {
  if (!hasBody(create)) return `${create.id} has no request body`;
  if (addsExisting(routes, route, create)) return `${create.id} says that it adds something that has a path of its own`;
  if (read && answersWith(read, "204") && !responseOf(read)) return `${read.id} says only whether it exists`;
  return !read && pointsElsewhere(routes, route) ? "its last parameter is the key of another object" : undefined;
}

/** `PUT` or `POST /things/{name}`, with a DELETE there. With no body it links two things that exist. */
export const chosenName: Rule = {
  name: "chosen-name",
  propose(route, context) {
    const remove = context.free(route, "DELETE");
    if (!remove || !endsInParameter(route.segments)) return [];
    const [post, put] = [context.free(route, "POST"), context.free(route, "PUT")];
    const create = post && (!put || saysCreate(post) || answersWith(post, "201")) ? post : put;
    if (!create) return [];
    if (hasBody(remove) && !hasBody(create)) return [reject(create, `it takes no body, and ${remove.id} needs one`)];
    const [own = "", theirs = ""] = [create, remove].map((call) => trailingParameters(call).at(-1));
    if (
      [own, theirs].every((name) => isIdLike(name) && !isGeneric(name)) &&
      !subjectOf(own).includes(subjectOf(theirs)) &&
      !subjectOf(theirs).includes(subjectOf(own))
    )
      return [reject(create, `its {${own}} is the key of something other than the {${theirs}} of ${remove.id}`)];

    const direct = callAt(context, route, "GET");
    const asLink = whyLink(context.routes, route, create, direct);
    const isLink = asLink !== undefined;
    const onlyEdits = saysUpdate(create) && !saysCreate(create) && !answersWith(create, "201");
    // An id that the server assigns cannot be chosen. Adopting the object would end in deleting what was never made here.
    const key = route.segments.at(-1)?.parameters[0] ?? "";
    if (
      onlyEdits &&
      !isLink &&
      isIdLike(key) &&
      !pointsElsewhere(context.routes, route) &&
      !/\bcreat/i.test(create.description ?? "")
    )
      return [reject(create, `it says only that it updates, and {${key}} is an id, which a client does not choose`)];
    if (onlyEdits && !isLink && context.routes.at(route.segments.slice(0, -1))?.methods.has("POST") && isIdLike(key))
      return [
        reject(create, `it says only that it updates, and {${key}} is an id that its collection's POST would assign`),
      ];
    // A POST that passes on any body is a tunnel to somewhere else.
    if (create === post && hasBody(create) && !hasFields(objectSentBy(create)?.schema) && !saysCreate(create))
      return [reject(create, "it takes a body with no named fields, and does not say that it creates")];

    const reads = direct ? [direct] : indirectReads(context, route, create, remove);
    const writes = writesAt(context, route, create, isLink ? undefined : direct);
    const proposal: Proposal = {
      kind: isLink ? "association" : "owned",
      creates: [create],
      reads,
      needsRead:
        direct !== undefined ||
        (create === post &&
          !saysCreate(create) &&
          !answersWith(create, "201") &&
          !/\b(star|attach|assign|link)/.test(purposeOf(create))),
      ...writes,
      ...(!hasBody(create) && updateInstead(writes, undefined, `${create.id} sets no fields that could be changed`)),
      evidence: `${create.id} creates an object at a path that the client chooses, and ${remove.method} on that path removes it`,
      kindEvidence: asLink,
    };
    return [unlessNamed(proposal, namesAction(nounOf(route.segments)))];
  },
};
