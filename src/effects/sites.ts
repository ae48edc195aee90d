import type { Attribute, DataSource, Resource } from "../model/provider-model.js";
import { replaces } from "../model/resources/gaps.js";
import { childrenOf } from "../model/tree.js";

/** An attribute, with all that decides what the runtime does with it. */
export interface Site {
  attribute: Attribute;
  /** The attributes that enclose it, the outermost first. */
  outer: readonly Attribute[];
  siblings: readonly Attribute[];
  roots: readonly Attribute[];
  /** Absent in a data source. */
  resource?: Resource;
}

/** The attributes of a resource or a data source by their dotted paths in the API. A filter and a result may share one. */
export function sitesOf(owner: Resource | DataSource): Map<string, Site[]> {
  const sites = new Map<string, Site[]>();
  const resource = "keys" in owner ? owner : undefined;
  const visit = (siblings: readonly Attribute[], outer: readonly Attribute[], roots = siblings) => {
    for (const attribute of siblings.filter(({ id }) => !id.startsWith("+"))) {
      const path = attribute.path.join(".");
      sites.set(path, [...(sites.get(path) ?? []), { attribute, outer, siblings, roots, resource }]);
      visit(childrenOf(attribute), [...outer, attribute], roots);
    }
  };
  if ("arguments" in owner) visit(owner.arguments, []);
  visit(owner.attributes, []);
  return sites;
}

const chain = ({ outer, attribute }: Site) => [...outer, attribute];

export const isParameter = ({ attribute }: Site) => attribute.id.startsWith("?");
export const isKey = (site: Site) => site.attribute.schemas.parameter !== undefined && !isParameter(site);
export const collectionAround = ({ outer }: Site) => outer.find(({ elem }) => elem);

/** The attribute, itself or one around it, that keeps every update from carrying it. */
export const frozenBy = (site: Site) => chain(site).find((one) => replaces(one) || one.is.has("CreateOption"));

/** The attribute, itself or one around it, that a refresh does not take from the API. */
export const unreadBy = (site: Site) =>
  chain(site).find(({ is }) => is.has("NeverRead") || is.has("URLOnly") || is.has("Parent"));

export const pathInTerraform = (site: Site) =>
  chain(site)
    .map(({ name }) => name)
    .join(".");
