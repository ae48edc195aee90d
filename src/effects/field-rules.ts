// Where each setting of a field takes effect. This follows what the runtime acts on, not what a declaration can say.
import type { FieldSettings } from "../decide/config-schema.js";
import { isHidden, leafOf } from "../model/field-settings.js";
import { replaces } from "../model/gaps.js";
import type { Attribute } from "../model/provider-model.js";
import { isTime } from "../model/scalars.js";
import { deadEnds } from "../model/stated-places.js";
import { childrenOf, isInput } from "../model/walk.js";
import * as needs from "./needs.js";
import { frozenBy, isKey, isParameter, pathInTerraform, type Site, unreadBy } from "./sites.js";

export type Setting = keyof FieldSettings;

/** A reason why a setting has no effect. It follows the field's name. */
export interface Verdict {
  kind: "impossible" | "redundant";
  why: string;
}

type Outcome = Verdict | string | false | undefined;
type Rule<Value> = (site: Site, value: Value) => Outcome;

const redundant = (why: string): Verdict => ({ kind: "redundant", why });
const all =
  (...list: needs.Need[]): needs.Need =>
  (site) =>
    list.map((need) => need(site)).find(Boolean);

/** A flag that asks for nothing when it is false. */
const whenOn =
  (rule: (site: Site) => Outcome): Rule<boolean> =>
  (site, isOn) =>
    isOn && rule(site);

const moves = all(needs.output, needs.hasUpdate, needs.read, needs.planned);
const cleared = all(needs.input, needs.inBody, needs.updated, needs.inNoCollection);
const text = needs.holding("text", "String");

const bound: Rule<number> = (site) =>
  needs.input(site) ||
  (!site.attribute.elem && needs.holding("number, text or collection", "String", "Integer", "Number")(site));

const relation =
  (field: "conflicts" | "exactlyOneOf" | "atLeastOneOf" | "requiredWith"): Rule<string[]> =>
  (site, names) => {
    if (names.length === 0) return false;
    const { attribute, siblings } = site;
    const others = siblings.filter(({ name }) => attribute[field]?.includes(name));
    const fixed = others.find((other) => !isInput(other));
    const required = field !== "requiredWith" && [attribute, ...others].find(({ is }) => is.has("Required"));
    return (
      needs.input(site) ||
      (others.length === 0 && "is the only field that this names") ||
      (fixed && `cannot go by ${fixed.name}, which is never configured`) ||
      (required &&
        `is in a group with nothing to choose, as ${required.name} is required. Give that required: false`) ||
      (others.every(({ is }) => is.has("Required")) && redundant("needs only what is required anyway"))
    );
  };

const RULES: { [Key in Setting]-?: Rule<NonNullable<FieldSettings[Key]>> } = {
  name: needs.inSchema,
  description: needs.inSchema,
  deprecated: needs.inSchema,
  renamed_from: needs.inSchema,
  type: (site, type) =>
    needs.inSchema(site) ||
    needs.noVariant(site) ||
    ((type === "json" || type === "dynamic") &&
      (isKey(site) || isParameter(site)) &&
      "goes into a URL, as plain text") ||
    (type === "dynamic" &&
      site.attribute.type !== "Dynamic" &&
      "lies in a collection, where Terraform allows no dynamic value. Use type: json"),
  exclude: whenOn((site) => isKey(site) && "addresses the object, so it cannot be left out"),
  min_version: (site, version) => version === "beta" && needs.noKey(site),

  required: (site, isRequired) => {
    const { is, exactlyOneOf, expected } = site.attribute;
    if (!isRequired) return is.has("Required") && "goes into a path, which nothing else can fill in";
    if (is.has("Output") && site.resource) return "is an output. To make it an input, add output: false";
    const hasTwin = exactlyOneOf !== undefined || expected;
    return (
      all(needs.input, needs.noVariant)(site) ||
      (!is.has("Required") && !hasTwin && "falls back on the provider's setting. See provider.shared")
    );
  },
  output: (site, isOutput) => {
    const { attribute, outer } = site;
    if (isOutput) {
      const why = all(needs.noParameter, needs.noVariant)(site) || "is needed before the server can give it";
      return !attribute.is.has("Output") && why;
    }
    if (!attribute.is.has("Output")) return false;
    const around = outer.find(({ is }) => is.has("Output"));
    return (
      all(needs.ofResource, needs.noVariant)(site) ||
      (around ? `lies in the output ${around.name}` : "has no place in a create's body and in a read to be chosen at")
    );
  },
  immutable: (site, isImmutable) => {
    const { attribute } = site;
    if (isImmutable) {
      if (attribute.is.has("Parent")) return redundant("names the parent, and another parent replaces the object");
      const frozen = site.outer.find(replaces);
      return (
        all(needs.ofResource, needs.input)(site) || (frozen && redundant(`lies in ${frozen.name}, which replaces`))
      );
    }
    const frozen = frozenBy(site);
    if (!frozen || frozen.is.has("CreateOption") || !isInput(attribute)) return false;
    if (attribute.is.has("Parent")) return "names the parent";
    if (isParameter(site)) return "is a parameter of the create alone. If a change is to do nothing, use create_option";
    return needs.noVariant(site) || (attribute.is.has("URLOnly") ? "is part of the URL" : needs.updated(site));
  },
  sensitive: (site, isSensitive) => {
    const hidden = site.outer.find(({ is }) => is.has("Sensitive"));
    if (isSensitive) return needs.inSchema(site);
    return hidden && `lies in ${hidden.name}, which is hidden as a whole`;
  },
  url_only: (site, isOn) => {
    const { attribute, resource } = site;
    if (!isOn) return attribute.is.has("URLOnly") && "has no place in a body";
    const calls = resource ? [...resource.create, resource.read, ...resource.update, resource.delete] : [];
    const isUsed = calls.some(
      (call) =>
        call?.path.replaceAll("{+", "{").includes(`{${attribute.name}}`) ||
        call?.params.some(({ from }) => from === attribute.name),
    );
    return (
      needs.input(site) ||
      needs.atRoot(site) ||
      (resource ? !isUsed && "is no parameter of any call" : redundant("is in no body anyway"))
    );
  },
  never_read: (site, isOn) => {
    if (!isOn) return needs.read(site);
    const unread = site.outer.find(({ is }) => is.has("NeverRead"));
    return (
      all(needs.ofResource, needs.inSchema)(site) ||
      (unread && redundant(`lies in ${unread.name}, which is never read`))
    );
  },
  rewritten: whenOn(all(needs.ofResource, needs.input, needs.read)),
  create_option: whenOn((site) => {
    const { attribute, resource } = site;
    const isTaken = resource?.create.some(({ params }) => params.some(({ from }) => from === attribute.name));
    return (
      all(needs.ofResource, needs.input, needs.noKey, needs.noVariant, needs.inNoCollection)(site) ||
      ((!attribute.is.has("CreateOption") || (isParameter(site) && !isTaken)) && "is not sent by the create")
    );
  }),
  cleared_if_omitted: whenOn(
    (site) =>
      all(needs.input, needs.inBody, needs.updated)(site) ||
      (!isHidden(site.attribute) && redundant("is read back, and so goes in every update")),
  ),
  read_as: (site) => {
    const unread = site.outer.find(({ is }) => is.has("NeverRead"));
    const deadEnd = deadEnds.get(site.attribute)?.read_as;
    return (
      all(needs.inSchema, needs.noParameter, needs.noVariant, needs.hasRead)(site) ||
      (!site.resource && isInput(site.attribute) && "is an argument, which is not read") ||
      (unread && `lies in ${unread.name}, which is never read`) ||
      (deadEnd && `cannot be read from there: ${deadEnd}`)
    );
  },
  update_as: (site) => {
    const { is } = site.attribute;
    const deadEnd = deadEnds.get(site.attribute)?.update_as;
    return (
      (!is.has("Constant") && needs.input(site)) ||
      all(needs.inBody, is.has("Parent") ? needs.hasUpdate : needs.updated)(site) ||
      (deadEnd && `cannot be sent there: ${deadEnd}`)
    );
  },
  update: (site, operation) => {
    const call = site.resource?.update.find((one) => one.operation === operation);
    const isCarried = call && (call.only?.includes(site.attribute.name) ?? true);
    return (
      all(needs.input, needs.atRoot, needs.inBody, needs.updated)(site) ||
      (!isCarried && `is not carried by ${operation}`)
    );
  },
  expand: whenOn((site) => needs.holding("object", "Object")(site) || needs.noVariant(site) || needs.read(site)),
  volatile: whenOn(
    (site) => moves(site) || (isKey(site) && "addresses the object. Name what moves it in changes_with"),
  ),
  changes_with: (site, names) => {
    const fixed = site.resource?.attributes.find(
      (one) => site.attribute.changesWith?.includes(one.name) && !isInput(one),
    );
    return names.length > 0 && (moves(site) || (fixed && `cannot go by ${fixed.name}, which is never configured`));
  },

  default: (site, value) => {
    const { attribute } = site;
    const misfit = !fits(attribute, value) && "cannot hold that value";
    const why = all(needs.input, needs.noKey, needs.inBody)(site) || misfit;
    if (why || attribute.is.has("SendEmpty")) return why;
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
    (!site.attribute.is.has("Constant") && "lies in an output, which is never sent"),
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
      (unreadBy(site) && redundant("is never read, and so is never sent back")) ||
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
      (!key && "is no list of objects") ||
      (key && key.name !== name && key.path.at(-1) !== name && `is keyed by ${key.name}`) ||
      (key && isInput(attribute) && !isInput(key) && `cannot be matched by ${name}, which is never configured`)
    );
  },
  keyed_by: ({ attribute }) => attribute.format !== "Keyed" && "is no map whose values are objects",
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
  compare: (site, how) => how !== "exact" && all(needs.ofResource, needs.inSchema, text)(site),

  enum: (site, values) =>
    values.length > 0 && all(needs.input, needs.holding("text or number", "String", "Integer", "Number"))(site),
  strict_enum: whenOn((site) => needs.input(site) || (!leafOf(site.attribute).enum && "has no enum")),
  pattern: (site, pattern) => pattern !== "" && all(needs.input, text)(site),
  min: bound,
  max: bound,
  conflicts: relation("conflicts"),
  exactly_one_of: relation("exactlyOneOf"),
  at_least_one_of: relation("atLeastOneOf"),
  required_with: relation("requiredWith"),

  write_only: whenOn((site) => {
    if (site.resource?.attributes.some(({ twinOf }) => twinOf === pathInTerraform(site))) return false;
    const variant = site.outer.find(({ is }) => is.has("Variant"));
    return (
      all(needs.ofResource, needs.input, needs.noKey, needs.inBody, needs.inNoCollection)(site) ||
      (variant && `lies in the variant ${variant.name}`) ||
      (childrenOf(site.attribute).length === 0
        ? "has a neighbour with the name that its twin needs"
        : "has fields of its own. Give write_only to those")
    );
  }),
  additive: whenOn(
    (site) =>
      !site.attribute.is.has("Additive") &&
      (all(needs.input, needs.being("map", "Map"), needs.atRoot, needs.updated, needs.read, text)(site) ||
        (site.attribute.is.has("Required")
          ? "is required. Give it required: false"
          : "has a neighbour with the name that its effective_ output needs")),
  ),
};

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

/** Why a setting has no effect on an attribute, if that can be told from the attribute as it came out. */
export function verdictOn(site: Site, setting: Setting, value: unknown): Verdict | undefined {
  const outcome = (RULES[setting] as Rule<unknown>)(site, value);
  return typeof outcome === "string" ? { kind: "impossible", why: outcome } : outcome || undefined;
}

/** What an object passes on to the fields that stand in its place. */
const OF_FLATTENED: Setting[] = [
  "flatten",
  "exclude",
  "min_version",
  "required",
  "output",
  "immutable",
  "sensitive",
  "never_read",
  "rewritten",
  "create_option",
  "cleared_if_omitted",
  "read_as",
  "update_as",
  "expand",
  "volatile",
];

/** The same for a field that gave no attribute. */
export function verdictWithoutAttribute(settings: FieldSettings, setting: Setting): Verdict | undefined {
  if (settings.exclude) return setting === "exclude" ? undefined : redundant("is excluded");
  if (settings.flatten && OF_FLATTENED.includes(setting)) return undefined;
  // These two hold for the resource's lists too, whose elements may have fields that it lacks.
  if (setting === "exclude" || setting === "sensitive") return undefined;
  return { kind: "impossible", why: settings.flatten ? "is flattened, and no attribute" : "is no attribute here" };
}
