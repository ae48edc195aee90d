/** Readers for the values of other generators' extensions. Each gives nothing for a value that it cannot use. */
import { snake } from "../places.js";

export function textOf(value: unknown): string | undefined {
  return typeof value === "string" && value.trim() !== "" ? value.trim() : undefined;
}

/** A list of texts, which may be written as one text with commas. */
export function textsOf(value: unknown): string[] {
  const items = typeof value === "string" ? value.split(",") : Array.isArray(value) ? value : [];
  return items.map(textOf).filter((item) => item !== undefined);
}

/** A name that Terraform accepts. */
export function nameOf(value: unknown): string | undefined {
  const name = snake(textOf(value) ?? "");
  return /^[a-z_][a-z0-9_]*$/.test(name) ? name : undefined;
}
