import { describe, expect, test } from "vitest";
import {
  boolean,
  collection,
  document,
  find,
  integer,
  list,
  modelOf,
  object,
  ref,
  string,
  summary,
  widget,
} from "./specs.js";

const written = (fields, read, more = {}) => widget({ create: fields, update: fields, read, ...more });
const described = (description, schema = string) => ({ ...schema, description });

function readFrom(resource, path) {
  const { is, wire, readAs, pick, elem } = find(resource, path);
  return is.has("NeverRead") ? undefined : [...(readAs ?? wire), ...(pick ?? elem?.pick ?? [])].join(".");
}

describe("an input is read from", () => {
  test.each([
    ["locked", boolean, { locked: object({ url: string, enabled: boolean }) }, "locked.enabled"],
    ["locked", boolean, { locked: object({ name: string }) }, undefined],
    ["enable_logs", boolean, { logs_enabled: boolean }, "logs_enabled"],
    ["backups_enabled", boolean, { backups: object({ enabled: boolean, last: string }) }, "backups.enabled"],
    ["tier", string, { config: object({ tier: string }) }, "config.tier"],
    ["tier", string, { owner: object({ tier: string }) }, undefined],
    ["tier", string, { config: object({ tier: string }), meta: object({ tier: string }) }, undefined],
    ["parent_type", string, { parent: object({ type: string }) }, undefined],
    ["site", integer, { site_id: integer }, "site_id"],
    ["site", described("The site's ID."), { site_id: string }, "site_id"],
    ["site", described("The site's ID or name."), { site_id: string }, undefined],
    ["disks", list(integer), { disk_ids: list(integer) }, "disk_ids"],
    ["tags", list(integer), { tags: list(object({ tagId: integer, name: string })) }, "tags.tagId"],
    ["tree", described("The SHA of the tree."), { tree: object({ sha: string, url: string }) }, "tree.sha"],
    ["sink_uuid", string, { sink: object({ id: string, name: string }) }, "sink.id"],
    ["owner_id", string, { _owner: object({ _id: string }) }, "_owner._id"],
    ["owner", string, { owner: object({ _id: string, key: string }) }, "owner.key"],
  ])("%s, case %#", (name, schema, read, place) => {
    expect(readFrom(written({ [name]: schema }, read), name)).toBe(place);
  });

  test("no weak match, if a difference would replace the object", () => {
    const create = { disks: list(integer), backups_enabled: boolean };
    const resource = widget({
      create,
      update: {},
      read: { disk_ids: list(integer), backups: object({ enabled: boolean }) },
    });
    expect(Object.keys(create).map((name) => readFrom(resource, name))).toEqual([undefined, undefined]);
  });
});

describe("a field that one request has inside an object", () => {
  test("is updated there, and the rest of the object stays", () => {
    const resource = widget({
      create: { speed: integer },
      update: { settings: object({ speed: integer, mode: string }) },
    });
    expect(find(resource, "speed").updateAs).toEqual(["settings", "speed"]);
    expect(find(resource, "settings").attributes.map(({ name }) => name)).toEqual(["mode"]);
  });

  test("is not that of another object", () => {
    const resource = widget({ create: { email: string }, update: { owner: object({ email: string }) } });
    expect(find(resource, "email").is).toContain("CreateOnly");
  });

  test("is required if nothing else would make the create send the object", () => {
    const create = { image: object({ id: string, version: string }) };
    const resource = widget({ create, required: ["image"], update: { image_id: string, image_version: string } });
    expect(["image_id", "image_version"].map((name) => find(resource, name).is.has("Required"))).toEqual([true, false]);
  });

  test("is not the object's own id", () => {
    const resource = widget({ create: { image: object({ id: string }) }, update: { image_id: string } });
    expect(find(resource, "image_id")).toMatchObject({ wire: ["image", "id"], updateAs: ["image_id"] });
    expect(find(resource, "id").updateAs).toBeUndefined();
  });
});

describe("the object behind an input", () => {
  const address = object({ id: integer, ip: string });

  test("is an output that changes with it, unless it is excluded", () => {
    const resource = written({ address: integer }, { address });
    expect(find(resource, "address_details")).toMatchObject({ wire: ["address"], changesWith: ["address"] });
    expect(summary(resource, "address_details.ip")).toBe("String Output");
    expect(summary(written({ address_id: integer }, { address }), "address.ip")).toBe("String Output");
    const fields = { address_details: { exclude: true } };
    expect(find(written({ address: integer }, { address }, { fields }), "address_details")).toBeUndefined();
  });

  test.each([
    ["only names it", object({ id: integer, name: string }), undefined],
    ["links to itself", object({ id: integer, ip: string, url: string }), undefined],
    ["would show a secret", address, { address: { sensitive: true } }],
  ])("is no output if it %s", (_, shown, fields) => {
    expect(find(written({ address: integer }, { address: shown }, { fields }), "address_details")).toBeUndefined();
  });
});

test("an embedded object that is written in full keeps its outputs", () => {
  const pool = object({
    id: string,
    name: string,
    size: string,
    min: integer,
    max: integer,
    ip: { ...string, readOnly: true },
  });
  const cluster = object({ id: string, pools: list(ref("Pool")) });
  const paths = {
    ...collection("/clusters", { create: cluster, read: cluster }),
    ...collection("/pools", { create: ref("Pool"), read: ref("Pool") }),
  };
  expect(summary(modelOf(document(paths, { Pool: pool })).resources[0], "pools.ip")).toBe("String Output");
});

test("a read-only id is an input only where it is all that names another object", () => {
  const id = { ...string, readOnly: true };
  const reference = object({ id, summary: id }, ["id"]);
  const fields = { policy: reference, created_by: reference, steps: list(object({ id, delay: integer }, ["id"])) };
  const resource = written(fields, fields);
  expect(["policy.id", "policy.summary", "created_by", "steps.id"].map((path) => summary(resource, path))).toEqual([
    "String Required",
    "String Output",
    "Object Output",
    "String Output",
  ]);
});

test("a shared schema's fields that the server works out are outputs", () => {
  const flags = { type: "object", additionalProperties: boolean };
  const outputs = { path: string, access: flags, subGroupCount: integer, lastLoginAt: string };
  const inputs = { name: string, permissions: flags, nodes: list(string), nodeCount: integer, retryCount: integer };
  const Group = object({ id: string, subGroups: list(ref("Group")), ...outputs, ...inputs });
  const Route = object({ id: string, name: string, path: string });
  const paths = {
    ...collection("/groups", { create: ref("Group"), update: ref("Group"), read: ref("Group") }),
    ...collection("/routes", { create: ref("Route"), update: ref("Route"), read: ref("Route") }),
  };
  const outputsOf = ({ attributes }) => attributes.filter(({ is }) => is.has("Output")).map(({ name }) => name);
  const [group, route] = modelOf(document(paths, { Group, Route })).resources;
  expect(outputsOf(group).sort()).toEqual(["access", "id", "last_login_at", "path", "sub_group_count"]);
  expect(outputsOf(route)).toEqual(["id"]);
  const settings = { resources: { group: { fields: { path: { output: false } } } } };
  expect(outputsOf(modelOf(document(paths, { Group, Route }), settings).resources[0])).not.toContain("path");
});

test.each([
  ["rules", { port: string, source_ips: list(string) }, [], false],
  ["rules", { port: string, action: { ...string, enum: ["allow"] } }, [], false],
  ["rules", { port: string, action: string }, [], true],
  ["rules", { port: string, path: string }, [], true],
  ["rules", { source_ips: list(string), target_port: integer }, [], true],
  ["rules", { when: string, priority: integer }, ["priority"], false],
  ["rules", { when: string, priority: integer }, [], true],
  ["inbound", { ports: string, action: { ...string, enum: ["ACCEPT", "DROP"] } }, [], true],
])("the order of %s, case %#", (name, properties, required, isOrdered) => {
  const fields = { [name]: list(object(properties, required)) };
  expect(find(written(fields, fields), name).is.has("Ordered")).toBe(isOrdered);
});
