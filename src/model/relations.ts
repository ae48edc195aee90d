// A relation names each other attribute as seen from beside its own: `day`, `window.day`, or `../day` in the object around.
import type { Attribute } from "./provider-model.js";
import { childrenOf } from "./tree.js";

export const RELATIONS = [
  ["conflicts", "conflicts"],
  ["required_with", "requiredWith"],
  ["exactly_one_of", "exactlyOneOf"],
  ["at_least_one_of", "atLeastOneOf"],
] as const;

export type Relation = (typeof RELATIONS)[number][1];

export const isAcrossLevels = (name: string): boolean => name.includes(".");

/** The name, for an attribute inside `outer`, of the one at the end of `chain`. Both lead down from the top. */
export function relativeName(outer: readonly Attribute[], chain: readonly Attribute[]): string {
  const shared = sharedDepth(outer, chain);
  const down = chain.slice(shared).map(({ name }) => name);
  return "../".repeat(outer.length - shared) + down.join(".");
}

/** How many attributes two chains from the top have in common. */
export function sharedDepth(one: readonly Attribute[], other: readonly Attribute[]): number {
  const at = one.findIndex((attribute, depth) => attribute !== other[depth]);
  return at < 0 ? one.length : at;
}

/** The names that lead from the top to what a name stands for, for an attribute inside objects of these names. */
export function pathOf(outer: readonly string[], name: string): string[] {
  const parts = name.split("../");
  return [...outer.slice(0, Math.max(0, outer.length - parts.length + 1)), ...(parts.at(-1) ?? "").split(".")];
}

/** The attributes that some names lead through, as far as they are there. */
export function chainAt(attributes: readonly Attribute[], [name, ...rest]: readonly string[]): Attribute[] {
  const found = attributes.find((one) => one.name === name);
  return found ? [found, ...chainAt(childrenOf(found), rest)] : [];
}
