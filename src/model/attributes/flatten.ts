import { overrule } from "../decisions.js";
import type { Attribute, Trait } from "../provider-model.js";
import { childrenOf } from "../tree.js";
import type { Walk } from "./walk.js";

const OF_INPUTS: Trait[] = ["CreateOnly", "UpdateOnly", "Immutable", "CreateOption", "Rewritten", "ClearedIfOmitted"];
const INHERITED: Trait[] = [...OF_INPUTS, "NeverRead", "Sensitive", "Volatile"];
/** The settings that give those traits. */
const PASSED_ON = [
  "immutable",
  "create_option",
  "rewritten",
  "cleared_if_omitted",
  "never_read",
  "sensitive",
  "volatile",
];

/** The fields of an object, to stand in its place. Any other attribute stays as it is. */
export function flattened(walk: Walk, attribute: Attribute): Attribute[] {
  if (attribute.type !== "Object") return [attribute];
  const fields = childrenOf(attribute);
  if (fields.some((field) => field.is.has("Variant"))) {
    const says = "is not flattened, because its variants need an object of their own.";
    walk.remarks.push({ kind: "dropped", about: attribute, says });
    return [attribute];
  }
  const passed = walk.decisions.filter(
    (one) => one.attribute === attribute.id && one.value === true && PASSED_ON.includes(one.setting),
  );
  for (const field of fields) {
    for (const decision of passed) overrule(walk, { ...decision, attribute: field.id });
    for (const role of ["updateAs", "readAs"] as const) {
      if (attribute[role] || field[role]) {
        field[role] = [...(attribute[role] ?? attribute.wire), ...(field[role] ?? field.wire)];
      }
    }
    field.wire = [...attribute.wire, ...field.wire];
    for (const trait of INHERITED) {
      if (attribute.is.has(trait) && !(OF_INPUTS.includes(trait) && field.is.has("Output"))) field.is.add(trait);
    }
    const isNeeded = attribute.is.has("Required") || walk.settings.get(field)?.required;
    if (!isNeeded && field.is.delete("Required")) field.is.add("Optional");
  }
  return fields;
}
