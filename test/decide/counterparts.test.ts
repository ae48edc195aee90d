import { expect, test } from "vitest";
import { stringify } from "yaml";
import { modelOf } from "../../src/commands/pipeline.js";
import { parseConfig } from "../../src/decide/index.js";
import { discover } from "../../src/discover/index.js";
import { crud, object, specOf, string, thing } from "../discover/api.js";

const under = (prefix: string, key = "id") => ({
  ...crud(`${prefix}/kilns`, key),
  ...crud(`${prefix}/moulds`),
  [`PUT ${prefix}/kilns/{${key}}`]: { takes: object({ name: string }, "name"), gives: thing },
  [`POST ${prefix}/kilns/{${key}}/paint`]: { takes: object({ color: string }), gives: thing },
  [`POST ${prefix}/kilns/{${key}}/fire`]: { status: 204 },
});

function build(stable, beta, { provider = {}, ...settings }) {
  const identity = { name: "shop", namespace: "acme", module: "example.com/shop", ...provider };
  const file = parseConfig(stringify({ version: 1, spec: "a.json", provider: identity, ...settings }), "tfsmith.yaml");
  const model = modelOf(stable, discover(stable), file, undefined, { spec: beta, discovery: discover(beta) });
  return [model, model.beta];
}
const kilnOf = ({ resources }) => resources.find(({ key }) => key === "kiln");

test.each([
  ["/v1", "/v1beta1", "/v1"],
  ["/v1", "/v1beta1", "/v1beta1"],
  ["/api/v1", "/api/beta", "/api/v1"],
  ["/api", "/api/preview", "/api"],
  ["", "/next", ""],
  ["/v2", "/labs", "/v2"],
])("with %j and %j, settings may name the operations under %j", (ours, theirs, written) => {
  const job = { poll: `${written}/tasks/{ticket}`, status: "state", done: ["done"] };
  const key = written === theirs ? "{kiln}" : "{id}";
  const models = build(specOf(under(ours)), specOf(under(theirs, "kiln")), {
    provider: { credential_check: `GET ${written}/moulds` },
    actions: { fire: `POST ${written}/kilns/${key}/fire` },
    operations: { [`POST ${written}/kilns/${key}/cool`]: { like: `POST ${written}/kilns/${key}/fire` } },
    resources: {
      kiln: {
        update: { operation: `PUT ${written}/kilns/${key}`, job },
        field_updates: { [`POST ${written}/kilns/${key}/paint`]: {} },
      },
    },
  });
  for (const [at, prefix] of [ours, theirs].entries()) {
    const { update } = kilnOf(models[at]);
    expect(update.map(({ method, path }) => `${method} ${path}`)).toEqual(
      [`PUT ${prefix}/kilns/{id}`, `POST ${prefix}/kilns/{id}/paint`].map((id) =>
        expect.stringMatching(`^${id.replace("{id}", "\\{\\w+\\}")}$`),
      ),
    );
    expect(JSON.stringify(update[0].job)).toContain(`"${prefix}/tasks/{ticket}"`);
    expect([models[at].check.path, models[at].actions.length]).toEqual([`${prefix}/moulds`, 1]);
    expect(models[at].spec.operations.map(({ id }) => id)).toContain(`POST ${prefix}/kilns/${key}/cool`);
  }
});

test("each version goes with its own beta", () => {
  const both = (one: string, other: string) => specOf({ ...under(other), ...under(one) });
  const models = build(both("/v1", "/v2"), both("/v1beta1", "/v2beta1"), {
    actions: { fire: "POST /v1/kilns/{id}/fire" },
  });
  expect(models[1].actions[0].create[0].path).toMatch(/^\/v1beta1\//);
});

test("a setting that names an operation of the beta spec alone holds for the beta provider alone", () => {
  const { "PUT /v1/kilns/{id}": _put, "POST /v1/kilns/{id}/fire": _fire, ...fewer } = under("/v1");
  const models = build(specOf(fewer), specOf(under("/v1beta1")), {
    actions: { fire: "POST /v1beta1/kilns/{id}/fire" },
    resources: { kiln: { update: "PUT /v1beta1/kilns/{id}" } },
  });
  expect(models.map((model) => [kilnOf(model).update[0].method, model.actions.length])).toEqual([
    ["PATCH", 0],
    ["PUT", 1],
  ]);
});

test("a wrong operation is reported as it is written, with its line", () => {
  const attempt = (kiln) => () => build(specOf(under("/v1")), specOf(under("/v1beta1")), { resources: { kiln } });
  expect(attempt({ update: "PUT /v1/kiln/{id}" })).toThrow(/^tfsmith.yaml:9: .*no operation "PUT \/v1\/kiln\/\{id\}"/);
  expect(attempt({ field_updates: { "POST /v1/kilns/{id}/paint": { wrap: "nowhere" } } })).toThrow(
    /^tfsmith.yaml:10: resources.kiln.field_updates.POST \/v1\/kilns/,
  );
});

test("a stated endpoint takes the version of the beta spec's server", () => {
  const at = (version: string) => specOf(under(""), { servers: [{ url: `https://api.example/${version}` }] });
  const endpoints = (endpoint: string) =>
    build(at("v1"), at("v1beta1"), { provider: { endpoint } }).map((one) => one.endpoint);
  expect(endpoints("https://eu.example/v1")).toEqual(["https://eu.example/v1", "https://eu.example/v1beta1"]);
  expect(endpoints("https://eu.example")).toEqual(["https://eu.example", "https://eu.example"]);
});

test("a word in the prefix is no part of a name in the beta provider", () => {
  const [stable, beta] = build(specOf(under("/clay/v1")), specOf(under("/clay/beta")), {}).map(
    ({ resources, dataSources }) => [...resources, ...dataSources].map(({ name }) => name),
  );
  expect([beta, beta.length]).toEqual([stable, 4]);
});
