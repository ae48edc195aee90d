// The settings that give a paired object the attributes of its old type.
import type { FieldSettings } from "../config/config-schema.js";
import type { LocalAttribute } from "../config/face-settings.js";
import { isHolder } from "../model/attributes/secret-values.js";
import type { Attribute, DataSource, Resource } from "../model/provider-model.js";
import { isValidName } from "../model/spelling.js";
import { childrenOf, descend, isInput } from "../model/tree.js";
import { isComputed } from "../model/views.js";
import { freeName } from "../shared/free-name.js";
import type { Setting } from "../shared/question.js";
import { type AttributePair, allPairs, fieldsAmong, isSequence, typeNamesOf, wrapperOf } from "./attributes.js";
import type { Offer } from "./candidates.js";
import { attributePairsOf, isBoilerplate } from "./likeness.js";
import type { OldAttribute, OldType } from "./old-provider.js";
import type { Pair } from "./pairing.js";

type Fields = Map<string, FieldSettings>;

export const localsPath = ({ namedAt }: Offer) => [...namedAt.slice(0, -1), "local_attributes"];

/** `attributes` are the owner's as Terraform sees them. What `local` names has been found to have no field before. */
export function faceSettings(
  { section, old, offer }: Pair,
  owner: Resource | DataSource,
  attributes: Attribute[],
  local: readonly string[],
): Setting[] {
  const open = (all: OldAttribute[], prefix = ""): OldAttribute[] =>
    all
      .filter(({ name }) => !local.includes(prefix + name))
      .map((one) => ({ ...one, attributes: open(one.attributes, `${prefix}${one.name}.`) }));
  const pairs = attributePairsOf({ ...old, attributes: open(old.attributes) }, { ...offer, attributes });
  const items = pairs.find(({ field }) => field?.path.length === 0);
  const hasId = attributes.some(({ id }) => id === "{}");
  const needsId = !hasId && pairs.some(({ old, field }) => old.name === "id" && isBoilerplate(old) && !field);

  const fields: Fields = new Map();
  fitFields(fields, pairs, attributes, section === "resources", true);
  const twinned = pairs.filter(({ old: { name }, field }) => field && hasTwin(old, name));
  for (const { field } of twinned.filter(({ old }) => !attributes.some(({ twinOf }) => twinOf === old.name)))
    fields.set(pathOf(field), { ...fields.get(pathOf(field)), write_only: true });
  const isOfTwin = (path: string) => twinned.some(({ old }) => path === `${old.name}_wo_version`);
  const lacking = allPairs(pairs).filter(
    ({ old, field, path }) => !field && !(path === old.name && isBoilerplate(old)) && !isOfTwin(path),
  );
  const whole = {
    ...(section === "resources" && ofResource(old)),
    items: items?.old.name,
    id_format: needsId ? idFormat(owner, pairs, old.name) : undefined,
  };
  const path = [offer.section, offer.key];
  return [
    ...Object.entries(whole).map(([setting, value]) => ({ path: [...path, ...setting.split(".")], value })),
    ...lacking.flatMap((one) => localSettings(localsPath(offer), one.old, one.path)),
    ...[...withPatterns(fields, attributes, pairs)].flatMap(([field, settings]) =>
      Object.entries(settings).map(([setting, value]) => ({ path: [...path, "fields", field, setting], value })),
    ),
  ].filter(({ value }) => value !== undefined);
}

const pathOf = (field: Attribute | undefined) => field?.path.join(".") ?? "";

/** Whether an attribute has a write-only twin under the names that a generated one has. */
const hasTwin = ({ attributes }: OldType, name: string) =>
  attributes.some((one) => one.name === `${name}_wo` && one.isWriteOnly) &&
  attributes.some((one) => one.name === `${name}_wo_version`);

function ofResource({ identity, attributes }: OldType) {
  const parts = identity?.attributes.map(({ name, type }) => [name, type[0]]);
  return {
    identity: identity && { version: identity.version, attributes: Object.fromEntries(parts ?? []) },
    "timeouts.block": attributes.some(({ name, isBlock }) => name === "timeouts" && isBlock) || undefined,
  };
}

function fitFields(
  fields: Fields,
  pairs: readonly AttributePair[],
  siblings: readonly Attribute[],
  isResource: boolean,
  isRoot = false,
): void {
  const set = ({ path }: Attribute, settings: FieldSettings) => {
    const stated = Object.entries(settings).filter(([, value]) => value !== undefined);
    const dotted = path.join(".");
    if (dotted && stated.length > 0) fields.set(dotted, { ...fields.get(dotted), ...Object.fromEntries(stated) });
  };
  for (const { old, field, lifted, inner } of pairs) {
    if (!field) continue;
    for (const holder of lifted) set(holder, { flatten: true });
    const name = old.name !== field.name || lifted.length > 0 ? old.name : undefined;
    set(field, {
      name,
      ...typeSettings(old, field),
      ...(!(isRoot && isBoilerplate(old)) && roleSettings(old, field, isResource)),
    });
    fitFields(fields, inner, childrenOf(field), isResource);
  }

  // A field that has an old attribute's name, and cannot stand for it, makes way.
  const lifted = pairs.flatMap((pair) => pair.lifted);
  const level = [...siblings, ...lifted.flatMap(childrenOf)].filter((one) => !lifted.includes(one));
  const isTaken = (name: string) =>
    level.some((one) => one.name === name) || pairs.some(({ old }) => old.name === name);
  for (const field of fieldsAmong(level).filter((one) => !pairs.some((pair) => pair.field === one))) {
    const isInTheWay = pairs.some(({ old }) => old.name === field.name);
    if (isInTheWay) set(field, { name: freeName([`api_${field.name}`], isTaken) });
    // An adopted type has no `secret_values`, and the old provider never showed what these hold.
    for (const one of descend([field]).filter(mayHoldSecret)) set(one, { sensitive: true });
  }
}

const mayHoldSecret = (one: Attribute) =>
  isHolder(one) && !one.is.has("Sensitive") && !/(^|_)(labels|annotations|tags)$/.test(one.name);

const SCALARS = { string: "string", number: "number", bool: "boolean" } as const;

function typeSettings(old: OldAttribute, field: Attribute): FieldSettings {
  const [[outer], ours] = [old.type, typeNamesOf(field)];
  const leaf = old.type.at(-1) ?? "dynamic";
  const isWrapped = ours.length < old.type.length;
  const block = old.isBlock || isWrapped ? (isSequence(outer) ? outer : "single") : undefined;
  const isNumberAgain = leaf === "number" && field.format?.startsWith("Epoch");
  const isOtherScalar = leaf !== ours.at(-1) && !isNumberAgain;
  const isOtherSequence = !isWrapped && outer !== ours[0] && isSequence(outer) && block !== "set";
  const isShown = field.is.has("Block") || wrapperOf(field) !== undefined;
  if (field.type === "Dynamic") return leaf === "string" ? { type: "json" } : {};
  return {
    block: outer === "map" || isShown ? undefined : block,
    collection: isOtherSequence ? (outer === "set" ? "set" : "unordered") : undefined,
    type: isOtherScalar ? SCALARS[leaf as keyof typeof SCALARS] : undefined,
    time_format: isNumberAgain ? "none" : undefined,
  };
}

function roleSettings(old: OldAttribute, field: Attribute, isResource: boolean): FieldSettings {
  const isRequired = old.role === "required";
  const isCollection = !old.isBlock && ["list", "set", "map"].includes(old.type[0] ?? "");
  // SDKv2 does not show its defaults, so a plain value that is not computed may still be filled in.
  const isEmptyUnlessSet = isResource && isCollection && old.role === "optional" && !old.isComputed;
  return {
    required:
      (isResource || field.id.startsWith("?")) && old.role !== "output" && isRequired !== field.is.has("Required")
        ? isRequired
        : undefined,
    output: old.role === "output" && isInput(field) && isResource ? true : undefined,
    computed: isEmptyUnlessSet && (isComputed(field) || field.is.has("Required")) ? false : undefined,
    sensitive: old.isSensitive && !field.is.has("Sensitive") ? true : undefined,
  };
}

/** So many fields with one setting are worth a pattern. */
const MANY = 4;

/** Says once what holds for every object, or for every field of one name. */
function withPatterns(fields: Fields, attributes: readonly Attribute[], pairs: readonly AttributePair[]): Fields {
  const all = descend(fieldsAmong(attributes)).filter(({ path }) => path.length > 0);
  const settingsOf = ({ path }: Attribute) => fields.get(path.join(".")) ?? {};
  const patterns: Fields = new Map();
  const gather = (pattern: string, alike: readonly Attribute[], setting: keyof FieldSettings, value: unknown) => {
    patterns.set(pattern, { ...patterns.get(pattern), [setting]: value });
    for (const one of alike) delete settingsOf(one)[setting];
  };

  const objects = allPairs(pairs).flatMap(({ field }) => (field && childrenOf(field).length > 0 ? field : []));
  const blocks = objects.filter((one) => settingsOf(one).block === "list");
  // The pattern would also reach an object that the old type has as an attribute.
  const isAll = objects.every((one) => settingsOf(one).block !== undefined);
  if (blocks.length >= MANY && isAll) gather("**", blocks, "block", "list");

  for (const name of new Set(all.map(({ path }) => path.at(-1)))) {
    const alike = all.filter(({ path }) => path.at(-1) === name);
    if (alike.length < MANY || !/^\w+$/.test(name ?? "")) continue;
    for (const [setting, value] of Object.entries(settingsOf(alike[0] as Attribute)) as [
      keyof FieldSettings,
      unknown,
    ][])
      if (alike.every((one) => settingsOf(one)[setting] === value)) gather(`**.${name}`, alike, setting, value);
  }
  return new Map([...patterns, ...fields]);
}

/**
 * An `id` where the API has none. A key that the server assigns, and that the old type shows nowhere else, can only
 * have been kept there. Otherwise it is made of the keys that the old type has.
 */
function idFormat(owner: Resource | DataSource, pairs: readonly AttributePair[], constant: string): string {
  const keys =
    "keys" in owner
      ? owner.keys.flatMap((key) => owner.attributes.filter(({ name }) => name === key))
      : owner.arguments.filter(({ is }) => is.has("Required"));
  const oldName = (key: Attribute) => pairs.find(({ field }) => field?.id === key.id)?.old.name;
  const assigned = keys.filter((key) => !isInput(key) && !key.is.has("Parent") && (!oldName(key) || key.name === "id"));
  const used = assigned.length > 0 ? assigned : keys.filter((key) => oldName(key) ?? key.givenAt);
  return used.map((key) => `{${oldName(key) ?? key.name}}`).join("/") || constant;
}

/** An old attribute with no field, and all that is in it. */
export function localSettings(section: readonly string[], old: OldAttribute, path: string): Setting[] {
  // State holds no write-only value, and a plain attribute would put one there.
  if (!isValidName(old.name) || old.isWriteOnly) return [];
  const [outer] = old.type;
  const block = old.isBlock && outer !== "map" ? (isSequence(outer) ? outer : "single") : undefined;
  const type = old.type.reduceRight<string>((inner, name) => (inner ? `${name}(${inner})` : name), "");
  const details: Omit<LocalAttribute, "type"> = {
    ...(block && { block }),
    ...(old.role === "required" && { required: true }),
    ...((old.role === "output" || (path === "id" && old.isComputed)) && { output: true }),
    ...(old.isSensitive && { sensitive: true }),
  };
  return [
    { path: [...section, path], value: Object.keys(details).length > 0 ? { type, ...details } : type },
    ...old.attributes.flatMap((one) => localSettings(section, one, `${path}.${one.name}`)),
  ];
}
