import { expect, onTestFinished, test } from "vitest";
import { apiClient } from "./api-client.js";
import { exact, startFakeApi, startFaultProxy } from "./index.js";

const item = "/boxes/{box}";
const BOX = { name: "box", create: "POST /boxes", list: "GET /boxes", read: `GET ${item}`, update: `PATCH ${item}` };

async function serve(...objects) {
  const server = await startFakeApi({ objects, basePath: "/v1" });
  onTestFinished(server.close);
  return server;
}

test("the fake API keeps exact numbers, fills defaults and hides fields", async () => {
  const server = await serve({ ...BOX, defaults: { size: 1 }, hidden: ["pin"], envelope: { response: "data" } });
  const big = exact("9007199254740993");
  expect((await server.api("POST", "/boxes", { big, pin: "7" })).status).toBe(201);
  expect((await server.api("GET", "/boxes/box-1")).body).toEqual({ data: { id: "box-1", size: 1, big } });
  expect(server.objects("box").one().pin).toBe("7");
  server.inject(`GET ${item}`, { status: 503 });
  for (const id of ["box-1", "box-1", "box-2"]) await server.api("GET", `/boxes/${id}`);
  expect(server.requests().map(({ status }) => status)).toEqual([201, 200, 503, 200, 404]);
});

test.each([
  ["merge", "json", { a: { x: 3 } }, { a: { x: 3 }, b: 1 }],
  ["overwrite", "json", { a: { x: 3 } }, { a: { x: 3 } }],
  ["merge-patch", "merge-patch+json", { a: { x: 3 }, b: null }, { a: { x: 3, y: 2 } }],
  ["json-patch", "json-patch+json", [{ op: "remove", path: "/a/x" }], { a: { y: 2 }, b: 1 }],
  [{ mask: "mask" }, "json", { a: { x: 3 }, b: 9 }, { a: { x: 3, y: 2 }, b: 1 }],
  ["merge", "x-www-form-urlencoded", "a[x][]=p&a[x][]=q", { a: { x: ["p", "q"] }, b: 1 }],
])("the fake API updates by %j from %s", async (updateStyle, type, body, expected) => {
  const server = await serve({ ...BOX, updateStyle, encoding: type.includes("form") ? "form" : "json" });
  const box = server.objects("box").add({ a: { x: 1, y: 2 }, b: 1 });
  await server.api("PATCH", "/boxes/box-1?mask=a.x", body, { "content-type": `application/${type}` });
  expect(box).toEqual({ id: "box-1", ...expected });
});

test("the fake API's children follow a rename", async () => {
  const lid = { name: "lid", parent: "box", create: `POST ${item}/lids`, read: `GET ${item}/lids/{lid}` };
  const { api } = await serve({ ...BOX, keys: { box: "name" } }, lid);
  await api("POST", "/boxes", { name: "a/b" });
  await api("POST", "/boxes/a%2Fb/lids", {});
  await api("PATCH", "/boxes/a%2Fb", { name: "c" });
  expect((await api("GET", "/boxes/a%2Fb/lids/lid-1")).status).toBe(404);
  expect((await api("GET", "/boxes/c/lids/lid-1")).status).toBe(200);
});

test.each([
  ["page", "page=2", [{ id: "box-2" }]],
  ["offset", "offset=2", [{ id: "box-3" }]],
  ["cursor", "cursor=at_1", { items: [{ id: "box-2" }], next_cursor: "at_2" }],
  ["next-link", "after=at_2", { items: [{ id: "box-3" }], next: null }],
])("the fake API pages by %s", async (style, query, expected) => {
  const server = await serve({ ...BOX, paging: { style, size: 1 } });
  for (let i = 0; i < 3; i++) server.objects("box").add({});
  expect((await server.api("GET", `/boxes?${query}`)).body).toEqual(expected);
});

test.each(["429", "503", "reset", "cut"])("the proxy's %s strikes before or after the server acts", async (kind) => {
  const server = await serve(BOX);
  const proxy = await startFaultProxy(server.url);
  onTestFinished(proxy.close);
  for (const [created, when] of ["before", "after"].entries()) {
    proxy.options.rule = () => ({ kind, when });
    const answer = await apiClient(proxy.url)("POST", "/boxes", {}).catch(() => undefined);
    expect(answer?.status).toBe(Number(kind) || undefined);
    expect(server.objects("box").all()).toHaveLength(created);
  }
});

test("the proxy's seed decides which calls fail", async () => {
  const server = await serve(BOX);
  const failures = async (seed) => {
    const proxy = await startFaultProxy(server.url, { seed, rate: 0.2, kinds: ["503"] });
    onTestFinished(proxy.close);
    const failed = [];
    for (let i = 0; i < 100; i++) if ((await apiClient(proxy.url)("GET", "/boxes")).status !== 200) failed.push(i);
    return failed;
  };
  const failed = await failures(1);
  expect(Math.abs(failed.length - 20)).toBeLessThan(10);
  expect(await failures(1)).toEqual(failed);
  expect(await failures(2)).not.toEqual(failed);
});
