// What a person would write: which optional inputs, and with which values.
import type { Schema } from "../load/spec.js";
import type { Attribute } from "../model/provider-model.js";
import { isTime } from "../model/schemas/scalars.js";
import { wordsOf } from "../model/spelling.js";
import { childrenOf, inputsIn, isFile, isInput } from "../model/tree.js";
import { memoizeWeakly } from "../shared/memoize.js";
import { type Values, Variable } from "./expressions.js";
import { isTelling, NAMING, numbersFor, numericIdsFor, singular, textsFor } from "./lifelike.js";
import { formatOf } from "./scalars.js";
import { entriesOf, examplesOf, partsOf, presentable, slotOf } from "./stated.js";

export interface Style {
  /** Of the optional inputs of an object that has these values, those to set too, the likeliest first. */
  additions(offered: readonly Attribute[], values: Values, siblings: readonly Attribute[]): Attribute[];
  /** Values to try for an attribute, the likeliest first. They may be of any type. */
  candidates(attribute: Attribute, schema: Schema | undefined): unknown[];
  /** The same for a text inside a free-form value. */
  texts(name: string, schema: Schema): unknown[];
  secret(name: string): Variable;
  mapKey(attribute: Attribute): string;
  /** What the attribute likely refers to, if the model does not say. */
  reference?(attribute: Attribute): Attribute["refers"];
}

/** Beside a name, these are what most configurations have. */
const USUAL = /^(description|username|email|url|value|content|body|enabled|active|color)$/;
const KIND = /^(type|kind|protocol)$/;
const HOLDS_SETTINGS = /^(config|configuration|settings|spec|properties)$/;
/** An example that is pasted must not open, force or remove anything. */
const RISKY =
  /(^|_)(admin|superuser|root|force|delete|destroy|purge|remove|insecure|unsafe|skip|bypass|ignore|disabled?|public|anonymous|archived|suspended|locked|revoked|dry)(_|$)/;
const NOT_FOR_SETTING = /\b(output.only|read.only|deprecated|do not (set|use)|never set|internal use|ignored)\b/i;
const KEY = /(^|_)(id|uid|uuid|sid|arn|etag|self|href)s?$/;
const [ENOUGH, MOST_AT_ROOT, MOST_NESTED, DEEPEST] = [3, 7, 4, 5];
/** How well an input would fill a body that has too little, from the best. */
const RANK = { settings: 0, known: 1, named: 2, flag: 3, nested: 4, costly: 5, unknown: 6 };
/** Where an enum has one of these, it is the everyday choice. */
const EVERYDAY = ["default", "standard", "basic", "webhook", "https", "http", "slack", "json", "tcp", "read", "A"];

/** An object that is there only because another needs it is brief: it gets a name and no more. A link needs no name. */
export type Detail = "brief" | "link" | "full";

/** The style for an object of some kind, such as `dns_zone`. `example` is the spec's example of its request. */
export function styleOf(kind: string, attributes: readonly Attribute[], example: unknown, detail: Detail): Style {
  const parts = partsOf(example, attributes);
  const noun = kind.split("_").at(-1) ?? kind;
  // A parent is made again for each of its children, and asks the same about its attributes each time.
  const stated = memoizeWeakly((attribute: Attribute) =>
    [parts.get(slotOf(attribute)), ...examplesOf(attribute)].flatMap((one) => {
      const shown = presentable(attribute.name === "" && Array.isArray(one) ? one[0] : one);
      return shown === undefined || shown === attribute.name ? [] : [shown];
    }),
  );
  const isName = ({ name, type }: Attribute) =>
    type === "String" &&
    (NAMING.test(name) || name === "username" || singular(name.replace(/_?(name|id)$/, "") || "id") === noun);
  const isInExample = (one: Attribute) => {
    const part = parts.get(slotOf(one));
    return childrenOf(one).length > 0
      ? entriesOf(one.elem ? Object(part)[0] : part).length > 0
      : presentable(part) !== undefined;
  };

  const isShowable = memoizeWeakly((one: Attribute): boolean => {
    const { is, name, doc = "", type, elem } = one;
    const leaf = elem ?? one;
    const isApart = (["Managing", "Parent", "Shared", "CreateOption", "Retired"] as const).some((trait) =>
      is.has(trait),
    );
    if (isApart || one.aliasOf || isFile(one) || isTime(leaf) || NOT_FOR_SETTING.test(doc)) return false;
    if (RISKY.test(name) || leaf.elem || one.path.length > DEEPEST) return false;
    if (isLooseKey(one) && name !== `${noun}_id`) return false;
    // A full name repeats the object's address.
    if (name === "name" && stated(one).some((text) => String(text).split("/").length > 3)) return false;
    if (type === "Dynamic" || leaf.type === "JSON") return stated(one).length > 0;
    const fields = childrenOf(one).filter(isInput);
    const isNeeded = (field: Attribute) => field.is.has("Required") || isInExample(field);
    if (inputsIn(fields).some(({ attribute }) => isLooseKey(attribute) && isNeeded(attribute))) return false;
    return leaf.type !== "Object" || fields.some((field) => field.is.has("Required") || isShowable(field));
  });

  function rank(one: Attribute): number {
    const leaf = one.elem ?? one;
    if (HOLDS_SETTINGS.test(one.name) && leaf.type === "Object") return RANK.settings;
    if (one.is.has("Sensitive") || one.refers || one.is.has("UpdateOnly")) return RANK.costly;
    if (leaf.type === "Object" || one.type === "Map") return RANK.nested;
    if (leaf.type === "Bool") return RANK.flag;
    if (leaf.enum || stated(one).length > 0) return RANK.known;
    const isNamed = leaf.type === "String" ? isTelling(singular(one.name)) : numbersFor(one.name).length > 0;
    return isNamed || one.default !== undefined ? RANK.named : RANK.unknown;
  }

  function isUsual(one: Attribute, isRoot: boolean): boolean {
    if (one.type === "Object") return HOLDS_SETTINGS.test(one.name);
    if (!isRoot) return /^(image|url|port|value)$/.test(one.name);
    return USUAL.test(one.name) || (KIND.test(one.name) && rank(one) === RANK.known);
  }

  return {
    additions(offered, values, siblings) {
      const isRoot = attributes.some(({ id }) => id === siblings[0]?.id);
      const own = siblings.filter(({ name, is }) => values.has(name) && !is.has("Parent") && !is.has("Shared"));
      const showable = offered.filter(isShowable);
      const plain = showable.filter(({ is, refers }) => !is.has("Sensitive") && !is.has("UpdateOnly") && !refers);
      const names = plain.filter(isName).sort((a, b) => nameOrder(a, noun) - nameOrder(b, noun));
      const chosen = new Set(own.some(isName) || detail === "link" ? [] : names.slice(0, 1));
      const count = () => own.length + chosen.size;
      const isOwnId = ({ name, is }: Attribute) => name === `${noun}_id` && !is.has("CreateOnly");
      if (isRoot && detail !== "link") for (const one of names.filter(isOwnId)) chosen.add(one);
      if (detail !== "brief") {
        const usual = detail === "full" ? plain.filter((one) => isUsual(one, isRoot)) : [];
        for (const one of [...usual, ...plain.filter(isInExample)]) {
          if (count() < (isRoot ? MOST_AT_ROOT : MOST_NESTED)) chosen.add(one);
        }
      }
      const isFull = isRoot && detail === "full";
      const hasLogin = [...own, ...chosen].some(({ name }) => /(user_?name|login)$/.test(name));
      const password = showable.find(({ name, type }) => name.endsWith("password") && type === "String");
      if (isFull && password && (hasLogin || password.name === "password")) chosen.add(password);
      const isEmpty = isRoot && !isFull ? values.size + chosen.size === 0 : count() === 0;
      if (!isEmpty && (!isFull || count() >= ENOUGH)) return [...chosen];
      for (const [one, order] of showable.map((one) => [one, rank(one)] as const).sort((a, b) => a[1] - b[1])) {
        const isWorthIt = isFull && count() < ENOUGH && order <= (isEmpty ? RANK.flag : RANK.known);
        if (isWorthIt || (isEmpty && chosen.size === 0)) chosen.add(one);
      }
      if (values.size + chosen.size > 0) return [...chosen];
      // Any input is better than none. An object that is all optional is mostly a reference, which needs its key.
      const left = offered.filter(({ is }) => !is.has("Managing") && !is.has("Shared"));
      return [...left.filter(isLooseKey), ...left].slice(0, 1);
    },

    candidates(attribute, schema) {
      const { type, path, format, is } = attribute;
      const name = attribute.name || (path.at(-1) ?? "");
      const words = singular(name);
      const byDefault = format ? undefined : attribute.default;
      if (type === "Bool") {
        const isOn = is.has("Required") ? /(^|_)(enabled|active)$/.test(words) : !RISKY.test(words);
        return [...(format || RISKY.test(words) ? [] : stated(attribute)), isOn];
      }
      if (type !== "String")
        return [...stated(attribute), byDefault, ...numbersFor(words), ...numericIdsFor(words, kind)];
      const holder = path.at(-2) ?? "";
      const owner =
        holder && !HOLDS_SETTINGS.test(holder) && !/^(metadata|meta|attributes|data)$/.test(holder)
          ? singular(holder)
          : kind;
      const { doc = "" } = attribute;
      const said = KEY.test(words)
        ? /\b[UG]UID\b/.exec(doc)
        : /(^|_)key$/.test(words) && /\b(SSH|GPG|PGP)\b/i.exec(`${doc} ${kind.replaceAll("_", " ")}`);
      // An ID that the user chooses is a name.
      const isChosen = words.endsWith("_id") && isName(attribute) && isInput(attribute) && !is.has("Parent");
      const meant = said ? `${said[0].toLowerCase()}${KEY.test(words) ? "" : "_key"}` : isChosen ? "name" : words;
      return [
        ...stated(attribute),
        ...(isName(attribute) ? [] : [byDefault]),
        ...textsFor(meant, owner, formatOf(schema)),
        ...(attribute.enum ? EVERYDAY : []),
      ];
    },

    texts: (name, schema) => [presentable(schema.example), ...textsFor(singular(name), kind, formatOf(schema))],

    secret(name) {
      const words = wordsOf(name);
      return new Variable(words.includes(noun) ? words : wordsOf(`${noun} ${words}`));
    },

    mapKey(attribute) {
      const [first] = [parts.get(slotOf(attribute)), ...examplesOf(attribute)].flatMap(entriesOf);
      if (first && /^[\w./-]{2,40}$/.test(first[0]) && !/^(property|additionalProp|key)\d*$/.test(first[0]))
        return first[0];
      if (/hook$/.test(noun) && HOLDS_SETTINGS.test(attribute.name)) return "url";
      return /header/.test(attribute.name) ? "X-Environment" : "environment";
    },
  };
}

/** The key of an object that the example cannot make. A made-up one would lead nowhere. */
function isLooseKey({ name, doc = "", refers, elem, pick }: Attribute): boolean {
  return !refers && (KEY.test(name) || (elem?.pick ?? pick) !== undefined || /^(the )?(\w+ )?ids? of /i.test(doc));
}

function nameOrder({ name }: Attribute, noun: string): number {
  const at = ["username", "alias", "name", noun, `${noun}_name`, "title", "label"].indexOf(name);
  return at < 0 ? 9 : at;
}
