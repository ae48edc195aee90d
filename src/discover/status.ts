import type { Schema } from "../load/spec.js";
import type { Confidence, Decision, Inference } from "../shared/decision.js";
import { FAILED, GONE, WAITING, WORKING } from "../vocabulary/states.js";
import { flat } from "../vocabulary/words.js";
import { fieldList, schemaAt } from "./bodies/fields.js";
import { dotted, ruled } from "./decisions.js";
import type { ApiObject, Place } from "./findings.js";

const STATUS = /^(provisioning|lifecycle)?(status|state)$|^phase$/;
const HOLDERS: Place[] = [[], ["properties"], ["status"]];

/** The fields of these names that only the server sets. What a user may set to `provisioning` is a label, and nothing to wait for. */
function serverFields(object: Schema | undefined, requests: Schema[], names: RegExp) {
  const isOutput = (at: Place, request: Schema) =>
    schemaAt(request, at.slice(0, 1))?.readOnly || (schemaAt(request, at)?.readOnly ?? true);
  const found: { at: Place; name: string; schema: Schema }[] = [];
  for (const outer of HOLDERS) {
    for (const { name, schema } of fieldList(schemaAt(object, outer))) {
      if (names.test(flat(name))) found.push({ at: [...outer, name], name: flat(name), schema });
    }
  }
  return found.filter(({ at, schema }) => schema.readOnly || requests.every((request) => isOutput(at, request)));
}

function valuesLike(schema: Schema, pattern: RegExp): string[] {
  return (schema.enum ?? []).map(String).filter((value) => pattern.test(flat(value)));
}

type Status = NonNullable<ApiObject["status"]>;
type SoftDelete = NonNullable<ApiObject["softDelete"]>;
type ServerField = ReturnType<typeof serverFields>[number];

/** The field that shows whether the object is still being worked on. */
export function statusOf(
  object: Schema | undefined,
  requests: Schema[],
  accepted: boolean,
): Inference<Status> | undefined {
  for (const field of serverFields(object, requests, STATUS)) {
    const found = provisioningState(field) ?? statusValues(field, accepted);
    if (found) return found;
  }
  return undefined;
}

/** One family of APIs gives every object this field, and often leaves its values unlisted. */
function provisioningState({ at, name, schema }: ServerField): Inference<Status> | undefined {
  if (name !== "provisioningstate" || schema.enum) return undefined;
  const pending = ["Accepted", "Creating", "Provisioning", "Updating", "Deleting"];
  return {
    rule: "provisioning-state",
    value: { at, pending, failed: ["Failed", "Canceled"] },
    confidence: "guess",
    evidence: `a field called "${at.at(-1)}" usually takes these values, though the spec lists none`,
    pointer: schema.pointer,
  };
}

function statusValues({ at, schema }: ServerField, accepted: boolean): Inference<Status> | undefined {
  const working = valuesLike(schema, WORKING);
  const isSlow = accepted || working.some((value) => flat(value) !== "deleting");
  const pending = isSlow ? [...working, ...valuesLike(schema, WAITING)] : [];
  if (pending.length === 0) return undefined;
  return {
    rule: "status-values",
    value: { at, pending, failed: valuesLike(schema, FAILED) },
    confidence: "likely",
    evidence: `only the server sets "${at.join(".")}", and "${pending[0]}" is one of its values`,
    pointer: schema.pointer,
  };
}

/** The field that marks an object as deleted while it can still be read. */
export function softDeleteOf(object: Schema | undefined, requests: Schema[]): Inference<SoftDelete> | undefined {
  const mark = ({ at, schema }: ServerField, values: string[], confidence: Confidence, sign: string) => ({
    rule: "soft-delete",
    value: { at, values },
    confidence,
    evidence: `only the server sets "${at.join(".")}", and ${sign}`,
    pointer: schema.pointer,
  });
  const fields = serverFields(object, requests, /status|state|phase|deleted/);
  for (const field of fields) {
    const { name, schema } = field;
    const values = STATUS.test(name) ? valuesLike(schema, GONE) : [];
    if (values.length > 0) return mark(field, values, "likely", `"${values[0]}" is one of its values`);
    if (/^(is)?deleted$/.test(name) && schema.type === "boolean")
      return mark(field, ["true"], "guess", "it is a flag that is named for deletion");
  }
  // A time that cannot be null is filled with a zero date while the object lives.
  const time = fields.find(({ name, schema }) => /^deleted(at|on|time)$/.test(name) && schema.nullable);
  return time && mark(time, [], "guess", "it is named as a time of deletion and may be null");
}

/** The decisions behind an object's `status` and `softDelete`. */
export function statusDecisions(status?: Inference<Status>, softDelete?: Inference<SoftDelete>): Decision[] {
  const decide = (setting: string, found: Inference | undefined, value: unknown) =>
    ruled(setting, found && { ...found, value });
  const { at = [], pending, failed = [] } = status?.value ?? {};
  const values = softDelete?.value.values ?? [];
  return [
    ...decide("status", status, { field: dotted(at), pending, ...(failed.length > 0 && { failed }) }),
    ...decide("gone.field", softDelete, dotted(softDelete?.value.at ?? [])),
    ...decide("gone.values", values.length > 0 ? softDelete : undefined, values),
  ];
}
