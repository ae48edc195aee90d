// The fields that the API may change in some other way. To replace their object for that would lose it for nothing.
import { fieldsOf } from "../../discover/bodies/fields.js";
import type { ApiObject, Step } from "../../discover/findings.js";
import { nounOf, segmentsOf } from "../../discover/routes.js";
import type { Inference } from "../../shared/decision.js";
import { singulars } from "../../vocabulary/words.js";
import type { Attribute, Resource } from "../provider-model.js";
import { headsOf } from "../resources/element-calls.js";
import { childrenOf, isInput } from "../tree.js";
import { segmentsBelow, subjectIn } from "./list-updates.js";

/** `way` is a sentence for the attribute's description. */
export type Refusal = Inference<"refuse"> & { way: string };

export function doubtedCall({ finding }: Resource, { wire, readAs, schemas }: Attribute): Refusal | undefined {
  const doubted = finding.doubtedUpdates?.find(({ fields }) =>
    [wire, readAs].some((at) => fields.includes(String(at))),
  );
  if (!doubted) return undefined;
  const calls = doubted.operations.map((id) => `\`${id}\``).join(" and ");
  return {
    rule: "doubted-call",
    value: "refuse",
    confidence: "guess",
    evidence: `the API has an operation that may change it, which the provider does not use (${doubted.why})`,
    pointer: schemas.create?.pointer,
    way: `It may be changed by ${calls}, which the provider does not call.`,
  };
}

/** `item` is the step at the object's own address, and `typeOf` gives the resource that manages another object, if one does. */
export function ownElements(
  item: Step,
  attribute: Attribute,
  others: readonly ApiObject[],
  typeOf: (object: ApiObject) => string | undefined,
): Refusal | undefined {
  if (!attribute.elem && attribute.type !== "Object") return undefined;
  const child = others.find(
    ({ kind, creates: [create], delete: remove }) =>
      kind !== "singleton" &&
      remove &&
      segmentsBelow({ step: item }, create.operation) &&
      isElementOf(attribute, create),
  );
  if (!child) return undefined;
  const type = typeOf(child);
  return {
    rule: "own-elements",
    value: "refuse",
    confidence: "likely",
    evidence: `${child.id} adds such an element to an object that exists, and ${child.delete?.operation.id} removes one`,
    pointer: child.creates[0].operation.pointer,
    way: `Once the object exists, its elements are managed ${type ? `with \`${type}\`` : `by \`${child.id}\``}.`,
  };
}

/** The names are the same, or one ends in the other and most fields are shared, as for `node_pools` and `/pools`. */
function isElementOf(attribute: Attribute, { operation, request }: Step): boolean {
  const names = [attribute.name, nounOf(segmentsOf(operation))] as const;
  if (subjectIn(names[0]) === subjectIn(names[1])) return true;
  const fields = childrenOf(attribute).filter(isInput).flatMap(headsOf);
  const shared = fields.filter((name) => fieldsOf(request?.schema).has(name));
  return singulars(names[0]).at(-1) === singulars(names[1]).at(-1) && shared.length * 2 > fields.length;
}
