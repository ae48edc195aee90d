import { expect, test } from "vitest";
import { resultOf } from "../../src/verify/events.js";

test.each([
  ["at\n'/role': got string,\nwant integer.", /disagree about the field.*tests\.preset/],
  ["at '/role': maxLength: got 9, want 4.", /Give a valid one under tests\.preset/],
])("the cure for a body that breaks the spec %j", (fault, cure) => {
  const output = `PATCH /presets/1: 422 Unprocessable Entity: the body breaks the spec: ${fault}\n`;
  expect(resultOf("preset", "fail", 1, output)).toMatchObject({ cure: expect.stringMatching(cure) });
});
