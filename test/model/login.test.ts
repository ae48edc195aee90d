import { expect, test } from "vitest";
import { readSpec } from "../../src/load/index.js";
import { authOf } from "../../src/model/provider/auth.js";
import { crud, documentOf, string } from "../discover/api.js";
import { modelOf } from "./specs.js";

const bearer = { type: "http", scheme: "bearer" };

function taking(name: string, securitySchemes: object = { bearer }) {
  const operations = Object.entries(crud("/widgets")).map(([id, one]) => [
    id,
    { ...one, query: { [`${name}!`]: string } },
  ]);
  return documentOf(Object.fromEntries(operations), { components: { securitySchemes } });
}

const settingsOf = (auth) => auth.map(({ setting }) => setting);

test.each([
  ["api_key", { bearer }, ["token", "api_key"], []],
  ["api_key", { bearer, key: { type: "apiKey", in: "query", name: "api_key" } }, ["token", "api_key"], []],
  ["project_key", { bearer }, ["token"], ["project_key"]],
])("the parameter %s beside %j gives the arguments %j and the attributes %j", (name, schemes, settings, attributes) => {
  const { auth, resources } = modelOf(taking(name, schemes));
  expect(settingsOf(auth)).toEqual(settings);
  expect(resources[0].attributes.filter(({ id }) => id.startsWith("?")).map(({ name }) => name)).toEqual(attributes);
});

test.each([[["token"]], [["token", "api_key"]]])("a release with the arguments %j keeps to them", (released) => {
  const provider = { name: "shop", namespace: "acme", module: "shop" };
  expect(settingsOf(authOf(readSpec(taking("api_key")), provider, new Set(released)))).toEqual(released);
});
