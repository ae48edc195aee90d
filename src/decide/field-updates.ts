// The calls that each change only some fields, as `field_updates` and the fields' own `update` state them.
import { type FieldUpdates, OTHERS, type ResourceSettings, type StepSettings } from "../config/config-schema.js";

/** `later` over `earlier`, call by call, unless it states the whole set. */
export function mergeFieldUpdates(earlier: FieldUpdates | undefined, later: FieldUpdates): FieldUpdates {
  if (later[OTHERS] === false) return later;
  const merged = Object.entries(later).map(([id, step]) => [id, step && { ...earlier?.[id], ...step }]);
  return { ...earlier, ...Object.fromEntries(merged) };
}

/** The operations of an object's field updates, in the order in which they are called. */
export function fieldUpdateIds(inferred: readonly string[], settings: ResourceSettings): string[] {
  const { [OTHERS]: others, ...stated } = settings.field_updates ?? {};
  const kept = others === false || settings.update === false ? [] : inferred;
  // An inferred rename comes last, since the others need the object's old address.
  const added = Object.keys(stated).filter((id) => !kept.includes(id));
  const named = Object.values(settings.fields ?? {}).flatMap(({ update }) => update ?? []);
  return [...new Set([...added, ...kept, ...named])].filter((id) => stated[id] !== false);
}

export function fieldUpdateSettings(settings: ResourceSettings, operation: string): StepSettings | undefined {
  return settings.field_updates?.[operation] || undefined;
}
