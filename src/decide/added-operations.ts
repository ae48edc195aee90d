// `operations` in tfsmith.yaml adds to the spec, before any rule reads it.
import { suggest } from "../config/nearest.js";
import type { ConfigFile } from "../config/parse-config.js";
import { fail, within } from "../config/problems.js";
import { type AddedOperation, namedSchemas, withOperations } from "../load/added-operations.js";
import type { Spec } from "../load/spec.js";
import { findOperation, operationLike } from "./operations.js";

/** The spec itself, unless the file adds to it. What only the beta spec can serve is left out of the stable one. */
export function withAddedOperations(spec: Spec, file: ConfigFile, isStable: boolean): Spec {
  const entries = Object.entries(file.config.operations ?? {});
  if (entries.length === 0) return spec;
  const schemas = namedSchemas(spec);
  const added = entries.flatMap(([id, { like, takes, returns }]): AddedOperation[] => {
    const origin = within(file, "operations", id);
    const named = (setting: string, name: string | undefined) =>
      name === undefined
        ? undefined
        : (schemas.get(name) ??
          fail(
            origin,
            [setting],
            `no body in the spec has a schema called "${name}".${suggest(name, schemas.keys())}`,
          ));
    if (!/^[A-Z]+ \/\S*$/.test(id)) fail(origin, [], "must be written METHOD /path.");
    if (/[<>]/.test(id)) fail(origin, [], "still has a part between < and > to be filled in.");
    // Once the spec has it, the spec's own is the better one.
    if (operationLike(spec, id)) return [];
    if (isStable && !(operationLike(spec, like) && [takes, returns].every((one) => !one || schemas.has(one))))
      return [];
    const model = findOperation(spec, like, within(origin, "like"));
    return [{ id, like: model, takes: named("takes", takes), returns: named("returns", returns) }];
  });
  return withOperations(spec, added);
}
