import { expect, test } from "vitest";
import { crud, documentOf, integer, object, string } from "../../../discover/api.js";
import { row, useLab } from "./lab.js";

const collection = (name: string, fields: object) =>
  crud(
    `/${name}s`,
    "id",
    object({ id: integer, name: string, ...fields }),
    object({ name: string, ...fields }, "name"),
  );

const lab = useLab(documentOf({ ...collection("crate", { room: string }) }), {
  objects: [row("crate", { createOnly: ["room"] })],
});

test("immutable: an update ignores a value that a create takes", async () => {
  const { changes, experiments } = await lab.run("crate", "immutable");
  expect(changes).toEqual([{ fields: { room: { immutable: true } } }]);
  expect(experiments.at(-1)).toMatchObject({ name: "immutable", tests: ["immutable"], verdict: "corrected" });
});
