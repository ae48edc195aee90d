import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, beforeEach, expect, test } from "vitest";
import {
  buildProvider,
  compileProvider,
  type FakeApi,
  type Provider,
  startFakeApi,
  tfsmith,
  Workspace,
} from "../../support/index.js";
import { SPECS, TABLE } from "./api.js";

const here = (file: string) => readFileSync(join(import.meta.dirname, file), "utf8");

let provider: Provider;
let server: FakeApi;
beforeAll(async () => {
  const files = { "internal/provider/own.go": here("hooks.go.txt") };
  provider = await buildProvider({ name: "cloud", spec: SPECS[0], files });
  server = await startFakeApi({ ...TABLE, routes: { "POST /archive/{id}": () => ({}), "POST /bell": () => ({}) } });
});
beforeEach(() => server.reset());
afterAll(() => server?.close());

const open = () => new Workspace("terraform", provider, { endpoint: server.url });
const bucket = (title: string, rest = "") => `resource "cloud_bucket" "it" {\ntitle = "${title}"\n${rest}\n}\n`;

test("hooks change requests, responses, validation, plans and steps", async () => {
  const workspace = open();
  expect((await workspace.plan(bucket("forbidden"), { fails: true })).errors[0].text).toContain(
    "The title is forbidden.",
  );
  expect((await workspace.apply(bucket("sealed"))).warnings[0].text).toBe("Made\nbucket-1");
  expect(server.objects("bucket").one()).toEqual({ id: "bucket-1", caption: "sealed" });
  await workspace.expectEmptyPlan();

  expect((await workspace.apply(bucket("open", "archive = true"))).actions).toEqual({ "cloud_bucket.it": "replace" });
  await workspace.destroy();
  expect(server.writes()).toEqual([
    "POST /buckets",
    "DELETE /buckets/bucket-1",
    "POST /buckets",
    "POST /archive/bucket-2",
  ]);
  expect(server.objects("bucket").one()).toEqual({ id: "bucket-2", caption: "open" });
  expect(server.requests().filter(({ headers }) => !headers["x-signed"])).toEqual([]);
});

test("handwritten resources, data sources and functions are served", async () => {
  const workspace = open();
  await workspace.apply(`
    resource "cloud_bell" "it" {}
    data "cloud_motto" "it" {}
    output "said" { value = provider::cloud::shout(data.cloud_motto.it.text) }`);
  expect(server.writes()).toEqual(["POST /bell"]);
  expect(workspace.output("said")).toBe("ONWARD");
});

test("scaffolded hooks build, and a resource that is taken over keeps its state and the user's edits", async () => {
  const { dir } = provider;
  const workspace = open();
  await workspace.apply('resource "cloud_fax" "it" { number = "1" }');
  const before = workspace.instances();
  for (const args of [["hook"], ["hook", "server"], ["eject", "fax"]]) {
    expect(await tfsmith([...args, "--dir", dir])).toMatchObject({ exitCode: 0 });
    expect(await tfsmith([...args, "--dir", dir])).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining("already"),
    });
  }
  const path = join(dir, "internal/provider/fax_resource.go");
  writeFileSync(path, readFileSync(path, "utf8").replace("Manages a fax.", "Mine now."));
  expect(await tfsmith(["generate", "--dir", dir, "--no-build"])).toMatchObject({ exitCode: 0 });
  expect(existsSync(join(dir, "internal/provider/fax_gen.go"))).toBe(false);

  workspace.provider = await compileProvider("cloud", dir);
  expect((await workspace.apply()).actions).toEqual({});
  expect(workspace.instances()).toEqual(before);
  expect((await workspace.schema()).resource_schemas.cloud_fax.block.description).toBe("Mine now.");
});
