import type { Attribute } from "../../model/provider-model.js";
import { replaces } from "../../model/resources/gaps.js";
import { isTime as holdsTime, jsonText } from "../../model/schemas/scalars.js";
import { childrenOf, isInput } from "../../model/tree.js";
import { memoize } from "../../shared/memoize.js";
import { markdown, markdownCode } from "../escape.js";

export interface Section {
  title: string;
  /** A nested Markdown list, one line an attribute. */
  list: string;
}

const TYPE_NAMES = { Integer: "Number", Bool: "Boolean", JSON: "JSON String" } as Record<string, string>;
const MOST_LISTED_VALUES = 40;
/** The registry refuses a page of 500,000 bytes. */
const MOST_BYTES = 400_000;
const DEEPEST = 10;
const GROUPS = [
  { title: "Required", trait: "Required" },
  { title: "Optional", trait: "Optional" },
  { title: "Read-Only", trait: "Output" },
] as const;

/** The attributes of a resource or a data source, under the headings that the registry's readers know. */
export function schemaSections(attributes: readonly Attribute[]): Section[] {
  for (let depth = DEEPEST; ; depth--) {
    const sections = GROUPS.map(({ title, trait }) => {
      const lines: string[] = [];
      for (const one of attributes) if (one.is.has(trait)) addLines(lines, one, "", depth, false);
      return { title, list: lines.join("\n") };
    }).filter(({ list }) => list);
    const bytes = sections.reduce((sum, { list }) => sum + Buffer.byteLength(list), 0);
    if (bytes <= MOST_BYTES || depth === 0) return sections;
  }
}

const sentence = memoize((doc) => {
  const text = markdown(doc);
  return /[.!?:…]/.test(text.slice(-1)) ? text : `${text}.`;
});

function addLines(lines: string[], attribute: Attribute, margin: string, depth: number, withinInput: boolean): void {
  const { is } = attribute;
  if (!isShown(attribute)) return;
  let line = `${margin}- \`${attribute.name}\` (${typeName(attribute)}`;
  if (withinInput) line += is.has("Required") ? ", Required" : is.has("Optional") ? ", Optional" : ", Read-Only";
  if (is.has("Sensitive")) line += ", Sensitive";
  if (attribute.twinOf) line += ", Write-only";
  if (attribute.deprecated) line += ", Deprecated";
  line += attribute.doc ? `) ${sentence(attribute.doc)}` : ")";
  const isSet = isInput(attribute);
  lines.push(line + (isSet ? inputFacts(attribute) : outputFacts(attribute)));
  if (depth > 0) for (const field of childrenOf(attribute)) addLines(lines, field, `${margin}  `, depth - 1, isSet);
}

const isShown = ({ is }: Attribute): boolean => !is.has("Constant");

function typeName({ type, elem }: Attribute): string {
  return elem ? `${type} of ${typeName(elem)}` : (TYPE_NAMES[type] ?? type);
}

function codes(values: readonly string[]): string {
  const shown = values.slice(0, MOST_LISTED_VALUES).map(markdownCode).join(", ");
  return values.length > MOST_LISTED_VALUES ? `${shown} and ${values.length - MOST_LISTED_VALUES} more` : shown;
}

/** Like those of an input, each comes after a space. */
function outputFacts(attribute: Attribute): string {
  const time = holdsTime(attribute.elem ?? attribute) ? " An RFC 3339 time." : "";
  return attribute.is.has("NeverRead") ? `${time} Known only when the object is created.` : time;
}

function inputFacts(attribute: Attribute): string {
  const { is, elem, name, conflicts, requiredWith, exactlyOneOf, atLeastOneOf } = attribute;
  const leaf = elem ?? attribute;
  const isTime = holdsTime(leaf);
  const facts = [
    attribute.deprecated && markdown(attribute.deprecated),
    is.has("Variant") && "One of several alternatives, of which exactly one must be set.",
    isTime && "An RFC 3339 time.",
    leaf.enum && `Allowed values: ${codes(leaf.enum)}.`,
    leaf.pattern && `Must match ${markdownCode(leaf.pattern)}.`,
    boundsOf(attribute),
    attribute.default !== undefined && !isTime && `Defaults to ${markdownCode(defaultText(attribute))}.`,
    attribute.refers && `Refers to the \`${attribute.refers.attribute}\` of a \`${attribute.refers.resource}\`.`,
    attribute.compare === "SameName" && "It takes the short or the full name.",
    is.has("Shared") && `Defaults to the provider's \`${name}\`.`,
    elem?.elem && childrenOf(attribute).length > 0 && "Write every field of its objects, as null if it is not set.",
    is.has("Ordered") && "Order matters.",
    conflicts?.length ? `Conflicts with ${codes(conflicts)}.` : undefined,
    requiredWith?.length ? `Needs ${codes(requiredWith)}.` : undefined,
    exactlyOneOf?.length ? `Exactly one of ${codes([name, ...exactlyOneOf])} must be set.` : undefined,
    atLeastOneOf?.length ? `At least one of ${codes([name, ...atLeastOneOf])} must be set.` : undefined,
    is.has("NeverRead") &&
      !is.has("URLOnly") &&
      !is.has("Parent") &&
      !is.has("Managing") &&
      "The API never returns it.",
    is.has("Rewritten") && "The API may answer with another value or none, which causes no diff.",
    changeFact(attribute),
  ];
  let text = "";
  for (const fact of facts) if (fact) text += ` ${fact}`;
  return text;
}

function changeFact(attribute: Attribute): string | false {
  const { is } = attribute;
  if (is.has("CreateOption")) {
    return "It is used only to create the object. Changing it later sends nothing, and replaces nothing.";
  }
  if (replaces(attribute)) return "Changing it replaces the resource.";
  if (is.has("ClearedIfOmitted")) return "It is sent with every update, because the API clears it otherwise.";
  const isKept =
    is.has("NeverRead") && is.has("Optional") && !is.has("URLOnly") && !is.has("Variant") && !is.has("Managing");
  return isKept && "An update sends it only when it changes.";
}

function defaultText({ default: value, format }: Attribute): string {
  return format === "Inverted" ? String(!value) : typeof value === "string" ? value : jsonText(value);
}

function boundsOf({ min, max, is, type, elem }: Attribute): string | undefined {
  if (min === undefined && max === undefined) return undefined;
  const lower = min === undefined ? undefined : `${is.has("AboveMin") ? "more than" : "at least"} ${min}`;
  const upper = max === undefined ? undefined : `${is.has("BelowMax") ? "less than" : "at most"} ${max}`;
  const range = [lower, upper].filter(Boolean).join(" and ");
  return `${elem ? "Its size must be" : type === "String" ? "Its length must be" : "Must be"} ${range}.`;
}
