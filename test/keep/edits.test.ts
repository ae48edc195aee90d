// With the same rules, a release has nothing to hold back but guesses: the spec and the settings have their effect.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import fc from "fast-check";
import { expect, test } from "vitest";
import { offersOf } from "../../src/commands/draft.js";
import { modelOf } from "../../src/commands/pipeline.js";
import { changesBetween } from "../../src/compare/changes.js";
import { compare, snapshotOf } from "../../src/compare/index.js";
import { parseConfig } from "../../src/decide/index.js";
import { discover } from "../../src/discover/index.js";
import { init, release } from "../../src/index.js";
import { operationDigests } from "../../src/load/digest.js";
import { readSpec } from "../../src/load/index.js";
import { InputError } from "../../src/shared/errors.js";
import { memoize } from "../../src/shared/memoize.js";
import { callsOf, lockText, parseLock, readLock } from "../../src/write/index.js";
import { boolean, collection, document, integer, list, object, operation, string } from "../model/specs.js";
import { scratchFolder } from "../support/scratch.js";

const FIELDS = {
  title: string,
  size: integer,
  colour: string,
  tags: list(string),
  labels: { type: "object", additionalProperties: string },
  password: string,
  parts: list(object({ name: string, weight: integer })),
  box: object({ lid: boolean }),
};
const query = (name, schema = string) => ({ name, in: "query", required: true, schema });

/** What the spec and tfsmith.yaml are made from. An edit changes this. */
const start = () => ({
  create: { ...FIELDS },
  update: { ...FIELDS, colour: undefined },
  read: { id: string, updated_at: string, ...FIELDS },
  required: ["password"],
  parameters: { post: [query("access")], delete: [query("reason")] },
  hasRecolour: true,
  provider: {},
  widget: {},
  fields: {},
});

function specOf({ create, update, read, required, parameters, hasRecolour }) {
  const paths = collection("/widgets", {
    create: object(create, required),
    update: object(update),
    read: object(read),
  });
  paths["/widgets"].get = operation(undefined, list(object(read)));
  paths["/widgets"].post.parameters = parameters.post;
  paths["/widgets/{id}"].delete.parameters = parameters.delete;
  if (hasRecolour) paths["/widgets/{id}/change_colour"] = { post: operation(object({ colour: string }, ["colour"])) };
  return JSON.parse(JSON.stringify(document(paths)));
}

function build(edits, lock) {
  const state = start();
  for (const name of edits) EDITS[name](state);
  const spec = readSpec(specOf(state));
  const provider = { name: "shop", namespace: "acme", module: "example.com/shop", ...state.provider };
  const resources = { widget: { ...state.widget, fields: state.fields } };
  const config = JSON.stringify({ version: 1, spec: "shop.json", provider, resources, new_objects: "include" });
  return modelOf(spec, discover(spec), parseConfig(config, "tfsmith.yaml"), lock);
}

const inSides =
  (name, change, sides = ["create", "update", "read"]) =>
  (state) => {
    for (const side of sides) state[side][name] = change(state[side][name]);
  };
const SETTINGS = [
  ...["exclude", "required", "output", "immutable", "sensitive", "url_only", "never_read", "volatile", "write_only"],
  ...["create_option", "flatten"],
].map((setting) => ({ [setting]: true }));
const DENIALS = ["immutable", "sensitive", "write_only", "additive"].map((setting) => ({ [setting]: false }));
const RELATIONS = ["conflicts", "exactly_one_of"].map((one) => ({ [one]: ["size"] }));

const SPEC_EDITS = Object.fromEntries([
  ...Object.keys(FIELDS).flatMap((name) => [
    [`${name} leaves`, inSides(name, () => undefined)],
    [`${name} leaves the update`, inSides(name, () => undefined, ["update"])],
    [`${name} leaves the read`, inSides(name, () => undefined, ["read"])],
    [`${name} becomes a number`, inSides(name, (one) => one && { type: "number" })],
    [`${name} becomes read-only`, inSides(name, (one) => one && { ...one, readOnly: true })],
    [`${name} becomes required`, (state) => state.required.push(name)],
  ]),
  ["a field arrives", inSides("note", () => string)],
  ["parts lose their name", inSides("parts", () => list(object({ weight: integer })))],
  ["the delete gains a parameter", (state) => state.parameters.delete.push(query("ticket"))],
  ["the delete loses its parameter", (state) => state.parameters.delete.shift()],
  [
    "colour moves into the update",
    (state) => Object.assign(state, { hasRecolour: false, update: { ...state.update, colour: string } }),
  ],
]);
const SETTING_EDITS = Object.fromEntries([
  ...["colour", "labels", "password", "parts", "parts.name", "box", "box.lid"].flatMap((name) =>
    [...SETTINGS, ...DENIALS, ...RELATIONS, { name: "other" }, { type: "json" }].map((setting) => [
      `${name}: ${JSON.stringify(setting)}`,
      (state) => Object.assign(state.fields, { [name]: { ...state.fields[name], ...setting } }),
    ]),
  ),
  ...[{ immutable: true }, { update: false }, { read: false }, { delete: false }, { key: "title" }].map((setting) => [
    JSON.stringify(setting),
    (state) => Object.assign(state.widget, setting),
  ]),
  ...[
    { auth: [{ type: "api_key", in: "query", name: "access" }] },
    { shared: { access: {} } },
    { deletion_policy: "prevent" },
  ].map((setting) => [`provider: ${JSON.stringify(setting)}`, (state) => Object.assign(state.provider, setting)]),
]);
const readOnly = { ...string, readOnly: true };
const GUESSING_EDITS = {
  "a tier is written": inSides("tier", () => string, ["create", "update"]),
  "config has a host": inSides("config", () => object({ host: string }), ["read"]),
  "config has the tier": inSides("config", () => object({ host: string, tier: string }), ["read"]),
  "config has an unrelated tier": inSides("config", () => object({ host: string, tier: integer }), ["read"]),
  "teams are shown": inSides("teams", () => list(object({ id: readOnly }))),
  "teams require their id": inSides("teams", () => list(object({ id: readOnly }, ["id"]))),
};
const EDITS = { ...SPEC_EDITS, ...SETTING_EDITS, ...GUESSING_EDITS };

const dir = scratchFolder("edits");
writeFileSync(join(dir, "shop.json"), JSON.stringify(specOf(start())));
await init({ spec: join(dir, "shop.json"), out: dir, name: "shop", yes: true, build: false });
await release({ dir });
const template = { ...readLock(dir), files: new Map() };

/** The lock once a model is released. */
function lockOf(model) {
  const kept = offersOf(model);
  const released = { ...template.release, schema: snapshotOf(model), operations: operationDigests(model.spec) };
  return parseLock(lockText({ ...template, names: model.names, calls: callsOf(model), kept, release: released }));
}

const changesFrom = (was, now) => changesBetween(snapshotOf(was), snapshotOf(now)).map(({ text }) => text);

const lockAfter = memoize((edits) => lockOf(build(JSON.parse(edits))));
const COMPATIBLY = { keepRemoved: true, accepted: new Set() };

/** The lock of a release with some edits, and what others give without it. Nothing, if a setting does not fit the spec. */
function unreleased(before, after) {
  try {
    const lock = lockAfter(JSON.stringify(before));
    return { lock, fresh: build(after, { ...lock, release: undefined }) };
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

/** What a release with some edits holds back of others. */
function heldBack(before, after) {
  const { lock, fresh } = unreleased(before, after) ?? {};
  if (!lock) return undefined;
  const model = build(after, lock);
  const offers = model.improvements.flatMap(({ id, settings }) => settings.map((setting) => `${id} ${setting}`));
  return { lock, model, offers, changes: changesFrom(model, fresh) };
}

/** The edits that are not followed in full, each made after a release and undone after one. */
function unfollowed(edits) {
  const outcomes = Object.keys(edits).flatMap((name) => [
    [name, heldBack([], [name])],
    [`no longer: ${name}`, heldBack([name], [])],
  ]);
  expect(outcomes.filter(([, held]) => held).length).toBeGreaterThan(outcomes.length / 2);
  const held = outcomes.filter(([, one]) => one && one.changes.length + one.offers.length > 0);
  return Object.fromEntries(held.map(([name, { offers, changes }]) => [name, offers.length > 0 ? offers : changes]));
}

/** A lookup that the release did not have is a guess, and so is offered. */
const LOOKUP = ['widget.lookup lookup: {"by":["title"],"using":["GET /widgets"],"within":[]}'];

test("a setting that is written or deleted has its whole effect", { timeout: 300_000 }, () => {
  // A name is no reason to manage a map in another way.
  expect(unfollowed(SETTING_EDITS)).toEqual({
    'labels: {"name":"other"}': ["widget.other additive: false"],
    'no longer: labels: {"name":"other"}': ["widget.labels additive: true"],
    'no longer: {"key":"title"}': LOOKUP,
    'no longer: {"read":false}': LOOKUP,
  });
});

test("a change in the spec is followed, unless it only alters a guess", { timeout: 300_000 }, () => {
  expect(unfollowed(SPEC_EDITS)).toEqual({
    "colour leaves": ["widget field_updates: []"],
    "no longer: labels becomes required": ["widget.labels additive: true"],
    "no longer: parts lose their name": ["widget.parts key: name"],
    "no longer: title becomes a number": LOOKUP,
    "no longer: title leaves": LOOKUP,
    "no longer: title leaves the read": LOOKUP,
    "password becomes a number": ["widget.password sensitive: false", "widgets.items.password sensitive: false"],
  });
});

test.each([
  ["config has a host", "config has the tier", ["widget.tier read_as: config.tier"]],
  [
    "config has an unrelated tier",
    "config has the tier",
    ["widget.config.tier exclude: true", "widget.tier read_as: config.tier"],
  ],
  ["teams are shown", "teams require their id", ["widget.teams output: false"]],
])("what follows from a new guess is held back: %s, then %s", (before, after, expected) => {
  const { offers } = heldBack(["a tier is written", before], ["a tier is written", after]);
  expect(offers.filter((offer) => offer.startsWith("widget.")).sort()).toEqual(expected);
});

test("several changes at once are followed, and the next release finds nothing to change", { timeout: 300_000 }, () => {
  const edits = fc.uniqueArray(fc.constantFrom(...Object.keys(SPEC_EDITS)), { maxLength: 4 });
  fc.assert(
    fc.property(edits, edits, (before, after) => {
      const { lock, model, changes, offers } = heldBack(before, after);
      expect(offers.filter((offer) => !/ (key|field_updates|additive|sensitive|lookup): /.test(offer))).toEqual([]);
      if (offers.length === 0) expect(changes).toEqual([]);

      const stored = structuredClone(lock.release);
      compare(model, lock.release.schema, COMPATIBLY);
      expect(isDeepStrictEqual(lock.release, stored)).toBe(true);
      const next = lockOf(model);
      const again = build(after, next);
      expect(compare(again, next.release.schema, COMPATIBLY).changes).toEqual([]);
      expect(offersOf(again)).toEqual(next.kept);
    }),
    { seed: 7, numRuns: 60 },
  );
});
