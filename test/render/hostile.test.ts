import { writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { modelOf } from "../../src/commands/pipeline.js";
import { parseConfig } from "../../src/decide/index.js";
import { discover } from "../../src/discover/index.js";
import { inspect } from "../../src/index.js";
import { readSpec } from "../../src/load/index.js";
import { render } from "../../src/render/index.js";
import { readinessReport } from "../../src/report/readiness.js";
import { printable } from "../../src/report/text.js";
import { CANARY, hostileSpecs } from "../support/hostile.js";
import { scratchFolder } from "../support/scratch.js";

const CONFIG = parseConfig(
  "version: 1\nspec: a.json\nprovider: { name: shop, namespace: a, module: a.example/b }",
  "tfsmith.yaml",
);
const QUOTED = /"(?:[^"\\\n]|\\.)*"/g;

/** What is left of a file once all that its language takes as text is gone. */
const CODE: Record<string, (content: string) => string> = {
  go: (content) =>
    content
      .replace(/"(?:[^"\\\n]|\\.)*"|`[^`]*`|'(?:[^'\\\n]|\\.)+'|\/\/(?!go:).*/g, "")
      .replace(/\w+/g, (word) => (word === CANARY ? word : "")),
  tf: (content) =>
    [...content.matchAll(QUOTED)].flatMap(([text]) => text.replace(/\$\$\{|%%\{/g, " ").match(/[$%]\{.*/) ?? []).join(),
  sh: (content) =>
    content
      .replace(/'[^']*'|\\'/g, "")
      .replace(/[\w./ \n-]/g, "")
      .replace(/.+/s, CANARY),
  md: (content) =>
    (
      content
        .replace(/^---\n.*?\n---\n|^(`{3,})\w*\n.*?^\1$|\\.|(`+)[^`].*?(?<!`)\2(?!`)/gms, "")
        .match(/<(script|img).*|\]\(javascript.*/) ?? []
    ).join(),
  hcl: (content) => CODE.tf(content),
  yml: (content) => JSON.stringify(parse(content)),
  json: (content) => String(Boolean(JSON.parse(content))),
};

test("a spec's text stays text in every file, and never chooses a file's place", () => {
  fc.assert(
    fc.property(hostileSpecs, (document) => {
      const spec = readSpec(document);
      const model = modelOf(spec, discover(spec), CONFIG);
      expect(model.resources.length).toBeGreaterThan(0);
      const files = render(model);
      expect(new Set(files.map(({ path }) => path.toLowerCase())).size).toBe(files.length);
      for (const { path, content } of files) {
        expect(path).toMatch(/^\.?[\w-]+(\.[\w-]+)*(\/[\w-]+(\.[\w-]+)*)*$/);
        const kind = path.split(".").at(-1) ?? "";
        if (kind !== "json") expect(printable(content), path).toBe(content);
        if (content.includes(CANARY)) expect(CODE[kind](content), path).not.toContain(CANARY);
      }
      expect(Object.keys(Object.prototype)).toEqual([]);
    }),
    { seed: 7, numRuns: 300 },
  );
});

test("a spec's text cannot steer the terminal", async () => {
  const file = join(scratchFolder("hostile"), "spec.json");
  for (const document of fc.sample(hostileSpecs, { seed: 7, numRuns: 20 })) {
    writeFileSync(file, JSON.stringify(document));
    expect(readinessReport(await inspect(file))).not.toMatch(/[^\P{Cc}\n]|\u202e/u);
  }
});
