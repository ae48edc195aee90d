import fc from "fast-check";
import { expect, test } from "vitest";
import { boolean, crud, discoveryOf, integer, list, newThing, object, string, thing } from "./api.js";

const namesOf = ({ objects, dataSources }) => [...objects, ...dataSources].map(({ name }) => name);
const page = (more) => object({ items: list(thing), ...more });

test.each([
  [
    { page: integer, per_page: { ...integer, maximum: 50 } },
    page({ total: integer }),
    { by: "page", parameter: "page", size: { parameter: "per_page", value: 50 }, total: ["total"] },
  ],
  [
    { pageable: object({ page: { ...integer, minimum: 0 }, size: integer }) },
    object({ content: list(thing), last: boolean }),
    { by: "page", parameter: "page", fromZero: true, size: { parameter: "size", value: 100 } },
  ],
  [
    { skip: integer, limit: integer },
    list(thing),
    { by: "offset", parameter: "skip", size: { parameter: "limit", value: 100 } },
  ],
  [
    { pageToken: string },
    page({ nextPageToken: string }),
    { by: "cursor", parameter: "pageToken", next: ["nextPageToken"] },
  ],
  [{ offset: string }, page({ offset: string }), { by: "cursor", parameter: "offset", next: ["offset"] }],
  [{}, page({ links: object({ next: string }) }), { by: "next-link", next: ["links", "next"] }],
  [{ limit: integer }, list(thing), undefined],
])("paging by %j", (query, gives, expected) => {
  const [dataSource] = discoveryOf({ "GET /things": { query, gives } }).dataSources;
  expect(dataSource.isList).toBe(true);
  expect(dataSource.read.paging).toEqual(expected);
});

test("a list knows its object, and what is only read is a data source", () => {
  const { dataSources } = discoveryOf({
    ...crud("/teams/{id}/labels", "label"),
    "GET /regions/{id}": { gives: object({ id: string, zones: list(string) }) },
  });
  expect(dataSources).toMatchObject([
    { name: "region", isList: false, identifiers: [{ name: "id", role: "key", returned: ["id"] }] },
    { name: "team_labels", isList: true, of: "POST /teams/{id}/labels", identifiers: [{ name: "team_id" }] },
  ]);
});

test.each([
  [
    ["/api/v2/policies", "/api/v2/statuses", "/api/v2/metadata"],
    ["metadata", "policy", "status", "metadata_list", "policies", "statuses"],
  ],
  [
    ["/accounts/{a}/keys", "/accounts/{a}/queues", "/accounts/{a}/SSHKeys"],
    ["key", "queue", "ssh_key", "keys", "queues", "ssh_keys"],
  ],
  [
    ["/teams/{t}/hooks", "/orgs/{o}/teams/{t}/hooks"],
    ["org_team_hook", "team_hook", "org_team_hooks", "team_hooks"],
  ],
  [["/api-products/{p}/product-versions"], ["api_product_version", "api_product_versions"]],
])("names for %j", (collections, names) => {
  expect(namesOf(discoveryOf(Object.assign({}, ...collections.map((path) => crud(path)))))).toEqual(names);
});

test("any paths give valid names, each once", () => {
  const segment = fc.constantFrom(
    "things",
    "thing",
    "v1",
    "{}",
    "2fa",
    "größe",
    "__proto__",
    "id",
    "new",
    "data",
    "-",
    "日本",
  );
  const path = fc
    .array(segment, { minLength: 1, maxLength: 4 })
    .map((parts) => `/${parts.map((part, at) => part.replace("{}", `{p${at}}`)).join("/")}`);
  const property = fc.property(fc.array(path, { maxLength: 6 }), (paths) => {
    const names = namesOf(discoveryOf(Object.assign({}, ...paths.map((each) => crud(each)))));
    expect(new Set(names).size).toBe(names.length);
    for (const name of names) expect(name).toMatch(/^[a-z][a-z0-9]*(_[a-z0-9]+)*$/);
  });
  fc.assert(property, { seed: 1, numRuns: 60 });
});

test("paths that all collapse to one give no object, and a note", () => {
  const { objects, notes, dataSources } = discoveryOf({
    "POST /v1/{parent}/things": { takes: newThing, gives: thing },
    "GET /v1/{name}": { gives: thing },
    "PUT /v1/{name}": { takes: newThing },
    "DELETE /v1/{name}": {},
  });
  expect(objects).toEqual([]);
  expect(notes).toEqual([expect.stringMatching(/share the path \/v1\/\{name\}.*spelled out/)]);
  expect(dataSources[0].identifiers).toMatchObject([{ name: "name", spansSegments: true }]);
});

test("unrelated APIs get a note, and one API none", () => {
  expect(discoveryOf({ ...crud("/billing/v1/plans"), ...crud("/dns/v2/zones") }).notes).toEqual([
    expect.stringContaining("2 separate APIs (/billing, /dns)"),
  ]);
  expect(discoveryOf({ ...crud("/v1/plans"), ...crud("/v2/zones") }).notes).toEqual([]);
});

test.each([
  [{ "GET /me": { gives: thing }, ...crud("/things") }, "GET /me"],
  [{ "GET /me": { gives: thing, security: [] }, ...crud("/things") }, "GET /things"],
  [{ "GET /version": { gives: thing }, ...crud("/teams/{team}/things") }, undefined],
])("the credential check of spec %#", (operations, expected) => {
  const secured = {
    security: [{ token: [] }],
    components: { securitySchemes: { token: { type: "http", scheme: "bearer" } } },
  };
  expect(discoveryOf(operations, secured).credentialCheck?.id).toBe(expected);
});
