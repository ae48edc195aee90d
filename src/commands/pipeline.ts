import { addressOf } from "../compare/adopted.js";
import { within } from "../config/problems.js";
import { withAddedOperations } from "../decide/added-operations.js";
import type { Released } from "../decide/configured.js";
import { forSpec, underBetaPrefix, withStableNames } from "../decide/counterparts.js";
import type { Channel } from "../decide/field-usage.js";
import type { ConfigFile, ConfiguredApi } from "../decide/index.js";
import { checkFields, decide } from "../decide/index.js";
import { operationLike } from "../decide/operations.js";
import type { Discovery } from "../discover/findings.js";
import { discover } from "../discover/index.js";
import { checkEffects, withLine } from "../effects/index.js";
import { type Built, keepRelease, mergeImprovements, type Release } from "../keep/index.js";
import { operationDigest } from "../load/digest.js";
import type { Spec } from "../load/spec.js";
import { buildModel } from "../model/index.js";
import { loginQuestion } from "../model/provider/login-question.js";
import { oldCodeOf } from "../model/provider/old-code.js";
import { withRoutes } from "../model/provider/routes.js";
import type { Names, ProviderModel } from "../model/provider-model.js";
import { SettingError } from "../model/setting-error.js";
import { InputError } from "../shared/errors.js";
import { shapeOf } from "../shared/path-shape.js";
import { type Lock, type LockedRelease, ownRelease } from "../write/index.js";

/** The stages from findings to the model. They run again after each answer, which may open or close other questions. */
export function modelOf(
  spec: Spec,
  discovery: Discovery,
  written: ConfigFile,
  lock?: Lock,
  beta?: Described,
): ProviderModel {
  const build = (described: Described, channel: Channel, names: Names | undefined): ProviderModel => {
    const file = beta
      ? forSpec(written, described.spec, channel.isStable ? beta.spec : spec, channel.isStable)
      : written;
    const from = withAdditions(described, file, channel.isStable && beta !== undefined);
    const isBeta = !channel.isStable;
    const calls = (isBeta && lock?.calls?.beta) || lock?.calls;
    const given = names && { ...names, calls: calls?.resources };
    const buildWith = (released?: Released): Built => {
      const api = decide(from.spec, from.discovery, file, given, released, channel);
      return { api, model: buildOrLocate(api, given, file) };
    };
    const own = ownRelease(lock);
    const release = isBeta && beta && !own?.schema.beta ? underBetaPrefix(own, spec, beta.spec) : own;
    const {
      api,
      model: unrouted,
      overruling,
    } = lock && release
      ? keepRelease(buildWith, releaseOf(lock, release, from.spec, isBeta))
      : { ...buildWith(), overruling: new Set<string>() };
    const released = (isBeta && own?.schema.beta) || own?.schema;
    const stated = { settings: api.provider, origin: within(file, "provider"), isChecked: isBeta };
    const left = (lock?.adopted?.left ?? []).filter(({ attribute }) => !attribute).map(addressOf);
    const model = {
      ...withRoutes(unrouted, stated, released?.servers),
      oldCode: oldCodeOf(unrouted, file.config, left),
    };
    const { answered, notes } = checkFields(file, api, given?.answered);
    const warnings = channel.isStable ? [] : checkEffects(file, api, model, overruling);
    // A project that has been generated keeps the arguments that it has.
    const login = lock ? undefined : loginQuestion(model);
    const questions = login ? [login, ...model.questions] : model.questions;
    return { ...model, questions, notes: [...model.notes, ...notes, ...warnings], names: { ...model.names, answered } };
  };

  // The beta provider has everything, so it is the one that the file is checked against.
  const channel: Channel = {
    isStable: false,
    hasBeta: beta !== undefined,
    rename: beta && ((found) => withStableNames(found, beta.spec, discovery, spec)),
  };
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
  const improvements = mergeImprovements([...stable.improvements, ...whole.improvements]);
  return {
    ...stable,
    questions: whole.questions,
    notes: whole.notes,
    improvements,
    names,
    beta: { ...whole, isBeta: true },
  };
}

/** A provider with no beta is the whole one, and a beta that is new starts from the stable release. */
function releaseOf({ kept, improved }: Lock, release: LockedRelease, spec: Spec, isBeta: boolean): Release {
  const { schema, operations, betaOperations } = release;
  const digests = (isBeta && betaOperations) || operations;
  const byShape = new Map(Object.entries(digests ?? {}).map(([id, digest]) => [shapeOf(id), digest]));
  const isUnchanged = (id: string): boolean => {
    const operation = operationLike(spec, id);
    if (operation?.whole) return isUnchanged(operation.whole.id);
    const now = operation && operationDigest(spec, operation);
    return digests !== undefined && now === (digests[id] ?? byShape.get(shapeOf(id)));
  };
  const members = [schema, schema.beta ?? schema].flatMap((one) => [
    ...one.resources,
    ...one.dataSources,
    ...one.ephemerals,
  ]);
  return {
    schema: (isBeta && schema.beta) || schema,
    names: new Set(members.flatMap(({ key, name }) => [key, name])),
    history: { isUnchanged, offered: kept, taken: new Set(improved) },
  };
}

function withAdditions(described: Described, file: ConfigFile, isStable: boolean): Described {
  const spec = withAddedOperations(described.spec, file, isStable);
  return spec === described.spec ? described : { spec, discovery: discover(spec) };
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
    '"tfsmith inspect" gives the reason for each operation, and "tfsmith explain --spec SPEC" suggests what to do.',
  ];
  throw new InputError(lines.join("\n"));
}
