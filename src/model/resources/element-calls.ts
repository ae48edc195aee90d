// Rewords the calls of a link as calls on the elements of a list.

import type { StepSettings } from "../../config/config-schema.js";
import { schemaAt } from "../../discover/bodies/fields.js";
import type { Step } from "../../discover/findings.js";
import { placeholdersIn } from "../provider/links.js";
import type { Attribute, Call, ElementCall, ElementField, ListUpdate, Resource } from "../provider-model.js";
import { isInput } from "../tree.js";
import { isSent } from "./bodies.js";
import type { Purpose, Wiring } from "./calls.js";
import { looseParameters, needsValue } from "./parameters.js";

/** Where the values of a link come from. */
export interface Sources {
  /** The name of the list. */
  list: string;
  /** From a link's attribute to a root attribute, to the list for an element, or to `list.field`. */
  names: ReadonlyMap<string, string>;
  /** From a link's attribute to the one value that it has here. */
  constants?: ReadonlyMap<string, unknown>;
  /** The fields of an element, if that is what the link's body holds. */
  fields?: readonly Attribute[];
}

/** A server that states no limit on a list may still have one. */
const USUAL_BATCH = 100;

/** The properties of its holder's JSON object that an attribute lies in. */
export function headsOf({ is, wire, attributes }: Attribute): string[] {
  return is.has("Variant") ? attributes.flatMap(headsOf) : wire.slice(0, 1);
}

/** Whether a link's calls are plain enough to be made for each element. */
export function isPlainLink({ create, delete: remove, read, whyNoCreate, iam, handwritten }: Resource): boolean {
  const isPlain = ({ body, ifMatch }: Call) => (!body || body === "JSONBody" || body === "FormBody") && !ifMatch;
  const isUsable = create.length === 1 && !read?.exclusive && !whyNoCreate && !iam && !handwritten;
  return isUsable && remove !== undefined && [...create, remove].every(isPlain);
}

/** Whether a call requires a parameter that only an attribute of its own could fill. */
export function needsValues(step: Step, { providerParameters }: Wiring, settings?: StepSettings): boolean {
  return looseParameters(step, providerParameters, settings).some((one) => needsValue(one, providerParameters));
}

/** Nothing if the link needs a value that has no source. */
export function listUpdateOf(link: Resource, sources: Sources, keys: string[] = []): ListUpdate | undefined {
  const add = elementCall(link, link.create[0], "create", sources);
  const remove = elementCall(link, link.delete, "delete", sources);
  if (!add || !remove || !namesElement(add, sources) || !namesElement(remove, sources)) return undefined;
  const sent = sources.fields?.filter(isInput) ?? [];
  const carries = ({ call }: ElementCall, field: Attribute) =>
    call.only?.includes(field.name) || takes(call).includes(`${sources.list}.${field.name}`);
  if (!sent.every((field) => carries(add, field))) return undefined;

  const [update, other] = link.update;
  const isWhole = update?.body === "JSONBody" && !other && !update.mask && !update.ifMatch;
  const isAlike = link.attributes.every(({ updateAs }) => !updateAs) && keys.length > 0;
  const change = isWhole && isAlike ? elementCall(link, update, "update", sources) : undefined;
  const target = link.attributes.find((one) => one.target)?.target;
  const read = target && renamed(target.read, sources.names);
  return {
    add,
    change: change && namesElement(change, sources) ? { ...change, batch: undefined } : undefined,
    remove,
    keys: keys.length > 0 ? keys : undefined,
    target: target && read && { read, fields: target.fields },
  };
}

const takes = ({ path, params }: Call) => [...placeholdersIn(path), ...params.flatMap(({ from }) => from ?? [])];

const isOfList = (name: string | undefined, { list }: Sources) => name === list || !!name?.startsWith(`${list}.`);

/** A call that does not say which element it is about might reach them all. */
function namesElement({ call, fields }: ElementCall, sources: Sources): boolean {
  return (
    !!call.only?.length || [...takes(call), ...fields.map(({ from }) => from)].some((one) => isOfList(one, sources))
  );
}

/** The call with other names for its attributes. An optional parameter that has none is left out, or sent with its default. */
function renamed(call: Call, names: Sources["names"]): Call | undefined {
  if (!placeholdersIn(call.path).every((name) => names.has(name))) return undefined;
  const inTemplate = (template: string) =>
    template.replace(/\{(\+?)([^{}]+)\}/g, (_, plus: string, name: string) => `{${plus}${names.get(name) ?? name}}`);
  return {
    ...call,
    path: inTemplate(call.path),
    params: call.params.flatMap((param) => {
      if (param.from === undefined) return param;
      return names.has(param.from) || param.default !== undefined ? { ...param, from: names.get(param.from) } : [];
    }),
    match: call.match?.map((name) => names.get(name) ?? name),
    job: call.job && { ...call.job, poll: inTemplate(call.job.poll) },
  };
}

function elementCall(link: Resource, original: Call | undefined, purpose: Purpose, sources: Sources) {
  const { names, constants, fields: ofElement } = sources;
  const call = original && renamed(original, names);
  if (!original || !call) return undefined;
  const isCarried = (one: Attribute) => call.only?.includes(one.name) ?? (purpose !== "delete" && isSent(one, purpose));
  const isLost = ({ name, is }: Attribute) => is.has("Required") && !names.has(name) && takes(original).includes(name);
  if (link.attributes.some(isLost)) return undefined;

  const heads = new Set<string>();
  const fields: ElementField[] = [];
  for (const one of call.body ? link.attributes.filter(isCarried) : []) {
    const from = names.get(one.name);
    const place = one.wire;
    const isOwn = from === undefined || isOfList(from, sources);
    if (one.is.has("Constant")) fields.push({ place, constant: one.default });
    else if (constants?.has(one.name)) fields.push({ place, constant: constants.get(one.name) });
    else if (isOwn && ofElement?.some((field) => headsOf(field).some((head) => headsOf(one).includes(head))))
      for (const head of headsOf(one)) heads.add(head);
    else if (from !== undefined) fields.push({ place, from, quoted: (one.type === "String" && !isOwn) || undefined });
    else if (one.is.has("SendEmpty") && one.default !== undefined) fields.push({ place, constant: one.default });
    else if (one.is.has("Required") || one.is.has("SendNull")) return undefined;
  }
  const only = ofElement
    ?.filter((field) => (isInput(field) || purpose !== "create") && headsOf(field).some((head) => heads.has(head)))
    .map(({ name }) => name);
  const bare = { unwrap: [], beside: undefined, existed: undefined, findsKey: undefined, keyAt: undefined };
  // A link's status is no field of the object that has the list.
  const result: ElementCall = {
    call: { ...call, ...bare, status: undefined, only: only?.length ? only : undefined },
    fields,
  };
  return { ...result, batch: batchOf(link, result.call, sources) };
}

function batchOf({ finding }: Resource, call: Call, sources: Sources): number | undefined {
  if (!call.wrap.includes("-") || takes(call).some((name) => isOfList(name, sources))) return undefined;
  const step = [...finding.creates, finding.delete].find((one) => one?.operation.id === call.operation);
  const list = schemaAt(step?.request?.content.schema, call.wrap.slice(0, call.wrap.indexOf("-")));
  // A list of one that stands for an envelope is no batch.
  return list?.items ? Math.min(list.maxItems ?? USUAL_BATCH, USUAL_BATCH) : undefined;
}
