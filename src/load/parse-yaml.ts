import yaml from "js-yaml";
import { InputError } from "../shared/errors.js";
import { asList, isMapping, type Mapping, setMember } from "./json.js";
import { limits, tooManyValues } from "./limits.js";
import { isExactLiteral } from "./numbers.js";
import type { Warning } from "./spec.js";

/** An unquoted number that would not print as it was written, such as `1.10` or `007`. It may be meant as text. */
class Spelled {
  constructor(readonly text: string) {}

  /** With these two, the parser turns it into its text when it is a key. */
  get [Symbol.toStringTag]() {
    return "Spelled";
  }
  toString() {
    return this.text;
  }
}

const numberType = (tag: string) =>
  new yaml.Type(`tag:yaml.org,2002:${tag}`, {
    kind: "scalar",
    resolve: (text: string) => /^([-+]?(\.\d+|\d+(\.\d*)?)([eE][-+]?\d+)?|0x[\da-fA-F]+|0o[0-7]+)$/.test(text),
    construct: (text: string) => (String(Number(text)) === text ? Number(text) : new Spelled(text)),
  });

const merge = new yaml.Type("tag:yaml.org,2002:merge", { kind: "scalar", resolve: (text) => text === "<<" });

/** YAML 1.2's core schema, in which a date is text, with merge keys. */
const schema = yaml.CORE_SCHEMA.extend({ implicit: [numberType("int"), numberType("float"), merge] });

export function parseYaml(text: string, name: string): { value: unknown; warnings: Warning[] } {
  const warnings: Warning[] = [];
  const load = (lastKeyWins: boolean): unknown[] => {
    // A key is a node too, and each node opens and closes.
    let events = 0;
    const listener = () => {
      if (++events > 4 * limits.values) throw tooManyValues(name);
    };
    const options = { listener, schema, json: lastKeyWins, maxDepth: limits.nesting, maxTotalMergeKeys: limits.values };
    try {
      return yaml.loadAll(text, null, options);
    } catch (error) {
      if (!(error instanceof yaml.YAMLException)) throw error;
      const place = error.mark ? `${name}:${error.mark.line + 1}` : name;
      if (!lastKeyWins && error.reason === "duplicated mapping key") {
        warnings.push({ message: `${place}: a key is repeated; the last value of each repeated key is used` });
        return load(true);
      }
      throw new InputError(`${place}: not valid YAML: ${error.reason.slice(0, 200)}${hintFor(error.reason, text)}`);
    }
  };
  const documents = load(false).filter((document) => document !== null && document !== undefined);
  if (documents.length > 1)
    throw new InputError(`${name} holds ${documents.length} YAML documents; give one at a time`);
  return { value: documents[0], warnings };
}

/** For each mapping and list of a parsed text, the line of each member. */
type Lines = WeakMap<object, Map<string, number>>;

/** Parses a text, JSON too, noting lines. Gives nothing for the rare JSON that is no YAML. */
export function parseWithLines(text: string): { value: unknown; lines: Lines } | undefined {
  const lines: Lines = new WeakMap();
  const colon = /[ \t]*:/y;
  // For each node that is being read, those that were read inside it.
  const open: { line: number; key?: string }[][] = [[]];
  const listener = (event: yaml.EventType, { input, position, line, result }: yaml.State) => {
    if (event === "open") return void open.push([]);
    const inner = open.pop() ?? [];
    if (typeof result === "object" && result !== null && !lines.has(result)) {
      const keyed = inner.map((node, at) => [Array.isArray(result) ? String(at) : node.key, node.line] as const);
      lines.set(result, new Map(keyed.flatMap(([key, line]) => (key === undefined ? [] : [[key, line]]))));
    }
    colon.lastIndex = position;
    const isKey = inner.length === 0 && colon.test(input);
    open.at(-1)?.push({ line: inner[0]?.line ?? line + 1, key: isKey ? String(result) : undefined });
  };
  try {
    const options = { listener, schema, json: true, maxDepth: limits.nesting, maxTotalMergeKeys: limits.values };
    return { value: yaml.loadAll(text, null, options).find((document) => document), lines };
  } catch (error) {
    if (error instanceof yaml.YAMLException) return undefined;
    throw error;
  }
}

function hintFor(reason: string, text: string): string {
  if (/unexpected end of the (stream|document)/.test(reason)) return "; the file looks cut off";
  return /(^|:)\u00a0/m.test(text) ? "; the file has no-break spaces where YAML needs plain ones" : "";
}

/** Makes each `Spelled` text where text is expected, and a number elsewhere: infinite, if it would be rounded. */
export function settleNumbers(value: unknown, isText = false): unknown {
  if (value instanceof Spelled) {
    if (isText) return value.text;
    return /^0[xo]/.test(value.text) || isExactLiteral(value.text) ? Number(value.text) : Number.POSITIVE_INFINITY;
  }
  if (typeof value !== "object" || value === null) return value;
  for (const [key, each] of Object.entries(value)) {
    if (typeof each !== "object") continue;
    const settled = settleNumbers(each, isMapping(value) ? expectsText(value, key) : isText);
    if (settled !== each) setMember(value, key, settled);
  }
  return value;
}

function expectsText(holder: Mapping, key: string): boolean {
  if (["default", "enum", "const", "example"].includes(key)) return asList(holder.type).includes("string");
  return ["version", "swagger", "openapi", "overlay", "name", "title", "required", "pattern", "tags"].includes(key);
}
