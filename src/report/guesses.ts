import type { Guess } from "../explain/explanation.js";
import type { Harm } from "../shared/harm.js";
import { groupBy, oneLine, prose, some } from "./text.js";

const LABELS: Record<Harm, string> = { delete: "delete", leak: "leak", replace: "replace", other: "" };
/** With more minor guesses than this, only the first names of each kind are given. */
const MOST_MINOR = 100;

type Matter = [Guess, ...Guess[]];

/** Like guesses are one matter for a reader, however many resources have them. */
function mattersIn(guesses: readonly Guess[]): Matter[] {
  const matterOf = ({ subject, setting, value, rule, doubt }: Guess) => {
    const [, field] = /\.([^.]*)$/.exec(subject) ?? [];
    return JSON.stringify([field, setting, rule, doubt, setting === "key" || !value ? value : ""]);
  };
  return [...groupBy(guesses, matterOf).values()] as Matter[];
}

/**
 * The first few guesses that could do harm, and how many are left. One kind of guess takes at most half of the places
 * while others wait. `commandFor` gives the command that explains a subject.
 */
export function riskLines(guesses: readonly Guess[], most: number, commandFor?: (subject: string) => string) {
  const matters = mattersIn(guesses.filter(({ harm }) => harm !== "other"));
  const kinds = groupBy(matters, ([{ setting, rule }]) => `${setting} ${rule}`);
  const surplus = new Set([...kinds.values()].flatMap((kind) => kind.slice(Math.ceil(most / 2))));
  const chosen = new Set([...matters.filter((one) => !surplus.has(one)), ...surplus].slice(0, most));
  const lines = matters
    .filter((matter) => chosen.has(matter))
    .flatMap(([{ harm, subject, effect, because }, ...alike]) => {
      const others = alike.map((one) => one.subject);
      const likewise = others.length > 0 ? ` A similar guess was made for ${some(others, 3)}.` : "";
      const lead = `  ${LABELS[harm].padEnd(9)}`;
      const command = commandFor ? [" ".repeat(lead.length) + oneLine(commandFor(subject))] : [];
      return ["", ...prose(lead, `${effect}, because ${because}.${likewise}`), ...command];
    });
  return { lines, left: matters.filter((matter) => !chosen.has(matter)).flat().length };
}

/** The guesses that cost less, by what they set. */
export function minorLines(guesses: readonly Guess[]): string[] {
  const kindOf = ({ setting, value, rule, by }: Guess) => {
    const isShort = typeof value === "boolean" || /^(collection|on_destroy|kind|time_format)$/.test(setting);
    const author = rule ? `by the rule ${rule}` : by === "release" ? "kept from the last release" : "assumed";
    return `${setting}${isShort ? `: ${value}` : ""}, ${author}`;
  };
  const minor = guesses.filter(({ harm }) => harm === "other");
  return [...groupBy(minor, kindOf)]
    .sort(([, a], [, b]) => b.length - a.length)
    .flatMap(([kind, group]) => {
      const subjects = group.map(({ subject }) => subject);
      const named = some(subjects, minor.length > MOST_MINOR ? 3 : MOST_MINOR);
      return [...prose("  ", `${kind} (${group.length})`), ...prose("      ", named)];
    });
}
