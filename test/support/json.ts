import { isLosslessNumber, LosslessNumber, parse, stringify } from "lossless-json";

// biome-ignore lint/suspicious/noExplicitAny: tests reach into documents whose shape only they know
export type Json = any;
export type Fields = Record<string, Json>;

/** A number that JavaScript cannot hold. It is written to JSON as it is, and `toEqual` can compare it. */
export function exact(digits: string): LosslessNumber {
  return new LosslessNumber(digits);
}

/** Numbers that would lose a digit come back as `exact` ones, and the rest as plain numbers. */
export function parseJson(text: string): Json {
  const significant = (digits: string) => digits.replace(/e.*|[-.]/gi, "").replace(/^0+|0+$/g, "");
  return parse(text, null, (digits) => {
    const number = Number(digits);
    return significant(String(number)) === significant(digits) ? number : exact(digits);
  });
}

export function toJson(value: Json): string {
  return stringify(value) ?? "null";
}

export function clone(value: Json): Json {
  return value === undefined ? undefined : parseJson(toJson(value));
}

export function isObject(value: Json): value is Fields {
  return typeof value === "object" && value !== null && !Array.isArray(value) && !isLosslessNumber(value);
}

/** The value at a dotted path. */
export function getAt(document: Json, path: string): Json {
  return path.split(".").reduce((value, name) => value?.[name], document);
}

/** Sets the value at a dotted path, or removes it if the value is undefined. */
export function setAt(document: Fields, path: string, value: Json): Fields {
  const [name = "", ...rest] = path.split(".");
  if (rest.length === 0) {
    if (value === undefined) delete document[name];
    else document[name] = value;
  } else if (value !== undefined || document[name]) {
    document[name] ??= {};
    setAt(document[name], rest.join("."), value);
  }
  return document;
}
