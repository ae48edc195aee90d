// Many lists of an API hold one kind of object, such as issues by user and by repository. It is described once.
import type { Schema } from "../load/spec.js";
import { spend, type Walk } from "./attributes/walk.js";
import type { Attribute } from "./provider-model.js";
import { dependsOnOwner } from "./rules/secrets.js";

/** The attributes of a list's element, and those of their names that the lock must keep. */
export interface Element {
  attributes: Attribute[];
  names: ReadonlyMap<string, string>;
}

/** By the element's schema. `terms` holds all else that an element was described under. */
export type KnownElements = Map<Schema, Element & Pick<Walk, "count" | "remarks"> & { terms: string }>;

/** The element as an earlier list has it, if `describe` would give just the same. */
export function sharedElement(
  known: KnownElements,
  walk: Walk,
  schema: Schema | undefined,
  given: ReadonlyMap<string, string>,
  describe: () => Element,
): Element {
  if (!schema || walk.configured.hasFieldEntries) return describe();
  const terms = JSON.stringify([walk.limits, ...given]);
  const earlier = known.get(schema);
  if (earlier?.terms === terms) {
    spend(walk, earlier.count);
    walk.remarks.push(...earlier.remarks);
    return earlier;
  }

  const before = { count: walk.count, remarks: walk.remarks.length };
  const { attributes, names } = describe();
  const remarks = walk.remarks.slice(before.remarks);
  // The list's own name decides whether a field such as `value` is a secret, and is part of a renamed field's remark.
  const isOwn =
    walk.settings.size > 0 ||
    attributes.some(({ path }) => dependsOnOwner(path[0] ?? "")) ||
    remarks.some(({ kind }) => kind === "renamed");
  if (!isOwn) known.set(schema, { attributes, names, count: walk.count - before.count, remarks, terms });
  return { attributes, names };
}
