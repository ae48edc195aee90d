// The probe and the live tests on an API that has other people's objects, and that makes it easy to harm them.
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { afterAll, beforeAll, beforeEach, describe, expect, test } from "vitest";
import { crud, documentOf, integer, list, object, string } from "../../discover/api.js";
import { type FakeApi, generateProject, startFakeApi, tfsmith } from "../../support/index.js";
import { probeArguments, resultsOf, selecting } from "./probing.js";

const id = { ...integer, readOnly: true };
const route = { via: { ...string, enum: ["road", "rail", "sea"] }, remark: string };
const toll = { lane: { ...string, enum: ["left", "right"] }, name: string, remark: string };
const track = object({ side: { ...string, enum: ["left", "middle", "right"] } }, "side");
const mail = { host: string, password: { ...string, writeOnly: true } };
const collection = (path: string, fields: object, ...required: string[]) =>
  crud(path, "id", object({ id, ...fields }), object(fields, ...required));
const unlisted = (path: string, fields: object, ...required: string[]) =>
  Object.fromEntries(Object.entries(collection(path, fields, ...required)).filter(([call]) => call !== `GET ${path}`));
const SPEC = documentOf({
  ...collection("/routes", route, "via", "remark"),
  ...collection("/tolls", toll, "lane", "name"),
  ...collection("/vans", { name: string, color: string }, "name"),
  ...collection("/bikes", { name: string, color: string }, "name"),
  ...collection("/pens", { name: string, color: string }, "name"),
  ...collection("/cups", { name: string, color: string }, "name"),
  ...collection("/pails", { name: string, color: string }, "name"),
  ...crud("/tracks", "side", track, track),
  ...unlisted("/gates", { width: integer }, "width"),
  ...unlisted("/signs", route, "via", "remark"),
  ...unlisted("/lamps", { watts: integer }, "watts"),
  "GET /mailer": { gives: object(mail) },
  "PATCH /mailer": { takes: object(mail), gives: object(mail) },
  "GET /relay": { gives: object(mail) },
  "PUT /relay": { takes: object(mail), gives: object(mail) },
  "GET /banner": { gives: object({ motto: string, tone: string }) },
  "PUT /banner": { takes: object({ motto: string, tone: string }), gives: object({ motto: string, tone: string }) },
  "GET /depots": { gives: list(object({ id: string })) },
  "GET /depots/{depot}/drivers/{driver}": { status: 204 },
  "PUT /depots/{depot}/drivers/{driver}": { status: 204 },
  "DELETE /depots/{depot}/drivers/{driver}": { status: 204 },
});
const row = (name: string) => ({
  name,
  create: `POST /${name}s`,
  list: `GET /${name}s`,
  read: `GET /${name}s/{id}`,
  update: `PATCH /${name}s/{id}`,
  delete: `DELETE /${name}s/{id}`,
  keyType: "number" as const,
});
const singleton = (name: string, method: string) => ({
  name,
  singleton: true,
  read: `GET /${name}`,
  update: `${method} /${name}`,
  hidden: ["password"],
});

let fake: FakeApi;
let dir: string;
let before: unknown;
const drivers = new Set<string>();
const KINDS = ["route", "toll", "track", "van", "bike", "gate", "sign", "lamp", "mailer", "relay", "banner"];
const contents = () =>
  structuredClone({ ...Object.fromEntries(KINDS.map((kind) => [kind, fake.objects(kind).all()])), drivers });
const probe = (...only: string[]) => resultsOf(probeArguments(dir, fake.url, ...selecting(only)));
const verify = (...only: string[]) =>
  resultsOf(["verify", "--dir", dir, "--live", "--json", ...selecting(only)], { FLEET_ENDPOINT: fake.url });

/** A create that overwrites the object with the same value of a field, and by default answers 201 all the same. */
const upsert = (name: string, field: string, status = 201) => ({
  async [`POST /${name}s`]({ body }, next) {
    const same = fake
      .objects(name)
      .all()
      .find((one) => one[field] === body[field]);
    return same ? { status, body: (await fake.api("PATCH", `/${name}s/${same.id}`, body)).body } : next();
  },
});

beforeAll(async () => {
  fake = await startFakeApi({
    objects: [
      ...["route", "toll", "van", "bike", "gate", "sign", "lamp"].map(row),
      // The paths of these two take a number that no answer has.
      { ...row("pen"), present: (pen) => ({ ...pen, id: pen.id - 1 }) },
      { ...row("cup"), present: (cup) => ({ ...cup, id: cup.id + 100 }) },
      {
        ...row("pail"),
        rewrite: (pail, { previous }) => (previous ? { ...pail, id: previous.id + 100 } : pail),
        answers: { update: { empty: true } },
      },
      { ...row("track"), keys: { id: "side" }, keyType: undefined },
      ...[singleton("mailer", "PATCH"), singleton("relay", "PUT"), singleton("banner", "PUT")],
    ],
    routes: {
      ...upsert("route", "via"),
      ...upsert("toll", "lane"),
      ...upsert("sign", "via"),
      ...upsert("lamp", "watts", 200),
      "GET /depots": () => ({ body: [{ id: "main" }] }),
      "GET /depots/{depot}/drivers/{driver}": ({ path }) => ({ status: drivers.has(path) ? 204 : 404 }),
      "PUT /depots/{depot}/drivers/{driver}": ({ path }) => ({ status: drivers.add(path) && 204 }),
      "DELETE /depots/{depot}/drivers/{driver}": ({ path }) => ({ status: drivers.delete(path) ? 204 : 404 }),
    },
  });
  const tests = { depot_driver: { values: { depot: "main" } }, mailer: { updates: { password: null } } };
  const resources = { cup: { timeouts: { lag: "1s" } }, pail: { timeouts: { lag: "1s" } } };
  dir = await generateProject({ name: "fleet", spec: SPEC, config: { tests, resources } });
});
beforeEach(async () => {
  fake.reset();
  for (const [call, body] of [
    ["POST /routes", { via: "road", remark: "theirs" }],
    ["POST /tolls", { lane: "left", name: "north", remark: "theirs" }],
    ["POST /tolls", { lane: "right", name: "south" }],
    ["POST /tracks", { side: "middle" }],
    ["POST /vans", { name: "tfaccounting" }],
    ["POST /bikes", { name: "TFAccess-prod" }],
    ["PATCH /mailer", { host: "mail.example.com", password: "their-password" }],
    ["PUT /relay", { host: "relay.example.com", password: "their-password" }],
    ["PUT /banner", { motto: "theirs", tone: "calm" }],
  ] as const)
    await fake.api(...(call.split(" ") as [string, string]), body);
  fake.clearRequests();
  before = contents();
});
afterAll(() => fake.close());

describe("the probe", () => {
  const journal = () => join(dir, ".tfsmith-probe.jsonl");

  test("avoids held values, puts back what it overwrites, and spares secrets and borrowed parents", async () => {
    const { byName, texts, ...report } = await probe("route", "toll", "gate", "mailer", "relay", "depot_*");
    expect(report).toMatchObject({ exitCode: 0, leftBehind: [] });
    expect(contents()).toEqual(before);
    expect(byName).toMatchObject({
      route: { status: "passed" },
      toll: { status: "skipped", reason: expect.stringContaining("with its old values") },
      gate: { status: "passed" },
      mailer: { status: "passed" },
      relay: { status: "skipped", reason: expect.stringContaining("could drop password") },
      depot_driver: { status: "skipped", reason: expect.stringContaining("borrowed parent") },
    });
    expect(texts.route).toContainEqual(expect.stringContaining("upsert"));
    expect(fake.requests().filter(({ body }) => body?.via === "road")).toEqual([]);
    expect(fake.writes()).toContain("PATCH /mailer");
    expect(fake.writes().filter((call) => /relay|drivers/.test(call))).toEqual([]);
  });

  test("lists what it cannot prove to be its own, and fails", async () => {
    const { exitCode, leftBehind, byName } = await probe("sign", "depot_driver");
    const [sign] = fake.objects("sign").all();
    expect([exitCode, leftBehind]).toEqual([1, [expect.stringContaining(`sign ${sign.id}: nothing shows`)]]);
    expect([byName.depot_driver.status, drivers.size]).toEqual(["passed", 0]);
  });

  test.each([
    ["PATCH /mailer", "mailer", 2],
    ["POST /tolls", "toll", 1],
  ])("killed at %s, it restores the old values on its next run", async (call, name, times) => {
    const running = tfsmith(probeArguments(dir, fake.url, "--only", name));
    let seen = 0;
    const kill = async (_, next) => {
      const answer = await next();
      if (++seen === times) running.kill("SIGKILL");
      return answer;
    };
    fake.inject(call, kill, times);
    await running;
    expect(contents()).not.toEqual(before);
    expect(readFileSync(journal(), "utf8")).not.toContain("their-password");
    expect(statSync(journal()).mode & 0o777).toBe(0o600);

    expect(await probe("depot_*")).toMatchObject({ exitCode: 0, leftBehind: [] });
    expect([contents(), existsSync(journal())]).toEqual([before, false]);
  });

  test("finishes the work in a journal of version 1", async () => {
    const { body: made } = await fake.api("POST", "/vans", { name: "tfaccaaaaaaa" });
    await fake.api("POST", "/bikes", { name: "tfaccbbbbbba" });
    const entry = (mark: string, rest: object) => ({ id: mark, mark, isMarked: true, isBelowOwn: false, ...rest });
    const lines = [
      { version: 1, endpoint: fake.url },
      entry("tfaccaaaaaa", { resource: "van", at: made, state: "made" }),
      entry("tfaccbbbbbb", { resource: "bike", at: { name: "tfaccbbbbbba" }, state: "sent" }),
    ];
    writeFileSync(journal(), lines.map((line) => `\n${JSON.stringify(line)}`).join(""));
    expect(await probe("depot_*")).toMatchObject({ exitCode: 0, leftBehind: [] });
    expect(contents()).toEqual(before);
  });
});

describe("the live tests", () => {
  test("leave every earlier object as it was, whatever its name", async () => {
    const { byName, ...report } = await verify("route", "toll", "van", "gate", "mailer", "relay", "banner", "depot_*");
    expect(byName).toMatchObject({
      route: { status: "skipped", reason: expect.stringContaining("could overwrite it") },
      van: { status: "passed", bystander: true },
      gate: { status: "passed", bystander: true },
      mailer: { status: "passed", bystander: false, unchecked: [expect.stringContaining("no bystander")] },
      relay: { status: "skipped", reason: expect.stringContaining("could drop password") },
      banner: { status: "passed" },
      depot_driver: { status: "skipped", reason: expect.stringContaining("borrowed parent") },
    });
    expect(byName.toll).toMatchObject({
      status: "skipped",
      reason: expect.stringContaining("has got its values back"),
    });
    expect([report.leftBehind, contents()]).toEqual([[], before]);
    expect(fake.writes().filter((call) => /relay|drivers|routes/.test(call))).toEqual([]);
    expect(existsSync(join(dir, ".tfsmith-tests"))).toBe(false);
  });

  test("rename no object to a key that somebody else has", async () => {
    const { byName, leftBehind } = await verify("track");
    expect(byName.track).toMatchObject({ status: "skipped", reason: expect.stringContaining("middle may exist") });
    expect([fake.requests("PATCH /tracks/{id}"), leftBehind, contents()]).toEqual([[], [], before]);
  });

  test("take a 201 for proof, where a second create lands on the first object with a 200", async () => {
    const { byName, leftBehind } = await verify("lamp");
    expect([byName.lamp.status, leftBehind, contents()], byName.lamp.reason).toEqual(["passed", [], before]);
    const { stdout } = await tfsmith(["inspect", join(dir, "spec.json"), "--dir", dir]);
    expect(stdout).toMatch(/POST +\/lamps\n(.+\n)* +evidence +the live API, where it passed on \d{4}-/);
    expect(stdout).toMatch(/POST +\/tracks\n(.+\n)* +evidence +only the mock\n/);
  });

  test("that fail on a key harm no other object, and remove or list their own", async () => {
    for (const name of ["first", "second"]) await fake.api("POST", "/pens", { name, color: "theirs" });
    const theirs = structuredClone(fake.objects("pen").all());
    const { byName, leftBehind } = await verify("pen", "cup", "pail");
    expect(Object.values(byName).map(({ status }) => status)).toEqual(["failed", "failed", "failed"]);
    expect(byName.pen.reason.replace(/\s+/g, " ")).toContain("the key in the response leads to another object");
    expect(fake.objects("pen").all().slice(0, 2)).toEqual(theirs);
    expect(fake.objects("pail").all()).toEqual([]);
    expect(leftBehind.sort()).toEqual([expect.stringMatching(/^cup /), expect.stringMatching(/^pen /)]);
  });

  test("after a kill, the next run undoes what the selected tests left", async () => {
    const calls = ["POST /vans", "POST /bikes", "PUT /banner"];
    const env = { TF_ACC: "1", TF_ACC_NAMED: "banner", FLEET_ENDPOINT: fake.url };
    const args = ["test", "-vet=off", "-parallel=3", "-run", "^Test(Van|Bike|Banner)Resource$", "./internal/provider"];
    const running = execa("go", args, { cwd: dir, env, detached: true, reject: false });
    let seen = 0;
    for (const call of calls)
      fake.inject(call, async (_, next) => {
        const answer = await next();
        if (++seen === calls.length) process.kill(-(running.pid as number), "SIGKILL");
        return running.then(() => answer);
      });
    expect((await running).signal).toBe("SIGKILL");
    const folder = join(dir, ".tfsmith-tests");
    expect(readdirSync(folder).map((name) => statSync(join(folder, name)).mode & 0o777)).toEqual(Array(4).fill(0o600));

    // The singleton is not named this time, so only the sweeper runs for it.
    const { swept, byName, leftBehind } = await verify("van", "bann*", "depot_driver");
    expect(swept.sort()).toEqual([expect.stringMatching(/^banner .*restored/), expect.stringMatching(/^van \d+$/)]);
    expect([byName.depot_driver, leftBehind]).toMatchObject([{ status: "passed", bystander: true }, []]);
    expect(contents()).toEqual({ ...(before as object), bike: [expect.anything(), expect.anything()] });
  });
});
