import type { Place } from "../discover/findings.js";
import { type Attribute, TRAITS } from "../model/provider-model.js";
import { jsonText } from "../model/scalars.js";
import { placeText } from "../model/spelling.js";
import { constant, type GoField, inline, lines, strings, text } from "./go-literal.js";

export function place(at: Place | undefined): string | undefined {
  return text(at && placeText(at));
}

/** A slice of `api.Attribute`, one line each, nested ones indented below their parent. */
export function attributesLiteral(attributes: readonly Attribute[]): string | undefined {
  return lines(
    "[]api.Attribute",
    attributes.map((attribute) => inline("", fieldsOf(attribute))),
  );
}

function fieldsOf(attribute: Attribute): GoField[] {
  const { name, wire, elem, is } = attribute;
  // A value that is in no body has no place in one.
  const placed = !is.has("URLOnly") || is.has("Constant");
  return [
    ["Name", text(name)],
    ["Type", constant(attribute.type)],
    ["Is", traitsOf(attribute)],
    ["Wire", placed && (placeText(wire) !== name || is.has("Whole")) ? place(wire) : undefined],
    ["UpdateAs", place(attribute.updateAs)],
    ["ReadAs", place(attribute.readAs)],
    ["Pick", place(attribute.pick)],
    ["Format", constant(attribute.format)],
    ["Key", text(attribute.key)],
    ["Refers", text(attribute.refers && `${attribute.refers.resource}.${attribute.refers.attribute}`)],
    ["FullName", text(attribute.fullName)],
    ["TwinOf", text(attribute.twinOf)],
    ["AliasOf", text(attribute.aliasOf)],
    ["Default", attribute.default === undefined ? undefined : text(jsonText(attribute.default))],
    ["Compare", constant(attribute.compare)],
    ["ChangesWith", strings(attribute.changesWith)],
    ["Enum", strings(attribute.enum)],
    ["Pattern", text(attribute.pattern)],
    ["Min", text(attribute.min?.toString())],
    ["Max", text(attribute.max?.toString())],
    ["Conflicts", strings(attribute.conflicts)],
    ["RequiredWith", strings(attribute.requiredWith)],
    ["ExactlyOneOf", strings(attribute.exactlyOneOf)],
    ["AtLeastOneOf", strings(attribute.atLeastOneOf)],
    ["Deprecated", text(attribute.deprecated)],
    ["Doc", text(attribute.doc)],
    ["Elem", elem && inline("&api.Attribute", fieldsOf(elem))],
    ["Attributes", attributesLiteral(attribute.attributes)],
  ];
}

const IN_PARENT_PATH = ["Parent", "URLOnly", "NeverRead"] as const;

function traitsOf({ is }: Attribute): string | undefined {
  let names: string[] = TRAITS.filter((trait) => is.has(trait));
  if (IN_PARENT_PATH.every((trait) => is.has(trait))) {
    names = names.filter((name) => name !== "URLOnly" && name !== "NeverRead");
    names[names.indexOf("Parent")] = "InParentPath";
  }
  return names.map((name) => `api.${name}`).join(" | ") || undefined;
}
