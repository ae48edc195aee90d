import { describe, expect, test } from "vitest";
import { modelOf } from "../../src/commands/pipeline.js";
import { compare, snapshotOf } from "../../src/compare/index.js";
import { parseConfig } from "../../src/decide/index.js";
import { discover } from "../../src/discover/index.js";
import { render } from "../../src/render/index.js";
import { crud, integer, object, specOf, thing } from "../discover/api.js";

const at = (...urls: string[]) => ({ servers: urls.map((url) => ({ url })) });
const takes = (...ids: string[]) => ({ security: ids.map((id) => (id ? { [id]: [] } : {})) });
const each = (path: string, more: object) =>
  Object.fromEntries(Object.entries(crud(path)).map(([id, one]) => [id, { ...one, ...more }]));
const bearer = { type: "http", scheme: "bearer" };
const SCHEMES = { main: bearer, login: { type: "http", scheme: "basic" } };

function modelWith(operations: object, rest: object = {}, provider: object = {}, more: object = {}) {
  const spec = specOf(operations, { ...at("https://api.a.test/v1"), ...rest });
  const config = {
    version: 1,
    spec: "api.json",
    provider: { name: "a", namespace: "a", module: "a.test/p", ...provider },
    ...more,
  };
  return modelOf(spec, discover(spec), parseConfig(JSON.stringify(config), "tfsmith.yaml"));
}

/** Tubs are usual, and bins have something of their own. */
const withBins = (own: object, rest = {}, provider = {}) =>
  modelWith({ ...crud("/tubs"), ...each("/bins", own) }, rest, provider);
const secured = (securitySchemes: object = SCHEMES) => ({ ...takes("main"), components: { securitySchemes } });
const routeOf = (model, path = "/bins") => {
  const { server, takes, open } = model.routes.find((one) => one.method === "POST" && one.path === path) ?? {
    takes: model.takes,
  };
  return { server, takes, open };
};

describe("an operation's servers", () => {
  test.each([
    [at("https://api.a.test/v1/"), undefined],
    [at("//API.a.test/v1"), undefined],
    [at("/v1"), undefined],
    [at("https://b.test", "https://api.a.test/v1"), undefined],
    [at("https://uploads.a.test"), { setting: "uploads_endpoint", url: "https://uploads.a.test" }],
    [at("http://files.a.test", "https://files.a.test"), { setting: "files_endpoint", url: "https://files.a.test" }],
    [at("https://api.a.example/v1"), { setting: "bins_endpoint", url: "https://api.a.example/v1" }],
    [at("https://api.a.test/v1beta"), { setting: "v1beta_endpoint", url: "/v1beta", beside: "/v1" }],
    [at("./annex"), { setting: "annex_endpoint", url: "/annex", beside: "/v1" }],
    [{ servers: [{ url: "https://b.test", name: "Cold Store" }] }, { setting: "cold_store_endpoint" }],
  ])("%j gives %j", (own, server) => {
    const model = withBins(own);
    expect(model.servers).toMatchObject(server ? [server] : []);
    expect([routeOf(model).server, routeOf(model, "/tubs").server]).toEqual([server?.setting, undefined]);
  });

  test("one that has only the default region can stay there", () => {
    const operations = { ...crud("/tubs"), ...crud("/vats"), ...each("/bins", at("https://global.a.test")) };
    const model = modelWith(operations, at("https://global.a.test", "https://eu.a.test"));
    expect(model.servers).toMatchObject([{ setting: "global_endpoint", url: "/" }]);
  });

  test("give the endpoint its default where the document has none", () => {
    const model = modelWith(each("/bins", at("https://b.test/v2")), { servers: undefined });
    expect([model.endpoint, model.servers]).toEqual(["https://b.test/v2", []]);
  });

  test.each([
    ["eu", "https://{region}.files.a.test", ["region"]],
    ["us", "https://{files_region}.files.a.test", ["region", "files_region"]],
  ])("share a variable only if it is the same: %s", (region, url, names) => {
    const server = (host: string, fallback: string) => ({
      servers: [{ url: host, variables: { region: { default: fallback } } }],
    });
    const model = withBins(server("https://{region}.files.a.test", region), server("https://{region}.a.test", "eu"));
    expect([model.servers[0].url, model.variables.map(({ name }) => name)]).toEqual([url, names]);
  });

  test("have no default once the maker has moved the endpoint, unless that is stated too", () => {
    const [own, endpoint] = [at("https://files.a.test"), "https://ours.test/v1"];
    expect(withBins(own, {}, { endpoint }).servers[0].url).toBeUndefined();
    const servers = { files_endpoint: "http://files.ours.test/" };
    expect(withBins(own, {}, { endpoint, servers })).toMatchObject({
      servers: [{ url: "http://files.ours.test" }],
      trustedUrls: ["http://files.ours.test"],
    });
  });

  test("add no argument for a resource that is left out", () => {
    const model = modelWith(
      { ...crud("/tubs"), ...each("/bins", at("https://files.a.test")) },
      {},
      {},
      { only: ["tub"] },
    );
    expect([model.servers, model.routes]).toEqual([[], []]);
  });

  test("are in the docs", () => {
    const index = render(withBins(at("https://files.a.test"))).find(({ path }) => path === "docs/index.md");
    expect(index.content).toMatch(/files_endpoint.*`GET \/bins`.*`https:\/\/files.a.test`.*A_FILES_ENDPOINT/);
  });

  test("a job is polled on the server that started it", () => {
    const task = object({ id: integer, status: { enum: ["running", "success", "error"] } });
    const own = at("https://files.a.test");
    const bins = each("/bins", own);
    const model = modelWith({
      ...crud("/tubs"),
      ...bins,
      "POST /bins": { ...bins["POST /bins"], gives: object({ bin: thing, task }) },
      "GET /tasks/{id}": { gives: task },
      "GET /storage/tasks/{id}": { gives: task, ...own },
    });
    expect(model.resources[0].create[0].job.poll).toBe("/storage/tasks/{id}");
    expect(model.routes).toContainEqual({ method: "GET", path: "/storage/tasks/{id}", server: "files_endpoint" });
  });
});

describe("an operation's security", () => {
  const abroad = at("https://files.a.test");
  test.each([
    [takes("login"), { takes: ["basic"] }],
    [takes("main", "login"), {}],
    [takes("", "login"), { takes: ["basic"] }],
    [takes("undefined_scheme"), {}],
    [takes(), { open: true }],
    [takes(""), { open: true }],
    [
      { ...takes(), ...abroad },
      { open: true, server: "files_endpoint" },
    ],
    [
      { ...takes("", "login"), ...abroad },
      { open: true, takes: ["basic"], server: "files_endpoint" },
    ],
  ])("%j gives %j", (own, route) => {
    expect(routeOf(withBins(own, secured()))).toEqual(route);
  });

  test("is not taken for empty where the spec is only silent, or contradicts it", () => {
    const components = { securitySchemes: SCHEMES };
    const silent = modelWith({ ...each("/tubs", takes("main")), ...crud("/bins") }, { components });
    const everywhere = modelWith(each("/bins", takes()), { components });
    const refusing = modelWith(
      {
        ...crud("/tubs"),
        "GET /prices": {
          ...takes(),
          responses: {
            200: { description: "", content: { "application/json": { schema: thing } } },
            401: { description: "" },
          },
        },
      },
      secured(),
    );
    expect(refusing.dataSources.map(({ name }) => name)).toContain("prices");
    for (const model of [silent, everywhere, refusing]) expect(model.routes.filter(({ open }) => open)).toEqual([]);
  });

  test("gives a token that stands in for no other an argument of its own", () => {
    const schemes = { main: bearer, modelAuth: bearer };
    const model = withBins({ ...takes("modelAuth"), ...abroad }, secured(schemes));
    expect(model.auth).toMatchObject([{ setting: "token" }, { setting: "model_token", reach: "OnlyWhereTaken" }]);
    expect(routeOf(model).takes).toEqual(["model_token"]);
    expect(withBins(takes("modelAuth", "main"), secured(schemes))).toMatchObject({
      auth: [{ setting: "token" }],
      routes: [],
    });
  });

  test("leaves a second factor, and a key that no operation lists, on every call", () => {
    const key = (name: string) => ({ type: "apiKey", in: "header", name });
    const model = withBins(
      takes("main", "sudo"),
      secured({ main: bearer, sudo: key("Sudo"), tenant: key("X-Tenant-Key") }),
    );
    expect([model.auth.map(({ reach }) => reach), model.routes]).toEqual([[undefined, "Everywhere", "Everywhere"], []]);
  });

  test("may be a digest", () => {
    expect(withBins({}, secured({ main: { type: "http", scheme: "Digest" } })).auth).toEqual([{ kind: "Digest" }]);
  });
});

describe("provider.routes", () => {
  test("overrules the spec, and the decision says so", () => {
    const routes = { "* /bins*": { server: "endpoint", credentials: [] }, "POST /bins": { credentials: ["token"] } };
    const model = withBins({ ...at("https://files.a.test"), ...takes("login") }, secured(), { routes });
    expect([model.servers, routeOf(model), model.routes.length]).toEqual([[], { takes: ["token"] }, 5]);
    expect(model.routeDecisions.get("POST /bins")).toMatchObject([
      { setting: "server", value: "endpoint", by: "config", inferred: { rule: "own-server", value: "files_endpoint" } },
      { setting: "credentials", value: ["token"], by: "config", inferred: { rule: "own-security", value: ["basic"] } },
    ]);
  });

  test.each([
    [{ routes: { "POST /bin": { credentials: [] } } }, /matches no operation.*POST \/bins/],
    [{ routes: { "POST /bins": { server: "annex" } } }, /has no "annex". It has: endpoint/],
    [{ routes: { "POST /bins": { credentials: ["main"] } } }, /has no "main". It has: token, basic/],
    [{ servers: { annex: "/annex" } }, /no operation goes there/],
    [{ servers: { token: "/annex" } }, /another meaning/],
    [{ servers: { annex: "annex.test" } }, /must be a URL/],
  ])("refuses %j", (provider, error) => {
    expect(() => withBins({}, secured(), provider)).toThrow(error);
  });
});

describe("OAuth2", () => {
  const flows = (more: object = {}) => ({
    clientCredentials: { tokenUrl: "/token", scopes: { all: "", tubs: "", bins: "" } },
    ...more,
  });
  const needs = (...ways: string[]) => ({ security: ways.map((way) => ({ main: way.split(" ") })) });
  const grantOf = (operations: object, more = {}, config = {}) =>
    modelWith(
      operations,
      secured({ main: { type: "oauth2", flows: flows(more) }, login: SCHEMES.login }),
      {},
      config,
    ).auth.find(({ kind }) => kind === "OAuth2");

  test.each([
    [["tubs"], ["bins audit"], undefined, ["audit", "bins", "tubs"]],
    [["tubs"], ["bins"], ["tub"], ["tubs"]],
    [["all", "tubs"], ["all", "bins"], undefined, ["all"]],
    [["all", "tubs"], ["all", "bins"], ["tub"], ["tubs"]],
    [["tubs", "all"], ["all"], undefined, ["all"]],
  ])("with tubs %j and bins %j, and only %j, asks for %j", (tubs, bins, only, scopes) => {
    const operations = { ...each("/tubs", needs(...tubs)), ...each("/bins", needs(...bins)) };
    const config = { only, provider: { name: "a", namespace: "a", module: "a.test/p", credential_check: "GET /tubs" } };
    expect(grantOf(operations, {}, config).scopes).toEqual(scopes);
  });

  test.each([
    [{ authorizationCode: { tokenUrl: "/token", refreshUrl: "/refresh" } }, "/refresh"],
    [{ authorizationCode: { tokenUrl: "/user-token" } }, "/user-token"],
    [{ authorizationCode: { tokenUrl: "/token" } }, undefined],
  ])("%j refreshes at %s", (more, refreshUrl) => {
    expect(grantOf(crud("/tubs"), more).refreshUrl).toBe(refreshUrl);
  });

  test("leaves the login to the calls that take nothing else, unless it has the password flow", () => {
    const operations = { ...crud("/tubs"), ...each("/bins", takes("login")) };
    expect([
      grantOf(operations).clientOnly,
      grantOf(operations, { password: { tokenUrl: "/token" } }).clientOnly,
    ]).toEqual([true, undefined]);
  });
});

describe("after a release", () => {
  const files = at("https://files.a.test");
  const changes = (released, now, keepRemoved = false) =>
    compare(now, released, { keepRemoved, accepted: new Set() }).changes.filter(
      ({ of, safety }) => of === "provider" && safety !== "step",
    );

  test("a call that moves to another server is breaking, unless the release knew no servers", () => {
    const released = snapshotOf(withBins({}));
    const moved = (was) => changes(was, withBins(files)).find(({ kind }) => kind === "server");
    expect(moved(released)).toMatchObject({
      breaking: true,
      text: expect.stringMatching(/files_endpoint.*GET \/bins/),
    });
    expect(moved({ ...released, runtime: undefined })).toMatchObject({ breaking: false, safety: "correction" });
    expect(changes(snapshotOf(withBins(files)), withBins(files))).toEqual([]);
    expect(changes(snapshotOf(withBins(files)), withBins(at("https://files.a.test/v2")))).toMatchObject([
      { kind: "default", breaking: true },
    ]);
  });

  test("a resource that has left the spec keeps its server", () => {
    const now = modelWith(crud("/tubs"));
    expect(changes(snapshotOf(withBins(files)), now, true)).toEqual([]);
    expect([routeOf(now).server, now.servers[0].url]).toEqual(["files_endpoint", "https://files.a.test"]);
  });
});
