import { join } from "node:path";
import type { Ora } from "ora";
import type { RunOptions } from "../commands/options.js";
import { OpenQuestionsError } from "../commands/questions.js";
import { questionsAsYaml } from "../report/questions.js";
import { TfsmithError } from "../shared/errors.js";
import { fetchPrompt } from "./fetching.js";
import { type RunFlags, specOptionsOf } from "./flags.js";
import { generateIn, shown } from "./outcome.js";
import { canAsk, INTERRUPTED, isPromptExit, isWatched, printNote } from "./terminal.js";

/**
 * Runs a command with progress on standard error, and with an interview if someone can answer it.
 * `resumeIn` gives the command that goes on once there are answers.
 */
export async function runWithProgress<Result>(
  flags: RunFlags,
  run: (options: RunOptions) => Promise<Result>,
  resumeIn = generateIn,
): Promise<Result> {
  const ora = isWatched() ? (await import("ora")).default : undefined;
  let spinner: Ora | undefined;
  let savedIn: string | undefined;
  const endStep = () => {
    spinner?.succeed();
    spinner = undefined;
  };
  const progress = {
    step(text: string) {
      endStep();
      // Discarding input would put the terminal in raw mode, where Ctrl-C cannot stop a long step.
      if (ora) spinner = ora({ text, discardStdin: false, color: process.stderr.hasColors() && "cyan" }).start();
      else printNote(`${text}...`);
    },
    note(text: string) {
      endStep();
      printNote(text);
    },
    saved(dir: string) {
      savedIn = dir;
    },
  };
  const asks = canAsk() && !flags.yes;
  const interviewer = asks ? (await import("./interview/index.js")).terminalInterviewer(endStep) : undefined;

  try {
    const { yes, build } = flags;
    const confirmFetch = fetchPrompt(endStep);
    const result = await run({ ...specOptionsOf(flags), yes, build, interviewer, confirmFetch, progress });
    endStep();
    return result;
  } catch (error) {
    spinner?.stop();
    if (error instanceof OpenQuestionsError) throw unanswered(error, resumeIn(error.dir));
    if (isPromptExit(error)) throw interrupted(savedIn, resumeIn);
    throw error;
  }
}

function unanswered({ message, questions, dir, exitCode }: OpenQuestionsError, command: string): TfsmithError {
  printNote(`\n${questionsAsYaml(questions)}`);
  const lines = [
    `${message} Nothing was generated.`,
    `Merge the lines of your answers into ${shown(join(dir, "tfsmith.yaml"))} and run:`,
    `  ${command}`,
    "Or run this command again with --yes to take the recommended answers,",
    "or in a terminal to be asked.",
  ];
  return new TfsmithError(lines.join("\n"), exitCode);
}

function interrupted(dir: string | undefined, resumeIn: typeof generateIn): TfsmithError {
  if (!dir) return new TfsmithError("Stopped. Nothing was written.", INTERRUPTED);
  const kept = `Stopped. Your answers so far are in ${shown(join(dir, "tfsmith.yaml"))}.`;
  return new TfsmithError(`${kept}\nTo go on, run the same command again, or:\n  ${resumeIn(dir)}`, INTERRUPTED);
}
