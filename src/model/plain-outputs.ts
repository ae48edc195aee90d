// A large spec has the same few thousand scalar outputs in tens of thousands of places, so each is described once.
import type { Schema } from "../load/spec.js";
import { newAttribute, type Walk } from "./attributes/walk.js";
import type { Attribute, Trait } from "./provider-model.js";
import { dependsOnOwner } from "./rules/secrets.js";
import type { Field } from "./schemas/fields.js";
import { isScalar, kindOf, type Side } from "./schemas/shape.js";

interface Described {
  name: string;
  docLength: number;
  schemas: Schema[];
  traits: Trait[];
  value: Pick<Attribute, "type" | "format" | "doc" | "wire" | "schemas">;
}

const described = new WeakMap<Side, Described>();

/** The side of a scalar that is only read. */
export function plainOutputOf({ create, update, read, onlyCreateReturns }: Field): Side | undefined {
  return !create && !update && !onlyCreateReturns && read && isScalar(kindOf(read.schema)) ? read : undefined;
}

/** Keeps the attribute that an output with no settings gave, if it would be the same anywhere. */
export function remember({ limits }: Walk, name: string, output: Side, attribute: Attribute): void {
  if (dependsOnOwner(name)) return;
  const { is, type, format, doc, wire, schemas } = attribute;
  const value = { type, format, doc, wire, schemas };
  described.set(output, { name, docLength: limits.docLength, schemas: [output.schema], traits: [...is], value });
}

export function recall({ limits }: Walk, name: string, output: Side): Described | undefined {
  const known = described.get(output);
  return known?.name === name && known.docLength === limits.docLength ? known : undefined;
}

export function place(walk: Walk, { traits, value }: Described, id: string, path: string[]): Attribute {
  const attribute = newAttribute(walk, id, path, value.wire, traits);
  attribute.type = value.type;
  attribute.format = value.format;
  attribute.doc = value.doc;
  attribute.schemas = value.schemas;
  return attribute;
}
