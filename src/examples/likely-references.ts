import type { Attribute, ProviderModel, Resource } from "../model/provider-model.js";
import { memoizeWeakly } from "../shared/memoize.js";
import { endOf } from "./borrowing.js";

const byNoun = memoizeWeakly(({ resources }: ProviderModel) => {
  const found = new Map<string, Resource[]>();
  for (const resource of resources.filter(({ kind, whyNoCreate }) => kind === "Owned" && !whyNoCreate)) {
    const words = resource.name.split("_");
    for (const noun of words.map((_, at) => words.slice(at).join("_"))) {
      found.set(noun, [...(found.get(noun) ?? []), resource]);
    }
  }
  return found;
});

const parentsOf = ({ attributes }: Resource) => attributes.filter(({ is }) => is.has("Parent")).map(({ name }) => name);

/**
 * What an ID most likely refers to, where the model is not sure enough to say. The provider acts on its references,
 * but an example only has to be more use than a made-up number.
 */
export function likelyReference(model: ProviderModel, owner: Resource, attribute: Attribute): Attribute["refers"] {
  const { name, is, type, elem } = attribute;
  const isEnd = name === "id" && attribute.path.length === 1 && endOf(owner) === name;
  const noun = isEnd ? owner.name.split("_").at(-1) : /^(.+)_(id|uuid|sid)s?$/.exec(name)?.[1];
  if (!noun || is.has("Shared") || (elem ?? attribute).enum) return undefined;

  const all = (byNoun(model).get(noun) ?? []).filter((one) => one !== owner);
  const own = parentsOf(owner);
  const near = all.filter((one) => parentsOf(one).length > 0 && parentsOf(one).every((parent) => own.includes(parent)));
  const [target, rival] = [near, all.filter((one) => one.name === noun), all].find((some) => some.length > 0) ?? [];
  const key = [name.replace(/s$/, ""), "id", "sid", "uuid"]
    .map((wanted) => target?.attributes.find((one) => one.name === wanted && target.keys.includes(wanted)))
    .find((one) => one && !one.is.has("Parent"));
  const fits = key && !rival && key.type === (elem?.type ?? type);
  return fits && target ? { resource: target.name, attribute: key.name } : undefined;
}
