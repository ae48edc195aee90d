import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { execa } from "execa";
import { beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { buildProvider, CLIS, type Provider, startFakeApi, Workspace } from "../support/index.js";

const crud = (collection, key, update = "PATCH") => ({
  create: `POST ${collection}`,
  read: `GET ${collection}/{${key}}`,
  update: `${update} ${collection}/{${key}}`,
  delete: `DELETE ${collection}/{${key}}`,
});

const SAMPLES = [
  {
    name: "uptime",
    file: "openapi.yaml",
    env: { UPTIME_TOKEN: "sample-token" },
    auth: ({ headers }) => headers.authorization === "Bearer sample-token",
    objects: [
      {
        name: "monitor",
        ...crud("/monitors", "monitorId", "PUT"),
        list: "GET /monitors",
        defaults: { intervalSeconds: 60 },
      },
      { name: "alert", ...crud("/monitors/{monitorId}/alerts", "alertId"), update: undefined, parent: "monitor" },
    ],
    stored: {
      monitor: {
        name: "Shop",
        regions: ["eu", "us"],
        expect: { statusCode: 200, bodyContains: "ok" },
        labels: { team: "storefront" },
      },
      alert: { email: "on-call@example.com", afterFailures: 3 },
    },
    output: ["interval_seconds", 60],
  },
  {
    name: "mailroom",
    file: "swagger.json",
    env: { MAILROOM_USERNAME: "admin", MAILROOM_PASSWORD: "sample-password" },
    auth: ({ headers }) => headers.authorization === `Basic ${btoa("admin:sample-password")}`,
    objects: [
      {
        name: "mailbox",
        ...crud("/mailboxes", "id"),
        keyType: "number",
        generated: () => ({ imap_host: "imap.example.com" }),
      },
    ],
    stored: {
      mailbox: {
        address: "support@example.com",
        aliases: ["help@example.com"],
        auto_reply: { subject: "We have your message" },
        folders: { "billing@example.com": "Invoices" },
      },
    },
    output: ["imap_host", "imap.example.com"],
  },
  {
    name: "flags",
    file: "openapi.yaml",
    env: { FLAGS_API_KEY: "sample-key" },
    auth: ({ headers }) => headers["x-api-key"] === "sample-key",
    objects: [
      {
        name: "flag",
        ...crud("/flags", "name"),
        keys: { name: "name" },
        envelope: { response: "data" },
        updateStyle: "merge-patch",
        generated: () => ({ createdBy: "ci" }),
      },
    ],
    stored: {
      flag: {
        name: "new-checkout",
        enabled: true,
        tags: { team: "payments" },
        rules: [
          { attribute: "plan", values: ["beta"], percentage: 100 },
          { attribute: "country", values: ["NZ", "IE"], percentage: 12.5 },
        ],
      },
    },
    output: ["created_by", "ci"],
  },
];

describe.each(SAMPLES)("the $name sample", ({ name, file, env, auth, objects, stored, output }) => {
  const spec = join(import.meta.dirname, "../../samples", name, file);
  let provider: Provider;
  beforeAll(async () => {
    provider = await buildProvider({ name, spec });
  });

  test("starts without compiling patterns or building declarations", async () => {
    const binary = join(provider.binDir, `terraform-provider-${name}`);
    const { stderr } = await execa(binary, ["-help"], { env: { GODEBUG: "inittrace=1" }, reject: false });
    const own = [...stderr.matchAll(/^init \S+\/internal\/(?:runtime\/\w+|provider) .* (\d+) bytes/gm)];
    expect(own.length).toBeGreaterThan(0);
    expect(own.reduce((sum, [, bytes]) => sum + Number(bytes), 0)).toBeLessThan(30_000);
  });

  test.each(CLIS)("is applied, read and destroyed by %s", async (cli) => {
    const server = await startFakeApi({ objects, auth });
    onTestFinished(server.close);
    const workspace = new Workspace(cli, provider, { endpoint: server.url, env });
    workspace.write(readFileSync(join(dirname(spec), "main.tf"), "utf8"));

    const wrong = Object.fromEntries(Object.keys(env).map((variable) => [variable, "not-the-credential"]));
    const refused = await workspace.apply(undefined, { env: wrong, fails: true });
    expect(refused.errors[0].text).toContain("401");

    expect((await workspace.apply()).warnings).toEqual([]);
    for (const [row, fields] of Object.entries(stored)) expect(server.objects(row).one()).toMatchObject(fields);
    expect(workspace.output(output[0])).toBe(output[1]);
    await workspace.expectEmptyPlan();

    await workspace.destroy();
    for (const row of Object.keys(stored)) expect(server.objects(row).all()).toEqual([]);
  });
});
