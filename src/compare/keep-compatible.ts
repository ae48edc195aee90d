// Keeps what was released working, where the settings ask for that and the break has not been allowed.

import type { Attribute, DeclaredResource, ProviderModel, Trait } from "../model/provider-model.js";
import { childrenOf, isInput } from "../model/tree.js";
import { isComputed } from "../model/views.js";
import type { Correction } from "../shared/correction.js";
import { typeOf } from "./attributes.js";
import { type Change, idOf, successorIn } from "./changes.js";
import { pairAttributes, parentOf } from "./pairs.js";
import { keepRetiredRoutes } from "./routes.js";
import type { Snapshot } from "./snapshot.js";

const GONE = "The API no longer has it. It will be removed in the next major version.";

export interface CompatibilityOptions {
  keepRemoved: boolean;
  /** The ids of the breaking changes that were allowed. */
  accepted: ReadonlySet<string>;
  /** The harmful calls that the project has had since its last release. What made one is not kept. */
  corrections?: readonly Correction[];
  /** The ids of the corrections that are in the changelog already. */
  announced?: ReadonlySet<string>;
  /** Picks the changes that count, where not all that the release holds was published. */
  counts?: (change: Change) => boolean;
}

/** Adds former names, and what has left the spec, to the model. */
export function keepCompatible(model: ProviderModel, released: Snapshot, options: CompatibilityOptions): void {
  const { keepRemoved, accepted, corrections = [] } = options;
  const isHarmful = (of: Change["of"], name: string) => corrections.some((one) => one.of === of && one.name === name);
  const isOpen = (of: Change["of"], name: string, kind: string, attribute?: string) =>
    !accepted.has(idOf({ of, name, kind, attribute }));
  const inAttributes = (of: Change["of"], name: string, before: Attribute[], after: Attribute[]) => {
    for (const { before: was, after: now, movedFrom, home } of pairAttributes(before, after)) {
      if (was && home && keepRemoved && isOpen(of, name, "removed", was.path)) home.push(retired(was.attribute));
      const isStated =
        was && (now?.attribute.renamedFrom === was.attribute.name || was.attribute.aliasOf !== undefined);
      if (!isStated || !now || movedFrom === undefined || !isOpen(of, name, "renamed", was.path) || of !== "resource")
        continue;
      const isAlike = parentOf(movedFrom) === parentOf(now.path) && typeOf(was.attribute) === typeOf(now.attribute);
      if (isAlike) now.siblings.push(aliasOf(now.attribute, was.attribute.name));
    }
  };

  for (const was of released.resources) {
    const now = successorIn(was, model.resources);
    if (now) {
      inAttributes("resource", was.name, was.attributes, now.attributes);
      inheritNames(was, now, (kind) => isOpen("resource", was.name, kind));
    } else if (keepRemoved && isOpen("resource", was.name, "removed") && !isHarmful("resource", was.name)) {
      // The first runtime forgot whatever it could not delete, whether or not anybody had chosen that.
      const onDestroy = released.runtime === undefined && was.onDestroy === "Forget" ? undefined : was.onDestroy;
      model.retired.resources.push({ ...was, onDestroy, deprecated: GONE });
    }
  }
  const resources = [...model.resources, ...model.retired.resources];
  for (const was of released.dataSources) {
    const now = model.dataSources.find(({ name }) => name === was.name);
    if (now) {
      inAttributes("data source", was.name, was.arguments, now.arguments);
      if (!was.of && !now.of) inAttributes("data source", was.name, was.attributes, now.attributes);
      continue;
    }
    if (isHarmful("data source", was.name)) continue;
    const listed = released.resources.find(({ name }) => name === was.of);
    const of = listed && successorIn(listed, resources);
    // The list of a renamed resource goes by the old name for as long as the resource does.
    const isKept = (keepRemoved || of?.aliases.includes(was.of ?? "")) && isOpen("data source", was.name, "removed");
    if (isKept && (of || !listed)) model.retired.dataSources.push({ ...was, of: of?.name, deprecated: GONE });
  }
  keepRetiredRoutes(model, released);
}

function inheritNames(was: DeclaredResource, now: DeclaredResource, isOpen: (kind: string) => boolean): void {
  const others = (names: string[]) => [...new Set(names)].filter((name) => name !== now.name);
  const isStated = now.renamedFrom === was.name && isOpen("renamed");
  now.formerly = others([...was.formerly, was.name]);
  now.aliases = others([...(isOpen("alias") ? was.aliases : []), ...(isStated ? [was.name] : [])]);
}

export function isRetired({ deprecated }: Pick<Attribute, "deprecated">): boolean {
  return deprecated === GONE;
}

/** An attribute that is neither sent nor read, and keeps the value that it has. */
function retired(was: Attribute): Attribute {
  const traits: Trait[] = [isInput(was) ? "Optional" : "Output", "URLOnly", "NeverRead"];
  // One that was required would otherwise be planned as null as soon as the user follows the warning.
  if (isComputed(was) || was.is.has("Required")) traits.push("Retired");
  if (was.is.has("Sensitive")) traits.push("Sensitive");
  const { id, path, name, type, wire, attributes, elem, schemas } = was;
  return { id, path, name, type, wire, attributes, elem, schemas, is: new Set(traits), deprecated: GONE };
}

/** A former name, which stands beside the new one. At most one of the two is set, and both show the value. */
function aliasOf(attribute: Attribute, name: string): Attribute {
  if (isInput(attribute)) {
    const relation = attribute.is.delete("Required") || attribute.exactlyOneOf ? "exactlyOneOf" : "conflicts";
    attribute[relation] = [...(attribute[relation] ?? []), name];
    attribute.is.add("Optional");
  }
  mirror(attribute);
  const deprecated = `Use \`${attribute.name}\`. This name will be removed in the next major version.`;
  const relations = { conflicts: undefined, exactlyOneOf: undefined, atLeastOneOf: undefined, requiredWith: undefined };
  return {
    ...attribute,
    ...relations,
    id: `${attribute.id} as ${name}`,
    name,
    aliasOf: attribute.name,
    renamedFrom: undefined,
    deprecated,
  };
}

function mirror(attribute: Attribute): void {
  attribute.is.add("Mirrored");
  // Terraform would plan an object that is not configured as null, if a field in it were not computed.
  for (const field of childrenOf(attribute).filter(({ is }) => is.has("Optional"))) mirror(field);
}
