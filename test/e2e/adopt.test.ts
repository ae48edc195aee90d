// From an old provider's schema to a provider that serves its configuration and state, with nothing written by hand.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, onTestFinished, test } from "vitest";
import { apiOf, crud, schemaOf } from "../adopt/project.js";
import { API, OLD } from "../adopt/store.js";
import {
  CLIS,
  compileProvider,
  generateProject,
  type Provider,
  startFakeApi,
  tfsmith,
  Workspace,
} from "../support/index.js";

let provider: Provider;
beforeAll(async () => {
  const dir = await generateProject({ name: "shop", spec: apiOf(API) });
  writeFileSync(join(dir, "old.json"), JSON.stringify(schemaOf(OLD)));
  for (const args of [
    ["adopt", "--schema", "old.json", "--yes"],
    ["generate", "--no-build"],
  ])
    expect(await tfsmith(args, { cwd: dir })).toMatchObject({ exitCode: 0 });
  provider = await compileProvider("shop", dir);
});

const configOf = (url: string, port: number) => `
provider "shop" {
  api_url    = "${url}"
  api_token  = "sesame"
  account_id = "acme"
  debug      = true
}
resource "shop_firewall" "one" {
  name        = "edge"
  source_tags = ["web"]
  rule {
    port      = "${port}"
    protocols = ["tcp"]
  }
  timeouts { create = "5m" }
}
resource "shop_zone_record" "one" {
  zone_name   = "example.test"
  record_name = "www"
  value       = "192.0.2.1"
  ttl         = 60
}
data "shop_zone_records" "all" { zone_name = "example.test" }
output "seen" { value = [shop_firewall.one.id, shop_firewall.one.health[0].state, data.shop_zone_records.all.records[0].name] }
`;

const STATE = {
  firewall: {
    ...{ id: "1", name: "edge", is_enabled: false, labels: null, source_tags: ["web"], logging: [], owner: "" },
    ...{ rule: [{ port: "443", protocols: ["tcp"] }], created_at: "", health: [{ state: "up" }], urn: "shop:1" },
    timeouts: { create: "5m" },
  },
  zone_record: { id: "example.test/www", zone_name: "example.test", record_name: "www", value: "192.0.2.1", ttl: 60 },
};

test.each(CLIS)("old configuration and state plan no change in %s, and an edit updates in place", async (cli) => {
  const api = await startFakeApi({
    auth: ({ headers }) => headers.authorization === "Bearer sesame",
    objects: [
      { name: "firewall", ...crud("/accounts/{account}/firewalls", "id"), keyType: "number" },
      { name: "record", ...crud("/zones/{zone}/records", "name"), keys: { name: "name" } },
    ],
  });
  onTestFinished(() => api.close());
  const stored = { name: "edge", sources: { tags: ["web"] }, rules: [{ port: 443, protocols: ["tcp"] }] };
  api.objects("firewall").add({ ...stored, logging: { level: "info" }, health: { state: "up" } }, { account: "acme" });
  api.objects("record").add({ name: "www", value: "192.0.2.1", ttl: 60 }, { zone: "example.test" });

  const resources = Object.entries(STATE).map(([type, attributes]) => ({
    ...{ mode: "managed", type: `shop_${type}`, name: "one", provider: 'provider["example.com/test/shop"]' },
    instances: [
      {
        schema_version: type === "firewall" ? 2 : 0,
        attributes,
        sensitive_attributes: type === "firewall" ? [] : [[{ type: "get_attr", value: "value" }]],
      },
    ],
  }));
  const state = { version: 4, terraform_version: "1.5.0", serial: 1, lineage: "old", resources };
  const workspace = new Workspace(cli, provider, { endpoint: api.url }).write(
    JSON.stringify(state),
    "terraform.tfstate",
  );

  expect((await workspace.apply(configOf(api.url, 443))).actions).toEqual({});
  expect(workspace.output("seen")).toEqual(["1", "up", "www"]);
  expect((await workspace.apply(configOf(api.url, 8443))).actions).toEqual({ "shop_firewall.one": "update" });
  expect(api.objects("firewall").one()).toMatchObject({
    ...stored,
    rules: [{ port: 8443 }],
    logging: { level: "info" },
  });
});
