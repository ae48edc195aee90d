import type { Attribute } from "../model/provider-model.js";
import { replaces } from "../model/resources/gaps.js";
import { childrenOf } from "../model/tree.js";

/** An attribute with its dotted path, in which `*` stands for the keys of a map. */
export interface Located {
  attribute: Attribute;
  path: string;
  /** The list that holds it. */
  siblings: Attribute[];
  /** Set when a change of an attribute around it replaces the object. */
  isFrozen: boolean;
}

/** What became of an attribute. One side is absent for an attribute that was added or removed. */
export interface Pair {
  before?: Located;
  after?: Located;
  /** Set when it has another name or place. The value is its path once the attributes above it have moved. */
  movedFrom?: string;
  /** For one that was removed: the list that it would be in, if that is still there. */
  home?: Attribute[];
  /** For one that was added: what its list held before. */
  formerSiblings?: Attribute[];
}

/** Pairs two schemas' attributes, parents first: by name, else by what shows a rename or a move. */
export function pairAttributes(
  before: Attribute[],
  after: Attribute[],
  prefixes = ["", ""],
  frozen = [false, false],
): Pair[] {
  const [old, now] = [flatten(before, frozen[0]), flatten(after, frozen[1])];
  const added = new Map([...now].filter(([path]) => !old.has(path)));
  const locate = (side: 0 | 1, located: Located) => ({ ...located, path: prefixes[side] + located.path });
  const pairs: Pair[] = [];
  const [moved, gone, arrived] = [new Set<string>(), new Set<string>(), new Set<string>()];

  for (const [path, was] of old) {
    if (isBelow(path, moved)) continue;
    const same = now.get(path);
    const is = same ?? successorOf(was, added, now);
    if (!is) {
      const parent = parentOf(path);
      if (!isBelow(path, gone))
        pairs.push({ before: locate(0, was), home: parent ? now.get(parent)?.attribute.attributes : after });
      gone.add(path);
      continue;
    }
    const pair = { before: locate(0, was), after: locate(1, is) };
    pairs.push({ ...pair, movedFrom: same ? undefined : prefixes[1] + path });
    const isSingle = was.attribute.type === "Object" && is.attribute.type === "Object";
    if (same && isSingle) continue;
    // What lies in a collection, or in an object that moved, is paired within it.
    moved.add(path);
    arrived.add(is.path);
    added.delete(is.path);
    const inner = [pair.before, pair.after].map(({ path, attribute }) => `${path}.${"*.".repeat(mapDepth(attribute))}`);
    const [ours, theirs] = [childrenOf(was.attribute), childrenOf(is.attribute)];
    if (ours.length > 0 && theirs.length > 0)
      pairs.push(...pairAttributes(ours, theirs, inner, [was, is].map(isFixed)));
  }
  const fresh = new Set(added.keys());
  const tops = [...added.values()].filter(({ path }) => !isBelow(path, arrived) && !isBelow(path, fresh));
  return [
    ...pairs,
    ...tops.map((one) => ({
      after: locate(1, one),
      formerSiblings: old.get(parentOf(one.path))?.attribute.attributes ?? before,
    })),
  ];
}

/** The attributes by path, down through single objects. */
function flatten(
  siblings: Attribute[],
  isFrozen = false,
  prefix = "",
  found = new Map<string, Located>(),
): Map<string, Located> {
  for (const attribute of siblings.filter(({ is }) => !is.has("Constant"))) {
    const path = prefix + attribute.name;
    found.set(path, { attribute, path, siblings, isFrozen });
    if (attribute.type === "Object") flatten(attribute.attributes, isFrozen || replaces(attribute), `${path}.`, found);
  }
  return found;
}

export const isFixed = ({ attribute, isFrozen }: Located) => isFrozen || replaces(attribute);

export function parentOf(path: string): string {
  return path.slice(0, Math.max(path.lastIndexOf("."), 0));
}

function isBelow(path: string, ancestors: ReadonlySet<string>): boolean {
  return parentOf(path) !== "" && (ancestors.has(parentOf(path)) || isBelow(parentOf(path), ancestors));
}

function mapDepth({ type, elem }: Attribute): number {
  return elem ? Number(type === "Map") + mapDepth(elem) : 0;
}

function successorOf(
  { attribute, path }: Located,
  added: Map<string, Located>,
  all: Map<string, Located>,
): Located | undefined {
  const parent = parentOf(path);
  if (attribute.aliasOf) return all.get(parent ? `${parent}.${attribute.aliasOf}` : attribute.aliasOf);
  const candidates = [...added.values()];
  const isSibling = (other: Located) => parentOf(other.path) === parent;
  const stated = candidates.find((other) => other.attribute.renamedFrom === (isSibling(other) ? attribute.name : path));
  const sameField = candidates.find((other) => isSibling(other) && other.attribute.id === attribute.id);
  // The same name, one or more objects further in or out.
  const [shifted, rival] = candidates.filter(({ attribute: other, path: there }) => {
    const [outer, inner] = [parent, parentOf(there)].sort((a, b) => a.length - b.length);
    const isNested = outer === "" || inner?.startsWith(`${outer}.`);
    return other.name === attribute.name && other.type === attribute.type && other.renamedFrom !== false && isNested;
  });
  return stated ?? sameField ?? (rival ? undefined : shifted);
}
