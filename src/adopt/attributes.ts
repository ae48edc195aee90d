// Pairs the attributes of an old type with those of an object, level by level.
import { RESERVED } from "../model/attributes/naming.js";
import type { Attribute } from "../model/provider-model.js";
import { childrenOf, isInput } from "../model/tree.js";
import { flat, isPlural, setOf } from "../vocabulary/words.js";
import { termsOf } from "./names.js";
import type { OldAttribute, TypeName } from "./old-provider.js";

export interface AttributePair {
  old: OldAttribute;
  /** Absent when no field stands for it. */
  field?: Attribute;
  /** The objects around the field that the old type does not have, the outermost first. */
  lifted: Attribute[];
  /** Why they are a pair, in words that can follow "because". Absent when they have one name. */
  evidence?: string;
  inner: AttributePair[];
}

const TYPE_NAMES: Record<Attribute["type"], TypeName> = {
  String: "string",
  JSON: "string",
  Integer: "number",
  Number: "number",
  Bool: "bool",
  Dynamic: "dynamic",
  Object: "object",
  List: "list",
  Set: "set",
  Map: "map",
};

/** As an old attribute has it, and without the list that a block may put around an object. */
export function typeNamesOf({ type, elem }: Attribute): TypeName[] {
  return [TYPE_NAMES[type], ...(elem && type !== "JSON" ? typeNamesOf(elem) : [])];
}

/** The collection of one in which Terraform sees an object. */
export const wrapperOf = ({ is }: Attribute) => (is.has("ListOfOne") ? "list" : is.has("SetOfOne") ? "set" : undefined);

export const isSequence = (name: TypeName | undefined): name is "list" | "set" => name === "list" || name === "set";
const isScalar = (name: TypeName | undefined) => name === "string" || name === "number" || name === "bool";

/** Whether settings can give the field the old attribute's type and role. */
function suits(old: OldAttribute, field: Attribute): boolean {
  if (old.role !== "output" && !isInput(field) && old.name !== "id") return false;
  // SDKv2 has no free-form values, so providers take one as JSON text.
  const { create, read } = field.schemas;
  if (field.type === "Dynamic" && String(old.type) === "string") return (create ?? read)?.type === "object";
  const ours = typeNamesOf(field);
  // A schema does not say how many elements an output's list has, and many blocks are left without their limit.
  const isWrapped =
    String(ours) === "object" && isSequence(old.type[0]) && (old.isOne || !old.isBlock || !isPlural(old.name));
  const theirs = isWrapped ? old.type.slice(1) : old.type;
  return (
    ours.length === theirs.length &&
    theirs.every((name, at) => {
      const own = ours[at];
      if (name === own || (at === 0 && isSequence(name) && isSequence(own))) return true;
      return isScalar(name) && isScalar(own) && [name, own].includes("string") && field.type !== "JSON";
    })
  );
}

/** Words that say in which form a value names something. Two names that differ in one are two values. */
const FORMS = setOf("id name slug key num url uuid");
/** Words that a boolean's name may have or lack. */
const FLAG_WORDS = setOf("is has enable enabled");

interface Site {
  field: Attribute;
  lifted: Attribute[];
}

type Rule = (old: OldAttribute, site: Site, nouns: ReadonlySet<string>) => string | boolean;

const joined = (terms: readonly string[]) => terms.join("");
const joinedPath = (path: readonly Attribute[]) => joined(path.map(({ name }) => joined(termsOf(name))));
const without = (terms: readonly string[], words: ReadonlySet<string>) => terms.filter((one) => !words.has(one));
const ownName = ({ path }: Attribute) => path.at(-1) ?? "";

/** The surest first. Each gives its evidence, or true where there is nothing to explain. */
const RULES: Rule[] = [
  (old, { field }) => old.name === field.name,
  (old, { field }) =>
    (flat(old.name) === flat(field.name) || flat(old.name) === flat(ownName(field))) &&
    "they are spellings of one name",
  (old, { field }) =>
    joined(termsOf(old.name)) === joined(termsOf(field.name)) &&
    (isPlural(old.name) === isPlural(field.name)
      ? "one name is short for the other"
      : !isScalar(old.type[0]) && "one name is the plural of the other"),
  (old, { field }, nouns) => {
    if (field.is.has("Parent") || old.name === "id") return false;
    const [theirs = [], ours = []] = [old.name, ownName(field)].map(termsOf);
    const [longer, shorter] = theirs.length > ours.length ? [theirs, ours] : [ours, theirs];
    const prefix = longer.slice(0, longer.length - shorter.length);
    const isSame = prefix.length > 0 && joined(longer.slice(prefix.length)) === joined(shorter);
    const isAlike = (old.role === "output") !== isInput(field);
    return isSame && isAlike && prefix.every((one) => nouns.has(one)) && "one name only adds that of the object";
  },
  (old, { field }) =>
    (field.type === "Dynamic" || field.type === "JSON") &&
    old.name === `${field.name}_json` &&
    "it holds the field as JSON",
  (old, { field }) =>
    old.type[0] === "bool" &&
    field.type === "Bool" &&
    joined(without(termsOf(old.name), FLAG_WORDS)) === joined(without(termsOf(field.name), FLAG_WORDS)) &&
    "both are flags for the same thing",
  (old, { field }) => {
    const [theirs = [], ours = []] = [old.name, field.name].map(termsOf);
    const [longer, shorter] = theirs.length > ours.length ? [theirs, ours] : [ours, theirs];
    const form = longer.at(-1) ?? "";
    // An id that is text on one side and a number on the other is likely a name there.
    const isSameType = old.type.at(-1) === typeNamesOf(field).at(-1) || (form === "id" && longer === theirs);
    const isSame = FORMS.has(form) && shorter.length > 0 && joined(longer.slice(0, -1)) === joined(shorter);
    return isSame && isSameType && isScalar(old.type.at(-1)) && `one name only adds "${form}" to the other`;
  },
  (old, { field }) => {
    const [theirs = [], ours = []] = [old.name, field.name].map((name) =>
      termsOf(name).map((one) => one.replace(/^uuid$/, "id")),
    );
    const [longer, shorter] = theirs.length > ours.length ? [theirs, ours] : [ours, theirs];
    const isSame = without(shorter, FORMS).length > 0 && joined(longer.slice(-shorter.length)) === joined(shorter);
    return isSame && field.is.has("Parent") && old.role === "required" && "both name the object's parent";
  },
  // Old configurations worked, so what the API requires is in them somewhere.
  (old, { field }) =>
    isLonger(old, field, (terms, length) => terms.slice(-length)) && "it ends with the name of a required field",
  (old, { field }) =>
    isLonger(old, field, (terms, length) => terms.slice(0, length)) &&
    old.role === "required" &&
    "it starts with the name of a required field",
  (old, { field }, nouns) =>
    old.role === "required" &&
    field.is.has("Required") &&
    isSequence(old.type[0]) &&
    termsOf(old.name).every((one) => nouns.has(one)) &&
    "it is named after the object, which requires just such a list",
];

function isLonger(
  old: OldAttribute,
  field: Attribute,
  part: (terms: readonly string[], length: number) => readonly string[],
): boolean {
  // A name that Terraform reserves has been qualified on both sides, each in its own way.
  const name = RESERVED.includes(ownName(field)) ? ownName(field) : field.name;
  const [theirs = [], ours = []] = [old.name, name].map(termsOf);
  const isPlausible =
    field.is.has("Required") && old.role !== "output" && old.type.at(-1) === typeNamesOf(field).at(-1);
  return isPlausible && without(ours, FORMS).length > 0 && joined(part(theirs, ours.length)) === joined(ours);
}

/** For a field that lies in an object which the old type does not have. */
const LIFTING_RULES: Rule[] = [
  (old, { field, lifted }) =>
    joined(termsOf(old.name)) === joinedPath([...lifted, field]) && "its name is the field's path",
  (old, { field, lifted }) =>
    field.name === "id" &&
    joined(termsOf(old.name)) === joinedPath(lifted) &&
    "it is named after the object that this is the id of",
  (old, { field, lifted }) =>
    old.name !== "id" &&
    joined(termsOf(old.name)) === joined(termsOf(field.name)) &&
    // An output that embeds another object has that one's name and description, not this one's.
    lifted.every(isInput) &&
    `${lifted.at(-1)?.name} has a field of that name`,
];

/** What can stand for an old attribute. The rest is the provider's own doing, or shows a value that is set elsewhere. */
export function fieldsAmong(attributes: readonly Attribute[]): Attribute[] {
  return attributes.filter(
    ({ is, id, givenAt }) =>
      !is.has("Constant") && !is.has("Managing") && !givenAt && id !== "{}" && !id.startsWith("+"),
  );
}

/** `nouns` are the terms by which the object is known. */
export function pairAttributes(
  olds: readonly OldAttribute[],
  attributes: readonly Attribute[],
  nouns: ReadonlySet<string>,
  isRoot = true,
): AttributePair[] {
  if (olds.length === 0) return [];
  const pairs = olds.map((old): AttributePair => ({ old, lifted: [], inner: [] }));
  const taken = new Set<Attribute>();
  const apply = (rule: Rule, sites: readonly Site[], among = pairs) => {
    const free = sites.filter(({ field }) => !taken.has(field));
    const found = among
      .filter(({ field }) => !field)
      .flatMap((pair) =>
        free
          .filter((site) => rule(pair.old, site, nouns) && suits(pair.old, site.field))
          .map((site) => ({ pair, site, evidence: rule(pair.old, site, nouns) })),
      );
    for (const { pair, site, evidence } of found) {
      // Where either side has two partners, neither is more likely.
      if (found.filter((other) => other.pair === pair || other.site === site).length > 1) continue;
      Object.assign(pair, site, { evidence: evidence === true ? undefined : evidence });
      taken.add(site.field);
    }
  };

  const fields = fieldsAmong(attributes);
  const sites = fields.map((field) => ({ field, lifted: [] }));
  // A type's own id comes last: where another output holds the API's, it is something else.
  const isId = ({ old }: AttributePair) => isRoot && old.name === "id";
  const named = pairs.filter((pair) => !isId(pair));
  for (const rule of RULES) apply(rule, sites, named);
  const within = fields.filter((one) => !taken.has(one)).flatMap((one) => sitesIn(one, []));
  for (const rule of LIFTING_RULES) apply(rule, within, named);
  for (const rule of RULES.slice(0, 1)) apply(rule, sites, pairs.filter(isId));

  for (const pair of pairs) {
    const inner = new Set(termsOf(pair.old.name));
    if (pair.field) pair.inner = pairAttributes(pair.old.attributes, childrenOf(pair.field), inner, false);
  }
  return pairs;
}

/** The fields that would come up if an object were flattened, two levels deep at most. */
function sitesIn(holder: Attribute, around: Attribute[]): Site[] {
  const lifted = [...around, holder];
  const isPlain = holder.type === "Object" && ![holder, ...holder.attributes].some(({ is }) => is.has("Variant"));
  if (!isPlain || lifted.length > 2) return [];
  return fieldsAmong(holder.attributes).flatMap((field) => [{ field, lifted }, ...sitesIn(field, lifted)]);
}

/** Every pair at any depth, with the old attribute's dotted path. */
export function allPairs(pairs: readonly AttributePair[], prefix = ""): (AttributePair & { path: string })[] {
  return pairs.flatMap((pair) => {
    const path = prefix + pair.old.name;
    return [{ ...pair, path }, ...allPairs(pair.inner, `${path}.`)];
  });
}
