// Which of the provider's credentials each operation takes.

import type { Operation, SecurityScheme, Spec } from "../../load/spec.js";
import { freeName } from "../../shared/free-name.js";
import { memoizeWeakly } from "../../shared/memoize.js";
import type { Scheme } from "../provider-model.js";
import { wordsOf } from "../spelling.js";
import { httpToken, isAddition, keyToken, placeOf } from "./auth.js";
import { foundServers, isAbroad } from "./servers.js";

/** The name by which a route takes a scheme. */
export const nameOf = (scheme: Scheme): string =>
  scheme.kind === "Token" ? scheme.setting : scheme.kind.toLowerCase();

export const idsOf = ({ security }: Operation): string[] => [...new Set(security.flat())];

/** Whether any operation names a scheme. */
export const hasSecurity = memoizeWeakly(({ operations }: Spec) => operations.some((one) => idsOf(one).length > 0));

const AUTHORIZATION = "Header authorization";
const slotOf = (scheme: Scheme) => placeOf(scheme) || AUTHORIZATION;

function tokenOf(scheme: SecurityScheme): Scheme | undefined {
  if (scheme.type === "apiKey") return keyToken(scheme);
  return scheme.type === "http" && !/^(basic|digest)$/.test(scheme.scheme) ? httpToken(scheme) : undefined;
}

export interface Credentials {
  auth: Scheme[];
  /** From a scheme of the spec to the names of the credentials that meet it. */
  names: ReadonlyMap<string, string[]>;
}

/** Matches the spec's schemes with the provider's, and adds those that `used` needs. */
export function credentialsOf(
  spec: Spec,
  declared: readonly Scheme[],
  used: readonly Operation[],
  taken: ReadonlySet<string>,
): Credentials {
  const auth = [...declared];
  const at = (place: string) =>
    declared
      .filter((one) => placeOf(one) === place)
      .slice(0, 1)
      .map(nameOf);
  const names = new Map(
    spec.securitySchemes.map((scheme): [string, string[]] => {
      const token = tokenOf(scheme);
      if (token) return [scheme.id, at(placeOf(token))];
      if (scheme.type === "http") return [scheme.id, [scheme.scheme]];
      return [scheme.id, scheme.type === "mutualTLS" ? ["client_certificate"] : [...at(AUTHORIZATION), "oauth2"]];
    }),
  );

  const usedIds = new Set(used.flatMap(idsOf));
  for (const [scheme, main] of separateTokens(spec, declared)) {
    // Where only one of the two is used, it is the provider's token.
    if (!usedIds.has(scheme.id) || !main.some((id) => usedIds.has(id))) continue;
    const token = tokenOf(scheme) as Scheme & { kind: "Token" };
    const stem = wordsOf(scheme.id).replace(/(_?(bearer|auth\w*|api|access|token|key|scheme))+$/, "") || "second";
    const wishes = [stem, wordsOf(scheme.id)].map(
      (words) => `${words.replace(/^(\d)/, "scheme_$1")}_${token.setting === "token" ? "token" : "key"}`,
    );
    const setting = freeName(wishes, (name) => taken.has(name) || auth.some((one) => nameOf(one) === name));
    auth.push({ ...token, setting, doc: token.doc ?? `Secret for the calls that take the scheme ${scheme.id}` });
    names.set(scheme.id, [setting]);
  }

  const namesAt = (operations: readonly Operation[]) =>
    new Set(operations.flatMap(idsOf).flatMap((id) => names.get(id) ?? []));
  const anywhere = namesAt(spec.operations);
  const atHome = namesAt(spec.operations.filter(({ id }) => !isAbroad(spec, foundServers(spec).get(id)?.server)));
  const reachOf = (scheme: Scheme): Scheme["reach"] => {
    if (anywhere.size === 0) return undefined;
    if (scheme.kind === "Token" && isAddition(scheme.name)) return "Everywhere";
    if (anywhere.has(nameOf(scheme)))
      return atHome.has(nameOf(scheme)) || atHome.size === 0 ? undefined : "OnlyWhereTaken";
    return auth.some((one) => anywhere.has(nameOf(one)) && slotOf(one) === slotOf(scheme)) ? undefined : "Everywhere";
  };
  return { auth: auth.map((scheme) => ({ ...scheme, reach: reachOf(scheme) })), names };
}

/** The tokens that share a place with a more usual one, and that no operation takes in its stead. Each comes with the usual ids. */
function separateTokens(spec: Spec, declared: readonly Scheme[]): [SecurityScheme, string[]][] {
  const offers = spec.operations.map(idsOf);
  const slot = (scheme: SecurityScheme) => {
    const token = tokenOf(scheme);
    return token ? placeOf(token) : /^(oauth2|openIdConnect)$/.test(scheme.type) ? AUTHORIZATION : undefined;
  };
  const count = ({ id }: SecurityScheme) => offers.filter((ids) => ids.includes(id)).length;
  // The argument that is there already stays with a scheme that has its prefix.
  const prefixOf = (one: Scheme | undefined) => (one?.kind === "Token" ? one.prefix : "Bearer ");
  const fits = (scheme: SecurityScheme) =>
    Number(prefixOf(tokenOf(scheme)) === prefixOf(declared.find((one) => placeOf(one) === slot(scheme))));
  const ranked = spec.securitySchemes.filter(count).toSorted((a, b) => fits(b) - fits(a) || count(b) - count(a));
  return ranked.flatMap((scheme, rank): [SecurityScheme, string[]][] => {
    const main = ranked.slice(0, rank).flatMap((one) => (slot(one) === slot(scheme) ? one.id : []));
    const standsIn = offers.some((ids) => ids.includes(scheme.id) && main.some((id) => ids.includes(id)));
    return tokenOf(scheme) && main.length > 0 && !standsIn ? [[scheme, main]] : [];
  });
}

/** The scopes that let one token make all of these calls. Of alternatives, it takes the one that serves the most, and then the narrowest. */
export function scopesOf(spec: Spec, used: readonly Operation[], tokenUrl: string | undefined): string[] {
  const issuers = spec.securitySchemes.filter(({ type }) => type === "oauth2" || type === "openIdConnect");
  // Another issuer's scopes would get the token refused.
  const own = issuers.filter((one) => one.type !== "oauth2" || !one.tokenUrl || one.tokenUrl === tokenUrl);
  const waysOf = ({ scopes = [] }: Operation) =>
    scopes.flatMap((way) =>
      own.some(({ id }) => way.has(id)) ? [[...new Set(own.flatMap(({ id }) => way.get(id) ?? []))]] : [],
    );
  const chosen = new Set<string>();
  const isMet = (way: string[], more: string[] = []) => way.every((scope) => chosen.has(scope) || more.includes(scope));
  const served = (all: string[][][], way: string[]) => all.filter((ways) => ways.some((one) => isMet(one, way))).length;
  const everything = spec.operations.map(waysOf);
  const needs = used.map(waysOf).filter((ways) => ways.length > 0);
  for (const ways of needs.toSorted((a, b) => a.length - b.length)) {
    if (ways.some((way) => isMet(way))) continue;
    const [best = []] = ways.toSorted(
      (a, b) => served(needs, b) - served(needs, a) || served(everything, a) - served(everything, b),
    );
    for (const scope of best) chosen.add(scope);
  }
  return [...chosen].sort();
}
