// Which calls below an object are taken to change its fields.
import { describe, expect, test } from "vitest";
import { modelOf, summary } from "../model/specs.js";
import { boolean, discoveryOf, documentOf, integer, list, object, string } from "./api.js";
import { TRANSFORMS } from "./transforms.js";

const choice = (...values) => ({ type: "string", enum: values });
const INPUTS = {
  name: string,
  plan: string,
  region: string,
  image: string,
  amount: integer,
  engine_version: string,
  host_id: integer,
  backups_enabled: boolean,
  tags: list(string),
};
const shown = object({
  id: integer,
  note: string,
  is_disabled: boolean,
  guard: object({ delete: boolean }),
  ...INPUTS,
});

function api(calls, update = object({ note: string })) {
  return {
    "POST /boxes": { takes: object({ ...INPUTS, note: string, root_pass: string }), gives: shown },
    "GET /boxes/{id}": { gives: shown },
    "PATCH /boxes/{id}": { takes: update, gives: shown },
    "DELETE /boxes/{id}": { status: 204 },
    ...Object.fromEntries(Object.entries(calls).map(([id, call]) => [id.replace(" ", " /boxes/{id}/"), call])),
  };
}

const boxOf = (calls, update?) => discoveryOf(api(calls, update)).objects.find(({ name }) => name === "box");
const short = (id) => id.replace("/boxes/{id}/", "");
const takes = (fields, ...required) => ({ takes: object(fields, ...required) });

/** Each step as its call, the fields that it sets with their places, and its condition. */
const stepsOf = (calls, update?) =>
  boxOf(calls, update).fieldUpdates.map(({ operation, request, setter }) => {
    const placed = (name) => (setter?.places.has(name) ? `${name}@${setter.places.get(name).join(".")}` : name);
    return [short(operation.id), ...[...request.schema.properties.keys()].map(placed), setter?.when ?? []]
      .flat()
      .join(" ");
  });

test.each([
  [{ "POST resize": takes({ size: string }) }, ["POST resize plan@size"]],
  [{ "POST resize": { query: { "size!": string } } }, ["POST resize plan@size"]],
  [
    { "POST assign": { query: { host_id: integer } }, "POST unassign": {} },
    ["POST unassign host_id Cleared", "POST assign host_id Set"],
  ],
  [{ "POST boost": takes({ plan: string }) }, ["POST boost plan"]],
  [{ "POST upgrade": takes({ version: string }) }, ["POST upgrade engine_version@version"]],
  [{ "PUT migrate": takes({ target_region: string }) }, ["PUT migrate region@target_region"]],
  [{ "POST resize": takes({ size: string, region: string }, "region") }, ["POST resize plan@size"]],
  [{ "PUT plan": takes({ id: string }) }, ["PUT plan plan@id"]],
  [{ "PUT name": { takes: string } }, ["PUT name name@"]],
  [{ "POST actions/change_guard": takes({ delete: boolean }) }, ["POST actions/change_guard guard@"]],
  [{ "POST reset_password": takes({ password: string }) }, ["POST reset_password root_pass@password"]],
  [{ "POST enable": {}, "POST disable": {} }, ["POST enable is_disabled Cleared", "POST disable is_disabled Set"]],
  [{ "POST backups/enable": {} }, ["POST backups/enable backups_enabled Set"]],
  [
    { "POST assign": takes({ host_id: integer }), "POST unassign": {} },
    ["POST unassign host_id Cleared", "POST assign host_id Set"],
  ],
  [
    {
      "POST actions": takes({
        action: choice("reboot", "rename", "resize", "rebuild"),
        name: string,
        plan: string,
        image: string,
      }),
    },
    ["POST actions#rename name", "POST actions#resize plan"],
  ],
  [
    {
      "POST action": {
        takes: { oneOf: ["resize", "clone"].map((verb) => object({ [verb]: object({ plan: string }) })) },
      },
    },
    ["POST action#resize plan"],
  ],
])("%j gives %j", (calls, steps) => {
  expect(stepsOf(calls)).toEqual(steps);
});

test.each([
  { "POST rebuild": takes({ image: string }) },
  { "POST clone": takes({ name: string, plan: string }) },
  { "PUT restore": takes({ name: string }) },
  { "POST transfer": takes({ region: string }) },
  { "POST refund": takes({ amount: integer }) },
  { "POST validate-name": takes({ name: string }) },
  { "POST plan": { ...takes({ plan: string }), summary: "Create a copy with another plan" } },
  { "POST reports": takes({ name: string }) },
  { "POST tags": takes({ tags: list(string) }) },
  { "POST set_note": takes({ note: string }) },
  { "PUT file-name": takes({ name: string, path: string }, "path") },
  { "POST disable": {} },
  { "POST reboot": { query: { region: string } } },
  { "POST clone": { query: { name: string } } },
])("%j is no update and no question", (calls) => {
  const { fieldUpdates, doubtedUpdates } = boxOf(calls);
  expect([fieldUpdates, doubtedUpdates]).toEqual([[], undefined]);
});

test.each([
  ["image", { "POST change_image": takes({ image: string }) }],
  ["plan", { "POST resize": { ...takes({ plan: string }), description: "Resizes it. All data will be lost." } }],
  ["amount", { "POST tweak": takes({ amount: integer }) }],
])("a call that may or may not set %s is a question, and is used after a yes", (field, calls) => {
  const document = documentOf(api(calls));
  const { questions, resources } = modelOf(document);
  expect(summary(resources[0], field)).toContain("CreateOnly");
  const question = questions.find(({ kind }) => kind === "update");
  expect(question.recommended).toBe("no");
  for (const { value, settings } of question.choices) {
    const [{ path, value: answer }] = settings;
    const answered = modelOf(document, { resources: { box: { field_updates: { [path[3]]: answer } } } });
    expect(answered.questions.filter(({ kind }) => kind === "update")).toEqual([]);
    expect(summary(answered.resources[0], field).includes("CreateOnly")).toBe(value === "no");
  }
});

describe("in an RPC API", () => {
  const key = { box_id: string };
  const keyed = (fields = {}) => takes({ ...key, ...fields }, "box_id");
  const CAMEL = ["/CreateBox", "/GetBox", "/DeleteBox"];
  const DOTTED = ["/boxes.create", "/boxes.info", "/boxes.delete"];
  function updatesOf([create, read, remove], calls) {
    const gives = object({ ...key, ...INPUTS });
    const all = { [create]: { ...takes(INPUTS), gives }, [read]: { ...keyed(), gives }, [remove]: keyed(), ...calls };
    const source = documentOf(Object.fromEntries(Object.entries(all).map(([path, call]) => [`POST ${path}`, call])));
    const { update, finding } = modelOf(source).resources.find(({ name }) => name === "box");
    expect(finding.doubtedUpdates).toBeUndefined();
    return update.map(({ only, params }) => `${only} by ${params.map((one) => `${one.in} ${one.name}`)}`);
  }

  test.each([
    [CAMEL, { "/SetBoxPlan": keyed({ plan: string }) }, ["plan by Body box_id"]],
    [CAMEL, { "/SetBoxPlan": keyed({ plan: string, box_name: string }) }, ["plan by Body box_id"]],
    [CAMEL, { "/ResizeBox": takes({ id: string, size: string }) }, ["plan by Body id"]],
    [CAMEL, { "/UpdateEngineVersion": keyed({ engine_version: string }) }, ["engine_version by Body box_id"]],
    [
      CAMEL,
      { "/EnableBoxBackups": keyed(), "/DisableBoxBackups": keyed() },
      Array(2).fill("backups_enabled by Body box_id"),
    ],
    [DOTTED, { "/boxes.rename": keyed({ name: string }) }, ["name by Body box_id"]],
    [DOTTED, { "/boxes.setPlan": { query: { "box_id!": string, plan: string } } }, ["plan by Query box_id"]],
  ])("beside %j, %j sets %j", (own, calls, expected) => {
    expect(updatesOf(own, calls)).toEqual(expected);
  });

  test.each([
    { "/SetBoxPlan": takes({ plan: string }) },
    { "/SetBoxOwnerName": keyed({ name: string }) },
    { "/RenameLid": keyed({ name: string }) },
    { "/SetPlan": takes({ id: string, plan: string }) },
    { "/CloneBox": keyed({ name: string }) },
    { "/QuoteBox": keyed({ plan: string }) },
    { "/lids.rename": keyed({ name: string }) },
  ])("%j sets nothing", (calls) => {
    expect(updatesOf(CAMEL, calls)).toEqual([]);
  });
});

test("a resize comes before an update that only shares the object's schema", () => {
  const calls = { "POST resize": takes({ plan: string }) };
  expect(stepsOf(calls, object({ plan: string }))).toEqual([]);
  expect(modelOf(documentOf(api(calls, shown))).resources[0].update.at(-1).only).toEqual(["plan"]);
});

test("a call's other fields are settings, whose defaults lose nothing", () => {
  const fields = {
    plan: string,
    grow_disk: boolean,
    keep_data: boolean,
    force: { ...boolean, default: true },
    reboot: boolean,
  };
  const document = documentOf(api({ "POST resize": takes(fields, "grow_disk", "keep_data") }));
  const defaultsOf = (settings?) =>
    Object.fromEntries(
      modelOf(document, settings)
        .resources[0].attributes.filter(({ is }) => is.has("URLOnly"))
        .map((one) => [one.name, one.default]),
    );
  expect(defaultsOf()).toEqual({ grow_disk: false, keep_data: true, resize_force: false, resize_reboot: undefined });
  const stated = {
    fields: { grow_disk: { default: true } },
    field_updates: { "POST /boxes/{id}/resize": { constants: { keep_data: true } } },
  };
  expect(defaultsOf({ resources: { box: stated } })).toEqual({
    grow_disk: true,
    resize_force: false,
    resize_reboot: undefined,
  });
});

const change = object({ op: choice("Add", "Replace"), path: string, value: {} });
test.each([
  ["PUT", { summary: "Update a box" }, true],
  ["PATCH", { takes: list(change) }, true],
  ["POST", { summary: "Rename a box", ...takes({ name: string }) }, true],
  ["PUT", { summary: "Submit a box" }, false],
  ["PUT", { summary: "Update a box", query: { name: string } }, false],
])("whether a %s of %j changes the name in place is %s", (method, call, isUpdated) => {
  const { "PATCH /boxes/{id}": _, ...others } = api({});
  const [box] = modelOf(documentOf({ ...others, [`${method} /boxes/{id}`]: call })).resources;
  expect(summary(box, "name")).toBe(isUpdated ? "String Optional" : "String Optional CreateOnly");
  expect(box.update.map(({ body }) => body !== undefined)).toEqual(isUpdated ? [true] : []);
});

test("a field of one of the create's variants is changed there, and gets no second input", () => {
  const takesEither = { oneOf: [object({ name: string }, "name"), object({ host_id: integer }, "host_id")] };
  const calls = {
    "POST rename": takes({ name: string }),
    "POST assign": takes({ host_id: integer }),
    "POST unassign": {},
  };
  const [box] = modelOf(documentOf({ ...api(calls), "POST /boxes": { takes: takesEither, gives: shown } })).resources;
  expect(box.update.slice(1).map(({ only }) => only)).toEqual([["with_name"]]);
  expect(["with_name.name", "with_host_id.host_id", "name", "host_id"].map((path) => summary(box, path))).toEqual([
    "String Required",
    "Integer Required CreateOnly",
    undefined,
    undefined,
  ]);
});

test("of two updates that change as much of what is read, the one that takes more of the create wins", () => {
  const put = { "PUT /boxes/{id}": takes({ note: string, root_pass: string }) };
  expect(discoveryOf({ ...api({}), ...put }).objects[0].update.operation.method).toBe("PUT");
});

test("an update may leave out the key of the object's parent", () => {
  const record = object({ id: string, value: string });
  const [{ update }] = modelOf(
    documentOf({
      "POST /zones/{zone}/records": { ...takes({ value: string }), gives: record },
      "GET /zones/{zone}/records": { gives: list(record) },
      "DELETE /zones/{zone}/records/{recordId}": { status: 204 },
      "PATCH /zones/records/{recordId}": takes({ value: string }),
    }),
  ).resources;
  expect(update.map(({ path }) => path)).toEqual(["/zones/records/{id}"]);
});

test("a JSON Patch is not taken to change the key", () => {
  const flag = object({ key: string, name: string }, "key");
  const [resource] = modelOf(
    documentOf({
      "POST /flags": { takes: flag, gives: flag },
      "GET /flags/{key}": { gives: flag },
      "PATCH /flags/{key}": { takes: list(change) },
      "DELETE /flags/{key}": { status: 204 },
    }),
  ).resources;
  expect(["key", "name"].map((name) => summary(resource, name))).toEqual([
    "String Required CreateOnly",
    "String Optional",
  ]);
});

test("a choice is not taken for an output that only has a similar name", () => {
  const stepsWith = (type) => {
    const operations = api({ "POST migrate": takes({ targetBoxType: choice("Cold", "Warm") }) });
    const read = { "GET /boxes/{id}": { gives: object({ ...shown.properties, type }) } };
    const withoutPlan = { "POST /boxes": { takes: object({ name: string }), gives: shown } };
    const box = discoveryOf({ ...operations, ...read, ...withoutPlan }).objects.find(({ name }) => name === "box");
    return box.fieldUpdates.map(({ operation }) => short(operation.id));
  };
  expect(stepsWith(choice("cold", "warm"))).toEqual(["POST migrate"]);
  expect(stepsWith(choice("Acme.Storage/boxes"))).toEqual([]);
  expect(stepsWith(string)).toEqual([]);
});

test("calls that take all in an envelope change the same fields, and send all inside it", () => {
  const plain = documentOf(
    api({
      "POST actions/resize": { takes: object({ plan: string, keep_disk: boolean }, "plan", "keep_disk") },
      "POST actions/change_guard": { takes: object({ delete: boolean }) },
      "POST actions/attach": { takes: object({ host: integer }, "host") },
      "POST actions/detach": {},
    }),
  );
  const [before, after] = [plain, TRANSFORMS["an envelope added to every request"](structuredClone(plain), 0)].map(
    (document) => modelOf(document).resources[0].update,
  );
  const inside = (call) =>
    call.body ? { ...call, wrap: ["data"], params: call.params.map((one) => ({ ...one, envelope: "data" })) } : call;
  expect(before).toHaveLength(5);
  expect(before.flatMap(({ params }) => params)).toMatchObject([{ name: "keep_disk" }]);
  expect(after).toEqual(before.map(inside));
});
