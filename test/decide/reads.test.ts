import { expect, test } from "vitest";
import { readsOf } from "../../src/render/mock/reads.js";
import { boolean, collection, document, list, modelOf, object, operation, ref, string } from "../model/specs.js";

const entry = object({ id: string, name: string });
const listed = (path, element = entry) => ({ [path]: { get: operation(undefined, list(element)) } });
const item = (path, answer = entry) => ({ [path]: { get: operation(undefined, answer) } });

function specWith(inputs, paths) {
  const fields = object({ title: string, ...inputs });
  const all = { ...collection("/fleet/ships", { create: fields, update: fields, read: ref("Ship") }), ...paths };
  all["/fleet/ships"] = { ...all["/fleet/ships"], get: operation(undefined, list(ref("Ship"))) };
  return document(all, { Ship: object({ id: string, title: string, ...inputs }) });
}

const names = (some) => some.map(({ name }) => name);
const related = (spec, settings = {}) => modelOf(spec, { reads: "related", ...settings });

test.each([
  ["its noun", { port: string }, "/ports", true],
  ["a key of it, with a word before", { home_port_ids: list(string) }, "/ports", true],
  ["a reference inside an object", { route: object({ port: object({ id: string }) }) }, "/ports", true],
  ["a noun of the resource's group", { engine: string }, "/fleet/engines", true],
  ["a noun of several words in another group", { hull_size_slug: string }, "/yard/hull_sizes", true],
  ["a person", { assignees: list(string) }, "/users", true],
  ["a noun of another group", { engine: string }, "/rail/engines", false],
  ["only the last of its words", { cargo_type: string }, "/types", false],
  ["a flag", { port: boolean }, "/ports", false],
  ["an output", { port: { ...string, readOnly: true } }, "/ports", false],
  ["a kind of occurrence", { events: list(string) }, "/events", false],
  ["what lies below one ship", { port: string }, "/fleet/ships/{ship}/ports", false],
])("an input that names %s", (_, inputs, path, isCatalogue) => {
  const model = related(specWith(inputs, { ...listed(path), ...item(`${path}/{id}`) }));
  const reads = model.dataSources.map(({ read }) => read.operation).sort();
  expect(reads).toEqual(["GET /fleet/ships", ...(isCatalogue ? [`GET ${path}`, `GET ${path}/{id}`] : [])].sort());
  expect(model.otherReads).toHaveLength(isCatalogue ? 0 : 2);
});

const SPEC = specWith(
  { port: string },
  { ...listed("/ports"), ...listed("/invoices"), ...listed("/fleet/ships/{id}/logs") },
);

test("each related read says why it is a data source, and each other how to get it", () => {
  const { dataSources, skipped } = related(SPEC);
  const why = dataSources.map(({ decisions }) => decisions.find(({ setting }) => setting === "exclude")?.inferred);
  expect(why).toMatchObject([
    { rule: "list-of-resource", evidence: "it lists fleet_ship" },
    { rule: "catalogue", evidence: "the argument port of fleet_ship refers to what it reads" },
  ]);
  expect(skipped).toContainEqual({ operation: "GET /invoices", reason: expect.stringContaining('"reads: all"') });
});

test.each([
  [{}, ["fleet_ships", "ports"]],
  [{ reads: "all" }, ["fleet_ship_logs", "fleet_ships", "invoices", "ports"]],
  [{ reads: undefined }, ["fleet_ship_logs", "fleet_ships", "invoices", "ports"]],
  [{ data_sources: { invoices: { exclude: false }, ports: { exclude: true } } }, ["fleet_ships", "invoices"]],
  [{ only: ["*ship*"] }, ["fleet_ships"]],
  [{ only: ["fleet_ship", "fleet_ship_logs", "invoice*"] }, ["fleet_ship_logs", "fleet_ships", "invoices"]],
  [{ resources: { fleet_ship: { exclude: true } } }, []],
])("with %j the data sources are %j", (settings, expected) => {
  expect(names(related(SPEC, settings).dataSources)).toEqual(expected);
});

test("a parent that nothing manages is a catalogue", () => {
  const berths = collection("/docks/{dock}/berths", { create: object({ name: string }), read: entry });
  const model = related(document({ ...berths, ...listed("/docks"), ...item("/docks/{dock}") }));
  expect(names(model.dataSources)).toEqual(["dock", "docks"]);
});

test("a resource with two lists has one as a data source, and the mock serves both", () => {
  const spec = specWith({}, {});
  spec.paths["/yards/{yard}/ships"] = spec.paths["/fleet/ships"];
  const model = related(spec);
  const lists = model.resources[0].lists.map(({ operation }) => operation);
  expect([lists.length, model.dataSources.length]).toEqual([2, 1]);
  expect(
    readsOf(model)
      .map(({ id }) => id)
      .sort(),
  ).toEqual(lists.sort());
});

test("the setting changes no resource and no ephemeral resource", () => {
  const crew = object({ id: string, name: string, a: string, b: string, c: string, d: string });
  const spec = specWith(
    {},
    { ...listed("/sailors", ref("Crew")), ...item("/fleet/ships/{id}/credentials", object({ password: string })) },
  );
  spec.components.schemas.Crew = crew;
  spec.components.schemas.Ship.properties.captain = ref("Crew");
  const [few, all] = [related(spec), modelOf(spec)];
  const captain = ({ resources }) => names(resources[0].attributes.find(({ name }) => name === "captain").attributes);
  expect([captain(few), names(few.ephemerals)]).toEqual([["id", "name"], ["fleet_ship_credentials"]]);
  expect([captain(all), names(all.ephemerals)]).toEqual([captain(few), names(few.ephemerals)]);
});
