import { z } from "zod";
import { duration, flag, names, operation, setting, statuses } from "./setting.js";

export const jobSchema = z.strictObject({
  at: setting(
    z.string().optional(),
    "The path to the job in the response that starts it. By default, the job is the whole response.",
    "operation",
  ),
  poll: setting(
    z.string(),
    "The URL path or the GET operation that reads the job. `{name}` stands for the job's property of that name.",
    "/jobs/{id}",
  ),
  unwrap: setting(z.string().optional(), "The path to the job in the response to a poll.", "job"),
  status: setting(z.string(), "The path to the status in the job.", "state"),
  done: setting(names, "The statuses that mean that the job has succeeded.", ["succeeded"]),
  failed: setting(names.optional(), "The statuses that mean that the job has failed.", ["failed", "cancelled"]),
  error: setting(z.string().optional(), "The path to the error in a job that has failed.", "error.message"),
  result: setting(z.string().optional(), "The path to the finished object in the job.", "response"),
});

export const status = z.union([
  z.strictObject({
    field: setting(z.string(), "The path to the property that holds the object's status.", "state"),
    pending: setting(names, "The provider keeps waiting while the status is one of these.", ["creating", "updating"]),
    failed: setting(names.optional(), "The apply fails if the status is one of these.", ["error"]),
  }),
  z.literal(false),
]);

/** What any call may wait for, and when it is repeated. */
const waits = {
  job: setting(
    z.union([jobSchema, z.literal(false)]),
    "The asynchronous job that this operation starts, which the provider polls until it ends. `false` says that there is none.",
    { poll: "/jobs/{id}", status: "state", done: ["succeeded"] },
  ),
  status: setting(
    status,
    "The status to wait for after this operation, in place of the resource's `status`. With `false`, the provider does not wait.",
    { field: "disk_state", pending: ["growing"] },
  ),
  timeout: setting(duration, "How long this one operation of an update may take, with its retries and waits.", "45m"),
  retry_statuses: setting(statuses, "More HTTP status codes after which the provider retries this operation.", [409]),
};

export const listCall = z
  .strictObject(waits)
  .partial()
  .extend({
    operation: setting(
      operation,
      "The operation, written as its method and its path in the spec.",
      "POST /servers/{id}/attach_network",
    ),
  });

export const stepSchema = z
  .strictObject({
    operation: setting(
      operation,
      "The operation, written as its method and its path in the spec.",
      "PUT /widgets/{id}",
    ),
    wrap: setting(
      z.string(),
      'The path to the object in the request body, for an API that wants an envelope such as `{"widget": {…}}`. A `-` in the path stands for an array of one element.',
      "widget",
    ),
    unwrap: setting(
      z.string(),
      'The path to the object, or to the list, in the response body, for an API that returns an envelope such as `{"data": {…}}`.',
      "data",
    ),
    match: setting(
      names,
      "For a read that returns a list: the properties by which the provider finds this object in it.",
      ["name", "type"],
    ),
    parameters: setting(
      z.record(z.string(), z.string()),
      "Which property of the object fills each parameter of the operation, by the parameter's name.",
      { hostname: "source" },
    ),
    query: setting(
      z.record(z.string(), z.string()),
      "Query parameters that the provider always sends with this operation.",
      { force: "true" },
    ),
    headers: setting(z.record(z.string(), z.string()), "Headers that the provider always sends with this operation.", {
      Prefer: "return=representation",
    }),
    constants: setting(
      z.record(z.string(), z.json()),
      "Properties that the provider always sends with this operation. They go in the object, inside any envelope.",
      { changetype: "REPLACE" },
    ),
    mask: setting(
      z.union([z.string(), z.literal(false)]),
      "The parameter in which an update lists the properties that it changes: `query:NAME`, `body:NAME` or just its name. `false` says that there is none.",
      "query:updateMask",
    ),
    sends: setting(
      z.enum(["whole", "overwrite", "merge_patch", "json_patch"]),
      "What an update sends. `whole` is the whole object. `overwrite` is that too, for an API that clears whatever is left out. `merge_patch` and `json_patch` are only the changes.",
      "merge_patch",
    ),
    ...waits,
    key_at: setting(
      z.union([z.string(), z.literal(false)]),
      "The path to the new object's key in the response to a create. With `false`, the provider searches the response for it, and confirms it with a read.",
      "receipt.id",
    ),
    allow_unkeyed: setting(
      flag,
      "Allows an update or a delete whose request does not contain the object's key. tfsmith refuses those by default, since they could affect other objects.",
      true,
    ),
  })
  .partial();

/** A step is written as its operation alone, or in full. */
export const stepSetting = z.union([operation.transform((id): StepSettings => ({ operation: id })), stepSchema]);
export const optionalStep = z.union([stepSetting, z.literal(false)]);

/** By operation. With false at `OTHERS`, there are none but those that are named. */
export type FieldUpdates = Record<string, StepSettings | false>;
export const OTHERS = "*";

/** What `field_updates` holds when it is written as a list of steps. */
export function onlyFieldUpdates(steps: readonly StepSettings[]): FieldUpdates {
  return { ...Object.fromEntries(steps.map(({ operation, ...rest }) => [operation, rest])), [OTHERS]: false };
}

export const fieldUpdates = z.union([
  z
    .array(stepSetting.refine((one) => one.operation !== undefined, 'needs an "operation".'))
    .transform(onlyFieldUpdates),
  z.record(z.string(), z.union([stepSchema, flag.transform((isUsed): StepSettings | false => isUsed && {})])),
]);

export type StepSettings = z.output<typeof stepSchema>;
