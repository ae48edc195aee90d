import { readSpec } from "../../src/load/index.js";

export const ref = (name) => ({ $ref: `#/components/schemas/${name}` });
export const answering = (schema) => ({
  responses: { 200: { description: "", content: { "application/json": { schema } } } },
});

/** A document whose first operation answers with `schema`, and whose second is always sound. */
export function documentWith(schema, schemas = {}) {
  return {
    openapi: "3.1.0",
    info: { title: "Pets", version: "1" },
    paths: { "/a": { get: answering(schema) }, "/b": { get: answering({ type: "string" }) } },
    components: { schemas },
  };
}

export const firstSchema = (spec) => spec.operations[0].responses[0].content.schema;
export const schemaOf = (schema, schemas = {}) => firstSchema(readSpec(documentWith(schema, schemas)));
