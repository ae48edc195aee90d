import {
  child,
  type Document,
  danglingReason,
  elements,
  endlessReason,
  type Node,
  referenceOf,
  target,
} from "./document.js";
import { asList, asMapping, isMapping, type Mapping } from "./json.js";
import { limits } from "./limits.js";
import { schemaName } from "./pointer.js";

/** One of the schema objects that all apply to a value. */
export interface Part extends Node {
  value: Mapping;
}

export interface Parts {
  /** The most specific first: a wrapper before what it wraps, a later `allOf` member before an earlier. */
  list: Part[];
  /** Whether null was taken out of a union. */
  orNull: boolean;
  broken?: string;
}

/** Gathers what `$ref`, `allOf` and unions of one join together. A part counts once, which ends cycles. */
export function gatherParts(document: Document, sources: Node[]): Parts {
  const parts: Parts = { list: [], orNull: false };
  const seen = new Set<unknown>();
  const visit = (node: Node, depth: number): void => {
    const { value, pointer } = node;
    if (!isMapping(value) || seen.has(value)) return;
    if (depth > limits.referenceChain) {
      parts.broken ??= endlessReason(pointer);
      return;
    }
    seen.add(value);
    parts.list.push({ value, pointer });
    const reference = referenceOf(value);
    if (reference !== undefined && !target(document, reference)) {
      parts.broken ??= danglingReason(document, reference, pointer);
    }
    parts.orNull ||= listedMembers(node).some((member) => isNull(document, member));
    for (const inner of joined(document, node)) visit(inner, depth + 1);
  };
  for (const source of sources) visit(source, 0);
  const [first] = parts.list;
  if (first && parts.list.every((part) => referenceOf(part.value))) parts.broken ??= endlessReason(first.pointer);
  return parts;
}

function joined(document: Document, node: Node): Node[] {
  const reference = referenceOf(node.value);
  const referenced = reference === undefined ? undefined : target(document, reference);
  const members = unionMembers(document, node);
  return [...(referenced ? [referenced] : []), ...(members.length === 1 ? members : [])].concat(
    elements(node, "allOf").reverse(),
  );
}

function listedMembers(node: Node): Node[] {
  const oneOf = elements(node, "oneOf");
  return oneOf.length > 0 ? oneOf : elements(node, "anyOf");
}

/** The distinct members of a `oneOf` or `anyOf`, without null. */
export function unionMembers(document: Document, node: Node): Node[] {
  const listed = listedMembers(node);
  if (listed.length === 0) return listed;
  const members = listed.filter((member) => member.value !== false && !isNull(document, member));
  return [...new Map(members.map((member) => [referenceOf(member.value) ?? member.pointer, member])).values()];
}

function isNull(document: Document, node: Node): boolean {
  const value = asMapping(skipReferences(document, node).value);
  const onlyNull = (list: unknown[], spelling: unknown) =>
    list.length > 0 && list.every((element) => element === null || element === spelling);
  if (value.type === null || value.const === null) return true;
  if (value.nullable === true && Object.keys(value).length === 1) return true;
  return onlyNull(asList(value.type), "null") || onlyNull(asList(value.enum), null);
}

/** Follows `$ref`s that have nothing beside them, as far as they lead. */
export function skipReferences(document: Document, start: Node): Node {
  let node = start;
  for (let step = 0; step < limits.referenceChain; step++) {
    const reference = referenceOf(node.value);
    const next = reference === undefined ? undefined : target(document, reference);
    if (!next || Object.keys(node.value as Mapping).length > 1) return node;
    node = next;
  }
  return start;
}

function hasChildren(document: Document, node: Node): boolean {
  const value = asMapping(node.value);
  return (
    Object.keys(asMapping(value.properties)).length > 0 ||
    (value.items ?? value.prefixItems ?? value.patternProperties ?? value.discriminator) !== undefined ||
    isMapping(value.additionalProperties) ||
    unionMembers(document, node).length > 1
  );
}

/** Whether a schema says more than notes and constraints on some other. */
function hasSubstance(document: Document, node: Node): boolean {
  const value = asMapping(node.value);
  return (value.$ref ?? value.allOf ?? value.oneOf ?? value.anyOf) !== undefined || hasChildren(document, node);
}

/** The definition that a schema merely wraps, and the innermost name on the way to it. */
export function unwrap(document: Document, start: Node): { pointer: string; name?: string; hasSubstance: boolean } {
  let node = start;
  let name = schemaName(node.pointer);
  for (let step = 0; step < limits.referenceChain && !hasChildren(document, node); step++) {
    const [inner, ...others] = joined(document, node).filter(
      (candidate) => hasSubstance(document, candidate) || schemaName(candidate.pointer) !== undefined,
    );
    if (!inner || others.length > 0 || isSubtype(document, node, inner)) break;
    node = inner;
    name = schemaName(node.pointer) ?? name;
  }
  return { pointer: node.pointer, name, hasSubstance: name !== undefined || hasSubstance(document, node) };
}

/** A component that extends a discriminated base is a type of its own, even if it adds nothing. */
function isSubtype(document: Document, node: Node, inner: Node): boolean {
  if (child(node, "allOf").value === undefined || schemaName(node.pointer) === undefined) return false;
  return gatherParts(document, [inner]).list.some((part) => part.value.discriminator !== undefined);
}
