import type { FieldSettings } from "../config/config-schema.js";
import { costOf } from "../shared/harm.js";
import { compareText } from "../shared/order.js";
import type { Question } from "../shared/question.js";
import { positiveName } from "./attributes/naming.js";
import { type BuiltResource, type Doubt, doubtsAbout } from "./doubts.js";
import { wordsOf } from "./spelling.js";

/** At equal harm these wait, since what holds without an answer is the safe side. */
const SAFE_UNASKED: readonly Question["kind"][] = ["option", "invert"];
const RESOURCES_PER_QUESTION = 10;
const FEWEST_QUESTIONS = 2;

/** The open questions about fields: a few for a provider of `total` resources. `explain` shows the other guesses. */
export function fieldQuestions(subjects: readonly BuiltResource[], total: number): Question[] {
  const groups = new Map<string, [Doubt, ...Doubt[]]>();
  for (const subject of subjects) {
    for (const doubt of doubtsAbout(subject)) {
      const id = `${doubt.kind}:${doubt.attribute.path.at(-1)}`;
      if (!groups.get(id)?.push(doubt)) groups.set(id, [doubt]);
    }
  }
  const ranked = [...groups]
    .map(([id, doubts]) => {
      const question = ask(id, [doubts[0]]);
      return { id, doubts, cost: costOf(question), waits: Number(SAFE_UNASKED.includes(question.kind)) };
    })
    .sort(
      (a, b) => b.cost - a.cost || a.waits - b.waits || b.doubts.length - a.doubts.length || compareText(a.id, b.id),
    );
  const most = Math.max(FEWEST_QUESTIONS, Math.floor(total / RESOURCES_PER_QUESTION));
  // Answered ones keep their place, or each answer would bring up another question.
  return ranked.slice(0, most).flatMap(({ id, doubts }) => {
    const [first, ...others] = doubts.filter((doubt) => !doubt.answered);
    return first ? [ask(id, [first, ...others.filter((doubt) => doubt.holds === first.holds)])] : [];
  });
}

type Answer = [value: string, effect: string, settings: FieldSettings];

/** The question, what makes it a close call, and its answers for yes and for no. */
function wording(kind: Doubt["kind"], field: string): [text: string, evidence: string, yes: Answer, no: Answer] {
  switch (kind) {
    case "secret":
      return [
        `Can "${field}" hold a secret?`,
        "Its name suggests that it might, but the spec does not say.",
        ["secret", "Its value is hidden in plans, logs and errors.", { sensitive: true }],
        ["plain", "Its value is shown in plans.", { sensitive: false }],
      ];
    case "replace":
      return [
        `Is "${field}" fixed once the object exists?`,
        "The update request includes it, but perhaps only because it shares the create request's schema.",
        ["replace", "A change destroys the object and creates a new one.", { immutable: true }],
        ["update", "A change is sent as an update, and fails if the API ignores it.", { immutable: false }],
      ];
    case "order":
      return [
        `Does the order of "${field}" matter?`,
        "The order often matters in a list with this name, but the spec does not say.",
        [
          "ordered",
          "A different order on the server shows as drift, and the next apply corrects it.",
          { collection: "ordered" },
        ],
        ["unordered", "The server may return the elements in any order.", { collection: "unordered" }],
      ];
    case "option":
      return [
        `Does "${field}" only say how to create the object?`,
        "Only the create operation accepts it, and the API never returns it. It may be a one-time option or a lasting property.",
        [
          "option",
          "A later change only updates the state. Nothing is sent to the API, and the object is not replaced.",
          { create_option: true },
        ],
        ["property", "A change destroys the object and creates a new one.", { create_option: false }],
      ];
    case "invert":
      return [
        `Should "${field}" be turned into its opposite, "${positiveName(field)}"?`,
        "Its name is negative, so users would write false to switch the feature on.",
        ["invert", `Users write ${positiveName(field)}, and the provider sends the opposite value.`, { invert: true }],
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
