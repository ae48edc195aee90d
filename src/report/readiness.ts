import type { Remark } from "../model/provider-model.js";
import type { Question } from "../shared/question.js";
import { riskLines } from "./guesses.js";
import type { InspectedDataSource, InspectedResource, Inspection, ResourceEvidence } from "./inspection.js";
import { GAPS, summaryLines } from "./inspection-summary.js";
import { count, groupBy, hang, importIdText, oneLine, prose, section, some, WIDTH } from "./text.js";
import { evidenceText } from "./verification.js";

const MOST_RISKS = 10;
const ON_REQUEST =
  "No resource or argument is related to these, so they are left out by default. init offers them in a checklist. " +
  'To add one later, name it under "data_sources" in tfsmith.yaml, or set "reads: all".';

/** The report of plain `inspect`: how ready an API is for a provider. */
export function readinessReport(inspection: Inspection): string {
  const { resources, dataSources, questions, skipped, extensions, warnings } = inspection;
  const { otherObjects, otherReads } = inspection;
  const offered = new Set([...otherObjects.map(({ create }) => create), ...otherReads.map(({ read }) => read)]);
  const unused = skipped.filter(({ operation }) => !offered.has(operation));
  const reasons = [...groupBy(unused, ({ reason }) => reason)].sort(([, a], [, b]) => b.length - a.length);
  const { lines: risks, left } = riskLines(inspection.guesses, MOST_RISKS);
  const rules = new Map(inspection.rejections.map(({ why, rule }) => [why, `, by the rule ${rule}`]));
  const lines = [
    ...summaryLines(inspection),
    ...inspection.notes.flatMap((note) => ["", ...hang("Note: ", note)]),
    ...section("Guesses that could delete, leak or replace something", [
      ...risks,
      ...(left > 0 ? ["", `  and ${left} more, which "tfsmith explain" lists`] : []),
    ]),
    ...section("Resources", resources.flatMap(resourceLines)),
    ...section("Data sources, besides one for each resource that can be read", dataSources.flatMap(dataSourceLines)),
    ...section(
      "Ephemeral resources",
      inspection.ephemerals.flatMap(({ name, open }) =>
        dataSourceLines({ name, read: open, list: false, remarks: [] }),
      ),
    ),
    ...section(
      "Resources on request",
      otherObjects.flatMap(({ name, create, reason }) => [
        "",
        ...dataSourceLines({ name, read: create, list: false, remarks: [] }),
        ...prose("    ", `Left out, because ${reason}.`),
      ]),
    ),
    ...section("Data sources on request", [
      ...(otherReads.length > 0 ? [...hang("", ON_REQUEST), ""] : []),
      ...otherReads.flatMap((one) => dataSourceLines({ ...one, remarks: [] })),
    ]),
    ...section("Questions that init will ask", questions.flatMap(questionLines)),
    ...section(
      "Operations not used",
      reasons.flatMap(([reason, group]) => [
        "",
        ...prose("", `Skipped, because ${reason} (${count(group.length, "operation")}${rules.get(reason) ?? ""})`),
        ...group.flatMap(({ operation }) => operationLines("  ", operation)),
      ]),
    ),
    ...section("Extensions", [
      ...(extensions.used.length > 0 ? hang("Used:      ", extensions.used.join(", ")) : []),
      ...(extensions.unused.length > 0 ? hang("Not used:  ", extensions.unused.join(", ")) : []),
    ]),
    ...section(
      "Warnings about the spec",
      [...groupBy(warnings, ({ message }) => message)].flatMap(([message, group]) => [
        ...hang("- ", message),
        ...group.flatMap(({ pointer }) => (pointer ? hang("    at ", pointer) : [])),
      ]),
    ),
  ];
  return `${lines.join("\n")}\n`;
}

function resourceLines(resource: InspectedResource): string[] {
  const label = (text: string) => `  ${text.padEnd(10)}`;
  const steps = (step: string, operations: (string | null)[]) =>
    operations.flatMap((operation) => (operation ? operationLines(label(step), operation) : []));
  const { name, kind, keys, replacedBy, decisions, remarks } = resource;
  const found = decisions.find(({ attribute, setting }) => !attribute && setting === "create")?.inferred;
  // One line names all that replaces, where the model has a sentence for each.
  const mendable = remarks.flatMap(({ kind, cure, attribute }) => (kind === "replaces" && cure ? [attribute] : []));
  const unread = remarks.filter(({ kind }) => kind === "never-read");
  const others = [
    ...remarks.filter(({ kind }) => kind !== "replaces" && kind !== "never-read"),
    ...(unread.length > 1 ? [allUnread(unread, resource)] : unread),
  ];
  return [
    "",
    oneLine(kind === "owned" ? name : `${name} (${kind})`),
    ...(found
      ? prose(label("found"), `because ${found.evidence} (${found.confidence}, by the rule ${found.rule})`)
      : []),
    ...steps("create", resource.creates),
    ...steps("read", [resource.read]),
    ...steps("update", [resource.update, ...resource.fieldUpdates]),
    ...steps("delete", [resource.delete]),
    ...(resource.read && keys.length > 0 ? hang(label("import ID"), importIdText(keys)) : []),
    ...(replacedBy.length > 0 ? hang(label("replaced"), `by a change to ${replacedBy.join(", ")}`) : []),
    ...(mendable.length > 0 ? hang(label("  fix"), `Make the update operation accept ${mendable.join(", ")}.`) : []),
    ...remarkLines(others, label),
    ...hang(label("evidence"), evidenceLine(resource)),
  ];
}

function evidenceLine({ evidence, stale, live }: ResourceEvidence): string {
  if (!live) return evidenceText({ evidence, stale });
  const outcome = `${live.status} on ${live.date}`;
  if (evidence === "live") return `the live API, where it ${outcome}${stale ? ". Its recording is stale." : ""}`;
  const since = live.stale ? ", and has changed since" : "";
  return `${evidenceText({ evidence, stale })}. On the live API it ${outcome}${since}.`;
}

function allUnread(remarks: readonly Remark[], { read }: InspectedResource): Remark {
  const names = (all: readonly Remark[]) => all.map(({ attribute }) => attribute).join(", ");
  const mendable = remarks.filter(({ cure }) => cure);
  return {
    kind: "never-read",
    text: `These are never returned, so Terraform cannot detect drift in them, and an import leaves them empty: ${names(remarks)}.`,
    cure: mendable[0] && `Make ${read} return ${mendable.length < remarks.length ? names(mendable) : "them"}.`,
  };
}

/** Gaps come first. Remarks of one kind that have one cure share it. */
function remarkLines(remarks: readonly Remark[], label: (text: string) => string): string[] {
  const labelOf = ({ kind }: Remark) => (GAPS[kind] ? "limit" : kind === "renamed" ? "renamed" : "note");
  const ordered = remarks.toSorted((a, b) => Number(!GAPS[a.kind]) - Number(!GAPS[b.kind]));
  return [...groupBy(ordered, ({ kind, cure }) => `${kind} ${cure}`).values()].flatMap((group) => [
    ...group.flatMap((remark) => hang(label(labelOf(remark)), remark.text)),
    ...(group[0]?.cure ? hang(label("  fix"), group[0].cure) : []),
  ]);
}

function operationLines(lead: string, operation: string): string[] {
  const [method = "", ...path] = oneLine(operation).split(" ");
  return hang(`${lead}${method.padEnd(6)} `, path.join(" "));
}

function dataSourceLines({ name, read, remarks }: InspectedDataSource): string[] {
  const line = `${oneLine(name).padEnd(30)} ${oneLine(read)}`;
  return [
    ...(line.length <= WIDTH && name.length <= 30 ? [line] : [oneLine(name), ...hang("    ", read)]),
    ...remarkLines(remarks, (text) => `    ${text.padEnd(8)}`),
  ];
}

function questionLines({ text, resources, recommended, choices }: Question): string[] {
  const answers = choices.map(({ value }) => (value === recommended ? `${value} (recommended)` : value));
  return [
    "",
    ...hang("", text),
    ...hang("  for       ", some(resources, 8)),
    ...hang("  answers   ", answers.join(", ")),
  ];
}
