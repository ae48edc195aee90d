import { splitPointer } from "./pointer.js";
import type { Source } from "./source.js";

/** `file:line` for a pointer into one file, or for the `$ref` that stands there. */
export async function locate(source: Source, pointer: string): Promise<string> {
  const { placeIn } = await import("./lines.js");
  return placeIn(source, [...splitPointer(pointer).keys, "$ref"]);
}

/** `file:line` of the first place where a text is written. */
export function locateText(source: Source, text: string): string {
  const offset = source.text.indexOf(text);
  return offset < 0 ? source.name : `${source.name}:${source.text.slice(0, offset).split("\n").length}`;
}
