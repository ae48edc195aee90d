import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { newConfigText } from "../../src/config/new-config.js";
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
  "Local attribute": "(provider.local_arguments|resources.NAME.local_attributes).NAME.",
  "Move source": "resources.NAME.moved_from.",
  "Old code": "old_code.",
  Observed: "observed.NAME.",
};

/** The options that a test sets as it goes, each with that test and the text by which it does. */
const SET_IN_TESTS: Record<string, [file: string, text: RegExp]> = {
  "Top level: allow_external_refs": ["cli/inputs.test.ts", /allow_external_refs: true/],
  "Top level: keep_removed": ["e2e/releases/releases.test.ts", /keep_removed: true/],
  "Top level: new_objects": ["cli/regeneration.test.ts", /project\(\{ new_objects\b/],
  "Top level: operations": ["e2e/options/operations.test.ts", /config: \{ operations \}/],
  "Top level: operations.NAME.like": ["e2e/options/operations.test.ts", /toEqual\(\{ like: /],
  "Top level: operations.NAME.takes": ["e2e/options/operations.test.ts", /toEqual\(.*takes: /],
  "Top level: operations.NAME.returns": ["e2e/options/operations.test.ts", /toEqual\(.*returns: /],
  "Top level: tests.NAME.skip": ["e2e/verify/verify.test.ts", /egg: \{ skip: /],
  "Top level: tests.NAME.extras": ["e2e/verify/verify.test.ts", /hoe: \{ extras: /],
  "Top level: tests.NAME.parents": ["e2e/verify/verify.test.ts", /parents: \{ yard: /],
  "Observed: tests.parents": ["e2e/probe/experiments/creating.test.ts", /\{ parents: \{ farm: /],
  "Observed: create.wrap": ["e2e/probe/experiments/envelope.test.ts", /create: \{ wrap: /],
  "Observed: update.wrap": ["e2e/probe/experiments/envelope.test.ts", /update: \{ wrap: /],
  "Observed: read": ["e2e/probe/experiments/envelope.test.ts", /\{ read: /],
  "Observed: read.unwrap": ["e2e/probe/experiments/envelope.test.ts", /read: \{ unwrap /],
  "Observed: server.ignores_delete": ["e2e/probe/experiments/deleting.test.ts", /ignores_delete: true/],
  "Observed: server.keeps_name": ["e2e/probe/experiments/deleting.test.ts", /keeps_name: true/],
  "Field: on_change": ["e2e/updates/updates.test.ts", /on_change: "refuse"/],
  "Step: retry_statuses": ["e2e/updates/updates.test.ts", /resize": \{ retry_statuses: /],
  "Step: status": ["e2e/updates/updates.test.ts", /upgrade": \{ status: /],
  "Step: status.field": ["e2e/updates/updates.test.ts", /upgrade": .* field: /],
  "Step: status.pending": ["e2e/updates/updates.test.ts", /upgrade": .* pending: /],
  "Step: status.failed": ["e2e/updates/updates.test.ts", /upgrade": .* failed: /],
  "Step: timeout": ["e2e/updates/updates.test.ts", /protection": .* timeout: /],
  "Observed: create.key_at": ["e2e/keys/keys.test.ts", /\{ key_at: "ticket" \}/],
  "Step: key_at": ["e2e/keys/keys.test.ts", /create: \{ key_at: /],
  "Resource: handwritten": ["e2e/releases/hooks.test.ts", /\["eject", /],
  "Resource: renamed_from": ["e2e/releases/releases.test.ts", /"resources\/\w+\/renamed_from": /],
  "Field: renamed_from": ["e2e/releases/releases.test.ts", /\/fields\/[\w.]+\/renamed_from": /],
};

test.each(Object.entries(SET_IN_TESTS))("%s is set by its test", (_, [file, text]) => {
  expect(readFileSync(join(E2E, "..", file), "utf8")).toMatch(text);
});

test("every other option is used by an end-to-end test", () => {
  const files = readdirSync(E2E, { recursive: true, encoding: "utf8" }).filter((file) => file.endsWith(".yaml"));
  const used = [
    parse(newConfigText({ spec: "a.yaml", provider: { name: "a", namespace: "b", module: "c" } })),
    { resources: settingsOf([...FIELD_OPTIONS, ...RESOURCE_OPTIONS]) },
    ...files.map((file) => parse(readFileSync(join(E2E, file), "utf8"), { merge: true })),
  ].flatMap((config) => pathsIn(config));

  const unused = listOptions().filter(({ level, name }) => {
    const pattern = new RegExp(`^${(PLACES[level] + name).replaceAll(".", "\\.").replaceAll("NAME", "[^.]+")}$`);
    return !used.some((path) => pattern.test(path));
  });
  expect(unused.map(({ level, name }) => `${level}: ${name}`).sort()).toEqual(Object.keys(SET_IN_TESTS).sort());
});
