import { stringify } from "yaml";
import type { Question, Setting } from "../shared/question.js";
import { hang, printable, some } from "./text.js";

/**
 * Open questions as one YAML document that can be pasted as it is: each question and
 * the lines of each answer as comments, then the recommended answers together.
 */
export function questionsAsYaml(questions: readonly Question[]): string {
  const recommended = settingsAsYaml(questions.flatMap(recommendedSettings));
  const blocks = [...questions.map(questionLines), ["# As recommended:", ...recommended]];
  return blocks.map((lines) => `${lines.join("\n")}\n`).join("\n");
}

export function recommendedSettings({ choices, recommended }: Question): Setting[] {
  return choices.find(({ value }) => value === recommended)?.settings ?? [];
}

function questionLines({ id, text, resources, evidence, choices, recommended }: Question): string[] {
  const paragraph = (lead: string, words: string) => hang(lead, words, 78);
  return [
    ...paragraph("", `[${id}] ${text}`),
    ...paragraph("  For: ", some(resources, 8)),
    ...evidence.flatMap((line) => paragraph("  - ", line)),
    ...choices.flatMap(({ value, effect, settings }) => [
      ...paragraph("> ", `${value}${value === recommended ? " (recommended)" : ""}: ${effect}`),
      ...settingsAsYaml(settings).map((line) => `    ${line}`),
    ]),
  ].map((line) => `# ${line}`);
}

export function settingsAsYaml(settings: readonly Setting[]): string[] {
  const root = new Map<string, unknown>();
  for (const { path, value } of settings) {
    let parent = root;
    for (const key of path.slice(0, -1)) {
      if (!(parent.get(key) instanceof Map)) parent.set(key, new Map());
      parent = parent.get(key) as typeof root;
    }
    parent.set(path.at(-1) ?? "", value);
  }
  return printable(stringify(root, { lineWidth: 0, aliasDuplicateObjects: false }))
    .trimEnd()
    .split("\n");
}
