import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, beforeEach, expect, onTestFinished, test } from "vitest";
import { parse } from "yaml";
import { explain, startMock } from "../../../src/index.js";
import { crud, documentOf, integer, object, string } from "../../discover/api.js";
import { apiClient } from "../../support/api-client.js";
import {
  exact,
  type FakeApi,
  generateProject,
  Refusal,
  scratchFolder,
  startFakeApi,
  tfsmith,
} from "../../support/index.js";
import { probeArguments, resultsOf, selecting } from "./probing.js";

const EXPECTED = parse(readFileSync(join(import.meta.dirname, "observed.yaml"), "utf8"));
const TOKEN = "a-token-to-hide";
const env = { DESK_TOKEN: TOKEN };

const named = { name: string, color: string };
const written = {
  title: string,
  body: string,
  due: string,
  owner: string,
  pin: string,
  shelf: string,
  size: integer,
  topic: string,
};
const outputs = { id: integer, text: string, state: string, views: integer, has_pin: { type: "boolean" } };
const SPEC = documentOf(
  {
    ...crud("/notes", "id", object({ ...written, ...outputs }), object(written, "title")),
    ...crud("/tickets", "id", object({ id: integer, ref: string, ...named })),
    ...crud("/tags"),
    ...crud("/badges"),
    "GET /settings": { gives: object({ motto: string }) },
    "PUT /settings": { takes: object({ motto: string }), gives: object({ motto: string }) },
  },
  { security: [{ token: [] }], components: { securitySchemes: { token: { type: "http", scheme: "bearer" } } } },
);
const row = (name: string, key = "id") => ({
  name,
  create: `POST /${name}s`,
  list: `GET /${name}s`,
  ...Object.fromEntries(
    ["GET", "PATCH", "DELETE"].map((method, at) => [["read", "update", "delete"][at], `${method} /${name}s/{${key}}`]),
  ),
  keys: { [key]: key },
  keyType: key === "id" ? ("number" as const) : undefined,
});

let fake: FakeApi;
let dir: string;
let views = 0;
const deleted = new Map<string, object>();
const stored = async (name: string) => (await fake.api("GET", `/${name}s`)).body;
const probe = (...more: string[]) => resultsOf(probeArguments(dir, fake.url, ...more), env);

beforeAll(async () => {
  fake = await startFakeApi({
    objects: [
      {
        ...row("note"),
        hidden: ["pin"],
        createOnly: ["shelf"],
        defaults: { size: 7 },
        rewrite(note, { request, previous }) {
          if (!["ops", "dev"].includes(note.owner)) throw new Refusal(422, "owner must be one of ops, dev");
          const due = note.due === "" ? previous?.due : note.due;
          const { body, pin, topic } = request.body;
          const filed = topic && !topic.startsWith("filed") ? `filed as ${topic} today` : note.topic;
          return { ...note, due, title: note.title?.toLowerCase(), body, topic: filed, has_pin: Boolean(pin) };
        },
        present: ({ body, ...rest }) => ({ ...rest, text: body, state: "live", views: ++views }),
      },
      {
        ...row("ticket", "ref"),
        generated: () => ({ id: 1 }),
        present: (ticket, step) => (step === "create" ? { made: ticket } : ticket),
      },
      // Two neighbours of these ids are one number to JavaScript.
      { ...row("tag"), generated: (serial) => ({ id: exact(String(2n ** 60n + BigInt(serial))) }) },
      row("badge"),
      {
        name: "setting",
        singleton: true,
        read: "GET /settings",
        update: "PUT /settings",
        defaults: { motto: "theirs" },
      },
    ],
    routes: {
      "DELETE /notes/{id}": ({ params }, next) => {
        deleted.set(params.id, { id: Number(params.id), state: "deleted" });
        return next();
      },
      "GET /notes/{id}": ({ params }, next) => (deleted.has(params.id) ? { body: deleted.get(params.id) } : next()),
      "GET /tags/{id}": async (_, next) => ((await next()).status === 404 ? { status: 400 } : next()),
      "POST /tags": async ({ body }, next) => {
        const same = (await stored("tag")).find(({ name }) => name === body.name);
        return same ? { body: same } : next();
      },
    },
  });
  dir = await generateProject({ name: "desk", spec: SPEC, config: { resources: EXPECTED.resources } });
});
beforeEach(() => {
  fake.reset();
  deleted.clear();
});
afterAll(() => fake.close());

test("it needs an endpoint and, with no terminal, --yes", async () => {
  expect((await tfsmith(["probe", "--dir", dir, "--yes"], { env: { DESK_ENDPOINT: fake.url } })).exitCode).toBe(2);
  const { exitCode, stderr } = await tfsmith(["probe", "--dir", dir, "--endpoint", fake.url]);
  expect([exitCode, fake.requests()]).toEqual([3, []]);
  expect(stderr).toContain("badge, note, tag, ticket");
});

test("--write-overlay replaces no file that a probe did not write", async () => {
  const { exitCode, stderr } = await tfsmith(
    probeArguments(dir, fake.url, "--write-overlay", join(dir, "tfsmith.yaml")),
  );
  expect([exitCode, fake.requests()]).toEqual([2, []]);
  expect(stderr).toContain("no probe wrote it");
});

test("--write-overlay writes what it learns, and the spec with that overlay needs less", async () => {
  const overlay = join(scratchFolder("overlay"), "corrections.yaml");
  await probe("--only", "note", "--write-overlay", overlay);
  const text = readFileSync(overlay, "utf8");
  for (const secret of ["tfacc", ...Object.values(env)]) expect(text).not.toContain(secret);
  const spec = join(dir, parse(readFileSync(join(dir, "tfsmith.yaml"), "utf8")).spec);
  const explained = async (subject: string, ...more: string[]) =>
    (await tfsmith(["explain", subject, "--spec", spec, "--json", ...more])).stdout;
  const onChange = async (...more: string[]) =>
    JSON.parse(await explained("note.shelf", ...more)).resources[0].attributes[0].onChange;
  expect([await onChange(), await onChange("--overlay", overlay)]).toEqual(["update", "replace"]);
});

test.each([200, 403])(
  "an object that a create merely returns is not changed or deleted, when lists answer %i",
  async (status) => {
    const { body: theirs } = await fake.api("POST", "/badges", { name: "theirs" });
    fake.inject("POST /badges", { status: 201, body: theirs }, 100);
    if (status !== 200) fake.inject("GET /badges", { status }, 100);
    fake.clearRequests();
    const { byName, exitCode } = await probe("--only", "badge");
    expect(byName.badge).toMatchObject({ status: "skipped", reason: expect.stringContaining("left alone") });
    // With no list, it cannot know that it has left nothing.
    expect([exitCode, ...new Set(fake.writes())]).toEqual([status === 200 ? 0 : 1, "POST /badges"]);
  },
);

test("a singleton is skipped unless it is named, and then gets its values back", async () => {
  const [name] = Object.keys((await probe("--only", "sett*")).byName);
  expect(fake.requests()).toEqual([]);
  expect((await probe("--only", name)).failures).toEqual([]);
  expect(fake.writes().length).toBeGreaterThan(1);
  expect((await fake.api("GET", "/settings")).body).toEqual({ motto: "theirs" });
});

test("requests are bounded in number and rate, and go to no other host", async () => {
  const other = await startFakeApi({});
  onTestFinished(other.close);
  fake.inject("GET /badges", { status: 307, headers: { location: `${other.url}/badges` } }, 100);
  const times: number[] = [];
  fake.inject(
    "GET /badges/{id}",
    (_, next) => {
      times.push(Date.now());
      return next();
    },
    100,
  );
  const { byName, exitCode } = await probe("--only", "badge", "--max-requests", "8", "--rate", "10");
  expect([exitCode, byName.badge.reason]).toEqual([1, expect.stringContaining("--max-requests")]);
  expect([fake.requests().length < 16, other.requests()]).toEqual([true, []]);
  expect(times[1] - times[0]).toBeGreaterThan(80);
  expect(fake.objects("badge").all()).toEqual([]);
});

test("Ctrl-C cleans up, and what cannot be removed is listed and left in the journal", async () => {
  const running = tfsmith(probeArguments(dir, fake.url, "--only", "badge"), { env });
  fake.inject("PATCH /badges/{id}", (_, next) => {
    running.kill("SIGINT");
    return next();
  });
  expect([(await running).exitCode, await stored("badge")]).toEqual([130, []]);

  fake.inject("DELETE /badges/{id}", { status: 403, body: { message: `not with ${TOKEN}` } }, 100);
  const stuck = await probe("--only", "badge");
  expect(stuck).toMatchObject({ exitCode: 1, leftBehind: [expect.stringMatching(/^badge \d+: DELETE .* 403/)] });
  expect(stuck.all + readFileSync(join(dir, ".tfsmith-probe.jsonl"), "utf8")).not.toContain(TOKEN);

  // The id now belongs to someone else's object.
  const [{ id }] = await stored("badge");
  await fake.api("PATCH", `/badges/${id}`, { name: "theirs" });
  fake.clearRequests();
  expect((await probe("--only", "sett*")).leftBehind).toEqual([]);
  expect([fake.writes(), existsSync(join(dir, ".tfsmith-probe.jsonl"))]).toEqual([[], false]);
});

test("what it learns is saved under the user's own settings, and the provider and the mock act on it", async () => {
  const { body: theirs } = await fake.api("POST", "/tags", { name: "theirs" });
  const { failures, byName } = await probe("--write", ...selecting(["note", "ticket", "tag"]));
  expect(failures).toEqual([]);
  const { resources, observed } = parse(readFileSync(join(dir, "tfsmith.yaml"), "utf8"));
  expect({ resources: { note: resources.note }, observed }).toMatchObject(EXPECTED);
  expect(byName.note.findings).toContainEqual(
    expect.objectContaining({
      kind: "renamed",
      evidence: expect.arrayContaining([expect.stringMatching(/^with the setting, GET .* with body = /)]),
    }),
  );
  expect((await explain({ dir, subject: "note.owner" })).resources[0].decisions).toContainEqual(
    expect.objectContaining({ setting: "required", seen: expect.objectContaining({ text: "a create needs owner" }) }),
  );
  expect(byName.note.findings).toContainEqual(
    expect.objectContaining({ attribute: "shelf", kind: "immutable", standing: "overruled" }),
  );
  expect([await stored("note"), await stored("ticket"), await stored("tag")]).toEqual([[], [], [theirs]]);

  expect((await tfsmith(["generate", "--dir", dir, "--no-build"])).exitCode).toBe(0);
  const verify = ["verify", "--dir", dir, "--json", ...selecting(["note", "ticket"])];
  expect((await resultsOf([...verify, "--live"], { ...env, DESK_ENDPOINT: fake.url })).failures).toEqual([]);
  expect((await resultsOf(verify)).failures).toEqual([]);

  const mock = await startMock({ dir });
  onTestFinished(mock.stop);
  const api = apiClient(mock.url, { authorization: "Bearer any" });
  expect((await api("POST", "/notes", { title: "a" })).status).toBe(422);
  const { body: note } = await api("POST", "/notes", { title: "Loud", owner: "ops", body: "b", pin: "1" });
  expect(note).toMatchObject({ title: "loud", text: "b", size: 7 });
  expect(note.pin).toBeUndefined();
  expect((await api("PATCH", `/notes/${note.id}`, { title: "c" })).body.text).not.toBe("b");
  await api("DELETE", `/notes/${note.id}`);
  expect(await api("GET", `/notes/${note.id}`)).toMatchObject({ status: 200, body: { state: "deleted" } });
});
