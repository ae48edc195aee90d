import { compareText } from "../shared/order.js";
import { type Document, members, nodeAt, resolve } from "./document.js";
import { asList, asMapping, asText, extensionsOf, type Mapping, sortedEntries } from "./json.js";
import type { SecurityScheme } from "./spec.js";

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
  return {
    tokenUrl: preferred.map((flow) => asText(flow.tokenUrl)).find(Boolean),
    flows: [...flows.keys()],
    scopes: [...new Set(scopes)].sort(compareText),
  };
}

export function readRequirements(security: unknown): string[][] {
  return asList(security).map((requirement) => Object.keys(asMapping(requirement)).sort(compareText));
}
