import { describe, expect, test } from "vitest";
import { readSpec } from "../../src/load/index.js";
import { authOf } from "../../src/model/provider/auth.js";
import {
  boolean,
  collection,
  document,
  find,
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

const fields = {
  text: string,
  size: integer,
  disable_logs: boolean,
  tags: list(object({ label: string, colour: string })),
  ports: { type: "object", additionalProperties: object({ open: boolean }) },
  spec: object({ depth: integer }),
};
const configured = (settings) =>
  widget({ create: fields, update: fields, read: { ...fields, seen: string }, ...settings });

describe("field settings", () => {
  test.each([
    ["text", { required: true }, "String Required"],
    ["text", { output: true }, "String Output"],
    ["text", { immutable: true }, "String Optional Immutable"],
    ["text", { sensitive: true }, "String Optional Sensitive"],
    ["text", { never_read: true }, "String Optional NeverRead"],
    ["text", { url_only: true }, "String Optional URLOnly"],
    ["text", { send_empty: true }, "String Optional SendEmpty"],
    ["text", { send_empty: false }, "String Optional OmitEmpty"],
    ["text", { only_if_configured: true }, "String Optional OnlyIfConfigured"],
    ["text", { constant: "a" }, "String Constant"],
    ["text", { enum: ["a"], strict_enum: true }, "String Optional StrictEnum"],
    ["text", { type: "integer" }, "Integer Optional"],
    ["text", { exclude: true }, undefined],
    ["spec", { type: "json" }, "JSON Optional"],
    ["spec", { type: "dynamic" }, "Dynamic Optional"],
    ["tags", { collection: "set" }, "Set Optional"],
    ["tags", { collection: "ordered" }, "List Optional Ordered"],
    ["seen", { volatile: true }, "String Output Volatile"],
    ["seen", { output: false }, "String Optional"],
  ])("%s with %j", (name, settings, expected) => {
    expect(summary(configured({ fields: { [name]: settings } }), name)).toBe(expected);
  });

  test.each([
    ["text", { name: "words" }, "words", { wire: ["text"] }],
    ["text", { read_as: "seen", update_as: "a.b" }, "text", { readAs: ["seen"], updateAs: ["a", "b"] }],
    ["text", { compare: "case", default: "a", max: 3 }, "text", { compare: "IgnoreCase", default: "a", max: 3 }],
    [
      "text",
      { conflicts: ["size"], exactly_one_of: ["text", "spec"] },
      "text",
      { conflicts: ["size"], exactlyOneOf: ["spec"] },
    ],
    ["seen", { changes_with: ["size"] }, "seen", { changesWith: ["size"] }],
    ["size", { time_format: "epoch_seconds" }, "size", { type: "String", format: "EpochSeconds" }],
    ["disable_logs", { invert: true }, "enable_logs", { format: "Inverted", wire: ["disable_logs"] }],
    ["tags", { key: "label" }, "tags", { key: "label" }],
    ["ports", { keyed_by: "port" }, "ports", { type: "Set", format: "Keyed", key: "port" }],
    ["spec", { flatten: true }, "depth", { wire: ["spec", "depth"] }],
  ])("%s with %j", (name, settings, path, expected) => {
    expect(find(configured({ fields: { [name]: settings } }), path)).toMatchObject(expected);
  });

  test("a field that is read from another takes that one's place", () => {
    expect(find(configured({ fields: { text: { read_as: "seen" } } }), "seen")).toBeUndefined();
  });

  test.each([
    [{ text: { name: "count" } }, /fields.text.name: count cannot be/],
    [{ text: { name: "same" }, size: { name: "same" } }, /same is already the name of size/],
    [{ text: { conflicts: ["nothing"] } }, /no field "nothing"/],
  ])("%j is refused", (settings, message) => expect(() => configured({ fields: settings })).toThrow(message));
});

describe("resource settings", () => {
  test("templates follow a rename, and durations are read", () => {
    const settings = { mutex: "w/{text}", id_format: "widgets/{id}", timeouts: { create: "1h30m" } };
    const resource = configured({ fields: { text: { name: "words" } }, settings });
    expect(resource).toMatchObject({ mutex: "w/{words}", id: "widgets/{widget_id}", keys: ["widget_id"] });
    expect(resource.timeouts).toEqual({ create: 5_400_000 });
  });

  test("a field's own call carries that field alone", () => {
    const thing = object({ title: string, size: integer });
    const paths = collection("/widgets", {
      create: thing,
      update: object({ title: string }),
      read: object({ id: string }),
    });
    paths["/widgets/{id}/resize"] = { post: operation(object({ size: integer })) };
    const resources = { widget: { fields: { size: { update: "POST /widgets/{id}/resize" } } } };
    const [{ update }] = modelOf(document(paths), { resources }).resources;
    expect(update.map(({ method, only }) => [method, only])).toEqual([
      ["PATCH", undefined],
      ["POST", ["size"]],
    ]);
    resources.widget.immutable = true;
    expect(modelOf(document(paths), { resources }).resources[0].update).toMatchObject([{ only: ["size"] }]);
  });

  test("immutable leaves no update", () => {
    const resource = configured({ settings: { immutable: true } });
    expect([resource.update, summary(resource, "text")]).toEqual([[], "String Optional CreateOnly"]);
  });

  test("a step takes constants, parameters and a way of sending", () => {
    const update = { constants: { mode: "edit" }, query: { force: "1" }, sends: "merge_patch" };
    const resource = configured({ settings: { update } });
    expect(resource.update[0]).toMatchObject({
      body: "MergePatch",
      params: [{ in: "Query", name: "force", value: "1" }],
    });
    const constant = resource.attributes.find(({ is }) => is.has("Constant"));
    expect([constant.wire, constant.default, constant.is.has("UpdateOnly")]).toEqual([["mode"], "edit", true]);
  });
});

describe("the provider", () => {
  const thing = { create: object({ title: string }), read: object({ id: string, title: string }) };
  const paths = {
    ...collection("/projects/{project}/widgets", thing),
    ...collection("/projects/{project}/gears", thing),
  };

  test("shares a parent that most resources have, unless one of them manages it", () => {
    const model = modelOf(document(paths));
    expect(model.shared.map(({ name }) => name)).toEqual(["project"]);
    expect(summary(model.resources[0], "project")).toBe("String Optional URLOnly NeverRead Parent Shared");
    expect(modelOf(document({ ...paths, ...collection("/projects", thing) })).shared).toEqual([]);
  });

  test.each([
    [[{ url: "/api/v1" }], { basePath: "/api/v1" }],
    [
      [{ url: "https://{region}.example.com/", variables: { region: { default: "eu" } } }],
      { endpoint: "https://{region}.example.com", variables: [{ name: "region", default: "eu" }] },
    ],
  ])("takes its endpoint from %j", (servers, expected) =>
    expect(modelOf(document(paths, {}, { servers }))).toMatchObject(expected),
  );

  const key = (name, place = "header", description) => ({ type: "apiKey", in: place, name, description });
  test.each([
    [{}, [{ setting: "token", prefix: "Bearer " }, { kind: "Basic" }]],
    [
      { a: key("Authorization", "header", 'Must be prepended with "token".'), b: key("Sudo"), c: key("key", "query") },
      [{ setting: "token", prefix: "token " }, { setting: "sudo" }, { setting: "api_key", in: "Query" }],
    ],
    [
      { a: key("api_key", "query"), b: key("X-Key") },
      [
        { setting: "api_key", in: "Header" },
        { setting: "query_api_key", in: "Query" },
      ],
    ],
    [
      { a: { type: "http", scheme: "basic" }, b: key("X-OTP") },
      [{ kind: "Basic" }, { setting: "token" }, { setting: "otp" }],
    ],
    [{ a: key("X-Key"), b: key("X-Tenant-Key") }, [{ setting: "api_key" }, { setting: "tenant_key" }]],
    [
      { a: { type: "openIdConnect", openIdConnectUrl: "https://id.example.com" } },
      [{ setting: "token" }, { kind: "OAuth2" }],
    ],
  ])("authenticates by %j", (securitySchemes, expected) => {
    expect(modelOf(document(paths, {}, { securitySchemes })).auth).toMatchObject(expected);
  });

  test("fills in required parameters, and asks the user for the rest", () => {
    const own = collection("/widgets", thing);
    const parameter = (name, place) => ({ name, in: place, required: true, schema: string });
    const parameters = [
      parameter("api-version", "query"),
      parameter("From", "header"),
      parameter("Idempotency-Key", "header"),
    ];
    own["/widgets"].post = operation(thing.create, thing.read, { parameters });
    const [resource] = modelOf(document(own)).resources;
    expect(resource.create[0]).toMatchObject({
      params: [
        { name: "From", from: "from" },
        { name: "api-version", value: "2024-01-01" },
      ],
      idempotencyKey: { name: "Idempotency-Key" },
    });
    expect(summary(resource, "from")).toBe("String Required URLOnly NeverRead");
  });
});

test("like questions are asked once, and no answer brings up another", () => {
  const Thing = object({ id: string, algorithm: string, routes: list(string), disable_logs: boolean });
  const thing = { create: ref("Thing"), update: ref("Thing"), read: ref("Thing") };
  const source = document({ ...collection("/widgets", thing), ...collection("/gears", thing) }, { Thing });
  const before = modelOf(source);
  expect(before.questions.map(({ id, resources }) => [id, resources.length])).toEqual([
    ["replace:algorithm", 2],
    ["order:routes", 2],
  ]);

  const config = {};
  for (const { choices, recommended } of before.questions) {
    for (const { path, value } of choices.find((choice) => choice.value === recommended).settings) {
      let section = config;
      for (const name of path.slice(0, -1)) section = section[name] ??= {};
      section[path.at(-1)] = value;
    }
  }
  const after = modelOf(source, config);
  const traits = ({ resources }) => resources.map((one) => one.attributes.map(({ name }) => summary(one, name)));
  expect([after.questions, traits(after)]).toEqual([[], traits(before)]);
});

test("the few questions about fields are those whose wrong answer does the most harm", () => {
  const asked = (shared) => {
    const fields = { routes: list(string), disable_logs: boolean, ...shared };
    const create = object({ ...fields, generate_notes: boolean });
    const paths = collection("/widgets", { create, update: object(fields), read: object({ id: string, ...fields }) });
    return modelOf(document(paths)).questions.map(({ id }) => id);
  };
  expect(asked({})).toEqual(["option:generate_notes", "order:routes"]);
  expect(asked({ key: string })).toEqual(["secret:key", "option:generate_notes"]);
});

test.each([
  ["secret:key", { key: string }],
  ["secret:config", { config: { type: "object" } }],
  ["replace:engine", { engine: string }],
  ["order:routes", { rules: list(object({ routes: list(string) })) }],
  ["invert:disableLogs", { options: object({ disableLogs: boolean }) }],
])("%s is asked, at any depth", (id, fields) => {
  const hook = { create: ref("Hook"), update: ref("Hook"), read: ref("Hook") };
  const plain = { create: object({ title: string }), read: object({ id: string, title: string }) };
  const paths = { ...collection("/hooks", hook), ...collection("/gears", plain) };
  const source = document(paths, { Hook: object({ id: string, title: string, ...fields }) });
  expect(modelOf(source).questions.map((question) => question.id)).toEqual([id]);
});

test("an output that stands in several places takes each one's own settings and owner", () => {
  const Entry = object({ label: string, value: string });
  const read = { a: ref("Entry"), b: ref("Entry"), c: ref("Entry"), secret: ref("Entry"), z: ref("Entry") };
  const made = widget({ read, schemas: { Entry }, fields: { "b.label": { sensitive: true } } });
  const hidden = (field) => Object.keys(read).filter((name) => find(made, `${name}.${field}`).is.has("Sensitive"));
  expect([hidden("label"), hidden("value")]).toEqual([["b"], ["secret"]]);
  expect(find(made, "z.label")).toMatchObject({ id: "z/label", path: ["z", "label"] });
});

test("two keys of one name are told apart by their place, unless a release has numbered them", () => {
  const auth = [
    { type: "api_key", in: "header", name: "X-Api-Key" },
    { type: "api_key", in: "query", name: "api_key" },
  ];
  const settings = (released?) => authOf(readSpec(document({})), { auth }, released).map(({ setting }) => setting);
  expect(settings()).toEqual(["api_key", "query_api_key"]);
  expect(settings(new Set(["api_key", "api_key_2"]))).toEqual(["api_key", "api_key_2"]);
});
