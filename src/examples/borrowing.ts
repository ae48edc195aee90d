// Which writes reach an object that a test or the probe has not made.
import { placeholdersIn } from "../model/provider/links.js";
import type { Resource } from "../model/provider-model.js";
import { Reference, type Values } from "./expressions.js";

/** Says of an attribute whether its value names an object that the run makes. */
export const madeIn = (values: Values) => (name: string) => {
  const value = values.get(name);
  return value instanceof Reference && value.isOwn;
};

/** The attribute that names what a link leads to, as against the parents that hold the link. */
export function endOf({ kind, create, keys, attributes }: Resource): string | undefined {
  if (kind !== "Association") return undefined;
  const path = create[0]?.path.replace(/\/$/, "") ?? "";
  const own = keys.findLast((key) => !attributes.find(({ name }) => name === key)?.is.has("Parent"));
  return own ?? (path.endsWith("}") ? placeholdersIn(path).at(-1) : undefined);
}

/** Whether an object lies below one that the run has made, and goes with it. `isMade` says so of an attribute's value. */
export function isBelowOwn(resource: Resource, isMade: (attribute: string) => boolean): boolean {
  const end = endOf(resource);
  return resource.attributes.some(({ name, is }) => is.has("Parent") && name !== end && isMade(name));
}

/** How making the object would change somebody else's, if it would. That is done only for a resource that is named. */
export function whatItBorrows(resource: Resource, isMade: (attribute: string) => boolean): string | undefined {
  const { kind, keys, attributes } = resource;
  if (kind === "Owned" || isBelowOwn(resource, isMade)) return undefined;
  if (kind === "Association")
    return keys.length > 1 && keys.every(isMade) ? undefined : "it is a link, and would change a borrowed parent";
  const hasParent = attributes.some(({ is }) => is.has("Parent"));
  return hasParent ? "it is a singleton, and would change a borrowed parent" : "it is a singleton";
}
