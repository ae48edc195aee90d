// The document as its owner wrote it, before any overlay, for those who write an overlay of their own.
import { jsonpath } from "json-p3";
import { asMapping, isMapping, type Mapping, member } from "./json.js";
import { bundledFiles, childPointer, schemaName, splitPointer } from "./pointer.js";
import { sourcesOf } from "./source.js";
import type { Operation, Schema, Spec } from "./spec.js";

/** A mapping of the document, with the JSONPath that selects it. */
export interface Written {
  target: string;
  value: Readonly<Mapping>;
}

const rootOf = (spec: Spec) => asMapping(sourcesOf.get(spec)?.main.value ?? spec.document);

/** `up` leaves off the pointer's last keys. It gives nothing for a `$ref`, whose other keys most readers ignore. */
export function writtenAt(spec: Spec, pointer: string, up = 0): Written | undefined {
  const found = nodeAt(spec, pointer, up);
  return found?.value.$ref === undefined ? found : undefined;
}

function keysOf(pointer: string): string[] {
  const { file, keys } = splitPointer(pointer);
  return file ? [bundledFiles, file, ...keys] : keys;
}

function nodeAt(spec: Spec, pointer: string, up = 0): Written | undefined {
  const keys = keysOf(pointer);
  let value: unknown = rootOf(spec);
  const location = keys.slice(0, keys.length - up).map((key) => {
    const step = Array.isArray(value) ? Number(key) : key;
    value = member(value, key);
    return step;
  });
  if (!isMapping(value)) return undefined;
  return { target: new jsonpath.JSONPathNode(null, location, null).getPath({ form: "canonical" }), value };
}

/** A reference to a schema that has a name in the main file, or else the schema itself. */
export function copyOf(spec: Spec, { pointer, definition }: Schema): object | undefined {
  const isNamed = definition.startsWith("#/") && schemaName(definition) !== undefined && nodeAt(spec, definition);
  return isNamed ? { $ref: definition } : pointer.startsWith("#/") ? nodeAt(spec, pointer)?.value : undefined;
}

/** What holds the `schema` of an operation's JSON request, or of its successes. A body that is shared by `$ref` is left out. */
export function bodiesOf(spec: Spec, { pointer }: Operation, side: "request" | "response"): Written[] {
  const keysAt = (at: string) => Object.keys(keysOf(at).reduce(member, rootOf(spec)) ?? {});
  const below = (at: string, wanted: RegExp) =>
    keysAt(at).flatMap((key) => (wanted.test(key) ? childPointer(at, key) : []));
  const bodies =
    side === "response"
      ? below(`${pointer}/responses`, /^2/)
      : [`${pointer}/requestBody`, ...(isSwagger(spec) ? below(`${pointer}/parameters`, /\d/) : [])];
  return bodies
    .flatMap((body) => (isSwagger(spec) ? body : below(`${body}/content`, /json|\*/)))
    .flatMap((holder) => writtenAt(spec, holder) ?? [])
    .filter(({ value }) => value.schema !== undefined);
}

export const isSwagger = (spec: Spec): boolean => rootOf(spec).openapi === undefined;
