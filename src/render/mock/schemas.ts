import type { Schema } from "../../load/spec.js";
import { defaultOf, goPattern } from "../../model/schemas/scalars.js";
import { alternativesOf, type Members } from "../../model/schemas/shape.js";
import { valueNamedBy } from "../../model/schemas/tags.js";

/** A schema as the mock reads it. `templates/go/internal/mock/spec.go` explains the keys. */
export type MockSchema = Record<string, unknown>;

/** Writes schemas out. One that has parts of its own is written once, and referred to by name. */
export function schemaWriter() {
  const definitions = new Map<string, MockSchema>();
  const names = new Map<string, string>();
  const pending: { name: string; schema: Schema }[] = [];
  /** The values of each discriminator whose enum lacks its schemas' names, and the uses of one that have only a name. */
  const tagValues = new Map<string, unknown[]>();
  const namedTags: [property: string, written: MockSchema][] = [];

  function write(schema: Schema): MockSchema {
    const written: MockSchema = {};
    const fallback = defaultOf(schema);
    if (schema.nullable) written.nullable = true;
    if (schema.readOnly) written.readOnly = true;
    if (schema.writeOnly) written.writeOnly = true;
    if (fallback !== undefined) written.default = fallback;
    if (!hasParts(schema)) return withKeywords(written, schema);
    written.ref = nameOf(schema);
    return written;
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
      pending.push({ name, schema });
    }
    return name;
  }

  function withKeywords(written: MockSchema, schema: Schema, members?: Members): MockSchema {
    const { type, format, pattern, values, items } = schema;
    const limits = limitsOf(schema);
    if (format === "int-or-string") written.anyOf = [{ type: "string" }, { type: "integer" }];
    else if (type !== undefined) written.type = type;
    if (format !== undefined) written.format = format;
    if (pattern !== undefined) written.pattern = pattern && goPattern(pattern);
    // Converters leave on a list the values that its elements may have.
    if (schema.enum && (type !== "array" || schema.enum.some(Array.isArray))) written.enum = schema.enum;
    if (limits) written.limits = limits;
    if (members?.size) {
      const properties: Record<string, MockSchema> = Object.create(null);
      const required: string[] = [];
      members.forEach((side, name) => {
        properties[name] = write(side.schema);
        if (side.required) required.push(name);
        const known = side.schema.enum ?? [];
        if (side.impliedTag) tagValues.set(name, [...(tagValues.get(name) ?? []), ...known]);
        else if (known.length === 1 && known[0] === schema.name) namedTags.push([name, properties[name]]);
      });
      written.properties = properties;
      if (required.length > 0) written.required = required;
    }
    if (values) written.values = write(values);
    if (items) written.items = write(items);
    return written;
  }

  /** Every schema that has been referred to, by name. */
  function finish(): ReadonlyMap<string, MockSchema> {
    for (const { name, schema } of pending) {
      const anyOf = alternativesOf(schema).map((one) => withKeywords({}, one.schema, one.members));
      definitions.set(name, anyOf.length > 1 ? { anyOf } : (anyOf[0] ?? {}));
    }
    // An update may leave out the enum that its create has.
    for (const [property, written] of namedTags) {
      const value = valueNamedBy(String(written.enum), [...new Set(tagValues.get(property))], []);
      if (value !== undefined) written.enum = [value, String(written.enum)];
    }
    return definitions;
  }

  return { write, finish };
}

/** A longer enum is written once, however often it is used. */
const LONGEST_INLINE_ENUM = 300;

function hasParts({ properties, variants, items, values, enum: known = [] }: Schema): boolean {
  if (known.length > LONGEST_INLINE_ENUM) return true;
  const element = items ?? values;
  return properties.size + variants.length > 0 || (element?.items ?? element?.values) !== undefined;
}

function limitsOf(schema: Schema): object | undefined {
  const { minLength, maxLength, minItems, maxItems, minimum, maximum } = schema;
  if ((minLength ?? maxLength ?? minItems ?? maxItems ?? minimum ?? maximum) === undefined) return undefined;
  return {
    minLength,
    maxLength,
    minItems,
    maxItems,
    [schema.exclusiveMinimum ? "exclusiveMinimum" : "minimum"]: minimum,
    [schema.exclusiveMaximum ? "exclusiveMaximum" : "maximum"]: maximum,
  };
}

export type SchemaWriter = ReturnType<typeof schemaWriter>;
