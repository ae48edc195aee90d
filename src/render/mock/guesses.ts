import type { Attribute, Resource } from "../../model/provider-model.js";
import { childrenOf } from "../../model/tree.js";
import type { Decision } from "../../shared/decision.js";

/** The settings that `behaviour.ts` hands to the mock, by topic. */
const SHARED = {
  keys: /^(key|\w+\.(parameters|match|key_at))(\.|$)/,
  envelopes: /^\w+\.(wrap|unwrap)$/,
  jobs: /^\w+\.job(\.|$)/,
  statuses: /^(status|gone)(\.|$)/,
  calls: /^(kind|immutable|list|field_updates|(create|read|update|delete)(\.mask)?)$/,
  fields: /^fields\.(output|immutable|never_read|read_as|update_as|update)$/,
};

export type Topic = keyof typeof SHARED;
export const TOPICS = Object.keys(SHARED) as Topic[];

/** A guess that the mock and the provider both follow, so that they agree even if it is wrong. */
export interface SharedGuess extends Omit<Decision, "attribute"> {
  resource: string;
  /** Its dotted name in Terraform. */
  attribute?: string;
  topic: Topic;
}

export function sharedGuesses({ name: resource, decisions, attributes }: Resource): SharedGuess[] {
  const names = new Map(namesById(attributes));
  return decisions.filter(isGuess).flatMap(({ attribute, ...decision }) => {
    const setting = attribute === undefined ? decision.setting : `fields.${decision.setting}`;
    const topic = TOPICS.find((one) => SHARED[one].test(setting));
    return topic ? { resource, attribute: attribute && names.get(attribute), topic, ...decision } : [];
  });
}

/** What the last release holds on to was a guess then, and nobody has confirmed it since. */
function isGuess({ by, inferred }: Decision): boolean {
  return by === "assumed" || by === "release" || (by === "rule" && inferred?.confidence !== "stated");
}

function namesById(attributes: readonly Attribute[], prefix = ""): [id: string, name: string][] {
  return attributes.flatMap((one) => [
    [one.id, prefix + one.name],
    ...namesById(childrenOf(one), `${prefix}${one.name}.`),
  ]);
}
