import { ALLOWANCES, type Allowance } from "../../model/budget.js";
import { summarise } from "../../model/prose.js";
import type { Attribute } from "../../model/provider-model.js";
import { replaces } from "../../model/resources/gaps.js";
import { isTime as holdsTime, jsonText } from "../../model/schemas/scalars.js";
import { childrenOf, descend, isInput } from "../../model/tree.js";
import { memoize } from "../../shared/memoize.js";
import { markdown, markdownCode } from "../escape.js";
import { asOwner, meaningOf } from "./meanings.js";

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
/** An object with more fields than this is spelled out once on a page. */
const MOST_REPEATED = 8;
const GROUPS = [
  { title: "Required", trait: "Required" },
  { title: "Optional", trait: "Optional" },
  { title: "Read-Only", trait: "Output" },
] as const;

/** What the lines of one page have in common. */
export interface Context {
  /** What the attributes belong to, such as "the widget". */
  owner: string;
  /** The name of a resource, as a link to its page. */
  link(resource: string): string;
  /** The resource whose objects an attribute holds whole. */
  embedded(attribute: Attribute): string | undefined;
  /** Set where it goes without saying that the API never returns a value. */
  isUnread: boolean;
}

interface Level extends Context {
  /** The dotted path of what holds these attributes, with its last dot. */
  prefix: string;
  depth: number;
  withinInput: boolean;
  /** From the lines of an object's fields to the path at which the page first has them. */
  seen: Map<string, string>;
}

/** The attributes of a resource or a data source, under the headings that the registry's readers know. */
export function schemaSections(attributes: readonly Attribute[], context: Context): Section[] {
  for (let depth = DEEPEST; ; depth--) {
    const level: Level = { ...context, prefix: "", depth, withinInput: false, seen: new Map() };
    const sections = GROUPS.map(({ title, trait }) => {
      const own = attributes.filter(({ is }) => is.has(trait));
      return { title, list: own.flatMap((one) => linesOf(entryOf(one, level), "", level)).join("\n") };
    }).filter(({ list }) => list);
    const bytes = sections.reduce((sum, { list }) => sum + Buffer.byteLength(list), 0);
    if (bytes <= MOST_BYTES || depth === 0) return sections;
  }
}

/** A description as a sentence. A first word that may be a name in code keeps its case. */
export const sentence = memoize((doc) => {
  const text = markdown(doc).replace(/^[a-z](?=[a-z']* )/, (first) => first.toUpperCase());
  return /[.!?:…][*_]*$/.test(text.slice(-3)) ? text : `${text}.`;
});

/** Marks of the spec's that the page states in its own way. */
const ROLE = /^((Optional|Required|Output only|Input only|Immutable|Identifier)\. )+(?=\S)/;
const { docLength } = ALLOWANCES[0] as Allowance;

/** A data source shows as outputs what a resource takes as inputs, and the read's words suit those better. */
function docOf({ doc, is, schemas: { create, read } }: Attribute): string | undefined {
  const differs = is.has("Output") && read?.description && create?.description !== read.description;
  const isOfCreate = differs && doc === summarise(create?.description, docLength);
  return (isOfCreate ? summarise(read.description, docLength) : doc)?.replace(ROLE, "");
}

interface Entry {
  path: string;
  line: string;
  fields: Entry[];
  /** All the lines below it. */
  text: string;
  size: number;
}

function entryOf(attribute: Attribute, level: Level): Entry {
  const { is, name } = attribute;
  const doc = docOf(attribute);
  const path = level.prefix + name;
  let line = `- \`${name}\` (${typeName(attribute)}`;
  if (level.withinInput) line += is.has("Required") ? ", Required" : is.has("Optional") ? ", Optional" : ", Read-Only";
  if (is.has("Sensitive")) line += ", Sensitive";
  if (attribute.twinOf) line += ", Write-only";
  if (attribute.deprecated) line += ", Deprecated";
  line += `) ${doc ? sentence(doc) : meaningOf(attribute, level.owner, level.link)}`;
  line += isInput(attribute) ? inputFacts(attribute, level) : outputFacts(attribute, level);

  const embedded = level.embedded(attribute);
  if (embedded) line += ` Its fields are those of ${level.link(embedded)}.`;
  const isObsolete = !embedded && attribute.deprecated && descend(childrenOf(attribute)).length > MOST_REPEATED;
  if (isObsolete) line += " Its fields are not listed here.";
  const shown = embedded || isObsolete || level.depth === 0 ? [] : childrenOf(attribute).filter(isShown);
  if (shown.length === 0) return { path, line, fields: [], text: "", size: 0 };
  const inner: Level = {
    ...level,
    owner: asOwner(attribute),
    prefix: `${path}.`,
    depth: level.depth - 1,
    withinInput: isInput(attribute),
    isUnread: level.isUnread || is.has("NeverRead"),
  };
  const fields = shown.map((field) => entryOf(field, inner));
  const text = fields.map((one) => `${one.line.replaceAll(inner.owner, "")}{${one.text}}`).join();
  return { path, line, fields, text, size: fields.reduce((sum, { size }) => sum + size + 1, 0) };
}

function linesOf({ path, line, fields, text, size }: Entry, margin: string, level: Level): string[] {
  if (size > MOST_REPEATED) {
    const first = level.seen.get(text);
    if (first) return [`${margin}${line} Its fields are those of \`${first}\`.`];
    level.seen.set(text, path);
  }
  return [margin + line, ...fields.flatMap((field) => linesOf(field, `${margin}  `, level))];
}

const isShown = ({ is }: Attribute): boolean => !is.has("Constant");

function typeName({ type, elem, is }: Attribute): string {
  const collection = is.has("ListOfOne") ? "List" : is.has("SetOfOne") ? "Set" : undefined;
  if (is.has("Block")) return collection ? `Block ${collection}, Max: 1` : elem ? `Block ${type}` : "Block";
  if (collection) return `${collection} of one Object`;
  return elem ? `${type} of ${typeName(elem)}` : (TYPE_NAMES[type] ?? type);
}

function codes(values: readonly string[]): string {
  const shown = values.slice(0, MOST_LISTED_VALUES).map(markdownCode).join(", ");
  return values.length > MOST_LISTED_VALUES ? `${shown} and ${values.length - MOST_LISTED_VALUES} more` : shown;
}

/** Like those of an input, each comes after a space. */
function outputFacts(attribute: Attribute, { isUnread }: Context): string {
  const fact = timeFact(attribute);
  const time = fact ? ` ${fact}` : "";
  return attribute.is.has("NeverRead") && !isUnread && !attribute.is.has("Unsent")
    ? `${time} Known only when the object is created.`
    : time;
}

function timeFact(attribute: Attribute): string | false {
  const { doc = "", elem } = attribute;
  const leaf = elem ?? attribute;
  if (!holdsTime(leaf) || /RFC ?3339/.test(doc)) return false;
  const isConverted = doc && leaf.format?.startsWith("Epoch");
  return isConverted ? "In Terraform it is an RFC 3339 time, which the provider converts." : "An RFC 3339 time.";
}

function inputFacts(attribute: Attribute, { link, isUnread }: Context): string {
  const { is, elem, name, doc, refers, conflicts, requiredWith, exactlyOneOf, atLeastOneOf } = attribute;
  const leaf = elem ?? attribute;
  const isTime = holdsTime(leaf);
  const related = (names: readonly string[]) => codes(names.map((one) => one.replaceAll("../", "")));
  const facts = [
    attribute.deprecated && markdown(attribute.deprecated),
    is.has("Variant") && "One of several alternatives, of which exactly one must be set.",
    timeFact(attribute),
    leaf.enum && `Allowed values: ${codes(leaf.enum)}.`,
    leaf.pattern && `Must match ${markdownCode(leaf.pattern)}.`,
    boundsOf(attribute),
    !isTime && defaultFact(attribute),
    doc && refers && `Takes the \`${refers.attribute}\` of ${link(refers.resource)}.`,
    attribute.compare === "SameName" && "It takes the short or the full name.",
    is.has("Shared") && `Defaults to the provider's \`${name}\`.`,
    elem?.elem && childrenOf(attribute).length > 0 && "Write every field of its objects, as null if it is not set.",
    leaf.format === "Base64" && "Write it as plain text, which the provider encodes.",
    leaf.format === "Octal" && "Write it in octal.",
    is.has("Ordered") && "Order matters.",
    conflicts?.length ? `Conflicts with ${related(conflicts)}.` : undefined,
    requiredWith?.length ? `Needs ${related(requiredWith)}.` : undefined,
    exactlyOneOf?.length ? `Exactly one of ${related([name, ...exactlyOneOf])} must be set.` : undefined,
    atLeastOneOf?.length ? `At least one of ${related([name, ...atLeastOneOf])} must be set.` : undefined,
    is.has("NeverRead") &&
      !isUnread &&
      !is.has("URLOnly") &&
      !is.has("Parent") &&
      !is.has("Managing") &&
      "The API never returns it.",
    is.has("ServerKeys") && "Keys that you do not set are left alone, and cause no diff.",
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
  if (is.has("NoReplace")) return "A change that needs a new object fails the plan, and does not replace the resource.";
  if (replaces(attribute)) return "Changing it replaces the resource.";
  if (is.has("ClearedIfOmitted")) return "It is sent with every update, because the API clears it otherwise.";
  const isKept =
    is.has("NeverRead") && is.has("Optional") && !is.has("URLOnly") && !is.has("Variant") && !is.has("Managing");
  return isKept && "An update sends it only when it changes.";
}

function defaultFact({ default: value, format, doc = "" }: Attribute): string | undefined {
  if (value === undefined) return undefined;
  const text = format === "Inverted" ? String(!value) : typeof value === "string" ? value : jsonText(value);
  const fact = `Defaults to ${markdownCode(text)}.`;
  return text === "[]" || text === "{}" || doc.includes(fact) ? undefined : fact;
}

/** A bound this far out is that of a machine's integers, and tells a user nothing. */
const FAR = 2 ** 31 - 1;

function boundsOf({ min, max, is, type, elem }: Attribute): string | undefined {
  const isCount = elem !== undefined || type === "String";
  const least = min === undefined || min <= -FAR || (isCount && min <= (elem ? 0 : 1)) ? undefined : min;
  const most = max === undefined || max >= FAR ? undefined : max;
  const lower = least === undefined ? undefined : `${is.has("AboveMin") ? "more than" : "at least"} ${least}`;
  const upper = most === undefined ? undefined : `${is.has("BelowMax") ? "less than" : "at most"} ${most}`;
  const isSpan = lower && upper && !is.has("AboveMin") && !is.has("BelowMax");
  const span = least === most ? `${least}` : `${isCount ? "" : "from "}${least} to ${most}`;
  const range = isSpan ? span : [lower, upper].filter(Boolean).join(" and ");
  if (!range) return undefined;
  const plural = (most ?? least) === 1 ? "" : "s";
  return isCount ? `Must have ${range} ${elem ? "element" : "character"}${plural}.` : `Must be ${range}.`;
}
