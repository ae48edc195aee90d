// Where each setting of a field takes effect. This follows what the runtime acts on, not what a declaration can say.
import type { FieldSettings } from "../config/config-schema.js";
import { holdsHidden } from "../model/attributes/field-settings.js";
import { deadEnds } from "../model/attributes/stated-places.js";
import { mayReplace, replaces } from "../model/resources/gaps.js";
import { isFile, isInput, listCallsOf } from "../model/tree.js";
import * as needs from "./needs.js";
import { obstacleToWait } from "./object-effects.js";
import { all, type Rule, type Rules, redundant, type Setting, type Verdict, whenOn } from "./rule.js";
import { frozenBy, isKey, isParameter, type Site } from "./sites.js";
import { VALUE_RULES } from "./value-rules.js";

const moves = all(needs.output, needs.hasUpdate, needs.read, needs.planned);

function unfitWait({ attribute, resource }: Site, stated: Exclude<FieldSettings["list_update"], false | undefined>) {
  const obstacles = stated.flatMap((step) => {
    if (typeof step === "string" || !resource) return [];
    const call = listCallsOf(attribute.listUpdate).find(({ operation }) => operation === step.operation);
    return Object.keys(step).map((setting) => call && obstacleToWait(setting, call, resource));
  });
  return obstacles.find(Boolean);
}

const RULES: Rules = {
  ...VALUE_RULES,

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
    (type === "file" &&
      !isFile(site.attribute) &&
      "is not a top-level field of a create or an update that takes a multipart body") ||
    (type === "dynamic" &&
      site.attribute.type !== "Dynamic" &&
      "is in a collection, where Terraform allows no dynamic value. Use type: json"),
  exclude: whenOn((site) => isKey(site) && "identifies the object, so it cannot be left out"),
  min_version: (site, version) => version === "beta" && needs.noKey(site),

  required: (site, isRequired) => {
    const { is, exactlyOneOf, expected } = site.attribute;
    if (!isRequired) return is.has("Required") && "goes into a path, which nothing else can fill in";
    if (is.has("Output") && site.resource) return "is a computed attribute. To make it an argument, add output: false";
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
      (around
        ? `is in the computed attribute ${around.name}`
        : "is not in both the create request and the response, so the user cannot choose it")
    );
  },
  immutable: (site, isImmutable) => {
    const { attribute } = site;
    if (isImmutable) {
      if (attribute.is.has("Parent")) return redundant("names the parent, and another parent replaces the object");
      const frozen = site.outer.find(replaces);
      return all(needs.ofResource, needs.input)(site) || (frozen && redundant(`is in ${frozen.name}, which replaces`));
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
    return hidden && `is in ${hidden.name}, which is hidden as a whole`;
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
      (resource ? !isUsed && "is not a parameter of any operation" : redundant("is in no body anyway"))
    );
  },
  never_read: (site, isOn) => {
    if (!isOn) return needs.read(site);
    const unread = site.outer.find(({ is }) => is.has("NeverRead"));
    return (
      all(needs.ofResource, needs.inSchema)(site) || (unread && redundant(`is in ${unread.name}, which is never read`))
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
      (!holdsHidden(site.attribute) && redundant("is read back, and so goes in every update")),
  ),
  read_as: (site) => {
    const unread = site.outer.find(({ is }) => is.has("NeverRead"));
    const deadEnd = deadEnds.get(site.attribute)?.read_as;
    return (
      all(needs.inSchema, needs.noParameter, needs.noVariant, needs.hasRead)(site) ||
      (!site.resource && isInput(site.attribute) && "is an argument, which is not read") ||
      (unread && `is in ${unread.name}, which is never read`) ||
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
      (!isCarried && `is not accepted by ${operation}`)
    );
  },
  on_change: (site) =>
    all(needs.ofResource, needs.input, needs.atRoot)(site) ||
    (site.resource && !mayReplace(site.resource, site.attribute) && "never needs a new object"),
  list_update: (site, operations) =>
    operations !== false &&
    (site.attribute.listUpdate
      ? unfitWait(site, operations)
      : all(needs.ofResource, needs.atRoot)(site) ||
        "is not a list that those operations can change. No update may accept it, and they must be below the object's path and take its elements"),
  sent_with: ({ attribute }, names) =>
    names.length > 0 &&
    !attribute.target &&
    "is not the id, in an association's request body, of an object that the API can read",
  expand: whenOn((site) => needs.holding("object", "Object")(site) || needs.noVariant(site) || needs.read(site)),
  volatile: whenOn(
    (site) =>
      moves(site) || (isKey(site) && "identifies the object. List the arguments that change it in changes_with"),
  ),
  changes_with: (site, names) => {
    const fixed = site.resource?.attributes.find(
      (one) => site.attribute.changesWith?.includes(one.name) && !isInput(one),
    );
    return names.length > 0 && (moves(site) || (fixed && `cannot depend on ${fixed.name}, which is never configured`));
  },
};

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
  return {
    kind: "impossible",
    why: settings.flatten ? "is flattened, so it is not an attribute" : "is not an attribute here",
  };
}
