// The values that the spec itself gives as examples.

import type { Attribute } from "../model/provider-model.js";
import { byKey } from "../shared/order.js";
import { withReservedHosts } from "./reserved.js";

/** What a tool writes where the author gave no example. */
const FILLER =
  /^(string|str|text|example|sample|test|foo|bar|baz|value|name|null|none|x+|example string|[x-]{8,}|\W*|<.*>|\{\{?[\w ]+\}\}?)$/i;
const LONGEST = 160;
const IN_PROSE = /\b(?:e\.g\.|for example|example|such as)[,:]? \(?(?:`([^`]+)`|"([^"]+)"|'([^']+)'|“([^”]+)”)/i;

export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

export function valueAt(value: unknown, place: readonly string[]): unknown {
  return place.reduce((outer, name) => {
    if (Array.isArray(outer)) return name === "-" ? outer[0] : undefined;
    return isRecord(outer) && Object.hasOwn(outer, name) ? outer[name] : undefined;
  }, value);
}

/** An element has the id of its collection, and an attribute may be a copy. */
export const slotOf = ({ id, name, type }: Attribute): string => `${id} ${name} ${type}`;

/** By slot, the part of a request's example that each attribute stands for. */
export function partsOf(example: unknown, attributes: readonly Attribute[], parts = new Map<string, unknown>()) {
  const note = (attribute: Attribute, given: unknown): void => {
    const { type, elem, schemas } = attribute;
    const value = given ?? (type === "Object" ? schemas.create?.example : undefined);
    if (given !== undefined && given !== null) parts.set(slotOf(attribute), given);
    if (elem) note(elem, type === "Map" ? entriesOf(value)[0]?.[1] : valueAt(value, ["-"]));
    else partsOf(value, attribute.attributes, parts);
  };
  for (const attribute of attributes) {
    const { is, wire } = attribute;
    if (is.has("Output") || is.has("URLOnly")) continue;
    note(attribute, is.has("Variant") || wire.length === 0 ? example : valueAt(example, wire));
  }
  return parts;
}

export const entriesOf = (value: unknown): [string, unknown][] =>
  isRecord(value) ? Object.entries(value).sort(byKey) : [];

/** The examples of the attribute's own schemas, and one that its description quotes. */
export function examplesOf({ schemas, doc = "" }: Attribute): unknown[] {
  const { create, update, parameter, read } = schemas;
  const quoted = IN_PROSE.exec(doc)?.slice(1).find(Boolean);
  return [create?.example, update?.example, parameter?.example, read?.example, quoted].filter(
    (one) => one !== undefined && one !== null,
  );
}

/** An example as it may be shown, or nothing if it is filler or too large. */
export function presentable(example: unknown, depth = 0): unknown {
  if (typeof example === "string") {
    const text = example.replace(/^"([^"]*)"$/, "$1");
    return text.length > LONGEST || FILLER.test(text) ? undefined : withReservedHosts(text);
  }
  if (typeof example === "number") return Math.abs(example) <= Number.MAX_SAFE_INTEGER ? example : undefined;
  if (typeof example === "boolean") return example;
  const entries = Array.isArray(example) ? [...example.entries()] : entriesOf(example);
  if (depth > 2 || entries.length === 0 || entries.length > 6) return undefined;
  const shown = entries.map(([key, inner]) => [key, presentable(inner, depth + 1)] as const);
  if (shown.some(([, inner]) => inner === undefined)) return undefined;
  return Array.isArray(example) ? shown.map(([, inner]) => inner) : Object.fromEntries(shown);
}
