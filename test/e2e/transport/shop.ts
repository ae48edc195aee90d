// One API for the tests in this folder, so that they share a binary.
import { afterAll, beforeAll, beforeEach } from "vitest";
import { documentOf, integer, list, object, string } from "../../discover/api.js";
import {
  type ApiTable,
  buildProvider,
  type Cli,
  type FakeApi,
  type Provider,
  startFakeApi,
  Workspace,
} from "../../support/index.js";

const output = (schema) => ({ ...schema, readOnly: true });
const gone = { status: 204 };

function collection(path: string, fields, { key = "id", shown = {}, create = {}, update = {}, remove = {} } = {}) {
  const read = object({ id: output(string), ...fields, ...shown });
  return {
    [`POST ${path}`]: { takes: object(fields), gives: read, status: 201, ...create },
    [`GET ${path}/{${key}}`]: { gives: read },
    [`PATCH ${path}/{${key}}`]: { takes: object(fields), gives: read, ...update },
    [`DELETE ${path}/{${key}}`]: { ...gone, ...remove },
  };
}

const named = { name: string };
const item = object({ id: output(string), name: string });
const action = object({
  id: integer,
  status: { enum: ["running", "success", "error"] },
  error: object({ message: string }),
});
const operation = object({ name: string, done: { type: "boolean" }, error: object({ message: string }), response: {} });
const paged = (name, query, gives) => ({ [`GET /${name}`]: { query, gives } });

const OPERATIONS = {
  "GET /me": { gives: object({ login: string }) },
  ...collection("/widgets", { name: string, size: integer, password: string }, { shown: { api_key: output(string) } }),
  "GET /widgets": { gives: list(item) },
  ...collection("/widgets/{widget_id}/parts", named),
  "GET /widgets/{widget_id}/settings": { gives: object({ theme: string }) },
  "PUT /widgets/{widget_id}/settings": { takes: object({ theme: string }) },
  ...collection("/orders", named, { create: { header: { "Idempotency-Key": string } } }),
  ...collection("/documents", named, { update: { header: { "If-Match": string } } }),
  ...collection("/records", { ...named, version: { ...integer, description: "For optimistic locking." } }),
  ...collection("/posts", named, { shown: { deleted_at: output({ ...string, format: "date-time", nullable: true }) } }),
  ...collection("/volumes", named, { shown: { status: output({ enum: ["creating", "available", "error"] }) } }),
  ...collection("/exports", named, {
    create: { status: 202, gives: undefined, headers: { Location: { schema: string } } },
  }),

  "POST /invites": {
    takes: object({ email: string, role: string, limits: object({ seats: integer }) }, "email"),
    gives: object({ id: integer }),
  },
  "GET /invites/{id}": { gives: object({ id: integer, role: string, limits: object({ seats: integer }) }) },
  "DELETE /invites/{id}": gone,
  "PUT /folders/{folder}/files/{name}": { takes: object({ text: string }) },
  "GET /folders/{folder}/files/{name}": { gives: object({ name: string, text: string }) },
  "DELETE /folders/{folder}/files/{name}": gone,
  "POST /tags": { takes: object(named), gives: item },
  "GET /tags": { query: { page: integer, limit: integer }, gives: list(item) },
  "DELETE /tags/{id}": gone,
  "PUT /folders/{folder}/readers/{user}": gone,
  "GET /folders/{folder}/readers/{user}": gone,
  "DELETE /folders/{folder}/readers/{user}": gone,
  "POST /audits": { takes: object({ ...named, kind: string }), gives: object({ ...item.properties, kind: string }) },
  "GET /audits/{id}": { gives: object({ ...item.properties, kind: string }) },
  "PATCH /audits/{id}": { takes: object(named), gives: item },

  "POST /servers": { takes: object(named), gives: object({ server: item, action }) },
  "GET /servers/{id}": { gives: object({ server: item }) },
  "DELETE /servers/{id}": { gives: object({ action }) },
  "GET /actions/{id}": { gives: object({ action }) },
  "POST /clusters": { query: { "clusterId!": string }, takes: object({ tier: string }), gives: operation },
  "GET /clusters/{clusterId}": { gives: object({ name: output(string), tier: string }) },
  "DELETE /clusters/{clusterId}": { gives: operation },
  "GET /operations/{operationId}": { gives: operation },

  ...paged("apples", { page: integer, per_page: integer }, list(item)),
  ...paged("beans", { offset: integer, limit: integer }, object({ items: list(item), total: integer })),
  ...paged("cherries", { cursor: string }, object({ items: list(item), next_cursor: string })),
  ...paged("dates", {}, object({ items: list(item), next: { ...string, format: "uri" } })),
  ...paged("figs", {}, list(item)),
};

const SPEC = documentOf(OPERATIONS, {
  security: [{ bearer: [] }, { basic: [] }, { oauth: [] }],
  components: {
    securitySchemes: {
      bearer: { type: "http", scheme: "bearer" },
      basic: { type: "http", scheme: "basic" },
      oauth: { type: "oauth2", flows: { clientCredentials: { tokenUrl: "/oauth/token", scopes: {} } } },
    },
  },
});

const routes = (path: string, key = "id") => ({
  create: `POST ${path}`,
  read: `GET ${path}/{${key}}`,
  update: `PATCH ${path}/{${key}}`,
  delete: `DELETE ${path}/{${key}}`,
});
const reader = "/folders/{folder}/readers/{user}";
const file = "/folders/{folder}/files/{name}";

const OBJECTS: ApiTable["objects"] = [
  { name: "widget", ...routes("/widgets", "w"), list: "GET /widgets", hidden: ["password"] },
  { name: "part", ...routes("/widgets/{w}/parts"), parent: "widget" },
  { name: "settings", singleton: true, read: "GET /widgets/{w}/settings", update: "PUT /widgets/{w}/settings" },
  ...["order", "document", "record", "post", "volume", "export", "audit"].map((name) => ({
    name,
    ...routes(`/${name}s`),
  })),
  { name: "invite", ...routes("/invites"), keyType: "number", hidden: ["email"] },
  {
    name: "file",
    create: `PUT ${file}`,
    update: `PUT ${file}`,
    read: `GET ${file}`,
    delete: `DELETE ${file}`,
    keys: { name: "name" },
  },
  {
    name: "reader",
    create: `PUT ${reader}`,
    read: `GET ${reader}`,
    delete: `DELETE ${reader}`,
    keys: { user: "user" },
  },
  {
    name: "tag",
    create: "POST /tags",
    list: "GET /tags",
    delete: "DELETE /tags/{id}",
    paging: { style: "page", size: 2 },
  },
  { name: "server", ...routes("/servers"), envelope: { response: "server" } },
  { name: "cluster", ...routes("/clusters", "c"), create: "POST /clusters?clusterId={c}", keys: { c: "name" } },
  { name: "apple", list: "GET /apples", keys: { id: "id" }, paging: { style: "page", size: 3, sizeParam: "per_page" } },
  { name: "bean", list: "GET /beans", keys: { id: "id" }, paging: { style: "offset", size: 3, total: "total" } },
  { name: "cherry", list: "GET /cherries", keys: { id: "id" }, paging: { style: "cursor", size: 3 } },
  { name: "date", list: "GET /dates", keys: { id: "id" }, paging: { style: "next-link", size: 3 } },
  { name: "fig", list: "GET /figs", keys: { id: "id" }, paging: { style: "link-header", size: 3 } },
];

export const resource = (type: string, body = 'name = "a"', name = "it") =>
  `resource "shop_${type}" "${name}" {\n${body}\n}\n`;

/** Builds the provider and starts its server, which is emptied before each test. */
export function useShop(table: Pick<ApiTable, "auth" | "routes"> = {}) {
  const shop = {
    provider: undefined as Provider,
    server: undefined as FakeApi,
    open: (cli: Cli = "terraform", env: Record<string, string> = {}) =>
      new Workspace(cli, shop.provider, { endpoint: shop.server.url, env }),
  };
  beforeAll(async () => {
    shop.provider = await buildProvider({ name: "shop", spec: SPEC });
    const me = { "GET /me": () => ({ body: { login: "ann" } }) };
    shop.server = await startFakeApi({ objects: OBJECTS, ...table, routes: { ...me, ...table.routes } });
  });
  beforeEach(() => shop.server.reset());
  afterAll(() => shop.server?.close());
  return shop;
}
