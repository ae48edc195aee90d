// The one ranking of what a wrong guess can do. It orders both the guesses that are shown and the questions that are asked.
import type { Question } from "./question.js";

/** Destroy or change the wrong object; show a secret; destroy an object that could have stayed; or less than these. */
export type Harm = "delete" | "leak" | "replace" | "other";

/** `contested`: the spec has signs both ways. Else the confidence of the rule. */
export type Doubt = "contested" | "guess" | "likely";

// A contested replacement is more often wrong than a delete that was picked by its name, and so comes before it.
const COSTS: Record<Harm, number> = { delete: 7, leak: 6, replace: 5, other: 0 };
const CHANCES: Record<Doubt, number> = { contested: 3, guess: 2, likely: 1 };

/** What a setting of a resource, or of one of its fields, does with this value if the value is wrong. */
export function harmOf(of: "resource" | "field", setting: string, value: unknown): Harm {
  if (of === "field") {
    if (setting === "sensitive" && !value) return "leak";
    return (setting === "immutable" && value) || (setting === "create_option" && !value) ? "replace" : "other";
  }
  if (setting === "key" || (setting === "delete" && value)) return "delete";
  // An object that is taken for gone is created again.
  return setting === "update" || (setting === "gone.field" && value) ? "replace" : "other";
}

/** The riskiest first. Equals keep their order. */
export function byRisk<Guess extends { harm: Harm; doubt: Doubt }>(guesses: readonly Guess[]): Guess[] {
  const riskOf = ({ harm, doubt }: Guess) => COSTS[harm] * CHANCES[doubt];
  return guesses.toSorted((a, b) => riskOf(b) - riskOf(a));
}

/** Every question is contested, so it weighs as much as the harm of its worst answer. */
export function costOf({ choices }: Question): number {
  const costs = choices.map(({ settings: [first] }) => {
    const [, , setting = "", , ofField = ""] = first?.path ?? [];
    return COSTS[
      setting === "fields" ? harmOf("field", ofField, first?.value) : harmOf("resource", setting, first?.value)
    ];
  });
  return Math.max(0, ...costs);
}

export function questionsByRisk(questions: readonly Question[]): Question[] {
  return questions.toSorted((a, b) => costOf(b) - costOf(a));
}
