// The lookup by a natural key that a generated test tries, and the lists that the mock keeps for it.

import { parentsOf } from "../model/lookups.js";
import type { Call, ProviderModel, Resource } from "../model/provider-model.js";
import { parametersOf } from "../model/resources/lookup.js";
import { isInput } from "../model/tree.js";
import { memoizeWeakly } from "../shared/memoize.js";
import { PREFIX } from "./expressions.js";
import type { TestLifecycle } from "./index.js";

/** From a list's operation to the id of the object that the mock shows there in any case. */
const holdersIn = memoizeWeakly(({ resources, dataSources, otherReads }: ProviderModel) => {
  const own = new Set(resources.flatMap(({ lists }) => lists.map(({ operation }) => operation)));
  const reads = [...dataSources, ...otherReads.filter(({ finding }) => own.has(finding.id))];
  return new Map([
    ...resources.flatMap(({ read, finding }) => (read?.match ? [[read.operation, finding.id] as const] : [])),
    ...reads.flatMap(({ finding }) => (finding.of ? [[finding.id, finding.of] as const] : [])),
  ]);
});

/** The other lists that a lookup reads: those of summaries, searches, and a parent's field that nobody sets. */
export function searchedLists(model: ProviderModel, { lookup }: Resource): Call[] {
  const isInputOf = ({ operation, unwrap }: Call, { read, attributes }: Resource) =>
    read?.operation === operation && attributes.some((one) => isInput(one) && one.wire.at(-1) === unwrap.at(-1));
  return (lookup?.lists ?? [])
    .map(({ list }) => list)
    .filter((list) => !holdersIn(model).has(list.operation) && !model.resources.some((one) => isInputOf(list, one)));
}

/** The parents and a natural key that no other object shares. Empty where the mock has no list that would show the object. */
export function testedLookup(model: ProviderModel, resource: Resource, { subject, update }: TestLifecycle): string[] {
  const { lookup, finding, keys, create } = resource;
  const values = update ?? subject.values;
  const name = lookup?.by.find((one) => String(values.get(one)).includes(PREFIX));
  const parents = parentsOf(resource);
  const list = lookup?.lists.find((one) => parametersOf(one.list).every((from) => parents.includes(from)))?.list;
  if (!name || !list) return [];
  // With several creates, the object need not be in the list that takes the fewest parents.
  const isOwnPath = create.length === 1 || list.path === create[0]?.path;
  const isMocked = holdersIn(model).get(list.operation) === finding.id || searchedLists(model, resource).includes(list);
  const areKnown = parents.every((one) => keys.includes(one) || values.has(one));
  return isOwnPath && isMocked && areKnown ? [...parents, name] : [];
}
