import { type SharedGuess, TOPICS } from "../render/mock/guesses.js";
import { type Evidence, type Exercised, exercisedIn, type TestResult } from "../verify/events.js";
import { count, hang, some } from "./text.js";

const indented = (label: string, text: string | undefined) =>
  text ? [`  ${`${label}:`.padEnd(9)}${text.replaceAll("\n", `\n${" ".repeat(11)}`)}`] : [];

export function verificationReport({ results, attributes, guesses = [], swept, leftBehind }: Verification): string {
  const having = (status: string) => results.filter((result) => result.status === status);
  const recorded = results.filter((result) => result.recorded).length;
  const lines = [
    ...passedLines(having("passed"), attributes),
    ...guessLines(guesses),
    ...having("failed").flatMap(({ name, step, request, reason, cure, ...result }) => [
      `FAILED ${name}`,
      ...indented("on", evidenceText(result)),
      ...indented("step", step),
      ...indented("request", request),
      ...indented("error", reason),
      ...indented("fix", cure),
      "",
    ]),
    ...having("skipped").map(({ name, reason }) => `Skipped ${name}: ${reason}`),
    ...having("passed").flatMap(({ name, unchecked = [] }) => unchecked.map((text) => `Passed ${name}, but ${text}`)),
    ...(recorded > 0 ? [`Recorded ${count(recorded, "resource")} in internal/provider/testdata/recordings`] : []),
    ...swept.map((object) => `Swept ${object}`),
    ...leftBehind.map((object) => `Left behind: ${object}`),
    ["passed", "failed", "skipped"].map((status) => `${having(status).length} ${status}`).join(", "),
  ];
  return `${lines.join("\n")}\n`;
}

const EVIDENCE: Record<Evidence, string> = { live: "the live API", recording: "a recording", mock: "only the mock" };

export function evidenceText({ evidence, stale }: Pick<TestResult, "evidence" | "stale">): string {
  return stale ? "a stale recording" : evidence ? EVIDENCE[evidence] : "";
}

function passedLines(passed: readonly TestResult[], all: Exercised<number>): string[] {
  if (passed.length === 0) return [];
  const width = Math.max("In all".length, ...passed.map(({ name }) => name.length + 2));
  const row = (name: string, cells: (string | number)[], evidence = "") =>
    `${name.padEnd(width)}${cells.map((cell) => String(cell).padStart(10)).join("")}  ${evidence}`.trimEnd();
  const cells = ({ settable, set, changed, readBack }: Exercised<number>) => [settable, set, changed, readBack];
  const shares = cells(all).map((count, at) => (at > 0 ? `${Math.floor((100 * count) / all.settable)}%` : ""));
  return [
    row("Passed", ["settable", "set", "changed", "read back"], "evidence"),
    ...passed.map((result) => row(`  ${result.name}`, cells(exercisedIn([result])), evidenceText(result))),
    row("In all", cells(all)),
    ...(all.settable > 0 ? [row("", shares)] : []),
    "",
  ];
}

/** One line for each topic, however many resources there are. Those with the weakest guesses are named first. */
function guessLines(guesses: readonly SharedGuess[]): string[] {
  if (guesses.length === 0) return [];
  const isLikely = ({ inferred }: SharedGuess) => Number(inferred?.confidence === "likely");
  const rows = TOPICS.flatMap((topic) => {
    const group = guesses.filter((one) => one.topic === topic).sort((a, b) => isLikely(a) - isLikely(b));
    const names = [...new Set(group.map(({ resource }) => resource))];
    const lead = `  ${topic.padEnd(10)}${String(group.length).padStart(4)}  `;
    return group.length > 0 ? hang(lead, `in ${some(names, 3)}`) : [];
  });
  return [
    "The mock is built on the same guesses as the provider, so it cannot check these:",
    ...rows,
    '"tfsmith probe" and "tfsmith verify --live" check them on the real API.',
    '"tfsmith explain RESOURCE" gives their reasons, and --json lists them all.',
    "",
  ];
}

export interface Verification {
  results: TestResult[];
  /** The counts of top-level attributes, over the resources that passed. */
  attributes: Exercised<number>;
  /** What a run on the mock could not check. Absent after a live run, and when the spec cannot be read. */
  guesses?: SharedGuess[];
  /** What the sweeper removed after a live run, and what it could not. */
  swept: string[];
  leftBehind: string[];
}
