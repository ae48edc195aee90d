import type { FieldSettings } from "../../config/config-schema.js";
import { infer } from "../decisions.js";
import type { Attribute, AttributeType, Format, Trait } from "../provider-model.js";
import { createOption, makeOption } from "../rules/create-options.js";
import type { Field } from "../schemas/fields.js";
import { goPattern } from "../schemas/scalars.js";
import { SettingError } from "../setting-error.js";
import { samePlace } from "../spelling.js";
import { isInput } from "../tree.js";
import { statedPlace } from "./stated-places.js";
import { newAttribute, type Scope, type Walk } from "./walk.js";

const TYPES: Record<string, AttributeType> = {
  string: "String",
  integer: "Integer",
  number: "Number",
  boolean: "Bool",
};
const TIME_FORMATS: Record<string, Format> = {
  rfc3339: "Time",
  local: "LocalTime",
  epoch_seconds: "EpochSeconds",
  epoch_millis: "EpochMillis",
};
const COMPARISONS = {
  exact: undefined,
  case: "IgnoreCase",
  json: "SameJSON",
  trailing_dot: "IgnoreTrailingDot",
} as const;

function saysNothing(settings: FieldSettings): boolean {
  for (const _ in settings) return false;
  return true;
}

/** A field with the sides that its settings say it has, where the spec has it wrong. */
export function reshape(found: Field, settings: FieldSettings, scope: Scope): Field {
  if (saysNothing(settings)) return found;
  const field = { ...found };
  const makesInput = settings.output === false || settings.constant !== undefined;
  if (makesInput && !field.create && !field.update) {
    if (scope.created) field.create = field.read && { ...field.read, required: false };
    if (scope.updated) field.update = field.read && { ...field.read, required: false };
    if (field.onlyCreateReturns && (field.create || field.update)) field.read = undefined;
  }
  const readAs = settings.read_as === undefined ? undefined : statedPlace(settings.read_as, scope.path);
  const written = field.create ?? field.update;
  if (!written) return readAs && field.read ? { ...field, read: { ...field.read, place: readAs } } : field;
  if (settings.update_as !== undefined) {
    field.update = { ...(field.update ?? written), place: statedPlace(settings.update_as, scope.path) };
  }
  if (settings.immutable === false || settings.update !== undefined) field.update ??= written;
  if (readAs && !samePlace(field.read?.place ?? [], readAs)) field.read = { ...written, place: readAs };
  if (settings.never_read === false) field.read ??= written;
  if (settings.never_read) field.read = undefined;
  if (settings.create_option && field.create && !scope.inCollection) field.update = field.read = undefined;
  return field;
}

/** The settings less those that would break a value which goes into a URL, or a variant. */
function suitable({ schemas, id, is }: Attribute, settings: FieldSettings): FieldSettings {
  if (is.has("Variant")) return { ...settings, type: undefined, constant: undefined, create_option: undefined };
  if (!schemas.parameter) return settings;
  const type = settings.type === "json" || settings.type === "dynamic" ? undefined : settings.type;
  const plain = { ...settings, type, constant: undefined, default: undefined };
  if (id.startsWith("?")) return plain;
  // Nothing but the configuration can fill in a path, unless a read gives the value.
  const isNeeded = is.has("URLOnly") || is.has("NeverRead") || is.has("Parent") || id.startsWith("{");
  const required = isNeeded && !settings.required ? undefined : settings.required;
  return { ...plain, required, invert: undefined, time_format: undefined, create_option: undefined };
}

/**
 * Gives effect to the settings that concern one attribute alone. A pattern can reach any attribute, so a
 * setting that means nothing for this type or role is passed over. `obstacles.ts` says which those are.
 */
export function applyFieldSettings(walk: Walk, attribute: Attribute, stated: FieldSettings): void {
  if (saysNothing(stated)) return;
  const settings = suitable(attribute, stated);
  walk.settings.set(attribute, settings);
  const { is } = attribute;
  const toggle = (trait: Trait, on: boolean | undefined) => (on ? is.add(trait) : on === false && is.delete(trait));

  if (settings.description !== undefined) attribute.doc = settings.description;
  if (settings.deprecated !== undefined) attribute.deprecated = settings.deprecated || undefined;
  attribute.renamedFrom = settings.renamed_from;
  toggle("Sensitive", settings.sensitive);
  applyType(walk, attribute, settings);

  if (is.has("Output")) {
    toggle("Volatile", settings.volatile ?? (settings.changes_with ? false : undefined));
    toggle("NeverRead", settings.never_read);
  }
  if (settings.constant !== undefined && !is.has("Output")) {
    for (const trait of is) if (trait !== "CreateOnly" && trait !== "UpdateOnly") is.delete(trait);
    is.add("Constant");
    attribute.default = settings.constant;
  }
  if (!isInput(attribute)) return;

  const required = settings.required ?? (settings.default === undefined ? undefined : false);
  if (required !== undefined && !is.has("Variant")) {
    if (!required && settings.default !== undefined && (is.has("Required") || is.delete("SendNull")))
      is.add("SendEmpty");
    toggle("Required", required);
    toggle("Optional", !required);
  }
  if (settings.default !== undefined) attribute.default = settings.default;
  if (settings.url_only) is.add("URLOnly").delete("UpdateOnly");
  toggle("Immutable", is.has("CreateOnly") && settings.immutable ? undefined : settings.immutable);
  toggle("Nullable", settings.nullable);
  toggle("OnlyIfConfigured", settings.only_if_configured);
  if (settings.send_empty !== undefined) is.delete("SendNull");
  toggle("SendEmpty", settings.send_empty);
  toggle("OmitEmpty", settings.send_empty === undefined ? undefined : !settings.send_empty);
  toggle("Rewritten", settings.rewritten ?? (settings.never_read === false ? false : undefined));
  if (settings.never_read && is.has("Variant")) is.add("NeverRead");
  toggle("ClearedIfOmitted", holdsHidden(attribute) && settings.cleared_if_omitted);
  applyValidation(walk, attribute, settings);
}

/** Whether a read may not show an input, so that an update cannot send it back. */
export function isHidden({ is }: Attribute): boolean {
  return is.has("NeverRead") || is.has("Sensitive");
}

/** Whether it is hidden, or anything in it may be: a map or a free-form value can hold a secret under any key. */
export function holdsHidden(attribute: Attribute): boolean {
  const { type, elem, attributes } = attribute;
  const inner = elem ? [elem] : attributes;
  return isHidden(attribute) || ["Map", "Dynamic", "JSON"].includes(type) || inner.some(holdsHidden);
}

/** Makes options of the inputs that only the create takes, where the settings or their names say so. */
export function markOptions(walk: Walk, siblings: readonly Attribute[]): void {
  for (const attribute of siblings) {
    const { is } = attribute;
    if (!is.has("NeverRead") || !isInput(attribute) || is.has("UpdateOnly") || is.has("Variant")) continue;
    const { create_option, immutable } = walk.settings.get(attribute) ?? {};
    const inferred = immutable
      ? undefined
      : infer(walk, attribute.id, "create_option", createOption(attribute, siblings));
    if (create_option ?? inferred) makeOption(attribute);
  }
}

/** The attribute itself or, for a collection, its innermost element. */
export function leafOf(attribute: Attribute): Attribute {
  return attribute.elem ? leafOf(attribute.elem) : attribute;
}

function applyType(walk: Walk, attribute: Attribute, settings: FieldSettings): void {
  const leaf = leafOf(attribute);
  if (settings.type === "json") attribute.type = "JSON";
  const stated = TYPES[settings.type ?? ""];
  if (stated && stated !== leaf.type) {
    // The setting corrects the spec, so the value is sent as the stated type and the old constraints no longer hold.
    Object.assign(leaf, { type: stated, attributes: [] });
    leaf.format = leaf.min = leaf.max = leaf.pattern = leaf.default = undefined;
  }

  if (settings.time_format !== undefined && ["String", "Integer", "Number"].includes(leaf.type)) {
    const format = TIME_FORMATS[settings.time_format];
    if (format) {
      leaf.type = "String";
      leaf.format = format;
      leaf.min = leaf.max = leaf.pattern = leaf.enum = undefined;
    } else if (Object.values(TIME_FORMATS).includes(leaf.format as Format)) {
      if (leaf.format?.startsWith("Epoch")) leaf.type = "Integer";
      leaf.format = undefined;
    }
  }
  if (settings.invert && attribute.type === "Bool") {
    attribute.format = "Inverted";
    const opposite = `The opposite of the API's \`${attribute.path.at(-1)}\``;
    attribute.doc = settings.description ?? (attribute.doc ? `${opposite}: ${attribute.doc}` : `${opposite}.`);
  }
  if (settings.compare !== undefined && leaf.type === "String") leaf.compare = COMPARISONS[settings.compare];

  if (settings.keyed_by !== undefined && attribute.type === "Map") keyMap(walk, attribute, settings.keyed_by);
  if (settings.collection !== undefined && (attribute.type === "List" || attribute.type === "Set")) {
    attribute.type = settings.collection === "set" ? "Set" : "List";
    if (settings.collection === "ordered") attribute.is.add("Ordered");
    else attribute.is.delete("Ordered");
  }
}

/** Turns a map of objects into a set of objects, each with its key as one more attribute. */
function keyMap(walk: Walk, attribute: Attribute, keyName: string): void {
  const { elem } = attribute;
  if (elem?.type !== "Object") return;
  const role = isInput(attribute) ? "Required" : "Output";
  const key = newAttribute(walk, `${attribute.id}/{key}`, [...attribute.path, keyName], [keyName], [role]);
  key.doc = "The key of this entry.";
  walk.settings.set(key, { name: keyName });
  elem.attributes = [key, ...elem.attributes.filter((field) => !samePlace(field.wire, [keyName]))];
  Object.assign(attribute, { type: "Set", format: "Keyed", key: keyName });
}

function applyValidation(walk: Walk, attribute: Attribute, settings: FieldSettings): void {
  const leaf = leafOf(attribute);
  if (settings.enum) leaf.enum = settings.enum.length > 0 ? settings.enum.map(String) : undefined;
  if (settings.strict_enum && leaf.enum) leaf.is.add("StrictEnum");
  if (settings.pattern !== undefined && leaf.type === "String") {
    leaf.pattern = settings.pattern ? goPattern(settings.pattern) : undefined;
    if (settings.pattern && leaf.pattern === undefined) {
      throw new SettingError(walk, attribute.path, "pattern", "is not a pattern that Go can compile");
    }
  }
  if (settings.min !== undefined) {
    attribute.min = settings.min;
    attribute.is.delete("AboveMin");
  }
  if (settings.max !== undefined) {
    attribute.max = settings.max;
    attribute.is.delete("BelowMax");
  }
}
