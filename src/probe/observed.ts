// Findings as settings.
import { isMapping } from "../config/schema-shape.js";
import type { Observed } from "../decide/observed.js";
import type { Setting } from "../shared/question.js";

/** The single settings in a finding's change, each with its path below the resource's entry. */
export function settingsIn(change: Observed | undefined): Setting[] {
  const depthOf = ([section, part]: string[]) =>
    part === "parents" ? 4 : section === "fields" || section === "tests" || part === "folds" ? 3 : 2;
  const below = (value: unknown, path: string[]): Setting[] =>
    isMapping(value) && path.length < depthOf(path)
      ? Object.entries(value).flatMap(([key, inner]) => below(inner, [...path, key]))
      : [{ path, value }];
  return below(change ?? {}, []);
}

/** The settings of some findings, with their whole paths in `tfsmith.yaml`. */
export function observedSettings(key: string, findings: readonly { change?: Observed }[]): Setting[] {
  return findings
    .flatMap(({ change }) => settingsIn(change))
    .map(({ path, value }) => ({ path: ["observed", key, ...path], value }));
}
