import { type Bump, type Change, type Comparison, isOfDeleteOrKey } from "../compare/index.js";
import type { Improvement } from "../model/provider-model.js";
import { markdown } from "../render/escape.js";
import { improvementLines, improvementsAsMarkdown } from "./improvements.js";
import { questionsAsYaml } from "./questions.js";
import { count, hang } from "./text.js";

const plain = (text: string) => hang("  - ", text.replaceAll("`", ""));

const TITLES = [
  "Breaking changes to deletes and keys",
  "Changes to deletes and keys",
  "Breaking changes",
  "Corrections",
  "Before you upgrade",
  "Deprecations",
  "Features",
  "Behaviour",
] as const;

export function titleOf(change: Change): (typeof TITLES)[number] {
  const { breaking, safety, behaviour, kind } = change;
  if (safety) return safety === "step" ? "Before you upgrade" : "Corrections";
  if (isOfDeleteOrKey(change)) return breaking ? "Breaking changes to deletes and keys" : "Changes to deletes and keys";
  if (breaking) return "Breaking changes";
  if (behaviour) return "Behaviour";
  return kind === "deprecated" ? "Deprecations" : "Features";
}

export const lineOf = ({ text }: Change) => `- ${markdown(text)}`;

function sectionsOf(changes: readonly Change[]): [string, Change[]][] {
  const sections = TITLES.map((title): [string, Change[]] => [title, changes.filter((one) => titleOf(one) === title)]);
  return sections.filter(([, some]) => some.length > 0);
}

/** What `generate` says of the corrections and steps that it adds to the changelog. */
export function announcementNotes(news: readonly Change[]): string[] {
  const steps = news.filter(({ safety }) => safety === "step");
  const added = [
    news.length > steps.length && count(news.length - steps.length, "correction"),
    steps.length > 0 && `${count(steps.length, "step")} that safer defaults ask of your users`,
  ].filter(Boolean);
  return [
    ...news.filter(({ safety }) => safety === "correction").map(({ text }) => `Corrected: ${text.replaceAll("`", "")}`),
    ...(added.length > 0 ? [`CHANGELOG.md has ${added.join(" and ")}, under "Unreleased".`] : []),
  ];
}

function verdictOf({ bump, released, next }: Diff): string {
  if (bump === "none") return `Nothing has changed since ${released}.`;
  if (!released) return `Nothing has been released, so nothing is breaking. The first version would be ${next}.`;
  const why = bump === "patch" ? " The schema is the same; code or docs differ." : "";
  return `This is a ${bump} change: ${released} to ${next}.${why}`;
}

export function diffText(diff: Diff): string {
  const sections = sectionsOf(diff.changes).flatMap(([title, some]) => [
    `${title}:`,
    ...some.flatMap(({ text }) => plain(text)),
    "",
  ]);
  return `${[...sections, ...improvementLines(diff.improvements), ...diff.notes.flatMap((note) => hang("Note: ", note)), verdictOf(diff)].join("\n")}\n`;
}

export function changesAsMarkdown(changes: readonly Change[]): string {
  return sectionsOf(changes)
    .map(([title, some]) => `### ${title}\n\n${some.map((change) => `${lineOf(change)}\n`).join("")}\n`)
    .join("");
}

export function diffMarkdown(diff: Diff): string {
  const notes = diff.notes.map((note) => `> ${markdown(note)}\n\n`).join("");
  return `${verdictOf(diff)}\n\n${changesAsMarkdown(diff.changes)}${improvementsAsMarkdown(diff.improvements)}${notes}`.replace(
    /\n$/,
    "",
  );
}

export function refusalText({ refused, questions }: Comparison, released: string, isImproving = false): string {
  const has = (kind: string) => refused.some((change) => change.kind === kind);
  const ways = [
    isImproving &&
      'Take only the improvements that are not major: give their IDs to --improve. "tfsmith diff" lists them.',
    questions.length > 0 && "Answer the questions below in tfsmith.yaml, or run this in a terminal to be asked.",
    has("renamed") && "Keep an old name working: set renamed_from to it, beside the new name in tfsmith.yaml.",
    has("removed") &&
      "Keep what was removed, as deprecated, until the next major version: set keep_removed: true in tfsmith.yaml.",
    has("delete") && "Keep the old delete, if the spec still has it: name it as the resource's delete in tfsmith.yaml.",
    "Restore the old behaviour with an override in tfsmith.yaml, such as name, type, required or immutable.",
    "Make it a major version: run again with --allow-breaking. State is then upgraded, and a guide is written.",
  ].filter((way) => way !== false);
  return [
    `Nothing was written, because of ${count(refused.length, "change")} that would break users of ${released}:`,
    ...refused.flatMap(({ text }) => plain(text)),
    "",
    "To continue, do one of these:",
    ...ways.flatMap(plain),
    ...(questions.length > 0 ? ["", questionsAsYaml(questions)] : []),
  ].join("\n");
}

export function missingHooksText(needed: readonly [string, string[]][]): string {
  const lines = needed.flatMap(([name, obstacles]) => [
    ...obstacles.flatMap((obstacle) => plain(`${name}: ${obstacle}.`)),
    `    Run "tfsmith hook ${name} --upgrade", and write the conversion there.`,
  ]);
  return ["Nothing was written, because older state cannot be upgraded safely without your code:", ...lines].join("\n");
}

/** What regenerating would change for the provider's users, since the last release. */
export interface Diff {
  bump: Bump;
  changes: Change[];
  /** What is held back, and so is not among the changes. */
  improvements: Improvement[];
  /** The last release, if there is one, and the version that would follow it. */
  released?: string;
  next: string;
  notes: string[];
}
