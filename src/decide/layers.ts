import { isDeepStrictEqual } from "node:util";
import type { ResourceSettings, StepSettings } from "../config/config-schema.js";
import type { Origin, SettingPath } from "../config/problems.js";
import { isMapping } from "../config/schema-shape.js";
import { mergeFieldUpdates } from "./field-updates.js";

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
    if (layer.settings.on_destroy && settings.delete) delete settings.delete;
    if (layer.settings.update === false) delete settings.field_updates;
    const { field_updates: fieldUpdates, ...rest } = layer.settings;
    if (fieldUpdates)
      settings.field_updates = mergeFieldUpdates((settings as ResourceSettings).field_updates, fieldUpdates);
    for (const [key, value] of Object.entries(rest)) {
      const earlier = settings[key];
      const isOtherCall = isMapping(value) && isMapping(earlier) && changesOperation(earlier, value);
      settings[key] = isMapping(earlier) && isMapping(value) && !isOtherCall ? { ...earlier, ...value } : value;
    }
  }
  // The layer that says the most of a path is its source, and the later of two that say as much.
  const sourceOf = (path: SettingPath): Origin =>
    layers.toSorted((a, b) => depthIn(a.settings, path) - depthIn(b.settings, path)).at(-1)?.origin ?? THE_SPEC;
  const origin: Origin = {
    where: (path) => sourceOf(path).where(path),
    by: (path) => sourceOf(path).by?.(path) ?? "extension",
  };
  return { settings: settings as ResourceSettings, origin };
}

/** A layer that still names its calls, and says nothing of their keys and envelopes. Nothing, if that is no less. */
export function withOperationsAlone({ settings, origin }: Layer): Layer | undefined {
  const alone = (step: StepSettings | false | undefined) =>
    step && (step.operation ? { operation: step.operation } : undefined);
  const { create, read, update, delete: remove, field_updates, kind } = settings;
  const all = {
    create: create?.map(({ operation }) => ({ operation })),
    read: alone(read),
    update: alone(update),
    delete: alone(remove),
    field_updates,
    kind,
  };
  const fewer = Object.fromEntries(Object.entries(all).filter(([, value]) => value !== undefined));
  return isDeepStrictEqual(fewer, settings) ? undefined : { settings: fewer, origin };
}

const THE_SPEC: Origin = { where: () => "the spec" };

/** How many keys of a path some settings have. */
function depthIn(settings: unknown, [key, ...rest]: SettingPath): number {
  const section = Object(settings);
  return key !== undefined && Object.hasOwn(section, key) ? 1 + depthIn(section[key], rest) : 0;
}

function changesOperation(earlier: Record<string, unknown>, later: Record<string, unknown>): boolean {
  return earlier.operation !== undefined && later.operation !== undefined && earlier.operation !== later.operation;
}
