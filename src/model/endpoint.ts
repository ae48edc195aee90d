import type { ProviderSettings } from "../decide/config-schema.js";
import type { Spec } from "../load/spec.js";
import type { ProviderModel, ProviderSetting } from "./provider-model.js";
import { freeName, summarise, terraformName } from "./spelling.js";

/** The default base URL and the settings that fill it in. `taken` holds the provider's other settings. */
export function endpointOf(
  spec: Spec,
  settings: ProviderSettings,
  taken: ReadonlySet<string>,
): Pick<ProviderModel, "endpoint" | "basePath" | "variables"> {
  const server = spec.servers.find(({ url }) => url.startsWith("https://")) ?? spec.servers[0];
  const url = (settings.endpoint ?? server?.url ?? "").replace(/^\/\//, "https://").replace(/\/+$/, "");
  if (!/^([a-z]+|\{[^{}]+\}):\/\/|^\{/i.test(url)) {
    return { basePath: url.replace(/^\.?\/?/, "/").replace(/^\/$/, "") || undefined, variables: [] };
  }

  const variables: ProviderSetting[] = [];
  for (const wire of new Set([...url.matchAll(/\{([^{}]+)\}/g)].map(([, name]) => name as string))) {
    const declared = server?.variables.find((variable) => variable.name === wire);
    const wanted = terraformName(wire);
    const isTaken = (name: string) => taken.has(name) || variables.some((variable) => variable.name === name);
    const name = freeName(taken.has(wanted) ? `server_${wanted}` : wanted, isTaken);
    variables.push({
      name,
      wire,
      default: declared?.default,
      enum: declared?.enum,
      doc: summarise(declared?.description, 300),
    });
  }
  return { endpoint: url, variables };
}
