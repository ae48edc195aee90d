import { isOfOne } from "../model/face/blocks.js";
import type { Attribute } from "../model/provider-model.js";
import { replaces } from "../model/resources/gaps.js";
import { goPattern, isTime, jsonText } from "../model/schemas/scalars.js";
import { isInput } from "../model/tree.js";
import { isComputed } from "../model/views.js";
import { breaking, compatible, corrected, type Difference } from "./difference.js";
import { isFixed, type Located, type Pair } from "./pairs.js";

/** The attribute's type in Terraform. */
export function typeOf({ type, elem, is }: Attribute): string {
  if (isOfOne({ is })) return `${is.has("SetOfOne") ? "set" : "list"} of one object`;
  const name = { Integer: "number", JSON: "string" }[type as string] ?? type.toLowerCase();
  return elem && type !== "JSON" ? `${name} of ${typeOf(elem)}` : name;
}

/** What a pair of attributes means for configurations and state that suit the older one. */
export function findingsOf({ before, after, movedFrom, formerSiblings }: Pair): Difference[] {
  if (!after) return [breaking("removed", "was removed", "Take it out of your configuration.")];
  const now = after.attribute;
  if (!before) {
    const isFirstVariant =
      now.is.has("Variant") && isInput(now) && !formerSiblings?.some(({ is }) => is.has("Variant"));
    const isNeeded = now.is.has("Required") || isFirstVariant;
    return [
      isNeeded ? breaking("required", "was added, and is required", "Set it.") : compatible("added", "was added"),
    ];
  }
  const was = before.attribute;
  const moves = movedFrom === undefined ? [] : [breaking("renamed", `is now \`${after.path}\``, "Use the new name.")];
  if (now.aliasOf && !was.aliasOf) return [compatible("deprecated", `is deprecated in favour of \`${now.aliasOf}\``)];
  return [...moves, ...roleChanges(was, now), ...(isInput(was) && isInput(now) ? inputChanges(before, after) : [])];
}

/** A secret excludes its write-only twin, which comes with it and so offends no older configuration. */
function withoutTwins({ attribute, siblings }: Located): Attribute {
  const others = (names: string[] | undefined) =>
    names?.filter((name) => !siblings.some((one) => one.name === name && one.twinOf));
  const { conflicts, exactlyOneOf } = attribute;
  return conflicts || exactlyOneOf
    ? { ...attribute, conflicts: others(conflicts), exactlyOneOf: others(exactlyOneOf) }
    : attribute;
}

function roleChanges(was: Attribute, now: Attribute): Difference[] {
  const became = (test: (attribute: Attribute) => unknown) => !test(was) && Boolean(test(now));
  const isRequired = ({ is }: Attribute) => is.has("Required");
  const isSensitive = ({ is }: Attribute) => is.has("Sensitive");
  const [from, to] = [was, now].map((one) => (one.is.has("Block") ? `a block (${typeOf(one)})` : typeOf(one)));
  return [
    from !== to && breaking("type", `changed from ${from} to ${to}`, `Write it, and refer to it, as ${to}.`),
    became(isRequired) && breaking("required", "is now required", "Set it."),
    became((one) => !isInput(one)) &&
      breaking("read-only", "can no longer be set", "Take it out of your configuration."),
    became((one) => !isComputed(one)) &&
      !isRequired(now) &&
      !was.is.has("Mirrored") &&
      breaking("not-computed", "is no longer read from the API", "Set it, if anything refers to it."),
    became(isSensitive) && corrected("sensitive", "is now sensitive", "Mark the outputs that show it as sensitive."),
    became((one) => !isSensitive(one)) && compatible("shown", "is no longer sensitive, so plans show it"),
    became(({ is }) => is.has("Additive")) && compatible("additive", "now leaves alone the keys that others set"),
    became(({ is }) => !is.has("Additive")) &&
      !now.is.has("URLOnly") &&
      breaking("additive", "now removes the keys that others set", "List them all."),
    became(isInput) && !isRequired(now) && compatible("settable", "can now be set"),
    became((one) => !isRequired(one)) &&
      isInput(now) &&
      !now.is.has("Mirrored") &&
      compatible("optional", "is now optional"),
    became(({ deprecated }) => deprecated) && compatible("deprecated", "is deprecated"),
  ].filter((finding) => finding !== false);
}

function inputChanges(before: Located, after: Located): Difference[] {
  const [was, now] = [withoutTwins(before), withoutTwins(after)];
  const defaultOf = ({ default: value }: Attribute) => (value === undefined ? "none" : jsonText(value));
  const isRetired = now.is.has("Retired") || now.is.has("URLOnly") !== was.is.has("URLOnly");
  const isOption = now.is.has("CreateOption") && !was.is.has("CreateOption");
  const sameType = typeOf(was) === typeOf(now);
  const [tighter, looser] = sameType ? [tightenings(was, now), tightenings(now, was)] : [[], []];
  return [
    !isFixed(before) &&
      replaces(now) &&
      breaking("replaces", "now replaces the object when it changes", "Read the plan before you change it."),
    was.default !== undefined &&
      !isRetired &&
      defaultOf(was) !== defaultOf(now) &&
      breaking(
        "default",
        `had the default ${defaultOf(was)}, and now has ${defaultOf(now)}`,
        "Set it, to keep the old value.",
      ),
    tighter.length > 0 && breaking("validation", `now ${tighter.join(", and ")}`, "Check your value."),
    looser.length > 0 && tighter.length === 0 && !isRetired && compatible("relaxed", "accepts more values"),
    isOption &&
      corrected(
        "option",
        "is a create option",
        "A change to it is stored, and neither replaces the object nor is sent.",
      ),
    replaces(was) &&
      !isFixed(after) &&
      !isRetired &&
      !isOption &&
      compatible("updatable", "can now be changed in place"),
  ].filter((finding) => finding !== false);
}

/** The ways in which the second attribute refuses what the first took. */
function tightenings(was: Attribute, now: Attribute): string[] {
  const { min, max, is } = now;
  const measure = now.elem ? " size" : now.type === "String" ? " length" : "";
  const lost = now.enum && was.enum?.filter((value) => !now.enum?.includes(value));
  const became = (trait: "AboveMin" | "BelowMax" | "StrictEnum") => is.has(trait) && !was.is.has(trait);
  // An attribute and its former name exclude each other, which no older configuration can offend.
  const related = (relation: "conflicts" | "requiredWith" | "exactlyOneOf" | "atLeastOneOf") =>
    !is.has("Mirrored") &&
    (now[relation] ?? []).length > 0 &&
    String(now[relation]) !== String(was[relation]) &&
    now[relation]?.join(", ");
  const own = [
    min !== undefined &&
      (was.min === undefined || min > was.min || (min === was.min && became("AboveMin"))) &&
      `has a minimum${measure} of ${min}`,
    max !== undefined &&
      (was.max === undefined || max < was.max || (max === was.max && became("BelowMax"))) &&
      `has a maximum${measure} of ${max}`,
    now.pattern !== undefined && now.pattern !== (was.pattern && goPattern(was.pattern)) && `must match ${now.pattern}`,
    now.enum && !was.enum && `takes only ${now.enum.join(", ")}`,
    lost && lost.length > 0 && `lacks ${lost.join(", ")}`,
    became("StrictEnum") && "refuses unknown values",
    now.type === "Integer" && was.type === "Number" && "must be whole",
    now.type === "JSON" && was.type !== "JSON" && "must be JSON",
    isTime(now) && !isTime(was) && "must be a time",
    (now.format === "Base64") !== (was.format === "Base64") &&
      `is ${now.format === "Base64" ? "" : "not "}encoded by the provider`,
    (now.format === "Inverted") !== (was.format === "Inverted") && "means the opposite",
    related("conflicts") && `conflicts with ${related("conflicts")}`,
    related("requiredWith") && `needs ${related("requiredWith")}`,
    (related("exactlyOneOf") || related("atLeastOneOf")) &&
      `is one of a group with ${related("exactlyOneOf") || related("atLeastOneOf")}`,
  ].filter((text) => typeof text === "string");
  return [...own, ...(was.elem && now.elem ? tightenings(was.elem, now.elem) : [])];
}
