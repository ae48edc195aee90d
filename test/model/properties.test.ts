import fc from "fast-check";
import { expect, test } from "vitest";
import { specs } from "./graphs.js";
import { modelOf } from "./specs.js";

const RESERVED = ["connection", "count", "depends_on", "for_each", "lifecycle", "provider", "provisioner", "timeouts"];

function check(attributes, inCollection) {
  const names = attributes.map(({ name }) => name);
  expect(new Set(names).size).toBe(names.length);
  for (const attribute of attributes) {
    expect(attribute.name).toMatch(/^[a-z_][a-z0-9_]*$/);
    expect(["Required", "Optional", "Output", "Constant"].filter((role) => attribute.is.has(role))).toHaveLength(1);
    let leaf = attribute;
    while (leaf.elem) leaf = leaf.elem;
    const nested = inCollection || leaf !== attribute;
    if (nested) expect(leaf.type).not.toBe("Dynamic");
    check(leaf.attributes, nested);
  }
}

test("any schema graph ends, with valid and unique names", { timeout: 60_000 }, () => {
  fc.assert(
    fc.property(specs, (source) => {
      const { resources } = modelOf(source);
      expect(resources).toHaveLength(1);
      expect(resources[0].attributes.filter(({ name }) => RESERVED.includes(name))).toEqual([]);
      check(resources[0].attributes, false);
    }),
    { seed: 1, numRuns: 400 },
  );
});
