// How much an old type is like an object of the API, by their names and by their attributes.
import type { Operation } from "../load/spec.js";
import type { Attribute } from "../model/provider-model.js";
import { isInput } from "../model/tree.js";
import { isPlural } from "../vocabulary/words.js";
import { type AttributePair, fieldsAmong, pairAttributes } from "./attributes.js";
import { isVersion, sharedTerms, subjectOf, termsOf, typeTermsOf } from "./names.js";
import type { OldAttribute, OldType } from "./old-provider.js";

/** An object or a read that an old type may stand for. */
export interface Candidate {
  key: string;
  /** Its create, or a data source's read. */
  operation: Operation;
  /** What else the spec calls it: its schemas' names. */
  titles: string[];
  attributes: Attribute[];
  /** Whether it stands for many things at once, as a list does. */
  isMany: boolean;
  /** Set for a data source whose one output holds the elements. */
  isList?: boolean;
}

export interface Likeness<One extends Candidate> {
  candidate: One;
  /** From 0 to 1. */
  score: number;
  /** Words that can follow "because". */
  evidence: string;
  /** A sign that they are two things however alike they are, in words that can follow "but". */
  objection?: string;
  /** `stray`: either name has a word that the other side does not account for. */
  names?: "same" | "alike" | "stray";
}

/** How much a word says that is found in the object's name, in its path or tags, and only in what describes it. */
const [IN_NAME, IN_PATH, IN_TEXT] = [1, 0.9, 0.75];
/** A word in so many objects' names is how the API tells them apart, so to mention it is not enough. */
const COMMON = 3;
/** Only so many of the best names have their attributes compared. */
const SHORTLIST = 15;

/** What is known of all the candidates together. */
interface Api {
  /** In how many of their names a term is. */
  uses(term: string): number;
  /** The things that the old provider block names, such as an account. */
  inProvider: ReadonlySet<string>;
  /** The things that some of them lie in. */
  parents: ReadonlySet<string>;
}

/** Gives a function that ranks the candidates for an old type, the likeliest first. */
export function ranker<One extends Candidate>(candidates: readonly One[], providerArguments: readonly OldAttribute[]) {
  const described = candidates.map(describe);
  const uses = new Map<string, number>();
  for (const { name } of described) for (const term of new Set(name)) uses.set(term, (uses.get(term) ?? 0) + 1);
  const inProvider = new Set(providerArguments.map(({ name }) => subjectOf(name)));
  const parents = candidates.flatMap(({ attributes }) => attributes.filter(({ is }) => is.has("Parent")));
  const api: Api = {
    uses: (term) => uses.get(term) ?? 0,
    inProvider,
    parents: new Set(parents.map(({ name }) => subjectOf(name))),
  };

  return (old: OldType): Likeness<One>[] =>
    described
      .map((one) => ({ candidate: one.candidate, names: nameLikeness(old, one, api) }))
      .filter(({ names }) => names.score > 0)
      .sort((a, b) => b.names.score - a.names.score)
      .slice(0, SHORTLIST)
      .map(({ candidate, names }) => {
        const shapes = shapeLikeness(old, candidate, api);
        const score = Math.sqrt(names.score * shapes.score);
        const evidence = `${names.evidence}, and ${shapes.evidence}`;
        return { ...names, candidate, score, evidence, objection: names.objection ?? shapes.objection };
      })
      .sort((a, b) => b.score - a.score);
}

function describe<One extends Candidate>(candidate: One) {
  const { key, operation, titles } = candidate;
  const text = [operation.summary ?? "", operation.operationId ?? "", ...titles];
  return {
    candidate,
    // These two endings are tfsmith's own, and no word of the API's.
    name: typeTermsOf(key.replace(candidate.isMany ? /_(set|legacy)$/ : /_legacy$/, "")),
    path: [operation.path.replace(/\{[^}]*\}/g, " "), ...operation.tags].flatMap(typeTermsOf),
    text: text.flatMap(typeTermsOf),
  };
}

export function attributePairsOf(
  old: OldType,
  { key, attributes, isList }: Pick<Candidate, "key" | "attributes" | "isList">,
): AttributePair[] {
  // A type's name may start with its parent's, but `zone_name` is not the name of a zone's record.
  const parents = attributes.flatMap(({ name, is }) => (is.has("Parent") ? subjectOf(name) : []));
  const nouns = new Set([...typeTermsOf(old.name), ...typeTermsOf(key)].filter((one) => !parents.includes(one)));
  // A list's elements have no name in the API, so they are the old type's only list of objects, whatever that is called.
  const [list, rival] = old.attributes.filter(({ role, type }) => role === "output" && type[1] === "object");
  const name = isList && !rival ? list?.name : undefined;
  const named = attributes.map((one) => (name && one.elem && one.path.length === 0 ? { ...one, name } : one));
  return pairAttributes(old.attributes, named, nouns);
}

type Part = Omit<Likeness<Candidate>, "candidate">;

function nameLikeness(old: OldType, { candidate, name, path, text }: ReturnType<typeof describe>, api: Api): Part {
  const terms = typeTermsOf(old.name);
  const [inName, inPath, inText] = [name, path, text].map((others) => sharedTerms(terms, others));
  const found = (term: string) =>
    inName?.has(term)
      ? IN_NAME
      : inPath?.has(term)
        ? IN_PATH
        : inText?.has(term) && api.uses(term) < COMMON
          ? IN_TEXT
          : 0;
  if (!terms.some(found)) return { score: 0, evidence: "" };

  // An object's name starts with its parent's, which the old type may have as an attribute or leave to its provider.
  const inOld = sharedTerms(name, terms);
  const inAttributes = new Set(old.attributes.flatMap((one) => (one.role === "output" ? [] : termsOf(one.name))));
  const explained = (term: string, at: number) =>
    inOld.has(term) ? 1 : inAttributes.has(term) || (api.inProvider.has(term) && at < name.length - 1) ? 0.8 : 0;
  // The last word says what the thing is, and the others only whose. A word in many names tells few of them apart.
  const share = (all: readonly string[], credit: (term: string, at: number) => number) =>
    weighted(all.map((term, at) => [credit(term, at), (at === all.length - 1 ? 2 : 1) / Math.log(3 + api.uses(term))]));
  const isSame = terms.join("") === name.join("");
  const agreement = isSame ? 1 : 0.6 * share(terms, found) + 0.4 * share(name, explained);

  const [head = "", ownHead = ""] = [terms.at(-1), name.at(-1)];
  const foreign = terms.find((term) => !found(term) && api.uses(term) > 0);
  const isMany = isPlural(old.name.replace(/_v\d\w*$/, ""));
  const isAnother = found(head) > IN_TEXT ? !explained(ownHead, name.length - 1) : !found(head);
  const [lacked, extra] = [terms.find((term) => !found(term)), name.find((term, at) => !explained(term, at))];
  const objection = [
    foreign && `other objects have "${foreign}" in their names, and this one does not`,
    isAnother && `its name ends in "${ownHead}", and the old type's in "${head}"`,
    lacked && extra && `its name has "${extra}" where the old type's has "${lacked}"`,
    isMany && !candidate.isMany && "it is one thing, and the old type is many",
    !isMany && candidate.isList && "it is a list, and the old type is one thing",
  ].find((one) => typeof one === "string");
  const [version, ownVersion] = [old.name, candidate.operation.path].map((one) =>
    one.split(/[_/]/).findLast(isVersion),
  );
  const factors = [
    isMany === candidate.isMany ? 1 : 0.7,
    objection ? 0.8 : 1,
    version && ownVersion && version !== ownVersion ? 0.85 : 1,
  ];
  return {
    score: factors.reduce((product, factor) => product * factor, agreement),
    evidence: isSame ? "they have one name" : `their names agree by ${Math.round(agreement * 100)}%`,
    objection,
    names: isSame ? "same" : (lacked ?? extra) ? "stray" : "alike",
  };
}

function weighted(parts: readonly (readonly [credit: number, weight: number])[], whenEmpty = 0): number {
  const total = parts.reduce((sum, [, weight]) => sum + weight, 0);
  return total === 0 ? whenEmpty : parts.reduce((sum, [credit, weight]) => sum + credit * weight, 0) / total;
}

/** Every type of SDKv2 has these, whatever it manages. */
export const isBoilerplate = ({ name, role, type }: OldAttribute) =>
  (name === "id" && role !== "required") || (name === "timeouts" && String(type) === "object");

const WEIGHTS = { required: 3, optional: 1, output: 0.4 };

function shapeLikeness(old: OldType, candidate: Candidate, { inProvider, parents }: Api): Part {
  const { attributes } = candidate;
  const pairs = attributePairsOf(old, candidate);
  const own = pairs.filter((pair) => !isBoilerplate(pair.old));
  // A field of another type, or in a variant, cannot be taken over, and still shows that the object is the same.
  const inReach = attributes.flatMap((one) => (one.is.has("Variant") ? one.attributes : one));
  const isNamesake = (old: OldAttribute, field: Attribute) => subjectOf(old.name) === subjectOf(field.name);
  const creditOf = ({ field, inner }: AttributePair): number =>
    field ? 0.4 + 0.6 * weighted(inner.map(partOf), 1) : 0;
  const partOf = (pair: AttributePair) => [creditOf(pair), WEIGHTS[pair.old.role]] as const;
  const parts = own.map((pair) => {
    const [credit, weight] = partOf(pair);
    return [credit || (inReach.some((field) => isNamesake(pair.old, field)) ? 0.6 : 0), weight] as const;
  });

  const paired = new Set(pairs.flatMap(({ field, lifted }) => [field, ...lifted]));
  const needed = fieldsAmong(attributes).filter(({ is }) => is.has("Required"));
  const isInUrl = ({ is, id }: Attribute) => is.has("Parent") || id.startsWith("{");
  const isSupplied = (field: Attribute) =>
    paired.has(field) ||
    (isInUrl(field) ? inProvider.has(subjectOf(field.name)) : own.some((pair) => isNamesake(pair.old, field)));
  const lacking = needed.filter((field) => !isSupplied(field));
  const parent = lacking.find((one) => (candidate.isList ? isInUrl(one) : one.is.has("Parent")));
  const home = own.find(({ field, old: { name, role } }) => {
    const subject = subjectOf(name);
    const isScope =
      role === "required" || (role === "optional" && typeTermsOf(old.name).slice(0, -1).includes(subject));
    const isKnown = inReach.some((one) => subjectOf(one.name) === subject);
    return !field && !isKnown && isScope && parents.has(subject) && !inProvider.has(subject) && !lacking.some(isInUrl);
  });
  const score = 0.65 * weighted(parts) + 0.35 * (1 - lacking.length / Math.max(needed.length, 1));
  const count = own.filter(({ field }) => field).length;
  const needs = lacking.length > 0 ? `, and it lacks the required ${lacking.map(({ name }) => name).join(", ")}` : "";
  return {
    score: count > 0 || !attributes.some(isInput) ? score : score / 2,
    evidence: `${count} of the old type's ${own.length} attributes have a field${needs}`,
    objection:
      (parent && `old state does not say which ${parent.name} it lies in`) ??
      (home && `it lies in no ${home.old.name}, and the old type does`),
  };
}
