import type { Document } from "./document.js";
import { asList, asMapping, asText, asTexts, type Mapping, sortedEntries } from "./json.js";
import type { Server } from "./spec.js";

/** The servers that the document, a path item or an operation states. */
export function readServers(document: Document, holder: Mapping): Server[] {
  if (document.isSwagger) return holder === document.root ? swaggerServers(holder) : [];
  return asList(holder.servers).flatMap((server) => {
    const url = asText(server) ?? asText(asMapping(server).url);
    if (url === undefined) return [];
    const variables = sortedEntries(asMapping(server).variables).map(([name, variable]) => {
      const { default: fallback, enum: allowed, description } = asMapping(variable);
      return {
        name,
        default: asText(fallback),
        enum: Array.isArray(allowed) ? asTexts(allowed) : undefined,
        description: asText(description),
      };
    });
    return [{ url, name: asText(asMapping(server).name), variables }];
  });
}

function swaggerServers(root: Mapping): Server[] {
  const host = asText(root.host)?.replace(/\/+$/, "");
  const basePath = (asText(root.basePath) ?? "").replace(/^\/*/, "/").replace(/\/$/, "");
  if (!host) return basePath ? [{ url: basePath, variables: [] }] : [];
  if (host.includes("://")) return [{ url: host + basePath, variables: [] }];
  // HTTPS comes first whatever the order, since the first server is where credentials go by default.
  const listed = asTexts(root.schemes).map((scheme) => scheme.toLowerCase());
  const schemes = ["https", "http"].filter((scheme) => listed.includes(scheme));
  return (schemes.length > 0 ? schemes : ["https"]).map((scheme) => ({
    url: `${scheme}://${host}${basePath}`,
    variables: [],
  }));
}
