import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { applySettings, parseConfig } from "../../src/decide/index.js";
import { explain } from "../../src/index.js";
import { asWritten, observedSettings } from "../../src/probe/observed.js";
import { explanationText } from "../../src/report/explanation.js";
import { FINDINGS_FILE, findingsText, readFindings } from "../../src/write/findings.js";
import { crud, documentOf } from "../discover/api.js";
import { generateProject, scratchFolder } from "../support/index.js";

const HEAD = "version: 1\nspec: spec.json\nprovider: { name: shop, namespace: local, module: shop }\n";
const saved = (text: string, key: string, change: object) =>
  applySettings(text, observedSettings(key, [{ change }]).map(asWritten));
const observedIn = (text: string) => parseConfig(text, "tfsmith.yaml").config.observed;

test("what fits on a line is written on one, and sixty defaults fill ten", () => {
  const defaults = Object.fromEntries(Array.from({ length: 60 }, (_, at) => [`lifespan${at}`, { default: at }]));
  const large = {
    fields: { ...defaults, region: { immutable: true } },
    tests: { updates: { url: "https://{prefix}.example.com/a,b" } },
  };
  const text = saved(saved(HEAD, "realm", large), "tag", { server: { upsert: true } });
  const lines = text.slice(HEAD.length).trim().split("\n");
  expect(lines).toEqual(
    expect.arrayContaining(["  tag: { server: { upsert: true } }", "    fields: { region: { immutable: true } }"]),
  );
  expect(lines.length).toBeLessThanOrEqual(16);
  expect(lines.filter((line) => line.length > 120)).toEqual([]);
  expect(observedIn(text)).toEqual({ realm: large, tag: { server: { upsert: true } } });
  expect(
    observedIn(saved(text, "realm", { fields: { lifespan7: { default: 70 }, zone: { default: "a" } } })).realm.fields,
  ).toMatchObject({
    lifespan7: { default: 70 },
    lifespan8: { default: 8 },
    zone: { default: "a" },
  });
});

test("a section in the long form loads, and takes new findings", () => {
  const old = `${HEAD}observed:\n  note:\n    fields:\n      size:\n        default: 7\n        immutable: true # checked\n`;
  expect(observedIn(old)).toEqual({ note: { fields: { size: { default: 7, immutable: true } } } });
  const text = saved(old, "note", { fields: { size: { default: 8 } } });
  expect([text.includes("# checked"), observedIn(text)]).toEqual([
    true,
    { note: { fields: { size: { default: 8, immutable: true } } } },
  ]);
});

const sighting = (text: string, evidence: string, path?: string[]) => ({
  experiment: "immutable",
  attribute: "color",
  text,
  evidence: [evidence],
  settings: path ? [{ path, value: true }] : [],
});
const fixed = sighting("color cannot be updated", "PATCH /widgets/1: 422", ["fields", "color", "immutable"]);

test("explain shows a finding's evidence with its decision, and the findings that decided nothing", async () => {
  const config = { observed: { widget: { fields: { color: { immutable: true } } } } };
  const dir = await generateProject({ name: "shop", spec: documentOf(crud("/widgets")), config });
  const other = sighting("color cannot be cleared", "PATCH /widgets/1: 200");
  writeFileSync(join(dir, FINDINGS_FILE), `\uFEFF${findingsText(new Map(), new Map([["widget", [fixed, other]]]))}`);
  const explanation = await explain({ dir, subject: "widget.color" });
  expect(explanation.resources[0].decisions).toContainEqual(
    expect.objectContaining({ setting: "immutable", by: "probe", seen: fixed }),
  );
  expect(explanationText(explanation)).toMatch(
    /immutable: true.*PATCH \/widgets\/1: 422.*What the probe saw.*cannot be cleared.*: 200/s,
  );
});

test("the same finding keeps its evidence, and a saved setting keeps its finding", () => {
  const earlier = new Map([["widget", [fixed, sighting("it is gone", "GET /widgets/1: 404")]]]);
  const after = (...found) => JSON.parse(findingsText(earlier, new Map([["widget", found]]))).resources.widget;
  expect(after({ ...fixed, evidence: ["PATCH /widgets/9: 422"] })).toEqual([fixed]);
  expect(after()).toEqual([fixed]);
});

test.each([
  ["<<<<<<< HEAD", /is damaged/],
  ['{"version": 1, "resources": {"a": 1}}', /is damaged/],
  ['{"version": 2}', /newer tfsmith/],
])("the file %s is refused", (text, message) => {
  const dir = scratchFolder();
  writeFileSync(join(dir, FINDINGS_FILE), text);
  expect(() => readFindings(dir)).toThrow(message);
});
