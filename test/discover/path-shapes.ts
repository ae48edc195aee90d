// Objects whose calls are not simply at a collection and one parameter below it. The rows are those of `shapes.ts`.
import { crud, integer, list, newThing, object, string, thing } from "./api.js";

const named = object({ key: string, name: string, color: string });
const newNamed = object({ key: string, name: string, color: string }, "key");
export const group = object({ id: string, name: string, about: string, parentId: string });
const at = (operation) => ({ operation });

export const pathShapes = [
  [
    "a version for each call",
    {
      "POST /v10/sites/{id}/things": { takes: newThing, gives: thing },
      "GET /v1/sites/{site}/things/{id}": { gives: thing },
      "PATCH /v9/sites/{site}/things/{id}": { takes: newThing },
      "DELETE /v9/sites/{site}/things/{id}": {},
    },
    "site_thing",
    {
      keys: ["site_id", "id"],
      read: { bindings: { site: "site_id", id: "id" } },
      update: at("PATCH /v9/sites/{site}/things/{id}"),
      delete: at("DELETE /v9/sites/{site}/things/{id}"),
    },
  ],
  [
    "a collection that ends in a parameter",
    {
      ...crud("/flags/{projectKey}", "flagKey", named, newNamed),
      "PUT /flags/{projectKey}/{flagKey}": { takes: newNamed },
    },
    "flag",
    {
      keys: ["projectKey", "key"],
      identifiers: { projectKey: { role: "parent" }, key: { role: "key", sent: ["key"] } },
    },
  ],
  [
    "a scope after the key",
    {
      "POST /things/{project}": { takes: newThing, gives: thing },
      "GET /things/{id}/{project}": { gives: thing },
      "DELETE /things/{id}/{project}": {},
    },
    "thing",
    { keys: ["id", "project"], delete: { bindings: { id: "id", project: "project" } } },
  ],
  [
    "an item at the top that only its parent's list shows",
    {
      "GET /accounts/{account_id}/apps": { gives: list(thing) },
      "POST /accounts/{account_id}/apps": { takes: newThing, gives: thing },
      "PATCH /apps/{id}": { takes: newThing, gives: thing },
      "DELETE /apps/{id}": {},
    },
    "account_app",
    {
      keys: ["account_id", "id"],
      read: { match: ["id"] },
      update: at("PATCH /apps/{id}"),
      delete: at("DELETE /apps/{id}"),
    },
  ],
  [
    "a parent whose key has the name of the item's",
    {
      "POST /shelves/{webId}/things": {
        takes: newThing,
        gives: object({ webId: string, name: string, color: string }),
      },
      "GET /things/{webId}": { gives: object({ webId: string, name: string, color: string }) },
      "DELETE /things/{webId}": {},
    },
    "thing",
    { keys: ["webId"], creates: [{ bindings: { webId: "shelf_webId" } }], delete: { bindings: { webId: "webId" } } },
  ],
  [
    "an item under a parent that the create names in its body",
    {
      "POST /things": { takes: object({ name: string, host_id: integer }, "host_id"), gives: thing },
      "GET /hosts/{host_id}/things/{id}": { gives: thing },
      "DELETE /hosts/{host_id}/things/{id}": {},
    },
    "host_thing",
    { keys: ["host_id", "id"], identifiers: { host_id: { role: "parent", sent: ["host_id"] } } },
  ],
  [
    "a delete under a parent that the create names in its body",
    {
      "POST /things": { takes: object({ name: string, host_id: integer }, "host_id"), gives: thing },
      "GET /things/{id}": { gives: thing },
      "GET /hosts/{host_id}/things/{id}": { gives: thing },
      "DELETE /hosts/{host_id}/things/{id}": {},
    },
    "thing",
    { delete: { bindings: { host_id: "host_id", id: "id" } } },
  ],
  [
    "a singular item beside a plural collection, with no answers described",
    {
      "POST /things": { takes: newThing, gives: { type: "object" } },
      "GET /thing/{id}": { gives: { type: "object" } },
      "PUT /thing/{id}": { takes: newThing },
      "DELETE /thing/{id}": {},
    },
    "thing",
    { keys: ["id"], delete: at("DELETE /thing/{id}") },
  ],
  [
    "a child of its parent's own kind",
    {
      ...crud("/groups", "id", group, group),
      "GET /groups/{id}/children": { gives: list(group) },
      "POST /groups/{id}/children": { takes: group, status: 201 },
    },
    "group",
    {
      creates: [at("POST /groups"), { bindings: { id: "parentId" } }],
      keys: ["id"],
      delete: { bindings: { id: "id" } },
      identifiers: { parentId: { role: "parent" } },
    },
  ],
  [
    "a tree whose root is always there",
    {
      "POST /folders/{folder_id}/folders": { takes: newThing, gives: thing },
      "GET /folders/{folder_id}": { gives: thing },
      "DELETE /folders/{folder_id}": {},
    },
    "folder",
    { keys: ["id"], creates: [{ bindings: { folder_id: "parent_id" } }], delete: { bindings: { folder_id: "id" } } },
  ],
  [
    "a list whose elements are not described",
    {
      "GET /things": { gives: list({ type: "object" }) },
      "POST /things": { takes: newThing, gives: { type: "object" } },
      "DELETE /things/{thingId}": {},
    },
    "thing",
    { keys: ["id"], read: { match: ["id"], unwrap: [], fields: ["color", "name"] } },
  ],
  [
    "a list beside others in its answer",
    {
      "GET /things": { gives: object({ mine: list(thing), kinds: list(object({ id: integer })), theme: string }) },
      "POST /things": { takes: newThing, gives: thing },
      "DELETE /things/{id}": {},
    },
    "thing",
    { read: { match: ["id"], unwrap: ["mine"] } },
  ],
  [
    "a list under a parent that the create names in its body",
    {
      "GET /hosts/{host_id}/things": { gives: list(thing) },
      "POST /things": { takes: object({ name: string, host_id: integer }, "host_id"), gives: thing },
      "DELETE /things/{id}": {},
    },
    "thing",
    { keys: ["host_id", "id"], read: { match: ["id"] } },
  ],
  [
    "a delete that takes a list of keys",
    {
      ...crud("/things"),
      "DELETE /things/{id}": undefined,
      "DELETE /things": { takes: object({ ids: list(integer) }, "ids") },
    },
    "thing",
    { kind: "owned", keys: ["id"], delete: { operation: "DELETE /things", bindings: { ids: "id" } } },
  ],
  [
    "a create that takes a list",
    { ...crud("/things"), "POST /things": { takes: list(newThing), gives: list(thing) } },
    "thing",
    { kind: "owned", creates: [{ wrap: ["-"], unwrap: ["0"] }], read: { unwrap: [] }, update: { wrap: [] } },
  ],
  [
    "a create that takes a list of objects or of their names",
    {
      ...crud("/things"),
      "POST /things": { takes: object({ things: list({ oneOf: [string, newThing] }) }), gives: list(thing) },
    },
    "thing",
    { kind: "owned", creates: [{ wrap: ["things", "-"] }] },
  ],
  [
    "a create that takes a list, and answers with what it made and what failed",
    {
      ...crud("/things"),
      "POST /things": {
        takes: object({ items: list(newThing) }),
        gives: object({ failed: list(object({ name: string, reason: string })), made: list(thing) }),
      },
    },
    "thing",
    { creates: [{ wrap: ["items", "-"], unwrap: ["made", "0"] }] },
  ],
  [
    "a PUT at the collection that creates",
    { ...crud("/things"), "POST /things": undefined, "PUT /things": { takes: newThing, gives: thing } },
    "thing",
    { kind: "owned", creates: [at("PUT /things")], update: at("PATCH /things/{id}"), keys: ["id"] },
  ],
  [
    "a create and a delete that spell out their verbs",
    {
      "POST /things/add": { takes: newThing, gives: thing },
      "GET /things/{id}": { gives: thing },
      "DELETE /things/{id}/remove": {},
    },
    "thing",
    { delete: at("DELETE /things/{id}/remove") },
  ],
  [
    "a chosen name under a noun that is a verb",
    {
      "PUT /export/{name}": { takes: newThing },
      "GET /export/{name}": { gives: thing },
      "DELETE /export/{name}": {},
    },
    "export",
    { kind: "owned", keys: ["name"] },
  ],
  [
    "a setting whose name is a verb",
    { "PUT /sync": { takes: newThing }, "GET /sync": { gives: thing } },
    "sync",
    { kind: "singleton" },
  ],
].map(([title, operations, ...rest]) => [
  title,
  Object.fromEntries(Object.entries(operations).filter(([, call]) => call)),
  ...rest,
]);
