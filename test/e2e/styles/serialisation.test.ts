// What a provider puts on the wire, as a server that records it sees it, and as the mock does.
import { text } from "node:stream/consumers";
import { beforeAll, expect, onTestFinished, test } from "vitest";
import { buildProvider, type Provider, tfsmith, Workspace } from "../../support/index.js";
import { listen } from "../../support/loopback.js";
import { spec, VENDOR } from "./serialisation-spec.js";

let provider: Provider;
beforeAll(async () => {
  provider = await buildProvider({ name: "orchard", spec });
});

interface Seen {
  line: string;
  url: URL;
  headers: Record<string, unknown>;
  body: string;
}

/** A workspace on a server whose answer is a document, or nothing for a 404. Each has a weak tag. */
async function open(answer: (request: Seen) => unknown) {
  const seen: Seen[] = [];
  const server = await listen(async (request, response) => {
    const { method, url = "", headers } = request;
    const one = { line: `${method} ${url}`, url: new URL(url, "http://host"), headers, body: await text(request) };
    seen.push(one);
    const document = answer(one);
    response.writeHead(document ? 200 : 404, { "Content-Type": "application/json", ETag: 'W/"7"' });
    response.end(JSON.stringify(document ?? {}));
  });
  onTestFinished(server.close);
  const first = (start: string) => seen.find(({ line }) => line.startsWith(start)) as Seen;
  return { seen, first, workspace: new Workspace("tofu", provider, { endpoint: server.origin }) };
}

test("a form has its encoding, a key its style, and each call its headers", async () => {
  const values = {
    name: "old oak",
    rows: [1, 2],
    pests: ["moth", "mite"],
    crown: { width: 3, grafts: ["pear"] },
    limbs: [{ side: "east" }],
    labels: { a: "b" },
  };
  let stored: object | undefined;
  const { workspace, first } = await open(({ line, body }) => {
    if (line.startsWith("GET /trees?")) return [];
    if (line.startsWith("DELETE")) stored = undefined;
    if (body) stored = { ...values, id: "t+1@a", name: new URLSearchParams(body).get("name") };
    return line.startsWith("DELETE") ? {} : stored;
  });
  const config = (name: string) => JSON.stringify({ resource: { orchard_tree: { it: { ...values, name } } } });
  await workspace.write("").write(config("old oak"), "main.tf.json").apply();
  await workspace.write(config("elm"), "main.tf.json").apply();
  await workspace.destroy();

  const create = first("POST /trees");
  expect(create.body.replaceAll("%5B", "[").replaceAll("%5D", "]").split("&")).toEqual([
    "crown[grafts][0]=pear",
    "crown[width]=3",
    "labels=%7B%22a%22%3A%22b%22%7D",
    "limbs[0][side]=east",
    "name=old+oak",
    "pests=moth%7Cmite",
    "rows=1,2",
  ]);
  expect(create.headers).toMatchObject({
    accept: VENDOR,
    "content-type": "application/x-www-form-urlencoded",
    "repeatability-request-id": expect.stringMatching(/^[\da-f-]{36}$/),
    "repeatability-first-sent": expect.stringMatching(/ GMT$/),
  });
  expect(first("GET /trees/;id=t%2B1%40a").headers).toMatchObject({ accept: VENDOR, "accept-encoding": "identity" });
  expect(first("PUT /trees/;id=t%2B1%40a").headers["if-match"]).toBeUndefined();
  expect(first("DELETE /trees/;id=t%2B1%40a")).toMatchObject({ headers: { "if-match": 'W/"7"' }, body: "" });
});

test("a data source sends lists and objects in each location, and pages within JSON", async () => {
  const trees = ["a", "b", "c"].map((id) => ({ id, name: id }));
  const { workspace, seen, first } = await open(({ url }) => {
    if (url.pathname !== "/trees") return { total: 1 };
    const { page } = JSON.parse(url.searchParams.get("q") ?? "");
    return trees.slice(2 * page - 2, 2 * page);
  });
  await workspace.apply(`
    data "orchard_trees" "some" { q = { any_of = ["x"] } }
    data "orchard_plot_survey" "it" {
      plots    = ["a", "b/c"]
      area     = { from = { id = 1 }, kinds = ["wet"] }
      corner   = { x = 2, id = 3 }
      path     = "n/e:1"
      x_origin = { x = 4, id = 5 }
      crew     = ["ann", "bo b"]
    }
    output "names" { value = data.orchard_trees.some.items[*].name }`);

  expect(workspace.output("names")).toEqual(["a", "b", "c"]);
  const queries = seen.flatMap(({ url }) => url.searchParams.get("q") ?? []);
  expect(queries.slice(0, 2)).toEqual([1, 2].map((page) => `{"any_of":["x"],"page":${page},"page_size":2}`));
  expect(first("GET /plots")).toMatchObject({
    line: "GET /plots/.a.b%2Fc/survey?area%5Bfrom%5D%5Bid%5D=1&area%5Bkinds%5D%5B0%5D=wet&corner=id,3,x,2&path=n/e:1&unit=acre",
    headers: { "x-origin": "id=5,x=4", cookie: "crew=ann,bo%20b" },
  });
});

test("a parameter with a default that says where an object is never leads to its namesake", async () => {
  const sheds = new Map<unknown, object>([["north", { name: "big", note: "theirs" }]]);
  const { workspace, seen } = await open(({ line, url, body }) => {
    const shed = url.searchParams.get("shed");
    if (line.startsWith("POST")) sheds.set(shed, JSON.parse(body));
    if (line.startsWith("DELETE")) return sheds.delete(shed) && {};
    return line.startsWith("GET /baskets?") ? [sheds.get(shed) ?? []].flat() : sheds.get(shed);
  });
  const config = (shed = "") => `resource "orchard_basket" "it" {\n name = "big"\n ${shed}\n}`;
  const south = config('shed = "south"');
  await workspace.apply(south);
  expect((await workspace.apply(config(), { fails: true })).errors[0].text).toContain("helps to identify the object");
  expect((await workspace.plan(config('shed = "north"'))).actions["orchard_basket.it"]).toMatch(/replace/);

  await workspace.write(south).run(["state", "rm", "orchard_basket.it"]);
  await workspace.import("orchard_basket.it", "big");
  expect((await workspace.apply(south, { fails: true })).errors[0].text).toContain("?shed=VALUE");
  await workspace.run(["state", "rm", "orchard_basket.it"]);
  await workspace.import("orchard_basket.it", "big?shed=south");
  await workspace.expectEmptyPlan();
  await workspace.destroy();

  expect([...sheds]).toEqual([["north", { name: "big", note: "theirs" }]]);
  expect(seen.filter(({ line }) => !line.startsWith("GET") && !line.endsWith("shed=south"))).toEqual([]);
});

test("the mock understands all of it", async () => {
  const { stdout, all } = await tfsmith(["verify", "--dir", provider.dir, "--json"]);
  expect(JSON.parse(stdout).results, all).toMatchObject(
    ["basket", "ladder", "tree"].map((name) => ({ name, status: "passed" })),
  );
});
