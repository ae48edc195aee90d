import type { Attribute } from "../model/provider-model.js";
import { childrenOf } from "../model/tree.js";

/** An attribute in its place. */
export interface Site {
  attribute: Attribute;
  /** Dotted, as in Terraform. */
  name: string;
  /** The sites that enclose it, the outermost first. */
  outer: readonly Site[];
}

/** Every attribute that Terraform sees, at any depth, each before those inside it. */
export function sitesIn(attributes: readonly Attribute[], outer: readonly Site[] = []): Site[] {
  const prefix = outer.length > 0 ? `${outer.at(-1)?.name}.` : "";
  return attributes.flatMap((attribute) => {
    if (attribute.is.has("Constant")) return [];
    const site = { attribute, name: prefix + attribute.name, outer };
    return [site, ...sitesIn(childrenOf(attribute), [...outer, site])];
  });
}

/** The attribute and, for a collection, its elements from the outermost in. */
export function withElements(attribute: Attribute): Attribute[] {
  return attribute.elem ? [attribute, ...withElements(attribute.elem)] : [attribute];
}

export type Body = "create" | "update" | "read";

/** The names that lead to a value in a request or a response, inside the envelope. */
export function placeIn(body: Body, { outer, attribute }: Site): string[] {
  const stepsOf = ({ wire, updateAs, readAs }: Attribute) =>
    (body === "update" ? updateAs : body === "read" ? readAs : undefined) ?? wire;
  const way = [...outer.flatMap((site) => withElements(site.attribute)), attribute];
  // "-" is a list of one.
  return way.flatMap(stepsOf).filter((name) => name !== "-");
}

/** Its names in the API. A reference that is held as a plain id has that of the object, and that of the id inside it. */
export function fieldsAt(site: Site): string[] {
  const { is } = site.attribute;
  if (is.has("Variant") || is.has("Managing")) return [];
  const own = (["create", "update", "read"] as const).map((body) => placeIn(body, site));
  const elements = withElements(site.attribute).slice(1);
  const within = elements.flatMap(({ wire }) => wire).filter((name) => name !== "-");
  const pick = withElements(site.attribute).at(-1)?.pick ?? [];
  const read = [...placeIn("read", site), ...elements.flatMap(({ wire, readAs }) => readAs ?? wire), ...pick];
  const places = [...own, [...placeIn("create", site), ...within], read];
  return [...new Set(places.map((place) => place.join(".")))].filter(Boolean);
}

/** The outermost attribute that Terraform hides, from the root down to this one. */
export function hiddenBy(site: Site): Site | undefined {
  return [...site.outer, site].find(({ attribute }) => {
    const { elem } = attribute;
    if (withElements(attribute).some(({ is }) => is.has("Sensitive"))) return true;
    // Only the objects directly in a collection have attributes of their own to hide.
    return !!elem && elem.type !== "Object" && sitesIn(childrenOf(elem)).some(hiddenBy);
  });
}
