// Which calls reach the server, when some of the API's could harm other objects.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, beforeEach, expect, test } from "vitest";
import { documentOf, integer, list, object, string } from "../../discover/api.js";
import { buildProvider, type FakeApi, type Provider, startFakeApi, Workspace } from "../../support/index.js";

const memo = object({ title: string, color: string }, "title", "color");
const store = object({ name: string, size: integer }, "name");
const ticket = object({ id: string, title: string });
const KINDS = ["disk", "cloud"];
const SPEC = documentOf({
  "GET /memos": { gives: list(memo) },
  "POST /memos": { takes: memo, gives: memo },
  "DELETE /memos": { query: { "color!": string }, status: 204 },
  "POST /drafts": { takes: object({ text: string }), status: 204 },
  "DELETE /drafts": { status: 204 },
  ...Object.fromEntries(
    KINDS.flatMap((kind) => [
      [`POST /stores/${kind}`, { takes: store, gives: store }],
      [`GET /stores/${kind}/{name}`, { gives: store }],
    ]),
  ),
  "DELETE /stores/{name}": { status: 204 },
  "GET /tickets": {
    query: { state: { type: "string", enum: ["open", "all"], default: "open" }, limit: { ...integer, maximum: 500 } },
    gives: object({ items: list(ticket), total: integer }),
  },
  "POST /tickets": { takes: object({ title: string }), gives: ticket },
  "DELETE /tickets/{id}": { status: 204 },
});

let provider: Provider;
let server: FakeApi;
beforeAll(async () => {
  const config = readFileSync(join(import.meta.dirname, "settings.yaml"), "utf8");
  provider = await buildProvider({ name: "desk", spec: SPEC, config });
  server = await startFakeApi({
    objects: [
      { name: "memo", create: "POST /memos", list: "GET /memos" },
      { name: "ticket", create: "POST /tickets", delete: "DELETE /tickets/{id}" },
      {
        name: "store",
        create: KINDS.map((kind) => `POST /stores/${kind}`),
        read: KINDS.map((kind) => `GET /stores/${kind}/{name}`),
        delete: "DELETE /stores/{name}",
        keys: { name: "name" },
      },
    ],
    routes: {
      "POST /drafts": () => ({}),
      "DELETE /drafts": () => ({}),
      "GET /tickets": ({ query }) => {
        const all = server.objects("ticket").all();
        const found = all.filter(({ closed }) => !closed || query.state === "all").reverse();
        return { body: { items: found.slice(0, Number(query.limit ?? 2)), total: found.length } };
      },
    },
  });
});
beforeEach(() => server.reset());
afterAll(() => server?.close());

const open = () => new Workspace("tofu", provider, { endpoint: server.url });

test("a destroy that could only delete by a filter fails with the reason, and sends nothing", async () => {
  const workspace = open();
  await workspace.apply('resource "desk_memo" "it" {\ntitle = "ours"\ncolor = "red"\n}');
  const { errors } = await workspace.destroy({ fails: true });
  expect(errors[0].text).toContain("selects by color");
  expect(server.writes()).toEqual(["POST /memos"]);
  expect(Object.keys(workspace.instances())).toEqual(["desk_memo.it"]);
});

test("each kind is destroyed by the delete that they share, and a draft by the one that was allowed", async () => {
  server.objects("store").add({ name: "theirs" });
  const workspace = open();
  const stores = KINDS.map((kind) => `resource "desk_store_${kind}" "it" { name = "our-${kind}" }\n`);
  await workspace.apply(`${stores.join("")}resource "desk_draft" "it" { text = "a" }`);
  await workspace.destroy();
  expect(server.objects("store").all()).toEqual([{ name: "theirs" }]);
  expect(server.writes()).toContain("DELETE /drafts");
});

test("an object is still found once it is closed and others are newer", async () => {
  const workspace = open();
  await workspace.apply('resource "desk_ticket" "it" { title = "ours" }');
  server.objects("ticket").one().closed = true;
  for (const title of ["a", "b", "c"]) server.objects("ticket").add({ title });
  expect((await workspace.plan()).actions).toEqual({});
});
