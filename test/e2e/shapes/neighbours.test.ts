// Envelopes, upserts and links of which a parent has one, on a server that never protects what is already there.
import { afterAll, beforeAll, beforeEach, describe, expect, test } from "vitest";
import { boolean, documentOf, integer, list, object, string } from "../../discover/api.js";
import {
  buildProvider,
  type FakeApi,
  type Fields,
  type Provider,
  startFakeApi,
  tfsmith,
  Workspace,
} from "../../support/index.js";

const chartFields = object({ name: string, color: string }, "name");
const chart = object({ id: integer, result: chartFields });
const card = object({ id: { ...string, readOnly: true }, holder: string, color: string });
const newCard = object({ card, source: string, idempotency_key: string }, "source", "idempotency_key");
const note = object({ slug: string, text: string }, "slug");
const rule = object({ id: integer, text: string });
const target = object({ type: string, host: object({ id: integer }), ip: object({ ip: string }) }, "type");
const theme = object({ color: string, font: string }, "font");
const gone = { status: 204 };

const spec = documentOf({
  "POST /charts": { takes: chartFields, gives: chart, status: 201 },
  "GET /charts": {
    gives: object({ count: integer, result: list(object({ id: integer, ...chartFields.properties })) }),
  },
  "GET /charts/{pk}": { gives: chart },
  "PUT /charts/{pk}": { takes: chartFields, gives: chart },
  "DELETE /charts/{pk}": gone,

  "POST /cards": { takes: newCard, gives: object({ card }) },
  "GET /cards/{id}": { gives: object({ card }) },
  "PUT /cards/{id}": { takes: object({ card, idempotency_key: string }, "idempotency_key"), gives: object({ card }) },
  "DELETE /cards/{id}": gone,

  "POST /notes/save": { takes: note, gives: note },
  "GET /notes/{slug}": { gives: note },
  "DELETE /notes/{slug}": gone,
  "POST /rules": { takes: rule, gives: rule, summary: "Create or update a rule" },
  "GET /rules/{id}": { gives: rule },
  "DELETE /rules/{id}": gone,
  "POST /boards/db": {
    takes: object({ board: { type: "object" }, message: string }),
    gives: object({ uid: string, status: string }),
    summary: "Create / Update board",
  },
  "GET /boards/uid/{uid}": { gives: object({ board: object({ title: string }), meta: object({ url: string }) }) },
  "DELETE /boards/uid/{uid}": gone,

  "GET /theme": { gives: theme },
  "PUT /theme": { gives: theme },

  "GET /disks/{id}": { gives: object({ disk: object({ id: integer, host: object({ id: integer, name: string }) }) }) },
  "POST /disks/{id}/attach": { takes: object({ host_id: integer, mount: boolean }, "host_id"), ...gone },
  "POST /disks/{id}/detach": gone,
  "GET /pools/{id}": { gives: object({ id: integer, targets: list(target) }) },
  "POST /pools/{id}/add_target": { takes: target, ...gone },
  "POST /pools/{id}/remove_target": { takes: target, ...gone },
});

type Store = Map<string, Fields>;
let provider: Provider;
let server: FakeApi;
let charts: Store, cards: Store, notes: Store, rules: Store, boards: Store;
let shown: Fields;
let host: number | null;
let targets: Fields[];

const found = (body: unknown) => (body ? { body } : { status: 404, body: { message: "not found" } });
const removed = (store: Store, key: string) => (store.delete(key) ? gone : found(undefined));
const saved = (store: Store, key: unknown, fields: Fields) => store.set(String(key), fields) && fields;
const enveloped = (id: string) => charts.has(id) && { id: Number(id), result: charts.get(id) };

beforeAll(async () => {
  provider = await buildProvider({ name: "near", spec });
  server = await startFakeApi({
    routes: {
      "POST /charts": ({ body }) => ({ status: 201, body: saved(charts, 2, body) && enveloped("2") }),
      "GET /charts": () => found({ count: charts.size, result: [...charts].map(([id, one]) => ({ id: +id, ...one })) }),
      "GET /charts/{pk}": ({ params }) => found(enveloped(params.pk)),
      "PUT /charts/{pk}": ({ params, body }) => found(saved(charts, params.pk, body) && enveloped(params.pk)),
      "DELETE /charts/{pk}": ({ params }) => removed(charts, params.pk),

      "POST /cards": ({ body }) => found({ card: saved(cards, "c", { ...body.card, id: "c" }) }),
      "GET /cards/c": () => found(cards.has("c") && { card: cards.get("c") }),
      "PUT /cards/c": ({ body }) => found({ card: saved(cards, "c", { ...body.card, id: "c" }) }),

      "POST /notes/save": ({ body }) => found(saved(notes, body.slug, body)),
      "GET /notes/{slug}": ({ params }) => found(notes.get(params.slug)),
      "DELETE /notes/{slug}": ({ params }) => removed(notes, params.slug),
      "POST /rules": ({ body: { id = rules.size + 1, text } }) => found(saved(rules, id, { id, text })),
      "GET /rules/{id}": ({ params }) => found(rules.get(params.id)),
      "DELETE /rules/{id}": ({ params }) => removed(rules, params.id),
      "POST /boards/db": ({ body: { board } }) => {
        const { uid = "made-up" } = board;
        saved(boards, uid, { ...board, uid, version: (boards.get(uid)?.version ?? 0) + 1 });
        return found({ uid, status: "success" });
      },
      "GET /boards/uid/{uid}": ({ params: { uid } }) => found(boards.has(uid) && { board: boards.get(uid), meta: {} }),
      "DELETE /boards/uid/{uid}": ({ params }) => removed(boards, params.uid),

      "GET /theme": () => found(shown),
      "PUT /theme": ({ body }) => {
        shown = body;
        return found(shown);
      },

      "GET /disks/1": () => found({ disk: { id: 1, host: host && { id: host, name: "h" } } }),
      "POST /disks/1/attach": ({ body }) => {
        host = body.host_id;
        return gone;
      },
      "POST /disks/1/detach": () => {
        host = null;
        return gone;
      },
      "GET /pools/1": () => found({ id: 1, targets }),
      "POST /pools/1/add_target": ({ body }) => {
        targets.push(body);
        return gone;
      },
      "POST /pools/1/remove_target": ({ body }) => {
        // What the request leaves out matches anything.
        const differs = (one: Fields) =>
          Object.keys(body).some((key) => JSON.stringify(one[key]) !== JSON.stringify(body[key]));
        targets = targets.filter(differs);
        return gone;
      },
    },
  });
});
afterAll(() => server?.close());
beforeEach(() => {
  server.reset();
  charts = new Map([["1", { name: "theirs" }]]);
  cards = new Map();
  notes = new Map([["theirs", { slug: "theirs", text: "keep" }]]);
  rules = new Map([["1", { id: 1, text: "keep" }]]);
  boards = new Map([["theirs", { uid: "theirs", title: "keep" }]]);
  shown = { color: "grey", font: "serif" };
  host = null;
  targets = [{ type: "host", host: { id: 9 } }];
});

const open = () => new Workspace("tofu", provider, { endpoint: server.url });
const resource = (type: string, body: string, name = "it") => `resource "near_${type}" "${name}" {\n${body}\n}\n`;
const failure = async (config: string) =>
  (await open().apply(config, { fails: true })).errors.map(({ text }) => text).join("\n");

test("an object whose key lies beside its envelope shows drift, and is imported whole", async () => {
  const config = resource("chart", 'name = "a"\ncolor = "red"');
  const workspace = open();
  await workspace.apply(config);
  await workspace.expectEmptyPlan();
  charts.set("2", { name: "a", color: "blue" });
  expect((await workspace.apply()).actions).toEqual({ "near_chart.it": "update" });
  expect(charts.get("2")).toEqual({ name: "a", color: "red" });
  const imported = await open().importBlocks({ "near_chart.it": "2" }).plan(config);
  expect(imported.actions).toEqual({ "near_chart.it": "import" });
  await workspace.destroy();
  expect([...charts.keys()]).toEqual(["1"]);
});

test("an object that is sent in an envelope with values beside it shows drift", async () => {
  const workspace = open();
  await workspace.apply(resource("card", 'holder = "a"\nsource = "s"'));
  await workspace.expectEmptyPlan();
  cards.set("c", { id: "c", holder: "drifted" });
  await workspace.apply();
  const sent = { card: { holder: "a" }, idempotency_key: expect.any(String) };
  expect(server.requests("POST /cards").map(({ body }) => body)).toEqual([{ ...sent, source: "s" }]);
  expect(server.requests("PUT /cards/c").map(({ body }) => body)).toEqual([sent]);
});

describe("an upsert", () => {
  const config = (key: string, text: string) =>
    resource("note", `slug = "${key}"\ntext = "${text}"`) +
    resource("board", `uid = "${key}"\nboard = { title = "${text}" }`);
  const all = (action: string, ...types: string[]) =>
    Object.fromEntries(types.map((one) => [`near_${one}.it`, action]));

  test("updates its own object by the key, and is replaced for a new key", async () => {
    const withRule = (key: string, text: string) => config(key, text) + resource("rule", `text = "${text}"`);
    const workspace = open();
    await workspace.apply(withRule("a", "one"));
    await workspace.expectEmptyPlan();
    expect((await workspace.apply(withRule("a", "two"))).actions).toEqual(all("update", "note", "board", "rule"));
    expect([notes.get("a")?.text, boards.get("a")?.title, rules.get("2")?.text]).toEqual(["two", "two", "two"]);

    notes.set("a", { slug: "a", text: "drifted" });
    boards.set("a", { ...boards.get("a"), title: "drifted" });
    expect((await workspace.apply()).actions).toEqual(all("update", "note", "board"));
    expect((await workspace.apply(withRule("b", "two"))).actions).toEqual(all("replace", "note", "board"));
    await workspace.destroy();
    expect([notes, boards, rules].map((store) => [...store.values()].map((one) => one.text ?? one.title))).toEqual(
      Array(3).fill(["keep"]),
    );
  });

  test("takes nothing over", async () => {
    expect((await failure(config("theirs", "mine"))).match(/already exists/g)).toHaveLength(2);
    expect(server.writes()).toEqual([]);
  });

  test("is not led to another object by a key in its document", async () => {
    await open().apply(resource("board", 'uid = "a"\nboard = { uid = "theirs", title = "mine" }'));
    expect(boards.get("a")?.title).toBe("mine");
    expect(boards.get("theirs")).toEqual({ uid: "theirs", title: "keep" });
  });
});

describe("a link of which the parent has one", () => {
  const config = (to: number, name = "it") => resource("disk_attachment", `disk_id = "1"\nhost_id = ${to}`, name);

  test("is made, imported, moved, mended and undone", async () => {
    const workspace = open();
    await workspace.apply(config(5));
    await workspace.expectEmptyPlan();
    const imported = await open().importBlocks({ "near_disk_attachment.it": "1/5" }).plan(config(5));
    expect(imported.actions).toEqual({ "near_disk_attachment.it": "import" });
    await workspace.apply(config(6));
    expect(host).toBe(6);
    host = null;
    expect((await workspace.apply()).actions).toEqual({ "near_disk_attachment.it": "create" });
    await workspace.destroy();
    expect(host).toBeNull();
  });

  test("does not steal the parent, from outside or from a link in the same run", async () => {
    host = 9;
    expect(await failure(config(5))).toMatch(/associated with another object[\s\S]*'1\/9'/);
    expect(server.writes()).toEqual([]);
    host = null;
    expect(await failure(config(5) + config(6, "other"))).toMatch(/associated with another object/);
    expect(server.writes()).toEqual(["POST /disks/1/attach"]);
  });

  test("is not made where the parent's answer says nothing", async () => {
    server.inject("GET /disks/1", { body: { message: "try later" } }, 9);
    expect(await failure(config(5))).toMatch(/Cannot tell/);
    expect(server.writes()).toEqual([]);
  });

  test("is not undone once it points elsewhere, even with no refresh", async () => {
    const workspace = open();
    await workspace.apply(config(5));
    host = 9;
    await workspace.destroy({ args: ["-refresh=false"] });
    expect({ host, state: workspace.instances() }).toEqual({ host: 9, state: {} });
  });
});

test("a link that is named by one of several references leaves the others alone", async () => {
  const config =
    resource("pool_target", 'pool_id = "1"\ntype = "host"\nhost_id = 5') +
    resource("pool_target", 'pool_id = "1"\ntype = "ip"\nip = "192.0.2.1"', "other");
  const workspace = open();
  await workspace.apply(config);
  await workspace.expectEmptyPlan();
  const ids = { "near_pool_target.it": "1/host/5/", "near_pool_target.other": "1/ip//192.0.2.1" };
  expect(Object.values((await open().importBlocks(ids).plan(config)).actions)).toEqual(["import", "import"]);
  targets = targets.filter((one) => one.host?.id !== 5);
  expect((await workspace.apply()).actions).toEqual({ "near_pool_target.it": "create" });
  await workspace.destroy();
  expect(targets).toEqual([{ type: "host", host: { id: 9 } }]);
});

test("a setting whose PUT declares no body is written as it reads", async () => {
  const workspace = open();
  await workspace.apply(resource("theme", 'color = "red"'));
  expect(shown).toEqual({ color: "red", font: "serif" });
  await workspace.expectEmptyPlan();
  shown = { color: "blue", font: "mono" };
  await workspace.apply();
  expect(shown).toEqual({ color: "red", font: "mono" });
});

test("the generated tests pass on the mock", async () => {
  const { stdout } = await tfsmith(["verify", "--dir", provider.dir, "--json"]);
  const { results } = JSON.parse(stdout);
  expect(results.filter(({ status }) => status !== "passed")).toEqual([]);
  expect(results).toHaveLength(8);
});
