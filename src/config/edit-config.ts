import { isDeepStrictEqual } from "node:util";
import { type Document, isAlias, isMap, isScalar, type ParsedNode, visit, type YAMLMap } from "yaml";
import type { Setting } from "../shared/question.js";
import { configSchema } from "./config-schema.js";
import { childOf, isMapping, type Section } from "./schema-shape.js";
import { own } from "./setting-at.js";
import { type Entry, keyOf, parseYaml } from "./yaml-nodes.js";
import {
  blockLines,
  Compact,
  compareKeys,
  inline,
  inlineEntry,
  sortedEntries,
  subsection,
  type Tree,
} from "./yaml-text.js";

interface Splice {
  start: number;
  end: number;
  text: string;
}

interface Editor {
  text: string;
  document: Document.Parsed;
  newline: string;
  /** One level of the file's own indentation. */
  step: string;
  splices: Splice[];
  /** Anchored sections that are about to change, and aliases that are about to be written into. */
  shared: Set<ParsedNode>;
}

/**
 * Writes settings into the text of a `tfsmith.yaml`. It splices lines in and prints nothing again, so all else
 * keeps its bytes. A new key's place depends only on its name, so the order of the answers leaves no trace.
 */
export function applySettings(text: string, settings: readonly Setting[]): string {
  if (settings.length === 0) return text;
  const tree: Tree = new Map();
  for (const { path, value, isInline } of settings) plant(tree, configSchema, path, value, isInline);
  const observed = tree.get("observed");
  if (observed instanceof Map) tree.set("observed", new Map(compacted(observed)));

  const { document, data } = parseYaml(text, "tfsmith.yaml");
  const newline = text.includes("\r\n") ? "\r\n" : "\n";
  const step = /^\w+:.*\r?\n(?:\s*(?:#.*)?\r?\n)*?( +)[^\s#-]/m.exec(text)?.[1] ?? "  ";
  const root = document.contents;
  if (!isMap(root)) {
    const head = text === "" || text.endsWith("\n") ? text : text + newline;
    return head + blockLines(tree, configSchema, "", step).join(newline) + newline;
  }
  const editor: Editor = { text, document, newline, step, splices: [], shared: new Set() };
  editSection(editor, root, data, tree, configSchema, undefined);
  const copies = copyShared(editor);
  return copies.length > 0 ? applySettings(spliced(text, copies), settings) : spliced(text, editor.splices);
}

function plant(
  tree: Tree,
  section: Section | undefined,
  [key, ...rest]: readonly string[],
  value: unknown,
  isInline = false,
): void {
  if (key === undefined) return;
  const inner = subsection(section, key);
  if (rest.length === 0 && (isInline || !(inner && isMapping(value)))) {
    tree.set(key, value);
    return;
  }
  const present = tree.get(key);
  const branch: Tree = present instanceof Map ? present : new Map(longForm(inner, present));
  tree.set(key, branch);
  if (rest.length > 0) plant(branch, inner, rest, value, isInline);
  else for (const [name, one] of Object.entries(value as object)) plant(branch, inner, [name], one);
}

function compacted(tree: Tree): Compact {
  return new Compact([...tree].map(([key, value]) => [key, value instanceof Map ? compacted(value) : value]));
}

/** The entries that a value stands for. A step may be written as its operation alone. */
function longForm(section: Section | undefined, value: unknown): [string, unknown][] {
  if (typeof value === "string" && childOf(section, "operation")) return [["operation", value]];
  return isMapping(value) ? Object.entries(value) : [];
}

/** `change` laid over a value that the file holds in a form that cannot be added to. */
function overlaid(present: unknown, change: unknown, section: Section | undefined): unknown {
  if (!(change instanceof Map)) return change;
  const tree: Tree = change instanceof Compact ? new Compact() : new Map();
  for (const [key, value] of longForm(section, present)) plant(tree, section, [key], value);
  for (const [key, value] of change) {
    const below = tree.get(key);
    tree.set(key, overlaid(below instanceof Map ? plain(below) : below, value, subsection(section, key)));
  }
  return tree;
}

function plain(tree: Tree): Record<string, unknown> {
  return Object.fromEntries([...tree].map(([key, value]) => [key, value instanceof Map ? plain(value) : value]));
}

function holds(present: unknown, change: unknown): boolean {
  if (!(change instanceof Map)) return isDeepStrictEqual(present, change);
  return isMapping(present) && [...change].every(([key, value]) => holds(own(present, key), value));
}

function editSection(
  editor: Editor,
  map: YAMLMap.Parsed,
  data: unknown,
  tree: Tree,
  section: Section | undefined,
  heading: Entry | undefined,
): void {
  const entries = map.items as Entry[];
  const byKey = new Map(entries.map((entry) => [keyOf(entry), entry]));
  const added: [string, unknown][] = [];
  for (const [key, change] of sortedEntries(tree, section)) {
    const present = own(data, key);
    if (holds(present, change)) continue;
    const entry = byKey.get(key);
    const inner = subsection(section, key);
    if (!entry) {
      added.push([key, overlaid(present, change, inner)]);
      continue;
    }
    const { value } = entry;
    if (value && (value.anchor || (isAlias(value) && change instanceof Map))) editor.shared.add(value);
    if (change instanceof Map && isMap(value) && value.items.length > 0) {
      editSection(editor, value as YAMLMap.Parsed, present, change, inner, entry);
    } else {
      replaceValue(editor, entry, overlaid(present, change, inner), inner, map.flow === true);
    }
  }
  // After the edits above, so that a line added to the last child comes before a line added after that child.
  for (const [key, value] of added) {
    const next = entries.findIndex((entry) => keyOf(entry) !== "<<" && compareKeys(section, keyOf(entry), key) > 0);
    const previous = entries[(next < 0 ? entries.length : next) - 1];
    const first = entries[0]?.key.range[0] ?? map.range[0] + 1;
    if (map.flow) {
      const text = inlineEntry(key, value, section);
      if (previous) insert(editor, endOf(editor, previous), `, ${text}`);
      else insert(editor, first, `${text}, `);
      continue;
    }
    const lines = blockLines(new Map([[key, value]]), section, indentAt(editor, first), editor.step);
    const above = previous ? endOf(editor, previous) : heading?.key.range[1];
    if (above === undefined) insert(editor, first, lines.join(editor.newline) + editor.newline);
    else insertLines(editor, above, heading ? lines : ["", ...lines]);
  }
}

function replaceValue(editor: Editor, entry: Entry, value: unknown, section: Section | undefined, flow: boolean): void {
  const start = entry.key.range[1];
  const end = endOf(editor, entry);
  if (flow || !(value instanceof Map) || value.size === 0) {
    editor.splices.push({ start, end, text: `: ${inline(value, section, flow)}` });
    return;
  }
  editor.splices.push({ start, end, text: ":" });
  insertLines(editor, end, blockLines(value, section, indentAt(editor, entry.key.range[0]) + editor.step, editor.step));
}

/** The offset after the last character of an entry, before any comment or blank line. */
function endOf(editor: Editor, entry: Entry): number {
  const { key, value } = entry;
  const afterColon =
    key.range[1] + (/^[ \t]*:/.exec(editor.text.slice(key.range[1], key.range[1] + 80))?.[0].length ?? 0);
  return value && !(isScalar(value) && value.range[0] === value.range[1]) ? endOfNode(editor, value) : afterColon;
}

function endOfNode(editor: Editor, node: ParsedNode): number {
  const last = "items" in node && !node.flow ? node.items.at(-1) : undefined;
  if (last) return isMap(node) ? endOf(editor, last as Entry) : endOfNode(editor, last as ParsedNode);
  return node.range[0] + editor.text.slice(node.range[0], node.range[1]).trimEnd().length;
}

function indentAt(editor: Editor, offset: number): string {
  return /^ */.exec(editor.text.slice(editor.text.lastIndexOf("\n", offset) + 1, offset))?.[0] ?? "";
}

function insert(editor: Editor, at: number, text: string): void {
  editor.splices.push({ start: at, end: at, text });
}

/** Adds lines below the one that holds `offset`. */
function insertLines(editor: Editor, offset: number, lines: string[]): void {
  const lineEnd = /\r?\n|$/g;
  lineEnd.lastIndex = offset;
  insert(editor, lineEnd.exec(editor.text)?.index ?? offset, lines.map((line) => editor.newline + line).join(""));
}

/** An answer about one resource must not reach another through an anchor, so such aliases become copies first. */
function copyShared({ document, shared }: Editor): Splice[] {
  const copies: Splice[] = [];
  if (shared.size === 0) return copies;
  visit(document, {
    Alias(_, alias) {
      const target = alias.resolve(document);
      if (!target || !alias.range || !(shared.has(alias as ParsedNode) || shared.has(target as ParsedNode))) return;
      copies.push({ start: alias.range[0], end: alias.range[1], text: inline(target.toJS(document), undefined, true) });
    },
  });
  return copies;
}

function spliced(text: string, splices: readonly Splice[]): string {
  let result = "";
  let done = 0;
  for (const splice of splices.toSorted((a, b) => a.start - b.start)) {
    result += text.slice(done, splice.start) + splice.text;
    done = Math.max(done, splice.end);
  }
  return result + text.slice(done);
}
