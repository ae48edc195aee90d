// A create may overwrite the object that has one of its values, so the probe keeps off those that others hold.
import { PREFIX } from "../examples/expressions.js";
import { otherValues } from "../examples/others.js";
import type { Attribute } from "../model/provider-model.js";
import { isDistinct } from "./ownership.js";
import { type Subject, valuesOf } from "./probed-resource.js";
import { newMark, siblings } from "./sandbox.js";
import { isSameText, withValue } from "./values.js";

/** Swaps each value of the recipe that an existing object holds for one that none does, where there is one. */
export async function avoidHeld(subject: Subject, fields: readonly Attribute[]): Promise<void> {
  const { sandbox, resource, recipe, isBelowOwn } = subject;
  if (isBelowOwn || resource.kind !== "Owned") return;
  subject.others = (await siblings(sandbox, resource, valuesOf(subject, recipe, newMark()))) ?? [];
  for (const attribute of fields.filter(({ name, refers }) => !refers && isHeld(subject, name, recipe.get(name)))) {
    const { name } = attribute;
    const free = otherValues(attribute, recipe.get(name)).filter((one) => !isHeld(subject, name, one));
    const other = free.find((one) => String(one).includes(PREFIX)) ?? free[0];
    if (other !== undefined) subject.recipe = withValue(subject.recipe, name, other);
  }
}

/** Whether an existing object has this value, while it is not known that a create makes another beside it. */
export function isHeld({ sandbox, resource, others }: Subject, name: string, value: unknown): boolean {
  return others.some((other) => isSameText(other[name], value)) && !isDistinct(sandbox, resource, [name]);
}

/** The same, for the experiments after a create has been seen to overwrite. */
export function wouldOverwrite(subject: Subject, name: string, value: unknown): boolean {
  return subject.overwrites === true && isHeld(subject, name, value);
}
