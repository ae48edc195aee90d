import type { FieldSettings } from "../../config/config-schema.js";
import type { Schema } from "../../load/spec.js";
import { infer } from "../decisions.js";
import type { Attribute } from "../provider-model.js";
import { listOrder, uniqueItems } from "../rules/collections.js";
import { embeddedObject, timeForm } from "../rules/forms.js";
import { secretInside } from "../rules/secrets.js";
import { type Field, pickFor } from "../schemas/fields.js";
import { constrain, defaultOf, scalarType } from "../schemas/scalars.js";
import { alternativesOf, elementOf, isScalar, kindOf, membersOf, type Side } from "../schemas/shape.js";
import { divide } from "../schemas/unions.js";
import { isInput } from "../tree.js";
import { mergedFields, objectAttributes } from "./attributes.js";
import { newAttribute, type Scope, type Walk } from "./walk.js";

/** Gives an attribute its type and all that lies inside it. `scope` has the attribute's own path and id. */
export function describeValue(walk: Walk, scope: Scope, attribute: Attribute, found: Field, settings: FieldSettings) {
  const field = asReference(found);
  const written = field.create ?? field.update;
  const { schema } = (written ?? field.read) as Side;
  const kind = kindOf(schema);
  attribute.schemas = { create: field.create?.schema, update: field.update?.schema, read: field.read?.schema };

  if (settings.type === "json" || settings.type === "dynamic" || kind === "free") {
    holdWhole(walk, scope, attribute, schema);
  } else if (isScalar(kind)) {
    const { type, format } = scalarType(schema);
    attribute.type = type;
    attribute.format = format;
    infer(walk, attribute.id, "time_format", timeForm(format, schema));
    const pick = written && field.read && pickFor(field.name, written, membersOf(field.read.schema));
    if (pick) attribute.pick = [pick];
  } else if (isCut(walk, scope, attribute, schema, written !== undefined)) {
    holdWhole(walk, scope, attribute, schema);
  } else {
    const inner: Scope = { ...scope, ancestors: [...scope.ancestors, schema.definition] };
    if (kind === "object") describeObject(walk, inner, attribute, field);
    else describeCollection(walk, inner, attribute, field);
  }

  if (!written) return;
  attribute.default = defaultOf(schema);
  const skipped = constrain(attribute, schema);
  if (skipped !== undefined && settings.pattern === undefined) {
    walk.remarks.push({
      kind: "pattern",
      about: attribute,
      says: `is not checked against ${skipped.slice(0, 200)}, which Go cannot compile.`,
      cure: "Write the pattern without look-around or back-references, in the spec or as the field's `pattern`.",
    });
  }
}

/** Whether what a response holds can be turned into the form that is written. */
export function isReadable(found: Field, depth = 8): boolean {
  const { name, create, update, read } = asReference(found);
  const written = create ?? update;
  if (!written || !read) return read !== undefined;
  const [ours, theirs] = [kindOf(written.schema), kindOf(read.schema)];
  if (ours === "free" || theirs === "free" || depth === 0) return true;
  if (isScalar(ours)) return isScalar(theirs) || pickFor(name, written, membersOf(read.schema)) !== undefined;
  if (ours !== "list") return theirs === "object" || theirs === "map";
  return theirs === "list" && isReadable({ name, create: element(written), read: element(read) }, depth - 1);
}

/** A field that takes either a key or a whole object, and is read as the object, is written as the key. */
function asReference(field: Field): Field {
  const written = field.create ?? field.update;
  if (!written || !field.read || kindOf(written.schema) !== "free" || kindOf(field.read.schema) !== "object") {
    return field;
  }
  const [key, rival] = alternativesOf(written.schema).filter(({ schema }) => isScalar(kindOf(schema)));
  if (!key || rival || !pickFor(field.name, { ...written, schema: key.schema }, membersOf(field.read.schema))) {
    return field;
  }
  const byKey = (side: Side | undefined) => side && { ...side, schema: key.schema };
  return { ...field, create: byKey(field.create), update: byKey(field.update) };
}

function holdWhole(walk: Walk, scope: Scope, attribute: Attribute, schema: Schema): void {
  attribute.type = scope.inCollection ? "JSON" : "Dynamic";
  if (infer(walk, attribute.id, "sensitive", secretInside(schema))) attribute.is.add("Sensitive");
}

function isCut(walk: Walk, scope: Scope, attribute: Attribute, schema: Schema, isWritten: boolean): boolean {
  const { inputDepth, outputDepth } = walk.limits;
  const recurs = scope.ancestors.includes(schema.definition);
  const tooDeep = scope.depth + 1 >= (isWritten ? inputDepth : outputDepth);
  // Collections of scalars cost next to nothing, so only an endless nest of them is cut.
  if (!recurs && !(kindOf(schema) === "object" ? tooDeep : scope.ancestors.length > 4 * inputDepth)) return false;
  const form = scope.inCollection ? "a JSON string" : "a free-form value";
  walk.remarks.push({
    kind: "recursion",
    about: attribute,
    says: recurs
      ? `contains itself, so it is ${form}.`
      : `is too large or too deeply nested for typed attributes, so it is ${form}.`,
  });
  return true;
}

function describeObject(walk: Walk, scope: Scope, attribute: Attribute, field: Field): void {
  const written = (field.create ?? field.update)?.schema;
  // A side that says nothing of its fields is taken to have those that are written.
  const typed = (side: Side | undefined) => side && (kindOf(side.schema) === "object" ? side.schema : written);
  const read = typed(field.read);
  const { common, variants } = divide({ create: typed(field.create), update: typed(field.update), read });

  const all = mergedFields(common);
  const keys = read && walk.apiObjects.get(read.definition);
  // An object that is written in full is a part of this one, and its outputs are found nowhere else.
  const isPart = all.filter((one) => (one.create || one.update) && !keys?.has(one.name)).length > 2;
  const few = keys && !isPart ? all.filter((one) => one.create || one.update || keys.has(one.name)) : all;
  const isShortened = read && keys && (few.length < all.length || (!written && variants.length > 0));
  const isExpanded = !isShortened || infer(walk, attribute.id, "expand", embeddedObject(read));

  const inner: Scope = {
    ...scope,
    depth: scope.depth + 1,
    created: field.create !== undefined,
    updated: field.update !== undefined,
  };
  attribute.type = "Object";
  attribute.attributes = objectAttributes(walk, inner, isExpanded ? all : few, isExpanded || written ? variants : []);
}

function element(side: Side): Side {
  return { place: [], schema: elementOf(side.schema), required: true };
}

function describeCollection(walk: Walk, scope: Scope, attribute: Attribute, field: Field): void {
  const written = field.create ?? field.update;
  const leader = (written ?? field.read) as Side;
  const kind = kindOf(leader.schema);
  const inside = (side: Side | undefined) => side && element(kindOf(side.schema) === kind ? side : leader);
  const elements = {
    name: field.name,
    create: inside(field.create),
    update: inside(field.update),
    read: inside(field.read),
  };

  const elem = newAttribute(walk, attribute.id, attribute.path, [], []);
  describeValue(walk, { ...scope, inCollection: true }, elem, elements, {});
  elem.default = undefined;
  if (elem.is.delete("Sensitive")) attribute.is.add("Sensitive");
  attribute.elem = elem;

  attribute.type = "Map";
  if (kind === "map") return;
  const order = written ? listOrder(field.name, leader.schema) : uniqueItems(leader.schema);
  // The setting does not reach a list that is itself an element.
  const collection = isInput(attribute) ? infer(walk, attribute.id, "collection", order) : order?.value;
  attribute.type = collection === "set" ? "Set" : "List";
  if (collection === "ordered") attribute.is.add("Ordered");
}
