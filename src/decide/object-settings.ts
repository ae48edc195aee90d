import { isDeepStrictEqual } from "node:util";
import { OTHERS, type ResourceSettings, type StepSettings } from "../config/config-schema.js";
import { suggest } from "../config/nearest.js";
import { fail, type Origin, within } from "../config/problems.js";
import { patchInference } from "../discover/bodies/patches.js";
import { inferenceOf, withDecisions } from "../discover/decisions.js";
import type { ApiObject, Outline, StepOutline } from "../discover/findings.js";
import { describeObject, outlineOf } from "../discover/index.js";
import type { Spec } from "../load/spec.js";
import type { Decision } from "../shared/decision.js";
import { InputError } from "../shared/errors.js";
import { fieldUpdateIds, fieldUpdateSettings } from "./field-updates.js";
import type { Layer } from "./layers.js";
import { findOperation, schemasOf } from "./operations.js";
import { findField, toPlace } from "./places.js";

/** The object as its settings state it: a finding described again where they differ from it, or a new one. */
export function applyObjectSettings(spec: Spec, name: string, found: ApiObject | undefined, layer: Layer): ApiObject {
  const { settings, origin } = layer;
  if (found && !statesShape(settings)) return found;
  const before = found && outlineOf(found);
  const outline = outlineFrom(spec, before ?? { name }, layer);
  if (settings.key !== undefined && !(found && isInferredKey(found, settings.key))) {
    outline.key = keyPlace(found, settings, origin);
  }
  if (found && isDeepStrictEqual(summary(outline), before && summary(before))) return found;

  const object = describe(spec, outline, origin);
  if (settings.key !== undefined && !found) checkKey(object, settings.key, origin);
  // A step that is switched off must stay off, whatever could be inferred for it.
  for (const step of ["read", "update", "delete"] as const) if (settings[step] === false) delete object[step];
  if (!found) return object;
  const { id, ambiguities, doubtedUpdates, sharesDelete } = found;
  const decisions = withDecisions(stillInferred(found, object, settings), object.decisions);
  return { ...object, id, ambiguities, doubtedUpdates, sharesDelete, decisions };
}

/** What the rules said of the finding that `describeObject` cannot say again: their choice of calls, and what was overruled. */
function stillInferred(found: ApiObject, object: ApiObject, settings: ResourceSettings): Decision[] {
  return found.decisions.filter(({ setting }) => {
    const [section = "", inner] = setting.split(".");
    if (section === "key") return settings.key !== undefined;
    if (!inner) return section !== "status";
    if (section !== "create" && section !== "read" && section !== "update" && section !== "delete") return false;
    const [before, after] = [found, object].map((one) => (section === "create" ? one.creates[0] : one[section]));
    const stated = section === "create" ? settings.create?.[0] : settings[section];
    return before?.operation === after?.operation && Object.hasOwn(stated || {}, inner);
  });
}

function statesShape(settings: ResourceSettings): boolean {
  const keys = ["create", "read", "update", "field_updates", "delete", "kind", "key"] as const;
  return (
    keys.some((key) => settings[key] !== undefined) || Object.values(settings.fields ?? {}).some((one) => one.update)
  );
}

function describe(spec: Spec, outline: Outline, origin: Origin): ApiObject {
  try {
    return describeObject(spec, outline);
  } catch (error) {
    if (error instanceof InputError) fail(origin, [], error.message);
    throw error;
  }
}

function outlineFrom(spec: Spec, before: Partial<Outline> & { name: string }, { settings, origin }: Layer): Outline {
  const step = (key: "read" | "update" | "delete") => {
    const stated = settings[key];
    if (stated === false) return undefined;
    return stated ? stepFrom(spec, stated, before[key], within(origin, key)) : before[key];
  };
  const [first, ...others] = createsFrom(spec, before.creates ?? [], settings.create, within(origin, "create"));
  if (!first) fail(origin, [], "needs a create operation.");

  const update = step("update");
  const fieldUpdates = fieldUpdatesFrom(spec, before.fieldUpdates ?? [], { settings, origin });
  return {
    ...before,
    // What is picked out of a list and has fields to update is an object of its own, even if a body deletes it.
    kind: settings.kind ?? before.kind ?? (update && settings.delete && step("read")?.match ? "owned" : undefined),
    creates: [first, ...others],
    read: step("read"),
    update,
    fieldUpdates: fieldUpdates.filter((one) => one.operation.id !== update?.operation.id),
    delete: step("delete"),
  };
}

function fieldUpdatesFrom(spec: Spec, before: StepOutline[], { settings, origin }: Layer): StepOutline[] {
  const { [OTHERS]: _others, ...stated } = settings.field_updates ?? {};
  for (const [id, step] of Object.entries(stated)) {
    const at = within(origin, "field_updates", id);
    findOperation(spec, id, at);
    if (step && step.operation !== undefined && step.operation !== id)
      fail(at, ["operation"], "must be left out, since the key names the operation.");
  }
  for (const [name, { update }] of Object.entries(settings.fields ?? {})) {
    if (update === undefined) continue;
    const at = within(origin, "fields", name, "update");
    findOperation(spec, update, at);
    if (stated[update] === false) fail(at, [], `${update} is switched off in field_updates.`);
  }
  const inferred = before.map(({ operation }) => operation.id);
  return fieldUpdateIds(inferred, settings).map((operation) => {
    const step = { ...fieldUpdateSettings(settings, operation), operation };
    const outline = stepFrom(spec, step, undefined, within(origin, "field_updates", operation));
    const isLiteral = Object.values(settings.fields ?? {}).some(({ update }) => update === operation);
    return isLiteral ? { ...outline, isLiteral } : outline;
  });
}

function createsFrom(
  spec: Spec,
  before: StepOutline[],
  stated: StepSettings[] | undefined,
  origin: Origin,
): StepOutline[] {
  if (!stated) return before;
  return forEachCreate(stated, before.length).map((one, index) => {
    const same = one.operation ? before.find((step) => step.operation.id === one.operation) : before[index];
    return stepFrom(spec, one, same, stated.length > 1 ? within(origin, index) : origin);
  });
}

/** Settings for `create` that name no operation hold for each of the object's creates. */
export function forEachCreate(stated: StepSettings[], count: number): StepSettings[] {
  const [only] = stated;
  return only && stated.length === 1 && !only.operation && count > 1
    ? Array.from({ length: count }, () => only)
    : stated;
}

function stepFrom(spec: Spec, stated: StepSettings, before: StepOutline | undefined, origin: Origin): StepOutline {
  const operation = stated.operation
    ? findOperation(spec, stated.operation, within(origin, "operation"))
    : before?.operation;
  if (!operation) fail(origin, [], 'needs an "operation", as none was inferred for this step.');
  // What was inferred for another operation says nothing of this one.
  const step: StepOutline = before?.operation.id === operation.id ? { ...before } : { operation };
  if (stated.wrap !== undefined) step.wrap = toPlace(stated.wrap);
  if (stated.unwrap !== undefined) step.unwrap = toPlace(stated.unwrap);
  if (["wrap", "unwrap"].some((one) => one in stated && origin.by?.([one]) === "probe")) step.isSeen = true;
  if (stated.sends !== undefined && stated.sends !== "json_patch" && patchInference(operation)) step.isPlain = true;
  if (stated.match) step.match = stated.match;
  if (stated.parameters) step.parameters = { ...step.parameters, ...stated.parameters };

  const known = operation.parameters.map((parameter) => parameter.name);
  for (const name of Object.keys(stated.parameters ?? {})) {
    if (known.includes(name)) continue;
    fail(origin, ["parameters", name], `${operation.id} has no parameter "${name}".${suggest(name, known)}`);
  }
  return step;
}

/** Recording the recommended answer must change nothing. */
function isInferredKey(found: ApiObject, key: string): boolean {
  return found.ambiguities.some((call) => call.about === "key" && call.options[0]?.value === key);
}

function keyPlace(found: ApiObject | undefined, settings: ResourceSettings, origin: Origin): readonly string[] {
  const key = settings.key ?? "";
  const isOffered =
    found?.ambiguities.some((call) => call.options.some((option) => option.value === key)) ||
    inferenceOf(found?.decisions ?? [], "key")?.value === key;
  const keepsSchemas = found && !settings.create && !settings.read;
  return keepsSchemas && !isOffered ? checkKey(found, key, origin) : toPlace(key);
}

function checkKey(object: ApiObject, key: string, origin: Origin): readonly string[] {
  return findField(schemasOf([...object.creates, object.read]), key, within(origin, "key"));
}

/** An outline as plain data, without the spec behind its operations. */
function summary(outline: Outline): unknown {
  const step = (one: StepOutline | undefined) => one && { ...one, operation: one.operation.id };
  const { kind, key, creates, read, update, fieldUpdates = [] } = outline;
  return [kind, key, creates.map(step), step(read), step(update), fieldUpdates.map(step), step(outline.delete)];
}
