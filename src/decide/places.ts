import { snakeCase } from "change-case";
import { suggest } from "../config/nearest.js";
import { fail, type Origin } from "../config/problems.js";
import type { Place } from "../discover/findings.js";
import type { Schema } from "../load/spec.js";
import { memoize } from "../shared/memoize.js";

export const snake = memoize((name) => snakeCase(name) || name);

/** A dotted place. The empty text, or a dot alone, is the document itself. `\.` is a dot within a name. */
export function toPlace(dotted: string): Place {
  if (dotted === "" || dotted === ".") return [];
  return dotted.split(/(?<!\\)\./).map((segment) => segment.replaceAll("\\.", "."));
}

/** The properties of some schemas, of their variants and of their elements. */
export function propertiesOf(schemas: readonly Schema[]): Map<string, Schema[]> {
  const properties = new Map<string, Schema[]>();
  const seen = new Set<Schema>();
  const add = (schema: Schema | undefined): void => {
    if (!schema || seen.has(schema)) return;
    seen.add(schema);
    for (const [name, property] of schema.properties) properties.set(name, [...(properties.get(name) ?? []), property]);
    for (const variant of schema.variants) add(variant.schema);
    add(schema.items);
    add(schema.values);
  };
  schemas.forEach(add);
  return properties;
}

export function hasProperty(schemas: readonly Schema[], [name, ...rest]: Place): boolean {
  if (name === undefined) return true;
  const inner = propertiesOf(schemas).get(name);
  return inner !== undefined && hasProperty(inner, rest);
}

/** The place of a field, in the API's spelling. Where the spec lists no properties, any name is believed. */
export function findField(schemas: readonly Schema[], dotted: string, origin: Origin): Place {
  let level = schemas;
  return toPlace(dotted).map((written) => {
    const properties = propertiesOf(level);
    const names = [...properties.keys()];
    const name = properties.has(written) ? written : names.find((one) => snake(one) === written);
    if (name === undefined && names.length > 0) {
      fail(origin, [], `there is no field "${written}".${suggest(written, names)}`);
    }
    level = properties.get(name ?? written) ?? [];
    return name ?? written;
  });
}
