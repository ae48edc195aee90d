/** Readers for the values of other generators' extensions. Each gives nothing for a value that it cannot use. */

import { noExtensions } from "../../load/json.js";
import type { Schema } from "../../load/spec.js";
import { memoizeWeakly } from "../../shared/memoize.js";
import { snake } from "../places.js";

export function textOf(value: unknown): string | undefined {
  return typeof value === "string" && value.trim() !== "" ? value.trim() : undefined;
}

/** A list of texts, which may be written as one text with commas. */
export function textsOf(value: unknown): string[] {
  const items = typeof value === "string" ? value.split(",") : Array.isArray(value) ? value : [];
  return items.map(textOf).filter((item) => item !== undefined);
}

/** The properties that have any extension, which few do. */
export const extendedProperties = memoizeWeakly(({ properties }: Schema) => {
  const extended: { name: string; schema: Schema }[] = [];
  properties.forEach((schema, name) => {
    if (schema.extensions !== noExtensions) extended.push({ name, schema });
  });
  return extended;
});

/** A name that Terraform accepts. */
export function nameOf(value: unknown): string | undefined {
  if (value === undefined) return undefined;
  const name = snake(textOf(value) ?? "");
  return /^[a-z_][a-z0-9_]*$/.test(name) ? name : undefined;
}
