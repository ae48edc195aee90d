import { readFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { strFromU8, unzipSync } from "fflate";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { SHARED_MODULE } from "../../../scripts/setup/go-build.js";
import { type Gitea, startGitea } from "../../servers/gitea.js";
import {
  buildProvider,
  CLIS,
  compileProvider,
  type Provider,
  scratchFolder,
  startFaultProxy,
  tfsmith,
  Workspace,
} from "../../support/index.js";
import { resultsOf, selecting } from "../probe/probing.js";
import { basicObjects, furtherObjects, inRepo } from "./gitea-objects.js";
import { block, hcl, journey, ref } from "./journey.js";

let gitea: Gitea;
beforeAll(async () => {
  gitea = await startGitea();
});
afterAll(() => gitea.stop());

const open = (cli, provider: Provider, endpoint = gitea.url) =>
  new Workspace(cli, provider, { endpoint, env: { GITEA_TOKEN: gitea.token } });

describe("with no configuration", () => {
  let provider: Provider;
  beforeAll(async () => {
    const dir = join(scratchFolder("gitea"), "provider");
    const args = ["--out", dir, "--name", "gitea", "--module", SHARED_MODULE, "--yes", "--no-build"];
    const { exitCode, all } = await tfsmith(["init", gitea.spec, ...args]);
    expect(exitCode, all).toBe(0);
    provider = await compileProvider("gitea", dir);
  });

  test("the spec leaves questions open, which stop an unattended run", async () => {
    const { exitCode, all } = await tfsmith(["init", gitea.spec, "--out", scratchFolder("asked"), "--no-build"]);
    expect(exitCode, all).toBe(3);
  });

  test("bulk import of 50 objects of five kinds plans no change on OpenTofu, and a query finds the same", async () => {
    const server = await startGitea();
    onTestFinished(server.stop);
    const make = async (path: string, body: object) => expect((await server.api("POST", path, body)).status).toBe(201);
    for (const org of ["north", "south"]) {
      await make("/orgs", { username: org, description: `The ${org}` });
      for (const repo of ["web", "api", "docs"]) {
        await make(`/orgs/${org}/repos`, { name: repo, private: repo === "api" });
        const path = `/repos/${org}/${repo}`;
        for (const name of ["bug", "to do", "a/b"]) await make(`${path}/labels`, { name, color: "#00AA00" });
        for (const title of ["1.0", "2.0"]) await make(`${path}/milestones`, { title, due_on: "2035-01-02T23:59:59Z" });
        for (const name of ["ONE", "TWO"])
          await make(`${path}/actions/variables/${name}`, { value: "%{not a template}" });
      }
    }
    const types = ["org", "repo", "repo_label", "repo_milestone", "repo_actions_variable"].map(
      (name) => `gitea_${name}`,
    );
    const env = { GITEA_TOKEN: server.token, GITEA_ENDPOINT: server.url };
    const { stdout: blocks } = await execa(join(provider.binDir, "terraform-provider-gitea"), ["imports", ...types], {
      env,
    });
    const ids = [...blocks.matchAll(/to = (\w+)\..*\n {2}id = "(.*)"/g)].map(([, type, id]) => `${type} ${id}`);
    expect(ids).toHaveLength(50);

    const tofu = new Workspace("tofu", provider, { endpoint: server.url, env }).write(blocks, "imports.tf");
    const generated = await tofu.run(["plan", "-no-color", "-generate-config-out=generated.tf"]);
    expect(generated.exitCode, generated.output).toBe(0);
    expect(Object.values((await tofu.apply()).actions)).toEqual(ids.map(() => "import"));
    await tofu.expectEmptyPlan();

    const lists = types.map((type) => `list "${type}" "all" {\n  provider = gitea\n}\n`).join("");
    const terraform = new Workspace("terraform", provider, { endpoint: server.url, env }).write('provider "gitea" {}');
    const { stdout, output } = await terraform.write(lists, "main.tfquery.hcl").run(["query", "-json"]);
    const found = stdout
      .split("\n")
      .flatMap((line) => (line.startsWith("{") && JSON.parse(line).list_resource_found) || []);
    const idOf = ({ resource_type: type, identity: { owner, repo, ...own } }) =>
      `${type} ${[owner, repo, ...Object.values(own)].filter(Boolean).join("/")}`;
    expect(found.map(idOf).sort(), output).toEqual(ids.sort());
    expect(found.map(({ display_name }) => display_name)).toContain("north/web/to do");
    expect(blocks).toContain("to = gitea_repo_label.north_web_to_do\n");

    const { stdout: north } = await execa(
      join(provider.binDir, "terraform-provider-gitea"),
      ["imports", ...types, "org=north"],
      { env },
    );
    expect(north.match(/^ {2}id = "north\b/gm)).toHaveLength(25);
    expect(north).not.toContain("south");
  });

  test.each(CLIS)("on %s, a team, a label and a milestone are looked up and imported by name", async (cli) => {
    const org = `named-${cli}`;
    const make = async (path: string, body: object) => (await gitea.api("POST", path, body)).body.id;
    await make("/orgs", { username: org });
    await make(`/orgs/${org}/repos`, { name: "web" });
    const team = (name: string) => make(`/orgs/${org}/teams`, { name, permission: "read", units: ["repo.code"] });
    const label = (name: string) => make(`/repos/${org}/web/labels`, { name, color: "#00aa00" });
    const milestone = (title: string, state: string) => make(`/repos/${org}/web/milestones`, { title, state });
    // Each has a neighbour whose name holds its own, and a list hides a closed milestone unless it is asked for it.
    await Promise.all([team("ops-night"), label("kind/bug=old"), milestone("1.0.1", "open")]);
    const ids = [await team("ops"), await label("kind/bug"), await milestone("1.0", "closed")];

    const types = ["gitea_team", "gitea_repo_label", "gitea_repo_milestone"];
    const repo = { owner: org, repo: "web" };
    const named = [
      { org, name: "ops" },
      { ...repo, name: "kind/bug" },
      { ...repo, title: "1.0" },
    ];
    const lookups = types.map((type, at) => `data "${type}" "it" ${hcl(named[at])}\n`);
    const workspace = open(cli, provider);
    await workspace.apply(`${lookups.join("")}output "ids" { value = [${types.map((type) => `data.${type}.it.id`)}] }`);
    expect(workspace.output("ids")).toEqual(ids);

    const importing = open(cli, provider).write('provider "gitea" {}');
    await importing.generateConfig({
      "gitea_team.it": `${org}/name=ops`,
      "gitea_repo_label.it": `${org}/web/name=kind/bug`,
      "gitea_repo_milestone.it": `${org}/web/title=1.0`,
    });
    expect(Object.values((await importing.apply()).actions)).toEqual(["import", "import", "import"]);
    expect(types.map((type) => importing.state(`${type}.it`).id)).toEqual(ids);
    await importing.expectEmptyPlan();

    const twin = await label("kind/bug");
    const { errors } = await workspace.plan(lookups[1], { fails: true });
    expect(errors[0].text).toMatch(new RegExp(`2 objects with this name.*id = ${ids[1]}\\b.*id = ${twin}\\b`, "s"));
  });

  test.each(CLIS)("on %s, a write-only secret is in no state or plan, also after a failed create", async (cli) => {
    let failsReads = true;
    const proxy = await startFaultProxy(gitea.url, {
      rule: ({ method, path }) =>
        failsReads && method === "GET" && proxy.calls.some((call) => call.method === "PUT") && path.includes("/secrets")
          ? { kind: "503", when: "before" }
          : "pass",
    });
    onTestFinished(proxy.close);
    await gitea.api("POST", "/orgs", { username: `secrets-${cli}` });
    const configuration = (version: number) => `variable "secret" {\n  type = string\n  ephemeral = true\n}
      ${block("gitea_org_actions_secret.a", { org: `secrets-${cli}`, secretname: "KEY", data_wo: ref("var.secret"), data_wo_version: version })}`;
    const workspace = open(cli, provider, proxy.url);
    Object.assign(workspace.env, { TF_VAR_secret: "first-planted", GITEA_MAX_RETRIES: "0" });
    const kept = async () => {
      await workspace.run(["plan", "-refresh=false", "-out=kept.tfplan"]);
      const plan = Object.values(unzipSync(readFileSync(join(workspace.dir, "kept.tfplan")))).map((bytes) =>
        strFromU8(bytes, true),
      );
      return [
        workspace.read("terraform.tfstate"),
        atob(workspace.instances()["gitea_org_actions_secret.a"].private ?? ""),
        ...plan,
      ].join();
    };
    const sent = () => proxy.calls.filter(({ method }) => method === "PUT").map(({ body }) => JSON.parse(body).data);

    await workspace.apply(configuration(1), { fails: true });
    expect(await kept()).toContain("tainted");
    expect(await kept()).not.toContain("planted");
    failsReads = false;
    await workspace.apply();
    workspace.env.TF_VAR_secret = "second-planted";
    await workspace.expectEmptyPlan();
    expect((await workspace.apply(configuration(2))).actions).toEqual({ "gitea_org_actions_secret.a": "update" });
    expect(sent()).toEqual(["first-planted", "first-planted", "second-planted"]);
    expect(await kept()).not.toContain("planted");
  });

  test("verify --live passes on eight resources, and leaves the server as it was", async () => {
    const names = [
      "org",
      "repo_milestone",
      "org_actions_variable",
      "org_actions_secret",
      "repo_label",
      "repo_actions_variable",
      "repo_actions_secret",
      "repo_topic",
    ];
    const contents = () =>
      Promise.all(
        ["/admin/orgs", "/repos/search"].map(async (path) => (await gitea.api("GET", `${path}?limit=50`)).body),
      );
    await gitea.api("POST", "/orgs", { username: "tfaccounting" });
    const before = await contents();
    const args = ["verify", "--dir", provider.dir, "--live", "--json", ...selecting(names)];
    const verified = await resultsOf(args, { GITEA_ENDPOINT: gitea.url, GITEA_TOKEN: gitea.token });
    expect(verified).toMatchObject({ failures: [], results: { length: 8 }, swept: [] });
    expect(await contents()).toEqual(before);
  });

  describe.each(CLIS)("%s", (cli) => {
    test("loads every resource that inspect lists", async () => {
      const { resources } = JSON.parse((await tfsmith(["inspect", gitea.spec, "--json"])).stdout);
      const { resource_schemas } = await open(cli, provider).schema();
      expect(Object.keys(resource_schemas).sort()).toEqual(resources.map(({ name }) => `gitea_${name}`).sort());
      expect(resources.length).toBeGreaterThan(40);
    });

    describe("an organisation, a repository, a label and a milestone", () => {
      journey(basicObjects(`basic-${cli}`), () => ({ workspace: open(cli, provider), api: gitea.api }));
    });

    test("a repository's topics are changed in place, and left alone where they are not configured", async () => {
      const org = `topics-${cli}`;
      await gitea.api("POST", "/orgs", { username: org });
      const topics = async () => (await gitea.api("GET", `/repos/${org}/app/topics`)).body.topics.sort();
      const repo = (more = {}) => block("gitea_repo.app", { org, name: "app", ...more });
      const workspace = open(cli, provider);
      await workspace.apply(repo({ topics: ["web", "api"] }));
      expect(await topics()).toEqual(["api", "web"]);
      const { id } = workspace.state("gitea_repo.app");

      expect((await workspace.apply(repo({ topics: ["web", "go"] }))).actions).toEqual({ "gitea_repo.app": "update" });
      expect(await topics()).toEqual(["go", "web"]);
      expect(workspace.state("gitea_repo.app").id).toBe(id);
      await workspace.expectEmptyPlan();

      await workspace.apply(repo());
      expect(await topics()).toEqual([]);
      await gitea.api("PUT", `/repos/${org}/app/topics/by-hand`);
      await workspace.apply(repo({ description: "An app" }));
      expect(await topics()).toEqual(["by-hand"]);
      await workspace.destroy();
    });

    test("a release attachment is uploaded, replaced when its file changes, and deleted", async () => {
      const owner = `assets-${cli}`;
      await gitea.api("POST", "/orgs", { username: owner });
      await gitea.api("POST", `/orgs/${owner}/repos`, { name: "app", auto_init: true });
      const { body: release } = await gitea.api("POST", `/repos/${owner}/app/releases`, { tag_name: "v1" });
      const attached = async () => {
        const { body } = await gitea.api("GET", `/repos/${owner}/app/releases/${release.id}/assets`);
        const download = async (uuid: string) => (await fetch(new URL(`/attachments/${uuid}`, gitea.url))).text();
        return Promise.all(body.map(async ({ name, uuid }) => `${name}: ${await download(uuid)}`));
      };
      const address = "gitea_release_asset.notes";
      const asset = (more = {}) =>
        block(address, { owner, repo: "app", release_id: release.id, attachment: { source: "notes.txt" }, ...more });
      const workspace = open(cli, provider).write("first", "notes.txt");
      await workspace.apply(asset());
      expect(await attached()).toEqual(["notes.txt: first"]);
      await workspace.expectEmptyPlan();

      expect((await workspace.write("second", "notes.txt").apply()).actions).toEqual({ [address]: "replace" });
      expect(await attached()).toEqual(["notes.txt: second"]);
      expect((await workspace.apply(asset({ name: "news.txt" }))).actions).toEqual({ [address]: "update" });
      expect(await attached()).toEqual(["news.txt: second"]);
      await workspace.destroy();
      expect(await attached()).toEqual([]);
    });

    describe("a parent's rename", () => {
      // The repository starts with its owner's name, which must not pass for a rename of the owner.
      const org = `renames-${cli}`;
      const configuration = ({ orgName = org, name = org, labelIn = "site" }) =>
        block("gitea_org.main", { username: orgName }) +
        block("gitea_repo.site", { org: ref("gitea_org.main.username"), name }) +
        block("gitea_repo.other", { org: ref("gitea_org.main.username"), name: "other" }) +
        block("gitea_repo_label.bug", {
          owner: ref("gitea_org.main.username"),
          repo: ref(`gitea_repo.${labelIn}.name`),
          name: "bug",
          color: "#FF00AA",
        }) +
        block("gitea_repo_hook.deploy", {
          ...inRepo,
          type: "gitea",
          config: { url: "http://127.0.0.1:9/", content_type: "json" },
        });
      const childrenOf = async (repo: string) => ({
        labels: (await gitea.api("GET", `/repos/${repo}/labels`)).body.map(({ id }) => id),
        hooks: (await gitea.api("GET", `/repos/${repo}/hooks`)).body.map(({ id }) => id),
      });
      const updates = (...addresses: string[]) => Object.fromEntries(addresses.map((address) => [address, "update"]));
      const CHILDREN = ["gitea_repo_label.bug", "gitea_repo_hook.deploy"];
      let workspace: Workspace;
      let children: Awaited<ReturnType<typeof childrenOf>>;

      test("keeps its labels and webhooks, with the same ids", async () => {
        workspace = open(cli, provider);
        await workspace.apply(configuration({}));
        children = await childrenOf(`${org}/${org}`);
        expect(children).toEqual({ labels: [expect.any(Number)], hooks: [expect.any(Number)] });

        // A saved plan is applied by another process, which has to come to the same decision.
        const plan = await workspace.plan(configuration({ name: "second" }));
        expect(plan.actions).toEqual(updates("gitea_repo.site", ...CHILDREN));
        expect((await workspace.run(["apply", "1.tfplan"])).exitCode).toBe(0);
        expect(await childrenOf(`${org}/second`)).toEqual(children);
        await workspace.expectEmptyPlan();
      });

      test("loses none of them when the apply stops after the parent", async () => {
        const proxy = await startFaultProxy(gitea.url, {
          rule: ({ path }) => (/\/third\/(labels|hooks)/.test(path) ? { kind: "reset", when: "before" } : "pass"),
        });
        onTestFinished(proxy.close);
        const env = { GITEA_ENDPOINT: proxy.url, GITEA_MAX_RETRIES: "0" };
        await workspace.apply(configuration({ name: "third" }), { env, fails: true });
        expect(workspace.state("gitea_repo.site").name).toBe("third");
        expect(workspace.state("gitea_repo_label.bug").repo).toBe("second");

        expect((await workspace.plan(undefined, { args: ["-refresh=false"] })).actions).toEqual(updates(...CHILDREN));
        expect((await workspace.apply()).actions).toEqual(updates(...CHILDREN));
        expect(await childrenOf(`${org}/third`)).toEqual(children);
      });

      test("keeps grandchildren too", async () => {
        const { actions } = await workspace.apply(configuration({ orgName: `${org}-new`, name: "third" }));
        expect(actions).toEqual(updates("gitea_org.main", "gitea_repo.site", "gitea_repo.other", ...CHILDREN));
        expect(await childrenOf(`${org}-new/third`)).toEqual(children);
        await workspace.expectEmptyPlan();
      });

      test("is not a move to another parent, which replaces", async () => {
        const { actions } = await workspace.apply(
          configuration({ orgName: `${org}-new`, name: "third", labelIn: "other" }),
        );
        expect(actions).toEqual({ "gitea_repo_label.bug": "replace" });
        expect((await childrenOf(`${org}-new/third`)).labels).toEqual([]);
        expect((await childrenOf(`${org}-new/other`)).labels).toEqual([workspace.state("gitea_repo_label.bug").id]);
      });

      test("leaves the state whole when a wrong token makes everything look gone", async () => {
        await gitea.api("PATCH", `/orgs/${org}-new`, { visibility: "private" });
        const before = Object.keys(workspace.instances());
        // Without its prefix the token is ignored, and the server answers 404 for what is private.
        workspace.write(`provider "gitea" {\n  headers = { Authorization = "${gitea.token}" }\n}`, "provider.tf");
        const { errors } = await workspace.apply(undefined, {
          args: ["-refresh-only"],
          env: { GITEA_TOKEN: "" },
          fails: true,
        });
        expect(errors[0].text).toContain("endpoint and credentials");
        expect(Object.keys(workspace.instances())).toEqual(before);
      });
    });
  });
});

describe("with a few overrides", () => {
  let provider: Provider;
  beforeAll(async () => {
    const config = readFileSync(join(import.meta.dirname, "gitea-overrides.yaml"), "utf8");
    provider = await buildProvider({ name: "gitea", spec: gitea.spec, config });
  });

  describe.each(CLIS)("thirteen objects, on %s", (cli) => {
    const org = `all-${cli}`;
    journey([...basicObjects(org), ...furtherObjects(org)], () => ({ workspace: open(cli, provider), api: gitea.api }));
  });
});
