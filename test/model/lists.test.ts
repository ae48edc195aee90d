import { expect, test } from "vitest";
import { compare, snapshotOf } from "../../src/compare/index.js";
import { document, find, list, modelOf, object, operation, ref, string } from "./specs.js";

/** One list for each name, all of one kind of element. */
const lists = (names, fields) =>
  document(Object.fromEntries(names.map((name) => [`/${name}`, { get: operation(undefined, list(ref("Entry"))) }])), {
    Entry: object({ id: string, ...fields }),
  });
const named = (model, name) => model.dataSources.find((one) => one.name === name);

test.each([
  ["plain fields", { title: string, author: object({ login: string }) }],
  ["a field that is a secret in one list alone", { value: string }],
  ["fields whose names collide", { userName: string, user_name: string }],
  ["a field that is left out", { title: string, broken: ref("Gone") }],
])("with %s, each list is as it would be alone", (_, fields) => {
  const names = ["events", "secrets", "variables"];
  const together = modelOf(lists(names, fields));
  for (const name of names) {
    const { attributes, remarks } = named(modelOf(lists([name], fields)), name);
    expect(named(together, name).attributes).toEqual(attributes);
    expect(named(together, name).remarks).toEqual(remarks);
  }
});

test.each(["events", "notes"])("a setting for the %s changes no other list", (name) => {
  const settings = { data_sources: { [name]: { fields: { title: { sensitive: true } } } } };
  const model = modelOf(lists(["events", "notes"], { title: string }), settings);
  const hiding = model.dataSources.filter((one) => find(one, "title").is.has("Sensitive"));
  expect(hiding.map((one) => one.name)).toEqual([name]);
});

test("a removed field is kept only in the list that was released with it", () => {
  const released = snapshotOf(modelOf(lists(["events"], { author: object({ login: string, email: string }) })));
  const model = modelOf(lists(["events", "notes"], { author: object({ login: string }) }));
  compare(model, released, { keepRemoved: true, accepted: new Set() });
  expect(model.dataSources.filter((one) => find(one, "author.email")).map((one) => one.name)).toEqual(["events"]);
});
