import { readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { parse } from "yaml";
import { TRANSFORMS } from "../../discover/transforms.js";
import { buildProvider, CLIS, type Fields, type Provider, tfsmith, Workspace } from "../../support/index.js";
import { startStockroom } from "./odata-server.js";
import { startRelay } from "./rpc-server.js";

const SAMPLES = [
  {
    name: "stockroom",
    start: startStockroom,
    bystanders: {
      warehouses: ["O", "O''Hare (2/B)", "O'Hare", "o'hare", "Midway"].map((code) => ({ code, city: "Elsewhere" })),
      bins: [{ code: "O", id: 900, label: "Bolts" }],
      prices: [{ sku: "6',M8", year: 2029, cents: 35 }],
    },
    made: {
      warehouses: { code: "O'Hare (2/B)", city: "Chicago" },
      bins: { code: "O'Hare (2/B)", label: "Bolts" },
      prices: { sku: "6',M8", year: 2030, cents: 40 },
    },
    edits: { warehouses: ["city", "Chicago", "Rosemont"], bins: ["label", "Bolts", "Nuts"], prices: ["cents", 40, 45] },
    ids: ({ bins }: Fields) => ({
      "stockroom_warehouse.main": "O'Hare (2%2FB)",
      "stockroom_warehouse_bin.bolts": `O'Hare (2%2FB)/${bins.id}`,
      "stockroom_price.bolt": "6',M8/2030",
    }),
    list: ["warehouses", "code"],
  },
  {
    name: "relay",
    start: startRelay,
    bystanders: {
      queues: ["orders", "mail", "audit"].map((name) => ({ queueId: `q-${name}`, name, retentionDays: 1 })),
      subscribers: [
        { queueId: "q-orders", name: "billing", url: "https://other.example.com" },
        // The first queue that is made is q-1, so its subscriber will be on the second page.
        ...["billing-2", "bill", "shipping"].map((name) => ({
          queueId: "q-1",
          name,
          url: "https://other.example.com",
        })),
      ],
    },
    made: {
      queues: { name: "orders", retentionDays: 7 },
      subscribers: { queueId: "q-1", name: "billing", url: "https://billing.example.com/orders" },
    },
    edits: {
      queues: ["retentionDays", 7, 14],
      subscribers: ["url", "https://billing.example.com/orders", "https://billing.example.com/v2"],
    },
    ids: () => ({ "relay_queue.orders": "q-1", "relay_subscriber.billing": "q-1/billing" }),
    list: ["queues", "name"],
  },
];

const sample = (name: string, file: string) => join(import.meta.dirname, "../../../samples", name, file);
const enveloped = TRANSFORMS["an envelope added to every request"](
  parse(readFileSync(sample("relay", "openapi.yaml"), "utf8")),
  0,
);
const STYLES = [
  ...SAMPLES.map((one) => ({ ...one, title: one.name, spec: sample(one.name, "openapi.yaml") })),
  { ...SAMPLES[1], title: "relay in envelopes", spec: enveloped, start: () => startRelay("data") },
];
const providers: Record<string, Provider> = {};
beforeAll(async () => {
  for (const { title, name, spec } of STYLES) providers[title] = await buildProvider({ name, spec });
});

describe.each(STYLES)("the sample $title", ({ title, name, start, bystanders, made, edits, ids, list }) => {
  test.each(CLIS)("goes through its life beside bystanders with %s", async (cli) => {
    const server = await start();
    onTestFinished(server.close);
    const rows: Record<string, Fields[]> = server.rows;
    const others = new Set<Fields>();
    for (const [kind, all] of Object.entries(structuredClone(bystanders))) {
      for (const row of all) others.add(row);
      rows[kind].push(...all);
    }
    const kinds = Object.keys(rows);
    const own = () => Object.fromEntries(kinds.map((kind) => [kind, rows[kind].find((row) => !others.has(row))]));
    const all = (action: string) => Object.fromEntries(Object.keys(ids(own())).map((address) => [address, action]));
    let config = readFileSync(sample(name, "main.tf"), "utf8");
    const workspace = new Workspace(cli, providers[title], { endpoint: server.origin });

    expect((await workspace.apply(config)).warnings).toEqual([]);
    expect(own()).toMatchObject(made);
    server.writes.length = 0;
    await workspace.expectEmptyPlan();

    for (const [kind, [field, , next]] of Object.entries(edits)) own()[kind][field] = next;
    expect((await workspace.plan()).actions).toEqual(all("update"));
    expect(server.writes).toEqual([]);

    for (const [kind, [field, was, next]] of Object.entries(edits)) {
      own()[kind][field] = was;
      config = config.replace(`= ${JSON.stringify(was)}`, `= ${JSON.stringify(next)}`);
    }
    expect((await workspace.apply(config)).actions).toEqual(all("update"));
    for (const [kind, [field, , next]] of Object.entries(edits)) expect(own()[kind][field]).toBe(next);

    const [listed, field] = list;
    const output = `data "${name}_${listed}" "all" {}\noutput "all" { value = data.${name}_${listed}.all.items[*].${field} }`;
    const importing = workspace.fresh().write(output, "list.tf").importBlocks(ids(own()));
    expect((await importing.apply(config)).actions).toMatchObject(all("import"));
    expect(importing.output("all")).toEqual(rows[listed].map((row) => row[field]));

    const creates = all("create");
    for (const [kind, row] of Object.entries(own())) rows[kind].splice(rows[kind].indexOf(row), 1);
    expect((await workspace.apply()).actions).toEqual(creates);

    expect((await workspace.destroy()).warnings).toEqual([]);
    expect(rows).toEqual(bystanders);
  });

  test("passes its generated tests on the mock", async () => {
    const { stdout, all } = await tfsmith(["verify", "--dir", providers[title].dir, "--json"]);
    const statuses = JSON.parse(stdout).results.map(({ status }) => status);
    expect(statuses, all).toEqual(Object.keys(made).map(() => "passed"));
  });
});

test("a read by POST is retried, and only a code about the object shows that it is gone", async () => {
  const server = await startRelay();
  onTestFinished(server.close);
  const workspace = new Workspace("terraform", providers.relay, { endpoint: server.origin });
  await workspace.apply('resource "relay_queue" "it" { name = "orders" }');
  server.faults.DescribeQueue = ["Unavailable"];
  await workspace.expectEmptyPlan();

  const failure = async (code: string) => {
    server.faults.DescribeQueue = [code];
    return (await workspace.plan(undefined, { fails: true })).errors[0].text;
  };
  expect(await failure("AccountNotFoundException")).toContain("400");
  expect(await failure("QueueNotFoundException")).toContain("POST /ListQueues still shows it");
});
