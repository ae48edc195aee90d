import { expect, test, vi } from "vitest";
import { parse, stringify } from "yaml";
import { crud, documentOf, string } from "../discover/api.js";
import { workspace } from "./harness.js";

vi.setConfig({ testTimeout: 180_000 });

const taking = (parameters) =>
  Object.fromEntries(Object.entries(crud("/widgets")).map(([id, one]) => [id, { ...one, ...parameters }]));

test.each([
  [crud("/widgets"), [{ type: "bearer" }], "token"],
  [
    taking({ header: { "X-Api-Key!": string, "Idempotency-Key": string } }),
    [{ type: "api_key", in: "header", name: "X-Api-Key" }],
    "api_key",
  ],
  [
    taking({ query: { "accessKey!": string, "secretKey!": string, pageToken: string } }),
    ["accessKey", "secretKey"].map((name) => ({ type: "api_key", in: "query", name })),
    "secret_key",
  ],
  [
    { ...crud("/widgets"), "POST /oauth2/token": {} },
    [{ type: "oauth2", token_url: "/v1/oauth2/token" }, { type: "bearer" }],
    "client_secret",
  ],
])("with no security scheme, --yes takes the login that the spec hints at (%#)", async (operations, auth, argument) => {
  const { run, read } = workspace(documentOf(operations, { servers: [{ url: "https://acme.test/v1" }] }));
  expect((await run("init api.json --out p --name acme --yes --no-build")).exitCode).toBe(0);
  expect(parse(read("p/tfsmith.yaml")).provider.auth).toEqual(auth);
  expect(read("p/docs/index.md")).toContain(`- \`${argument}\` (String, Sensitive)`);
  expect(read("p/docs/resources/widget.md")).not.toMatch(/(api|access|secret)_key/);
});

test("the login is an open question until it is set, and never for a project that was generated", async () => {
  const { run, read, put } = workspace(documentOf(crud("/widgets")));
  const asked = await run("init api.json --out p --name acme --no-build", { all: true });
  expect([asked.exitCode, asked.all]).toEqual([3, expect.stringContaining("[login]")]);

  const config = parse(read("p/tfsmith.yaml"));
  put("p/tfsmith.yaml", stringify({ ...config, provider: { ...config.provider, auth: [] } }));
  expect((await run("generate --dir p --no-build")).exitCode).toBe(0);
  expect(read("p/docs/index.md")).not.toContain("`token`");

  put("p/tfsmith.yaml", stringify(config));
  expect((await run("generate --dir p --no-build")).exitCode).toBe(0);
  expect(read("p/docs/index.md")).toMatch(/`token`[\s\S]*`password`/);
});
