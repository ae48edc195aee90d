// What the rules find but a new provider is better without. A project that has it keeps it, without the harmful calls.
import type { Operation, Spec } from "../../load/spec.js";
import { flat } from "../../vocabulary/words.js";
import { elementSentBy } from "../bodies/envelopes.js";
import { requestOf } from "../bodies/fields.js";
import type { ApiObject } from "../findings.js";
import { purposeOf } from "../purpose.js";
import { collectionOf, endsInParameter, isFixed, nounIndex, routesOf, segmentsOf } from "../routes.js";
import { saysCreate, saysUpdate } from "../rules/updates.js";
import { whyActs } from "./acting.js";
import { carriedBy, whyUnkeyed } from "./addressing.js";

/** Why an inferred object is not offered, as a whole sentence, and the rule that says so. */
export function whyWithheld(spec: Spec, object: ApiObject): { rule: string; why: string } | undefined {
  const { kind, read, delete: remove } = object;
  const by = (rule: string, why: string | undefined) => (why === undefined ? undefined : { rule, why });
  return (
    by("create-takes-over", whyNoCreate(spec, object)) ??
    by("unkeyed-write", whyUnkeyedStep(spec, object, kind === "singleton" ? "update" : "delete")) ??
    by("untried-key", whyUntriedKey(object)) ??
    by("get-acts", read && (kind === "singleton" || !remove) ? whyActs(spec, read.operation) : undefined)
  );
}

/** Only a read shows that a name will do for an id. With none, a delete that misses would pass for done. */
function whyUntriedKey({ read, delete: remove, identifiers }: ApiObject): string | undefined {
  if (read || !remove) return undefined;
  for (const [parameter, name] of remove.bindings) {
    const { role, sent, returned } = identifiers.find((one) => one.name === name) ?? {};
    const field = (sent ?? returned)?.join(".") ?? "";
    if (role === "key" && [parameter, field].map(flat).sort().join() === "id,name")
      return `${remove.operation.id} would take its ${parameter} from ${field}, and no read shows that this is the object's key.`;
  }
  return undefined;
}

/** The verdict on a step before the resource is built. The model has the last word, on what is really sent. */
export function whyUnkeyedStep(spec: Spec, object: ApiObject, purpose: "update" | "delete"): string | undefined {
  const step = object[purpose];
  return step && whyUnkeyed(spec, object, { purpose, step, carried: carriedBy(object, step) });
}

/** An item's PUT changes what is there, when its collection has a POST that could be the create. */
export function whyNoCreate(spec: Spec, object: ApiObject): string | undefined {
  const { operation } = object.creates[0];
  const segments = segmentsOf(operation);
  if (operation.method !== "PUT" || !endsInParameter(segments) || isLink(object, operation)) return undefined;
  const routes = routesOf(spec);
  const collection = collectionOf(segments);
  const spelled = ["new", "create"].map((shape) => [...collection, { shape, parameters: [] }]);
  const post = [collection, segments.slice(0, -1), ...spelled]
    .map((address) => routes.at(address)?.methods.get("POST"))
    .find((one) => one && couldCreate(one, operation));
  return (
    post && `${operation.id} would overwrite an existing object, since ${post.id} is the operation that creates one.`
  );
}

/** It puts something that exists under a parent, and a destroy only takes it out again. */
function isLink({ kind }: ApiObject, put: Operation): boolean {
  const segments = segmentsOf(put);
  const hasParent = !segments.slice(0, nounIndex(segments)).every(isFixed);
  const saysLink = /\b(add|assign|attach|link|associat|grant|join|follow|star|subscrib|enabl|connect)/.test(
    purposeOf(put),
  );
  return kind === "association" && (saysLink || (hasParent && !saysUpdate(put) && !requestOf(put) && !purposeOf(put)));
}

function couldCreate(post: Operation, put: Operation): boolean {
  if (elementSentBy(post) && saysCreate(put)) return false;
  if (saysCreate(post)) return true;
  const isOther =
    /^(search|quer|list|find|get|fetch|retriev|filter|look|delet|remov|updat|replac|sets?\b|validat|check)/;
  return !isOther.test(purposeOf(post));
}
