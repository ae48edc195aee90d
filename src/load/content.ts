import { byKey, compareText } from "../shared/order.js";
import { child, type Document, members, type Node, resolve } from "./document.js";
import { asText, asTexts, type Mapping, member } from "./json.js";
import { readSchema } from "./schema.js";
import type { Content, Schema } from "./spec.js";
import { fieldStyles } from "./styles.js";

const preference: Content["encoding"][] = ["json", "merge-patch", "json-patch", "form", "multipart", "other"];

/** The media types of an OpenAPI 3 body, response or parameter, the best first. */
export function readContents(document: Document, holder: Node): Content[] {
  if (member(holder.value, "content") === undefined) return [];
  const contents = members(resolve(document, child(holder, "content"))).map((node) => {
    const media = resolve(document, node);
    const content = contentOf(node.key, readSchema(document, [media.broken ? node : child(media, "schema")]));
    const example = exampleIn(media);
    if (example !== undefined) content.example = example;
    if (content.encoding === "form" || content.encoding === "multipart") {
      const styles = fieldStyles(document, media, content.schema, content.encoding === "multipart");
      if (styles) content.styles = styles;
    }
    return content.encoding === "multipart" ? { ...content, parts: partTypes(document, media) } : content;
  });
  return bestFirst(contents);
}

/** The example of a media type. Of several, it is the one called default, or else the first by name. */
function exampleIn(media: Node): unknown {
  if (member(media.value, "examples") === undefined) return member(media.value, "example");
  const all = members(child(media, "examples"));
  return member((all.find(({ key }) => key === "default") ?? all[0])?.value, "value");
}

function partTypes(document: Document, media: Node): Map<string, string> {
  const parts = members(resolve(document, child(media, "encoding"))).flatMap(({ key, value }): [string, string][] => {
    const stated = asText(member(value, "contentType"))?.trim();
    return stated ? [[key, stated]] : [];
  });
  return new Map(parts.sort(byKey));
}

/** Swagger 2.0 lists media types apart from the schema, in `consumes` and `produces`. */
export function swaggerMediaTypes(document: Document, operation: Mapping, key: "consumes" | "produces"): string[] {
  return asTexts(operation[key] ?? document.root[key]);
}

export function contentsFor(mediaTypes: string[], schema: Schema): Content[] {
  const offered = mediaTypes.length > 0 ? mediaTypes : ["*/*"];
  return bestFirst([...new Set(offered)].map((mediaType) => contentOf(mediaType, schema)));
}

function contentOf(mediaType: string, schema: Schema): Content {
  if (mediaType === "application/json") return { mediaType, encoding: "json", schema };
  const essence = essenceOf(mediaType);
  if (essence === "*/*" || essence === "application/*" || essence === "application/*+json") {
    // A wildcard cannot be sent as a Content-Type.
    return schema.format === "binary"
      ? { mediaType: "application/octet-stream", encoding: "other", schema }
      : { mediaType: "application/json", encoding: "json", schema };
  }
  return { mediaType, encoding: encodingOf(essence, schema), schema };
}

function essenceOf(mediaType: string): string {
  return mediaType.replace(/;.*/s, "").trim().toLowerCase();
}

function encodingOf(essence: string, schema: Schema): Content["encoding"] {
  if (essence.endsWith("merge-patch+json")) return "merge-patch";
  // Some frameworks list JSON Patch for every JSON body. A real one is a list.
  if (essence === "application/json-patch+json") return schema.properties.size > 0 ? "json" : "json-patch";
  if (/[/+]json$/.test(essence)) return "json";
  if (essence === "application/x-www-form-urlencoded") return "form";
  return essence.startsWith("multipart/") ? "multipart" : "other";
}

function bestFirst(contents: Content[]): Content[] {
  if (contents.length < 2) return contents;
  const rank = ({ encoding, mediaType }: Content) =>
    2 * preference.indexOf(encoding) + Number(essenceOf(mediaType) !== "application/json");
  const isBlank = ({ schema }: Content) => Number(schema.type === undefined && schema.variants.length === 0);
  const sorted = contents.sort(
    (a, b) => rank(a) - rank(b) || isBlank(a) - isBlank(b) || compareText(a.mediaType, b.mediaType),
  );
  return sorted.filter((content, index) => content.mediaType !== sorted[index - 1]?.mediaType);
}
