import { expect, test } from "vitest";
import { explainResource } from "../../src/explain/objects.js";
import { importByName, namedBy } from "../../src/model/lookups.js";
import { lookupOf } from "../../src/model/views.js";
import { collection, document, integer, list, modelOf, object, operation, string } from "./specs.js";

const query = (name, schema = string, description = undefined) => ({ name, in: "query", schema, description });

/** A resource at this path with these fields, all of which its list shows unless `listed` says otherwise. */
function build(
  fields,
  { path = "/widgets", required = [], listed = fields, filters = [], more = {}, settings = {} } = {},
) {
  const read = object({ id: string, ...fields });
  const paths = collection(path, { create: object(fields, required), read });
  if (listed) paths[path].get = operation(undefined, list(object({ id: string, ...listed })), { parameters: filters });
  const model = modelOf(document({ ...paths, ...more }), settings);
  const resource = model.resources.find(({ create }) => create[0].operation === `POST ${path}`);
  return { model, resource, lookup: resource.lookup };
}

test.each([
  [
    "names, the most usual first",
    { title: string, slug: string, name: string, colour: string },
    {},
    ["name", "slug", "title"],
  ],
  ["a name after the object's noun", { widget_name: string, owner_name: string }, {}, ["widget_name"]],
  [
    "a person's login before the name",
    { name: string, email: string, login: string },
    { path: "/users" },
    ["login", "name", "email"],
  ],
  ["no login of anything else", { name: string, username: string }, {}, ["name"]],
  ["a client's own id", { name: string, clientId: string }, { path: "/clients" }, ["client_id", "name"]],
  ["no id of another object", { name: string, clientId: string }, { path: "/invoices" }, ["name"]],
  ["a key that the user chooses", { key: string }, { path: "/flags", required: ["key"] }, ["key"]],
  ["no key material", { title: string, key: string }, { path: "/keys", required: ["key"] }, ["title"]],
  ["what is described as unique", { plate: { ...string, description: "Must be unique." } }, {}, ["plate"]],
  [
    "a filter, but for a time",
    { model: string, start_date: string },
    { filters: [query("model"), query("start_date")] },
    ["model"],
  ],
  ["a name one level down", { spec: object({ name: string }), size: integer }, {}, ["spec.name"]],
  [
    "a required description, for want of a name",
    { description: string },
    { required: ["description"] },
    ["description"],
  ],
  ["only what the list shows", { name: string, slug: string }, { listed: { slug: string } }, ["slug"]],
  ["no secret", { name: { ...string, format: "password" } }, {}, undefined],
  ["no other id alone", { uuid: string }, {}, undefined],
  ["nothing without a list", { name: string }, { listed: false }, undefined],
])("the natural keys are %s", (_, fields, options, by) => {
  expect(build(fields, options).lookup?.by).toEqual(by);
});

test.each([
  ["its own", [query("q"), query("name")], "name"],
  ["one in brackets", [query("filter[name]")], "filter[name]"],
  [
    "one in an object",
    [{ ...query("filter", object({ name: object({ eq: string, contains: string }) })), style: "deepObject" }],
    "filter[name][eq]",
  ],
  ["a search for free text", [query("query")], "query"],
  ["no query language", [query("q", string, "In the format key:value.")], undefined],
  ["no other test than equality", [query("name__n")], undefined],
])("a name's filter is %s", (_, filters, name) => {
  expect(build({ name: string }, { filters }).lookup.lists[0].filters[0]?.name).toBe(name);
});

test("a name in a variant is an argument at the top", () => {
  const variants = {
    oneOf: [
      { title: "One", ...object({ name: string }, ["name"]) },
      { title: "Many", ...object({ names: list(string) }, ["names"]) },
    ],
  };
  const read = object({ id: string, name: string });
  const paths = collection("/widgets", { create: variants, read });
  paths["/widgets"].get = operation(undefined, list(read));
  const model = modelOf(document(paths));
  const [resource] = model.resources;
  expect(namedBy(resource)).toEqual(["name"]);
  expect(explainResource({ model }, resource).lookups).toEqual([["id"], ["name"]]);
});

test("a search, a read by name and a parent's field serve where the collection has no list", () => {
  const shown = object({ id: string, name: string });
  const searched = build(
    { name: string },
    { listed: false, more: { "/widgets/search": { get: operation(undefined, list(shown)) } } },
  );
  expect(searched.lookup.lists[0].list.path).toBe("/widgets/search");
  // A search may leave objects out, so it never shows that one is gone.
  expect(searched.resource.lists).toEqual([]);

  const more = { "/widgets/by-name/{text}": { get: operation(undefined, shown) } };
  expect(build({ name: string }, { listed: false, more }).lookup.reads[0].path).toBe("/widgets/by-name/{name}");

  const parent = { "/shelves/{shelf}": { get: operation(undefined, object({ id: string, widgets: list(shown) })) } };
  const { lookup } = build({ name: string }, { path: "/shelves/{shelf}/widgets", listed: false, more: parent });
  expect(lookup.lists[0].list).toMatchObject({ path: "/shelves/{shelf}", unwrap: ["widgets"] });
});

test("the parents stay required, and the key and what else finds the object are optional", () => {
  const path = "/shelves/{shelf}/widgets";
  const { model, resource } = build({ name: string, region: string, size: integer }, { path, required: ["region"] });
  expect(Object.fromEntries(lookupOf(resource).map(({ name, is }) => [name, [...is].join()]))).toEqual({
    shelf: "Required",
    id: "Optional",
    name: "Optional",
    region: "Optional",
    size: "Output",
  });
  expect(namedBy(resource)).toEqual(["shelf", "name"]);
  expect(importByName(resource)).toEqual(["{shelf}/name={name}"]);
  expect(explainResource({ model }, resource).lookups).toEqual([
    ["shelf", "id"],
    ["shelf", "name"],
  ]);
});

test.each([
  [{ lookup: false }, undefined],
  [{ list: false }, undefined],
  [{ lookup: { by: ["plate"] } }, ["plate"]],
  [{ lookup: { by: ["token", "name"] } }, ["name"]],
  [{ fields: { name: { sensitive: true } } }, undefined],
  [{ fields: { name: { name: "caption" } } }, ["caption"]],
])("with %j, they are %j", (widget, by) => {
  const { lookup } = build({ name: string, plate: string, token: string }, { settings: { resources: { widget } } });
  expect(lookup?.by).toEqual(by);
});
