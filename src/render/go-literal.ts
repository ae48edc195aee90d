import { goString } from "./escape.js";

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
  const paragraphs = groups.map(present).filter((group) => group.length > 0);
  const body = paragraphs.map((group) =>
    aligned(group)
      .map((line) => `${margin}\t${indent(line)},\n`)
      .join(""),
  );
  return `${type}{\n${body.join("\n")}${margin}}`;
}

/** gofmt aligns the values of a run of one-line fields. A field of several lines stands apart from its neighbours. */
function aligned(fields: [string, string][]): string[] {
  const runs: [string, string][][] = [[]];
  for (const field of fields) {
    if (field[1].includes("\n")) runs.push([field], []);
    else runs.at(-1)?.push(field);
  }
  return runs.flatMap((run) => {
    const width = Math.max(...run.map(([name]) => name.length));
    return run.map(([name, value]) => `${`${name}:`.padEnd(width + 1)} ${value}`);
  });
}

/** Indents all lines but the first. Only `goText` puts line breaks in a literal, and its lines stay as they are. */
function indent(code: string): string {
  return /^\w+: +`\n/.test(code) ? code : code.replace(/\n(?!\n)/g, "\n\t");
}
