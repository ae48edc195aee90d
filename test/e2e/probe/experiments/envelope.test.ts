import { expect, test } from "vitest";
import { crud, documentOf, integer, list, newThing, object, string, thing } from "../../../discover/api.js";
import { row, useLab } from "./lab.js";

const inside = (name: string, schema: object) => object({ [name]: schema }, name);
const wrapped = (path: string, sent: object = newThing) => ({
  ...crud(path, "id", inside("data", thing), sent),
  [`GET ${path}`]: { gives: list(thing) },
});

const lab = useLab(
  documentOf({
    ...crud("/plates"),
    ...crud("/cups"),
    ...wrapped("/bowls"),
    ...crud("/jugs"),
    ...crud("/pots", "id", object({ id: integer, uuid: string, name: string, color: string })),
    ...crud("/pans", "id", object({ id: integer, name: string, lid: object({ size: integer }), tags: object({}) })),
  }),
  {
    objects: [
      row("plate"),
      row("cup", { envelope: { response: "result" } }),
      row("bowl"),
      row("jug", { envelope: { request: "jug" } }),
      row("pot", { keys: { id: "uuid" }, keyType: "string", generated: (serial) => ({ id: serial }) }),
      row("pan", {
        present: (pan) => ({ ...pan, age: 3, owner: null, lid: { size: 1, glass: true }, tags: { any: "x" } }),
      }),
    ],
  },
);

test("a spec that is right needs nothing", async () => {
  expect((await lab.run("plate", "envelope", "unlisted fields")).texts).toEqual([]);
});

test.each([
  ["cup", "has an envelope that the spec lacks", "result"],
  ["bowl", "lacks the spec's envelope", ""],
])("the answer about a %s %s", async (name, _, unwrap) => {
  const { status, changes } = await lab.run(name, "envelope", "update");
  expect(changes).toEqual([{ create: { unwrap } }, { read: { unwrap } }]);
  expect(status).toBe("passed");
  expect(lab.fake.objects(name).all()).toEqual([]);
});

test("a request needs an envelope that the spec lacks", async () => {
  const { status, findings } = await lab.run("jug", "update");
  expect(findings[0]?.change).toEqual({ create: { wrap: "jug" }, update: { wrap: "jug" } });
  expect(status).toBe("passed");
  expect(lab.fake.requests("PATCH /jugs/{id}").at(-1)).toMatchObject({ status: 200, body: { jug: {} } });
});

test("the key is another field than the spec says", async () => {
  const { changes } = await lab.run("pot", "key");
  expect(changes).toEqual([{ key: "uuid" }]);
  expect(lab.fake.requests("DELETE /pots/{id}").at(-1)?.path).toMatch(/pots\/pot-\d+$/);
});

test("a read has fields that the spec lacks, at any depth, which a free-form object's keys are not", async () => {
  const { findings } = await lab.run("pan", "unlisted fields");
  expect(findings.flatMap(({ unlisted }) => unlisted ?? [])).toEqual([
    { place: ["age"], schema: { type: "number", readOnly: true } },
    { place: ["lid", "glass"], schema: { type: "boolean", readOnly: true } },
  ]);
});
