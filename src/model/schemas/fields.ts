import type { Schema } from "../../load/spec.js";
import { memoizeWeakly } from "../../shared/memoize.js";
import { compareText } from "../../shared/order.js";
import { spellingOf, wordsOf } from "../spelling.js";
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
  isReferenceTo,
  (name, side, otherName, other) =>
    side.required && sameKind(side, other) && isPayload(name) && isPayload(otherName) && describedAlike(side, other),
];

/** Merges the create request, the update request and the response by name, then by what is obviously the same. */
export function matchFields(sides: Sides): Field[] {
  // Most of a large spec is outputs, which have nothing to be matched with.
  if (sides.create.size + sides.update.size === 0) return outputsOf(sides.read);
  const writable = (members: Members) => membersWhere(members, ({ schema }) => !schema.readOnly);
  const fields: Field[] = [];
  sides.create.forEach((create, name) => {
    if (!create.schema.readOnly) fields.push({ name, create, update: undefined, read: undefined });
  });

  // Two requests are never taken to mean one thing by a reference or a payload: the update would send the wrong form.
  const updates = attach(fields, "update", writable(sides.update), LIKENESSES.slice(0, 3));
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
      const own = [field.create, field.update].filter((side) => side !== undefined);
      const matches: string[] = [];
      left.forEach((other, name) => {
        if (own.some((side) => alike(side.place.at(-1) ?? field.name, side, name, other))) matches.push(name);
      });
      if (matches.length === 1) take(field, matches[0] as string);
    }
  }
  return left;
}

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

/** A name without the words that only restate its type or its role: is_admin, created_at, new_name. */
function stem(name: string, side: Side): string {
  const words = wordsOf(name).replace(/^new_/, "");
  if (kindOf(side.schema) === "boolean") return words.replace(/^is_/, "");
  return side.schema.format === "date-time" ? words.replace(/_(at|on|time)$/, "") : words;
}

/** Whether `name` is written as the key of the object that `otherName` embeds: owner_id and owner, tag_ids and tags. */
function isReferenceTo(name: string, side: Side, otherName: string, other: Side): boolean {
  const [, subject, key] = /^(.+)_(id|uuid|slug|name)s?$/.exec(wordsOf(name)) ?? [];
  if (!subject || !key) return false;
  const many = kindOf(side.schema) === "list";
  const object = wordsOf(otherName);
  if (object !== subject && !(many && [`${subject}s`, `${subject}es`, subject.replace(/y$/, "ies")].includes(object))) {
    return false;
  }
  if (many !== (kindOf(other.schema) === "list")) return false;
  const [written, read] = many ? [elementOf(side.schema), elementOf(other.schema)] : [side.schema, other.schema];
  return isScalar(kindOf(written)) && membersOf(read).has(key);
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
  const fits = (key: string) => {
    const side = embedded.get(key);
    return side !== undefined && isScalar(kindOf(side.schema));
  };
  const named = /_(id|uuid|slug|name)s?$/.exec(wordsOf(name))?.[1];
  if (named && fits(named)) return named;
  if (fits("value") && !fits("id")) return "value";

  const keys = ["id", "uuid", "login", "username", "slug", "name", "key"].filter(fits);
  const alike = keys.filter((key) => numeric(embedded.get(key) as Side) === numeric(written));
  const described = alike.find((key) => new RegExp(`\\b${key}s?\\b`, "i").test(written.schema.description ?? ""));
  return described ?? alike[0];
}
