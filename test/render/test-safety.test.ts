// What the generated tests may touch on a real API, and the bystanders that they make.
import { expect, test } from "vitest";
import { stringify } from "yaml";
import { decide, parseConfig } from "../../src/decide/index.js";
import { discover } from "../../src/discover/index.js";
import { testLifecycleOf } from "../../src/examples/index.js";
import { buildModel } from "../../src/model/index.js";
import { borrowedBy, bystanderLiteral, whyNotLive } from "../../src/render/go/test-safety.js";
import { crud, integer, list, object, specOf, string } from "../discover/api.js";

const HEAD = "version: 1\nspec: api.json\nprovider: { name: port, namespace: acme, module: example.com/port }\n";
const link = (path: string) =>
  Object.fromEntries(["GET", "PUT", "DELETE"].map((method) => [`${method} ${path}`, { status: 204 }]));
const rules = object({ speed: integer });
const berth = object({ side: { ...string, enum: ["north", "south", "east"] }, depth: integer }, "side");
const chat = { ...string, pattern: "^https://hooks\\.chat\\.io/\\w+$" };
const horn = object({ name: string, hook: chat, relays: list(object({ hook: chat }, "hook")) }, "name");
const alarm = object({ name: string, hook: chat }, "hook");
const port = specOf({
  ...crud("/ships"),
  ...crud("/pilots"),
  ...link("/ships/{ship_id}/pilots/{pilot_id}"),
  ...link("/harbours/{harbour}/pilots/{pilot_id}"),
  ...crud("/horns", "name", horn, horn),
  ...crud("/alarms", "name", alarm, alarm),
  ...crud("/alarms/{name}/tones"),
  ...crud("/berths", "side", berth, berth),
  ...Object.assign(
    {},
    ...["/ships/{ship_id}/rules", "/harbours/{harbour}/rules"].map((path) => ({
      [`GET ${path}`]: { gives: rules },
      [`PUT ${path}`]: { takes: rules, gives: rules },
    })),
  ),
});

function planOf(create: string, tests = {}, observed = {}, spec = port) {
  const model = buildModel(
    decide(spec, discover(spec), parseConfig(HEAD + stringify({ tests, observed }), "tfsmith.yaml")),
  );
  const resource = model.resources.find(({ operations }) => operations.creates.includes(create));
  const life = testLifecycleOf(model, resource);
  return {
    skip: whyNotLive(model, life),
    borrows: borrowedBy(resource, life),
    bystander: bystanderLiteral(model, resource, life),
  };
}

test.each([
  ["POST /ships", false],
  ["PUT /ships/{ship_id}/pilots/{pilot_id}", false],
  ["PUT /ships/{ship_id}/rules", false],
  ["PUT /harbours/{harbour}/pilots/{pilot_id}", true],
  ["PUT /harbours/{harbour}/rules", true],
])("%s changes a borrowed parent: %s", (create, isBorrowed) => {
  const borrows = isBorrowed ? expect.stringContaining("borrowed parent") : undefined;
  expect(planOf(create)).toMatchObject({ skip: undefined, borrows });
});

test("a parent that the settings name is borrowed, even where the link leads to an object of the test's own", () => {
  const tests = { ship_pilot: { values: { ship_id: 7 } } };
  expect(planOf("PUT /ships/{ship_id}/pilots/{pilot_id}", tests).borrows).toContain("borrowed parent");
});

test("a bystander gets another key, unless the user has chosen the key", () => {
  expect(planOf("POST /ships").bystander).toBeUndefined();
  expect(planOf("POST /berths").bystander).toMatch(/Values: .*side.*south/);
  expect(planOf("POST /berths", { berth: { values: { side: "east" } } }).bystander).toContain("None:");
  expect(planOf("PUT /ships/{ship_id}/rules").bystander).toContain("None:");
});

test("no live test makes an object whose delete removes nothing, even as a parent", () => {
  const observed = { ship: { server: { ignores_delete: true } } };
  expect(planOf("POST /ships", {}, observed).skip).toBe("it could not be deleted afterwards");
  expect(planOf("PUT /ships/{ship_id}/rules", {}, observed).skip).toContain("its parent ship could not be deleted");
});

test("a live test sends no real host that a pattern demands, unless the user gives one", () => {
  expect(planOf("POST /horns").skip).toBeUndefined();
  for (const create of ["POST /alarms", "POST /alarms/{name}/tones"])
    expect(planOf(create).skip).toMatch(/alarm.hook has a real host.* tests.alarm$/);
  const tests = { alarm: { values: { hook: "https://hooks.chat.io/ours" } } };
  expect(planOf("POST /alarms", tests).skip).toBeUndefined();
});

const matching = (pattern: string) => ({ ...string, pattern });
test.each([
  ["url", { anyOf: [chat, matching("^https://talk\\.io/\\w+$")] }, true],
  ["identity_provider", matching("^https://\\w+\\.login\\.com/oauth2$"), true],
  ["target", matching("^[a-z]{4}\\.vendor\\.ai$"), true],
  ["scope", matching("^https://auth\\.vendor\\.com/\\w+$"), false],
  ["package", matching("^[a-z]+@\\d+\\.\\d+\\.\\d+$"), false],
  ["block", matching("^([0-9]{1,3}\\.){3}[0-9]{1,3}/(8|16)$"), false],
  ["url", matching("^https?://[a-z0-9]+$"), false],
])("a required %s of %j keeps its test off the real API: %s", (name, schema, isSkipped) => {
  const body = object({ name: string, [name]: schema }, name);
  const { skip } = planOf("POST /bells", {}, {}, specOf(crud("/bells", "name", body, body)));
  expect(skip !== undefined).toBe(isSkipped);
});
