import { fail } from "../config/problems.js";
import { responseOf, schemaAt } from "../discover/bodies/fields.js";
import { pagingOf } from "../discover/bodies/paging.js";
import { dotted } from "../discover/decisions.js";
import type { FoundDataSource } from "../discover/findings.js";
import type { Layer } from "./layers.js";
import { toPlace } from "./places.js";

/** The data source, with its result where the settings say that it lies. */
export function withUnwrap(found: FoundDataSource, { settings, origin }: Layer): FoundDataSource {
  const stated = (settings.read || undefined)?.unwrap;
  const unwrap = toPlace(stated ?? "");
  if (stated === undefined || dotted(unwrap) === dotted(found.read.response?.unwrap ?? [])) return found;
  const { operation } = found.read;
  const result = schemaAt(responseOf(operation), unwrap);
  if (!result) fail(origin, ["read", "unwrap"], `the response of ${operation.id} has nothing at "${stated}".`);
  const isList = result.items !== undefined;
  const schema = result.items ?? result;
  return {
    ...found,
    read: { ...found.read, response: { unwrap, schema }, paging: isList ? pagingOf(operation) : undefined },
    identifiers: found.identifiers.map((one) => ({
      ...one,
      returned: !isList && one.returned && schemaAt(schema, one.returned) ? one.returned : undefined,
    })),
    isList,
    of: undefined,
  };
}
