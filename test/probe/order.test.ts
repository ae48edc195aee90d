import { expect, test } from "vitest";
import { leastSureFirst } from "../../src/probe/experiment.js";
import { EXPERIMENTS } from "../../src/probe/experiments/index.js";
import { findFaulty } from "../../src/probe/halving.js";

const decision = (setting: string, confidence: string) => ({
  setting,
  value: true,
  by: "rule",
  inferred: { confidence },
});
const orderFor = (...decisions) =>
  leastSureFirst(
    { decisions },
    EXPERIMENTS.filter(({ on }) => on === "living"),
  ).map(({ name }) => name);

test("the least sure decision is tested first, after what its experiment needs", () => {
  const names = orderFor(decision("collection", "guess"), decision("nullable", "likely"));
  expect(names.indexOf("update")).toBeLessThan(names.indexOf("order"));
  expect(names.indexOf("order")).toBeLessThan(names.indexOf("clear"));
  const other = orderFor(decision("collection", "likely"), decision("nullable", "guess"));
  expect(other.indexOf("clear")).toBeLessThan(other.indexOf("order"));
});

test("every experiment comes after ones that exist", () => {
  const names = EXPERIMENTS.map(({ name }) => name);
  expect(EXPERIMENTS.flatMap(({ after = [] }) => after).filter((name) => !names.includes(name))).toEqual([]);
});

test.each([
  { faulty: [], named: [], most: 1 },
  { faulty: [37], named: [], most: 13 },
  { faulty: [37], named: [37], most: 3 },
  { faulty: [37], named: [5], most: 15 },
  { faulty: [0, 1, 63], named: [], most: 24 },
])("halving finds $faulty of 64 when a refusal names $named", async ({ faulty, named, most }) => {
  const [passed, items] = [[] as number[], Array.from({ length: 64 }, (_, at) => at)];
  let tries = 0;
  const found = await findFaulty(items, async (some) => {
    tries++;
    if (some.some((one) => faulty.includes(one))) return { named };
    passed.push(...some);
    return undefined;
  });
  expect(found).toEqual(faulty);
  expect([...passed, ...found].sort((a, b) => a - b)).toEqual(items);
  expect(tries).toBeLessThanOrEqual(most);
});
