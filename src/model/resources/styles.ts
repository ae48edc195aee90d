// How a call writes its parameters and the fields of its form, and what it asks to be answered in.
import { isUntyped } from "../../discover/bodies/fields.js";
import { isBinary } from "../../discover/bodies/media.js";
import type { Content, Operation, Parameter, Serialisation } from "../../load/spec.js";
import { memoizeWeakly } from "../../shared/memoize.js";
import { compareText } from "../../shared/order.js";
import type { Location, Param } from "../provider-model.js";
import { kindOf, membersOf } from "../schemas/shape.js";

const LOCATIONS: Record<string, Location> = { query: "Query", header: "Header", cookie: "Cookie", body: "Body" };

export function locationOf(place: string): Location {
  return LOCATIONS[place] ?? "Query";
}

const STYLES = { label: "Label", matrix: "Matrix", deepObject: "Deep", cookie: "Verbatim", json: "AsJSON" } as const;

function mannerOf({ style, separator, allowReserved }: Serialisation): Pick<Param, "style" | "join" | "reserved"> {
  return { ...(style && { style: STYLES[style] }), join: separator, ...(allowReserved && { reserved: true }) };
}

/** A parameter as a call sends it, still without a value. */
export function paramOf(parameter: Parameter): Param {
  const place = parameter.in === "path" ? "Path" : locationOf(parameter.in);
  const { whole, name, envelope } = parameter;
  return { in: place, name: whole ? "" : name, ...(envelope && { envelope }), ...mannerOf(parameter) };
}

/** What a style puts before a value in a path. As a part of the template, it is known to all that reads an address. */
export function prefixOf({ style, name, separator, schema }: Parameter, isOneValue: boolean): string {
  if (style !== "matrix") return style === "label" ? "." : "";
  const isNamed = isOneValue || separator || kindOf(schema) === "list";
  return isNamed ? `;${encodeURIComponent(name)}=` : ";";
}

/** The fields of a form that the runtime would not write rightly by itself. */
export function fieldsOfForm({ encoding, schema, styles }: Content, envelope: string | undefined): Param[] | undefined {
  if (encoding !== "form" && encoding !== "multipart") return undefined;
  const usesBrackets = [...(styles?.values() ?? [])].some(({ style }) => style === "deepObject");
  const fields = [...membersOf(schema)].flatMap(([name, { schema: field }]): Param | never[] => {
    const stated = styles?.get(name);
    if (stated && !isBinary(field)) {
      const isUsual = !stated.style && !stated.separator && !stated.allowReserved && !/object|map/.test(kindOf(field));
      return isUsual ? [] : { in: "Body", name, ...mannerOf(stated) };
    }
    // OpenAPI's default for an object is JSON. One with named members keeps its brackets, which frameworks read.
    const element = field.items ?? field;
    const isDocument = isUntyped(element) && element.variants.length === 0 && name !== envelope;
    return isDocument && encoding === "form" && !usesBrackets ? { in: "Body", name, style: "Stringified" } : [];
  });
  return fields.length > 0 ? fields.sort((a, b) => compareText(a.name, b.name)) : undefined;
}

const PLAIN_JSON = "application/json";
const withoutCharset = ({ mediaType }: Content) => mediaType.replace(/\s*;\s*charset=[^;]*/i, "").trim();

function answersOf({ responses }: Operation): Content[] {
  const successes = responses.filter(({ status }) => status.startsWith("2"));
  const answers = successes.length > 0 ? successes : responses.filter(({ status }) => status === "default");
  return answers.flatMap(({ content }) => content ?? []);
}

/** The media types that an operation answers in, unless plain JSON is the only one. */
export const answerTypesOf = memoizeWeakly((operation: Operation): string[] => {
  const answers = answersOf(operation);
  // With no body of its own, a call still has its errors negotiated.
  const errors = operation.responses.flatMap(({ content }) =>
    content?.encoding === "json" && !/problem\+json/i.test(content.mediaType) ? content : [],
  );
  const inJson = answers.filter(({ encoding }) => encoding === "json");
  const offered = answers.length === 0 ? errors : inJson.length > 0 ? inJson : answers;
  const types = [...new Set(offered.map(withoutCharset))].filter((one) => /^[\w.+-]+\/[ -~]+$/.test(one));
  const isPlain = (one: string) => one.toLowerCase() === PLAIN_JSON;
  return (answers.length === 0 ? types.some(isPlain) : types.every(isPlain)) ? [] : types;
});

/** The Accept header, where the runtime's own will not do. */
export function acceptOf(operation: Operation): string | undefined {
  const types = answerTypesOf(operation);
  if (types.length === 0) return undefined;
  if (types.every((one) => /json/i.test(one))) return types.join(", ");
  // Only JSON can be read, and a server may have it although its spec does not say so.
  return [PLAIN_JSON, ...types.map((one) => `${one};q=0.9`)].join(", ");
}

/** For a write that declares no answer at all. A server that versions its media type may still refuse any other. */
export function acceptLike(write: Operation, read: Operation | undefined): string | undefined {
  const types = read && !write.responses.some(({ content }) => content) ? answerTypesOf(read) : [];
  const isVendors = types.length > 0 && types.every((one) => /json/i.test(one));
  return isVendors ? [...types, `${PLAIN_JSON};q=0.9`].join(", ") : undefined;
}
