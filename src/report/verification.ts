import type { TestResult } from "../verify/events.js";

const indented = (label: string, text: string | undefined) =>
  text ? [`  ${`${label}:`.padEnd(9)}${text.replaceAll("\n", `\n${" ".repeat(11)}`)}`] : [];

export function verificationReport({ results, swept, leftBehind }: Verification): string {
  const having = (status: string) => results.filter((result) => result.status === status);
  const lines = [
    ...having("failed").flatMap(({ name, step, request, reason, cure }) => [
      `FAILED ${name}`,
      ...indented("step", step),
      ...indented("request", request),
      ...indented("error", reason),
      ...indented("cure", cure),
      "",
    ]),
    ...having("skipped").map(({ name, reason }) => `Skipped ${name}: ${reason}`),
    ...having("passed").flatMap(({ name, unchecked = [] }) => unchecked.map((text) => `Passed ${name}, but ${text}`)),
    ...swept.map((object) => `Swept ${object}`),
    ...leftBehind.map((object) => `Left behind: ${object}`),
    ["passed", "failed", "skipped"].map((status) => `${having(status).length} ${status}`).join(", "),
  ];
  return `${lines.join("\n")}\n`;
}

export interface Verification {
  results: TestResult[];
  /** What the sweeper removed after a live run, and what it could not. */
  swept: string[];
  leftBehind: string[];
}
