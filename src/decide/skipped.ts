import type { ApiObject, Discovery, Readable, Skipped } from "../discover/findings.js";
import { stepsOf } from "../discover/steps.js";
import type { Spec } from "../load/spec.js";

/**
 * The operations that nothing uses once the settings have had their say, in the spec's order.
 * `reasons` says, by a finding's id, why its operations are no longer needed.
 */
export function skippedAfter(
  spec: Spec,
  discovery: Discovery,
  kept: { objects: readonly ApiObject[]; readables: readonly Readable[] },
  reasonFor: (finding: ApiObject | Readable, operation: string) => string,
): Skipped[] {
  const reasons = new Map<string, string>();
  for (const readable of discovery.readables) reasons.set(readable.id, reasonFor(readable, readable.id));
  for (const object of discovery.objects) {
    for (const id of operationsOf(object)) reasons.set(id, reasonFor(object, id));
  }
  for (const object of kept.objects) {
    for (const step of stepsOf(object)) if (step.job?.operation) reasons.delete(step.job.operation.id);
  }
  for (const { operation, reason } of discovery.skipped) reasons.set(operation, reason);
  for (const readable of kept.readables) reasons.delete(readable.read.operation.id);
  for (const object of kept.objects) for (const step of stepsOf(object)) reasons.delete(step.operation.id);
  return spec.operations.flatMap(({ id }) => {
    const reason = reasons.get(id);
    return reason === undefined ? [] : [{ operation: id, reason }];
  });
}

function operationsOf(object: ApiObject): string[] {
  return stepsOf(object).flatMap(({ operation, job }) => [operation.id, ...(job?.operation ? [job.operation.id] : [])]);
}
