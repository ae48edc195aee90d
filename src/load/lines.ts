// Lines are looked up only when one is to be shown, since that means parsing a file again.
import { memoizeWeakly } from "../shared/memoize.js";
import { member } from "./json.js";
import { parseWithLines } from "./parse-yaml.js";
import { bundledFiles, childPointer, splitPointer } from "./pointer.js";
import { type Source, sourcesOf } from "./source.js";
import type { Spec } from "./spec.js";

const parsedOf = memoizeWeakly((source: Source) => parseWithLines(source.text));
const isOneLine = memoizeWeakly((source: Source) => !source.text.trimEnd().includes("\n"));

/** `file:line` of the value at some keys of a file, or else of the nearest value around it. */
export function placeIn(source: Source, keys: readonly string[]): string {
  if (isOneLine(source)) return `${source.name}:1`;
  const parsed = parsedOf(source);
  if (!parsed) return source.name;
  let { value } = parsed;
  let line = 1;
  for (const wanted of keys) {
    // Swagger 2 has a form's fields as a list of parameters, and their pointers give them by name.
    const isNamed = Array.isArray(value) && !/^\d+$/.test(wanted);
    if (isNamed && wanted === "properties") continue;
    const key = isNamed ? String((value as unknown[]).findIndex((one) => member(one, "name") === wanted)) : wanted;
    const next = member(value, key);
    if (next === undefined) break;
    line = parsed.lines.get(value as object)?.get(key) ?? line;
    value = next;
  }
  return `${source.name}:${line}`;
}

/** `file:line` for a pointer into a loaded spec, whichever of its files or overlays wrote what is there. */
export function placeOf(spec: Spec, pointer: string): string {
  const sources = sourcesOf.get(spec);
  if (!sources) return pointer;
  const { root, main, files, edits } = sources;
  const { file, keys } = splitPointer(pointer);
  let value = file ? member(root[bundledFiles], file) : root;
  let source = files.get(file) ?? main;
  let path: string[] = [];
  for (const key of keys) {
    const edit = edits.get(value)?.get(key);
    source = edit?.overlay ?? source;
    path = edit?.overlay ? [...edit.keys] : [...path, ...(edit?.keys ?? [key])];
    value = member(value, key);
  }
  // In a file that is all one line, only the pointer helps.
  const place = placeIn(source, path) + (isOneLine(source) ? `, at ${path.reduce(childPointer, "#")}` : "");
  const change = [...(edits.get(value)?.values() ?? [])].findLast(({ overlay }) => overlay && overlay !== source);
  return change?.overlay ? `${place}, changed by ${placeIn(change.overlay, change.keys)}` : place;
}
