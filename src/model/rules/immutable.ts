// What a description says of whether its field can be changed. A wrong yes destroys an object, so every doubt is a no.
import type { Schema } from "../../load/spec.js";
import type { Inference } from "../../shared/decision.js";
import type { Field } from "../schemas/fields.js";
import { kindOf } from "../schemas/shape.js";
import { wordsOf } from "../spelling.js";
import { quoting, sentencesOf } from "./evidence.js";

const CHANGED = "(?:changed|modified|updated|edited|altered)";
const CREATION = String.raw`(?:the )?(?:\w+ ){0,2}(?:creation|create)(?: time)?|creating(?: \w+){0,4}`;
const FIXED = [
  "(?:is )?(?:immutable|unchangeable)",
  `(?:cannot|can not|can't|may not|must not|can never) be ${CHANGED}(?: or ${CHANGED})?`,
  "(?:is )?not (?:changeable|editable|updatable|updateable|modifiable|mutable)",
  "(?:is )?read[- ]only(?= after| once)",
  `(?:can|may) only be (?:set|specified) (?:at|on|during|upon|when) (?:${CREATION})`,
  "is ignored (?:on|in|during|for|when) (?:an )?updat(?:es?|ing)",
].join("|");
const SINCE = String.raw`later|afterwards?|(?:after|once) (?:${CREATION}|(?:\w+ ){0,4}(?:it's )?(?:created|provisioned)|(?:it is |it's |it has been |being )?set)`;
/** It ends with the claim, so that no condition, exception or other object can follow. */
const CLAIM = new RegExp(`^(?:(?:${SINCE}), )?(.*?) ?\\b(${FIXED})(?: (?:${SINCE}))?\\)?$`, "i");
const MARKER = /^\W*((?:set on )?creat(?:e|ion)[- ]only)(?:[*\])]|\.?$)/i;
const REFUSAL = new RegExp(`^you (?:cannot|can not|can't) (?:change|modify|update) (.+?)(?: (?:${SINCE}))?$`, "i");

const CONDITION = /\b(if|unless|when|while|until|except|for|only|some|otherwise|whether|not)\b/i;
const TAKES_BACK = /\b(to (change|update|modify) (it|this)|can be (changed|updated|modified)|instead|is mutable)\b/i;
const SELF = /^(|it|this|(this|the) (field|value|property|attribute|setting|parameter|option|flag))$/;

/** Whether the spec says in words that no update changes a field which the update's schema has. */
export function saysImmutable({ name, create, update }: Field, owner: string): Inference<true> | undefined {
  if (!create || !update) return undefined;
  // An update that describes the field in words of its own knows better than the create.
  const { schema } = update.schema.description === undefined ? create : update;
  const words = claimIn(schema, wordsOf(name), owner);
  // What is fixed "once set" can still be set on an object that lacks it.
  const canStillBeSet = !create.required && /\b(once|after) [\w' ]*\bset\b/i.test(words ?? "");
  return words === undefined || canStillBeSet
    ? undefined
    : { rule: "described-immutable", value: true, ...quoting(words, schema) };
}

function claimIn(schema: Schema, name: string, owner: string): string | undefined {
  const sentences = sentencesOf(schema);
  if (sentences.some((one) => TAKES_BACK.test(one))) return undefined;
  // A list that is "create-only" tends to have calls that add to it and remove from it.
  const marker = kindOf(schema) === "list" ? undefined : sentences.map((one) => MARKER.exec(one)?.[1]).find(Boolean);
  if (marker) return marker;
  const isSelf = (subject: string) => {
    const words = subject.toLowerCase();
    const noun = wordsOf(words.replace(/^(the|this|an?) /, "").replace(/'s\b/, ""));
    return SELF.test(words) || noun === name || noun === `${owner.split("_").at(-1)}_${name}`;
  };
  return sentences.find((sentence) => {
    if (sentence.length > 300) return false;
    const text = sentence.replace(/[*`]|\.$/g, "").replace(/^(note|warning|important): /i, "");
    const subject = (CLAIM.exec(text) ?? REFUSAL.exec(text))?.[1];
    if (subject === undefined || CONDITION.test(subject)) return false;
    // In "It must be unique and cannot be changed", the first clause has the subject.
    const shared = /^(.*?) ?\b(?:must|is|should)\b.* and$/i.exec(subject)?.[1];
    return isSelf(shared ?? subject) || (sentence === sentences[0] && subject.endsWith("("));
  });
}
