// How parameters and the fields of a form are written, from OpenAPI's `style` and Swagger's `collectionFormat`.
import { byKey } from "../shared/order.js";
import { child, type Document, members, type Node, resolve } from "./document.js";
import { asMapping, asText, isTrue, type Mapping } from "./json.js";
import type { Schema, Serialisation } from "./spec.js";

const separators = new Map<unknown, string>([
  ["csv", ","],
  ["ssv", " "],
  ["tsv", "\t"],
  ["pipes", "|"],
  ["spaceDelimited", " "],
  ["pipeDelimited", "|"],
]);

const mayBe = (type: Schema["type"], schema: Schema) =>
  schema.type === type || schema.variants.some((variant) => variant.schema.type === type);

export const isJsonType = (mediaType: string): boolean => /^[^;,]*[/+]json\s*(;|,|$)/i.test(mediaType);

/** For Swagger 2.0, where a list is joined by commas unless it says otherwise. */
export function collectionFormat(parameter: Mapping, schema: Schema): Serialisation {
  return { separator: mayBe("array", schema) ? separators.get(parameter.collectionFormat ?? "csv") : undefined };
}

/** For a parameter or an encoding of OpenAPI 3. A form's fields are written as those of a query are. */
export function styleOf({ style, explode, allowReserved }: Mapping, place: string, schema: Schema): Serialisation {
  const isList = mayBe("array", schema);
  const isComposite = isList || mayBe("object", schema);
  const reserved = place === "query" && isTrue(allowReserved) && { allowReserved: true };
  if (place === "query" && style === "deepObject" && (isComposite || !schema.type)) return { style, ...reserved };

  const isSimple = place === "path" || place === "header";
  const own =
    (place === "path" && (style === "label" || style === "matrix")) || (place === "cookie" && style === "cookie")
      ? style
      : undefined;
  const explodes = explode === undefined ? !isSimple && !separators.has(style) : isTrue(explode);
  // The simple style writes a list alike either way.
  const isJoined = isComposite && (!explodes || (isSimple && !own && isList));
  return { ...(own && { style: own }), separator: isJoined ? (separators.get(style) ?? ",") : undefined, ...reserved };
}

/** What a form's `encoding` says of its fields. A style comes before a media type, and a part has its own of those. */
export function fieldStyles(document: Document, media: Node, schema: Schema, isMultipart: boolean) {
  const stated = members(resolve(document, child(media, "encoding"))).flatMap(
    ({ key, value }): [string, Serialisation][] => {
      const encoding = asMapping(value);
      const field = [schema, ...schema.variants.map((one) => one.schema)]
        .map(({ properties }) => properties.get(key))
        .find(Boolean);
      if (!field) return [];
      if ((encoding.style ?? encoding.explode ?? encoding.allowReserved) !== undefined)
        return [[key, styleOf(encoding, "query", field)]];
      return !isMultipart && isJsonType(asText(encoding.contentType) ?? "") ? [[key, { style: "json" }]] : [];
    },
  );
  return stated.length > 0 ? new Map(stated.sort(byKey)) : undefined;
}
