import { ON_CHANGE } from "../explain/alternatives.js";
import type {
  Alternative,
  ExplainedAttribute,
  ExplainedDataSource,
  ExplainedDecision,
  ExplainedOperation,
  ExplainedResource,
  Explanation,
  Reason,
  Use,
} from "../explain/explanation.js";
import { decisionLines, decisionSummary, label, placeLines, sightingLines } from "./decisions.js";
import { minorLines, riskLines } from "./guesses.js";
import { settingsAsYaml } from "./questions.js";
import { count, groupBy, importIdText, oneLine, prose, section, some } from "./text.js";

const MOST_RISKS = 20;
const MOST_NAMES = 60;

export function explanationText(explanation: Explanation): string {
  const { subject, operations, alternatives } = explanation;
  const lines = !subject
    ? overview(explanation)
    : subject.kind === "operation"
      ? operations.flatMap((operation) => ["", ...operationLines(explanation, operation)]).slice(1)
      : objectLines(explanation, subject.attribute);
  const ways = section("To change it, merge one of these into tfsmith.yaml", alternatives.flatMap(alternativeLines));
  return `${[...lines, ...ways].join("\n")}\n`;
}

function overview({ provider, resources, guesses, alternatives }: Explanation): string[] {
  if (resources.length === 0) {
    const more =
      alternatives.length > 0 ? "" : " Explain one operation to see the settings that would make it a resource.";
    const ways = `"tfsmith inspect" says why.${more}`;
    return prose("", `There are no resources, and so no provider. ${ways}`);
  }
  const { lines, left } = riskLines(guesses, MOST_RISKS);
  const made = guesses.length === 1 ? "1 guess" : `${guesses.length} guesses`;
  const more =
    'To see the reasons for a guess and how to change it, run "tfsmith explain" with a resource, an attribute or an operation.';
  return [
    ...prose(
      "",
      `The provider ${provider} has ${count(resources.length, "resource")}. tfsmith made ${made} where the spec does not say enough.`,
    ),
    ...section("Guesses that could delete, leak or replace something", [
      ...lines,
      ...(left > 0 ? ["", `  and ${left} more`] : []),
    ]),
    ...section("Other guesses", minorLines(guesses)),
    "",
    ...prose("", `${more} --json lists every guess.`),
  ];
}

function objectLines(explanation: Explanation, wanted: string | undefined): string[] {
  const { provider, resources, dataSources, rejections, guesses } = explanation;
  const owner = (resources[0] ?? dataSources[0]) as ExplainedResource | ExplainedDataSource;
  const isResource = "creates" in owner;
  const attribute = owner.attributes.find(({ name }) => name === wanted);
  const inner = owner.attributes.filter((one) => one !== attribute);
  const ofInner = owner.decisions.filter((one) => one.attribute !== wanted);
  const own = owner.decisions.filter((one) => one.attribute === wanted);
  const findings = isResource ? owner.findings.filter((one) => !own.some(({ seen }) => seen === one)) : [];
  return [
    oneLine([!isResource && "data", `${provider}_${owner.name}`, wanted].filter(Boolean).join(".")),
    ...(wanted === undefined ? callLines(owner) : attributeLines(attribute)),
    ...rejections.flatMap(({ operation, rule, why }) =>
      claimLines("considered", `${operation}. By the rule ${rule}: ${why}`),
    ),
    ...decisionSections(own),
    ...section(
      "What the probe saw",
      findings.flatMap((one) => (one.attribute === wanted ? sightingLines(one) : prose(label("seen"), `${one.text}.`))),
    ),
    ...section(
      `${attribute ? "Attributes inside it" : "Attributes"}${isResource ? ", by what a change does" : ""}`,
      attributeTable(inner),
    ),
    ...section("Settings for these attributes", decisionSummary(ofInner)),
    ...(attribute && inner.length === 0 ? [] : section("Guesses to check", riskLines(guesses, MOST_RISKS).lines)),
  ];
}

/** Each decision reads as a line of `tfsmith.yaml`, under a heading that says where the line goes. */
function decisionSections(decisions: ExplainedDecision[]): string[] {
  const sectionOf = ({ path, setting }: ExplainedDecision) => path.slice(0, -setting.split(".").length).join(".");
  return [...groupBy(decisions, sectionOf)].flatMap(([path, group]) =>
    section(`Settings for ${oneLine(path)}`, group.flatMap(decisionLines)),
  );
}

function callLines(owner: ExplainedResource | ExplainedDataSource): string[] {
  const rows = (lead: string, ...texts: (string | null)[]) =>
    texts.flatMap((text) => (text ? prose(label(lead), text) : []));
  if (!("creates" in owner))
    return [...rows("read", owner.read), ...rows("shows", owner.of && `what ${owner.of} reads`)];
  return [
    ...rows("create", ...owner.creates),
    ...rows("read", owner.read),
    ...rows("update", owner.update, ...owner.fieldUpdates),
    ...rows("delete", owner.delete),
    ...rows("a destroy", owner.onDestroy.startsWith("calls") ? null : owner.onDestroy),
    ...rows("import ID", owner.read && importIdText(owner.keys)),
    ...rows("lookup", ...owner.lookups.map((keys) => (keys.length > 0 ? `by ${keys.join(", ")}` : "with no key"))),
  ];
}

function claimLines(lead: string, claim: string, reason?: Reason): string[] {
  return [
    ...prose(label(lead), reason ? `${claim}, because ${reason.because}.` : `${claim}.`),
    ...(reason?.sources ?? []).flatMap(({ at, what }) => placeLines(at, what)),
  ];
}

function attributeLines(attribute: ExplainedAttribute | undefined): string[] {
  if (!attribute) return claimLines("role", "It is a field of the API, but not an attribute");
  const { fields, input, required, ordered, onChange, reason, hidden, at } = attribute;
  const role = `It is ${required ? "a required" : "an optional"} argument`;
  return [
    ...(fields.length > 0 ? [...prose(label("in the API"), fields.join(", ")), ...placeLines(at)] : []),
    ...(input ? claimLines("role", role) : claimLines("role", "It is a computed attribute", reason)),
    ...(onChange ? claimLines("a change", `It ${ON_CHANGE[onChange]}`, reason) : []),
    ...claimLines("in plans", hidden ? "It is sensitive" : "It is shown", hidden),
    ...(ordered === null || !onChange ? [] : claimLines("its order", ordered ? "It matters" : "It is ignored")),
  ];
}

const ROWS = {
  replace: "replaces",
  refuse: "fails plan",
  update: "in place",
  none: "no request",
  input: "arguments",
  output: "computed",
};

/** The names by what a change does. What lies inside an attribute is named only where it differs. */
function attributeTable(attributes: ExplainedAttribute[]): string[] {
  const byName = new Map(attributes.map((one) => [one.name, one]));
  // A list's elements are all that it has to show.
  if (byName.get("items")?.input === false) byName.delete("items");
  const row = (lead: string, holds: (attribute: ExplainedAttribute) => boolean) => {
    const names = [...byName].flatMap(([name, one]) => {
      const outer = byName.get(name.replace(/\.?[^.]*$/, ""));
      return holds(one) && !(outer && holds(outer)) ? name : [];
    });
    return names.length > 0 ? prose(label(lead), some(names, MOST_NAMES)) : [];
  };
  const roleOf = ({ input, onChange }: ExplainedAttribute) => onChange ?? (input ? "input" : "output");
  return [
    ...Object.entries(ROWS).flatMap(([role, lead]) => row(lead, (one) => roleOf(one) === role)),
    ...row("sensitive", ({ sensitive }) => sensitive),
  ];
}

function useText({ of, name, role }: Use): string {
  if (of === "provider")
    return "The provider calls it to check its credentials, before it accepts that an object is gone";
  if (role === "poll") return `The resource ${name} polls it until a job is done`;
  return role === "call" ? `It is the action ${name}` : `It is the ${role} operation of the ${of} ${name}`;
}

function operationLines({ resources, rejections }: Explanation, explained: ExplainedOperation): string[] {
  const { operation, operationId, at, uses, skipped } = explained;
  const own = rejections.filter((one) => one.operation === operation);
  const cause = own.find(({ why }) => why === skipped);
  const namesIt = ({ value }: ExplainedDecision) => [value].flat().includes(operation);
  return [
    oneLine(operationId ? `${operation} (${operationId})` : operation),
    ...(at ? [label("in the spec") + oneLine(at)] : []),
    ...uses.flatMap((use) => claimLines("used", useText(use))),
    ...(skipped ? claimLines("skipped", cause ? `By the rule ${cause.rule}: ${skipped}` : `Because ${skipped}`) : []),
    ...own.flatMap((one) => (one === cause ? [] : claimLines("rejected", `By the rule ${one.rule}: ${one.why}`))),
    ...decisionSections(explained.decisions ?? []),
    ...resources.flatMap(({ decisions }) => decisionSections(decisions.filter(namesIt))),
  ];
}

/** Not indented, so that it can be pasted as it stands. */
function alternativeLines({ effect, settings }: Alternative): string[] {
  return ["", ...prose("", effect, 78).map((line) => `# ${line}`), ...settingsAsYaml(settings)];
}
