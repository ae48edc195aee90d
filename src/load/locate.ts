import { splitPointer } from "./pointer.js";
import type { Source } from "./source.js";

/** Finding a line means parsing again with a slower parser, which is not worth it past this size. */
const longestText = 1_500_000;

/** `file:line` for a pointer into a source. Lines are only looked up when there is an error to show. */
export async function locate(source: Source, pointer: string): Promise<string> {
  if (source.text.length > longestText) return source.name;
  const { isMap, isNode, isScalar, isSeq, LineCounter, parseDocument } = await import("yaml");
  const lineCounter = new LineCounter();
  let node: unknown = parseDocument(source.text, { lineCounter, uniqueKeys: false, stringKeys: true }).contents;
  let offset = 0;
  for (const key of [...splitPointer(pointer).keys, "$ref"]) {
    const pair = isMap(node) ? node.items.findLast((item) => isScalar(item.key) && item.key.value === key) : undefined;
    node = isSeq(node) ? node.items[Number(key)] : pair?.value;
    const start = pair?.key ?? node;
    if (!isNode(start)) break;
    offset = start.range?.[0] ?? offset;
  }
  return `${source.name}:${lineCounter.linePos(offset).line}`;
}

/** `file:line` of the first place where a text is written. */
export function locateText(source: Source, text: string): string {
  const offset = source.text.indexOf(text);
  return offset < 0 ? source.name : `${source.name}:${source.text.slice(0, offset).split("\n").length}`;
}
