import type { Schema } from "../../load/spec.js";
import { enforce, infer, settingsOf } from "../decisions.js";
import { summarise } from "../prose.js";
import type { Attribute, Trait } from "../provider-model.js";
import { counterpart } from "../rules/forms.js";
import { readAsOtherKind, shadowsAmong, tagInName, tagsOfEnum } from "../rules/inputs.js";
import { asRelationship, ownLinks, ownType } from "../rules/json-api.js";
import { fieldOfTarget } from "../rules/link-targets.js";
import { bookkeeping, typeInManifest } from "../rules/manifests.js";
import { annotation, typeAnnotation } from "../rules/odata.js";
import { clearedIfOmitted } from "../rules/omission.js";
import { holdsOnlyOutputs, lockToken } from "../rules/outputs.js";
import { secretField, switchableSecret, uriBesidePassword } from "../rules/secrets.js";
import { type Field, matchFields, type Sides } from "../schemas/fields.js";
import { enumOf, isScalar, kindOf, type Side } from "../schemas/shape.js";
import type { Division, VariantSides } from "../schemas/unions.js";
import { samePlace, wordsOf } from "../spelling.js";
import { isInput } from "../tree.js";
import { detailsOf, noteDetails } from "./details.js";
import { applyFieldSettings, isHidden, markOptions, reshape } from "./field-settings.js";
import { flattened } from "./flatten.js";
import { inputTraits, outputTraits, withoutServerSet } from "./roles.js";
import { followPlaces } from "./stated-places.js";
import { describeValue, isReadable } from "./values.js";
import { childId, newAttribute, type Scope, type Walk } from "./walk.js";

const NO_TAGS: ReadonlySet<string> = new Set();

/** The attributes of an object: its fields, then one for each variant. */
export function objectAttributes(walk: Walk, scope: Scope, fields: Field[], variants: VariantSides[]): Attribute[] {
  const kept = narrow(walk, scope, fields);
  const attributes = fieldAttributes(walk, scope, kept, NO_TAGS);
  for (const variant of variants.slice(0, walk.limits.width)) {
    const attribute = variantAttribute(walk, scope, variant);
    if (attribute) attributes.push(attribute);
  }
  for (const [shadow, found] of shadowsAmong(attributes)) {
    if (infer(walk, shadow.id, "only_if_configured", found)) shadow.is.add("OnlyIfConfigured");
  }
  return attributes;
}

/** The fields of one level of an object, with what the update accepts of its outputs. */
export function mergedFields(sides: Division["common"]): Field[] {
  if (sides.update.size === 0) return matchFields(sides);
  return matchFields(sides).map((field) => {
    const accepted = sides.update.get(field.name);
    return !field.update && !field.create && accepted && lockToken(field) ? { ...field, update: accepted } : field;
  });
}

/** Keeps an object within its width: outputs go first, then optional inputs. */
function narrow(walk: Walk, scope: Scope, fields: Field[]): Field[] {
  const { width } = walk.limits;
  if (fields.length <= width) return fields;
  const rank = (field: Field) => (field.create?.required ? 0 : field.create || field.update ? 1 : 2);
  const kept = new Set(fields.toSorted((a, b) => rank(a) - rank(b)).slice(0, width));
  walk.remarks.push({
    kind: "dropped",
    about: scope.path.join("."),
    says: `has ${fields.length} fields, of which ${fields.length - width} are left out to keep the provider loadable.`,
    cure: "Generate fewer resources, or divide the object in the spec.",
  });
  return fields.filter((field) => kept.has(field));
}

function fieldAttributes(walk: Walk, scope: Scope, fields: Field[], tags: ReadonlySet<string>): Attribute[] {
  const attributes: Attribute[] = [];
  for (const field of fields) {
    if (scope.depth > 0 && walk.lifted.size > 0 && walk.lifted.has(childId(scope, field.name))) continue;
    // A field with an empty name has no place that a declaration could state.
    const attribute = field.name !== "" && fieldAttribute(walk, scope, field, tags.has(field.name));
    if (!attribute) continue;
    attributes.push(attribute);
    const secret = uriBesidePassword(attribute, fields) ?? switchableSecret(attribute, fields);
    if (infer(walk, attribute.id, "sensitive", secret)) attribute.is.add("Sensitive");
    const settings = walk.settings.get(attribute);
    if (settings) followPlaces(walk, attribute, settings, fields);
    const details = detailsOf(walk, attribute, field, fields);
    const output = details && fieldAttribute(walk, scope, details);
    if (!output) continue;
    attributes.push(output);
    noteDetails(walk, output, attribute);
  }
  // A collection is sent whole, so no field inside one is for the create alone.
  if (scope.created && !scope.inCollection) markOptions(walk, attributes);
  if (walk.settings.size === 0 && !walk.jsonApi) return attributes;
  return withoutClaimed(walk, attributes).flatMap((one) => {
    const isMember = walk.jsonApi?.flat.has(one.id);
    // What a resource's attributes require is required, although the spec may let them all be left out.
    if (isMember && one.is.delete("Optional")) one.is.add("Required");
    return isMember || walk.settings.get(one)?.flatten ? flattened(walk, one) : one;
  });
}

/** An output that the settings name as an input's place in the response is that input. */
function withoutClaimed(walk: Walk, attributes: Attribute[]): Attribute[] {
  const claimed = attributes.flatMap((one) =>
    isInput(one) && one.readAs && walk.settings.get(one)?.read_as !== undefined
      ? [...one.readAs, ...(one.elem ? (one.pick ?? []) : [])].join(".")
      : [],
  );
  if (claimed.length === 0) return attributes;
  for (const { is, wire } of attributes) {
    if (is.has("Output") && claimed.some((place) => place.startsWith(`${wire.join(".")}.`))) is.add("Volatile");
  }
  return attributes.filter(({ is, wire }) => !(is.has("Output") && claimed.includes(wire.join("."))));
}

function schemasOf({ create, update, read }: Field): Schema[] {
  const schemas: Schema[] = [];
  for (const side of [create, update, read]) if (side && !schemas.includes(side.schema)) schemas.push(side.schema);
  return schemas;
}

/** The attribute for one field, unless the settings exclude it. */
export function fieldAttribute(walk: Walk, scope: Scope, given: Field, isTag = false): Attribute | undefined {
  const { field: found, ids } = asRelationship(walk, scope, given);
  if (!found) return undefined;
  const path = [...scope.path, found.name];
  const schemas = schemasOf(found);
  const id = childId(scope, found.name);
  const settings = settingsOf(walk, id, path, schemas);
  const unwanted =
    annotation(found) ??
    bookkeeping(walk, scope, found) ??
    ownLinks(walk, scope, found) ??
    fieldOfTarget(walk, scope, found);
  if (infer(walk, id, "exclude", unwanted) ?? settings.exclude) return undefined;
  const own: Scope = { ...scope, path, id };
  const stated = reshape(found, settings, scope);
  const { field, echoed } = withoutServerSet(walk, own, stated, settings);
  const written = field.create ?? field.update;
  if (written && field.read && !isReadable(field)) {
    enforce(walk, id, "never_read", readAsOtherKind(written.schema, field.read.schema));
    field.read = undefined;
  }
  if (infer(walk, id, "never_read", typeAnnotation(field))) field.read = undefined;
  const leader = (written ?? field.read) as Side;

  const traits = written ? inputTraits(walk, own, field, written) : outputTraits(walk, own, field, echoed);
  const attribute = newAttribute(walk, id, path, leader.place, traits);
  const update = echoed ? stated.update : field.update;
  if (update && !samePlace(update.place, leader.place)) attribute.updateAs = update.place;
  if (field.read && !samePlace(field.read.place, leader.place)) attribute.readAs = field.read.place;
  attribute.doc = summarise(schemas.find((schema) => schema.description)?.description, walk.limits.docLength);
  if (written?.schema.deprecated) attribute.deprecated = "The API has deprecated this field.";

  describeValue(walk, own, attribute, field, settings);
  if (ids) Object.assign(attribute.elem ?? attribute, { pick: ["id"], related: ids.type });
  // A PATCH keeps a relationship that it leaves out, and a read may show only a part of one.
  if (found !== given && written && !walk.jsonApi?.isPut) attribute.is.add("OnlyIfConfigured");
  if (infer(walk, id, "output", holdsOnlyOutputs(attribute))) {
    attribute.is = new Set(field.read ? ["Output"] : ["Output", "NeverRead"]);
  }
  if (attribute.type !== "Object" && attribute.type !== "Bool") {
    const owner =
      scope.depth === 0 || walk.jsonApi?.flat.has(scope.id) ? walk.configured.key : wordsOf(scope.path.at(-1) ?? "");
    const outer = scope.depth < 2 ? walk.configured.key : wordsOf(scope.path.at(-2) ?? "");
    const { name, onlyCreateReturns: isShownOnce } = found;
    for (const schema of schemas) {
      const secret = secretField({ name, schema, owner, outer, isInput: written !== undefined, isShownOnce });
      if (infer(walk, id, "sensitive", secret)) attribute.is.add("Sensitive");
    }
  }
  if (isInput(attribute) && isHidden(attribute)) {
    if (infer(walk, id, "cleared_if_omitted", clearedIfOmitted(walk, attribute, field)))
      attribute.is.add("ClearedIfOmitted");
  }

  const isType = walk.jsonApi !== undefined && id === "type" && written !== undefined;
  const fixed =
    isTag || ((written?.required || isType) && settings.required === undefined && settings.default === undefined);
  const values = fixed ? enumOf(leader.schema) : undefined;
  if (values?.length === 1 && isScalar(kindOf(leader.schema))) {
    infer(walk, id, "constant", tagInName(leader));
    makeConstant(attribute, values[0]);
  } else infer(walk, id, "enum", tagsOfEnum(leader));

  if (isInput(attribute)) {
    const usual = typeInManifest(walk, scope, found) ?? ownType(walk, scope, found);
    sendByDefault(attribute, infer(walk, id, "default", usual), usual?.confidence !== "guess");
  }

  applyFieldSettings(walk, attribute, settings);
  if (isInput(attribute) && found === given) {
    remarkOnMerge(walk, attribute, field);
    recordCounterparts(walk, attribute, found, field.read === found.read);
  }
  return attribute;
}

/** Makes an input one that need not be written, since it has one right value. */
function sendByDefault(attribute: Attribute, value: unknown, isSure: boolean): void {
  if (value === undefined) return;
  attribute.is.delete("Required");
  attribute.is.delete("Immutable");
  attribute.is.add("Optional").add("SendEmpty");
  attribute.default = value;
  if (isSure) attribute.enum = [String(value)];
}

export function makeConstant(attribute: Attribute, value: unknown): void {
  const timing = (["CreateOnly", "UpdateOnly"] as const).filter((trait) => attribute.is.has(trait));
  attribute.is = new Set(["Constant", ...timing]);
  attribute.default = value;
  attribute.enum = attribute.pattern = attribute.min = attribute.max = attribute.deprecated = undefined;
}

function variantAttribute(walk: Walk, scope: Scope, variant: VariantSides): Attribute | undefined {
  const { create, update, read } = variant.schemas;
  const leader = (create ?? update ?? read) as Schema;
  const path = [...scope.path, variant.name];
  const id = childId(scope, `(${variant.name})`);
  const settings = settingsOf(walk, id, path, [leader]);
  if (settings.exclude) return undefined;

  const traits: Trait[] = [(create ?? update) ? "Optional" : "Output", "Variant"];
  if (create && !update && scope.updated && !scope.inCollection) traits.push("CreateOnly");
  if ((create ?? update) && !read) traits.push("NeverRead");
  const attribute = newAttribute(walk, id, path, [], traits);
  attribute.type = "Object";
  attribute.label = variant.label;
  attribute.schemas = variant.schemas;
  attribute.doc = summarise(leader.description, walk.limits.docLength);

  const inner: Scope = {
    ...scope,
    path,
    id: attribute.id,
    depth: scope.depth + 1,
    ancestors: [...scope.ancestors, leader.definition],
    updated: scope.updated && update !== undefined,
  };
  const sides: Sides = variant.sides;
  attribute.attributes = fieldAttributes(walk, inner, narrow(walk, inner, mergedFields(sides)), variant.tags);
  applyFieldSettings(walk, attribute, settings);
  return attribute;
}

function remarkOnMerge(walk: Walk, attribute: Attribute, { name, read }: Field): void {
  if (!read?.place.length) return;
  const readName = read.place.join(".");
  const pick = attribute.pick ?? attribute.elem?.pick;
  if (!pick && wordsOf(readName) === wordsOf(name)) return;
  const source = [readName, ...(pick ?? [])].join(".");
  walk.remarks.push({ kind: "merged", about: attribute, says: `is written as ${name} and read from ${source}.` });
}

/** `field` is as the rules matched it, before any setting. `isRead` says that the attribute is read as it was matched. */
function recordCounterparts(walk: Walk, attribute: Attribute, field: Field, isRead: boolean): void {
  const { id, path, pick, elem } = attribute;
  const { create, update, read } = field;
  const parent = path.slice(0, -1);
  if (create && update) infer(walk, id, "update_as", counterpart(field, "update", update, [], parent));
  if (!read || (!isRead && walk.settings.get(attribute)?.read_as === undefined)) return;
  infer(walk, id, "read_as", counterpart(field, "read", read, (isRead && (pick ?? elem?.pick)) || [], parent));
}
