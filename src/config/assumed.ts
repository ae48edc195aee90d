// An answer that was taken as recommended is nobody's decision, so the probe may correct it. A comment marks it.
import { type Document, isMap, isScalar, type ParsedNode } from "yaml";
import type { SettingPath } from "./problems.js";
import { type Entry, keyOf, parseYaml } from "./yaml-nodes.js";

const MARK = " # assumed";

const documentOf = (text: string) => parseYaml(text, "tfsmith.yaml").document;

/** The entries that lead to a setting, if it is a single value in plain sections. */
function trailOf(document: Document.Parsed, path: SettingPath): Entry[] | undefined {
  const trail: Entry[] = [];
  let node: ParsedNode | null = document.contents;
  for (const key of path) {
    const entry: Entry | undefined =
      isMap(node) && !node.flow && !node.anchor ? (node.items as Entry[]).find((one) => keyOf(one) === key) : undefined;
    if (!entry) return undefined;
    trail.push(entry);
    node = entry.value;
  }
  return isScalar(node) ? trail : undefined;
}

const endOf = (trail: readonly Entry[]): number => trail.at(-1)?.value?.range[1] ?? 0;

export function markAssumed(text: string, paths: readonly SettingPath[]): string {
  const document = documentOf(text);
  const trails = paths.map((path) => trailOf(document, path)).filter((trail) => trail !== undefined);
  const ends = [...new Set(trails.map(endOf))].filter((end) => /^(\r?\n|$)/.test(text.slice(end, end + 2)));
  return ends.sort((a, b) => b - a).reduce((marked, end) => marked.slice(0, end) + MARK + marked.slice(end), text);
}

export function isAssumed(text: string, document: Document.Parsed, path: SettingPath): boolean {
  const trail = trailOf(document, path);
  return trail !== undefined && text.startsWith(MARK, endOf(trail));
}

/** Puts another plain word in the place of an assumed answer, and keeps the mark. */
export function reassume(text: string, path: SettingPath, word: string): string {
  const range = trailOf(documentOf(text), path)?.at(-1)?.value?.range;
  return range ? text.slice(0, range[0]) + word + text.slice(range[1]) : text;
}

/** Removes the line of an assumed answer, and the headings that held nothing else. */
export function withdrawAssumed(text: string, path: SettingPath): string {
  const trail = trailOf(documentOf(text), path);
  if (!trail || !text.startsWith(MARK, endOf(trail))) return text;
  const shared = trail.findLastIndex(({ value }) => isMap(value) && value.items.length > 1);
  const starts = trail.slice(shared + 1).map(({ key }) => text.lastIndexOf("\n", key.range[0]) + 1);
  const rest = starts.reduceRight(
    (all, start) => all.slice(0, start) + all.slice(start).replace(/^.*(\r?\n)?/, ""),
    text,
  );
  // A whole section takes the empty line above it along.
  return shared < 0 ? rest.slice(0, starts[0]).replace(/(?<=\n)\r?\n$/, "") + rest.slice(starts[0]) : rest;
}
