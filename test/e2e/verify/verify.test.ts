import { readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { parse } from "yaml";
import { findTool } from "../../../scripts/setup/tools.js";
import { startMock } from "../../../src/index.js";
import { documentOf, integer, list, object, string } from "../../discover/api.js";
import { apiClient } from "../../support/api-client.js";
import { generateProject, tfsmith } from "../../support/index.js";
import { editFile, verifyProject as verify } from "../../support/verify.js";

test("a sample's tests pass on OpenTofu, with the user's values and where the settings publish it", async () => {
  const config = readFileSync(join(import.meta.dirname, "settings.yaml"), "utf8");
  const dir = await generateProject({
    name: "uptime",
    spec: join(import.meta.dirname, "../../../samples/uptime/openapi.yaml"),
    config,
  });
  const { exitCode, results, guesses } = await verify(dir, [], { TF_ACC_TERRAFORM_PATH: await findTool("tofu") });
  expect(
    Object.values(results).map(({ status }) => status),
    JSON.stringify(results),
  ).toEqual(["passed", "passed"]);
  expect(exitCode).toBe(0);
  expect(guesses).toContainEqual(expect.objectContaining({ resource: "monitor", topic: "keys", by: "rule" }));

  const read = (path: string) => readFileSync(join(dir, path), "utf8");
  expect(read("internal/provider/monitor_gen_test.go")).toContain("local.prefix} of our own");
  expect(read("internal/provider/monitor_gen_test.go")).not.toContain("labels");
  expect(read("examples/provider/provider.tf")).toContain('"registry.example.com/example/uptime"');
  expect(read(".github/actions/tfsmith/action.yml")).toContain(parse(config).publish.tfsmith);
  expect(parse(read(".github/workflows/update.yml")).env.SPEC_URL).toBe("https://example.com/openapi.yaml");
});

const fields = {
  title: { ...string, maxLength: 40 },
  size: { ...integer, default: 3 },
  pin: { ...string, writeOnly: true },
  grid: list(list(object({ mark: string, former: { ...string, deprecated: true } }))),
};
const shown = object({ id: { ...integer, readOnly: true }, ...fields });
const collection = (path: string) => ({
  [`POST ${path}`]: { takes: object(fields, "title"), gives: shown, status: 201 },
  [`GET ${path}`]: { query: { page: integer, limit: integer }, gives: list(shown) },
  [`GET ${path}/{id}`]: { gives: shown },
  [`PATCH ${path}/{id}`]: { takes: object(fields), gives: shown },
  [`DELETE ${path}/{id}`]: { status: 204 },
});
const action = object({ id: integer, status: { enum: ["running", "success", "error"] } });
const SPEC = documentOf(
  {
    ...Object.assign(
      {},
      ...[
        "/yards",
        "/yards/{yard}/axes",
        "/yards/{yard}/bins",
        "/yards/{yard}/carts",
        "/yards/{yard}/drums",
        "/yards/{yard}/forks",
        "/yards/{yard}/hoes",
        "/idles",
        "/jugs",
        "/kegs",
        "/lids",
        "/eggs",
      ].map(collection),
    ),
    "GET /lids/{id}": {
      path: { id: { schema: integer } },
      gives: object({ ...shown.properties, uuid: { ...string, format: "uuid", readOnly: true } }),
    },
    "DELETE /yards/{yard}/forks": { status: 204 },
    "DELETE /yards/{yard}/hoes": { status: 204 },
    "POST /yards/{yard}/gates": { takes: object(fields, "title"), gives: shown, status: 201 },
    "GET /yards/{yard}/gates/{id}": { gives: shown },
    "PATCH /yards/{yard}/gates/{id}": { takes: object(fields), gives: shown },
    "DELETE /eggs/{id}": { query: { "reason!": string }, gives: object({ action }) },
    "GET /actions/{id}": { gives: object({ action }) },
  },
  {
    security: [{ key: [] }],
    components: { securitySchemes: { key: { type: "apiKey", in: "header", name: "X-Key" } } },
  },
);

test("verify catches a wrong wire name, an update that sends nothing, a delete that calls nothing or clears its collection, an import that drops a parent, a test with no update, and an envelope or a key that the spec contradicts", async () => {
  const resources = { keg: { read: { unwrap: "data" } }, lid: { key: "uuid" } };
  const tests = {
    egg: { skip: "they break" },
    yard_hoe: { extras: { pin: "for a hoe" }, parents: { yard: { pin: "for its yard" } } },
    idle: { updates: { title: null, size: null, pin: null, grid: null } },
    jug: { updates: { title: null, size: null, grid: null } },
  };
  const dir = await generateProject({ name: "farm", spec: SPEC, config: { tests, resources } });
  const plant = (name: string, sound: RegExp, faulty: string) =>
    editFile(dir, `internal/provider/yard_${name}_gen.go`, sound, faulty);
  plant("axe", /Name: "size",/, '$& Wire: "sise",');
  plant("bin", /("PATCH".*), Body: api.JSONBody/, "$1");
  plant("cart", /\tDelete: .*\n/, "");
  plant("fork", /("DELETE".*forks)\/\{id\}/, "$1");
  plant("drum", /Keys: \[\]string\{"yard", /, "Keys: []string{");

  const { exitCode, results } = await verify(dir);
  expect(exitCode).toBe(1);
  expect(results).toMatchObject({
    egg: { status: "skipped", reason: "they break" },
    yard: { status: "passed", bystander: true, unchecked: [] },
    yard_gate: { status: "passed", bystander: true, unchecked: [expect.stringContaining("its destroy")] },
    yard_hoe: { status: "passed", bystander: true },
    yard_fork: {
      status: "failed",
      step: "delete",
      reason: expect.stringMatching(/the bystander .* was deleted too/),
      request: expect.stringMatching(/^DELETE \/yards\/\d+\/forks /),
    },
    yard_axe: {
      status: "failed",
      step: "update",
      reason: expect.stringContaining("size"),
      request: expect.stringContaining('"sise"'),
    },
    yard_bin: { status: "failed", step: "update", request: expect.stringContaining("PATCH /yards/") },
    yard_cart: { status: "failed", step: "destroy", cure: expect.stringContaining("delete") },
    yard_drum: { status: "failed" },
    keg: { status: "failed", reason: expect.stringMatching(/spec\s+contradicts.*has\s+no\s+"data"/s) },
    lid: { status: "failed", reason: expect.stringMatching(/spec\s+contradicts.*"uuid"\s+cannot\s+be\s+the\s+key/s) },
    idle: { status: "failed", step: "update", reason: expect.stringContaining("no update was made") },
    jug: { status: "failed", step: "update", reason: expect.stringContaining("no update was read back") },
  });
  expect(readFileSync(join(dir, "internal/provider/yard_hoe_gen_test.go"), "utf8")).toMatch(
    /"for its yard".*"for a hoe"/s,
  );
  const all = ["grid", "pin", "size", "title"];
  expect(results.yard.attributes).toEqual({ settable: all, set: all, changed: all, readBack: all.toSpliced(1, 1) });
  expect(results.jug.attributes).toMatchObject({ set: ["pin", "title"], changed: ["pin"], readBack: ["title"] });
});

describe("the mock", () => {
  let mock: Awaited<ReturnType<typeof startMock>>;
  let api: ReturnType<typeof apiClient>;
  let dir: string;
  beforeAll(async () => {
    dir = await generateProject({ name: "farm", spec: SPEC });
    mock = await startMock({ dir });
    api = apiClient(mock.url, { "x-key": "any" });
  });
  afterAll(() => mock?.stop());

  test.each([
    [404, "GET", "/barns", undefined, "no path"],
    [405, "PUT", "/yards", {}, "no PUT"],
    [400, "DELETE", "/eggs/1", undefined, "reason is required"],
    [422, "POST", "/yards", { size: 1 }, "title"],
    [422, "POST", "/yards", { title: "a", size: "large" }, "/size"],
    [404, "POST", "/yards/77/bins", { title: "a" }, "parent"],
  ])("answers %i to %s %s", async (status, method, path, body, message) => {
    expect(await api(method, path, body)).toMatchObject({
      status,
      body: { message: expect.stringContaining(message) },
    });
  });

  test("wants credentials, and says when its port is taken", async () => {
    expect(mock.url).toMatch(/^http:\/\/127\.0\.0\.1:/);
    expect((await apiClient(mock.url)("GET", "/yards")).status).toBe(401);
    const second = await tfsmith(["mock", "--dir", dir, "--port", new URL(mock.url).port]);
    expect(second).toMatchObject({ exitCode: 1, stderr: expect.stringContaining("in use") });
  });

  test("assigns keys, applies defaults, hides what is write-only, and pages lists", async () => {
    const made = [];
    for (const title of ["a", "b", "c"]) made.push((await api("POST", "/yards", { title, pin: "1" })).body);
    onTestFinished(() => Promise.all(made.map(({ id }) => api("DELETE", `/yards/${id}`))));
    expect(made[0]).toEqual({ id: expect.any(Number), title: "a", size: 3 });
    expect((await api("GET", "/yards?page=2&limit=2")).body).toEqual([made[2]]);
  });

  test("clears a collection on its DELETE, under that parent alone", async () => {
    const yards = [];
    for (const title of ["a", "b"]) yards.push(`/yards/${(await api("POST", "/yards", { title })).body.id}`);
    onTestFinished(() => Promise.all(yards.map((yard) => api("DELETE", yard))));
    for (const yard of [...yards, ...yards]) await api("POST", `${yard}/hoes`, { title: "a" });
    expect((await api("DELETE", `${yards[0]}/hoes`)).status).toBe(204);
    expect((await api("GET", `${yards[0]}/hoes`)).body).toEqual([]);
    expect((await api("GET", `${yards[1]}/hoes`)).body).toHaveLength(2);
  });

  test("runs a job", async () => {
    const { id } = (await api("POST", "/eggs", { title: "a" })).body;
    const { action } = (await api("DELETE", `/eggs/${id}?reason=x`)).body;
    expect(action.status).toBe("running");
    expect((await api("GET", `/actions/${action.id}`)).body.action.status).toBe("success");
  });
});
