import { describe, expect, test } from "vitest";
import { collection, document, find, integer, list, modelOf, object, operation, string, summary } from "./specs.js";

const thing = object({ id: string, title: string, kind: string });
const input = object({ title: string, kind: string });
const area = object({ x: integer, id: integer });
const asJson = (schema) => ({ content: { "application/json": { schema } } });

function things(edit: (paths) => void, settings?: object) {
  const paths = collection("/things", { create: input, update: input, read: thing });
  paths["/things"].get = operation(undefined, list(thing));
  edit(paths);
  const { resources, dataSources } = modelOf(document(paths), settings && { resources: { thing: settings } });
  return { resource: resources[0], source: dataSources[0] };
}

const listWith = (...parameters: object[]) => things((paths) => Object.assign(paths["/things"].get, { parameters }));

test.each([
  [{ in: "query", schema: list(string) }, { join: undefined }],
  [{ in: "query", schema: list(string), explode: false }, { join: "," }],
  [{ in: "query", schema: list(string), style: "spaceDelimited" }, { join: " " }],
  [{ in: "query", schema: list(string), style: "pipeDelimited", explode: true }, { join: undefined }],
  [{ in: "query", schema: area, style: "pipeDelimited" }, { join: "|" }],
  [{ in: "query", schema: area, style: "deepObject" }, { style: "Deep" }],
  [{ in: "query", schema: string, allowReserved: true }, { reserved: true }],
  [{ in: "query", ...asJson(area) }, { style: "AsJSON" }],
  [
    { in: "querystring", ...asJson(object({ x: integer }, ["x"])) },
    { in: "Query", name: "", style: "AsJSON" },
  ],
  [{ in: "header", schema: list(string), explode: true }, { join: "," }],
  [{ in: "header", schema: area }, { join: "," }],
  [{ in: "header", schema: area, explode: true }, { join: undefined }],
  [{ in: "cookie", schema: list(string) }, { join: undefined }],
  [
    { in: "cookie", schema: area, style: "cookie", explode: false },
    { style: "Verbatim", join: "," },
  ],
])("the parameter %j is declared as %j", (parameter, declared) => {
  const { source } = listWith({ name: "color", required: true, ...parameter });
  expect(source.read.params).toMatchObject([{ from: "color", ...declared }]);
});

test.each([
  [{ style: "label", schema: string }, ".{color}", []],
  [{ style: "matrix", schema: string }, ";color={color}", []],
  [{ schema: list(string) }, "{color}", [{ in: "Path", join: "," }]],
  [{ style: "matrix", explode: true, schema: list(string) }, ";color={color}", [{ style: "Matrix", join: undefined }]],
  [{ style: "matrix", explode: true, schema: area }, ";{color}", [{ style: "Matrix", join: undefined }]],
])("the path parameter %j stands as %s", (parameter, placeholder, params) => {
  const parameters = [{ name: "color", in: "path", ...parameter }];
  const paths = { "/paints/{color}/stock": { get: operation(undefined, object({ tins: integer }), { parameters }) } };
  expect(modelOf(document(paths)).dataSources[0].read).toMatchObject({ path: `/paints/${placeholder}/stock`, params });
});

test("every member of a filter is an input, and an object of which nothing is said is no filter", () => {
  const filter = object({ id: { ...string, readOnly: true }, created_at: object({ after: string }) });
  const { source } = listWith(
    { name: "filter", in: "query", style: "deepObject", schema: filter },
    { name: "sort", in: "query", schema: { type: "object" } },
  );
  const owner = { attributes: source.arguments };
  expect(source.arguments.map(({ name }) => name)).toEqual(["filter"]);
  expect(["filter.id", "filter.created_at.after"].map((path) => summary(owner, path))).toEqual([
    "String Optional",
    "String Optional",
  ]);
});

test.each([
  [
    asJson(object({ page: integer, limit: integer })),
    { param: "page", sizeParam: "limit", within: { name: "pager" }, bareStart: true },
  ],
  [asJson(object({ paging: object({ offset: integer }) })), { param: "paging/offset", within: { style: "AsJSON" } }],
  [
    { explode: false, schema: object({ page: integer }) },
    { param: "page", within: { join: "," } },
  ],
  [
    { style: "deepObject", schema: object({ page: integer, pageSize: integer }) },
    { param: "pager[page]", sizeParam: "pager[pageSize]" },
  ],
])("the paging is found in %j, which then needs no argument", (parameter, paging) => {
  const { source, resource } = listWith({ name: "pager", in: "query", required: true, ...parameter });
  expect(source).toMatchObject({ read: { paging }, arguments: [] });
  expect(resource.lists).toMatchObject([{ paging }]);
});

describe("a required parameter with a default", () => {
  const tier = { name: "tier", in: "query", required: true, schema: { ...string, default: "plain" } };
  const onCreate = (parameter: object, settings?: object) =>
    things((paths) => Object.assign(paths["/things"].post, { parameters: [parameter] }), settings).resource;

  test("is an optional attribute, and says why", () => {
    const resource = onCreate(tier);
    expect(summary(resource, "tier")).toBe("String Optional CreateOnly URLOnly NeverRead");
    expect(resource.create[0].params).toMatchObject([{ from: "tier", default: "plain" }]);
    expect(resource.decisions).toContainEqual(
      expect.objectContaining({ attribute: "?query:tier", setting: "required", value: false }),
    );
  });

  test("follows the settings", () => {
    expect(find(onCreate(tier, { fields: { tier: { required: true } } }), "tier").is).toContain("Required");
    expect(onCreate(tier, { fields: { tier: { exclude: true } } }).create[0].params).toEqual([
      { in: "Query", name: "tier", value: "plain" },
    ]);
  });

  test.each([
    { name: "api-version" },
    { name: "Shop-Version", in: "header" },
    { schema: { ...string, enum: ["plain"], default: "plain" } },
  ])("is a constant where there is no choice: %j", (other) => {
    expect(onCreate({ ...tier, ...other }).create[0].params).toMatchObject([{ value: "plain" }]);
  });

  test("does not cut short a list that has no pages", () => {
    const { source } = listWith({ ...tier, name: "limit", schema: { ...integer, default: 10, maximum: 500 } });
    expect(source.read.paging).toMatchObject({ sizeParam: "limit", size: 500 });
    expect(source.read.params).toEqual([{ in: "Query", name: "limit", from: "limit" }]);
  });

  test("scopes the list as it does the read", () => {
    const { resource } = things((paths) => {
      for (const item of Object.values(paths)) Object.assign(item as object, { parameters: [tier] });
    });
    expect(resource.lists[0].params).toMatchObject([{ from: "tier", default: "plain" }]);
  });
});

describe("a form", () => {
  const fields = { title: string, tags: list(string), box: area, extra: { type: "object" } };
  const fieldsWith = (encoding?: object) =>
    things((paths) => {
      const content = { "application/x-www-form-urlencoded": { schema: object(fields), encoding } };
      paths["/things"].post.requestBody = { content };
    }).resource.create[0].fields?.map(({ name, style, join }) => [name, style ?? join]);

  test("has a free-form object as JSON, unless the API reads brackets", () => {
    expect(fieldsWith()).toEqual([["extra", "Stringified"]]);
    expect(fieldsWith({ box: { style: "deepObject" }, tags: { explode: true } })).toEqual([["box", "Deep"]]);
  });

  test("of Swagger 2.0 joins a list by its collectionFormat", () => {
    const formats = { a: undefined, b: "ssv", c: "tsv", d: "pipes", e: "multi" };
    const parameters = Object.entries(formats).map(([name, collectionFormat]) => ({
      name,
      in: "formData",
      ...list(string),
      collectionFormat,
    }));
    const responses = { 200: { description: "", schema: thing } };
    const paths = {
      "/things": { post: { parameters, responses } },
      "/things/{id}": { get: { responses }, delete: { responses } },
    };
    const [{ create }] = modelOf({ swagger: "2.0", info: { title: "Shop", version: "1" }, paths }).resources;
    expect(create[0].fields.map(({ name, join }) => name + join)).toEqual(["a,", "b ", "c\t", "d|"]);
  });
});

test("a closed, empty body is no attribute, and carries none", () => {
  const requestBody = asJson({ type: "object", additionalProperties: false });
  const removal = things((paths) => Object.assign(paths["/things/{id}"].delete, { requestBody })).resource.delete;
  expect(removal.body).toBeUndefined();
  const { resource } = things((paths) => Object.assign(paths["/things"].post, { requestBody }));
  expect(resource.attributes.map(({ name }) => name)).not.toContain("body");
  expect(find(resource, "title").is).toContain("UpdateOnly");
});

test.each([
  [["application/json; charset=utf-8"], undefined],
  [["application/hal+json", "application/json"], undefined],
  [["application/xml", "application/vnd.shop.v2+json"], "application/vnd.shop.v2+json"],
  [["application/json; version=2"], "application/json; version=2"],
])("a read that answers in %j accepts %s", (types, accept) => {
  const { resource } = things((paths) => {
    paths["/things/{id}"].get.responses[200].content = Object.fromEntries(types.map((one) => [one, { schema: thing }]));
  });
  expect(resource.read.params.find(({ name }) => name === "Accept")?.value).toBe(accept);
  expect(resource.delete.params[0]?.value).toBe(accept && `${accept}, application/json;q=0.9`);
});
