import type { ConfigFile } from "../decide/index.js";
import { checkFields, decide } from "../decide/index.js";
import type { Discovery } from "../discover/findings.js";
import { InputError } from "../errors.js";
import type { Spec } from "../load/spec.js";
import { buildModel } from "../model/index.js";
import type { ProviderModel } from "../model/provider-model.js";
import type { Lock } from "../write/index.js";

/** The stages from findings to the model. They run again after each answer, which may open or close other questions. */
export function modelOf(spec: Spec, discovery: Discovery, file: ConfigFile, lock?: Lock): ProviderModel {
  const schema = lock?.release?.schema;
  const released =
    schema && new Set([...schema.resources, ...schema.dataSources].flatMap(({ key, name }) => [key, name]));
  const decisions = decide(spec, discovery, file, lock?.names, released);
  const model = buildModel(decisions, lock?.names);
  const { answered, notes } = checkFields(file, decisions, lock?.names.answered);
  return { ...model, notes: [...model.notes, ...notes], names: { ...model.names, answered } };
}

export function requireResources(model: ProviderModel, discovery: Discovery): void {
  if (model.resources.length > 0) return;
  if (discovery.objects.length > 0) {
    const names = discovery.objects.map(({ name }) => name);
    const shown = `${names.slice(0, 12).join(", ")}${names.length > 12 ? ", …" : ""}`;
    throw new InputError(`No resources are left after "only" and the exclusions. The spec has: ${shown}`);
  }
  const counts = new Map<string, number>();
  for (const { reason } of model.skipped) counts.set(reason, (counts.get(reason) ?? 0) + 1);
  const reasons = [...counts].sort(([, a], [, b]) => b - a).slice(0, 5);
  const lines = [
    `No resources were found in ${model.title || "the spec"}: nothing in it can be created and then managed.`,
    ...model.notes.map((note) => `  - ${note}`),
    ...reasons.map(([reason, count]) => `  - ${count} ${count === 1 ? "operation" : "operations"}: ${reason}`),
    '"tfsmith inspect" gives the reason for each operation.',
  ];
  throw new InputError(lines.join("\n"));
}
