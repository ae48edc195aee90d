import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { applySettings, checkFields, decide, parseConfig, reviewExtensions } from "../../src/decide/index.js";
import { discover } from "../../src/discover/index.js";
import { readSpec } from "../../src/load/index.js";

const text = { type: "string" };
const object = (properties) => ({ type: "object", properties });
const json = (schema) => ({ description: "", content: { "application/json": { schema } } });
const write = (schema) => ({ requestBody: json(schema), responses: { 200: json(schema) } });
const id = (name) => [{ name, in: "path", required: true, schema: text }];
const zone = object({
  id: { ...text, readOnly: true },
  apiKey: { ...text, description: "Immutable. A key.", "x-speakeasy-param-sensitive": true, "x-other": 1 },
  rrsets: {
    type: "array",
    items: object({
      name: text,
      type: text,
      changetype: text,
      records: { type: "array", items: object({ content: text }) },
    }),
  },
});
const note = object({ id: { ...text, readOnly: true }, body: text });
const get = (schema) => ({ responses: { 200: json(schema) } });
const spec = readSpec({
  openapi: "3.0.3",
  info: { title: "a", version: "1" },
  paths: {
    "/zones": { post: write(zone) },
    "/zones/{zone_id}": { parameters: id("zone_id"), get: get(zone), patch: write(zone), delete: get(zone) },
    "/notes": { post: { ...write(note), "x-tfsmith-mutex": "notes" } },
    "/notes/{id}": { parameters: id("id"), get: get(note), put: write(note) },
  },
});
const head = "version: 1\nspec: a.yaml\nprovider: { name: a, namespace: b, module: c }\n";
const run = (yaml, given?) => decide(spec, discover(spec), parseConfig(head + yaml, "t.yaml"), given);
const resource = (api, key) => api.resources.find((one) => one.key === key);

test("declares the guide's object inside its parent", () => {
  const example = /```yaml\n(resources:\n {2}record_set:[^`]*)/.exec(readFileSync("docs/configuration.md", "utf8"))[1];
  const api = run(example);
  const { finding } = resource(api, "record_set");
  expect(api.resources.map((one) => one.key)).toEqual(["note", "zone", "record_set"]);
  expect(finding.kind).toBe("owned");
  expect(finding.keys).toEqual(["zone_id", "name", "type"]);
  expect(finding.delete.request.wrap).toEqual(["rrsets", "-"]);
});

test.each([
  ["resources: { zone: { delete: false } }", ["DELETE /zones/{zone_id}"]],
  ["resources: { zone: { on_destroy: refuse } }", ["DELETE /zones/{zone_id}"]],
  ["resources: { zone: { update: false } }", ["PATCH /zones/{zone_id}"]],
  ["only: [z*]", ["POST /notes", "GET /notes/{id}", "PUT /notes/{id}"]],
])("%s skips what it frees", (yaml, skipped) => expect(run(yaml).skipped.map((one) => one.operation)).toEqual(skipped));

test.each([
  ["resources: { zon: {} }", /t.yaml:4: .*Did you mean "zone"/],
  ["resources: { zone: { name: note } }", /already that of note/],
  ['resources: { zone: { read: "GET /zones/{id}" } }', /Did you mean "GET \/zones\/\{zone_id\}"/],
  ["resources: { zone: { gone: { field: apiKy } } }", /Did you mean "apiKey"/],
])("rejects %s", (yaml, message) => expect(() => run(yaml)).toThrow(message));

test("a given name sticks", () => {
  const { resources } = run("", { resources: { "POST /zones": "note" }, dataSources: {} });
  expect(resources.map((one) => one.key)).toEqual(["note_resource", "note"]);
});

test("the destroy question goes once it is answered", () => {
  const { questions } = run("");
  expect(questions.map((one) => one.id)).toEqual(["destroy:owned"]);
  expect(run(applySettings(head, questions[0].choices[0].settings).slice(head.length)).questions).toEqual([]);
});

test("field settings are layered, and checked", () => {
  const api = run('fields: { "**.api_key": { sensitive: false } }\nresources: { zone: { fields: { apiKy: {} } } }');
  const { field, finding } = resource(api, "zone");
  const schema = finding.read.response.schema.properties.get("apiKey");
  expect(field(["apiKey"], [schema])).toEqual({ immutable: true, sensitive: false });
  expect(() => checkFields(parseConfig(head, "t.yaml"), api)).toThrow(/t.yaml:5: .*Did you mean "apiKey"/);
});

test("extensions are read and listed", () => {
  expect(resource(run(""), "note").settings.mutex).toBe("notes");
  expect(reviewExtensions(spec)).toEqual({
    used: ["Immutable.", "x-speakeasy-param-sensitive", "x-tfsmith-mutex"],
    unused: ["x-other"],
  });
});
