// Where an answer has the object, whatever the spec says.
import { isMapping } from "../config/schema-shape.js";
import type { Place } from "../discover/findings.js";
import type { Resource } from "../model/provider-model.js";
import { valueAt } from "./places.js";
import { holds } from "./values.js";

const DEEPEST = 3;

/** The place of a marked object in an answer, if that has plainly more of its fields than the expected place has. */
export function movedTo({ attributes }: Resource, answer: unknown, expected: Place, mark: string): Place | undefined {
  const names = new Set(
    attributes.flatMap(({ readAs, wire, is }) => (is.has("URLOnly") ? [] : (readAs ?? wire).slice(0, 1))),
  );
  const countAt = (steps: Place) => {
    const value = valueAt(answer, { steps });
    return isMapping(value) && holds(value, mark) ? Object.keys(value).filter((name) => names.has(name)).length : 0;
  };
  const places: Place[] = [[]];
  for (const steps of places) {
    const value = valueAt(answer, { steps });
    // What is inside one of its own fields is another object, such as its parent.
    const inner = isMapping(value) && steps.length < DEEPEST ? Object.keys(value) : [];
    places.push(...inner.filter((name) => countAt(steps) < 2 || !names.has(name)).map((name) => [...steps, name]));
  }
  const [best = []] = places.toSorted((a, b) => countAt(b) - countAt(a));
  return countAt(best) >= 2 && countAt(best) >= 2 * countAt(expected) ? best : undefined;
}

/** The field of the object that the provider takes for its key. */
export function keyFieldOf({ attributes, keys }: Resource): string | undefined {
  const key = attributes.find(({ name }) => name === keys.at(-1));
  return (key?.readAs ?? key?.wire)?.join(".");
}

/** The dotted place of the key in the answer to a create, if that has the object in another envelope. */
export function movedKeyOf(resource: Resource, answer: unknown, mark: string): string | undefined {
  const moved = movedTo(resource, answer, resource.create[0]?.unwrap ?? [], mark);
  const steps = moved && [...moved, keyFieldOf(resource) ?? ""];
  return steps && steps.length <= 2 && valueAt(answer, { steps }) !== undefined ? steps.join(".") : undefined;
}
