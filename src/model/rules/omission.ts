// Most APIs keep a hidden value that an update leaves out. These are the signs that one does not.

import type { ApiObject } from "../../discover/findings.js";
import type { Inference } from "../../shared/decision.js";
import type { Walk } from "../attributes/walk.js";
import type { Attribute } from "../provider-model.js";
import type { Field } from "../schemas/fields.js";
import { collapsed, spellingOf } from "../spelling.js";
import { quoting } from "./evidence.js";

const OMITTED =
  /\b(omit(s|ted|ting)?|omission|left out|leaving (it|this \w+) out|absent|missing|not (provided|specified|supplied|included|sent|set|given|present))\b/i;
const CLEARED = /\b(clear(s|ed)|remove[sd]|resets?|delete[sd]|unsets?|erase[sd]|wipe[sd])\b/i;
const KEPT =
  /\b(not|never|n't)( be)? (clear|remove|reset|delete|unset|erase|wipe)|\b(unchanged|kept|keeps?|retain|preserve|remains?)/i;
const ALWAYS_SENT =
  /\bmust be (re-?sent|sent|provided|supplied|included|specified)( again)? (on|in|with) (every|each) (update|request)\b/i;

const OF_ALL =
  /\b(fields|properties|attributes|values|settings|(any|every|each) (\w+ )?(field|property|attribute|value|setting))\b/i;

/** An input that every update must carry, because it requires it or would clear it. */
export function clearedIfOmitted(
  { configured }: Walk,
  { is }: Attribute,
  { name, create, update }: Field,
): Inference<true> | undefined {
  if (!update || is.has("SendEmpty")) return undefined;
  const object = configured.finding as Partial<ApiObject>;
  const { operation, request, mask } = object.update ?? object.creates?.[0] ?? {};
  // A patch carries only what changes, whatever the schema that it borrows from the create requires.
  // If the server does require it, its refusal has the value sent after all.
  const isPatch =
    mask || request?.content.encoding.endsWith("patch") || (operation?.method === "PATCH" && create?.required);
  if (update.required && !isPatch) {
    const { pointer } = update.schema;
    return { rule: "update-requires", value: true, confidence: "stated", evidence: "the update requires it", pointer };
  }
  const found = { rule: "described-omission", value: true } as const;
  const [own] = sayingSo(update.schema.description);
  if (own) return { ...found, ...quoting(own, update.schema) };
  // With no value to send the update fails, which a remark on all fields is worth only for a secret.
  const isAbout = (sentence: string) =>
    (is.has("Sensitive") && OF_ALL.test(sentence)) ||
    sentence
      .split(/[^\w-]+/)
      .map(spellingOf)
      .includes(spellingOf(name));
  const sentence = sayingSo(operation?.description).find(isAbout);
  if (!operation || !sentence) return undefined;
  const evidence = `the description of ${operation.id} says "${sentence.replace(/\.$/, "")}"`;
  return { ...found, confidence: "likely", evidence, pointer: operation.pointer };
}

/** The sentences which say that an omission clears, and not the opposite too. */
function sayingSo(description = ""): string[] {
  return collapsed(description.slice(0, 2000))
    .split(/[.;] /)
    .filter((one) => ALWAYS_SENT.test(one) || (OMITTED.test(one) && CLEARED.test(one) && !KEPT.test(one)));
}
