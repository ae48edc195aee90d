// Other values to try when a server refuses one, from what it says and from what the spec's prose says.
import { createHash } from "node:crypto";
import { Encoded, PREFIX } from "../../examples/expressions.js";
import { sampleText, type Turn } from "../../examples/scalars.js";
import { attributeValue } from "../../examples/values.js";
import type { Attribute } from "../../model/provider-model.js";
import { wordsOf } from "../../model/spelling.js";
import type { Fields, Reply } from "../driver.js";
import { type Recipe, refersToOther, stated, textOf, withValue } from "../values.js";

const MOST_GUESSES = 8;
const MOST_TRIES = 60;

/** Forms that many APIs ask for, each with the words that hint at it. */
const FORMS: [RegExp, (attribute: Attribute) => unknown[]][] = [
  [/canonical|fqdn|\bdns\b|domain|host ?name|trailing dot/, () => [`${PREFIX}.example.com.`, `${PREFIX}.example.com`]],
  [/\bssh\b|public key/, (attribute) => [publicKey(attribute.doc ?? "")]],
  [/e-?mail/, () => [`${PREFIX}@example.com`]],
  [/\bur[il]\b/, () => [`https://example.com/${PREFIX}`]],
  [/content.?type|media.?type|format/, () => ["json", "application/json"]],
  [/base ?64/, () => ["Zmlyc3Q="]],
  [/\bcidr\b/, () => ["192.0.2.0/24"]],
  [/\bip\b/, () => ["192.0.2.1"]],
  [/\bcron\b/, () => ["0 0 * * *"]],
  [/duration|interval/, () => ["1h0m0s", "PT1H"]],
  [/time ?zone/, () => ["UTC"]],
  [/language|locale/, () => ["en-US"]],
  [/\b(hmac|mac|hash|digest|algorithm)\b/, () => ["hmac-sha256", "sha256"]],
];

/** An Ed25519 key whose private half nobody has. */
function publicKey(seed: string): string {
  const head = Buffer.from("\0\0\0\x0bssh-ed25519\0\0\0\x20", "latin1");
  return `ssh-ed25519 ${Buffer.concat([head, createHash("sha256").update(seed).digest()]).toString("base64")}`;
}

/** The words that a text quotes, or lists as the choices. */
function choicesIn(text: string): string[] {
  const listed =
    /(?:one of|values? (?:are|is)|allowed|expected|must be|can be|either)\b[^\w"'`]*([^.;\n]{1,300})/i.exec(
      text,
    )?.[1] ?? "";
  const quoted = [...text.matchAll(/["'`“‘]([\w./:-]{1,60})["'`”’]/g)].map(([, word]) => word as string);
  const words = listed
    .split(/,|\||\bor\b/)
    .map((part) => /^\W*(?:(?:one )?of:? )?([\w./:-]+)\W*$/.exec(part)?.[1] ?? "");
  return [...words, ...quoted].filter((word) => word !== "" && !/tfacc|\*\*\*/i.test(word));
}

export function madeUp(attribute: Attribute, turn: Turn): unknown {
  return attributeValue(attribute, { full: false, refer: () => undefined }, turn);
}

/** Values for an attribute other than its present one, the likeliest first. */
export function guessesFor(attribute: Attribute, present: unknown, complaint: string): unknown[] {
  const { type, elem, schemas, name, doc = "" } = attribute;
  const example = (schemas.create ?? schemas.update)?.example;
  const fits = Array.isArray(example) ? elem && type !== "Map" : typeof example === "string" && type === "String";
  const all = [...(fits ? [example] : []), ...(present === undefined ? [madeUp(attribute, 0)] : [])];
  if (type === "Bool") all.push(true, false);
  else if (type === "Map" && elem) all.push(...mapGuesses(elem, stated(present ?? {}) as Fields, complaint, name));
  else if (elem) all.push(...guessesFor({ ...elem, name, doc }, undefined, complaint).map((one) => [one]));
  else if (type === "Integer" || type === "Number")
    all.push(...(`${complaint} ${doc}`.match(/\b\d{1,9}\b/g) ?? []).map(Number));
  else if (type === "JSON") all.push(new Encoded({}), new Encoded([]));
  else if (type === "String") {
    const forms = (text: string) =>
      FORMS.flatMap(([hint, make]) => (hint.test(text.toLowerCase()) ? make(attribute) : []));
    const offered = [...choicesIn(complaint), ...choicesIn(doc)].filter((word) => wordsOf(word) !== name);
    all.push(...(attribute.enum ?? [...forms(complaint), ...offered, ...forms(`${name.replaceAll("_", " ")} ${doc}`)]));
  }
  const seen = new Set([textOf(present)]);
  return all.filter((one) => !seen.has(textOf(one)) && seen.add(textOf(one))).slice(0, MOST_GUESSES);
}

/** A map with the key that a complaint misses, or another value under one that it names. */
function mapGuesses(elem: Attribute, present: Fields, complaint: string, own: string): Fields[] {
  const named = Object.keys(present).filter((key) => mentions(complaint, key));
  const missed = /missing|required/i.test(complaint)
    ? (/:\s*["'`]?(\w+)\W*$/.exec(complaint)?.slice(1) ?? choicesIn(complaint))
    : [];
  const { key: _, ...real } = present;
  return [...named, ...missed.filter((key) => key !== own)].flatMap((key) =>
    [...guessesFor({ ...elem, name: key }, present[key] ?? "", complaint), sampleText(key, {}, undefined, 0)].map(
      (value) => ({ ...real, [key]: value }),
    ),
  );
}

/** A second value of the same form as one that the server has accepted. */
export function siblingOf(value: unknown): unknown {
  if (Array.isArray(value)) return value.length > 1 ? value.slice(1) : value.map(siblingOf);
  if (typeof value !== "string") return value;
  return value.includes(PREFIX) ? value.replace(PREFIX, `${PREFIX}b`) : value.replace(/(?<=sha-?)256/i, "512");
}

function mentions(complaint: string, name: string): boolean {
  return `_${wordsOf(complaint)}_`.includes(`_${wordsOf(name)}_`);
}

/** The attributes that a refusal is about: by its structure, by a value that it quotes, or by a name in its words. */
export function blamedBy({ blamed, complaint }: Reply, attributes: readonly Attribute[], sent: Fields): Attribute[] {
  const quotes = (value: unknown): boolean =>
    typeof value === "string"
      ? value.length > 3 && complaint.includes(value)
      : Array.isArray(value) && value.some(quotes);
  const keysOf = ({ type, name }: Attribute) => (type === "Map" ? Object.keys(sent[name] ?? {}) : []);
  const placeOf = ({ name }: Attribute) => `_${wordsOf(complaint)}_`.indexOf(`_${name}_`);
  const named = attributes.filter((one) => [one.name, ...keysOf(one)].some((name) => mentions(complaint, name)));
  return [
    ...new Set([
      ...attributes.filter(({ name }) => name === blamed.split(".")[0]),
      ...named.sort((a, b) => placeOf(a) - placeOf(b) || b.name.length - a.name.length),
      ...attributes.filter(({ name }) => quotes(sent[name])),
    ]),
  ];
}

export interface Attempt {
  reply: Reply;
  sent: Fields;
}

/** Whether other values might get another answer. */
export function isAboutValues({ status }: Reply): boolean {
  return status >= 400 && ![401, 405, 429, 501, 502, 503, 504].includes(status);
}

/**
 * Changes a recipe, one attribute at a time, until the server accepts it. A change is kept when the server then
 * complains of something else. The attributes that it names go first, and then all of the others.
 */
export async function repair(
  start: Recipe,
  attributes: readonly Attribute[],
  attempt: (recipe: Recipe) => Promise<Attempt>,
  isLastResort: (name: string, value: unknown) => boolean = () => false,
) {
  const gist = ({ reply }: Attempt) => `${reply.status} ${reply.complaint.replace(/tfacc[\w.@-]*|\d+/gi, "")}`;
  let best = { recipe: start, ...(await attempt(start)) };
  const [heard, tried] = [new Set([gist(best)]), new Set<string>()];
  search: while (best.reply.error && isAboutValues(best.reply)) {
    const { recipe, reply, sent } = best;
    const open = attributes.filter(({ name }) => !refersToOther(recipe.get(name)));
    const blamed = blamedBy(reply, open, sent);
    const others = open.filter((one) => !blamed.includes(one) && !one.deprecated);
    const moves = (one: Attribute) =>
      guessesFor(one, recipe.get(one.name), reply.complaint).map((value) => [one, value] as const);
    const unset = others.filter(({ name }) => !recipe.has(name));
    const blind = [
      ...unset.flatMap((one) => moves(one).slice(0, 1)),
      ...others.filter((one) => !unset.includes(one)).flatMap(moves),
    ];
    const rank = ([{ name }, value]: readonly [Attribute, unknown]) => Number(isLastResort(name, value));
    const inOrder = (some: typeof blind) => some.toSorted((a, b) => rank(a) - rank(b));
    for (const [attribute, value] of [...inOrder(blamed.flatMap(moves)), ...inOrder(blind)]) {
      const changed = withValue(recipe, attribute.name, value);
      if (tried.has(textOf(changed))) continue;
      if (tried.add(textOf(changed)).size > MOST_TRIES) break search;
      const next = { recipe: changed, ...(await attempt(changed)) };
      const isOwnFault = !blamed.includes(attribute) && blamedBy(next.reply, [attribute], next.sent).length > 0;
      if (next.reply.error && (heard.has(gist(next)) || isOwnFault)) continue;
      heard.add(gist(next));
      best = next;
      continue search;
    }
    break;
  }
  return best;
}
