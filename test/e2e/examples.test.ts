import { readdirSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { applyExamples } from "../../scripts/setup/examples.js";
import { buildProvider, type Provider, scratchFolder, Workspace } from "../support/index.js";

const SAMPLES = join(import.meta.dirname, "../../samples");

/** The paths of the attributes and functions' parameters in a schema that have no description. */
function undescribed(node, path = "") {
  if (typeof node !== "object" || node === null) return [];
  return Object.entries(node).flatMap(([key, inner]) => {
    const isHolder = (key === "attributes" || key === "parameters") && !path.endsWith(".attributes");
    const bare = isHolder ? Object.keys(inner).filter((name) => !inner[name].description) : [];
    return [...bare.map((name) => `${path}.${name}`), ...undescribed(inner, `${path}.${key}`)];
  });
}

describe.each(readdirSync(SAMPLES).map((name, at) => [name, at % 2 ? "tofu" : "terraform"]))(
  "%s on %s",
  (name, cli) => {
    let provider: Provider;
    beforeAll(async () => {
      const file = readdirSync(join(SAMPLES, name)).find((one) => /^(openapi|swagger)\./.test(one));
      provider = await buildProvider({ name, spec: join(SAMPLES, name, file) });
    });

    test("every example applies to the mock", async () => {
      const results = await applyExamples(provider, cli, scratchFolder("examples"));
      expect(results.filter(({ error }) => error)).toEqual([]);
      expect(new Set(results.map(({ kind }) => kind))).toEqual(new Set(["resource", "data-source", "import"]));
    });

    test("every attribute in the schema has a description", async () => {
      const schema = await new Workspace(cli, provider, { endpoint: "http://127.0.0.1:9" }).schema();
      expect(Object.keys(schema.resource_schemas)).not.toEqual([]);
      expect(undescribed(schema)).toEqual([]);
    });
  },
);
