import type { Step } from "../../discover/findings.js";
import { stepsOf } from "../../discover/steps.js";
import type { ProviderModel, Resource } from "../../model/provider-model.js";
import { memoizeWeakly } from "../../shared/memoize.js";

const unusedDeletes = memoizeWeakly((model: ProviderModel) => {
  const objects = [...model.resources, ...model.ephemerals];
  const used = new Set(objects.flatMap(({ finding }) => stepsOf(finding).map(({ operation }) => operation.id)));
  const deletes = model.spec.operations.filter(({ id, method }) => method === "DELETE" && !used.has(id));
  return new Map(deletes.map((operation) => [operation.path, operation]));
});

/** The DELETEs of a resource's collections, which the provider does not call. The mock serves them, so that it can be caught if it does. */
export function clearingsOf(model: ProviderModel, { finding, kind }: Resource): Step[] {
  return finding.creates.flatMap((create) => {
    const { path } = create.operation;
    const paths = new Set([path, path.replace(/\/\{[^{}]+\}\/?$/, "")]);
    const isCollection = (one: string) => !one.endsWith("}");
    return [...paths].flatMap((one) => {
      const operation = kind !== "Singleton" && isCollection(one) && unusedDeletes(model).get(one);
      return operation ? { ...create, operation } : [];
    });
  });
}
