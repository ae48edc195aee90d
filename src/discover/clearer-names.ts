// Improves on the names that the paths gave. It only ever takes a name that is free, so none moves to another object.

import type { Operation } from "../load/spec.js";
import { spelledOut } from "../vocabulary/spelled-out.js";
import { flat, setOf, singularWords, words } from "../vocabulary/words.js";
import { inferenceOf, ruled, withDecisions } from "./decisions.js";
import type { ApiObject, FoundDataSource } from "./findings.js";
import {
  collectionOf,
  isFixed,
  isKeyLabel,
  isVersion,
  nounIndex,
  parametersIn,
  type Routes,
  type Segment,
  segmentsOf,
  shapeOf,
  variantOf,
} from "./routes.js";

export type Named = ApiObject | FoundDataSource;

export interface Naming {
  /** The call whose path it is named after. */
  operation: Operation;
  /** The name that it wanted, where it got that with a number. */
  wanted?: string;
}

/** Nouns that say too little to stand for a parent. */
const VAGUE = setOf("comment config entry instance item post rule schema type version");
const ANY_KEY: Segment = { shape: "{}", parameters: ["key"] };

export function clarifyNames(
  routes: Routes,
  title: string,
  all: readonly Named[],
  namings: ReadonlyMap<Named, Naming>,
): void {
  const holders = new Map(all.map((one) => [one.name, one]));
  const parents = new Map<string, ApiObject>();
  const depthOf = ({ operation }: Naming) => segmentsOf(operation).length;
  for (const [named, { operation, wanted }] of [...namings].sort(([, a], [, b]) => depthOf(a) - depthOf(b))) {
    const path = segmentsOf(operation);
    if ("kind" in named && named.kind === "owned") parents.set(shapeOf(collectionOf(path)), named);
    const inferred = inferenceOf(named.decisions, "name");
    if (inferred?.rule !== "name-from-path") continue;

    const plain = (wanted ?? named.name).split("_");
    const clear = withParent(withSingularGroups(withoutTitle(plain, path, title), path, routes), path, parents);
    const holder = wanted === undefined ? undefined : holders.get(wanted);
    const rival =
      holder && (namings.get(holder)?.operation ?? ("kind" in holder ? holder.creates[0] : holder.read).operation);
    const wishes = rival ? differences(operation, rival).map((more) => [...clear, ...more]) : [clear];
    const name = wishes
      .map((wish) => wish.join("_"))
      .find((wish) => /^[a-z][a-z0-9_]*$/.test(wish) && !holders.has(wish));
    if (name === undefined) continue;
    holders.set(name, named);
    named.pathName = named.name;
    named.name = name;
    named.decisions = withDecisions(named.decisions, ruled("name", { ...inferred, value: name }));
  }
}

/** Where the groups are in a path: the fixed segments above its noun that no key follows. */
function groupsIn(path: readonly Segment[]): number[] {
  const isGroup = (segment: Segment, at: number) =>
    isFixed(segment) && isFixed(path[at + 1] as Segment) && !isKeyLabel(path, at + 1);
  return path.slice(0, Math.max(nounIndex(path), 0)).flatMap((segment, at) => (isGroup(segment, at) ? at : []));
}

/** Every type starts with the provider's name, so `/acme/servers` in Acme's API gives `server`. */
function withoutTitle(name: readonly string[], path: readonly Segment[], title: string): readonly string[] {
  const [first] = words(title);
  const isRepeated =
    name.length > 1 && name[0] === first && groupsIn(path).some((at) => flat(path[at]?.shape ?? "") === first);
  return isRepeated ? name.slice(1) : name;
}

/** `/volumes/snapshots` beside `/volumes/{id}` holds volume snapshots. */
function withSingularGroups(name: readonly string[], path: readonly Segment[], routes: Routes): readonly string[] {
  return groupsIn(path).reduce((current, at) => {
    const { shape } = path[at] as Segment;
    const group = words(shape);
    const start = current.findIndex((_, from) => group.every((word, offset) => current[from + offset] === word));
    if (start < 0 || start + group.length >= current.length || !routes.at([...path.slice(0, at + 1), ANY_KEY]))
      return current;
    return current.toSpliced(start, group.length, ...singularWords(shape));
  }, name);
}

/** The child of an `uptime_check` is an `uptime_check_alert`: "check" alone would not say which. */
function withParent(
  name: readonly string[],
  path: readonly Segment[],
  parents: ReadonlyMap<string, ApiObject>,
): readonly string[] {
  const above = collectionOf(path.slice(0, collectionOf(path).findLastIndex((segment) => !isFixed(segment)) + 1));
  const theirs = parents.get(shapeOf(above))?.name.split("_") ?? [];
  const [noun = "", ...more] = singularWords(above.at(-1)?.shape ?? "");
  const group = above.at(-2);
  const needsMore = VAGUE.has(noun) || (group !== undefined && isFixed(group) && !isVersion(group.shape));
  const fits = more.length === 0 && name.length > 1 && name[0] === noun && theirs.at(-1) === noun && theirs.length <= 4;
  return needsMore && fits ? [...theirs, ...name.slice(1)] : name;
}

/** The phrases that could tell one call from another with the same name, the most telling first. */
export function differences(operation: Operation, rival: Operation): string[][] {
  const spoken = (one: Operation) => [
    ...segmentsOf(one).flatMap(({ shape }) => words(shape)),
    ...words(variantOf(one)),
  ];
  const lacking = (ours: readonly string[], theirs: readonly string[]) => [
    ...new Set(ours.filter((one) => !theirs.includes(one))),
  ];
  const stems = (some: readonly string[]) => some.flatMap(singularWords);
  const keys = lacking(parametersIn(operation.path), parametersIn(rival.path));
  const phrases = [
    lacking(stems(spoken(operation)), stems(spoken(rival))).slice(-3),
    ...[...keys, ...parametersIn(operation.path).toReversed()].map((key) => ["by", ...words(key)]),
    lacking(words(operation.operationId ?? ""), words(rival.operationId ?? "")).slice(-3),
    lacking(spoken(operation), spoken(rival)).slice(-3),
    operation.method === rival.method ? [] : ["by", operation.method.toLowerCase()],
    // Their paths may differ in nothing but case or punctuation.
    lacking(operation.path.split("/"), rival.path.split("/")).slice(-1).map(spelledOut),
  ];
  return phrases.filter((phrase) => phrase.some((word) => /[a-z]/.test(word)));
}
