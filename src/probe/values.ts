import { randomUUID } from "node:crypto";
import { isDeepStrictEqual } from "node:util";
import type { GeneratedKind } from "../config/test-settings.js";
import { type Block, Encoded, PREFIX, Reference, type Values } from "../examples/expressions.js";
import { generatedText } from "../examples/generated.js";
import type { Attribute, Resource } from "../model/provider-model.js";
import { descend, isInput } from "../model/tree.js";
import { MAYBE_SECRET_NAME } from "../vocabulary/secrets.js";
import { DELETED } from "../vocabulary/states.js";
import type { Fields } from "./driver.js";

/** Test values by attribute. Their strings may hold the prefix. */
export type Recipe = Values;

/** An RSA key is slow to draw, so the objects of one run share theirs. */
const RUN = randomUUID();

/** A key or a certificate. */
export class Generated {
  constructor(
    readonly kind: GeneratedKind,
    readonly holder?: string,
  ) {}
}

/** A parent's name in a family, and in `$from`. */
export const familyName = ({ mode, type }: Block) => (mode === "data" ? `data.${type}` : type);

/** A value as JSON, with each string and each reference changed. */
function mapped(
  value: unknown,
  text: (text: string) => string,
  other: (one: Reference | Encoded | Generated) => unknown,
): unknown {
  const inner = (one: unknown) => mapped(one, text, other);
  if (typeof value === "string") return text(value);
  if (value instanceof Reference || value instanceof Encoded || value instanceof Generated) return other(value);
  if (Array.isArray(value)) return value.map(inner);
  if (value === null || typeof value !== "object") return value;
  return Object.fromEntries(
    (value instanceof Map ? [...value] : Object.entries(value)).map(([name, one]) => [name, inner(one)]),
  );
}

/** What is sent for a value. */
export function resolved(value: unknown, mark: string, lookUp: (reference: Reference) => unknown): unknown {
  return mapped(
    value,
    (text) => text.replaceAll(PREFIX, mark),
    (one) => {
      if (one instanceof Generated)
        return generatedText(one.kind, one.kind === "ssh_public_key" ? mark : RUN, one.holder);
      return one instanceof Reference ? lookUp(one) : JSON.stringify(resolved(one.value, mark, lookUp));
    },
  );
}

/** A value as `tfsmith.yaml` states it. */
export function stated(value: unknown): unknown {
  return mapped(value, String, (one) => {
    if (one instanceof Generated) return { $generate: one.kind, ...(one.holder && { for: one.holder }) };
    return one instanceof Reference ? { $from: `${familyName(one.block)}.${one.attribute}` } : stated(one.value);
  });
}

export function textOf(value: unknown): string {
  return JSON.stringify(stated(value)) ?? "";
}

export function refersToOther(value: unknown): boolean {
  let found = false;
  mapped(value, String, (one) => {
    found ||= one instanceof Reference;
  });
  return found;
}

export function holds(value: unknown, mark: string): boolean {
  return (JSON.stringify(value) ?? "").toLowerCase().includes(mark.toLowerCase());
}

/** Whether two strings or numbers are the same to a server that ignores case. */
export function isSameText(a: unknown, b: unknown): boolean {
  const isPlain = (one: unknown) => (typeof one === "string" && one !== "") || typeof one === "number";
  return isPlain(a) && isPlain(b) && String(a).toLowerCase() === String(b).toLowerCase();
}

/** The field that marks a document as deleted. With the document as it was alive, only a field that has changed counts. */
export function deletionMark(document: unknown, living?: unknown): { field: string; values?: string[] } | undefined {
  const earlier = new Map(placesIn(living, 1));
  for (const [field, value] of placesIn(document, 1)) {
    const isNew = living
      ? !isDeepStrictEqual(value, earlier.get(field))
      : !/protect|policy|can|allow|able|_on_|after|url/i.test(field);
    if (isNew && DELETED.test(field) && !isBlank(value) && isBlank(earlier.get(field))) return { field };
    const isStatus = living || /stat|phase|lifecycle/i.test(field);
    if (isNew && isStatus && typeof value === "string" && DELETED.test(value)) return { field, values: [value] };
  }
  return undefined;
}

export function isBlank(value: unknown): boolean {
  return !value || (typeof value === "object" && Object.keys(value).length === 0);
}

export function holdsSensitive(attribute: Attribute): boolean {
  return descend([attribute]).some(({ is }) => is.has("Sensitive"));
}

/** Wider than `holdsSensitive`: to clear one of these can strand an object. */
export function mayBeSecret(attribute: Attribute): boolean {
  return holdsSensitive(attribute) || MAYBE_SECRET_NAME.test(attribute.name);
}

/** The inputs that travel in a body. */
export function bodyInputs({ attributes }: Resource): Attribute[] {
  return attributes.filter(
    (one) => isInput(one) && !["URLOnly", "Parent", "Managing"].some((trait) => one.is.has(trait as "Parent")),
  );
}

export function pick(values: Fields | null, names: readonly string[]): Fields {
  return Object.fromEntries(names.flatMap((name) => (values?.[name] == null ? [] : [[name, values[name]]])));
}

export function withValue(recipe: Recipe, name: string, value: unknown): Recipe {
  const next = new Map(recipe);
  if (value === undefined) next.delete(name);
  else next.set(name, value);
  return next;
}

export function withValues(recipe: Recipe, changes: Iterable<readonly [string, unknown]>): Recipe {
  return [...changes].reduce((next, [name, value]) => withValue(next, name, value), recipe);
}

/** Whether a name in a recipe is `PARENT.ATTRIBUTE`. */
export const isForParent = (name: string) => name.includes(".");

export function withFields(
  recipe: Recipe,
  fields: readonly Attribute[],
  valueFor: (one: Attribute) => unknown,
): Recipe {
  return withValues(
    recipe,
    fields.map((one) => [one.name, valueFor(one)]),
  );
}

/** The plain values in a document, as text. */
export function leavesOf(value: unknown): string[] {
  if (value === null || value === undefined) return [];
  return typeof value === "object" ? Object.values(value).flatMap(leavesOf) : [String(value)];
}

/** A value for a line of evidence. It is never cut inside a word, since part of a secret would not be recognised as one. */
export function briefly(value: unknown): string {
  const text = JSON.stringify(value);
  if (text.length <= 120) return text;
  const start = text.slice(0, 120).replace(/[^\s"]*$/, "");
  // Secrets are looked for between quotation marks.
  const isInQuotes = start.replace(/"(?:[^"\\]|\\.)*"/g, "").includes('"');
  return `${start}…${isInQuotes ? '"' : ""}`;
}

/** The values in a document, down to the second level, by dotted place. */
export function placesIn(document: unknown, depth = 2): [string, unknown][] {
  if (document === null || typeof document !== "object" || Array.isArray(document) || depth === 0) return [];
  const fields = Object.entries(document).filter(([name]) => !name.includes("."));
  const below = fields.flatMap(([name, value]) =>
    placesIn(value, depth - 1).map(([place, inner]): [string, unknown] => [`${name}.${place}`, inner]),
  );
  return [...fields, ...below];
}

/** Whether a probe or a test made the value up, in this run or another. */
export function hasTestPrefix(value: unknown): boolean {
  return holds(value, "tfacc");
}
