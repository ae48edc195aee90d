import { existsSync } from "node:fs";
import inquirer from "inquirer";
import { faultOf, type Identity } from "../../commands/identity.js";
import {
  type Answer,
  GoBack,
  type Interviewer,
  type Offered,
  type Place,
  type QuestionPlace,
  type Ticks,
} from "../../commands/options.js";
import { isUrl } from "../../load/source.js";
import { hang, oneLine, some, WIDTH } from "../../report/text.js";
import type { Choice, Question } from "../../shared/question.js";
import { paint, printNote } from "../terminal.js";
import { checklist, type Item } from "./checklist.js";
import { orBack, prompt } from "./prompt.js";

const IDENTITY: Record<keyof Identity, string> = {
  name: "Provider name, which starts every resource type:",
  namespace: "Registry namespace, such as your GitHub organisation:",
  module: "Go module:",
};
const OFFERS = { each: "Answer for one resource at a time", together: "Answer for the remaining resources together" };
const USUAL_SPECS = ["openapi.yaml", "openapi.yml", "openapi.json", "swagger.yaml", "swagger.yml", "swagger.json"];

/** Asks on the terminal. `clear` is called first each time, to take any spinner off the screen. */
export function terminalInterviewer(clear: () => void): Interviewer {
  const ask = async (message: string, suggestion: string | undefined, fault: Fault, place?: Place) => {
    clear();
    const validate = (text: string) => fault(text.trim()) ?? true;
    const question = { type: "input", message, default: suggestion, validate } as const;
    return (await prompt<string>(question, place)).trim();
  };
  const tick = (message: string, items: Item[], ticks: Ticks, needsOne = false) => {
    clear();
    return orBack(ticks, (context, onBack) => checklist({ message, items, needsOne, onBack, ...ticks }, context));
  };
  const question: Interviewer["question"] = async (asked, place) => {
    clear();
    const answer = await askQuestion(asked, place);
    if (typeof answer === "string" || !answer.asks) return answer;
    const { prompt: message, suggestion } = answer.asks;
    const fault = (given: string) => (/^\S+$/.test(given) ? undefined : "Give it with no spaces.");
    try {
      const text = await ask(message, suggestion, fault, { canGoBack: true });
      const filled = (_: string, value: unknown) => (value === suggestion ? text : value);
      return { ...answer, settings: JSON.parse(JSON.stringify(answer.settings), filled) };
    } catch (error) {
      if (error instanceof GoBack) return question(asked, place);
      throw error;
    }
  };
  return {
    spec: () =>
      ask("The API's OpenAPI description, as a file or URL:", USUAL_SPECS.find(existsSync), (text) =>
        isUrl(text) || existsSync(text) ? undefined : "There is no such file.",
      ),
    identity: (part, suggestion, place) => ask(IDENTITY[part], suggestion, (text) => faultOf(part, text), place),
    endpoint(url, place) {
      clear();
      const facts =
        `The spec's server is ${url}, on the host that the spec was fetched from. That may be one installation of many. ` +
        "As the default, it gets the credentials of every user who sets no endpoint.";
      printNote(hang("", facts).join("\n"));
      return confirm("Make it the provider's default endpoint?", false, place);
    },
    resources(found, others, ticks) {
      const usual = found.map((one) => itemOf({ ...one, operation: one.operations.creates[0] ?? "" }));
      return tick("Resources to generate", [...usual, ...others.map(itemOf)], ticks, true);
    },
    reads: (found, ticks) => tick("Other reads to offer as data sources", found.map(itemOf), ticks),
    async actions(found, ticks) {
      const items = found.map((one) => itemOf({ ...one, key: one.name }));
      const chosen = await tick("Verbs to offer as actions, for Terraform 1.14 or later", items, ticks);
      return found.filter(({ name }) => chosen.has(name));
    },
    question,
  };
}

type Fault = (text: string) => string | undefined;

function itemOf({ key, name, tag, operation }: Offered): Item {
  return { value: key, name, group: oneLine(tag ?? "") || "other", detail: oneLine(operation) };
}

export function confirm(message: string, suggestion: boolean, place?: Place): Promise<boolean> {
  return prompt({ type: "confirm", message, default: suggestion }, place);
}

async function askQuestion(question: Question, place: QuestionPlace): Promise<Answer> {
  const width = Math.min(process.stderr.columns || WIDTH, 100) - 1;
  const isRecommended = ({ value }: Choice) => value === question.recommended;
  const ordered = question.choices.toSorted((a, b) => Number(isRecommended(b)) - Number(isRecommended(a)));
  const choices = [
    ...ordered.map((choice) => ({
      value: choice,
      short: oneLine(choice.value),
      name: [
        hang("  ", `${choice.value}${isRecommended(choice) ? " (recommended)" : ""}`, width)
          .join("\n")
          .trimStart(),
        ...hang("      ", choice.effect, width),
      ].join("\n"),
    })),
    new inquirer.Separator(" "),
    ...(place.offer ? [{ value: place.offer, name: OFFERS[place.offer] }] : []),
    { value: "rest", name: "Take the rest as recommended" },
  ];
  const rows = process.stderr.rows || 24;
  const pageSize = Math.max(rows - 4, 5);
  const promptHeight = choices.reduce(
    (sum, choice) => sum + ("name" in choice ? choice.name.split("\n").length : 1),
    3,
  );
  showQuestion(question, place, width, rows - promptHeight);
  return prompt({ type: "select", message: "Answer:", choices, pageSize }, place);
}

/** Leaves out the evidence that would push the question itself off the screen. */
function showQuestion(
  { text, resources, evidence }: Question,
  place: QuestionPlace,
  width: number,
  rows: number,
): void {
  const heading = hang(`${place.number}/${place.total} `, text, width);
  const lines = hang("    For: ", some(resources, 6), width);
  for (const [index, fact] of evidence.entries()) {
    const wrapped = hang("    - ", fact, width);
    const left = evidence.length - index;
    if (index > 0 && heading.length + lines.length + wrapped.length + Number(left > 1) > rows) {
      lines.push(`    and ${left} more, which "tfsmith inspect --json" lists`);
      break;
    }
    lines.push(...wrapped);
  }
  process.stderr.write(`\n${paint("bold", heading.join("\n"))}\n`);
  printNote(lines.join("\n"));
}
