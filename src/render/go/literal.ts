import { goString } from "../escape.js";
import { aligned } from "./align.js";

/** A field of a composite literal. One with no value is the default, and is left out. */
export type GoField = [name: string, value: string | undefined];

export function text(value: string | undefined): string | undefined {
  return value ? goString(value) : undefined;
}

export function flag(value: boolean | undefined): string | undefined {
  return value ? "true" : undefined;
}

export function constant(name: string | undefined, byDefault?: string): string | undefined {
  return name === undefined || name === byDefault ? undefined : `api.${name}`;
}

export function strings(values: readonly string[] | undefined): string | undefined {
  return values?.length ? `[]string{${values.map(goString).join(", ")}}` : undefined;
}

export function integers(values: readonly number[]): string | undefined {
  return values.length > 0 ? `[]int{${values.join(", ")}}` : undefined;
}

export function duration(milliseconds: number | undefined): string | undefined {
  if (!milliseconds) return undefined;
  const units = [
    [3_600_000, "Hour"],
    [60_000, "Minute"],
    [1000, "Second"],
  ] as const;
  const [size, unit] = units.find(([length]) => milliseconds % length === 0) ?? [1, "Millisecond"];
  return `${milliseconds / size} * time.${unit}`;
}

function present(fields: readonly GoField[]): [string, string][] {
  return fields.filter((field): field is [string, string] => field[1] !== undefined);
}

/** A literal on one line. Only its last field may run over several. */
export function inline(type: string, fields: readonly GoField[]): string {
  let written = "";
  for (const field of fields) if (field[1] !== undefined) written += `${written && ", "}${field[0]}: ${field[1]}`;
  return `${type}{${written}}`;
}

/** A slice with one element a line. */
export function lines(type: string, elements: readonly string[]): string | undefined {
  if (elements.length === 0) return undefined;
  return `${type}{\n${elements.map((element) => `\t${indent(element)},\n`).join("")}}`;
}

/** A literal with one field a line, in groups set apart by blank lines, aligned as gofmt aligns them. */
export function block(type: string, ...groups: (readonly GoField[])[]): string {
  return blockAt(0, type, groups);
}

/** A block that stands this many tabs in. */
export function blockAt(depth: number, type: string, groups: (readonly GoField[])[]): string {
  const margin = "\t".repeat(depth);
  const line = (name: string, value: string, width: number) =>
    `${margin}\t${`${name}:`.padEnd(width + 1)} ${indent(value)},\n`;
  let body = "";
  for (const group of groups) {
    const fields = present(group);
    if (fields.length > 0) body += `${body && "\n"}${aligned(fields, line)}`;
  }
  return `${type}{\n${body}${margin}}`;
}

/**
 * Indents all lines but the first. Only `goText` puts line breaks in a literal, and its lines stay as they are.
 * Attributes are too many to copy, so they come with their margin.
 */
function indent(code: string): string {
  return /^(`\n|\[\]api\.Attribute\{)/.test(code) ? code : code.replace(/\n(?!\n)/g, "\n\t");
}
