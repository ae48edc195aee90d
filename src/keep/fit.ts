import type { Attribute, Call, Remark } from "../model/provider-model.js";
import { isSent } from "../model/resources/bodies.js";
import type { Purpose } from "../model/resources/calls.js";
import { childrenOf, descend } from "../model/tree.js";
import type { Decision } from "../shared/decision.js";
import { inferenceOn, type Since } from "./since.js";

export function isAt(attributes: readonly Attribute[], path: string): boolean {
  const [name, ...rest] = path.split(".");
  const found = attributes.find((one) => one.name === name);
  return found !== undefined && (rest.length === 0 || isAt(childrenOf(found), rest.join(".")));
}

/** What an attribute says of others lapses with them. Twins are settled later, so those count as there. */
export function withoutStrangers(siblings: Attribute[], roots: readonly Attribute[]): Attribute[] {
  const among = (names: string[] | undefined, all: readonly Attribute[]) =>
    names?.filter((name) => all.some((one) => name === one.name || name === `${one.name}_wo`));
  const within = (one: Attribute): Attribute =>
    one.elem ? { ...one, elem: within(one.elem) } : { ...one, attributes: withoutStrangers(one.attributes, roots) };
  return siblings.map((one) => ({
    ...within(one),
    key: childrenOf(one).some(({ name }) => name === one.key) ? one.key : undefined,
    changesWith: among(one.changesWith, roots),
    conflicts: among(one.conflicts, siblings),
    requiredWith: among(one.requiredWith, siblings),
    exactlyOneOf: among(one.exactlyOneOf, siblings),
    atLeastOneOf: among(one.atLeastOneOf, siblings),
  }));
}

/** The call, carrying the root attributes that were kept just as it did in the release. */
export function withFieldsOf(
  call: Call,
  was: Call | undefined,
  attributes: readonly Attribute[],
  kept: ReadonlySet<string>,
  purpose: Purpose,
): Call {
  const has = (name: string) => attributes.some((one) => one.name === name);
  const params = [
    ...call.params.filter(({ from }) => from === undefined || has(from)),
    ...(was?.params ?? []).filter(
      ({ name, from }) =>
        from !== undefined &&
        kept.has(from) &&
        has(from) &&
        !call.params.some((one) => one.name === name && one.from && has(one.from)),
    ),
  ];
  if (!call.body || !(call.only ?? was?.only)) return { ...call, params };
  const carries = (one: Call, attribute: Attribute) => one.only?.includes(attribute.name) ?? isSent(attribute, purpose);
  const carried = attributes.filter((one) => carries(was && (kept.has(one.name) || !call.only) ? was : call, one));
  // An empty list would read as no limit at all.
  if (carried.length === 0 && purpose !== "update") return { ...call, params, body: undefined, only: undefined };
  return { ...call, params, only: carried.map(({ name }) => name) };
}

export function stillTrue(remarks: readonly Remark[], attributes: readonly Attribute[]): Remark[] {
  return remarks.filter(({ kind, attribute }) => !attribute || kind === "dropped" || isAt(attributes, attribute));
}

/** The decisions of the attributes that are there, in which the release has overruled the rules. */
export function decisionsOf(
  since: Since,
  decisions: readonly Decision[],
  attributes: readonly Attribute[],
): Decision[] {
  const absent = new Set(
    since.kept.filter(({ setting, released }) => setting === "exclude" && released).map(({ attribute }) => attribute),
  );
  const ids = new Set(descend(attributes).map(({ id }) => id));
  const overruled = since.kept.flatMap(({ attribute, setting, released }): Decision[] => {
    if (attribute === undefined || !ids.has(attribute) || setting === "refers") return [];
    const stated = setting === "update" ? { setting: "immutable", value: !released } : { setting, value: released };
    return [{ attribute, ...stated, by: "release", inferred: inferenceOn(since, attribute, stated.setting) }];
  });
  const unique = [...new Map(overruled.map((one) => [`${one.attribute} ${one.setting}`, one]))];
  const replaced = new Set(unique.map(([id]) => id));
  const stands = ({ attribute, setting }: Decision) =>
    !absent.has(attribute ?? "") && !replaced.has(`${attribute} ${setting}`);
  return [...decisions.filter(stands), ...unique.map(([, one]) => one)];
}
