// The settings that give a resource the calls, key, envelopes and waits that it was released with.
import { onlyFieldUpdates, type ResourceSettings, type StepSettings } from "../config/config-schema.js";
import { requestOf, responseOf, schemaAt } from "../discover/bodies/fields.js";
import { dotted, jobSetting } from "../discover/decisions.js";
import { sharesServer } from "../discover/servers.js";
import { stepsOf } from "../discover/steps.js";
import type { Operation } from "../load/spec.js";
import { placeholdersIn } from "../model/provider/links.js";
import type { Call, DataSource, DeclaredDataSource, DeclaredResource, Resource } from "../model/provider-model.js";
import type { Correction } from "../shared/correction.js";
import { isStated, keepsOwn, type Since } from "./since.js";

type Role = "create" | "read" | "update" | "delete";

export interface Pair {
  since: Since;
  was: DeclaredResource;
  now: Resource;
  /** Today's operation for one that was released, whatever its parameters are now called. */
  operationFor(id: string): Operation | undefined;
  /** What the release does that is harmful. */
  corrections: readonly Correction[];
}

/** Whether a released call is harmful, or the release left an object behind that a delete now removes. */
function isCorrected({ corrections }: Pair, role: Correction["role"], operation: string | undefined): boolean {
  return corrections.some((one) =>
    one.role === "destroy" ? role === "delete" : one.role === role && one.operation === operation && !one.attribute,
  );
}

/** Only what differs from `now`. What follows from one of these may differ next, so the caller asks again. */
export function releasedCalls(pair: Pair): ResourceSettings {
  const { since, was, now } = pair;
  if (now.iam && !was.iam) return keepsOwn(since, "iam", false, true, true) ? { iam: false } : {};
  // The calls of an access policy are made up, and those of a set are its link's.
  if (was.iam || was.ownsLinks) return {};

  const settings: ResourceSettings = releasedNesting(since, was, now);
  const create = releasedCreates(pair);
  if (create) settings.create = create;
  for (const role of ["read", "update", "delete"] as const) {
    const step = releasedStep(pair, role);
    if (step !== undefined) settings[role] = step;
  }
  const fieldUpdates = releasedFieldUpdates(pair, settings.update === false);
  if (fieldUpdates) settings.field_updates = onlyFieldUpdates(fieldUpdates);
  if (keepsOwn(since, "kind", was.kind.toLowerCase(), now.kind.toLowerCase()))
    settings.kind = was.kind.toLowerCase() as ResourceSettings["kind"];
  const key = releasedKey(pair);
  if (key !== undefined) settings.key = key;
  const lists = releasedLists(pair);
  if (lists) settings.list = lists;
  if (was.read && now.read && keepsOwn(since, "status", statusOf(was), statusOf(now))) settings.status = statusOf(was);
  const isGoneStated = isStated(since, undefined, "gone.field", "gone.values");
  if (was.read && now.read && !isGoneStated && keepsOwn(since, "gone", goneOf(was), goneOf(now)))
    settings.gone = goneOf(was);
  return settings;
}

/** An object whose fields a rule would now lift out keeps them, whatever else has changed in the spec. */
export function releasedNesting(
  since: Since,
  was: DeclaredResource | DeclaredDataSource,
  now: Resource | DataSource,
): ResourceSettings {
  const lifted = now.decisions.find(
    ({ attribute, setting, by }) =>
      setting === "flatten" && by === "rule" && was.attributes.some(({ id }) => id === attribute),
  )?.attribute;
  return lifted !== undefined && keepsOwn(since, `fields.${lifted}.flatten`, false, true, true)
    ? { fields: { [lifted]: { flatten: false } } }
    : {};
}

function callOf({ read, update, delete: remove, operations }: DeclaredResource, role: Exclude<Role, "create">) {
  return { read, update: update.find(({ operation }) => operation === operations.update), delete: remove }[role];
}

/** A released call stays for as long as the spec has it. So does the lack of one, unless the spec has gained it. */
function releasedStep(pair: Pair, role: Exclude<Role, "create">): StepSettings | false | undefined {
  const { since } = pair;
  const [was, now] = [callOf(pair.was, role), callOf(pair.now, role)];
  if (isCorrected(pair, role, was?.operation)) return undefined;
  const operation = was && pair.operationFor(was.operation)?.id;
  if (was && now && operation === now.operation) return releasedDetails(pair, role, was, now);
  if (isStated(since, undefined, `${role}.allow_unkeyed`, ...(role === "update" ? ["immutable"] : [])))
    return undefined;
  if (operation) return keepsOwn(since, role, operation, now?.operation ?? false, true) ? { operation } : undefined;
  if (was || !now) return undefined;
  return keepsOwn({ ...since, isSame: since.isUnchanged(now.operation) }, role, false, now.operation)
    ? false
    : undefined;
}

function releasedCreates(pair: Pair): StepSettings[] | undefined {
  const steps = releasedSteps(pair, "create", "create", pair.was.create, pair.now.create);
  return steps?.length ? steps : undefined;
}

/** They are stated too where the main update is switched off, since that would take them along. */
function releasedFieldUpdates(pair: Pair, mustState: boolean): StepSettings[] | undefined {
  const ownOf = ({ update, operations }: DeclaredResource) =>
    update.filter(({ operation }) => operation !== operations.update);
  const [was, now] = [ownOf(pair.was), ownOf(pair.now)];
  const isSet = isStated(pair.since, undefined, "field_updates", "immutable");
  const steps = isSet ? undefined : releasedSteps(pair, "update", "field_updates", was, now);
  return steps ?? (mustState && now.length > 0 ? now.map(({ operation }) => ({ operation })) : undefined);
}

/** Of several like calls, the released ones and those that the spec or a setting brings, if that is not what was found. */
function releasedSteps(pair: Pair, role: Role, setting: string, was: Call[], now: Call[]): StepSettings[] | undefined {
  const { since, operationFor } = pair;
  const safe = was.filter(({ operation }) => role === "create" || !isCorrected(pair, role, operation));
  const old = safe.flatMap(({ operation }) => operationFor(operation)?.id ?? []);
  const found = now.map(({ operation }) => operation);
  const isNewField = (name: string) =>
    since.withNewSettings.has(rootOf(pair.now, name)?.id ?? "") || (!since.isSame && !rootOf(pair.was, name));
  const gained = now.filter(({ operation, only }) => !since.isUnchanged(operation) || only?.every(isNewField));
  const all = [...new Set([...old, ...gained.map(({ operation }) => operation)])];
  if (String(all.toSorted()) !== String(found.toSorted()))
    return keepsOwn(since, setting, all, found, true) ? all.map((operation) => ({ operation })) : undefined;
  const details = now.map((call) => {
    const before = was.find(({ operation }) => operationFor(operation)?.id === call.operation);
    return before && releasedDetails(pair, setting, before, call);
  });
  return details.some(Boolean) ? found.map((operation, at) => ({ operation, ...details[at] })) : undefined;
}

/** A list confirms that an object is gone, so one more is welcome, and none may be lost. */
function releasedLists(pair: Pair): string[] | undefined {
  const found = pair.now.lists.map(({ operation }) => operation);
  const old = pair.was.lists.map(({ operation }) => operation);
  const lost = old.filter((id) => !found.includes(id) && pair.since.isUnchanged(id) && !isCorrected(pair, "list", id));
  const all = [...lost, ...found];
  return keepsOwn(pair.since, "list", all, found, true) ? all : undefined;
}

export function releasedEnvelope(since: Since, { read: was }: DeclaredDataSource, now: DataSource): ResourceSettings {
  const { operation } = now.finding.read;
  const own = { ...since, isSame: since.isUnchanged(operation.id) };
  const isThere = was.unwrap.length > 0 && schemaAt(responseOf(operation), was.unwrap) !== undefined;
  const unwrap = dotted(was.unwrap);
  return keepsOwn(own, "read.unwrap", unwrap, dotted(now.read.unwrap), isThere) ? { read: { unwrap } } : {};
}

/** How one call is made and its answer read. That follows the spec where the operation has changed. */
function releasedDetails(pair: Pair, step: string, was: Call, now: Call): StepSettings | undefined {
  const since = { ...pair.since, isSame: pair.since.isUnchanged(now.operation) };
  const operation = pair.operationFor(now.operation);
  const [released, offered] = [detailsOf(was, pair.was), detailsOf(now, pair.now)];
  // An envelope that is still there is still the better guess.
  const isThere: Record<string, boolean> = {
    wrap: was.wrap.length > 0 && schemaAt(requestOf(operation)?.schema, was.wrap) !== undefined,
    unwrap: was.unwrap.length > 0 && schemaAt(responseOf(operation), was.unwrap) !== undefined,
  };
  // What a job's poll answers is no part of the operation that starts it.
  if ([was, now].some(({ job }) => job && !since.isUnchanged(`GET ${job.poll}`))) released.job = undefined;
  // A poll on another server than the write's would not find the job, or would find another.
  const isNear = ({ job }: Call) => job && sharesServer(pair.operationFor(`GET ${job.poll}`), operation);
  if (isNear(was) === false && isNear(now)) released.job = undefined;
  const kept = Object.entries(released).filter(([name, value]) => {
    const other = offered[name as keyof StepSettings];
    return (
      value !== undefined && other !== undefined && keepsOwn(since, `${step}.${name}`, value, other, isThere[name])
    );
  });
  return kept.length > 0 ? Object.fromEntries(kept) : undefined;
}

const SENDS = {
  JSONBody: "whole",
  FormBody: "whole",
  Multipart: "whole",
  FileBody: "whole",
  MergePatch: "merge_patch",
  JSONPatch: "json_patch",
} as const;

function detailsOf({ body, wrap, unwrap, match, mask, overwrites, job }: Call, of: DeclaredResource): StepSettings {
  return {
    wrap: body && dotted(wrap),
    unwrap: dotted(unwrap),
    match: match?.map((name) => dotted(rootOf(of, name)?.readAs ?? rootOf(of, name)?.wire ?? []) || name),
    mask: mask ? `${mask.in.toLowerCase()}:${mask.name}` : false,
    sends: overwrites ? "overwrite" : body && SENDS[body],
    job: job ? jobSetting({ ...job, path: job.poll }) : false,
  };
}

const rootOf = ({ attributes }: DeclaredResource, name?: string) => attributes.find((one) => one.name === name);

/** The field that fills the last parameter of the object's own path, and the call that has that path. */
export function keyOf(resource: DeclaredResource) {
  const { read, update, delete: remove, keys, kind } = resource;
  const last = (call: Call | undefined) => placeholdersIn(call?.path ?? "").at(-1);
  const call = [read, remove, ...update].find((one) => !one?.match && last(one) === keys.at(-1));
  const key = call && kind === "Owned" ? rootOf(resource, last(call)) : undefined;
  return { operation: call?.operation, place: key?.wire.length ? key.wire : undefined };
}

function releasedKey({ since, was, now }: Pair): string | undefined {
  const [released, found] = [keyOf(was), keyOf(now)];
  const { place } = released;
  if (!place || released.operation !== found.operation) return undefined;
  const [field, offered] = [dotted(place), found.place ? dotted(found.place) : null];
  const schemas = stepsOf(now.finding).flatMap(({ request, response }) => [request?.schema, response?.schema]);
  const isThere = schemas.some((schema) => schemaAt(schema, place));
  return isThere && keepsOwn(since, "key", field, offered, true) ? field : undefined;
}

function statusOf({ status }: DeclaredResource): NonNullable<ResourceSettings["status"]> {
  return status ? { field: dotted(status.at), pending: status.pending, failed: status.failed } : false;
}

function goneOf({ gone }: DeclaredResource): NonNullable<ResourceSettings["gone"]> {
  return gone?.at ? { field: dotted(gone.at), values: gone.values } : { field: "" };
}
