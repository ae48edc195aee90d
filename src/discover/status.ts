import type { Schema } from "../load/spec.js";
import { FAILED, GONE, WAITING, WORKING } from "../vocabulary/states.js";
import { flat } from "../vocabulary/words.js";
import { fieldList, schemaAt } from "./bodies/fields.js";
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

/** The field that shows whether the object is still being worked on. */
export function statusOf(object: Schema | undefined, requests: Schema[], accepted: boolean): ApiObject["status"] {
  for (const { at, name, schema } of serverFields(object, requests, STATUS)) {
    if (name === "provisioningstate" && !schema.enum) {
      return {
        at,
        pending: ["Accepted", "Creating", "Provisioning", "Updating", "Deleting"],
        failed: ["Failed", "Canceled"],
      };
    }
    const working = valuesLike(schema, WORKING);
    const isSlow = accepted || working.some((value) => flat(value) !== "deleting");
    const pending = isSlow ? [...working, ...valuesLike(schema, WAITING)] : [];
    if (pending.length > 0) return { at, pending, failed: valuesLike(schema, FAILED) };
  }
  return undefined;
}

/** The field that marks an object as deleted while it can still be read. */
export function softDeleteOf(object: Schema | undefined, requests: Schema[]): ApiObject["softDelete"] {
  const fields = serverFields(object, requests, /status|state|phase|deleted/);
  for (const { at, name, schema } of fields) {
    const values = STATUS.test(name) ? valuesLike(schema, GONE) : [];
    if (values.length > 0) return { at, values };
    if (/^(is)?deleted$/.test(name) && schema.type === "boolean") return { at, values: ["true"] };
  }
  // A time that cannot be null is filled with a zero date while the object lives.
  const time = fields.find(({ name, schema }) => /^deleted(at|on|time)$/.test(name) && schema.nullable);
  return time && { at: time.at, values: [] };
}
