import { InputError } from "../shared/errors.js";
import { limits, tooManyValues } from "./limits.js";
import { isExactLiteral } from "./numbers.js";
import type { Warning } from "./spec.js";

export interface Parsed {
  value: unknown;
  format: "json" | "yaml";
  warnings: Warning[];
}

/** Parses JSON or YAML, told apart by content: a file's extension is often wrong or absent. */
export async function parse(text: string, name: string): Promise<Parsed> {
  if (!/\S/.test(text)) throw new InputError(`${name} is empty`);
  if (/^\s*</.test(text)) throw new InputError(markupFault(text, name));
  if (/^\s*```/.test(text)) throw new InputError(`${name} is wrapped in a Markdown code fence: remove it`);
  if (/^\s*\/[/*]/.test(text)) throw new InputError(`${name} starts with a comment, which JSON does not allow`);

  let jsonFault: SyntaxError | undefined;
  if (/^\s*[{[]/.test(text)) {
    if (hasTooManyCommas(text)) throw tooManyValues(name);
    try {
      return { value: checkSize(parseJson(text), name), format: "json", warnings: [] };
    } catch (error) {
      if (!(error instanceof SyntaxError)) throw error;
      jsonFault = error;
    }
  }
  if (jsonFault && !/[}\]]\s*$/.test(text) && /^\s*[{[]\s*("|$)/.test(text)) throw jsonError(text, name, jsonFault);
  // YAML's flow style also covers JSON with a trailing comma or unquoted keys.
  const { parseYaml, settleNumbers } = await import("./parse-yaml.js");
  try {
    const { value, warnings } = parseYaml(text, name);
    if (jsonFault && /[,{[]\s+\/[/*]/.test(text)) throw jsonFault;
    return { value: settleNumbers(checkSize(value, name)), format: "yaml", warnings };
  } catch (error) {
    throw jsonFault ? jsonError(text, name, jsonFault, error) : error;
  }
}

function markupFault(text: string, name: string): string {
  return /<(!doctype html|html|head|body|script)\b/i.test(text.slice(0, 2000))
    ? `${name} is an HTML page, not an OpenAPI document. Use the raw JSON or YAML that the page shows or links to`
    : `${name} is XML or HTML, not an OpenAPI document in JSON or YAML`;
}

/** Counts what parts the values of JSON, since to parse too many of them would itself take the memory. */
function hasTooManyCommas(text: string): boolean {
  const exceeds = (part: string) => {
    let count = 0;
    for (let at = part.indexOf(","); at >= 0 && count <= limits.values; at = part.indexOf(",", at + 1)) count++;
    return count > limits.values;
  };
  return exceeds(text) && exceeds(text.replace(/"[^"]*"/g, ""));
}

/** A number that JavaScript would round becomes infinite, so that nothing mistakes it for what was written. */
function parseJson(text: string): unknown {
  const value = JSON.parse(text);
  const long = longNumbersIn(text);
  // Large integers are plain to see after parsing, so only fractions need this second pass.
  if (long.every((literal) => !literal.includes(".") || isExactLiteral(literal))) return value;
  const tokens = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.]*(?:e[+-]?\d+)?/gi;
  return JSON.parse(text.replace(tokens, (token) => (token[0] === '"' || isExactLiteral(token) ? token : "1e999")));
}

function longNumbersIn(text: string): string[] {
  // With the first places written out, the engine skips ahead by several characters at a time.
  const runs = text.matchAll(/\d[\d.][\d.][\d.][\d.][\d.][\d.][\d.][\d.]{9,}(?:[eE][+-]?\d+)?(\s*[,\]}])?/g);
  return [...runs].filter((run) => run[1]).map((run) => run[0].slice(0, -1).trimEnd());
}

function jsonError(text: string, name: string, fault: SyntaxError, yamlFault?: unknown): InputError {
  const end = text.trimEnd().length;
  const stated = /position (\d+)/.exec(fault.message)?.[1];
  const position = /end of JSON/.test(fault.message) ? end : Number(stated);
  // Not every message of the JSON parser has a position, and the YAML parser's always has.
  if (Number.isNaN(position) && yamlFault instanceof InputError) return yamlFault;
  const isInside = position < end;
  const line = text.slice(0, isInside ? position : end).split("\n").length;
  if (!isInside) return new InputError(`${name}:${line}: the JSON ends early; the file looks cut off`);
  return new InputError(`${name}:${line}: not valid JSON: ${fault.message.replace(/ (in JSON )?at position.*/s, "")}`);
}

/** Counts a value once for each alias of it, as every later walk will meet it that often. */
export function checkSize(root: unknown, name: string): unknown {
  let count = 0;
  const visit = (value: object, depth: number): void => {
    if (depth > limits.nesting) {
      throw new InputError(`${name} nests more than ${limits.nesting} levels deep, or has a YAML alias within itself`);
    }
    if (Array.isArray(value)) for (const each of value) meet(each, depth);
    else for (const key in value) meet(value[key as keyof object], depth);
  };
  const meet = (each: unknown, depth: number): void => {
    if (++count >= limits.values) throw tooManyValues(name);
    if (typeof each === "object" && each !== null) visit(each, depth + 1);
  };
  if (typeof root === "object" && root !== null) visit(root, 1);
  return root;
}
