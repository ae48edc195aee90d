import type { ConfigFile, ConfiguredApi } from "../decide/index.js";
import type { ProviderModel } from "../model/provider-model.js";
import type { SettingError } from "../model/setting-error.js";
import { InputError } from "../shared/errors.js";
import { faceComplaints } from "./face-effects.js";
import { fieldComplaints } from "./field-effects.js";
import { objectComplaints } from "./object-effects.js";

/**
 * Throws for the settings that cannot take effect in a model, and gives a warning for each that is redundant.
 * One in `overruling` is needed against the last release, even where it says what the rules do.
 */
export function checkEffects(
  file: ConfigFile,
  api: ConfiguredApi,
  model: ProviderModel,
  overruling: ReadonlySet<string>,
): string[] {
  // An answer that tfsmith took itself is nobody's mistake, even once the spec has outgrown it.
  const complaints = [
    ...faceComplaints(file, model),
    ...objectComplaints(file, api, model),
    ...fieldComplaints(file, api, model, overruling),
  ].filter(({ path }) => !path || file.by(path) !== "assumed");
  // Nor may a setting hold up the correction that took away the call which it was for.
  const corrected = new Set(
    model.corrections.flatMap(({ of, name, role }) =>
      of === "resource" && role !== "list" && role !== "destroy" ? name : [],
    ),
  );
  const impossible = complaints.filter(({ kind, owner }) => kind === "impossible" && !corrected.has(owner));
  if (impossible.length > 0) {
    throw new InputError(impossible.map(({ where, why }) => `${where}: cannot take effect: ${why}.`).join("\n"));
  }
  return complaints.map(
    ({ kind, where, why }) => `${where}: has no effect${kind === "redundant" ? ", and is redundant" : ""}: ${why}.`,
  );
}

/** The same error, with the line of the setting that it is about. */
export function withLine(error: SettingError, file: ConfigFile, { fieldUsage }: ConfiguredApi): InputError {
  const { owner, field, setting, problem } = error;
  if (field === undefined) {
    const isInFile = Object.hasOwn(file.config.resources?.[String(owner[1])] ?? {}, setting);
    return isInFile ? new InputError(`${file.where([...owner, setting])}: ${problem}`) : error;
  }
  const source = fieldUsage.logs
    .flatMap(({ key, reached }) => (key === owner[1] ? (reached.get(field)?.sources ?? []) : []))
    .findLast(({ settings }) => setting in settings);
  return source ? new InputError(`${source.origin.where([setting])}: ${problem}`) : error;
}
