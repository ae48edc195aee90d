// An attribute's behaviour, divided by the settings of tfsmith.yaml that govern it.
import type { Attribute, Trait } from "../model/provider-model.js";
import { jsonText } from "../model/schemas/scalars.js";

/** What is not kept: it follows from other attributes or resources, is text for people, or is compared as a whole. */
const APART = undefined;

/** No setting states `update` as it is meant here: which calls take the field. */
const TRAITS = {
  Required: "required",
  Optional: "required",
  Output: APART,
  Constant: APART,
  CreateOnly: "update",
  UpdateOnly: "update",
  Parent: "update",
  URLOnly: "url_only",
  NeverRead: "never_read",
  Immutable: "immutable",
  Shared: APART,
  Sensitive: "sensitive",
  Volatile: "volatile",
  Echoed: "update",
  OnlyIfConfigured: "only_if_configured",
  SendEmpty: "send_empty",
  OmitEmpty: "send_empty",
  Nullable: "nullable",
  Ordered: "collection",
  Variant: APART,
  Whole: APART,
  StrictEnum: "enum",
  AboveMin: "min",
  BelowMax: "max",
  Retired: APART,
  Mirrored: APART,
  Additive: "additive",
  ServerKeys: "server_keys",
  Managing: APART,
  CreateOption: "create_option",
  Rewritten: "rewritten",
  ClearedIfOmitted: "cleared_if_omitted",
  SendNull: "required",
  NoReplace: "on_change",
  Block: APART,
  ListOfOne: APART,
  SetOfOne: APART,
  NotComputed: APART,
  Fallback: "required",
  Unsent: APART,
} as const satisfies Record<Trait, string | undefined>;

const PROPERTIES = {
  id: APART,
  path: APART,
  name: APART,
  // Two attributes of one form differ in this only as a list and a set do.
  type: "collection",
  is: APART,
  wire: "read_as",
  updateAs: "update_as",
  readAs: "read_as",
  pick: "read_as",
  format: "time_format",
  attributes: APART,
  elem: APART,
  key: "key",
  refers: "refers",
  fullName: "compare",
  nameForm: APART,
  twinOf: APART,
  expected: "required",
  aliasOf: APART,
  givenAt: APART,
  related: "read_as",
  target: "sent_with",
  listUpdate: "update",
  renamedFrom: APART,
  default: "default",
  compare: "compare",
  changesWith: "changes_with",
  enum: "enum",
  pattern: "pattern",
  min: "min",
  max: "max",
  conflicts: "conflicts",
  requiredWith: "required_with",
  exactlyOneOf: "exactly_one_of",
  atLeastOneOf: "at_least_one_of",
  deprecated: APART,
  doc: APART,
  label: APART,
  schemas: APART,
} as const satisfies Record<keyof Attribute, string | undefined>;

export type Setting = NonNullable<(typeof TRAITS)[Trait] | (typeof PROPERTIES)[keyof Attribute]>;

/** The settings that rules guess from names and prose. The others follow from the spec's keywords and structure. */
export const GUESSED: ReadonlySet<Setting> = new Set<Setting>([
  "sensitive",
  "immutable",
  "on_change",
  "volatile",
  "changes_with",
  "only_if_configured",
  "key",
  "additive",
  "server_keys",
  "create_option",
  "rewritten",
  "cleared_if_omitted",
]);

const governed = <Name extends string>(table: Record<Name, Setting | undefined>) =>
  Object.entries(table).filter(([, setting]) => setting) as [Name, Setting][];
const [traits, properties] = [governed(TRAITS), governed(PROPERTIES)];

/** The settings in which two attributes of one form differ, in themselves or in their elements. */
export function differingSettings(was: Attribute, now: Attribute): Set<Setting> {
  const settings = was.elem && now.elem ? differingSettings(was.elem, now.elem) : new Set<Setting>();
  for (const [trait, setting] of traits) if (was.is.has(trait) !== now.is.has(trait)) settings.add(setting);
  for (const [property, setting] of properties) {
    const [ours, theirs] = [was[property], now[property]];
    const form = property === "listUpdate" || property === "target" ? callsText : jsonText;
    if (ours !== theirs && form([ours ?? null]) !== form([theirs ?? null])) settings.add(setting);
  }
  return settings;
}

/**
 * A call that comes from the lock lacks the properties that a new one has as undefined. Its retries and its timeout
 * are no rule's, and may be the settings of another resource.
 */
const callsText = (value: unknown): string =>
  jsonText(
    JSON.parse(JSON.stringify(value, (key, one) => (key === "retryStatuses" || key === "timeout" ? undefined : one))),
  );

/** A copy of `now` that behaves as `was` does in some settings. */
export function withSettingsOf(was: Attribute, now: Attribute, settings: ReadonlySet<Setting>): Attribute {
  const is = new Set(now.is);
  for (const [trait] of traits.filter(([, setting]) => settings.has(setting))) {
    if (was.is.has(trait)) is.add(trait);
    else is.delete(trait);
  }
  const values = properties.filter(([, setting]) => settings.has(setting)).map(([name]) => [name, was[name]]);
  const elem = was.elem && now.elem ? withSettingsOf(was.elem, now.elem, settings) : now.elem;
  return { ...now, ...Object.fromEntries(values), is, elem };
}

/** The setting's value, as near as may be to what a user would write. Null is for none. */
export function settingOf(attribute: Attribute, setting: Setting): unknown {
  const { is, type, wire, readAs, updateAs, pick, elem } = attribute;
  switch (setting) {
    case "collection":
      return type === "Set" ? "set" : is.has("Ordered") ? "ordered" : "unordered";
    case "update":
      return !is.has("CreateOnly") && !is.has("Parent") && (!is.has("Output") || is.has("Echoed"));
    case "read_as":
      return [...(readAs ?? wire), ...(pick ?? elem?.pick ?? [])].join(".");
    case "update_as":
      return (updateAs ?? wire).join(".");
    case "on_change":
      return is.has("NoReplace") ? "refuse" : "replace";
    case "required":
      return is.has("Required");
    case "sent_with":
      return attribute.target?.fields ?? [];
    case "compare":
      return attribute.compare ?? "exact";
  }
  const [property] = properties.find(([, its]) => its === setting) ?? [];
  if (property) return attribute[property] ?? elem?.[property] ?? null;
  return is.has(traits.find(([, its]) => its === setting)?.[0] as Trait);
}
