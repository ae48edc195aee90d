import type { Schema } from "../../load/spec.js";
import type { Inference } from "../../shared/decision.js";
import { memoize, memoizeWeakly } from "../../shared/memoize.js";
import {
  ABOUT_SECRET,
  CREDENTIAL,
  NOT_SECRET,
  PASSWORD_NAME,
  SECRET_FIELD,
  SECRET_MARKS,
  SECRET_NAME,
} from "../../vocabulary/secrets.js";
import type { Attribute } from "../provider-model.js";
import type { Field } from "../schemas/fields.js";
import { elementOf, enumOf, findInFields, kindOf } from "../schemas/shape.js";
import { wordsOf } from "../spelling.js";
import { apiNameOf, byDescription, byName, type Evidence, schemaOf, wordsIn } from "./evidence.js";
import { saysSecret } from "./secret-prose.js";

const PASSWORD_PLACE =
  /:\/\/[^\s:/@"]*:([^\s/"]+)@|(?:^|[\s;?&])(?:password|pwd|accountkey|sharedaccesskey) ?= ?([^\s;&]+)/i;
const DATABASE_ADDRESS = /(^|_)(database|db|jdbc|odbc|postgres(ql)?|mysql|mongo(db)?|redis|amqp)_ur[il]s?$/;
const SAYS_CONNECTION =
  /^(?:(?!(?:for|in|of|from|to|with|whether|if|when)\b)[\w'-]+ ){0,4}connection[ -](string|uri)s?\b/i;
const SAYS_WITH_PASSWORD =
  /\b(includ\w+|with|contain\w*|embed\w*) (the |its |a )?(embedded |user ?name and )?(password|credentials)\b/i;
const SAYS_SECRET = /\b(secrets?|passwords?|private key|credentials?|api keys?|(access|auth|bearer) tokens?)\b/i;
const PAYLOAD =
  /^(key|value|data|content|plaintext|(plaintext|plain|raw|full|clear)_(value|key|text)|hashed_\w*value)$/;
const DIGEST = /^(sha\d*|hash)$/;
const SECRET_OWNER = /(^|_)(secret|password|credential|token|api_?key|key_auth)s?$/;
const PUBLIC_OWNER = /(^|_)(public|ssh|sshkey|gpg|pgp|deploy|signing|host|dnssec)(_|$)/;
const CHAT = /(^|_)(slack|discord|teams|msteams|mattermost|hipchat|chat)(_|$)/;
const OWN_HEADERS = /(^|_)(custom|additional|extra|auth)_headers$/;
const SECRET_SWITCH = /^(is_)?(secret|secured?|sensitive|masked|encrypted|protected)$/;

export interface Suspect {
  name: string;
  schema: Schema;
  /** The name of the resource, or of the attribute that encloses it. */
  owner: string;
  isInput: boolean;
  /** Set for an output that only the create returns. */
  isShownOnce?: boolean;
  /** The name of what encloses the owner. */
  outer?: string;
}

type Secret = Inference<true>;

const secret = (rule: string, evidence: Evidence | false | undefined): Secret | undefined =>
  evidence ? { rule, value: true, ...evidence } : undefined;

export function secretField(suspect: Suspect): Secret | undefined {
  const { name, schema } = suspect;
  const kind = kindOf(schema);
  const leaf = kind === "map" || kind === "list" ? elementOf(schema) : schema;
  if (leaf.format === "password") return passwordFormat(leaf);
  const mark = SECRET_MARKS.find((key) => schema.extensions[key] === true || leaf.extensions[key] === true);
  if (mark)
    return secret("marked-secret", { confidence: "stated", evidence: `it has ${mark}`, pointer: schema.pointer });
  const isBag = kind === "map" || kind === "free";
  const isText = ["string", "scalars"].includes(kindOf(leaf)) && !leaf.enum && !leaf.format?.startsWith("date");
  if (!isBag && !isText) return undefined;
  const words = wordsOf(name);
  if (isSecretName(name) || (SECRET_FIELD.test(words) && !NOT_SECRET.test(words)))
    return secret("secret-name", byName(name, "a secret", schema));
  if (isBag) return (suspect.isInput ? secretBag(suspect) : undefined) ?? dataOfSecret(suspect);
  return (
    connectionString(suspect, leaf) ??
    secretPayload(suspect) ??
    valueOfCredential(suspect) ??
    partOfSecret(suspect) ??
    writeOnlyKey(suspect) ??
    hookAddress(suspect) ??
    ownHeaders(suspect) ??
    describedSecret(suspect)
  );
}

function describedSecret({ name, schema }: Suspect): Secret | undefined {
  if (schema.description === undefined) return undefined;
  const words = wordsOf(name);
  return secret("described-secret", !ABOUT_SECRET.test(words) && !NOT_SECRET.test(words) && saysSecret(schema));
}

const mayBeValue = (words: string) => /key|auth|secret|token|code|value|sign/.test(words) && !ABOUT_SECRET.test(words);

/** What the server makes up for a key or a token is the credential itself, whatever it is called. */
function valueOfCredential({ name, schema, owner, isInput, isShownOnce }: Suspect): Secret | undefined {
  const isCredential = CREDENTIAL.test(owner) || /(^|_)(api_?key|(token|credential)s$)/.test(owner);
  if (isInput || !isCredential || PUBLIC_OWNER.test(owner)) return undefined;
  const words = wordsOf(name);
  if (NOT_SECRET.test(words) || /\b(public|ssh|identif\w+|name)\b/i.test(schema.description ?? "")) return undefined;
  const isValue = PAYLOAD.test(words) || (DIGEST.test(words) && /tokens?$/.test(owner));
  // The key of a secret is its name.
  if (isValue ? words === "key" && /secret$/.test(owner) : !isShownOnce || !mayBeValue(words)) return undefined;
  const what = isValue ? `it is the "${name}" that the server gives` : "only the create returns it for";
  const evidence = `${what} "${owner}", whose name suggests a credential`;
  return secret("value-of-secret", { confidence: "guess", evidence, pointer: schema.pointer });
}

/** A secret that is spelled out as an object has its value in a field with a plain name. */
function partOfSecret({ name, schema, owner, outer = "" }: Suspect): Secret | undefined {
  const words = wordsOf(name);
  const isPart =
    (/^(value|data|content|pem|raw|base64)$/.test(words) && isSecretName(owner) && !PUBLIC_OWNER.test(owner)) ||
    (words === "value" && /^auth(entication|orization)?(_scheme)?$/.test(owner)) ||
    (/^(value|salt)$/.test(words) && owner === "hash" && /password$/.test(outer)) ||
    (words === "answer" && /^(recovery|security|secret)_question$/.test(owner));
  const isPublic = /\bpublic\b/i.test(schema.description ?? "");
  return secret("value-of-secret", isPart && !isPublic && byName(name, `the secret in "${owner}"`, schema));
}

/** Whoever has the address of an incoming webhook can post to it. A webhook's settings are hidden whole when they are a map. */
function hookAddress({ name, schema, owner, outer = "", isInput }: Suspect): Secret | undefined {
  const words = wordsOf(name);
  const isOfChat = /^((web)?hook|ur[il])$/.test(words) && isInput && CHAT.test(owner);
  const isAddress = /(^|_)(webhook|(slack|discord|teams)_hook)_ur[il]$/.test(words) || isOfChat;
  // The settings may be a resource of their own, such as `hook_config`.
  const [, hook = "", last = ""] = /^(.*)_([^_]+)$/.exec(owner) ?? [];
  const isInConfig = words === "url" && isInput && (isHookConfig(owner, outer) || isHookConfig(last, hook));
  return secret(
    "hook-address",
    (isAddress || isInConfig) && byName(name, "a webhook's address, with its token", schema),
  );
}

/** Headers that are added to a request are how it logs in. A map of them has `secret_values` for that. */
function ownHeaders({ name, schema, owner }: Suspect): Secret | undefined {
  const words = wordsOf(name);
  const holdsValues =
    words === "value" ? OWN_HEADERS.test(owner) : OWN_HEADERS.test(words) && kindOf(schema) === "string";
  return secret("own-headers", holdsValues && byName(name, "headers that may carry a credential", schema));
}

/** A value that a sibling can declare a secret, as that of a variable. Terraform cannot hide it only then. */
export function switchableSecret(attribute: Attribute, siblings: readonly Field[]): Secret | undefined {
  if (wordsIn(attribute) !== "value" || attribute.type !== "String") return undefined;
  const declaring = siblings.find(({ name, create, update, read }) => {
    const schema = (create ?? update ?? read)?.schema;
    if (schema && kindOf(schema) === "boolean") return SECRET_SWITCH.test(wordsOf(name));
    const kinds = schema && /(^|_)(type|kind)$/.test(wordsOf(name)) ? enumOf(schema) : undefined;
    return kinds?.some((kind) => /^(secret|secure|sensitive|encrypted)(_?(text|string))?$/i.test(String(kind)));
  });
  const evidence = `the "${declaring?.name}" beside it can declare it a secret`;
  return secret(
    "switchable-secret",
    declaring && { confidence: "likely", evidence, pointer: schemaOf(attribute)?.pointer },
  );
}

export function passwordFormat({ pointer }: Schema): Secret {
  return { rule: "password-format", value: true, confidence: "stated", evidence: 'its format is "password"', pointer };
}

/** A map or a free-form input that is there to hold secrets. */
function secretBag({ name, schema, owner }: Suspect): Secret | undefined {
  const isOfHook = isHookConfig(wordsOf(name), owner);
  return (
    secret("described-secret", byDescription(SAYS_SECRET, schema, schema.description ?? "")) ??
    secret("hook-config", isOfHook && byName(name, "the place of a webhook's signing secret", schema))
  );
}

function dataOfSecret({ name, schema, owner }: Suspect): Secret | undefined {
  const isData = /^(((string|binary)_)?data|value)$/.test(wordsOf(name)) && /(^|_)secrets?$/.test(owner);
  return secret("value-of-secret", isData && byName(name, `the content of "${owner}"`, schema));
}

function connectionString({ name, schema }: Suspect, { example, pointer }: Schema): Secret | undefined {
  const [words, description] = [wordsOf(name), schema.description ?? ""];
  // In an example, even a placeholder shows that the real value has a password.
  const isShown = typeof example === "string" && PASSWORD_PLACE.test(example.slice(0, 2000));
  return secret(
    "connection-string",
    byDescription(SAYS_CONNECTION, schema, description) ||
      (isShown && { confidence: "likely", evidence: "its example has a password in it", pointer }) ||
      (/(^|_)ur[il]s?$/.test(words) && byDescription(SAYS_WITH_PASSWORD, schema, description)) ||
      (DATABASE_ADDRESS.test(words) && byName(name, "a connection string, with its password", schema)),
  );
}

/** A field such as `value`, whose name says nothing of what it holds. */
function secretPayload({ name, schema, owner }: Suspect): Secret | undefined {
  const [words, description] = [wordsOf(name), schema.description ?? ""];
  if (!PAYLOAD.test(words) || /\bpublic\b/i.test(description)) return undefined;
  // "The key of the secret to select" says which entry is meant.
  const isName =
    /\bname\b/i.test(description) || (words === "key" && /\bkey (of|in|within) (the|a) secret\b/i.test(description));
  const said = !isName && byDescription(/\b(secret|private key|password)\b/i, schema, description);
  if (said) return secret("described-secret", said);
  const ofSecret = SECRET_OWNER.test(owner);
  // The key of a secret is its name, but that of an API key or a token is the secret itself.
  if (!ofSecret || (words === "key" && /secrets?$/.test(owner))) return undefined;
  const evidence = `it is the "${name}" of "${owner}", whose name suggests a secret`;
  return secret("value-of-secret", { confidence: "guess", evidence, pointer: schema.pointer });
}

function writeOnlyKey({ name, schema }: Suspect): Secret | undefined {
  const words = wordsOf(name);
  if (!schema.writeOnly || !/(^|_)(key|pin|code|seed|salt|signature|auth)$/.test(words) || NOT_SECRET.test(words)) {
    return undefined;
  }
  const evidence = `it is writeOnly, and is called "${name}"`;
  return secret("write-only-key", { confidence: "likely", evidence, pointer: schema.pointer });
}

/** A connection's URI usually spells out the password that stands beside it. */
export function uriBesidePassword(attribute: Attribute, siblings: readonly { name: string }[]): Secret | undefined {
  const isUri = /^((private|public)_)?uri$/.test(wordsIn(attribute));
  const password = isUri && siblings.find(({ name }) => wordsOf(name) === "password");
  return password ? besidePassword(attribute, password.name) : undefined;
}

export function besidePassword(address: Attribute, password: string): Secret {
  const what = `a URL that contains the "${password}" beside it`;
  return { rule: "address-with-password", value: true, ...byName(apiNameOf(address), what, schemaOf(address)) };
}

export const isSecretName = memoize((name) => {
  const words = wordsOf(name);
  return SECRET_NAME.test(words) && (!NOT_SECRET.test(words) || PASSWORD_NAME.test(words));
});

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

/** A secret anywhere inside a schema, so that a value held whole must be hidden whole. */
export const secretInside = memoizeWeakly((root: Schema) =>
  findInFields(root, (name, schema): Secret | undefined => {
    const found = secretField({ name, schema, owner: "", isInput: false });
    const whole = `it is kept as one value, and "${name}" inside it is taken for a secret`;
    return found && { ...found, rule: "holds-secret", evidence: `${whole}: ${found.evidence}` };
  }),
);
