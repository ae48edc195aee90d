import { CONFIG_VERSION, type ProviderSettings } from "./config-schema.js";
import { applySettings } from "./edit-config.js";
import { scalar } from "./yaml-text.js";

export interface NewConfig {
  spec: string;
  overlays?: readonly string[];
  provider: ProviderSettings;
  only?: readonly string[];
}

const HEADER = `# yaml-language-server: $schema=./tfsmith.schema.json
#
# The settings of this provider. Anything that you do not set here is inferred from the spec.
# Edit it, then run "tfsmith generate". Your comments and order are kept. For example:
#
#   fields:
#     "**.password": { sensitive: true }  # in every resource, at any depth
#   resources:
#     widget:
#       name: gadget                      # its name in Terraform
#       timeouts: { create: 30m }
#       fields:
#         region: { immutable: true }     # a change replaces the object
#     legacy_widget:
#       exclude: true
`;

export function newConfigText({ spec, overlays = [], provider, only = [] }: NewConfig): string {
  const list = (key: string, items: readonly string[]) =>
    items.length === 0 ? [] : ["", `${key}:`, ...items.map((item) => `  - ${scalar(item)}`)];
  const lines = [
    `version: ${CONFIG_VERSION}`,
    `spec: ${scalar(spec)}`,
    ...list("overlays", overlays),
    ...list("only", only),
    "",
    "# Which GET operations become data sources: related (to a resource or one of its arguments), or all.",
    "reads: related",
  ];
  const stated = Object.entries(provider).filter(([, value]) => value !== undefined);
  return applySettings(`${HEADER}\n${lines.join("\n")}\n`, [{ path: ["provider"], value: Object.fromEntries(stated) }]);
}
