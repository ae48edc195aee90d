import type { ConfiguredApi } from "../decide/configured.js";
import type { Skipped } from "../discover/findings.js";
import { asSkipReason } from "../discover/rejections.js";
import type { Correction, Harm, Stated } from "../shared/correction.js";
import { InputError } from "../shared/errors.js";
import type { Names, Resource } from "./provider-model.js";
import { whyNoEphemeral } from "./resources/operations.js";

const WAYS_ON: Partial<Record<Correction["role"], string>> = {
  read: "Name an operation that only reads, or write false. If the spec's wording is misleading, correct it with an overlay.",
  check:
    "Name an operation that only reads, or write false. If the spec's wording is misleading, correct it with an overlay.",
  update:
    "Name an operation that takes the object's key, or write false. If it does change this object alone, " +
    "add allow_unkeyed: true beside the operation of the update step.",
  delete:
    "Name an operation that takes the object's key, or write false. If it does delete this object alone, " +
    "add allow_unkeyed: true beside its operation.",
};

/**
 * Refuses the harmful calls that `tfsmith.yaml` names. One that the project was already generated with is only
 * left unused, so that regenerating corrects the provider. Gives those, for the lock, and a note for each.
 */
export function checkStatedCalls(corrections: readonly Stated[], given: Partial<Pick<Names, "keys" | "disused">>) {
  const stated = corrections.flatMap(({ key = "", where, role, operation, reason }) => {
    if (where === undefined) return [];
    const entry = `${key}: ${operation}`;
    const isKnown = key === "" ? Object.keys(given.keys ?? {}).length > 0 : Object.hasOwn(given.keys ?? {}, key);
    return { entry, where, reason, role, isOld: given.disused?.includes(entry) ?? isKnown };
  });
  const refused = stated.filter(({ isOld }) => !isOld);
  if (refused.length > 0)
    throw new InputError(refused.map(({ where, reason, role }) => `${where}: ${reason} ${WAYS_ON[role]}`).join("\n"));
  return {
    disused: stated.map(({ entry }) => entry).sort(),
    notes: stated.map(({ where, reason, role }) => `${where}: ${reason} It is never called. ${WAYS_ON[role]}`),
  };
}

type Checked = { built: Resource; harms: Harm[] };

export function correctionsOf(api: ConfiguredApi, resources: Checked[], revocable: Resource[]): Stated[] {
  const ofCalls = resources.flatMap(({ built: { key, name, whyNoCreate, handwritten }, harms }, at) =>
    (handwritten ? [] : harms).map((harm): Stated => {
      const where = whyNoCreate || harm.attribute ? undefined : api.resources[at]?.statedAt?.(harm.operation);
      return { of: "resource", name, key, where, ...harm };
    }),
  );
  const ofEphemerals = revocable.flatMap((one): Stated[] => {
    const reason = whyNoEphemeral(one);
    return reason
      ? [{ of: "ephemeral resource", name: one.name, role: "create", operation: one.finding.id, reason }]
      : [];
  });
  return [...api.corrections, ...ofCalls, ...ofEphemerals];
}

/** A declaration that the user has taken over is not tfsmith's to correct. */
export function handwrittenNotes({ built, harms }: Checked): string[] {
  const advice = `The declaration of ${built.name} is your own, so make sure that it does not do this.`;
  return built.handwritten ? harms.map(({ reason }) => `${reason} ${advice}`) : [];
}

/** The harmful calls that nothing else uses. */
export function disused(resources: Checked[], { skipped }: ConfiguredApi): Skipped[] {
  const harms = resources.flatMap((one) => one.harms).filter(({ role }) => role !== "create");
  if (harms.length === 0) return [];
  const calls = resources.flatMap(({ built }) => [...built.create, built.read, ...built.update, built.delete]);
  const known = new Set([...calls, ...skipped].map((one) => one?.operation));
  return harms
    .filter(({ operation }) => !known.has(operation) && known.add(operation))
    .map(({ operation, reason }) => ({ operation, reason: asSkipReason(operation, reason) }));
}
