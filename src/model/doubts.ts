// The fields that the spec leaves in doubt. `questions.ts` asks about a few of them.

import type { FieldSettings } from "../config/config-schema.js";
import { positiveName } from "./attributes/naming.js";
import { infer } from "./decisions.js";
import type { Attribute, Resource } from "./provider-model.js";
import { createOption, POSSIBLE_OPTION } from "./rules/create-options.js";
import { apiNameOf, schemaOf } from "./rules/evidence.js";
import { isHookConfig } from "./rules/secrets.js";
import { wordsOf } from "./spelling.js";
import { childrenOf, isInput } from "./tree.js";

/** A field that the spec leaves in doubt, as one resource has it. */
export interface Doubt {
  kind: "secret" | "replace" | "order" | "invert" | "option";
  resource: Resource;
  attribute: Attribute;
  answered: boolean;
  /** What the model does with no answer. */
  holds: boolean;
}

export interface BuiltResource {
  resource: Resource;
  settings: ReadonlyMap<Attribute, FieldSettings>;
}

const DEFINING = /^(algorithm|engine|region|architecture)$/;
const MAY_BE_ORDERED = /(^|_)(nameservers|dns_servers|resolvers|routes|policies|actions|upstreams|backends)$/;
const NEGATIVE = /^(disable|disallow|prohibit|forbid)_/;

const ANSWERED_BY = {
  secret: "sensitive",
  replace: "immutable",
  order: "collection",
  invert: "invert",
  option: "create_option",
} as const;

/** What holds of a doubt that no rule and no answer has settled, and the other answer. */
const UNSETTLED = {
  secret: { value: false, other: true, because: "might mean a secret, but the spec does not say so" },
  replace: {
    value: false,
    other: true,
    because: "suggests a value that cannot change, but it is in a schema that the create and the update share",
  },
  order: { value: "unordered", other: "ordered", because: "may mean a sequence, but the spec does not say so" },
} as const;

/** Records the guess in each doubt, so that those which are not asked about can still be looked up. */
export function recordDoubts(subject: BuiltResource): void {
  for (const { kind, attribute } of doubtsAbout(subject)) {
    // An option has its rule's record, and nothing is inverted unless a setting asks for it.
    if (kind === "option" || kind === "invert") continue;
    const { value, other, because } = UNSETTLED[kind];
    const name = `the name "${apiNameOf(attribute)}"`;
    infer(subject.resource, attribute.id, ANSWERED_BY[kind], {
      rule: `doubtful-${kind}`,
      value,
      confidence: "guess",
      evidence: `${name} ${because}`,
      pointer: schemaOf(attribute)?.pointer,
      considered: [{ value: other, evidence: `${name} often means that` }],
    });
  }
}

/** The settings of a resource that answer a question, as `path setting`. They have that effect, if no other. */
export function answersIn(subject: BuiltResource): Set<string> {
  const doubts = doubtsAbout(subject);
  return new Set(doubts.map(({ attribute, kind }) => `${attribute.path.join(".")} ${ANSWERED_BY[kind]}`));
}

export function doubtsAbout(subject: BuiltResource, siblings = subject.resource.attributes): Doubt[] {
  const { resource } = subject;
  return siblings
    .filter((one) => isInput(one) && !one.is.has("Managing"))
    .flatMap((attribute) => {
      const settings = subject.settings.get(attribute) ?? {};
      const doubts: Doubt[] = [];
      const raise = (kind: Doubt["kind"], setting: unknown, holds: boolean) =>
        doubts.push({ kind, resource, attribute, answered: setting !== undefined, holds });
      const name = wordsOf(attribute.path.at(-1) ?? "");
      const { create, update, parameter } = attribute.schemas;
      const description = (create ?? update)?.description ?? "";
      const atRoot = attribute.path.length === 1;

      const bareKey = name === "key" && atRoot && !parameter && attribute.type === "String" && !attribute.enum;
      const explained = /\b(public|ssh|gpg|pgp|secret|private|name|identif\w+|unique)\b/i.test(description);
      const bag = ["Map", "Dynamic"].includes(attribute.type) && atRoot && isHookConfig(name, resource.key);
      if (bag || (bareKey && !explained)) raise("secret", settings.sensitive, attribute.is.has("Sensitive"));

      const defining = DEFINING.test(name) && attribute.type === "String";
      const upserts = resource.operations.creates.includes(resource.operations.update ?? "");
      if (defining && atRoot && !parameter && !upserts && create !== undefined && create === update) {
        raise("replace", settings.immutable, attribute.is.has("Immutable"));
      }

      if (MAY_BE_ORDERED.test(name) && update && (attribute.type === "List" || settings.collection !== undefined)) {
        raise("order", settings.collection, attribute.is.has("Ordered"));
      }

      const positive = attribute.type === "Bool" && NEGATIVE.test(name) && positiveName(name);
      if (positive && !siblings.some((other) => other !== attribute && other.name === positive)) {
        raise("invert", settings.invert, false);
      }

      const isAsked = attribute.is.has("CreateOption") || settings.create_option === false;
      if (isAsked && createOption(attribute, siblings)?.rule === POSSIBLE_OPTION)
        raise("option", settings.create_option, true);
      return [...doubts, ...doubtsAbout(subject, childrenOf(attribute))];
    });
}
