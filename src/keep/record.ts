// The remarks and the decisions of an object, once the release has had its say.
import type { Attribute, Remark } from "../model/provider-model.js";
import { descend } from "../model/tree.js";
import type { Decision } from "../shared/decision.js";
import { isAt } from "./relations.js";
import { inferenceOn, type Since } from "./since.js";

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
  const subjectOf = ({ attribute, setting }: Decision) => `${attribute} ${setting}`;
  const ofRelease = new Map(overruled.map((one) => [subjectOf(one), one]));
  const stands = (one: Decision) => !absent.has(one.attribute ?? "") && !ofRelease.has(subjectOf(one));
  return [...decisions.filter(stands), ...ofRelease.values()];
}
