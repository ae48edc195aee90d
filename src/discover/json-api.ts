// JSON:API: a document holds a resource under `data`, with its `type`, `id`, `attributes` and `relationships`.
import type { Schema, Spec } from "../load/spec.js";
import { memoizeWeakly } from "../shared/memoize.js";
import { fieldsOf, hasFields } from "./bodies/fields.js";
import type { Place } from "./findings.js";

export const JSON_API = "application/vnd.api+json";

/** The members of a resource that hold its fields. */
export const FIELD_HOLDERS = ["attributes", "relationships"];
const MEMBERS = new Set([...FIELD_HOLDERS, "type", "id", "lid", "links", "meta"]);

/** Whether what lies at this place of a document is a resource. */
export function isResourceObject(place: Place | undefined, schema: Schema | undefined): boolean {
  const fields = fieldsOf(schema);
  return (
    place?.join() === "data" &&
    (fields.has("type") || fields.has("id")) &&
    FIELD_HOLDERS.some((name) => hasFields(fields.get(name))) &&
    [...fields.keys()].every((name) => MEMBERS.has(name))
  );
}

/** Most answers are offered only in JSON:API's own media type. Such a server may refuse to be asked for plain JSON. */
export const answersInJsonApi = memoizeWeakly(({ operations }: Spec): boolean => {
  const types = operations.flatMap(({ responses }) =>
    responses.flatMap(({ status, content }) => (status.startsWith("2") && content ? content.mediaType : [])),
  );
  return types.filter((type) => type.startsWith(JSON_API)).length * 2 > types.length;
});
