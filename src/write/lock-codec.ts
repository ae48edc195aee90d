// The parts from which the lock's formats are put together. Each says once how a value is written and how it is read.

import { z } from "zod";
import { sortedRecord } from "../shared/order.js";

export interface Codec<Value> {
  /** Checks what the file holds, and gives the value in memory. */
  reader: z.ZodType<Value>;
  /** What gives undefined is left out of the file. */
  write(value: Value): unknown;
}

/** A value that is the same in the file and in memory. */
export const plain = <Value>(reader: z.ZodType<Value>): Codec<Value> => ({ reader, write: (value) => value });

export const text = plain(z.string());
export const texts = plain(z.array(z.string()));
export const number = plain(z.number());
export const flag = plain(z.boolean());
export const anything = plain(z.unknown().optional());

export function optional<Value>({ reader, write }: Codec<Value>): Codec<Value | undefined> {
  return { reader: reader.optional(), write: (value) => (value === undefined ? undefined : write(value)) };
}

export function list<Value>({ reader, write }: Codec<Value>): Codec<Value[]> {
  return { reader: z.array(reader), write: (values) => values.map(write) };
}

/** A list or a dictionary that is left out of the file when it is empty. */
export function unlessEmpty<Value extends object>({ reader, write }: Codec<Value>, empty: object = []): Codec<Value> {
  return {
    reader: reader.prefault(empty),
    write: (value) => (Object.keys(value).length === 0 ? undefined : write(value)),
  };
}

/** Written in the order of its keys. Unlike zod's own record, it keeps a key that is called `__proto__`. */
export function dictionary<Value>({ reader, write }: Codec<Value>): Codec<Record<string, Value>> {
  const isObject = (value: unknown) => typeof value === "object" && value !== null && !Array.isArray(value);
  return {
    reader: z.custom<object>(isObject, "expected an object").transform((stored, context) => {
      const entries = Object.entries(stored).map(([key, value]) => {
        const { data, error } = reader.safeParse(value);
        for (const issue of error?.issues ?? []) context.addIssue({ ...issue, path: [key, ...issue.path] });
        return [key, data as Value] as const;
      });
      return Object.fromEntries(entries);
    }),
    write: (values) => sortedRecord(Object.entries(values).map(([key, value]) => [key, write(value)])),
  };
}

/** One of a fixed set, from its name in the code to its word in the file. */
export function words<Value extends string>(table: Record<Value, string>): Codec<Value> {
  const values = new Map(Object.entries<string>(table).map(([value, word]) => [word, value as Value]));
  return {
    reader: z.enum([...values.keys()]).transform((word) => values.get(word) as Value),
    write: (value) => table[value],
  };
}

/** A value that is stored as another. `read` calls `refuse` for what makes no sense. */
export function converted<Value, Stored>(
  codec: Codec<Stored>,
  write: (value: Value) => Stored,
  read: (stored: Stored, refuse: (why: string) => void) => Value,
): Codec<Value> {
  return {
    reader: codec.reader.transform((stored, context) => read(stored, (why) => context.addIssue(why))),
    write: (value) => codec.write(write(value)),
  };
}

/** For a codec that holds itself. */
export function lazy<Value>(codec: () => Codec<Value>): Codec<Value> {
  return { reader: z.lazy(() => codec().reader), write: (value) => codec().write(value) };
}

/** For each property, its name in the file and its codec. For one that is not stored, what it is when it is read. */
export type Properties<Value> = {
  [Key in keyof Required<Value>]: readonly [name: string, codec: Codec<Value[Key]>] | (() => Value[Key]);
};

/** In the place of a name and a codec, for a property that is not stored and may be absent. */
export const absent = () => undefined;

/** An object, written in the order of the table. The compiler demands a row for every property of its type. */
export function object<Value>(table: Properties<Value>): Codec<Value> {
  const rows = Object.entries(table) as [keyof Value, [string, Codec<unknown>] | (() => unknown)][];
  const stored = rows.flatMap(([key, row]) => (Array.isArray(row) ? { key, name: row[0], codec: row[1] } : []));
  const made = rows.flatMap(([key, row]) => (Array.isArray(row) || row === absent ? [] : { key, make: row }));
  const shape = Object.fromEntries(stored.map(({ name, codec }) => [name, codec.reader]));
  return {
    reader: z.strictObject(shape).transform((found) => {
      const value: Partial<Record<keyof Value, unknown>> = {};
      for (const { key, name } of stored) if (found[name] !== undefined) value[key] = found[name];
      for (const { key, make } of made) value[key] = make();
      return value as Value;
    }),
    write: (value) => {
      const written: Record<string, unknown> = {};
      for (const { key, name, codec } of stored) {
        const part = codec.write(value[key]);
        if (part !== undefined) written[name] = part;
      }
      return written;
    },
  };
}

export const version = plain(z.string().regex(/^\d+\.\d+\.\d+$/, "expected a version, such as 1.2.0"));
export const formerName = optional(plain(z.union([z.string(), z.literal(false)])));

export const sortedSet = converted<ReadonlySet<string>, string[]>(
  texts,
  (set) => [...set].sort(),
  (all) => new Set(all),
);

/** From each path to the hash of its file. */
export const hashes = (stored: Codec<Record<string, string>>) =>
  converted<ReadonlyMap<string, string>, Record<string, string>>(
    stored,
    (map) => Object.fromEntries(map),
    (record) => new Map(Object.entries(record)),
  );

/** JSON that is laid out already. */
class Line {
  constructor(readonly text: string) {}

  /** Within another line it is a value like any other. */
  toJSON(): unknown {
    return JSON.parse(this.text);
  }
}

/** Keeps a value on one line of the file. */
export function oneLine<Value>({ reader, write }: Codec<Value>): Codec<Value> {
  return {
    reader,
    write: (value) => {
      const json: string | undefined = JSON.stringify(write(value), null, 1);
      return json && new Line(json.replace(/,\n */g, ", ").replace(/\n */g, ""));
    },
  };
}

/** What a codec wrote, as indented JSON. */
export function layOut(written: unknown, indent = ""): string {
  if (written instanceof Line) return written.text;
  if (typeof written !== "object" || written === null) return JSON.stringify(written);
  const inner = `${indent}  `;
  const isList = Array.isArray(written);
  const parts = Object.entries(written).map(
    ([key, value]) => `${inner}${isList ? "" : `${JSON.stringify(key)}: `}${layOut(value, inner)}`,
  );
  const body = parts.length > 0 ? `\n${parts.join(",\n")}\n${indent}` : "";
  return isList ? `[${body}]` : `{${body}}`;
}
