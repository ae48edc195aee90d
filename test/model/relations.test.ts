// Settings by which one field names another: in its own resource at any level, or in another resource.
import { describe, expect, test } from "vitest";
import { stringify } from "yaml";
import { modelOf } from "../../src/commands/pipeline.js";
import { parseConfig } from "../../src/decide/index.js";
import { discover } from "../../src/discover/index.js";
import { testLifecycleOf } from "../../src/examples/index.js";
import { withoutDanglingNames } from "../../src/keep/relations.js";
import { boolean, crud, integer, list, object, specOf, string } from "../discover/api.js";
import { find } from "./specs.js";

const fields = {
  cron: string,
  paused: boolean,
  timeWindow: object({ weekDay: string, zone: string, cron: string }),
  quota: object({ limit: integer }, "limit"),
  steps: list(object({ run: string, retry: object({ times: integer }) })),
  runner: string,
  helpers: list(string),
  robot_id: string,
};
const spec = specOf({
  ...crud("/tasks", "id", object({ id: string, state: string, ...fields }), object(fields)),
  ...crud("/robots", "id", object({ id: string, serialCode: string }), object({ serialCode: string }, "serialCode")),
});

function build(settings, robot = {}) {
  const provider = { name: "shop", namespace: "acme", module: "example.com/shop" };
  const text = stringify({ version: 1, spec: "a.json", provider, resources: { robot, task: { fields: settings } } });
  const model = modelOf(spec, discover(spec), parseConfig(text, "tfsmith.yaml"));
  return { model, task: model.resources.find(({ key }) => key === "task") };
}
/** The line of the first setting of the first field. */
const LINE = /^tfsmith\.yaml:12: resources\.task\.fields\./;

describe("a rule across levels", () => {
  test.each([
    ["cron", "timeWindow.weekDay", "cron", "time_window.week_day"],
    ["cron", "time_window.week_day", "cron", "time_window.week_day"],
    ["timeWindow.weekDay", "paused", "time_window.week_day", "../paused"],
    ["timeWindow.weekDay", "quota.limit", "time_window.week_day", "../quota.limit"],
    ["timeWindow.weekDay", "timeWindow.zone", "time_window.week_day", "zone"],
    ["timeWindow.weekDay", "cron", "time_window.week_day", "cron"],
    ["timeWindow.weekDay", ".cron", "time_window.week_day", "../cron"],
    ["steps.retry.times", "run", "steps.retry.times", "../run"],
    ["steps.run", "steps.retry.times", "steps.run", "retry.times"],
  ])("on %s finds %s", (field, other, attribute, name) => {
    const { task } = build({ [field]: { conflicts: [other] } });
    expect(find(task, attribute).conflicts).toEqual([name]);
    expect(find({ attributes: withoutDanglingNames(task.attributes) }, attribute).conflicts).toEqual([name]);
  });

  test("follows a new name and a flattened object", () => {
    const rule = { cron: { conflicts: ["timeWindow.zone"] } };
    expect(find(build({ ...rule, timeWindow: { name: "slot" } }).task, "cron").conflicts).toEqual(["slot.zone"]);
    expect(find(build({ ...rule, timeWindow: { flatten: true } }).task, "cron").conflicts).toEqual(["zone"]);
  });

  test("names what is beta in the beta provider alone", () => {
    const { model, task } = build({
      cron: { conflicts: ["paused", "timeWindow.zone"] },
      "timeWindow.zone": { min_version: "beta" },
    });
    const inBeta = model.beta.resources.find(({ key }) => key === "task");
    expect([task, inBeta].map((one) => find(one, "cron").conflicts)).toEqual([
      ["paused"],
      ["paused", "time_window.zone"],
    ]);
  });

  test.each([
    ["cron", "timeWindow.weekDey", 'Did you mean "timeWindow.weekDay"?'],
    ["cron", "weekDay", 'Did you mean "timeWindow.weekDay"?'],
    ["cron", "steps.run", "must both lie inside steps"],
    ["steps.run", "cron", "must both lie inside steps"],
    ["timeWindow", "timeWindow.zone", "one inside the other"],
    ["timeWindow.zone", "timeWindow", "one inside the other"],
    ["timeWindow.zone", "state", "never configured"],
  ])("on %s refuses %s with its line", (field, other, words) => {
    const attempt = () => build({ [field]: { exactly_one_of: [other] } });
    expect(attempt).toThrow(LINE);
    expect(attempt).toThrow(words);
  });

  test.each([
    [{ "timeWindow.zone": { exactly_one_of: ["quota.limit"] } }, ["limit"], ["paused", "limit"]],
    [{ "quota.limit": { conflicts: ["paused"] } }, [], ["paused", "zone"]],
    [{ "timeWindow.zone": { at_least_one_of: ["paused"] } }, ["paused"], ["paused", "zone", "limit"]],
    [
      { paused: { at_least_one_of: ["cron"], required_with: ["timeWindow.zone"] } },
      ["paused", "zone"],
      ["paused", "zone", "limit"],
    ],
  ])("holds in the generated tests: %j", (settings, created, updated) => {
    const { model, task } = build(settings);
    const { subject, update } = testLifecycleOf(model, task);
    const setIn = (values) =>
      Object.entries({ paused: values, zone: values.get("time_window"), limit: values.get("quota") }).flatMap(
        ([name, holder]) => (holder?.has(name) ? name : []),
      );
    expect([setIn(subject.values), setIn(update)]).toEqual([created, updated]);
  });
});

describe("refers", () => {
  test.each([
    ["runner", "robot", "id"],
    ["runner", "droid", "id"],
    ["helpers", "robot.serialCode", "serial_code"],
    ["robot_id", "robot.serial_code", "serial_code"],
  ])("links %s to %s", (field, refers, attribute) => {
    const { model, task } = build({ [field]: { refers } }, { name: "droid" });
    expect([find(task, field).refers, model.notes]).toEqual([{ resource: "droid", attribute }, []]);
    expect(task.decisions).toContainEqual(expect.objectContaining({ setting: "refers", value: refers, by: "config" }));
  });

  test("takes away a link that a name suggests, and gives none to what is left out", () => {
    expect(find(build({}).task, "robot_id").refers).toEqual({ resource: "robot", attribute: "id" });
    expect(find(build({ robot_id: { refers: false } }).task, "robot_id").refers).toBeUndefined();
    expect(find(build({ runner: { refers: "robot" } }, { exclude: true }).task, "runner").refers).toBeUndefined();
  });

  test("makes the tests create the other object first", () => {
    const { model, task } = build({ runner: { refers: "robot", required: true } });
    expect(testLifecycleOf(model, task).parents.map(({ type }) => type)).toEqual(["robot"]);
  });

  test.each([
    ["runner", "robit", 'Did you mean "robot"?'],
    ["runner", "robot.serial_cod", 'Did you mean "serial_code"?'],
    ["quota.limit", "robot", "another type"],
    ["paused", "robot", "is not a string, a number"],
  ])("on %s refuses %s with its line", (field, refers, words) => {
    const attempt = () => build({ [field]: { refers } });
    expect(attempt).toThrow(LINE);
    expect(attempt).toThrow(words);
  });
});
