import { readFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { generateProject } from "../../support/index.js";
import { codeBlocks } from "../../support/markdown.js";
import { SPEC } from "./acme.js";

const examples = codeBlocks("hooks.md");
const source = examples.map(({ text }) => text).join("\n");

/** The fields of `hook.Provider` that generated code fills in. */
const NOT_HOOKS = ["ByResource", "OldState"];

function hooksIn(type: string): string[] {
  const api = readFileSync(join(import.meta.dirname, "../../../templates/go/internal/runtime/hook/hook.go"), "utf8");
  const [, fields] = new RegExp(`^type ${type} struct \\{\\n(.*?)^\\}`, "ms").exec(api);
  const names = [...fields.matchAll(/^\t(\w+(?:, \w+)*) /gm)].flatMap(([, list]) => list.split(", "));
  return names.filter((name) => !NOT_HOOKS.includes(name));
}

test.each(hooksIn("Resource"))("the resource's hook %s has an example", (name) => {
  expect(source).toContain(`hook.Resource{\n\t\t${name}: `);
});

test.each(hooksIn("Provider"))("the provider's hook %s has an example", (name) => {
  expect(source).toContain(`\tHooks.${name} = `);
});

test("the examples compile in a generated project, and are formatted", async () => {
  expect(examples.filter(({ language }) => language !== "go")).toEqual([]);
  const file = "internal/provider/examples.go";
  const config = { provider: { module: "terraform-provider-acme" } };
  const cwd = await generateProject({ name: "acme", spec: SPEC, config, files: { [file]: source } });
  await execa("go", ["build", "./internal/provider"], { cwd });
  expect((await execa("gofmt", ["-d", file], { cwd })).stdout).toBe("");
});
