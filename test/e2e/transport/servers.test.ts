// A provider with several servers and kinds of credential. The "production" server is one more on loopback.
import { createHash } from "node:crypto";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, beforeEach, expect, test } from "vitest";
import { crud, documentOf, object, string } from "../../discover/api.js";
import {
  buildProvider,
  CLIS,
  type FakeApi,
  type Provider,
  type Request,
  scratchFolder,
  startFakeApi,
  tfsmith,
  Workspace,
} from "../../support/index.js";

const each = (path: string, more: object) =>
  Object.fromEntries(Object.entries(crud(path)).map(([id, one]) => [id, { ...one, ...more }]));
const row = (name: string, path: string) => ({
  name,
  keyType: "number" as const,
  create: `POST ${path}`,
  list: `GET ${path}`,
  read: `GET ${path}/{id}`,
  delete: `DELETE ${path}/{id}`,
});
const resource = (type: string) => `resource "yard_${type}" "it" {\nname = "a"\n}\n`;
const md5 = (...parts: string[]) => createHash("md5").update(parts.join(":")).digest("hex");

function hasDigest({ method, url, headers }: Request): boolean {
  const sent = Object.fromEntries(
    [...(headers.authorization ?? "").matchAll(/(\w+)="?([^",]*)/g)].map((pair) => pair.slice(1)),
  );
  return (
    sent.response ===
    md5(md5("ann", "vault", "plum"), "n1", sent.nc, sent.cnonce, "auth", md5(method, url.pathname + url.search))
  );
}

let provider: Provider;
let [main, production, sandbox]: FakeApi[] = [];
let issued: number;
beforeAll(async () => {
  const challenge = { status: 401, headers: { "www-authenticate": 'Digest realm="vault", nonce="n1", qop="auth"' } };
  const guarded = (request: Request, next) => (hasDigest(request) ? next() : challenge);
  main = await startFakeApi({
    objects: [row("tub", "/v1/tubs"), row("safe", "/vault/safes")],
    routes: {
      ...Object.fromEntries(Object.keys(crud("/vault/safes")).map((route) => [route, guarded])),
      "GET /v1/prices": () => ({ body: { currency: "EUR" } }),
      "POST /v1/refresh": ({ body }) =>
        body.refresh_token === `refresh-${issued}`
          ? { body: { access_token: `access-${++issued}`, refresh_token: `refresh-${issued}` } }
          : { status: 400, body: { error: "invalid_grant" } },
    },
  });
  production = await startFakeApi({ objects: [row("bin", "/bins")] });
  sandbox = await startFakeApi({ objects: [row("bin", "/bins")] });
  const servers = [{ url: "http://127.0.0.1:{port}", name: "files", variables: { port: { default: "1" } } }];
  const spec = documentOf(
    {
      ...crud("/tubs"),
      ...crud("/safes"),
      ...each("/bins", { servers, security: [] }),
      "GET /prices": { gives: object({ currency: string }) },
    },
    {
      servers: [{ url: "http://127.0.0.1:1/v1" }],
      security: [{ token: [] }],
      components: { securitySchemes: { token: { type: "http", scheme: "bearer" } } },
    },
  );
  provider = await buildProvider({
    name: "yard",
    spec,
    config: readFileSync(join(import.meta.dirname, "servers.yaml"), "utf8"),
  });
});
beforeEach(() => {
  issued = 0;
  for (const server of [main, production, sandbox]) server.reset();
});
afterAll(() => Promise.all([main, production, sandbox].map((server) => server?.close())));

const open = (env: Record<string, string>, cli = "tofu") =>
  new Workspace(cli, provider, {
    endpoint: `${main.url}/v1`,
    env: { YARD_PORT: new URL(production.url).port, ...env },
  });
const credentialsAt = (server: FakeApi, route?: string) => [
  ...new Set(server.requests(route).map(({ headers }) => headers.authorization)),
];

test("each call goes to its own server, with its own credentials", async () => {
  const workspace = open({ YARD_TOKEN: "main-token", YARD_USERNAME: "ann", YARD_PASSWORD: "plum" });
  const config = ["tub", "bin", "safe"].map(resource).join("");
  expect((await workspace.plan(config, { fails: true })).errors[0].text).toContain("YARD_FILES_ENDPOINT");

  workspace.env.YARD_FILES_ENDPOINT = sandbox.url;
  await workspace.apply();
  await workspace.destroy();
  expect(main.writes()).toEqual(expect.arrayContaining(["DELETE /v1/tubs/1", "DELETE /vault/safes/1"]));
  expect(sandbox.writes()).toEqual(["POST /bins", "DELETE /bins/1"]);
  expect([credentialsAt(main, "POST /v1/tubs"), credentialsAt(sandbox)]).toEqual([["Bearer main-token"], [undefined]]);
  expect(production.requests()).toEqual([]);
});

test("verify keeps every server on the mock", async () => {
  const env = { YARD_PORT: new URL(production.url).port, YARD_FILES_ENDPOINT: production.url };
  const { exitCode, all } = await tfsmith(["verify", "--dir", provider.dir, "--only", "bin", "--only", "safe"], {
    env,
  });
  expect(exitCode, all).toBe(0);
  expect(production.requests()).toEqual([]);
});

test("a rotating refresh token lasts from plan to apply and to the next run, in the user's cache folder", async () => {
  const home = scratchFolder("home");
  const folders = { HOME: home, XDG_CACHE_HOME: home, LocalAppData: home };
  const workspace = open({
    ...folders,
    YARD_REFRESH_TOKEN_CACHE: "",
    YARD_CLIENT_ID: "id",
    YARD_REFRESH_TOKEN: "refresh-0",
  });
  await workspace.apply(`${resource("tub")}data "yard_prices" "all" {}`);
  await workspace.expectEmptyPlan();
  expect(issued).toBeGreaterThan(2);
  const [file] = readdirSync(home, { recursive: true, encoding: "utf8" }).filter((path) =>
    /terraform-provider-yard.*\.json$/.test(path),
  );
  expect(readFileSync(join(home, file), "utf8")).toContain(`"refresh-${issued}"`);
  if (process.platform !== "win32") expect(statSync(join(home, file)).mode & 0o777).toBe(0o600);
});

test.each(CLIS)("a create is planned while the provider's settings are unknown, on %s", async (cli) => {
  const block = `resource "terraform_data" "url" {\ninput = "${main.url}/v1"\n}\nprovider "yard" {\nendpoint = terraform_data.url.output\n}\n`;
  await open({}, cli).apply(block + resource("tub"));
  expect(main.writes()).toEqual(["POST /v1/tubs"]);
});
