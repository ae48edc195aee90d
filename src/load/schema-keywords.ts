import { memoizeWeakly } from "../shared/memoize.js";
import { asList, asText, asTexts, extensionsOf, isMapping, isTrue, withSortedKeys } from "./json.js";
import type { Part } from "./schema-parts.js";
import type { SchemaType } from "./spec.js";

const typeNames = new Map<unknown, SchemaType>([
  ...(["string", "integer", "number", "boolean", "array", "object"] as const).map((type) => [type, type] as const),
  ["file", "string"],
]);

const keywordsOfType: [SchemaType, string[]][] = [
  ["object", ["properties", "additionalProperties", "patternProperties", "discriminator"]],
  ["array", ["items", "prefixItems", "minItems", "maxItems"]],
  ["string", ["pattern", "minLength", "maxLength", "contentMediaType", "contentEncoding"]],
];

/** A keyword's value in the most specific part that has it. */
export function keyword(parts: Part[], name: string): unknown {
  if (parts.length === 1) return (parts[0] as Part).value[name];
  return parts.find(({ value }) => value[name] !== undefined)?.value[name];
}

/** The types that all parts allow. Where they disagree, the most specific part wins. */
export function statedTypes(parts: Part[]): SchemaType[] {
  const sole = parts.length === 1 && typeNames.get(parts[0]?.value.type);
  if (sole) return [sole];
  let allowed: SchemaType[] = [];
  for (const { value } of parts) {
    if (value.type === undefined) continue;
    const listed = asTexts(value.type).flatMap((name) => typeNames.get(name.toLowerCase()) ?? []);
    const own = [...new Set(listed)].filter((type) => type !== "integer" || !listed.includes("number"));
    const narrowed = allowed.map((type) => (type === "number" && own.includes("integer") ? "integer" : type));
    const common = narrowed.filter((type) => own.includes(type));
    if (allowed.length === 0) allowed = own;
    else if (common.length > 0) allowed = common;
  }
  return allowed;
}

export function impliedType(parts: Part[]): SchemaType | undefined {
  const values = listedValues(parts);
  if (values) return commonType(values.map(typeOfValue));
  const byKeyword = keywordsOfType.find(([, names]) => names.some((name) => keyword(parts, name) !== undefined));
  if (byKeyword) return byKeyword[0];
  const format = asText(keyword(parts, "format")) ?? "";
  if (/^u?int(32|64)$/.test(format)) return "integer";
  if (/^(float|double)$/.test(format)) return "number";
  if (/^(date|date-time|uuid|ur[il]|email|password|byte|binary|hostname|ipv[46])$/.test(format)) return "string";
  return typeof (keyword(parts, "minimum") ?? keyword(parts, "maximum")) === "number" ? "number" : undefined;
}

export function commonType(types: (SchemaType | undefined)[]): SchemaType | undefined {
  const distinct = new Set(types);
  if (distinct.has("number")) distinct.delete("integer");
  return distinct.size === 1 ? [...distinct][0] : undefined;
}

function typeOfValue(value: unknown): SchemaType | undefined {
  if (Array.isArray(value)) return "array";
  return Number.isInteger(value) ? "integer" : typeNames.get(typeof value);
}

/** The values that every `enum` and `const` allows, without null. */
export function listedValues(parts: Part[]): unknown[] | undefined {
  let allowed: unknown[] | undefined;
  for (const { value } of parts) {
    if (value.const === undefined && !Array.isArray(value.enum)) continue;
    const own = ownValues(value);
    const ownSet = allowed && new Set(own);
    const common = allowed?.filter((each) => ownSet?.has(each)) ?? own;
    if (common.length > 0) allowed = common;
  }
  return allowed;
}

/** Each use of a long enum that has a description of its own is another schema, and all of them share these lists. */
const ownValues = memoizeWeakly((value: Part["value"]): unknown[] =>
  (value.const === undefined ? asList(value.enum) : [value.const]).filter((each) => each !== null),
);
const literalsByType = memoizeWeakly((_: unknown[]) => new Map<SchemaType | undefined, unknown[] | undefined>());

/** Whether a value still holds the numbers that were written. The parser makes the others infinite. */
function isExact(value: unknown): boolean {
  if (typeof value === "number") return Math.abs(value) <= Number.MAX_SAFE_INTEGER;
  return typeof value !== "object" || value === null || Object.values(value).every(isExact);
}

/** Mends `default: "10"` on an integer and `enum: [1, 2]` on a string. Undefined for a value that is not exact. */
export function literal(value: unknown, type: SchemaType | undefined): unknown {
  if (!isExact(value)) return undefined;
  if (type === "string") return asText(value) ?? withSortedKeys(value);
  if (typeof value !== "string") return withSortedKeys(value);
  if (type === "boolean" && /^(true|false|yes|no|on|off)$/i.test(value)) return isTrue(value);
  const isNumeric = (type === "integer" || type === "number") && String(Number(value)) === value;
  return isNumeric ? literal(Number(value), type) : value;
}

/** An enum with a value missing would reject that value, so it is all or nothing. */
export function literals(values: unknown[] | undefined, type: SchemaType | undefined): unknown[] | undefined {
  if (!values) return undefined;
  const known = literalsByType(values);
  if (!known.has(type)) {
    const read = values.map((value) => literal(value, type));
    known.set(type, read.includes(undefined) ? undefined : [...new Set(read)]);
  }
  return known.get(type);
}

export function allowsNull(parts: Part[]): boolean {
  return parts.some(
    ({ value }) =>
      isTrue(value.nullable) ||
      isTrue(value["x-nullable"]) ||
      value.type === "null" ||
      (Array.isArray(value.type) && (value.type.includes("null") || value.type.includes(null))) ||
      (Array.isArray(value.enum) && value.enum.includes(null)),
  );
}

/** The tightest of the parts' bounds: the greatest when `sign` is 1, the least when it is -1. */
function bound(parts: Part[], sign: 1 | -1, name: string, exclusiveName?: string) {
  let tightest: { limit: number; exclusive: boolean } | undefined;
  const offer = (written: unknown, exclusive: boolean) => {
    const limit = literal(written, "number");
    if (typeof limit !== "number") return;
    const gain = tightest ? sign * (limit - tightest.limit) : 1;
    if (gain > 0 || (gain === 0 && exclusive)) tightest = { limit, exclusive };
  };
  for (const { value } of parts) {
    const exclusive = exclusiveName && value[exclusiveName];
    offer(value[name], exclusive === true);
    offer(exclusive, true);
  }
  return tightest;
}

export function formatOf(parts: Part[]): string | undefined {
  if (keyword(parts, "type") === "file") return "binary";
  const format = asText(keyword(parts, "format"));
  if (format !== undefined) return format;
  if (keyword(parts, "contentEncoding") === "base64") return "byte";
  return keyword(parts, "contentMediaType") === "application/octet-stream" ? "binary" : undefined;
}

export function exampleOf(parts: Part[]): unknown {
  const examples = keyword(parts, "examples");
  return keyword(parts, "example") ?? (isMapping(examples) ? undefined : asList(examples)[0]);
}

const COMMON_KEYWORDS = new Set([
  ...["$ref", "type", "title", "description", "format", "nullable", "enum", "example", "examples"],
  ...["properties", "required", "items", "additionalProperties", "allOf", "oneOf", "anyOf"],
]);

/** Most parts have none, and one look at their keys spares a search for each. */
export function hasRareKeywords({ value }: Part): boolean {
  for (const key in value) if (!COMMON_KEYWORDS.has(key)) return true;
  return false;
}

export function rareKeywords(parts: Part[], type: SchemaType | undefined) {
  const minimum = bound(parts, 1, "minimum", "exclusiveMinimum");
  const maximum = bound(parts, -1, "maximum", "exclusiveMaximum");
  return {
    default: literal(keyword(parts, "default") ?? undefined, type),
    readOnly: isTrue(keyword(parts, "readOnly")),
    writeOnly: isTrue(keyword(parts, "writeOnly")),
    deprecated: isTrue(keyword(parts, "deprecated")),
    pattern: asText(keyword(parts, "pattern")),
    minLength: bound(parts, 1, "minLength")?.limit,
    maxLength: bound(parts, -1, "maxLength")?.limit,
    minimum: minimum?.limit,
    maximum: maximum?.limit,
    exclusiveMinimum: minimum?.exclusive ?? false,
    exclusiveMaximum: maximum?.exclusive ?? false,
    minItems: bound(parts, 1, "minItems")?.limit,
    maxItems: bound(parts, -1, "maxItems")?.limit,
    uniqueItems: isTrue(keyword(parts, "uniqueItems")),
    extensions: extensionsOf(...parts.map((part) => part.value)),
  };
}
