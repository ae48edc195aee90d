import type { Attribute, Remark, Resource } from "../provider-model.js";
import { descend, inputsIn, isInput, isUpdatable } from "../tree.js";

export function replaces(attribute: Attribute): boolean {
  const { is } = attribute;
  return (
    isInput(attribute) && !is.has("CreateOption") && (is.has("CreateOnly") || is.has("Immutable") || is.has("Parent"))
  );
}

/** Whether some change of a root attribute needs a new object: any, one inside it, or a flag's way back. */
export function mayReplace({ update }: Pick<Resource, "update">, root: Attribute): boolean {
  const switches = update.filter(({ when, only }) => when && only?.includes(root.name));
  return descend([root]).some(replaces) || (root.type === "Bool" && switches.length === 1);
}

/** Where the API falls short of what a resource needs, each with what would close the gap. */
export function gapsOf(resource: Resource): Remark[] {
  return [...objectGaps(resource), ...fieldGaps(resource)];
}

function objectGaps(resource: Resource): Remark[] {
  const { read, delete: remove, kind, keys, attributes, finding, onDestroy, whyNoDelete } = resource;
  const gaps: Remark[] = [];
  if (!read) {
    gaps.push({
      kind: "no-read",
      text: "The object cannot be read, so Terraform can neither detect drift nor import it.",
      cure: "Add a GET for one object, or a list that holds it.",
    });
  }
  const keyed = (attribute: Attribute) => keys.includes(attribute.name) || attribute.is.has("Parent");
  if (!isUpdatable(resource) && attributes.some((attribute) => isInput(attribute) && !keyed(attribute))) {
    gaps.push({
      kind: "no-update",
      text: "The object cannot be updated, so every change replaces it.",
      cure: "Add a PATCH or a PUT for one object.",
    });
  }
  if (!remove && (kind !== "Singleton" || whyNoDelete)) {
    const outcome =
      onDestroy === "Forget" || onDestroy === "Reset"
        ? "it remains after a destroy"
        : "destroying or replacing it fails";
    gaps.push({
      kind: "no-delete",
      text: `${whyNoDelete ? `${whyNoDelete} ` : ""}The object cannot be deleted, so ${outcome}.`,
      cure: "Add a DELETE for one object.",
    });
  }
  const unreturned = attributes.find(({ name, is }) => keys.includes(name) && is.has("Output") && is.has("NeverRead"));
  const unknown = finding.identifiers.some((one) => one.role === "key" && !one.returned && !one.sent);
  const sought = resource.create.find(({ findsKey, keyAt }) => findsKey && !keyAt);
  if (sought) {
    gaps.push({
      kind: "sought-key",
      attribute: sought.findsKey,
      text: `The spec does not say where the create response has ${sought.findsKey}. The provider searches for it at run time, and fails unless a read confirms it.`,
      cure: `Declare the key in the response of ${sought.operation}, or declare its Location header.`,
    });
  } else if (unreturned && unknown) {
    gaps.push({
      kind: "no-key",
      attribute: unreturned.name,
      text: `The spec does not say where ${unreturned.name} comes from, so the provider looks for it in the create response, and then in its Location header.`,
      cure: `Return ${unreturned.wire.join(".")} from the create, and declare it in the spec.`,
    });
  } else if (kind === "Owned" && !attributes.some((one) => keys.includes(one.name) && !one.is.has("Parent"))) {
    gaps.push({
      kind: "no-key",
      text: "The object has no key of its own, so two of them under one parent cannot be told apart.",
      cure: "Give the object an id, and return it from the create.",
    });
  }
  return gaps;
}

function fieldGaps({ attributes, read, operations, update }: Resource): Remark[] {
  const gaps: Remark[] = [];
  const unread: string[] = [];
  for (const { attribute, path } of inputsIn(attributes)) {
    if (attribute.givenAt !== undefined) continue;
    const { is } = attribute;
    const apiName = attribute.path.join(".");
    if (replaces(attribute) && (isUpdatable({ update, attributes }) || is.has("Parent"))) {
      const mendable = is.has("CreateOnly") && !is.has("URLOnly");
      const isRefused = attributes.some((root) => root.is.has("NoReplace") && root.name === path.split(".")[0]);
      gaps.push({
        kind: "replaces",
        attribute: path,
        text: `Changing ${path} ${isRefused ? "fails the plan" : "replaces the object"}, because ${whyReplaces(attribute)}.`,
        cure: mendable ? `Make ${operations.update ?? "an update operation"} accept ${apiName}.` : undefined,
      });
    }
    const hidden = read && is.has("NeverRead") && !is.has("URLOnly") && !is.has("Parent") && !is.has("CreateOption");
    if (!hidden || unread.some((outer) => path.startsWith(`${outer}.`))) continue;
    unread.push(path);
    gaps.push({
      kind: "never-read",
      attribute: path,
      text: `${path} is never returned, so Terraform cannot detect drift in it, and an import leaves it empty.`,
      cure: is.has("Sensitive") ? undefined : `Make ${operations.read} return ${apiName}.`,
    });
  }
  return gaps;
}

function whyReplaces({ is }: Attribute): string {
  if (is.has("Parent")) return "it names the parent";
  if (is.has("URLOnly")) return "it is part of the URL";
  return is.has("CreateOnly") ? "no update accepts it" : "it is immutable";
}
