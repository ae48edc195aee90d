import { expect, test } from "vitest";
import { crud, documentOf, object, string } from "../../../discover/api.js";
import { type Handler, Refusal } from "../../../support/index.js";
import { row, useLab } from "./lab.js";

/** A collection whose objects have nothing but the name that is their key. */
function named(name: string, schema: object = string, ...lacking: string[]) {
  const body = object({ name: schema }, "name");
  const operations = Object.entries(crud(`/${name}s`, "name", body, body));
  return Object.fromEntries(operations.filter(([id]) => !lacking.includes(id)));
}
const byName = (name: string, more = {}) =>
  row(name, {
    ...{ read: `GET /${name}s/{name}`, update: `PATCH /${name}s/{name}`, delete: `DELETE /${name}s/{name}` },
    ...{ keys: { name: "name" }, keyType: undefined, ...more },
  });
const noted = object({ name: string, note: string }, "name");

const lab = useLab(
  documentOf({
    ...named("tag"),
    ...named("flag", string, "GET /flags"),
    ...named("pin", string, "GET /pins", "GET /pins/{name}"),
    ...named("stamp", string, "DELETE /stamps/{name}"),
    ...named("lane", { ...string, enum: ["left", "middle", "right"] }),
    ...named("slug"),
    ...named("zone"),
    ...named("site"),
    ...named("host"),
    ...crud("/realms", "name", noted, noted),
  }),
  {
    objects: [
      ...["tag", "flag", "pin", "stamp", "lane", "zone", "site", "realm"].map((name) => byName(name)),
      byName("slug", { createOnly: ["name"] }),
      byName("host", {
        rewrite(host) {
          if (String(host.name).includes(".")) return host;
          throw new Refusal(422, "name is not a valid domain");
        },
      }),
    ],
  },
  {
    resources: Object.fromEntries(["pin", "stamp"].map((name) => [name, { exclude: false }])),
    tests: { zone: { values: { name: "mine" } }, site: { values: { name: "mine" }, updates: { name: "ours" } } },
  },
);

const renames = (name: string) =>
  lab.fake.requests(`PATCH /${name}s/{name}`).map(({ params, body }) => [params.name, body.name]);
const namesOf = (name: string) =>
  lab.fake
    .objects(name)
    .all()
    .map((one) => one.name);
/** Carries the request out, and answers as if it had not. */
const thenAnswer =
  (status: number): Handler =>
  (_, next) =>
    next().then(() => ({ status }));

test.each(["tag", "flag", "pin"])("a %s is renamed to a name with the prefix, and removed there", async (name) => {
  expect(await lab.run(name, "rename")).toMatchObject({ status: "passed", changes: [] });
  const [[from, to]] = renames(name);
  expect([from, to]).toEqual([expect.stringMatching(/^tfacc\w{6}a$/), from.replace(/a$/, "b")]);
  expect(lab.fake.writes()).toContain(`DELETE /${name}s/${to}`);
  expect(namesOf(name)).toEqual([]);
});

test("the test's own new name needs no setting", async () => {
  const { findings } = await lab.run("tag", "rename");
  expect(findings.filter(({ change }) => change?.tests)).toEqual([]);
});

test("the key stays while another field can change", async () => {
  expect((await lab.run("realm", "rename")).status).toBe("passed");
  expect(renames("realm").filter(([from, to]) => from !== to)).toEqual([]);
});

test("a rename that is ignored fails the resource, and no replacement is saved for it", async () => {
  const { status, reason, findings } = await lab.run("slug", "rename");
  expect([status, reason]).toEqual([
    "failed",
    "no update was read back: an update ignores the values that were tried for name",
  ]);
  expect(findings.filter(({ change }) => change?.fields)).toEqual([]);
});

test("a rename that is refused fails it with the server's reason", async () => {
  lab.fake.inject("PATCH /tags/{name}", { status: 422, body: { message: "tags are for life" } }, 10);
  expect((await lab.run("tag", "rename")).reason).toMatch(
    /refuses the values that were tried for name: 422 tags are for life/,
  );
  expect(new Set(renames("tag").map(([, to]) => to)).size).toBe(3);
});

test("a name that the server takes in the place of a refused one is saved", async () => {
  lab.fake.inject("PATCH /tags/{name}", { status: 422, body: { message: "too short" } });
  const { status, findings } = await lab.run("tag", "rename");
  expect([status, findings.at(-1).change]).toEqual(["passed", { tests: { updates: { name: "{prefix}ba" } } }]);
});

test("a rename that copies the object fails it, and both are removed", async () => {
  lab.fake.inject("PATCH /flags/{name}", async ({ body }) => ({
    body: (await lab.fake.api("POST", "/flags", body)).body,
  }));
  expect((await lab.run("flag", "rename")).reason).toMatch(/name makes a second object, and leaves the first/);
  expect(namesOf("flag")).toEqual([]);
});

test("an old name that leads to the renamed object is no copy", async () => {
  const redirecting: Handler = async ({ params }, next) => {
    const [, to] = renames("tag").find(([from]) => from === params.name) ?? [];
    return namesOf("tag").includes(to) ? { body: { name: to } } : next();
  };
  lab.fake.inject("GET /tags/{name}", redirecting, 1000);
  expect((await lab.run("tag", "rename")).status).toBe("passed");
});

test.each([
  ["flag", 504],
  ["flag", 400],
  ["pin", 504],
])("a %s that is renamed by a call that answers %i is removed, with no list to find it in", async (name, status) => {
  lab.fake.inject(`PATCH /${name}s/{name}`, thenAnswer(status));
  await lab.run(name, "rename");
  expect(namesOf(name)).toEqual([]);
});

test("the journal has the new key before the rename is sent", async () => {
  let journal = "";
  lab.fake.inject("PATCH /flags/{name}", (_, next) => {
    journal = lab.journal();
    return next();
  });
  await lab.run("flag", "rename");
  const last = JSON.parse(journal.split("\n").at(-1));
  expect(last).toMatchObject({ resource: "flag", state: "sent", at: { name: renames("flag")[0][1] } });
});

test("a name that somebody else has is not taken", async () => {
  await lab.fake.api("POST", "/lanes", { name: "middle" });
  const { status, findings } = await lab.run("lane", "rename");
  expect(renames("lane")).toEqual([["left", "right"]]);
  expect([status, findings.at(-1).change]).toEqual(["passed", { tests: { updates: { name: "right" } } }]);
  expect(namesOf("lane")).toEqual(["middle"]);
});

test("nor is the object of somebody who takes that name a moment before the rename", async () => {
  lab.fake.inject("PATCH /lanes/{name}", async ({ body }, next) => {
    await lab.fake.api("POST", "/lanes", body);
    return next();
  });
  expect((await lab.run("lane", "rename")).status).toBe("passed");
  expect(namesOf("lane")).toEqual(["middle"]);
});

test("an object with no read is removed under the name that the rename's answer gives", async () => {
  lab.fake.inject("PATCH /pins/{name}", ({ body }) => ({
    body: Object.assign(lab.fake.objects("pin").one(), { name: `${body.name}-2` }),
  }));
  await lab.run("pin", "rename");
  expect(namesOf("pin")).toEqual([]);
});

test("an object with no read fails if that answer has the old name", async () => {
  lab.fake.inject("PATCH /pins/{name}", ({ params }) => ({ body: params }));
  expect((await lab.run("pin", "rename")).reason).toMatch(/^no update was accepted: an update ignores/);
  expect(namesOf("pin")).toEqual([]);
});

test("the old key of a copy is not forgotten while it cannot be read", async () => {
  lab.fake.inject("PATCH /flags/{name}", async ({ body, params }) => {
    lab.fake.inject(`GET /flags/${params.name}`, { status: 503 }, 2);
    return { body: (await lab.fake.api("POST", "/flags", body)).body };
  });
  await lab.run("flag", "rename");
  expect(namesOf("flag")).toEqual([]);
});

test("a name that the user gave is changed only to another that the user gave", async () => {
  expect((await lab.run("zone", "rename")).reason).toMatch(
    /^no update was made, although one can change name. .*tests.zone.updates/,
  );
  expect((await lab.run("site", "rename")).status).toBe("passed");
  expect([renames("zone"), renames("site")]).toEqual([[], [["mine", "ours"]]]);
});

test("a new name has the form that the create needed, and is saved", async () => {
  const { reason, findings } = await lab.run("host", "rename");
  expect(reason).toBeUndefined();
  expect(findings.at(-1).change.tests.updates.name).toMatch(/^\{prefix\}\w*\.\w/);
});

test("an object that cannot be deleted is renamed itself, and listed under its new name", async () => {
  const { status, leftBehind } = await lab.attempt("stamp", "rename");
  const [name] = namesOf("stamp");
  expect([status, namesOf("stamp"), leftBehind]).toEqual([
    "passed",
    [expect.stringMatching(/b$/)],
    [`stamp ${name}: the provider has no way to delete it`],
  ]);
});
