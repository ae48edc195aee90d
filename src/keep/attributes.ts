// Gives the attributes that were released their released behaviour.
import { typeOf } from "../compare/attributes.js";
import { isRetired } from "../compare/keep-compatible.js";
import type { Attribute, DeclaredResource } from "../model/provider-model.js";
import { childrenOf, isInput } from "../model/tree.js";
import { differingSettings, GUESSED, type Setting, settingOf, withSettingsOf } from "./behaviour.js";
import { type Holder, leadsToOne, restored } from "./restore.js";
import { inferenceOn, isStated, keeps, type Since } from "./since.js";

/** The attributes of one resource or data source, as they are gone through. */
export interface Walk {
  since: Since;
  /** The id of the improvement to the attribute at a dotted path. */
  idOf(path: string): string;
  /** Whether a change is a correction, which is never held back. */
  corrects(path: string, setting: Setting): boolean;
  /** Those that an attribute may refer to. */
  resources: readonly DeclaredResource[];
  /** The paths of the secrets that have a write-only twin, in the release and now. */
  twins: { was: ReadonlySet<string>; now: ReadonlySet<string> };
  /** Filled with the paths of those that keep the release's twin, or the lack of one. */
  keptTwins: Set<string>;
}

/** The settings that say in which calls a field is. */
const SIDES: Setting[] = ["update", "url_only", "never_read"];
/** Those that a write-only twin changes in its secret. */
const TWINNED: Setting[] = ["required", "conflicts", "exactly_one_of"];

/** Neither the provider's own attributes nor those that only keep an older release going come from a field. */
const isField = (one: Attribute) => !one.id.startsWith("+") && one.aliasOf === undefined;

export function keepAttributes(
  walk: Walk,
  released: readonly Attribute[],
  fresh: readonly Attribute[],
  holder: Holder,
  prefix = "",
): Attribute[] {
  const { since } = walk;
  const unpaired = new Map(released.filter(isField).map((one) => [one.name, one]));
  const names = new Set(fresh.map(({ name }) => name));
  const attributes = fresh.flatMap((now) => {
    if (!isField(now)) return now;
    const was =
      unpaired.get(now.name) ?? [...unpaired.values()].find(({ id, name }) => id === now.id && !names.has(name));
    const path = prefix + now.name;
    if (!was) return keepsPresence(walk, now, path, true) ? [] : now;
    unpaired.delete(was.name);
    if (isRetired(was)) return now;
    const own = since.withNewSettings.has(now.id) ? { ...walk, since: { ...since, isSame: false } } : walk;
    return keepAttribute(own, was, now, holder, path);
  });

  for (const was of unpaired.values()) {
    if (isRetired(was) || names.has(was.name)) continue;
    const attribute = restored(was, undefined, holder, walk.resources);
    const isInSpec = since.isSame || Object.values(attribute.schemas).some(Boolean);
    if (isInSpec && keepsPresence(walk, was, prefix + was.name, false))
      attributes.splice(released.indexOf(was), 0, attribute);
  }
  return attributes;
}

/** Whether an attribute stays out although the rules now give it, or stays in although they do not. */
function keepsPresence(walk: Walk, { id }: Attribute, path: string, isNew: boolean): boolean {
  // The provider block decides which headers are left to a resource.
  if (id.startsWith("?header:") || isStated(walk.since, id, "flatten", "min_version")) return false;
  const difference = { id: walk.idOf(path), attribute: id, setting: "exclude", released: isNew, offered: !isNew };
  const stays = keeps(walk.since, difference, false);
  if (stays) walk.keptTwins.add(path);
  return stays;
}

const roleOf = (one: Attribute) => (isInput(one) ? "input" : one.is.has("Constant") ? "constant" : "output");

/** A list and a set are of one form, since a guess about order can turn one into the other. */
function formOf({ type, elem, is }: Attribute): string {
  return `${is.has("Variant") ? "Variant" : type === "Set" ? "List" : type} ${elem ? formOf(elem) : ""}`;
}

function keepAttribute(walk: Walk, was: Attribute, now: Attribute, holder: Holder, path: string): Attribute {
  const { since } = walk;
  const about = { id: walk.idOf(path), attribute: now.id };
  const isSameForm = formOf(was) === formOf(now);
  if (!isSameForm || roleOf(was) !== roleOf(now)) {
    const [setting, of] = isSameForm ? ["output", (one: Attribute) => !isInput(one)] : ["type", typeOf];
    const isSet = isStated(
      since,
      now.id,
      "output",
      "type",
      "constant",
      "required",
      "default",
      "keyed_by",
      "time_format",
    );
    const isGuess = isSameForm && inferenceOn(since, now.id, "output") !== undefined;
    if (!isSet && keeps(since, { ...about, setting, released: of(was), offered: of(now) }, isGuess)) {
      walk.keptTwins.add(path);
      return restored(was, now, holder, walk.resources);
    }
    // What was known of its behaviour no longer applies, but a secret stays one.
    return withSettingsOf(was, now, new Set(keepsSetting(walk, was, now, path, "sensitive") ? ["sensitive"] : []));
  }

  const settings = keptSettings(walk, was, now, path);
  const attribute = settings.size > 0 ? withSettingsOf(was, now, settings) : now;
  if (childrenOf(was).length + childrenOf(now).length === 0) return attribute;
  return withFields(attribute, (object) =>
    keepAttributes(walk, childrenOf(was), object.attributes, object, `${path}.`),
  );
}

function withFields(attribute: Attribute, fieldsOf: (object: Attribute) => Attribute[]): Attribute {
  const { elem } = attribute;
  return elem ? { ...attribute, elem: withFields(elem, fieldsOf) } : { ...attribute, attributes: fieldsOf(attribute) };
}

function keptSettings(walk: Walk, was: Attribute, now: Attribute, path: string): Set<Setting> {
  const differing = differingSettings(was, now);
  const [hadTwin, hasTwin] = [walk.twins.was.has(path), walk.twins.now.has(path)];
  const kept = new Set<Setting>();
  if (differing.size === 0 && hadTwin === hasTwin) return kept;
  const consider = (settings: readonly Setting[]) => {
    for (const setting of settings)
      if (differing.delete(setting) && keepsSetting(walk, was, now, path, setting)) kept.add(setting);
  };

  consider(["sensitive"]);
  const twin = { id: walk.idOf(path), attribute: now.id, setting: "write_only", released: true, offered: false };
  const keepsTwin = hadTwin && !hasTwin && !isStated(walk.since, now.id, "sensitive") && keeps(walk.since, twin, true);
  if (keepsTwin) walk.keptTwins.add(path);
  // A twin, a former name and a fallback in the provider block each make a required attribute optional.
  if (hadTwin !== hasTwin || was.is.has("Mirrored") || was.is.has("Shared") !== now.is.has("Shared")) {
    for (const setting of TWINNED) if (differing.delete(setting) && keepsTwin) kept.add(setting);
  }
  if ([...differing].some((setting) => walk.corrects(path, setting) && setting === "create_option")) return kept;

  const sides = SIDES.filter((setting) => differing.has(setting));
  consider(sides);
  // Once a field is in other calls than it was, what was guessed of it is void.
  if (sides.every((setting) => kept.has(setting))) consider([...differing]);
  return kept;
}

function keepsSetting(walk: Walk, was: Attribute, now: Attribute, path: string, setting: Setting): boolean {
  // A secret that is newly found is never held back, and one that was released is not let out unasked.
  if (setting === "sensitive" ? now.is.has("Sensitive") || !was.is.has("Sensitive") : walk.corrects(path, setting))
    return false;
  // A link lets a parent be renamed without its children being replaced, so only its loss is held back.
  if (setting === "refers" && !leadsToOne(was.refers, walk.resources)) return false;
  if (setting === "update" && isStated(walk.since, now.id, "immutable")) return false;
  const [released, offered] = [settingOf(was, setting), settingOf(now, setting)];
  const isGuess = GUESSED.has(setting) || (setting === "collection" && was.is.has("Ordered") !== now.is.has("Ordered"));
  return keeps(walk.since, { id: walk.idOf(path), attribute: now.id, setting, released, offered }, isGuess);
}
