import { expect, test } from "vitest";
import { crud, documentOf, integer, object, string } from "../../../discover/api.js";
import { type Handler, Refusal } from "../../../support/index.js";
import { row, useLab } from "./lab.js";

const metadata = {
  ...object({ deletionTime: { type: "string", format: "date-time", readOnly: true } }),
  readOnly: true,
};
const collection = (name: string) =>
  crud(`/${name}s`, "id", object({ id: integer, name: string, metadata }), object({ name: string }, "name"));
const NAMES = ["stump", "vault", "shed", "silo", "barn"];

const everUsed = new Set<string>();
const unique = (isTaken: (name: string) => boolean) => ({
  rewrite(fields, { previous }) {
    if (!previous && isTaken(fields.name)) throw new Refusal(409, "the name is taken");
    everUsed.add(fields.name);
    return fields;
  },
});
const isHeldBy = (type: string) => (name: string) =>
  lab.fake
    .objects(type)
    .all()
    .some((one) => one.name === name);
/** Marks the object, and removes it some time later or never. */
const marking =
  (type: string, removeAfter?: number): Handler =>
  ({ params }) => {
    lab.fake.objects(type).one(params).metadata = { deletionTime: new Date().toISOString() };
    if (removeAfter) setTimeout(() => lab.fake.objects(type).remove(params), removeAfter);
    return { status: 200, body: {} };
  };

const lab = useLab(
  documentOf(Object.assign({}, ...NAMES.map(collection))),
  {
    objects: [
      row("stump"),
      row(
        "vault",
        unique((name) => everUsed.has(name)),
      ),
      row("shed", unique(isHeldBy("shed"))),
      row("silo", unique(isHeldBy("silo"))),
      row("barn"),
    ],
    routes: {
      "DELETE /stumps/{id}": () => ({ status: 200, body: {} }),
      "DELETE /silos/{id}": marking("silo"),
      "DELETE /barns/{id}": marking("barn", 100),
    },
  },
  { resources: Object.fromEntries(NAMES.map((name) => [name, { timeouts: { lag: "1s" } }])) },
);

test("a delete that is accepted and removes nothing ends the probe, with one object left", async () => {
  const { status, changes, leftBehind } = await lab.attempt("stump");
  expect([status, changes]).toEqual(["failed", [{ server: { ignores_delete: true } }]]);
  expect(lab.fake.objects("stump").all()).toHaveLength(1);
  expect(leftBehind).toEqual([expect.stringContaining("stump 1: the server accepted the delete")]);
});

test("a name stays taken after a delete", async () => {
  expect((await lab.run("vault", "name again")).changes).toEqual([{ server: { keeps_name: true } }]);
});

test("a name that a delete frees is no finding", async () => {
  expect((await lab.run("shed", "name again")).changes).toEqual([]);
  expect(lab.fake.objects("shed").all()).toEqual([]);
});

test("an object that the server holds for good counts as gone by its mark, and keeps its name", async () => {
  const { findings } = await lab.run("silo", "name again");
  expect(findings.flatMap(({ change }) => change ?? [])).toEqual([
    { gone: { field: "metadata.deletionTime" } },
    { server: { keeps_name: true } },
  ]);
});

test("an object that only takes a while to go is waited for", async () => {
  const { findings } = await lab.run("barn", "gone");
  expect(findings.flatMap(({ change }) => change ?? [])).toEqual([]);
  expect(lab.fake.objects("barn").all()).toEqual([]);
});
