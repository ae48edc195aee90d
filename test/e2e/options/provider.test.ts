// The options that concern the provider as a whole, or more than one object.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { afterAll, beforeAll, beforeEach, expect, test } from "vitest";
import { documentOf, integer, list, object, string } from "../../discover/api.js";
import { buildProvider, type FakeApi, type Provider, startFakeApi, Workspace } from "../../support/index.js";

const fields = { title: string, code: string };
const shown = object({ id: string, shelf: string, ...fields });
const collection = (path: string) => ({
  [`POST ${path}`]: { takes: object(fields), gives: shown },
  [`GET ${path}`]: { gives: list(shown) },
  [`GET ${path}/{id}`]: { gives: shown },
  [`DELETE ${path}/{id}`]: { status: 204 },
});
const PATHS = {
  crate: "/sites/{site}/crates",
  pallet: "/sites/{site}/pallets",
  drum: "/sites/{site}/drums",
  ledger: "/ledgers",
  truck: "/trucks",
};
const SPEC = documentOf({
  ...Object.assign({}, ...Object.values(PATHS).map(collection)),
  "POST /audit-reports": { takes: object(fields), gives: shown },
  "GET /audit-reports/{id}": { gives: shown },
  "GET /banner": { gives: object({ text: string }) },
  "PUT /banner": { takes: object({ text: string }) },
  "DELETE /banner": { status: 204 },
  "GET /weather": { gives: object({ now: object({ temp: integer }), place: string }) },
  "GET /whoami": { gives: object({ login: string }) },
});
const OVERLAY = JSON.stringify({
  overlay: "1.0.0",
  info: { title: "Mends", version: "1" },
  actions: [{ target: "$.paths['/ledgers'].post", update: { deprecated: true } }],
});

let provider: Provider;
let server: FakeApi;
beforeAll(async () => {
  const config = readFileSync(join(import.meta.dirname, "depot.yaml"), "utf8");
  provider = await buildProvider({ name: "depot", spec: SPEC, config, files: { "overlay.yaml": OVERLAY } });
  const rows = Object.entries(PATHS).map(([name, path]) => ({
    name,
    create: `POST ${path}`,
    list: `GET ${path}`,
    read: `GET ${path}/{id}`,
    delete: `DELETE ${path}/{id}`,
  }));
  server = await startFakeApi({
    basePath: "/base",
    objects: [...rows, { name: "banner", singleton: true, read: "GET /banner", update: "PUT /banner" }],
    routes: {
      "GET /weather": () => ({ body: { now: { temp: 21 }, place: "yard" } }),
      "GET /whoami": () => ({ body: { login: "ann" } }),
      "POST /token": () => ({ body: { access_token: "issued", token_type: "bearer" } }),
    },
  });
});
beforeEach(() => server.reset());
afterAll(() => server?.close());

const open = (env = {}) => new Workspace("tofu", provider, { endpoint: server.url, env });
const page = (path: string) => readFileSync(join(provider.dir, "docs", path), "utf8");
const CRATE = 'resource "depot_site_crate" "it" {}\n';

test("only, exclude, objects, fields, overlays and the settings of data sources shape the schema", async () => {
  const { resource_schemas: resources, data_source_schemas: sources } = await open().schema();
  expect(Object.keys(resources)).toEqual([
    "depot_audit_report",
    "depot_banner",
    "depot_ledger",
    "depot_site_crate",
    "depot_site_pallet",
  ]);
  expect(resources.depot_site_crate.block.attributes.code.sensitive).toBe(true);
  expect(page("resources/ledger.md")).toContain("Deprecated");
  expect(Object.keys(sources)).toContain("depot_site_pallets");
  expect(Object.keys(sources)).not.toContain("depot_site_crates");
  expect(page("index.md")).toContain("Runs our depots.");
  expect(page("data-sources/forecast.md")).toContain("What the sky will do.");

  const workspace = open();
  const { warnings } = await workspace.apply('data "depot_forecast" "it" {}');
  expect(warnings[0].text).toContain("Look out of the window.");
  expect(workspace.state("data.depot_forecast.it").temperature).toBe(21);
});

test("the default endpoint, constant headers, shared parameters and keys reach the server", async () => {
  const block = `provider "depot" {\n${["header", "query", "cookie"].map((place) => `${place}_key = "${place}-secret"\n`).join("")}}`;
  const workspace = open({ DEPOT_ENDPOINT: undefined, DEPOT_PORT: new URL(server.url).port }).write(
    block,
    "provider.tf",
  );
  await workspace.apply(`${CRATE}resource "depot_site_pallet" "it" {\nsite = "south"\n}`);
  expect(server.writes().sort()).toEqual(["POST /sites/north/crates", "POST /sites/south/pallets"]);
  expect(server.requests()[0]).toMatchObject({
    query: { key: "query-secret" },
    headers: { "x-client": "depot", "x-key": "key header-secret", cookie: "session=cookie-secret" },
  });
});

test.each([
  [{ DEPOT_USERNAME: "ann", DEPOT_PASSWORD: "pw" }, `Basic ${btoa("ann:pw")}`, []],
  [{ DEPOT_CLIENT_ID: "id", DEPOT_CLIENT_SECRET: "secret" }, "Bearer issued", ["depots"]],
])("a scheme that the spec omits works with %o", async (env, authorization, scopes) => {
  await open(env).apply(CRATE);
  expect(server.requests("POST /sites/north/crates")[0].headers.authorization).toBe(authorization);
  expect(server.requests("POST /token").map(({ body }) => body.scope)).toEqual(scopes);
});

test("two resources that share a mutex never overlap, and others do", async () => {
  const [active, most] = [new Map(), new Map()];
  const slowly = async ({ params: { site } }, next) => {
    for (const key of [site, "all"]) {
      active.set(key, (active.get(key) ?? 0) + 1);
      most.set(key, Math.max(most.get(key) ?? 0, active.get(key)));
    }
    await sleep(100);
    for (const key of [site, "all"]) active.set(key, active.get(key) - 1);
    return next();
  };
  server.inject("POST /sites/{site}/{kind}", slowly, 100);
  const many = (type: string) => `resource "depot_site_${type}" "it" {\ncount = 4\nsite = "s\${count.index % 2}"\n}\n`;
  await open().apply(many("crate") + many("pallet"));
  expect(Object.fromEntries(most)).toEqual({ s0: 1, s1: 1, all: 2 });
});

test("retry_statuses repeats a call, and gone and credential_check decide what is deleted", async () => {
  server.inject("POST /sites/north/crates", { status: 423 });
  const workspace = open();
  await workspace.apply(CRATE);
  server.inject("GET /sites/north/crates/{id}", { status: 400 });
  server.inject("GET /sites/north/crates", { status: 404 });
  expect((await workspace.plan()).actions).toEqual({ "depot_site_crate.it": "create" });
  expect(server.requests("GET /whoami")).toHaveLength(1);
  server.objects("crate").one().shelf = "bin";
  expect((await workspace.plan()).actions).toEqual({ "depot_site_crate.it": "create" });
});

test("adopt_existing takes over the object that a create answers with, and nothing else does", async () => {
  for (const type of ["crate", "pallet"]) {
    server.inject(
      `POST /sites/north/${type}s`,
      await server.api("POST", `/sites/north/${type}s`, {}).then(({ body }) => ({ body })),
    );
  }
  const workspace = open();
  const { errors } = await workspace.apply(`${CRATE}resource "depot_site_pallet" "it" {}`, { fails: true });
  expect(errors).toMatchObject([{ text: expect.stringContaining("import depot_site_crate.NAME 'north/crate-1'") }]);
  expect(Object.keys(workspace.instances())).toEqual(["depot_site_pallet.it"]);
});

test("on_destroy refuses, or resets a singleton", async () => {
  server.objects("banner").add({ text: "Welcome" });
  const workspace = open();
  await workspace.apply('resource "depot_ledger" "it" {}\nresource "depot_banner" "it" {\ntext = "Closed"\n}');
  expect((await workspace.destroy({ fails: true })).errors[0].text).toContain("cannot delete this object");
  await workspace.destroy({ args: ["-target=depot_banner.it"] });
  expect(server.objects("banner").one().text).toBe("Welcome");
  expect(server.objects("ledger").all()).toHaveLength(1);
});
