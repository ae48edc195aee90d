import { expect, test } from "vitest";
import { briefly } from "../../src/probe/values.js";

test("a long value is not cut inside a secret, whose start nothing would hide", () => {
  const note = "word ".repeat(20);
  expect(briefly({ note, code: "quince-and-medlar" })).toBe(`{"note":"${note}","code":"…"`);
});
