import type { z } from "zod";
import type { observedSchema } from "../config/config-schema.js";
import type { ConfigFile } from "../config/parse-config.js";
import { within } from "../config/problems.js";
import type { TestSettings } from "../config/test-settings.js";
import type { Layer } from "./layers.js";

/** What `tfsmith probe` saw of one resource. It lies over the spec, and under all that the user wrote. */
export type Observed = z.output<typeof observedSchema>;

export interface ObservedLayer extends Layer {
  /** The fields that an update was seen to clear when it omits them. */
  resets: readonly string[];
}

export function observedLayer(file: ConfigFile, key: string): ObservedLayer | undefined {
  const observed = file.config.observed?.[key];
  if (!observed) return undefined;
  const { tests: _tests, server, create, ...settings } = observed;
  return {
    settings: { ...settings, ...(create && { create: [create] }) },
    origin: within(file, "observed", key),
    resets: server?.resets ?? [],
  };
}

export function testsOf({ config: { tests = {}, observed = {} } }: ConfigFile): TestSettings {
  const merged = Object.entries(observed).map(([key, { tests: seen }]) => [key, overObserved(tests[key], seen)]);
  return { ...tests, ...Object.fromEntries(merged) };
}

/** One resource's test settings, with the user's own on top. */
export function overObserved(own: TestSettings[string] = {}, seen: Observed["tests"] = {}): TestSettings[string] {
  const [values, extras, updates] = (["values", "extras", "updates"] as const).map((part) => ({
    ...seen[part],
    ...own[part],
  }));
  const parents = Object.keys({ ...seen.parents, ...own.parents }).map((name) => [
    name,
    { ...seen.parents?.[name], ...own.parents?.[name] },
  ]);
  return { ...own, values, extras, updates, parents: Object.fromEntries(parents) };
}
