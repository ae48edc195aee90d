import { isDeepStrictEqual } from "node:util";
import { choiceText, extensionText, valueText } from "../explain/decisions.js";
import type { ExplainedDecision } from "../explain/explanation.js";
import type { Sighting } from "../shared/decision.js";
import { groupBy, oneLine, prose, some } from "./text.js";

export const label = (text: string) => `  ${text.padEnd(12)}`;

/** A place is never wrapped, so that a terminal can follow it. */
export function placeLines(at: string | undefined, what?: string): string[] {
  return at ? [label("") + oneLine(what ? `${at} (${what})` : at)] : [];
}

const AUTHORS = { config: "set", assumed: "assumed", probe: "probed", extension: "extension", release: "kept" };

function authorText({ by, setting, extension, improve }: ExplainedDecision): string {
  if (by === "config") return "It is set in tfsmith.yaml.";
  if (by === "assumed")
    return "It is the recommended answer to a question, which --yes accepted. To confirm it, delete the comment # assumed.";
  if (by === "probe") return "The probe saw it on the real API.";
  if (by === "extension") return `It is set by ${extensionText(extension)}.`;
  if (improve) return "The last release had it, and a released provider keeps its decisions.";
  return setting === "name"
    ? "The lock keeps a name once it is given."
    : "The project had it in an earlier run, and the lock keeps it although no rule finds it now.";
}

/** One decision in full. */
export function decisionLines(decision: ExplainedDecision): string[] {
  const { setting, value, by, where, improve } = decision;
  return [
    "",
    ...prose("", `${setting}: ${valueText(value)}`),
    ...(by === "rule" ? [] : [...prose(label(AUTHORS[by]), authorText(decision)), ...placeLines(where)]),
    ...(decision.seen ? sightingLines(decision.seen) : []),
    ...ruleLines(decision),
    ...(improve ? [label("to change") + oneLine(`tfsmith generate --improve ${improve}`)] : []),
  ];
}

export function sightingLines({ experiment, text, evidence }: Sighting): string[] {
  return [
    ...prose(label("seen"), `${experiment ? `By the experiment "${experiment}": ` : ""}${text}.`),
    ...evidence.map((one) => label("") + oneLine(one)),
  ];
}

function ruleLines({ value, improve, inferred }: ExplainedDecision): string[] {
  if (!inferred) return improve ? prose(label("today"), "The rules would no longer choose it.") : [];
  const { rule, confidence, evidence, at, considered = [] } = inferred;
  const ruling = isDeepStrictEqual(inferred.value, value)
    ? `By the rule ${rule}`
    : `The rule ${rule} would ${improve ? "now " : ""}choose ${valueText(inferred.value)}`;
  return [
    ...prose(label(confidence), `${ruling}, because ${evidence}.`),
    ...placeLines(at),
    ...considered.flatMap((other) => prose(label("considered"), `${choiceText(other.value)}: ${other.evidence}.`)),
  ];
}

/** The decisions on many attributes, a line for each kind. */
export function decisionSummary(decisions: readonly ExplainedDecision[]): string[] {
  const kindOf = ({ setting, value, by, inferred }: ExplainedDecision) => {
    const isShort = typeof value === "boolean" || setting === "collection";
    const author = by === "rule" ? `${inferred?.confidence}, by the rule ${inferred?.rule}` : AUTHORS[by];
    return `${setting}${isShort ? `: ${value}` : ""} (${author})`;
  };
  return [...groupBy(decisions, kindOf)].flatMap(([kind, group]) => {
    const names = group.map(({ attribute }) => attribute ?? "");
    return [...prose("  ", kind), ...prose("      ", some(names, 12))];
  });
}
