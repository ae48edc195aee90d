import type { Call, CallJob, CallPaging, Lookup, Param } from "../../model/provider-model.js";
import { jsonText } from "../../model/schemas/scalars.js";
import { placeText } from "../../model/spelling.js";
import { goString } from "../escape.js";
import { place } from "./attributes.js";
import { block, constant, duration, flag, type GoField, inline, integers, lines, strings, text } from "./literal.js";

/** A literal that is longer than this is written with one field a line. */
const LONGEST_INLINE = 110;

function fitted(type: string, fields: GoField[]): string {
  const line = inline(type, fields);
  return line.length <= LONGEST_INLINE && !line.includes("\n") ? line : block(type, fields);
}

function slice(type: string, elements: string[]): string | undefined {
  return elements.length === 1 ? `${type}{${elements[0]}}` : lines(type, elements);
}

export function callsLiteral(calls: readonly Call[], literal = callLiteral): string | undefined {
  return slice(
    "[]api.Call",
    calls.map((call) => literal("", call)),
  );
}

export const callLiteral = (type: string, call: Call): string => fitted(type, fieldsOf(call));

/** A hook names a call of an update by its operation, which may say more than its address does. */
export function updateLiteral(type: string, call: Call): string {
  const [named, addressed] = [call.operation, `${call.method} ${call.path}`].map((id) =>
    id.replace(/\{[^{}]*\}/g, "{}"),
  );
  return fitted(type, [["Operation", named === addressed ? undefined : text(call.operation)], ...fieldsOf(call)]);
}

function fieldsOf(call: Call): GoField[] {
  return [
    ["Method", text(call.method)],
    ["Path", text(call.path)],
    ["Params", paramsLiteral(call.params)],
    ["Body", constant(call.body)],
    ["ContentType", text(call.contentType)],
    ["Parts", call.parts && partsLiteral(call.parts)],
    ["Fields", paramsLiteral(call.fields ?? [])],
    ["Only", strings(call.only)],
    ["Places", call.places && partsLiteral(placeTexts(call.places))],
    ["InQuery", paramsLiteral(call.inQuery ?? [])],
    ["When", constant(call.when && `When${call.when}`)],
    ["Wrap", place(call.wrap)],
    ["Mask", call.mask && paramLiteral("&api.Param", call.mask)],
    ["Overwrites", flag(call.overwrites)],
    ["Unwrap", place(call.unwrap)],
    ["Beside", strings(call.beside)],
    ["Match", strings(call.match)],
    ["Exclusive", flag(call.exclusive)],
    ["Paging", call.paging && pagingLiteral(call.paging)],
    ["Job", call.job && jobLiteral(call.job)],
    ["Status", statusLiteral(call.status)],
    ["RetryStatuses", integers(call.retryStatuses ?? [])],
    ["Timeout", duration(call.timeout)],
    ["IfMatch", flag(call.ifMatch)],
    ["NeedsIfMatch", flag(call.needsIfMatch)],
    ["IdempotencyKey", call.idempotencyKey && paramLiteral("&api.Param", call.idempotencyKey)],
    ["Existed", call.existed ? String(call.existed) : undefined],
    ["FindsKey", text(call.findsKey)],
    ["KeyAt", call.keyAt && place(call.keyAt)],
  ];
}

export function statusLiteral(status: Call["status"]): string | undefined {
  if (status === undefined) return undefined;
  const { at = [], pending = [], failed = [] } = status || {};
  return inline("&api.Status", [
    ["At", place(at)],
    ["Pending", strings(pending)],
    ["Failed", strings(failed)],
  ]);
}

export function lookupLiteral({ key, by, within, lists, reads }: Lookup): string {
  const searches = lists.map(({ list, filters }) =>
    fitted("", [
      ["List", callLiteral("api.Call", list)],
      ["Filters", paramsLiteral(filters)],
    ]),
  );
  return block("&api.Lookup", [
    ["Key", text(key)],
    ["By", strings(by)],
    ["Within", strings(within)],
    ["Lists", slice("[]api.Search", searches)],
    ["Reads", callsLiteral(reads)],
  ]);
}

const placeTexts = (places: NonNullable<Call["places"]>) =>
  Object.fromEntries(Object.entries(places).map(([name, at]) => [name, placeText(at)]));

function partsLiteral(parts: Record<string, string>): string {
  return inline(
    "map[string]string",
    Object.entries(parts).map(([name, type]) => [goString(name), goString(type)]),
  );
}

function paramsLiteral(params: readonly Param[]): string | undefined {
  return slice(
    "[]api.Param",
    params.map((param) => paramLiteral("", param)),
  );
}

function paramLiteral(type: string, param: Param): string {
  return inline(type, [
    ["In", constant(param.in)],
    ["Name", text(param.name)],
    ["Envelope", text(param.envelope)],
    ["From", text(param.from)],
    ["Value", text(param.value)],
    ["Default", param.default === undefined ? undefined : text(jsonText(param.default))],
    ["Style", constant(param.style)],
    ["Join", text(param.join)],
    ["Reserved", flag(param.reserved)],
    ["InList", flag(param.inList)],
    ["Required", flag(param.required)],
  ]);
}

function pagingLiteral(paging: CallPaging): string {
  return inline("&api.Paging", [
    ["By", constant(paging.by)],
    ["Param", text(paging.param)],
    ["InBody", flag(paging.inBody)],
    ["Envelope", text(paging.envelope)],
    ["Within", paging.within && paramLiteral("&api.Param", paging.within)],
    ["FromZero", flag(paging.fromZero)],
    ["BareStart", flag(paging.bareStart)],
    ["SizeParam", text(paging.sizeParam)],
    ["Size", paging.size ? String(Math.trunc(paging.size)) : undefined],
    ["Next", place(paging.next)],
    ["Total", place(paging.total)],
  ]);
}

function jobLiteral(job: CallJob): string {
  return fitted("&api.Job", [
    ["At", place(job.at)],
    ["Poll", text(job.poll)],
    ["Params", paramsLiteral(job.params)],
    ["Unwrap", place(job.unwrap)],
    ["Status", place(job.status)],
    ["Done", strings(job.done)],
    ["Failed", strings(job.failed)],
    ["Error", place(job.error)],
    ["Result", place(job.result)],
  ]);
}
