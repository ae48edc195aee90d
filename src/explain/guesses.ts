import { isDeepStrictEqual } from "node:util";
import type { ProviderModel } from "../model/provider-model.js";
import { byRisk, type Doubt, type Harm, harmOf } from "../shared/harm.js";
import { type AnyDataSource, type AnyResource, dataSourcesOf, resourcesOf } from "./context.js";
import { choiceText, explainDecisions, reasonOf, valueText } from "./decisions.js";
import type { ExplainedDecision, Guess } from "./explanation.js";
import { onChangeOf, refusesDestroy } from "./on-change.js";
import { callsThatMayChange } from "./operations.js";
import { type Site, sitesIn } from "./sites.js";

/** The guesses about resources and, unless they are left out, data sources. The riskiest come first. */
export function guessesIn(model: ProviderModel, dataSources = dataSourcesOf(model)): Guess[] {
  // Among equal risks, the resource that more calls and fields are about is likelier to be one that matters.
  const resources = resourcesOf(model).toSorted((a, b) => b.attributes.length - a.attributes.length);
  return byRisk([...resources, ...dataSources].flatMap((owner) => guessesOf(model, owner)));
}

export function guessesOf(model: ProviderModel, owner: AnyResource | AnyDataSource): Guess[] {
  const isResource = "keys" in owner;
  const sites = sitesIn(isResource ? owner.attributes : [...owner.arguments, ...owner.attributes]);
  const decisions = explainDecisions({ model }, owner, sites);
  const guesses = decisions.flatMap((decision): Guess[] => {
    const { attribute, setting, value, by, inferred } = decision;
    const harm = isResource ? harmTo(owner, decision) : "other";
    const doubt = doubtAbout(decision, harm);
    if (!doubt) return [];
    const inList = !isResource && attribute && !owner.arguments.some(({ name }) => name === attribute) && owner.items;
    const subject = [!isResource && "data", owner.name, inList, attribute].filter(Boolean).join(".");
    const effect = effectOf(owner, subject, decision, harm);
    const rule = isDeepStrictEqual(inferred?.value, value) ? inferred?.rule : undefined;
    return [{ subject, setting, value, by, rule, harm, doubt, effect, because: becauseOf(decision) }];
  });
  return isResource ? [...guesses, ...needlessReplacements(model, owner, sites, decisions)] : guesses;
}

/** An object that cannot be deleted is never replaced, and a link between two others holds nothing that would be lost. */
const survivesReplacement = (resource: AnyResource) => refusesDestroy(resource) || resource.kind === "Association";

function harmTo(resource: AnyResource, { attribute, setting, value, inferred }: ExplainedDecision): Harm {
  const harm = harmOf(attribute === undefined ? "resource" : "field", setting, value);
  if (harm !== "replace") return harm;
  // A new key is a new object, and an update with no rival takes nothing away.
  const isInevitable = resource.keys.includes(attribute ?? "") || (setting === "update" && !inferred?.considered);
  return isInevitable || survivesReplacement(resource) ? "other" : harm;
}

function doubtAbout(decision: ExplainedDecision, harm: Harm): Doubt | undefined {
  const { attribute, setting, value, by, improve, inferred } = decision;
  if (by === "assumed" || improve) return "contested";
  if (!inferred || by !== "rule") return undefined;
  // A field was a close call, or the object has no update because a write to it was passed over.
  const isClose = attribute === undefined ? setting === "update" && value === false : inferred.considered !== undefined;
  if (isClose && harm !== "other") return "contested";
  // Nearly every call is only likely, which is no reason to look at it.
  const isWorthALook = inferred.confidence === "guess" || (harm !== "other" && attribute !== undefined);
  return isWorthALook && inferred.confidence !== "stated" ? inferred.confidence : undefined;
}

function effectOf(
  owner: AnyResource | AnyDataSource,
  subject: string,
  { setting, value }: ExplainedDecision,
  harm: Harm,
): string {
  const text = valueText(value);
  if (harm === "other") return `${subject} has ${setting}: ${text}`;
  if (harm === "leak") return `${subject} is shown in plans and logs`;
  if (setting === "delete") return `A destroy of ${subject} calls ${text}`;
  if (setting === "key" && "keys" in owner) {
    const verbs = [owner.read && "read", owner.update.length > 0 && "changed", owner.delete && "deleted"];
    const done = new Intl.ListFormat("en-GB").format(verbs.filter((verb) => typeof verb === "string"));
    return `${subject} is ${done || "known"} by its "${text}"`;
  }
  if (setting === "gone.field")
    return `${subject} counts as deleted, and is created again, once "${text}" marks it as deleted`;
  if (setting !== "update") return `A change to ${subject} replaces the object`;
  return value
    ? `${subject} is replaced by any change that ${text} cannot make`
    : `Any change to ${subject} replaces it`;
}

function becauseOf(decision: ExplainedDecision): string {
  const { by, value, inferred } = decision;
  if (!inferred) return by === "release" ? "the last release did the same" : reasonOf(decision).because;
  if (!isDeepStrictEqual(inferred.value, value)) {
    const author =
      by === "release" ? "the last release did the same" : "that answer was recommended and has not been confirmed";
    return `${author}. The rule would choose ${valueText(inferred.value)}: ${inferred.evidence}`;
  }
  const [rival] = inferred.considered ?? [];
  if (!rival || typeof rival.value === "boolean") return inferred.evidence;
  if (value === false) return `${choiceText(rival.value)} was not used: ${rival.evidence}`;
  return `${inferred.evidence}. It could also be ${choiceText(rival.value)}`;
}

/** To leave a call unused is a guess too, and a costly one if the call could have spared a replacement. */
function needlessReplacements(
  model: ProviderModel,
  resource: AnyResource,
  sites: readonly Site[],
  decisions: readonly ExplainedDecision[],
): Guess[] {
  if (survivesReplacement(resource)) return [];
  // A person has settled the matter, or another guess names it.
  const isCovered = (name: string) =>
    decisions.some(({ attribute, setting, value, by, inferred }) => {
      if (setting === "immutable") return (attribute ?? name) === name && value && by !== "rule";
      return !attribute && setting === "update" && !value && (by !== "rule" || inferred?.considered);
    });
  return sites.flatMap((site): Guess[] => {
    const [operation] = callsThatMayChange(model, resource, site);
    if (!operation || onChangeOf(resource, site) !== "replace" || isCovered(site.name)) return [];
    const subject = `${resource.name}.${site.name}`;
    const effect = `A change to ${subject} replaces the object`;
    const because = `${operation.id}, which takes that field, is not used as an update`;
    return [
      { subject, setting: "immutable", value: true, by: "rule", harm: "replace", doubt: "contested", effect, because },
    ];
  });
}
