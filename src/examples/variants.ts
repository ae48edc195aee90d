import type { Attribute } from "../model/provider-model.js";
import { samePlace } from "../model/spelling.js";

/** One update often takes the fields of all variants. Those that only another variant is created with are not set. */
export function withoutForeignFields(variant: Attribute, siblings: readonly Attribute[]): Attribute {
  const pruned = (own: Attribute, others: readonly Attribute[]): Attribute => {
    const attributes = own.attributes.flatMap((field) => {
      const twins = others.flatMap((other) => other.attributes.filter(({ wire }) => samePlace(wire, field.wire)));
      const isForeign =
        field.is.has("UpdateOnly") && field.is.has("NeverRead") && twins.some(({ schemas }) => schemas.create);
      return isForeign ? [] : pruned(field, twins);
    });
    return { ...own, attributes };
  };
  return pruned(
    variant,
    siblings.filter((one) => one !== variant && one.is.has("Variant")),
  );
}
