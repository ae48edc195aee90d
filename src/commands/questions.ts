import { markAssumed } from "../config/assumed.js";
import { withTrueDestroys } from "../decide/destroy.js";
import { applySettings } from "../decide/index.js";
import type { ProviderModel } from "../model/provider-model.js";
import { recommendedSettings } from "../report/questions.js";
import { ExitCode, TfsmithError } from "../shared/errors.js";
import type { Question } from "../shared/question.js";
import { configOf, type Draft, draftModel, saveDraft } from "./draft.js";
import { GoBack, type Interviewer, type RunOptions, unlessBack } from "./options.js";

/** Questions are open, and there is nobody to ask. */
export class OpenQuestionsError extends TfsmithError {
  readonly questions: readonly Question[];
  /** The project whose `tfsmith.yaml` takes the answers. */
  readonly dir: string;

  constructor(questions: readonly Question[], dir: string) {
    super(
      `${questions.length} ${questions.length === 1 ? "question is" : "questions are"} open.`,
      ExitCode.questionsOpen,
    );
    this.questions = questions;
    this.dir = dir;
  }
}

/** Answers the open questions in the draft's text, and gives the model that the text then leads to. */
export async function answerQuestions(draft: Draft, start: ProviderModel, options: RunOptions): Promise<ProviderModel> {
  const { text } = draft;
  draft.text = withTrueDestroys(configOf(draft.dir, text), (start.beta ?? start).resources);
  const model = draft.text === text ? start : draftModel(draft);
  // A project of lock format 1 may make harmful calls, and questions that are new to it must not hold up their correction.
  const isHurried = !options.yes && !options.interviewer && draft.lock?.format === 1 && model.questions.length > 0;
  if (isHurried) {
    const ids = model.questions.map(({ id }) => id).join(", ");
    draft.notes.push(`The recommended answers were taken, and recorded in tfsmith.yaml, for: ${ids}.`);
  }
  return answerAll(draft, model, () => draftModel(draft), isHurried ? { yes: true } : options);
}

interface Asking {
  questions: readonly Question[];
}

/** Answers in the draft's text until nothing is open. `again` gives what the text leads to after an answer. */
export async function answerAll<Result extends Asking>(
  draft: Draft,
  start: Result,
  again: () => Result,
  { yes, interviewer }: RunOptions,
): Promise<Result> {
  let result = start;
  if (!yes && result.questions.length > 0) {
    if (!interviewer) throw new OpenQuestionsError(result.questions, draft.dir);
    result = await interview(draft, result, again, interviewer);
  }
  while (result.questions.length > 0) {
    assume(draft, result.questions);
    result = again();
  }
  return result;
}

function assume(draft: Draft, questions: readonly Question[]): void {
  const text = applySettings(draft.text, questions.flatMap(recommendedSettings));
  if (text === draft.text) throw new Error(`The recommended answer leaves ${questions[0]?.id} open.`);
  for (const { resources } of questions.filter(({ kind }) => kind === "new")) {
    draft.notes.push(
      `New since the last release, and left out: ${resources.join(", ")}. To add one, set exclude: false on it in tfsmith.yaml.`,
    );
  }
  const guesses = questions.filter(({ kind }) => kind !== "new" && kind !== "rename").flatMap(recommendedSettings);
  draft.text = markAssumed(
    text,
    guesses.map(({ path }) => path),
  );
}

/** Asks until nothing is open, or the rest is to be taken as recommended. */
async function interview<Result extends Asking>(
  draft: Draft,
  start: Result,
  again: () => Result,
  interviewer: Interviewer,
): Promise<Result> {
  let result = start;
  /** The text before each answer. */
  const earlier: string[] = [];
  const split = new Set<string>();
  for (let [open] = result.questions; open; [open] = result.questions) {
    const part = firstPartOf(open);
    const isSplit = split.has(open.id);
    const offer = part && (isSplit ? "together" : "each");
    const { length } = earlier;
    const total = length + result.questions.length + (isSplit ? open.resources.length - 1 : 0);
    const place = { number: length + 1, total, offer, canGoBack: length > 0 } as const;
    const answer = await interviewer.question(isSplit && part ? part : open, place).catch(unlessBack);
    if (answer === "rest") break;
    if (answer === "each" || answer === "together") {
      if (!split.delete(open.id)) split.add(open.id);
      continue;
    }
    if (answer) earlier.push(draft.text);
    const text = answer ? applySettings(draft.text, answer.settings) : earlier.pop();
    // What was asked before the first of these is for the caller to go back to.
    if (text === undefined) throw new GoBack();
    draft.text = text;
    result = again();
    await saveDraft(draft);
  }
  return result;
}

/** The question for its first resource alone, if it is about several and each has settings of its own. */
function firstPartOf(question: Question): Question | undefined {
  const paths = question.choices.flatMap(({ settings }) => settings.map(({ path }) => path));
  const keys = [...new Set(paths.map(([section, key]) => (section === "resources" ? key : undefined)))];
  const [first] = keys;
  if (first === undefined || keys.length < 2 || keys.includes(undefined)) return undefined;
  const choices = question.choices.map((choice) => ({
    ...choice,
    settings: choice.settings.filter(({ path }) => path[1] === first),
  }));
  const evidence = question.evidence.filter((line) => !keys.slice(1).some((key) => line.startsWith(`${key}:`)));
  return choices.every(({ settings }) => settings.length > 0)
    ? { ...question, text: `${question.text} Answer for ${first} only.`, resources: [first], evidence, choices }
    : undefined;
}
