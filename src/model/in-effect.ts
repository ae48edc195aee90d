// A pattern reaches fields that its setting does not suit, and a later step may undo what a rule did. Neither is kept.
import { leafOf } from "./attributes/field-settings.js";
import type { Setting } from "./decisions.js";
import { isOfOne } from "./face/blocks.js";
import { canRefer } from "./provider/stated-references.js";
import type { Attribute, DataSource, Resource, Trait } from "./provider-model.js";
import { replaces } from "./resources/gaps.js";
import { isTime } from "./schemas/scalars.js";
import { childrenOf, isFile, isInput, isUpdatable } from "./tree.js";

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
  type: (attribute, value) => value !== "file" || isFile(attribute),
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
  server_keys: trait("ServerKeys", ({ type }) => type === "Map" || type === "Dynamic"),
  constant: ({ is }) => is.has("Constant"),
  invert: ({ type }) => type === "Bool",
  collection: ({ type, is }, value) =>
    type === (value === "set" ? "Set" : "List") && is.has("Ordered") === (value === "ordered"),
  key: ({ elem }) => elem?.type === "Object",
  keyed_by: ({ format }) => format === "Keyed",
  time_format: (attribute, value) => isTime(leafOf(attribute)) === (value !== "none"),
  compare: (attribute) => leafOf(attribute).type === "String",
  block: ({ is, elem }, value) =>
    !value || is.has("Block") || (is.has("Output") && (elem?.type === "Object" || isOfOne({ is }))),
  computed: ({ is }, value) => is.has("Optional") && is.has("NotComputed") !== value,
  encoding: (attribute) => ["Base64", "Octal"].includes(leafOf(attribute).format ?? ""),
  required: isInput,
  default: isInput,
  url_only: isInput,
  send_empty: isInput,
  nullable: isInput,
  write_only: isInput,
  update: isInput,
  list_update: ({ listUpdate }, value) => !value || listUpdate !== undefined,
  enum: isInput,
  strict_enum: isInput,
  pattern: isInput,
  min: isInput,
  max: isInput,
  refers: (attribute) => isInput(attribute) && canRefer(attribute),
  conflicts: isInput,
  exactly_one_of: isInput,
  at_least_one_of: isInput,
  required_with: isInput,
};

/** The guesses that matter only where an update is sent, and those that matter only where there is a state. */
const OF_UPDATES = ["volatile", "cleared_if_omitted", "only_if_configured"];
const OF_STATE = [...OF_UPDATES, "immutable", "create_option"];

/** Drops the decisions on fields that came to nothing. `isManaged` says that the owner is a resource, with a state. */
export function keepInEffect(owner: Resource | DataSource, isManaged: boolean): void {
  // A key may share its id with a field.
  const byId = new Map<string, { attribute: Attribute; pointless: readonly string[] }[]>();
  // Few attributes have a decision, and a long id is slow to look up, so those of other lengths are passed over.
  const lengths = new Set(owner.decisions.map(({ attribute }) => attribute?.length));
  const visit = (siblings: readonly Attribute[], pointless: readonly string[]) => {
    for (const attribute of siblings) {
      const { id } = attribute;
      if (lengths.has(id.length)) byId.set(id, [...(byId.get(id) ?? []), { attribute, pointless }]);
      const fields = childrenOf(attribute);
      if (fields.length > 0) visit(fields, [...pointless, ...pointlessInside(attribute)]);
    }
  };
  if ("arguments" in owner) visit([...owner.arguments, ...owner.attributes], OF_STATE);
  else visit(owner.attributes, !isManaged ? OF_STATE : !isUpdatable(owner) ? OF_UPDATES : []);

  owner.decisions = owner.decisions.filter(({ attribute: id, setting, value, by }) => {
    if (id === undefined) return true;
    const named = byId.get(id);
    // These two say why a field is no attribute.
    if (!named) return (setting === "exclude" || setting === "flatten") && value === true;
    return named.some(
      ({ attribute, pointless }) =>
        !(by === "rule" && pointless.includes(setting)) && (SHOWS[setting as Setting]?.(attribute, value) ?? true),
    );
  });
}

function pointlessInside(attribute: Attribute): string[] {
  const { type, elem } = attribute;
  // A plan looks for moving outputs only in single objects, and in the lists that are configured.
  const isPlannedWhole = elem && !(type === "List" && isInput(attribute) && !elem.elem);
  return [...(isPlannedWhole ? ["volatile"] : []), ...(replaces(attribute) ? ["cleared_if_omitted"] : [])];
}
