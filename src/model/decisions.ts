// The record of what is decided about fields: at most one decision for each setting of each attribute.
import type { FieldSettings } from "../config/config-schema.js";
import { authorOf } from "../config/problems.js";
import type { Source } from "../decide/field-usage.js";
import type { Schema } from "../load/spec.js";
import type { Decision, Inference } from "../shared/decision.js";
import { memoize, memoizeWeakly } from "../shared/memoize.js";
import type { Walk } from "./attributes/walk.js";

export type Setting = keyof FieldSettings;

/** A walk, or the resource or data source that it has made. */
export interface Decided {
  decisions: Decision[];
}

const SUREST_FIRST = ["stated", "likely", "guess"];

/** The settings of the field with this id. Each is recorded, with who wrote it. */
export function settingsOf(walk: Walk, id: string, path: readonly string[], schemas: readonly Schema[]): FieldSettings {
  const settings = walk.configured.field(path, schemas);
  let sources: Source[] | undefined;
  for (const [setting, value] of Object.entries(settings)) {
    if (value === undefined || decisionOn(walk, id, setting)) continue;
    sources ??= walk.configured.fieldSources(path, schemas);
    // The stable provider excludes what is for the beta alone.
    const isBeta = setting === "exclude" && sources.findLast((one) => one.settings.min_version)?.settings.min_version;
    const written = isBeta === "beta" ? "min_version" : setting;
    const source = sources.findLast((one) => written in one.settings);
    if (source) walk.decisions.push({ attribute: id, setting, value, ...authorsIn(source)(written) });
  }
  return settings;
}

/** One pattern may reach thousands of fields, and to find its line is slow. */
const authorsIn = memoizeWeakly(({ origin }: Source) => memoize((setting) => authorOf(origin, [setting])));

/**
 * Records what a rule found, if anything, and gives the value that holds: the rule's, unless a setting overrules it.
 * Of two rules that agree, the surer is kept.
 */
export function infer<Key extends Setting>(
  owner: Decided,
  id: string,
  setting: Key,
  inferred: Inference<NonNullable<FieldSettings[Key]>> | undefined,
): FieldSettings[Key] | undefined {
  if (!inferred) return undefined;
  const decision = decisionOn(owner, id, setting);
  if (!decision) owner.decisions.push({ attribute: id, setting, value: inferred.value, by: "rule", inferred });
  else if (!decision.inferred || isSurer(inferred, decision.inferred)) decision.inferred = inferred;
  return (decision ? decision.value : inferred.value) as FieldSettings[Key];
}

/** Records what a rule found where no setting may overrule it. */
export function enforce(owner: Decided, id: string, setting: Setting, inferred: Inference<boolean>): void {
  if (infer(owner, id, setting, inferred) !== inferred.value) {
    overrule(owner, { attribute: id, setting, value: inferred.value, by: "rule", inferred });
  }
}

/** Puts a decision in the place of any other on its setting. */
export function overrule(owner: Decided, decision: Decision): void {
  const earlier = decisionOn(owner, decision.attribute, decision.setting);
  owner.decisions = [...owner.decisions.filter((one) => one !== earlier), decision];
}

function decisionOn({ decisions }: Decided, id: string | undefined, setting: string): Decision | undefined {
  return decisions.findLast((one) => one.setting === setting && one.attribute === id);
}

function isSurer(one: Inference, other: Inference): boolean {
  return one.value === other.value && SUREST_FIRST.indexOf(one.confidence) < SUREST_FIRST.indexOf(other.confidence);
}
