import type { Content, Operation, Schema } from "../../load/spec.js";
import { memoizeWeakly } from "../../shared/memoize.js";
import { flat } from "../../vocabulary/words.js";
import type { Place } from "../findings.js";
import { sendableBodies } from "./media.js";

export type Fields = ReadonlyMap<string, Schema>;

const NO_FIELDS: Fields = new Map();

/** A schema's properties, with those of its variants. */
export function fieldsOf(schema: Schema | undefined): Fields {
  if (!schema) return NO_FIELDS;
  return schema.variants.length === 0 ? schema.properties : withVariants(schema);
}

const withVariants = memoizeWeakly((schema: Schema): Fields => {
  const fields = new Map(schema.properties);
  const seen = new Set<string>();
  const pending = schema.variants.map((variant) => variant.schema);
  for (const variant of pending) {
    if (seen.has(variant.definition)) continue;
    seen.add(variant.definition);
    for (const [name, field] of variant.properties) if (!fields.has(name)) fields.set(name, field);
    pending.push(...variant.variants.map((inner) => inner.schema));
  }
  return fields;
});

export interface Field {
  name: string;
  schema: Schema;
}

/** The same fields in the form that is quickest to search. */
export function fieldList(schema: Schema | undefined): readonly Field[] {
  return listed(fieldsOf(schema));
}

const listed = memoizeWeakly((fields: Fields) => {
  const list: Field[] = [];
  fields.forEach((schema, name) => {
    list.push({ name, schema });
  });
  return list;
});

/** The first field of each spelling. */
const spellingsOf = memoizeWeakly((fields: Fields) => {
  const spellings = new Map<string, string>();
  for (const name of fields.keys()) if (!spellings.has(flat(name))) spellings.set(flat(name), name);
  return spellings;
});

export const hasFields = (schema: Schema | undefined): boolean => fieldsOf(schema).size > 0;

export function isScalar(schema: Schema): boolean {
  if (schema.type) return schema.type !== "object" && schema.type !== "array";
  return schema.variants.every(({ schema: { type } }) => type !== "object" && type !== "array");
}

/** The spec says nothing of what the value holds. */
export function isUntyped(schema: Schema): boolean {
  return (schema.type ?? "object") === "object" && !hasFields(schema) && !schema.values?.type;
}

/** The spec says that the object has no fields, and can have none. */
export function isEmptyObject(schema: Schema | undefined): boolean {
  return schema?.closed === true && isUntyped(schema) && !schema.values && schema.variants.length === 0;
}

/** The field of this name in any spelling. */
export function fieldNamed(schema: Schema | undefined, name: string): string | undefined {
  const fields = fieldsOf(schema);
  return fields.has(name) ? name : spellingsOf(fields).get(flat(name));
}

export function schemaAt(schema: Schema | undefined, place: Place): Schema | undefined {
  const isElement = (outer: Schema | undefined, name: string) => name === "-" || (name === "0" && outer?.items);
  return place.reduce((outer, name) => (isElement(outer, name) ? outer?.items : fieldsOf(outer).get(name)), schema);
}

/** The fields of `schema` that `other` has too, in any spelling. */
export function sharedFields(schema: Schema | undefined, other: Schema | undefined): string[] {
  const theirs = spellingsOf(fieldsOf(other));
  return theirs.size === 0 ? [] : [...fieldsOf(schema).keys()].filter((name) => theirs.has(flat(name)));
}

/** One definition, or two with nearly the same fields. */
export function areAlike(a: Schema | undefined, b: Schema | undefined): boolean {
  if (!a || !b || !hasFields(a)) return false;
  if (a.definition === b.definition) return true;
  const least = 0.8 * Math.max(fieldsOf(a).size, fieldsOf(b).size, 2);
  return fieldsOf(a).size >= least && sharedFields(a, b).length >= least;
}

/** An object schema with only these of the fields. */
export function narrowed(schema: Schema, names: Iterable<string>): Schema {
  const kept = new Set(names);
  return {
    pointer: schema.pointer,
    definition: `${schema.definition} (${[...kept].join(", ")})`,
    type: "object",
    nullable: false,
    readOnly: false,
    writeOnly: false,
    deprecated: false,
    exclusiveMinimum: false,
    exclusiveMaximum: false,
    uniqueItems: false,
    properties: new Map(
      fieldList(schema)
        .filter(({ name }) => kept.has(name))
        .map((field) => [field.name, field.schema]),
    ),
    required: new Set([...schema.required].filter((name) => kept.has(name))),
    variants: [],
    extensions: {},
  };
}

/** An object schema with these fields too. They take the place of any that it has. */
export function widened(schema: Schema, fields: Fields): Schema {
  const { description, discriminator, required, variants } = schema;
  return {
    ...narrowed(schema, []),
    definition: `${schema.definition} (with ${[...fields.keys()].join(", ")})`,
    description,
    discriminator,
    properties: new Map([...schema.properties, ...fields]),
    required,
    variants,
  };
}

/** The best body that a provider can send. */
export function requestOf(operation: Operation | undefined): Content | undefined {
  return operation && sendableBodies(operation)[0];
}

/** The schema of the JSON that a successful call answers with. */
export function responseOf(operation: Operation | undefined): Schema | undefined {
  return operation && bestResponse(operation);
}

const bestResponse = memoizeWeakly(({ responses }: Operation) => {
  const successes = responses.filter(({ status }) => status.startsWith("2"));
  const candidates = successes.length > 0 ? successes : responses.filter(({ status }) => status === "default");
  const schemas = candidates
    .filter(({ content }) => content?.encoding === "json")
    .map(({ content }) => content?.schema as Schema);
  return schemas.length < 2 ? schemas[0] : (schemas.find((schema) => !isUntyped(schema)) ?? schemas[0]);
});

export function answersWith(operation: Operation, status: string): boolean {
  return operation.responses.some((response) => response.status === status);
}
