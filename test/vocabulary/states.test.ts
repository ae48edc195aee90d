import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { GONE, JOB_DONE, JOB_FAILED } from "../../src/vocabulary/states.js";
import { flat } from "../../src/vocabulary/words.js";

// The runtime reads a status by the same words where the spec lists none, and its tests read this file too.
const CASES: Record<string, string[]> = JSON.parse(
  readFileSync("templates/go/internal/runtime/engine/testdata/states.json", "utf8"),
);

test.each([
  ["done", JOB_DONE],
  ["failed", JOB_FAILED],
  ["gone", GONE],
])("of the runtime's cases, exactly its own are taken for %s", (list, pattern) => {
  const statuses = Object.values(CASES).flat();
  expect(statuses.filter((status) => pattern.test(flat(status)))).toEqual(CASES[list]);
});
