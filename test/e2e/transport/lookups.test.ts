import { readFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { afterAll, beforeAll, beforeEach, expect, test } from "vitest";
import { buildProvider, type FakeApi, type Provider, startFakeApi, Workspace } from "../../support/index.js";
import { integer, list, object, operation, output, parameter, string } from "../cases/case.js";

const id = output(string);
const member = { name: string, email: string, notes: string };
const locker = { tagLine: string, floor: integer };
const item = (name: string, shown, more = {}) => ({
  parameters: [parameter(name)],
  get: operation(undefined, shown),
  ...more,
});
const removable = { delete: operation() };
const catalogue = (path: string) => {
  const entry = object({ id: integer, slug: string, cores: integer });
  return { [path]: { get: operation(undefined, list(entry)) }, [`${path}/{id}`]: item("id", entry) };
};
const filters = ["search", "page"].map((name) => parameter(name, "query"));
const SPEC = {
  openapi: "3.1.0",
  info: { title: "Club", version: "1" },
  paths: {
    "/members": {
      post: operation(object(member), object({ id, ...member })),
      get: operation(undefined, list(object({ id, name: string, email: string })), { parameters: filters }),
    },
    "/members/{id}": item("id", object({ id, ...member }), removable),
    "/notices/{name}": item("name", object({ name: string, text: string }), {
      put: operation(object({ text: string }), object({ name: string, text: string })),
      ...removable,
    }),
    "/lockers": { post: operation(object(locker), object({ id, ...locker })) },
    "/lockers/{id}": item("id", object({ id, ...locker }), removable),
    "/locker-index": { get: operation(undefined, list(object({ id, ...locker }))) },
    ...catalogue("/sizes"),
    ...catalogue("/plans"),
    ...catalogue("/courts"),
  },
};
const routes = (path: string) => ({ create: `POST ${path}`, read: `GET ${path}/{id}`, delete: `DELETE ${path}/{id}` });

let provider: Provider;
let server: FakeApi;
beforeAll(async () => {
  const config = readFileSync(join(import.meta.dirname, "lookups.yaml"), "utf8");
  provider = await buildProvider({ name: "club", spec: SPEC, config });
  server = await startFakeApi({
    objects: [
      {
        name: "member",
        ...routes("/members"),
        list: "GET /members",
        paging: { style: "page", size: 2 },
        present: ({ notes, ...summary }, step) => (step === "list" ? summary : { ...summary, notes }),
      },
      { name: "notice", create: "PUT /notices/{name}", read: "GET /notices/{name}", keys: { name: "name" } },
      { name: "locker", ...routes("/lockers"), list: "GET /locker-index" },
      { name: "court", read: "GET /courts/{id}", list: "GET /courts", keyType: "number" },
      { name: "size", read: "GET /sizes/{id}", list: "GET /sizes", keyType: "number" },
    ],
  });
});
beforeEach(() => server.reset());
afterAll(() => server?.close());

const open = () => new Workspace("terraform", provider, { endpoint: server.url });
const data = (type: string, body: string) =>
  `data "club_${type}" "it" {\n${body}\n}\noutput "${type}" { value = data.club_${type}.it }\n`;
const addMembers = (...names: string[]) => {
  for (const name of names) server.objects("member").add({ name, email: `${name}@example.com`, notes: `of ${name}` });
};

test("an object is found on a later page of a list that ignores its filter, and then read whole", async () => {
  addMembers("anna", "Ann", "hanna", "ann");
  for (const slug of ["small", "large"]) server.objects("size").add({ slug, cores: slug.length });
  for (const cores of [1, 2]) server.objects("court").add({ slug: "clay", cores });
  for (const floor of [1, 2]) server.objects("locker").add({ tagLine: "mine", floor });
  const workspace = open();
  await workspace.apply(
    data("member", 'name = "ann"') +
      data("size", 'slug = "large"') +
      data("sizes", "") +
      data("court", 'slug = "clay"\ncores = 2') +
      data("locker", 'tag_line = "mine"\nfloor = 2'),
  );
  expect(workspace.output("member")).toEqual({
    id: "member-4",
    name: "ann",
    email: "ann@example.com",
    notes: "of ann",
  });
  expect(workspace.output("size")).toEqual({ id: "2", slug: "large", cores: 5 });
  expect(workspace.output("sizes").offered.map(({ slug }) => slug)).toEqual(["small", "large"]);
  expect(workspace.output("court").id).toBe("2");
  expect(workspace.output("locker").id).toBe("locker-2");
  expect(server.requests("GET /members")[0].query.search).toBe("ann");
});

test("none and several are errors, which never quote a sensitive value", async () => {
  addMembers("twin", "twin");
  const config = data("member", 'name = "twin"') + data("size", 'slug = sensitive(lower("PLANTED"))');
  const said = (await open().plan(config, { fails: true })).errors.map(({ text }) => text).join("\n");
  expect(said).toMatch(/2 objects with this name.*id = "member-1".*id = "member-2"/s);
  expect(said).toContain("GET /sizes lists no object with this slug");
  expect(said).not.toContain("planted");
});

test("a data source needs its key or a natural key, and with no lookup its key", async () => {
  const { errors } = await open().plan(data("member", "") + data("plan", ""), { fails: true });
  const said = errors.map(({ text }) => text).join("\n");
  expect(said).toContain("Set one of: id, name, email.");
  expect(said).toContain('"id" is required');
});

test("an import takes a natural key, and a key that looks like one comes first", async () => {
  addMembers("ann", "bob");
  for (const name of ["rules", "hours", "name=hours"]) server.objects("notice").add({ text: `the ${name}` }, { name });
  const workspace = open().write('provider "club" {}');
  await workspace.generateConfig({
    "club_member.bob": "email=bob@example.com",
    "club_notice.rules": "name=rules",
    "club_notice.odd": "name=hours",
  });
  await workspace.apply();
  expect(workspace.state("club_member.bob")).toMatchObject({ id: "member-2", notes: "of bob" });
  expect(["rules", "odd"].map((label) => workspace.state(`club_notice.${label}`).name)).toEqual([
    "rules",
    "name=hours",
  ]);
  expect(server.writes()).toEqual([]);
  await workspace.expectEmptyPlan();
});

test("bulk import labels objects by name, and says why it has nothing to print", async () => {
  const imports = (...args: string[]) =>
    execa(join(provider.binDir, "terraform-provider-club"), ["imports", ...args], {
      env: { CLUB_ENDPOINT: server.url },
      reject: false,
    });
  const nothing = await imports();
  expect(nothing).toMatchObject({ exitCode: 0, stdout: "" });
  expect(nothing.stderr).toContain("No club_member: GET /members lists none.");
  expect((await imports("notice")).stderr).toContain("the API has no list of them");
  expect(await imports("team=a")).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('"team" is not a parent'),
  });

  addMembers("Ann Lee", "twin", "twin", "7 of 9", "李");
  expect((await imports()).stdout.match(/(?<=to = club_member\.).*/g)).toEqual([
    "ann_lee",
    "twin_member_2",
    "twin_member_3",
    "member_7_of_9",
    "member_5",
  ]);
});
