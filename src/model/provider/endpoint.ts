import type { ProviderSettings } from "../../config/config-schema.js";
import type { Server, Spec } from "../../load/spec.js";
import { freeName } from "../../shared/free-name.js";
import { memoizeWeakly } from "../../shared/memoize.js";
import { spelledOut } from "../../vocabulary/spelled-out.js";
import { summarise } from "../prose.js";
import type { ProviderModel, ProviderSetting } from "../provider-model.js";
import { terraformName } from "../spelling.js";

/** The default base URL and the settings that fill it in. `taken` holds the provider's other settings. */
export function endpointOf(
  spec: Spec,
  settings: ProviderSettings,
  taken: ReadonlySet<string>,
  released?: ReadonlySet<string>,
): Pick<ProviderModel, "endpoint" | "basePath" | "variables" | "trustedUrls"> {
  const server = homeServerOf(spec);
  const trustedUrls = trustedUrlsOf(settings);
  const url = tidyUrl(settings.endpoint ?? server?.url ?? "");
  if (!/^([a-z]+|\{[^{}]+\}):\/\/|^\{/i.test(url)) {
    return { basePath: url.replace(/^\.?\/?/, "/").replace(/^\/$/, "") || undefined, variables: [], trustedUrls };
  }

  const variables: ProviderSetting[] = [];
  for (const wire of new Set([...url.matchAll(/\{([^{}]+)\}/g)].map(([, name]) => name as string))) {
    const declared = server?.variables.find((variable) => variable.name === wire);
    const wanted = terraformName(wire);
    const isTaken = (name: string) => taken.has(name) || variables.some((variable) => variable.name === name);
    const wishes = [`server_${wanted}`, `server_${spelledOut(wire)}`];
    const name = freeName(taken.has(wanted) ? wishes : [wanted, ...wishes], isTaken, released);
    variables.push({
      name,
      wire,
      default: declared?.default,
      enum: declared?.enum,
      doc: summarise(declared?.description, 300),
    });
  }
  return { endpoint: url, variables, trustedUrls };
}

export const tidyUrl = (url: string): string => url.replace(/^\/\//, "https://").replace(/\/+$/, "");

/** The server that the endpoint stands for: the document's, or where it has none and every operation has its own, the most usual. */
export const homeServerOf = memoizeWeakly(({ servers, operations }: Spec): Server | undefined => {
  if (servers.some(({ url }) => tidyUrl(url) !== "") || operations.some((one) => !one.servers))
    return preferredServer(servers);
  const own = operations.flatMap((one) => preferredServer(one.servers ?? []) ?? []);
  const counts = new Map<string, number>();
  for (const { url } of own) counts.set(url, (counts.get(url) ?? 0) + 1);
  const most = Math.max(...counts.values());
  return own.find(({ url }) => counts.get(url) === most);
});

export function preferredServer(listed: readonly Server[]): Server | undefined {
  const servers = listed.map(withHttpsDefault);
  const [first] = servers;
  const plainly = servers.find(({ url }) => url.startsWith("https://"));
  if (plainly || !first || !isPlainHttp(defaultUrlOf(first))) return plainly ?? first;
  return servers.find((server) => /^(https:)?\/\//i.test(defaultUrlOf(server))) ?? first;
}

/** A variable that offers both schemes defaults to the one that may carry credentials. */
function withHttpsDefault(server: Server): Server {
  if (!isPlainHttp(defaultUrlOf(server))) return server;
  const variables = server.variables.map((variable) => {
    const secure = variable.default?.replace(/^http\b/, "https") ?? "";
    const isOffered = server.url.startsWith(`{${variable.name}}`) && variable.enum?.includes(secure);
    return isOffered ? { ...variable, default: secure } : variable;
  });
  return { ...server, variables };
}

export function defaultUrlOf({ url, variables }: Server): string {
  return url.replace(/\{([^{}]+)\}/g, (match, wire) => variables.find(({ name }) => name === wire)?.default ?? match);
}

function trustedUrlsOf({ endpoint, auth = [] }: ProviderSettings): string[] | undefined {
  const issuers = auth.flatMap((scheme) =>
    scheme.type === "oauth2" ? [scheme.token_url, scheme.refresh_url, scheme.discovery_url] : [],
  );
  const plain = [endpoint?.replace(/\/+$/, ""), ...issuers].filter((url): url is string => isPlainHttp(url));
  return plain.length > 0 ? plain : undefined;
}

/** Whether a URL is plain HTTP to another machine. */
export function isPlainHttp(url = ""): boolean {
  return /^http:\/\//i.test(url) && !/^http:\/\/(localhost|127(\.\d+){3}|\[::1\])(:[^/@]*)?(\/|$)/i.test(url);
}

/** The provider's arguments whose defaults get no credentials, so that a user who has some must set them. */
export function exposedDefaults({ endpoint, variables, auth, trustedUrls }: ProviderModel): string[] {
  const named = variables.map(({ wire, name, default: fallback }) => ({ name: wire ?? name, default: fallback }));
  const hostOf = (url = "") => url.split("/")[2]?.toLowerCase();
  const isExposed = (url = "") => !trustedUrls?.includes(url) && isPlainHttp(defaultUrlOf({ url, variables: named }));
  // An issuer on the endpoint's host follows the endpoint.
  const issuers = auth.flatMap((scheme) => {
    const url = scheme.kind === "OAuth2" ? (scheme.tokenUrl ?? scheme.discoveryUrl) : undefined;
    if (scheme.kind !== "OAuth2" || !isExposed(url) || hostOf(url) === hostOf(endpoint)) return [];
    return [scheme.tokenUrl ? "token_url" : "discovery_url"];
  });
  return [...(isExposed(endpoint) ? ["endpoint"] : []), ...new Set(issuers)];
}

/** The OAuth2 arguments whose defaults are on another host, so that a user who sets `endpoint` must set them too. */
export function foreignIssuers({ endpoint, auth }: ProviderModel): string[] {
  const hostOf = (url = "") => /^[^/]*\/\/([^/]*)/.exec(url)?.[1]?.toLowerCase();
  return auth.flatMap((scheme) => {
    if (scheme.kind !== "OAuth2") return [];
    const host = hostOf(scheme.tokenUrl ?? scheme.discoveryUrl);
    return host && host !== hostOf(endpoint) ? [scheme.tokenUrl ? "token_url" : "discovery_url"] : [];
  });
}
