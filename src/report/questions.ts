import { stringify } from "yaml";
import type { Question, Setting } from "../question.js";
import { hang, printable, some } from "./text.js";

/** A question as YAML. The recommended answer is live and the others are comments, so it can be pasted as it is. */
export function questionAsYaml(question: Question): string[] {
  const comment = (lead: string, text: string) => hang(lead, text, 78).map((line) => `# ${line}`);
  const choices = question.choices.flatMap(({ value, effect, settings }) => {
    const isRecommended = value === question.recommended;
    const yaml = settingsAsYaml(settings).map((line) => (isRecommended ? line : `#     ${line}`));
    return [...comment("> ", `${value}${isRecommended ? " (recommended)" : ""}: ${effect}`), ...yaml];
  });
  return [
    ...comment("", `[${question.id}] ${question.text}`),
    ...comment("  For: ", some(question.resources, 8)),
    ...question.evidence.flatMap((line) => comment("  - ", line)),
    ...choices,
  ];
}

function settingsAsYaml(settings: readonly Setting[]): string[] {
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
