// The fields that the calls for single fields add to an object's update.
import { sharedFields } from "../../discover/bodies/fields.js";
import type { Step } from "../../discover/findings.js";
import type { Walk } from "../attributes/walk.js";
import { type Members, membersOf, membersWhere } from "../schemas/shape.js";
import type { VariantSides } from "../schemas/unions.js";

/** The update's fields, and those that only a call of their own changes or that the settings give to one. */
export function ownUpdateMembers(walk: Walk, main: Members, steps: Step[], inVariants: ReadonlySet<string>): Members {
  if (steps.length === 0) return main;
  const members = new Map(main);
  for (const step of steps) {
    const isOpposite = ({ setter, request }: Step) =>
      setter?.when === "Set" && sharedFields(request?.schema, step.request?.schema).length > 0;
    // The other call of its pair has the value.
    if (step.setter?.when === "Cleared" && steps.some(isOpposite)) continue;
    for (const [name, side] of membersOf(step.request?.schema)) {
      const assigned = walk.configured.settings.fields?.[name]?.update === step.operation.id;
      // A second input for a variant's field would undo the first.
      const isOpen = !inVariants.has(name) && (step.setter || !members.has(name));
      if (assigned || isOpen) members.set(name, { ...side, required: false });
    }
  }
  return members;
}

/**
 * A variant with the fields that a call of their own changes. A variant is sent whole, so there can be one such call,
 * and no call could change a tag.
 */
export function withOwnUpdate(variant: VariantSides, steps: Step[]): VariantSides {
  const { sides, schemas, tags } = variant;
  const ownOf = ({ request }: Step) => membersWhere(membersOf(request?.schema), (_, name) => sides.create.has(name));
  const [step, other] = steps.filter((one) => ownOf(one).size > 0);
  if (!step || other || step.setter?.when || tags.size > 0 || sides.update.size > 0) return variant;
  return {
    ...variant,
    schemas: { ...schemas, update: step.request?.schema },
    sides: { ...sides, update: ownOf(step) },
  };
}
