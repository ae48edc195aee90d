// Keys that go in a list of one, or in the query.
import { expect, onTestFinished, test } from "vitest";
import { documentOf, integer, list, newThing, object, thing } from "../../discover/api.js";
import { buildProvider, type Fields, startFakeApi, tfsmith, Workspace } from "../../support/index.js";

const ids = object({ ids: list(integer) }, "ids");
const key = { query: { "id!": integer } };
const spec = documentOf({
  "POST /things.create": { takes: newThing, gives: thing },
  "POST /things.describe": { takes: ids, gives: object({ things: list(thing) }) },
  "POST /things.delete": { takes: ids },
  "POST /gadgets": { takes: newThing, gives: thing },
  "GET /gadgets/get": { ...key, gives: thing },
  "GET /gadgets/delete": key,
});

test("a key is sent in a list of one, or in the query", async () => {
  const bystander = { id: 1, name: "a" };
  const rows: Record<string, Fields[]> = { things: [bystander], gadgets: [bystander] };
  const create =
    (kind: string) =>
    ({ body }) => {
      rows[kind].push({ ...body, id: 2 });
      return { body: rows[kind].at(-1) };
    };
  const remove = (kind: string, keys: number[]) => {
    rows[kind] = rows[kind].filter(({ id }) => !keys.some((one) => one === id));
    return { body: {} };
  };
  const server = await startFakeApi({
    routes: {
      "POST /things.create": create("things"),
      "POST /things.describe": ({ body }) => ({
        body: { things: rows.things.filter(({ id }) => body.ids.includes(id)) },
      }),
      "POST /things.delete": ({ body }) => remove("things", body.ids),
      "POST /gadgets": create("gadgets"),
      "GET /gadgets/get": ({ query }) => {
        const found = rows.gadgets.find(({ id }) => id === Number(query.id));
        return { body: found ?? { ok: false, error: "gadget_not_found" } };
      },
      "GET /gadgets/delete": ({ query }) => remove("gadgets", [Number(query.id)]),
    },
  });
  onTestFinished(server.close);
  const provider = await buildProvider({ name: "shop", spec });
  const workspace = new Workspace("terraform", provider, { endpoint: server.url });
  await workspace.apply('resource "shop_thing" "it" { name = "a" }\nresource "shop_gadget" "it" { name = "a" }');
  await workspace.expectEmptyPlan();
  expect([rows.things.length, rows.gadgets.length]).toEqual([2, 2]);
  await workspace.destroy();
  expect(rows).toEqual({ things: [bystander], gadgets: [bystander] });

  const { exitCode, all } = await tfsmith(["verify", "--dir", provider.dir]);
  expect(exitCode, all).toBe(0);
});
