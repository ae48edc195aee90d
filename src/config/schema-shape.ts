import { z } from "zod";

/** The forms that a setting may take, with optional, default and union wrappers taken off. */
export function formsOf(schema: z.core.$ZodType): z.core.$ZodType[] {
  if (schema instanceof z.ZodOptional || schema instanceof z.ZodDefault) return formsOf(schema.unwrap());
  if (schema instanceof z.ZodPipe) return formsOf(schema.in);
  if (schema instanceof z.ZodUnion) return schema.options.flatMap(formsOf);
  return [schema];
}

export type Section = z.ZodObject | z.ZodRecord;

/** The forms of a setting that hold further settings. Free JSON values, such as a default, have none. */
export function sectionsOf(schema: z.core.$ZodType | undefined): Section[] {
  return schema ? formsOf(schema).filter((form) => form instanceof z.ZodObject || form instanceof z.ZodRecord) : [];
}

export function childOf(section: Section | undefined, key: string): z.core.$ZodType | undefined {
  if (section instanceof z.ZodRecord) return section.valueType;
  return section && Object.hasOwn(section.shape, key) ? section.shape[key] : undefined;
}

export function isMapping(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}
