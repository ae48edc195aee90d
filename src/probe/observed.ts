// Findings as settings.
import { isDeepStrictEqual } from "node:util";
import { isMapping } from "../config/schema-shape.js";
import type { TestSettings } from "../config/test-settings.js";
import { type Observed, overObserved } from "../decide/observed.js";
import { testLifecycleOf } from "../examples/index.js";
import type { ProviderModel } from "../model/provider-model.js";
import type { Setting } from "../shared/question.js";
import { stated } from "./values.js";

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

/**
 * Of the settings that a model was built with, the test values that its tests would choose anyway, as they do for a
 * field that has become required.
 */
export function needlessAmong(settings: readonly Setting[], model: ProviderModel, own: TestSettings): Setting[] {
  return model.resources.flatMap((resource) => {
    const { key } = resource;
    const values = settings.filter(
      ({ path }) => path[1] === key && path[2] === "tests" && ["values", "updates"].includes(path[3] ?? ""),
    );
    const testWith = (kept: readonly Setting[]) => {
      const part = (name: string) =>
        Object.fromEntries(kept.flatMap(({ path, value }) => (path[3] === name ? [[path[4], value]] : [])));
      const seen = { ...model.observed[key]?.tests, values: part("values"), updates: part("updates") };
      const tests = { ...model.tests, [key]: overObserved(own[key], seen) };
      const { subject, update, replace } = testLifecycleOf({ ...model, tests }, resource);
      return [subject.values, update, replace].map(stated);
    };
    const wanted = values.length > 0 && testWith(values);
    let needless: Setting[] = [];
    // A stated value is no longer changed by the test's own update, so the two go together.
    const groups = [
      ...values.map(({ path }) => values.filter((one) => one.path[4] === path[4])),
      ...values.map((one) => [one]),
    ];
    for (const group of groups.filter((some, at) => at >= values.length || some.length > 1)) {
      const without = [...new Set([...needless, ...group])];
      if (
        without.length > needless.length &&
        isDeepStrictEqual(testWith(values.filter((one) => !without.includes(one))), wanted)
      )
        needless = without;
    }
    return needless;
  });
}

/** A setting as it is written. Defaults are many, and stand together. */
export function asWritten({ path, value }: Setting): Setting {
  const [section, key, part, field, setting] = path as [string, string, string, string, string];
  return { path: part === "fields" && setting === "default" ? [section, key, "defaults", field] : path, value };
}
