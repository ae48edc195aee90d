import { appendFileSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { parse } from "yaml";
import { startGitea } from "../../servers/gitea.js";
import { startPowerDns } from "../../servers/powerdns.js";
import { generateProject, startFaultProxy, tfsmith } from "../../support/index.js";
import { probeArguments, resultsOf, selecting } from "./probing.js";

const SERVERS = {
  gitea: {
    start: startGitea,
    env: ({ token }) => ({ GITEA_TOKEN: token }),
    resources: [
      ...["org", "repo", "team", "team_member", "user", "repo_label", "repo_milestone", "repo_hook", "repo_key"],
      ...["repo_branch_protection", "repo_collaborator", "repo_actions_variable", "repo_actions_secret"],
    ],
    values: "",
    beforehand: {
      "/orgs": { username: "theirs", description: "Not the probe's" },
      "/user/repos": { name: "kept" },
      "/repos/testadmin/kept/labels": { name: "bug", color: "ff0000" },
    },
    lists: ["/admin/users", "/admin/orgs", "/repos/search", "/repos/testadmin/kept/labels", "/orgs/theirs/members"],
    findings: {
      team: [/^a create needs units/],
      user: [/^a create needs password$/],
      repo_actions_variable: [/^value is read as data$/, /^variablename is turned to upper case$/],
      org: [
        /^an update clears what is omitted: description, full_name, location, website$/,
        /^email cannot be cleared$/,
      ],
    },
    immutable: [],
    killAt: /^POST .*\/labels$/,
    killed: "repo_label",
  },
  pdns: {
    start: startPowerDns,
    env: ({ apiKey }) => ({ PDNS_API_KEY: apiKey }),
    resources: ["zone", "tsigkey", "zone_metadata"],
    values: "tests:\n  zone_metadata:\n    values: { kind: X-TEST }\n",
    beforehand: {
      "/servers/localhost/zones": { name: "theirs.test.", kind: "Native" },
      "/servers/localhost/tsigkeys": { name: "theirs", algorithm: "hmac-sha256" },
    },
    lists: ["zones", "zones/theirs.test.", "tsigkeys", "tsigkeys/theirs."].map((path) => `/servers/localhost/${path}`),
    findings: {
      tsigkey: [/^algorithm cannot be updated/, /^server_id is taken from a list/],
      zone_metadata: [/^after a delete, a read has an empty metadata$/, /^a create is an upsert/],
    },
    immutable: ["tsigkey.algorithm", "zone.name"],
    killAt: /^POST .*\/zones$/,
    killed: "zone",
  },
};

describe.each(Object.entries(SERVERS))("%s", (name, { resources, lists, ...facts }) => {
  let server: Awaited<ReturnType<typeof startGitea>>;
  let dir: string;
  let env: Record<string, string>;
  let before: unknown[];
  let first: Awaited<ReturnType<typeof resultsOf>>;
  const contents = () => Promise.all(lists.map(async (path) => (await server.api("GET", path)).body));
  const probe = (...more: string[]) =>
    resultsOf(probeArguments(dir, server.url, ...selecting(resources), ...more), env);

  beforeAll(async () => {
    server = await facts.start();
    env = { ...facts.env(server), [`${name.toUpperCase()}_ENDPOINT`]: server.url };
    for (const [path, body] of Object.entries(facts.beforehand))
      expect((await server.api("POST", path, body)).status).toBe(201);
    before = await contents();
    dir = await generateProject({ name, spec: server.spec });
    appendFileSync(join(dir, "tfsmith.yaml"), facts.values);
  });
  afterAll(() => server.stop());

  test("the probe finds what the spec leaves out, and leaves the server as it was", async () => {
    first = await probe("--write");
    expect(first).toMatchObject({ exitCode: 0, failures: [], leftBehind: [], written: true });
    for (const [resource, patterns] of Object.entries<RegExp[]>(facts.findings)) {
      expect(first.texts[resource]).toEqual(expect.arrayContaining(patterns.map((one) => expect.stringMatching(one))));
    }
    const immutable = first.changes
      .filter(({ path }) => path.at(-1) === "immutable")
      .map(({ path }) => `${path[1]}.${path[3]}`);
    expect(immutable.sort()).toEqual(facts.immutable);
    expect(await contents()).toEqual(before);
    expect(first.all + readFileSync(join(dir, "tfsmith.yaml"), "utf8")).not.toContain(Object.values(env)[0]);
  });

  test("then every object passes its tests, live and on the mock, and nothing is left", async () => {
    const generated = await tfsmith(["generate", "--dir", dir, "--no-build"]);
    expect(generated.exitCode, generated.all).toBe(0);
    const verify = ["verify", "--dir", dir, "--json"];
    const live = await resultsOf([...verify, "--live", ...selecting(resources)], env);
    expect(live).toMatchObject({ exitCode: 0, failures: [], swept: [], results: { length: resources.length } });
    expect(await contents()).toEqual(before);
    expect((await resultsOf([...verify, ...selecting(Object.keys(facts.findings))])).failures).toEqual([]);
  });

  test("a second probe repeats every experiment and finds nothing new", async () => {
    const config = parse(readFileSync(join(dir, "tfsmith.yaml"), "utf8"));
    const second = await probe("--write");
    expect(second).toMatchObject({ changes: [], written: false, requests: first.requests });
    expect(parse(readFileSync(join(dir, "tfsmith.yaml"), "utf8"))).toEqual(config);
  });

  test("after a kill that loses the answer to a create, the next run cleans up", async () => {
    let running: ReturnType<typeof tfsmith> | undefined;
    let seen = 0;
    const proxy = await startFaultProxy(server.url, {
      rule({ method, path }) {
        if (!running || !facts.killAt.test(`${method} ${path}`) || ++seen !== 8) return "pass";
        running.kill("SIGKILL");
        return { kind: "reset", when: "after" };
      },
    });
    const args = probeArguments(dir, proxy.url, "--only", facts.killed);
    running = tfsmith(args, { env });
    expect((await running).signal).toBe("SIGKILL");
    await expect.poll(contents).not.toEqual(before);

    const elsewhere = await tfsmith(probeArguments(dir, server.url), { env });
    expect(elsewhere).toMatchObject({ exitCode: 2, stderr: expect.stringContaining(proxy.url) });
    expect((await resultsOf([...args, "--max-requests", "1"], env)).leftBehind).toEqual([]);
    await proxy.close();
    expect(await contents()).toEqual(before);
    expect(existsSync(join(dir, ".tfsmith-probe.jsonl"))).toBe(false);
  });
});
