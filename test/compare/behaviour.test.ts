import { describe, expect, test } from "vitest";
import { bumpOf, compare, snapshotOf } from "../../src/compare/index.js";
import { changesAsMarkdown, diffText } from "../../src/report/changes.js";
import { document, list, modelOf, object, operation, string } from "../model/specs.js";

/** A widget API. Each option changes one thing about it. */
function widgets({ base = "/widgets", id = "id", update = "patch", envelope, fields = {}, mask, more = {} } = {}) {
  const body = object({ title: string, tags: list(string), ...fields });
  const read = object({ id: string, uuid: string, state: string, ...body.properties });
  const answer = envelope ? object({ [envelope]: read }) : read;
  const parameters = mask ? [{ name: mask, in: "query", schema: string }] : [];
  return document({
    [base]: { post: operation(body, answer), get: operation(undefined, list(read)) },
    [`${base}/{${id}}`]: {
      get: operation(undefined, answer),
      [update]: operation(body, answer, { parameters }),
      delete: operation(),
    },
    [`${base}/{${id}}/purge`]: { post: operation() },
    ...more,
  });
}

function between(after, settings = {}, before = {}, options = {}) {
  const was = modelOf(widgets(before));
  const now = modelOf(widgets(after), { resources: { widget: settings } }, was.names.attributes);
  const { changes } = compare(now, snapshotOf(was), { keepRemoved: false, accepted: new Set(), ...options });
  const own = changes.filter(({ of }) => of === "resource");
  return { changes, bump: bumpOf(changes, false), said: own.map(({ text }) => text.replace(/^Resource `\w+`:? /, "")) };
}

const PURGE = { delete: "POST /widgets/{id}/purge" };

describe("a change of behaviour is a patch that is listed", () => {
  test.each([
    [{ update: "put" }, {}, "is now updated by `PUT /widgets/{id}`, instead of `PATCH /widgets/{id}`."],
    [{ envelope: "widget" }, {}, "its read `GET /widgets/{id}` now reads the response from `widget`."],
    [
      { mask: "updateMask" },
      {},
      "its update `PATCH /widgets/{id}` now names the changed fields in the query's `updateMask`.",
    ],
    [{}, { fields: { tags: { collection: "ordered" } } }, "`tags` now counts another order as a change."],
    [{}, { fields: { uuid: { volatile: true } } }, "`uuid` is now expected to change with every update."],
    [{}, { fields: { id: { read_as: "state" } } }, "`id` is now read from `state`."],
    [{}, { update: { timeout: "1m" } }, "its update `PATCH /widgets/{id}` now has the timeout 60s."],
    [{}, { update: { status: false } }, "its update `PATCH /widgets/{id}` now waits on no status."],
    [{}, { status: { field: "state", pending: ["busy"] } }, "now waits on `state` (pending while it is `busy`)."],
    [
      { more: { "/widgets/{id}/retitle": { post: operation(object({ title: string })) } } },
      { fields: { title: { update: "POST /widgets/{id}/retitle" } } },
      "is now updated by `POST /widgets/{id}/retitle`.",
    ],
  ])("%j %j", (spec, settings, text) => {
    const { bump, said } = between(spec, settings);
    expect([bump, said]).toEqual(["patch", expect.arrayContaining([text])]);
  });

  test("a job", () => {
    const more = { "/jobs/{id}": { get: operation(undefined, object({ id: string, state: string })) } };
    const job = { poll: "/jobs/{id}", status: "state", done: ["over"] };
    const { bump, said } = between({ more }, { create: { job } }, { more });
    expect([bump, said]).toEqual([
      "patch",
      expect.arrayContaining([expect.stringMatching(/^its create .* now waits for the job `.jobs.\{id\}`.*`over`/)]),
    ]);
  });

  test("a new name for an attribute is no change to the calls that it fills", () => {
    expect(between({}, { fields: { id: { name: "number" } } }).changes.filter((one) => one.behaviour)).toEqual([]);
  });
});

describe("another delete", () => {
  test("for the same create is breaking", () => {
    const { bump, said } = between({}, PURGE);
    expect([bump, said]).toEqual([
      "major",
      ["is now deleted by `POST /widgets/{id}/purge`, instead of `DELETE /widgets/{id}`."],
    ]);
  });

  test("is none when a parameter is only renamed", () => {
    expect(between({ id: "widgetId" }).said).toEqual([]);
  });

  test("is a patch when it moves with its create, as does the list", () => {
    const { bump, said } = between({ base: "/v2/widgets" }, {}, { base: "/v1/widgets" });
    expect([bump, said[0], said.at(-1)]).toEqual([
      "patch",
      "is now deleted by `DELETE /v2/widgets/{id}`, instead of `DELETE /v1/widgets/{id}`.",
      "is now listed by `GET /v2/widgets`, instead of `GET /v1/widgets`.",
    ]);
  });

  test("is breaking when it moves further than its create", () => {
    const more = { "/v2/widgets/{id}/all": { delete: operation() } };
    const settings = { delete: "DELETE /v2/widgets/{id}/all" };
    expect(between({ base: "/v2/widgets", more }, settings, { base: "/v1/widgets" }).bump).toBe("major");
  });

  test.each([
    ["delete", "DELETE /widgets/{id}", "minor"],
    ["update", "PUT /widgets", "major"],
  ])("after the correction of a harmful %s (%s) is %s", (role, operation, step) => {
    const corrections = [{ of: "resource", name: "widget", role, operation, reason: "It does harm." }];
    const { bump, said } = between({}, PURGE, {}, { corrections });
    expect([bump, said.filter((text) => text.includes("purge")).length]).toEqual([step, 1]);
  });
});

test("a changed delete or key comes first, before other breaks too", () => {
  const settings = { fields: { id: { read_as: "uuid" }, title: { required: true } }, ...PURGE };
  const { changes } = between({ update: "put" }, settings);
  expect(changes.map(({ kind }) => kind).slice(0, 2)).toEqual(["delete", "key"]);
  const order = /^\W*Breaking changes to deletes.*purge.*Changes to deletes.*uuid.*required.*Behaviour.*PUT/s;
  expect(changesAsMarkdown(changes)).toMatch(order);
  expect(diffText({ bump: "major", changes, improvements: [], released: "1.0.0", next: "2.0.0", notes: [] })).toMatch(
    order,
  );
});
