// A pattern reaches fields that its setting does not suit, and a later step may undo what a rule did. Neither is kept.
import type { Decision } from "../shared/decision.js";
import { leafOf } from "./attributes/field-settings.js";
import type { Setting } from "./decisions.js";
import type { Attribute, DataSource, Resource, Trait } from "./provider-model.js";
import { replaces } from "./resources/gaps.js";
import { isTime } from "./schemas/scalars.js";
import { childrenOf, isInput } from "./tree.js";

type Shows = (attribute: Attribute, value: unknown) => boolean;

const trait =
  (name: Trait, suits: (attribute: Attribute) => boolean = () => true): Shows =>
  (attribute, value) =>
    suits(attribute) && attribute.is.has(name) === value;
const isOutput = ({ is }: Attribute) => is.has("Output");
const isOff: Shows = (_, value) => !value;

/** Whether an attribute shows the value of a setting. One that is not listed suits any attribute. */
const SHOWS: Partial<Record<Setting, Shows>> = {
  exclude: isOff,
  flatten: isOff,
  sensitive: trait("Sensitive"),
  output: trait("Output"),
  volatile: trait("Volatile", isOutput),
  changes_with: isOutput,
  immutable: (attribute, value) => (value ? replaces(attribute) : isInput(attribute)),
  create_option: trait("CreateOption", isInput),
  rewritten: trait("Rewritten", isInput),
  cleared_if_omitted: trait("ClearedIfOmitted", isInput),
  only_if_configured: trait("OnlyIfConfigured", isInput),
  additive: trait("Additive", ({ type }) => type === "Map"),
  constant: ({ is }) => is.has("Constant"),
  invert: ({ type }) => type === "Bool",
  collection: ({ type, is }, value) =>
    type === (value === "set" ? "Set" : "List") && is.has("Ordered") === (value === "ordered"),
  key: ({ elem }) => elem?.type === "Object",
  keyed_by: ({ format }) => format === "Keyed",
  time_format: (attribute, value) => isTime(leafOf(attribute)) === (value !== "none"),
  compare: (attribute) => leafOf(attribute).type === "String",
  required: isInput,
  default: isInput,
  url_only: isInput,
  send_empty: isInput,
  nullable: isInput,
  write_only: isInput,
  update: isInput,
  enum: isInput,
  strict_enum: isInput,
  pattern: isInput,
  min: isInput,
  max: isInput,
  conflicts: isInput,
  exactly_one_of: isInput,
  at_least_one_of: isInput,
  required_with: isInput,
};

const OF_UPDATES = ["volatile", "cleared_if_omitted", "only_if_configured"];
const OF_CHANGES = [...OF_UPDATES, "immutable", "create_option"];

/** Drops the decisions on fields that came to nothing. `isManaged` says that the owner is a resource, with a state. */
export function keepInEffect(owner: Resource | DataSource, isManaged: boolean): void {
  const byId = new Map<string, Attribute[]>();
  // Few attributes have a decision, and a long id is slow to look up, so those of other lengths are passed over.
  const lengths = new Set(owner.decisions.map(({ attribute }) => attribute?.length));
  const visit = (siblings: readonly Attribute[]) => {
    for (const one of siblings) {
      // A key may share its id with a field.
      if (lengths.has(one.id.length)) byId.set(one.id, [...(byId.get(one.id) ?? []), one]);
      visit(childrenOf(one));
    }
  };
  visit("arguments" in owner ? [...owner.arguments, ...owner.attributes] : owner.attributes);
  const pointless = !isManaged ? OF_CHANGES : "update" in owner && owner.update.length === 0 ? OF_UPDATES : [];

  owner.decisions = owner.decisions.filter(({ attribute: id, setting, value, by }: Decision) => {
    if (id === undefined) return true;
    if (by === "rule" && pointless.includes(setting)) return false;
    const attributes = byId.get(id);
    // These two say why a field is no attribute.
    if (!attributes) return (setting === "exclude" || setting === "flatten") && value === true;
    return attributes.some((attribute) => SHOWS[setting as Setting]?.(attribute, value) ?? true);
  });
}
