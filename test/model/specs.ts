import { decide, parseConfig } from "../../src/decide/index.js";
import { discover } from "../../src/discover/index.js";
import { readSpec } from "../../src/load/index.js";
import { buildModel } from "../../src/model/index.js";
import { TRAITS } from "../../src/model/provider-model.js";
import { childrenOf } from "../../src/model/tree.js";

export const string = { type: "string" };
export const integer = { type: "integer" };
export const boolean = { type: "boolean" };
export const object = (properties, required = []) => ({ type: "object", properties, required });
export const list = (items) => ({ type: "array", items });
export const ref = (name) => ({ $ref: `#/components/schemas/${name}` });

const json = (schema) => ({ content: { "application/json": { schema } } });

export function operation(request, response, extra = {}) {
  const responses = response ? { 200: { description: "", ...json(response) } } : { 204: { description: "" } };
  return { ...(request && { requestBody: json(request) }), responses, ...extra };
}

/** A collection and its item. With no `update` the item cannot be changed. */
export function collection(path, { create, update, read, created = read }) {
  return {
    [path]: { post: operation(create, created) },
    [`${path}/{id}`]: {
      get: operation(undefined, read),
      ...(update && { patch: operation(update, read) }),
      delete: operation(),
    },
  };
}

export function document(paths, schemas = {}, extra = {}) {
  const { securitySchemes, ...rest } = extra;
  const info = { title: "Shop", version: "2024-01-01" };
  return {
    openapi: "3.1.0",
    info,
    paths,
    components: { schemas, ...(securitySchemes && { securitySchemes }) },
    ...rest,
  };
}

export function decisionsOf(source, { provider, ...settings } = {}, names = undefined) {
  const identity = { name: "shop", namespace: "acme", module: "example.com/terraform-provider-shop", ...provider };
  const config = JSON.stringify({ version: 1, spec: "openapi.json", provider: identity, ...settings });
  const spec = readSpec(source);
  return decide(spec, discover(spec), parseConfig(config, "tfsmith.yaml"), names);
}

export function modelOf(source, settings, given) {
  return buildModel(decisionsOf(source, settings), given && { attributes: given, keys: {} });
}

/** The widget that has these fields in its create, its update and its read, and these settings for them. */
export function widget({ create = {}, update, read = {}, required = [], schemas, fields, settings, given }) {
  const paths = collection("/widgets", {
    create: object({ title: string, ...create }, required),
    update: update && object({ title: string, ...update }),
    read: object({ id: string, title: string, ...read }),
  });
  const resources = { widget: { ...(fields && { fields }), ...settings } };
  return modelOf(document(paths, schemas), fields || settings ? { resources } : {}, given).resources[0];
}

export function find(owner, path) {
  const childNamed = (parent, name) => parent && childrenOf(parent).find((one) => one.name === name);
  return path.split(".").reduce(childNamed, owner);
}

/** An attribute's type and traits, such as `String Required CreateOnly`. */
export function summary(owner, path) {
  const attribute = find(owner, path);
  return attribute && [attribute.type, ...TRAITS.filter((trait) => attribute.is.has(trait))].join(" ");
}
