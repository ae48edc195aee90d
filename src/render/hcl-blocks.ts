// Values are made up as objects and lists. This says which of them a configuration writes as nested blocks.
import type { Block } from "../examples/expressions.js";
import { dataSourceNamed, resourceNamed } from "../examples/index.js";
import type { Attribute, ProviderModel } from "../model/provider-model.js";
import { childrenOf } from "../model/tree.js";
import { sourceNamesOf, sourceOf } from "../model/views.js";
import { memoizeWeakly } from "../shared/memoize.js";

/** The model is finished by now, so every block and page can have the same attributes for a resource's data source. */
export const writtenSourceOf = memoizeWeakly(sourceOf);

/** The block as its type has it: under which name, with which attributes, and with its keys in which places. */
export function inFace(model: ProviderModel, block: Block): Block & { attributes: readonly Attribute[] } {
  const resource = resourceNamed(model, block.type);
  if (block.mode === "resource") return { ...block, attributes: resource?.attributes ?? [] };
  if (block.mode !== "data") return { ...block, attributes: [] };
  const source = dataSourceNamed(model, block.type);
  if (source || !resource) return { ...block, attributes: source?.arguments ?? [] };
  const attributes = writtenSourceOf(resource);
  const givenAt = attributes.flatMap(({ name, givenAt }): [string, string][] => (givenAt ? [[name, givenAt]] : []));
  return { ...block, type: sourceNamesOf(resource)[0] ?? block.type, givenAt: new Map(givenAt), attributes };
}

/** A dotted path as an expression writes it, where an object may be the one element of a list. */
export function traversal(attributes: readonly Attribute[], path: string): string {
  const [name = "", ...rest] = path.split(".");
  const attribute = attributes.find((one) => one.name === name);
  if (!attribute || rest.length === 0) return path;
  return `${name}${attribute.is.has("ListOfOne") ? "[0]" : ""}.${traversal(childrenOf(attribute), rest.join("."))}`;
}
