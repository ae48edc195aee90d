import { setTimeout } from "node:timers/promises";
import { describe, expect, onTestFinished, test } from "vitest";
import { CLIS, type Fault, startFaultProxy } from "../../support/index.js";
import { resource, useShop } from "./shop.js";

const shop = useShop();

async function through(options: Parameters<typeof startFaultProxy>[1], cli?) {
  const proxy = await startFaultProxy(shop.server.url, options);
  onTestFinished(proxy.close);
  return { proxy, workspace: shop.open(cli, { SHOP_ENDPOINT: proxy.url }) };
}

/** Loses the answer to the first POST, after the server has acted on it. */
async function losingFirstAnswer(cli?) {
  const faults: Fault[] = [{ kind: "reset", when: "after" }];
  return (await through({ rule: ({ method }) => (method === "POST" ? faults.pop() : undefined) }, cli)).workspace;
}

test("an interrupt waits for a create that is under way", async () => {
  const workspace = shop.open().write(resource("tag"));
  const running = workspace.start(["apply", "-auto-approve"]);
  shop.server.inject("POST /tags", async (_, next) => {
    running.kill("SIGINT");
    await setTimeout(1500);
    return next();
  });
  await running;
  expect(workspace.state("shop_tag.it").id).toBe("tag-1");
});

test("a create takes over neither an object nor a link", async () => {
  await shop.server.api("PUT", "/folders/f/files/a", { text: "theirs" });
  await shop.server.api("PUT", "/folders/f/readers/u");
  shop.server.clearRequests();
  const workspace = shop.open();
  const config =
    resource("folder_file", 'folder = "f"\nname = "a"\ntext = "ours"') +
    resource("folder_reader", 'folder = "f"\nuser = "u"');
  const { errors } = await workspace.apply(config, { fails: true });
  expect(errors.map(({ text }) => /terraform import (.*)/.exec(text)?.[1]).sort()).toEqual([
    "shop_folder_file.NAME 'f/a'",
    "shop_folder_reader.NAME 'f/u'",
  ]);
  expect({ writes: shop.server.writes(), state: workspace.instances() }).toEqual({ writes: [], state: {} });
});

describe("a create whose answer is lost", () => {
  test.each(CLIS)("is not repeated by any later run, and says how to import the object, on %s", async (cli) => {
    const workspace = await losingFirstAnswer(cli);
    expect((await workspace.apply(resource("tag"), { fails: true })).errors[0].text).toContain("may exist");
    expect(workspace.instances()["shop_tag.it"].status).toBe("tainted");
    await workspace.apply(undefined, { args: ["-refresh=false"], fails: true });
    const { errors } = await workspace.apply(undefined, { fails: true });
    expect(errors[0].text).toMatch(/state rm shop_tag.NAME[\s\S]*terraform import shop_tag.NAME 'tag-1'/);
    await workspace.run(["state", "rm", "shop_tag.it"]);
    await workspace.import("shop_tag.it", "tag-1");
    await workspace.expectEmptyPlan();
    expect(shop.server.writes()).toEqual(["POST /tags"]);
  });

  test("is made by the next run if the list shows that it made nothing", async () => {
    shop.server.objects("tag").add({ name: "other" });
    shop.server.inject("POST /tags", { status: 504 });
    const workspace = shop.open();
    await workspace.apply(resource("tag"), { fails: true });
    expect((await workspace.apply()).actions).toEqual({ "shop_tag.it": "create" });
    expect(shop.server.objects("tag").all()).toMatchObject([{ name: "other" }, { name: "a" }]);
  });

  test("is repeated under the same idempotency key", async () => {
    const workspace = await losingFirstAnswer();
    await workspace.apply(resource("order"));
    const [first, second] = shop.server.requests("POST /orders").map(({ headers }) => headers["idempotency-key"]);
    expect(first).toMatch(/^[0-9a-f-]{36}$/);
    expect(second).toBe(first);
  });
});

test("200 objects live through a proxy that fails a fifth of all calls, and none is lost or doubled", async () => {
  // The answer to a create that went through is never spoiled here: that is the test above.
  const when = ({ method }) => (method === "POST" ? ("before" as const) : undefined);
  const { proxy, workspace } = await through({ seed: 7, rate: 0.2, when });
  const config = (size: number) => resource("widget", `count = 200\nname = "w\${count.index}"\nsize = ${size}`);
  const untilItPasses = async (command: (options) => Promise<{ exitCode: number }>) => {
    for (let runs = 1; (await command({ fails: "maybe", args: ["-parallelism=50"] })).exitCode !== 0; runs++) {
      expect(runs).toBeLessThan(15);
    }
  };
  const summary = (objects) => objects.map(({ id, name, size }) => `${id} ${name} ${size}`).sort();

  for (const size of [1, 2]) {
    await untilItPasses((options) => workspace.apply(config(size), options));
    const stored = shop.server.objects("widget").all();
    expect(new Set(stored.filter((one) => one.size === size).map(({ name }) => name)).size).toBe(200);
    expect(summary(Object.values(workspace.instances()).map(({ attributes }) => attributes))).toEqual(summary(stored));
  }
  await untilItPasses((options) => workspace.destroy(options));
  expect(shop.server.objects("widget").all()).toEqual([]);
  expect(proxy.calls.filter(({ fault }) => fault).length / proxy.calls.length).toBeCloseTo(0.2, 1);
  expect(new Set(proxy.calls.map(({ fault }) => fault?.kind))).toEqual(
    new Set([undefined, "429", "503", "reset", "cut"]),
  );
});

test("Retry-After is obeyed, and a rate limit spaces requests out", async () => {
  const times: number[] = [];
  const timed = (answer?) => (_, next) => {
    times.push(Date.now());
    return answer ?? next();
  };
  shop.server.inject("POST /widgets", timed({ status: 429, headers: { "retry-after": "1" } }));
  shop.server.inject("POST /widgets", timed());
  shop.server.inject("GET /widgets/{id}", timed());
  await shop.open("terraform", { SHOP_REQUESTS_PER_SECOND: "2" }).apply(resource("widget"));
  expect(times[1] - times[0]).toBeGreaterThan(950);
  expect(times[2] - times[1]).toBeGreaterThan(300);
});

describe("an update that loses a race starts over from a new read", () => {
  test("with If-Match", async () => {
    const workspace = shop.open();
    await workspace.apply(resource("document"));
    let etag = '"1"';
    shop.server.inject("GET /documents/{id}", async (_, next) => ({ ...(await next()), headers: { etag } }), 100);
    shop.server.inject("PATCH /documents/{id}", () => {
      etag = '"2"';
      return { status: 412 };
    });
    await workspace.apply(resource("document", 'name = "b"'));
    expect(shop.server.requests("PATCH /documents/{id}").map(({ headers }) => headers["if-match"])).toEqual([
      '"1"',
      '"2"',
    ]);
  });

  test("with a version field", async () => {
    const workspace = shop.open();
    await workspace.apply(resource("record"));
    const stored = Object.assign(shop.server.objects("record").one(), { version: 1 });
    shop.server.inject("PATCH /records/{id}", () => {
      stored.version = 2;
      return { status: 409 };
    });
    await workspace.apply(resource("record", 'name = "b"'));
    expect(shop.server.requests("PATCH /records/{id}").map(({ body }) => body.version)).toEqual([1, 2]);
  });
});

test("an error shows the operation, the status and the message, on the attribute that it names", async () => {
  shop.server.inject("POST /widgets", { status: 422, body: { errors: [{ field: "size", message: "is too large" }] } });
  const [error] = (await shop.open().apply(resource("widget", 'name = "a"\nsize = 9'), { fails: true })).errors;
  expect(error.text).toMatch(/POST \/widgets: 422.*is too large/);
  expect(error.code).toBe("size = 9");
});

test("a write is repeated after a 308, and after a 301 a read decides", async () => {
  const workspace = shop.open();
  await workspace.apply(resource("widget"));
  const headers = { location: "/widgets/widget-1?moved=1" };
  shop.server.inject("PATCH /widgets/{id}", { status: 301, headers });
  await workspace.apply(resource("widget", 'name = "b"'), { fails: true });
  shop.server.inject("PATCH /widgets/{id}", { status: 308, headers });
  await workspace.apply();
  expect(shop.server.requests("* /widgets/{id}?moved=1").map(({ method }) => method)).toEqual(["PATCH"]);
  expect(shop.server.objects("widget").one().name).toBe("b");
});

describe("a list", () => {
  const LISTS = { apple: "apples", bean: "beans", cherry: "cherries", date: "dates", fig: "figs" };
  const names = (workspace, list: string) => workspace.state(`data.shop_${list}.all`).items.map(({ name }) => name);
  const all = [..."abcdefgh"];

  test("is read to its end by page, offset, cursor, next link and Link header, from a server that caps the size", async () => {
    for (const row of Object.keys(LISTS)) for (const name of all) shop.server.objects(row).add({ name });
    const workspace = shop.open();
    await workspace.apply(
      Object.values(LISTS)
        .map((list) => `data "shop_${list}" "all" {}\n`)
        .join(""),
    );
    for (const list of Object.values(LISTS)) expect(names(workspace, list), list).toEqual(all);
  });

  test("ends on a server that gives the same page for ever", async () => {
    shop.server.inject("GET /apples", { body: [{ id: "1", name: "a" }] }, 1000);
    const workspace = shop.open();
    await workspace.apply('data "shop_apples" "all" {}');
    expect(names(workspace, "apples")).toEqual(["a"]);
    expect(shop.server.requests().length).toBeLessThan(5);
  });
});
