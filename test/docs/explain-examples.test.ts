import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { explain } from "../../src/index.js";
import { explanationText } from "../../src/report/explanation.js";

const EXAMPLES = [...readFileSync("docs/explain.md", "utf8").matchAll(/^\$ tfsmith explain ?(.*)\n([^`]*)/gm)];

/** The page shows a project's copy of the spec. */
const textOf = async (subject?: string) =>
  explanationText(await explain({ spec: "test/explain/fleet.yaml", subject })).replaceAll(
    "test/explain/fleet.yaml",
    "tfsmith.spec.yaml",
  );

test.each(EXAMPLES.map(([, subject, shown]) => [subject, shown]))(
  "explain %j starts as docs/explain.md shows",
  async (subject, shown) => {
    expect((await textOf(subject || undefined)).slice(0, shown.length)).toBe(shown);
  },
);

test("a resource's explanation has its import ID", async () => {
  expect(await textOf("site_machine")).toContain("import ID   {site_id}/{id}\n");
});
