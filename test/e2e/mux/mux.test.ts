// A provider on SDKv2 is served with a generated one, and hands a resource over. Other providers' objects come by moved blocks.
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { SHARED_MODULE } from "../../../scripts/setup/go-build.js";
import { apiOf, array, crud, integer, object, output, string } from "../../adopt/project.js";
import {
  CLIS,
  compileProvider,
  generateProject,
  type Provider,
  startFakeApi,
  tfsmith,
  Workspace,
} from "../../support/index.js";
import { scratchFolder } from "../../support/scratch.js";

const API = {
  "/accounts/{account}/firewalls": object(
    { id: output(integer), name: string, port: integer, note: string, tags: array(string) },
    ["name"],
  ),
  "/images": object({ name: string, format: string, password: { ...string, writeOnly: true } }, ["name"]),
  "/zones": object({ name: string }, ["name"]),
};
const OLD_MAIN = `package main

import (
	"github.com/hashicorp/terraform-plugin-sdk/v2/plugin"
	"${SHARED_MODULE}/internal/old"
)

func main() { plugin.Serve(&plugin.ServeOpts{ProviderFunc: old.Provider}) }
`;

const beside = (file: string) => readFileSync(new URL(file, import.meta.url), "utf8");

/** The old provider's last release, one that serves it beside generated types, and one in which the firewall has moved. */
let [old, muxed, moved]: Provider[] = [];
beforeAll(async () => {
  const files = { "internal/old/old.go": beside("old.go.txt") };
  const dir = await generateProject({ name: "shop", spec: apiOf(API), config: beside("settings.yaml"), files });
  const alone = scratchFolder("old");
  for (const path of ["go.mod", "go.sum", "internal/old"])
    cpSync(join(dir, path), join(alone, path), { recursive: true });
  writeFileSync(join(alone, "main.go"), OLD_MAIN);
  old = await compileProvider("shop", alone);

  const printed = await new Workspace("terraform", old, { endpoint: "http://127.0.0.1:1" }).run([
    "providers",
    "schema",
    "-json",
  ]);
  writeFileSync(join(dir, "old.json"), printed.stdout);
  const run = async (...args: string[]) => expect(await tfsmith(args, { cwd: dir })).toMatchObject({ exitCode: 0 });
  await run("adopt", "--schema", "old.json", "--yes");
  const file = join(dir, "tfsmith.yaml");
  writeFileSync(file, readFileSync(file, "utf8").replace("takeover:\n", "takeover:\n  firewall: old_code\n"));
  await run("generate", "--no-build");
  muxed = await compileProvider("shop", dir);
  writeFileSync(file, readFileSync(file, "utf8").replace("  firewall: old_code\n", ""));
  await run("generate", "--no-build");
  moved = await compileProvider("shop", dir);
}, 900_000);

const BLOCK = `
provider "shop" {
  api_token  = "sesame"
  account_id = "acme"
  agent      = "old"
}
`;

async function start(cli: string, provider: Provider) {
  const agents = new Set<string>();
  const api = await startFakeApi({
    auth: ({ headers }) => {
      agents.add(String(headers["user-agent"]).startsWith("terraform-provider-shop/") ? "generated" : "old");
      return headers.authorization === "Bearer sesame";
    },
    objects: [
      { name: "firewall", ...crud("/accounts/{account}/firewalls", "id"), keyType: "number" },
      { name: "image", ...crud("/images", "name"), keys: { name: "name" } },
    ],
  });
  onTestFinished(() => api.close());
  // Only the old code knows the variable that has the server's address.
  const workspace = new Workspace(cli, provider, { endpoint: "http://127.0.0.1:1", env: { OLD_URL: api.url } });
  /** Applies, and tells which sides called the API. */
  const apply = async (config: string) => {
    agents.clear();
    const { actions, warnings } = await workspace.apply(BLOCK + config);
    const said = warnings.map(({ summary }) => summary);
    return { actions, by: [...agents].sort().join(" and "), ...(said.length > 0 && { said }) };
  };
  return { api, workspace, apply };
}

const firewall = (port: number) => `
resource "shop_firewall" "edge" {
  name = "edge"
  port = ${port}
  tags = ["web", "dns"]
}
`;
const BANNER = `resource "shop_banner" "one" { text = "hello" }\n`;
const IMAGE = `resource "shop_image" "one" { name = "base" }\n`;
const move = (from: string, to: string) => `moved {\n  from = ${from}\n  to   = ${to}\n}\n`;

describe.each(CLIS)("%s", (cli) => {
  test("a resource moves from SDKv2 to the generated side with no change planned", async () => {
    const { api, workspace, apply } = await start(cli, old);
    await apply(firewall(443) + BANNER);

    workspace.provider = muxed;
    expect(await apply(firewall(443) + BANNER)).toEqual({ actions: {}, by: "old" });
    expect(await apply(firewall(443) + BANNER + IMAGE)).toEqual({
      actions: { "shop_image.one": "create" },
      by: "generated and old",
    });

    workspace.provider = moved;
    await workspace.expectEmptyPlan();
    expect(await apply(firewall(8443) + BANNER + IMAGE)).toEqual({
      actions: { "shop_firewall.edge": "update" },
      by: "generated",
    });
    expect(api.objects("firewall").one()).toMatchObject({ id: 1, name: "edge", port: 8443 });

    workspace.provider = muxed;
    expect(await apply(firewall(8443) + BANNER + IMAGE)).toEqual({ actions: {}, by: "generated and old" });
  });

  test("moved blocks work from a named type of another provider, and from no other", async () => {
    const { api, workspace, apply } = await start(cli, moved);
    await apply(`resource "terraform_data" "wall" { input = "1" }\nresource "terraform_data" "image" {}\n${BANNER}`);
    const name = workspace.state("terraform_data.image").id;
    const image = `resource "shop_image" "one" {\n  name = "${name}"\n  format = "raw"\n  password = "hunter22"\n}\n`;
    const config =
      firewall(443) +
      image +
      move("terraform_data.wall", "shop_firewall.edge") +
      move("terraform_data.image", "shop_image.one");
    const refusal = async (text: string) => (await workspace.plan(BLOCK + text, { fails: true })).output;

    expect(await refusal(image + move("shop_banner.one", "shop_image.one"))).toContain("Unable to Move Resource State");
    // The zone names this type of another provider. OpenTofu does not say whose type it is.
    const zone = `resource "shop_zone" "one" { name = "a" }\n${move("terraform_data.wall", "shop_zone.one")}`;
    if (cli === "terraform") expect(await refusal(zone)).toContain("Unable to Move Resource State");
    api.objects("firewall").add({ name: "edge", port: 443, tags: ["dns", "web"] }, { account: "acme" });
    expect(await refusal(config)).toContain("object that was moved here is not found");

    api.objects("image").add({ name, format: "raw" });
    const { actions } = await apply(config);
    // The password is never read, so it is sent again.
    expect(actions).toEqual({ "shop_banner.one": "delete", "shop_firewall.edge": "move", "shop_image.one": "update" });
    expect(Object.keys(workspace.instances()).sort()).toEqual(["shop_firewall.edge", "shop_image.one"]);
    expect(api.objects("image").one()).toMatchObject({ name });
    await workspace.expectEmptyPlan();
  });
});
