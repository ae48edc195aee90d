// The attributes that are about how Terraform manages an object, and that the API knows nothing of.

import type { FieldSettings, ResourceSettings } from "../../config/config-schema.js";
import { manifestHolderOf } from "../../discover/manifests.js";
import { hideUnreachable, withSecretValues } from "../attributes/secret-values.js";
import { infer } from "../decisions.js";
import type { Attribute, Resource, Trait } from "../provider-model.js";
import { sharedMap } from "../rules/collections.js";
import { hideDerived } from "../rules/derived-secrets.js";
import { serverKeys } from "../rules/server-keys.js";
import { childrenOf, isInput } from "../tree.js";
import { replaces } from "./gaps.js";

type Settings = ReadonlyMap<Attribute, FieldSettings>;

function local(name: string, type: Attribute["type"], doc: string, ...traits: Trait[]): Attribute {
  const is = new Set<Trait>(["Optional", "URLOnly", "NeverRead", "Managing", ...traits]);
  return { id: `+${name}`, path: [name], name, type, is, wire: [], attributes: [], schemas: {}, doc };
}

/** Adds write-only twins, the outputs that show all labels, the deletion policy and `secret_values`. */
export function addManagingAttributes(
  resource: Resource,
  settings: Settings,
  policy: ResourceSettings["deletion_policy"],
): void {
  const { attributes } = resource;
  hideDerived(resource, settings);
  // The configurations of an earlier provider have any key in their maps.
  const hasSecretValues = resource.face?.schemaVersion === undefined;
  if (hasSecretValues) hideUnreachable(resource, attributes);
  // The API's own names come first.
  const areFree = (...names: string[]) => !attributes.some(({ name }) => names.includes(name));

  for (const [secret, path, isFrozen] of secretsIn(attributes, settings)) {
    const name = twinName(path);
    if (resource.keys.includes(path) || !areFree(name, `${name}_version`)) continue;
    attributes.push(...twinOf(secret, path, isFrozen));
    const wasRequired = secret.is.delete("Required");
    secret.is.add("Optional");
    if (wasRequired && path.includes(".")) secret.expected = true;
    if (path.includes(".")) continue;
    const relation = wasRequired || secret.exactlyOneOf ? "exactlyOneOf" : "conflicts";
    secret[relation] = [...(secret[relation] ?? []), name];
  }

  for (const labels of attributes.filter(
    (one) => isAdditive(one, resource, settings) && areFree(`effective_${one.name}`),
  )) {
    labels.is.add("Additive");
    labels.doc = labelsDoc(labels);
    attributes.push(allLabels(labels));
  }

  const holder = manifestHolderOf(resource.finding);
  for (const labels of attributes.find(({ id }) => id === holder)?.attributes ?? []) {
    if (!isAdditive(labels, resource, settings)) continue;
    labels.is.add("Additive");
    labels.doc = labelsDoc(labels);
  }

  if (resource.read) markServerKeys(attributes, resource, settings);

  if (policy && (resource.delete || resource.kind !== "Singleton") && areFree("deletion_policy")) {
    resource.deletionPolicy = policy;
    const doc = `What a destroy does: \`delete\` the object, \`prevent\` that with an error, or \`abandon\` it. It counts once it has been applied. The default is \`${policy}\`.`;
    attributes.push({
      ...local("deletion_policy", "String", doc, "StrictEnum"),
      enum: ["delete", "prevent", "abandon"],
    });
  }
  if (hasSecretValues) resource.attributes = withSecretValues(attributes, "resource");
}

const twinName = (path: string) => `${path.replaceAll(".", "_")}_wo`;

/** The write-only twin of a secret, and its version. */
export function twinOf(secret: Attribute, path: string, isFrozen: boolean): Attribute[] {
  const name = twinName(path);
  const doc = `Sets \`${path}\` without storing it in the plan or the state. It needs Terraform or OpenTofu 1.11.`;
  const { pattern, min, max, elem } = secret;
  // Terraform has no write-only set.
  const type = secret.type === "Set" ? "List" : secret.type;
  return [
    { ...local(name, type, doc, "Sensitive"), twinOf: path, pattern, min, max, elem },
    local(
      `${name}_version`,
      "Integer",
      `Change this to have \`${name}\` sent again.`,
      ...(isFrozen ? (["Immutable"] as const) : []),
    ),
  ];
}

const ONLY_SET_KEYS = "Only the keys that are set here are managed.";

/** A map's description, which says whether it is managed key by key. */
export function labelsDoc({ doc = "", is }: Attribute): string | undefined {
  return `${doc.replace(ONLY_SET_KEYS, "").trim()} ${is.has("Additive") ? ONLY_SET_KEYS : ""}`.trim() || undefined;
}

/** The output that shows all keys of a map that is managed key by key. */
export function allLabels(labels: Attribute): Attribute {
  return {
    ...labels,
    id: `+effective_${labels.name}`,
    name: `effective_${labels.name}`,
    is: new Set(labels.is.has("Sensitive") ? ["Output", "Sensitive"] : ["Output"]),
    wire: labels.readAs ?? labels.wire,
    updateAs: undefined,
    readAs: undefined,
    default: undefined,
    changesWith: [labels.name],
    doc: `All of the object's ${labels.name}, with those that others have set.`,
  };
}

/** The secret inputs that one value stands for, each with its path and whether it replaces the object. */
function secretsIn(
  attributes: readonly Attribute[],
  settings: Settings,
  prefix = "",
  frozen = false,
): [Attribute, string, boolean][] {
  return attributes.filter(isInput).flatMap((one): [Attribute, string, boolean][] => {
    const isFrozen = frozen || replaces(one);
    if (one.type === "Object")
      return one.is.has("Variant") ? [] : secretsIn(one.attributes, settings, `${prefix}${one.name}.`, isFrozen);
    const isWanted = settings.get(one)?.write_only ?? (one.is.has("Sensitive") && one.type === "String");
    return isWanted && childrenOf(one).length === 0 && !one.is.has("URLOnly") && !one.is.has("Parent")
      ? [[one, prefix + one.name, isFrozen]]
      : [];
  });
}

function isAdditive(attribute: Attribute, resource: Resource, settings: Settings): boolean {
  const { type, elem, is, id } = attribute;
  const { update, read } = resource;
  const isMap =
    type === "Map" && elem?.type === "String" && is.has("Optional") && !is.has("NeverRead") && !replaces(attribute);
  return (
    isMap &&
    update.length > 0 &&
    read !== undefined &&
    !settings.get(attribute)?.write_only &&
    (infer(resource, id, "additive", sharedMap(attribute)) ?? settings.get(attribute)?.additive ?? false)
  );
}

function markServerKeys(attributes: readonly Attribute[], resource: Resource, settings: Settings): void {
  for (const one of attributes.filter((one) => isInput(one) && !one.is.has("NeverRead"))) {
    const given = settings.get(one);
    markServerKeys(childrenOf(one), resource, settings);
    if ((one.type !== "Map" && one.type !== "Dynamic") || one.is.has("Additive") || given?.write_only) continue;
    const inferred = given?.additive === false ? undefined : serverKeys(one);
    if (infer(resource, one.id, "server_keys", inferred) ?? given?.server_keys) one.is.add("ServerKeys");
  }
}
