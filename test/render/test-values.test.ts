import { expect, test } from "vitest";
import { PREFIX } from "../../src/examples/expressions.js";
import { sampleText } from "../../src/examples/scalars.js";

test.each(["[0-9a-f]{7,}", "^[a-z]+$", "^[a-z0-9]{4,20}$"])("a test's value fits %s with any prefix", (pattern) => {
  for (const turn of [0, 1] as const) {
    const text = sampleText("name", { pattern }, undefined, turn);
    for (const prefix of ["tfacczqkrmn", "tfacc7w2x5y", "tfaccfade23"])
      expect(text.replaceAll(PREFIX, prefix)).toMatch(new RegExp(pattern));
  }
});
