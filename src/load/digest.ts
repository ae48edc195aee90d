// Tells whether an operation's part of a spec has changed. Locks hold these digests, so what goes into one is part of
// the lock's format. That is why it reads the document itself, and none of what tfsmith makes of it.

import { hash } from "node:crypto";
import { memoize, memoizeWeakly } from "../shared/memoize.js";
import { type Document, nodeAt, openDocument, referenceOf, resolve, target } from "./document.js";
import { asList, asMapping, isMapping, type Mapping, member, sortedEntries } from "./json.js";
import { childPointer } from "./pointer.js";
import type { Operation, Spec } from "./spec.js";

const LENGTH = 12;

const OF_OPERATION = /^(parameters|requestBody|responses|consumes|produces|deprecated|x-.*)$/;
const OF_PATH = /^(parameters|x-.*)$/;
const PROSE = /^(description|summary|title|examples?|externalDocs|\$comment)$|^x-.*(description|summary|[sx]ample)/i;
/** Keys whose values are data, in which no word is a keyword. */
const DATA = /^(default|enum|const|discriminator|x-.*)$/;
/** Keys whose members have names that the author chose, so that a property called `title` counts. */
const NAMED = /^(properties|patternProperties|definitions|\$defs|responses|headers|encoding)$/;
const UNORDERED = /^(required|parameters)$/;

/** A part of the document as a hash, and the `$ref`s in it. */
interface Part {
  hash: string;
  references: Set<string>;
}

/** Sums up an operation's parameters, bodies and responses, and all that they refer to, without prose or examples. */
export function operationDigest(spec: Spec, operation: Operation): string {
  const digestOf = digestsIn(spec.document);
  const { id, madeFrom } = operation;
  return madeFrom ? hash("sha256", madeFrom.map((one) => digestOf(one)).join()).slice(0, LENGTH) : digestOf(id);
}

/** From the id of each of the spec's operations to its digest. */
export function operationDigests(spec: Spec): Record<string, string> {
  return Object.fromEntries(spec.operations.map((operation) => [operation.id, operationDigest(spec, operation)]));
}

const digestsIn = memoizeWeakly((root: Mapping) => {
  const document = openDocument(root);
  const partAt = memoize((reference) => {
    const value = target(document, reference)?.value;
    const part = partOf(value);
    // The subtypes of a schema with a discriminator refer to it, and it need not refer to them.
    if (member(value, "discriminator")) for (const heir of heirsOf(document, value)) part.references.add(heir);
    return part;
  });
  return memoize((id) => {
    const own = partOf(declarationOf(document, id));
    const reached = own.references;
    for (const reference of reached) for (const next of partAt(reference).references) reached.add(next);
    const parts = [...reached].sort().map((reference) => `${reference} ${partAt(reference).hash}`);
    return hash("sha256", [own.hash, ...parts].join("\n")).slice(0, LENGTH);
  });
});

function declarationOf(document: Document, id: string): Mapping[] {
  const [method, path] = [id.slice(0, id.indexOf(" ")), id.slice(id.indexOf(" ") + 1)];
  const follow = (value: unknown) => resolve(document, { value, pointer: "" }).value;
  const only = (from: Mapping, keys: RegExp) =>
    Object.fromEntries(Object.entries(from).filter(([key]) => keys.test(key)));
  for (const paths of ["paths", "x-ms-paths"]) {
    const item = follow(member(follow(document.root[paths]), path));
    const found = [...sortedEntries(item), ...sortedEntries(item.additionalOperations)].find(
      ([key]) => key.toUpperCase() === method,
    );
    const { consumes, produces } = document.root;
    if (found) return [only(item, OF_PATH), only({ consumes, produces, ...follow(found[1]) }, OF_OPERATION)];
  }
  return [];
}

function partOf(root: unknown): Part {
  const references = new Set<string>();
  const textOf = (value: unknown, key: string, isData: boolean): string => {
    if (Array.isArray(value)) {
      const elements = value.map((element) => textOf(element, "", isData));
      return `[${(!isData && UNORDERED.test(key) ? elements.sort() : elements).join()}]`;
    }
    if (!isMapping(value)) return JSON.stringify(value) ?? "";
    const hasKeywords = !isData && !NAMED.test(key);
    if (!isData) for (const reference of referencesIn(value)) references.add(reference);
    const members = sortedEntries(value).flatMap(([name, inner]) => {
      if (inner === undefined || (hasKeywords && PROSE.test(name))) return [];
      const text = hasKeywords ? textOf(inner, name, DATA.test(name)) : textOf(inner, "", isData);
      return `${JSON.stringify(name)}:${text}`;
    });
    return `{${members.join()}}`;
  };
  return { hash: hash("sha256", textOf(root, "", false)), references };
}

/** A discriminator's mapping holds references, or the names of components. */
function referencesIn({ $ref, discriminator }: Mapping): string[] {
  const written = [
    ...Object.values(asMapping(member(discriminator, "mapping"))),
    member(discriminator, "defaultMapping") ?? [],
  ];
  const mapped = written.flat().map((value) => (String(value).includes("#") ? value : `#/components/schemas/${value}`));
  return [$ref, ...mapped].filter((value) => typeof value === "string");
}

/** The references to the named schemas that extend a schema, at any remove. */
function heirsOf(document: Document, base: unknown): string[] {
  const found = new Map<unknown, string>([[base, ""]]);
  for (const parent of found.keys())
    for (const [heir, reference] of directHeirs(document).get(parent) ?? []) found.set(heir, reference);
  return [...found.values()].filter(Boolean);
}

const directHeirs = memoizeWeakly((document: Document) => {
  const heirs = new Map<unknown, Map<unknown, string>>();
  const { value, pointer } = document.isSwagger
    ? nodeAt(document, "definitions")
    : nodeAt(document, "components", "schemas");
  for (const [name, schema] of sortedEntries(value)) {
    for (const reference of asList(member(schema, "allOf")).flatMap((parent) => referenceOf(parent) ?? [])) {
      const base = target(document, reference)?.value;
      heirs.set(base, (heirs.get(base) ?? new Map()).set(schema, childPointer(pointer, name)));
    }
  }
  return heirs;
});
