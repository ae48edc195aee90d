import { catalogueEntry } from "../../examples/published.js";
import type { ProviderModel } from "../../model/provider-model.js";
import { pagesOf } from "./pages.js";

/** Nobody makes the entries of a catalogue, so the mock starts with the one that the docs look up by name. */
export function mockCatalogues(model: ProviderModel): object[] {
  const sources = [...model.dataSources, ...model.otherReads];
  return model.dataSources.flatMap((source) => {
    const call = source.lookup?.lists[0]?.list;
    const operation = call?.operation;
    const list = operation && sources.find(({ finding }) => finding.read.operation.id === operation)?.finding;
    const entry = list && !list.of && catalogueEntry(model, source);
    if (!entry) return [];
    const { response, paging } = list.read;
    const pages = paging && pagesOf(paging);
    const assigned = [call?.keyAt ?? [source.lookup?.key]];
    const steps = [
      { role: "list", operation, unwrap: response?.unwrap, paging: pages },
      { role: "read", operation: source.read.operation, unwrap: source.read.unwrap, answers: true },
    ];
    return { name: source.name, steps, assigned, entry };
  });
}
