// Whether a field is an input or an output, and when it is sent. Each `scope` has the field's own path and id.
import type { FieldSettings } from "../../config/config-schema.js";
import type { ApiObject } from "../../discover/findings.js";
import { infer } from "../decisions.js";
import type { Trait } from "../provider-model.js";
import { saysImmutable } from "../rules/immutable.js";
import { requiredNullable, saysNeverReturned, updateTakesOtherKind } from "../rules/inputs.js";
import { isInTemplate, setInManifest } from "../rules/manifests.js";
import { lockToken, referenceKey, serverSet, volatileOutput } from "../rules/outputs.js";
import { workedOut } from "../rules/server-set.js";
import type { Field } from "../schemas/fields.js";
import { defaultOf } from "../schemas/scalars.js";
import { membersOf, type Side } from "../schemas/shape.js";
import type { Scope, Walk } from "./walk.js";

/** Takes out of the requests a field that only the server sets, and says whether the update must have it back. */
export function withoutServerSet(
  walk: Walk,
  scope: Scope,
  field: Field,
  settings: FieldSettings,
): { field: Field; echoed: boolean } {
  const { name, create, update, read } = field;
  if (!create && !update) return { field, echoed: false };
  const lock = update && lockToken(field);
  const known = scope.inCollection
    ? undefined
    : (lock ?? serverSet(field, scope.depth === 0) ?? setInManifest(walk, scope, field));
  const object = walk.configured.finding as Partial<ApiObject>;
  const hasParent = object.identifiers?.some(({ role }) => role === "parent") ?? false;
  const guessed =
    known || scope.depth > 0 ? undefined : workedOut(field, membersOf(object.read?.response?.schema), hasParent);
  // The body of a link is itself a reference.
  const holder = scope.path.at(-2) ?? (object.kind === "association" ? walk.configured.key : undefined);
  const found = known ?? guessed ?? referenceKey(field, holder);
  const inferred = infer(walk, scope.id, "output", found);
  if (!(settings.output ?? (inferred && !settings.required))) return { field: { ...field }, echoed: false };
  return {
    field: { name, read: read ?? create ?? update, onlyCreateReturns: !read },
    // If the guess is wrong, an update that left the field out might erase it.
    echoed:
      !!read && !!update && (update.required || !!lock || (!!guessed && object.update?.operation.method !== "PATCH")),
  };
}

export function inputTraits(walk: Walk, scope: Scope, field: Field, written: Side): Trait[] {
  const { create, update, read } = field;
  // What only the update requires cannot be asked of a create.
  const required = create ? create.required : !scope.created && written.required;
  const hasDefault = defaultOf(written.schema) !== undefined;
  const orNull = hasDefault ? undefined : requiredNullable(field, walk.configured.finding as Partial<ApiObject>);
  const mayBeNull = orNull !== undefined && infer(walk, scope.id, "required", orNull) === false;
  const traits: Trait[] = [required && !hasDefault && !mayBeNull ? "Required" : "Optional"];
  if (mayBeNull) traits.push("SendNull");
  if (hasDefault && (required || update?.required)) traits.push("SendEmpty");
  // Inside a collection, adding an element would count as a change of the field, and replace the whole object.
  if (!scope.inCollection) {
    if (scope.updated) infer(walk, scope.id, "immutable", updateTakesOtherKind(field));
    if (!update && scope.updated) traits.push("CreateOnly");
    // What another object cannot change of itself says nothing of whether this one can refer to a third.
    const isOfOther =
      isInTemplate(walk, scope) || (scope.depth > 0 && walk.apiObjects.has(scope.ancestors.at(-1) ?? ""));
    const said = isOfOther ? undefined : saysImmutable(field, walk.configured.key);
    if (infer(walk, scope.id, "immutable", said)) traits.push("Immutable");
  }
  if (!create && scope.created) traits.push("UpdateOnly");
  if (!read) traits.push("NeverRead");
  else if (infer(walk, scope.id, "rewritten", saysNeverReturned(read.schema))) traits.push("Rewritten");
  if ((!required || mayBeNull) && update?.schema.nullable) traits.push("Nullable");
  return traits;
}

export function outputTraits(walk: Walk, scope: Scope, field: Field, echoed: boolean): Trait[] {
  const { name, read, onlyCreateReturns } = field;
  if (onlyCreateReturns) return ["Output", "NeverRead"];
  const traits: Trait[] = echoed ? ["Output", "Echoed"] : ["Output"];
  const moves = (echoed ? lockToken({ name, read }) : undefined) ?? (read && volatileOutput(name, read.schema));
  return infer(walk, scope.id, "volatile", moves) ? [...traits, "Volatile"] : traits;
}
