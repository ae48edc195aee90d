// An answer that was taken as recommended is nobody's decision, so the probe may correct it. A comment marks it.
import { isMap, isScalar, type ParsedNode } from "yaml";
import { type Entry, keyOf, parseYaml } from "./yaml-nodes.js";

const MARK = " # assumed";

type Path = readonly string[];

/** For each path, the entries that lead to it, if it is a single value in plain sections. */
function trailsOf(text: string, paths: readonly Path[]): Entry[][] {
  const root = parseYaml(text, "tfsmith.yaml").document.contents;
  return paths.flatMap((path) => {
    const trail: Entry[] = [];
    let node: ParsedNode | null | undefined = root;
    for (const key of path) {
      const entry: Entry | undefined =
        isMap(node) && !node.flow && !node.anchor
          ? (node.items as Entry[]).find((one) => keyOf(one) === key)
          : undefined;
      if (!entry) return [];
      trail.push(entry);
      node = entry.value;
    }
    return isScalar(node) ? [trail] : [];
  });
}

const endOf = (trail: readonly Entry[]): number => trail.at(-1)?.value?.range[1] ?? 0;

export function markAssumed(text: string, paths: readonly Path[]): string {
  const ends = [...new Set(trailsOf(text, paths).map(endOf))].filter((end) =>
    /^(\r?\n|$)/.test(text.slice(end, end + 2)),
  );
  return ends.sort((a, b) => b - a).reduce((marked, end) => marked.slice(0, end) + MARK + marked.slice(end), text);
}

export function isAssumed(text: string, path: Path): boolean {
  return trailsOf(text, [path]).some((trail) => text.startsWith(MARK, endOf(trail)));
}

/** Those of the paths whose values are marked. */
export function assumedAmong(text: string, paths: readonly Path[]): Path[] {
  if (paths.length === 0 || !text.includes(MARK)) return [];
  const marked = trailsOf(text, paths).filter((trail) => text.startsWith(MARK, endOf(trail)));
  return marked.map((trail) => trail.map((entry) => String(keyOf(entry))));
}

/** Puts another plain word in the place of an assumed answer, and keeps the mark. */
export function reassume(text: string, path: Path, word: string): string {
  const range = trailsOf(text, [path])[0]?.at(-1)?.value?.range;
  return range ? text.slice(0, range[0]) + word + text.slice(range[1]) : text;
}

/** Removes the line of an assumed answer, and the headings that held nothing else. */
export function withdrawAssumed(text: string, path: Path): string {
  const [trail] = isAssumed(text, path) ? trailsOf(text, [path]) : [];
  if (!trail) return text;
  const shared = trail.findLastIndex(({ value }) => isMap(value) && value.items.length > 1);
  const starts = trail.slice(shared + 1).map(({ key }) => text.lastIndexOf("\n", key.range[0]) + 1);
  return starts.reduceRight((rest, start) => rest.slice(0, start) + rest.slice(start).replace(/^.*(\r?\n)?/, ""), text);
}
