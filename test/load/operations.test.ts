import { expect, test } from "vitest";
import { readSpec } from "../../src/load/index.js";
import { answering } from "./documents.js";

test("upgrades Swagger 2.0", () => {
  const list = { in: "query", type: "array", items: { type: "string" } };
  const spec = readSpec({
    swagger: "2.0",
    host: "api.example.com",
    basePath: "/v1/",
    schemes: ["http", "https"],
    securityDefinitions: { app: { type: "oauth2", flow: "application", tokenUrl: "/token", scopes: { read: "" } } },
    paths: {
      "/pets/{id}": {
        get: {
          parameters: [
            { name: "a", ...list },
            { name: "b", ...list, collectionFormat: "multi" },
          ],
        },
        post: { parameters: [{ name: "photo", in: "formData", type: "file", required: true }] },
        put: { parameters: [{ name: "pet", in: "body", schema: { type: "object", "x-nullable": true } }] },
      },
    },
  });
  const [get, post, put] = spec.operations;
  expect(spec.servers[0].url).toBe("https://api.example.com/v1");
  expect(spec.securitySchemes).toMatchObject([{ flows: ["clientCredentials"], tokenUrl: "/token", scopes: ["read"] }]);
  expect(get.parameters).toMatchObject([{ separator: "," }, { separator: undefined }, { name: "id", in: "path" }]);
  expect(post.body).toMatchObject({ required: true, contents: [{ encoding: "multipart" }] });
  expect(post.body.contents[0].schema.properties.get("photo")).toMatchObject({ type: "string", format: "binary" });
  expect(put.body.contents).toMatchObject([{ mediaType: "application/json", schema: { nullable: true } }]);
});

test("reads OpenAPI 3.2", () => {
  const form = { "application/x-www-form-urlencoded": { schema: { properties: { q: { type: "string" } } } } };
  const { operations } = readSpec({
    openapi: "3.2.0",
    paths: { "/pets": { $ref: "#/components/pathItems/Pets" } },
    components: {
      mediaTypes: { Count: { schema: { type: "integer" } } },
      pathItems: {
        Pets: {
          query: { parameters: [{ name: "all", in: "querystring", content: form }] },
          additionalOperations: {
            COPY: { requestBody: { content: { "*/*": { $ref: "#/components/mediaTypes/Count" } } } },
          },
        },
      },
    },
  });
  expect(operations).toMatchObject([
    { id: "COPY /pets", body: { contents: [{ encoding: "json", schema: { type: "integer" } }] } },
    { id: "QUERY /pets", parameters: [{ name: "q", in: "query" }] },
  ]);
});

test("a dangling parameter costs only its operation", () => {
  const paths = { "/a": { get: { parameters: [{ $ref: "#/gone" }] } }, "/b": { get: answering({ type: "string" }) } };
  expect(readSpec({ openapi: "3.0.3", paths }).operations).toMatchObject([
    { broken: expect.stringContaining("#/gone") },
    { broken: undefined },
  ]);
});
