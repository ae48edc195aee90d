import { readFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { configJsonSchema, listOptions, referenceText } from "../../src/config/reference.js";
import { applySettings, newConfigText, parseConfig } from "../../src/decide/index.js";

const head = "version: 1\nspec: a.yaml\nprovider: { name: a, namespace: b, module: c }\n";
const parse = (text) => parseConfig(text, "t.yaml").config;

test("the generated files are current, and every option is described", () => {
  expect(readFileSync("docs/reference.md", "utf8")).toBe(referenceText());
  expect(readFileSync("schema/tfsmith.schema.json", "utf8")).toBe(configJsonSchema());
  expect(listOptions().filter((option) => !option.description)).toEqual([]);
});

test.each([
  [`${head}resources:\n  a:\n    exclud: true\n`, /t.yaml:6: .*Did you mean "exclude"/],
  [`${head}resources:\n  a:\n    exclude: 3\n`, /t.yaml:6: .*true or false, not 3/],
  [`${head}resources:\n  a:\n    read: /a\n`, /t.yaml:6: .*METHOD \/path/],
  [`${head}spec: b\n`, /t.yaml:4: the key spec is repeated/],
  [head.replaceAll("\n", "\r"), /carriage return/],
  [`\`\`\`yaml\n${head}`, /t.yaml:1: .*code fence/],
  [head.replace(" ", "\u00a0"), /t.yaml:1: .*no-break space/],
  ["spec: a\n", /Add the line "version: 1"/],
  ["version: 2\nnew: 1\n", /Upgrade tfsmith/],
])("names the fault in %j", (text, message) => expect(() => parse(text)).toThrow(message));

test("reads a file as people type it", () => {
  const text = `\uFEFF${head.replace("1", '"1"')}fields:\nx-a: &a { exclude: yes }\nresources:\n  b:\n  a:\n    <<: *a\n    description: 1.10\n`;
  expect(parse(text.replaceAll("\n", "\r\n")).resources).toEqual({ b: {}, a: { exclude: true, description: "1.10" } });
});

test("an answer does not spread through an anchor", () => {
  const text = `${head}resources:\n  a: &same\n    mutex: m\n  b: *same\n`;
  const edited = applySettings(text, [{ path: ["resources", "a", "key"], value: "id" }]);
  expect(parse(edited).resources).toEqual({ a: { mutex: "m", key: "id" }, b: { mutex: "m" } });
});

const settings = ["a", "m", "z"].flatMap((name) => [
  { path: ["resources", name, "update", "operation"], value: "PUT /a/{id}" },
  { path: ["resources", name, "fields", "no", "sensitive"], value: true },
  { path: ["fields", `**.${name}`, "immutable"], value: false },
]);

test.each([
  newConfigText({ spec: "a.yaml", provider: { name: "a", namespace: "b", module: "c" }, only: ["*a"] }),
  `${head}resources: # mine\n`.replaceAll("\n", "\r\n"),
  `${head}resources:\n    # mine\n    z: { mutex: m }\n    b:\n        description: |\n            text\n    a: {} # empty`,
])("gives the same bytes in any batches and order: %#", (text) => {
  const whole = applySettings(text, settings);
  expect(parse(whole).resources.m).toEqual({
    update: { operation: "PUT /a/{id}" },
    fields: { no: { sensitive: true } },
  });
  expect(whole.match(/#.*/g)).toEqual(text.match(/#.*/g));
  expect(/[^\r]\n/.test(whole)).toBe(!text.includes("\r"));
  const orders = fc.shuffledSubarray(settings, { minLength: settings.length });
  fc.assert(
    fc.property(orders, fc.nat(settings.length), (order, cut) => {
      expect(applySettings(applySettings(text, order.slice(0, cut)), order.slice(cut))).toBe(whole);
    }),
    { seed: 1 },
  );
});
