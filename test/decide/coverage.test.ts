import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { listOptions } from "../../src/config/reference.js";
import { settingsOf } from "../e2e/cases/case.js";
import { FIELD_OPTIONS } from "../e2e/options/fields.js";
import { RESOURCE_OPTIONS } from "../e2e/options/resources.js";

const E2E = join(import.meta.dirname, "../e2e");

/** The dotted paths in a document, without the indexes of lists. */
function pathsIn(value, prefix = ""): string[] {
  if (value === null || typeof value !== "object") return [];
  if (Array.isArray(value)) return value.flatMap((element) => pathsIn(element, prefix));
  return Object.entries(value).flatMap(([key, inner]) => {
    const path = prefix + key.replaceAll(".", "_");
    return [path, ...pathsIn(inner, `${path}.`)];
  });
}

const STEP = "resources.NAME.(create|read|update|delete).";
const PLACES = {
  "Top level": "",
  Provider: "provider.",
  Authentication: "provider.auth.",
  Resource: "resources.NAME.",
  "Data source": "data_sources.NAME.",
  Step: STEP,
  Job: `${STEP}job.`,
  Field: "(resources|observed).NAME.fields.NAME.",
  Observed: "observed.NAME.",
};

test("every option is used by an end-to-end test", () => {
  const files = readdirSync(E2E, { recursive: true, encoding: "utf8" }).filter((file) => file.endsWith(".yaml"));
  const used = [
    // Every project has these.
    { version: 1, spec: "", provider: { name: "", namespace: "", module: "" } },
    // These act only after a release, so the tests of releases and of regenerating set them as they go.
    { new_objects: "", keep_removed: true, tests: { x: { skip: "" } } },
    { resources: { x: { renamed_from: "", handwritten: true, fields: { x: { renamed_from: "" } } } } },
    // The test of beta providers writes a second spec.
    { beta_spec: "" },
    { resources: settingsOf([...FIELD_OPTIONS, ...RESOURCE_OPTIONS]) },
    ...files.map((file) => parse(readFileSync(join(E2E, file), "utf8"), { merge: true })),
  ].flatMap((config) => pathsIn(config));

  const unused = listOptions().filter(({ level, name }) => {
    const pattern = new RegExp(`^${(PLACES[level] + name).replaceAll(".", "\\.").replaceAll("NAME", "[^.]+")}$`);
    return !used.some((path) => pattern.test(path));
  });
  expect(unused.map(({ level, name }) => `${level}: ${name}`)).toEqual([]);
});
