// Fits the values of an object to the rules between attributes of different levels in it.
import type { Attribute } from "../model/provider-model.js";
import { chainAt, isAcrossLevels, pathOf, RELATIONS, type Relation } from "../model/relations.js";
import { compareText } from "../shared/order.js";
import type { Values } from "./expressions.js";

/** An attribute, after the objects that lead to it. */
type Chain = readonly Attribute[];

interface Rule {
  relation: Relation;
  /** The first states the rule. */
  members: Chain[];
}

/** `make` gives the least value of an attribute. */
export function fitAcrossLevels(
  attributes: readonly Attribute[],
  values: Values,
  make: (one: Attribute) => unknown,
): void {
  if (!hasRulesAcross(attributes)) return;
  const rules = rulesIn(attributes, attributes, []);
  const isSet = (chain: Chain) => holderOf(values, chain)?.has(chain.at(-1)?.name ?? "") === true;
  const set = (chain: Chain) => {
    for (const [depth, one] of chain.entries()) {
      const holder = holderOf(values, chain.slice(0, depth + 1));
      if (!holder?.has(one.name)) holder?.set(one.name, make(one));
    }
  };
  const unset = (chain: Chain) => {
    const optional = chain.slice(0, chain.findLastIndex(({ is }) => !is.has("Required")) + 1);
    holderOf(values, optional)?.delete(optional.at(-1)?.name ?? "");
  };

  // A create and an update make the same choice, since a side may be one that no update changes.
  const chosen = new Set<Attribute | undefined>();
  const isNeeded = (chain: Chain) =>
    chain.some((one) => chosen.has(one) || one.exactlyOneOf?.every((name) => !isAcrossLevels(name)));
  const ranked = (members: Chain[]) =>
    members.toSorted(
      (a, b) =>
        Number(isNeeded(b)) - Number(isNeeded(a)) ||
        a.length - b.length ||
        compareText(a.at(-1)?.id ?? "", b.at(-1)?.id ?? ""),
    );
  for (const { relation, members } of rules) {
    const [first = [], ...others] = ranked(members);
    if (relation !== "exactlyOneOf" && (relation !== "atLeastOneOf" || members.some(isSet))) continue;
    set(first);
    chosen.add(first.at(-1));
    if (relation === "exactlyOneOf") others.forEach(unset);
  }
  for (const { relation, members } of rules) {
    if (relation === "conflicts") ranked(members.filter(isSet)).slice(1).forEach(unset);
  }
  for (const { relation, members } of rules) {
    if (relation === "requiredWith" && isSet(members[0] ?? [])) members.forEach(set);
  }
}

function hasRulesAcross(attributes: readonly Attribute[]): boolean {
  return attributes.some(
    (one) => RELATIONS.some(([, relation]) => one[relation]?.some(isAcrossLevels)) || hasRulesAcross(one.attributes),
  );
}

/** The rules that reach up to these roots, and no further. */
function rulesIn(roots: readonly Attribute[], siblings: readonly Attribute[], outer: readonly string[]): Rule[] {
  return siblings.flatMap((one) => {
    const own = RELATIONS.flatMap(([, relation]) => {
      const names = one[relation] ?? [];
      const groups = relation === "exactlyOneOf" || relation === "atLeastOneOf" ? [names] : names.map((name) => [name]);
      return groups.flatMap((group): Rule[] => {
        if (
          !group.some(isAcrossLevels) ||
          Math.max(...group.map((name) => name.split("../").length - 1)) !== outer.length
        )
          return [];
        const members = [one.name, ...group].map((name) => chainAt(roots, pathOf(outer, name)));
        return [{ relation, members: members.filter((chain) => chain.length > 0) }];
      });
    });
    return one.attributes.length > 0 ? [...own, ...rulesIn(roots, one.attributes, [...outer, one.name])] : own;
  });
}

function holderOf(values: Values, chain: Chain): Values | undefined {
  const holder = chain
    .slice(0, -1)
    .reduce<unknown>((at, { name }) => (at instanceof Map ? at.get(name) : undefined), values);
  return holder instanceof Map ? holder : undefined;
}
