import type { Extensions } from "./spec.js";

export type Mapping = Record<string, unknown>;

export function isMapping(value: unknown): value is Mapping {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function asMapping(value: unknown): Mapping {
  return isMapping(value) ? value : {};
}

/** A lone value stands for a list of one, as people often write it. */
export function asList(value: unknown): unknown[] {
  if (Array.isArray(value)) return value;
  return value === undefined || value === null ? [] : [value];
}

export function asText(value: unknown): string | undefined {
  if (typeof value === "string") return value;
  return Number.isFinite(value) || typeof value === "boolean" ? String(value) : undefined;
}

export function asTexts(value: unknown): string[] {
  return asList(value)
    .map(asText)
    .filter((text) => text !== undefined);
}

/** Also reads a quoted boolean, and those of YAML 1.1. */
export function isTrue(value: unknown): boolean {
  return value === true || (typeof value === "string" && /^(true|yes|on)$/i.test(value));
}

/** A member by a key that came from a spec, so never an inherited one. */
export function member(value: unknown, key: string): unknown {
  return typeof value === "object" && value !== null && Object.hasOwn(value, key) ? (value as Mapping)[key] : undefined;
}

export function setMember(target: object, key: string, value: unknown): void {
  if (key !== "__proto__") (target as Mapping)[key] = value;
  else Object.defineProperty(target, key, { value, enumerable: true, writable: true, configurable: true });
}

export function sortedEntries(value: unknown): [string, unknown][] {
  const mapping = asMapping(value);
  return Object.keys(mapping)
    .sort()
    .map((key) => [key, mapping[key]]);
}

export function withSortedKeys(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withSortedKeys);
  if (!isMapping(value)) return value;
  const sorted: Mapping = {};
  for (const key of Object.keys(value).sort()) setMember(sorted, key, withSortedKeys(value[key]));
  return sorted;
}

export const noExtensions: Extensions = Object.freeze({});

/**
 * The `x-` keys of several parts of a document. The first part to have a key wins. Only tfsmith's own are sorted
 * within, since nothing goes through another's in order, and some are large.
 */
export function extensionsOf(...parts: Mapping[]): Extensions {
  let found: Mapping | undefined;
  for (const part of parts) {
    for (const key in part) {
      if (!key.startsWith("x-") || key.startsWith("x-tfsmith-bundled")) continue;
      found ??= {};
      if (!(key in found)) found[key] = key.startsWith("x-tfsmith-") ? withSortedKeys(part[key]) : part[key];
    }
  }
  return found ? Object.fromEntries(sortedEntries(found)) : noExtensions;
}
