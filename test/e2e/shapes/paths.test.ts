// Objects whose calls are not at one collection and its item.
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { crud, documentOf, integer, list, newThing, object, string, thing } from "../../discover/api.js";
import { buildProvider, type FakeApi, type Provider, startFakeApi, tfsmith, Workspace } from "../../support/index.js";
import { proveShapes, routes, type Shape } from "./lifecycle.js";

const red = { name: "a", color: "red" };
const blue = { name: "a", color: "blue" };
const paint = { change: { color: "blue" }, stored: [{ id: 1, ...blue }] };
const gone = { status: 204 };
const edit = { takes: newThing, gives: thing };
const group = object({ id: string, name: string, parentId: string });
const { "POST /pins": _, ...pinItems } = crud("/pins");
const { "DELETE /checks/{id}": _own, ...checks } = crud("/checks");
let storedChecks: ReturnType<FakeApi["objects"]>;

const shapes: Shape[] = [
  {
    title: "a version for each call",
    name: "site_env",
    operations: {
      "POST /v10/sites/{site}/env": edit,
      "GET /v9/sites/{site}/env": { gives: list(thing) },
      "GET /v1/sites/{site}/env/{id}": { gives: thing },
      "PATCH /v9/sites/{site}/env/{id}": edit,
      "DELETE /v9/sites/{site}/env/{id}": gone,
    },
    objects: [
      {
        name: "site_env",
        ...routes("/v9/sites/{site}/env"),
        create: "POST /v10/sites/{site}/env",
        read: "GET /v1/sites/{site}/env/{id}",
        keyType: "number",
      },
    ],
    config: { site: "s", ...red },
    ...paint,
    creates: [["POST /v10/sites/s/env", red]],
    updates: [["PATCH /v9/sites/s/env/1", blue]],
    importId: "s/1",
    deletes: [["DELETE /v9/sites/s/env/1"]],
  },
  {
    title: "a collection that ends in a parameter",
    name: "flag",
    operations: crud("/flags/{project}"),
    objects: [{ name: "flag", ...routes("/flags/{project}"), keyType: "number" }],
    config: { project: "p", ...red },
    ...paint,
    creates: [["POST /flags/p", red]],
    updates: [["PATCH /flags/p/1", blue]],
    importId: "p/1",
    deletes: [["DELETE /flags/p/1"]],
  },
  {
    title: "an item at the top that only its parent's list shows",
    name: "account_app",
    operations: {
      "GET /accounts/{account_id}/apps": { gives: list(thing) },
      "POST /accounts/{account_id}/apps": edit,
      "PATCH /apps/{id}": edit,
      "DELETE /apps/{id}": gone,
    },
    objects: [
      {
        name: "account_app",
        create: "POST /accounts/{account_id}/apps",
        list: "GET /accounts/{account_id}/apps",
        update: "PATCH /apps/{id}",
        delete: "DELETE /apps/{id}",
        keyType: "number",
      },
    ],
    config: { account_id: "x", ...red },
    ...paint,
    creates: [["POST /accounts/x/apps", red]],
    updates: [["PATCH /apps/1", blue]],
    importId: "x/1",
    deletes: [["DELETE /apps/1"]],
  },
  {
    title: "a list whose elements are not described",
    name: "plan",
    operations: {
      "GET /plans": { gives: list({ type: "object" }) },
      "POST /plans": { takes: newThing, gives: { type: "object" } },
      "PATCH /plans/{planId}": { takes: newThing },
      "DELETE /plans/{planId}": gone,
    },
    objects: [{ name: "plan", ...routes("/plans"), read: undefined, keyType: "number" }],
    config: red,
    ...paint,
    creates: [["POST /plans", red]],
    updates: [["PATCH /plans/1", blue]],
    importId: "1",
    deletes: [["DELETE /plans/1"]],
  },
  {
    title: "a list under a parent that the create names in its body",
    name: "note",
    operations: {
      "GET /books/{book_id}/notes": { gives: list(thing) },
      "POST /notes": { takes: object({ name: string, color: string, book_id: string }, "book_id"), gives: thing },
      "PATCH /notes/{id}": edit,
      "DELETE /notes/{id}": gone,
    },
    objects: [{ name: "note", ...routes("/notes"), read: undefined, list: "GET /books/b/notes", keyType: "number" }],
    config: { book_id: "b", ...red },
    change: { color: "blue" },
    creates: [["POST /notes", { book_id: "b", ...red }]],
    updates: [["PATCH /notes/1", blue]],
    stored: [{ id: 1, book_id: "b", ...blue }],
    importId: "b/1",
    deletes: [["DELETE /notes/1"]],
  },
  {
    title: "a delete that takes a list of keys",
    name: "check",
    operations: { ...checks, "POST /checks/delete": { takes: object({ ids: list(integer) }, "ids") } },
    objects: [{ name: "check", ...routes("/checks"), delete: undefined, keyType: "number" }],
    routes: {
      "POST /checks/delete": ({ body }) => {
        for (const id of body.ids) storedChecks.remove({ id: String(id) });
        return gone;
      },
    },
    seed: (server) => {
      storedChecks = server.objects("check");
    },
    config: red,
    ...paint,
    creates: [["POST /checks", red]],
    updates: [["PATCH /checks/1", blue]],
    importId: "1",
    deletes: [["POST /checks/delete", { ids: [1] }]],
  },
  {
    title: "a create that takes a list",
    name: "member",
    operations: {
      ...crud("/members"),
      "POST /members": { takes: list(newThing), gives: object({ total: integer, items: list(thing) }) },
    },
    objects: [
      {
        name: "member",
        ...routes("/members"),
        keyType: "number",
        envelope: { request: "0", update: "" },
        present: (member, step) => (step === "create" ? { total: 1, items: [member] } : member),
      },
    ],
    config: red,
    ...paint,
    creates: [["POST /members", [red]]],
    updates: [["PATCH /members/1", blue]],
    importId: "1",
    deletes: [["DELETE /members/1"]],
  },
  {
    title: "a PUT at the collection that creates",
    name: "pin",
    operations: { ...pinItems, "PUT /pins": edit },
    objects: [{ name: "pin", ...routes("/pins"), create: "PUT /pins", keyType: "number" }],
    config: red,
    ...paint,
    creates: [["PUT /pins", red]],
    updates: [["PATCH /pins/1", blue]],
    importId: "1",
    deletes: [["DELETE /pins/1"]],
  },
];

proveShapes("paths", "tofu", shapes);

describe("with calls that could reach the wrong object", () => {
  let provider: Provider;
  let server: FakeApi;
  const groups = () => server.objects("group").all();
  const start = () => {
    server.reset();
    server.objects("group").add({ id: "top", name: "parent" });
    return new Workspace("terraform", provider, { endpoint: server.url });
  };
  const child = 'resource "trees_group" "it" {\n  name = "child"\n  parent_id = "top"\n}';

  beforeAll(async () => {
    const spec = documentOf({
      ...crud("/groups", "id", group, group),
      "GET /groups/{id}/children": { gives: list(group) },
      "POST /groups/{id}/children": { takes: group, gives: group, status: 201 },
      // Its key is a secret, by which the generated tests must still tell two apart.
      ...crud("/passes", "token", object({ token: string, label: string }), object({ label: string }, "label")),
      ...Object.assign({}, ...shapes.map(({ operations }) => operations)),
    });
    provider = await buildProvider({ name: "trees", spec });
    server = await startFakeApi({
      objects: [
        {
          name: "group",
          ...routes("/groups"),
          create: ["POST /groups", "POST /groups/{parent}/children"],
          list: ["GET /groups", "GET /groups/{parent}/children"],
          // Only the path says where a group goes.
          generated: (_, { params }) => ({ parentId: params.parent }),
        },
        ...shapes.flatMap(({ objects = [] }) => objects),
      ],
    });
  });
  afterAll(() => server?.close());

  test("a child of its parent's kind is made below it, and destroyed alone", async () => {
    const workspace = start();
    await workspace.apply(child);
    expect(groups()).toMatchObject([{ id: "top" }, { id: "group-2", parentId: "top" }]);
    await workspace.expectEmptyPlan();
    const imported = await workspace.fresh().write(child).importBlocks({ "trees_group.it": "group-2" }).plan();
    expect(imported.actions).toEqual({ "trees_group.it": "import" });
    await workspace.destroy();
    expect(server.writes()).toEqual(["POST /groups/top/children", "DELETE /groups/group-2"]);
    expect(groups()).toEqual([{ id: "top", name: "parent" }]);
  });

  test("a parent that comes back as the answer is not taken for the child", async () => {
    const workspace = start();
    server.inject("POST /groups/{id}/children", { status: 201, body: { id: "top", name: "child" } });
    await workspace.apply(child, { fails: true });
    await workspace.destroy({ fails: "maybe" });
    expect(server.writes()).toEqual(["POST /groups/top/children"]);
  });

  test("the first of a whole list in a create's answer is not taken for the new element", async () => {
    const workspace = start();
    const members = server.objects("member");
    server.inject("POST /members", ({ body }) => {
      members.add({ name: "someone else" });
      members.add(body[0]);
      return { status: 201, body: { total: 2, items: members.all() } };
    });
    await workspace.apply('resource "trees_member" "it" { name = "ours" }', { fails: "maybe" });
    await workspace.destroy({ fails: "maybe" });
    expect(members.all()).toContainEqual({ id: 1, name: "someone else" });
  });

  test("a PUT that leaves the key to the server is not repeated", async () => {
    const workspace = start();
    server.inject("PUT /pins", async (_, next) => ({ ...(await next()), status: 502, body: undefined }));
    await workspace.apply('resource "trees_pin" "it" { name = "a" }', { fails: "maybe" });
    expect(server.writes()).toEqual(["PUT /pins"]);
  });

  test("the generated tests pass on the mock", async () => {
    const { exitCode, all } = await tfsmith(["verify", "--dir", provider.dir]);
    expect(exitCode, all).toBe(0);
  });
});
