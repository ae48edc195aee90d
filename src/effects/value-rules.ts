import { leafOf } from "../model/attributes/field-settings.js";
import { canBeBlock } from "../model/face/blocks.js";
import { canRefer } from "../model/provider/stated-references.js";
import type { Attribute } from "../model/provider-model.js";
import { chainAt, pathOf, type Relation, sharedDepth } from "../model/relations.js";
import { replaces } from "../model/resources/gaps.js";
import { isTime } from "../model/schemas/scalars.js";
import { childrenOf, isInput } from "../model/tree.js";
import * as needs from "./needs.js";
import { all, type Rule, type Rules, redundant, whenOn } from "./rule.js";
import { isParameter, pathInTerraform } from "./sites.js";

const cleared = all(needs.input, needs.inBody, needs.updated, needs.inNoCollection);
const text = needs.holding("text", "String");

const bound: Rule<number> = (site) =>
  needs.input(site) ||
  (!site.attribute.elem && needs.holding("number, text or collection", "String", "Integer", "Number")(site));

const relation =
  (field: Relation): Rule<string[]> =>
  (site, names) => {
    if (names.length === 0) return false;
    const { attribute, outer, roots } = site;
    const around = outer.map(({ name }) => name);
    const chains = (attribute[field] ?? []).map((name) => chainAt(roots, pathOf(around, name)));
    const others = chains.flatMap((chain) => chain.at(-1) ?? []);
    const depth = Math.min(outer.length, ...chains.map((chain) => sharedDepth(outer, chain)));
    // A field that its object requires is a choice as long as the object is one.
    const isAlwaysSet = (chain: readonly Attribute[]) => chain.slice(depth).every(({ is }) => is.has("Required"));
    const fixed = others.find((other) => !isInput(other));
    const required = field !== "requiredWith" && [[...outer, attribute], ...chains].find(isAlwaysSet)?.at(-1);
    return (
      needs.input(site) ||
      (others.length === 0 && "is the only field that this names") ||
      (fixed && `cannot depend on ${fixed.name}, which is never configured`) ||
      (required &&
        `is in a group with nothing to choose, as ${required.name} is required. Give that required: false`) ||
      (chains.every(isAlwaysSet) && redundant("needs only what is required anyway"))
    );
  };

export const VALUE_RULES = {
  default: (site, value) => {
    const { attribute } = site;
    const rejection = !fits(attribute, value) && "cannot hold that value";
    if (attribute.is.has("Fallback")) return rejection;
    const why = all(needs.input, needs.noKey, needs.inBody)(site) || rejection;
    if (why || attribute.is.has("SendEmpty")) return why;
    // It is what an object that was made without the value is taken to have.
    if (replaces(attribute) && attribute.is.has("NeverRead")) return needs.inNoCollection(site);
    const unused =
      cleared(site) ||
      (attribute.type === "Object" && "is undone field by field") ||
      (attribute.is.has("Additive") && "is managed key by key");
    return (
      unused && `${unused}, so it never returns to a default. To send this one when it is not set, add send_empty: true`
    );
  },
  constant: (site) =>
    (isParameter(site) && "is a parameter. Give its value in the step's query or headers") ||
    all(needs.ofResource, needs.noKey, needs.inBody)(site) ||
    (!site.attribute.is.has("Constant") && "is in a computed attribute, which is never sent"),
  send_empty: (site, isOn) =>
    all(needs.input, needs.inBody)(site) ||
    (isOn && site.attribute.is.has("Required") && redundant("is required, and so is always sent")),
  nullable: whenOn(
    (site) =>
      cleared(site) ||
      (site.attribute.is.has("Required") && "is required, and so is never cleared") ||
      (site.attribute.is.has("Additive") && "is cleared key by key"),
  ),
  only_if_configured: whenOn(
    (site) =>
      all(needs.ofResource, needs.input)(site) ||
      (site.attribute.is.has("Required") && redundant("is required, and so is always configured")) ||
      (site.attribute.is.has("URLOnly") && redundant("is in no request body")) ||
      (needs.updated(site) ? redundant("is in no update") : false),
  ),

  collection: (site, kind) =>
    all(needs.inSchema, needs.being("list", "List", "Set"))(site) ||
    (kind === "ordered" && site.attribute.format === "Keyed" && "is a map in the API, which has no order") ||
    (kind === "ordered" && !site.resource && redundant("belongs to a data source, which keeps the order that it gets")),
  key: (site, name) => {
    const { attribute } = site;
    const key = childrenOf(attribute).find((one) => one.name === attribute.key);
    return (
      all(needs.ofResource, needs.being("list", "List", "Set"))(site) ||
      (!key && "is not a list of objects") ||
      (key && key.name !== name && key.path.at(-1) !== name && `is keyed by ${key.name}`) ||
      (key && isInput(attribute) && !isInput(key) && `cannot be matched by ${name}, which is never configured`)
    );
  },
  keyed_by: ({ attribute }) => attribute.format !== "Keyed" && "is not a map of objects",
  // An object that was flattened is no attribute, and so never comes here.
  flatten: whenOn(
    (site) =>
      all(needs.being("object", "Object"), needs.noVariant, needs.inSchema)(site) ||
      "needs an object of its own, for its variants",
  ),
  invert: whenOn(all(needs.inSchema, needs.being("boolean", "Bool"), needs.noKey)),
  time_format: (site, format) =>
    format !== "none" &&
    (all(needs.inSchema, needs.noKey)(site) || (!isTime(leafOf(site.attribute)) && "holds no text or number")),
  encoding: (site, encoding) =>
    all(needs.inSchema, needs.noKey, needs.noParameter)(site) ||
    (leafOf(site.attribute).format?.toLowerCase() !== encoding &&
      `holds no ${encoding === "octal" ? "whole number" : "plain text"}`),
  block: (site, kind) => {
    const { attribute, outer } = site;
    if (!kind) return false;
    return (
      needs.inSchema(site) ||
      (!canBeBlock(attribute) && "is neither an object nor a list of objects") ||
      (kind === "single" && attribute.elem && "is a list, so it cannot be a single block") ||
      (isInput(attribute) && !attribute.is.has("Block") && `is in ${outer.at(-1)?.name}, which is not a block`)
    );
  },
  computed: (site, isComputed) =>
    !isComputed &&
    (all(needs.ofResource, needs.input, needs.noKey)(site) ||
      (!site.attribute.is.has("NotComputed") && redundant("is required, and so is always configured"))),
  compare: (site, how) => how !== "exact" && all(needs.ofResource, needs.inSchema, text)(site),

  enum: (site, values) =>
    values.length > 0 && all(needs.input, needs.holding("text or number", "String", "Integer", "Number"))(site),
  strict_enum: whenOn((site) => needs.input(site) || (!leafOf(site.attribute).enum && "has no enum")),
  pattern: (site, pattern) => pattern !== "" && all(needs.input, text)(site),
  min: bound,
  max: bound,
  refers: (site) =>
    all(needs.ofResource, needs.input)(site) ||
    (!canRefer(site.attribute) && "is not a string, a number or a list of those"),
  conflicts: relation("conflicts"),
  exactly_one_of: relation("exactlyOneOf"),
  at_least_one_of: relation("atLeastOneOf"),
  required_with: relation("requiredWith"),

  write_only: whenOn((site) => {
    if (site.resource?.attributes.some(({ twinOf }) => twinOf === pathInTerraform(site))) return false;
    const variant = site.outer.find(({ is }) => is.has("Variant"));
    return (
      all(needs.ofResource, needs.input, needs.noKey, needs.inBody, needs.inNoCollection)(site) ||
      (variant && `is in the variant ${variant.name}`) ||
      (childrenOf(site.attribute).length === 0
        ? "has a sibling with the name that its write-only argument needs"
        : "has fields of its own. Give write_only to those")
    );
  }),
  additive: whenOn(
    (site) =>
      !site.attribute.is.has("Additive") &&
      (all(needs.input, needs.being("map", "Map"), needs.atRoot, needs.updated, needs.read, text)(site) ||
        (site.attribute.is.has("Required")
          ? "is required. Give it required: false"
          : "has a sibling with the name that its effective_ attribute needs")),
  ),
  server_keys: whenOn(
    (site) =>
      !site.attribute.is.has("ServerKeys") &&
      (all(needs.ofResource, needs.input, needs.being("map", "Map", "Dynamic"), needs.read)(site) ||
        (site.attribute.is.has("Additive") ? redundant("is managed key by key") : "is write-only")),
  ),
} satisfies Partial<Rules>;

/** Whether the runtime can read a value, in its wire form, as an attribute's. */
function fits({ type, elem, format }: Attribute, value: unknown): boolean {
  if (value === null || type === "Dynamic" || type === "JSON") return true;
  if (type === "Object") return typeof value === "object" && !Array.isArray(value);
  if (elem) {
    const isMap = type === "Map" || format === "Keyed";
    return (
      typeof value === "object" &&
      Array.isArray(value) !== isMap &&
      Object.values(value).every((one) => fits(elem, one))
    );
  }
  if (type === "Bool") return /^(true|false)$/.test(String(value));
  return (
    typeof value !== "object" &&
    (type === "String" || (value !== "" && typeof value !== "boolean" && !Number.isNaN(Number(value))))
  );
}
