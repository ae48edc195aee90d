// Uploads and JSON Patches, on a server that parses them with other code than the provider's.
import { createHash } from "node:crypto";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { uploadsSpec } from "../../model/uploads-spec.js";
import { buildProvider, CLIS, type Json, type Provider, tfsmith, Workspace } from "../../support/index.js";
import { listen } from "../../support/loopback.js";
import { resultsOf } from "../probe/probing.js";

let provider: Provider;
beforeAll(async () => {
  provider = await buildProvider({
    name: "depot",
    spec: uploadsSpec,
    config: { actions: { scan: "POST /guides/{id}/scan" } },
  });
});

const sha256 = (content: string | Buffer) => createHash("sha256").update(content).digest("hex");

async function decode(type: string, bytes: Buffer): Promise<Json> {
  if (type === "application/json" && /^[[{]/.test(String(bytes))) return JSON.parse(String(bytes));
  if (!type.startsWith("multipart/")) return { bytes: bytes.toString("latin1") };
  const fields = {};
  for (const [name, part] of await new Response(bytes, { headers: { "content-type": type } }).formData()) {
    const value =
      typeof part === "string"
        ? part
        : { name: part.name, type: part.type, bytes: Buffer.from(await part.arrayBuffer()).toString("latin1") };
    fields[name] = name in fields ? [fields[name], value].flat() : value;
  }
  return fields;
}

async function start(cli: string) {
  const objects = new Map<string, Json>();
  const writes: { call: string; type: string; body: Json }[] = [];
  const refusals: { status: number; message: string }[] = [];
  let serial = 0;
  const server = await listen(async (request, response) => {
    const { method, url = "", headers } = request;
    const answer = (status: number, body?: unknown) =>
      response.writeHead(status, { "content-type": "application/json", "retry-after": "0" }).end(JSON.stringify(body));
    const show = ({ id, title, label, manual, colour }: Json) => ({
      id,
      title,
      label,
      colour,
      size: manual?.bytes.length,
    });
    const held = objects.get(url);
    if (method === "GET" && held?.bytes !== undefined) return response.end(held.bytes);
    if (method === "GET") return held ? answer(200, show(held)) : answer(404);
    const type = headers["content-type"] ?? "";
    const body = method === "DELETE" ? undefined : await decode(type, await buffer(request)).catch(String);
    if (typeof body === "string") return answer(400, { message: body });
    writes.push({ call: `${method} ${url}`, type: type.replace(/;.*/, ""), body });
    const refusal = refusals.shift();
    if (refusal) return answer(refusal.status, { message: refusal.message });
    if (method === "DELETE") return answer(objects.delete(url) ? 204 : 404);
    const changes: Json[] | undefined = Array.isArray(body) ? body : body.patch;
    const fields = changes ? Object.fromEntries(changes.map(({ path, value }) => [path.slice(1), value])) : body;
    const stored = method === "POST" ? { ...fields, id: String(++serial) } : { ...held, ...fields };
    objects.set(method === "POST" ? `${url}/${serial}` : url, stored);
    return answer(method === "POST" ? 201 : 200, show(stored));
  });
  onTestFinished(server.close);
  const workspace = new Workspace(cli, provider, { endpoint: server.origin });
  return { workspace, endpoint: server.origin, objects, refusals, sent: () => writes.splice(0) };
}

const bundle = (archive: string, more = "") =>
  `resource "depot_bundle" "a" {\n  archive = { ${archive} }\n  ${more}\n}\n`;
const guide = (title: string, manual: string) =>
  `resource "depot_guide" "a" {\n  title = "${title}"\n  manual = { ${manual} }\n}\n`;

describe.each(CLIS)("on %s", (cli) => {
  test("a file that changes at its path replaces the object, and one that only moves does not", async () => {
    const { workspace, sent } = await start(cli);
    const bytes = Buffer.from([0, 255, 13, 10, 45, 45]);
    writeFileSync(join(workspace.dir, "site.png"), bytes);
    const more = `tags = ["a", "b"]\n  limits = { size = 3 }\n  extras = [{ content_base64 = "/w==" }, { content = "é", filename = "a \\"b\\".txt", content_type = "text/x-note" }]`;
    await workspace.apply(bundle('source = "site.png"', more));
    expect(sent().map(({ body }) => body)).toEqual([
      {
        archive: { name: "site.png", type: "image/png", bytes: bytes.toString("latin1") },
        tags: ["a", "b"],
        limits: '{"size":3}',
        extras: [
          { name: "extras", type: "application/octet-stream", bytes: "\xff" },
          { name: 'a "b".txt', type: "text/x-note", bytes: "\xc3\xa9" },
        ],
      },
    ]);
    expect(workspace.state("depot_bundle.a").archive).toMatchObject({ filename: "site.png", sha256: sha256(bytes) });
    await workspace.expectEmptyPlan();

    mkdirSync(join(workspace.dir, "moved"));
    writeFileSync(join(workspace.dir, "moved/site.png"), bytes);
    const moved = await workspace.apply(bundle('source = "moved/site.png"', more));
    expect([moved.actions, sent()]).toEqual([{ "depot_bundle.a": "update" }, []]);

    // State names what was uploaded, though the file changes again after the plan.
    workspace.write("second", "moved/site.png");
    expect((await workspace.plan()).replacePaths).toEqual({ "depot_bundle.a": ["archive"] });
    workspace.write("third", "moved/site.png");
    expect((await workspace.run(["apply", "1.tfplan"])).exitCode).toBe(0);
    expect(sent()).toMatchObject([{ call: "DELETE /bundles/1" }, { body: { archive: { bytes: "third" } } }]);
    expect(workspace.state("depot_bundle.a").archive.sha256).toBe(sha256("third"));
    await workspace.expectEmptyPlan();
  });
});

test("an update sends the file only when it has changed, and whole again after a refusal", async () => {
  const { workspace, sent, refusals } = await start("terraform");
  workspace.write("one", "manual.pdf");
  await workspace.apply(guide("First", 'source = "manual.pdf"'));
  sent();
  await workspace.apply(guide("Second", 'source = "manual.pdf"'));
  expect(sent()).toEqual([{ call: "PATCH /guides/1", type: "application/json", body: { title: "Second" } }]);

  workspace.write("longer", "manual.pdf");
  // The provider may word the update in other ways, and the server refuses them all.
  refusals.push(...Array(20).fill({ status: 400, message: "no" }));
  await workspace.apply(undefined, { fails: true });
  expect(workspace.state("depot_guide.a").manual.sha256).toBe(sha256("one"));
  sent();
  refusals.splice(0, Infinity, { status: 429, message: "later" });
  const { actions, warnings } = await workspace.apply();
  expect([actions, warnings]).toEqual([{ "depot_guide.a": "update" }, []]);
  const upload = { type: "multipart/form-data", body: { manual: { type: "application/pdf", bytes: "longer" } } };
  expect(sent()).toMatchObject([upload, upload]);
  expect(workspace.state("depot_guide.a").size).toBe(6);
  await workspace.expectEmptyPlan();
});

test("a file may be written by the apply, and one that is missing never costs the object", async () => {
  const { workspace, sent, objects } = await start("terraform");
  const early = await workspace.plan(bundle('source = "late.zip"'));
  expect(early.warnings[0]?.text).toContain("late.zip does not exist");
  expect((await workspace.apply(undefined, { fails: true })).errors[0]?.text).toContain("Nothing was uploaded");
  expect([sent(), workspace.instances()]).toEqual([[], {}]);

  const maker = `resource "terraform_data" "maker" {\n  provisioner "local-exec" { command = "printf made > late.zip" }\n}\n`;
  await workspace.apply(maker + bundle('source = "late.zip"', "depends_on = [terraform_data.maker]"));
  expect(sent()).toMatchObject([{ body: { archive: { bytes: "made" } } }]);

  rmSync(join(workspace.dir, "late.zip"));
  const quiet = await workspace.plan();
  expect([quiet.actions, quiet.warnings[0]?.text]).toEqual([{}, expect.stringContaining("keeps the file")]);
  workspace.write("other", "other.zip");
  for (const [config, args] of [
    [bundle('source = "late.zip"'), ["-replace=depot_bundle.a"]],
    [bundle('source = "late.zip"', 'label = "new"'), []],
    [bundle('source = "typo.zip"'), []],
    [bundle(`source = "other.zip", sha256 = "${sha256("else")}"`), []],
  ] as [string, string[]][]) {
    const { errors } = await workspace.apply(maker + config, { args, fails: true });
    expect(errors[0]?.text).toContain("replacement could not be created");
  }
  expect(sent()).toEqual([]);
  await workspace.write(bundle('source = "late.zip"')).destroy();
  expect(objects.size).toBe(0);
});

test("a hash from the step that writes the file shows the change in the same plan", async () => {
  const { workspace, sent } = await start("terraform");
  const config = (text: string) => `resource "terraform_data" "maker" {
      input            = sha256("${text}")
      triggers_replace = "${text}"
      provisioner "local-exec" { command = "printf ${text} > made.zip" }
    }\n${bundle('source = "made.zip", sha256 = terraform_data.maker.output')}`;
  expect((await workspace.apply(config("one"))).warnings).toEqual([]);
  expect((await workspace.apply(config("two"))).actions["depot_bundle.a"]).toBe("replace");
  expect(sent().map(({ body }) => body?.archive.bytes)).toEqual(["one", undefined, "two"]);

  // The same bytes under the same name are the same file, however they are given.
  const { actions } = await workspace.apply(bundle('content = "two"'));
  expect([actions["depot_bundle.a"], sent()]).toEqual(["update", []]);
  await workspace.expectEmptyPlan();
});

test("an action uploads a file", async () => {
  const { workspace, sent } = await start("terraform");
  workspace.write("scanned", "page.png");
  workspace.write(
    'action "depot_scan" "a" {\n  config {\n    guide_id = "1"\n    page = { source = "page.png" }\n  }\n}\n',
  );
  await workspace.apply(undefined, { args: ["-invoke=action.depot_scan.a"] });
  expect(sent()).toMatchObject([
    { call: "POST /guides/1/scan", body: { page: { name: "page.png", bytes: "scanned" } } },
  ]);
});

test("an import replaces nothing, and a later change of the file does", async () => {
  const { workspace, sent, objects } = await start("terraform");
  objects.set("/bundles/7", { id: "7" });
  workspace.write("one", "a.zip").write(bundle('source = "a.zip"'));
  await workspace.import("depot_bundle.a", "7");
  expect([(await workspace.apply()).actions, sent()]).toEqual([{ "depot_bundle.a": "update" }, []]);
  await workspace.expectEmptyPlan();
  expect((await workspace.write("two", "a.zip").plan()).actions).toEqual({ "depot_bundle.a": "replace" });
});

test("a body that is one file is sent as it is, and shows in no state, log or error", async () => {
  const { workspace, sent, refusals } = await start("terraform");
  const content = '{"motto": "planted words", "pin": "x9-planted"}';
  const env = { TF_LOG_PROVIDER: "TRACE", TF_LOG_PATH: join(workspace.dir, "log.txt") };
  workspace.write(content, "rules.yaml");
  refusals.push({ status: 400, message: "line 1 is bad: planted words, x9-planted" });
  const config = 'resource "depot_policy" "a" {\n  name = "main"\n  file = { source = "rules.yaml" }\n}\n';
  const refused = await workspace.apply(config, { env, fails: true });
  expect(refused.errors[0]?.text).toContain("line 1 is bad: <file>");
  sent();
  await workspace.apply(undefined, { env });
  workspace.write(`${content}\n`, "rules.yaml");
  expect((await workspace.apply(undefined, { env })).actions).toEqual({ "depot_policy.a": "update" });
  const put = (bytes: string) => ({ call: "PUT /policies/main", type: "application/x-yaml", body: { bytes } });
  expect(sent()).toEqual([put(content), put(`${content}\n`)]);
  expect(workspace.read("log.txt")).toContain("Received HTTP response");
  const kept = atob(workspace.instances()["depot_policy.a"].private);
  expect([refused.output, workspace.read("log.txt"), workspace.read("terraform.tfstate"), kept].join()).not.toContain(
    "planted",
  );
  await workspace.expectEmptyPlan();
});

test("a JSON Patch that is described as plain JSON updates in place, bare or inside an object", async () => {
  const { workspace, sent } = await start("terraform");
  const config = (colour: string) =>
    ["flag", "banner"]
      .map((type) => `resource "depot_${type}" "a" {\n  title = "t"\n  colour = "${colour}"\n}\n`)
      .join("");
  await workspace.apply(config("red"));
  sent();
  await workspace.apply(config("blue"));
  const patch = [{ op: "replace", path: "/colour", value: "blue" }];
  expect(sent().sort((a, b) => a.call.localeCompare(b.call))).toMatchObject([
    { type: "application/json", body: { patch } },
    { type: "application/json", body: patch },
  ]);
  await workspace.expectEmptyPlan();
});

test("the generated tests pass on the mock", async () => {
  const verified = await resultsOf(["verify", "--dir", provider.dir, "--json"], {});
  expect(verified).toMatchObject({ failures: [], results: { length: 5 } });
  expect(verified.results.flatMap(({ unchecked }) => unchecked).join()).not.toContain("could not be made");
});

test("they pass on the server too, and leave nothing there", async () => {
  const { endpoint, objects } = await start("terraform");
  const args = ["verify", "--dir", provider.dir, "--live", "--json", "--only", "guide"];
  const verified = await resultsOf(args, { DEPOT_ENDPOINT: endpoint });
  expect(verified).toMatchObject({ failures: [], results: [{ status: "passed", bystander: true }] });
  expect(objects.size).toBe(0);
});

test("the probe uploads, and removes what it made", async () => {
  const { endpoint, objects, sent } = await start("terraform");
  const args = ["probe", "--dir", provider.dir, "--endpoint", endpoint, "--yes", "--json"];
  const { stdout, all } = await tfsmith([...args, "--only", "guide", "--only", "bundle"]);
  expect(JSON.parse(stdout).results, all).toMatchObject([{ status: "passed" }, { status: "passed" }]);
  expect(sent().map(({ body }) => body?.archive?.bytes)).toContain("An example");
  expect(objects.size).toBe(0);
});
