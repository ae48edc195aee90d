import type { RemarkKind } from "../model/provider-model.js";
import type { Inspection, ResourceEvidence } from "./inspection.js";
import { count, hang, oneLine, WIDTH } from "./text.js";

/** Where the API falls short of what a provider needs, as the summary counts it. */
export const GAPS: Partial<Record<RemarkKind, string>> = {
  "no-read": "with no read, so drift is not detected",
  "no-key": "with no unique id",
  "sought-key": "whose id is found at run time",
  "no-update": "with no update, so changes force replacement",
  "no-delete": "with no delete, so a destroy fails",
  "never-read": "with fields that are never returned",
};

/** What a project's tests have shown of its resources as they are now. */
const TESTED: [string, (evidence: ResourceEvidence) => boolean][] = [
  ["with a current recording", ({ evidence, stale }) => evidence === "recording" && !stale],
  ["that passed on the live API, with no current recording", ({ evidence }) => evidence === "live"],
  ["that failed on the live API", ({ live }) => live?.status === "failed" && !live.stale],
];

/** How ready an API is for a provider, in few enough lines for one screen however large the API is. */
export function summaryLines(inspection: Inspection): string[] {
  const { title, version, provider, operations, resources, dataSources, otherObjects, otherReads } = inspection;
  const { skipped, questions, guesses, notes, warnings } = inspection;
  const row = (number: number, text: string) => `${String(number).padStart(6)}  ${text}`;
  const counted = (number: number, noun: string, rest = "") =>
    row(number, count(number, noun).replace(/^\d+ /, "") + rest);
  const ifAny = (number: number, line: string) => (number > 0 ? [line] : []);
  const having = (...kinds: string[]) => resources.filter(({ remarks }) => remarks.some((r) => kinds.includes(r.kind)));
  const gaps = Object.entries(GAPS).map(([kind, text]) => [having(kind), text] as const);
  const tested = TESTED.map(([text, fits]) => [resources.filter(fits), text] as const);
  const whole = resources.length - having(...Object.keys(GAPS)).length;
  const readable = resources.filter(({ read }) => read).length;
  // The shortest names are those of an API's main objects.
  const main = resources.toSorted((a, b) => depthOf(a.name) - depthOf(b.name));
  return [
    ...hang("", `${title} ${version}`).slice(0, 1),
    "",
    withNames(counted(resources.length, "resource", resources.length > 0 ? `, named ${provider}_*` : ""), main),
    ...ifAny(whole, `    ${row(whole, "with no known limitation")}`),
    ...[...gaps, ...tested].flatMap(([some, text]) =>
      ifAny(some.length, withNames(`    ${row(some.length, text)}`, some)),
    ),
    counted(
      readable + dataSources.length,
      "data source",
      `: ${readable} for single resources, ${dataSources.length} for lists and related objects`,
    ),
    ...ifAny(
      otherObjects.length,
      withNames(counted(otherObjects.length, "more resource", " if you ask"), otherObjects),
    ),
    ...ifAny(otherReads.length, withNames(counted(otherReads.length, "more data source", " if you ask"), otherReads)),
    row(operations - skipped.length, `of ${count(operations, "operation")} used`),
    counted(questions.length, "open question"),
    ...ifAny(
      guesses.length,
      row(guesses.length, `${guesses.length === 1 ? "guess" : "guesses"} that could delete, leak or replace something`),
    ),
    ...ifAny(notes.length, counted(notes.length, "note", " on the API as a whole")),
    ...ifAny(warnings.length, counted(warnings.length, "warning", " about the spec")),
  ];
}

const depthOf = (name: string) => name.split("_").length;

/** The line with as many of the names as fit on it. */
function withNames(line: string, named: readonly { name: string }[]): string {
  for (let shown = Math.min(named.length, WIDTH); shown >= 1; shown--) {
    const names = named.slice(0, shown).map(({ name }) => oneLine(name));
    const whole = `${line}: ${names.join(", ")}${names.length < named.length ? ", …" : ""}`;
    if (whole.length <= WIDTH) return whole;
  }
  return line;
}

/** What a terminal shows in the place of a report that would scroll its own summary out of sight. */
export function summaryReport(inspection: Inspection): string {
  return [
    ...summaryLines(inspection),
    "",
    "List all resources and skipped operations:  tfsmith inspect SPEC --full",
    "Explain one resource or operation:          tfsmith explain NAME --spec SPEC",
    "Start the project:                          tfsmith init SPEC",
    "",
  ].join("\n");
}
