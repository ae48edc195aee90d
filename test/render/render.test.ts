import fc from "fast-check";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { goString, hclString, markdown, markdownCode, shellWord, yamlString } from "../../src/render/escape.js";
import { render } from "../../src/render/index.js";
import { specs } from "../model/graphs.js";
import { collection, document, modelOf, object, string } from "../model/specs.js";

function reversed(value) {
  if (Array.isArray(value)) return value.map(reversed);
  if (typeof value !== "object" || value === null) return value;
  return Object.fromEntries(
    Object.entries(value)
      .reverse()
      .map(([key, inner]) => [key, reversed(inner)]),
  );
}

test("the order of a spec's keys does not change the output", { timeout: 60_000 }, () => {
  fc.assert(
    fc.property(specs, (source) => {
      expect(render(modelOf(reversed(source)))).toEqual(render(modelOf(source)));
    }),
    { seed: 2, numRuns: 100 },
  );
});

const thing = {
  create: object({ size: { ...string, enum: ["s", "m"], default: "s" } }),
  read: object({ id: string, size: string }),
};
const filesOf = (model) => new Map(render(model).map(({ path, content }) => [path, content]));

test("the project refers to its own module, and holds no tests of the runtime", () => {
  const files = filesOf(modelOf(document(collection("/widgets", thing))));
  expect(files.get("go.mod")).toMatch(/^module example.com\/terraform-provider-shop\n/);
  expect([...files].filter(([, content]) => content.includes("terraform-provider-template"))).toEqual([]);
  expect([...files.keys()].filter((path) => /(?<!_gen)_test\.go$/.test(path))).toEqual([]);
});

test("no name takes the provider's own file, or makes one that Go ignores", () => {
  const paths = { ...collection("/widgets", thing), ...collection("/gears", thing) };
  const files = filesOf(
    modelOf(document(paths), { resources: { widget: { name: "provider" }, gear: { name: "_gear_test" } } }),
  );
  expect([...files.keys()].filter((path) => path.endsWith("_gen.go")).sort()).toEqual(
    ["gear_test_gen.go", "provider_2_gen.go", "provider_gen.go"].map((name) => `internal/provider/${name}`),
  );
});

test("a resource's page says what the settings and the attributes do", () => {
  const widget = {
    notes: ["Slow."],
    warnings: ["Costly."],
    links: { Guide: "https://example.com/a b" },
    deprecated: "Use gears.",
    timeouts: { create: "90s" },
  };
  const page = filesOf(modelOf(document(collection("/widgets", thing)), { resources: { widget } })).get(
    "docs/resources/widget.md",
  );
  for (const line of [
    "-> **Note:** Slow.",
    "~> **Warning:** Costly.",
    "!> **Deprecated:** Use gears.",
    "[Guide](https://example.com/a%20b)",
    "- `size` (String) The size of the widget. Allowed values: `s`, `m`. Defaults to `s`. Changing it replaces the resource.",
    "- `create` defaults to `90s`.",
    "The ID has the form `{id}`.",
  ]) {
    expect(page).toContain(line);
  }
});

test.each([
  [goString, 'say "a"', '`say "a"`'],
  [goString, '`"\n\ufeff\ud800', '"`\\"\\n\\ufeff\\ufffd"'],
  [hclString, "%{a}", '"%%{a}"'],
  [shellWord, "it's $HOME", "'it'\\''s $HOME'"],
  [markdown, "# <b> `<i>` ![a](file:b)", "\\# \\<b> `<i>` \\![a\\](file:b)"],
  [markdownCode, "a`b", "`` a`b ``"],
])("escaper %#", (escaper, text, expected) => expect(escaper(text)).toBe(expected));

test("any text survives as a YAML string", () => {
  const survives = (text) => parse(yamlString(text)) === text;
  fc.assert(fc.property(fc.string({ unit: "grapheme" }), survives), { seed: 3 });
});
