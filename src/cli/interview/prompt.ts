// One prompt on standard error, which Esc can leave for the question before it.
import type { Key } from "node:readline";
import inquirer, { type DistinctQuestion } from "inquirer";
import { GoBack, type Place } from "../../commands/options.js";
import { paint } from "../terminal.js";

interface Context {
  output: NodeJS.WriteStream;
  signal: AbortSignal;
  readonly clearPromptOnDone: boolean;
}

/** Runs a prompt. It ends with `GoBack` if it calls `goBack` in a place that allows it. */
export async function orBack<Value>(
  place: Place | undefined,
  run: (context: Context, goBack: () => void) => Promise<Value>,
): Promise<Value> {
  const leaving = new AbortController();
  const goBack = () => place?.canGoBack && leaving.abort();
  const context = {
    output: process.stderr,
    signal: leaving.signal,
    // Inquirer reads this as the prompt ends. One that was left would look as if it still waited for an answer.
    get clearPromptOnDone() {
      return leaving.signal.aborted;
    },
  };
  try {
    return await run(context, goBack);
  } catch (error) {
    throw leaving.signal.aborted ? new GoBack() : error;
  }
}

type Unnamed<Question> = Question extends unknown ? Omit<Question, "name"> : never;

/** One of Inquirer's own prompts, none of which has a use for Esc. */
export function prompt<Value>(question: Unnamed<DistinctQuestion>, place?: Place): Promise<Value> {
  const hint = place?.canGoBack ? ` ${paint("dim", "[esc goes back]")}` : "";
  const message = (text: string, status: string) => paint("bold", text) + (status === "done" ? "" : hint);
  const whole = { ...question, theme: { style: { message } } };
  // Inquirer's runner would copy the context, so the prompt is called without it.
  const run = inquirer.prompt.prompts[question.type ?? "input"] as (
    question: object,
    context: Context,
  ) => Promise<Value>;
  return orBack(place, async (context, goBack) => {
    const onKey = (_: string, key?: Key) => key?.name === "escape" && goBack();
    process.stdin.on("keypress", onKey);
    try {
      return await run(whole, context);
    } finally {
      process.stdin.off("keypress", onKey);
    }
  });
}
