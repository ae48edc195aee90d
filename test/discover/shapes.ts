import { boolean, crud, integer, list, newThing, object, string, thing } from "./api.js";
import { pathShapes } from "./path-shapes.js";

const user = object({ id: integer, login: string, email: string });
const org = object({ id: integer, name: string, about: string });
const project = object({ id: integer, name: string, color: string, owner: user });
const team = object({ id: integer, name: string, color: string, organization: org });
const secret = object({ name: string, created: string });
const route = object({ destination: string, gateway: string }, "destination");
const settings = object({ theme: string, beta: boolean });
const action = object({
  id: integer,
  status: { ...string, enum: ["running", "success", "error"] },
  error: object({ message: string }),
});
const operation = object({
  name: string,
  done: boolean,
  error: object({ message: string }),
  response: { type: "object" },
});
const key = (more) => ({ role: "key", sent: undefined, returned: undefined, updated: undefined, ...more });

/** Each shape: a title, its operations, the name of the object, and what must be found of it. */
export const shapes = [
  ...pathShapes,
  [
    "a collection and its item",
    crud("/v1/things"),
    "thing",
    {
      kind: "owned",
      keys: ["id"],
      identifiers: { id: key({ returned: ["id"] }) },
      update: { operation: "PATCH /v1/things/{id}" },
    },
  ],
  [
    "a parent whose parameter is called id",
    crud("/teams/{id}/labels", "label_id"),
    "team_label",
    {
      keys: ["team_id", "id"],
      read: { bindings: { id: "team_id", label_id: "id" } },
      identifiers: { team_id: { role: "parent" } },
    },
  ],
  [
    "a key that is a name, sent under another",
    crud("/orgs", "org", org, object({ username: string, about: string }, "username")),
    "org",
    { identifiers: { username: key({ sent: ["username"], returned: ["name"], updated: "username" }) } },
  ],
  [
    "a bare noun that is an id",
    crud("/customers", "customer", object({ id: string, name: string })),
    "customer",
    { keys: ["id"] },
  ],
  [
    "a qualified field that fills {name}",
    crud(
      "/guards",
      "name",
      object({ branch_name: { ...string, deprecated: true }, rule_name: string }),
      object({ rule_name: string }),
    ),
    "guard",
    { keys: ["rule_name"], ambiguities: [] },
  ],
  [
    "two fields that fit the key equally",
    crud("/mirrors", "name", object({ remote_name: string, short_name: string }), object({ url: string })),
    "mirror",
    { ambiguities: [{ about: "key", options: [{ value: "remote_name" }, { value: "short_name" }] }] },
  ],
  [
    "several create paths, and a read under another",
    {
      "POST /orgs/{org}/projects": { takes: newThing, gives: project },
      "POST /user/projects": { takes: newThing, gives: project },
      "POST /projects/migrate": { takes: newThing, gives: project },
      "POST /projects/{owner}/{project}/forks": { takes: newThing, gives: project },
      "GET /projects/{owner}/{project}": { gives: project },
      "DELETE /projects/{owner}/{project}": {},
    },
    "project",
    {
      creates: [{ operation: "POST /user/projects" }, { bindings: { org: "org" } }],
      keys: ["owner", "name"],
      identifiers: {
        org: { role: "parent", returned: undefined },
        owner: key({ returned: ["owner", "login"] }),
        name: key({ sent: ["name"], returned: ["name"] }),
      },
    },
  ],
  [
    "a parent that only the create names",
    {
      "POST /orgs/{org}/teams": { takes: newThing, gives: team },
      "GET /teams/{id}": { gives: team },
      "DELETE /teams/{id}": {},
    },
    "team",
    { keys: ["id"], identifiers: { org: { role: "parent", returned: ["organization", "name"] } } },
  ],
  [
    "writes under a prefix",
    {
      "POST /admin/users": { takes: object({ username: string, email: string }), gives: user },
      "DELETE /admin/users/{username}": {},
      "GET /users/{username}": { gives: user },
    },
    "user",
    {
      read: { operation: "GET /users/{username}" },
      identifiers: { username: key({ sent: ["username"], returned: ["login"] }) },
    },
  ],
  [
    "a POST at a chosen name, renamed by its update",
    {
      "POST /variables/{variablename}": { takes: object({ value: string }), status: 201 },
      "GET /variables/{variablename}": { gives: object({ name: string, value: string }) },
      "PUT /variables/{variablename}": { takes: object({ name: string, value: string }) },
      "DELETE /variables/{variablename}": {},
    },
    "variable",
    {
      creates: [{ operation: "POST /variables/{variablename}" }],
      identifiers: { variablename: key({ returned: ["name"], updated: "name" }) },
    },
  ],
  [
    "a PUT that is read by searching the list",
    {
      "GET /secrets": { gives: object({ total_count: integer, secrets: list(secret) }), query: { page: integer } },
      "PUT /secrets/{secret_name}": { takes: object({ data: string }) },
      "DELETE /secrets/{secret_name}": {},
    },
    "secret",
    {
      read: { match: ["secret_name"], unwrap: ["secrets"], paging: { by: "page" } },
      identifiers: { secret_name: key({ returned: ["name"] }) },
    },
  ],
  [
    "an association whose read shows the member",
    {
      "PUT /teams/{id}/members/{username}": {},
      "GET /teams/{id}/members/{username}": { gives: user },
      "DELETE /teams/{id}/members/{username}": {},
    },
    "team_member",
    { kind: "association", keys: ["team_id", "username"], read: { fields: undefined }, update: undefined },
  ],
  [
    "an association that is found among the members",
    {
      "PUT /teams/{id}/members/{username}": {},
      "GET /teams/{id}/members": { gives: list(user) },
      "DELETE /teams/{id}/members/{username}": {},
    },
    "team_member",
    { read: { match: ["username"], fields: ["login"] }, identifiers: { username: key({ returned: ["login"] }) } },
  ],
  [
    "a PATCH that changes only one of the object's lists",
    {
      ...crud("/zones"),
      "PATCH /zones/{id}": { summary: "Changes records", takes: object({ name: string, records: list(route) }) },
      "PUT /zones/{id}": { summary: "Changes the zone", takes: object({ name: string, records: list(route) }) },
    },
    "zone",
    { update: { operation: "PUT /zones/{id}" }, ambiguities: [] },
  ],
  [
    "a PUT and a PATCH that change different fields",
    {
      ...crud("/things"),
      "PATCH /things/{id}": { takes: object({ name: string }) },
      "PUT /things/{id}": { takes: object({ color: string }) },
    },
    "thing",
    { ambiguities: [{ about: "update", options: [{ value: "PATCH /things/{id}" }, { value: "PUT /things/{id}" }] }] },
  ],
  [
    "a JSON Patch",
    {
      ...crud("/things"),
      "PATCH /things/{id}": { takes: list(object({ op: string })), media: "application/json-patch+json" },
    },
    "thing",
    { update: { operation: "PATCH /things/{id}", wrap: [] } },
  ],
  [
    "an update at the collection",
    {
      "POST /pet": { takes: thing, gives: thing },
      "PUT /pet": { takes: thing },
      "GET /pet/{petId}": { gives: thing },
      "DELETE /pet/{petId}": {},
    },
    "pet",
    { update: { operation: "PUT /pet" }, identifiers: { id: key({ returned: ["id"], updated: "id" }) } },
  ],
  [
    "an id in the create's query, a mask and an operation",
    {
      "POST /v1/things": { takes: newThing, gives: operation, query: { thingId: string } },
      "GET /v1/things/{thingsId}": { gives: newThing },
      "PATCH /v1/things/{thingsId}": { takes: object({ thing: newThing, updateMask: string }) },
      "GET /v1/operations/{operationsId}": { gives: operation },
    },
    "thing",
    {
      creates: [
        {
          bindings: { thingId: "thingId" },
          unwrap: undefined,
          job: { at: [], path: "/v1/{+name}", done: ["true"], result: ["response"] },
        },
      ],
      update: { wrap: ["thing"], mask: { in: "body", name: "updateMask" } },
    },
  ],
  [
    "a key in the query of every call",
    {
      "POST /things": { takes: newThing, gives: thing },
      "GET /things": { gives: thing, query: { "id!": integer } },
      "DELETE /things": { query: { "id!": integer } },
    },
    "thing",
    { keys: ["id"], read: { bindings: { id: "id" } }, delete: { bindings: { id: "id" } } },
  ],
  [
    "a list that the key filters",
    {
      "PUT /things": { takes: object({ color: string }), query: { "name!": string } },
      "GET /things": { gives: list(thing), query: { "name!": string } },
      "DELETE /things": { query: { "name!": string } },
    },
    "thing",
    {
      keys: ["name"],
      creates: [{ bindings: { name: "name" } }],
      read: { match: ["name"], bindings: { name: "name" } },
    },
  ],
  [
    "a format suffix, forms and an update by POST",
    {
      "POST /Things.json": {
        takes: object({ Name: string }),
        gives: thing,
        media: "application/x-www-form-urlencoded",
      },
      "GET /Things/{Id}.json": { gives: thing },
      "POST /Things/{Id}.json": { takes: object({ Name: string }), media: "application/x-www-form-urlencoded" },
    },
    "thing",
    { update: { operation: "POST /Things/{Id}.json" }, delete: undefined },
  ],
  [
    "a variant in the path's key",
    {
      "POST /plugins#Cors": { takes: newThing, gives: thing },
      "GET /plugins/{id}#Cors": { gives: thing },
      "GET /plugins/{id}#Jwt": { gives: thing },
      "DELETE /plugins/{id}": {},
    },
    "plugin_cors",
    { read: { operation: "GET /plugins/{id}#Cors" }, delete: { operation: "DELETE /plugins/{id}" } },
  ],
  [
    "trailing slashes and bulk calls",
    {
      "POST /things/": { takes: newThing, gives: thing },
      "DELETE /things/": {},
      "GET /things/{id}/": { gives: thing },
      "DELETE /things/{id}/": {},
    },
    "thing",
    { delete: { operation: "DELETE /things/{id}/" } },
  ],
  [
    "envelopes, a field beside one, and an action",
    {
      "POST /things": { takes: object({ thing: newThing }), gives: object({ thing, action, password: string }) },
      "GET /things/{id}": { gives: object({ thing }) },
      "GET /actions/{action_id}": { gives: object({ action }) },
    },
    "thing",
    {
      creates: [
        {
          wrap: ["thing"],
          unwrap: ["thing"],
          beside: ["password"],
          job: { at: ["action"], path: "/actions/{id}", unwrap: ["action"], done: ["success"], failed: ["error"] },
        },
      ],
      read: { unwrap: ["thing"] },
    },
  ],
  [
    "a request whose only field is an object of the thing",
    crud("/things", "id", object({ id: string, spec: settings }), object({ spec: settings })),
    "thing",
    { creates: [{ wrap: [], unwrap: [] }] },
  ],
  [
    "add and remove calls, read through the parent",
    {
      "GET /networks/{id}": { gives: object({ id: integer, routes: list(route) }) },
      "GET /networks/{id}/actions": { gives: list(action) },
      "POST /networks/{id}/actions/add_route": { takes: route },
      "POST /networks/{id}/actions/delete_route": { takes: route },
    },
    "network_route",
    {
      keys: ["network_id", "destination"],
      read: { operation: "GET /networks/{id}", unwrap: ["routes"], match: ["destination"] },
      delete: { wrap: [] },
    },
  ],
  [
    "a list of values in the body",
    {
      "GET /emails": { gives: list(object({ email: string, verified: boolean })) },
      "POST /emails": { takes: object({ emails: list(string) }) },
      "DELETE /emails": { takes: object({ emails: list(string) }) },
    },
    "email",
    {
      creates: [{ wrap: ["emails", "-"] }],
      delete: { wrap: ["emails", "-"] },
      identifiers: { email: key({ sent: [], returned: ["email"] }) },
    },
  ],
  [
    "a list of objects as the body",
    {
      "GET /users/{user}/roles": { gives: list(thing) },
      "POST /users/{user}/roles": { takes: list(thing) },
      "DELETE /users/{user}/roles": { takes: list(thing) },
    },
    "user_role",
    { creates: [{ wrap: ["-"] }], identifiers: { id: key({ sent: ["id"], returned: ["id"] }) } },
  ],
  [
    "a singleton",
    { "GET /settings": { gives: settings }, "PUT /settings": { takes: settings } },
    "settings",
    { kind: "singleton", keys: [], update: { operation: "PUT /settings" }, delete: undefined },
  ],
  [
    "a setting for each name in a list",
    {
      "GET /features": { gives: list(object({ name: string, on: boolean })) },
      "PUT /features/{name}": { takes: object({ on: boolean }) },
    },
    "feature",
    { kind: "singleton", read: { match: ["name"] } },
  ],
  [
    "a getter and a setter",
    {
      "GET /things/{id}:getPolicy": { gives: settings },
      "POST /things/{id}:setPolicy": { takes: object({ policy: settings }) },
    },
    "thing_policy",
    { creates: [{ wrap: ["policy"] }], keys: ["thing_id"] },
  ],
  [
    "responses that the spec leaves untyped",
    {
      "POST /items": { takes: newThing, gives: {} },
      "GET /items/{item_id}": { gives: {} },
      "DELETE /items/{item_id}": {},
    },
    "item",
    { identifiers: { id: key({ returned: ["id"] }) }, read: { fields: ["color", "name"] } },
  ],
  [
    "a key that only Location gives",
    {
      "POST /things": { takes: newThing, status: 201, headers: { Location: { schema: string } } },
      "GET /things/{id}": { gives: object({ color: string }) },
    },
    "thing",
    { identifiers: { id: key({}) } },
  ],
  [
    "calls that change one field",
    {
      ...crud("/things", "id", object({ id: integer, name: string, ttl: integer })),
      "POST /things/{id}/actions/change_ttl": { takes: object({ ttl: integer }) },
      "POST /things/{id}/actions/change_name": { takes: object({ name: string }) },
      "POST /things/{id}/actions/change_plan": { takes: object({ plan: string }) },
    },
    "thing",
    { fieldUpdates: [{ operation: "POST /things/{id}/actions/change_ttl" }] },
  ],
  [
    "a rename",
    {
      ...crud("/orgs", "org", org, object({ username: string }, "username")),
      "PATCH /orgs/{org}": { takes: object({ about: string }) },
      "POST /orgs/{org}/rename": { takes: object({ new_name: string }) },
    },
    "org",
    { fieldUpdates: [{ operation: "POST /orgs/{org}/rename" }], identifiers: { username: { updated: "new_name" } } },
  ],
  [
    "a status that the server sets",
    crud(
      "/things",
      "id",
      object({ id: integer, status: { ...string, enum: ["creating", "ready", "failed", "deleted"] } }),
    ),
    "thing",
    {
      status: { at: ["status"], pending: ["creating"], failed: ["failed"] },
      softDelete: { at: ["status"], values: ["deleted"] },
    },
  ],
  [
    "a status that the user sets",
    crud(
      "/things",
      "id",
      ...Array(2).fill(object({ id: integer, status: { ...string, enum: ["provisioning", "deleted"] } })),
    ),
    "thing",
    { status: undefined, softDelete: undefined },
  ],
  [
    "an upload that is answered with a list of one",
    {
      "POST /images": {
        takes: { ...string, format: "binary" },
        media: "image/png",
        gives: object({ images: list(object({ id: string })) }),
      },
      "GET /images/{id}": { gives: object({ id: string, bytes: integer }) },
      "DELETE /images/{id}": {},
    },
    "image",
    { creates: [{ unwrap: ["images", "0"] }], keys: ["id"] },
  ],
  [
    "a status that waits for a person",
    crud("/invites", "id", object({ id: integer, status: { ...string, enum: ["pending", "active"] } })),
    "invite",
    { status: undefined },
  ],
] as const;
