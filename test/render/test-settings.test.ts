import { createPrivateKey, X509Certificate } from "node:crypto";
import { expect, test } from "vitest";
import { generatedText } from "../../src/examples/generated.js";
import { testLifecycleOf } from "../../src/examples/index.js";
import { guessesFor } from "../../src/probe/experiments/guesses.js";
import { createdFor } from "../../src/probe/parents.js";
import { stated } from "../../src/probe/values.js";
import { borrowedBy } from "../../src/render/go/test-safety.js";
import { hclBlocks } from "../../src/render/hcl.js";
import { boolean, crud, documentOf, integer, list, object, string } from "../discover/api.js";
import { find, modelOf } from "../model/specs.js";

const collection = (path: string, key: string, fields = {}) =>
  crud(path, key, object({ id: integer, name: string, ...fields }), object({ name: string, ...fields }, "name"));

const spec = documentOf({
  ...collection("/farms", "farm_id", { has_barns: boolean, owner: string }),
  ...collection("/farms/{farm_id}/barns", "barn_id", { keeper: string, breed: string, lock: string }),
  ...collection("/farms/{farm_id}/barns/{barn_id}/stalls", "stall_id"),
  ...collection("/hands", "hand_id"),
  "GET /farms/{farm_id}/breeds": { gives: list(object({ name: string })) },
  "GET /hands/{hand_id}/settings": { gives: object({ hat: string }) },
  "PUT /hands/{hand_id}/settings": { takes: object({ hat: string }) },
});

function lifecycleWith(name: string, tests: object) {
  const model = modelOf(spec, { reads: "all", tests });
  const resource = model.resources.find((one) => one.name.endsWith(name));
  const lifecycle = testLifecycleOf(model, resource);
  const dialect = { model, subject: "test", parent: "parent", prefix: "P" };
  const text = hclBlocks([...lifecycle.parents, lifecycle.subject], dialect).replace(/ +/g, " ");
  return { text, borrows: borrowedBy(resource, lifecycle) };
}

test("a test makes what its values refer to, and its parents have what their children need", () => {
  const values = {
    keeper: { $from: "hand.name" },
    breed: { $from: "data.farm_breeds.name" },
    lock: { $generate: "ssh_public_key" },
  };
  const { text } = lifecycleWith("stall", { farm_barn: { values, parents: { farm: { has_barns: true } } } });
  expect(text).toContain('resource "shop_hand" "parent"');
  expect(text).toContain("keeper = shop_hand.parent.name");
  expect(text).toContain('data "shop_farm_breeds" "parent" {\n farm_id = shop_farm.parent.id');
  expect(text).toContain("breed = try(data.shop_farm_breeds.parent.items[0].name, ");
  expect(text).toContain('lock = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAI');
  expect(text).toContain("has_barns = true");
});

test("extras are for a resource's own test", () => {
  const tests = { farm_barn: { extras: { keeper: "ann" } } };
  expect(lifecycleWith("barn", tests).text).toContain('keeper = "ann"');
  expect(lifecycleWith("stall", tests).text).not.toContain("keeper");
});

test("the probe announces the objects that a field may name, unless their test is skipped", () => {
  const withHand = documentOf({ ...collection("/hands", "id"), ...collection("/chores", "id", { hand_name: string }) });
  const createdWith = (tests: object) => {
    const model = modelOf(withHand, { tests });
    return createdFor(model, model.resources.slice(0, 1));
  };
  expect(createdWith({})).toEqual(["chore", "hand"]);
  expect(createdWith({ hand: { skip: "it costs money" } })).toEqual(["chore"]);
});

test("a test's list is as wide as the resource's own", () => {
  const jobs = collection("/jobs", "id");
  const query = { state: { ...string, enum: ["open", "closed", "all"], default: "open" } };
  const model = modelOf(documentOf({ ...jobs, "GET /jobs": { ...jobs["GET /jobs"], query } }));
  expect(testLifecycleOf(model, model.resources[0]).dataSources.at(-1)?.values).toEqual(new Map([["state", "all"]]));
});

test("a parent that a reference only mentions is not the test's own", () => {
  const borrowsFrom = ($from: string) =>
    lifecycleWith("settings", { hand_settings: { values: { hand_id: { $from } } } }).borrows;
  expect(borrowsFrom("hand.id")).toBeUndefined();
  expect(borrowsFrom("farm.owner")).toMatch(/borrowed parent/);
  expect(borrowsFrom("data.hands.id")).toMatch(/borrowed parent/);
});

test.each([
  [{ values: { keeper: { $from: "cow.name" } } }, 'values.keeper: there is no resource "cow"'],
  [{ values: { keeper: { $from: "hand.age" } } }, 'hand has no attribute "age"'],
  [{ values: { keeper: { $from: "hand" } } }, "$from takes RESOURCE.ATTRIBUTE"],
  [{ values: { keeper: { $from: "farm_barn.name" } } }, "cannot be made first"],
  [{ values: { lock: { $generate: "padlock" } } }, "$generate takes one of ssh_public_key"],
  [{ parents: { ranch: {} } }, 'parents.ranch: there is no resource "ranch"'],
  [{ parents: { farm: { acres: 1 } } }, "parents.farm.acres: it has no such input"],
])("a mistake in %j is named", (settings, message) => {
  expect(() => lifecycleWith("barn", { farm_barn: settings })).toThrow(message);
});

test("a generated certificate is valid, and goes with its key", () => {
  const [certificate, key] = (["certificate", "private_key"] as const).map((kind) =>
    generatedText(kind, "a", "w.test"),
  );
  const parsed = new X509Certificate(certificate);
  expect(parsed.verify(parsed.publicKey)).toBe(true);
  expect(parsed.checkHost("w.test")).toBe("w.test");
  expect(parsed.checkPrivateKey(createPrivateKey(key))).toBe(true);
  expect(generatedText("certificate", "b", "w.test")).not.toBe(certificate);
});

test("whatever the spec shows, made-up names have the prefix and hosts are reserved", () => {
  const text = (example: string, more = {}) => ({ ...string, example, ...more });
  const names = {
    site: text("production"),
    name: text("web"),
    display_name: text("web-01", { pattern: "^[a-z0-9]+-\\d+$" }),
    slug: text("web", { maxLength: 8 }),
    alias: text("WEB", { pattern: "^[A-Z]+$" }),
  };
  const hosts = {
    callback: text("https://hooks.acme.io/in", { description: 'Such as "acme.com" or "10.acme.net".' }),
    target: text("http://intranet:8080/in"),
    origin: text("http://10.0.0.7/in"),
    contact: text("ann@acme.ch"),
    relay: { ...string, pattern: "^https://[a-z]+\\.[a-z]{2,3}/.*$" },
    copies: { ...list(text("bob@acme.com")), example: ["bob@acme.com"] },
  };
  const body = object({ ...names, ...hosts }, ...Object.keys({ ...names, ...hosts }));
  const model = modelOf(documentOf(crud("/sites", "site", body, body)));
  const [resource] = model.resources;
  const { subject, update } = testLifecycleOf(model, resource);
  const sent = (name: string) => {
    const guesses = name === "site" ? [] : guessesFor(find(resource, name), undefined, "");
    return [subject.values.get(name), update?.get(name), ...guesses].flatMap(stated);
  };
  for (const name of Object.keys(names)) for (const value of sent(name)) expect(value).toMatch(/\{prefix\}|tfacc/i);
  for (const name of Object.keys(hosts))
    for (const value of sent(name)) expect(value).toMatch(/^\{prefix\}[ab]$|(^|[/@.])example\.com\b/);
});
