// How a write is worded: methods, patches, masks, forms, envelopes and parameters.
import { crud, integer, list, newThing, object, string, thing } from "../../discover/api.js";
import { proveShapes, routes, type Shape } from "./lifecycle.js";

const FORM = "application/x-www-form-urlencoded";
const red = { name: "a", color: "red" };
const blue = { name: "a", color: "blue" };
const limits = object({ cpu: integer, memory: integer });
const newRich = object({ name: string, color: string, limits, labels: { additionalProperties: string } }, "name");
const rich = object({ id: integer, ...newRich.properties });
const before = { ...red, limits: { cpu: 1, memory: 2 }, labels: { "a/b": "1", old: "2" } };
const change = { color: "blue", limits: { cpu: 4, memory: 2 }, labels: { "a/b": "3" } };

/** An object with nested fields and a map, whose update is worded in its own way. */
function updatedBy(title, name, method, operation, row, update): Shape {
  const { [`PATCH /${name}s/{id}`]: _, ...operations } = crud(`/${name}s`, "id", rich, newRich);
  return {
    title,
    name,
    operations: { ...operations, [`${method} /${name}s/{id}`]: { takes: newRich, gives: rich, ...operation } },
    objects: [{ name, ...routes(`/${name}s`, "id", method), keyType: "number", ...row }],
    config: before,
    creates: [[`POST /${name}s`, before]],
    change,
    updates: [update],
    stored: [{ id: 1, ...before, ...change }],
    importId: "1",
    // An import leaves labels null.
    importUpdates: true,
    deletes: [[`DELETE /${name}s/1`]],
  };
}

/** A plain object, whose spec and server differ from the usual only as given. */
function plain(title, name, operations, row, wrap = (body) => body): Shape {
  return {
    title,
    name,
    operations,
    objects: [{ name, ...routes(`/${name}s`), keyType: "number", ...row }],
    config: red,
    creates: [[`POST /${name}s`, wrap(red)]],
    state: { id: 1 },
    change: { color: "blue" },
    updates: [[`PATCH /${name}s/1`, wrap(blue)]],
    stored: [{ id: 1, ...blue }],
    importId: "1",
    deletes: [[`DELETE /${name}s/1`]],
  };
}

const withEach = (operations, more) =>
  Object.fromEntries(Object.entries<object>(operations).map(([id, operation]) => [id, { ...operation, ...more }]));
const whole = { ...before, ...change };

proveShapes("bodies", "terraform", [
  updatedBy("an update by PUT", "kettle", "PUT", {}, {}, ["PUT /kettles/1", whole]),
  updatedBy("an update by a PATCH that resets what it is not sent", "oven", "PATCH", {}, { updateStyle: "overwrite" }, [
    "PATCH /ovens/1",
    whole,
  ]),
  updatedBy("an update by POST", "mixer", "POST", {}, {}, ["POST /mixers/1", whole]),
  updatedBy(
    "an update by merge patch",
    "toaster",
    "PATCH",
    { media: "application/merge-patch+json" },
    { updateStyle: "merge-patch" },
    ["PATCH /toasters/1", { color: "blue", limits: { cpu: 4 }, labels: { "a/b": "3", old: null } }],
  ),
  updatedBy(
    "an update by JSON Patch",
    "grill",
    "PATCH",
    { media: "application/json-patch+json", takes: list(object({ op: string, path: string, value: {} })) },
    { updateStyle: "json-patch" },
    [
      "PATCH /grills/1",
      [
        { op: "replace", path: "/color", value: "blue" },
        { op: "replace", path: "/labels/a~1b", value: "3" },
        { op: "remove", path: "/labels/old" },
        { op: "replace", path: "/limits/cpu", value: 4 },
      ],
    ],
  ),
  updatedBy(
    "an update with a mask in its query",
    "fridge",
    "PATCH",
    { query: { updateMask: string } },
    { updateStyle: { mask: "updateMask" } },
    ["PATCH /fridges/1?updateMask=color,labels,limits", whole],
  ),
  updatedBy(
    "an update with a mask beside the object",
    "freezer",
    "PATCH",
    { takes: object({ freezer: newRich, updateMask: string }) },
    { updateStyle: { mask: "updateMask" }, envelope: { update: "freezer" } },
    ["PATCH /freezers/1", { freezer: whole, updateMask: "color,labels,limits" }],
  ),
  {
    title: "forms, with a list and names in another case than the answer's",
    name: "number",
    operations: {
      "POST /Numbers.json": {
        takes: object({ FriendlyName: string, MaxCalls: integer, Events: list(string) }),
        gives: object({ sid: string, friendly_name: string, max_calls: integer, events: list(string) }),
        media: FORM,
      },
      "GET /Numbers/{Sid}.json": {
        gives: object({ sid: string, friendly_name: string, max_calls: integer, events: list(string) }),
      },
      "POST /Numbers/{Sid}.json": { takes: object({ FriendlyName: string, Events: list(string) }), media: FORM },
      "DELETE /Numbers/{Sid}.json": { status: 204 },
    },
    objects: [
      {
        name: "number",
        create: "POST /Numbers.json",
        read: "GET /Numbers/{id}.json",
        update: "POST /Numbers/{id}.json",
        delete: "DELETE /Numbers/{id}.json",
        encoding: "form",
        present: (sent) => ({
          sid: sent.id,
          friendly_name: sent.FriendlyName,
          max_calls: Number(sent.MaxCalls),
          events: sent.Events,
        }),
      },
    ],
    config: { friendly_name: "a & b", max_calls: 2, events: ["ring", "end"] },
    creates: [["POST /Numbers.json", { FriendlyName: "a & b", MaxCalls: "2", Events: ["ring", "end"] }]],
    change: { friendly_name: "c=d" },
    updates: [["POST /Numbers/number-1.json", { FriendlyName: "c=d", Events: ["ring", "end"] }]],
    stored: [{ id: "number-1", FriendlyName: "c=d", MaxCalls: "2", Events: ["ring", "end"] }],
    importId: "number-1",
    deletes: [["DELETE /Numbers/number-1.json"]],
  },
  plain(
    "envelopes around the request and the response",
    "service",
    crud("/services", "id", object({ service: thing }), object({ service: newThing })),
    { envelope: { request: "service", response: "service" } },
    (service) => ({ service }),
  ),
  plain("a response envelope two deep", "plan", crud("/plans", "id", object({ data: object({ plan: thing }) })), {
    envelope: { response: "data.plan" },
  }),
  plain("a response envelope that the spec leaves out", "tag", crud("/tags"), {
    present: (data) => ({ status: "ok", id: "request-9", data }),
  }),
  plain("a response envelope two deep that the spec leaves out", "pin", crud("/pins"), {
    envelope: { response: "data.pin" },
  }),
  plain("a response envelope that only the spec has", "note", crud("/notes", "id", object({ data: thing })), {}),
  plain("an answer that is a list of one", "row", crud("/rows", "id", object({ rows: list(thing) })), {
    present: (row) => ({ rows: [row] }),
  }),
  {
    ...plain(
      "required query and header parameters",
      "vault",
      withEach(crud("/vaults"), {
        query: { "api-version!": { ...string, enum: ["2024-01"] }, "region!": string },
        header: { "X-Tenant!": { ...string, default: "main" } },
      }),
      {
        auth: ({ query, headers }) =>
          query["api-version"] === "2024-01" && query.region === "eu" && headers["x-tenant"] === "main",
      },
    ),
    config: { ...red, region: "eu" },
    creates: [["POST /vaults?api-version=2024-01&region=eu", red]],
    updates: [["PATCH /vaults/1?api-version=2024-01&region=eu", blue]],
    importId: "1/eu",
    deletes: [["DELETE /vaults/1?api-version=2024-01&region=eu"]],
  },
  {
    ...plain(
      "a required header that the user gives",
      "desk",
      withEach(crud("/desks"), { header: { "X-Org!": string } }),
      {
        auth: ({ headers }) => headers["x-org"] === "acme",
      },
    ),
    config: { ...red, x_org: "acme" },
    importId: "1/acme",
  },
]);
