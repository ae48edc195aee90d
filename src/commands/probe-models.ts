// The models that a probe works with. Every experiment is run anew, so earlier findings play no part.
import { withdrawAssumed } from "../config/assumed.js";
import { applySettings } from "../decide/index.js";
import type { ProviderModel } from "../model/provider-model.js";
import { InputError } from "../shared/errors.js";
import type { Setting } from "../shared/question.js";
import { configOf, type Draft } from "./draft.js";
import { modelOf } from "./pipeline.js";

/** The text without the assumed answers that these settings of `observed` contradict. */
export function withoutContradicted({ dir, text }: Draft, changes: readonly Setting[]): string {
  const { resources = {} } = configOf(dir, text).config;
  return changes
    .filter(({ path }) => Object.hasOwn(resources, path[1] ?? "") && path[2] !== "tests")
    .reduce((rest, { path }) => withdrawAssumed(rest, ["resources", ...path.slice(1)]), text);
}

/** The project's model with these settings as all of `observed`. */
export function observedModel(draft: Draft, settings: readonly Setting[] = []): ProviderModel {
  const file = configOf(draft.dir, withoutContradicted(draft, settings));
  const { version, spec, provider } = file.config;
  const identity = { name: provider.name, namespace: provider.namespace, module: provider.module };
  const head = applySettings(
    "",
    Object.entries({ version, spec, provider: identity }).map(([key, value]) => ({ path: [key], value })),
  );
  const { observed } = configOf(draft.dir, applySettings(head, settings)).config;
  return modelOf(
    draft.spec,
    draft.discovery,
    { ...file, config: { ...file.config, observed } },
    draft.lock,
    draft.beta,
  );
}

/** A model, or why the settings give none. */
export function modelOrFault(build: () => ProviderModel): ProviderModel | string {
  try {
    return build();
  } catch (error) {
    if (error instanceof InputError) return error.message;
    throw error;
  }
}
