import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { type Answer, startFakeApi } from "../../support/index.js";
import { resource, useShop } from "./shop.js";

const shop = useShop();
const ALWAYS = 1000;

/** Answers a route with each of these in turn. */
function answers(route: string, ...bodies: unknown[]) {
  for (const body of bodies) shop.server.inject(route, { body });
}

/** Lets a write take effect, and answers it in another way. */
function after(route: string, change: (answer: Answer) => Answer) {
  shop.server.inject(route, async (_, next) => change(await next()));
}

const polls = (route: string) => shop.server.requests(route).length;

describe("a write waits for", () => {
  test("a 202 with a Location, and takes the key from the finished job", async () => {
    after("POST /exports", () => ({ status: 202, headers: { location: "/jobs/7" } }));
    answers("GET /jobs/7", { id: 7, status: "running" }, { id: 7, status: "done", result: { id: "export-1" } });
    const workspace = shop.open();
    await workspace.apply(resource("export"));
    expect(workspace.state("shop_export.it").id).toBe("export-1");
    expect(polls("GET /jobs/7")).toBe(2);
  });

  test("an Azure operation", async () => {
    const headers = { "azure-asyncoperation": `${shop.server.url}/async/1?api-version=1` };
    after("POST /widgets", (answer) => ({ ...answer, headers }));
    answers("GET /async/1", { status: "InProgress" }, { status: "Succeeded" });
    await shop.open().apply(resource("widget"));
    expect(polls("GET /async/1")).toBe(2);
  });

  test("an action object, at create and at delete", async () => {
    const action = (id: number, status: string) => ({ action: { id, status } });
    after("POST /servers", ({ body }) => ({ body: { ...body, ...action(1, "running") } }));
    after("DELETE /servers/{id}", () => ({ body: action(2, "running") }));
    for (const id of [1, 2]) answers(`GET /actions/${id}`, action(id, "running"), action(id, "success"));
    const workspace = shop.open("tofu");
    await workspace.apply(resource("server"));
    await workspace.destroy();
    expect([polls("GET /actions/1"), polls("GET /actions/2")]).toEqual([2, 2]);
  });

  test("a Google operation", async () => {
    after("POST /clusters", () => ({ body: { name: "operations/op-1" } }));
    answers("GET /operations/op-1", { name: "operations/op-1" }, { name: "operations/op-1", done: true });
    await shop.open().apply(resource("cluster", 'cluster_id = "c"'));
    expect(polls("GET /operations/op-1")).toBe(2);
  });

  test("a status on the object, and for a read that lags", async () => {
    shop.server.inject("GET /volumes/{id}", { status: 404 }, 2);
    answers("GET /volumes/{id}", ...["creating", "available"].map((status) => ({ id: "volume-1", name: "a", status })));
    const workspace = shop.open();
    await workspace.apply(resource("volume"));
    expect(workspace.state("shop_volume.it").status).toBe("available");
  });
});

describe("a wait that fails leaves the object tainted", () => {
  const running = () => {
    after("POST /servers", ({ body }) => ({ body: { ...body, action: { id: 1, status: "running" } } }));
    return (answer: Answer) => shop.server.inject("GET /actions/1", answer, ALWAYS);
  };
  const tainted = { status: "tainted", attributes: { id: "server-1" } };

  test.each([
    ["the job fails", { body: { action: { status: "error", error: { message: "no room" } } } }, /no room/],
    ["the poll is refused", { status: 403 }, /cannot be followed/],
    ["it times out", { body: { action: { id: 1, status: "running" } } }, /timeouts = \{ create = /],
  ])("when %s", async (_, answer, message) => {
    running()(answer);
    const workspace = shop.open();
    const { errors } = await workspace.apply(resource("server", 'timeouts = { create = "500ms" }'), { fails: true });
    expect(errors[0].text).toMatch(message);
    expect(errors[0].text).toContain("tainted");
    expect(workspace.instances()["shop_server.it"]).toMatchObject(tainted);
  });

  test("when Ctrl-C stops it", async () => {
    running()({ body: { action: { id: 1, status: "running" } } });
    const workspace = shop.open().write(resource("server"));
    const apply = workspace.start(["apply", "-auto-approve"]);
    await vi.waitFor(() => expect(polls("GET /actions/1")).toBeGreaterThan(0), { timeout: 30_000 });
    apply.kill("SIGINT");
    expect((await apply).exitCode).toBe(1);
    expect(workspace.instances()["shop_server.it"]).toMatchObject(tainted);
  });
});

test("a create that times out says that the object may exist", async () => {
  shop.server.inject("POST /widgets", (_, next) => sleep(1500).then(next));
  const { errors } = await shop.open().apply(resource("widget", 'timeouts = { create = "300ms" }'), { fails: true });
  expect(errors[0].text).toMatch(/may exist[\s\S]*timeouts = /);
  await vi.waitFor(() => shop.server.objects("widget").one(), { timeout: 5000 });
});

test("no redirect, next link or poll address leads to a host that is not allowed, or takes credentials to one that is", async () => {
  const other = await startFakeApi({
    routes: {
      "GET /jobs/1": () => ({ body: { status: "done", result: { id: "export-1" } } }),
      "GET /elsewhere/{list}": () => ({ body: [] }),
    },
  });
  onTestFinished(other.close);
  after("POST /exports", () => ({ status: 202, headers: { location: `${other.url}/jobs/1` } }));
  shop.server.inject("GET /apples", { status: 302, headers: { location: `${other.url}/elsewhere/apples` } }, ALWAYS);
  const link = `<${other.url}/elsewhere/figs>; rel="next"`;
  shop.server.inject("GET /figs", { body: [{ id: "1" }], headers: { link } }, ALWAYS);

  const workspace = shop.open("terraform", { SHOP_TOKEN: "private-token", SHOP_HEADERS: '{"X-Team": "private-team"}' });
  const { errors } = await workspace.fresh().apply(resource("export"), { fails: true });
  expect([errors[0].text, other.requests()]).toEqual([expect.stringContaining("allowed_hosts"), []]);

  shop.server.objects("export").reset();
  after("POST /exports", () => ({ status: 202, headers: { location: `${other.url}/jobs/1` } }));
  workspace.env.SHOP_ALLOWED_HOSTS = new URL(other.url).host;
  await workspace.apply(resource("export"));
  await workspace.plan('data "shop_apples" "all" {}\ndata "shop_figs" "all" {}', { fails: "maybe" });
  expect(other.requests().map(({ path }) => path)).toEqual(expect.arrayContaining(["/jobs/1", "/elsewhere/apples"]));
  expect(JSON.stringify(other.requests())).not.toContain("private-");
  expect(shop.server.requests("POST /exports")[0].headers.authorization).toBe("Bearer private-token");
});
