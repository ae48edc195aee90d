// Places inside an attribute's value, such as `spec.containers[0].image`.
import { entriesOf } from "../examples/expressions.js";
import type { Attribute } from "../model/provider-model.js";
import { isInput } from "../model/tree.js";
import type { Recipe } from "./values.js";

type Step = string | number;

/** The steps are attributes' names and lists' indexes. A list or a map of plain values is one place. */
export interface Place {
  steps: readonly Step[];
  attribute: Attribute;
  parent?: Place;
}

export const rootPlace = (attribute: Attribute): Place => ({ steps: [attribute.name], attribute });
export const nameOf = ({ steps }: Place): string => steps.filter((step) => typeof step === "string").join(".");
export const isWithin = (inner: Place, outer: Place): boolean =>
  outer.steps.every((step, at) => inner.steps[at] === step);

/** Whether it is an object, or a list of them. */
export function hasFields({ type, elem }: Attribute): boolean {
  return type === "Object" || (type !== "Map" && elem?.type === "Object");
}

/** The inputs of an object, or of one element of a list. A key that is given inside an object is not the object's. */
export function fieldsAt(parent: Place, index = 0): Place[] {
  const { steps, attribute } = parent;
  if (!hasFields(attribute)) return [];
  const above = attribute.elem ? [...steps, index] : steps;
  return (attribute.elem ?? attribute).attributes
    .filter((one) => isInput(one) && !one.is.has("URLOnly") && !one.is.has("Managing") && !one.twinOf)
    .map((one) => ({ steps: [...above, one.name], attribute: one, parent }));
}

/** The places inside those objects that have a value, the nearest first. */
export function placesBelow(top: Place, values: unknown): Place[] {
  const found = valueAt(values, top) === undefined ? [] : fieldsAt(top);
  for (const place of found) if (valueAt(values, place) !== undefined) found.push(...fieldsAt(place));
  return found;
}

const below = (value: unknown, step: Step) => new Map(entriesOf(value)).get(String(step)) ?? undefined;

export function valueAt(values: unknown, { steps }: Pick<Place, "steps">): unknown {
  return steps.reduce(below, values);
}

/** A recipe with another value, or none, at a place. An object on the way that it lacks starts as `start` makes it. */
export function withValueAt(recipe: Recipe, place: Place, value: unknown, start?: (one: Attribute) => unknown): Recipe {
  const { parent, steps } = place;
  const isOrphan = parent && valueAt(recipe, parent) === undefined;
  if (isOrphan && value === undefined) return recipe;
  const whole = isOrphan ? withValueAt(recipe, parent, start?.(parent.attribute) ?? new Map(), start) : recipe;
  return replaced(whole, steps, value) as Recipe;
}

function replaced(holder: unknown, [step, ...rest]: readonly Step[], value: unknown): unknown {
  if (step === undefined) return value;
  const inner = replaced(below(holder, step), rest, value);
  if (typeof step === "number") return Object.assign(Array.isArray(holder) ? [...holder] : [], { [step]: inner });
  const fields = new Map(entriesOf(holder)).set(step, inner);
  if (inner === undefined) fields.delete(step);
  return fields;
}
