import { compareText } from "../shared/order.js";
import { type Document, members, nodeAt, resolve } from "./document.js";
import { asList, asMapping, asText, asTexts, extensionsOf, type Mapping, sortedEntries } from "./json.js";
import type { Operation, SecurityScheme } from "./spec.js";

const swaggerFlows = new Map([
  ["application", "clientCredentials"],
  ["accessCode", "authorizationCode"],
]);

export function readSecuritySchemes(document: Document): SecurityScheme[] {
  const keys = document.isSwagger ? ["securityDefinitions"] : ["components", "securitySchemes"];
  return members(resolve(document, nodeAt(document, ...keys))).flatMap((node) => {
    const id = node.key;
    const { value, pointer, broken } = resolve(document, node);
    const scheme = readScheme(id, value);
    if (scheme) return [scheme];
    const message = broken ?? `ignored security scheme ${JSON.stringify(id)}: it is incomplete or of an unknown type`;
    document.warnings.push({ message, pointer });
    return [];
  });
}

function readScheme(id: string, value: Mapping): SecurityScheme | undefined {
  const common = { id, description: asText(value.description), extensions: extensionsOf(value) };
  switch (asText(value.type)?.toLowerCase()) {
    case "apikey": {
      const name = asText(value.name);
      const place = asText(value.in)?.toLowerCase();
      if (!name || (place !== "header" && place !== "query" && place !== "cookie")) return undefined;
      return { ...common, type: "apiKey", in: place, name };
    }
    case "basic":
      return { ...common, type: "http", scheme: "basic" };
    case "http": {
      const scheme = asText(value.scheme)?.toLowerCase();
      return scheme ? { ...common, type: "http", scheme } : undefined;
    }
    case "oauth2":
      return { ...common, type: "oauth2", ...readFlows(value) };
    case "openidconnect":
      return { ...common, type: "openIdConnect", discoveryUrl: asText(value.openIdConnectUrl) ?? "" };
    case "mutualtls":
      return { ...common, type: "mutualTLS" };
    default:
      return undefined;
  }
}

function readFlows(scheme: Mapping) {
  const lone = asText(scheme.flow);
  const stated = lone ? { [swaggerFlows.get(lone) ?? lone]: scheme } : scheme.flows;
  const flows = new Map(sortedEntries(stated).filter(([name]) => !name.startsWith("x-")));
  // A provider runs unattended, so the client credentials flow is the one that it can use.
  const preferred = [flows.get("clientCredentials"), ...flows.values()].map(asMapping);
  const scopes = preferred.flatMap((flow) => Object.keys(asMapping(flow.scopes)));
  const tokenUrl = preferred.map((flow) => asText(flow.tokenUrl)).find(Boolean);
  // A refresh token goes back to the flow that can have issued it.
  const issuing = ["authorizationCode", "deviceAuthorization", "password"].map((name) => asMapping(flows.get(name)));
  const refreshUrl = [
    ...[...issuing, ...preferred].map((flow) => flow.refreshUrl),
    ...issuing.map((flow) => flow.tokenUrl),
  ]
    .map(asText)
    .find(Boolean);
  return {
    tokenUrl,
    refreshUrl: refreshUrl === tokenUrl ? undefined : refreshUrl,
    flows: [...flows.keys()],
    scopes: [...new Set(scopes)].sort(compareText),
  };
}

/** An operation's own `security`, or else the document's. */
export function readRequirements(
  own: unknown,
  usual: unknown,
): Pick<Operation, "security" | "scopes" | "waivesSecurity"> {
  const scopes = asList(own ?? usual).map(
    (way) => new Map(sortedEntries(way).map(([id, listed]) => [id, asTexts(listed)])),
  );
  return {
    security: scopes.map((way) => [...way.keys()]),
    scopes,
    waivesSecurity: (Array.isArray(own) && scopes.every((way) => way.size === 0)) || undefined,
  };
}
