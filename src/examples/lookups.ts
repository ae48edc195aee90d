// The lookup by a natural key that a generated test tries.

import { parentsOf } from "../model/lookups.js";
import type { ProviderModel, Resource } from "../model/provider-model.js";
import { parametersOf } from "../model/resources/lookup.js";
import { PREFIX } from "./expressions.js";
import type { TestLifecycle } from "./index.js";

/** The parents and a natural key that no other object shares. Empty where the mock has no list that would show the object. */
export function testedLookup(model: ProviderModel, resource: Resource, { subject, update }: TestLifecycle): string[] {
  const { lookup, finding, keys, create } = resource;
  const values = update ?? subject.values;
  const name = lookup?.by.find((one) => String(values.get(one)).includes(PREFIX));
  const parents = parentsOf(resource);
  // With several creates, the object need not be in the list that takes the fewest parents.
  const list = lookup?.lists.find((one) => parametersOf(one.list).every((from) => parents.includes(from)))?.list;
  const isOwn = resource.lists.some(({ operation }) => operation === list?.operation);
  const isOwnPath = create.length === 1 || list?.path === create[0]?.path;
  const isMocked =
    list?.operation === finding.read?.operation.id ||
    [...model.dataSources, ...model.otherReads].some(
      (one) => one.finding.of === finding.id && one.finding.id === list?.operation,
    );
  const areKnown = parents.every((one) => keys.includes(one) || values.has(one));
  return name && isOwn && isOwnPath && isMocked && areKnown ? [...parents, name] : [];
}
