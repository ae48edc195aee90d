import type { ToolOptions } from "../commands/options.js";
import { hang } from "../report/text.js";
import { canAsk, printNote } from "./terminal.js";

/** Offers to fetch the missing tools, if someone can answer. `clear` takes any spinner off the screen. */
export function fetchPrompt(clear?: () => void): ToolOptions["confirmFetch"] {
  if (!canAsk()) return undefined;
  return async (question, facts) => {
    clear?.();
    printNote(facts.flatMap((fact) => hang("", fact)).join("\n"));
    return (await import("./interview/index.js")).confirm(question, true);
  };
}
