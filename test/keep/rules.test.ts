// A project is released, a rule then gives another answer for the same spec, and the project is regenerated.
import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, describe, expect, test, vi } from "vitest";
import { parse, stringify } from "yaml";
import { diff, explain, generate, init, release } from "../../src/index.js";
import { diffText } from "../../src/report/changes.js";
import { lockText, readLock } from "../../src/write/index.js";
import { collection, document, find, integer, list, object, operation, ref, string, summary } from "../model/specs.js";
import { scratchFolder } from "../support/scratch.js";

/** From a rule's name to what stands in for it. That is given the real rule first. */
const { rules, replaceable } = vi.hoisted(() => {
  const rules = {};
  const replaceable = async (original) => {
    const module = await original();
    const wrap = (name, real) => (rules[name] ? rules[name].bind(null, real) : real);
    const entries = Object.entries(module).map(([name, real]) => [
      name,
      typeof real === "function" ? (...args) => wrap(name, real)(...args) : real,
    ]);
    return Object.fromEntries(entries);
  };
  return { rules, replaceable };
});
vi.mock("../../src/discover/index.js", replaceable);
vi.mock("../../src/discover/bodies/envelopes.js", replaceable);
vi.mock("../../src/discover/hazards/addressing.js", replaceable);
vi.mock("../../src/discover/keys/keys.js", replaceable);
vi.mock("../../src/discover/rules/updates.js", replaceable);
vi.mock("../../src/discover/setters/choose.js", replaceable);
vi.mock("../../src/discover/status.js", replaceable);
vi.mock("../../src/model/rules/collections.js", replaceable);
vi.mock("../../src/model/rules/immutable.js", replaceable);
vi.mock("../../src/model/rules/inputs.js", replaceable);
vi.mock("../../src/model/rules/json-api.js", replaceable);
vi.mock("../../src/model/rules/natural-keys.js", replaceable);
vi.mock("../../src/model/rules/outputs.js", replaceable);
vi.mock("../../src/model/rules/refusals.js", replaceable);
vi.mock("../../src/model/rules/secrets.js", replaceable);
vi.mock("../../src/model/schemas/fields.js", replaceable);
vi.mock("../../src/model/schemas/scalars.js", replaceable);
afterEach(() => {
  for (const name of Object.keys(rules)) delete rules[name];
});

function shop(more = {}) {
  const fields = {
    title: string,
    size: { ...integer, description: "Its size." },
    tags: list(string),
    labels: { type: "object", additionalProperties: string },
    password: string,
    parts: list(object({ name: string, weight: integer })),
    ...more,
  };
  const status = { type: "string", enum: ["creating", "ready", "failed"] };
  const widget = object({ id: string, uuid: string, colour: string, updated_at: string, status, ...fields });
  const [create, update] = [object({ ...fields, colour: string }, ["password"]), object(fields)];
  const read = object({ widget });
  const paths = collection("/widgets", { create, update, read });
  paths["/widgets"].get = operation(undefined, object({ widgets: list(widget) }));
  paths["/widgets/{id}"].put = operation(update, read);
  paths["/widgets/{id}/change_colour"] = { post: operation(object({ colour: string }, ["colour"])) };
  paths["/stock"] = { get: operation(undefined, object({ data: object({ shelves: integer, size: integer }) })) };
  const gear = object({ id: string, teeth: integer });
  return document({ ...paths, ...collection("/gears", { create: object({ teeth: integer }), read: gear }) });
}

async function project({ isReleased = true, settings = undefined, spec = shop() } = {}) {
  const root = scratchFolder("keep");
  const dir = join(root, "provider");
  const setSpec = (spec) => writeFileSync(join(root, "shop.json"), JSON.stringify(spec));
  const config = join(dir, "tfsmith.yaml");
  const set = (settings, key = "widget") => {
    const { resources, ...rest } = parse(readFileSync(config, "utf8"));
    writeFileSync(config, stringify({ ...rest, resources: { ...resources, [key]: settings } }));
  };
  const regenerate = (options = {}) => generate({ dir, build: false, ...options });
  setSpec(spec);
  await init({ spec: join(root, "shop.json"), out: dir, name: "shop", yes: true, build: false });
  writeFileSync(
    config,
    readFileSync(config, "utf8")
      .replace(/^spec: .*/m, "spec: ../shop.json")
      .replace(/^reads: .*/m, "reads: all"),
  );
  if (settings) set(settings);
  await regenerate();
  if (isReleased) await release({ dir });
  const folder = join(dir, "internal/provider");
  const declarations = () =>
    readdirSync(folder)
      .filter((file) => file.endsWith("_gen.go"))
      .map((file) => readFileSync(join(folder, file), "utf8"))
      .join("");
  const offers = async () => (await diff({ dir })).improvements.map(({ id, bump }) => `${id} ${bump}`);
  /** Makes the release one that an earlier tfsmith, with other rules, could have made. */
  const alterRelease = (alter) => {
    const lock = readLock(dir);
    const { resources, dataSources } = lock.release.schema;
    alter(Object.fromEntries([...resources, ...dataSources].map((one) => [one.key, one])));
    writeFileSync(join(dir, "tfsmith.lock.json"), lockText(lock));
  };
  const widgetNow = async () => (await regenerate()).model.resources.find(({ key }) => key === "widget");
  return { dir, setSpec, set, regenerate, declarations, offers, alterRelease, widgetNow };
}

const guess = (value) => ({ rule: "new-rule", value, confidence: "guess", evidence: "of a new idea" });
const ORDERS_TAGS = { listOrder: (real, name, schema) => (name === "tags" ? guess("ordered") : real(name, schema)) };
const FREEZES_SIZE = { saysImmutable: (_, { name, update }) => (name === "size" && update ? guess(true) : undefined) };
const NO_SIZE = { matchFields: (real, sides) => real(sides).filter(({ name }) => name !== "size") };
const NO_NUMBERS = { scalarType: (real, schema) => (schema.description ? { type: "String" } : real(schema)) };
const PREFERS_PUT = {
  chooseUpdate: (real, candidates, object) =>
    real(
      candidates.filter((one) => one?.method !== "PATCH"),
      object,
    ),
};

/** What is on offer, and the rules that give it. */
const CHANGES = [
  [["widget.tags patch"], ORDERS_TAGS],
  [["widget.size major"], FREEZES_SIZE],
  [["widget.size major", "widgets.items.size major"], NO_NUMBERS],
  [["stock.size major", "widget.size major", "widgets.items.size major"], NO_SIZE],
  [
    ["widget.uuid patch", "widgets.items.uuid patch"],
    { volatileOutput: (real, name, schema) => (name === "uuid" ? guess(true) : real(name, schema)) },
  ],
  [["gear.teeth patch"], { doubtedCall: () => ({ ...guess("refuse"), way: "" }) }],
  [["widget.parts patch"], { listKey: () => undefined }],
  [["widget.labels major"], { sharedMap: () => undefined }],
  [["widget.password major", "widgets.items.password minor"], { secretField: () => undefined }],
  [
    ["widget.title major"],
    { serverSet: (real, field, root) => (field.name === "title" ? guess(true) : real(field, root)) },
  ],
  [["widget patch"], PREFERS_PUT],
  [["widget major"], { chooseUpdate: () => ({ otherUpdates: [] }) }],
  [["widget major"], { fieldUpdatesOf: () => ({ fieldUpdates: [], doubted: [], others: [] }) }],
  [["widget patch"], { statusOf: () => undefined }],
  [
    ["widget major"],
    {
      keyCandidates: (real, wanted, object) =>
        real(wanted, object)
          .map((one) => (one.place[0] === "uuid" ? { ...one, score: 200 } : one))
          .sort((a, b) => b.score - a.score),
    },
  ],
  [
    ["stock major"],
    {
      objectIn: (real, operation, like) =>
        operation?.path === "/stock"
          ? { place: [], schema: operation.responses[0].content.schema }
          : real(operation, like),
    },
  ],
].map(([offers, changed]) => [Object.keys(changed).join(), offers, changed]);

test.each(CHANGES)("when %s changes, a release stays as it is, and offers %j", async (_, expected, changed) => {
  const { dir, regenerate, declarations, offers } = await project();
  const released = declarations();
  Object.assign(rules, changed);
  const wanted = (await project({ isReleased: false })).declarations();
  expect(wanted).not.toBe(released);

  await regenerate();
  expect(declarations()).toBe(released);
  expect(await diff({ dir })).toMatchObject({ changes: [] });
  expect(await offers()).toEqual(expected);

  const isMajor = expected.some((one) => one.endsWith("major"));
  if (isMajor) await expect(regenerate({ improve: true })).rejects.toThrow(/Take only the improvements/);
  await regenerate({ improve: true, allowBreaking: isMajor });
  // Only the released one has older state to upgrade.
  const linesOf = (code) =>
    code
      .replace(/\tUpgrades: .*?\n\t\},/s, "")
      .replace(/ +/g, " ")
      .split(/\n+/);
  expect(linesOf(declarations())).toEqual(linesOf(wanted));
  expect(await diff({ dir })).toMatchObject({ bump: isMajor ? "major" : "patch", improvements: [] });
  expect((await regenerate({ check: true })).changes).toEqual([]);
});

test("one improvement is taken alone, and the others stay on offer through later releases", async () => {
  const { dir, regenerate, declarations, offers } = await project();
  Object.assign(rules, ORDERS_TAGS, FREEZES_SIZE, PREFERS_PUT);
  expect(diffText(await diff({ dir }))).toMatch(/widget\.size \(major\)\s+- Resource shop_widget: size now replaces/);
  await expect(regenerate({ improve: ["widget.tag"] })).rejects.toThrow('Did you mean "widget.tags"?');

  await regenerate({ improve: ["widget"] });
  expect(declarations()).toContain('"PUT"');
  expect(await offers()).toEqual(["widget.size major", "widget.tags patch"]);
  await regenerate({ improve: ["*.tags"] });
  expect(await release({ dir })).toMatchObject({ recorded: "0.1.1" });
  expect(await offers()).toEqual(["widget.size major"]);

  const { resources } = await explain({ dir });
  expect(resources.find(({ name }) => name === "widget").decisions).toContainEqual(
    expect.objectContaining({
      setting: "immutable",
      value: false,
      by: "release",
      improve: "widget.size",
      inferred: expect.objectContaining(guess(true)),
    }),
  );
});

describe("when the spec changes too", () => {
  test("what it states is followed, and a guess is still held back", async () => {
    const { dir, setSpec, regenerate, offers } = await project();
    Object.assign(rules, ORDERS_TAGS);
    setSpec(shop({ note: string, title: { ...string, default: "New" } }));
    await regenerate({ allowBreaking: true });
    const changed = (await diff({ dir })).changes.map(({ attribute }) => attribute);
    expect(changed.sort()).toEqual(["items.note", "note", "title"]);
    expect(await offers()).toEqual(["widget.tags patch"]);
  });

  test("a new reading that was on offer before stays on offer, until its field leaves", async () => {
    const { dir, setSpec, regenerate, offers } = await project();
    Object.assign(rules, NO_SIZE);
    await regenerate();
    setSpec(shop({ note: string }));
    await regenerate();
    expect(await offers()).toContain("widget.size major");
    setSpec(shop({ size: undefined }));
    expect((await diff({ dir })).changes[0]).toMatchObject({ kind: "removed", attribute: "size" });
  });

  test("a call stays for as long as the spec has it", async () => {
    const { dir, setSpec, offers } = await project();
    Object.assign(rules, PREFERS_PUT);
    const spec = shop({ note: string });
    setSpec(spec);
    expect(await offers()).toEqual(["widget patch"]);
    delete spec.paths["/widgets/{id}"].patch;
    setSpec(spec);
    expect(await offers()).toEqual([]);
    expect(diffText(await diff({ dir }))).toMatch(/PUT \/widgets/);
  });

  test("a link follows the key that it leads to", async () => {
    const named = { create: object({ name: string }), read: object({ id: string, name: string }) };
    const spec = document({ ...collection("/racks", named), ...collection("/racks/{rack_id}/bins", named) });
    const { set, regenerate, offers } = await project({ spec });
    set({ key: "name" }, "rack");
    const { model } = await regenerate({ allowBreaking: true });
    const bin = model.resources.find(({ key }) => key.endsWith("bin"));
    expect(find(bin, "rack_id").refers).toEqual({ resource: "rack", attribute: "name" });
    expect(await offers()).toEqual([]);
  });

  test("a guess that is held back does not decide which call sends a field", async () => {
    const { setSpec, widgetNow, offers } = await project();
    Object.assign(rules, ORDERS_TAGS);
    const spec = shop();
    spec.paths["/widgets/{id}/change_colour"] = { post: operation(object({ colour: string, tags: list(string) })) };
    const withoutTags = shop({ tags: undefined }).paths["/widgets/{id}"];
    for (const method of ["patch", "put"]) spec.paths["/widgets/{id}"][method] = withoutTags[method];
    setSpec(spec);
    expect((await widgetNow()).update.at(-1).only).toEqual(["colour", "tags"]);
    expect(await offers()).toEqual(["widget.tags patch"]);
  });

  test("a job is no longer waited for once its poll has gone, although the call that starts it is the same", async () => {
    const withJob = (hasPoll) => {
      const spec = shop();
      const job = object({ id: string, status: { type: "string", enum: ["running", "done"] }, error: string });
      spec.paths["/widgets/{id}"].delete = operation(undefined, object({ job }));
      if (hasPoll) spec.paths["/jobs/{id}"] = { get: operation(undefined, job) };
      return spec;
    };
    const { dir, setSpec, widgetNow, offers } = await project({ spec: withJob(true) });
    expect((await widgetNow()).delete.job.poll).toBe("/jobs/{id}");
    setSpec(withJob(false));
    expect(await offers()).toEqual([]);
    expect((await diff({ dir })).changes.map(({ text }) => text).join()).toContain("/jobs/");
  });
});

test("a setting wins over the release, and to delete one has its effect", async () => {
  const fields = { parts: { collection: "ordered" }, size: { exclude: true } };
  const { dir, set, regenerate, offers } = await project({ settings: { fields } });
  Object.assign(rules, ORDERS_TAGS, PREFERS_PUT);
  set({ update: "PUT /widgets/{id}", fields: { tags: { collection: "ordered" } } });
  const { model } = await regenerate();
  expect(model.notes.join()).not.toContain("redundant");
  expect(await offers()).toEqual([]);
  const changed = (await diff({ dir })).changes.map(({ attribute, kind }) => attribute ?? kind);
  expect(changed.sort()).toEqual(["items.size", "parts", "size", "tags", "update"]);
});

test("a setting that has not changed lets nothing else through", async () => {
  const { offers } = await project({ settings: { fields: { size: { required: true } } } });
  Object.assign(rules, NO_NUMBERS);
  expect(await offers()).toContain("widget.size major");
});

test("an attribute that is renamed takes its new name, and keeps what was held back", async () => {
  const { set, regenerate, widgetNow, offers } = await project();
  Object.assign(rules, NO_NUMBERS);
  await regenerate();
  set({ fields: { size: { name: "bulk", renamed_from: "size" } } });
  await regenerate({ allowBreaking: true });
  expect(find(await widgetNow(), "bulk").type).toBe("Integer");
  expect(await offers()).toContain("widget.bulk major");
});

test("a request is made as it was released, in all that no setting states", async () => {
  const { dir, alterRelease, widgetNow, regenerate, offers } = await project();
  const released = { contentType: "application/vnd.shop+json", ifMatch: true };
  alterRelease(({ widget }) => Object.assign(widget.update[0], released));
  expect((await widgetNow()).update[0]).toMatchObject(released);
  expect(await diff({ dir })).toMatchObject({ changes: [] });
  expect(await offers()).toEqual(["widget patch"]);
  await regenerate({ improve: true });
  expect((await widgetNow()).update[0].ifMatch).toBeUndefined();
});

test.each([
  ["a constant", string, { value: "eu" }],
  ["an attribute", { ...string, default: "eu" }, { from: "zone" }],
])("a parameter that was released as %s is sent so, and once", async (_, schema, source) => {
  const spec = shop();
  spec.paths["/widgets"].post.parameters = [{ name: "zone", in: "query", required: true, schema }];
  const { alterRelease, widgetNow } = await project({ spec });
  const param = { in: "Query", name: "zone", ...source };
  alterRelease(({ widget }) => {
    const zone = { ...find(widget, "colour"), id: "?query:zone", name: "zone", is: new Set(["Required", "URLOnly"]) };
    widget.attributes = source.from
      ? [...widget.attributes, zone]
      : widget.attributes.filter((one) => one.name !== "zone");
    widget.create[0].params = [param];
  });
  expect((await widgetNow()).create[0].params).toEqual([param]);
});

test("a secret that is newly found is hidden in an attribute that keeps another form", async () => {
  const { alterRelease, regenerate } = await project();
  alterRelease(({ widget, widgets }) => {
    Object.assign(find(widget, "parts"), { type: "JSON", elem: undefined, key: undefined });
    Object.assign(widgets, { of: undefined, attributes: [{ ...find(widget, "title"), is: new Set(["Output"]) }] });
  });
  rules.secretField = (real, suspect) => (["title", "weight"].includes(suspect.name) ? guess(true) : real(suspect));
  const { resources, dataSources } = (await regenerate()).model;
  const named = (key) => [...resources, ...dataSources].find((one) => one.key === key);
  expect(summary(named("widget"), "parts")).toMatch(/^JSON .*Sensitive/);
  expect(summary(named("widgets"), "title")).toBe("String Output Sensitive");
});

test("a secret that is newly found is never held back", async () => {
  const { dir, regenerate, declarations, offers } = await project();
  rules.secretField = (real, suspect) => (suspect.name === "title" ? guess(true) : real(suspect));
  await regenerate();
  expect(declarations()).toMatch(/Name: "title",.*api\.Sensitive/);
  expect(declarations()).toContain("title_wo");
  // The title no longer finds the object, and the uuid that was released beside it still does.
  expect(declarations()).toMatch(/By: +\[\]string\{"uuid"\}/);
  expect(await offers()).toEqual(["widget.lookup major"]);
  expect((await diff({ dir })).changes).toContainEqual(
    expect.objectContaining({ attribute: "title", safety: "correction" }),
  );
});

test("a released call that turns out to be harmful gives way to a safe one, unasked", async () => {
  const { dir, regenerate, declarations, offers } = await project();
  Object.assign(rules, PREFERS_PUT);
  rules.whyUnkeyed = (real, spec, object, write) =>
    write.step.operation.method === "PATCH" ? "It changes every widget." : real(spec, object, write);
  await regenerate();
  expect(declarations()).not.toContain('"PATCH"');
  expect(await offers()).toEqual([]);
  const text = expect.stringMatching(/no longer updated by `PATCH.* changes every widget.* now uses `PUT/);
  expect((await diff({ dir })).changes).toContainEqual(expect.objectContaining({ safety: "correction", text }));
});

test("a project of lock format 1 keeps an object by the calls in its files", async () => {
  const dir = scratchFolder("earlier");
  cpSync(new URL("../compare/specs/earlier", import.meta.url), dir, { recursive: true });
  const lock = join(dir, "tfsmith.lock.json");
  writeFileSync(lock, JSON.stringify({ ...JSON.parse(readFileSync(lock, "utf8")), release: undefined }));
  const operations = async () => {
    const { model } = await generate({ dir, check: true });
    return model.resources.find(({ name }) => name === "member")?.operations;
  };
  const found = await operations();
  expect(found).toMatchObject({ delete: "DELETE /members/{id}" });
  rules.discover = (real, spec) => ({
    ...real(spec),
    objects: real(spec).objects.filter(({ name }) => name !== "member"),
  });
  expect(await operations()).toEqual(found);
});

test.each([true, false])("what no rule finds any more stays (released: %s)", async (isReleased) => {
  const { regenerate, declarations, set } = await project({ isReleased });
  const before = declarations();
  rules.discover = (real, spec) => {
    const found = real(spec);
    return { ...found, objects: found.objects.filter(({ name }) => name !== "widget"), dataSources: [] };
  };
  await regenerate();
  expect(declarations()).toBe(before);
  set({ exclude: true });
  await regenerate({ allowBreaking: true });
  expect(declarations()).not.toContain('"widget"');
});

test("an object for which no rule finds a key any more keeps the released one", async () => {
  const { regenerate, declarations } = await project();
  const released = declarations();
  rules.keyCandidates = (real, wanted, object) => (object?.properties?.has("teeth") ? [] : real(wanted, object));
  await regenerate({ yes: true });
  expect(declarations()).toBe(released);
});

test("a project that was never released takes the new answers", async () => {
  const { regenerate, declarations, offers } = await project({ isReleased: false });
  Object.assign(rules, ORDERS_TAGS);
  await regenerate();
  expect(declarations()).toMatch(/Name: "tags",.*api\.Ordered/);
  expect(await offers()).toEqual([]);
});

test("attributes that were released nested stay so, also when the spec gains one", async () => {
  const specWith = (fields) => {
    const body = object({ data: object({ id: string, type: string, attributes: object(fields) }) });
    return document(collection("/widgets", { create: body, update: body, read: body }));
  };
  rules.noteJsonApi = () => {};
  const { setSpec, offers, widgetNow } = await project({ spec: specWith({ title: string }) });
  delete rules.noteJsonApi;
  setSpec(specWith({ title: string, size: integer }));
  expect(await offers()).toEqual(["widget major"]);
  expect(find(await widgetNow(), "attributes").attributes.map(({ name }) => name)).toEqual(["size", "title"]);
});

test("an ephemeral resource keeps the names that its attributes were released with", async () => {
  const spec = shop();
  spec.paths["/tokens"] = { post: operation(object({ Ttl: integer }), object({ token: string, ttl: string })) };
  const { dir, regenerate } = await project({ spec });
  const lock = readLock(dir);
  const [released] = lock.release.schema.ephemerals;
  released.attributes.find(({ id }) => id === "Ttl").name = "ttl_2";
  writeFileSync(join(dir, "tfsmith.lock.json"), lockText(lock));
  const [ephemeral] = (await regenerate()).model.ephemerals;
  expect(ephemeral.attributes.map(({ name }) => name).sort()).toEqual(["token", "ttl", "ttl_2"]);
});

test("a release that had no natural keys is offered them, and one that had keeps them", async () => {
  const { dir, regenerate, offers, alterRelease, widgetNow, setSpec } = await project();
  alterRelease(({ widget }) => {
    widget.lookup = undefined;
  });
  expect((await widgetNow()).lookup).toBeUndefined();
  expect(await offers()).toEqual(["widget.lookup minor"]);
  await regenerate({ improve: ["widget.lookup"] });
  const { changes } = await diff({ dir });
  expect(changes).toMatchObject([{ breaking: false, text: expect.stringContaining("by `title`") }]);

  await release({ dir });
  rules.naturalKeys = () => [];
  setSpec(shop({ slug: string }));
  expect((await widgetNow()).lookup.by).toEqual(["title", "uuid"]);
  expect(await offers()).toEqual(["widget.lookup major"]);
});

test("a released constant and a released form stay, and what the spec states of them does not", async () => {
  const spec = shop();
  const defaulted = (name) => ({ name, in: "query", required: true, schema: { ...string, default: "plain" } });
  const schema = object({ title: string, tags: list(string), notes: { type: "object" } });
  const form = { "application/x-www-form-urlencoded": { schema, encoding: { tags: { explode: false } } } };
  Object.assign(spec.paths["/widgets"].post, {
    parameters: ["tier", "title"].map(defaulted),
    requestBody: { content: form },
  });
  const { alterRelease, offers, widgetNow } = await project({ spec });
  const constants = ["tier", "title"].map((name) => ({ in: "Query", name, value: "plain" }));
  alterRelease(({ widget }) => {
    widget.attributes = widget.attributes.filter(({ name }) => name !== "tier");
    Object.assign(widget.create[0], { params: constants, fields: undefined });
  });

  expect(await offers()).toEqual([expect.stringMatching(/^widget /), "widget.tier minor"]);
  const [create] = (await widgetNow()).create;
  expect(create.params).toEqual(constants);
  expect(create.fields).toEqual([{ in: "Body", name: "tags", join: "," }]);
});

describe("what a release had wrong on the wire is corrected", () => {
  const kind = { type: "string", enum: ["ship", "rail"] };
  const schemas = { ShipRouteBody: object({ kind, port: string }), RailRouteBody: object({ kind, yard: string }) };
  const route = { oneOf: Object.keys(schemas).map(ref), discriminator: { propertyName: "kind" } };
  const spec = shop({ route, code: { ...string, pattern: "/^[a-z]+$/i" } });
  spec.components.schemas = schemas;

  test("a discriminator's value and a pattern, and the variants keep their names", async () => {
    const { dir, alterRelease, widgetNow } = await project({ spec });
    alterRelease(({ widget }) => {
      find(widget, "code").pattern = "/^[a-z]+$/i";
      find(widget, "route.ship.kind").default = "ShipRouteBody";
    });
    const widget = await widgetNow();
    expect(find(widget, "code").pattern).toBe("(?i)^[a-z]+$");
    // The lock knows a variant by its id, which stays what the schema's name made it.
    expect(find(widget, "route.ship").id).toBe("route/(ship_route_body)");
    expect(find(widget, "route.ship.kind").default).toBe("ship");
    expect((await diff({ dir })).improvements).toEqual([]);
  });
});

test("a new beta provider under a prefix of its own starts from the stable release", async () => {
  const under = (prefix: string) => {
    const { paths, ...rest } = shop();
    return { ...rest, paths: Object.fromEntries(Object.entries(paths).map(([path, item]) => [prefix + path, item])) };
  };
  const { dir, regenerate } = await project({ spec: under("/v1") });
  writeFileSync(join(dir, "beta.json"), JSON.stringify(under("/v1beta1")));
  writeFileSync(join(dir, "tfsmith.yaml"), `${readFileSync(join(dir, "tfsmith.yaml"), "utf8")}beta_spec: beta.json\n`);
  Object.assign(rules, PREFERS_PUT, NO_SIZE);
  await regenerate();
  const widgetIn = (folder: string) => readFileSync(join(dir, folder, "internal/provider/widget_gen.go"), "utf8");
  expect(widgetIn("beta")).toBe(widgetIn(".").replaceAll('"/v1/', '"/v1beta1/'));
});
