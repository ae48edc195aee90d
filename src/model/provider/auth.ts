import type { ProviderSettings } from "../../config/config-schema.js";
import type { Parameter, SecurityScheme, Spec } from "../../load/spec.js";
import { InputError } from "../../shared/errors.js";
import { freeName } from "../../shared/free-name.js";
import { summarise } from "../prose.js";
import type { Scheme } from "../provider-model.js";
import { locationOf } from "../resources/styles.js";
import { isSecretName } from "../rules/secrets.js";
import { terraformName, wordsOf } from "../spelling.js";

/** The provider block's own arguments, and the names that Terraform keeps there. */
export const PROVIDER_NAMES: ReadonlySet<string> = new Set([
  ...["endpoint", "headers", "token", "api_key", "username", "password", "token_file"],
  ...["client_id", "client_secret", "refresh_token", "token_url", "discovery_url", "scopes", "audience"],
  ...["refresh_url", "refresh_token_cache", "allowed_hosts"],
  ...["ca_certificate", "client_certificate", "client_key", "max_retries", "requests_per_second", "default_labels"],
  ...["alias", "version", "source", "count", "depends_on", "for_each", "lifecycle", "locals"],
]);

const BEARER: Scheme = { kind: "Token", setting: "token", in: "Header", name: "Authorization", prefix: "Bearer " };
const NO_CREDENTIAL = /sudo|impersonat|on.?behalf|act.?as\b|run.?as\b|(\b|_|t)otp|2fa|mfa|two.?factor|csrf|xsrf/i;
const CREDENTIAL = /(^|_)(api_?key|\w*token|key|secret|password|auth|authentication|authorization)$/;
const OTHER_KIND = /idempotency|page|next|continuation|sync|cursor|sort|partition|cache|public|csrf|xsrf|request/;
/** More than these is a catalogue to choose from, and asking for all of it gets a token refused. */
const MOST_DEFAULT_SCOPES = 1;

type ApiKey = Extract<SecurityScheme, { type: "apiKey" }>;

/** The ways to authenticate, the preferred one first. */
export function authOf(spec: Spec, settings: ProviderSettings, released?: ReadonlySet<string>): Scheme[] {
  if (settings.auth) return withSettings(settings.auth.map(statedScheme), released);
  const declared = declaredSchemes(spec);
  const withKeys = (keys: Scheme[]) => {
    const spare = declared.filter((one) => isSpare(one) && !keys.some((key) => placeOf(key) === placeOf(one)));
    return withSettings([...declared.filter((one) => !isSpare(one)), ...keys, ...spare], released);
  };
  const keys = undeclaredKeys(spec, declared);
  // A release that has such a parameter as an attribute keeps it there.
  const unreleased = withKeys(keys).filter((one) => one.kind === "Token" && released?.has(one.setting) === false);
  return withKeys(keys.filter((key) => !unreleased.some((one) => placeOf(one) === placeOf(key))));
}

/** The credentials that most operations take beside the spec's schemes, which would else be a part of each import ID. */
function undeclaredKeys(spec: Spec, declared: readonly Scheme[]): Scheme[] {
  // Without a scheme, the login is a question.
  if (spec.securitySchemes.length === 0) return [];
  return credentialParameters(spec)
    .filter(({ name }) => isSecretName(name) && !NO_CREDENTIAL.test(name) && !/^authorization$/i.test(name))
    .map(
      ({ name, in: place, description }): Scheme => ({
        kind: "Token",
        setting: "api_key",
        in: locationOf(place),
        name,
        doc: summarise(description, 300),
      }),
    )
    .filter((key) => !declared.some((one) => placeOf(one) === placeOf(key) && !isSpare(one)));
}

/** Whether a key goes beside a credential, as a second factor or the user to act as does. */
export const isAddition = (name: string): boolean => NO_CREDENTIAL.test(name);

const isSpare = (scheme: Scheme) => scheme.kind === "Token" && scheme.isSpare;
export const placeOf = (scheme: Scheme) => (scheme.kind === "Token" ? `${scheme.in} ${scheme.name.toLowerCase()}` : "");

/** The parameters with a credential's name that most operations take. */
export function credentialParameters({ operations }: Spec): Parameter[] {
  const found = new Map<string, Parameter[]>();
  for (const one of operations.flatMap(({ parameters }) => parameters)) {
    if (one.in !== "header" && !(one.in === "query" && one.required)) continue;
    const id = `${one.in} ${one.name.toLowerCase()}`;
    if (!found.get(id)?.push(one)) found.set(id, [one]);
  }
  return [...found.values()]
    .flatMap((uses) => (uses.length > operations.length / 2 ? uses.slice(0, 1) : []))
    .filter(({ name }) => CREDENTIAL.test(wordsOf(name)) && !OTHER_KIND.test(wordsOf(name)));
}

/** Gives each key an argument of its own. */
function withSettings(schemes: Scheme[], released?: ReadonlySet<string>): Scheme[] {
  const taken = new Set<string>();
  return schemes.map((scheme) => {
    if (scheme.kind !== "Token") return scheme;
    const own = terraformName(scheme.name.replace(/^x-/i, ""));
    const isTaken = (name: string) => taken.has(name) || PROVIDER_NAMES.has(name);
    // A release with no api_key reads that variable as its token, which must not move into URLs.
    const isApiKey = /^(api_?)?key$/.test(own) && (released?.has("api_key") ?? true);
    const hasOwnName = taken.has(scheme.setting) || (scheme.isSpare && scheme.setting === "api_key" && !isApiKey);
    const placed = `${scheme.in.toLowerCase()}_${own}`;
    const wishes = scheme.isSpare && scheme.in === "Query" ? [placed] : [own, placed];
    const setting = hasOwnName ? freeName(wishes, isTaken, released) : scheme.setting;
    taken.add(setting);
    return { ...scheme, setting };
  });
}

function statedScheme(stated: NonNullable<ProviderSettings["auth"]>[number]): Scheme {
  if (stated.type === "bearer") return BEARER;
  if (stated.type === "basic") return { kind: "Basic" };
  if (stated.type === "digest") return { kind: "Digest" };
  if (stated.type === "oauth2") {
    return {
      kind: "OAuth2",
      tokenUrl: stated.token_url,
      refreshUrl: stated.refresh_url,
      discoveryUrl: stated.discovery_url,
      scopes: stated.scopes ?? [],
    };
  }
  const { name, prefix, setting = settingFor(stated.in, name) } = stated;
  if (PROVIDER_NAMES.has(setting) && setting !== "token" && setting !== "api_key") {
    throw new InputError(`provider.auth: the setting ${setting} has another meaning in a provider block.`);
  }
  return { kind: "Token", setting, in: locationOf(stated.in), name, prefix };
}

function settingFor(place: string, name: string): string {
  return place === "header" && name.toLowerCase() === "authorization" ? "token" : "api_key";
}

function declaredSchemes({ securitySchemes, operations }: Spec): Scheme[] {
  if (securitySchemes.length === 0) return [BEARER, { kind: "Basic" }];
  const http = securitySchemes.flatMap((scheme) => (scheme.type === "http" ? [scheme] : []));
  const allKeys = securitySchemes.flatMap((one) => (one.type === "apiKey" ? [one] : []));
  const keys = allKeys.filter(({ name }) => !NO_CREDENTIAL.test(name));
  const inHeader = keys.some((key) => key.in === "header") || http.some(({ scheme }) => /^bearer$/i.test(scheme));
  // A key in a URL ends up in logs, so it is preferred only where nothing else will do.
  const neededToo = (key: ApiKey) =>
    operations.some(({ security }) => security.length > 0 && security.every((ids) => ids.includes(key.id)));
  const usable = keys.filter((key) => key.in !== "query" || !inHeader || neededToo(key));

  const oauth = securitySchemes.flatMap((scheme): Scheme[] => {
    if (scheme.type === "openIdConnect") return [{ kind: "OAuth2", discoveryUrl: scheme.discoveryUrl, scopes: [] }];
    if (scheme.type !== "oauth2") return [];
    const scopes = scheme.scopes.length <= MOST_DEFAULT_SCOPES ? scheme.scopes : [];
    return [{ kind: "OAuth2", tokenUrl: scheme.tokenUrl, refreshUrl: scheme.refreshUrl, scopes }];
  });
  const tokens = [
    ...http.filter(({ scheme }) => !/^(basic|digest)$/i.test(scheme)).map(httpToken),
    ...usable.toSorted((a, b) => Number(a.in !== "header") - Number(b.in !== "header")).map(keyToken),
    ...(oauth.length > 0 ? [BEARER] : []),
  ];
  const others = allKeys.filter((key) => !usable.includes(key)).map(keyToken);
  // token_file stands for the first token, which has to be a credential.
  const spare = [...(tokens.length === 0 && others.length > 0 ? [BEARER] : []), ...others];
  const isFirst = (token: Scheme) => [...tokens, ...spare].find((other) => placeOf(other) === placeOf(token)) === token;
  return [
    ...new Set(tokens.filter(isFirst)),
    ...(http.some(({ scheme }) => /^basic$/i.test(scheme)) ? [{ kind: "Basic" } as const] : []),
    ...(http.some(({ scheme }) => /^digest$/i.test(scheme)) ? [{ kind: "Digest" } as const] : []),
    ...[oauth.find((one) => one.kind === "OAuth2" && (one.tokenUrl ?? one.discoveryUrl)) ?? oauth[0]].flatMap(
      (one) => one ?? [],
    ),
    ...spare.filter(isFirst).map((token) => ({ ...token, isSpare: true })),
  ];
}

export function httpToken({ scheme }: { scheme: string }): Scheme {
  return { ...BEARER, prefix: `${scheme.charAt(0).toUpperCase()}${scheme.slice(1)} ` } as Scheme;
}

export function keyToken({ in: place, name, description }: ApiKey): Scheme {
  const setting = settingFor(place, name);
  const prefix = setting === "token" ? statedPrefix(description ?? "") : undefined;
  // A description of the prefix would have users add it a second time.
  const doc = prefix ? undefined : summarise(description, 300);
  return { kind: "Token", setting, in: locationOf(place), name, prefix, doc };
}

/** The text that a description says must stand before the key. */
function statedPrefix(description: string): string | undefined {
  const example = /(?:authorization:\s*|["'`])([a-z][\w-]* (?:\w+=)?)(?:[<{[$]|your|x{3}|\.{3}|["'`])/i.exec(
    description,
  );
  if (example?.[1]) return example[1];
  const word =
    /\b(?:prefix(?:ed)?|prepend(?:ed)?|preceded|start(?:s|ing)?)\b[^.]{0,40}?["'`]([a-z][\w-]*) ?["'`]/i.exec(
      description,
    )?.[1] ??
    /["'`]([a-z][\w-]*) ?["'`] (?:prefix|followed by)/i.exec(description)?.[1] ??
    /\b(Bearer)\b/i.exec(description)?.[1]?.replace(/^b/, "B");
  return word && `${word} `;
}
