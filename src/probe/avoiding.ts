// A create may overwrite the object that has one of its values, so the probe keeps off those that others hold.
import { PREFIX } from "../examples/expressions.js";
import { otherValues } from "../examples/others.js";
import type { Attribute } from "../model/provider-model.js";
import { isDistinct } from "./ownership.js";
import { type ProbedResource, valuesOf } from "./probed-resource.js";
import { newMark, siblings } from "./sandbox.js";
import { isSameText, withValue } from "./values.js";

/** Swaps each value of the recipe that an existing object holds for one that none does, where there is one. */
export async function avoidHeld(probed: ProbedResource, fields: readonly Attribute[]): Promise<void> {
  const { sandbox, resource, recipe, isBelowOwn } = probed;
  if (isBelowOwn || resource.kind !== "Owned") return;
  probed.others = (await siblings(sandbox, resource, valuesOf(probed, recipe, newMark()))) ?? [];
  for (const attribute of fields.filter(({ name, refers }) => !refers && isHeld(probed, name, recipe.get(name)))) {
    const { name } = attribute;
    const free = otherValues(attribute, recipe.get(name)).filter((one) => !isHeld(probed, name, one));
    const other = free.find((one) => String(one).includes(PREFIX)) ?? free[0];
    if (other !== undefined) probed.recipe = withValue(probed.recipe, name, other);
  }
}

/** Whether an existing object has this value, while it is not known that a create makes another beside it. */
export function isHeld({ sandbox, resource, others }: ProbedResource, name: string, value: unknown): boolean {
  return others.some((other) => isSameText(other[name], value)) && !isDistinct(sandbox, resource, [name]);
}

/** The same, for the experiments after a create has been seen to overwrite. */
export function wouldOverwrite(probed: ProbedResource, name: string, value: unknown): boolean {
  return probed.overwrites === true && isHeld(probed, name, value);
}
