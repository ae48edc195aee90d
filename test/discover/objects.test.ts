import { describe, expect, test } from "vitest";
import { describeObject, discover, outlineOf } from "../../src/discover/index.js";
import { InputError } from "../../src/shared/errors.js";
import { crud, discoveryOf, integer, list, newThing, object, plain, specOf, string, thing } from "./api.js";
import { shapes } from "./shapes.js";

describe.each(shapes)("%s", (_, operations, name, expected) => {
  const spec = specOf(operations);
  const { objects, dataSources, skipped } = discover(spec);
  const steps = objects.flatMap((one) =>
    [...one.creates, one.read, one.update, ...one.fieldUpdates, one.delete].filter(Boolean),
  );

  test("is one object", () => {
    expect(objects.map((one) => one.name)).toEqual([name]);
    expect(plain(objects[0])).toMatchObject(expected);
  });

  test("binds every path parameter to an identifier", () => {
    const names = objects[0].identifiers.map((identifier) => identifier.name);
    for (const { operation, bindings } of steps) {
      for (const { name } of operation.parameters.filter((parameter) => parameter.in === "path"))
        expect(names).toContain(bindings.get(name));
    }
  });

  test("is described alike from its outline", () => {
    const ruleless = { decisions: [], ambiguities: [] };
    expect({ ...plain(describeObject(spec, outlineOf(objects[0]))), ...ruleless }).toEqual({
      ...plain(objects[0]),
      ...ruleless,
    });
  });

  test("uses or skips each operation", () => {
    const used = new Set([...steps, ...dataSources.map(({ read }) => read)].map((step) => step.operation.id));
    expect([...used, ...skipped.map(({ operation }) => operation)].sort()).toEqual(Object.keys(operations).sort());
  });

  test("does not depend on the order of the paths", () => {
    const reversed = discoveryOf(Object.fromEntries(Object.entries(operations).reverse()));
    expect(reversed.objects.map(plain)).toEqual(objects.map(plain));
  });
});

test.each([
  [
    "a PUT that adds to a list",
    {
      "PUT /logbook": { takes: object({ entries: list(newThing) }), summary: "Creates an entry" },
      "GET /logbook": { gives: object({ entries: list(thing) }) },
    },
    /adds to the list/,
  ],
  [
    "a POST that adds to a list which is described by its element",
    {
      "POST /remarks": { takes: newThing, gives: thing, status: 201 },
      "GET /remarks": { gives: thing, query: { page: integer, per_page: integer } },
    },
    /adds to the list/,
  ],
  ["a verb", { "POST /things/{id}/restart": {} }, /"restart" is the name of an action/],
  [
    "a verb with a read and a delete",
    {
      "POST /pulls/{id}/merge": { takes: newThing },
      "GET /pulls/{id}/merge": { gives: thing },
      "DELETE /pulls/{id}/merge": {},
    },
    /"merge" is the name of an action/,
  ],
  [
    "the record of a verb",
    { "POST /reports": { takes: newThing, gives: thing }, "GET /reports/{id}": { gives: thing } },
    /^its name, "reports", suggests an event, and nothing updates or deletes/,
  ],
  [
    "a link that is undone without a body",
    { "POST /disks/{id}/attach": { takes: object({ server: integer }) }, "POST /disks/{id}/detach": {} },
    /detach undoes it but takes no body/,
  ],
  [
    "a multipart body with no named parts",
    { "POST /files": { takes: integer, media: "multipart/mixed" }, "DELETE /files/{id}": {} },
    /only multipart\/mixed/,
  ],
  [
    "a create that hides the key, with no read to confirm one",
    {
      "POST /things": { takes: newThing, gives: object({ message: string }) },
      "DELETE /things/{id}": {},
    },
    /neither takes nor returns a value for \{id\}/,
  ],
  [
    "a create that answers with the parent",
    {
      "POST /agents/{agent_id}/tools": { takes: newThing, gives: object({ agent: thing }) },
      "DELETE /agents/{agent_id}/tools/{id}": {},
    },
    /neither takes nor returns/,
  ],
  [
    "an update of what nothing creates",
    {
      "PUT /images/{id}": { summary: "Update an image", takes: newThing },
      "GET /images/{id}": { gives: thing },
      "DELETE /images/{id}": {},
    },
    /says only that it updates, and \{id\} is an id/,
  ],
])("%s is no object, and says why", (_, operations, reason) => {
  const { objects, skipped } = discoveryOf(operations);
  expect(objects).toEqual([]);
  expect(skipped.find(({ operation }) => operation === Object.keys(operations)[0]).reason).toMatch(reason);
});

test("a write that lost to another is skipped for the reason that it lost", () => {
  const { skipped, rejections } = discoveryOf({
    ...crud("/things"),
    "PUT /things/{id}": { takes: newThing, deprecated: true },
  });
  const why = "it is deprecated, so it is not used to update thing. PATCH /things/{id} is used instead";
  expect(rejections).toEqual([{ rule: "update-choice", operation: "PUT /things/{id}", why }]);
  expect(skipped).toEqual([{ operation: "PUT /things/{id}", reason: why }]);
});

test("a delete of a whole collection is called that, also where the collection's path ends in a parameter", () => {
  const { skipped } = discoveryOf({ ...crud("/things/{shelf}"), "DELETE /things/{shelf}": { takes: list(string) } });
  expect(skipped.find(({ operation }) => operation === "DELETE /things/{shelf}").reason).toMatch(/deletes many thing/);
});

test("a broken schema costs only its object", () => {
  const { objects, skipped } = discoveryOf({
    ...crud("/things"),
    ...crud("/others"),
    "GET /others/{id}": { gives: { $ref: "#/nowhere" } },
  });
  expect(objects.map(({ name }) => name)).toEqual(["thing"]);
  expect(skipped.find(({ operation }) => operation === "POST /others").reason).toMatch(
    /GET \/others\/\{id\} is broken/,
  );
});

test("a list is not searched by a field that it lacks", () => {
  const link = object({ network: integer }, "network");
  const { objects } = discoveryOf({
    "GET /links": { gives: list(thing) },
    "POST /links": { takes: link },
    "DELETE /links": { takes: link },
  });
  expect(objects.map(({ name, read }) => [name, read])).toEqual([["link", undefined]]);
});

test("an update that has the key only in its body cannot change it", () => {
  const { "PATCH /things/{name}": _, ...rest } = crud("/things", "name");
  const isFixed = (operations) => discoveryOf(operations).objects[0].identifiers.at(-1).fixed;
  expect(isFixed({ ...rest, "PUT /things": { takes: thing } })).toBe(true);
  expect(isFixed(crud("/things", "name"))).toBeUndefined();
});

describe("a stated outline", () => {
  const spec = specOf({ ...crud("/things", "ref"), "POST /make": { takes: newThing, gives: thing } });
  const step = (id, more = {}) => ({ operation: spec.operations.find((operation) => operation.id === id), ...more });
  const describeWith = (more) =>
    plain(
      describeObject(spec, {
        name: "thing",
        creates: [step("POST /make")],
        read: step("GET /things/{ref}"),
        delete: step("DELETE /things/{ref}"),
        ...more,
      }),
    );

  test.each([
    ["a key", { key: ["color"] }, { keys: ["color"], delete: { bindings: { ref: "color" } } }],
    ["a parameter", { read: step("GET /things/{ref}", { parameters: { ref: "color" } }) }, { keys: ["color"] }],
    [
      "a match",
      { key: ["id"], read: step("GET /things", { match: ["name"] }) },
      { keys: ["name"], read: { match: ["name"] }, delete: { bindings: { ref: "id" } } },
    ],
    [
      "an envelope that the spec leaves out",
      { read: step("GET /things/{ref}", { unwrap: ["data"] }) },
      { read: { unwrap: ["data"], fields: ["color", "id", "name"] } },
    ],
  ])("may name %s", (_, stated, expected) => {
    expect(describeWith(stated)).toMatchObject(expected);
  });

  test("is refused if it matches a field that is not there", () => {
    const attempt = () => describeWith({ read: step("GET /things", { match: ["title"] }) });
    expect(attempt).toThrow(InputError);
    expect(attempt).toThrow(/no field "title" to match; they have: color, id, name/);
  });
});
