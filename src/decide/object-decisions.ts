// Who had the last word on each setting of an object: a rule, or one of its layers.

import type { ResourceSettings, StepSettings } from "../config/config-schema.js";
import { authorOf, type SettingPath } from "../config/problems.js";
import { isMapping } from "../config/schema-shape.js";
import { inferenceOf, operationsOf, withDecisions } from "../discover/decisions.js";
import type { ApiObject, FoundDataSource } from "../discover/findings.js";
import type { Decision } from "../shared/decision.js";
import { fieldUpdateSettings } from "./field-updates.js";
import { type LayeredObject, layersOf } from "./layered-objects.js";
import { flatten, type Layer } from "./layers.js";
import { nameOf } from "./selection.js";

type Finding = ApiObject | FoundDataSource;

/** The keys of these may each come from another layer, and so each is a decision. */
const SECTIONS = ["create", "read", "update", "delete", "gone", "timeouts"];

/** The decisions about a finding that has had its settings applied. */
export function decisionsOf(layered: LayeredObject<Finding>, finding: Finding): Decision[] {
  const layer = flatten(layersOf(layered));
  const stated = statedIn(layer.settings).map(
    ({ setting, path, value }): Decision => ({ setting, value, ...authorOf(layer.origin, path) }),
  );
  const later = [...nameGiven(layered, finding), ...stated, ...("creates" in finding ? implied(finding, layer) : [])];
  const withInferred = later.map((decision) => {
    const { setting } = decision;
    const inferred = decision.inferred ?? inferenceOf(finding.decisions, setting);
    return inferred ? { ...decision, inferred } : decision;
  });
  const all = withDecisions(finding.decisions, withInferred);
  return all.filter((decision) => tookEffect(decision, all, finding));
}

/** Each setting that is written, but for those of fields and their updates. */
function statedIn({ fields: _fields, field_updates: _fieldUpdates, ...settings }: ResourceSettings) {
  return Object.entries(settings).flatMap(([key, whole]): { setting: string; path: SettingPath; value: unknown }[] => {
    const value = key === "create" ? createsAsWritten(settings.create ?? []) : whole;
    if (value === undefined) return [];
    if (!SECTIONS.includes(key) || !isMapping(value)) return [{ setting: key, path: [key], value }];
    return Object.entries(value).map(([inner, value]) => ({
      setting: inner === "operation" ? key : `${key}.${inner}`,
      path: key === "create" ? [key, 0, inner] : [key, inner],
      value,
    }));
  });
}

function createsAsWritten(steps: StepSettings[]): unknown {
  return steps.length === 1 ? steps[0] : steps.map(stepAsWritten);
}

function stepAsWritten(step: StepSettings): unknown {
  return step.operation && Object.keys(step).length === 1 ? step.operation : step;
}

/** The name, where it is neither the rule's nor a `name` setting. */
function nameGiven(layered: LayeredObject<Finding>, finding: Finding): Decision[] {
  const value = nameOf(layered);
  const inferred = inferenceOf(finding.decisions, "name");
  if (value !== layered.key || inferred?.value === value) return [];
  if (layered.keyedBy) return [{ setting: "name", value, ...layered.keyedBy }];
  const evidence = `another object has the name that it would have had`;
  return [
    { setting: "name", value, by: "rule", inferred: { rule: "free-name", value, confidence: "likely", evidence } },
  ];
}

/** The calls that follow from several settings, each decided by whoever wrote the one that counts. */
function implied(object: ApiObject, { settings, origin }: Layer): Decision[] {
  const decisions: Decision[] = [];
  const add = (setting: string, value: unknown, ...cause: string[]) =>
    decisions.push({ setting, value, ...authorOf(origin, cause) });
  const inferred = (setting: string) => inferenceOf(object.decisions, setting)?.value;
  if (settings.on_destroy && !object.delete && inferred("delete")) add("delete", false, "on_destroy");
  if (settings.immutable && object.update) add("update", false, "immutable");

  const used = settings.immutable ? [] : operationsOf(object.fieldUpdates);
  const steps = used.map((operation) => stepAsWritten({ operation, ...fieldUpdateSettings(settings, operation) }));
  const [field] = Object.entries(settings.fields ?? {}).find(([, { update }]) => update !== undefined) ?? [];
  const isChanged = String(used) !== String(inferred("field_updates") ?? []);
  if (settings.immutable && isChanged) add("field_updates", steps, "immutable");
  else if (settings.field_updates) add("field_updates", steps, "field_updates");
  else if (isChanged && settings.update === false) add("field_updates", steps, "update");
  else if (isChanged && field) add("field_updates", steps, "fields", field, "update");
  return decisions;
}

function tookEffect({ setting, by }: Decision, all: readonly Decision[], finding: Finding): boolean {
  const [section, inner] = setting.split(".");
  if (inner && all.some((one) => one.setting === section && one.value === false)) return false;
  // The values that a rule found belong to the field that it found.
  if (setting === "gone.values" && by === "rule")
    return all.some((one) => one.setting === "gone.field" && one.by === "rule");
  // An assumed answer gives way to a delete.
  return !(setting === "on_destroy" && "delete" in finding && finding.delete);
}
