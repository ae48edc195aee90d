import type { Operation, Spec } from "../../load/spec.js";
import { flat, isPlural, stem } from "../../vocabulary/words.js";
import { objectIn } from "../bodies/envelopes.js";
import { answersWith, fieldsOf, hasFields, sharedFields } from "../bodies/fields.js";
import type { ApiObject, Step } from "../findings.js";
import { isIdLike } from "../keys/keys.js";
import { trailingParameters } from "../keys/slots.js";
import { obstacleTo } from "../obstacles.js";
import { purposeOf } from "../purpose.js";
import { collectionOf, endsInParameter, isFixed, routesOf, type Segment, segmentsOf } from "../routes.js";
import { saysCreate, saysUpdate } from "./updates.js";

/** How many segments may name the kind, as two do in `/repos/maven/hosted/{name}`. */
const KIND_SEGMENTS = 2;

/** `DELETE /repos/{name}` for an object at `/repos/maven/{name}`: the same address without the kind. */
export function sharedDeleteOf(
  spec: Spec,
  object: ApiObject,
  all: readonly ApiObject[],
): { operation: Operation; evidence: string } | undefined {
  const item = itemOf(object);
  if (!item || object.delete) return undefined;
  const routes = routesOf(spec);
  const segments = segmentsOf(item);
  const collection = collectionOf(segments);
  for (let cut = 1; cut <= KIND_SEGMENTS && cut < collection.length; cut++) {
    const family = collection.slice(0, -cut);
    if (!collection.slice(-cut - 1).every(isFixed)) return undefined;
    const methods = routes.at([...family, ...segments.slice(collection.length)])?.methods;
    const remove = methods?.get("DELETE");
    if (!remove || obstacleTo(remove, true) || !hasSameKey(remove, item, family)) continue;

    // `/users/invitations/{id}` is no kind of user, and its id may be some user's too.
    const kind = collection.slice(-cut).map(({ shape }) => shape);
    const isNamed = kind.some((shape) => purposeOf(remove).includes(shape.toLowerCase()));
    if (kind.some(isPlural) && !isNamed) continue;
    const general = objectIn(methods?.get("GET"))?.schema;
    const isAlike =
      hasFields(general) && sharedFields(general, object.read?.response?.schema).length * 2 > fieldsOf(general).size;
    const isKind = (other: ApiObject) => other !== object && !other.delete && isUnder(itemOf(other), family, cut);
    const hasOwnCreate = routes.at(family)?.methods.has("POST");
    if (object.kind === "singleton") {
      // `/users/profile/{name}` and `/users/avatar/{name}` are parts of one user, and no kinds of user.
      const put = object.creates[0].operation;
      const isTwin = (other: ApiObject) => isKind(other) && sharesMost(object.read, other.read);
      const isMade = saysCreate(put) || answersWith(put, "201") || (!saysUpdate(put) && all.some(isTwin));
      if (!isMade || hasOwnCreate || methods?.has("PUT") || methods?.has("POST")) continue;
    }
    if (hasOwnCreate && !isAlike) continue;
    const sign =
      (isNamed && "it names this kind") ||
      (all.some(isKind) && "another kind there has no delete of its own either") ||
      (!hasOwnCreate && isAlike && "the GET there shows mostly this object's fields");
    if (sign)
      return {
        operation: remove,
        evidence: `${remove.id} has the object's path without "${kind.join("/")}", and ${sign}`,
      };
  }
  return undefined;
}

function sharesMost(one?: Step, other?: Step): boolean {
  const [ours, theirs] = [one?.response?.schema, other?.response?.schema];
  const shared = sharedFields(ours, theirs).length;
  return shared > 1 && shared * 2 >= fieldsOf(ours).size;
}

/** The call that addresses one object which was made by a POST, or put under a name. */
function itemOf({ kind, read, update, creates }: ApiObject): Operation | undefined {
  const step = read && !read.match ? read : update;
  const { operation } = creates[0];
  const isPut = kind === "singleton" && operation.method === "PUT" && !trailingParameters(operation).some(isIdLike);
  const isMade = isPut || (kind === "owned" && operation.method === "POST");
  return isMade && step && endsInParameter(segmentsOf(step.operation)) ? step.operation : undefined;
}

function isUnder(item: Operation | undefined, family: Segment[], cut: number): boolean {
  const collection = item ? collectionOf(segmentsOf(item)) : [];
  const extra = collection.length - family.length;
  return (
    extra >= 1 &&
    extra <= Math.max(cut, KIND_SEGMENTS) &&
    family.every(({ shape }, at) => collection[at]?.shape === shape)
  );
}

/** `{name}` and `{repositoryName}` are one key. `{id}` is another. */
function hasSameKey(remove: Operation, item: Operation, family: Segment[]): boolean {
  const noun = stem(family.at(-1)?.shape ?? "");
  const keysOf = (operation: Operation) => trailingParameters(operation).map((name) => flat(name).replace(noun, ""));
  const [ours, theirs] = [keysOf(item), keysOf(remove)];
  return (
    ours.length === theirs.length &&
    ours.every((key, at) => key.endsWith(theirs[at] ?? "") || theirs[at]?.endsWith(key))
  );
}
