// One prompt on standard error, which Esc can leave for the question before it.
import type { Key } from "node:readline";
import inquirer, { type DistinctQuestion } from "inquirer";
import { GoBack, type Place } from "../../commands/options.js";
import { paint } from "../terminal.js";

interface Context {
  output: NodeJS.WriteStream;
  signal: AbortSignal;
}

/** Runs a prompt. It ends with `GoBack` if it calls `goBack` in a place that allows it. */
export async function orBack<Value>(
  place: Place | undefined,
  run: (context: Context, goBack: () => void) => Promise<Value>,
): Promise<Value> {
  const leaving = new AbortController();
  const goBack = () => place?.canGoBack && leaving.abort();
  try {
    return await run({ output: process.stderr, signal: leaving.signal }, goBack);
  } catch (error) {
    throw leaving.signal.aborted ? new GoBack() : error;
  }
}

type Unnamed<Question> = Question extends unknown ? Omit<Question, "name"> : never;

/** One of Inquirer's own prompts, none of which has a use for Esc. */
export function prompt<Value>(question: Unnamed<DistinctQuestion>, place?: Place): Promise<Value> {
  const hint = place?.canGoBack ? ` ${paint("dim", "[esc goes back]")}` : "";
  const message = (text: string, status: string) => paint("bold", text) + (status === "done" ? "" : hint);
  const whole = { ...question, name: "value", theme: { style: { message } } };
  return orBack(place, async (context, goBack) => {
    const onKey = (_: string, key?: Key) => key?.name === "escape" && goBack();
    process.stdin.on("keypress", onKey);
    try {
      return (await inquirer.createPromptModule(context)([whole])).value;
    } finally {
      process.stdin.off("keypress", onKey);
    }
  });
}
