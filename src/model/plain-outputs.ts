// A large spec has the same few thousand scalar outputs in tens of thousands of places, so each is described once.
import type { Schema } from "../load/spec.js";
import type { Field } from "./fields.js";
import type { Attribute } from "./provider-model.js";
import { dependsOnOwner } from "./secrets.js";
import { isScalar, kindOf, type Side } from "./shape.js";
import { countAttribute, type Walk } from "./walk.js";

interface Described {
  name: string;
  docLength: number;
  schemas: Schema[];
  attribute: Attribute;
}

const described = new WeakMap<Side, Described>();

/** The side of a scalar that is only read. */
export function plainOutputOf({ create, update, read, onlyCreateReturns }: Field): Side | undefined {
  return !create && !update && !onlyCreateReturns && read && isScalar(kindOf(read.schema)) ? read : undefined;
}

/** Keeps the attribute that an output with no settings gave, if it would be the same anywhere. */
export function remember({ limits }: Walk, name: string, output: Side, attribute: Attribute): void {
  if (dependsOnOwner(name)) return;
  described.set(output, {
    name,
    docLength: limits.docLength,
    schemas: [output.schema],
    attribute: copy(attribute, "", []),
  });
}

export function recall({ limits }: Walk, name: string, output: Side): Described | undefined {
  const known = described.get(output);
  return known?.name === name && known.docLength === limits.docLength ? known : undefined;
}

export function place(walk: Walk, { attribute }: Described, id: string, path: string[]): Attribute {
  countAttribute(walk);
  return copy(attribute, id, path);
}

/** It has the keys of `newAttribute`, in their order. */
function copy({ type, is, wire, schemas, doc, format }: Attribute, id: string, path: string[]): Attribute {
  return { id, path, name: "", type, is: new Set(is), wire, attributes: [], schemas, doc, format, elem: undefined };
}
