// Finds the attributes that `conflicts` and its like name.
import { suggest } from "../../config/nearest.js";
import type { Attribute } from "../provider-model.js";
import { isAcrossLevels, relativeName, sharedDepth } from "../relations.js";
import { SettingError } from "../setting-error.js";
import { terraformName } from "../spelling.js";
import { childrenOf, descend } from "../tree.js";
import type { Walk } from "./walk.js";

/** An attribute with those around it, the outermost first. */
type Chain = readonly Attribute[];

/** Each name is looked for beside the attribute, and then in each object around it. One that starts with a dot is at the top. */
export function relatedNames(
  walk: Walk,
  roots: Chain,
  own: Chain,
  setting: string,
  names: readonly string[],
): string[] {
  const outer = own.slice(0, -1);
  const fail = (problem: string): never => {
    throw new SettingError(walk, own.at(-1)?.path, setting, problem);
  };
  return names.flatMap((name) => {
    const starts = name.startsWith(".") ? [[]] : own.map((_, depth) => own.slice(0, depth)).reverse();
    const [chain] = starts.flatMap((start) => {
      const holder = start.at(-1);
      const found = findChain(holder ? childrenOf(holder) : roots, name.replace(/^\./, ""));
      return found ? [[...start, ...found]] : [];
    });
    // The settings were checked against the beta provider, so it is that one's alone.
    if (!chain && walk.configured.isStable) return [];
    if (!chain) return fail(`there is no field "${name}" here.${advice(roots, outer, name)}`);
    const shared = sharedDepth(own, chain);
    if (shared === own.length && shared === chain.length) return [];
    if (shared === own.length || shared === chain.length)
      return fail(`${name} and this field lie one inside the other, so neither is set without the outer one`);
    if (isAcrossLevels(relativeName(outer, chain)) && [own, chain].some((one) => one.at(-1)?.is.has("Variant")))
      return fail(
        `a variant is chosen among its siblings, so no rule can tie it to another level, as this does with ${name}`,
      );
    const collection = [...outer.slice(shared), ...chain.slice(shared, -1)].find(({ elem }) => elem);
    if (collection)
      return fail(
        `${name} and this field must both lie inside ${collection.name}, or both outside it, as it has many elements`,
      );
    return relativeName(outer, chain);
  });
}

/** A field of that name at another level, or else the nearest name. */
function advice(roots: Chain, outer: Chain, name: string): string {
  const holder = outer.at(-1);
  const paths = descend(roots).map(({ path }) => path.join("."));
  const elsewhere = paths.find((path) => path.endsWith(`.${name}`));
  const beside = (holder ? childrenOf(holder) : []).flatMap(({ path }) => path.slice(-1));
  return elsewhere ? ` Did you mean "${elsewhere}"?` : suggest(name, [...beside, ...paths]);
}

/** By names in Terraform or in the API. The field of an object that is flattened keeps its dotted path. */
export function findChain(among: Chain, written: string): Attribute[] | undefined {
  const spellings = ({ path }: Attribute) =>
    path.flatMap((_, at) => [path.slice(at).join("."), path.slice(at).map(terraformName).join(".")]);
  const named = [
    ...among.map((one) => [one, one.name] as const),
    ...among.flatMap((one) => spellings(one).map((name) => [one, name] as const)),
  ];
  for (const [one, name] of named) {
    if (name === written) return [one];
    const rest = written.startsWith(`${name}.`) && findChain(childrenOf(one), written.slice(name.length + 1));
    if (rest) return [one, ...rest];
  }
  return undefined;
}
