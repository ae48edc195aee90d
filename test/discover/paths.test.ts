// Paths that look like those of `path-shapes.ts`, where taking them so would reach the wrong object.
import { describe, expect, test } from "vitest";
import { whyActs } from "../../src/discover/hazards/acting.js";
import { stepsOf } from "../../src/discover/steps.js";
import { crud, discoveryOf, integer, list, newThing, object, specOf, string, thing } from "./api.js";
import { group } from "./path-shapes.js";

const callsOf = (operations) =>
  discoveryOf(operations)
    .objects.filter(({ withheld }) => !withheld)
    .map((one) => stepsOf(one).map(({ operation }) => operation.id));
const creates = (operations) => callsOf(operations).flatMap((calls) => calls.filter((id) => id.startsWith("POST")));

describe("two versions of an API", () => {
  test("give two objects, and the newer does not borrow the delete of the older", () => {
    const { "DELETE /v2/things/{id}": _, ...newer } = crud("/v2/things");
    expect(callsOf({ ...crud("/v1/things"), ...newer })).toEqual([
      ["POST /v1/things", "GET /v1/things/{id}", "PATCH /v1/things/{id}", "DELETE /v1/things/{id}"],
      ["POST /v2/things", "GET /v2/things/{id}", "PATCH /v2/things/{id}"],
    ]);
  });

  test("keep the children of their parents apart", () => {
    const labels = {
      "POST /v2/things/{id}/labels": { takes: newThing, gives: thing },
      "GET /v1/things/{id}/labels/{label_id}": { gives: thing },
      "DELETE /v1/things/{id}/labels/{label_id}": {},
    };
    expect(creates(labels)).toEqual(["POST /v2/things/{id}/labels"]);
    expect(creates({ ...labels, ...crud("/v1/things"), ...crud("/v2/things") })).toEqual([
      "POST /v1/things",
      "POST /v2/things",
    ]);
  });

  test("may mean different things by one noun", () => {
    const { objects, skipped } = discoveryOf({
      "POST /v2/keys": { takes: object({ public_key: string, title: string }), gives: object({ id: integer }) },
      "GET /v1/keys/{id}": { gives: object({ id: integer, scopes: list(string), expires: string }) },
      "DELETE /v1/keys/{id}": {},
    });
    expect(objects).toEqual([]);
    expect(skipped.find(({ operation }) => operation === "POST /v2/keys").reason).toMatch(
      /belongs to another API version/,
    );
  });
});

test.each([
  ["acts on the parent", "rename", { takes: object({ name: string }), gives: group }, {}],
  ["replaces the parent", "restore", { takes: group, gives: group }, {}],
  ["links one that exists", "children", { takes: object({ id: string, name: string }, "id"), gives: group }, {}],
  ["links it by a reference", "subgroups", { takes: object({ group_id: string }), gives: group }, {}],
  ["has a delete of its own", "children", { takes: group, gives: group }, { "DELETE /groups/{id}/children": {} }],
])("a call that %s makes no child of the parent's kind", (_, name, post, more) => {
  const id = `POST /groups/{id}/${name}`;
  const calls = callsOf({ ...crud("/groups", "id", group, group), [id]: post, ...more });
  expect(calls.find((all) => all.includes("DELETE /groups/{id}"))).not.toContain(id);
});

test.each([
  ["its id", object({ video_id: integer, name: string }, "video_id")],
  ["nothing but references", object({ email: string, role: string })],
])("a create that takes %s does not get the delete of the thing itself", (_, takes) => {
  const operations = {
    "GET /lists/{list}/videos": { gives: list(thing) },
    "POST /lists/{list}/videos": { takes, gives: thing },
    "PATCH /videos/{id}": { takes: newThing, gives: thing },
    "DELETE /videos/{id}": {},
  };
  expect(creates(operations)).toEqual([]);
});

test.each([
  [
    "replaces the list",
    { "POST /things": { summary: "Replace the things", takes: list(newThing), gives: list(thing) } },
  ],
  [
    "updates by the id in its body",
    { "PUT /things": { takes: object({ id: integer, name: string }, "id"), status: 201 } },
  ],
  ["says that it updates", { "PUT /things": { summary: "Update a thing", takes: newThing, gives: thing } }],
])("a write that %s is no create", (_, write) => {
  const { "POST /things": _post, ...rest } = crud("/things");
  expect(callsOf({ ...rest, ...write }).filter((calls) => calls.includes("DELETE /things/{id}"))).toEqual([]);
});

test("a create under one key is not undone by a delete under another of the same shape", () => {
  const create = { "POST /documents/{inbox_id}": { takes: newThing, status: 201 } };
  expect(creates({ ...create, "DELETE /documents/{document_id}": {} })).toEqual([]);
  expect(creates({ ...create, "DELETE /documents/{inbox_id}": {} })).toEqual(["POST /documents/{inbox_id}"]);
});

test.each([
  ["another kind of key", object({ names: list(string) }, "names")],
  ["the keys of its parents", object({ project_ids: list(integer) }, "project_ids")],
  ["a filter beside optional keys", object({ ids: list(integer), status: string })],
])("a delete of the collection that takes %s is not the item's", (_, takes) => {
  const { "DELETE /things/{id}": _own, ...rest } = crud("/things");
  expect(callsOf({ ...rest, "DELETE /things": { takes } })).toEqual([
    ["POST /things", "GET /things/{id}", "PATCH /things/{id}"],
  ]);
});

test("a create that takes one object or a list is sent the object, and keeps what that requires", () => {
  const takes = { oneOf: [newThing, list(newThing)] };
  const [{ creates }] = discoveryOf({ ...crud("/things"), "POST /things": { takes, gives: thing } }).objects;
  expect(creates[0].request.wrap).toEqual([]);
  expect([...creates[0].request.schema.required]).toEqual(["name"]);
});

test.each(["reports", "restore", "deploy", "search", "test-run"])(
  "/%s with a create, a read and a delete is an object",
  (noun) => {
    const { [`PATCH /${noun}/{id}`]: _, ...operations } = crud(`/${noun}`);
    expect(callsOf(operations)).toEqual([[`POST /${noun}`, `GET /${noun}/{id}`, `DELETE /${noun}/{id}`]]);
    const spec = specOf(operations);
    expect(spec.operations.filter((operation) => whyActs(spec, operation))).toEqual([]);
  },
);
