import type { ResourceSettings } from "../config/config-schema.js";
import type { Origin } from "../config/problems.js";
import { isMapping } from "../config/schema-shape.js";

/** What one source says about a resource or a data source. */
export interface Layer {
  settings: ResourceSettings;
  origin: Origin;
}

/** Later layers win, key by key, within sections too. `fields` stay with their layers. */
export function flatten(layers: readonly Layer[]): Layer {
  const settings: Record<string, unknown> = {};
  for (const layer of layers) {
    if (layer.settings.delete) delete settings.on_destroy;
    if (layer.settings.on_destroy) delete settings.delete;
    for (const [key, value] of Object.entries(layer.settings)) {
      const earlier = settings[key];
      const isOtherCall = isMapping(value) && isMapping(earlier) && changesOperation(earlier, value);
      settings[key] = isMapping(earlier) && isMapping(value) && !isOtherCall ? { ...earlier, ...value } : value;
    }
  }
  const where: Origin["where"] = (path) => {
    const [key = "", name = ""] = path;
    const says = (layer: Layer) =>
      key === "fields" ? Object.hasOwn(layer.settings.fields ?? {}, name) : Object.hasOwn(layer.settings, key);
    return (layers.findLast(says) ?? layers.at(-1))?.origin.where(path) ?? "the spec";
  };
  return { settings: settings as ResourceSettings, origin: { where } };
}

function changesOperation(earlier: Record<string, unknown>, later: Record<string, unknown>): boolean {
  return earlier.operation !== undefined && later.operation !== undefined && earlier.operation !== later.operation;
}
