import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeEach, describe, expect, test } from "vitest";
import { CLIS, type Request, scratchFolder } from "../../support/index.js";
import { resource, useShop } from "./shop.js";

/** From each Authorization header that the server takes to the number of calls that it is still good for. */
let valid: Map<string, number>;
const isPublic = ({ path }: Request) => path.startsWith("/oauth") || path.startsWith("/.well-known");

const shop = useShop({
  auth(request) {
    const left = valid.get(request.headers.authorization) ?? 0;
    valid.set(request.headers.authorization, left - 1);
    return isPublic(request) || left > 0;
  },
  routes: {
    "GET /.well-known/openid-configuration": ({ url }) => ({
      body: { issuer: url.origin, token_endpoint: `${url.origin}/oauth/discovered` },
    }),
    "POST /oauth/{endpoint}": () => {
      const access_token = `issued-token-${valid.size}`;
      valid.set(`Bearer ${access_token}`, 3);
      return { body: { access_token, token_type: "bearer", expires_in: 3600 } };
    },
  },
});
beforeEach(() => {
  valid = new Map([["Bearer right-token", 1000]]);
});

const CLIENT = { SHOP_CLIENT_ID: "client", SHOP_CLIENT_SECRET: "planted-client-secret" };

describe("OAuth2", () => {
  test("an apply outlives its token", async () => {
    await shop.open("terraform", CLIENT).apply(resource("widget", "count = 4"), { args: ["-parallelism=1"] });
    expect(shop.server.objects("widget").all()).toHaveLength(4);
    expect(shop.server.requests("POST /oauth/token").length).toBeGreaterThan(2);
  });

  test.each([
    [
      { SHOP_SCOPES: "a b", SHOP_AUDIENCE: "shop" },
      { grant_type: "client_credentials", scope: "a b", audience: "shop" },
    ],
    [
      { SHOP_USERNAME: "ann", SHOP_PASSWORD: "pw" },
      { grant_type: "password", username: "ann", password: "pw" },
    ],
    [{ SHOP_REFRESH_TOKEN: "again" }, { grant_type: "refresh_token", refresh_token: "again" }],
  ])("asks a discovered endpoint for a token with %o", async (env, sent) => {
    await shop.open("tofu", { ...CLIENT, ...env, SHOP_DISCOVERY_URL: shop.server.url }).apply(resource("widget"));
    expect(shop.server.requests("POST /oauth/discovered")[0].body).toMatchObject(sent);
  });
});

test("a token is read from a file", async () => {
  const file = join(scratchFolder("token"), "token");
  writeFileSync(file, "right-token\n");
  await shop.open("terraform", { SHOP_TOKEN_FILE: file }).apply(resource("widget"));
  expect(shop.server.objects("widget").all()).toHaveLength(1);
});

test("a wrong token leaves the state whole", async () => {
  const workspace = shop.open("terraform", { SHOP_TOKEN: "right-token" });
  await workspace.apply(resource("widget") + resource("tag"));
  const before = workspace.instances();
  for (const command of ["apply", "destroy"]) {
    expect((await workspace.run([command, "-auto-approve"], { SHOP_TOKEN: "wrong-token" })).output).toContain("401");
  }
  expect(workspace.instances()).toEqual(before);
});

test.each(CLIS)("no planted secret shows at the most verbose log level, through failures, on %s", async (cli) => {
  const planted = {
    token: "planted-token/+=",
    header: "planted-header",
    password: 'planted "pass" & word',
    api_key: "planted-api-key",
  };
  valid.set(`Bearer ${planted.token}`, 1000);
  const echo =
    (status: number, headers = {}) =>
    ({ text, headers: sent }: Request) => ({
      status,
      headers,
      body: { message: `cannot take ${text} from ${sent.authorization} and ${sent["x-team"]}`, sent },
    });
  const workspace = shop.open(cli, {
    TF_LOG: "trace",
    SHOP_TOKEN: planted.token,
    SHOP_HEADERS: JSON.stringify({ "X-Team": planted.header }),
    SHOP_MAX_RETRIES: "1",
    TF_VAR_password: planted.password,
  });
  const config = (name: string) =>
    `variable "password" {}\n${resource("widget", `name = "${name}"\npassword = var.password`)}`;
  let output = "";
  const run = async (exitCode: number, args = ["apply", "-auto-approve"], env = {}, where = workspace) => {
    const result = await where.run(args, env);
    expect(result.exitCode, result.stdout).toBe(exitCode);
    output += result.output;
  };

  workspace.write(config("a"));
  shop.server.inject("POST /widgets", echo(422));
  await run(1);
  shop.server.inject("POST /widgets", echo(307, { location: `/nowhere?p=${encodeURIComponent(planted.password)}` }));
  await run(1);
  await run(0);
  shop.server.objects("widget").one().api_key = planted.api_key;
  workspace.write(config("b"));
  shop.server.inject("PATCH /widgets/{id}", echo(500), 2);
  await run(1);
  shop.server.inject("GET /widgets/{id}", { text: `{"api_key": "${planted.api_key}", ` }, 1);
  await run(1);
  await run(0, ["import", "shop_widget.it", "widget-1"], {}, workspace.fresh().write(config("a")));
  shop.server.inject("POST /oauth/token", echo(400), 10);
  await run(1, ["plan"], { SHOP_TOKEN: "", ...CLIENT });

  expect(output).toMatch(/POST.*\/widgets/);
  expect(output).toContain("cannot take");
  expect(output.match(/.{0,120}planted.{0,40}/g)).toBeNull();
  expect(output).not.toContain(btoa(`client:${CLIENT.SHOP_CLIENT_SECRET}`));
});
