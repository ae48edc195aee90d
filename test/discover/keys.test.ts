import { describe, expect, test } from "vitest";
import { crud, discoveryOf, integer, list, newThing, object, plain, string, thing } from "./api.js";

const found = (operations) => discoveryOf(operations).objects.find(({ withheld }) => !withheld);
const keyOf = (operations) => found(operations)?.identifiers.findLast(({ role }) => role === "key");
const answering = (gives, more = {}) => ({ ...crud("/things"), "POST /things": { takes: newThing, gives, ...more } });
const without = (operations, ...calls: string[]) =>
  Object.fromEntries(Object.entries(operations).filter(([call]) => !calls.includes(call)));
const ticket = object({ ticket: string });

describe("a key that the spec does not place", () => {
  test.each([
    ["under an unrelated name", answering(ticket)],
    ["in a list of one", answering(object({ made: list(integer) }))],
    ["behind a job's id", answering(object({ id: integer, status: string }))],
    ["behind the id of a job in an envelope", answering(object({ task: object({ id: integer, name: string }) }))],
    ["behind the id of a 202", answering(object({ id: integer }), { status: 202 })],
    ["in no answer at all", answering(undefined)],
    ["in an answer that is not described", answering({ type: "object" })],
    ["with a list for its only read", without(answering(ticket), "GET /things/{id}")],
  ])("is found at run time: %s", (_, operations) => {
    expect(keyOf(operations)).toMatchObject({ name: "id", returned: ["id"], isSought: true });
    expect(found(operations)?.decisions).toContainEqual(
      expect.objectContaining({
        setting: "create.key_at",
        value: false,
        inferred: expect.objectContaining({ evidence: expect.stringContaining("found at run time") }),
      }),
    );
  });

  test.each([
    ["the answer has it", answering(thing)],
    ["a 202 holds the object", answering(thing, { status: 202 })],
    ["the answer is the id alone", answering(object({ id: integer }))],
    ["a Location is declared", answering(undefined, { status: 201, headers: { Location: { schema: string } } })],
  ])("is not looked for where %s", (_, operations) => {
    expect(keyOf(operations)).toMatchObject({ name: "id" });
    expect(keyOf(operations)?.isSought).toBeUndefined();
  });

  test.each([
    ["no read could confirm it", without(answering(ticket), "GET /things/{id}", "GET /things")],
    ["nothing writes the item", without(answering(ticket), "PATCH /things/{id}", "DELETE /things/{id}")],
    ["the POST is a search", answering(object({ hits: list(string) }), { takes: object({ filter: string }) })],
    ["the POST is a batch", answering(ticket, { takes: object({ note: string, rows: list(newThing) }), status: 201 })],
  ])("gives no object where %s", (_, operations) => {
    expect(discoveryOf(operations).objects.map(({ id }) => id)).not.toContain("POST /things");
  });
});

describe("an object with several keys", () => {
  const spec = (shown, read: string, remove: string, schema) => ({
    "POST /things": { takes: newThing, gives: shown },
    [`GET /things/{${read}}`]: { gives: shown },
    [`DELETE /things/{${remove}}`]: { path: { [remove]: { schema } } },
  });
  const all = { uuid: string, slug: string, name: string };

  test("takes the one that all of its paths take", () => {
    expect(keyOf(spec(object({ ...all, id: integer }), "uuid_or_id", "pk", integer))?.returned).toEqual(["id"]);
    expect(keyOf(spec(object({ ...all, id: integer }), "id_or_slug", "slug", string))?.returned).toEqual(["slug"]);
  });

  test("never gives a UUID to a path that takes a number", () => {
    const key = keyOf(spec(object(all), "id_or_slug", "pk", integer));
    expect(key).toMatchObject({ returned: undefined, isSought: true });
  });
});

test.each(["thing", "name", "id", "thing_id"])("an id in the create's query is the key {%s}", (parameter) => {
  const operations = crud("/things", parameter, object({ name: string, color: string }), object({ color: string }));
  Object.assign(operations["POST /things"], { query: { thingId: string } });
  expect(plain(found(operations))).toMatchObject({
    keys: ["thingId"],
    creates: [{ bindings: { thingId: "thingId" } }],
  });
});

test("what joins two objects does not take the id of either for its own", () => {
  const seat = object({ crew_id: integer, pilot_id: integer, rank: string });
  expect(keyOf(crud("/crew_pilots", "id", seat, seat))).toMatchObject({ returned: undefined, isSought: true });
});

test("both parts of a key may be fields of the body", () => {
  const bin = object({ zone: string, label: string }, "zone", "label");
  const path = { bin: { description: "The bin's name." } };
  const operations = {
    "POST /bins": { takes: bin, gives: bin },
    "GET /bins/{zoneId}/{bin}": { gives: bin, path },
    "DELETE /bins/{zoneId}/{bin}": { path },
  };
  expect(found(operations)?.identifiers.map(({ sent }) => sent)).toEqual([["zone"], ["label"]]);
});
