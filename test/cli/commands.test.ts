import { chmodSync, mkdirSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { execa } from "execa";
import { expect, onTestFinished, test, vi } from "vitest";
import { parse } from "yaml";
import { crud, documentOf, object, string, thing } from "../discover/api.js";
import { specOf, workspace } from "./harness.js";

vi.setConfig({ testTimeout: 120_000 });
const INIT = "init api.json --out p --yes --no-build";
const GENERATE = "generate --dir p --no-build";

test.each([
  ["frobnicate", "unknown command"],
  ["inspect", "missing required argument"],
  ["init", "Name the spec"],
  ["init missing.yaml", "missing.yaml: no such file"],
  ["init api.json --name My-Name", "lower case letters"],
  ["init api.json --header s3cret", '"Name: value"'],
  ["init api.json --out api.json", "not a folder"],
  ["init api.json --only nothing* --yes --no-build", "nothing*|widget"],
  ["generate", "tfsmith.yaml does not exist"],
])("%s exits 2 and writes nothing", async (line, message) => {
  const { run, list } = workspace();
  const { exitCode, stdout, stderr } = await run(line);
  expect([exitCode, stdout, list()]).toEqual([2, "", ["api.json"]]);
  expect(stderr).toMatch(new RegExp(message));
  expect(stderr).not.toMatch(/^\s+at |s3cret/m);
});

test("a spec with no resources is explained", async () => {
  const { run, list } = workspace(specOf([]));
  const { exitCode, stderr } = await run(INIT);
  expect([exitCode, list()]).toEqual([2, ["api.json"]]);
  expect(stderr).toMatch(/No resources were found[\s\S]*1 operation: /);
});

test("inspect says once which fields are never returned, and asks for no secret to be", async () => {
  const sent = object({ name: string, size: string, shape: string, password: string });
  const { stdout } = await workspace(documentOf(crud("/things", "id", thing, sent))).run("inspect api.json");
  const text = stdout.replace(/\s+/g, " ");
  expect(text.match(/cannot detect drift/g)).toHaveLength(1);
  expect(text).toContain("leaves them empty: password, shape, size. fix Make GET /things/{id} return shape, size.");
});

test("inspect reports every operation, as JSON and as text that is safe to show", async () => {
  const spec = specOf(["widget"], ["ledger"]);
  spec.info.title = "Acme\u001b[2J\u009b API";
  const { run, list } = workspace(spec);
  const json = JSON.parse((await run("inspect api.json --json")).stdout);
  expect(json).toMatchObject({
    title: spec.info.title,
    resources: [
      { name: "ledger", delete: null },
      { name: "widget", creates: ["POST /widgets"], read: "GET /widgets/{id}", update: "PATCH /widgets/{id}" },
    ],
    skipped: [{ operation: "POST /search" }],
    questions: [{ kind: "destroy" }],
  });
  const { stdout } = await run("inspect api.json");
  expect(stdout).toMatch(
    /2 {2}resources[\s\S]*1 {2}with no delete[\s\S]*7 {2}of 8 operations[\s\S]* fix [\s\S]*POST +\/search/,
  );
  expect(stdout.split("\n").filter((line) => line.length > 80 || /\p{Cc}/u.test(line))).toEqual([]);
  expect(list()).toEqual(["api.json"]);
});

test("long output arrives whole, and a reader may leave early", async () => {
  const { run } = workspace(specOf(Array.from({ length: 400 }, (_, index) => `part${index}x`)));
  expect(JSON.parse((await run("inspect api.json --json")).stdout).resources).toHaveLength(400);
  const running = run("inspect api.json --json");
  running.stdout.destroy();
  expect(await running).toMatchObject({ exitCode: 0, stderr: "" });
});

test("a project stands alone, and is regenerated only where it is stale", async () => {
  const { run, root, put, read, times, contents } = workspace();
  expect((await run(INIT)).stderr).toContain("Saved a copy of the spec");
  rmSync(join(root, "api.json"));
  const written = times("p");
  expect((await run(GENERATE)).stdout).toContain("Up to date");
  expect((await run(`${GENERATE} --check`)).exitCode).toBe(0);

  put("next.json", specOf(["widget"]));
  const stale = await run(`${GENERATE} --check --spec next.json`);
  expect([stale.exitCode, times("p")]).toEqual([1, written]);
  expect(stale.stdout).toMatch(/removed +docs\/resources\/gadget\.md/);
  await run(`${GENERATE} --spec next.json`);
  await run("init next.json --out fresh --yes --no-build");
  expect(Object.keys(contents("p")).filter((path) => path.includes("gadget"))).toEqual([]);
  expect(read("p/tfsmith.lock.json")).toContain(JSON.parse(read("fresh/tfsmith.lock.json")).files["docs/index.md"]);

  put("p/main.go", `${read("p/main.go")}// mine\n`);
  expect(await run(GENERATE)).toMatchObject({ exitCode: 2, stderr: expect.stringMatching(/edited:\n +main\.go/) });
  expect(await run(`${GENERATE} --check`)).toMatchObject({ exitCode: 1, stdout: expect.stringContaining("main.go") });
});

test("init takes a folder with only a repository and the spec, and no other", async () => {
  const { run, root, put, read } = workspace();
  const here = "init api.json --out . --yes --no-build";
  mkdirSync(join(root, ".git"));
  put("notes.txt", "");
  expect(await run(here)).toMatchObject({ exitCode: 2, stderr: expect.stringContaining("it holds notes.txt") });
  rmSync(join(root, "notes.txt"));
  expect((await run(here)).exitCode).toBe(0);
  expect(parse(read("tfsmith.yaml")).spec).toBe("api.json");
  expect(await run(here)).toMatchObject({ exitCode: 2, stderr: expect.stringContaining("tfsmith generate") });
});

test("a spec of many files and its overlay stay where they are", async () => {
  const spec = specOf(["widget", "gadget"]);
  const { run, put, read } = workspace();
  put("widget.json", spec.components.schemas.widget);
  spec.components.schemas.widget = { $ref: "widget.json" };
  put("api.json", spec);
  const actions = [{ target: "$.info", update: { title: "Other API" } }];
  put("overlay.json", { overlay: "1.0.0", info: { title: "o", version: "1" }, actions });
  await run("init api.json --overlay overlay.json --yes --no-build");
  const config = parse(read("terraform-provider-other/tfsmith.yaml"));
  expect(config).toMatchObject({ spec: "../api.json", overlays: ["../overlay.json"] });
  expect((await run("generate --dir terraform-provider-other --check")).exitCode).toBe(0);
});

test.each([
  ["to a part of itself", "#/components/schemas/widget", "tfsmith.spec.json"],
  ["to itself by name", "api.json#/components/schemas/widget", "../api.json"],
  ["to another file", "widget.json", "../api.json"],
  ["to a missing file", "gone.json", "../api.json"],
])("a spec with a $ref %s is copied only if the copy would work", async (_, target, recorded) => {
  const spec = specOf(["widget", "gadget"]);
  spec.paths["/widgets"].post.responses = { 201: { content: { "application/json": { schema: { $ref: target } } } } };
  const { run, put, read } = workspace(spec);
  put("widget.json", spec.components.schemas.widget);
  await run(INIT);
  expect(parse(read("p/tfsmith.yaml")).spec).toBe(recorded);
  expect((await run(`${GENERATE} --check`)).exitCode).toBe(0);
});

test("a spec by URL or standard input is saved, and its header is not", async () => {
  const { run, read, contents } = workspace();
  const server = createServer((request, response) => {
    response.writeHead(request.headers["x-key"] === "s3cret" ? 200 : 401).end(read("api.json"));
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => void server.close());
  const url = `http://127.0.0.1:${server.address().port}/spec`;
  await run(["init", url, "--header", "X-Key: s3cret", "--out", "p", "--yes", "--no-build"]);
  await run("init - --out q --yes --no-build", { input: read("api.json") });
  expect(JSON.stringify(contents("p"))).not.toContain("s3cret");
  expect(contents("p/internal")).toEqual(contents("q/internal"));
  expect(read("p/tfsmith.spec.json")).toBe(read("q/tfsmith.spec.json"));
  expect((await run("generate --dir p --check")).exitCode).toBe(0);
});

test("open questions exit 3, and the printed lines or --yes answer them", async () => {
  const { run, list, put, read, contents } = workspace(specOf(["widget"], ["ledger"]));
  const { exitCode, stderr } = await run("init api.json --out p --no-build");
  expect([exitCode, list("p")]).toEqual([3, ["tfsmith.spec.json", "tfsmith.yaml"]]);
  expect((await run(GENERATE)).exitCode).toBe(3);
  put("p/tfsmith.yaml", read("p/tfsmith.yaml") + stderr.slice(stderr.indexOf("# ["), stderr.indexOf("error:")));
  expect((await run(GENERATE)).exitCode).toBe(0);

  await run("init api.json --out resumed --no-build");
  await run("init api.json --out resumed --no-build --yes");
  await run("init api.json --out direct --no-build --yes");
  expect(contents("resumed")).toEqual(contents("direct"));
  expect(parse(read("direct/tfsmith.yaml"))).toEqual(parse(read("p/tfsmith.yaml")));
});

test("a tfsmith.yaml whose lines end in a lone carriage return reads the same, and is left as it is", async () => {
  const { run, put, read } = workspace();
  await run(INIT);
  const saved = read("p/tfsmith.yaml").replaceAll("\n", "\r");
  put("p/tfsmith.yaml", saved);
  expect((await run("generate --dir p --no-build")).stdout).toContain("Up to date");
  expect(read("p/tfsmith.yaml")).toBe(saved);
});

test("a library user gets the same from the package's entry", async () => {
  const { root, contents, run } = workspace();
  const entry = new URL("../../dist/index.js", import.meta.url).href;
  const script = `const { init } = await import(${JSON.stringify(entry)});
    await init({ spec: "api.json", out: "q", yes: true, build: false });`;
  await execa(process.execPath, ["--input-type=module", "-e", script], { cwd: root });
  await run(INIT);
  expect(contents("q")).toEqual(contents("p"));
});

test("a build that fails exits 1 with Go's words, and one that works ends in the steps to a plan", async () => {
  const { run, root, put, read } = workspace();
  const withGo = (build) => {
    put("go", `#!/bin/sh\nif [ "$1" = version ]; then echo go version go1.99.0 linux/amd64; else ${build}; fi\n`);
    chmodSync(join(root, "go"), 0o755);
    return { env: { PATH: root } };
  };
  const failed = await run("init api.json --out p --yes", withGo("echo 'mine.go:3: undefined: x' >&2; exit 1"));
  expect(failed).toMatchObject({ exitCode: 1, stderr: expect.stringContaining("mine.go:3: undefined: x") });

  const { stdout } = await run("generate --dir p", withGo("exit 0"));
  const steps = stdout.split("\n").filter((line) => /^ {2}(export|cd|cp) /.test(line));
  const probe = 'cat "$TF_CLI_CONFIG_FILE" provider.tf; echo "$ACME_TOKEN"';
  const shell = await execa("sh", ["-ec", [...steps, probe].join("\n")], { cwd: root });
  const [, source] = /source = "(?:registry\.terraform\.io\/)?(.*)"/.exec(read("p/examples/provider/provider.tf"));
  expect(shell.stdout).toContain(`"registry.terraform.io/${source}" = ${JSON.stringify(join(root, "p"))}`);
  expect(shell.stdout).toContain("your-token");
  expect(stdout).toContain("ACME_ENDPOINT");
});
