import type { StepSettings } from "../../config/config-schema.js";
import { listIn } from "../../discover/bodies/envelopes.js";
import { capOf } from "../../discover/bodies/paging.js";
import type { Job, Paging, Step } from "../../discover/findings.js";
import { argumentEnvelopeOf } from "../../discover/procedures.js";
import type { Content, Operation, Parameter, Response } from "../../load/spec.js";
import type { Attribute, Call, CallJob, CallPaging, Param } from "../provider-model.js";
import {
  constantParams,
  fallbackOf,
  isIdempotencyKey,
  isIfMatch,
  looseParameters,
  type ProviderParameters,
  parametersOf,
  plainParams,
  withAccept,
} from "./parameters.js";
import { fieldsOfForm, locationOf, paramOf, prefixOf } from "./styles.js";

/** What fills in the calls of one resource or data source. */
export interface Wiring {
  providerParameters: ProviderParameters;
  /** By the identifier's name. */
  identifiers: ReadonlyMap<string, Attribute>;
  /** The identifiers whose values hold slashes. */
  spanning: ReadonlySet<string>;
  /** The attribute that supplies each loose parameter. */
  suppliers: ReadonlyMap<Parameter, Attribute>;
  /** The object's read, whose media type stands in where a call declares none. */
  read?: Operation;
}

const ENCODINGS: Record<Content["encoding"], [NonNullable<Call["body"]>, string]> = {
  json: ["JSONBody", "application/json"],
  "merge-patch": ["MergePatch", "application/merge-patch+json"],
  "json-patch": ["JSONPatch", "application/json-patch+json"],
  form: ["FormBody", "application/x-www-form-urlencoded"],
  multipart: ["Multipart", "multipart/form-data"],
  other: ["FileBody", "application/octet-stream"],
};
const PAGING_STYLES = {
  page: "Page",
  offset: "Offset",
  cursor: "Cursor",
  "next-link": "NextLink",
  single: "Single",
} as const;

export type Purpose = "create" | "read" | "update" | "delete";

export function callOf(step: Step, purpose: Purpose, wiring: Wiring, settings?: StepSettings): Call {
  const { operation, request, response } = step;
  const nameOf = (identifier: string) => wiring.identifiers.get(identifier)?.name ?? identifier;
  const loose = looseParameters(step, wiring.providerParameters, settings);
  const isOneValue = (identifier = "") =>
    !/^(List|Set|Object|Map)$/.test(wiring.identifiers.get(identifier)?.type ?? "");
  // A cap is not the step's paging, so that a data source keeps its `limit` as an argument.
  const isList = purpose === "read" && response !== undefined && response.schema === listIn(operation)?.schema;
  const paging = step.paging ?? (isList || (step.match && !step.exclusive) ? capOf(operation) : undefined);
  // A required limit is not left at its default, where paging asks for the most.
  const isCap = ({ name }: Parameter) => paging?.by === "single" && name === paging.size?.parameter;
  const supplied: Param[] = [];
  for (const parameter of parametersOf(step)) {
    const bound = step.bindings.get(parameter.name);
    const from =
      bound === undefined ? loose.includes(parameter) && wiring.suppliers.get(parameter)?.name : nameOf(bound);
    if (!from || (parameter.in === "path" && isOneValue(bound))) continue;
    // Elsewhere a list of one is written as its element is.
    const showsList = parameter.in === "body" || (parameter.in !== "path" && /json|deep/.test(parameter.style ?? ""));
    const inList = (bound !== undefined && showsList && parameter.schema.type === "array") || undefined;
    const usual =
      bound === undefined && !isCap(parameter) ? fallbackOf(parameter, wiring.providerParameters) : undefined;
    supplied.push({ ...paramOf(parameter), from, inList, ...(usual !== undefined && { default: usual }) });
  }

  const constants = loose.filter((one) => !wiring.suppliers.has(one) && !isCap(one));
  const call: Call = {
    operation: operation.id,
    method: operation.method,
    path: operation.path.replace(/\{(\+?)([^{}]+)\}/g, (_, plus: string, parameter: string) => {
      const identifier = step.bindings.get(parameter) ?? step.bindings.get(plus + parameter) ?? parameter;
      const declared = operation.parameters.find((one) => one.in === "path" && one.name === parameter);
      const prefix = declared ? prefixOf(declared, isOneValue(identifier)) : "";
      return `${prefix}{${plus || wiring.spanning.has(identifier) ? "+" : ""}${nameOf(identifier)}}`;
    }),
    params: withAccept(
      [
        ...emptyEnvelope(step),
        ...supplied,
        ...besideEnvelope(step, nameOf),
        ...constantParams(constants, wiring.providerParameters, settings),
      ],
      operation,
      wiring.providerParameters,
      wiring.read,
    ),
    wrap: request?.wrap ?? [],
    unwrap: response?.unwrap ?? [],
    beside: response?.beside?.size ? [...response.beside.keys()] : undefined,
    match: step.match?.map(nameOf),
    exclusive: step.exclusive,
    paging: paging && pagingOf(paging, operation),
    ...waitsOf(step, wiring, settings),
  };
  const content = request?.content ?? step.arguments;
  if (content || settings?.constants) describeBody(call, purpose, content, settings);
  else call.params = call.params.filter((param) => param.name.toLowerCase() !== "content-type");
  const fields = content && fieldsOfForm(content, request?.wrap[0]);
  if (fields) call.fields = fields;

  if (purpose === "update" && step.mask) call.mask = { in: locationOf(step.mask.in), name: step.mask.name };
  if (purpose === "update" || purpose === "delete") {
    const guard = operation.parameters.find(isIfMatch);
    call.ifMatch = guard && true;
    call.needsIfMatch = guard?.required || undefined;
  }
  const key = parametersOf(step).find(
    (one) => isIdempotencyKey(one) && (purpose === "create" || (one.required && purpose !== "read")),
  );
  if (key) call.idempotencyKey = { in: locationOf(key.in), name: key.name };
  if (purpose === "create") call.existed = existedStatus(operation);
  return call;
}

/** What a call waits for, for how long, and after which answers it is repeated. */
export function waitsOf(
  { job, status }: Step,
  wiring: Wiring,
  settings: StepSettings = {},
): Pick<Call, "job" | "status" | "retryStatuses" | "timeout"> {
  const { retry_statuses: retryStatuses, timeout } = settings;
  return {
    job: job && jobOf(job, wiring),
    ...(status !== undefined && { status }),
    ...(retryStatuses?.length && { retryStatuses }),
    ...(timeout && { timeout: duration(timeout) }),
  };
}

const MILLISECONDS: Record<string, number> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000 };

export function duration(text: string): number {
  const parts = [...text.matchAll(/(\d+)(ms|s|m|h)/g)];
  return parts.reduce((sum, [, count, unit]) => sum + Number(count) * (MILLISECONDS[unit ?? ""] ?? 0), 0);
}

/** Many specs declare both 200 and 201 and mean nothing by it, so only the words tell them apart. */
export function existedStatus({ responses }: Operation): number | undefined {
  const saysExisted = ({ description = "" }: Response) =>
    /\b(already|exist(s|ed|ing)|updated)\b/i.test(description) &&
    !/(?<!already (been )?)\b(created|added|new)\b/i.test(description);
  const said = responses.find((one) => /^(200|204|303)$/.test(one.status) && saysExisted(one));
  return said && responses.some(({ status }) => status === "201") ? Number(said.status) : undefined;
}

/** An envelope that is required is sent even when none of the arguments in it is. */
function emptyEnvelope({ operation, arguments: content }: Step): Param[] {
  const { name = "", schema } = argumentEnvelopeOf(operation) ?? {};
  return content?.schema.required.has(name) && schema?.required.size === 0 ? [{ in: "Body", name, default: {} }] : [];
}

/** A request may have to repeat a parameter of its path beside its envelope. */
function besideEnvelope({ operation, request, bindings }: Step, nameOf: (identifier: string) => string): Param[] {
  const required = request?.wrap.length ? [...request.content.schema.required] : [];
  return required.flatMap((name): Param[] => {
    const identifier = bindings.get(name);
    return identifier === undefined ||
      name === request?.wrap[0] ||
      !operation.parameters.some((one) => one.name === name)
      ? []
      : [{ in: "Body", name, from: nameOf(identifier) }];
  });
}

function describeBody(call: Call, purpose: Purpose, content: Content | undefined, settings?: StepSettings): void {
  const declared = content?.encoding ?? "json";
  const sends = purpose === "update" ? settings?.sends : undefined;
  let encoding = declared;
  if (sends === "merge_patch") encoding = "merge-patch";
  else if (sends === "json_patch") encoding = "json-patch";
  // A create has nothing to compare with, so it sends a whole object, which is also a valid merge patch.
  else if ((sends || purpose !== "update") && declared.endsWith("patch")) encoding = "json";

  const [body, usual] = ENCODINGS[encoding];
  call.body = body;
  call.overwrites = sends === "overwrite" || undefined;

  const header = call.params.find((param) => param.in === "Header" && param.name.toLowerCase() === "content-type");
  const keepsType = declared === encoding || ![declared, encoding].some((one) => /json-patch|multipart/.test(one));
  const isSendable = content && (declared === "other" || !content.mediaType.includes("*"));
  const offered = keepsType && isSendable ? content.mediaType : usual;
  const mediaType = (declared === "multipart" ? undefined : header?.value) ?? offered;
  call.params = call.params.filter((param) => param !== header);
  if (mediaType !== usual) call.contentType = mediaType;
}

function pagingOf(
  { by, parameter, inBody, within, fromZero, bareStart, size, next, total }: Paging,
  list: Operation,
): CallPaging {
  const envelope = inBody && argumentEnvelopeOf(list)?.name;
  return {
    by: PAGING_STYLES[by],
    param: parameter,
    inBody,
    ...(envelope && { envelope }),
    ...(within && { within: paramOf(within) }),
    fromZero,
    ...(bareStart && { bareStart }),
    sizeParam: size?.parameter,
    size: size?.value,
    next,
    total,
  };
}

function jobOf({ path, operation, ...job }: Job, { identifiers, providerParameters }: Wiring): CallJob {
  // A name that is no identifier's is a property of the job, and stays as it is.
  const poll = path.replace(/\{(\+?)([^{}]+)\}/g, (whole, plus: string, name: string) => {
    const attribute = identifiers.get(name);
    return attribute?.is.has("Parent") || attribute?.is.has("URLOnly") ? `{${plus}${attribute.name}}` : whole;
  });
  return { ...job, poll, params: operation ? plainParams(operation, providerParameters) : [] };
}
