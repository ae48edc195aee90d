// Recordings of a fake server that gives its secrets away in every way that it can.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { parse, stringify } from "yaml";
import { findTool } from "../../../scripts/setup/tools.js";
import { documentOf, integer, list, object, string } from "../../discover/api.js";
import { generateProject, type ObjectRow, startFakeApi, tfsmith } from "../../support/index.js";
import { formsOf, recordingsOf, verifyProject } from "../../support/verify.js";

const SECRETS = {
  client: "client-quince-1",
  access: "access-medlar-2",
  cookie: "cookie-sloe-3",
  password: "damson & plum/4",
  newPassword: "greengage-5",
  made: "made-rowan-6",
  unnamed: "9f86d081884c7d659a2feaa0c55ad015a3bf4f1b",
};

const fields = { title: string, size: integer, password: { ...string, format: "password" } };
const output = { ...string, readOnly: true };
const shown = object({ data: object({ id: output, ...fields, api_key: output, note: output, updated_at: output }) });
const collection = (path: string) => ({
  [`POST ${path}`]: { takes: object(fields, "title"), gives: shown, status: 201 },
  [`GET ${path}`]: { gives: object({ data: list(shown.properties.data) }) },
  [`GET ${path}/{id}`]: { gives: shown },
  [`PATCH ${path}/{id}`]: { takes: object(fields), gives: shown },
  [`DELETE ${path}/{id}`]: { status: 204 },
});
const spec = documentOf({
  ...collection("/yards"),
  ...collection("/yards/{yard}/bins"),
  ...collection("/carts"),
  "DELETE /scrap/{id}": { status: 204 },
});

const row = (name: string, path: string, more: Partial<ObjectRow> = {}): ObjectRow => ({
  name,
  create: `POST ${path}`,
  list: `GET ${path}`,
  read: `GET ${path}/{${name}}`,
  update: `PATCH ${path}/{${name}}`,
  delete: `DELETE ${path}/{${name}}`,
  envelope: { response: "data", list: "data" },
  generated: () => ({ id: crypto.randomUUID(), api_key: SECRETS.made }),
  rewrite: (stored, { request }) => {
    const told = `${stored.password} ${request.headers.authorization} ${SECRETS.client} ${SECRETS.made}`;
    const quotes = [told, encodeURIComponent(told), Buffer.from(told).toString("base64"), told.toUpperCase()];
    const note = [...quotes, SECRETS.cookie, SECRETS.unnamed, `http://${request.headers.host}/docs`].join(" ");
    return { ...stored, note, updated_at: new Date().toISOString() };
  },
  ...more,
});

let dir: string;
let origin: string;
let recorded: Record<string, string>;
let afterFailure: Record<string, string>;

beforeAll(async () => {
  const api = await startFakeApi({
    basePath: "/v1",
    objects: [row("yard", "/yards"), row("bin", "/yards/{yard}/bins", { parent: "yard" }), row("cart", "/carts")],
    routes: {
      "POST /token": () => ({
        headers: { "set-cookie": `session=${SECRETS.cookie}` },
        body: { access_token: SECRETS.access, token_type: "Bearer" },
      }),
    },
    auth: ({ path, headers }) => path === "/token" || headers.authorization === `Bearer ${SECRETS.access}`,
  });
  origin = new URL(api.url).host;
  const tests = { yard_bin: { values: { password: SECRETS.password }, updates: { password: SECRETS.newPassword } } };
  const provider = { auth: [{ type: "oauth2", token_url: "/v1/token" }] };
  dir = await generateProject({ name: "farm", spec, config: { provider, tests } });
  const env = { FARM_ENDPOINT: api.url, FARM_CLIENT_ID: "me", FARM_CLIENT_SECRET: SECRETS.client };
  try {
    const { results } = await verifyProject(dir, ["--live", "--record", "--only", "yard*"], env);
    const passed = { status: "passed", evidence: "live", bystander: true };
    expect(results, JSON.stringify(results)).toMatchObject({ yard: passed, yard_bin: passed });
    recorded = recordingsOf(dir);

    api.inject("PATCH /yards/{yard}", { status: 422 });
    const failed = await verifyProject(dir, ["--live", "--record", "--only", "yard"], env);
    expect(failed.results.yard).toMatchObject({ status: "failed", step: "update" });
    afterFailure = recordingsOf(dir);
  } finally {
    await api.close();
  }
}, 600_000);

test("a recording holds no secret, host, random prefix or time of its run", () => {
  expect(Object.keys(recorded)).toEqual(["yard.json", "yard_bin.json"]);
  const text = Object.values(recorded).join();
  expect(text).toMatch(/"password":"tfsecret\d+"/);
  for (const form of Object.values(SECRETS).flatMap(formsOf)) expect(text).not.toContain(form);
  expect(text).not.toContain(origin);
  expect(text).not.toContain(new Date().toISOString().slice(0, 10));
  expect(new Set(text.match(/tfacc\w{6}/g))).toEqual(new Set(["tfaccreplay", "tfaccsecond"]));
});

test("a test that fails leaves its recording as it was", () => {
  expect(afterFailure).toEqual(recorded);
});

test("the other CLI replays them, with no server and no credentials, and says what the evidence is", async () => {
  const { results, guesses } = await verifyProject(dir, [], { TF_ACC_TERRAFORM_PATH: await findTool("tofu") });
  expect(results, JSON.stringify(results)).toMatchObject({
    yard: { status: "passed", evidence: "recording" },
    yard_bin: { status: "passed", evidence: "recording", bystander: true },
    cart: { status: "passed", evidence: "mock" },
  });
  expect(new Set(guesses?.map(({ resource }) => resource))).toEqual(new Set(["cart"]));
  const { stdout } = await tfsmith(["inspect", join(dir, "spec.json"), "--dir", dir]);
  expect(stdout.match(/(?<=evidence +)\S.*/g)).toEqual([
    "only the mock",
    expect.stringMatching(/^a recording. On the live API it failed on \d{4}-/),
    expect.stringMatching(/^a recording. On the live API it passed on \d{4}-/),
  ]);
});

test("a regeneration names the recordings that it makes stale, and a wrong change then fails on them", async () => {
  const regenerate = async (resources: object) => {
    const path = join(dir, "tfsmith.yaml");
    writeFileSync(path, stringify({ ...parse(readFileSync(path, "utf8")), resources }));
    const { exitCode, all } = await tfsmith(["generate", "--dir", dir, "--yes", "--no-build"]);
    expect(exitCode, all).toBe(0);
    return /stale: (.*?)\./.exec(all)?.[1];
  };
  expect(await regenerate({ yard: { description: "A place." }, cart: { immutable: true } })).toBeUndefined();
  expect(await regenerate({ yard_bin: { delete: "DELETE /scrap/{id}" } })).toBe("yard_bin");
  expect(recordingsOf(dir)).toEqual(recorded);

  const { exitCode, results } = await verifyProject(dir, ["--only", "yard_bin"]);
  expect(exitCode).toBe(1);
  expect(results.yard_bin).toMatchObject({
    status: "failed",
    stale: true,
    request: expect.stringMatching(/^DELETE \/v1\/scrap\//),
    reason: expect.stringMatching(/^the requests no longer match.* where it has DELETE \/v1\/yards\/\S+\/bins\/\S+$/),
    cure: expect.stringContaining("--record --only yard_bin"),
  });
  const mocked = await verifyProject(dir, ["--only", "yard_bin", "--mock"]);
  expect(mocked.results.yard_bin).toMatchObject({ status: "passed", evidence: "mock" });

  // The provider would find the object all the same, so only the comparison with the recording shows this.
  expect(await regenerate({ yard: { read: { unwrap: "yard" } } })).toBe("yard, yard_bin");
  const { yard } = (await verifyProject(dir, ["--only", "yard"])).results;
  expect(yard).toMatchObject({ status: "failed", reason: expect.stringContaining(`at "data", and not at "yard"`) });
});
