import type { Generated } from "../commands/options.js";
import { guessesIn } from "../explain/guesses.js";
import { riskLines } from "../report/guesses.js";
import { commandIn } from "./outcome.js";

const MOST = 5;

/** What `init` ends with, or nothing if no guess could do harm. A data source can only show what the API returns. */
export function riskiestGuesses({ dir, model }: Generated): string {
  const { lines, left } = riskLines(guessesIn(model, []), MOST, (subject) => commandIn(dir, "explain", subject));
  if (lines.length === 0) return "";
  const rest = left > 0 ? ["", `For the other ${left}: ${commandIn(dir, "explain")}`] : [];
  return ["", "Check these guesses, which could delete, leak or replace something:", ...lines, ...rest, ""].join("\n");
}
