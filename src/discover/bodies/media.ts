// The media types that an operation offers, as a provider can send them.
import type { Content, Operation, Schema } from "../../load/spec.js";
import { memoizeWeakly } from "../../shared/memoize.js";

const FORM_DATA = "multipart/form-data";
const CARRY_NO_UPLOAD = new Set(["GET", "HEAD", "DELETE"]);

/** The best first. With the encoding "other" the body is one file, whose media type lists all that are taken. */
export const sendableBodies = memoizeWeakly(({ body, method }: Operation): Content[] => {
  const offered = body?.contents ?? [];
  const rest = offered.filter(({ encoding }) => encoding === "multipart" || encoding === "other");
  const plain = offered.filter((content) => !rest.includes(content));
  if (rest.length === 0 || CARRY_NO_UPLOAD.has(method)) return plain;
  const mended = rest.flatMap((content) => withFields(content) ?? []);
  const whole = rest.filter((content) => content.encoding === "other" && !withFields(content));
  const untold = rest.filter(({ encoding, schema }) => encoding === "multipart" && isAnyObject(schema));
  return [...plain, ...mended, ...asOneFile(whole), ...untold];
});

const hasProperties = (schema: Schema) =>
  schema.properties.size > 0 || schema.variants.some((variant) => variant.schema.properties.size > 0);
const isAnyObject = (schema: Schema) => (schema.type ?? "object") === "object" && !hasProperties(schema);

/** A body of named fields, under the media type that a misspelt one stands for. */
function withFields(content: Content): Content | undefined {
  const { mediaType, encoding, schema } = content;
  if (!hasProperties(schema)) return undefined;
  if (/^multipart\/(mixed|related)\b/i.test(mediaType)) return content;
  const hasFile = [...schema.properties.values()].some(isBinary);
  if (/url-?encoded/i.test(mediaType) && !hasFile)
    return { ...content, mediaType: "application/x-www-form-urlencoded", encoding: "form" };
  // Swagger 2.0 leads authors to name the type of the file, where they mean that of the form around it.
  if (encoding === "multipart" || /multipart|form[-_ ]?data/i.test(mediaType) || (hasFile && !/xml/i.test(mediaType)))
    return { ...content, mediaType: FORM_DATA, encoding: "multipart" };
  return mediaType.includes("/") ? undefined : { mediaType: "application/json", encoding: "json", schema };
}

function asOneFile(contents: Content[]): Content[] {
  const [first] = contents;
  if (!first) return [];
  const mediaTypes = contents.map(({ mediaType }) => mediaType).filter((mediaType) => mediaType.includes("/"));
  const schema: Schema = {
    pointer: first.schema.pointer,
    definition: `${first.schema.definition} (as a file)`,
    description: first.schema.description,
    type: "string",
    format: "binary",
    nullable: false,
    readOnly: false,
    writeOnly: false,
    deprecated: false,
    exclusiveMinimum: false,
    exclusiveMaximum: false,
    uniqueItems: false,
    properties: new Map(),
    required: new Set(),
    variants: [],
    extensions: {},
  };
  return [{ mediaType: mediaTypes.join(", ") || "application/octet-stream", encoding: "other", schema }];
}

/** Bytes, or a list of such. */
export function isBinary(schema: Schema): boolean {
  const { format, variants } = schema.items ?? schema;
  return format === "binary" || format === "file" || variants.some((variant) => variant.schema.format === "binary");
}

export function multipartOf(operation: Operation): Content | undefined {
  return sendableBodies(operation).find(({ encoding }) => encoding === "multipart");
}

export function takesOneFile(operation: Operation | undefined): boolean {
  return operation !== undefined && sendableBodies(operation)[0]?.encoding === "other";
}

/** The names of the binary parts of a call that is sent as multipart. */
export function fileParts(operation: Operation): string[] {
  const [best] = sendableBodies(operation);
  const parts = best?.encoding === "multipart" ? [...best.schema.properties] : [];
  return parts.filter(([, part]) => isBinary(part)).map(([name]) => name);
}

export function needsFile(operation: Operation): boolean {
  return fileParts(operation).some((name) => sendableBodies(operation)[0]?.schema.required.has(name));
}

/** Whether the read gives back the bytes that the create uploaded, and no description of them. */
export function isDownload(read: Operation, create: Operation): boolean {
  const answers = read.responses.flatMap(({ status, content }) => (status.startsWith("2") && content) || []);
  const isBytes = ({ encoding, schema }: Content) => encoding !== "json" || isBinary(schema);
  if (answers.length === 0) return takesOneFile(create) && create.path === read.path;
  return (takesOneFile(create) || sendableBodies(create)[0]?.encoding === "multipart") && answers.every(isBytes);
}
