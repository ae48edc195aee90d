import type { FoundDataSource } from "../../discover/findings.js";
import type { ProviderModel } from "../../model/provider-model.js";

/** The reads that the provider makes besides its resources' own: the data sources, and the lists that show what is gone. */
export function readsOf({ resources, dataSources, otherReads }: ProviderModel): FoundDataSource[] {
  const lists = new Set(resources.flatMap((resource) => resource.lists.map(({ operation }) => operation)));
  return [...dataSources, ...otherReads.filter(({ finding }) => lists.has(finding.id))].map(({ finding }) => finding);
}
