// What a project hands on to others: its default endpoint, and where its tfsmith comes from.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { parseDocument } from "yaml";
import { generate, init, release } from "../../src/index.js";
import { listen } from "../support/loopback.js";
import { specOf, workspace } from "./harness.js";
import { ENTER, terminal } from "./terminal.js";

const UNATTENDED = { yes: true, build: false };
const VENDOR = "https://api.acme.example/v1";
const withServer = (url?: string) => ({ ...specOf(["widget"]), servers: url && [{ url }] });

/** Gives the URL of a spec that is made from the address that it is served at. */
async function serve(specAt: (origin: string) => unknown = (origin) => withServer(`${origin}/v1`)) {
  const { origin, close } = await listen((_, response) => response.end(JSON.stringify(specAt(origin))));
  onTestFinished(close);
  return { origin, spec: `${origin}/openapi.json` };
}

test.each<[string, (origin: string) => unknown, string?, string?]>([
  ["its own address", (origin) => withServer(`${origin}/v1`), undefined, "/v1"],
  ["its own address, with no path", withServer],
  ["another name and port of its host", () => withServer("https://localhost:8443/v1"), undefined, "/v1"],
  [
    "its own address as a variable's default",
    (origin) => ({ ...withServer(), servers: [{ url: "{root}/v1", variables: { root: { default: origin } } }] }),
    undefined,
    "/v1",
  ],
  ["a path", () => withServer("/v1"), undefined, "/v1"],
  ["another host", () => withServer(VENDOR), VENDOR],
])("a fetched spec whose server is %s", async (_, specAt, endpoint, basePath) => {
  const dir = join(workspace().root, "p");
  const { spec } = await serve(specAt);
  const first = await init({ ...UNATTENDED, spec, out: dir });
  expect([first.model.endpoint, first.model.basePath, first.model.notes]).toEqual([endpoint, basePath, []]);
  expect((await generate({ ...UNATTENDED, dir, spec })).changes).toEqual([]);
});

test.each([
  [ENTER, false],
  [`y${ENTER}`, true],
])("a terminal is asked about the serving address, and answers %j", async (keys, isDefault) => {
  const { root, read } = workspace();
  const { origin, spec } = await serve();
  const { on, exit } = terminal(root, `init ${spec} --out p --name acme --namespace acme --module acme --no-build`);
  await on("default endpoint?", keys);
  expect(await exit).toBe(0);
  expect(read("p/docs/index.md").includes(origin)).toBe(isDefault);
});

test.each([VENDOR, undefined])("a project whose default is %s keeps it when it takes a fetched spec", async (url) => {
  const { root } = workspace(withServer(url));
  const dir = join(root, "p");
  await init({ ...UNATTENDED, spec: join(root, "api.json"), out: dir });
  const notes: string[] = [];
  const progress = { step() {}, note: (text: string) => void notes.push(text) };
  const { model } = await generate({ ...UNATTENDED, dir, spec: (await serve()).spec, progress });
  expect([model.endpoint, notes]).toEqual([url, expect.arrayContaining([expect.stringContaining("fetched from")])]);
});

test("a project that has published the serving address keeps it", async () => {
  const { origin, spec } = await serve();
  const { root } = workspace(withServer(`${origin}/v1`));
  const dir = join(root, "p");
  await init({ ...UNATTENDED, spec: join(root, "api.json"), out: dir });
  await release({ dir });
  expect((await generate({ ...UNATTENDED, dir, spec })).model.endpoint).toBe(`${origin}/v1`);
});

test("release says to push the tag only if the workflow can get tfsmith, or does without", async () => {
  const { root, run, put, read } = workspace();
  const dir = join(root, "p");
  const regenerateWith = (source?: string) => {
    const config = parseDocument(read("p/tfsmith.yaml"));
    config.set("publish", { tfsmith: source });
    put("p/tfsmith.yaml", String(config));
    return generate({ ...UNATTENDED, dir });
  };
  await init({ ...UNATTENDED, spec: join(root, "api.json"), out: dir });
  await regenerateWith(undefined);
  const { exitCode, stdout, stderr } = await run("release --dir p");
  expect([exitCode, stdout, stderr]).toEqual([0, "0.1.0", expect.stringContaining("publish.tfsmith")]);
  expect(stderr).not.toContain("push");

  // The cure leaves the recorded release as the one to tag.
  await regenerateWith("https://example.com/tfsmith-0.1.0.tgz");
  expect(await release({ dir, check: true })).toMatchObject({ bump: "none", released: "0.1.0" });
  expect((await run("release --dir p --version 0.2.0")).stderr).toContain("push the tag v0.2.0");

  await regenerateWith(undefined);
  rmSync(join(dir, ".github/workflows/release.yml"));
  expect((await release({ dir, version: "0.3.0" })).obstacle).toBeUndefined();
});

test("a project's README says where its tfsmith comes from", async () => {
  const { root, put, read, run } = workspace(specOf(["widget"], ["ledger"]));
  await run("init api.json --out p --no-build");
  const config = parseDocument(read("p/tfsmith.yaml"));
  config.set("publish", { tfsmith: "https://example.com/tfsmith.tgz" });
  put("p/tfsmith.yaml", String(config));
  await generate({ ...UNATTENDED, dir: join(root, "p") });
  expect(read("p/README.md")).toContain("TFSMITH_SOURCE='https://example.com/tfsmith.tgz'\nnpx ");
});
