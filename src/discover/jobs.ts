import type { Operation, Schema, Spec } from "../load/spec.js";
import type { Inference } from "../shared/decision.js";
import { memoize } from "../shared/memoize.js";
import { JOB_DONE, JOB_FAILED } from "../vocabulary/states.js";
import { flat, singular, words } from "../vocabulary/words.js";
import { objectIn, type Placed, soleObjectIn } from "./bodies/envelopes.js";
import {
  answersWith,
  areAlike,
  fieldList,
  fieldNamed,
  fieldsOf,
  isScalar,
  responseOf,
  schemaAt,
  sharedFields,
} from "./bodies/fields.js";
import type { Job, Step } from "./findings.js";
import { whyActs } from "./hazards/acting.js";
import { isGeneric, keyCandidates, Match } from "./keys/keys.js";
import { pathSlots } from "./keys/slots.js";
import { endsInParameter, isFixed, isVersion, nounOf, routesOf, segmentsOf, startsWith } from "./routes.js";
import { sharesServer } from "./servers.js";

const JOB_NOUNS = ["operation", "action", "job", "task"];

type Progress = Pick<Job, "status" | "done" | "failed" | "error" | "result">;

const isJobNoun = memoize((name) => JOB_NOUNS.includes(singular(words(name).at(-1) ?? "")));

/** The job that a write answers with, if the spec has a call to poll it. `read` reads the object, which is no job. */
export function jobOf(
  spec: Spec,
  write: Pick<Step, "operation" | "bindings">,
  read?: Operation,
): Inference<Job> | undefined {
  const root = responseOf(write.operation);
  if (!root) return undefined;
  const placesIn = (outer: Placed): Placed[] => [
    ...fieldList(outer.schema)
      .filter(({ name }) => isJobNoun(name))
      .map(({ name, schema }) => ({ place: [...outer.place, name], schema: schema.items ?? schema })),
    outer,
  ];
  const opened = soleObjectIn(root);
  const enveloped = opened ? placesIn(opened).slice(0, -1) : [];
  for (const { place, schema } of [...placesIn({ place: [], schema: root }), ...enveloped]) {
    const progress = progressOf(schema);
    if (!progress) continue;
    const nouns = new Set([
      ...JOB_NOUNS,
      ...(schema.name && isJobNoun(schema.name) ? [schema.name] : []),
      ...place.filter(isJobNoun),
    ]);
    const polls = [...nouns]
      .flatMap((noun) => routesOf(spec).named(noun))
      .filter((route) => endsInParameter(route.segments))
      .flatMap((route) => route.methods.get("GET") ?? [])
      .filter((poll) => !whyActs(spec, poll))
      .sort(
        (a, b) =>
          // A job is known to the server that started it.
          Number(sharesServer(b, write.operation)) - Number(sharesServer(a, write.operation)) ||
          sharedScope(b, write.operation) - sharedScope(a, write.operation) ||
          segmentsOf(a).length - segmentsOf(b).length,
      );
    if (read && polls.includes(read) && areAlike(schema, objectIn(read)?.schema)) continue;
    for (const operation of polls) {
      const polled = objectIn(operation, schema);
      if (!polled || !areAlike(schema, polled.schema)) continue;
      const job = { at: place, operation, unwrap: polled.place, ...progress };
      const found = jobNamedByPath(schema, job, operation) ?? polledJob(schema, job, write);
      if (found) return found;
    }
    const found = jobNamedByPath(schema, { at: place, unwrap: [], ...progress }, write.operation);
    if (found) return found;
  }
  return undefined;
}

/**
 * The length of the scope that a poll lies in, if the write lies in it too. A job that was started in a zone is
 * known to that zone's path, and often to no other.
 */
function sharedScope(poll: Operation, write: Operation): number {
  const [scope, written] = [segmentsOf(poll).slice(0, -2), segmentsOf(write)];
  // The object and its collection are no scope: what lies below an object goes with it.
  const next = written[scope.length];
  const isAbove = next !== undefined && isFixed(next) && !isJobNoun(next.shape) && startsWith(written, scope);
  return isAbove && !poll.deprecated ? scope.length : 0;
}

/** Whether a create's answer may be about its work and not about the object, so that its `id` may be the work's. */
export function seemsJob(create: Operation, answer: Placed | undefined, sent?: Schema, shown?: Schema): boolean {
  if (!answer || areAlike(answer.schema, shown)) return false;
  if (answer.place.some(isJobNoun) && !isJobNoun(nounOf(segmentsOf(create)))) return true;
  const own = sharedFields(answer.schema, sent);
  const isAccepted = answersWith(create, "202");
  const hasStatus = ["status", "state", "done"].some((name) => fieldNamed(answer.schema, name));
  // A job may well have a name, as the object has.
  return isAccepted ? own.length < Math.min(2, fieldsOf(sent).size || 1) : own.length === 0 && hasStatus;
}

function progressOf(job: Schema): Progress | undefined {
  const error = fieldNamed(job, "error");
  const result = ["response", "result"].find((name) => fieldsOf(job).get(name)?.type === "object");
  const outcome = { ...(error && { error: [error] }), ...(result && { result: [result] }) };
  if (fieldsOf(job).get("done")?.type === "boolean")
    return { status: ["done"], done: ["true"], failed: [], ...outcome };
  const status = fieldNamed(job, "status") ?? fieldNamed(job, "state");
  if (!status) return undefined;
  const values = (schemaAt(job, [status])?.enum ?? []).map(String);
  const done = values.filter((value) => JOB_DONE.test(flat(value)));
  const failed = values.filter((value) => JOB_FAILED.test(flat(value)));
  return done.length > 0 ? { status: [status], done, failed, ...outcome } : undefined;
}

function polledJob(
  schema: Schema,
  job: Omit<Job, "path"> & { operation: Operation },
  write: Pick<Step, "operation" | "bindings">,
): Inference<Job> | undefined {
  const path = pollPath(job.operation, schema, write);
  if (!path) return undefined;
  return {
    rule: "polled-job",
    value: { ...job, path },
    confidence: "likely",
    evidence: `${write.operation.id} returns a job that ${job.operation.id} reads, and whose "${job.status.join(".")}" tells when it is done`,
    pointer: schema.pointer,
  };
}

/** In one family of APIs a job's name is its own path, so a poll needs no more than the prefix of the call `near`. */
function jobNamedByPath(schema: Schema, job: Omit<Job, "path">, near: Operation): Inference<Job> | undefined {
  const fields = fieldsOf(schema);
  if (fields.has("id") || !["done", "name", "response"].every((name) => fields.has(name))) return undefined;
  return {
    rule: "job-named-by-path",
    value: { ...job, path: ownPath(near) },
    confidence: job.operation ? "likely" : "guess",
    evidence:
      'the response has "name", "done" and "response" and no "id", like a long-running operation whose name is its path',
    pointer: schema.pointer,
  };
}

function ownPath(operation: Operation): string {
  const segments = segmentsOf(operation);
  const prefix = segments.slice(0, segments.findLastIndex(({ shape }) => isVersion(shape)) + 1);
  return `${prefix.map(({ shape }) => `/${shape}`).join("")}/{+name}`;
}

/** The poll's path, with each parameter named after the job's property or the identifier that fills it. */
function pollPath(poll: Operation, job: Schema, write: Pick<Step, "operation" | "bindings">): string | undefined {
  const own = segmentsOf(poll).at(-1)?.parameters[0];
  const names = new Map<string, string>();
  for (const slot of pathSlots([poll, write.operation])) {
    const parameter = slot.uses.get(poll);
    if (parameter === undefined) continue;
    if (parameter === own) {
      const [key] = keyCandidates({ ...slot, noun: nounOf(segmentsOf(poll)) }, job);
      if (key?.place.length !== 1 || key.score < Match.usual) return undefined;
      names.set(parameter, key.place.join());
    } else {
      const scope = write.bindings.get(slot.uses.get(write.operation) ?? "") ?? scopeIn(job, parameter);
      // It would be the job's own id too.
      if (!scope || (scope === "id" && fieldsOf(job).has("id"))) return undefined;
      names.set(parameter, scope);
    }
  }
  return poll.path.replace(/\{([^}]*)\}/g, (_, parameter: string) => `{${names.get(parameter)}}`);
}

/** The property in which a job says where it runs, such as its zone. */
function scopeIn(job: Schema, parameter: string): string | undefined {
  const name = isGeneric(parameter) ? undefined : fieldNamed(job, parameter);
  const schema = fieldsOf(job).get(name ?? "");
  return schema && isScalar(schema) ? name : undefined;
}
