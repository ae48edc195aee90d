import { stringify } from "yaml";
import { z } from "zod";
import { compareText } from "../shared/order.js";
import { childOf, isMapping, type Section, sectionsOf } from "./schema-shape.js";

/** Settings to be written: a Map is a section, and anything else is one value. */
export type Tree = Map<string, unknown>;

/** Known keys go in the order of the reference, and names in that of their characters. */
export function compareKeys(section: Section | undefined, a: string, b: string): number {
  const known = section instanceof z.ZodObject ? Object.keys(section.shape) : [];
  return known.indexOf(a) - known.indexOf(b) || compareText(a, b);
}

export function sortedEntries(tree: Tree, section: Section | undefined): [string, unknown][] {
  return [...tree].sort(([a], [b]) => compareKeys(section, a, b));
}

export function subsection(section: Section | undefined, key: string): Section | undefined {
  return sectionsOf(childOf(section, key))[0];
}

export function blockLines(tree: Tree, section: Section | undefined, indent: string, step: string): string[] {
  return sortedEntries(tree, section).flatMap(([key, value]) => {
    const head = `${indent}${scalar(key)}:`;
    if (!(value instanceof Map) || value.size === 0) return [`${head} ${inline(value, undefined, false)}`];
    return [head, ...blockLines(value, subsection(section, key), indent + step, step)];
  });
}

/** A value on one line. Inside brackets, more characters need quotes. */
export function inline(value: unknown, section: Section | undefined, inBrackets: boolean): string {
  if (Array.isArray(value)) return `[${value.map((one) => inline(one, undefined, true)).join(", ")}]`;
  if (!isMapping(value)) {
    return inBrackets && typeof value === "string" && /[[\]{},:]/.test(value) ? JSON.stringify(value) : scalar(value);
  }
  const entries = value instanceof Map ? sortedEntries(value, section) : Object.entries(value);
  return entries.length === 0 ? "{}" : `{ ${entries.map(([key, one]) => inlineEntry(key, one, section)).join(", ")} }`;
}

export function inlineEntry(key: string, value: unknown, section: Section | undefined): string {
  return `${inline(key, undefined, true)}: ${inline(value, subsection(section, key), true)}`;
}

export function scalar(value: unknown): string {
  if (typeof value === "string" && (value === "<<" || /\p{Cc}/u.test(value))) return JSON.stringify(value);
  return stringify(value, { lineWidth: 0, blockQuote: false, compat: "yaml-1.1" }).trimEnd();
}
