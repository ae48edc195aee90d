import type { Place } from "../../discover/findings.js";
import { type Attribute, TRAITS } from "../../model/provider-model.js";
import { jsonText } from "../../model/schemas/scalars.js";
import { placeText } from "../../model/spelling.js";
import { goString } from "../escape.js";
import { strings, text } from "./literal.js";

export function place(at: Place | undefined): string | undefined {
  return text(at && placeText(at));
}

/** A slice of `api.Attribute`, one line each, nested ones indented below their parent. It is a field of a `block`. */
export function attributesLiteral(attributes: readonly Attribute[], margin = "\t"): string | undefined {
  if (attributes.length === 0) return undefined;
  const inner = `${margin}\t`;
  let code = "[]api.Attribute{\n";
  for (const attribute of attributes) code += `${inner}{${fieldsOf(attribute, inner)}},\n`;
  return `${code}${margin}}`;
}

/** Written out and not built with `inline`, since a large provider has tens of thousands of these, mostly empty. */
function fieldsOf(one: Attribute, margin: string): string {
  const { name, wire, is } = one;
  let code = name ? `Name: ${goString(name)}, Type: api.${one.type}` : `Type: api.${one.type}`;
  if (is.size > 0) code += `, Is: ${traitsOf(is)}`;
  // A value that is in no body has no place in one.
  const isNamesake = wire.length === 1 && wire[0] === name && !is.has("Whole");
  const differs = wire.length > 0 && !isNamesake;
  if (differs && (!is.has("URLOnly") || is.has("Constant"))) code += field("Wire", place(wire));
  if (one.updateAs) code += field("UpdateAs", place(one.updateAs));
  if (one.readAs) code += field("ReadAs", place(one.readAs));
  if (one.pick) code += field("Pick", place(one.pick));
  if (one.format) code += field("Format", `api.${one.format}`);
  if (one.key) code += field("Key", text(one.key));
  if (one.refers) code += field("Refers", text(`${one.refers.resource}.${one.refers.attribute}`));
  if (one.fullName) code += field("FullName", text(one.fullName));
  if (one.nameForm) code += field("NameForm", text(one.nameForm));
  if (one.twinOf) code += field("TwinOf", text(one.twinOf));
  if (one.aliasOf) code += field("AliasOf", text(one.aliasOf));
  if (one.givenAt) code += field("GivenAt", text(one.givenAt));
  if (one.related) code += field("Related", text(one.related));
  if (one.default !== undefined) code += field("Default", text(jsonText(one.default)));
  if (one.compare) code += field("Compare", `api.${one.compare}`);
  if (one.changesWith) code += field("ChangesWith", strings(one.changesWith));
  if (one.enum) code += field("Enum", strings(one.enum));
  if (one.pattern) code += field("Pattern", text(one.pattern));
  if (one.min !== undefined) code += field("Min", text(`${one.min}`));
  if (one.max !== undefined) code += field("Max", text(`${one.max}`));
  if (one.conflicts) code += field("Conflicts", strings(one.conflicts));
  if (one.requiredWith) code += field("RequiredWith", strings(one.requiredWith));
  if (one.exactlyOneOf) code += field("ExactlyOneOf", strings(one.exactlyOneOf));
  if (one.atLeastOneOf) code += field("AtLeastOneOf", strings(one.atLeastOneOf));
  if (one.deprecated) code += field("Deprecated", text(one.deprecated));
  if (one.doc) code += field("Doc", text(one.doc));
  if (one.elem) code += field("Elem", `&api.Attribute{${fieldsOf(one.elem, margin)}}`);
  if (one.attributes.length > 0) code += field("Attributes", attributesLiteral(one.attributes, margin));
  return code;
}

function field(name: string, value: string | undefined): string {
  return value === undefined ? "" : `, ${name}: ${value}`;
}

const IN_PARENT_PATH = ["Parent", "URLOnly", "NeverRead"] as const;

function traitsOf(is: Attribute["is"]): string {
  if (is.size === 1 && is.has("Output")) return "api.Output";
  let names: string[] = [...is].sort((a, b) => TRAITS.indexOf(a) - TRAITS.indexOf(b));
  if (IN_PARENT_PATH.every((trait) => is.has(trait))) {
    names = names.filter((name) => name !== "URLOnly" && name !== "NeverRead");
    names[names.indexOf("Parent")] = "InParentPath";
  }
  return `api.${names.join(" | api.")}`;
}
