import { describe, expect, test } from "vitest";
import { CLIS } from "../../support/index.js";
import { resource, useShop } from "./shop.js";

const shop = useShop();
const WIDGET = "shop_widget.it";
const ALWAYS = 1000;

async function applied(config: string, cli?) {
  const workspace = shop.open(cli, { SHOP_MAX_RETRIES: "0" });
  await workspace.apply(config);
  return workspace;
}

describe("an object is gone", () => {
  test.each([
    ["a 404 that is a web page", { status: 404, text: "<html>", headers: { "content-type": "text/html" } }],
    ["a 410 with no body", { status: 410 }],
  ])("after %s", async (_, answer) => {
    const workspace = await applied(resource("widget"), "tofu");
    shop.server.objects("widget").remove();
    shop.server.inject("GET /widgets/{id}", answer);
    expect((await workspace.plan()).actions).toEqual({ [WIDGET]: "create" });
  });

  test("when it is marked as deleted", async () => {
    const workspace = await applied(resource("post"));
    shop.server.objects("post").one().deleted_at = "2030-01-02T03:04:05Z";
    expect((await workspace.plan()).actions).toEqual({ "shop_post.it": "create" });
  });

  test("when a list lacks it, but only one that was read to its end", async () => {
    for (const name of ["b", "c", "d"]) shop.server.objects("tag").add({ name });
    const workspace = await applied(resource("tag"));
    shop.server.inject("GET /tags?page=2", { status: 500 }, ALWAYS);
    expect((await workspace.plan(undefined, { fails: true })).errors[0].text).toContain("could not be read to its end");
    shop.server.reset();
    expect((await workspace.plan()).actions).toEqual({ "shop_tag.it": "create" });
  });
});

describe("an object stays in state", () => {
  test("through a 401, a 403, a 500 and a 200 that cannot be read", async () => {
    const workspace = await applied(resource("widget"));
    for (const answer of [{ status: 401 }, { status: 403 }, { status: 500 }, { text: "<html>" }, { body: { ok: 1 } }]) {
      shop.server.inject("GET /widgets/{id}", answer);
      await workspace.apply(undefined, { args: ["-refresh-only"], fails: true });
      expect(Object.keys(workspace.instances()), JSON.stringify(answer)).toEqual([WIDGET]);
    }
  });

  test("when it is not found, and its list is refused or still shows it", async () => {
    const workspace = await applied(resource("widget"));
    shop.server.inject("GET /widgets/{id}", { status: 404 }, ALWAYS);
    expect((await workspace.plan(undefined, { fails: true })).errors[0].text).toContain("still shows it");
    shop.server.inject("GET /widgets", { status: 403 });
    expect((await workspace.plan(undefined, { fails: true })).errors[0].text).toContain("403 Forbidden");
  });

  test("when a wrong endpoint answers 404 for everything", async () => {
    const workspace = await applied(resource("widget"));
    const env = { SHOP_ENDPOINT: `${shop.server.url}/v9` };
    for (const args of [[], ["-refresh=false"]]) {
      const { errors } = await workspace.destroy({ env, args, fails: true });
      expect(errors[0].text).toContain("endpoint and credentials");
      expect(Object.keys(workspace.instances())).toEqual([WIDGET]);
    }
  });

  test.each(CLIS)("tainted, when the read after its create fails, on %s", async (cli) => {
    const workspace = shop.open(cli);
    shop.server.inject("GET /widgets/{id}", { status: 403, body: { message: "no entry" } });
    const { errors } = await workspace.apply(resource("widget"), { fails: true });
    expect(errors.map(({ text }) => text)).toEqual([expect.stringMatching(/no entry[\s\S]*tainted/)]);
    expect(workspace.instances()[WIDGET]).toMatchObject({ status: "tainted", attributes: { id: "widget-1" } });
    await workspace.apply();
    expect(shop.server.objects("widget").one().id).toBe("widget-2");
  });
});

describe("destroy", () => {
  test("succeeds on what is already gone", async () => {
    const workspace = await applied(resource("widget"));
    shop.server.objects("widget").remove();
    await workspace.destroy({ args: ["-refresh=false"] });
    expect(workspace.instances()).toEqual({});
  });

  test.each(CLIS)("fails in the plan for an object with no delete, and so does a replacement, on %s", async (cli) => {
    const workspace = await applied(resource("audit", 'name = "a"\nkind = "x"'), cli);
    expect((await workspace.destroy({ fails: true })).errors[0].text).toContain("cannot delete this object");
    const { errors } = await workspace.plan(resource("audit", 'name = "a"\nkind = "y"'), { fails: true });
    expect(errors[0].text).toContain("change to kind would replace the object");
    const forced = await workspace.plan(resource("audit", 'name = "a"\nkind = "x"'), {
      args: ["-replace=shop_audit.it"],
      fails: true,
    });
    expect(forced.errors[0].text).toContain("cannot delete this object");
    await workspace.apply(resource("audit", 'name = "b"\nkind = "x"'));
    expect(shop.server.objects("audit").all()).toHaveLength(1);
    expect(Object.keys(workspace.instances())).toEqual(["shop_audit.it"]);
  });

  test("keeps an object that the server did not remove", async () => {
    const workspace = await applied(resource("widget", 'name = "a"\ntimeouts = { delete = "1s" }'));
    shop.server.inject("DELETE /widgets/{id}", { body: {} });
    expect((await workspace.destroy({ fails: true })).errors[0].text).toContain("is still there");
    expect(Object.keys(workspace.instances())).toEqual([WIDGET]);
  });
});

describe("a child", () => {
  const family = (parent: string, name = "a") =>
    resource("widget", `name = "${name}"`, "first") +
    resource("widget", 'name = "b"', "second") +
    resource("widget_part", `widget_id = shop_widget.${parent}.id`);

  test("is left alone by an edit of its parent, and replaced by a move to another", async () => {
    const workspace = await applied(family("first"));
    expect((await workspace.apply(family("first", "c"))).actions).toEqual({ "shop_widget.first": "update" });
    expect((await workspace.apply(family("second", "c"))).actions).toEqual({ "shop_widget_part.it": "replace" });
    expect(shop.server.objects("part").all()).toHaveLength(1);
    expect(shop.server.objects("part").all({ w: workspace.state("shop_widget.second").id })).toHaveLength(1);
  });
});
