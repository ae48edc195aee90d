import { memoize } from "../shared/memoize.js";
import { contentsFor, readContents, swaggerMediaTypes } from "./content.js";
import { child, type Document, elements, type Node, type Resolved, readOnce, resolve } from "./document.js";
import { asText, extensionsOf, isTrue, type Mapping } from "./json.js";
import { childPointer } from "./pointer.js";
import { readSchema } from "./schema.js";
import type { Body, Parameter, Schema, Serialisation } from "./spec.js";
import { collectionFormat, isJsonType, styleOf } from "./styles.js";

/** The parameter objects of a path item and its operation. The operation's override those of the same name. */
export function declaredParameters(document: Document, item: Node, operation: Node): Resolved[] {
  const declared = new Map<string, Resolved>();
  for (const node of elements(item, "parameters").concat(elements(operation, "parameters"))) {
    const parameter = resolve(document, node);
    const { in: place, name } = parameter.value;
    const key = place === "header" ? asText(name)?.toLowerCase() : asText(name);
    declared.set(parameter.broken ?? `${asText(place)} ${place === "body" ? "" : key}`, parameter);
  }
  return [...declared.values()];
}

export function readParameters(document: Document, declared: Resolved[], key: string, pointer: string): Parameter[] {
  const { inPath, query } = partsOfKey(key);
  const parameters: Parameter[] = [];
  for (const node of declared) {
    for (const one of readDeclared(document, node)) {
      // A property of an object in the query gives way to a parameter of its name, which would else be sent twice.
      const isTaken =
        one.in === "query" &&
        one.name !== asText(node.value.name) &&
        [...declared.map(({ value }) => value), ...parameters].some(
          ({ name, in: at }) => name === one.name && at === one.in,
        );
      // A copy, since later stages tell the parameters of two operations apart by identity.
      if (!isTaken && (one.in !== "path" || inPath.has(one.name))) parameters.push({ ...one });
    }
  }

  const imply = (name: string, place: "path" | "query", schema: Mapping) => {
    if (parameters.some((parameter) => parameter.in === place && parameter.name === name)) return;
    const value = { name, in: place, required: true, schema };
    parameters.push(...readParameter(document, { value, pointer: childPointer(`${pointer}/${place}`, name) }));
  };
  for (const name of inPath) imply(name, "path", { type: "string" });
  // A query in the path's key is part of the address, so it has to be sent.
  for (const [name, value] of query ? new URLSearchParams(query) : []) {
    imply(name, "query", value.includes("{") ? { type: "string" } : { const: value, default: value });
  }
  return parameters;
}

const partsOfKey = memoize((key) => {
  const [path = "", query] = key
    .replace(/#.*/s, "")
    .replace(/\{[?&].*?\}/g, "")
    .split("?");
  return { inPath: new Set(path.match(/\{[^{}]+\}/g)?.map((written) => written.slice(1, -1))), query };
});

const readDeclared = readOnce(readParameter);

function readParameter(document: Document, node: Resolved): Parameter[] {
  const { value } = node;
  const name = asText(value.name);
  const place = asText(value.in)?.toLowerCase();
  const [content] = place === "querystring" ? readContents(document, node) : [];
  const isWhole = content !== undefined && content.encoding !== "form";
  if (place === "querystring" && !isWhole)
    return spreadQueryString(parameterSchema(document, node), true, (member) => content?.styles?.get(member));
  if (place === "body" || place === "formdata" || node.broken) return [];
  const at = isWhole ? "query" : place;
  if (!name || (at !== "path" && at !== "query" && at !== "header" && at !== "cookie")) {
    document.warnings.push({ message: "ignored a parameter with no name or no valid `in`", pointer: node.pointer });
    return [];
  }
  const schema = parameterSchema(document, node);
  // An object in the query is, by default, sent as a parameter for each of its properties.
  const explodes = value.schema !== undefined && (value.style ?? "form") === "form" && value.explode !== false;
  if (place === "query" && explodes && schema.properties.size > 0)
    return spreadQueryString(schema, isTrue(value.required), () =>
      isTrue(value.allowReserved) ? { allowReserved: true } : undefined,
    );
  return [
    {
      name,
      in: at,
      required: place === "path" || isTrue(value.required),
      description: asText(value.description),
      deprecated: isTrue(value.deprecated),
      schema,
      ...serialisationOf(document, node, at, schema),
      ...(isWhole && { whole: true }),
      extensions: extensionsOf(value),
    },
  ];
}

/** In Swagger 2.0 the parameter object is its own schema. */
function parameterSchema(document: Document, node: Resolved): Schema {
  if (node.value.schema !== undefined) return readSchema(document, [child(node, "schema")]);
  return readContents(document, node)[0]?.schema ?? readSchema(document, [node]);
}

function serialisationOf(document: Document, node: Resolved, place: string, schema: Schema): Serialisation {
  const { value } = node;
  if (document.isSwagger) return collectionFormat(value, schema);
  if (value.schema !== undefined || value.content === undefined) return styleOf(value, place, schema);
  // A wildcard does not say that a text is quoted.
  const isJson = Object.keys(resolve(document, child(node, "content")).value).some(
    (mediaType) => isJsonType(mediaType) || (mediaType.includes("*") && /array|object/.test(schema.type ?? "")),
  );
  return isJson ? { style: "json" } : {};
}

/** The parameters that an object stands for. OpenAPI 3.2 can describe the whole query string as one. */
function spreadQueryString(
  query: Schema,
  required: boolean,
  styleFor: (member: string) => Serialisation | undefined,
): Parameter[] {
  return [...query.properties].map(([name, schema]) => ({
    name,
    in: "query",
    required: required && query.required.has(name),
    description: schema.description,
    deprecated: schema.deprecated,
    schema,
    ...styleFor(name),
    extensions: schema.extensions,
  }));
}

/** The body that Swagger 2.0 writes as `body` or `formData` parameters. */
export function bodyFromParameters(document: Document, declared: Resolved[], operation: Resolved): Body | undefined {
  if (!declared.some(({ value }) => value.in === "body" || value.in === "formData")) return undefined;
  const consumes = swaggerMediaTypes(document, operation.value, "consumes");
  const body = declared.find(({ value }) => value.in === "body");
  if (body) {
    const schema = readSchema(document, [child(body, "schema")]);
    return { required: isTrue(body.value.required), contents: contentsFor(consumes, schema) };
  }

  const fields = declared.map(({ value }) => value).filter((value) => value.in === "formData" && asText(value.name));
  if (fields.length === 0) return undefined;
  const properties = Object.fromEntries(fields.map((field) => [field.name, field]));
  const required = fields.filter((field) => isTrue(field.required)).map((field) => field.name);
  const form = { value: { type: "object", properties, required }, pointer: `${operation.pointer}/parameters` };
  const formTypes = consumes.filter((mediaType) => /form-urlencoded|multipart\//i.test(mediaType));
  const hasFile = fields.some((field) => field.type === "file");
  const fallback = hasFile ? "multipart/form-data" : "application/x-www-form-urlencoded";
  const schema = readSchema(document, [form]);
  const styles = new Map(
    [...schema.properties].flatMap(([name, field]) => {
      const style = collectionFormat(properties[name], field);
      return style.separator ? [[name, style] as const] : [];
    }),
  );
  const contents = contentsFor(formTypes.length > 0 ? formTypes : [fallback], schema);
  return {
    required: required.length > 0,
    contents: styles.size > 0 ? contents.map((content) => ({ ...content, styles })) : contents,
  };
}
