// A request that has the object in an envelope, and beside that what only the call needs: `{card: {…}, source_id}`.
import type { Operation, Schema } from "../../load/spec.js";
import { isSelector } from "../hazards/filters.js";
import { nounOf, segmentsOf } from "../routes.js";
import { isNamedLikeEnvelope, type Placed } from "./envelopes.js";
import { fieldList, fieldNamed, fieldsOf, isScalar, requestOf, sharedFields } from "./fields.js";

/** The object in such a request, where `like` is how it reads. No field beside it is the object's own, or its key. */
export function objectSentBeside(operation: Operation, like: Schema | undefined): Placed | undefined {
  const request = requestOf(operation);
  if (request?.encoding !== "json" || request.schema.variants.length > 0) return undefined;
  const fields = fieldList(request.schema);
  const holder = fields.find(({ name, schema }) => {
    const shared = sharedFields(schema, like).length;
    return shared * 2 > fieldsOf(schema).size && (shared > 2 || isNamedLikeEnvelope(name, operation));
  });
  const others = fields.filter((field) => field !== holder && !operation.path.includes(`{${field.name}}`));
  const needed = others.filter(({ name }) => request.schema.required.has(name));
  const isOwn = (name: string) => fieldNamed(like, name) || isSelector(name, nounOf(segmentsOf(operation)));
  if (!holder || needed.length === 0 || fieldNamed(like, holder.name)) return undefined;
  if (others.some(({ name }) => isOwn(name)) || needed.some(({ schema }) => !isScalar(schema))) return undefined;
  return {
    place: [holder.name],
    schema: holder.schema,
    beside: new Map(others.flatMap(({ name, schema }) => (isScalar(schema) ? [[name, schema]] : []))),
    why: `"${holder.name}" has the object's fields, and the other properties have none`,
  };
}
