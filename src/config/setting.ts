// What the definitions of all settings share.
import { z } from "zod";

/** Gives a setting the meaning and the example that the reference and the JSON Schema show. */
export function setting<Schema extends z.ZodType>(
  schema: Schema,
  description: string,
  example: z.input<Schema>,
): Schema {
  return schema.meta({ description, examples: [example] });
}

export const name = z.string().regex(/^[a-z_][a-z0-9_]*$/, "must be lower case letters, digits and underscores");
export const names = z.array(z.string());
export const flag = z.boolean();
export const operation = z.string().regex(/^[A-Z]+ \//, "must be written METHOD /path");
export const duration = z.string().regex(/^(\d+(ms|s|m|h))+$/, "must be a duration such as 30s, 10m or 1h30m");
export const minVersion = setting(z.enum(["stable", "beta"]), "With `beta`, it is only in the beta provider.", "beta");
export const deletionPolicy = z.enum(["delete", "prevent", "abandon"]);
export const statuses = z.array(z.int().min(100).max(599));
