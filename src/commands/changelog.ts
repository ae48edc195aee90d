// The changelog is the user's file. `release` adds its entries, and `generate` what must not wait for one.
import { type Change, idOf } from "../compare/index.js";
import { lineOf, titleOf } from "../report/changes.js";
import { type Lock, planFile, readProjectText } from "../write/index.js";

export const CHANGELOG = "CHANGELOG.md";

const EMPTY = "# Changelog\n";
const UNRELEASED = /^## \[?unreleased\b/i;

/** From the id of each change that is under "Unreleased" to its line there. */
type Announced = Lock["announced"];

export function announcementsOf(changes: readonly Change[]): Announced {
  return Object.fromEntries(changes.filter(({ safety }) => safety).map((change) => [idOf(change), lineOf(change)]));
}

/** The change to the changelog, if there is news or old news has become untrue. What the user reworded is left alone. */
export function planChangelog(dir: string, before: Announced, changes: readonly Change[]) {
  const after = announcementsOf(changes);
  const stale = Object.entries(before).flatMap(([id, line]) => (after[id] === line ? [] : line));
  const news = changes.filter((change) => change.safety && before[idOf(change)] !== lineOf(change));
  if (stale.length + news.length === 0) return [];
  const text = readProjectText(dir, CHANGELOG);
  if (text === undefined && news.length === 0) return [];
  return planFile(
    dir,
    CHANGELOG,
    edited(text, (lines) => news.reduce(withLine, withoutLines(lines, stale))),
  );
}

/** Puts an entry above the latest one. It takes the place of what was announced, and the rest stays as the user has it. */
export function withEntry(changelog: string | undefined, announced: Announced, entry: string): string {
  return edited(changelog, (all) => {
    const lines = withoutLines(all, Object.values(announced));
    return inserted(
      lines,
      lines.findIndex((line) => /^## \[?v?\d/.test(line)),
      entry.trimEnd().split("\n"),
    );
  });
}

function edited(text = EMPTY, edit: (lines: string[]) => string[]): string {
  const end = text.includes("\r\n") ? "\r\n" : "\n";
  return edit(text.trimEnd().split(/\r?\n/)).join(end).trimEnd() + end;
}

/** Puts a block before a line, or with -1 at the end, between empty lines. */
function inserted(lines: string[], at: number, block: string[]): string[] {
  const [head, tail] = at < 0 ? [lines, []] : [lines.slice(0, at), lines.slice(at)];
  return [...head, ...(head.at(-1) ? [""] : []), ...block, "", ...tail];
}

/** Where the part that a heading starts ends: at the next heading of its level or above. */
function endOf(lines: readonly string[], heading: number): number {
  const level = /^#+/.exec(lines[heading] ?? "")?.[0].length;
  const next = lines.findIndex((line, at) => at > heading && new RegExp(`^#{1,${level}} `).test(line));
  return next < 0 ? lines.length : next;
}

function withLine(all: string[], change: Change): string[] {
  let lines = all;
  if (!lines.some((line) => UNRELEASED.test(line))) {
    lines = inserted(
      lines,
      lines.findIndex((line) => line.startsWith("## ")),
      ["## Unreleased"],
    );
  }
  const start = lines.findIndex((line) => UNRELEASED.test(line));
  const [title, end] = [`### ${titleOf(change)}`, endOf(lines, start)];
  const heading = lines.indexOf(title, start);
  if (heading < 0 || heading >= end) return inserted(lines, end, [title, "", lineOf(change)]);
  const last = lines.slice(0, endOf(lines, heading)).findLastIndex(Boolean);
  return lines.toSpliced(last + 1, 0, lineOf(change));
}

/** Takes lines out of "Unreleased", with the headings that this leaves empty. */
function withoutLines(all: string[], unwanted: readonly string[]): string[] {
  const start = all.findIndex((line) => UNRELEASED.test(line));
  if (start < 0 || unwanted.length === 0) return all;
  const end = endOf(all, start);
  const kept = all.slice(start, end).filter((line) => !unwanted.includes(line));
  const isEmptyHeading = (at: number) =>
    kept[at]?.startsWith("#") && kept.slice(at + 1, endOf(kept, at)).every((line) => !line);
  for (let at = kept.length - 1; at >= 0; at--) if (isEmptyHeading(at)) kept.splice(at, endOf(kept, at) - at);
  return [...all.slice(0, start), ...kept, ...all.slice(end)];
}
