import { expect, test } from "vitest";
import { parse, stringify } from "yaml";
import { configJsonSchema, exampleText, listOptions } from "../../src/config/reference.js";
import { parseConfig } from "../../src/decide/index.js";
import { codeBlocks } from "../support/markdown.js";

const provider = { name: "acme", namespace: "local", module: "m" };
const read = (settings) =>
  parseConfig(
    stringify({ version: 1, spec: "a.yaml", ...settings, provider: { ...provider, ...settings.provider } }),
    "tfsmith.yaml",
  );

const inResource = (widget) => ({ resources: { widget } });
const PLACES = {
  "Top level": (settings) => settings,
  Provider: (provider) => ({ provider }),
  Authentication: (one) => ({ provider: { auth: [one] } }),
  Resource: inResource,
  "Data source": (regions) => ({ data_sources: { regions } }),
  Step: (update) => inResource({ update }),
  Job: (job) => inResource({ create: { job } }),
  Field: (size) => inResource({ fields: { size } }),
  "Local attribute": (note) => inResource({ local_attributes: { note } }),
  "Move source": (one) => inResource({ moved_from: [one] }),
  "Old code": (one) => ({ old_code: [one] }),
  Observed: (widget) => ({ observed: { widget } }),
};

test.each(listOptions())("$level: $name has an example that is accepted as it is printed", (option) => {
  expect(option.example).toBeDefined();
  const printed = parse(exampleText(option.example));
  expect(printed).toEqual(option.example);
  expect(() => read(PLACES[option.level]({ ...option.required, ...printed }))).not.toThrow();
});

test("the JSON Schema has an example wherever it has a description", () => {
  const described = [];
  JSON.parse(configJsonSchema(), (_, node) => {
    if (typeof node?.description === "string") described.push(node);
    return node;
  });
  expect(described.length).toBeGreaterThan(200);
  expect(described.filter(({ examples }) => examples?.length !== 1)).toEqual([]);
});

test.each(codeBlocks("reference.md"))("the YAML at $where is accepted", ({ text }) => {
  expect(() => read(parse(text))).not.toThrow();
});
