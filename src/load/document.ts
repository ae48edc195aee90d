import { memoizeWeakly } from "../shared/memoize.js";
import { asMapping, asText, isMapping, type Mapping, member, sortedEntries } from "./json.js";
import { limits } from "./limits.js";
import { bundledFailures, bundledFiles, childPointer, percentDecoded, splitPointer } from "./pointer.js";
import type { Warning } from "./spec.js";

/** A value of the document, and where it stands. */
export interface Node {
  value: unknown;
  pointer: string;
}

export interface Member extends Node {
  key: string;
}

/** A whole API description in memory, with any other files bundled in. */
export interface Document {
  root: Mapping;
  isSwagger: boolean;
  warnings: Warning[];
  targets: Map<string, Node | undefined>;
  /** Schemas by `$id` and `#$anchor`, indexed when a `$ref` first needs one. */
  anchors?: Map<string, Node>;
}

export function openDocument(root: Mapping): Document {
  return { root, isSwagger: root.openapi === undefined, warnings: [], targets: new Map() };
}

export function child(node: Node, key: string | number): Node {
  return { value: member(node.value, String(key)), pointer: childPointer(node.pointer, key) };
}

export function elements(node: Node, key: string): Node[] {
  const value = member(node.value, key);
  if (!Array.isArray(value)) return [];
  const list = child(node, key);
  return value.map((_, index) => child(list, index));
}

/** A mapping's members, sorted by key. */
export function members(node: Node): Member[] {
  const mapping = asMapping(node.value);
  const keys = Object.keys(mapping).sort();
  return keys.map((key) => ({ key, value: mapping[key], pointer: childPointer(node.pointer, key) }));
}

/** Reads a node once, however many `$ref`s lead to it. */
export function readOnce<Part extends Node, T>(
  read: (document: Document, node: Part) => T,
): (document: Document, node: Part) => T {
  const knownIn = memoizeWeakly((_: Document) => new Map<unknown, { pointer: string; result: T }>());
  return (document, node) => {
    const known = knownIn(document);
    // The value is far quicker to look up than the pointer, but a YAML alias puts one value in many places.
    const first = isMapping(node.value) ? known.get(node.value) : undefined;
    if (first?.pointer === node.pointer) return first.result;
    const key = first || !isMapping(node.value) ? node.pointer : node.value;
    const entry = known.get(key) ?? { pointer: node.pointer, result: read(document, node) };
    known.set(key, entry);
    return entry.result;
  };
}

export function nodeAt(document: Document, ...keys: string[]): Node {
  const inOtherFile = keys[0] === bundledFiles && keys[1] !== undefined;
  return inOtherFile
    ? keys.slice(2).reduce(child, { value: member(document.root[bundledFiles], keys[1] ?? ""), pointer: `${keys[1]}#` })
    : keys.reduce(child, { value: document.root, pointer: "#" });
}

export function referenceOf(value: unknown): string | undefined {
  return isMapping(value) && typeof value.$ref === "string" ? value.$ref : undefined;
}

/** What a `$ref` points at, one step away. */
export function target(document: Document, reference: string): Node | undefined {
  if (!document.targets.has(reference)) document.targets.set(reference, findTarget(document, reference));
  return document.targets.get(reference);
}

function findTarget(document: Document, reference: string): Node | undefined {
  for (const spelling of reference.startsWith("#") ? [percentDecoded(reference), reference] : []) {
    const node = nodeAt(document, ...splitPointer(spelling).keys);
    if (node.value !== undefined && node.value !== null) return node;
  }
  if (reference.startsWith("#/")) return undefined;
  document.anchors ??= indexAnchors(nodeAt(document), new Map());
  return document.anchors.get(reference);
}

function indexAnchors(node: Node, anchors: Map<string, Node>): Map<string, Node> {
  const { $id, $anchor } = asMapping(node.value);
  if (typeof $id === "string") anchors.set($id, node);
  if (typeof $anchor === "string") anchors.set(`#${$anchor}`, node);
  for (const [key, value] of sortedEntries({ ...(node.value as object) })) {
    if (typeof value === "object" && value !== null) indexAnchors(child(node, key), anchors);
  }
  return anchors;
}

export function danglingReason(document: Document, reference: string, pointer?: string): string {
  const place = pointer ? ` (at ${pointer})` : "";
  const [first, file = "", ...keys] = splitPointer(percentDecoded(reference)).keys;
  if (first !== bundledFiles) return `$ref ${JSON.stringify(reference)} leads nowhere${place}`;
  const written = keys.length > 0 ? keys.reduce(childPointer, `${file}#`) : file;
  const cause = asText(member(document.root[bundledFailures], file));
  return `$ref ${JSON.stringify(written)} leads nowhere${cause ? `: ${cause}` : ""}${place}`;
}

export interface Resolved extends Node {
  value: Mapping;
  broken?: string;
}

/** Follows `$ref`s to a mapping other than a schema. Keys beside a `$ref` override its target's. */
export function resolve(document: Document, start: Node): Resolved {
  let node = start;
  let overrides: Mapping | undefined;
  for (let step = 0; step <= limits.referenceChain; step++) {
    const value = asMapping(node.value);
    const reference = referenceOf(value);
    if (reference === undefined)
      return { value: overrides ? { ...value, ...overrides } : value, pointer: node.pointer };
    if (Object.keys(value).length > 1) {
      const { $ref: _, ...siblings } = value;
      overrides = { ...siblings, ...overrides };
    }
    const next = target(document, reference);
    if (!next) {
      const broken = danglingReason(document, reference, node.pointer);
      return { value: overrides ?? {}, pointer: node.pointer, broken };
    }
    node = next;
  }
  return { value: {}, pointer: start.pointer, broken: endlessReason(start.pointer) };
}

export function endlessReason(pointer: string): string {
  return `$ref goes in a circle, or through more than ${limits.referenceChain} others (at ${pointer})`;
}
