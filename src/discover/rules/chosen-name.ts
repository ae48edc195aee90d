import type { Operation } from "../../load/spec.js";
import { objectSentBy } from "../envelopes.js";
import { answersWith, hasFields, isUntyped, requestOf, responseOf } from "../fields.js";
import { isGeneric, isIdLike, subjectOf } from "../keys.js";
import { endsInParameter, nounOf, type Route, type Routes } from "../routes.js";
import { saysCreate, saysUpdate } from "../updates.js";
import { isVerb, stem } from "../words.js";
import { callAt, indirectReads, writesAt } from "./items.js";
import type { Rule } from "./rule.js";

/** The last parameter is the key of some other thing, as in `/memberships/{username}`. */
function pointsElsewhere(routes: Routes, { segments }: Route): boolean {
  const name = segments.at(-1)?.parameters[0] ?? "";
  const subject = name === "username" ? "user" : subjectOf(name);
  if (isGeneric(name) || stem(nounOf(segments)).includes(subject)) return false;
  return routes.named(subject).some((route) => endsInParameter(route.segments));
}

function hasBody(operation: Operation): boolean {
  const schema = requestOf(operation)?.schema;
  return schema !== undefined && (!isUntyped(schema) || Boolean(operation.body?.required));
}

/** `PUT` or `POST /things/{name}`, with a DELETE there. With no body it links two things that exist. */
export const chosenName: Rule = {
  name: "chosen-name",
  propose(route, context) {
    const remove = context.free(route, "DELETE");
    if (!remove || !endsInParameter(route.segments) || isVerb(nounOf(route.segments))) return [];
    const [post, put] = [context.free(route, "POST"), context.free(route, "PUT")];
    const create = post && (!put || saysCreate(post) || answersWith(post, "201")) ? post : put;
    if (!create || (hasBody(remove) && !hasBody(create))) return [];

    const direct = callAt(context, route, "GET");
    const isLink =
      !hasBody(create) ||
      (direct && answersWith(direct, "204") && !responseOf(direct)) ||
      (!direct && pointsElsewhere(context.routes, route));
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
      return [];
    if (create === post && !direct && !saysCreate(create) && hasFields(objectSentBy(create)?.schema) && onlyEdits)
      return [];

    const reads = direct ? [direct] : indirectReads(context, route, create, remove);
    return [
      {
        kind: isLink ? "association" : "owned",
        creates: [create],
        reads,
        ...writesAt(context, route, create, isLink ? undefined : direct),
        ...(!hasBody(create) && { update: undefined }),
        evidence: `${create.id} writes at an address that the client chooses, and ${remove.method} there undoes it`,
      },
    ];
  },
};
