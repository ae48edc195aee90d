import { describe, expect, test } from "vitest";
import { CLIS, exact } from "../../support/index.js";
import { resource, useShop } from "./shop.js";

const shop = useShop();

describe.each(CLIS)("on %s", (cli) => {
  test("a generated configuration validates and plans no change", async () => {
    shop.server.objects("widget").add({ name: "a", size: 3, password: "never-shown" });
    shop.server.objects("part").add({ name: "" }, { w: "widget-1" });
    shop.server.objects("settings").add({ theme: "dark" }, { w: "widget-1" });
    shop.server.objects("file").add({ text: `\${x}\n` }, { folder: "a/b c", name: "d/e f%" });
    const targets = {
      "shop_widget.it": "widget-1",
      "shop_widget_part.it": "widget-1/part-1",
      "shop_widget_settings.it": "widget-1",
      "shop_folder_file.it": "a%2Fb c/d/e f%",
    };
    const workspace = shop.open(cli).write('provider "shop" {}');
    await workspace.generateConfig(targets);
    expect(Object.values((await workspace.apply()).actions)).toEqual(Array(4).fill("import"));
    expect(workspace.state("shop_folder_file.it")).toMatchObject({ folder: "a/b c", name: "d/e f%", text: `\${x}\n` });
    expect(shop.server.writes()).toEqual([]);
    await workspace.expectEmptyPlan();
  });

  test("what the API never returns is named, and setting it replaces nothing until it changes", async () => {
    const id = exact("9007199254740993");
    shop.server.objects("invite").add({ id, email: "a@example.com", role: "admin", limits: { seats: 2 } });
    const config = (email: string) => resource("invite", `email = "${email}"\nrole = "Admin"`);
    const workspace = shop.open(cli).importBlocks({ "shop_invite.it": "9007199254740993" });
    const { actions, warnings } = await workspace.apply(config("a@example.com"));
    expect(actions).toEqual({ "shop_invite.it": "update" });
    expect(warnings[0].text).toMatch(/could not be imported[\s\S]*: email\./);
    expect(workspace.state("shop_invite.it")).toMatchObject({ id, limits: { seats: 2 } });
    expect(shop.server.writes()).toEqual([]);
    await workspace.expectEmptyPlan();
    expect((await workspace.plan(config("b@example.com"))).replacePaths).toEqual({ "shop_invite.it": ["email"] });
  });
});

test("an object is imported by its identity", async () => {
  shop.server.objects("file").add({ text: "t" }, { folder: "a/b", name: "c" });
  const identity = { folder: "a/b", name: "c" };
  const workspace = shop.open().importBlocks({ "shop_folder_file.it": identity });
  const { actions } = await workspace.apply(resource("folder_file", 'folder = "a/b"\nname = "c"\ntext = "t"'));
  expect(actions).toEqual({ "shop_folder_file.it": "import" });
  expect(workspace.instances()["shop_folder_file.it"].identity).toEqual(identity);
});

test("a wrong ID gets the expected form", async () => {
  const workspace = shop.open().importBlocks({ "shop_widget_part.it": "part-1", "shop_invite.it": "seven" });
  const config = resource("widget_part", 'widget_id = "w"') + resource("invite", 'email = "a"');
  const said = (await workspace.plan(config, { fails: true })).errors.map(({ text }) => text).join("\n");
  expect(said).toContain("does not have the form {widget_id}/{id}");
  expect(said).toContain("id is a whole number");
});

test("a create that would overwrite an object asks for an import instead", async () => {
  shop.server.objects("file").add({ text: "theirs" }, { folder: "f", name: "n" });
  const config = resource("folder_file", 'folder = "f"\nname = "n"\ntext = "ours"');
  const { errors } = await shop.open().apply(config, { fails: true });
  expect(errors[0].text).toContain("terraform import shop_folder_file.NAME 'f/n'");
  expect(shop.server.objects("file").one().text).toBe("theirs");
});
