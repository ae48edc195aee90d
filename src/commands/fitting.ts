// Writes the settings that `adopt` wants, as far as the provider can be built with them.
import type { Config } from "../config/config-schema.js";
import { showPath } from "../config/problems.js";
import { settingAt } from "../config/setting-at.js";
import { applySettings } from "../decide/index.js";
import type { ProviderModel } from "../model/provider-model.js";
import { InputError } from "../shared/errors.js";
import type { Setting } from "../shared/question.js";
import { configOf, type Draft, draftModel } from "./draft.js";

/**
 * Takes each step until it wants no more, since a setting may call for another: a flattened object brings up new names.
 * What the file says already stays. A setting that is refused or has no effect is left out, and shows as a gap.
 */
export function fitDraft(draft: Draft, steps: readonly ((model: ProviderModel) => Setting[])[]): ProviderModel {
  let model = draftModel(draft);
  const tried = new Set<string>();
  for (const step of steps) {
    for (;;) {
      const { config } = configOf(draft.dir, draft.text);
      const wanted = step(model).filter(
        (one) => settingAt(config, one.path) === undefined && !tried.has(JSON.stringify(one)),
      );
      // One local attribute may have all of a section refused, so those get another try.
      for (const one of wanted.filter(({ path }) => path[2] === "fields")) tried.add(JSON.stringify(one));
      const fitted = withSettings(draft, wanted, config);
      if (!fitted) break;
      model = fitted;
    }
  }
  return model;
}

/** Gives the model, if any setting was added. */
function withSettings(draft: Draft, wanted: readonly Setting[], config: Config): ProviderModel | undefined {
  let settings = wanted;
  while (settings.length > 0) {
    const text = applySettings(draft.text, onOneLine(settings, config));
    const others = (messages: string) => settings.filter((one) => !isNamedIn(messages, one));
    let rest: readonly Setting[];
    try {
      const model = draftModel({ ...draft, text });
      rest = others(model.notes.join("\n"));
      if (rest.length === settings.length) {
        draft.text = text;
        return model;
      }
    } catch (error) {
      rest = error instanceof InputError ? others(error.message) : settings;
      if (rest.length === settings.length) throw error;
    }
    settings = rest;
  }
  return undefined;
}

/** A message starts with the path of its setting, or of the section that holds it, after the file and the line. */
function isNamedIn(messages: string, { path }: Setting): boolean {
  const sections = path.map((_, at) => path.slice(0, at + 1)).slice(path[0] === "provider" ? 1 : 2);
  return sections.some((one) => [": ", "\n"].some((lead) => `\n${messages}`.includes(`${lead}${showPath(one)}: `)));
}

/** Each new field gets one line, however many settings it has. */
function onOneLine(settings: readonly Setting[], config: Config): Setting[] {
  const lines = new Map<string, Setting>();
  for (const { path, value } of settings) {
    const entry = path.slice(0, -1);
    const isGathered = path[2] === "fields" && settingAt(config, entry) === undefined;
    const id = JSON.stringify(isGathered ? entry : path);
    const line = isGathered
      ? { path: entry, value: { ...Object(lines.get(id)?.value), [path.at(-1) ?? ""]: value } }
      : { path, value };
    lines.set(id, { ...line, isInline: true });
  }
  return [...lines.values()];
}
