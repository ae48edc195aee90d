import { isMapping } from "../../config/schema-shape.js";
import type { Operation, Spec } from "../../load/spec.js";
import { nameOf } from "./values.js";

export const ENTITY_OPERATION = "x-speakeasy-entity-operation";

/** The operations that the spec assigns to one named object. */
export interface Entity {
  name: string;
  create?: Operation;
  read?: Operation;
  update?: Operation;
  delete?: Operation;
}

export function entitiesOf(spec: Spec): Entity[] {
  const entities = new Map<string, Entity>();
  for (const operation of spec.operations) {
    for (const { name, role } of rolesOf(operation, "terraform-resource")) {
      const entity = entities.get(name) ?? { name };
      entities.set(name, entity);
      if (role === "create" || role === "read" || role === "update" || role === "delete") entity[role] ??= operation;
    }
  }
  return [...entities.values()];
}

/** Reads `Name#role[,role][#order]`. Only the first call of a step is taken. */
export function rolesOf(
  operation: Operation,
  side: "terraform-resource" | "terraform-datasource",
): { name: string; role: string }[] {
  if (operation.extensions[ENTITY_OPERATION] === undefined) return [];
  const texts = (value: unknown): string[] => {
    if (Array.isArray(value)) return value.flatMap(texts);
    if (isMapping(value)) return texts(value[side] ?? value.entityOperation);
    return typeof value === "string" ? [value] : [];
  };
  return texts(operation.extensions[ENTITY_OPERATION]).flatMap((text) => {
    const [entity, roles = "", order = "1"] = text.split("#");
    const name = nameOf(entity);
    return name && order === "1" ? roles.split(",").map((role) => ({ name, role: role.trim() })) : [];
  });
}
