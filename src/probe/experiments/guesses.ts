// Other values to try when a server refuses one, from what it says and from what the spec's prose says.
import { Encoded, PREFIX } from "../../examples/expressions.js";
import { withHarmlessHosts } from "../../examples/reserved.js";
import { NAMING, namesLike, sampleText, sampleTime, type Turn } from "../../examples/scalars.js";
import { attributeValue } from "../../examples/values.js";
import type { Attribute } from "../../model/provider-model.js";
import { isTime } from "../../model/schemas/scalars.js";
import { wordsOf } from "../../model/spelling.js";
import { singular } from "../../vocabulary/words.js";
import type { Fields, Reply } from "../driver.js";
import { Generated, type Recipe, refersToOther, stated, textOf, withValue } from "../values.js";

const MOST_GUESSES = 8;
const MOST_TRIES = 60;
/** These hold the name of the object itself, and not that of a time zone or an algorithm. */
const OWN_NAME = /^((new|display|user|login)_?)?name$|^(title|slug|login|handle|alias)$/;

/** Forms that many APIs ask for, each with the words that hint at it. */
const FORMS: [RegExp, unknown[]][] = [
  [/\bssh\b|public key|key format/, [new Generated("ssh_public_key")]],
  [/gpg|pgp/, [new Generated("gpg_public_key")]],
  [/private key/, [new Generated("private_key")]],
  [/\bcert(ificate)?s?\b|x\.?509|\bpem\b/, [new Generated("certificate")]],
  [/public key/, [new Generated("public_key")]],
  [/canonical|fqdn|\bdns\b|domain|host ?name|trailing dot/, [`${PREFIX}.example.com.`, `${PREFIX}.example.com`]],
  [/domain.prefixed|qualified name/, [`example.com/${PREFIX}`]],
  [/e-?mail/, [`${PREFIX}@example.com`]],
  [/\bur[il]s?\b/, [`https://example.com/${PREFIX}`]],
  [/file (extension|name|type)/, [`${PREFIX}b.txt`, `${PREFIX}b.png`]],
  [/content.?type|media.?type|format/, ["json", "application/json"]],
  [/base ?64/, ["Zmlyc3Q="]],
  [/\bcidr|subnet/, ["192.0.2.0/24", "10.213.0.0/24"]],
  [/\bip(v4|s)?\b/, ["192.0.2.1"]],
  [/ipv6/, ["2001:db8::1"]],
  [/\bcron|schedule/, ["0 0 1 1 *", "0 0 0 1 1 *"]],
  [/duration|interval|timeout|\bttl\b/, ["1h0m0s", "PT1H", "3600s"]],
  [/\bdate\b|iso.?8601|rfc.?3339/, [sampleTime(0), sampleTime(0).slice(0, 10)]],
  [/colou?r|\bhex/, ["#ff0000", "ff0000"]],
  [/\bpath\b|slash/, [`/${PREFIX}`]],
  // The number is one of those that are kept for fiction.
  [/phone|e\.164/, ["+12025550100"]],
  [/too short|at least \d+ char/, [`${PREFIX}${"a".repeat(21)}`]],
  [/time ?zone/, ["UTC"]],
  [/language|locale/, ["en-US"]],
  [/country/, ["US"]],
  [/currency/, ["USD"]],
  [/semver|semantic version/, ["1.0.0"]],
  [/\buuid|\bguid/, ["3f2b8c1e-5d4a-4c6b-9a7e-000000000001"]],
  [/\bjson\b/, ["{}"]],
  [/identity provider|\bsso\b/, ["oidc", "saml", "oauth2"]],
  [/\b(hmac|mac|hash|digest|algorithm)\b/, ["hmac-sha256", "sha256", "ed25519", "RS256"]],
  // Where names come from a registry, as those of headers do, one's own start so.
  [/(unsupported|unknown|unrecognized) (\w+ )?(kind|header|extension|attribute)/, [`X-${PREFIX}`]],
];

/** The words that a text quotes, or lists as the choices. */
function choicesIn(text: string, ofQuoted = (word: string) => word): string[] {
  const listed =
    /(?:one of|values? (?:are|is)|valid \w+ are|allowed|expected|must be|can be|either)\b[^\w"'`]*([^.;\n]{1,300})/i.exec(
      text,
    )?.[1] ??
    /\((\w+(?:, \w+)+)\)/.exec(text)?.[1] ??
    "";
  const quoted = [...text.matchAll(/["'`“‘]([\w./:-]{1,60})["'`”’]/g)].map(([, word]) => word as string);
  const words = listed
    .split(/,|\||\bor\b/)
    .map((part) => /^\W*(?:(?:one )?of:? )?([\w./:-]+)\W*$/.exec(part)?.[1] ?? "");
  const isUsable = (word: string) => /\w/.test(word) && !/tfacc|\*\*\*/i.test(word);
  // One word is seldom a choice: "must be non-empty".
  const choices = words.filter(isUsable);
  return [...(choices.length > 1 ? choices : choices.map(ofQuoted)), ...quoted.filter(isUsable).map(ofQuoted)];
}

export function madeUp(attribute: Attribute, turn: Turn): unknown {
  return attributeValue(attribute, { full: false, refer: () => undefined }, turn);
}

/** Values for an attribute other than its present one, the likeliest first. */
export function guessesFor(attribute: Attribute, present: unknown, complaint: string): unknown[] {
  const { type, elem, schemas, name, doc = "" } = attribute;
  const example = (schemas.create ?? schemas.update)?.example;
  const fits = Array.isArray(example) ? elem && type !== "Map" : typeof example === "string" && type === "String";
  // What the spec shows may be a stranger's host, or the name of somebody's object.
  const isName = NAMING.test(name) && !/_id$/.test(name) && !attribute.enum;
  const named = (text: string) => (isName ? (namesLike(text, 0)[0] as string) : text);
  const harmless = (one: unknown): unknown =>
    Array.isArray(one) ? one.map(harmless) : typeof one === "string" ? named(withHarmlessHosts(one, name)) : one;
  const all = [...(fits ? [harmless(example)] : []), ...(present === undefined ? [madeUp(attribute, 0)] : [])];
  if (type === "Bool") all.push(true, false);
  else if (type === "Map" && elem) all.push(...mapGuesses(elem, stated(present ?? {}) as Fields, complaint, name));
  else if (elem) all.push(...guessesFor({ ...elem, name, doc }, [present].flat()[0], complaint).map((one) => [one]));
  else if (type === "Integer" || type === "Number")
    all.push(...(`${complaint} ${doc}`.match(/\b\d{1,9}\b/g) ?? []).map(Number));
  else if (type === "JSON") all.push(new Encoded({}), new Encoded([]));
  // Some servers take a time only with a certain number of decimals.
  else if (isTime(attribute)) all.push(...[".000000Z", ".000Z"].map((end) => sampleTime(0).replace("Z", end)));
  else if (type === "String") {
    const forms = (text: string) =>
      FORMS.flatMap(([hint, values]) => (hint.test(text.toLowerCase()) ? values : [])).filter(
        (one) => !OWN_NAME.test(name) || String(one).includes(PREFIX),
      );
    const offered = [...choicesIn(complaint, named), ...choicesIn(doc, named)]
      .filter((word) => wordsOf(word) !== name)
      .map((word) => withHarmlessHosts(word, name));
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

export function mentions(complaint: string, name: string): boolean {
  const said = wordsOf(complaint);
  // "User name is missing" is about `username`.
  const pairs = said.split("_").map((word, at, all) => word + (all[at + 1] ?? ""));
  const own = wordsOf(name);
  return [own, singular(own)].some((one) => `_${said}_`.includes(`_${one}_`)) || pairs.includes(own);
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

export interface Refused extends Attempt {
  recipe: Recipe;
  /** The attempt's first refusal, if it went on to change values inside an object. */
  unmended?: Refused;
}

/** Whether other values might get another answer. */
export function isAboutValues({ status }: Reply): boolean {
  return status >= 400 && ![401, 405, 429, 501, 502, 503, 504].includes(status);
}

const NOT_FOUND = /not.?(be )?(found|exist)|n't exist|no such|(could|can) ?not find/i;
const isNotFound = ({ status, complaint }: Reply) => status === 404 || NOT_FOUND.test(complaint);

/** What a search may try beside made-up values. */
export interface Sources {
  /** Values that name other objects. */
  knownValues(attribute: Attribute): Promise<unknown[]>;
  /** Recipes that differ in more than one attribute's value. */
  leads(refused: Refused): AsyncIterable<Recipe>;
}

interface Move {
  recipe: Recipe;
  /** The one attribute that it changes, and whether to a made-up value. */
  attribute?: Attribute;
  isGuess?: boolean;
}

/**
 * Changes a recipe until the server accepts it. A change is kept when the server then complains of something else.
 * The attributes that it names go first, then the leads, and then all of the others. An attempt that could not be
 * made gives nothing.
 */
export async function repair(
  start: Recipe,
  attributes: readonly Attribute[],
  attempt: (recipe: Recipe) => Promise<Attempt | undefined>,
  isLastResort: (name: string, value: unknown) => boolean = () => false,
  sources?: Sources,
): Promise<Refused> {
  const gist = ({ reply }: Attempt) => `${reply.status} ${reply.complaint.replace(/tfacc[\w.@-]*|\d+/gi, "")}`;
  const open = attributes.filter(({ name }) => !refersToOther(start.get(name)));
  const guesses = ({ recipe, reply }: Refused, some: Attribute[], most = MOST_GUESSES): Move[] =>
    some
      .flatMap((attribute) =>
        guessesFor(attribute, recipe.get(attribute.name), reply.complaint)
          .slice(0, recipe.has(attribute.name) ? undefined : most)
          .map((value) => ({ attribute, value, rank: Number(isLastResort(attribute.name, value)) })),
      )
      .sort((a, b) => a.rank - b.rank)
      .map(({ attribute, value }) => ({ recipe: withValue(recipe, attribute.name, value), attribute, isGuess: true }));
  async function* known({ recipe }: Refused, some: Attribute[]): AsyncGenerator<Move> {
    for (const attribute of some)
      for (const value of (await sources?.knownValues(attribute)) ?? [])
        yield { recipe: withValue(recipe, attribute.name, value), attribute };
  }
  async function* informed(at: Refused): AsyncGenerator<Move> {
    const blamed = isAboutValues(at.reply) ? blamedBy(at.reply, open, at.sent) : [];
    const naming = blamed.filter(({ name, refers }) => refers || isNotFound(at.reply) || /_ids?$/.test(name));
    yield* known(at, naming);
    yield* guesses(at, blamed);
    yield* known(at, blamed);
    // A link to nothing may be accepted and not made, and a parent of the wrong kind may allow no create.
    if (isAboutValues(at.reply) || [0, 405].includes(at.reply.status))
      for await (const recipe of sources?.leads(at) ?? []) yield { recipe };
  }
  function* blind(at: Refused): Generator<Move> {
    const blamed = blamedBy(at.reply, open, at.sent);
    const others = isAboutValues(at.reply) ? open.filter((one) => !blamed.includes(one) && !one.deprecated) : [];
    const isSet = ({ name }: Attribute) => Number(at.recipe.has(name));
    yield* guesses(
      at,
      others.toSorted((a, b) => isSet(a) - isSet(b)),
      1,
    );
  }
  const stageAt = (at: Refused, heard: string[] = []) => ({
    at,
    heard: [...heard, gist(at)],
    moves: { informed: informed(at), blind: blind(at) },
  });

  // A lead may be a dead end, and so may a change inside an object. The search keeps the stage from which it took each.
  const stages: ReturnType<typeof stageAt>[] = [];
  const addStage = (at: Refused, heard?: string[]) => {
    const { unmended } = at;
    const isNew = (one: Refused) => gist(one) !== gist(at) && !stages.some(({ heard }) => heard.includes(gist(one)));
    if (unmended && isNew(unmended)) stages.push(stageAt(unmended, [gist(at)]));
    stages.push(stageAt(at, heard));
  };
  let best: Refused = { recipe: start, ...((await attempt(start)) as Attempt) };
  addStage(best);
  const tried = new Set([textOf(start)]);
  const nextMove = async () => {
    for (const kind of ["informed", "blind"] as const)
      for (const stage of stages.toReversed()) {
        const { done, value } = await stage.moves[kind].next();
        if (!done) return { stage, move: value };
      }
    return undefined;
  };
  while (best.reply.error && tried.size <= MOST_TRIES) {
    const { stage, move } = (await nextMove()) ?? {};
    if (!stage || !move) break;
    const { recipe, attribute, isGuess } = move;
    const outcome = tried.has(textOf(recipe)) ? undefined : await attempt(recipe);
    tried.add(textOf(recipe));
    if (!outcome) continue;
    const next: Refused = { recipe, ...outcome };
    const blames = ({ reply, sent }: Attempt) => attribute && blamedBy(reply, [attribute], sent).length > 0;
    const isAsLost = isGuess && isNotFound(stage.at.reply) && isNotFound(next.reply);
    const isHeard = (attribute ? [stage] : stages).some(({ heard }) => heard.includes(gist(next)));
    if (next.reply.error && (isHeard || isAsLost || (blames(next) && !blames(stage.at)))) continue;
    best = next;
    if (attribute && !next.unmended) stages[stages.indexOf(stage)] = stageAt(next, stage.heard);
    else addStage(next, attribute && stage.heard);
  }
  return best;
}
