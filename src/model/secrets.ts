import type { Schema } from "../load/spec.js";
import { remembered, rememberedFor } from "../remembered.js";
import { elementOf, kindOf, someFieldIn } from "./shape.js";
import { wordsOf } from "./spelling.js";

/** Only the end of a name counts: token_url, secret_name and password_policy are about a secret, not one. */
const SECRET_NAME = new RegExp(
  `(^|_)(${[
    "(\\w*password|passwd|pwd|pass|passphrase|passcode|\\w*secret|\\w*token|credential|jwt|bearer|totp)s?",
    "(private|secret|api|access|auth|signing|encryption|license|master|shared|account|admin|client|app|application|integration|routing|service|write|primary|secondary|session|hmac|tls|ssl|cert|tsig)_?keys?",
    "authorization(_header)?",
    "connection_(string|ur[il])",
    "kube_?config",
    "dsn",
    "psk",
  ].join("|")})(_(value|data|text|string|hash|pem|json|base64|b64|plain|plaintext|v?\\d+))?$`,
);
const NOT_SECRET =
  /(^|_)(public|page|next|pagination|continuation|sync|idempotency|cancellation)_|(^|_)(total|max|input|output)_(\w+_)?tokens$/;
const SAYS_SECRET = /\b(secrets?|passwords?|private key|credentials?|api keys?|(access|auth|bearer) tokens?)\b/i;
const PAYLOAD = /^(key|value|data|content|plaintext|(encrypted|plaintext)_value)$/;

export interface Suspect {
  name: string;
  schema: Schema;
  /** The name of the resource, or of the attribute that encloses it. */
  owner: string;
  isInput: boolean;
}

export function isSecret({ name, schema, owner, isInput }: Suspect): boolean {
  const kind = kindOf(schema);
  const words = wordsOf(name);
  const description = schema.description ?? "";
  const leaf = kind === "map" || kind === "list" ? elementOf(schema) : schema;
  if (leaf.format === "password") return true;
  if (kind === "map" || kind === "free") {
    return isSecretName(words) || (isInput && (SAYS_SECRET.test(description) || isHookConfig(words, owner)));
  }
  const text = kind === "list" ? elementOf(schema) : schema;
  if (!["string", "scalars"].includes(kindOf(text)) || text.enum || text.format?.startsWith("date")) return false;
  if (isSecretName(words)) return true;
  if (dependsOnOwner(name) && !/\bpublic\b/i.test(description)) {
    const ofSecret = /(^|_)(secret|password|credential|token|api_key)s?$/.test(owner);
    // The key of a secret is its name, but that of an API key or a token is the secret itself.
    if (ofSecret && (words !== "key" || !/secrets?$/.test(owner))) return true;
    if (/\b(secret|private key|password)\b/i.test(description) && !/\bname\b/i.test(description)) return true;
  }
  return schema.writeOnly && /(^|_)(key|pin|code|seed|salt|signature|auth)$/.test(words) && !NOT_SECRET.test(words);
}

/** Whether it takes the owner to tell if a scalar of this name is a secret. */
export const dependsOnOwner = (name: string): boolean => PAYLOAD.test(wordsOf(name));

/** A connection's URI usually spells out the password that stands beside it. */
export const isConnectionUri = (name: string): boolean => /^((private|public)_)?uri$/.test(wordsOf(name));

export const isPassword = (name: string): boolean => wordsOf(name) === "password";

const isSecretName = remembered((words) => SECRET_NAME.test(words) && !NOT_SECRET.test(words));

/** The free-form settings of a webhook are where its signing secret goes. */
export function isHookConfig(words: string, owner: string): boolean {
  return /^(config|configuration|settings|headers)$/.test(words) && /hook$/.test(owner);
}

/** Whether a secret lies anywhere inside a schema, so that a value held whole must be hidden whole. */
export const holdsSecret = rememberedFor((root: Schema) =>
  someFieldIn(root, (name, schema) => isSecret({ name, schema, owner: "", isInput: false })),
);
