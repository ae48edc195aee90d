// Many servers write their own address into the spec that they serve. That is one installation, often a developer's
// own, and as a provider's default it would get the credentials of every user who forgets to set the endpoint.
import { markAssumed } from "../config/assumed.js";
import { isUrl, sourcesOf } from "../load/source.js";
import type { Spec } from "../load/spec.js";
import { defaultUrlOf, homeServerOf, tidyUrl } from "../model/provider/endpoint.js";
import { partsOf } from "../model/provider/servers.js";
import { amend, configOf, type Draft } from "./draft.js";

export const ENDPOINT = ["provider", "endpoint"];

export function serverOf(spec: Spec): string {
  const server = homeServerOf(spec);
  return server ? tidyUrl(defaultUrlOf(server)) : "";
}

/** The spec's server, if the spec was fetched from that host and `tfsmith.yaml` has no endpoint to put in its place. */
export function servingEndpoint({ dir, text, spec }: Draft, source: string): string | undefined {
  if (!isUrl(source) || configOf(dir, text).config.provider.endpoint !== undefined) return undefined;
  const server = serverOf(spec);
  const afterRedirects = sourcesOf.get(spec)?.main.url?.href;
  return isUrl(server) && [source, afterRedirects].map(hostOf).includes(hostOf(server)) ? server : undefined;
}

/** A server behind a proxy does not know its public scheme and port, and loopback has many names. */
function hostOf(url = ""): string {
  return URL.canParse(url) ? new URL(url).hostname.replace(/^(127(\.\d+){3}|\[::1?\]|0\.0\.0\.0)$/, "localhost") : url;
}

/** Records `earlier` as the default endpoint. Where that is no URL there is none, and only the served path is kept. */
export function withholdEndpoint(draft: Draft, served: string, earlier = ""): void {
  amend(draft, [{ path: ENDPOINT, value: isUrl(earlier) ? earlier : partsOf(served).path || "/" }]);
  draft.text = markAssumed(draft.text, [ENDPOINT]);
}

export function withheldNote(served: string): string {
  return (
    `The spec's server, ${served}, is on the host that the spec was fetched from, so it was not made the provider's ` +
    "default endpoint. If all users call that address, remove provider.endpoint from tfsmith.yaml."
  );
}
