// A project of a small API, and the means to write an old provider's schema for it.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "yaml";
import { adopt, diff, generate, init, release } from "../../src/index.js";
import { workspace } from "../cli/harness.js";

export const [string, integer, boolean] = ["string", "integer", "boolean"].map((type) => ({ type }));
export const output = (schema) => ({ ...schema, readOnly: true });
export const array = (items) => ({ type: "array", items });
export const object = (properties, required = []) => ({ type: "object", properties, required });

/** From each collection's path to its object. One with an `id` is keyed by that, and any other by its name. */
export function apiOf(collections) {
  const json = (schema) => ({ description: "ok", content: { "application/json": { schema } } });
  const parameters = (path) =>
    [...path.matchAll(/\{(\w+)\}/g)].map(([, name]) => ({ name, in: "path", required: true, schema: string }));
  const paths = {};
  const schemas = {};
  for (const [path, schema] of Object.entries<{ properties: object }>(collections)) {
    const name = path.replace(/\W+/g, "_");
    schemas[name] = schema;
    const ref = { $ref: `#/components/schemas/${name}` };
    const item = `${path}/{${"id" in schema.properties ? "id" : "name"}}`;
    paths[path] = {
      parameters: parameters(path),
      post: { requestBody: json(ref), responses: { 201: json(ref) } },
      get: { responses: { 200: json(array(ref)) } },
    };
    paths[item] = {
      parameters: parameters(item),
      get: { responses: { 200: json(ref) } },
      patch: { requestBody: json(ref), responses: { 200: json(ref) } },
      delete: { responses: { 204: { description: "gone" } } },
    };
  }
  const securitySchemes = { bearer: { type: "http", scheme: "bearer" } };
  const info = { title: "Shop API", version: "1" };
  return { openapi: "3.0.3", info, security: [{ bearer: [] }], paths, components: { schemas, securitySchemes } };
}

/** The calls of such a collection, for a fake API. */
export const crud = (collection: string, key: string) => {
  const item = `${collection}/{${key}}`;
  return {
    create: `POST ${collection}`,
    list: `GET ${collection}`,
    read: `GET ${item}`,
    update: `PATCH ${item}`,
    delete: `DELETE ${item}`,
  };
};

export const required = (type: unknown = "string") => ({ type, required: true });
export const optional = (type: unknown = "string") => ({ type, optional: true });
export const computed = (type: unknown = "string") => ({ type, computed: true });

function blockOf(members) {
  const entries = Object.entries<object>(members);
  const having = (isBlock) => Object.fromEntries(entries.filter(([, one]) => "nesting_mode" in one === isBlock));
  return { attributes: having(false), block_types: having(true) };
}

export const block = (members, more = {}) => ({ nesting_mode: "list", block: blockOf(members), ...more });

/** As SDKv2 gives it, with an `id` in every type. A type's `$version` is that of its schema. */
export function schemaOf({ resources, dataSources = {}, provider = {} }, name = "shop") {
  const id = { type: "string", optional: true, computed: true };
  const types = (all) =>
    Object.fromEntries(
      Object.entries<{ $version?: number }>(all).map(([type, { $version = 0, ...members }]) => [
        `${name}_${type}`,
        { version: $version, block: blockOf({ id, ...members }) },
      ]),
    );
  const schemas = {
    provider: { version: 0, block: blockOf(provider) },
    resource_schemas: types(resources),
    data_source_schemas: types(dataSources),
  };
  return { format_version: "1.0", provider_schemas: { [`registry.terraform.io/acme/${name}`]: schemas } };
}

export async function projectOf(collections, old, only?: string[]) {
  const space = workspace(apiOf(collections));
  const dir = join(space.root, "p");
  const file = join(dir, "tfsmith.yaml");
  space.put("old.json", schemaOf(old));
  await init({ spec: join(space.root, "api.json"), out: dir, name: "shop", only, yes: true, build: false });
  const text = () => readFileSync(file, "utf8");
  return {
    ...space,
    dir,
    text,
    config: () => parse(text()),
    edit: (change: (text: string) => string) => writeFileSync(file, change(text())),
    adopt: (options = {}) => adopt({ schema: join(space.root, "old.json"), dir, yes: true, ...options }),
    generate: (options = {}) => generate({ dir, build: false, ...options }),
    diff: () => diff({ dir }),
    release: (options = {}) => release({ dir, ...options }),
  };
}
