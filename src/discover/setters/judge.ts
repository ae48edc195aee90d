// Whether a call that takes an object's fields sets them. A rebuild takes an image and a refund an amount, and neither does.
import type { Operation } from "../../load/spec.js";
import { isPlural, setOf, startsWithVerb, stem, words } from "../../vocabulary/words.js";
import { answersWith, fieldNamed } from "../bodies/fields.js";
import { purposeOf } from "../purpose.js";
import { saysUpdate } from "../rules/updates.js";
import type { Subject } from "./counterparts.js";
import { isAbout, isSettingVerb, kindOf, nameOf, nounsIn } from "./names.js";
import type { Reading } from "./setter.js";

/** These erase data, make another object, or give the object away. */
const HARMS = setOf(`rebuild restore clone snapshot reset transfer reinstall reimage recreate reprovision redeploy wipe
  erase purge truncate format rollback revert recover rescue fork copy duplicate import export generate regenerate
  rotate create convert promote failover merge split delete destroy terminate`);
/** These do something with the values, and store none. */
const ACTS = setOf(`refund capture pay charge void purchase buy book reserve order confirm apply review send resend
  invite share reply test verify check search cancel close add append remove`);
const CHECKS = /^(validate|evaluate|estimate|preview|simulate)/;
const ERASES =
  /\b(eras(e|es|ed)|wip(e|es|ed)|destroy(s|ed)?|(delet|remov|overwrit)(e|es|ing) (all|every)|data (loss|(\w+ ){0,4}(is|be) (\w+ )?(lost|deleted|removed))|los(e|es|ing) (all|\w+ data)|re-?install(s|ed)?|creates? an? (new|copy))\b/i;
const DENIES = /\b(no|not|never|without|nor)\b|n't/i;
/** What an object is made from. To change it is to make the object again. */
const ORIGIN = /(^|_)(image|os|operating_system|snapshot|template|blueprint|source|backup)(_(id|uuid|slug|name|ref))?$/;

const GENERAL = setOf("setting settings config configuration detail details info properties options action root");
const OTHERS = setOf("owner user member contact admin parent password email");

const isPassword = (fields: readonly string[]) => fields.every((one) => kindOf(one) === "password");

export interface Verdict {
  is: "sure" | "doubtful" | "no";
  why: string;
}

const no = (why: string): Verdict => ({ is: "no", why });

/** Why no field can make an update of this call, if that is so. To reset a password to a given one is to set it. */
export function whyHarmful(operation: Operation, { rpc }: Subject, reading?: Reading): string | undefined {
  const name = nameOf(operation, rpc?.create);
  const [said = ""] = words(purposeOf(operation));
  const setsPassword = reading && isPassword(reading.changes.map(({ own }) => own.name));
  // After a verb such as `enable` or `change`, or before `policy`, such a word names a setting.
  const isSetting =
    isSettingVerb(name[0] ?? "") ||
    /^(enable|disable)$/.test(name[0] ?? "") ||
    /^(policy|schedule|plan|settings?|config|retention|protection|window)$/.test(name.at(-1) ?? "");
  const harm = [...name.filter((word) => !isSetting || word === "rescue"), said.replace(/s$/, "")].find(
    (word, at, all) =>
      HARMS.has(word) &&
      !(word === "reset" && setsPassword) &&
      !(at === all.length - 1 && word === "create" && saysUpdate(operation)),
  );
  return (
    harm && `the word "${harm}" suggests that it does more than change a field, such as erase data or create an object`
  );
}

export function judge(operation: Operation, reading: Reading, subject: Subject): Verdict {
  const verdict = byWords(operation, reading, subject);
  if (verdict.is === "no") return verdict;
  const origin = reading.changes.find(
    ({ own }) => ORIGIN.test(words(own.name).join("_")) && own.schema.type !== "boolean",
  );
  // To set a list is to remove what it had.
  const isList = reading.changes.every(({ own }) => own.schema.type === "array");
  const sentences = isList ? [] : (operation.description ?? "").split(/(?<=[.!])\s+|\n\n/);
  const warning = sentences.find((one) => ERASES.test(one) && !DENIES.test(one));
  const doubt =
    (warning && `its description says "${ERASES.exec(warning)?.[0]}"`) ??
    (origin && `the object is created from its "${origin.own.name}", so changing that may erase its data`) ??
    reading.changes.find(({ own }) => own.doubt)?.own.doubt;
  return doubt ? { is: "doubtful", why: doubt } : verdict;
}

function byWords(operation: Operation, { changes, unknown, pair, setter }: Reading, subject: Subject): Verdict {
  const fields = changes.map(({ own }) => own.name);
  const sure: Verdict = { is: "sure", why: `it sets ${fields.join(" and ")}` };
  if (pair) return sure;
  const name = nameOf(operation, subject.rpc?.create);
  const [first = "", last = ""] = [name[0], name.at(-1)];
  const purpose = words(purposeOf(operation));
  const said = (purpose[0] ?? "").replace(/s$/, "");
  const isIn = (some: readonly string[]) =>
    changes.some(({ own, place }) => isAbout(some, own.name) || isAbout(some, place?.at(-1) ?? ""));
  const isNamed = isIn(name);
  const leads = isSettingVerb(first) || (first === "reset" && isPassword(fields));
  const act = [first, last, said].find((word) => (ACTS.has(word) || CHECKS.test(word)) && !isIn([word]));
  if (act && !(leads && isNamed)) return no(`it is an action ("${act}"), and sets no field`);
  if (unknown.length > changes.length && !(leads && isNamed))
    return no(`most of what it takes, such as "${unknown[0]}", is not a field of the object`);

  const isPost = operation.method === "POST";
  const says = isSettingVerb(said) || saysUpdate(operation);
  const isShown = changes.every(({ own }) => !own.isInput || fieldNamed(subject.shown, own.name));
  const isInput = changes.every(({ own }) => own.isInput);
  const isSize = isShown && isInput && unknown.length === 0 && fields.every((one) => kindOf(one) === "size");
  if (
    isPost &&
    !leads &&
    !says &&
    (isPlural(last) || (answersWith(operation, "201") && !isSize && !isPassword(fields)))
  )
    return no("it is a POST that adds something");

  // `presence_status` is not `status`, and `PUT /owner {email}` takes the owner's address.
  const strangers = nounsIn(name).filter(
    (word) => !isIn([word]) && !GENERAL.has(word) && stem(word) !== stem(subject.noun),
  );
  // No path ties such a call to the object, so it may be about any other.
  if (subject.rpc && strangers.length > 0) return no(`its name says that it is about ${strangers.join(" ")}`);
  const isAboutOther =
    strangers.length > 0 && (isNamed ? !leads : changes.length === 1 && strangers.some((word) => OTHERS.has(word)));
  // Nothing would show that such a key only says what the call works on.
  const hasStrayKey = !isShown && fields.some((one) => /^u?u?id$/.test(words(one).at(-1) ?? "") && !isAbout(name, one));
  const isWhole = changes.length > 1 && unknown.length === 0;
  const signs = [
    leads && (isNamed || isWhole || nounsIn(name).length === 0),
    isNamed && (!isPost || says),
    isNamed && isInput && (isSettingVerb(last) ? isShown : !startsWithVerb(first) && (isShown || changes.length === 1)),
    says && (isPost ? isSettingVerb(said) && isIn(purpose) : isIn(purpose) || unknown.length === 0),
    isSize && !startsWithVerb(first),
  ];
  if (signs.some(Boolean) && !isAboutOther && !hasStrayKey) return sure;
  const why = `nothing says that it sets ${fields.join(" and ")}`;
  // A query has many namesakes of fields, which only pick or describe.
  return unknown.length === 0 && !setter.inQuery && ((isShown && isInput) || says) ? { is: "doubtful", why } : no(why);
}
