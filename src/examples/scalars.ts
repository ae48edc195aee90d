import RandExp from "randexp";
import type { Schema } from "../load/spec.js";
import { compiledPattern, goPattern } from "../model/schemas/scalars.js";
import { alternativesOf, elementOf, enumOf, isScalar, kindOf, type Members } from "../model/schemas/shape.js";
import { wordsOf } from "../model/spelling.js";
import { memoize, memoizeWeakly } from "../shared/memoize.js";
import { PREFIX } from "./expressions.js";
import { withHarmlessHosts } from "./reserved.js";
import { newRoom, placed, whileRoom } from "./room.js";

/** Which of a field's values is wanted: the one to create with, or another. */
export type Turn = 0 | 1;

/** What the prefix is replaced with when a value is checked. The tests' own has this length, and any letters or digits. */
const STAND_INS = ["tfaccabcdef", "tfaccuvwxyz", "tfacc234567"];
const UNUSABLE = /unspecified|unknown|^$|^(deleted?|none|null)$/i;
export const NAMING = /(^|_)(name|title|slug|key|id|login|username|label|alias|handle|identifier)$|name$/;

const BY_FORMAT: Record<string, [string, string]> = {
  date: ["2035-01-02", "2035-02-03"],
  time: ["03:04:05Z", "04:05:06Z"],
  duration: ["PT1H", "PT2H"],
  "google-duration": ["600s", "1200s"],
  uuid: ["3f2b8c1e-5d4a-4c6b-9a7e-000000000001", "3f2b8c1e-5d4a-4c6b-9a7e-000000000002"],
  email: [`${PREFIX}@example.com`, `${PREFIX}2@example.com`],
  uri: ["https://example.com/first", "https://example.com/second"],
  hostname: [`${PREFIX}.example.com`, `${PREFIX}2.example.com`],
  ipv4: ["192.0.2.1", "192.0.2.2"],
  ipv6: ["2001:db8::1", "2001:db8::2"],
  cidr: ["192.0.2.0/24", "198.51.100.0/24"],
  byte: ["Zmlyc3Q=", "c2Vjb25k"],
  color: ["ff0000", "00ff00"],
  password: [`${PREFIX}-Pass-1`, `${PREFIX}-Pass-2`],
};
/** For a pattern that has no room for a reserved host or network. */
const LOCAL = [
  ["http://localhost", "https://localhost", "10.1.0.0/16", "10.0.0.0/8"],
  ["http://localhost", "https://localhost", "10.2.0.0/16", "10.0.0.0/8"],
] as const;
const FORMAT_BY_NAME: [RegExp, string][] = [
  [/(^|_)e?mail(_address(es)?|s)?$/, "email"],
  [/(^|_)(url|uri|website|homepage|link)s?$/, "uri"],
  [/(^|_)(host|hostname|domain|fqdn|name_?server)s?$/, "hostname"],
  [/(^|_)ip(v4)?(_address)?$/, "ipv4"],
  [/(^|_)(cidr|ip_range|subnet)$/, "cidr"],
  [/(^|_)colou?r$/, "color"],
  [/(^|_)password$/, "password"],
];

/** The constraints that a value has to meet. An attribute's may be tighter than its schema's. */
export interface Constraints {
  enum?: readonly unknown[];
  pattern?: string;
  min?: number;
  max?: number;
  aboveMin?: boolean;
  belowMax?: boolean;
  /** Set where the field's own name does not show that it names its object. */
  isName?: boolean;
}

export function constraintsOf(schema: Schema): Constraints {
  const isText = schema.type === "string";
  return {
    enum: enumOf(schema),
    pattern: schema.pattern && goPattern(schema.pattern),
    min: isText ? schema.minLength : schema.minimum,
    max: isText ? schema.maxLength : schema.maximum,
    aboveMin: schema.exclusiveMinimum,
    belowMax: schema.exclusiveMaximum,
  };
}

export const choicesAmong = memoizeWeakly((known: readonly unknown[]) => {
  const usable = known.filter((value) => !UNUSABLE.test(String(value)));
  return usable.length > 0 ? usable : known;
});

export function pickKnown(known: readonly unknown[], turn: Turn, byDefault?: unknown): unknown {
  const choices = choicesAmong(known);
  // The second value has to differ from what the object has without it.
  const other = turn ? choices.find((value, at) => at > 0 && String(value) !== String(byDefault)) : undefined;
  return other ?? choices[0];
}

export function sampleNumber(limits: Constraints, example: unknown, turn: Turn, whole: boolean): number {
  const { min = Number.NEGATIVE_INFINITY, max = Number.POSITIVE_INFINITY, aboveMin, belowMax } = limits;
  const fits = (value: unknown): value is number =>
    typeof value === "number" &&
    (!whole || Number.isSafeInteger(value)) &&
    (aboveMin ? value > min : value >= min) &&
    (belowMax ? value < max : value <= max);
  const start = fits(example) ? example : 1;
  const choices = [...new Set([start, start + 1, min, min + 1, min + 2, max, max - 1, (min + max) / 2])].filter(fits);
  return choices[turn] ?? choices[0] ?? 1;
}

const withStandIns = memoize((text) => STAND_INS.map((prefix) => text.replaceAll(PREFIX, prefix)));
const formatByName = memoize((words) => FORMAT_BY_NAME.find(([hint]) => hint.test(words))?.[1] ?? "");

const FORMS: Record<string, RegExp> = {
  date: /^\d{4}-(0[1-9]|1[0-2])-(0[1-9]|1\d|2[0-8])$/,
  time: /^\d\d:\d\d/,
  duration: /^P|^\d/,
  "google-duration": /^[\d.]+s$/,
  uuid: /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i,
  email: /^[\w.+-]+@[\w.-]+$/,
  uri: /^\w+:\/\/\S+$/,
  hostname: /^[\w-]+(\.[\w-]+)+$/,
  ipv4: /^\d+(\.\d+){3}$/,
  ipv6: /^[\da-f]*:[\da-f:]+$/i,
  cidr: /^[\da-f.:]+\/\d+$/i,
  byte: /^([\w+/]{4})*[\w+/]{2}[\w+/=]=$/,
  color: /^#?[\da-f]{6}$/i,
};

export const formatOf = (schema: Schema | undefined): string =>
  schema?.format?.replace(/^(url|uri-reference)$/, "uri").replace(/^idn-/, "") ?? "";

/** A text that meets the limits. It is one of `wanted`, if one of those does. */
export function sampleText(
  name: string,
  limits: Constraints,
  schema: Schema | undefined,
  turn: Turn,
  isSecret = false,
  wanted: readonly unknown[] = [],
): string {
  const { min = 0, max = Number.POSITIVE_INFINITY } = limits;
  const pattern = limits.pattern ? compiledPattern(limits.pattern) : undefined;
  const allows = (text: string) =>
    text.length >= Math.max(min, 1) && text.length <= max && pattern?.matcher(text).find() !== false;
  const fits = (text: unknown): text is string =>
    typeof text === "string" && (text.includes(PREFIX) ? withStandIns(text).every(allows) : allows(text));

  const words = wordsOf(name);
  const declared = formatOf(schema);
  const form = Object.hasOwn(FORMS, declared) ? FORMS[declared] : undefined;
  const isFit = (text: unknown): text is string => fits(text) && form?.test(text) !== false;
  const first = wanted.find(isFit);
  const liked = turn ? wanted.filter((text) => text !== first).find(isFit) : first;
  if (liked !== undefined) return liked;

  const stated = Object.hasOwn(BY_FORMAT, declared) ? BY_FORMAT[declared] : undefined;
  const guessed = BY_FORMAT[formatByName(words) || (isSecret ? "password" : "")];
  const random = turn ? `${PREFIX}b` : `${PREFIX}a`;
  const shown = typeof schema?.example === "string" ? withHarmlessHosts(schema.example, words) : undefined;
  const example = turn === 0 || !pattern ? shown : undefined;
  // An object's name has the prefix if it can, so that people can tell it from their own.
  const names = limits.isName || NAMING.test(words) ? namesLike(shown, turn) : [];
  const isPrefixed = names.length > 0 || turn === 1;
  const preferred = stated
    ? [stated[turn]]
    : [guessed?.[turn], ...(isPrefixed ? [random, ...names, example] : [example, random])];
  const choice = preferred.find(fits);
  if (choice !== undefined) return choice;
  const plain = (turn ? ["b", "B", "2"] : ["a", "A", "1"]).map((one) => one.repeat(Math.min(Math.max(min, 1), 4096)));
  const addresses = ["uri", "email", "hostname"].map((format) => BY_FORMAT[format]?.[turn]);
  const fitting = [shown, ...plain, ...addresses].find(fits);
  const drawn = fitting === undefined && limits.pattern ? matching(limits.pattern, fits, turn) : undefined;
  // A pattern may allow only its vendor's host.
  const moved = drawn && withHarmlessHosts(drawn, words);
  const harmless = [moved, ...(moved === drawn ? [] : LOCAL[turn]), schema?.example].find(fits);
  return fitting ?? (drawn && harmless) ?? drawn ?? (plain[0] as string);
}

/** Names with the prefix, in the form of an example. The last have no random part, for a field with no room for one. */
export function namesLike(example: string | undefined, turn: Turn): string[] {
  const letter = turn ? "b" : "a";
  return [`${PREFIX}${letter}`, `tfacc${letter}`, `TFACC${letter.toUpperCase()}`].flatMap((name) => [
    ...(example ? [example.replace(/[a-z]+/i, name), example.replace(/[a-z\d]+(?=[^a-z\d]*$)/i, name)] : []).filter(
      (text) => text !== example && withHarmlessHosts(text, "") === text,
    ),
    name,
  ]);
}

/** A text that fits a pattern, drawn the same way every time. */
function matching(pattern: string, fits: (text: string) => boolean, turn: Turn): string | undefined {
  let first: string | undefined;
  const { texts, rest } = drawn[turn](pattern);
  for (let at = 0; ; at++) {
    const text: string | undefined = texts[at] ?? rest.next().value;
    if (text === undefined) return first;
    texts[at] = text;
    const isPlain = /^\w[\w.-]*$/.test(text);
    if ((!isPlain && first !== undefined) || !fits(text)) continue;
    if (isPlain) return text;
    first = text;
  }
}

/** A draw is slow, so each is made only when it is needed, and once. */
const drawsOf = (turn: Turn) => memoize((pattern) => ({ texts: [] as string[], rest: draws(pattern, turn) }));
const drawn = [drawsOf(0), drawsOf(1)] as const;

function* draws(pattern: string, turn: Turn): Generator<string> {
  // A generator would take all of its time over a huge count.
  if (/\{\d{4}/.test(pattern) || (pattern.match(/\{\d/g) ?? []).length > 12) return;
  try {
    const generator = new RandExp(pattern.replace(/^\(\?i\)/, ""));
    let seed = 1 + turn * 1000;
    let count = 0;
    generator.randInt = (from, to) => {
      if (++count > 100_000) throw new RangeError("the pattern is too large");
      seed = (seed * 48_271) % 2_147_483_647;
      return from + (seed % (to - from + 1));
    };
    for (const longest of [2, 8, 40]) {
      generator.max = longest;
      for (let round = 0; round < 10; round++) yield generator.gen();
    }
  } catch {
    // What was drawn until then may still do.
  }
}

type TextMaker = (name: string, limits: Constraints, schema: Schema, turn: Turn) => unknown;

/** The least value that a schema allows, as it is on the wire, or as much of it as there is room for. */
export function sampleOf(
  name: string,
  schema: Schema,
  turn: Turn,
  room = newRoom(),
  text: TextMaker = sampleText,
  depth = 0,
): unknown {
  const [first] = alternativesOf(schema);
  const chosen = first?.schema ?? schema;
  const limits = constraintsOf(chosen);
  if (limits.enum?.length) return placed(room, pickKnown(limits.enum, turn));
  if (depth > 8) return placed(room, {});
  const kind = chosen.variants.length > 0 ? "free" : kindOf(chosen);
  if (kind === "boolean") return placed(room, turn === 0);
  if (kind === "integer" || kind === "number")
    return placed(room, sampleNumber(limits, chosen.example, turn, kind === "integer"));
  if (chosen.format === "date-time") return placed(room, sampleTime(turn));
  if (isScalar(kind)) return placed(room, text(name, limits, chosen, turn));
  if (kind === "list") {
    const turns = turnsOf(Math.min(chosen.minItems ?? 0, 100), 0);
    return whileRoom(room, turns, (own) => sampleOf(name, elementOf(chosen), own, room, text, depth + 1));
  }
  if (kind === "free" && !first?.members.size && depth === 0) {
    return {
      key: chosen.values?.type ? sampleOf(name, chosen.values, turn, room, text, 1) : turn ? "second" : "first",
    };
  }
  const needed = first ? requiredOf(first.members) : [];
  return Object.fromEntries(
    whileRoom(room, needed, ([field, side]) => [field, sampleOf(field, side.schema, turn, room, text, depth + 1)]),
  );
}

const requiredOf = memoizeWeakly((members: Members) =>
  [...members].filter(([, side]) => side.required && !side.schema.readOnly),
);

/** The turns of a list's elements, so that each differs from the next. */
export function turnsOf(length: number, first: Turn): Turn[] {
  return Array.from({ length }, (_, at) => ((first + at) % 2 ? 1 : 0));
}

/** The end of a day, which also suits an API that keeps only the date. */
export function sampleTime(turn: Turn): string {
  return turn ? "2035-02-03T23:59:59Z" : "2035-01-02T23:59:59Z";
}
