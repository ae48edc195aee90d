import type { Schema } from "../../load/spec.js";
import { memoize, memoizeWeakly } from "../../shared/memoize.js";
import { NOT_SECRET, PASSWORD_NAME, SECRET_NAME } from "../../vocabulary/secrets.js";
import { elementOf, kindOf, someFieldIn } from "../schemas/shape.js";
import { wordsOf } from "../spelling.js";

const PASSWORD_PLACE =
  /:\/\/[^\s:/@"]*:([^\s/"]+)@|(?:^|[\s;?&])(?:password|pwd|accountkey|sharedaccesskey) ?= ?([^\s;&]+)/i;
const DATABASE_ADDRESS = /(^|_)(database|db|jdbc|odbc|postgres(ql)?|mysql|mongo(db)?|redis|amqp)_ur[il]s?$/;
const SAYS_CONNECTION =
  /^(?:(?!(?:for|in|of|from|to|with|whether|if|when)\b)[\w'-]+ ){0,4}connection[ -](string|uri)s?\b/i;
const SAYS_WITH_PASSWORD =
  /\b(includ\w+|with|contain\w*|embed\w*) (the |its |a )?(embedded |user ?name and )?(password|credentials)\b/i;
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
  if (isSecretName(words) || isConnectionString(words, description, text)) return true;
  if (PAYLOAD.test(words) && !/\bpublic\b/i.test(description)) {
    const ofSecret = /(^|_)(secret|password|credential|token|api_key)s?$/.test(owner);
    // The key of a secret is its name, but that of an API key or a token is the secret itself.
    if (ofSecret && (words !== "key" || !/secrets?$/.test(owner))) return true;
    if (/\b(secret|private key|password)\b/i.test(description) && !/\bname\b/i.test(description)) return true;
  }
  return schema.writeOnly && /(^|_)(key|pin|code|seed|salt|signature|auth)$/.test(words) && !NOT_SECRET.test(words);
}

/** A connection's URI usually spells out the password that stands beside it. */
export const isConnectionUri = (name: string): boolean => /^((private|public)_)?uri$/.test(wordsOf(name));

export const isPassword = (name: string): boolean => wordsOf(name) === "password";

export const isSecretName = memoize((name) => {
  const words = wordsOf(name);
  return SECRET_NAME.test(words) && (!NOT_SECRET.test(words) || PASSWORD_NAME.test(words));
});

function isConnectionString(words: string, description: string, { example }: Schema): boolean {
  if (DATABASE_ADDRESS.test(words) || SAYS_CONNECTION.test(description)) return true;
  if (typeof example === "string" && hasPassword(example)) return true;
  return /(^|_)ur[il]s?$/.test(words) && SAYS_WITH_PASSWORD.test(description);
}

/** In an example, even a placeholder shows that the real value has a password. */
const hasPassword = (example: string): boolean => PASSWORD_PLACE.test(example.slice(0, 2000));

/** A made-up value without the keys that a provider refuses in a map or a free-form value that is not sensitive. */
export function withoutSecretKeys(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withoutSecretKeys);
  if (typeof value !== "object" || value === null) return value;
  const entries = Object.entries(value);
  const namesSecret = entries.some(
    ([key, entry]) => /^(name|key)$/i.test(key) && typeof entry === "string" && isSecretName(entry),
  );
  const kept = entries.filter(([key]) => !isSecretName(key) && !(namesSecret && /^value$/i.test(key)));
  return Object.fromEntries(kept.map(([key, entry]) => [key, withoutSecretKeys(entry)]));
}

/** The free-form settings of a webhook are where its signing secret goes. */
export function isHookConfig(words: string, owner: string): boolean {
  return /^(config|configuration|settings|headers)$/.test(words) && /hook$/.test(owner);
}

/** Whether a secret lies anywhere inside a schema, so that a value held whole must be hidden whole. */
export const holdsSecret = memoizeWeakly((root: Schema) =>
  someFieldIn(root, (name, schema) => isSecret({ name, schema, owner: "", isInput: false })),
);
