import { expect, test } from "vitest";
import { Encoded, PREFIX } from "../../src/examples/expressions.js";
import { testLifecycleOf } from "../../src/examples/index.js";
import { sampleText } from "../../src/examples/scalars.js";
import { collection, document, list, modelOf, object, string } from "../model/specs.js";

test.each(["[0-9a-f]{7,}", "^[a-z]+$", "^[a-z0-9]{4,20}$"])("a test's value fits %s with any prefix", (pattern) => {
  for (const turn of [0, 1] as const) {
    const text = sampleText("name", { pattern }, undefined, turn);
    for (const prefix of ["tfacczqkrmn", "tfacc7w2x5y", "tfaccfade23"])
      expect(text.replaceAll(PREFIX, prefix)).toMatch(new RegExp(pattern));
  }
});

test("an update sets no field that belongs to another variant", () => {
  const kind = (name, more = {}) =>
    object({ type: { ...string, enum: [name] }, config: object({ [name]: string }, [name]), ...more }, [
      "type",
      "config",
    ]);
  const kinds = (more?) => ({ oneOf: [kind("basic", more), kind("oidc", more)] });
  const update = object({ config: object({ basic: string, oidc: string, note: string }) });
  const model = modelOf(document(collection("/logins", { create: kinds(), update, read: kinds({ id: string }) })));
  const config = testLifecycleOf(model, model.resources[0]).update.get("basic").get("config");
  expect([...config.keys()]).toEqual(["basic", "note"]);
});

test("a free-form value inside a list's element is given as it is, or as JSON text", () => {
  const job = object({ name: string, runs: list(object({ at: string, input: { type: "object" } })) });
  const runs = [{ at: "noon", input: { depth: 1 } }, { input: '{"depth":2}' }];
  const model = modelOf(document(collection("/jobs", { create: job, update: job, read: job })), {
    tests: { job: { values: { runs } } },
  });
  expect(testLifecycleOf(model, model.resources[0]).subject.values.get("runs")).toStrictEqual([
    { at: "noon", input: new Encoded({ depth: 1 }) },
    runs[1],
  ]);
});
