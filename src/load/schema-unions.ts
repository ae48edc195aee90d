import { memoizeWeakly } from "../shared/memoize.js";
import { type Document, elements, members, type Node, nodeAt, referenceOf, resolve, target } from "./document.js";
import { asMapping, asText, sortedEntries } from "./json.js";
import { childPointer, schemaName } from "./pointer.js";
import { allowsNull, commonType, impliedType, listedValues, statedTypes } from "./schema-keywords.js";
import { gatherParts, type Part, skipReferences, unionMembers } from "./schema-parts.js";
import type { SchemaType } from "./spec.js";

export interface Alternative {
  node: Node;
  /** The discriminator's value, when a mapping gives one. */
  mappedTag?: string;
  /** The value that a discriminator has when nothing else says. */
  impliedTag?: string;
  /** Set for the discriminator's `defaultMapping`. */
  isDefault?: boolean;
}

/** What a schema's `oneOf`, `anyOf` or subtypes amount to. */
export interface Union {
  /** Empty when the members only list values or constraints. */
  alternatives: Alternative[];
  /** The members of any further unions, which the model has no place for. */
  others: Node[];
  type?: SchemaType;
  values?: unknown[];
  nullable: boolean;
}

export function discriminatorOf(
  parts: Part[],
): { property: string; mapping: unknown; defaultMapping: unknown } | undefined {
  for (const { value } of parts) {
    const { propertyName, mapping, defaultMapping } = asMapping(value.discriminator);
    const property = typeof value.discriminator === "string" ? value.discriminator : asText(propertyName);
    if (property) return { property, mapping, defaultMapping };
  }
  return undefined;
}

export function readUnion(document: Document, parts: Part[], definition: string): Union | undefined {
  const unions = listedUnions(document, parts).map((nodes) => ({ nodes, leaves: leavesOf(document, nodes) }));
  const [first, ...rest] = unions.filter(({ leaves }) => !leaves.every((leaf) => isConstraint(leaf.list, parts)));
  if (!first) {
    const subtypes = subtypesOf(document, parts, definition);
    if (subtypes.length < 2) return undefined;
    return { alternatives: tagged(document, parts, subtypes), others: [], type: "object", nullable: false };
  }
  const { nodes, leaves } = first;
  const types = leaves.flatMap(({ list }) => {
    const stated = statedTypes(list);
    return stated.length > 0 ? stated : [impliedType(list)];
  });
  const type = commonType(types);
  const lists = leaves.map((leaf) => listedValues(leaf.list));
  const isEnum = type !== undefined && lists.every((list) => list !== undefined);
  return {
    alternatives: isEnum ? [] : tagged(document, parts, nodes),
    others: rest.flatMap((union) => union.nodes),
    type,
    values: isEnum ? lists.flat() : undefined,
    nullable: leaves.some((leaf) => leaf.orNull || allowsNull(leaf.list)),
  };
}

/** A union that has one of these parts as a member is already settled: they describe that member. */
function listedUnions(document: Document, parts: Part[]): Node[][] {
  const unions = parts.map((part) => unionMembers(document, part)).filter((nodes) => nodes.length > 1);
  if (unions.length === 0) return unions;
  const own = new Set<unknown>(parts.map((part) => part.value));
  return unions.filter((nodes) => !nodes.some((node) => own.has(referenced(document, node).value)));
}

function referenced(document: Document, node: Node): Node {
  const reference = referenceOf(node.value);
  return (reference === undefined ? undefined : target(document, reference)) ?? node;
}

/** The members that are not unions themselves, however deep. */
function leavesOf(document: Document, nodes: Node[]) {
  const leaves = [];
  const queue = new Map(nodes.map((node) => [node.value, node]));
  for (const node of queue.values()) {
    const parts = gatherParts(document, [node]);
    const inner = statedTypes(parts.list).length > 0 ? undefined : listedUnions(document, parts.list)[0];
    if (!inner) leaves.push(parts);
    for (const each of inner ?? []) if (!queue.has(each.value)) queue.set(each.value, each);
  }
  return leaves;
}

/** Whether a member only says which properties go together, as `{required: [a]}` does. */
function isConstraint(member: Part[], parent: Part[]): boolean {
  const isNeutral = ([key, value]: [string, unknown]) => {
    if (key === "type") return value === "object" && (statedTypes(parent)[0] ?? impliedType(parent)) === "object";
    if (key === "properties") return Object.values(asMapping(value)).every((each) => sortedEntries(each).length === 0);
    return ["required", "not", "title", "description", "allOf"].includes(key) || key.startsWith("x-");
  };
  return member.every((part) => Object.entries(part.value).every(isNeutral));
}

function mappedTargets(document: Document, parts: Part[]): [string, Node][] {
  return sortedEntries(discriminatorOf(parts)?.mapping).flatMap(([tag, written]): [string, Node][] => {
    const node = mappedTo(document, written);
    return node ? [[tag, node]] : [];
  });
}

function mappedTo(document: Document, written: unknown): Node | undefined {
  const text = asText(written);
  if (!text) return undefined;
  return target(document, text.startsWith("#") ? text : childPointer(components(document).pointer, text));
}

function defaultTarget(document: Document, parts: Part[]): Node | undefined {
  const node = mappedTo(document, discriminatorOf(parts)?.defaultMapping);
  return node && skipReferences(document, node);
}

/** A member that a mapping names several times is a variant for each of its tags. */
function tagged(document: Document, parts: Part[], nodes: Node[]): Alternative[] {
  const tags = new Map<unknown, string[]>();
  for (const [tag, node] of mappedTargets(document, parts)) {
    const { value } = skipReferences(document, node);
    tags.set(value, [...(tags.get(value) ?? []), tag]);
  }
  const fallback = defaultTarget(document, parts);
  return nodes.flatMap((node): Alternative[] => {
    const named = schemaName(node.pointer) === undefined ? referenced(document, node) : node;
    const mapped = tags.get(skipReferences(document, named).value);
    if (mapped) return mapped.map((mappedTag) => ({ node, mappedTag }));
    const { "x-discriminator-value": stated, "x-ms-discriminator-value": statedToo } = asMapping(named.value);
    const isDefault = fallback && fallback.value === skipReferences(document, named).value;
    return [{ node, mappedTag: asText(stated ?? statedToo), impliedTag: schemaName(named.pointer), isDefault }];
  });
}

function components(document: Document): Node {
  return document.isSwagger ? nodeAt(document, "definitions") : nodeAt(document, "components", "schemas");
}

/** The subtypes of a base that has a discriminator. A subtype inherits the discriminator, but not these. */
function subtypesOf(document: Document, parts: Part[], definition: string): Node[] {
  const base = parts.find((part) => part.pointer === definition);
  if (base?.value.discriminator === undefined) return [];
  const heirs = heirsByBase(document);
  const found = new Map<unknown, Node>();
  const bases = new Set<unknown>([base.value]);
  for (const value of bases) {
    for (const heir of heirs.get(value) ?? []) {
      bases.add(heir.value);
      found.set(heir.value, heir);
    }
  }
  // A subtype may repeat its base's whole mapping, which names its siblings too.
  const inherits = parts.some((part) => part !== base && part.value.discriminator !== undefined);
  for (const [, mapped] of inherits ? [] : mappedTargets(document, [base])) {
    const node = skipReferences(document, mapped);
    found.set(node.value, node);
  }
  const fallback = inherits ? undefined : defaultTarget(document, [base]);
  if (fallback) found.set(fallback.value, fallback);
  // A lone subtype is an alternative to the base itself.
  if (found.size === 1) found.set(base.value, base);
  return [...found.values()];
}

const heirsByBase = memoizeWeakly((document: Document): Map<unknown, Node[]> => {
  const heirs = new Map<unknown, Node[]>();
  for (const component of members(resolve(document, components(document)))) {
    const heir = skipReferences(document, component);
    for (const parent of elements(heir, "allOf")) {
      const { value } = skipReferences(document, referenced(document, parent));
      const siblings = heirs.get(value) ?? [];
      siblings.push(heir);
      heirs.set(value, siblings);
    }
  }
  return heirs;
});
