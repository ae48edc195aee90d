// What belongs to the OData protocol, and not to the object.
import type { Parameter } from "../../load/spec.js";
import type { Inference } from "../../shared/decision.js";
import { isAnnotation } from "../../vocabulary/odata.js";
import type { Field } from "../schemas/fields.js";
import { byName } from "./evidence.js";

/** A request keeps its type and its links to other objects, and whatever it requires. */
export function annotation({ name, create, update, read }: Field): Inference<true> | undefined {
  const side = create ?? update ?? read;
  const isMeant = (create ?? update) && (side?.required || /odata\.(type|bind)$/.test(name));
  if (!side || !isAnnotation(name) || isMeant) return undefined;
  return { rule: "odata-annotation", value: true, ...byName(name, "an annotation of OData", side.schema) };
}

/** These change which fields come back, and a data source has one schema. */
export function queryOption({ name, required, schema }: Parameter): Inference<true> | undefined {
  if (required || !/^\$(select|expand|count|inlinecount|format|apply|compute)$/.test(name)) return undefined;
  return { rule: "odata-option", value: true, ...byName(name, "an option of OData that reshapes the answer", schema) };
}

/** A server shows an entity's type only where it is not the declared one, so its absence is no drift. */
export function typeAnnotation({ name, create, update, read }: Field): Inference<true> | undefined {
  const side = create ?? update;
  if (!side || !read || !/^@?odata\.type$/.test(name) || side.schema.enum) return undefined;
  return { rule: "odata-type", value: true, ...byName(name, "an annotation that OData may leave out", side.schema) };
}
