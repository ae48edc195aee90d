// The servers that operations name for themselves, beside the one that `endpoint` stands for.

import type { ProviderSettings } from "../../config/config-schema.js";
import type { Operation, Server, Spec } from "../../load/spec.js";
import { freeName } from "../../shared/free-name.js";
import { memoizeWeakly } from "../../shared/memoize.js";
import { summarise } from "../prose.js";
import type { OtherServer, ProviderSetting } from "../provider-model.js";
import { terraformName, wordsOf } from "../spelling.js";
import { homeServerOf, preferredServer, tidyUrl } from "./endpoint.js";

/** A server of the spec, and the operations that go there. */
export interface FoundServer {
  server: Server;
  operations: Operation[];
  /** The document's servers on other hosts that these operations do not have, though they have the endpoint's. */
  lacks: Server[];
}

/** Works on templates too, which are no URLs. The host of a relative one is empty. */
export function partsOf(url: string): { host: string; path: string } {
  const [, host = "", path = url] = /^(?:[^/]*\/\/|(?=\{))([^/]*)(.*)/s.exec(url) ?? [];
  return { host: host.toLowerCase(), path: path.replace(/^\.?\/?/, "/").replace(/\/+$/, "") };
}

const placeOf = ({ url }: Server) => partsOf(tidyUrl(url));

/** Equal for two spellings of one server. */
function identityOf(server: Server): string {
  const { host, path } = placeOf(server);
  return JSON.stringify([
    host,
    path,
    server.variables.filter(({ name }) => server.url.includes(`{${name}}`)).map((one) => one.default),
  ]);
}

/** From each operation that does not go to the endpoint to its server. */
export const foundServers = memoizeWeakly((spec: Spec): ReadonlyMap<string, FoundServer> => {
  const home = homeServerOf(spec) ?? { url: "", variables: [] };
  const usual = placeOf(home);
  const isHome = (server: Server) => {
    const { host, path } = placeOf(server);
    return identityOf(server) === identityOf(home) || (host === "" && path === usual.path);
  };
  // Where most operations have a choice of regions, one that lists only the default is tied to it.
  const choices = new Map(
    [...new Set(spec.operations.map(({ servers = spec.servers }) => servers))]
      .flatMap((servers) => (servers.some(isHome) ? servers : []))
      .filter((server) => placeOf(server).host !== usual.host && placeOf(server).host !== "")
      .map((server) => [placeOf(server).host, server]),
  );
  const isChoice =
    spec.operations.filter(({ servers = spec.servers }) => servers.length > 1).length > spec.operations.length / 2;
  const byIdentity = new Map<string, FoundServer>();
  const found = new Map<string, FoundServer>();
  for (const operation of spec.operations) {
    const { servers } = operation;
    if (!servers) continue;
    const isTied = isChoice && choices.size > 0 && servers.every((one) => placeOf(one).host === usual.host);
    if (servers.some(isHome) && !isTied) continue;
    const server = servers.find(isHome) ?? (preferredServer(servers) as Server);
    const lacks = isHome(server) ? [...choices.values()] : [];
    const group = byIdentity.get(identityOf(server)) ?? { server, operations: [], lacks };
    byIdentity.set(identityOf(server), group);
    group.operations.push(operation);
    found.set(operation.id, group);
  }
  return found;
});

/** Whether a server is on another host than the spec's own. */
export function isAbroad(spec: Spec, server: Server | undefined): boolean {
  const host = server ? placeOf(server).host : "";
  return host !== "" && host !== partsOf(tidyUrl(homeServerOf(spec)?.url ?? "")).host;
}

const SAYS_NOTHING = /^(|api|www|com|org|net|io|v?\d+|localhost)$/;

/** The words that tell a server from the endpoint: its own name, a label of its host, its path, or what its operations are about. */
function wishesOf(spec: Spec, { server, operations, lacks }: FoundServer): string[] {
  const labelsOf = ({ url }: Server) =>
    partsOf(tidyUrl(url).replace(/\{[^{}]*\}/g, "x"))
      .host.replace(/:.*/, "")
      .split(".");
  const other = lacks[0] ?? homeServerOf(spec) ?? { url: "", variables: [] };
  const label = labelsOf(server)
    .slice(0, -1)
    .find((one) => one !== "x" && !SAYS_NOTHING.test(one) && !labelsOf(other).includes(one));
  const segment = placeOf(server)
    .path.split("/")
    .findLast((one) => !one.includes("{") && !/^(|api)$/.test(one) && !placeOf(other).path.split("/").includes(one));
  const topic = operations[0]?.path.split("/").find((one) => !one.includes("{") && !SAYS_NOTHING.test(one));
  const brief = server.name ?? label ?? segment ?? (topic ? (wordsOf(topic).split("_")[0] as string) : "second");
  const whole = [...labelsOf(server), placeOf(server).path].join(" ");
  return [brief, `${brief} ${segment ?? topic ?? ""}`, whole].map((words) =>
    terraformName(
      `${wordsOf(words)
        .replace(/^(\d)/, "server_$1")
        .replace(/_endpoint$/, "")}_endpoint`,
    ),
  );
}

/**
 * Gives each of the spec's servers an argument. One that the last release had keeps its name.
 * All get one, whether or not they are used, so that no name depends on the choice of resources.
 */
export function nameServers(
  spec: Spec,
  taken: ReadonlySet<string>,
  released: readonly OtherServer[],
): Map<FoundServer, string> {
  const all = [...new Set(foundServers(spec).values())];
  const names = new Map<FoundServer, string>();
  const isTaken = (name: string) => taken.has(name) || [...names.values()].includes(name);
  for (const found of all) {
    const was = released.find(({ setting, inSpec }) => inSpec === tidyUrl(found.server.url) && !isTaken(setting));
    if (was) names.set(found, was.setting);
  }
  for (const found of all) if (!names.has(found)) names.set(found, freeName(wishesOf(spec, found), isTaken));
  return names;
}

/** A server as the provider declares it. Its variables are added to `variables`, unless the same are there. */
export function declareServer(
  { spec, settings }: { spec: Spec; settings: ProviderSettings },
  setting: string,
  server: Server | undefined,
  variables: ProviderSetting[],
  taken: ReadonlySet<string>,
): OtherServer {
  const home = homeServerOf(spec);
  const usual = partsOf(tidyUrl(home?.url ?? ""));
  const fill = (url: string, from: Server | undefined) =>
    url.replace(/\{([^{}]+)\}/g, (_, wire: string) => `{${variableFor(wire, from, setting, variables, taken)}}`);
  const stated = settings.servers?.[setting];
  const inSpec = server && tidyUrl(server.url);
  const isBeside = stated === undefined ? !isAbroad(spec, server) : stated.startsWith("/");
  // A maker who has moved the endpoint to another installation has not moved the rest.
  const isMoved =
    settings.endpoint !== undefined &&
    usual.host !== "" &&
    ![usual.host, ""].includes(partsOf(tidyUrl(settings.endpoint)).host);
  const given = stated === undefined ? (inSpec ?? "") : tidyUrl(stated);
  if (isBeside)
    return {
      setting,
      inSpec,
      url: fill(partsOf(given).path, server) || "/",
      beside: fill(usual.path, home) || undefined,
    };
  const hasDefault = stated !== undefined || (!isMoved && /^(https?:\/\/.|\{)/i.test(given));
  return { setting, inSpec, url: hasDefault ? fill(given, server) : undefined };
}

/** The name to write for a variable. Two servers share one that has the same values in both. */
function variableFor(
  wire: string,
  server: Server | undefined,
  setting: string,
  variables: ProviderSetting[],
  taken: ReadonlySet<string>,
): string {
  const declared = server?.variables.find(({ name }) => name === wire);
  const own = { default: declared?.default, enum: declared?.enum };
  const prefixed = terraformName(`${setting.replace(/_endpoint$/, "")}_${wire}`);
  const same = variables.find(
    (one) =>
      [wire, terraformName(wire), prefixed].includes(one.wire) &&
      (!declared || (one.default === own.default && String(one.enum) === String(own.enum))),
  );
  if (same) return same.wire;
  const isTaken = (name: string) => taken.has(name) || variables.some((one) => one.name === name || one.wire === name);
  const name = isTaken(terraformName(wire)) ? freeName([prefixed], isTaken) : terraformName(wire);
  variables.push({
    name,
    wire: name,
    ...own,
    doc: summarise(declared?.description, 300) ?? `Value of \`{${name}}\` in \`${setting}\``,
  });
  return name;
}
