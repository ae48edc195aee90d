import type { Improvement } from "../model/provider-model.js";
import { markdown } from "../render/escape.js";
import { count, hang } from "./text.js";

const HOW = 'To apply one, run "tfsmith generate --improve ID". Without an ID it applies them all.';
const MOST_NAMED = 5;

const headingOf = ({ id, bump }: Improvement) => `${id} (${bump})`;

/** A section of `diff`'s text. */
export function improvementLines(improvements: readonly Improvement[]): string[] {
  if (improvements.length === 0) return [];
  const lines = improvements.flatMap((one) => [
    ...hang("  ", headingOf(one)),
    ...one.changes.flatMap((text) => hang("    - ", text.replaceAll("`", ""))),
  ]);
  return ["Improvements on offer, with the version step that each would need:", ...lines, ...hang("  ", HOW), ""];
}

export function improvementsAsMarkdown(improvements: readonly Improvement[]): string {
  if (improvements.length === 0) return "";
  const items = improvements.flatMap(({ id, bump, changes }) => [
    `- ${markdown(`\`${id}\` (${bump})`)}\n`,
    ...changes.map((text) => `  - ${markdown(text)}\n`),
  ]);
  return `### Improvements on offer\n\n${items.join("")}\n${HOW.replaceAll('"', "`")}\n\n`;
}

/** What `generate` says of them. */
export function improvementNotes(improvements: readonly Improvement[]): string[] {
  if (improvements.length === 0) return [];
  const more = improvements.length - MOST_NAMED;
  const named = improvements.slice(0, MOST_NAMED).map(headingOf).join(", ") + (more > 0 ? ` and ${more} more` : "");
  const offered = `${count(improvements.length, "improvement")} ${improvements.length === 1 ? "is" : "are"} on offer`;
  return [
    `The provider stays as it was released, and ${offered}: ${named}. "tfsmith diff" says what each would change.`,
  ];
}
