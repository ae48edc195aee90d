import { discover } from "../../src/discover/index.js";
import { readSpec } from "../../src/load/index.js";

export const string = { type: "string" };
export const integer = { type: "integer" };
export const boolean = { type: "boolean" };
export const object = (properties, ...required) => ({ type: "object", properties, required });
export const list = (items) => ({ type: "array", items });
export const thing = object({ id: integer, name: string, color: string });
export const newThing = object({ name: string, color: string }, "name");

/**
 * An OpenAPI document from `"METHOD /path": {takes, gives, status, media, query, header, path, …}`. `query` and
 * `header` map names to schemas, with `!` after one that is required; `path` maps names to more of the parameter.
 */
export function documentOf(operations, rest = {}) {
  const paths = {};
  for (const [id, given] of Object.entries<Record<string, never>>(operations)) {
    const { takes, gives, status = 200, media = "application/json", headers, ...others } = given;
    const { query = {}, header = {}, path = {}, ...more } = others;
    const [method, key] = id.split(" ");
    const inPath = [...key.matchAll(/\{(.*?)\}/g)].map(([, name]) => ({
      name,
      in: "path",
      required: true,
      schema: string,
      ...path[name],
    }));
    const located = (location, schemas) =>
      Object.entries(schemas).map(([name, schema]) => ({
        name: name.replace("!", ""),
        in: location,
        required: name.endsWith("!"),
        schema,
      }));
    paths[key] ??= {};
    paths[key][method.toLowerCase()] = {
      parameters: [...inPath, ...located("query", query), ...located("header", header)],
      ...(takes && { requestBody: { content: { [media]: { schema: takes } } } }),
      responses: {
        [status]: { description: "", headers, ...(gives && { content: { "application/json": { schema: gives } } }) },
      },
      ...more,
    };
  }
  return JSON.parse(JSON.stringify({ openapi: "3.0.3", info: { title: "Test", version: "1" }, paths, ...rest }));
}

export const specOf = (operations, rest = {}) => readSpec(documentOf(operations, rest));

export const discoveryOf = (operations, rest = {}) => discover(specOf(operations, rest));

/** A collection with all five calls. */
export const crud = (collection, key = "id", shown = thing, sent = newThing) => ({
  [`GET ${collection}`]: { gives: list(shown) },
  [`POST ${collection}`]: { takes: sent, gives: shown, status: 201 },
  [`GET ${collection}/{${key}}`]: { gives: shown },
  [`PATCH ${collection}/{${key}}`]: { takes: sent, gives: shown },
  [`DELETE ${collection}/{${key}}`]: { status: 204 },
});

/** An object as plain data. */
export function plain(found) {
  const step = (one) =>
    one && {
      ...one,
      operation: one.operation.id,
      bindings: Object.fromEntries(one.bindings),
      request: undefined,
      response: undefined,
      job: one.job && { ...one.job, operation: one.job.operation?.id },
      wrap: one.request?.wrap,
      unwrap: one.response?.unwrap,
      fields: one.response && [...one.response.schema.properties.keys()],
      beside: one.response?.beside && [...one.response.beside.keys()],
    };
  const identifier = ({ name, role, sent, returned, updated }) => [name, { role, sent, returned, updated }];
  return {
    ...found,
    creates: found.creates.map(step),
    read: step(found.read),
    update: step(found.update),
    fieldUpdates: found.fieldUpdates.map(step),
    delete: step(found.delete),
    identifiers: Object.fromEntries(found.identifiers.map(identifier)),
  };
}
