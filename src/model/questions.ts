import type { FieldSettings } from "../config/config-schema.js";
import { compareText } from "../shared/order.js";
import type { Question } from "../shared/question.js";
import { positiveName } from "./attributes/naming.js";
import type { Attribute, Resource } from "./provider-model.js";
import { createOption, POSSIBLE_OPTION } from "./rules/create-options.js";
import { isHookConfig } from "./rules/secrets.js";
import { wordsOf } from "./spelling.js";
import { childrenOf, isInput } from "./tree.js";

/** A field that the spec leaves in doubt, as one resource has it. */
interface Doubt {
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

/** The costlier a wrong guess, the earlier. */
const KINDS = ["secret", "replace", "order", "invert", "option"] as const;
const RESOURCES_PER_QUESTION = 10;
const FEWEST_QUESTIONS = 2;

const DEFINING = /^(algorithm|engine|region|architecture)$/;
const MAY_BE_ORDERED = /(^|_)(nameservers|dns_servers|resolvers|routes|policies|actions|upstreams|backends)$/;
const NEGATIVE = /^(disable|disallow|prohibit|forbid)_/;

/** The open questions about the fields of some of a provider's `total` resources. */
export function fieldQuestions(subjects: readonly BuiltResource[], total: number): Question[] {
  const groups = new Map<string, Doubt[]>();
  for (const subject of subjects) {
    for (const doubt of doubtsAmong(subject, subject.resource.attributes)) {
      const id = `${doubt.kind}:${doubt.attribute.path.at(-1)}`;
      groups.set(id, [...(groups.get(id) ?? []), doubt]);
    }
  }
  const cost = (doubts: Doubt[]) => KINDS.indexOf(doubts[0]?.kind ?? "invert");
  const ranked = [...groups].sort(
    ([a, first], [b, second]) => cost(first) - cost(second) || second.length - first.length || compareText(a, b),
  );
  const most = Math.max(FEWEST_QUESTIONS, Math.floor(total / RESOURCES_PER_QUESTION));
  const isOption = ([, doubts]: [string, Doubt[]]) => doubts[0]?.kind === "option";
  // Answered ones keep their place, or each answer would bring up another question.
  return [
    ...ranked.filter((group) => !isOption(group)).slice(0, most),
    ...ranked.filter(isOption).slice(0, most),
  ].flatMap(([id, doubts]) => {
    const [first, ...others] = doubts.filter((doubt) => !doubt.answered);
    return first ? [ask(id, [first, ...others.filter((doubt) => doubt.holds === first.holds)])] : [];
  });
}

const ANSWERED_BY = {
  secret: "sensitive",
  replace: "immutable",
  order: "collection",
  invert: "invert",
  option: "create_option",
} as const;

/** The settings of a resource that answer a question, as `path setting`. They have that effect, if no other. */
export function answersIn(subject: BuiltResource): Set<string> {
  const doubts = doubtsAmong(subject, subject.resource.attributes);
  return new Set(doubts.map(({ attribute, kind }) => `${attribute.path.join(".")} ${ANSWERED_BY[kind]}`));
}

function doubtsAmong(subject: BuiltResource, siblings: readonly Attribute[]): Doubt[] {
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
      return [...doubts, ...doubtsAmong(subject, childrenOf(attribute))];
    });
}

type Answer = [value: string, effect: string, settings: FieldSettings];

/** The question, what makes it a close call, and its answers for yes and for no. */
function wording(kind: Doubt["kind"], field: string): [text: string, evidence: string, yes: Answer, no: Answer] {
  switch (kind) {
    case "secret":
      return [
        `Can "${field}" hold a secret?`,
        "Its name suggests that it may, and the spec does not say.",
        ["secret", "Its value is hidden in plans, logs and errors.", { sensitive: true }],
        ["plain", "Its value is shown in plans.", { sensitive: false }],
      ];
    case "replace":
      return [
        `Is "${field}" fixed once the object exists?`,
        "The update lists it, but only because it has the same schema as the create.",
        ["replace", "A change destroys the object and creates a new one.", { immutable: true }],
        ["update", "A change is sent as an update, and fails if the API ignores it.", { immutable: false }],
      ];
    case "order":
      return [
        `Does the order of "${field}" matter?`,
        "Lists of this name are often tried from first to last, and the spec does not say.",
        ["ordered", "Another order on the server is drift, and is put right.", { collection: "ordered" }],
        ["unordered", "The server may return the elements in any order.", { collection: "unordered" }],
      ];
    case "option":
      return [
        `Does "${field}" only say how to create the object?`,
        "Only the create takes it and no read shows it. It may describe the act, or the object.",
        [
          "option",
          "A later change is stored, and neither reaches the API nor replaces the object.",
          { create_option: true },
        ],
        ["property", "A change destroys the object and creates a new one.", { create_option: false }],
      ];
    case "invert":
      return [
        `Should "${field}" be turned into its opposite, "${positiveName(field)}"?`,
        "It is a negative, so switching the feature on means writing false.",
        ["invert", `Users write ${positiveName(field)}, and the opposite is sent.`, { invert: true }],
        ["keep", `Users write ${wordsOf(field)}, as in the API.`, { invert: false }],
      ];
  }
}

function ask(id: string, doubts: [Doubt, ...Doubt[]]): Question {
  const [{ kind, attribute, holds }] = doubts;
  const [text, evidence, yes, no] = wording(kind, attribute.path.at(-1) ?? "");
  const { create, update } = attribute.schemas;
  const said = (create ?? update)?.description && attribute.doc ? [`The spec says: ${attribute.doc}`] : [];
  const operation = doubts[0].resource.operations[create || kind === "option" ? "creates" : "update"];
  const choices = (holds ? [yes, no] : [no, yes]).map(([value, effect, answer]) => ({
    value,
    effect,
    settings: doubts.flatMap((doubt) =>
      Object.entries(answer).map(([setting, stated]) => ({
        path: ["resources", doubt.resource.key, "fields", doubt.attribute.path.join("."), setting],
        value: stated,
      })),
    ),
  }));
  return {
    id,
    kind,
    text,
    evidence: [
      ...[operation ?? []]
        .flat()
        .slice(0, 1)
        .map((one) => `It is sent by ${one}.`),
      evidence,
      ...said,
    ],
    resources: [...new Set(doubts.map((doubt) => doubt.resource.key))],
    choices,
    recommended: (holds ? yes : no)[0],
  };
}
