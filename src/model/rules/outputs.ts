// Which fields the server alone sets, although a request has them, and which of its values move.
import type { Schema } from "../../load/spec.js";
import type { Inference } from "../../shared/decision.js";
import { memoize } from "../../shared/memoize.js";
import type { Attribute } from "../provider-model.js";
import type { Field } from "../schemas/fields.js";
import { kindOf, membersOf, type Side } from "../schemas/shape.js";
import { wordsOf } from "../spelling.js";
import { childrenOf } from "../tree.js";
import { byDescription, byName, type Evidence, proseOf, schemaOf } from "./evidence.js";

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

const SAYS_READ_ONLY = /^read[- ]?only\b|\b(read[- ]only|set by the server|assigned by the server)(\.|$)/i;
const SAYS_OWN_URL = /\b(endpoint|url|link) (for|of|to) this\b/i;
const SAYS_LOCK = /(optimistic|concurren|\block)\w*/i;

/** A field that the requests have only because they share their schema with the response. */
export function serverSet(field: Field, atRoot: boolean): Inference<true> | undefined {
  if (field.create?.required) return undefined;
  const signs = [field.create, field.update].flatMap((side) => (side ? [signOfServer(field, side, atRoot)] : []));
  const [sign] = signs;
  if (!sign || signs.includes(undefined)) return undefined;
  const evidence = `${sign.evidence}, and the request shares its schema with the response`;
  return { rule: "server-set", value: true, ...sign, evidence };
}

/** A nested id is left alone: that is how a reference to another object is written. */
function signOfServer({ name, read }: Field, { schema, unmarkedOwner }: Side, atRoot: boolean): Evidence | undefined {
  if (unmarkedOwner === undefined || unmarkedOwner !== read?.unmarkedOwner) return undefined;
  if (kindOf(schema) === "boolean") return undefined;
  const words = wordsOf(name);
  const said = byDescription(SAYS_READ_ONLY, schema);
  if (said) return said;
  if (CREATION.test(words)) return byName(name, "a record of the creation", schema);
  if (MODIFICATION.test(words)) return byName(name, "a record of the last change", schema);
  if (!atRoot) return undefined;
  if (words === "url") return byDescription(SAYS_OWN_URL, schema);
  if (OWN_ID.test(words)) return byName(name, "the object's own id", schema);
  if (SELF.test(words)) return byName(name, "the object's own URL", schema);
  return /^(\w+_)?serial$/.test(words) && isCounter(schema) ? byName(name, "a count of changes", schema) : undefined;
}

/** A read-only field that can be set after all. Who made or last changed the object is a reference that nobody sets. */
export function referenceKey(
  { name, create, update }: Field,
  holder: string | undefined,
): Inference<boolean> | undefined {
  const side = create ?? update;
  if (!side) return undefined;
  const found = { rule: "reference-key", confidence: "likely", pointer: side.schema.pointer } as const;
  const isRecord = CREATION.test(wordsOf(name)) || MODIFICATION.test(wordsOf(name));
  if (isRecord && !side.required && membersOf(side.schema).get("id")?.isReferenceKey)
    return {
      ...found,
      value: true,
      evidence: `its id is readOnly, and "${name}" suggests a record that the server keeps`,
    };
  if (!side.isReferenceKey) return undefined;
  if (holder === undefined) return { ...found, value: true, evidence: "the spec marks it readOnly" };
  const evidence = `although it is readOnly, "${holder}" requires it and has nothing else to name an object by`;
  return { ...found, value: false, evidence };
}

/** The version by which an update is checked against concurrent ones. It is an output, and it moves. */
export function lockToken({ name, create, update, read }: Field): Inference<true> | undefined {
  if (!read || create?.required) return undefined;
  const { schema } = read;
  const words = wordsOf(name);
  const found = { rule: "lock-token", value: true } as const;
  const named = () => ({ ...found, ...byName(name, "a version that guards against concurrent updates", schema) });
  if (LOCK_TOKEN.test(words)) return named();
  if (!/^(version|revision|(\w+_)?fingerprint)$/.test(words)) return undefined;
  if (/\b(format|schema|protocol)\b/i.test(proseOf(schema).slice(0, 100))) return undefined;
  const said = byDescription(SAYS_LOCK, schema) ?? byDescription(SAYS_LOCK, update?.schema);
  if (said) return { ...found, ...said, evidence: `it is called "${name}", and ${said.evidence}` };
  // A version that the user chooses at create, such as an engine's, is an ordinary input.
  const chosen = create !== undefined && create.unmarkedOwner !== read.unmarkedOwner;
  return !chosen && (words === "fingerprint" ? !create : isCounter(schema)) ? named() : undefined;
}

/** An optional object in which nothing can be set. */
export function holdsOnlyOutputs(attribute: Attribute): Inference<true> | undefined {
  if (!attribute.is.has("Optional")) return undefined;
  const fields = childrenOf(attribute);
  if (fields.length === 0 || !fields.every(({ is }) => is.has("Output") && !is.has("Echoed"))) return undefined;
  const evidence = "the server alone sets every field inside it";
  return { rule: "only-outputs", value: true, confidence: "likely", evidence, pointer: schemaOf(attribute)?.pointer };
}

/** An output that moves with every update. */
export function volatileOutput(name: string, schema: Schema): Inference<true> | undefined {
  const what = movingValueIn(name);
  if (!what || kindOf(schema) === "boolean") return undefined;
  return { rule: "moving-output", value: true, ...byName(name, what, schema) };
}

const MOVING = [
  [MODIFICATION, "a record of the last change"],
  [LOCK_TOKEN, "a version of the object"],
  [COUNTER, "a count of changes"],
  [STATUS, "a status, which an update may change"],
] as const;

const movingValueIn = memoize((name) => MOVING.find(([sign]) => sign.test(wordsOf(name)))?.[1] ?? "");

function isCounter(schema: Schema): boolean {
  return kindOf(schema) === "integer";
}
