// Attributes that the API knows nothing of. They keep earlier configurations valid, and hooks may act on them.
import type { LocalAttribute, LocalAttributes } from "../../config/face-settings.js";
import { compareText } from "../../shared/order.js";
import { blankAttribute } from "../attributes/walk.js";
import type { Attribute, AttributeType, Trait } from "../provider-model.js";
import { childrenOf, isInput } from "../tree.js";
import { canBeBlock, isOfOne, makeBlock } from "./blocks.js";

const TYPES: Record<string, AttributeType> = {
  string: "String",
  number: "Number",
  bool: "Bool",
  dynamic: "Dynamic",
  object: "Object",
  list: "List",
  set: "Set",
  map: "Map",
};

type Refuse = (problem: string) => never;

/** A copy of the attributes with the local ones in their places. */
export function withLocals(roots: readonly Attribute[], locals: LocalAttributes = {}, refuse?: Refuse): Attribute[] {
  const add = (siblings: readonly Attribute[], outer: Attribute[], path: string, local: LocalAttribute) => {
    const names = path.split(".");
    const name = names[outer.length] as string;
    const there = siblings.find((one) => one.name === name);
    if (outer.length === names.length - 1) {
      if (there) refuse?.(`${path} is already the name of ${there.path.join(".")}`);
      return there ? [...siblings] : [...siblings, localAttribute(names, local, outer, refuse)];
    }
    if (!there || objectIn(there).type !== "Object") refuse?.(`${path} lies in ${name}, which is no object here`);
    return siblings.map((one): Attribute => {
      return one === there ? withFields(one, add(childrenOf(one), [...outer, one], path, local)) : one;
    });
  };
  return Object.entries(locals)
    .sort(([a], [b]) => compareText(a, b))
    .reduce((attributes, [path, local]) => add(attributes, [], path, local), [...roots]);
}

const objectIn = (one: Attribute): Attribute => (one.elem ? objectIn(one.elem) : one);

function withFields(one: Attribute, attributes: Attribute[]): Attribute {
  return one.elem ? { ...one, elem: withFields(one.elem, attributes) } : { ...one, attributes };
}

function localAttribute(path: string[], local: LocalAttribute, outer: Attribute[], refuse?: Refuse): Attribute {
  const id = `+${path.join(".")}`;
  const typed = (type: string, traits: Trait[]): Attribute => {
    const [, kind = type, element] = /^(\w+)\((.*)\)$/.exec(type) ?? [];
    const elem = element === undefined ? undefined : typed(element, []);
    return { ...blankAttribute(id, path, [], traits), type: TYPES[kind] as AttributeType, elem };
  };
  const role = local.output || !outer.every(isInput) ? "Output" : local.required ? "Required" : "Optional";
  const attribute: Attribute = {
    ...typed(local.type, [role, "URLOnly", "NeverRead", "Managing", "Unsent"]),
    name: path.at(-1) as string,
    doc: local.description ?? "Kept for earlier configurations. The API has no such field.",
    deprecated: local.deprecated,
  };
  if (local.sensitive) attribute.is.add("Sensitive");
  if (local.block && !canBeBlock(attribute)) refuse?.(`${path.join(".")} holds no objects, and so is no block`);
  if (local.block) makeBlock(attribute, local.block, outer.at(-1)?.is.has("Block") ?? true);
  if (attribute.type === "Dynamic" && outer.some((one) => one.elem || isOfOne(one))) {
    refuse?.(`${path.join(".")} lies in a collection, where Terraform allows no dynamic value`);
  }
  return attribute;
}

/** Just the local attributes, and the names of those that lead to them. */
export function onlyLocals(attributes: readonly Attribute[]): Attribute[] {
  return attributes.flatMap((one) => {
    if (one.is.has("Unsent")) return one;
    const fields = onlyLocals(childrenOf(one));
    const blank = blankAttribute(one.id, one.path, [], []);
    return fields.length > 0 ? { ...blank, name: one.name, type: "Object", attributes: fields } : [];
  });
}
