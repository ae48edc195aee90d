// What one attribute says of another holds only while the other is there.
import type { Attribute } from "../model/provider-model.js";
import { isAcrossLevels, pathOf } from "../model/relations.js";
import { childrenOf } from "../model/tree.js";

export function isAt(attributes: readonly Attribute[], path: string): boolean {
  const [name, ...rest] = path.split(".");
  const found = attributes.find((one) => one.name === name);
  return found !== undefined && (rest.length === 0 || isAt(childrenOf(found), rest.join(".")));
}

/** Twins are settled later, so their names count as there. */
export function withoutDanglingNames(
  siblings: Attribute[],
  roots: readonly Attribute[] = siblings,
  outer: readonly string[] = [],
): Attribute[] {
  const among = (names: string[] | undefined, all: readonly Attribute[]) =>
    names?.filter((name) =>
      isAcrossLevels(name)
        ? isAt(roots, pathOf(outer, name).join("."))
        : all.some((one) => name === one.name || name === `${one.name}_wo`),
    );
  const within = (one: Attribute, path: readonly string[]): Attribute =>
    one.elem
      ? { ...one, elem: within(one.elem, path) }
      : { ...one, attributes: withoutDanglingNames(one.attributes, roots, path) };
  return siblings.map((one) => ({
    ...within(one, [...outer, one.name]),
    key: childrenOf(one).some(({ name }) => name === one.key) ? one.key : undefined,
    changesWith: among(one.changesWith, roots),
    conflicts: among(one.conflicts, siblings),
    requiredWith: among(one.requiredWith, siblings),
    exactlyOneOf: among(one.exactlyOneOf, siblings),
    atLeastOneOf: among(one.atLeastOneOf, siblings),
  }));
}
