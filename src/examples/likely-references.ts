import type { Attribute, ProviderModel, Resource } from "../model/provider-model.js";
import { spellingOf } from "../model/spelling.js";
import { memoizeWeakly } from "../shared/memoize.js";
import { endOf } from "./borrowing.js";
import { singular } from "./lifelike.js";

const byNoun = memoizeWeakly(({ resources }: ProviderModel) => {
  const found = new Map<string, Resource[]>();
  for (const resource of resources.filter(({ kind, whyNoCreate }) => kind === "Owned" && !whyNoCreate)) {
    const words = resource.name.split("_");
    // An identity provider instance is an identity provider.
    const whole = words.length > 2 && words.at(-1) === "instance" ? [words.slice(0, -1)] : [];
    for (const noun of [...words.map((_, at) => words.slice(at)), ...whole].map((own) => spellingOf(own.join("")))) {
      found.set(noun, [...(found.get(noun) ?? []), resource]);
    }
  }
  return found;
});

const TOO_GENERAL = /^(key|token|secret|client|external|source|target|resource|parent|object|item)$/;

const parentsOf = ({ attributes }: Resource) => attributes.filter(({ is }) => is.has("Parent")).map(({ name }) => name);

/**
 * What an ID most likely refers to, where the model is not sure enough to say. The provider acts on its references,
 * but an example only has to be more use than a made-up number.
 */
export function likelyReference(model: ProviderModel, owner: Resource, attribute: Attribute): Attribute["refers"] {
  const { name, is, type, elem } = attribute;
  const noun = nounOf(owner, attribute);
  if (!noun || is.has("Shared") || (elem ?? attribute).enum) return undefined;
  const [target, rival] = resourcesCalled(model, owner, noun);
  const key = [name.replace(/s$/, ""), name.split("_").at(-1), "id", "sid", "uuid"]
    .map((wanted) => target?.attributes.find((one) => one.name === wanted && target.keys.includes(one.name)))
    .find((one) => one && !one.is.has("Parent"));
  const fits = key && !rival && key.type === (elem?.type ?? type);
  return fits && target ? { resource: target.name, attribute: key.name } : undefined;
}

/** The resources that a noun in one of the owner's fields most likely means. */
export function resourcesCalled(model: ProviderModel, owner: Resource, noun: string): Resource[] {
  if (TOO_GENERAL.test(noun)) return [];
  const all = (byNoun(model).get(spellingOf(noun)) ?? []).filter((one) => one !== owner);
  const own = parentsOf(owner);
  const [area] = owner.name.split("_");
  const likeliest = [
    all.filter((one) => one.name === `${owner.name}_${noun}`),
    all.filter((one) => parentsOf(one).length > 0 && parentsOf(one).every((parent) => own.includes(parent))),
    all.filter((one) => one.name === noun),
    all.filter((one) => one.name === `${area}_${noun}`),
    all,
  ];
  return likeliest.find((some) => some.length > 0) ?? [];
}

/** What the attribute holds the key of, going by its name or by that of what holds it. */
function nounOf(owner: Resource, { name, is, path, pick }: Attribute): string | undefined {
  if (name === "id" && path.length > 1) return singular(path.at(-2) ?? "");
  if (name === "id") return endOf(owner) === name ? owner.name.split("_").at(-1) : undefined;
  const suffixed = is.has("Parent") ? /^(.+)_(id|uu?id|sid|key|slug)$/ : /^(.+)_(id|uu?id|sid)s?$/;
  return suffixed.exec(name)?.[1] ?? (pick && singular(path.at(-1) ?? ""));
}
