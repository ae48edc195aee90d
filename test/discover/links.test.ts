import { expect, test } from "vitest";
import { boolean, crud, discoveryOf, integer, list, object, plain, string, thing } from "./api.js";

function assigned(sent, fields, undone = {}) {
  const { objects, skipped } = discoveryOf({
    "GET /disks/{id}": { gives: object({ disk: object({ id: integer, name: string, ...fields }) }) },
    "POST /disks/{id}/attach": { takes: sent },
    "POST /disks/{id}/detach": undone,
  });
  return { link: objects[0] && plain(objects[0]), reason: skipped[0]?.reason };
}

test.each([
  ["its own name", "host", integer, { host: integer }, ["host"]],
  ["its name with an id", "host", integer, { host_id: integer }, ["host_id"]],
  ["an embedded object", "host_id", string, { host: object({ id: string }) }, ["host", "id"]],
  ["an embedded object's number", "host", integer, { host: thing }, ["host", "id"]],
])("a link that is undone with no body is read from the parent, under %s", (_, name, type, fields, returned) => {
  const { link } = assigned(object({ [name]: type, mount: boolean }, name), fields);
  expect(link).toMatchObject({
    name: "disk_attachment",
    kind: "association",
    keys: ["disk_id", name],
    read: { operation: "GET /disks/{id}", unwrap: ["disk"], match: [name], exclusive: true },
    identifiers: { [name]: { sent: [name], returned } },
  });
  expect(link.withheld).toBeUndefined();
});

test("options of the call that undoes a link do not name it", () => {
  const { link } = assigned(
    object({ host: integer }, "host"),
    { host: integer },
    { takes: object({ force: boolean }) },
  );
  expect(link.read.exclusive).toBe(true);
});

test.each([
  ["the parent does not show it", object({ host: integer }, "host"), {}],
  ["the field is the parent's own", object({ name: string }, "name"), {}],
  ["the parent has many", object({ host: integer }, "host"), { host: list(integer) }],
  ["it could be an id or a name", object({ host: string }, "host"), { host: thing }],
  ["only a type shows", object({ to_id: integer, to_type: string }, "to_id", "to_type"), { to_type: string }],
])("a link that is undone with no body gives no resource if %s", (_, sent, fields) => {
  expect(assigned(sent, fields)).toEqual({ link: undefined, reason: expect.stringContaining("takes no body") });
});

const target = object({ type: string, host: object({ id: integer }), ip: object({ ip: string }) }, "type");
const targets = {
  "POST /pools/{id}/add_target": { takes: target },
  "POST /pools/{id}/remove_target": { takes: target },
};

test("an element with no plain key is named by all of its references", () => {
  const { objects } = discoveryOf({
    ...targets,
    "GET /pools/{id}": { gives: object({ id: integer, targets: list(target) }) },
  });
  expect(plain(objects[0])).toMatchObject({
    keys: ["pool_id", "type", "host_id", "ip"],
    identifiers: { host_id: { sent: ["host", "id"], returned: ["host", "id"] } },
  });
  expect(discoveryOf(targets).objects).toEqual([]);
});

test("a link never takes the name of the object that it hangs on", () => {
  const { objects } = discoveryOf({
    "GET /groups/{id}": { gives: thing },
    "PUT /groups/{id}/groups/{child}": { status: 204 },
    "DELETE /groups/{id}/groups/{child}": { status: 204 },
  });
  expect(objects.map(({ name }) => name)).toEqual(["group_attachment"]);
});

const note = object({ slug: string, title: string, text: string }, "slug");
const items = { "GET /notes/{slug}": { gives: note }, "DELETE /notes/{slug}": { status: 204 } };

test.each([
  ["PUT /notes", undefined],
  ["POST /notes/upsert", undefined],
  ["POST /notes/db", undefined],
  ["POST /notes", "Create or update a note"],
])("%s both creates and updates", (id, summary) => {
  const { objects } = discoveryOf({ ...items, [id]: { takes: note, summary } });
  expect(objects.map(plain)).toMatchObject([{ id, name: "note", update: { operation: id }, keys: ["slug"] }]);
});

test.each([
  ["it does not say so", { takes: note }],
  ["its body lacks the key", { takes: object({ text: string }), gives: note, summary: "Create or update a note" }],
])("a collection's POST is no update if %s", (_, post) => {
  expect(discoveryOf({ ...items, "POST /notes": post }).objects).toMatchObject([{ update: undefined }]);
});

test.each([
  ["is a verb", { "POST /notes/validate": { takes: note } }],
  ["takes only the key", { "POST /notes/pinned": { takes: object({ slug: string }) } }],
  ["only updates", { "POST /notes/db": { takes: note, summary: "Update a note" } }],
])("a call beside the items makes none if it %s", (_, more) => {
  expect(discoveryOf({ ...items, ...more }).objects).toEqual([]);
});

test("an object's own update goes before its upsert", () => {
  const operations = crud("/things");
  Object.assign(operations["POST /things"], { takes: thing, summary: "Create or update a thing" });
  expect(plain(discoveryOf(operations).objects[0]).update.operation).toBe("PATCH /things/{id}");
});

const theme = object({ color: string, font: string });

test.each([
  ["sets what it answers with", { gives: theme }, {}, 1],
  ["has a DELETE, like a switch", { gives: theme }, { "DELETE /theme": {} }, 0],
  ["says that it does something else", { gives: theme, summary: "Shuffle the theme" }, {}, 0],
  ["takes its values in the query", { gives: theme, query: { color: string } }, {}, 0],
  ["answers with nothing", {}, {}, 0],
])("a PUT that declares no body and %s", (_, put, more, settings) => {
  const { objects } = discoveryOf({ "GET /theme": { gives: theme }, "PUT /theme": put, ...more });
  expect(objects.filter(({ update }) => update?.request?.schema.properties.has("color"))).toHaveLength(settings);
});

test("a PUT that declares no body and answers with a secret may make a new one, so it sets nothing", () => {
  const shown = object({ api_key: string, label: string });
  expect(discoveryOf({ "GET /access": { gives: shown }, "PUT /access": { gives: shown } }).objects).toEqual([]);
});
