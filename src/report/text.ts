import { createRequire } from "node:module";

export const WIDTH = 80;

/** Text from a spec must not steer the terminal: no escape sequences, and no marks that reorder a line. */
export function printable(text: string): string {
  return text.replace(/[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/gu, "");
}

export function oneLine(text: string): string {
  return printable(text).replace(/\s+/g, " ").trim();
}

/** Wraps a paragraph after `lead`, and hangs its other lines under the first. A long path breaks at a slash. */
export function hang(lead: string, text: string, width = WIDTH): string[] {
  const room = Math.max(width - lead.length, 20);
  const line = oneLine(text);
  const lines = /^[ -~]*$/.test(line) ? wrapAscii(line, room) : wrapWide(line, room);
  return lines.map((part, index) => `${index === 0 ? lead : " ".repeat(lead.length)}${part}`.trimEnd());
}

function wrapWide(text: string, room: number): string[] {
  // Loaded this late because it reads Unicode's tables, and most runs print only ASCII.
  const { wrapAnsi }: typeof import("fast-wrap-ansi") = createRequire(import.meta.url)("fast-wrap-ansi");
  return wrapAnsi(text, room, { hard: true }).split("\n");
}

function wrapAscii(text: string, room: number): string[] {
  const lines: string[] = [];
  let rest = text;
  while (rest.length > room) {
    const space = rest.lastIndexOf(" ", room);
    const slash = rest.lastIndexOf("/", room);
    const word = rest.slice(space + 1, space + 2 + room).split(" ", 1)[0] ?? "";
    const breaksWord = space < 0 || (slash > space + 1 && (word.length > room || space < room / 4));
    const end = breaksWord ? (slash > 0 ? slash : room) : space;
    lines.push(rest.slice(0, end));
    rest = rest.slice(end).trimStart();
  }
  return [...lines, rest];
}

export function count(number: number, noun: string): string {
  return `${number} ${noun}${number === 1 ? "" : "s"}`;
}

/** The first few items, and how many more there are. */
export function some(items: readonly string[], most: number): string {
  const more = items.length - most;
  return more > 1 ? `${items.slice(0, most).join(", ")} and ${more} more` : items.join(", ");
}

export function groupBy<Item>(items: readonly Item[], keyOf: (item: Item) => string): Map<string, Item[]> {
  const groups = new Map<string, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}
