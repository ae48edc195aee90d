// What to say of an attribute that the spec does not describe. The runtime's api/describe.go words the schema by the
// same rules, and its testdata/meanings.json holds both to them.
import type { Attribute } from "../../model/provider-model.js";
import { isTime } from "../../model/schemas/scalars.js";
import { inWords } from "../../model/spelling.js";

const STATE =
  /^(active|allowed|archived|disabled|enabled|hidden|locked|private|protected|public|required|verified|visible)$/;
const ORDER = /^(allow|disable|enable|enforce|exclude|hide|ignore|include|notify|require|send|show|skip|use|verify)_./;
const EVENT = /^((?:last_)?[a-z]+[^e_]ed)(_at|_on|_time|_date|_timestamp)?$/;
const NO_NOUN =
  /^(is|has|can|_.*)(_|$)|(^|_)(by|at|on|to|from|for|in|of|with|as|if|after|before|until|since|self|next|prev|first|last|ready|display|[a-z]+[^e_]ed)$/;

/** Names an attribute in the descriptions of its fields. */
export function asOwner({ name, elem }: Attribute): string {
  return elem ? `this entry of \`${name}\`` : `\`${name}\``;
}

/** `owner` is what the attribute belongs to, such as "the widget". `typeOf` writes the name of a resource. */
export function meaningOf(attribute: Attribute, owner: string, typeOf = (name: string) => `\`${name}\``): string {
  const { name, refers, elem, is, type } = attribute;
  if (refers) {
    return `The \`${refers.attribute}\` of ${elem ? "each" : "the"} ${typeOf(refers.resource)} that ${owner} refers to.`;
  }
  if (is.has("Variant")) return `The \`${name}\` form of ${owner}.`;
  if (is.has("Parent")) return `The ${inWords(name)} under which ${owner} is found.`;
  if (type === "Bool") return flag(name, owner);
  const event = isTime(attribute) && EVENT.exec(name)?.[1];
  if (event) return `When ${owner} was ${inWords(event)}.`;
  if (NO_NOUN.test(name)) return `The \`${name}\` value of ${owner}.`;
  // The owner is not named twice.
  const [, first, rest] = /^([^_]*)_(.+)/.exec(name) ?? [];
  return `The ${inWords(rest && owner.endsWith(` ${first}`) ? rest : name)} of ${owner}.`;
}

function flag(name: string, owner: string): string {
  if (STATE.test(name)) return `Whether ${owner} is ${name}.`;
  if (/^(is|has|can)_/.test(name)) return `Whether ${owner} ${inWords(name)}.`;
  if (ORDER.test(name)) return `Whether to ${inWords(name)}.`;
  const [, what, state] = /^(.+)_(allowed|disabled|enabled|required)$/.exec(name) ?? [];
  if (what) return `Whether ${inWords(what)} ${/[^su]s$/.test(what) ? "are" : "is"} ${state} for ${owner}.`;
  return `The \`${name}\` flag of ${owner}.`;
}
