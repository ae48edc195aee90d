import { existsSync } from "node:fs";
import inquirer from "inquirer";
import { faultOf, type Identity } from "../../commands/identity.js";
import type { Answer, Interviewer, Offered, PossibleAction, QuestionPlace } from "../../commands/options.js";
import { isUrl } from "../../load/source.js";
import { hang, oneLine, some, WIDTH } from "../../report/text.js";
import type { Choice, Question } from "../../shared/question.js";
import { paint, printNote } from "../terminal.js";
import { checklist, type Item } from "./checklist.js";

const IDENTITY: Record<keyof Identity, string> = {
  name: "Provider name, which starts every resource type:",
  namespace: "Registry namespace, such as your GitHub organisation:",
  module: "Go module:",
};
const OFFERS = { each: "Answer for one resource at a time", together: "Answer for the remaining resources together" };
const USUAL_SPECS = ["openapi.yaml", "openapi.yml", "openapi.json", "swagger.yaml", "swagger.yml", "swagger.json"];

const prompt = inquirer.createPromptModule({ output: process.stderr });

/** Asks on the terminal. `clear` is called first each time, to take any spinner off the screen. */
export function terminalInterviewer(clear: () => void): Interviewer {
  const ask = async (message: string, suggestion: string | undefined, fault: (text: string) => string | undefined) => {
    clear();
    const validate = (text: string) => fault(text.trim()) ?? true;
    const { text } = await prompt<{ text: string }>({
      type: "input",
      name: "text",
      message,
      default: suggestion,
      validate,
    });
    return text.trim();
  };
  return {
    spec: () =>
      ask("The API's OpenAPI description, as a file or URL:", USUAL_SPECS.find(existsSync), (text) =>
        isUrl(text) || existsSync(text) ? undefined : "There is no such file.",
      ),
    identity: (part, suggestion) => ask(IDENTITY[part], suggestion, (text) => faultOf(part, text)),
    async resources(found, others) {
      clear();
      const usual = found.map((one) => itemOf({ ...one, operation: one.operations.creates[0] ?? "" }));
      const items = [...usual, ...others.map(itemOf)];
      return checklist({ message: "Resources to generate", items, ticked: usual }, { output: process.stderr });
    },
    async reads(found) {
      clear();
      const message = "Other reads to offer as data sources";
      return checklist({ message, items: found.map(itemOf), ticked: [] }, { output: process.stderr });
    },
    async actions(found) {
      clear();
      const { chosen } = await prompt<{ chosen: PossibleAction[] }>({
        type: "checkbox",
        name: "chosen",
        message: "Verbs to offer as actions (Terraform 1.14 or later):",
        choices: found.map((value) => ({ value, name: value.name, description: oneLine(value.operation) })),
        pageSize: 15,
      });
      return chosen;
    },
    async question(question, place) {
      clear();
      const answer = await askQuestion(question, place);
      if (typeof answer === "string" || !answer.asks) return answer;
      const { prompt: message, suggestion } = answer.asks;
      const text = await ask(message, suggestion, (given) =>
        /^\S+$/.test(given) ? undefined : "Give it with no spaces.",
      );
      const filled = (_: string, value: unknown) => (value === suggestion ? text : value);
      return { ...answer, settings: JSON.parse(JSON.stringify(answer.settings), filled) };
    },
  };
}

function itemOf({ key, name, tag, operation }: Offered): Item {
  return { value: key, name, group: oneLine(tag ?? "") || "other", detail: oneLine(operation) };
}

export async function confirm(message: string, suggestion: boolean): Promise<boolean> {
  return (await prompt<{ yes: boolean }>({ type: "confirm", name: "yes", message, default: suggestion })).yes;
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
  const { answer } = await prompt<{ answer: Answer }>({
    type: "select",
    name: "answer",
    message: "Answer:",
    choices,
    pageSize,
  });
  return answer;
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
