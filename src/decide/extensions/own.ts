import { JSONPointer } from "json-p3";
import type { z } from "zod";
import type { Origin } from "../../config/problems.js";
import { validate } from "../../config/validate.js";
import type { Extensions } from "../../load/spec.js";

export const OWN_PREFIX = "x-tfsmith-";

export function hasOwnExtensions(extensions: Extensions): boolean {
  return Object.keys(extensions).some((key) => key.startsWith(OWN_PREFIX));
}

/** Reads the `x-tfsmith-*` keys of one part of the spec as settings. */
export function readOwn<Schema extends z.ZodType>(
  schema: Schema,
  extensions: Extensions,
  pointer: string,
): { settings: z.output<Schema>; origin: Origin } | undefined {
  const keys = Object.keys(extensions).filter((key) => key.startsWith(OWN_PREFIX));
  if (keys.length === 0) return undefined;
  const origin: Origin = {
    where: ([setting, ...rest]) => {
      const key = keys.find((one) => one === `${OWN_PREFIX}${setting}`);
      const tail = key === undefined ? [] : [key, ...rest];
      return specPlace(pointer, tail.map(String));
    },
  };
  const values = Object.fromEntries(keys.map((key) => [key.slice(OWN_PREFIX.length), extensions[key]]));
  return { settings: validate(schema, values, origin), origin };
}

export function specPlace(pointer: string, tail: readonly string[] = []): string {
  return `the spec, at ${pointer.includes("#") ? pointer : `#${pointer}`}${JSONPointer.encode([...tail])}`;
}
