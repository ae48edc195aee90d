import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { fieldSchema } from "../../src/config/config-schema.js";
import { decide, parseConfig } from "../../src/decide/index.js";
import { discover } from "../../src/discover/index.js";
import { loadSpec, readSpec } from "../../src/load/index.js";
import { buildModel } from "../../src/model/index.js";
import { descend } from "../../src/model/tree.js";
import { specs } from "./graphs.js";
import {
  boolean,
  collection,
  document,
  integer,
  list,
  modelOf,
  object,
  operation,
  ref,
  string,
  summary,
  widget,
} from "./specs.js";

const HEAD = "version: 1\nspec: openapi.json\nprovider: { name: shop, namespace: acme, module: example.com/shop }\n";
function modelWith(spec, yaml = "") {
  const file = parseConfig(HEAD + yaml, "tfsmith.yaml");
  return buildModel(decide(spec, discover(spec), file, undefined, undefined, { isStable: true }));
}

const said = (description, schema = string) => ({ ...schema, description });
const ofFields = ({ decisions }) => decisions.filter(({ attribute }) => attribute !== undefined);
const on = (owner, id, name) => owner.decisions.find(({ attribute, setting }) => attribute === id && setting === name);
const attributesOf = (owner) => descend([...(owner.arguments ?? []), ...owner.attributes]);

const Server = object({
  id: string,
  created_at: string,
  updated_at: string,
  etag: string,
  zone: said("The zone. It cannot be changed after creation."),
  engine: string,
  key: string,
  password: said("If omitted, the password is cleared."),
  pin: { ...string, writeOnly: true },
  pem: { ...string, format: "password" },
  database_url: string,
  uri: string,
  seed: said("This value is never returned."),
  env: said("Variables, which may be secrets.", { type: "object", additionalProperties: string }),
  labels: { type: "object", additionalProperties: string },
  rules: list(object({ name: string, when: string })),
  routes: list(string),
  tags: { ...list(string), uniqueItems: true },
  size: { ...said("Use plan."), deprecated: true },
  plan: string,
  expires: said("A Unix timestamp.", integer),
  parent: ref("Server"),
  usage: object({ bytes: { ...integer, readOnly: true } }),
});
const hook = { config: { type: "object" }, title: string };
const VARIED = document(
  {
    ...collection("/servers", { create: ref("Server"), update: ref("Server"), read: ref("Server") }),
    ...collection("/hooks", {
      create: object({ ...hook, FullName: string, server_id: string, events: list(string), quota: string }),
      update: object({ ...hook, fullName: string, events: string }),
      read: object({
        ...hook,
        id: string,
        full_name: string,
        server: ref("Server"),
        backup: ref("Server"),
        quota: list(string),
      }),
    }),
    ...collection("/tokens", {
      create: object({ value: string, send_invite: boolean, generate_notes: boolean, skip_tls_verify: boolean }),
      read: object({ id: string }),
      created: object({ id: string, join_link: string }),
    }),
    "/invites": {
      post: operation(object({ email: string }), ref("Invite"), {
        parameters: [{ name: "region", in: "query", required: true, schema: string }],
      }),
    },
    "/invites/{token}": { get: operation(undefined, ref("Invite")), delete: operation() },
    "/invites/{token}/visits": { get: operation(undefined, list(object({ id: string }))) },
  },
  { Server, Invite: object({ token: string, email: string, url: string }) },
);

const SAMPLES = ["flags/openapi.yaml", "mailroom/swagger.json", "uptime/openapi.yaml"];
const specOf = async (name) =>
  name === "a varied spec" ? readSpec(VARIED) : (await loadSpec(join(import.meta.dirname, "../../samples", name))).spec;

function checkRecords({ resources, dataSources, ephemerals, actions }) {
  for (const owner of [...resources, ...dataSources, ...ephemerals, ...actions]) {
    const decisions = ofFields(owner);
    const ids = attributesOf(owner).map(({ id }) => id);
    expect(new Set(decisions.map(({ attribute, setting }) => `${attribute} ${setting}`)).size).toBe(decisions.length);
    for (const { attribute, setting, value, by, inferred } of decisions) {
      expect(fieldSchema.parse({ [setting]: value })).toEqual({ [setting]: value });
      expect(ids).toContain(attribute);
      if (by !== "rule") continue;
      expect(inferred).toMatchObject({ value, rule: expect.stringMatching(/^[a-z]+(-[a-z]+)*$/) });
      expect(inferred.pointer).toMatch(/\//);
      expect(inferred.evidence).not.toMatch(/^[A-Z][a-z]|undefined|\.$/);
    }
  }
}

/** A key that is picked from an embedded object is one place, however it is divided. */
function behaviourOf({ schemas: _schemas, attributes: _attributes, elem, readAs, pick, ...attribute }) {
  return { ...attribute, readAt: [...(readAs ?? attribute.wire), ...(pick ?? elem?.pick ?? [])], of: elem?.type };
}

describe.each([...SAMPLES, "a varied spec"])("the decisions for %s", (name) => {
  test("name real settings and attributes, once each", async () => {
    checkRecords(modelWith(await specOf(name)));
  });

  test("give the same attributes when they are written into tfsmith.yaml", async () => {
    const spec = await specOf(name);
    const before = modelWith(spec);
    const resources = {};
    for (const resource of before.resources) {
      const fields = {};
      for (const { attribute, setting, value } of ofFields(resource)) {
        const path = attributesOf(resource)
          .find(({ id }) => id === attribute)
          .path.join(".");
        fields[path] = { ...fields[path], [setting]: value };
      }
      resources[resource.key] = { fields };
    }
    const after = modelWith(spec, `resources: ${JSON.stringify(resources)}`);
    const behaviour = (model) => model.resources.map((one) => attributesOf(one).map(behaviourOf));
    expect(behaviour(after)).toEqual(behaviour(before));
    const authors = (model) => model.resources.flatMap(ofFields).map(({ by }) => by);
    expect(authors(after)).toEqual(authors(before).fill("config"));
  });
});

test("any schema graph gives decisions that name real settings", { timeout: 60_000 }, () => {
  fc.assert(
    fc.property(specs, (source) => checkRecords(modelOf(source))),
    { seed: 1, numRuns: 100 },
  );
});

describe("a rule", () => {
  const { resources, dataSources } = modelOf(VARIED);
  const owner = (name) => [...resources, ...dataSources].find((one) => one.name === name);

  test.each([
    ["server", "pem", "sensitive", true, "password-format", "stated", 'its format is "password"'],
    ["server", "password", "sensitive", true, "secret-name", "guess", 'the name "password" suggests a secret'],
    ["server", "env", "sensitive", true, "described-secret", "likely", 'its description mentions "secrets"'],
    ["server", "pin", "sensitive", true, "write-only-key", "likely", "it is writeOnly"],
    ["server", "database_url", "sensitive", true, "connection-string", "guess", "a connection string"],
    ["server", "uri", "sensitive", true, "address-with-password", "guess", 'the "password" beside it'],
    ["server", "parent", "sensitive", true, "holds-secret", "guess", '"database_url" inside it'],
    ["server", "key", "sensitive", false, "doubtful-secret", "guess", "the spec does not say"],
    ["server", "zone", "immutable", true, "described-immutable", "likely", '"It cannot be changed after creation"'],
    ["server", "engine", "immutable", false, "doubtful-replace", "guess", "the create and the update share"],
    ["server", "created_at", "output", true, "server-set", "guess", "shares its schema with the response"],
    ["server", "etag", "output", true, "lock-token", "guess", "concurrent updates"],
    ["server", "usage", "output", true, "only-outputs", "likely", "every field inside it"],
    ["server", "updated_at", "volatile", true, "moving-output", "guess", "the last change"],
    ["server", "seed", "rewritten", true, "described-unreturned", "likely", '"never returned"'],
    ["server", "password", "cleared_if_omitted", true, "described-omission", "likely", '"If omitted, the password'],
    ["server", "rules", "collection", "ordered", "list-order", "guess", 'the name "rules"'],
    ["server", "tags", "collection", "set", "unique-items", "stated", "uniqueItems"],
    ["server", "rules", "key", "name", "list-key", "guess", 'an argument called "name"'],
    ["server", "labels", "additive", true, "shared-map", "guess", "others add keys"],
    ["server", "plan", "only_if_configured", true, "overlapping-fields", "likely", 'the deprecated "size"'],
    ["server", "expires", "time_format", "epoch_seconds", "time-format", "likely", "Unix time"],
    ["hook", "config", "sensitive", true, "hook-config", "guess", "signing secret"],
    [
      "hook",
      "events",
      "immutable",
      true,
      "update-takes-other-kind",
      "likely",
      "takes a single value, and the attribute is a list",
    ],
    ["hook", "quota", "never_read", true, "read-as-other-kind", "likely", "a response holds a list"],
    ["hook", "FullName", "read_as", "full_name", "same-field", "likely", "another spelling"],
    ["hook", "FullName", "update_as", "fullName", "same-field", "likely", "in the update"],
    ["hook", "server_id", "read_as", "server.id", "embedded-key", "guess", 'an object in "server"'],
    ["hook", "backup", "expand", false, "embedded-object", "likely", "has its own path in the API"],
    ["token", "value", "sensitive", true, "value-of-secret", "guess", 'the "value" of "token"'],
    ["token", "join_link", "sensitive", true, "address-from-create", "guess", "only the create returns it"],
    ["token", "send_invite", "create_option", true, "create-option", "guess", "how to create the object"],
    ["token", "generate_notes", "create_option", true, "possible-create-option", "guess", "something to do once"],
    ["token", "skip_tls_verify", "create_option", false, "lasting-switch", "guess", "from then on"],
    ["invite", "?query:region", "create_option", false, "shaping-parameter", "guess", "no update does"],
    ["invite", "token", "sensitive", true, "secret-key", "guess", 'the name "token"'],
    ["invite", "url", "sensitive", true, "address-with-secret-key", "guess", 'the secret key "token"'],
    ["invite_visits", "{token}", "sensitive", true, "copy-of-secret", "likely", "it holds invite.token"],
  ])("says why %s.%s has %s: %s", (name, id, setting, value, rule, confidence, evidence) => {
    expect(on(owner(name), id, setting)).toMatchObject({
      value,
      by: "rule",
      inferred: { rule, confidence, evidence: expect.stringContaining(evidence) },
    });
  });

  test("points at the place in the spec", () => {
    expect(on(owner("server"), "zone", "immutable").inferred.pointer).toBe(
      "#/components/schemas/Server/properties/zone",
    );
  });

  test("leaves no record where it does not fire, or where a later step undoes it", () => {
    const resource = widget({ create: { token: { ...string, enum: ["x"], format: "password" } }, required: ["token"] });
    expect(summary(resource, "token")).toBe("String Constant CreateOnly");
    expect(ofFields(resource)).toEqual([]);
  });

  test("names what else it weighed", () => {
    const create = { steps: { ...list(string), uniqueItems: true }, env: list(object({ key: string, name: string })) };
    const resource = widget({ create });
    expect(on(resource, "steps", "collection").inferred).toMatchObject({
      value: "ordered",
      considered: [{ value: "set" }],
    });
    expect(on(resource, "env", "key").inferred).toMatchObject({ value: "key", considered: [{ value: "name" }] });
  });
});

describe("a setting", () => {
  const fields = {
    api_token: string,
    plan: { ...string, "x-tfsmith-immutable": true },
    size: { ...string, "x-terraform-sensitive": true },
    zone: said("Immutable. Where it runs."),
    note: string,
    steps: list(string),
    old: string,
    fresh: string,
    spec: object({ color: string }),
  };
  const schemas = {
    Input: object(fields),
    Widget: object({ id: string, ...fields }),
    Row: object({ id: string, ...fields }),
  };
  const paths = collection("/widgets", { create: ref("Input"), update: ref("Input"), read: ref("Widget") });
  paths["/widgets"].get = operation(undefined, list(ref("Row")));
  const model = modelWith(
    readSpec(document(paths, schemas)),
    `resources:
  widget:
    fields:
      api_token: { sensitive: false }
      note:
        sensitive: true # assumed
      old: { exclude: true }
      fresh: { min_version: beta }
      spec: { flatten: true, immutable: true }
fields:
  "**": { collection: set }
observed:
  widget:
    fields:
      api_token: { rewritten: true }
      note: { sensitive: false }
    server: { resets: [size] }
`,
  );
  const [resource] = model.resources;

  test.each([
    ["api_token", "sensitive", false, "config", "tfsmith.yaml:7: resources.widget.fields.api_token.sensitive"],
    ["note", "sensitive", true, "assumed", "tfsmith.yaml:9:"],
    ["old", "exclude", true, "config", "tfsmith.yaml:10:"],
    ["fresh", "exclude", true, "config", "fresh.min_version"],
    ["spec", "flatten", true, "config", "tfsmith.yaml:12:"],
    ["spec/color", "immutable", true, "config", "spec.immutable"],
    ["steps", "collection", "set", "config", "tfsmith.yaml:14:"],
    ["api_token", "rewritten", true, "probe", "observed.widget.fields.api_token.rewritten"],
    ["size", "cleared_if_omitted", true, "probe", "observed.widget.server.resets"],
    ["plan", "immutable", true, "extension", "/plan/x-tfsmith-immutable"],
    ["size", "sensitive", true, "extension", "/size/x-terraform-sensitive"],
    ["zone", "immutable", true, "extension", "/zone/description"],
  ])("of %s, %s: %s, is by %s", (id, setting, value, by, where) => {
    expect(on(resource, id, setting)).toMatchObject({ value, by, where: expect.stringContaining(where) });
  });

  test("keeps what the rule said that it overrules", () => {
    expect(on(resource, "api_token", "sensitive").inferred).toMatchObject({ rule: "secret-name", value: true });
    expect(on(resource, "steps", "collection").inferred).toMatchObject({ rule: "list-order", value: "ordered" });
  });

  test("in a pattern is recorded only for the fields that it suits", () => {
    const reached = ofFields(resource).filter(({ setting }) => setting === "collection");
    expect(reached.map(({ attribute }) => attribute)).toEqual(["steps"]);
  });

  test("that a list takes from its resource keeps its author", () => {
    const source = model.dataSources.find(({ items }) => items);
    expect(on(source, "note", "sensitive")).toMatchObject({ value: true, by: "assumed" });
  });

  test("that cannot show a copy of a secret is not recorded as if it had", () => {
    const settings = { data_sources: { invite_visits: { fields: { token: { sensitive: false } } } } };
    const source = modelOf(VARIED, settings).dataSources.find(({ name }) => name === "invite_visits");
    expect(source.arguments[0].is.has("Sensitive")).toBe(true);
    expect(on(source, "{token}", "sensitive")).toMatchObject({
      value: true,
      by: "rule",
      inferred: { rule: "copy-of-secret" },
    });
  });
});
