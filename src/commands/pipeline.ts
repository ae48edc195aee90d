import type { Channel } from "../decide/field-usage.js";
import type { ConfigFile, ConfiguredApi } from "../decide/index.js";
import { checkFields, decide } from "../decide/index.js";
import type { Discovery } from "../discover/findings.js";
import { checkEffects, withLine } from "../effects/index.js";
import type { Spec } from "../load/spec.js";
import { buildModel } from "../model/index.js";
import type { Names, ProviderModel } from "../model/provider-model.js";
import { SettingError } from "../model/setting-error.js";
import { InputError } from "../shared/errors.js";
import type { Lock } from "../write/index.js";

/** The stages from findings to the model. They run again after each answer, which may open or close other questions. */
export function modelOf(
  spec: Spec,
  discovery: Discovery,
  file: ConfigFile,
  lock?: Lock,
  beta?: Described,
): ProviderModel {
  const schemas = [lock?.release?.schema, lock?.release?.schema.beta].flatMap((schema) => schema ?? []);
  const members = schemas.flatMap((schema) => [...schema.resources, ...schema.dataSources, ...schema.ephemerals]);
  const released = lock?.release && new Set(members.flatMap(({ key, name }) => [key, name]));
  const build = (from: Described, channel: Channel, given: Names | undefined): ProviderModel => {
    const api = decide(from.spec, from.discovery, file, given, released, channel);
    const model = buildOrLocate(api, given, file);
    const { answered, notes } = checkFields(file, api, given?.answered);
    const warnings = channel.isStable ? [] : checkEffects(file, api, model);
    return { ...model, notes: [...model.notes, ...notes, ...warnings], names: { ...model.names, answered } };
  };

  // The beta provider has everything, so it is the one that the file is checked against.
  const channel: Channel = { isStable: false, hasBeta: beta !== undefined };
  const whole = build(
    beta ?? { spec, discovery },
    channel,
    beta && lock ? { ...lock.names, ...lock.names.beta } : lock?.names,
  );
  if (!channel.hasBeta) return whole;
  const { resources, dataSources } = (beta ? lock?.names : whole.names) ?? { resources: {}, dataSources: {} };
  const stable = build({ spec, discovery }, { isStable: true }, { ...whole.names, resources, dataSources });
  const own = { resources: whole.names.resources, dataSources: whole.names.dataSources };
  const names = beta
    ? { ...whole.names, resources: stable.names.resources, dataSources: stable.names.dataSources, beta: own }
    : whole.names;
  return { ...stable, questions: whole.questions, notes: whole.notes, names, beta: { ...whole, isBeta: true } };
}

function buildOrLocate(api: ConfiguredApi, given: Names | undefined, file: ConfigFile): ProviderModel {
  try {
    return buildModel(api, given);
  } catch (error) {
    throw error instanceof SettingError ? withLine(error, file, api) : error;
  }
}

export interface Described {
  spec: Spec;
  discovery: Discovery;
}

export function requireResources(model: ProviderModel, discovery: Discovery): void {
  if (model.resources.length > 0) return;
  const names = discovery.objects.filter(({ withheld }) => !withheld).map(({ name }) => name);
  if (names.length > 0) {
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
