import { expect, test } from "vitest";
import { modelOf } from "../../src/commands/pipeline.js";
import { parseConfig } from "../../src/decide/index.js";
import { discover } from "../../src/discover/index.js";
import { readSpec } from "../../src/load/index.js";
import { exposedDefaults } from "../../src/model/provider/endpoint.js";
import { render } from "../../src/render/index.js";
import { specOf } from "../cli/harness.js";

function modelWith(more: object, provider: object = {}) {
  const spec = readSpec({ ...specOf(["widget"]), ...more });
  const config = {
    version: 1,
    spec: "api.json",
    provider: { name: "acme", namespace: "a", module: "a.test/p", ...provider },
  };
  return modelOf(spec, discover(spec), parseConfig(JSON.stringify(config), "tfsmith.yaml"));
}

const servers = (...urls: string[]) => ({ servers: urls.map((url) => ({ url })) });
const scheme = (...offered: string[]) => ({
  servers: [{ url: "{scheme}://a.test", variables: { scheme: { default: "http", enum: offered } } }],
});
const swagger = (...schemes: string[]) => ({ openapi: undefined, swagger: "2.0", host: "a.test", schemes });

test.each([
  [servers("http://a.test/v1"), "http://a.test/v1", ["endpoint"]],
  [servers("http://localhost.a.test"), "http://localhost.a.test", ["endpoint"]],
  [servers("http://localhost:3000/v1"), "http://localhost:3000/v1", []],
  [servers("http://a.test", "https://b.test"), "https://b.test", []],
  [servers("http://a.test", "//b.test"), "https://b.test", []],
  [servers("/v1"), undefined, []],
  [swagger("http"), "http://a.test", ["endpoint"]],
  [swagger("http", "https"), "https://a.test", []],
  [scheme("http"), "{scheme}://a.test", ["endpoint"]],
  [scheme("http", "https"), "{scheme}://a.test", []],
])("%j gives the endpoint %s, and withholds credentials from %j", (more, endpoint, exposed) => {
  const model = modelWith(more);
  expect([model.endpoint, exposedDefaults(model)]).toEqual([endpoint, exposed]);
});

test("an issuer on another host counts by itself", () => {
  const flows = { clientCredentials: { tokenUrl: "http://id.test/token", scopes: {} } };
  const components = { ...specOf(["widget"]).components, securitySchemes: { oauth: { type: "oauth2", flows } } };
  expect(exposedDefaults(modelWith({ ...servers("https://a.test"), components }))).toEqual(["token_url"]);
});

test("the pages ask for an endpoint in the place of a plain one, unless tfsmith.yaml states it", () => {
  const textOf = (provider: object) =>
    render(modelWith(servers("http://a.test/v1"), provider))
      .filter(({ path }) => /^(docs\/index|examples\/provider|internal\/provider\/provider_gen)/.test(path))
      .map(({ content }) => content)
      .join();
  expect(textOf({})).toContain('endpoint = "https://acme.example.com/v1"');
  expect(textOf({})).not.toMatch(/Defaults to `http:|TrustedURLs/);
  expect(textOf({ endpoint: "http://a.test/v1/" })).toMatch(/TrustedURLs: +\[\]string\{"http:\/\/a.test\/v1"\}/);
});
