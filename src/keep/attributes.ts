// Gives the attributes that were released their released behaviour.
import { typeOf } from "../compare/attributes.js";
import type { Snapshot } from "../compare/index.js";
import { isRetired } from "../compare/keep-compatible.js";
import type { Attribute, Call, ProviderModel } from "../model/provider-model.js";
import { replaces } from "../model/resources/gaps.js";
import { goPattern } from "../model/schemas/scalars.js";
import { childrenOf, isInput } from "../model/tree.js";
import { differingSettings, GUESSED, type Setting, settingOf, withSettingsOf } from "./behaviour.js";
import { isClaimed, isOpened, newPairing } from "./pairs.js";
import { isAt } from "./relations.js";
import { type Holder, restored, type Today } from "./restore.js";
import { hasNewSettings, inferenceOn, isStated, keeps, type Since } from "./since.js";

/** The attributes of one resource or data source, as they are gone through. */
export interface Walk extends Today {
  since: Since;
  /** The id of the improvement to the attribute at a dotted path. */
  idOf(path: string): string;
  /** Whether a change is a correction, which is never held back. */
  corrects(path: string, setting: Setting): boolean;
  /** Whether the provider block is why a parameter has come to need an attribute, or needs one no longer. */
  followsProvider(attribute: Attribute, isNew: boolean): boolean;
  /** The paths of the secrets with a write-only twin. `kept` is filled with those that stay as they were in this. */
  twins: { was: ReadonlySet<string>; now: ReadonlySet<string>; kept: Set<string> };
}

/** For an object that made these calls at the release, and to which the rules now give these attributes. */
export function startWalk(
  since: Since,
  model: ProviderModel,
  released: Snapshot,
  calls: readonly Call[],
  roots: readonly Attribute[],
): Walk {
  return {
    since,
    roots,
    idOf: (path) => `${since.id}.${path}`,
    corrects: () => false,
    twins: { was: new Set(), now: new Set(), kept: new Set() },
    holds(link) {
      const [was, now] = [released, model].map((all) => all.resources.find(({ name }) => name === link?.resource));
      return !!link && !!now && isAt(now.attributes, link.attribute) && String(was?.keys) === String(now.keys);
    },
    followsProvider({ id, is }, isNew) {
      const isIt = (name: string) => /^\?\w+:(.*)/.exec(id)?.[1]?.toLowerCase() === name.toLowerCase();
      const wasSent = calls.some(({ params }) => params.some(({ name }) => isIt(name)));
      if (isNew) return id.startsWith("?") && is.has("Required") && !wasSent;
      return [
        ...model.headers.keys(),
        ...model.auth.flatMap((one) => ("name" in one && !one.isSpare ? one.name : [])),
      ].some(isIt);
    },
  };
}

/** An attribute's dotted path, and the one that it had at the release. */
interface Place {
  path: string;
  formerPath: string;
}

interface Pair extends Place {
  was: Attribute;
  now: Attribute;
}

function placeIn(parent: Place | undefined, name: string, formerName = name): Place {
  if (!parent) return { path: name, formerPath: formerName };
  return { path: `${parent.path}.${name}`, formerPath: `${parent.formerPath}.${formerName}` };
}

const about = (walk: Walk, { path, formerPath }: Place, { id }: Attribute) => ({
  id: walk.idOf(path),
  formerId: walk.idOf(formerPath),
  attribute: id,
});

/** Neither the provider's own attributes nor those that only keep an older release going come from a field. */
const isField = (one: Attribute) => !one.id.startsWith("+") && one.aliasOf === undefined;

export function keepAttributes(
  walk: Walk,
  released: readonly Attribute[],
  fresh: readonly Attribute[],
  holder: Holder,
  parent?: Place,
): Attribute[] {
  const unpaired = new Map(released.filter(isField).map((one) => [one.name, one]));
  const names = new Set(fresh.map(({ name }) => name));
  const attributes = fresh.flatMap((now) => {
    if (!isField(now)) return now;
    const was =
      unpaired.get(now.name) ?? [...unpaired.values()].find(({ id, name }) => id === now.id && !names.has(name));
    const place = placeIn(parent, now.name, was?.name);
    // A new object may have a reference inside it, and still be the spec's news.
    const isGuess = () => childrenOf(now).every((one) => !isInput(one)) && isOpened(walk.since, now);
    if (!was) return keepsPresence(walk, now, place, true, isGuess()) ? [] : now;
    unpaired.delete(was.name);
    return isRetired(was) ? now : keepAttribute(walk, { was, now, ...place }, holder);
  });

  for (const was of unpaired.values()) {
    if (isRetired(was) || names.has(was.name)) continue;
    const attribute = restored(was, undefined, holder, walk);
    const isGuess = isClaimed(was, walk.roots);
    const isInSpec = walk.since.isSame || isGuess || Object.values(attribute.schemas).some(Boolean);
    if (isInSpec && keepsPresence(walk, was, placeIn(parent, was.name), false, isGuess))
      attributes.splice(released.indexOf(was), 0, attribute);
  }
  return attributes;
}

/** Whether an attribute stays out although the rules now give it, or stays in although they do not. */
function keepsPresence(walk: Walk, attribute: Attribute, place: Place, isNew: boolean, isGuess: boolean): boolean {
  if (walk.followsProvider(attribute, isNew) || isStated(walk.since, attribute.id, "flatten", "min_version"))
    return false;
  const difference = { ...about(walk, place, attribute), setting: "exclude", released: isNew, offered: !isNew };
  const stays = keeps(walk.since, difference, isGuess && !hasNewSettings(walk.since, attribute.id));
  if (stays) walk.twins.kept.add(place.path);
  return stays;
}

const roleOf = (one: Attribute) => (isInput(one) ? "input" : one.is.has("Constant") ? "constant" : "output");

/** A list and a set are of one form, since a guess about order can turn one into the other. */
function formOf({ type, elem, is }: Attribute): string {
  return `${is.has("Variant") ? "Variant" : type === "Set" ? "List" : type} ${elem ? formOf(elem) : ""}`;
}

function keepAttribute(walk: Walk, pair: Pair, holder: Holder): Attribute {
  const { was, now } = pair;
  if (formOf(was) !== formOf(now) || roleOf(was) !== roleOf(now)) {
    if (!keepsFormAndRole(walk, pair))
      // What was known of its behaviour no longer applies, but a secret stays one.
      return withSettingsOf(was, now, new Set(keepsSetting(walk, pair, "sensitive") ? ["sensitive"] : []));
    walk.twins.kept.add(pair.path);
    return restored(was, now, holder, walk);
  }

  if (keepsUnpaired(walk, pair)) {
    walk.twins.kept.add(pair.path);
    return restored(was, now, holder, walk);
  }

  const hasFields = childrenOf(was).length + childrenOf(now).length > 0;
  const fieldsIn = (object: Attribute) => keepAttributes(walk, childrenOf(was), object.attributes, object, pair);
  const filled = hasFields ? withFields(now, fieldsIn) : now;
  const settings = keptSettings(walk, { ...pair, now: filled });
  return settings.size > 0 ? withSettingsOf(was, filled, settings) : filled;
}

/** With the spec as it was, each setting stays by itself. Otherwise they stay together, since all follow from one guess. */
function keepsUnpaired(walk: Walk, pair: Pair): boolean {
  const { since } = walk;
  const { was, now, path } = pair;
  const setting = since.isSame || hasNewSettings(since, now.id) ? undefined : newPairing(since, was, now);
  if (!setting || walk.corrects(path, setting)) return false;
  const difference = { setting, released: settingOf(was, setting), offered: settingOf(now, setting) };
  return keeps(since, { ...about(walk, pair, now), ...difference }, true);
}

function withFields(attribute: Attribute, fieldsIn: (object: Attribute) => Attribute[]): Attribute {
  const { elem } = attribute;
  return elem ? { ...attribute, elem: withFields(elem, fieldsIn) } : { ...attribute, attributes: fieldsIn(attribute) };
}

/** The settings that can give an attribute another form or role. */
const SHAPING = ["output", "type", "constant", "required", "default", "keyed_by", "time_format", "list_update"];

function keepsFormAndRole(walk: Walk, pair: Pair): boolean {
  const { since } = walk;
  const { was, now } = pair;
  if (since.withNewSettings.has(now.id) && isStated(since, now.id, ...SHAPING)) return false;
  const isSameForm = formOf(was) === formOf(now);
  const difference = isSameForm
    ? { setting: "output", released: !isInput(was), offered: !isInput(now) }
    : { setting: "type", released: typeOf(was), offered: typeOf(now) };
  const isInferred = ["output", "enum"].some((setting) => inferenceOn(since, now.id, setting));
  const isGuess = isSameForm && (isInferred || isOpened(since, now));
  return keeps(since, { ...about(walk, pair, now), ...difference }, isGuess && !hasNewSettings(since, now.id));
}

/** The settings that say in which calls a field is. */
const SIDES: Setting[] = ["update", "url_only", "never_read"];
/** Those that a write-only twin changes in its secret. */
const TWINNED: Setting[] = ["required", "conflicts", "exactly_one_of"];

function keptSettings(walk: Walk, pair: Pair): Set<Setting> {
  const { was, now, path } = pair;
  const undecided = differingSettings(was, now);
  const kept = new Set<Setting>();
  const decide = (settings: readonly Setting[], stays = (setting: Setting) => keepsSetting(walk, pair, setting)) => {
    for (const setting of settings) if (undecided.delete(setting) && stays(setting)) kept.add(setting);
  };

  decide(["sensitive"]);
  const [hadTwin, hasTwin] = [walk.twins.was.has(path), walk.twins.now.has(path)];
  const twinStays = hadTwin && !hasTwin && keepsTwin(walk, pair);
  if (twinStays) walk.twins.kept.add(path);
  // A twin, a former name and a fallback in the provider block each make a required attribute optional.
  if (hadTwin !== hasTwin || was.is.has("Mirrored") || was.is.has("Shared") !== now.is.has("Shared"))
    decide(TWINNED, () => twinStays);
  if (undecided.has("create_option") && walk.corrects(path, "create_option")) return kept;

  const sides = SIDES.filter((setting) => undecided.has(setting));
  decide(sides);
  // Once a field is in other calls than it was, what was guessed of it is void.
  if (sides.every((setting) => kept.has(setting))) decide([...undecided]);
  return kept;
}

function keepsTwin(walk: Walk, pair: Pair): boolean {
  const { since } = walk;
  const { id } = pair.now;
  const difference = { ...about(walk, pair, pair.now), setting: "write_only", released: true, offered: false };
  return !isStated(since, id, "sensitive") && keeps(since, difference, !hasNewSettings(since, id));
}

function keepsSetting(walk: Walk, pair: Pair, setting: Setting): boolean {
  if (!canKeep(walk, pair, setting)) return false;
  const { was, now } = pair;
  const difference = { setting, released: settingOf(was, setting), offered: settingOf(now, setting) };
  const isOfReference =
    ["required", "update"].includes(setting) && inferenceOn(walk.since, now.id, "output")?.value === false;
  const isGuess =
    GUESSED.has(setting) ||
    isOfReference ||
    (setting === "enum" && inferenceOn(walk.since, now.id, setting) !== undefined) ||
    (setting === "collection" && was.is.has("Ordered") !== now.is.has("Ordered"));
  // Another guess may follow from a new setting, but only the setting for it lets a secret out.
  const isOwnGuess = setting === "sensitive" || (isGuess && !hasNewSettings(walk.since, now.id));
  return keeps(walk.since, { ...about(walk, pair, now), ...difference }, isOwnGuess);
}

/** Whether the released value does no harm, and still has a meaning. */
function canKeep({ since, roots, holds, corrects }: Walk, { was, now, path }: Pair, setting: Setting): boolean {
  if (setting === "sensitive") return was.is.has("Sensitive") && !now.is.has("Sensitive");
  if (corrects(path, setting)) return false;
  switch (setting) {
    // A link lets a parent be renamed without its children being replaced, so a new one is never held back.
    case "refers":
      return holds(was.refers);
    case "update":
      return !isStated(since, now.id, "immutable", "list_update");
    // The release sent the name of the variant's schema, which the API does not take.
    case "default":
      return inferenceOn(since, now.id, "constant")?.rule !== "tag-in-name";
    // A pattern that still has its slashes turns down every value that is meant.
    case "pattern":
      return [was.pattern, was.elem?.pattern].every((pattern) => !pattern || goPattern(pattern) === pattern);
    case "sent_with":
      return !was.target || since.isUnchanged(was.target.read.operation);
    case "key":
      return was.key === undefined || isAt(childrenOf(now), was.key);
    case "changes_with":
      return since.isSame || (was.changesWith ?? []).every((name) => isAt(roots, name));
    case "additive":
      return since.isSame || !was.is.has("Additive") || (now.is.has("Optional") && !replaces(now));
    default:
      return true;
  }
}
