// The calls that a provider does without, and those like them that it keeps.
import { describe, expect, test } from "vitest";
import { stringify } from "yaml";
import { withTrueDestroys } from "../../src/decide/destroy.js";
import { decide, parseConfig } from "../../src/decide/index.js";
import { discover } from "../../src/discover/index.js";
import { buildModel } from "../../src/model/index.js";
import { boolean, crud, integer, list, object, specOf, string } from "../discover/api.js";

const HEAD = "version: 1\nspec: api.json\nprovider: { name: yard, namespace: acme, module: example.com/yard }\n";
const fileOf = (settings) =>
  parseConfig(HEAD + (typeof settings === "string" ? settings : stringify(settings)), "tfsmith.yaml");

function modelOf(operations, settings: object | string = "", given = undefined, rest = {}) {
  const spec = specOf(operations, rest);
  return buildModel(decide(spec, discover(spec), fileOf(settings), given), given);
}

/** The names in a lock from before calls were checked, which knows one resource. */
const lockWith = (id: string, key: string) => ({
  resources: { [id]: key },
  dataSources: {},
  attributes: {},
  keys: { [key]: [] },
});
const deletesOf = (model) => model.resources.flatMap((one) => one.delete?.operation ?? []);
const choice = (...values: string[]) => ({ type: "string", enum: values });

describe("a DELETE on a collection", () => {
  const note = object({ title: string, severity: string, board_id: string }, "title");
  const notes = (remove, shown = object({ id: string, ...note.properties }), sent = note) => ({
    "GET /notes": { gives: list(shown) },
    "POST /notes": { takes: sent, gives: shown },
    "DELETE /notes": remove,
  });
  const named = object({ name: string, size: integer }, "name");
  const withId = object({ id: string, ...named.properties });
  const envelope = object({ kind: string, schemaVersion: string, spec: object({ size: integer }) });

  test.each([
    ["its options", notes({ takes: object({ kind: string, schemaVersion: string }) }, envelope, envelope)],
    ["a required filter", notes({ query: { "severity!": string } })],
    ["a filter in its body", notes({ takes: object({ severity: string }, "severity") })],
    ["what the elements belong to", notes({ takes: object({ board_id: string }, "board_id") })],
    ["an optional name, where elements have ids", notes({ query: { name: string } }, withId, named)],
    ["a name that is a pattern", notes({ query: { "name!": { ...string, description: "A prefix." } } }, named, named)],
    [
      "a title, and says that it deletes all",
      notes({ summary: "Delete all that match", query: { "title!": string } }, note),
    ],
  ])("that carries only %s deletes nothing", (_, operations) => {
    const fresh = modelOf(operations);
    expect(fresh.resources).toEqual([]);
    expect(fresh.skipped).toContainEqual({
      operation: "DELETE /notes",
      reason: expect.stringContaining("many objects may share"),
    });

    const kept = modelOf(operations, "", lockWith("POST /notes", "note"));
    expect(kept.resources).toMatchObject([
      { name: "note", delete: undefined, whyNoDelete: expect.stringContaining("DELETE /notes") },
    ]);
    expect(kept.corrections).toMatchObject([
      { of: "resource", name: "note", role: "delete", operation: "DELETE /notes" },
    ]);
    expect(kept.questions.filter(({ kind }) => kind === "destroy")).toEqual([]);
  });

  const route = object({ destination: string, gateway: string }, "destination", "gateway");
  const seat = object({ user_id: string, role: choice("guest", "host") }, "user_id", "role");
  test.each([
    ["the id in its query", notes({ query: { "id!": string } })],
    ["the name that is the only key", notes({ query: { name: string } }, named, named)],
    ["all of the element", notes({ takes: route }, route, route)],
    [
      "the other end of a link",
      notes({ takes: object({ user_id: string }, "user_id") }, object({ id: string, ...seat.properties }), seat),
    ],
    ["a list of one", notes({ takes: list(string) }, string, list(string))],
  ])("that carries %s is one object's", (_, operations) => {
    expect(deletesOf(modelOf(operations))).toEqual(["DELETE /notes"]);
  });

  test("is not keyed by the API key in its query", () => {
    const call = { query: { "key!": string } };
    const operations = notes(call, object({ key: string, title: string }));
    const components = { securitySchemes: { key: { type: "apiKey", in: "query", name: "key" } } };
    expect(deletesOf(modelOf(operations))).toEqual(["DELETE /notes"]);
    expect(deletesOf(modelOf(operations, "", undefined, { components }))).toEqual([]);
  });

  test("is no singleton's, and a new project is asked what to do instead", () => {
    const tags = object({ tags: list(string) });
    const operations = {
      "GET /posts/{id}/tags": { gives: tags },
      "PUT /posts/{id}/tags": { takes: tags },
      "DELETE /posts/{id}/tags": {},
      "GET /posts/{id}/banner": { gives: object({ text: string }) },
      "PUT /posts/{id}/banner": { takes: object({ text: string }) },
      "DELETE /posts/{id}/banner": {},
    };
    const model = modelOf(operations);
    expect(deletesOf(model)).toEqual(["DELETE /posts/{id}/banner"]);
    expect(model.resources.map(({ update }) => update.length)).toEqual([1, 1]);
    expect(model.questions).toMatchObject([{ id: "destroy:singleton", resources: ["post_tags"] }]);
  });
});

test("a key is not taken from a field that only sounds like it", () => {
  const volume = object({ metadata: object({ name: string }), driverName: string }, "driverName");
  const spec = crud("/volumes", "name", volume, volume);
  expect(modelOf(spec).resources[0].attributes[0]).toMatchObject({ name: "name", wire: ["metadata", "name"] });
  const [stated] = modelOf(spec, { resources: { volume: { key: "driverName" } } }).resources;
  expect(stated.whyNoDelete).toContain("metadata.name");
});

test("an address that passes on any request is no object", () => {
  const calls = ["GET", "POST", "PUT", "PATCH", "DELETE"].map((method) => [
    `${method} /hosts/{id}/relay/{path}`,
    { gives: string },
  ]);
  expect(modelOf(Object.fromEntries(calls)).resources).toEqual([]);
});

describe("a DELETE with a value in its path", () => {
  const posts = (sent, remove, others = {}) => {
    const shown = object({ id: string, ...sent.properties });
    return { "GET /posts": { gives: list(shown) }, "POST /posts": { takes: sent, gives: shown }, ...remove, ...others };
  };
  const owned = object({ author_id: string, text: string }, "author_id");
  const bare = object({ topic: string, size: integer }, "topic");
  const listed = { gives: list(object({ id: string, ...bare.properties })) };

  test.each([
    ["is the owner of what has its own id and text", posts(owned, { "DELETE /posts/{author_id}": {} })],
    ["is said to pick all", posts(bare, { "DELETE /posts/{topic}": { summary: "Remove all posts on a topic" } })],
    ["leads to a list", posts(bare, { "DELETE /posts/{topic}": {} }, { "GET /posts/{topic}": listed })],
  ])("that %s deletes nothing", (_, operations) => {
    expect(deletesOf(modelOf(operations))).toEqual([]);
    expect(deletesOf(modelOf(operations, "", lockWith("POST /posts", "post")))).toEqual([]);
  });

  test.each([
    ["nothing speaks against", posts(bare, { "DELETE /posts/{topic}": { summary: "Remove all traces of a post" } })],
    ["a read shows to be one object's", posts(owned, crud("/posts", "author_id", owned, owned))],
  ])("that %s is one object's", (_, operations) => {
    expect(deletesOf(modelOf(operations))).toHaveLength(1);
  });

  test("takes no name for an id where no read could show the mistake", () => {
    const made = { "POST /racks": { takes: bare, gives: object({ id: string }) } };
    expect(deletesOf(modelOf({ ...made, "DELETE /racks/{id}": {} }))).toHaveLength(1);
    const named = { "POST /racks": { takes: object({ name: string }, "name"), gives: object({ name: string }) } };
    expect(modelOf({ ...named, "DELETE /racks/{id}": {} }).resources).toEqual([]);
  });
});

describe("a create's second status", () => {
  test.each([
    ["The label already exists.", 200],
    ["It has already been created", 200],
    ["An existing label was updated", 200],
    ["Created or updated", undefined],
    ["OK", undefined],
  ])("that is described as %j says that the object existed: %j", (description, existed) => {
    const operations = crud("/labels");
    const content = { "application/json": { schema: operations["GET /labels/{id}"].gives } };
    operations["POST /labels"].responses = { 200: { description, content }, 201: { description: "Made", content } };
    expect(modelOf(operations).resources[0].create[0].existed).toBe(existed);
  });
});

describe("a call that tfsmith.yaml names", () => {
  const team = object({ id: string, name: string, org_id: string });
  const operations = {
    ...crud("/teams", "id", team),
    ...crud("/orgs", "org_id", object({ org_id: string, plan: string }), object({ plan: string })),
    "POST /teams/{id}/squads": { takes: object({ name: string }), gives: team },
    "POST /teams/{id}/delete": {},
    "POST /teams/{id}/restart": { takes: object({ name: string }) },
    "PUT /teams/{id}/orgs/{org_id}": { summary: "Add an org" },
    "GET /teams/{id}/logout": { gives: team },
    "GET /zones/{zone}/records/{type}/{name}": { gives: object({ ttl: integer }) },
    "PUT /zones/{zone}/records/{type}/{name}": { takes: object({ ttl: integer }) },
    "DELETE /zones/{zone}/records/{type}": {},
  };
  const squad = { create: "POST /teams/{id}/squads" };
  const record = { create: "PUT /zones/{zone}/records/{type}/{name}", read: "GET /zones/{zone}/records/{type}/{name}" };

  test.each([
    ["delete", { ...squad, delete: "DELETE /teams/{id}" }, "only the key of the object's parent"],
    [
      "delete",
      { ...squad, read: "GET /teams/{id}", delete: "DELETE /teams/{id}" },
      "only the key of the object's parent",
    ],
    [
      "delete",
      { ...squad, kind: "singleton", delete: "POST /teams/{id}/delete" },
      "only the key of the object's parent",
    ],
    ["update", { ...squad, update: "PATCH /teams/{id}" }, "only the key of the object's parent"],
    ["fields.name.update", { ...squad, fields: { name: { update: "POST /teams/{id}/restart" } } }, "not at its path"],
    ["delete", { ...squad, delete: "DELETE /orgs/{org_id}" }, "one of the orgs"],
    ["delete", { create: "PUT /teams/{id}/orgs/{org_id}", delete: "DELETE /orgs/{org_id}" }, "lacks some"],
    [
      "delete",
      { ...record, delete: "DELETE /zones/{zone}/records/{type}" },
      "lacks some of the object's path parameters (name)",
    ],
    ["read", { ...squad, read: "GET /teams/{id}/logout" }, 'says "logout"'],
  ])("is refused with its line: %s of %j", (place, mine, cause) => {
    const attempt = () => modelOf(operations, { resources: { mine } });
    expect(attempt).toThrow(new RegExp(`^tfsmith.yaml:\\d+: resources.mine.${place}: `));
    expect(attempt).toThrow(cause);
  });

  const resources = { mine: { ...squad, delete: "DELETE /teams/{id}" } };
  const mineIn = (model) => model.resources.find(({ key }) => key === "mine");

  test("is used with allow_unkeyed", () => {
    const mine = { ...squad, delete: { operation: "DELETE /teams/{id}", allow_unkeyed: true } };
    expect(mineIn(modelOf(operations, { resources: { mine } })).delete.operation).toBe("DELETE /teams/{id}");
  });

  test("is left unused in a project that was generated with it, on every later run too", () => {
    const first = modelOf(operations, { resources }, lockWith("POST /teams/{id}/squads as mine", "mine"));
    for (const model of [first, modelOf(operations, { resources }, first.names)]) {
      expect(mineIn(model)).toMatchObject({ delete: undefined, whyNoDelete: expect.stringContaining("parent") });
      expect(model.notes).toContainEqual(expect.stringMatching(/^tfsmith.yaml:\d+: .* never called/));
    }
    const checked = modelOf(operations, { resources: { mine: squad } }).names;
    expect(() => modelOf(operations, { resources }, checked)).toThrow("allow_unkeyed");
  });

  test("is not claimed to be corrected in a declaration that is the user's", () => {
    const model = modelOf(operations, { resources: { mine: { ...resources.mine, handwritten: true } } });
    expect(model.corrections.filter(({ name }) => name === "mine")).toEqual([]);
    expect(model.notes).toContainEqual(expect.stringContaining("The declaration of mine is your own"));
  });

  test("is left unused when an extension names it", () => {
    const extended = {
      ...operations["POST /teams/{id}/squads"],
      "x-tfsmith-name": "mine",
      "x-tfsmith-delete": "DELETE /teams/{id}",
    };
    const model = modelOf({ ...operations, "POST /teams/{id}/squads": extended });
    expect(mineIn(model)).toMatchObject({ delete: undefined, whyNoDelete: expect.stringContaining("parent") });
  });
});

describe("an update at the collection", () => {
  test.each([
    ["the whole list", object({ chosen_dock_ids: list(integer) }), "Set the docks", 1],
    ["some elements", object({ docks: list(object({ id: integer })) }), "Bulk update docks", 0],
  ])("that sends %s is a singleton's only if it sets all of it", (_, takes, summary, count) => {
    const docks = {
      "GET /docks": { gives: object({ total: integer, docks: list(object({ id: integer })) }) },
      "PUT /docks": { takes, summary },
      "DELETE /docks/{id}": {},
    };
    expect(modelOf(docks).resources).toHaveLength(count);
  });

  const label = object({ name: string, color: string }, "name");
  const labels = (update) => ({
    "GET /labels": { gives: list(label) },
    "POST /labels": { takes: label, gives: label },
    "PUT /labels": update,
    "DELETE /labels": { query: { "name!": string } },
  });

  test("is dropped when it does not carry the key", () => {
    const model = modelOf(labels({ takes: object({ color: string }) }));
    expect(model.resources).toMatchObject([{ update: [], delete: { operation: "DELETE /labels" } }]);
    expect(model.corrections).toMatchObject([{ role: "update", operation: "PUT /labels" }]);
  });

  test("is dropped when it is a patch, which would leave out the unchanged key", () => {
    const { resources } = modelOf(labels({ takes: label, media: "application/merge-patch+json" }));
    expect(resources[0].update).toEqual([]);
  });

  test("never sends a new key, which would overwrite the object that has it", () => {
    const [{ update, attributes }] = modelOf(labels({ takes: label })).resources;
    expect(update).toHaveLength(1);
    expect(attributes.filter(({ is }) => is.has("Immutable")).map(({ name }) => name)).toEqual(["name"]);
  });

  test("sends an id that its body does not require", () => {
    const { "PATCH /rules/{id}": _, ...rules } = crud("/rules");
    const model = modelOf({ ...rules, "PUT /rules": { takes: object({ id: integer, name: string, color: string }) } });
    expect(model.resources[0].update).toHaveLength(1);
    expect(model.resources[0].attributes.find(({ name }) => name === "id").is).toContain("Echoed");
  });
});

describe("an item's PUT", () => {
  const pet = object({ name: string, age: integer });
  const typed = object({ kind: string, ...pet.properties });
  const pets = {
    "POST /pets": { takes: pet },
    "GET /pets/{tag}": { gives: pet },
    "PUT /pets/{tag}": { takes: pet, summary: "Replace a pet" },
    "DELETE /pets/{tag}": {},
  };
  const { "DELETE /pets/{tag}": _, ...undeletable } = pets;
  const unkeyed = (operations) => ({
    ...operations,
    "POST /pets": { takes: object({ litter: integer }), gives: object({ queued: boolean }) },
  });

  test.each([
    ["an object", pets],
    ["a link", { ...pets, "PUT /pets/{tag}": { summary: "Update a pet" } }],
    ["a singleton", undeletable],
  ])("beside a POST is not the create of %s", (_, given) => {
    const fresh = modelOf(unkeyed(given));
    expect(fresh.resources).toEqual([]);
    expect(fresh.dataSources.map(({ read }) => read.operation)).toEqual(["GET /pets/{tag}"]);

    const kept = modelOf(unkeyed(given), "", lockWith("PUT /pets/{tag}", "pet"));
    expect(kept.resources).toMatchObject([{ whyNoCreate: expect.stringContaining("POST /pets"), delete: undefined }]);
    expect(kept.dataSources).toEqual([]);
  });

  test.each(["id", "by-id", "uuid"])("with no body, at /pets/%s/{id}, leaves the pets to their POST", (word) => {
    const shown = object({ id: string, ...pet.properties });
    const item = `/pets/${word}/{id}`;
    const { resources } = modelOf({
      "POST /pets": { takes: pet, gives: shown },
      "GET /pets": { gives: list(shown) },
      [`GET ${item}`]: { gives: shown },
      [`PUT ${item}`]: {},
      [`DELETE ${item}`]: {},
    });
    expect(resources).toMatchObject([
      {
        finding: { kind: "owned" },
        operations: { creates: ["POST /pets"], read: `GET ${item}`, delete: `DELETE ${item}` },
      },
    ]);
  });

  test("with no body, at /pets/id/{id}, makes no link where the spec describes no answer", () => {
    const { resources } = modelOf({
      "POST /pets": { takes: pet },
      "GET /pets/id/{id}": {},
      "PUT /pets/id/{id}": {},
      "DELETE /pets/id/{id}": {},
    });
    expect(resources.map((one) => one.operations.creates)).toEqual([["POST /pets"]]);
  });

  test.each([
    [
      "its DELETE takes options",
      {
        ...pets,
        "POST /pets": undefined,
        "PUT /pets/{tag}": { takes: typed },
        "GET /pets/{tag}": { gives: typed },
        "DELETE /pets/{tag}": { takes: object({ kind: string }) },
      },
      "",
    ],
    ["there is no POST", { ...pets, "POST /pets": undefined }, ""],
    [
      "the POST searches",
      {
        ...pets,
        "POST /pets": { takes: object({ q: string }), gives: object({ hits: integer }), summary: "Search pets" },
      },
      "",
    ],
    ["the file says so", unkeyed(pets), { resources: { pet: { create: "PUT /pets/{tag}" } } }],
  ])("is the create when %s", (_, operations, settings) => {
    const { resources } = modelOf(JSON.parse(JSON.stringify(operations)), settings);
    expect(resources).toMatchObject([{ operations: { creates: ["PUT /pets/{tag}"], delete: "DELETE /pets/{tag}" } }]);
    expect(resources[0].whyNoCreate).toBeUndefined();
  });
});

describe("a GET", () => {
  const gives = object({ count: integer, note: string });
  const isRead = (path, words) => modelOf({ [`GET ${path}`]: { gives, ...words } }).dataSources.length > 0;

  test.each([
    ["/cache/purge", {}],
    ["/logout", { summary: "Get logout", operationId: "getLogout" }],
    ["/vms/{id}/restart", { summary: "Returns the machine" }],
    ["/vms/{id}:stop", {}],
    ["/send/sms", {}],
    ["/delete/{id}", {}],
    ["/api/deleteUser.json", {}],
    ["/api?action=remove", {}],
    ["/mails/{id}", { operationId: "sendMail" }],
    ["/mails/{id}", { operationId: "Mails_Delete" }],
    ["/mails/{id}", { operationId: "GET_DeleteMail" }],
    ["/mails/{id}", { operationId: "getAndDeleteMail" }],
    ["/mails/{id}", { summary: "Deletes a mail", operationId: "getMail" }],
    ["/mails/next", { summary: "Fetch the next mail and remove it" }],
    ["/session/end", { summary: "Log out" }],
    ["/session/end", { summary: "User logout" }],
    ["/session/end", { summary: "Log the user out" }],
    ["/builds/now", { description: "This endpoint triggers a build. It may be slow." }],
    ["/account/key", { summary: "Generate a new API key" }],
  ])("%s with %j acts", (path, words) => expect(isRead(path, words)).toBe(false));

  test.each([
    ["/deleted-items", {}],
    ["/senders", { summary: "List senders" }],
    ["/vms/{id}/restart-policy", {}],
    ["/vms/{id}/restart", { summary: "Get the restart policy" }],
    ["/vms/{id}/restart/status", {}],
    ["/transfers/{id}", { summary: "Transfer details" }],
    ["/transfer/{id}", { operationId: "getTransfer" }],
    ["/runs", { summary: "Runs of a workflow" }],
    ["/things", { operationId: "listThingsToDelete" }],
    ["/search", { summary: "Run a query" }],
  ])("%s with %j reads", (path, words) => expect(isRead(path, words)).toBe(true));

  test("that acts is no read, list or credential check", () => {
    const operations = {
      ...crud("/mails"),
      "GET /mails": { ...crud("/mails")["GET /mails"], summary: "Flush the queue" },
      "GET /mails/{id}": { ...crud("/mails")["GET /mails/{id}"], summary: "Send a mail" },
      "GET /me": { gives, summary: "Sign out" },
      "GET /regions": { gives: list(gives) },
    };
    const secured = {
      security: [{ key: [] }],
      components: { securitySchemes: { key: { type: "http", scheme: "bearer" } } },
    };
    const model = modelOf(operations, { data_sources: { mails: { name: "queue" } } }, undefined, secured);
    expect(model.resources).toMatchObject([{ read: undefined, lists: [] }]);
    expect(model.check.operation).toBe("GET /regions");
    expect(model.corrections.map(({ of, name, role }) => `${of} ${name} ${role}`).sort()).toEqual([
      "data source me read",
      "data source queue read",
      "provider  check",
      "resource mail list",
      "resource mail read",
    ]);
    const stated = HEAD.replace(" }", ", credential_check: GET /me }");
    const spec = specOf(operations);
    expect(() => buildModel(decide(spec, discover(spec), parseConfig(stated, "tfsmith.yaml")))).toThrow(
      /tfsmith.yaml:3: provider.credential_check: GET \/me seems to have side effects/,
    );
  });

  test("that acts polls no job", () => {
    const job = object({ id: string, status: choice("running", "done") });
    const jobOf = (words) =>
      modelOf({ ...crud("/disks"), "DELETE /disks/{id}": { gives: job }, "GET /jobs/{id}": { gives: job, ...words } })
        .resources[0].delete.job;
    expect(jobOf({})).toMatchObject({ poll: "/jobs/{id}" });
    expect(jobOf({ summary: "Cancel a job" })).toBeUndefined();
  });
});

describe("an ephemeral resource", () => {
  const gives = object({ secret: string, label: string });
  const expiring = object({ token: string, expires_at: string });
  const opened = (operations) => modelOf(operations).ephemerals.map(({ finding }) => finding.id);

  test.each([
    [{ "POST /apps/{id}/secret": { gives } }],
    [{ "POST /apps/{id}/credentials": { gives, summary: "Create credentials" } }],
    [{ "POST /apps/{id}/token": { gives: expiring, summary: "Generate a new token" } }],
    [
      {
        "POST /apps/{id}/tokens": { gives: expiring, description: "Issues one. This invalidates the previous token." },
      },
    ],
  ])("is not %j", (operations) => expect(opened(operations)).toEqual([]));

  test("is not an object's one secret, though it can be revoked", () => {
    const takes = object({ label: string });
    const model = modelOf({
      "POST /apps/{id}/secret": { takes, gives },
      "GET /apps/{id}/secret": { gives },
      "DELETE /apps/{id}/secret": {},
    });
    expect(model.resources).toHaveLength(1);
    expect(model.ephemerals).toEqual([]);
    expect(model.corrections).toMatchObject([{ of: "ephemeral resource", name: "app_secret" }]);
  });

  test.each([
    [{ "GET /apps/{id}/secret": { gives } }],
    [{ "POST /apps/{id}/tokens": { gives: expiring } }],
    [{ "POST /oauth/token": { gives: object({ access_token: string }) } }],
    [{ "POST /apps/{id}/listKeys": { gives } }],
  ])("is %j", (operations) => expect(opened(operations)).toEqual(Object.keys(operations)));
});

describe("a delete that kinds share", () => {
  const kind = (path, own) => {
    const shape = object({ name: string, [own]: string }, "name");
    return {
      [`POST ${path}`]: { takes: shape },
      [`GET ${path}/{name}`]: { gives: shape },
      [`PUT ${path}/{name}`]: { takes: shape },
    };
  };
  const stores = {
    ...kind("/stores/disk", "folder"),
    ...kind("/stores/cloud/cold", "bucket"),
    "DELETE /stores/{storeName}": {},
  };

  test.each(["", { resources: { disk: { update: false } } }])("is each kind's, with the settings %j", (settings) => {
    expect(modelOf(stores, settings).resources.map((one) => one.delete.path)).toEqual([
      "/stores/{name}",
      "/stores/{name}",
    ]);
  });

  test("is not that of another collection below the same path", () => {
    const model = modelOf({
      ...crud("/users", "name"),
      ...kind("/users/invitations", "email"),
      ...kind("/users/pending", "code"),
    });
    expect(deletesOf(model)).toEqual(["DELETE /users/{name}"]);
  });

  const put = (path, shape, summary = undefined) => ({
    [`PUT ${path}/{name}`]: { takes: shape, summary },
    [`GET ${path}/{name}`]: { gives: shape },
  });
  const store = (own) => object({ name: string, online: boolean, [own]: string });

  test.each([
    ["say that they create", object({ folder: string }), object({ bucket: string }), "Create or update a store"],
    ["are alike", store("folder"), store("bucket"), undefined],
  ])("is that of kinds which are put under a name and %s", (_, disk, cloud, summary) => {
    const kinds = { ...put("/stores/disk", disk, summary), ...put("/stores/cloud", cloud, summary) };
    const { resources } = modelOf({ ...kinds, "DELETE /stores/{name}": {} });
    const each = { finding: { kind: "owned" }, delete: { path: "/stores/{name}" } };
    expect(
      resources.map(({ finding: { kind }, delete: remove }) => ({ finding: { kind }, delete: remove })),
    ).toMatchObject([each, each]);
  });

  test("is not that of one object's parts", () => {
    const parts = {
      ...put("/users/avatar", object({ url: string })),
      ...put("/users/quota", object({ bytes: integer })),
    };
    expect(deletesOf(modelOf({ ...parts, "DELETE /users/{name}": {} }))).toEqual([]);
  });

  test("is not one by another key", () => {
    const { "DELETE /stores/{storeName}": _, ...rest } = stores;
    expect(deletesOf(modelOf({ ...rest, "DELETE /stores/{id}": {} }))).toEqual([]);
  });

  test("takes the place of an assumed answer", () => {
    const settings = "resources:\n  disk:\n    on_destroy: forget # assumed\n";
    const model = modelOf(stores, settings);
    expect(deletesOf(model)).toHaveLength(2);
    expect(withTrueDestroys(fileOf(settings), model.resources)).toBe(HEAD);
  });
});

describe("an object with no delete", () => {
  const { "DELETE /grants/{id}": _, ...grants } = crud("/grants");
  const operations = {
    ...grants,
    "GET /motto": { gives: object({ text: string }) },
    "PUT /motto": { takes: object({ text: string }) },
  };
  const answers = (mark) =>
    `resources:\n  grant:\n    on_destroy: forget${mark}\n  motto:\n    on_destroy: forget${mark}\n`;

  test("is not recommended to be forgotten, unless it is a singleton", () => {
    expect(modelOf(operations).questions.map(({ id, recommended }) => [id, recommended])).toEqual([
      ["destroy:owned", "refuse"],
      ["destroy:singleton", "forget"],
    ]);
  });

  test("is not forgotten on an assumed answer, which is corrected", () => {
    const model = modelOf(operations, answers(" # assumed"));
    expect(model.resources.map(({ onDestroy }) => onDestroy)).toEqual([undefined, "Forget"]);
    expect(model.questions).toEqual([]);
    expect(model.corrections).toMatchObject([{ name: "grant", role: "destroy" }]);
    expect(withTrueDestroys(fileOf(answers(" # assumed")), model.resources)).toBe(
      HEAD + answers(" # assumed").replace("forget", "refuse"),
    );
  });

  test("is forgotten on the user's own", () => {
    const model = modelOf(operations, answers(""));
    expect(model.resources.map(({ onDestroy }) => onDestroy)).toEqual(["Forget", "Forget"]);
    expect(model.corrections).toEqual([]);
  });
});

describe("a list", () => {
  const crate = object({ id: string, name: string, size: integer });
  const searched = (query, gives = list(crate), remove = {}, settings: object | string = "") =>
    modelOf(
      {
        "GET /crates": { gives, query },
        "POST /crates": { takes: object({ name: string }), gives: crate },
        "DELETE /crates/{id}": remove,
      },
      settings,
    );
  const queryOf = ({ resources: [{ read }] }) => read.params.map(({ name, value }) => `${name}=${value}`).join("&");

  test.each([
    [{ state: { ...choice("open", "closed", "all"), default: "open" } }, "state=all"],
    [{ "state!": { ...choice("open", "ALL"), default: "open" } }, "state=ALL"],
    [{ status: { ...list(choice("up", "down", "deleted")), default: ["up"] } }, "status=up&status=down"],
    [{ include_archived: boolean, showHidden: boolean }, "include_archived=true&showHidden=true"],
    [{ active_only: { ...boolean, default: true } }, "active_only=false"],
    [{ archived: boolean, include_deleted: boolean, include_inherited: boolean, fields: choice("some", "all") }, ""],
    [{ state: choice("live", "deleted", "all") }, ""],
  ])("that is searched with %j asks for %j", (query, expected) => {
    expect(queryOf(searched(query)).split("&").sort().join("&")).toBe(expected.split("&").sort().join("&"));
  });

  test("does not leave a required limit at its default", () => {
    const model = searched({ "limit!": { ...integer, default: 20, maximum: 200 } });
    expect(queryOf(model)).toBe("");
    expect(model.resources[0].read.paging).toMatchObject({ sizeParam: "limit", size: 200 });
  });

  test("does not ask for what its delete leaves behind, nor overrule the file", () => {
    expect(queryOf(searched({ include_archived: boolean }, undefined, { summary: "Archive a crate" }))).toBe("");
    const resources = { crate: { read: { query: { state: "open" } } } };
    expect(queryOf(searched({ state: choice("open", "all") }, undefined, {}, { resources }))).toBe("state=open");
  });

  test.each([
    [
      { limit: { ...integer, maximum: 5000 } },
      { total: integer },
      { sizeParam: "limit", size: 5000, total: ["total"] },
    ],
    [
      { max_results: { ...integer, description: "Up to 250." } },
      {},
      { sizeParam: "max_results", size: 250, total: undefined },
    ],
    [{}, { total_crates: integer }, { total: ["total_crates"] }],
    [{}, { num_results: integer }, { total: ["num_results"] }],
    [{ limit: integer }, { total: integer, currency: string }, { total: undefined }],
    [{ size: integer }, { meta: object({ count: integer }) }, { sizeParam: undefined, total: ["meta", "count"] }],
  ])("with no pages and %j asks for all that it can", (query, beside, expected) => {
    const { resources, dataSources } = searched(query, object({ items: list(crate), ...beside }));
    for (const { read } of [resources[0], dataSources[0]])
      expect(read.paging).toMatchObject({ by: "Single", ...expected });
    expect(dataSources[0].arguments.map(({ name }) => name)).toEqual(Object.keys(query));
  });

  test.each([
    ["summaries", object({ id: integer }), "", 1],
    ["untyped elements", { type: "object" }, "", 1],
    ["no data source", object({ id: integer }), { data_sources: { site_bins: { exclude: true } } }, 1],
    ["elements without the key", object({ when: string }), "", 0],
  ])("with %s is the resource's as often as it can serve", (_, element, settings, count) => {
    const lists = { "GET /sites/{siteId}/bins": { gives: list(element), query: { state: choice("full", "all") } } };
    const { "GET /sites/{site}/bins": __, ...bins } = crud("/sites/{site}/bins");
    const call = { path: "/sites/{site}/bins", params: [{ name: "state", value: "all" }] };
    expect(modelOf({ ...bins, ...lists }, settings).resources[0].lists).toMatchObject(Array(count).fill(call));
  });
});

describe("a singleton's DELETE", () => {
  const fields = object({ language: string });
  const at = (path, summary = undefined) => ({
    [`GET ${path}`]: { gives: fields },
    [`PUT ${path}`]: { takes: fields, gives: fields },
    [`DELETE ${path}`]: { summary, status: 204 },
  });

  test.each([["/v1/self"], ["/api/user/info"], ["/tenant", "Delete the current organization"]])(
    "at %s could close the caller's account, and is not used",
    (path, summary) => {
      expect(modelOf(at(path, summary)).resources).toMatchObject([
        { delete: undefined, whyNoDelete: expect.stringContaining("could close the account") },
      ]);
    },
  );

  test.each([["/me/locale", "Delete the user's locale"], ["/teams/{team}/profile"]])(
    "at %s is used",
    (path, summary) => {
      expect(deletesOf(modelOf(at(path, summary)))).toEqual([`DELETE ${path}`]);
    },
  );
});
