// The provider's own attributes follow the fields that they serve.
import { withSecretValues } from "../model/attributes/secret-values.js";
import type { Attribute, DeclaredResource } from "../model/provider-model.js";
import { replaces } from "../model/resources/gaps.js";
import { allLabels, labelsDoc, twinOf } from "../model/resources/managing.js";
import { inputsIn } from "../model/tree.js";

export const twinnedIn = ({ attributes }: DeclaredResource) =>
  new Set(attributes.flatMap(({ twinOf }) => twinOf ?? []));

/** The path of the attribute that one of the provider's own serves: a twin's secret, or the labels that it shows. */
export function servedBy(name: string, roots: readonly Attribute[]): string | undefined {
  const own = roots.filter(({ id }) => id.startsWith("+"));
  if (own.some(({ id }) => id === `+${name}` && name.startsWith("effective_"))) return name.slice("effective_".length);
  return own.find((one) => one.twinOf && [one.name, `${one.name}_version`].includes(name))?.twinOf;
}

/** The fields with their twins, the outputs for all labels and the rest. Below `kept`, the twins are the release's. */
export function withManaging(
  all: Attribute[],
  was: DeclaredResource,
  now: DeclaredResource,
  kept: ReadonlySet<string>,
): Attribute[] {
  const fields = all
    .filter(({ id }) => !id.startsWith("+"))
    .map((one) => (one.type === "Map" ? { ...one, doc: labelsDoc(one) } : one));
  const inputs = inputsIn(fields);
  const isWithin = (path: string, outer: string) => path === outer || path.startsWith(`${outer}.`);
  const [before, after] = [twinnedIn(was), twinnedIn(now)];
  const twins = inputs.flatMap(({ attribute, path }) => {
    if (!([...kept].some((outer) => isWithin(path, outer)) ? before : after).has(path)) return [];
    const isFrozen = inputs.some((outer) => isWithin(path, outer.path) && replaces(outer.attribute));
    return twinOf(attribute, path, isFrozen);
  });
  const labels = fields.filter(({ is }) => is.has("Additive")).map(allLabels);
  const others = all.filter(({ id, name }) => id.startsWith("+") && id !== "+secret_values" && !servedBy(name, all));
  const attributes = [...fields, ...twins, ...labels, ...others];
  const hasSecretValues = [...was.attributes, ...now.attributes].some(({ id }) => id === "+secret_values");
  return hasSecretValues ? withSecretValues(attributes, "resource") : attributes;
}
