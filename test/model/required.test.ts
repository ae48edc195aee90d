import { expect, test } from "vitest";
import { find, object, string, summary, widget } from "./specs.js";

const shelf = { type: ["string", "null"] };
const shelved = (fields?: object, schema: object = shelf) =>
  widget({
    create: { shelf: schema },
    update: { shelf: schema },
    read: { shelf: schema },
    required: ["shelf"],
    fields,
  });

test("a required field that may be null is optional, and sent as null", () => {
  const resource = shelved();
  expect(summary(resource, "shelf")).toBe("String Optional Nullable SendNull");
  expect(resource.decisions).toContainEqual(
    expect.objectContaining({ attribute: "shelf", setting: "required", value: false }),
  );
  expect(summary(shelved(undefined, object({ row: shelf }, ["row"])), "shelf.row")).toBe(
    "String Optional Nullable SendNull",
  );
});

test("a setting or a default has the last word on it", () => {
  expect(summary(shelved({ shelf: { required: true } }), "shelf")).toBe("String Required");
  expect(summary(shelved({ shelf: { default: "top" } }), "shelf")).toBe("String Optional SendEmpty Nullable");
  expect(summary(shelved(undefined, { ...shelf, default: "top" }), "shelf")).toBe("String Optional SendEmpty");
  expect(summary(shelved(undefined, string), "shelf")).toBe("String Required");
});

test("the read-only id that a reference requires is an input", () => {
  const owner = object({ id: { ...string, readOnly: true }, type: { ...string, enum: ["team", "user"] } }, [
    "id",
    "type",
  ]);
  const resource = widget({ create: { owner }, update: { owner }, read: { owner } });
  expect(find(resource, "owner.id").is).toContain("Required");
});
