import type { ApiObject, Discovery, FoundDataSource, Skipped } from "../discover/findings.js";
import { asSkipReason } from "../discover/rejections.js";
import { stepsOf } from "../discover/steps.js";
import type { Spec } from "../load/spec.js";

/**
 * The operations that nothing uses once the settings have had their say, in the spec's order.
 * `reasonFor` says why a finding's operations are no longer needed.
 */
export function skippedAfter(
  spec: Spec,
  discovery: Discovery,
  kept: { objects: readonly ApiObject[]; dataSources: readonly FoundDataSource[] },
  reasonFor: (finding: ApiObject | FoundDataSource) => string,
): Skipped[] {
  const inUse = new Set(kept.dataSources.map(({ read }) => read.operation.id));
  const polled = new Set<string | undefined>();
  for (const { operation, job } of kept.objects.flatMap(stepsOf)) {
    inUse.add((operation.whole ?? operation).id);
    polled.add(job?.operation?.id);
  }
  const reasons = new Map<string, string>();
  const release = (finding: ApiObject | FoundDataSource, id: string | undefined) => {
    if (id !== undefined && !inUse.has(id) && !polled.has(id)) reasons.set(id, asSkipReason(id, reasonFor(finding)));
  };
  for (const dataSource of discovery.dataSources) release(dataSource, dataSource.id);
  for (const object of discovery.objects) {
    for (const { operation, job } of stepsOf(object)) {
      release(object, (operation.whole ?? operation).id);
      release(object, job?.operation?.id);
    }
  }
  for (const { operation, reason } of discovery.skipped) if (!inUse.has(operation)) reasons.set(operation, reason);
  return spec.operations
    .filter(({ id }) => reasons.has(id))
    .map(({ id }) => ({ operation: id, reason: reasons.get(id) as string }));
}
