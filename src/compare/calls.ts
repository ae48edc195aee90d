// How a resource or a data source talks to the API: its calls, their envelopes, and what it waits for.

import { placeholdersIn } from "../model/provider/links.js";
import type { Attribute, Call, DeclaredDataSource, DeclaredResource, Lookup, Param } from "../model/provider-model.js";
import { jsonText } from "../model/schemas/scalars.js";
import { descend, listCallsOf } from "../model/tree.js";
import { type Aspect, behaves, breaking, type Difference, dotted, inAspects, quoted } from "./difference.js";
import type { Pair } from "./pairs.js";

type Role = "create" | "read" | "update" | "delete" | "list";

const DONE: Record<Role, string> = {
  create: "created",
  read: "read",
  update: "updated",
  delete: "deleted",
  list: "listed",
};

const BODIES = {
  JSONBody: "JSON",
  FormBody: "a form",
  MergePatch: "a merge patch",
  JSONPatch: "a JSON Patch",
  Multipart: "a multipart form",
  FileBody: "one file",
};
const PAGES = {
  Page: "by page number",
  Offset: "by offset",
  Cursor: "by cursor",
  NextLink: "by link",
  Single: "in one request",
};

const named = (param: Param | undefined) => param && `the ${param.in.toLowerCase()}'s \`${param.name}\``;
const listed = (parts: (string | false | undefined)[]) => parts.filter(Boolean).join(", ");
const labelled = (label: string, text: string | number | undefined) => (text ? `${label} ${text}` : undefined);

const STYLES = {
  Label: "in the label style",
  Matrix: "in the matrix style",
  Deep: "with brackets",
  Verbatim: "unescaped",
  AsJSON: "as JSON",
  Stringified: "with objects as JSON",
};

function manner({ envelope, inList, style, join, reserved }: Param): string {
  const parts = [
    labelled("inside", envelope && quoted([envelope])),
    inList && "in a list",
    style && STYLES[style],
    join && `joined by \`${join}\``,
    reserved && "with reserved characters",
  ];
  return parts.map((part) => (part ? ` ${part}` : "")).join("");
}

function sourceOf({ from, value = "", default: usual }: Param): string {
  const fallback = usual === undefined ? undefined : `as \`${jsonText(usual)}\``;
  if (from === undefined) return fallback ?? `as \`${value}\``;
  return `from \`${from}\`${fallback ? ` or else ${fallback}` : ""}`;
}

function parameters(params: readonly Param[]): string {
  return listed(params.map((param) => `${named(param)} ${sourceOf(param)}${manner(param)}`).sort());
}

function pagingOf({ paging }: Call): string | undefined {
  if (!paging) return undefined;
  const { by, param, inBody, envelope, within, fromZero, bareStart, sizeParam, size, next, total } = paging;
  const details = listed([
    param && quoted([param]),
    inBody && "in the body",
    labelled("inside", envelope && quoted([envelope])),
    within && `within ${named(within)}${manner(within)}`,
    fromZero && (bareStart ? "from 0 or 1" : "from 0"),
    sizeParam && `\`${sizeParam}\` ${size}`,
    labelled("next at", dotted(next)),
    labelled("total at", dotted(total)),
  ]);
  return `${PAGES[by]}${details && ` (${details})`}`;
}

function jobOf({ job }: Call): string | undefined {
  if (!job) return undefined;
  const details = listed([
    labelled("found at", dotted(job.at)),
    labelled("with", parameters(job.params)),
    labelled("polled at", dotted(job.unwrap)),
    `done when ${dotted(job.status)} is ${quoted(job.done)}`,
    labelled("failed when it is", quoted(job.failed)),
    labelled("error at", dotted(job.error)),
    labelled("result at", dotted(job.result)),
  ]);
  return `\`${job.poll}\` (${details})`;
}

const WAITS = {
  job: ["wait", "waits for the job", jobOf],
  status: ["wait", "waits on", ({ status }) => (status === false ? "no status" : statusOf({ status }))],
  retryStatuses: ["request", "tries again after the status", ({ retryStatuses }) => retryStatuses?.join(", ")],
  timeout: ["wait", "has the timeout", ({ timeout = 0 }) => timeout > 0 && `${timeout / 1000}s`],
} satisfies Record<string, Aspect<Call>>;

/** Every property of a call but its address has a row, so that a new one cannot go uncompared. */
const OF_CALL: Record<Exclude<keyof Call, "operation" | "method" | "path">, Aspect<Call>> = {
  params: ["request", "sends", ({ params }) => parameters(params)],
  body: ["request", "sends", ({ body }) => body && BODIES[body]],
  contentType: ["request", "has the content type", ({ contentType }) => contentType && quoted([contentType])],
  parts: [
    "request",
    "sends the parts",
    ({ parts = {} }) => listed(Object.entries(parts).map(([name, type]) => `\`${name}\` as \`${type}\``)),
  ],
  fields: [
    "request",
    "writes the fields",
    ({ fields = [] }) => listed(fields.map((field) => `\`${field.name}\`${manner(field) || " exploded"}`)),
  ],
  only: ["request", "carries only", ({ only }) => quoted(only?.toSorted())],
  places: [
    "request",
    "takes",
    ({ places = {} }) =>
      listed(Object.entries(places).map(([name, at]) => `\`${name}\` as ${dotted(at) || "its body"}`)),
  ],
  inQuery: [
    "request",
    "sends in its query",
    ({ inQuery = [] }) => listed(inQuery.map((field) => `\`${field.name}\`${manner(field)}`)),
  ],
  when: ["request", "is made only when its field is", ({ when }) => when?.toLowerCase()],
  overwrites: ["request", "overwrites the whole object", ({ overwrites }) => overwrites],
  ifMatch: ["request", "sends `If-Match`", ({ ifMatch }) => ifMatch],
  needsIfMatch: ["request", "sends `If-Match` even with a weak tag or none", ({ needsIfMatch }) => needsIfMatch],
  idempotencyKey: ["request", "is safe to repeat by", ({ idempotencyKey }) => named(idempotencyKey)],
  existed: ["request", "knows an existing object by the status", ({ existed }) => existed?.toString()],
  findsKey: [
    "request",
    "confirms the new object's key by a read",
    ({ findsKey }) => findsKey !== undefined || undefined,
  ],
  keyAt: ["request", "looks for the key first at", ({ keyAt }) => keyAt && dotted(keyAt)],
  mask: ["mask", "names the changed fields in", ({ mask }) => named(mask)],
  wrap: ["envelope", "wraps the request in", ({ wrap }) => dotted(wrap)],
  unwrap: ["envelope", "reads the response from", ({ unwrap }) => dotted(unwrap)],
  beside: ["envelope", "takes from beside the envelope", ({ beside }) => quoted(beside)],
  match: ["key", "picks the object out of a list by", ({ match }) => quoted(match)],
  exclusive: ["key", "finds the association in its parent's own fields", ({ exclusive }) => exclusive],
  paging: ["paging", "goes through the list", pagingOf],
  ...WAITS,
};

export function refusesDestroy({ delete: remove, onDestroy, kind }: DeclaredResource): boolean {
  return !remove && (onDestroy ? onDestroy === "Refuse" : kind !== "Singleton");
}

function destroyOf(resource: DeclaredResource): string {
  if (refusesDestroy(resource)) return "failing";
  return resource.onDestroy === "Reset" ? "resetting the object" : "leaving the object in place";
}

function statusOf({ status }: Pick<DeclaredResource, "status">): string | undefined {
  const failed = labelled("failed when it is", quoted(status?.failed));
  return (
    status && `${dotted(status.at)} (${listed([labelled("pending while it is", quoted(status.pending)), failed])})`
  );
}

function goneOf({ gone }: DeclaredResource): string | undefined {
  const field = gone?.at && `${dotted(gone.at)} being ${quoted(gone.values) || "set"}`;
  return listed([labelled("the status", gone?.statuses.join(", ")), field]);
}

function constantsOf(attributes: readonly Attribute[]): string {
  const constants = descend(attributes).filter(({ is }) => is.has("Constant"));
  return listed([...new Set(constants.map((one) => `${dotted(one.wire)} as \`${jsonText(one.default)}\``))].sort());
}

const durations = ({ timeouts }: DeclaredResource) =>
  listed(
    (["create", "read", "update", "delete", "lag"] as const).map((step) =>
      labelled(step, timeouts[step] && `${timeouts[step] / 1000}s`),
    ),
  );

const OF_RESOURCE: Aspect<DeclaredResource>[] = [
  ["kind", "is of the kind", ({ kind }) => quoted([kind.toLowerCase()])],
  ["wait", "waits on", statusOf],
  ["wait", "has the timeouts", durations],
  ["gone", "counts as gone with", goneOf],
  ["create", "refuses to create an object", ({ whyNoCreate }) => whyNoCreate !== undefined],
  ["create", "takes over an object that exists", ({ adoptExisting }) => adoptExisting],
  ["request", "sends the constants", ({ attributes }) => constantsOf(attributes)],
  ["request", "tries again after the status", ({ retryStatuses }) => retryStatuses.join(", ")],
  ["request", "writes one at a time for each", ({ mutex }) => mutex && quoted([mutex])],
];

/** `pairs` are those of their attributes, by which a renamed one is known in a call. */
export function callChanges(was: DeclaredResource, now: DeclaredResource, pairs: readonly Pair[]): Difference[] {
  const rename = renamer(pairs);
  const inRole = (role: Role, before: (Call | undefined)[], after: (Call | undefined)[]) =>
    roleChanges(
      role,
      before.flatMap((call) => (call ? rename(call) : [])),
      after.flatMap((call) => call ?? []),
    );
  // To gain or lose a delete, or to lose the read, is a change of the schema's own.
  return [
    ...(was.delete && now.delete ? deleteChanges(rename(was.delete), now.delete, was.create, now.create) : []),
    ...(was.delete || now.delete ? [] : inAspects([["destroy", "handles a destroy by", destroyOf]], was, now)),
    ...inRole("create", was.create, now.create),
    ...(now.read ? inRole("read", [was.read], [now.read]) : []),
    ...inRole("update", was.update, now.update),
    ...pairs.flatMap((pair) => listWaitChanges(pair, rename)),
    ...inRole("list", was.lists, now.lists),
    ...inAspects(OF_RESOURCE, was, now),
  ];
}

/** Which calls change a list is compared with its attribute. */
function listWaitChanges({ before, after }: Pair, rename: (call: Call) => Call): Difference[] {
  const released = listCallsOf(before?.attribute.listUpdate).map(rename);
  return listCallsOf(after?.attribute.listUpdate).flatMap((now) => {
    const was = released.find(({ operation }) => operation === now.operation) ?? now;
    return inAspects(Object.values(WAITS), was, now).map((one) => ({ ...one, part: `its update ${shown(now)}` }));
  });
}

/** For an action or an ephemeral resource, which is never read, updated or destroyed. */
export function operationCallChanges(was: DeclaredResource, now: DeclaredResource, pairs: readonly Pair[]) {
  const rename = renamer(pairs);
  return [
    ...(was.delete && now.delete ? deleteChanges(rename(was.delete), now.delete, was.create, now.create) : []),
    ...roleChanges("create", was.create.map(rename), now.create),
  ];
}

export function dataSourceCallChanges(was: DeclaredDataSource, now: DeclaredDataSource, pairs: readonly Pair[]) {
  // The parameter of an argument that came or went is no news beside that argument.
  const isKept = (name: string) => pairs.some(({ before, after }) => before && after?.path === name);
  const trimmed = (call: Call) => ({ ...call, params: call.params.filter(({ from }) => !from || isKept(from)) });
  return roleChanges("read", [trimmed(renamer(pairs)(was.read))], [trimmed(now.read)]);
}

/** How its lists are read is compared where they are the resource's own, so this is about which are called. */
export function lookupCallChanges(was: Lookup, now: Lookup): Difference[] {
  const callsOf = ({ lists, reads }: Lookup) => [...lists.map(({ list }) => list), ...reads];
  const filters = ({ lists }: Lookup) =>
    quoted([...new Set(lists.flatMap((one) => one.filters.map(({ name }) => name)))].sort());
  const isSame = String(callsOf(was).map(addressOf)) === String(callsOf(now).map(addressOf));
  const using: Aspect<Lookup> = ["lookup", "searches", (one) => listed(callsOf(one).map(shown))];
  return inAspects([...(isSame ? [] : [using]), ["lookup", "filters its search by", filters]], was, now);
}

/** Gives an older call today's names for its attributes. */
function renamer(pairs: readonly Pair[]): (call: Call) => Call {
  const names = new Map(pairs.flatMap(({ before, after }) => (before && after ? [[before.path, newName(after)]] : [])));
  const nameOf = (name: string) => names.get(name) ?? name;
  const filled = (path: string) => path.replace(/(?<=\{\+?)[^{}+]+(?=\})/g, nameOf);
  return (call) => ({
    ...call,
    path: filled(call.path),
    params: call.params.map((param) => ({ ...param, from: param.from && nameOf(param.from) })),
    only: call.only?.map(nameOf),
    match: call.match?.map(nameOf),
    job: call.job && { ...call.job, poll: filled(call.job.poll) },
  });
}

const newName = ({ attribute, path }: NonNullable<Pair["after"]>) => attribute.aliasOf ?? path;

/** The names of a path's parameters are no part of the URL. */
const segmentsOf = ({ path }: Call) => path.replace(/\{[^{}]*\}/g, "{}").split("/");
const addressOf = (call: Call) => `${call.method} ${segmentsOf(call).join("/")}`;
const shown = (call: Call) => quoted([call.operation]);

function roleChanges(role: Role, before: readonly Call[], after: readonly Call[]): Difference[] {
  const added = [...after];
  const gone: Call[] = [];
  const changes = before.flatMap((was) => {
    // Several operations may share an address, and differ in their keys alone.
    const same = added.findIndex(({ operation }) => operation === was.operation);
    const at = same < 0 ? added.findIndex((call) => addressOf(call) === addressOf(was)) : same;
    if (at < 0) gone.push(was);
    return at < 0 ? [] : added.splice(at, 1).flatMap((now) => withinCall(role, was, now));
  });
  const [was, now] = [gone[0], added[0]];
  if (was && now && gone.length + added.length === 2)
    return [behaves(role, moved(role, was, now)), ...withinCall(role, was, now), ...changes];
  return [
    ...gone.map((call) => behaves(role, `is no longer ${DONE[role]} by ${shown(call)}`)),
    ...added.map((call) => behaves(role, `is now ${DONE[role]} by ${shown(call)}`)),
    ...changes,
  ];
}

const moved = (role: Role, was: Call, now: Call) => `is now ${DONE[role]} by ${shown(now)}, instead of ${shown(was)}`;

const FILLED: Aspect<Call> = ["key", "fills its path with", ({ path }) => quoted(path.match(/(?<=\{)[^{}]+/g) ?? [])];

function withinCall(role: Role, was: Call, now: Call): Difference[] {
  const aspects = [...(addressOf(was) === addressOf(now) ? [FILLED] : []), ...Object.values(OF_CALL)];
  return inAspects(aspects, was, now).map((one) => ({ ...one, part: `its ${role} ${shown(now)}` }));
}

/** Another delete may destroy more, or something else. One that has only moved along with its create does neither. */
function deleteChanges(was: Call, now: Call, created: readonly Call[], creates: readonly Call[]): Difference[] {
  const within = withinCall("delete", was, now).map((one) => ({ ...one, kind: "delete" }));
  if (addressOf(was) === addressOf(now)) return within;
  const left = (ours: readonly Call[], theirs: readonly Call[]) =>
    ours.filter((one) => !theirs.some((other) => addressOf(other) === addressOf(one)));
  const hasMoved =
    was.method === now.method &&
    String(placeholdersIn(was.path)) === String(placeholdersIn(now.path)) &&
    left(created, creates).some((from) => left(creates, created).some((to) => movesAlike([from, to], [was, now])));
  const says = moved("delete", was, now);
  const remedy = "Before you destroy or replace one, check what the new call deletes.";
  return [hasMoved ? behaves("delete", says) : breaking("delete", says, remedy), ...within];
}

/** Whether the start of a delete's path has been replaced as that of its create's has, and the rest is the same. */
function movesAlike(creates: [Call, Call], deletes: [Call, Call]): boolean {
  const [from, to] = creates.map(segmentsOf) as [string[], string[]];
  const [was, now] = deletes.map(segmentsOf) as [string[], string[]];
  while (from.length > 1 && to.length > 1 && from.at(-1) === to.at(-1)) {
    from.pop();
    to.pop();
  }
  const startsAlike = from.every((segment, at) => segment === was[at]);
  return startsAlike && [...to, ...was.slice(from.length)].join("/") === now.join("/");
}
