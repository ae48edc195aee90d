import { wrapAnsi } from "fast-wrap-ansi";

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
  // The library breaks only at spaces. So a long word gets some, marked with a character that no printable text has.
  const breakable = (word: string) => (word.length > room ? word.replace(/(?<=.)\//g, " \0/") : word);
  return wrapAnsi(oneLine(text).split(" ").map(breakable).join(" "), room, { hard: true })
    .split("\n")
    .map((line) => line.replaceAll(" \0", "").replaceAll("\0", ""))
    .map((line, index) => `${index === 0 ? lead : " ".repeat(lead.length)}${line}`.trimEnd());
}

/** The same, but a method stays on the line of its path. */
export function prose(lead: string, text: string, width = WIDTH): string[] {
  const glued = text.replace(/\b(GET|PUT|POST|PATCH|DELETE) (?=\/)/g, "$1\ue000");
  return hang(lead, glued, width).map((line) => line.replaceAll("\ue000", " ").trimEnd());
}

/** Lines under a heading, or nothing if there are none. */
export function section(title: string, lines: string[]): string[] {
  if (lines.length === 0) return [];
  return ["", `── ${title} `.padEnd(WIDTH, "─"), ...(lines[0] === "" ? lines : ["", ...lines])];
}

export function count(number: number, noun: string): string {
  return `${number} ${noun}${number === 1 ? "" : "s"}`;
}

export const importIdText = (keys: readonly string[]): string => keys.map((key) => `{${key}}`).join("/");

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
