import { RE2JS } from "re2js";
import type { Schema } from "../../load/spec.js";
import { memoize, memoizeWeakly } from "../../shared/memoize.js";
import { byKey } from "../../shared/order.js";
import type { Attribute, AttributeType, Format } from "../provider-model.js";
import { alternativesOf, elementOf, enumOf, type Kind, kindOf } from "./shape.js";

const TYPES: Partial<Record<Kind, AttributeType>> = { integer: "Integer", number: "Number", boolean: "Bool" };

/** A longer list of values is no help in a message, and only makes the provider larger. */
const MOST_ENUM_VALUES = 300;
const LONGEST_TEXT = 1000;

export function scalarType(schema: Schema): { type: AttributeType; format?: Format } {
  const kind = kindOf(schema);
  if (kind === "scalars") return { type: "String", format: unionFormat(schema) };
  if (kind === "string") {
    if (schema.format === undefined) return { type: "String" };
    if (schema.format === "int-or-string") return { type: "String", format: "IntegerOrText" };
    if (/^u?int(32|64)$/.test(schema.format ?? "")) return { type: "Integer", format: "Quoted" };
    return { type: "String", format: timeFormat(schema) };
  }
  const epoch = kind === "boolean" ? undefined : epochFormat(schema);
  return epoch ? { type: "String", format: epoch } : { type: TYPES[kind] ?? "String" };
}

function unionFormat(schema: Schema): Format {
  const kinds = new Set(alternativesOf(schema).map((alternative) => kindOf(alternative.schema)));
  if (!kinds.has("boolean")) return kinds.has("number") ? "NumberOrText" : "IntegerOrText";
  return kinds.has("number") || kinds.has("integer") ? "Scalar" : "BoolOrText";
}

export function isTime({ format }: Pick<Attribute, "format">): boolean {
  return format === "Time" || format === "LocalTime" || format === "EpochSeconds" || format === "EpochMillis";
}

function timeFormat({ format, example }: Schema): Format | undefined {
  if (/^(date-time-local|local-date-time)$/.test(format ?? "")) return "LocalTime";
  if (!/^(google-)?date-?time$/.test(format ?? "")) return undefined;
  return typeof example === "string" && /T\d\d:\d\d:\d\d(\.\d+)?$/.test(example) ? "LocalTime" : "Time";
}

function epochFormat({ format = "", description = "" }: Schema): Format | undefined {
  const stated = /^(unix|epoch|timestamp)/.test(format);
  const described = /\b(unix|epoch|posix) (epoch )?time(stamp)?\b|\bsince (the )?(unix )?epoch\b/i.test(description);
  if (!stated && !described) return undefined;
  const text = `${format} ${description}`;
  if (/micro|nano/i.test(text)) return undefined;
  return /milli|\bms\b/i.test(text) ? "EpochMillis" : "EpochSeconds";
}

/** Copies what a schema allows of a value. Returns its pattern if that had to be left out. */
export function constrain(attribute: Attribute, schema: Schema): string | undefined {
  const { type } = attribute;
  if (type === "List" || type === "Set") {
    attribute.min = schema.minItems || undefined;
    attribute.max = bound(schema.maxItems);
    return undefined;
  }
  if (!["String", "Integer", "Number"].includes(type) || isTime(attribute)) {
    return undefined;
  }
  const values = declarableEnum(schema);
  if (values) {
    attribute.enum = [...values];
    return undefined;
  }
  if (type !== "String") {
    attribute.min = bound(schema.minimum);
    attribute.max = bound(schema.maximum);
    if (attribute.min !== undefined && schema.exclusiveMinimum) attribute.is.add("AboveMin");
    if (attribute.max !== undefined && schema.exclusiveMaximum) attribute.is.add("BelowMax");
    return undefined;
  }
  attribute.min = schema.minLength || undefined;
  attribute.max = bound(schema.maxLength);
  if (!schema.pattern) return undefined;
  attribute.pattern = goPattern(schema.pattern);
  return attribute.pattern === undefined ? schema.pattern : undefined;
}

function declarableEnum(schema: Schema): ReadonlySet<string> | undefined {
  const values = enumOf(schema);
  return values && declarable(values);
}

const declarable = memoizeWeakly((all: readonly unknown[]) => {
  const values = all.filter((value) => typeof value !== "object");
  const isShort = values.length <= MOST_ENUM_VALUES && values.join().length < 20 * LONGEST_TEXT;
  return values.length > 0 && isShort ? new Set(values.map(String)) : undefined;
});

/** A bound beyond the exact integers was rounded when the spec was read, and only restates the type. */
function bound(value: number | undefined): number | undefined {
  return value !== undefined && Math.abs(value) <= Number.MAX_SAFE_INTEGER ? value : undefined;
}

/** A pattern in the syntax of Go's regexp, if it can be put so. */
export const goPattern = memoize((pattern): string | undefined => {
  const source = withoutSlashes(pattern)?.replace(/\\(?:u([0-9a-fA-F]{4})|.)/gs, (escaped, code?: string) =>
    code ? `\\x{${code}}` : escaped,
  );
  return source !== undefined && source.length <= LONGEST_TEXT && compiles(source) ? source : undefined;
});

/** Some specs keep the slashes and flags of a JavaScript, Ruby or PHP literal. A flag that Go lacks leaves no pattern. */
function withoutSlashes(pattern: string): string | undefined {
  const [, inner, flags = ""] = /^\/(.+)\/([a-zA-Z]{0,6})$/s.exec(pattern) ?? [];
  if (inner === undefined) return pattern;
  // A path has slashes too. What lies between them matches wherever the whole would, so a wrong guess turns nothing down.
  const isAnchored = /^(\^|\\A)|(\$|\\[zZ])$/.test(inner);
  const hasSlash = inner.replace(/\\.|\[(?:\\.|[^\]\\])*\]/gs, "").includes("/");
  const hasKnownFlags = /^[dgimsuvy]*$/.test(flags);
  if (!isAnchored && (hasSlash || !hasKnownFlags || (flags === "" && /^[\w-]+$/.test(inner)))) return pattern;
  if (!hasKnownFlags) return undefined;
  const kept = flags.replace(/[^ims]/g, "");
  return kept ? `(?${kept})${inner}` : inner;
}

/** Throws for a pattern that Go would refuse. */
export const compiledPattern = memoize((source) => RE2JS.compile(source));

function compiles(source: string): boolean {
  try {
    compiledPattern(source);
    return !/\p{Surrogate}/u.test(source);
  } catch {
    return false;
  }
}

/** A schema's default, unless it could not be a value of the field. */
export function defaultOf(schema: Schema): unknown {
  return schema.default === undefined || schema.default === null ? undefined : usableDefault(schema);
}

const usableDefault = memoizeWeakly((schema: Schema) =>
  jsonText(schema.default).length <= LONGEST_TEXT && fits(schema.default, schema) ? schema.default : undefined,
);

function fits(value: unknown, schema: Schema): boolean {
  if (enumOf(schema)?.includes(value) === false) return false;
  switch (kindOf(schema)) {
    case "string":
      return typeof value === "string" && (!timeFormat(schema) || /^\d{4}-\d\d-\d\dT/.test(value));
    case "integer":
      return Number.isSafeInteger(value);
    case "number":
      return Number.isFinite(value);
    case "boolean":
      return typeof value === "boolean";
    case "scalars":
      return typeof value !== "object";
    case "list":
      return Array.isArray(value) && value.every((element) => fits(element, elementOf(schema)));
    case "free":
      return schema.type !== "object" || (typeof value === "object" && !Array.isArray(value));
    default:
      return typeof value === "object" && !Array.isArray(value);
  }
}

/** JSON with sorted keys, so that the order of a spec's keys never reaches the output. */
export function jsonText(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(jsonText).join(",")}]`;
  if (typeof value !== "object" || value === null) return JSON.stringify(value) ?? "null";
  const entries = Object.entries(value).sort(byKey);
  return `{${entries.map(([key, inner]) => `${JSON.stringify(key)}:${jsonText(inner)}`).join(",")}}`;
}
