// Recordings of two real servers: they replay once the server has stopped, hold none of its secrets, and catch a wrong change.
import { readFileSync, writeFileSync } from "node:fs";
import { request as forward } from "node:http";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { beforeAll, describe, expect, test } from "vitest";
import { parse, stringify } from "yaml";
import { findTool } from "../../scripts/setup/tools.js";
import { startGitea } from "../servers/gitea.js";
import { startKeycloak } from "../servers/keycloak.js";
import { CLIS, generateProject, tfsmith } from "../support/index.js";
import { listen } from "../support/loopback.js";
import { editFile, formsOf, recordingsOf, verifyProject } from "../support/verify.js";
import { ownSpec } from "./keycloak-spec.js";

const PLANTED = { first: "Quince-Planted-1", second: "Medlar & Planted/2" };

const SERVERS = [
  {
    name: "gitea",
    async start() {
      const { url, spec, stop, username, password } = await startGitea();
      return { url, spec, stop, secret: password, env: { GITEA_USERNAME: username, GITEA_PASSWORD: password } };
    },
    provider: {},
    tests: {
      org: { updates: { visibility: null } },
      repo_label: { values: { color: "#00aabb" }, updates: { color: "#bb00aa" } },
      user: {
        values: { password: PLANTED.first },
        updates: { password: PLANTED.second, visibility: null, source_id: null, prohibit_login: null },
      },
      user_token: { values: { scopes: ["read:user"] } },
      user_applications_oauth2: { values: { name: "{prefix}a", redirect_uris: ["https://example.com/back"] } },
    },
    /** The fields in which the server gives a secret of its own making. */
    made: ["sha1", "client_secret"],
    deleted: { resource: "repo_label", from: /("DELETE".*)labels/, to: "$1milestones" },
    enveloped: "org",
  },
  {
    name: "keycloak",
    async start() {
      const { url, stop, client } = await startKeycloak();
      const env = { KEYCLOAK_CLIENT_ID: client.id, KEYCLOAK_CLIENT_SECRET: client.secret };
      return { url, spec: ownSpec, stop, secret: client.secret, env };
    },
    provider: { auth: [{ type: "oauth2", token_url: "/realms/master/protocol/openid-connect/token" }] },
    tests: {
      realm: { values: { realm: "{prefix}a" }, updates: { smtp_server: null } },
      client: {
        values: { client_id: "{prefix}a" },
        updates: { secret: PLANTED.second, public_client: null, redirect_uris: ["https://example.com/back"] },
      },
      group: { values: { name: "{prefix}a" }, updates: { path: null, sub_group_count: null } },
      user: {
        values: { username: "{prefix}a", credentials: [{ type: "password", value: PLANTED.first }] },
        updates: { username: null, credentials: null },
      },
      user_group: {},
    },
    made: ["secret", "access_token"],
    deleted: { resource: "group", from: /("DELETE".*)groups/, to: "$1users" },
    enveloped: "user",
  },
];

/** Passes requests on, and keeps the answers, which show what secrets the server has made. */
async function spyOn(target: string) {
  const { origin, pathname } = new URL(target);
  const answers: string[] = [];
  const proxy = await listen((request, response) => {
    const { method, headers } = request;
    const onward = forward(origin + request.url, { method, headers }, async (answer) => {
      const body = await buffer(answer);
      answers.push(body.toString());
      response.writeHead(answer.statusCode ?? 502, answer.headers).end(body);
    });
    request.pipe(onward.on("error", () => response.destroy()));
  });
  return { url: proxy.origin + pathname.replace(/\/$/, ""), answers, close: proxy.close };
}

describe.each(SERVERS)("$name", ({ name, start, provider, tests, made, deleted, enveloped }) => {
  const resources = Object.keys(tests);
  const only = (names: string[]) => names.flatMap((one) => ["--only", one]);
  const expectPasses = (results: object, evidence: string) =>
    expect(results, JSON.stringify(results)).toMatchObject(
      Object.fromEntries(resources.map((one) => [one, { status: "passed", evidence }])),
    );
  let dir: string;
  let secrets: string[];

  beforeAll(async () => {
    const { url, spec, stop, secret, env } = await start();
    const spy = await spyOn(url);
    try {
      dir = await generateProject({ name, spec, config: { provider, tests } });
      const live = { ...env, [`${name.toUpperCase()}_ENDPOINT`]: spy.url };
      expectPasses((await verifyProject(dir, ["--live", "--record", ...only(resources)], live)).results, "live");
    } finally {
      await spy.close();
      await stop();
    }
    const given = made.map((field) => spy.answers.join().match(new RegExp(`(?<="${field}":")[^"*]+`, "g")) ?? []);
    for (const values of given) expect(values).not.toEqual([]);
    secrets = [secret, ...Object.values(PLANTED), ...given.flat(), new URL(spy.url).host];
  });

  test("the recordings hold no secret", () => {
    const recordings = recordingsOf(dir);
    expect(Object.keys(recordings)).toHaveLength(resources.length);
    const text = Object.values(recordings).join();
    expect(secrets.flatMap(formsOf).filter((form) => text.includes(form))).toEqual([]);
  });

  test.each(CLIS)("%s replays them with the server stopped", async (cli) => {
    const { results } = await verifyProject(dir, only(resources), { TF_ACC_TERRAFORM_PATH: await findTool(cli) });
    expectPasses(results, "recording");
  });

  test("they fail when an envelope or a delete's path is changed", async () => {
    const path = join(dir, "tfsmith.yaml");
    const config = parse(readFileSync(path, "utf8"));
    const changed = {
      ...config.resources,
      [enveloped]: { ...config.resources?.[enveloped], read: { unwrap: "data" } },
    };
    writeFileSync(path, stringify({ ...config, resources: changed }));
    const { all } = await tfsmith(["generate", "--dir", dir, "--yes", "--no-build"]);
    expect(/stale: (.*?)\./.exec(all)?.[1]?.split(", "), all).toContain(enveloped);
    editFile(dir, `internal/provider/${deleted.resource}_gen.go`, deleted.from, deleted.to);

    const { results } = await verifyProject(dir, only([enveloped, deleted.resource]));
    expect(results[enveloped]).toMatchObject({
      status: "failed",
      evidence: "recording",
      stale: true,
      reason: expect.stringContaining('at the top, and not at "data"'),
    });
    expect(results[deleted.resource]).toMatchObject({
      status: "failed",
      request: expect.stringMatching(/^DELETE /),
      reason: expect.stringContaining("no longer match the recording"),
    });
  });
});
