// What a setting needs of an attribute. Each gives the reason why an attribute falls short, in words that follow its name.
import { leafOf } from "../model/attributes/field-settings.js";
import type { AttributeType } from "../model/provider-model.js";
import { isTime } from "../model/schemas/scalars.js";
import { isInput, isUpdatable } from "../model/tree.js";
import { collectionAround, frozenBy, isKey, isParameter, type Site, unreadBy } from "./sites.js";

export type Need = (site: Site) => string | false | undefined;

export const inSchema: Need = ({ attribute }) => attribute.is.has("Constant") && "is a constant, and not an attribute";
export const ofResource: Need = ({ resource }) => !resource && "belongs to a data source, which only reads";
export const input: Need = (site) =>
  inSchema(site) || (!isInput(site.attribute) && "is a computed attribute, which is never configured or sent");
export const output: Need = (site) =>
  inSchema(site) || (isInput(site.attribute) && "is an argument, so its value comes from the configuration");
export const noVariant: Need = ({ attribute }) =>
  attribute.is.has("Variant") && "is a variant, whose fields belong to the enclosing object";
export const noKey: Need = (site) => isKey(site) && "identifies the object";
export const noParameter: Need = (site) => isParameter(site) && "is a parameter, and not in a request body";
export const atRoot: Need = ({ outer: [root] }) => root && `is nested in ${root.name}`;

export const inNoCollection: Need = (site) => {
  const collection = collectionAround(site);
  return collection && `is in the elements of ${collection.name}, which are sent whole`;
};

export const inBody: Need = (site) =>
  ofResource(site) ||
  noParameter(site) ||
  noVariant(site) ||
  (site.attribute.is.has("URLOnly") && "is in no request body") ||
  (site.attribute.is.has("Whole") && "is the whole body");

export const hasUpdate: Need = (site) =>
  ofResource(site) || (site.resource && !isUpdatable(site.resource) && "belongs to an object that has no update");

export const updated: Need = (site) => {
  const frozen = frozenBy(site);
  const through = frozen && frozen !== site.attribute ? `, because ${frozen.name} is not` : "";
  return hasUpdate(site) || (frozen && `is never updated${through}`);
};

export const hasRead: Need = ({ resource }) => resource && !resource.read && "belongs to an object that has no read";

export const read: Need = (site) => {
  const unread = unreadBy(site);
  const through = unread && unread !== site.attribute ? `, because ${unread.name} is not` : "";
  return hasRead(site) || (unread && `is never read${through}`);
};

/** The plan of an update looks for moving outputs in single objects, and in the lists that are configured. */
export const planned: Need = ({ outer }) => {
  const closed = outer.find((one) => one.elem && !(one.type === "List" && isInput(one) && !one.elem.elem));
  return closed && `is in ${closed.name}, which is planned as a whole`;
};

export const holding =
  (what: string, ...types: AttributeType[]): Need =>
  ({ attribute }) => {
    const leaf = leafOf(attribute);
    return (!types.includes(leaf.type) || isTime(leaf)) && `holds no ${what}`;
  };

export const being =
  (what: string, ...types: AttributeType[]): Need =>
  ({ attribute }) =>
    !types.includes(attribute.type) && `is not of type ${what}`;
