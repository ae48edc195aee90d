import { suggest } from "../config/nearest.js";
import { fail, type Origin } from "../config/problems.js";
import type { Step } from "../discover/findings.js";
import { variantNamed, variantsOf } from "../discover/setters/variants.js";
import type { Operation, Schema, Spec } from "../load/spec.js";
import { memoizeWeakly } from "../shared/memoize.js";
import { shapeOf } from "../shared/path-shape.js";

const operationsById = memoizeWeakly((spec: Spec) => new Map(spec.operations.map((one) => [one.id, one])));

export const operationById = (spec: Spec, id: string): Operation | undefined => operationsById(spec).get(id);

const operationsByShape = memoizeWeakly((spec: Spec) => {
  const usable = spec.operations.filter(({ broken }) => !broken);
  return new Map([
    ...usable.map((one) => [shapeOf(one.id), one] as const),
    ...usable.map((one) => [one.id, one] as const),
  ]);
});

/** The operation that was once known by an id, whatever its parameters are now called. */
export function operationLike(spec: Spec, id: string): Operation | undefined {
  const all = operationsByShape(spec);
  const find = (one: string) => all.get(one) ?? all.get(shapeOf(one));
  return find(id) ?? variantNamed(find, id);
}

export function findOperation(spec: Spec, id: string, origin: Origin): Operation {
  const find = (wanted: string) => operationById(spec, wanted);
  const operation = find(id) ?? variantNamed(find, id);
  if (!operation) {
    const ids = spec.operations.flatMap((one) => [one, ...variantsOf(one)]).map((one) => one.id);
    const alike = ids.filter((one) => shapeOf(one) === shapeOf(id));
    fail(origin, [], `the spec has no operation "${id}".${suggest(id, alike.length > 0 ? alike : ids)}`);
  }
  if (operation.broken) fail(origin, [], `${id} cannot be used: ${operation.broken}`);
  return operation;
}

/** The schemas of the object itself, as these steps send and return it. */
export function schemasOf(steps: readonly (Step | undefined)[]): Schema[] {
  const schemas: Schema[] = [];
  for (const step of steps) {
    if (step?.request) schemas.push(step.request.schema);
    if (step?.response) schemas.push(step.response.schema);
  }
  return schemas;
}
