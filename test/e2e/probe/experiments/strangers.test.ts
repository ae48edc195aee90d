// Servers on which the probe could take somebody else's object for its own, or lose sight of one that it has made.
import { expect, test } from "vitest";
import { crud, documentOf, integer, object, string } from "../../../discover/api.js";
import { Refusal } from "../../../support/index.js";
import { row, useLab } from "./lab.js";

const collection = (name: string, fields: object = { note: string }) =>
  crud(
    `/${name}s`,
    "id",
    object({ id: integer, name: string, ...fields }),
    object({ name: string, ...fields }, "name"),
  );
const unlisted = (name: string) =>
  Object.fromEntries(Object.entries(collection(name)).filter(([call]) => call !== `GET /${name}s`));

/** Its path takes a number that no answer has. The `id` of a new object is the number of an older one. */
const misnumbered = (name: string) =>
  row(name, { present: ({ id, ...rest }, step) => ({ ...(step !== "create" && rest), id: id - 1 }) });

const lab = useLab(
  documentOf({
    ...collection("cart"),
    ...unlisted("sack"),
    ...unlisted("pail"),
    ...collection("jar"),
    ...collection("tag"),
    ...collection("urn"),
    ...collection("safe", { note: string, code: string }),
    ...collection("hand"),
    ...crud("/posts", "id", object({ id: integer, hand_id: integer }), object({ hand_id: integer })),
    ...crud("/shifts", "id", object({ id: integer, hand_id: integer }), object({ hand_id: integer }, "hand_id")),
    ...collection("cup"),
    ...crud(
      "/wells",
      "id",
      object({ id: integer, name: string, feed: string }),
      object({ name: string, feed: string }, "name", "feed"),
    ),
    ...collection("bell", { smtp: string }),
  }),
  {
    objects: [
      misnumbered("cart"),
      misnumbered("sack"),
      row("pail", {
        rewrite: (fields, { previous }) =>
          previous && fields.name !== previous.name ? { ...fields, id: previous.id + 100 } : fields,
        answers: { update: { empty: true } },
      }),
      row("jar", { rewrite: (fields, { previous }) => (previous ? { id: fields.id } : fields) }),
      row("tag", {
        rewrite() {
          throw new Refusal(422, "name has the wrong format for its language");
        },
      }),
      row("urn", { rewrite: (fields) => ({ ...fields, name: `urn-${fields.id}` }) }),
      row("safe", {
        createOnly: ["name", "note", "code"],
        present: (stored) => ({ ...stored, code: "********" }),
      }),
      row("hand"),
      row("shift"),
      row("well", { rewrite: (fields) => ({ ...fields, feed: "https://example.com/feed?token=their-quince" }) }),
      row("cup", { present: (cup) => ({ ...cup, id: cup.id + 100 }) }),
      row("post", { createOnly: ["hand_id"] }),
      row("bell", {
        rewrite(fields) {
          if (!fields.smtp) throw new Refusal(400, "Bad Request");
          return fields;
        },
      }),
    ],
  },
  { reads: "all", tests: { post: { updates: { hand_id: { $from: "hand.id" } } } } },
);

test.each(["cart", "sack"])("a key that leads to another's %s changes and deletes nothing", async (name) => {
  for (const own of ["first", "second"]) await lab.fake.api("POST", `/${name}s`, { name: own });
  lab.fake.clearRequests();
  const { status, leftBehind } = await lab.attempt(name, "update");
  expect(new Set(lab.fake.writes())).toEqual(new Set([`POST /${name}s`]));
  expect([status, leftBehind.length, lab.fake.objects(name).all().length]).toEqual(["failed", 1, 3]);
});

test("an object whose name the server replaces is still the probe's", async () => {
  expect((await lab.run("urn")).status).toBe("passed");
  expect(lab.fake.objects("urn").all()).toEqual([]);
});

test.each([
  ["a key that leads nowhere", "cup"],
  ["an update that moves it", "pail"],
])("an object that is lost to %s is listed", async (_, name) => {
  const { leftBehind } = await lab.attempt(name, "update");
  expect([leftBehind.length, lab.fake.objects(name).all().length]).toEqual([1, 1]);
});

test("an object that an update has stripped of its name is removed after a failure", async () => {
  for (lab.maxRequests = 10; !lab.fake.writes().some((call) => call.startsWith("PATCH")); lab.maxRequests++)
    expect((await lab.run("jar", "update")).reason).toContain("--max-requests");
  expect(lab.fake.objects("jar").all()).toEqual([]);
});

test("every name that is tried has the test prefix", async () => {
  await lab.run("tag");
  expect(lab.fake.requests("POST /tags").filter(({ body }) => !/tfacc/i.test(body.name))).toEqual([]);
});

test("a host that other objects have is not copied", async () => {
  for (const name of ["one", "two"]) await lab.fake.api("POST", "/bells", { name, smtp: "mail.theirs.ch" });
  lab.fake.clearRequests();
  await lab.run("bell");
  expect(lab.fake.requests().filter(({ text }) => text.includes("theirs"))).toEqual([]);
});

test("a secret in the server's own value does not become a test value", async () => {
  expect(JSON.stringify((await lab.run("well")).changes)).not.toContain("quince");
});

test("a mask does not show that an update has worked", async () => {
  const { reason, changes } = await lab.run("safe", "immutable");
  expect(JSON.stringify(changes)).not.toContain("immutable");
  expect(reason).toMatch(/^no update was read back/);
});

test.each([
  ["post", /^no update was read back/],
  ["shift", /^no update was made/],
])("a %s, whose only field is a reference, does not pass without an update", async (name, reason) => {
  expect((await lab.run(name, "update")).reason).toMatch(reason);
});
