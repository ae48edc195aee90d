// The fields of a link that belong to the object which it points to.
import type { LinkTarget } from "../../discover/link-targets.js";
import type { Inference } from "../../shared/decision.js";
import type { Scope, Walk } from "../attributes/walk.js";
import type { Field } from "../schemas/fields.js";

/** To link an object sets none of its fields. */
export function fieldOfTarget({ target }: Walk, scope: Scope, { name, create }: Field): Inference<true> | undefined {
  if (!target?.isWhole || scope.depth > 0 || create?.required || target.needed.includes(name)) return undefined;
  return {
    rule: "field-of-target",
    value: true,
    confidence: "likely",
    evidence: `it is a field of the ${target.noun} that ${target.read.operation.id} reads, and not of the association`,
    pointer: create?.schema.pointer,
  };
}

export function sentWithKey({ needed, noun, read, isWhole }: LinkTarget): Inference<string[]> | undefined {
  if (needed.length === 0) return undefined;
  const body = isWhole ? `is the whole ${noun}` : `requires more than the id of the ${noun}`;
  return {
    rule: "link-target",
    value: needed,
    confidence: "likely",
    evidence: `the association's request body ${body}, which ${read.operation.id} reads`,
    pointer: read.operation.pointer,
  };
}
