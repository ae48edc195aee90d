// Terraform cannot hide one key of a map, so the secrets in maps and free-form values go in one sensitive map.

import type { Inference } from "../../shared/decision.js";
import { freeName } from "../../shared/free-name.js";
import { type Decided, enforce } from "../decisions.js";
import type { Attribute, Trait } from "../provider-model.js";
import { schemaOf } from "../rules/evidence.js";
import { childrenOf, isInput } from "../tree.js";
import { blankAttribute } from "./walk.js";

export function isHolder({ type, elem, compare }: Attribute): boolean {
  if (elem?.type === "Object") return false;
  return (
    type === "Map" || type === "Dynamic" || type === "JSON" || compare === "SameJSON" || (!!elem && isHolder(elem))
  );
}

function leadsToHolder(attribute: Attribute): boolean {
  if (attribute.is.has("Constant") || attribute.is.has("Managing")) return false;
  return isHolder(attribute) || childrenOf(attribute).some(leadsToHolder);
}

const ROLES = {
  resource: {
    traits: ["Optional", "URLOnly", "NeverRead", "Mirrored"],
    doc:
      "The secrets in the maps and free-form values, each under the attribute's path, a dot and its key. " +
      "Those that are set here are merged into requests, and those that the server returns are shown here.",
  },
  dataSource: { traits: ["Output"], doc: "The secrets in the maps and free-form values, by dotted path." },
  action: { traits: ["Optional"], doc: "Secrets to put into the maps and free-form values, by dotted path." },
} satisfies Record<string, { traits: Trait[]; doc: string }>;

/** The attributes, and `secret_values` if any could hold a secret. The runtime adds that of a data source or an action. */
export function withSecretValues(attributes: Attribute[], role: keyof typeof ROLES): Attribute[] {
  if (!attributes.some((one) => leadsToHolder(one) && (role !== "dataSource" || !isInput(one)))) return attributes;
  const name = freeName(["secret_values", "secret_values_by_path"], (wanted) =>
    attributes.some((one) => one.name === wanted),
  );
  const { traits, doc } = ROLES[role];
  const blank = (is: Trait[]) => blankAttribute("+secret_values", [name], [], is);
  return [...attributes, { ...blank([...traits, "Sensitive", "Managing"]), name, type: "Map", elem: blank([]), doc }];
}

/** No path leads into a set whose objects have no key, so the maps and free-form values there are hidden whole. */
export function hideUnreachable(owner: Decided, attributes: readonly Attribute[], isUnreachable = false): void {
  for (const attribute of attributes.filter((one) => !one.is.has("Output") || isUnreachable)) {
    if (isUnreachable && isHolder(attribute) && leadsToHolder(attribute)) {
      const evidence = "it could hold a secret, and secret_values has no path into a set whose objects have no key";
      const pointer = schemaOf(attribute)?.pointer;
      alwaysHide(owner, attribute, {
        rule: "unreachable-secrets",
        value: true,
        confidence: "likely",
        evidence,
        pointer,
      });
    }
    const fields = childrenOf(attribute);
    const isKey = ({ name, is }: Attribute) =>
      !is.has("Sensitive") && (name === attribute.key || (is.has("Required") && (name === "name" || name === "key")));
    hideUnreachable(owner, fields, isUnreachable || (attribute.type === "Set" && !fields.some(isKey)));
  }
}

/** Hides an attribute whatever its settings say, since to show it would show a secret from elsewhere. */
export function alwaysHide(owner: Decided, attribute: Attribute, why: Inference<true>): void {
  enforce(owner, attribute.id, "sensitive", why);
  attribute.is.add("Sensitive");
}
