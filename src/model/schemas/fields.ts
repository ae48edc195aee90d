import type { Schema } from "../../load/spec.js";
import { memoizeWeakly } from "../../shared/memoize.js";
import { compareText } from "../../shared/order.js";
import { singular } from "../../vocabulary/words.js";
import { spellingOf, wordsOf } from "../spelling.js";
import { aligned } from "./holders.js";
import { elementOf, isScalar, kindOf, type Members, membersOf, membersWhere, type Side } from "./shape.js";

/** One value of an object, as each of its calls has it. */
export interface Field {
  /** The API's name for it: the create's, else the update's, else the response's. */
  name: string;
  create?: Side;
  update?: Side;
  read?: Side;
  /** The update's field of this name, where it takes another kind of value and so is not `update`. */
  unfitUpdate?: Side;
  /** Set when `read` is only in the create's response. */
  onlyCreateReturns?: boolean;
  /** Set when `read` is taken for it because the response is nothing but that list. */
  isWholeAnswer?: boolean;
}

export interface Sides {
  create: Members;
  update: Members;
  read: Members;
}

/** Says whether a field that is left over on one side is the same as one left over on another. */
type Likeness = (name: string, side: Side, otherName: string, other: Side) => boolean;

/** From the surest to the least sure. */
const LIKENESSES: Likeness[] = [
  (name, _, otherName) => name === otherName,
  (name, _, otherName) => spellingOf(name) === spellingOf(otherName),
  (name, side, otherName, other) => sameKind(side, other) && stem(name, side) === stem(otherName, other),
  isSameKey,
  isReferenceTo,
  (name, side, otherName, other) =>
    side.required && sameKind(side, other) && isPayload(name) && isPayload(otherName) && describedAlike(side, other),
];

/** Merges the create request, the update request and the response by name, then by what is obviously the same. */
export function matchFields(given: Sides): Field[] {
  // Most of a large spec is outputs, which have nothing to be matched with.
  if (given.create.size + given.update.size === 0) return outputsOf(given.read);
  const sides = aligned(given);
  const writable = (members: Members) => membersWhere(members, ({ schema }) => !schema.readOnly);
  const fields: Field[] = [];
  sides.create.forEach((create, name) => {
    if (!create.schema.readOnly) fields.push({ name, create, update: undefined, read: undefined });
  });

  // Two requests are never taken to mean one thing by a reference or a payload: the update would send the wrong form.
  const updates = attach(fields, "update", writable(sides.update), LIKENESSES.slice(0, 4));
  // An update that takes another kind of value than the create cannot carry the attribute.
  for (const field of fields) {
    if (!field.create || !field.update || canCarry(field.update.schema, field.create.schema)) continue;
    field.unfitUpdate = field.update;
    field.update = undefined;
  }
  updates.forEach((update, name) => {
    fields.push({ name, create: undefined, update, read: undefined });
  });

  const readable = membersWhere(sides.read, ({ schema }) => !schema.writeOnly);
  attach(fields, "read", readable, LIKENESSES).forEach((read, name) => {
    fields.push({ name, create: undefined, update: undefined, read });
  });

  return fields.sort((a, b) => compareText(a.name, b.name));
}

const outputsOf = memoizeWeakly((members: Members) => {
  const outputs: Field[] = [];
  members.forEach((read, name) => {
    if (!read.schema.writeOnly) outputs.push({ name, create: undefined, update: undefined, read });
  });
  return outputs.sort((a, b) => compareText(a.name, b.name));
});

/** Gives fields their counterpart in `left`, which it is taken out of, and returns the rest. */
function attach(fields: Field[], role: "update" | "read", left: Map<string, Side>, likenesses: Likeness[]): Members {
  const take = (field: Field, name: string) => {
    field[role] = left.get(name);
    left.delete(name);
  };
  for (const field of fields) if (left.has(field.name)) take(field, field.name);
  for (const alike of likenesses) {
    for (const field of fields) {
      if (field[role] || left.size === 0) continue;
      // Others attach to such a list too, and a difference in one that no update takes would replace the object.
      if (alike === isSameKey && role === "read" && !field.update && field.create && isList(field.create)) continue;
      const own = [field.create, field.update].filter((side) => side !== undefined);
      const matches: string[] = [];
      left.forEach((other, name) => {
        if (own.some((side) => alike(nameOf(side, field), side, name, other))) matches.push(name);
      });
      if (matches.length === 1) take(field, matches[0] as string);
    }
  }
  return left;
}

/** The `id` inside an `image` is not the object's id. */
const nameOf = ({ place }: Side, field: Field) => (place.length === 1 ? (place[0] as string) : field.name);

function canCarry(taken: Schema, given: Schema, depth = 3): boolean {
  const [ours, theirs] = [kindOf(given), kindOf(taken)];
  if (ours === "free" || theirs === "free" || depth === 0) return true;
  if (ours === "list" || theirs === "list")
    return ours === theirs && canCarry(elementOf(taken), elementOf(given), depth - 1);
  return isScalar(ours) === isScalar(theirs);
}

function sameKind(a: Side, b: Side): boolean {
  return kindOf(a.schema) === kindOf(b.schema);
}

/** A name without the words that only restate its type or its role: is_admin, enable_logs, created_at, new_name. */
function stem(name: string, side: Side): string {
  const words = wordsOf(name).replace(/^new_/, "");
  if (kindOf(side.schema) === "boolean") return words.replace(/^(is|enable)_/, "").replace(/_enabled$/, "");
  return side.schema.format === "date-time" ? words.replace(/_(at|on|time)$/, "") : words;
}

const KEYED = /^(.+)_(id|uuid|guid|gid|sid|uid|slug|name)s?$/;
const IDS = ["id", "uuid", "guid", "gid", "sid", "uid"];

const isList = ({ schema }: Side) => kindOf(schema) === "list";
const singleOf = (side: Side) => (isList(side) ? elementOf(side.schema) : side.schema);

/** The key by which `name` refers to what `otherName` is called after: the id of owner_id and owner, or of tag_ids and tags. */
function keyBetween(name: string, side: Side, otherName: string, other: Side): string | undefined {
  const [, subject, key] = KEYED.exec(wordsOf(name)) ?? [];
  if (!subject || isList(side) !== isList(other) || !isScalar(kindOf(singleOf(side)))) return undefined;
  const object = wordsOf(otherName);
  return object === subject || (isList(side) && singular(object) === subject) ? key : undefined;
}

/** Whether both hold an id, and only one says so in its name. A plain string might as well be a name. */
function isSameKey(name: string, side: Side, otherName: string, other: Side): boolean {
  const [key, bare] = KEYED.test(wordsOf(name))
    ? [keyBetween(name, side, otherName, other), other]
    : [keyBetween(otherName, other, name, side), side];
  const value = singleOf(bare);
  if (!key || !IDS.includes(key) || kindOf(singleOf(side)) !== kindOf(singleOf(other))) return false;
  const prose = bare.schema.description?.slice(0, 300) ?? "";
  const saysId = /\b(uu)?ids?\b/i.test(prose) && !/\b(names?|slugs?|or)\b/i.test(prose);
  return kindOf(value) === "integer" || value.format === "uuid" || saysId;
}

/** Whether `name` is written as the key of the object that `otherName` embeds. */
function isReferenceTo(name: string, side: Side, otherName: string, other: Side): boolean {
  const isKeyed = keyBetween(name, side, otherName, other) !== undefined;
  return isKeyed && namedKey(name, singleOf(side), membersOf(singleOf(other))) !== undefined;
}

/** The embedded object's scalar property whose name has these words. */
function scalarNamed(embedded: Members, words: string): string | undefined {
  const name = embedded.has(words) ? words : [...embedded.keys()].find((one) => wordsOf(one) === words);
  return name !== undefined && isScalar(kindOf((embedded.get(name) as Side).schema)) ? name : undefined;
}

/** The property that a name such as owner_id asks for: `id` or `ownerId`, and for a UUID also an id that is text. */
function namedKey(name: string, written: Schema, embedded: Members): string | undefined {
  const [, subject, key] = KEYED.exec(wordsOf(name)) ?? [];
  if (!key) return undefined;
  const own = scalarNamed(embedded, key) ?? scalarNamed(embedded, `${subject}_${key}`);
  const id = key === "uuid" || key === "guid" ? embedded.get("id") : undefined;
  return own ?? (id && kindOf(id.schema) === "string" && kindOf(written) === "string" ? "id" : undefined);
}

function isPayload(name: string): boolean {
  return ["value", "data"].includes(wordsOf(name));
}

function describedAlike(a: Side, b: Side): boolean {
  const [first, second] = [a, b].map((side) => /\b(value|data)\b/i.exec(side.schema.description ?? "")?.[1]);
  return first !== undefined && first.toLowerCase() === second?.toLowerCase();
}

/** The property of an embedded object that holds the value which is written in its stead. */
export function pickFor(name: string, written: Side, embedded: Members): string | undefined {
  const numeric = (side: Side) => ["integer", "number"].includes(kindOf(side.schema));
  const named = (words: string) => scalarNamed(embedded, words) ?? [];
  if (kindOf(written.schema) === "boolean") {
    const flags = ["enabled", "is_enabled", "enable", "value", "active"].flatMap(named);
    return flags.find((key) => kindOf((embedded.get(key) as Side).schema) === "boolean");
  }
  const asked = namedKey(name, written.schema, embedded);
  if (asked) return asked;
  if (scalarNamed(embedded, "value") && !scalarNamed(embedded, "id")) return scalarNamed(embedded, "value");

  const own = ["id", "uuid"].map((key) => `${singular(wordsOf(name))}_${key}`);
  const usual = ["id", "uuid", "login", "username", "slug", "name", "key"].filter((key) => embedded.has(key));
  const keys = [...usual, ...IDS, "name", ...own].flatMap(named);
  const alike = keys.filter((key) => numeric(embedded.get(key) as Side) === numeric(written));
  const prose = written.schema.description ?? "";
  return (
    alike.find((key) => new RegExp(`\\b${wordsOf(key)}s?\\b`, "i").test(prose)) ??
    alike[0] ??
    statedKey(prose, embedded)
  );
}

/** The property that a description opens with: "The `number` of the milestone". */
function statedKey(prose: string, embedded: Members): string | undefined {
  const word = /^The `?(\w+)`? of (the|an?) /.exec(prose)?.[1];
  return word && !/\bor\b/.test(prose.split(". ")[0] ?? "") ? scalarNamed(embedded, wordsOf(word)) : undefined;
}
