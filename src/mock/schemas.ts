import type { Schema } from "../load/spec.js";
import { defaultOf, goPattern, jsonText } from "../model/scalars.js";
import { type Alternative, alternativesOf } from "../model/shape.js";

/** A schema as the mock reads it. `templates/go/internal/mock/spec.go` explains the keys. */
export type MockSchema = Record<string, unknown>;

/** Writes schemas out. One that has parts of its own is written once, and referred to by name. */
export function schemaWriter() {
  const definitions = new Map<string, MockSchema>();
  const names = new Map<string, string>();
  const pending: [string, Schema][] = [];

  function write(schema: Schema): MockSchema {
    const fallback = defaultOf(schema);
    const isNested = (inner: Schema | undefined) => inner && (inner.items ?? inner.values);
    const hasParts = schema.properties.size + schema.variants.length > 0 || isNested(schema.items ?? schema.values);
    const marks = {
      nullable: schema.nullable || undefined,
      readOnly: schema.readOnly || undefined,
      writeOnly: schema.writeOnly || undefined,
      default: fallback === undefined ? undefined : JSON.parse(jsonText(fallback)),
    };
    return Object.assign(marks, hasParts ? { ref: nameOf(schema) } : keywords(schema));
  }

  function nameOf(schema: Schema): string {
    // A use may add to what its definition requires.
    const identity = `${schema.definition} ${[...schema.required].sort()}`;
    let name = names.get(identity);
    if (name === undefined) {
      const wanted = schema.name?.replace(/\W+/g, "_") ?? "inline";
      name = schema.name && !definitions.has(wanted) ? wanted : `${wanted}-${names.size}`;
      names.set(identity, name);
      definitions.set(name, {});
      pending.push([name, schema]);
    }
    return name;
  }

  function keywords(schema: Schema, members?: Alternative["members"]): MockSchema {
    const isBounded =
      (schema.minLength ??
        schema.maxLength ??
        schema.minItems ??
        schema.maxItems ??
        schema.minimum ??
        schema.maximum) !== undefined;
    const limits = isBounded
      ? {
          minLength: schema.minLength,
          maxLength: schema.maxLength,
          minItems: schema.minItems,
          maxItems: schema.maxItems,
          [schema.exclusiveMinimum ? "exclusiveMinimum" : "minimum"]: schema.minimum,
          [schema.exclusiveMaximum ? "exclusiveMaximum" : "maximum"]: schema.maximum,
        }
      : undefined;
    const properties = [...(members ?? [])].map(([name, side]) => [name, write(side.schema)]);
    const required = [...(members ?? [])].filter(([, side]) => side.required).map(([name]) => name);
    return {
      type: schema.type,
      format: schema.format,
      pattern: schema.pattern && goPattern(schema.pattern),
      enum: schema.enum && JSON.parse(jsonText(schema.enum)),
      limits,
      properties: properties.length > 0 ? Object.fromEntries(properties) : undefined,
      required: required.length > 0 ? required : undefined,
      values: schema.values && write(schema.values),
      items: schema.items && write(schema.items),
    };
  }

  /** Every schema that has been referred to. */
  function finish(): Record<string, MockSchema> {
    for (const [name, schema] of pending) {
      const [first, ...others] = alternativesOf(schema).map((one) => keywords(one.schema, one.members));
      definitions.set(name, others.length > 0 ? { anyOf: [first, ...others] } : (first ?? {}));
    }
    return Object.fromEntries(definitions);
  }

  return { write, finish };
}

export type SchemaWriter = ReturnType<typeof schemaWriter>;
