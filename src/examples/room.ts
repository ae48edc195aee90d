/**
 * What is left of the size that one object's example may have, in characters. A few lines of a spec can require
 * any number of values, through `required` and `minItems` at each level. No example of a real API comes near this.
 */
export interface Room {
  left: number;
}

const EXAMPLE_SIZE = 64_000;
/** A value's name, and the space around it. */
const PER_VALUE = 20;
const SHORT_TEXT = 100;

export const newRoom = (): Room => ({ left: EXAMPLE_SIZE });

/** Counts a value, apart from what it holds. With no room left, a long text is cut short. */
export function placed<T>(room: Room, value: T): T | string {
  const text = typeof value === "string" ? value : "";
  room.left -= PER_VALUE + text.length;
  return room.left < 0 && text.length > SHORT_TEXT
    ? [...text.slice(0, 2 * SHORT_TEXT)].slice(0, SHORT_TEXT).join("")
    : value;
}

/** Makes a value for each item while there is room, and for the first `least` in any case. */
export function whileRoom<Item, T>(room: Room, items: Iterable<Item>, make: (item: Item) => T, least = 0): T[] {
  const made: T[] = [];
  for (const item of items) {
    if (room.left <= 0 && made.length >= least) break;
    made.push(make(item));
  }
  return placed(room, made) as T[];
}
