import type { ResourceSettings, StepSettings } from "../config/config-schema.js";
import { suggest } from "../config/nearest.js";
import { fail, type Origin, within } from "../config/problems.js";
import type { ApiObject, Job, Status, Step } from "../discover/findings.js";
import { whyActs } from "../discover/hazards/acting.js";
import type { Spec } from "../load/spec.js";
import { shapeOf } from "../shared/path-shape.js";
import { fieldUpdateSettings } from "./field-updates.js";
import type { Layer } from "./layers.js";
import { findOperation, schemasOf } from "./operations.js";
import { findField, propertiesOf, toPlace } from "./places.js";

/** Lays the settings for jobs, masks, lists, status, soft deletion and destroy over an object. */
export function withBehaviour(spec: Spec, found: ApiObject, { settings, origin }: Layer): ApiObject {
  if (Object.keys(settings).length === 0) return found;
  const [first, ...others] = found.creates;
  const create = (step: Step, index: number) =>
    withStepSettings(spec, found, step, settings.create?.[index], within(origin, "create", index));
  const object: ApiObject = { ...found, creates: [create(first, 0), ...others.map((step, i) => create(step, i + 1))] };
  for (const key of ["read", "update", "delete"] as const) {
    const step = found[key];
    if (step) object[key] = withStepSettings(spec, found, step, settings[key] || undefined, within(origin, key));
  }
  object.fieldUpdates = found.fieldUpdates.map((step) => {
    const { id } = step.operation;
    return withStepSettings(spec, found, step, fieldUpdateSettings(settings, id), within(origin, "field_updates", id));
  });
  if (settings.list !== undefined)
    object.lists = [settings.list || []].flat().map((id) => findOperation(spec, id, within(origin, "list")));

  const { status, gone } = settings;
  if (status === false) delete object.status;
  if (status) object.status = statusOf(found, status, within(origin, "status"));
  if (gone?.field === "") delete object.softDelete;
  else if (gone?.field !== undefined)
    object.softDelete = { at: placeIn(found, gone.field, within(origin, "gone")), values: gone.values ?? [] };
  else if (gone?.values) {
    if (!found.softDelete)
      fail(origin, ["gone", "values"], 'needs "field" beside it: the field that takes these values.');
    object.softDelete = { ...found.softDelete, values: gone.values };
  }

  checkDestroy(found, settings, origin);
  // Whoever asks to keep an object must not lose it on the day that the spec gains a delete.
  if (settings.on_destroy) delete object.delete;
  return object;
}

function placeIn({ read, creates }: ApiObject, field: string, origin: Origin): Status["at"] {
  const returned = read?.response ? [read.response.schema] : schemasOf(creates);
  return read?.response?.beside?.has(field) ? [field] : findField(returned, field, within(origin, "field"));
}

function statusOf(
  object: ApiObject,
  status: Exclude<StepSettings["status"], false | undefined>,
  origin: Origin,
): Status {
  return { at: placeIn(object, status.field, origin), pending: status.pending, failed: status.failed ?? [] };
}

function checkDestroy(object: ApiObject, settings: ResourceSettings, origin: Origin): void {
  if (settings.on_destroy && settings.delete) {
    fail(
      origin,
      ["on_destroy"],
      'says what a destroy does instead of deleting, so it cannot be set together with "delete".',
    );
  }
  if (settings.on_destroy === "reset" && !canReset(object)) {
    fail(origin, ["on_destroy"], "reset needs an operation that updates the object, and it has none.");
  }
}

export function canReset(object: ApiObject): boolean {
  return object.update !== undefined || object.fieldUpdates.length > 0 || object.kind === "singleton";
}

/** The step with the mask and the waits that its settings state. */
export function withStepSettings(
  spec: Spec,
  object: ApiObject,
  found: Step,
  settings: StepSettings | undefined,
  origin: Origin,
): Step {
  if (settings?.mask === undefined && settings?.job === undefined && settings?.status === undefined) return found;
  const step = { ...found };
  if (settings.status !== undefined)
    step.status = settings.status && statusOf(object, settings.status, within(origin, "status"));
  if (settings.mask === false) delete step.mask;
  else if (settings.mask !== undefined) step.mask = maskOf(found, settings.mask, within(origin, "mask"));
  if (settings.job === false) delete step.job;
  else if (settings.job) step.job = jobOf(spec, settings.job, within(origin, "job"));
  return step;
}

function maskOf({ operation, request }: Step, mask: string, origin: Origin): NonNullable<Step["mask"]> {
  const [, place, name] = /^(query|body):\s*(.+)$/.exec(mask) ?? [];
  if (name) return { in: place === "body" ? "body" : "query", name };
  const inQuery = operation.parameters.filter((one) => one.in === "query").map((one) => one.name);
  const inBody = [...propertiesOf(request ? [request.content.schema] : []).keys()];
  if (inQuery.includes(mask)) return { in: "query", name: mask };
  if (inBody.includes(mask)) return { in: "body", name: mask };
  return fail(
    origin,
    [],
    `${operation.id} has no query parameter or body property "${mask}".${suggest(mask, [...inQuery, ...inBody])} ` +
      `If the spec omits it, write query:${mask} or body:${mask}.`,
  );
}

function jobOf(spec: Spec, job: Exclude<StepSettings["job"], false | undefined>, origin: Origin): Job {
  // A bare path need not be in the spec: it may be no more than the job's own link.
  const stated = /^[A-Z]+ /.test(job.poll) ? findOperation(spec, job.poll, within(origin, "poll")) : undefined;
  if (stated && stated.method !== "GET") fail(origin, ["poll"], "must be a GET.");
  const operation =
    stated ?? spec.operations.find((one) => one.method === "GET" && shapeOf(one.path) === shapeOf(job.poll));
  const acts = operation && whyActs(spec, operation);
  if (acts) fail(origin, ["poll"], `${acts} Name an operation that only reads the job.`);
  return {
    at: toPlace(job.at ?? ""),
    path: stated?.path ?? job.poll,
    ...(operation && { operation }),
    unwrap: toPlace(job.unwrap ?? ""),
    status: toPlace(job.status),
    done: job.done,
    failed: job.failed ?? [],
    ...(job.error !== undefined && { error: toPlace(job.error) }),
    ...(job.result !== undefined && { result: toPlace(job.result) }),
  };
}
