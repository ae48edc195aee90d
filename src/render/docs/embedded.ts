import type { Schema } from "../../load/spec.js";
import type { Attribute, ProviderModel, Resource } from "../../model/provider-model.js";
import { childrenOf } from "../../model/tree.js";
import { memoizeWeakly } from "../../shared/memoize.js";

/** So few fields are read sooner than a link is followed. */
const FEW = 4;

const byDefinition = memoizeWeakly(({ resources }: ProviderModel) => {
  const found = new Map<string, Resource[]>();
  for (const resource of resources.filter(({ kind }) => kind === "Owned")) {
    const { creates, read } = resource.finding;
    const schemas = [creates[0].request?.schema, read?.response?.schema];
    for (const definition of new Set(schemas.flatMap((schema) => schema?.definition ?? []))) {
      found.set(definition, [...(found.get(definition) ?? []), resource]);
    }
  }
  return found;
});

/** The resource whose objects an attribute holds, if that resource's page has the attribute's fields. */
export function embeddedResource(model: ProviderModel, attribute: Attribute): string | undefined {
  const fields = childrenOf(attribute).filter(({ is }) => !is.has("Constant"));
  if (fields.length <= FEW || attribute.is.has("Variant")) return undefined;
  const { create, update, read } = attribute.schemas;
  const objectOf = (schema: Schema | undefined) => schema?.items ?? schema?.values?.items ?? schema;
  const candidates = [create, update, read].flatMap(
    (schema) => byDefinition(model).get(objectOf(schema)?.definition ?? "") ?? [],
  );
  return candidates
    .filter(({ attributes }) => fields.every((field) => attributes.some(({ name }) => name === field.name)))
    .sort((a, b) => a.name.length - b.name.length)[0]?.name;
}
