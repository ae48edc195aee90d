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

const WIDTH = 120;

/** A section that is written in brackets where it can be, since it is there to be read more than edited. */
export class Compact extends Map<string, unknown> {}

export function blockLines(tree: Tree, section: Section | undefined, indent: string, step: string): string[] {
  return sortedEntries(tree, section).flatMap(([key, value]) => {
    const [head, inner] = [`${indent}${scalar(key)}:`, subsection(section, key)];
    if (!(value instanceof Map) || value.size === 0) return [`${head} ${inline(value, undefined, false)}`];
    const compact = value instanceof Compact && compactLines(head, value, inner, indent + step);
    return compact || [head, ...blockLines(value, inner, indent + step, step)];
  });
}

/** On one line if it fits. Otherwise a section of plain values fills its lines. */
function compactLines(head: string, tree: Tree, section: Section | undefined, indent: string): string[] | undefined {
  const whole = `${head} ${inline(tree, section, false)}`;
  if (whole.length <= WIDTH) return [whole];
  if ([...tree.values()].some((value) => value instanceof Map)) return undefined;
  const lines: string[] = [];
  for (const [at, [key, value]] of sortedEntries(tree, section).entries()) {
    const entry = inlineEntry(key, value, section) + (at === tree.size - 1 ? " }" : ",");
    if (at > 0 && `${lines.at(-1)} ${entry}`.length <= WIDTH) lines.push(`${lines.pop()} ${entry}`);
    else lines.push(`${indent}${at === 0 ? "{" : " "} ${entry}`);
  }
  return [head, ...lines];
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
