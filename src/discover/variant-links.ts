// One `/actions` endpoint may both make and undo a link. That gives no resource, but it can change a list.
import type { Spec } from "../load/spec.js";
import { InputError } from "../shared/errors.js";
import { memoizeWeakly } from "../shared/memoize.js";
import { describeObject } from "./describe.js";
import type { ApiObject } from "./findings.js";
import { areOpposites } from "./rules/add-and-remove.js";
import { nameOf } from "./setters/names.js";
import { variantsOf } from "./setters/variants.js";

export const variantLinksOf = memoizeWeakly((spec: Spec): ApiObject[] =>
  spec.operations.map(variantsOf).flatMap((variants) =>
    variants.flatMap((add) => {
      const remove = variants.find((other) => areOpposites(nameOf(add), nameOf(other)));
      if (!remove) return [];
      const name = nameOf(add).join("_");
      try {
        return describeObject(spec, {
          name,
          kind: "association",
          creates: [{ operation: add }],
          delete: { operation: remove },
        });
      } catch (error) {
        if (error instanceof InputError) return [];
        throw error;
      }
    }),
  ),
);
