import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { withoutSecretKeys } from "../../src/model/rules/secrets.js";
import { hasIdentity, isListable } from "../../src/model/views.js";
import { collection, document, find, list, modelOf, object, operation, string, summary, widget } from "./specs.js";

const CASES = JSON.parse(readFileSync("templates/go/internal/runtime/secret/testdata/names.json", "utf8"));
const map = { type: "object", additionalProperties: string };
const isSensitive = (owner, path) => find(owner, path).is.has("Sensitive");
const everywhere = (fields, rest = {}) => widget({ create: fields, update: fields, read: fields, ...rest });

/** Whether an output with this name and schema is sensitive. */
function hides(name, schema = string) {
  const { attributes } = widget({ read: { [name]: schema } });
  return attributes.some(({ path, is }) => path[0] === name && is.has("Sensitive"));
}

describe("the runtime's cases hold for the fields of a spec", () => {
  test("names", () => {
    expect(CASES.secret.filter((name) => !hides(name))).toEqual([]);
    expect(CASES.plain.filter((name) => hides(name))).toEqual([]);
  });

  test("examples with a password", () => {
    expect(CASES.withPassword.filter((example) => !hides("address", { ...string, example }))).toEqual([]);
    expect(hides("address", { ...string, example: "https://example.test:8443/users/@me" })).toBe(false);
  });
});

test.each([
  ["database_url", undefined, true],
  ["target", "The primary connection string of the cluster.", true],
  ["broker_uri", "Where to connect, including the password.", true],
  ["host", "The host to put in a connection string.", false],
  ["html_url", "The page of the cluster.", false],
])("a connection string: %s, %s", (name, description, expected) => {
  expect(hides(name, { ...string, description })).toBe(expected);
});

test("an address that only the create tells is sensitive", () => {
  const paths = collection("/widgets", {
    create: object({ title: string }),
    read: object({ id: string, url: string }),
  });
  const told = { id: string, url: string, join_link: string, remark: string, access: object({ endpoint: string }) };
  paths["/widgets"].post = operation(object({ title: string }), object(told));
  const [made] = modelOf(document(paths)).resources;
  const hidden = ["url", "join_link", "remark", "access.endpoint"].filter((path) => isSensitive(made, path));
  expect(hidden).toEqual(["join_link", "access.endpoint"]);
});

describe("secret_values", () => {
  test.each([
    ["a map", map],
    ["a free-form value", {}],
    ["a map in a list's objects", list(object({ options: map }))],
  ])("comes with %s, input or output", (_, extra) => {
    expect(summary(everywhere({ extra }), "secret_values")).toMatch(/^Map Optional .*Sensitive Mirrored Managing$/);
    expect(find(widget({ read: { extra } }), "secret_values")).toBeDefined();
  });

  test("is left out where nothing has open keys, and gives way to the API's own name", () => {
    expect(find(everywhere({ names: list(string) }), "secret_values")).toBeUndefined();
    expect(summary(everywhere({ secret_values: map }), "secret_values_by_path")).toContain("Managing");
  });

  test("cannot reach into a set with no key, so a map there is sensitive", () => {
    const settings = { fields: { rules: { collection: "set" } } };
    const rules = (field) => ({ rules: list(object({ [field]: string, options: map }, [field])) });
    expect(isSensitive(everywhere(rules("size"), settings), "rules.options")).toBe(true);
    expect(isSensitive(everywhere(rules("name"), settings), "rules.options")).toBe(false);
  });

  test("is never needed by a made-up value", () => {
    const value = { host: "a", db: { password: "b" }, env: [{ name: "API_KEY", value: "c" }] };
    expect(withoutSecretKeys(value)).toEqual({ host: "a", db: {}, env: [{ name: "API_KEY" }] });
  });
});

test("the effective_ twin of a sensitive map is sensitive", () => {
  const fields = { labels: { sensitive: true } };
  expect(isSensitive(everywhere({ labels: map }, { fields }), "effective_labels")).toBe(true);
  expect(isSensitive(everywhere({ labels: map }), "effective_labels")).toBe(false);
});

describe("a key that is a secret", () => {
  function passes(code, settings?) {
    const pass = object({ code: { ...code, readOnly: true }, note: string, link: { ...string, readOnly: true } });
    const visit = object({ id: { ...string, readOnly: true }, place: string });
    const item = (read) => ({ get: operation(undefined, read), delete: operation() });
    const all = (one) => ({ get: operation(undefined, list(one)), post: operation(one, one) });
    const paths = {
      "/vouchers": all(pass),
      "/vouchers/{code}": item(pass),
      "/vouchers/{code}/visits": all(visit),
      "/vouchers/{code}/visits/{id}": item(visit),
    };
    const model = modelOf(document(paths), settings && { resources: { voucher: settings } });
    const [voucher, child] = model.resources;
    return { voucher, child, visits: model.dataSources.find(({ read }) => read.path.endsWith("/visits")) };
  }

  test("is sensitive wherever it is spelled out, and is no identity", () => {
    const { voucher, child, visits } = passes({ ...string, format: "password" }, { id_format: "v/{code}" });
    expect(["code", "id", "link", "note"].map((name) => isSensitive(voucher, name))).toEqual([true, true, true, false]);
    expect(isSensitive(child, child.keys[0])).toBe(true);
    expect(visits.arguments[0].is.has("Sensitive")).toBe(true);
    expect([voucher, child].flatMap((one) => [hasIdentity(one), isListable(one)])).not.toContain(true);
  });

  test("is not one without a reason, or when the settings say so", () => {
    expect(hasIdentity(passes(string).voucher)).toBe(true);
    const stated = passes({ ...string, format: "password" }, { fields: { code: { sensitive: false } } });
    expect(hasIdentity(stated.child)).toBe(true);
  });

  test("is not an access key that has a secret beside it", () => {
    const isHidden = (fields) => {
      const pair = object({ access_key: { ...string, readOnly: true }, note: string, ...fields });
      const item = { get: operation(undefined, pair), delete: operation() };
      const [resource] = modelOf(
        document({ "/grants": { post: operation(pair, pair) }, "/grants/{access_key}": item }),
      ).resources;
      return isSensitive(resource, "access_key");
    };
    expect([isHidden({}), isHidden({ secret_key: { ...string, readOnly: true } })]).toEqual([true, false]);
  });

  test("is not the name of a secret", () => {
    const secret = object({ value: string });
    const paths = {
      "/secrets/{secret}": { put: operation(secret, secret), get: operation(undefined, secret), delete: operation() },
    };
    expect(hasIdentity(modelOf(document(paths)).resources[0])).toBe(true);
  });
});
