// The values that a call takes, in its body and its query, apart from those that say which object is meant.
import { blankSchema } from "../../load/blank-schema.js";
import type { Operation, Parameter, Schema } from "../../load/spec.js";
import { flat } from "../../vocabulary/words.js";
import { isMask } from "../bodies/envelopes.js";
import {
  type Field,
  fieldNamed,
  fieldsOf,
  hasFields,
  isScalar,
  narrowed,
  requestOf,
  widened,
} from "../bodies/fields.js";
import { argumentLike } from "../keys/arguments.js";
import { argumentEnvelopeOf, isCredential } from "../procedures.js";
import type { Subject } from "./counterparts.js";

/** The call's names for the arguments that address the object. Nothing if it lacks one, and so may reach another object. */
export function addressIn(operation: Operation, { rpc }: Subject): string[] | undefined {
  const names = rpc?.addressedBy.map((name) => argumentLike(operation, name, rpc.create)?.name) ?? [];
  return names.every((name) => name !== undefined) ? names : undefined;
}

/** The query parameters that may be fields. Those that the object's read has too say how any call is made. */
export function valuesInQuery(operation: Operation, subject: Subject): Parameter[] {
  const body = requestOf(operation)?.schema;
  const others = [...(addressIn(operation, subject) ?? []), ...subject.parameters, ...fieldsOf(body).keys()];
  if (body && !hasFields(body) && body.type !== "object") return [];
  return operation.parameters.filter(
    ({ name, in: place, schema }) =>
      place === "query" &&
      isScalar(schema.items ?? schema) &&
      !others.includes(name) &&
      !isMask(name) &&
      !isCredential(name) &&
      !/^idempotency/.test(flat(name)),
  );
}

/** The envelope around all that the call takes. A field of the object that is called `data` is none. */
export function envelopeIn(operation: Operation, { sent, shown, readsQuery }: Subject): Field | undefined {
  const envelope = readsQuery ? undefined : argumentEnvelopeOf(operation);
  return envelope && ![sent, shown].some((side) => fieldNamed(side, envelope.name)) ? envelope : undefined;
}

/** What the call takes, as one body. */
export function takenBy(operation: Operation, subject: Subject): Schema | undefined {
  const whole = (envelopeIn(operation, subject) ?? requestOf(operation))?.schema;
  const address = addressIn(operation, subject) ?? [];
  const fields = [...fieldsOf(whole).keys()];
  const rest = fields.filter((name) => !address.includes(name));
  const body = whole && rest.length < fields.length ? narrowed(whole, rest) : whole;
  const query = subject.readsQuery ? valuesInQuery(operation, subject) : [];
  if (query.length === 0) return body;
  const all = widened(
    body ?? blankSchema(operation.pointer, operation.id),
    new Map(query.map(({ name, schema }) => [name, schema])),
  );
  return {
    ...all,
    required: new Set([...all.required, ...query.filter((one) => one.required).map(({ name }) => name)]),
  };
}
