// Changes to an OpenAPI 3 document that leave the API what it is. Each takes a copy that it may change, and a seed.
import pluralize from "pluralize";

const METHODS = ["get", "put", "post", "patch", "delete"];
const isObject = (value) => value !== null && typeof value === "object" && !Array.isArray(value);
const mapEntries = (object, change) => Object.fromEntries(Object.entries(object).map(change));

export const operationsIn = ({ paths }) =>
  Object.entries(paths).flatMap(([path, item]) =>
    METHODS.flatMap((method) => (item[method] ? { path, method, operation: item[method], item } : [])),
  );

/** The document with `change` applied to every mapping, from the inside out. It is told the key that holds each. */
function rewritten(value, change, key = "") {
  if (Array.isArray(value)) return value.map((one) => rewritten(one, change, key));
  if (!isObject(value)) return value;
  return change(
    mapEntries(value, ([name, inner]) => [name, rewritten(inner, change, key === "properties" ? "property" : name)]),
    key,
  );
}

const target = (document, { $ref }) =>
  $ref
    .slice(2)
    .split("/")
    .reduce((value, key) => value[key.replaceAll("~1", "/")], document);

/** Words that a convention rests on, whatever the API is about. */
const CONVENTIONAL =
  /^(id|uid|uuid|name|key|slug|user|action|operation|job|task|admin|api|v\d.*|data|result|item|value|status|type|version|namespace|get|set|add|remove|create|update|delete|list|new|by|child)$/;
const NONSENSE = ["blorp", "zibble", "quonk", "frazzet", "wumbit", "glomp", "snarp", "plonket", "vimble", "drond"];

/** Gives the function that renames the nouns of a document's collections, wherever they are words of a name. */
export function renamer(document, seed) {
  const nouns = Object.keys(document.paths).flatMap((path) =>
    [...path.matchAll(/([a-z]+)s\/\{/g)].map(([segment]) => pluralize.singular(segment.slice(0, -2))),
  );
  const words = new Map();
  for (const [at, noun] of [...new Set(nouns)].filter((one) => !CONVENTIONAL.test(one)).entries()) {
    const word = NONSENSE[(at + seed) % NONSENSE.length] + "a".repeat(at / NONSENSE.length).replace(/a$/, "on");
    words.set(noun, word).set(pluralize(noun), `${word}s`);
  }
  return (text) =>
    text.replace(/[A-Z]?[a-z]+?(?=name\b|[^a-z]|$)/g, (word) => {
      const other = words.get(word.toLowerCase());
      return !other ? word : /^[A-Z]/.test(word) ? other[0].toUpperCase() + other.slice(1) : other;
    });
}

export const TRANSFORMS = {
  "nouns renamed to nonsense"(document, seed) {
    const rename = renamer(document, seed);
    const renameKeys = (mapping) => mapEntries(mapping, ([key, value]) => [rename(key), value]);
    return rewritten(document, (mapping, key) => {
      if (["paths", "properties", "schemas"].includes(key)) return renameKeys(mapping);
      return mapEntries(mapping, ([name, value]) => {
        if (name === "required" && Array.isArray(value)) return [name, value.map(rename)];
        const isName = ["name", "summary", "description", "operationId"].includes(name) && typeof value === "string";
        return [name, isName || (name === "$ref" && value.includes("/schemas/")) ? rename(value) : value];
      });
    });
  },

  "paths and keys reordered": (document, seed) =>
    rewritten(document, (mapping) => {
      const entries = Object.entries(mapping).reverse();
      const cut = seed % Math.max(entries.length, 1);
      return Object.fromEntries([...entries.slice(cut), ...entries.slice(0, cut)]);
    }),

  "operation ids and descriptions dropped": (document) =>
    rewritten(document, (mapping, key) => {
      const { operationId, summary, description, tags, ...rest } = mapping;
      return key === "properties" ? mapping : rest;
    }),

  "schemas inlined"(document) {
    const inlined = (value, open) =>
      rewritten(value, (mapping) => {
        const { $ref, ...beside } = mapping;
        if (typeof $ref !== "string" || open.includes($ref)) return mapping;
        const whole = inlined(target(document, mapping), [...open, $ref]);
        return Object.keys(beside).length > 0 && $ref.includes("/schemas/") ? { allOf: [whole, beside] } : whole;
      });
    return { ...document, paths: inlined(document.paths, []) };
  },

  "schemas extracted"(document) {
    const names = new Map();
    const paths = rewritten(document.paths, (mapping, key) => {
      if (!["schema", "items", "property"].includes(key) || !mapping.properties) return mapping;
      const text = JSON.stringify(mapping);
      if (!names.has(text)) names.set(text, `Model${names.size}`);
      return { $ref: `#/components/schemas/${names.get(text)}` };
    });
    const extracted = Object.fromEntries([...names].map(([text, name]) => [name, JSON.parse(text)]));
    const schemas = { ...document.components?.schemas, ...extracted };
    return { ...document, paths, components: { ...document.components, schemas } };
  },

  "an envelope added to every response"(given, seed) {
    const document = TRANSFORMS["schemas inlined"](given);
    const name = ["data", "result"][seed % 2];
    const beside = seed % 3 === 0 ? {} : { success: { type: "boolean" }, request_id: { type: "string" } };
    for (const { operation } of operationsIn(document)) {
      for (const media of Object.values(operation.responses ?? {}).flatMap((one) => Object.values(one.content ?? {})))
        media.schema &&= { type: "object", properties: { [name]: media.schema, ...beside } };
    }
    return document;
  },

  "an envelope added to every request"(given, seed) {
    const document = TRANSFORMS["schemas inlined"](given);
    const name = ["data", "payload"][seed % 2];
    for (const { operation } of operationsIn(document)) {
      // A form has no levels, and a JSON Patch is a list by its standard.
      for (const [type, media] of Object.entries(operation.requestBody?.content ?? {}))
        if (/json$/.test(type) && !type.includes("json-patch"))
          media.schema &&= { type: "object", properties: { [name]: media.schema }, required: [name] };
    }
    return document;
  },

  "a prefix added to every path"(document, seed) {
    const prefix = ["/api", "/rest/v3", "/acme/public/2024-01", "/service"][seed % 4];
    return { ...document, paths: mapEntries(document.paths, ([path, item]) => [prefix + path, item]) };
  },

  "written as Swagger 2"(given) {
    const { openapi, components = {}, servers, ...document } = TRANSFORMS["schemas inlined"](given);
    const flat = ({ schema, ...parameter }) => ({ ...schema, ...parameter });
    for (const { operation, item } of operationsIn(document)) {
      const { content = {}, required } = operation.requestBody ?? {};
      const [[media, { schema }] = ["", {}]] = Object.entries(content);
      const asForm = ([name, field]) => ({
        ...(field.format === "binary" ? { type: "file" } : field),
        name,
        in: "formData",
        required: schema.required?.includes(name),
      });
      const body = /form/.test(media)
        ? Object.entries(schema.properties ?? {}).map(asForm)
        : [schema ?? []].flat().map(() => ({ name: "body", in: "body", required, schema }));
      operation.parameters = [...[...(item.parameters ?? []), ...(operation.parameters ?? [])].map(flat), ...body];
      operation.consumes = Object.keys(content);
      delete operation.requestBody;
      for (const response of Object.values(operation.responses ?? {})) {
        const [[type, answer] = []] = Object.entries(response.content ?? {});
        if (type) [operation.produces, response.schema] = [[type], answer.schema];
        delete response.content;
      }
    }
    for (const item of Object.values(document.paths)) delete item.parameters;
    const text = JSON.stringify({ swagger: "2.0", ...document, definitions: components.schemas });
    return JSON.parse(text.replaceAll("#/components/schemas/", "#/definitions/"));
  },
};
