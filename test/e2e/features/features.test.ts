import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { afterAll, beforeAll, beforeEach, describe, expect, test } from "vitest";
import { findTool } from "../../../scripts/setup/tools.js";
import { crud, documentOf, integer, object, string } from "../../discover/api.js";
import {
  buildProvider,
  CLIS,
  compileProvider,
  generateProject,
  type Provider,
  tfsmith,
  Workspace,
} from "../../support/index.js";
import { resultsOf } from "../probe/probing.js";
import { SETTINGS, SPEC, startCloud } from "./cloud.js";

const BETA_HOOK = `//go:build beta

package provider

import (
	"context"

	"example.com/terraform-provider-test/internal/runtime/hook"
	"example.com/terraform-provider-test/internal/runtime/transport"
)

func init() {
	Hooks.On("topic", hook.Resource{Request: func(_ context.Context, r *transport.Request) error {
		r.Header.Set("X-Channel", "beta")
		return nil
	}})
}
`;

let cloud: Awaited<ReturnType<typeof startCloud>>;
let provider: Provider;
beforeAll(async () => {
  cloud = await startCloud();
  provider = await buildProvider({
    name: "cloud",
    spec: SPEC,
    config: SETTINGS,
    files: { "internal/provider/channel.go": BETA_HOOK },
  });
});
beforeEach(() => {
  cloud.reset();
  cloud.policies.clear();
});
afterAll(() => cloud.close());

const open = (cli, built = provider) => new Workspace(cli, built, { endpoint: cloud.url });
const topic = (more = "") => `resource "cloud_topic" "a" {\n project = "p"\n topic = "a"\n ${more}\n}\n`;
const grant = (kind: string, more: string, label = "a") =>
  `resource "cloud_topic_iam_${kind}" "${label}" {\n project = "p"\n topic = cloud_topic.a.topic\n ${more}\n}\n`;
const stored = () => cloud.objects("topic").one();

describe.each(CLIS)("%s", (cli) => {
  test("twenty members at once lose nobody, while another writer changes the policy", async () => {
    let [reads, others] = [0, 0];
    cloud.inject(
      "GET /projects/{project}/topics/{topic}:getIamPolicy",
      async (_, next) => {
        const answer = await next();
        // Three reads in a row are overtaken, and one of them is sure to be a write's.
        if (++reads % 6 < 3 && others < 15) {
          const { etag, bindings } = cloud.policyOf("a");
          cloud.policies.set("a", {
            etag: String(Number(etag) + 1),
            bindings: [...bindings, { role: `roles/other${others++}`, members: ["user:o"] }],
          });
        }
        return answer;
      },
      1000,
    );
    const workspace = open(cli);
    await workspace.apply(
      topic() + grant("member", 'count = 20\n role = "roles/viewer"\n member = format("user:%d", count.index)'),
      { args: ["-parallelism=20"] },
    );
    const members = (pattern: RegExp) =>
      cloud
        .policyOf("a")
        .bindings.filter(({ role }) => pattern.test(role))
        .flatMap((one) => one.members);
    expect([new Set(members(/viewer/)).size, members(/other/).length]).toEqual([20, others]);
    expect(cloud.requests().filter(({ status }) => status === 409).length).toBeGreaterThan(0);
    await workspace.expectEmptyPlan();
    await workspace.apply(topic());
    expect([members(/viewer/), members(/other/).length]).toEqual([[], others]);
  });

  test("a binding, a member with a condition and a whole policy each manage their own part, and can be imported", async () => {
    const config = `${topic()}${grant("binding", 'role = "roles/editor"\n members = ["user:a", "user:b"]')}
      ${grant("member", 'role = "roles/editor"\n member = "user:c"\n condition = { title = "by day", expression = "day" }')}
      resource "cloud_region_iam_policy" "a" {\n region = "north"\n bindings = [{ role = "roles/owner", members = ["user:d"] }]\n}
      data "cloud_region_iam_policy" "a" { region = cloud_region_iam_policy.a.region }`;
    const workspace = open(cli);
    await workspace.apply(config);
    expect(cloud.policyOf("a")).toMatchObject({ version: 3, bindings: { length: 2 } });
    expect(workspace.state("data.cloud_region_iam_policy.a").bindings).toMatchObject([{ members: ["user:d"] }]);

    const imported = workspace.fresh().importBlocks({
      "cloud_topic.a": "p/a",
      "cloud_topic_iam_binding.a": "p/a roles/editor",
      "cloud_topic_iam_member.a": "p/a roles/editor user:c if by day",
      "cloud_region_iam_policy.a": "north",
    });
    expect(new Set(Object.values((await imported.plan(config)).actions))).toEqual(new Set(["import"]));

    cloud
      .policyOf("a")
      .bindings.find(({ condition }) => !condition)
      .members.push("user:intruder");
    expect((await workspace.apply()).actions).toEqual({ "cloud_topic_iam_binding.a": "update" });
    await workspace.destroy();
    expect([cloud.policyOf("a").bindings, cloud.policyOf("north").bindings]).toEqual([[], []]);
  });

  test("labels that others set survive and cause no diff, and the provider's defaults are added", async () => {
    const workspace = open(cli).write('provider "cloud" {\n default_labels = { team = "core" }\n}', "provider.tf");
    await workspace.apply(topic('labels = { a = "1", b = "2" }\n tags = { x = "1" }'));
    expect(stored().labels).toEqual({ a: "1", b: "2", team: "core" });
    await cloud.api("PATCH", "/projects/p/topics/a", {
      labels: { ...stored().labels, theirs: "t" },
      tags: { x: "1", y: "2" },
    });
    await workspace.expectEmptyPlan();

    await workspace.apply(topic('labels = { a = "3" }'));
    expect(stored()).toMatchObject({ tags: { y: "2" } });
    expect(stored().labels).toEqual({ a: "3", team: "core", theirs: "t" });
    expect(workspace.state("cloud_topic.a").labels).toEqual({ a: "3" });
    expect(workspace.state("cloud_topic.a").effective_labels).toEqual(stored().labels);

    await workspace.write('provider "cloud" {}', "provider.tf").apply(topic());
    expect(stored().labels).toEqual({ theirs: "t" });
    await workspace.expectEmptyPlan();
  });

  test("a reference takes the short or the full form", async () => {
    const feed = (name: string) =>
      `${topic()}resource "cloud_feed" "a" {\n project = "p"\n topic = cloud_topic.a.${name}\n}`;
    const workspace = open(cli);
    await workspace.apply(feed("topic"));
    expect(cloud.objects("feed").one().topic).toBe("projects/p/topics/a");
    await workspace.expectEmptyPlan();
    await workspace.write(feed("name")).expectEmptyPlan();
    expect(readFileSync(join(provider.dir, "examples/resources/cloud_feed/resource.tf"), "utf8")).toContain(
      "cloud_topic.example.",
    );
  });

  test("a deletion policy prevents or abandons", async () => {
    const vault = (more = "") => `resource "cloud_vault" "a" {\n name = "v"\n ${more}\n}`;
    const workspace = open(cli);
    await workspace.apply(vault());
    expect((await workspace.destroy({ fails: true })).errors[0].text).toContain('"prevent"');
    cloud.clearRequests();
    await workspace.apply(vault('deletion_policy = "abandon"'));
    await workspace.destroy();
    expect([workspace.instances(), cloud.writes(), cloud.objects("vault").all().length]).toEqual([{}, [], 1]);
    expect(
      Object.keys((await workspace.schema()).resource_schemas).filter((name) => name.startsWith("cloud_vault_")),
    ).toEqual(["cloud_vault_iam_policy"]);
  });

  test("an ephemeral credential reaches a write-only argument, is revoked, and is stored nowhere", async () => {
    const workspace = open(cli);
    await workspace.apply(`ephemeral "cloud_token" "a" { name = "run" }\nephemeral "cloud_greeting" "a" {}
      ${topic("password_wo = ephemeral.cloud_token.a.token\n password_wo_version = 1\n hint_wo = ephemeral.cloud_greeting.a.text")}`);
    expect(stored()).toMatchObject({ password: expect.stringMatching(/^issued-secret/), hint: "hello" });
    expect(cloud.objects("token").all()).toEqual([]);
    await workspace.expectEmptyPlan();
    expect(workspace.read("terraform.tfstate")).not.toMatch(/issued-secret|hello/);
  });

  test("functions build and parse IDs and full names, offline", async () => {
    const workspace = open(cli);
    await workspace.apply(`output "all" {\n value = [
      provider::cloud::topic_id("p", "a/b"), provider::cloud::parse_topic_id("p/a%2Fb"),
      provider::cloud::topic_name("p", "a"), provider::cloud::parse_topic_name("projects/p/topics/a"),\n]\n}`);
    expect(workspace.output("all")).toEqual([
      "p/a%2Fb",
      { project: "p", topic: "a/b" },
      "projects/p/topics/a",
      { project: "p", topic: "a" },
    ]);
    expect(cloud.requests()).toEqual([]);
    const { errors } = await workspace.plan('output "all" { value = provider::cloud::parse_topic_name("a") }', {
      fails: true,
    });
    expect(errors[0].text).toContain("projects/{project}/topics/{topic}");
  });
});

test("an action is invoked with its arguments", async () => {
  const action = 'action "cloud_topic_restart" "a" {\n config {\n project = "p"\n topic = "a"\n reason = "stuck"\n}\n}';
  await open("terraform").apply(action, { args: ["-invoke=action.cloud_topic_restart.a"] });
  expect(cloud.requests()).toMatchObject([{ path: "/projects/p/topics/a:restart", body: { reason: "stuck" } }]);
});

test("Terraform 1.3 runs a provider that has all of these", async () => {
  const workspace = open(await findTool("old-terraform"));
  const config =
    topic('password = "plain"\n labels = { a = "1" }') + grant("member", 'role = "roles/viewer"\n member = "user:a"');
  await workspace.apply(config);
  await workspace.expectEmptyPlan();
  expect([stored().password, cloud.policyOf("a").bindings.length]).toEqual(["plain", 1]);
  await workspace.fresh().write(topic()).import("cloud_topic.a", "p/a");
  await workspace.destroy();
  expect(cloud.objects("topic").all()).toEqual([]);
});

test("the generated tests of all of these pass on the mock", async () => {
  const { failures, byName } = await resultsOf(["verify", "--dir", provider.dir, "--json"]);
  expect(failures).toEqual([]);
  expect(Object.keys(byName)).toEqual(expect.arrayContaining(["topic_iam_member", "region_iam_binding", "feed"]));
  const { stdout } = await execa(
    "go",
    ["test", "-trimpath", "-vet=off", "-v", "-run", "Action|Ephemeral", "./internal/provider"],
    { cwd: provider.dir },
  );
  expect(stdout.match(/--- PASS/g)).toHaveLength(3);
});

describe("beta", () => {
  test("the stable provider has no trace of what is beta, and the beta one has it all, with its own hook", async () => {
    const traces = readdirSync(provider.dir, { recursive: true, encoding: "utf8" })
      .filter(
        (path) => /^(docs|examples|internal.provider.*_gen)/.test(path) && statSync(join(provider.dir, path)).isFile(),
      )
      .filter((path) => /turbo|cloud_lab\b|quota/.test(readFileSync(join(provider.dir, path), "utf8")));
    expect(traces).toEqual([]);
    const stable = open("tofu");
    expect(JSON.stringify(await stable.schema())).not.toMatch(/turbo|cloud_lab\b|quota/);
    await stable.apply(topic());
    await cloud.api("PATCH", "/projects/p/topics/a", { turbo: true });
    cloud.clearRequests();
    await stable.apply(topic('hint = "h"'));
    expect(JSON.stringify(cloud.requests().map(({ text, headers }) => [text, headers]))).not.toMatch(/turbo|beta/);

    stable.provider = await compileProvider("cloud", join(provider.dir, "beta"));
    expect(Object.keys((await stable.schema()).resource_schemas)).toContain("cloud_lab");
    await stable.apply(topic("turbo = false"));
    expect(cloud.requests("PATCH /projects/p/topics/a").at(-1)).toMatchObject({
      body: { turbo: false },
      headers: { "x-channel": "beta" },
    });
  });

  test("a second spec gives the beta provider, and diff says what each gains", async () => {
    const widgets = (more = {}) =>
      crud("/widgets", "id", object({ id: integer, name: string, ...more }), object({ name: string, ...more }));
    const files = { "next.json": JSON.stringify(documentOf({ ...widgets({ glow: string }), ...crud("/labs") })) };
    const dir = await generateProject({
      name: "cloud",
      spec: documentOf(widgets()),
      config: { beta_spec: "next.json" },
      files,
    });
    const page = (folder: string) => readFileSync(join(dir, folder, "docs/resources/widget.md"), "utf8");
    expect([page(".").includes("glow"), page("beta").includes("glow")]).toEqual([false, true]);
    expect((await resultsOf(["verify", "--dir", dir, "--beta", "--json"])).byName).toMatchObject({
      lab: { status: "passed" },
      widget: { status: "passed" },
    });

    await tfsmith(["release", "--dir", dir]);
    writeFileSync(join(dir, "next.json"), JSON.stringify(documentOf({ ...widgets(), ...crud("/labs") })));
    expect(JSON.parse((await tfsmith(["diff", "--dir", dir, "--json"])).stdout)).toMatchObject({
      bump: "major",
      changes: [{ beta: true, attribute: "glow" }, { beta: true }],
    });
  });
});
