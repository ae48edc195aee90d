// The settings that change how Terraform shows a field, and leave the calls as they are.
import type { FieldSettings } from "../../config/config-schema.js";
import type { Decision } from "../../shared/decision.js";
import { leafOf } from "../attributes/field-settings.js";
import type { Attribute, Format } from "../provider-model.js";
import { kindOf } from "../schemas/shape.js";
import { childrenOf, isFile, isInput } from "../tree.js";

const AS_TEXT: Record<string, Format> = { integer: "IntegerOrText", number: "NumberOrText", boolean: "BoolOrText" };

/** What is stated of each attribute. */
export function statedOf(decisions: readonly Decision[]): (attribute: Attribute) => FieldSettings {
  const stated = new Map<string, FieldSettings>();
  for (const { attribute, setting, value, by } of decisions) {
    if (attribute !== undefined && by !== "rule") stated.set(attribute, { ...stated.get(attribute), [setting]: value });
  }
  return ({ id }) => (stated.size > 0 && stated.get(id)) || {};
}

/** `isAdopted` says that a stated type is the earlier provider's, and no correction of the spec. */
export function shapeFields(roots: readonly Attribute[], decisions: readonly Decision[], isAdopted: boolean): void {
  if (!decisions.some(({ setting }) => ["block", "computed", "encoding", "type"].includes(setting))) return;
  const settingsOf = statedOf(decisions);
  const visit = (siblings: readonly Attribute[], inBody: boolean, inList: boolean) => {
    for (const attribute of siblings.filter(({ is }) => !is.has("Constant"))) {
      const { block, computed, encoding, type } = settingsOf(attribute);
      if (block) makeBlock(attribute, block, inBody);
      if (computed === false && attribute.is.has("Optional")) attribute.is.add("NotComputed");
      if (type && isAdopted) convertOnWire(leafOf(attribute));
      if (encoding && !attribute.schemas.parameter) encode(leafOf(attribute), encoding);
      // Terraform allows no dynamic value in a collection.
      if (inList && attribute.type === "Dynamic") attribute.type = "JSON";
      visit(childrenOf(attribute), attribute.is.has("Block"), inList || isOfOne(attribute));
    }
  };
  visit(roots, true, false);
}

export const isOfOne = ({ is }: Pick<Attribute, "is">): boolean => is.has("ListOfOne") || is.has("SetOfOne");

/** Whether it is an object, or a list or a set of them. */
export function canBeBlock(attribute: Attribute): boolean {
  const { type, elem } = attribute;
  return (elem && type !== "Map" ? elem.type : type) === "Object" && !isFile(attribute);
}

/** An input is a block only among blocks, which `inBody` says. An output takes the shape that a block has. */
export function makeBlock(attribute: Attribute, kind: "list" | "set" | "single", inBody: boolean): void {
  const { is, elem } = attribute;
  if (!canBeBlock(attribute) || (elem && kind === "single") || (isInput(attribute) && !inBody)) return;
  if (isInput(attribute)) is.add("Block");
  if (elem) attribute.type = kind === "set" ? "Set" : "List";
  else if (kind !== "single") is.add(kind === "set" ? "SetOfOne" : "ListOfOne");
  if (kind === "set") is.delete("Ordered");
}

function convertOnWire(leaf: Attribute): void {
  const schema = leaf.schemas.create ?? leaf.schemas.update;
  if (!schema || leaf.format) return;
  if (leaf.type === "String") leaf.format = AS_TEXT[kindOf(schema)];
  else if (kindOf(schema) === "string" && ["Integer", "Number", "Bool"].includes(leaf.type)) leaf.format = "Quoted";
}

function encode(leaf: Attribute, encoding: "base64" | "octal"): void {
  const schema = leaf.schemas.create ?? leaf.schemas.update ?? leaf.schemas.read;
  const isNumber = leaf.type === "Integer" || (schema !== undefined && kindOf(schema) === "integer");
  if (encoding === "octal" ? !isNumber : leaf.type !== "String" || isNumber || leaf.format) return;
  // The spec's constraints are on the form that the wire has.
  leaf.min = leaf.max = leaf.enum = undefined;
  leaf.type = "String";
  leaf.format = encoding === "octal" ? "Octal" : "Base64";
  leaf.pattern = encoding === "octal" ? "^[0-7]{1,11}$" : undefined;
}
