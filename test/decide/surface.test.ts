import { expect, test } from "vitest";
import { decide, parseConfig } from "../../src/decide/index.js";
import { discover } from "../../src/discover/index.js";
import { crud, list, newThing, object, specOf, string, thing } from "../discover/api.js";

function decided(operations, settings = {}, resources = {}) {
  const spec = specOf(operations, { info: { title: "Acme Cloud API", version: "1" } });
  const provider = { name: "acme", namespace: "acme", module: "acme" };
  const file = parseConfig(JSON.stringify({ version: 1, spec: "-", provider, ...settings }), "tfsmith.yaml");
  return decide(spec, discover(spec), file, { resources, dataSources: {} });
}

const namesOf = ({ resources }) => resources.map(({ name }) => name).sort();
const collections = (...paths) => Object.assign({}, ...paths.map((path, at) => crud(path, `key${at}`)));

test.each([
  [
    ["/volumes", "/volumes/snapshots"],
    ["volume", "volume_snapshot"],
  ],
  [
    ["/actions/secrets", "/zones"],
    ["actions_secret", "zone"],
  ],
  [
    ["/uptime/checks", "/uptime/checks/{id}/alerts", "/zones"],
    ["uptime_check", "uptime_check_alert", "zone"],
  ],
  [
    ["/zones", "/zones/{z}/configs", "/zones/{z}/configs/{c}/nodes"],
    ["zone", "zone_config", "zone_config_node"],
  ],
  [
    ["/zones", "/zones/{z}/pools", "/zones/{z}/pools/{p}/nodes"],
    ["pool_node", "zone", "zone_pool"],
  ],
  [
    ["/acme/servers", "/zones"],
    ["server", "zone"],
  ],
  [
    ["/acme/servers", "/servers"],
    ["acme_server", "server"],
  ],
])("%j are named %j", (paths, names) => {
  expect(namesOf(decided(collections(...paths)))).toEqual(names);
});

test("twins are told apart by what differs, and by no number", () => {
  const paths = ["/org/users", "/orgs/{org_id}/users", "/orgs/{tenant}/{region}/users"];
  const { resources, dataSources } = decided(Object.assign({}, ...paths.map((path) => crud(path))));
  const names = [...resources, ...dataSources].map(({ name }) => name);
  expect(names).toContain("org_user_by_tenant");
  expect(names.filter((name) => /\d/.test(name))).toEqual([]);
});

test.each([
  ["its lock", {}, { "POST /volumes/snapshots": "volumes_snapshot" }, ["volume", "volumes_snapshot"]],
  ["only", { only: ["volumes_snapshot"] }, {}, ["volumes_snapshot"]],
  ["an exclusion", { resources: { volumes_snapshot: { exclude: true } } }, {}, ["volume"]],
])("a project keeps the plain name that stands in %s", (_, settings, given, names) => {
  expect(namesOf(decided(collections("/volumes", "/volumes/snapshots"), settings, given))).toEqual(names);
});

const undeletable = (path, key = "id", shown = thing, takes = newThing) => ({
  [`POST ${path}`]: { takes, gives: shown, status: 201 },
  [`GET ${path}/{${key}}`]: { gives: shown },
});
const toggle = (path, words = {}) => ({
  [`PUT ${path}`]: { status: 204, ...words },
  [`GET ${path}`]: { status: 204 },
  [`DELETE ${path}`]: { status: 204 },
});
const secondPath = (path) => ({
  [`POST ${path}`]: { takes: newThing, gives: thing },
  [`GET ${path}`]: { gives: list(thing) },
  [`PATCH ${path}/{id}`]: { takes: newThing, gives: thing },
});

test.each([
  ["a star", toggle("/zones/{id}/star"), "personal-state"],
  ["a subscription that watches", toggle("/zones/{id}/subscription", { summary: "Watch a zone" }), "personal-state"],
  [
    "a deprecated path to the same links",
    { ...toggle("/orgs/{org}/zones/{id}/peers/{peer}"), ...toggle("/zones/{id}/peers/{peer}", { deprecated: true }) },
    "same-object",
  ],
  [
    "the same links below another key of the parent",
    { ...toggle("/zones/{id}/peers/{peer}"), ...toggle("/zones-by-name/{name}/peers/{peer}") },
    "same-object",
  ],
  ["a payment", undeletable("/payments"), "one-off-record"],
  [
    "content under its hash",
    undeletable("/blobs", "sha", object({ sha: string, text: string }), object({ text: string })),
    "one-off-record",
  ],
  ["a second path with no delete", { ...crud("/zone_links"), ...secondPath("/zones/{zone}/links") }, "same-object"],
])("%s is a resource on request", (_, operations, rule) => {
  const all = { ...crud("/zones"), ...operations };
  const { otherObjects, rejections, skipped } = decided(all);
  expect(otherObjects).toHaveLength(1);
  const [{ key, finding }] = otherObjects;
  expect(rejections).toContainEqual(expect.objectContaining({ rule, operation: finding.id }));
  expect(skipped).toContainEqual({
    operation: finding.id,
    reason: expect.stringContaining(`resources.${key}.exclude`),
  });
  expect(namesOf(decided(all, { only: ["*"] }))).not.toContain(key);
  for (const settings of [
    { resources: { [key]: { exclude: false } } },
    { only: [key] },
    { objects: { [finding.id]: true } },
  ])
    expect(namesOf(decided(all, settings))).toContain(key);
  expect(namesOf(decided(all, {}, { [finding.id]: key }))).toContain(key);
});

test.each([
  ["a reaction with an address of its own", crud("/reactions"), "reaction"],
  ["a payment that can be deleted", crud("/payments"), "payment"],
  ["a subscription to a plan", toggle("/zones/{id}/subscription"), "zone_subscription"],
  ["what has no delete and an ordinary name", undeletable("/keyrings"), "keyring"],
  ["a record that others lie below", { ...undeletable("/tickets"), ...crud("/tickets/{ticket}/labels") }, "ticket"],
  ["a namesake in another part of the API", { ...crud("/user/hooks"), ...undeletable("/admin/hooks") }, "admin_hook"],
])("%s stays a resource", (_, operations, name) => {
  expect(namesOf(decided({ ...crud("/zones"), ...operations }))).toContain(name);
});

test("an API that has nothing else keeps its records", () => {
  expect(namesOf(decided(undeletable("/payments")))).toEqual(["payment"]);
});
