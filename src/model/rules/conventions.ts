import type { Schema } from "../../load/spec.js";
import { memoize } from "../../shared/memoize.js";
import type { Attribute } from "../provider-model.js";
import type { Field } from "../schemas/fields.js";
import { kindOf, type Side } from "../schemas/shape.js";
import { collapsed, wordsOf } from "../spelling.js";
import { isInput } from "../tree.js";

const WHEN = "(_(at|on|by|date|time|timestamp|datetime))";
const CREATION = new RegExp(`^((date_|time_)?created${WHEN}?|(create|creation|inserted)${WHEN})$`);
const MODIFICATION = new RegExp(
  `(^|_)(date_|time_|last_)?(updated|modified)${WHEN}?$|^(last_)?(update|modify|modification|changed|edited)${WHEN}$|^last_(update|change|edited)$`,
);
const SELF = /^(self|self_(link|url|uri)|links?_self|href|links)$/;
const OWN_ID = /^(id|uuid|uid|guid)$/;
const LOCK_TOKEN = /^(e_?tag|(resource|lock|row|entity|object)_version)$/;
const COUNTER = /(^|_)(serial|revision|generation)$|^version$/;
const STATUS = /(^|_)(status|state)$/;

/**
 * Whether a request has a field only because it shares its schema with the response.
 * A nested id is left alone: that is how a reference to another object is written.
 */
export function isServerSet(field: Field, side: Side, atRoot: boolean): boolean {
  if (side.unmarkedOwner === undefined || side.unmarkedOwner !== field.read?.unmarkedOwner) return false;
  const name = wordsOf(field.name);
  if (kindOf(side.schema) === "boolean") return false;
  if (/^read[- ]?only\b|\b(read[- ]only|set by the server|assigned by the server)(\.|$)/i.test(describe(side.schema))) {
    return true;
  }
  if (name === "url" && /\b(endpoint|url|link) (for|of|to) this\b/i.test(describe(side.schema))) return atRoot;
  if (CREATION.test(name) || MODIFICATION.test(name)) return true;
  return atRoot && (OWN_ID.test(name) || SELF.test(name) || (/^(\w+_)?serial$/.test(name) && isCounter(side.schema)));
}

/** Whether a field is the version by which an update is checked against concurrent ones. */
export function isLockToken(field: Field): boolean {
  if (!field.read || field.create?.required) return false;
  const { schema } = field.read;
  const name = wordsOf(field.name);
  if (LOCK_TOKEN.test(name)) return true;
  if (!/^(version|revision|(\w+_)?fingerprint)$/.test(name)) return false;
  if (/\b(format|schema|protocol)\b/i.test(describe(schema).slice(0, 100))) return false;
  if (/optimistic|concurren|\block/i.test(describe(schema) + describe(field.update?.schema))) return true;
  // A version that the user chooses at create, such as an engine's, is an ordinary input.
  const chosen = field.create !== undefined && field.create.unmarkedOwner !== field.read.unmarkedOwner;
  return !chosen && (name === "fingerprint" ? !field.create : isCounter(schema));
}

/** Whether an output moves with every update. */
export function isVolatile(name: string, schema: Schema): boolean {
  return soundsVolatile(name) && kindOf(schema) !== "boolean";
}

const soundsVolatile = memoize((name) =>
  [MODIFICATION, LOCK_TOKEN, COUNTER, STATUS].some((sign) => sign.test(wordsOf(name))),
);

const ORDERED =
  /(^|_)(rules|steps|stages|args|arguments|argv|command|commands|cmd|entrypoint|priorities|order|ordering|sequence|chain|pipeline|layers|middlewares?|transforms|transformations|processors|columns|coordinates|fallbacks)$/;
const SAYS_ORDERED =
  /\b(ordered (list|array|set)|in (priority |the given |this )?order\b(?! to| for)|order (matters|is (significant|important|preserved))|order of (precedence|priority|preference|evaluation))/i;

export function isOrdered(name: string, schema: Schema): boolean {
  if (/\b(unordered|order (does not|doesn't) matter|any order)\b/i.test(describe(schema))) return false;
  return ORDERED.test(wordsOf(name)) || SAYS_ORDERED.test(describe(schema));
}

export function saysImmutable(schema: Schema): boolean {
  // The sentence must be about the field itself, and hold without a condition.
  return /(^|\. )(immutable\.|((this|the) (field|value|property|attribute) |it )?(is immutable|(cannot|can not|can't) be (changed|modified|updated))( (after|once) (it is |it's )?(creation|created|set))?(\.|$))/i.test(
    describe(schema),
  );
}

const UNRETURNED =
  /\b(not|never) (be )?(returned|sent by the server|(included|present|shown) in (the |any )?responses?)\b|(^|[.(] ?|\b(field|property|attribute|value|it) is )(input|write)[- ]only(?! [a-z]*(access|permission|mode))/i;

/** Whether a description says that responses lack a field, although their schema has it. */
export function saysNeverReturned(schema: Schema): boolean {
  const text = describe(schema);
  // What is left out only at times is returned at others.
  return (
    UNRETURNED.test(text) &&
    !text.split(". ").some((one) => UNRETURNED.test(one) && /\b(if|when|unless|may not|might not)\b/i.test(one))
  );
}

/** The input that tells the objects of a list apart. */
export function listKeyOf(attributes: readonly Attribute[]): Attribute | undefined {
  const usable = attributes.filter((attribute) => ["String", "Integer"].includes(attribute.type) && isInput(attribute));
  const named = (name: string) => usable.find((attribute) => wordsOf(attribute.path.at(-1) ?? "") === name);
  const key = named("key") ?? named("name");
  // A name that comes with a type or a namespace is unique only together with it.
  if (key) return ["type", "namespace"].some((name) => named(name)) || key.is.has("Sensitive") ? undefined : key;
  return named("id")?.is.has("Required") ? named("id") : undefined;
}

/** The inputs that shadow a sibling, so that sending back what was read would undo an edit of the other. */
export function shadowsAmong(attributes: readonly Attribute[]): Attribute[] {
  const inputs = attributes.filter((attribute) => isInput(attribute) && !attribute.is.has("CreateOnly"));
  if (inputs.length === 0) return [];
  const byName = new Map(inputs.map((attribute) => [wordsOf(attribute.path.at(-1) ?? ""), attribute]));
  const shadows: Attribute[] = [];
  for (const [name, attribute] of byName) {
    const plain = /_(map|list)$/.test(name) ? byName.get(name.replace(/_(map|list)$/, "")) : undefined;
    if (plain) shadows.push(attribute, plain);
    if (attribute.deprecated === undefined) continue;
    shadows.push(attribute);
    const successor = /\b(?:use|favou?r of|replaced by)\s+(?:the\s+)?[`'"]?(\w+)/i.exec(attribute.doc ?? "")?.[1];
    const twin = successor === undefined ? undefined : byName.get(wordsOf(successor));
    if (twin) shadows.push(twin);
  }
  return shadows.filter((attribute) => attribute.is.has("Optional") && !attribute.is.has("NeverRead"));
}

function isCounter(schema: Schema): boolean {
  return kindOf(schema) === "integer";
}

function describe(schema: Schema | undefined): string {
  return collapsed(schema?.description?.slice(0, 2000) ?? "");
}
