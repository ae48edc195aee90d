import { describe, expect, test } from "vitest";
import { buildModel } from "../../src/model/index.js";
import { listCallsOf } from "../../src/model/tree.js";
import { crud, documentOf, integer, list, object, string } from "../discover/api.js";
import { SPEC } from "../e2e/lists/fleet.js";
import { decisionsOf, find, modelOf, summary } from "./specs.js";

const done = { status: 204 };
const named = (model, name) => model.resources.find((one) => one.name === name);

/** A box that is made with these lists, and whose update takes only its name. */
function box(lists, operations, settings = {}) {
  const shown = object({ id: string, name: string, ...lists });
  const source = documentOf({
    ...crud("/boxes", "id", shown, object({ name: string, ...lists })),
    "PATCH /boxes/{id}": { takes: object({ name: string }), gives: shown },
    ...operations,
  });
  return named(modelOf(source, settings), "box");
}

const callsOf = (owner, name) => listCallsOf(find(owner, name).listUpdate).map(({ operation }) => operation);

test.each([
  [{ takes: list(string) }, {}, true],
  [{ takes: list(string), summary: "Add roles" }, {}, false],
  [{ takes: { ...list(string), minItems: 1 } }, {}, false],
  [{ takes: object({ roles: list(string), mode: string }) }, {}, false],
  [{ takes: list(string) }, { query: { "scope!": { ...string, default: "own" } } }, false],
])("whether a set's destroy uses a PUT of %j, beside a list with %j, is %s", (put, get, isUsed) => {
  const source = documentOf({
    ...crud("/users"),
    "GET /users/{id}/roles": { gives: list(object({ id: string })), ...get },
    "PUT /users/{id}/roles": { ...put, ...done },
    "PUT /users/{id}/roles/{role_id}": done,
    "DELETE /users/{id}/roles/{role_id}": done,
  });
  const { listUpdate } = find(named(modelOf(source), "user_role_set"), "role_ids");
  expect(listUpdate.clear?.operation).toBe(isUsed ? "PUT /users/{id}/roles" : undefined);
});

describe("a list that only the create takes", () => {
  const tags = { tags: list(string) };
  const takes = object(tags);
  const byPath = { "PUT /boxes/{id}/tags/{tag}": done, "DELETE /boxes/{id}/tags/{tag}": done };

  test("prefers the call that takes all of it", () => {
    const owner = box(tags, { ...byPath, "PUT /boxes/{id}/tags": { takes: list(string), ...done } });
    expect(callsOf(owner, "tags")).toEqual(["PUT /boxes/{id}/tags"]);
    expect(owner.remarks.filter(({ kind }) => kind === "replaces")).toEqual([]);
  });

  test("has its calls although the link is not in the provider", () => {
    expect(callsOf(box(tags, byPath, { only: ["box"] }), "tags")).toEqual(Object.keys(byPath));
  });

  test("is added to by a PUT that a DELETE with a body undoes", () => {
    const put = { takes, ...done, summary: "Add tags" };
    const owner = box(tags, { "PUT /boxes/{id}/tags": put, "DELETE /boxes/{id}/tags": { takes, ...done } });
    expect(callsOf(owner, "tags")).toEqual(["PUT /boxes/{id}/tags", "DELETE /boxes/{id}/tags"]);
  });

  test.each([
    ["a PUT that only adds", tags, { "PUT /boxes/{id}/tags": { takes, ...done, summary: "Add tags to a box" } }],
    ["a PUT of another list", tags, { "PUT /boxes/{id}/blocked": { takes, ...done } }],
    [
      "a PUT that would reset another field",
      tags,
      { "PUT /boxes/{id}/tags": { takes: object({ ...tags, mode: string }), ...done } },
    ],
    [
      "a PUT of ids for a list of names",
      tags,
      { "PUT /boxes/{id}/tags": { takes: object({ tag_ids: list(integer) }), ...done } },
    ],
    [
      "a link by id for a list of names",
      { teams: list(string) },
      {
        "PUT /boxes/{id}/teams/{team_id}": done,
        "GET /boxes/{id}/teams": { gives: list(object({ id: string, name: string })) },
        "DELETE /boxes/{id}/teams/{team_id}": done,
      },
    ],
    [
      "the create and the delete of objects",
      { databases: list(string) },
      crud("/boxes/{box}/databases", "name", object({ name: string }), object({ name: string }, "name")),
    ],
  ])("is not changed by %s", (_, lists, operations) => {
    const [name] = Object.keys(lists);
    expect(summary(box(lists, operations), name)).toContain("CreateOnly");
  });

  test.each([
    [{ fields: { tags: { immutable: true } } }],
    [{ fields: { tags: { collection: "ordered" } } }],
    [{ immutable: true }],
  ])("keeps replacing the object with %j", (settings) => {
    expect(callsOf(box(tags, byPath, { resources: { box: settings } }), "tags")).toEqual([]);
  });
});

test("a link that requires a name beside an id reads it from the collection, and is told apart by the id", () => {
  const reference = list(object({ id: string, name: string }, "id", "name"));
  const badge = object({ id: string, name: string, colour: string });
  const source = documentOf({
    ...crud("/badges", "name", badge, object({ name: string, colour: string }, "name")),
    "GET /people/{id}/badges": { gives: reference },
    "POST /people/{id}/badges": { takes: reference, ...done },
    "DELETE /people/{id}/badges": { takes: reference, ...done },
  });
  const link = modelOf(source).resources.find(({ kind }) => kind === "Association");
  expect(link.keys.at(-1)).toBe("badge_id");
  expect(summary(link, "name")).toContain("Optional");
  expect(find(link, "badge_id").target).toMatchObject({
    read: { path: "/badges", match: ["badge_id"] },
    fields: ["name"],
  });
});

describe("an exclusive set", () => {
  const setsOf = (settings, keys = {}) =>
    buildModel(decisionsOf(SPEC, settings), { attributes: {}, keys })
      .resources.filter(({ ownsLinks }) => ownsLinks)
      .map(({ name }) => name);
  const link = { user_role: ["user_id", "id"] };

  test.each([
    ["comes with a new link that gives access, and no other", {}, {}, ["user_role_set"]],
    ["is not added to a project that has the link", {}, link, []],
    ["stays in a project that has it", {}, { ...link, user_role_set: ["user_id"] }, ["user_role_set"]],
    ["is added by its setting", { resources: { user_role: { exclusive_set: true } } }, link, ["user_role_set"]],
    ["is left out by its setting", { resources: { user_role: { exclusive_set: false } } }, {}, []],
    ["is left out where only its link is selected", { only: ["user_role"] }, {}, []],
    ["is selected by its name", { only: ["server_alias_set"] }, {}, ["server_alias_set"]],
    ["follows its link's name", { resources: { user_role: { name: "grant" } } }, {}, ["grant_set"]],
  ])("%s", (_, settings, keys, sets) => {
    expect(setsOf(settings, keys)).toEqual(sets);
  });
});

const membersOf = (member, remove = {}, settings = {}) =>
  modelOf(
    documentOf({
      ...crud("/clubs"),
      "GET /clubs/{id}/teams": { gives: list(member) },
      "POST /clubs/{id}/teams": { takes: object({ team: member }, "team"), gives: object({ team: member }) },
      "GET /clubs/{id}/teams/{team_id}": { gives: object({ team: member }) },
      "DELETE /clubs/{id}/teams/{team_id}": { ...done, ...remove },
    }),
    settings,
  );
const readOnly = { ...string, readOnly: true };
const team = object({ id: readOnly, type: { ...readOnly, enum: ["team_reference"] } }, "id", "type");

test("a link whose body is a reference sends its type, and so does its set", () => {
  const model = membersOf(team);
  expect(find(named(model, "club_team"), "type")).toMatchObject({ default: "team_reference" });
  expect(find(named(model, "club_team_set"), "team_ids").listUpdate.add.fields).toContainEqual({
    place: ["type"],
    constant: "team_reference",
  });
});

test.each([
  ["The team itself is deleted if the club made it.", {}, false],
  ["This also deletes the team.", {}, false],
  ["This also deletes the team.", { resources: { club_team: { exclusive_set: true } } }, true],
  ["The team itself is not deleted.", {}, true],
])("a link whose removal says %j, with %j, has a set: %s", (description, settings, hasSet) => {
  expect(membersOf(team, { description }, settings).resources.some(({ ownsLinks }) => ownsLinks)).toBe(hasSet);
});
