import {
  type Document,
  isAlias,
  isMap,
  isScalar,
  isSeq,
  LineCounter,
  type Pair,
  type ParsedNode,
  parseDocument,
  type YAMLError,
} from "yaml";
import { InputError } from "../shared/errors.js";
import type { SettingPath } from "./problems.js";

export type Entry = Pair<ParsedNode, ParsedNode | null>;

export interface YamlFile {
  document: Document.Parsed;
  data: unknown;
  lineAt(offset: number): number;
}

export function parseYaml(text: string, file: string): YamlFile {
  const lineCounter = new LineCounter();
  const lineAt = (offset: number) => lineCounter.linePos(offset).line;
  const document = parseDocument(text, { lineCounter, merge: true, stringKeys: true, prettyErrors: false });
  const fault = document.errors[0] ?? document.warnings.find((warning) => warning.code === "TAG_RESOLVE_FAILED");
  if (fault) throw new InputError(`${file}:${lineAt(fault.pos[0])}: ${describeFault(fault, text)}`);
  try {
    return { document, lineAt, data: document.toJS({ maxAliasCount: 10_000 }) };
  } catch (cause) {
    const message = cause instanceof Error ? cause.message : String(cause);
    const alias = /^Unresolved alias.*: (.*)$/.exec(message)?.[1];
    if (alias === undefined) throw new InputError(`${file}: ${message}`, { cause });
    const line = lineAt(text.indexOf(`*${alias}`));
    throw new InputError(`${file}:${line}: *${alias} names no anchor above it. ${QUOTE_PATTERNS}`, { cause });
  }
}

const QUOTE_PATTERNS = 'Put quotes around a pattern that starts with "*".';

function describeFault(fault: YAMLError, text: string): string {
  const rest = text.slice(fault.pos[0]).split(/\r?\n/, 1)[0] ?? "";
  if (fault.code === "DUPLICATE_KEY")
    return `the key ${rest.split(/:(?:\s|$)/, 1)[0]} is repeated. Join the two into one.`;
  if (fault.code === "MULTIPLE_DOCS") return "a second YAML document starts here. The file must hold only one.";
  if (/^(<{7}|={7}|>{7})/m.test(text)) return "the file holds the marks of an unresolved merge conflict.";
  if (/\r(?!\n)/.test(text)) return "lines end in a carriage return alone. Save the file with LF or CRLF line ends.";
  if (rest.startsWith("```")) return "this is a Markdown code fence. Remove it, and the one at the end.";
  if (rest.includes("\u00a0")) return "the line holds a no-break space. Type an ordinary space in its place.";
  if (rest.startsWith("*")) return `${rest.trim()} is not valid YAML. ${QUOTE_PATTERNS}`;
  return `not valid YAML: ${fault.message}.`;
}

export function keyOf(entry: Entry): string {
  return isScalar(entry.key) ? entry.key.source : "";
}

/** The deepest node on the way to `path`, through aliases and merge keys, and the offset at which it is named. */
export function locate(document: Document.Parsed, path: SettingPath): { offset: number; node?: ParsedNode } {
  let node = document.contents;
  let offset = node?.range[0] ?? 0;
  for (const key of path) {
    const parent = resolve(document, node);
    const entry = typeof key === "string" ? findEntry(document, parent, key) : undefined;
    const item = typeof key === "number" && isSeq<ParsedNode>(parent) ? parent.items[key] : undefined;
    const named = entry?.key ?? item;
    // A list of one may be written as its element.
    if (!named && key === 0) continue;
    if (!named) return { offset };
    offset = named.range[0];
    node = entry ? entry.value : named;
  }
  return { offset, node: resolve(document, node) };
}

function resolve(document: Document.Parsed, node: ParsedNode | null): ParsedNode | undefined {
  return isAlias(node) ? (node.resolve(document) as ParsedNode | undefined) : (node ?? undefined);
}

function findEntry(document: Document.Parsed, node: ParsedNode | undefined, key: string): Entry | undefined {
  if (!isMap<ParsedNode, ParsedNode | null>(node)) return undefined;
  const own = node.items.find((entry) => keyOf(entry) === key);
  if (own) return own;
  const merged = resolve(document, node.items.find((entry) => keyOf(entry) === "<<")?.value ?? null);
  for (const source of isSeq<ParsedNode>(merged) ? merged.items : [merged ?? null]) {
    const inherited = findEntry(document, resolve(document, source), key);
    if (inherited) return inherited;
  }
  return undefined;
}
