import { describe, expect, test } from "vitest";
import { describeObject, outlineOf } from "../../src/discover/index.js";
import { discoveryOf, integer, list, newThing, object, plain, specOf, string, thing } from "./api.js";

const byId = object({ thingId: integer }, "thingId");
const change = object({ thingId: integer, color: string }, "thingId");
const page = object({ things: list(thing), nextToken: string });
const target = (name: string) => ({ header: { "X-Target!": { ...string, enum: [`Shop_2030.${name}`] } } });

/** The five calls, at the paths that a style gives them. */
function calls(path: (verb: string, noun: string) => string, more = (_: string) => ({})) {
  const bodies = {
    Create: { takes: newThing, gives: thing },
    Get: { takes: byId, gives: object({ thing }) },
    Update: { takes: change },
    Delete: { takes: byId },
    List: { takes: object({ nextToken: string }), gives: page },
  };
  return Object.fromEntries(
    Object.entries(bodies).map(([verb, body]) => {
      const noun = verb === "List" ? "Things" : "Thing";
      return [`POST ${path(verb, noun)}`, { ...body, ...more(verb + noun) }];
    }),
  );
}
const rpc = calls((verb, noun) => `/${verb}${noun}`);
const without = (operations, ...ids: string[]) =>
  Object.fromEntries(Object.entries(operations).filter(([id]) => !ids.includes(id)));
const offered = (operations) => discoveryOf(operations).objects.filter(({ withheld }) => !withheld);

describe.each([
  ["/CreateThing", rpc],
  ["/createThing", calls((verb, noun) => `/v1/${verb.toLowerCase()}${noun}`)],
  ["/things.create", calls((verb) => `/things.${verb.toLowerCase()}`)],
  ["/things/create", calls((verb) => `/things/${verb.toLowerCase()}`)],
  ["/shop.Shop/CreateThing", calls((verb, noun) => `/shop.v1.Shop/${verb}${noun}`)],
  ["/shop.ThingService/Create", calls((verb) => `/shop.v1.ThingService/${verb}`)],
  ["a target in a header", calls((verb, noun) => `/#X-Target=Shop_2030.${verb}${noun}`, target)],
  ["an action in the query", calls((verb, noun) => `/?Action=${verb}${noun}`)],
])("%s", (_, operations) => {
  const [create, read, update, remove, lists] = Object.keys(operations);

  test("gives the noun's object and its list", () => {
    const { objects, dataSources, skipped } = discoveryOf(operations);
    const bindings = { thingId: "id" };
    expect(objects.map(plain)).toMatchObject([
      {
        name: "thing",
        kind: "owned",
        keys: ["id"],
        read: { operation: read, bindings, unwrap: ["thing"] },
        update: { operation: update, bindings },
        delete: { operation: remove, bindings },
      },
    ]);
    expect(objects[0].withheld).toBeUndefined();
    const paging = { by: "cursor", parameter: "nextToken", inBody: true };
    expect(dataSources).toMatchObject([{ id: lists, name: "things", of: create, read: { paging } }]);
    expect(skipped).toEqual([]);
  });

  test("is described alike from its outline", () => {
    const [found] = discoveryOf(operations).objects;
    const again = describeObject(specOf(operations), outlineOf(found));
    expect(again.keys).toEqual(found.keys);
    expect(plain(again).delete.bindings).toEqual(plain(found).delete.bindings);
  });
});

test("a list is the read where no call shows one object", () => {
  expect(plain(offered(without(rpc, "POST /GetThing"))[0]).read).toMatchObject({
    operation: "POST /ListThings",
    match: ["id"],
  });
});

test("a scope that the create may be given is part of the address", () => {
  const named = object({ name: string, shelf: string }, "name");
  const [found] = offered({
    "POST /CreateThing": { takes: object({ name: string, shelf: string, color: string }, "name") },
    "POST /GetThing": { takes: named, gives: thing },
    "POST /DeleteThing": { takes: named },
  });
  expect(plain(found).delete.bindings).toEqual({ name: "name", shelf: "shelf" });
  expect(found.keys).toEqual(["shelf", "name"]);
});

test("a key that the create requires under the same name is the user's", () => {
  const byOwner = object({ ownerId: string }, "ownerId");
  const [found] = offered({
    "POST /PutThing": { takes: object({ ownerId: string, color: string }, "ownerId"), gives: thing },
    "POST /GetThing": { takes: byOwner, gives: thing },
    "POST /DeleteThing": { takes: byOwner },
  });
  expect(found.identifiers).toMatchObject([{ name: "ownerId", sent: ["ownerId"] }]);
});

test("a key that a read shows under its own name is not taken from the create's name", () => {
  const [byUrn, shown] = [object({ urn: string }, "urn"), object({ urn: string, name: string })];
  const [found] = offered({
    "POST /CreateThing": { takes: newThing, gives: byUrn },
    "POST /GetThing": { takes: byUrn, gives: shown },
    "POST /DeleteThing": { takes: byUrn },
  });
  expect(found.identifiers).toMatchObject([{ name: "urn", sent: undefined, returned: ["urn"] }]);
});

const key = { query: { "id!": integer } };
test.each([
  ["POST /things", "GET /things/get", "POST /things/delete"],
  ["POST /things", "GET /thing", "DELETE /thing"],
  ["PUT /thing", "GET /thing", "DELETE /thing"],
])("%s, with the key in the query of %s and %s", (create, read, remove) => {
  const found = offered({
    [create]: { takes: newThing, gives: thing, ...(create.startsWith("PUT") && key) },
    [read]: { ...key, gives: thing },
    [remove]: key,
  });
  const bindings = { id: "id" };
  expect(found.map(plain)).toMatchObject([
    {
      name: "thing",
      kind: "owned",
      keys: ["id"],
      read: { operation: read, bindings },
      delete: { operation: remove, bindings },
    },
  ]);
});

const unread = without(rpc, "POST /GetThing", "POST /ListThings");
const fixed = without(rpc, "POST /UpdateThing");
const shelved = object({ name: string, shelf: string }, "name", "shelf");
test.each([
  ["a read that may create", { ...unread, "POST /GetOrCreateThing": rpc["POST /GetThing"] }],
  ["a read whose name does not say so", { ...unread, "POST /TakeThing": rpc["POST /GetThing"] }],
  [
    "a read that says that it acts",
    { ...unread, "POST /GetThing": { ...rpc["POST /GetThing"], summary: "Get a thing and remove it" } },
  ],
  [
    "a list whose pages are not understood",
    { ...unread, "POST /ListThings": { takes: object({ pageKey: string }), gives: page } },
  ],
  ["a delete by a filter", { ...fixed, "POST /DeleteThing": { takes: object({ color: string }, "color") } }],
  [
    "a delete by a prefix",
    { ...fixed, "POST /DeleteThing": { takes: object({ name: { ...string, description: "A prefix." } }, "name") } },
  ],
  [
    "a delete by a list of filters",
    { ...fixed, "POST /DeleteThing": { takes: object({ colors: list(string) }, "colors") } },
  ],
  [
    "a list of plain values, which may be other keys",
    { ...unread, "POST /ListThings": { gives: object({ thingArns: list(string) }) } },
  ],
  [
    "a delete that lacks the read's scope",
    {
      "POST /CreateThing": { takes: shelved },
      "POST /GetThing": { takes: shelved, gives: thing },
      "POST /DeleteThing": { takes: object({ name: string }, "name") },
    },
  ],
  [
    "an upsert of many",
    { ...without(fixed, "POST /CreateThing"), "POST /UpsertThing": { takes: object({ things: list(thing) }) } },
  ],
  ["verbs on a plural", calls((verb) => `/Things${{ Create: "Add", Delete: "Remove" }[verb] ?? verb}`)],
  ["calls that cannot be told apart", calls((verb, noun) => `/#X-Target=Shop_2030.${verb}${noun}`)],
])("%s gives no resource", (_, operations) => {
  expect(offered(operations).map(({ id }) => id)).toEqual([]);
});

test.each([
  ["/things({id})", ["id"]],
  ["/things('{name}')", ["name"]],
  ["/things(color='{color}',name='{name}')", ["color", "name"]],
])("OData's %s is an item", (item, keys) => {
  const { objects, dataSources } = discoveryOf({
    "POST /things": { takes: newThing, gives: thing },
    "GET /things": {
      query: { $top: integer, $skip: integer },
      gives: object({ "@odata.context": string, "@odata.nextLink": string, value: list(thing) }),
    },
    [`GET ${item}`]: { gives: thing },
    [`DELETE ${item}`]: { status: 204 },
  });
  expect(objects).toMatchObject([{ name: "thing", keys }]);
  expect(dataSources[0].read.paging).toEqual({ by: "next-link", next: ["@odata.nextLink"] });
});
