import { readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { type PowerDns, startPowerDns } from "../../servers/powerdns.js";
import { buildProvider, CLIS, type Provider, Workspace } from "../../support/index.js";
import { block, journey, type RealObject, ref } from "./journey.js";

const SERVER = "/servers/localhost";

let pdns: PowerDns;
let provider: Provider;
beforeAll(async () => {
  pdns = await startPowerDns();
  const config = readFileSync(join(import.meta.dirname, "powerdns-overrides.yaml"), "utf8");
  provider = await buildProvider({ name: "pdns", spec: pdns.spec, config });
});
afterAll(() => pdns.stop());

const open = (cli) =>
  new Workspace(cli, provider, {
    endpoint: pdns.url,
    env: { PDNS_API_KEY: pdns.apiKey, PDNS_SERVER_ID: pdns.serverId },
  });

function objects(name: string): RealObject[] {
  return [
    {
      address: "pdns_zone.main",
      path: (state) => `${SERVER}/zones/${state.id}`,
      importId: (state) => `localhost/${state.id}`,
      create: {
        set: { name: `${name}.TEST.`, kind: "native", nameservers: ["ns1.example.test."], account: "first" },
        server: { name: `${name}.test.`, kind: "Native", account: "first" },
      },
      update: {
        set: { kind: "slave", masters: ["127.0.0.2:53"], account: "second" },
        server: { kind: "Slave", masters: ["127.0.0.2"], account: "second" },
      },
      remove: {
        set: { kind: "native", masters: undefined, account: undefined },
        server: { kind: "Native", masters: [], account: "" },
      },
      drift: () => ["PUT", { account: "meddled" }],
    },
    {
      address: "pdns_tsigkey.transfer",
      path: (state) => `${SERVER}/tsigkeys/${state.id}`,
      importId: (state) => state.id,
      create: {
        set: { name: `${name}-key.`, algorithm: "HMAC-SHA256", key: btoa("first key") },
        server: { name: `${name}-key`, algorithm: "hmac-sha256", key: btoa("first key") },
      },
      update: {
        set: { name: `${name}-renamed`, key: btoa("second key") },
        server: { id: `${name}-renamed.`, name: `${name}-renamed`, key: btoa("second key") },
      },
      // An empty key would strand the object, so a removed one stays.
      remove: { set: { key: undefined }, server: { key: expect.stringMatching(/./) } },
      drift: () => ["PUT", { key: btoa("meddled") }],
    },
    {
      address: "pdns_zone_metadata.note",
      path: (state) => `${SERVER}/zones/${state.zone_id}/metadata/${state.kind}`,
      importId: (state) => `localhost/${state.zone_id}/${state.kind}`,
      create: {
        set: { zone_id: ref("pdns_zone.main.id"), kind: "X-NOTE", metadata: ["b", "a"] },
        server: { metadata: ["b", "a"] },
      },
      update: { set: { metadata: ["c"] }, server: { metadata: ["c"] } },
      drift: () => ["PUT", { metadata: ["meddled"] }],
      // A kind that was deleted reads as an empty list.
      onceDeleted: "update",
    },
  ];
}

describe.each(CLIS)("on %s", (cli) => {
  describe("a zone, a TSIG key and metadata", () => {
    journey(objects(cli), () => ({ workspace: open(cli), api: pdns.api }));
  });

  test("record sets, declared by configuration alone, live their lives 20 at a time", async () => {
    const zone = `records-${cli}.test.`;
    const config = (ttl: number, last: string) =>
      block("pdns_zone.main", { name: zone, kind: "Native" }) +
      block("pdns_record_set.host", {
        count: 20,
        zone_id: ref("pdns_zone.main.id"),
        name: `Host\${count.index}.${zone}`,
        type: "A",
        ttl,
        records: [{ content: "192.0.2.9" }, { content: last }],
      });
    const hosts = async () =>
      (await pdns.api("GET", `${SERVER}/zones/${zone}`)).body.rrsets
        .filter(({ type }) => type === "A")
        .map(({ ttl, records }) => `${ttl} ${records.map(({ content }) => content).sort()}`);
    const patch = (name: string, change) =>
      pdns.api("PATCH", `${SERVER}/zones/${zone}`, { rrsets: [{ name: `${name}.${zone}`, type: "A", ...change }] });
    // With no retries, one write that overlapped another would fail: the database allows one at a time.
    const options = { args: ["-parallelism=20"], env: { PDNS_MAX_RETRIES: "0" } };
    const workspace = open(cli);

    await workspace.apply(config(60, "192.0.2.10"), options);
    expect(await hosts()).toEqual(Array(20).fill("60 192.0.2.10,192.0.2.9"));
    await workspace.expectEmptyPlan();

    const updated = await workspace.apply(config(90, "192.0.2.1"), options);
    expect(Object.values(updated.actions)).toEqual(Array(20).fill("update"));
    await patch("host1", { changetype: "DELETE" });
    await patch("host2", { changetype: "REPLACE", ttl: 1, records: [{ content: "192.0.2.2" }] });
    const repaired = await workspace.apply(undefined, options);
    expect(repaired.actions).toEqual({ "pdns_record_set.host[1]": "create", "pdns_record_set.host[2]": "update" });
    expect(await hosts()).toEqual(Array(20).fill("90 192.0.2.1,192.0.2.9"));

    const imported = workspace.fresh().write('provider "pdns" {}');
    await imported.generateConfig({ "pdns_record_set.one": `${zone}/host3.${zone}/A` });
    expect((await imported.plan()).actions).toEqual({ "pdns_record_set.one": "import" });

    await workspace.destroy({ ...options, args: [...options.args, "-target=pdns_record_set.host"] });
    expect(await hosts()).toEqual([]);
  });
});
