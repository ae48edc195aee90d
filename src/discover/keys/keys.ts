import type { Schema } from "../../load/spec.js";
import { memoize } from "../../shared/memoize.js";
import { flat, setOf, singulars, stem, words } from "../../vocabulary/words.js";
import { fieldList, hasFields, isScalar } from "../bodies/fields.js";
import type { Place } from "../findings.js";

/** A value that a call needs, such as a path parameter. */
export interface Wanted {
  name: string;
  /** The collection that it picks from. */
  noun: string;
  schema: Schema;
  description?: string;
  /** Another call's parameter for the same value, which takes fewer of the object's keys: `{pk}` beside `{id_or_slug}`. */
  narrowest?: Wanted;
}

export interface Candidate {
  place: Place;
  schema: Schema;
  score: number;
}

/** How sure a match is: by the same name, by a part of it, by convention, or for want of a better. */
export const Match = { same: 100, part: 70, usual: 50, possible: 30 } as const;

const IDS = ["id", "uuid", "uid", "sid", "guid", "gid", "identifier", "pk"];
const NAMES = ["slug", "login", "username", "name", "key", "handle", "code", "alias"];
const KEY_WORDS = setOf(`${IDS.join(" ")} ${NAMES.join(" ")} number index path`);

export const isIdLike = (name: string): boolean => IDS.includes(words(name).at(-1) ?? "");

/** A name that says nothing of whose key it is. */
export const isGeneric = memoize((name) =>
  words(name).every((word) => word === "or" || (KEY_WORDS.has(word) && word !== "username" && word !== "index")),
);

/** The fields that may hold an object's own key, the likeliest first. */
export function keyCandidates(wanted: Wanted, object: Schema | undefined): Candidate[] {
  if (wanted.narrowest) return keyCandidates(wanted.narrowest, object);
  const found: Candidate[] = [];
  for (const { name, schema } of fieldList(object)) {
    if (isScalar(schema)) {
      const score = scoreOf(wanted, name, schema);
      if (score >= Match.possible && !isEndOfLink(wanted, name, object)) found.push({ place: [name], schema, score });
    } else if (stem(name) === subjectOf(wanted.name) && hasFields(schema)) {
      const inner = referenceTo(wanted, name, schema);
      if (inner) found.push(inner);
    }
  }
  return found.sort((a, b) => b.score - a.score);
}

/** One of `/group_users` that has a `group_id` and a `user_id` joins the two, and its `{id}` is neither. */
function isEndOfLink({ name, noun }: Wanted, field: string, object: Schema | undefined): boolean {
  const ends = singulars(noun);
  return (
    ends.length === 2 &&
    isGeneric(name) &&
    isIdLike(field) &&
    ends.includes(subjectOf(field)) &&
    ends.every((end) => fieldList(object).some((one) => isIdLike(one.name) && subjectOf(one.name) === end))
  );
}

/** The field by which an object refers to another, such as `project_id` or `organization.name` for `{org}`. */
export function referenceIn(wanted: Wanted, object: Schema | undefined): Candidate | undefined {
  const generic = isGeneric(wanted.name);
  const subject = generic ? stem(wanted.noun) : subjectOf(wanted.name);
  const fullName = generic ? subject + stem(wanted.name) : stem(wanted.name);
  const fields = fieldList(object);
  for (const { name, schema } of fields) {
    if (stem(name) === fullName && isScalar(schema) && doubts(wanted, schema) === 0) {
      return { place: [name], schema, score: Match.same };
    }
  }
  const isSubject = (name: string) =>
    stem(name) === subject || (subject.length >= 3 && words(name).length === 1 && name.startsWith(subject));
  const embedded = fields.find(({ name, schema }) => isSubject(name) && hasFields(schema));
  return embedded && referenceTo(wanted, embedded.name, embedded.schema);
}

function referenceTo(wanted: Wanted, name: string, embedded: Schema): Candidate | undefined {
  const [best] = fieldList(embedded)
    .filter(({ schema }) => isScalar(schema))
    .map(({ name: inner, schema }) => ({ inner, schema, score: scoreOf(wanted, inner, schema) }))
    .sort((a, b) => b.score - a.score);
  return best && best.score >= Match.usual ? { place: [name, best.inner], schema: best.schema, score: 90 } : undefined;
}

/** What a parameter is the key of: `project` for both `project_id` and `project`. */
export const subjectOf = memoize((name) => {
  const parts = singulars(name);
  return (KEY_WORDS.has(parts.at(-1) ?? "") ? parts.slice(0, -1) : parts).join("");
});

function scoreOf(wanted: Wanted, name: string, field: Schema): number {
  const isNumber = wanted.schema.type === "integer";
  if (isNumber && field.type !== "integer" && (field.format === "uuid" || /[ug]uid$/.test(flat(name)))) return 0;
  const score = likeness(wanted, name, field) || (hasSameValues(wanted.schema, field) ? Match.part : 0);
  return score && score - doubts(wanted, field);
}

function hasSameValues({ enum: taken = [] }: Schema, { enum: held = [] }: Schema): boolean {
  return taken.length > 1 && taken.length === held.length && taken.every((value) => held.includes(value));
}

function doubts(wanted: Wanted, field: Schema): number {
  if (field.type === "boolean") return Match.same;
  const wrongType = wanted.schema.type === "integer" && field.type === "string";
  const deprecated = field.deprecated || /\bdeprecated\b/i.test(field.description ?? "");
  return (wrongType ? 25 : 0) + (deprecated ? 12 : 0);
}

/** A parameter that takes any of several keys, as `id_or_slug` does. */
export const offersChoice = (name: string): boolean => words(name).slice(1, -1).includes("or");

/** Of `id_or_name`, the first will do. */
const firstChoiceOf = memoize((name) => {
  // A path with two ids may number them.
  const all = singulars(name.replace(/^id\d$/i, "id"));
  const parts = all.includes("or") ? all.slice(0, all.indexOf("or")) : all;
  return { parts, own: parts.join("") };
});

function likeness(wanted: Wanted, fieldName: string, field: Schema): number {
  const { parts, own } = firstChoiceOf(wanted.name);
  const fieldParts = singulars(fieldName);
  const theirs = stem(fieldName);
  const noun = stem(wanted.noun);
  const last = parts.at(-1) ?? "";
  if (own === theirs) return Match.same;
  if (own === "username") return ranked(["login", "handle", "nickname"], theirs, 90) || (theirs === "name" ? 45 : 0);
  if (own === "index") return ranked(["number", "iid"], theirs, 80) || (theirs === "id" ? Match.usual : 0);

  const endsWithField = own.endsWith(theirs) && parts.slice(-fieldParts.length).join("") === theirs;
  const runsTogether = KEY_WORDS.has(theirs) && own.endsWith(theirs) && noun.includes(own.slice(0, -theirs.length));
  if (endsWithField || runsTogether) return 80 + fieldParts.length;
  // `{provider}` among identities is `identityProvider`.
  if (fieldParts.length === 2 && fieldParts[1] === own && noun.endsWith(fieldParts[0] ?? "")) return 75;
  if (!KEY_WORDS.has(last)) return likenessToNoun(wanted, theirs, field);

  const qualifier = fieldParts.at(-1) === last && fieldParts.slice(0, -1).join("");
  if (qualifier) {
    if (noun.endsWith(qualifier)) return 75;
    if (own === last && !IDS.includes(last)) return 55;
  }
  if (theirs === subjectOf(wanted.name)) return IDS.includes(last) ? 55 : 72;
  if (IDS.includes(last)) {
    const score = ranked(IDS, theirs, 68) || ranked(["key", "slug", "name", "code"], theirs, 40);
    // A name that is a whole path, as in `projects/p/things/t`, would not fit in one segment.
    const isPath = /\w\/[{*[<\w]+[}\]>]?\/\w/.test(field.description ?? "");
    return isPath && !/^(the )?name of\b/i.test(wanted.description ?? "") ? 0 : score;
  }
  return ranked(NAMES, theirs, 48) || (theirs === "id" ? 35 : 0);
}

/** `{org}` does not say whether it is a name or an id. Its description may, and so may the types. */
function likenessToNoun(wanted: Wanted, theirs: string, field: Schema): number {
  const own = stem(wanted.name);
  if (theirs === "id" || theirs === "uuid" || theirs === "gid" || theirs === `${own}id`) {
    const said = /\b(id|uuid|identifier)\b|name\b|\b(slug|handle)\b/i.exec(wanted.description ?? "");
    const saysName = said !== null && !said[1];
    const fits = (wanted.schema.type ?? "string") === (field.type ?? "string");
    return (!saysName && (fits || said?.[1]?.toLowerCase() === "id") ? 69 : 45) - (theirs === "id" ? 0 : 6);
  }
  if (theirs === `${own}name` || theirs === `new${own}name`) return 63;
  if (theirs === "label" && /\b(name|label)\b/i.test(wanted.description ?? "")) return Match.usual;
  return ranked(NAMES, flat(theirs), 62);
}

function ranked(names: string[], name: string, top: number): number {
  return names.includes(name) ? top - names.indexOf(name) : 0;
}
