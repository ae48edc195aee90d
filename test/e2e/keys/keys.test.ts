// Creates whose key the spec does not place, on a server where other people's objects stand under the likely wrong keys.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, beforeEach, expect, test } from "vitest";
import { parse } from "yaml";
import { crud, documentOf, integer, list, newThing, object, string, thing } from "../../discover/api.js";
import {
  compileProvider,
  type FakeApi,
  generateProject,
  type Handler,
  type Provider,
  startFakeApi,
  tfsmith,
  Workspace,
} from "../../support/index.js";
import { probeArguments, resultsOf, selecting } from "../probe/probing.js";

/** What each create is said to answer with, and what it makes of the new object's id. Object 1 is a bystander. */
const KINDS: Record<string, { gives?: object; status?: number; isUnlisted?: true; answer(id: number): unknown }> = {
  order: { gives: object({ ticket: integer }), isUnlisted: true, answer: (id) => ({ ticket: id }) },
  crate: { gives: object({ made: list(integer) }), isUnlisted: true, answer: (id) => ({ made: [id] }) },
  ship: {
    gives: object({ job: object({ id: integer, about: object({ ref: integer }) }) }),
    status: 202,
    isUnlisted: true,
    answer: (id) => ({ job: { id: 1, about: { ref: id } } }),
  },
  barge: {
    gives: object({ first: integer, second: integer }),
    isUnlisted: true,
    answer: (id) => ({ first: 1, second: id }),
  },
  dock: { gives: { type: "object" }, answer: () => ({ id: 1, status: "queued" }) },
  buoy: { answer: () => undefined },
  raft: { gives: { type: "object" }, isUnlisted: true, answer: () => ({ id: 1 }) },
};
const FOUND = ["order", "crate", "ship", "barge", "dock", "buoy"];
const red = { name: "mine", color: "red" };

const chart = object({ uuid: string, slug: string, id: integer, name: string, color: string });
const cluster = object({ name: string, color: string });
const SPEC = documentOf({
  ...Object.fromEntries(
    Object.entries(KINDS).flatMap(([name, { gives, status, isUnlisted }]) =>
      Object.entries({
        ...crud(`/${name}s`, "id", thing),
        [`POST /${name}s`]: { takes: newThing, gives, status },
      }).filter(([call]) => !isUnlisted || call !== `GET /${name}s`),
    ),
  ),
  "POST /charts": { takes: newThing, gives: chart, status: 201 },
  "GET /charts/{uuid_or_id}": { gives: chart },
  "DELETE /charts/{pk}": { path: { pk: { schema: integer } }, status: 204 },
  "POST /clusters": { takes: object({ color: string }), gives: cluster, query: { clusterId: string } },
  "GET /clusters/{cluster}": { gives: cluster },
  "DELETE /clusters/{cluster}": { status: 204 },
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

let fake: FakeApi;
let dir: string;
let provider: Provider;
let bystanders: unknown;
const contents = () =>
  structuredClone([...Object.keys(KINDS), "chart", "cluster"].map((name) => fake.objects(name).all()));

const configure = (workspace: Workspace, resources: Record<string, object>) =>
  workspace.write(
    JSON.stringify({
      resource: Object.fromEntries(Object.entries(resources).map(([name, it]) => [`port_${name}`, { it }])),
    }),
    "main.tf.json",
  );
const start = (resources: Record<string, object>) =>
  configure(new Workspace("terraform", provider, { endpoint: fake.url }), resources);

beforeAll(async () => {
  const creates = Object.entries(KINDS).map(([name, { status = 200, answer }]): [string, Handler] => [
    `POST /${name}s`,
    async (_, next) => ({ status, body: answer((await next()).body.id) }),
  ]);
  fake = await startFakeApi({
    objects: [
      ...Object.keys(KINDS).map(row),
      { ...row("chart"), generated: (serial) => ({ uuid: `uuid-${serial}`, slug: `slug-${serial}` }) },
      { ...row("cluster"), create: "POST /clusters?clusterId={id}", keys: { id: "name" }, keyType: "string" },
    ],
    routes: {
      ...Object.fromEntries(creates),
      "POST /clusters": async (_, next) => ({ status: (await next()) && 504 }),
    },
  });
  const config = { resources: { barge: { create: { key_at: "second" } } } };
  dir = await generateProject({ name: "port", spec: SPEC, config });
  provider = await compileProvider("port", dir);
});
beforeEach(async () => {
  fake.reset();
  // A twin has the very values that are sent. With no list, and nothing but its id in the answer, no read tells it apart.
  for (const name of [...FOUND, "chart"]) await fake.api("POST", `/${name}s`, red);
  await fake.api("POST", "/rafts", { name: "theirs", color: "red" });
  bystanders = contents();
});
afterAll(() => fake?.close());

test("each kind of key leads to the new object, from its create to its destroy", async () => {
  const all = (values: object) => ({
    ...Object.fromEntries(FOUND.map((name) => [name, values])),
    chart: red,
    cluster: { cluster_id: "mine", color: "red" },
  });
  const workspace = start(all(red));
  await workspace.apply();
  const numbered = [...FOUND, "chart"];
  expect(numbered.map((name) => workspace.state(`port_${name}.it`).id)).toEqual(numbered.map(() => 2));

  const blue = all({ ...red, color: "blue" });
  await configure(workspace, blue).apply();
  for (const name of FOUND) expect(fake.objects(name).all()).toMatchObject([red, { color: "blue" }]);
  await workspace.expectEmptyPlan();

  const ids = { ...Object.fromEntries(numbered.map((name) => [`port_${name}.it`, "2"])), "port_cluster.it": "mine" };
  const imported = await configure(workspace.fresh(), blue).importBlocks(ids).plan();
  expect(new Set(Object.values(imported.actions))).toEqual(new Set(["import"]));

  await workspace.destroy();
  expect(contents()).toEqual(bystanders);
});

test("a job's id that is a bystander's is not taken, and no destroy reaches the bystander", async () => {
  const workspace = start({ raft: { ...red, timeouts: { create: "2s" } } });
  const { errors } = await workspace.apply(undefined, { fails: true });
  expect(errors[0].text).toContain("terraform import port_raft.NAME '{id}'");
  expect(workspace.state("port_raft.it").id).toBeNull();

  await workspace.destroy({ fails: true });
  expect(fake.objects("raft").all()).toMatchObject([{ name: "theirs" }, red]);
});

test("the reports say that the key is found at run time", async () => {
  expect((await tfsmith(["explain", "order", "--dir", dir])).stdout.replace(/\s+/g, " ")).toMatch(
    /key is found at run time/,
  );
  const spec = parse(readFileSync(join(dir, "tfsmith.yaml"), "utf8")).spec;
  expect((await tfsmith(["inspect", spec], { cwd: dir })).stdout).toMatch(/7.* whose id is found at run time/);
});

test("the probe records where it saw the key, and the generated tests pass with and without that", async () => {
  const probed = await resultsOf(probeArguments(dir, fake.url, "--write", ...selecting(["order", "ship", "buoy"])));
  expect(probed.failures).toEqual([]);
  expect(probed.texts.buoy).toContainEqual(expect.stringContaining("found at run time"));
  const { observed } = parse(readFileSync(join(dir, "tfsmith.yaml"), "utf8"));
  expect([observed.order.create, observed.ship.create]).toEqual([{ key_at: "ticket" }, { key_at: "job.about.ref" }]);
  expect(contents()).toEqual(bystanders);

  expect((await tfsmith(["generate", "--dir", dir, "--yes", "--no-build"])).exitCode).toBe(0);
  const verified = await resultsOf([
    "verify",
    "--dir",
    dir,
    "--json",
    ...selecting(["order", "ship", "crate", "buoy"]),
  ]);
  expect(verified.failures).toEqual([]);
});
