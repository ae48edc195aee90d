import { expect, test } from "vitest";
import { crud, discoveryOf, integer, list, newThing, object, plain, string, thing } from "./api.js";

const fields = object({ name: string, color: string });
const objectOf = (shown, sent = newThing) => plain(discoveryOf(crud("/things", "id", shown, sent)).objects[0]);

test.each([
  ["a wrapper with the key beside it", object({ id: integer, result: fields }), ["result"], ["id"]],
  ["a wrapper that has the key too", object({ id: integer, result: thing, columns: list(string) }), ["result"]],
  ["any other name", object({ id: integer, made: string, blob: fields }), ["blob"], ["id", "made"]],
  ["an embedded object whose id is not the key", object({ id: integer, blob: thing }), ["blob"], ["id"]],
  ["a second envelope", object({ data: object({ id: integer, blob: fields }) }), ["data", "blob"], ["id"]],
  ["a wrapper beside unknown remarks", object({ took: integer, failed: string, result: thing }), ["result"]],
])("the object is where the create's fields are: %s", (_, shown, unwrap, beside = undefined) => {
  const { read, identifiers, update } = objectOf(shown);
  expect(read).toMatchObject({ unwrap, beside, fields: expect.arrayContaining(["id", "name", "color"]) });
  expect(identifiers.id.returned).toEqual(["id"]);
  expect(update.wrap).toEqual([]);
});

test.each([
  ["shares one field", object({ id: integer, owner: thing }), object({ name: string, password: string })],
  ["is referred to", object({ id: integer, owner: thing }), object({ ...fields.properties, owner_id: integer })],
  ["has a twin", object({ id: integer, before: fields, after: fields }), newThing],
  ["repeats the object's own fields", object({ ...thing.properties, parent: thing }), newThing],
  ["is sent under that name", object({ id: integer, config: fields }), object({ config: fields })],
])("an embedded object is not the object if it %s", (_, shown, sent) => {
  expect(objectOf(shown, sent).read.unwrap).toEqual([]);
});

test("a text that the create sends under the envelope's name is not the envelope", () => {
  const { read, creates } = objectOf(object({ data: thing }), object({ data: string }));
  expect([read.unwrap, creates[0].unwrap]).toEqual([["data"], ["data"]]);
});

test("a field that is named like an envelope stays a field, where the create's fields lie beside it", () => {
  const shown = object({ target: string, active: string, resource: thing });
  const operations = {
    "PUT /hook": { takes: object({ target: string, active: string }) },
    "GET /hook": { gives: shown },
  };
  expect(plain(discoveryOf(operations).objects[0]).read.unwrap).toEqual([]);
});

test("a key that a create answers beside its envelope is the object's", () => {
  const operations = {
    ...crud("/things"),
    "POST /things": { takes: newThing, gives: object({ id: integer, result: fields }) },
  };
  expect(plain(discoveryOf(operations).objects[0]).creates[0]).toMatchObject({ unwrap: ["result"], beside: ["id"] });
});

test("an envelope of any name hides no job, page, list of members or single field's update", () => {
  const job = object({ id: integer, status: { ...string, enum: ["running", "success", "error"] } });
  const members = object({ members: list(string) });
  const operations = {
    ...crud("/things", "id", object({ ...thing.properties, ttl: integer })),
    "GET /things": { gives: object({ things: list(thing), total: integer }), query: { page: integer } },
    "POST /things/{id}/actions/change_ttl": { takes: object({ ttl: integer }), gives: object({ action: job }) },
    "GET /actions/{id}": { gives: job },
    "GET /things/{id}/members": { gives: members },
    "POST /things/{id}/members": { takes: members, gives: members },
    "DELETE /things/{id}/members": { takes: members, gives: members },
  };
  const enveloped = Object.entries<Record<string, unknown>>(operations).map(([id, { takes, gives, ...rest }]) => [
    id,
    { ...rest, takes: takes && object({ blob: takes }), gives: gives && object({ blob: gives }) },
  ]);
  const { objects, dataSources } = discoveryOf(Object.fromEntries(enveloped));
  expect(objects.map(plain)).toMatchObject([
    { name: "thing", fieldUpdates: [{ wrap: ["blob"], job: { at: ["blob", "action"] } }] },
    { name: "thing_member", creates: [{ wrap: ["blob", "members", "-"] }], read: { unwrap: ["blob", "members"] } },
  ]);
  expect(dataSources.find(({ name }) => name === "things")?.read).toMatchObject({
    response: { unwrap: ["blob", "things"] },
    paging: { total: ["blob", "total"] },
  });
});

test.each([
  ["is only the call's", "source_id", { wrap: ["thing"] }],
  ["is the object's key", "thing_id", { wrap: [] }],
  ["is one of the object's fields", "color", { wrap: [] }],
])("a required value beside a request's envelope that %s", (_, name, create) => {
  expect(objectOf(thing, object({ thing: fields, [name]: string }, name)).creates[0]).toMatchObject(create);
});

test("a reference that is named after the object is no envelope", () => {
  const own = { title: string, color: string, size: string };
  const shown = object({ ...own, parent_thing: object({ id: integer }) });
  const { objects } = discoveryOf({ "GET /thing": { gives: shown }, "PUT /thing": { takes: shown } });
  expect(plain(objects[0]).read.unwrap).toEqual([]);
});
