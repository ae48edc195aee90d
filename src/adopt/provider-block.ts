// The settings that give the provider block its old arguments.
import type { Config } from "../config/config-schema.js";
import type { Attribute, ProviderModel } from "../model/provider-model.js";
import { isValidName } from "../model/spelling.js";
import type { Setting } from "../shared/question.js";
import { localSettings } from "./face.js";
import type { Gap } from "./gaps.js";
import { subjectOf } from "./names.js";
import type { OldAttribute, OldProvider } from "./old-provider.js";

/** What providers call the arguments that every generated one has, the usual name first. */
const COUNTERPARTS: [ours: string, type: string, theirs: RegExp][] = [
  ["endpoint", "string", /^((api|base|server)_)?(endpoint|url|uri|host|hostname|address)(_override)?$|^server$/],
  ["headers", "map", /^((http|custom|extra|additional)_)?headers$/],
  ["ca_certificate", "string", /^((cluster|root|tls)_)?ca_cert(ificate)?(_pem)?$/],
  ["client_certificate", "string", /^(tls_)?client_cert(ificate)?(_pem)?$/],
  ["client_key", "string", /^(tls_)?client_(private_)?key(_pem)?$/],
  ["insecure", "bool", /^(allow_)?insecure(_https)?$|^(tls_)?(insecure_)?skip_(tls_)?verify$/],
  ["max_retries", "number", /^(max_)?retries$|^retry_max$/],
  ["requests_per_second", "number", /^(requests_per_second|rps)$/],
];
const CREDENTIALS: Record<string, RegExp> = {
  token: /^((api|access|auth|bearer)_)?token$|^api_?key$/,
  api_key: /^api_?key$|^((api|access|auth)_)?token$/,
  username: /^user(_?name)?$/,
};

/** From each old argument that has a counterpart, to that one's own name. `shared` are among ours. */
export function pairArguments(old: OldProvider, model: ProviderModel, shared: readonly string[]): Map<string, string> {
  const kinds = new Set(model.auth.map(({ kind }) => kind));
  const named = [
    ...model.auth.flatMap((one) => (one.kind === "Token" ? one.setting : [])),
    ...(kinds.has("Basic") || kinds.has("Digest") || kinds.has("OAuth2") ? ["username", "password"] : []),
    ...(kinds.has("OAuth2") ? ["client_id", "client_secret"] : []),
    ...model.servers.map(({ setting }) => setting),
    ...model.variables.map(({ name }) => name),
    ...shared,
  ];
  const ours = [...COUNTERPARTS, ...named.map((name) => [name, "string", CREDENTIALS[name]] as const)];
  const pairs = new Map<string, string>();
  const rules = [
    ({ name }: OldAttribute, own: string) => name === own,
    ({ name }: OldAttribute, own: string, theirs?: RegExp) => theirs?.test(name) ?? isAlike(name, own),
  ];
  for (const rule of rules) {
    for (const [own, type, theirs] of ours.filter(([own]) => ![...pairs.values()].includes(own))) {
      const [found, rival] = old.arguments.filter(
        (one) => !pairs.has(one.name) && one.type[0] === type && rule(one, own, theirs),
      );
      if (found && !rival) pairs.set(found.name, own);
    }
  }
  return pairs;
}

const isAlike = (one: string, other: string) => subjectOf(one) === subjectOf(other);

/** The parents that old configurations give once in the provider block, and so lack in their resources. */
export function sharedParameters(old: OldProvider, lacking: readonly Attribute[]): string[] {
  const isInBlock = ({ name }: Attribute) =>
    old.arguments.some((one) => one.type[0] === "string" && isAlike(one.name, name));
  return [...new Set(lacking.filter((one) => one.is.has("Parent") && isInBlock(one)).map(({ name }) => name))].sort();
}

export function providerSettings(
  old: OldProvider,
  model: ProviderModel,
  added: readonly string[],
  { provider }: Config,
): Setting[] {
  const present = model.shared.map(({ name }) => name);
  // To state one is to state them all.
  const shared = added.length > 0 && !provider.shared ? [...present, ...added] : added;
  const stated = new Set([
    ...Object.entries(provider.arguments ?? {}).map(([own, { name }]) => name ?? own),
    ...Object.keys(provider.local_arguments ?? {}),
  ]);
  const open = old.arguments.filter(({ name }) => !stated.has(name));
  const pairs = pairArguments({ ...old, arguments: open }, model, [...present, ...added]);
  return [
    ...shared.map((name) => ({ path: ["provider", "shared", name], value: {} })),
    ...open.flatMap((one): Setting[] => {
      const own = pairs.get(one.name);
      if (own === undefined || provider.arguments?.[own]?.name)
        return localSettings(["provider", "local_arguments"], one, one.name);
      return own === one.name && own !== "insecure" ? [] : [{ path: ["provider", "arguments", own], value: one.name }];
    }),
  ];
}

/** The old arguments that the provider block only accepts, or lacks. */
export function argumentGaps(old: OldProvider, { provider }: Config): Gap[] {
  return old.arguments.flatMap(({ name: attribute, isWriteOnly }): Gap[] => {
    if (Object.hasOwn(provider.local_arguments ?? {}, attribute))
      return [{ attribute, kind: "unsent", says: "has no counterpart, so it is accepted and not used" }];
    return isValidName(attribute) && !isWriteOnly
      ? []
      : [{ attribute, kind: "missing", says: "is not in the provider block" }];
  });
}
