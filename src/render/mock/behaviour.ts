import type { StepSettings } from "../../config/config-schema.js";
import { operationById } from "../../decide/operations.js";
import { schemaAt } from "../../discover/bodies/fields.js";
import { capOf, pagingOf } from "../../discover/bodies/paging.js";
import type { Job, Step } from "../../discover/findings.js";
import { FIELD_HOLDERS } from "../../discover/json-api.js";
import { readsByPost } from "../../discover/procedures.js";
import { parametersIn } from "../../discover/routes.js";
import { searchedLists } from "../../examples/lookups.js";
import type { Operation } from "../../load/spec.js";
import { itemCallOf } from "../../model/provider/links.js";
import type { Attribute, ProviderModel, Resource } from "../../model/provider-model.js";
import { isScalar, kindOf } from "../../model/schemas/shape.js";
import { samePlace } from "../../model/spelling.js";
import { childrenOf, isInput } from "../../model/tree.js";
import { shapeOf } from "../../shared/path-shape.js";
import { UNSETTLED } from "../../vocabulary/states.js";
import { clearingsOf } from "./clearing.js";
import { clearingOfSet, listOfSet, listSteps } from "./lists.js";
import { observedBehaviour } from "./observed.js";
import { pagesOf } from "./pages.js";
import { readsOf } from "./reads.js";
import type { SchemaWriter } from "./schemas.js";

/** How each object's calls fit together, as `templates/go/internal/mock/behaviour.go` reads it. */
export function mockObjects(model: ProviderModel, schemas: SchemaWriter): object[] {
  const lists = new Map<string, Step[]>();
  for (const finding of readsOf(model)) {
    if (finding.of) lists.set(finding.of, [...(lists.get(finding.of) ?? []), finding.read]);
  }
  // The three resources of a policy are one object to the API, and a set is its links.
  const objects = model.resources.filter(({ iam, ownsLinks }) => !ownsLinks && (!iam || iam.scope === "WholePolicy"));
  const operations = [...model.actions, ...model.ephemerals].filter(
    ({ create, delete: remove }) => !remove && create[0]?.job,
  );
  return [...objects, ...operations].map((resource) => {
    const { finding, attributes } = resource;
    const { list, keyAt } = listOfSet(model, resource);
    const listed = lists.get(finding.id) ?? [];
    if (list && !listed.some(({ operation }) => operation === list.operation)) listed.push(list);
    const observed = model.observed[resource.key];
    const merged = FIELD_HOLDERS.filter((name) => attributes.some(({ wire }) => wire.length > 1 && wire[0] === name));
    const inEveryCreate = (name: string) => finding.creates.every((step) => [...step.bindings.values()].includes(name));
    const isAddress = (name: string) => finding.keys.includes(name) && !inEveryCreate(name);
    return {
      name: resource.name,
      singleton: finding.kind === "singleton" || undefined,
      link: finding.kind === "association" || operations.includes(resource) || undefined,
      guarded: resource.iam && true,
      steps: [
        ...stepsOf(resource, listed),
        ...searchSteps(model, resource),
        ...clearingSteps(model, resource),
        ...clearingOfSet(model, resource),
      ],
      lists: listSteps(model, resource, jobOf),
      keys: finding.keys,
      identifiers: finding.identifiers.map(({ name, sent, updated, returned, schema, end }) => ({
        name,
        sent: sent ?? sentInReference(resource, returned),
        updated: updated === undefined ? undefined : [updated],
        returned: returned ?? (name === finding.keys.at(-1) ? keyAt : undefined),
        schema: isAddress(name) && !end?.optional ? assignedKey(resource, name, schemas.write(schema)) : undefined,
      })),
      fields: fieldsOf(attributes),
      assigned: assignedIn(resource),
      merged: merged.length > 0 ? merged : undefined,
      status: statusOf(resource),
      deleted: observed?.gone ? undefined : finding.softDelete?.at,
      observed: observedBehaviour(resource, observed),
    };
  });
}

/** A key that is read from a reference, such as `site.id`, is whatever the create sent there. */
function sentInReference({ finding }: Resource, place: readonly string[] = []): readonly string[] | undefined {
  const schema = place.length > 1 ? schemaAt(finding.creates[0].request?.schema, place) : undefined;
  return schema && !schema.readOnly ? place : undefined;
}

/** A key that the server assigns has to fit the parameter that takes it, which its field may not say. */
function assignedKey({ finding }: Resource, name: string, own: Record<string, unknown>): object {
  const parameters = [finding.read, finding.update, finding.delete].flatMap((step) =>
    (step?.operation.parameters ?? [])
      .filter((one) => step?.bindings.get(one.name) === name)
      .map(({ schema }) => schema),
  );
  const numeric = parameters.some((schema) => schema.type === "integer");
  const strict = parameters.find(({ pattern, format, enum: known }) => pattern ?? format ?? known);
  if (numeric || own.type === "integer") return { type: "integer" };
  const { pattern = own.pattern, format = own.format, enum: known = own.enum } = strict ?? {};
  return { type: "string", pattern, format: /^(uuid|ipv[46])$/.test(String(format)) ? format : undefined, enum: known };
}

function stepsOf(resource: Resource, lists: readonly Step[]): object[] {
  const { finding } = resource;
  const item = itemCallOf(resource)?.operation;
  const describe = (role: string, step: Step | undefined, constants?: StepSettings["constants"]) => {
    if (!step) return [];
    const { operation, request, response, mask, paging, job } = step;
    const isRead = role === "read" || role === "list";
    return {
      role,
      operation: operation.id,
      bindings: Object.fromEntries(step.bindings),
      item: (operation.id === item && role !== "create" && role !== "update") || undefined,
      wrap: request?.wrap,
      unwrap: response?.unwrap,
      beside: response?.beside && [...response.beside.keys()].filter((name) => response.schema.properties.has(name)),
      // An answer that the spec does not describe is taken to be the object.
      answers: (response ? true : (isRead || role === "create") && isUndescribed(step)) || undefined,
      key: role === "create" ? soughtKey(resource, operation.id) : undefined,
      exclusive: step.exclusive,
      constants,
      sets: step.setter && settingsOf(step),
      mask,
      patch: (role === "update" && request?.content.encoding === "json-patch") || undefined,
      paging: paging && pagesOf(paging),
      total: role === "list" && !paging ? capOf(operation)?.total : undefined,
      job: job && jobOf(job, step),
    };
  };
  const constantsOf = (purpose: string, only?: string[]) => {
    const own = resource.attributes.filter(
      ({ id, name }) => id.startsWith(`=${purpose}:`) && (only?.includes(name) ?? true),
    );
    return own.length > 0
      ? Object.fromEntries(own.map((one) => [one.wire.join("."), one.default as string]))
      : undefined;
  };
  const steps = [finding.update, ...finding.fieldUpdates, finding.creates[0]];
  const stepOf = (operation: string) => steps.find((step) => step?.operation.id === operation);
  return [
    describe(finding.read?.match ? "list" : "read", finding.read),
    ...resource.update.map(({ operation, only }) => describe("update", stepOf(operation), constantsOf("update", only))),
    describe("delete", finding.delete, constantsOf("delete")),
    ...finding.creates.map((step) => describe("create", step, constantsOf("create"))),
    ...lists.map((list) => describe("list", { ...list, bindings: bindingsOfList(list, resource) })),
  ].flat();
}

function settingsOf({ request, setter }: Step): object[] {
  return [...(request?.schema.properties ?? [])].map(([field, { type }]) => {
    if (setter?.when && type === "boolean") return { field, to: setter.when === "Set" };
    if (setter?.when === "Cleared") return { field };
    const at = setter?.places.get(field) ?? [field];
    return setter?.inQuery?.includes(at.join())
      ? { field, parameter: at.join() }
      : { field, at: [...(request?.wrap ?? []), ...at] };
  });
}

/** The key that a create tells although the spec does not say where. */
function soughtKey({ create, finding }: Resource, operation: string): object | undefined {
  const call = create.find((one) => one.operation === operation);
  const name = finding.identifiers.find(({ isSought }) => isSought)?.name ?? finding.keys.at(-1);
  return call?.findsKey === undefined ? undefined : { name, at: call.keyAt };
}

/** The lists that only a lookup reads. They may show the key under another name than the object does. */
function searchSteps(model: ProviderModel, resource: Resource): object[] {
  return searchedLists(model, resource).map((call) => {
    const operation = operationById(model.spec, call.operation) as Operation;
    const paging = call.paging && call.paging.by !== "Single" ? pagingOf(operation) : undefined;
    return {
      role: "list",
      operation: operation.id,
      bindings: Object.fromEntries(bindingsOfList({ operation, bindings: new Map() }, resource)),
      unwrap: call.unwrap,
      key: call.keyAt && { name: resource.finding.keys.at(-1), at: call.keyAt },
      paging: paging && pagesOf(paging),
    };
  });
}

function clearingSteps(model: ProviderModel, resource: Resource): object[] {
  return clearingsOf(model, resource).map(({ operation, bindings }) => ({
    role: "clear",
    operation: operation.id,
    bindings: Object.fromEntries(bindings),
  }));
}

function isUndescribed({ operation }: Step): boolean {
  const stated = operation.responses.filter(({ status }) => status.startsWith("2"));
  const successes = stated.length > 0 ? stated : operation.responses.filter(({ status }) => status === "default");
  const isFree = successes.every(({ content }) => !content || kindOf(content.schema) === "free");
  return (
    isFree &&
    (operation.method === "GET" ||
      readsByPost(operation) ||
      successes.some(({ content, status }) => content ?? status === "200"))
  );
}

/** A list's parameters, as the identifiers that the object's own calls have in the same places. */
function bindingsOfList({ operation }: Step, { finding }: Resource): Map<string, string> {
  const prefix = shapeOf(operation.path.slice(0, operation.path.lastIndexOf("}") + 1));
  const own = [...finding.creates, finding.read].find(
    (step) => step && shapeOf(step.operation.path).startsWith(prefix),
  );
  const identifiers = parametersIn(own?.operation.path ?? "").map((name) => own?.bindings.get(name) ?? "");
  return new Map(parametersIn(operation.path).map((name, at) => [name, identifiers[at] ?? ""]));
}

function jobOf({ at, unwrap, status, result, error, path, done, failed }: Job, { operation }: Step): object {
  const root = operation.responses.find((one) => one.status.startsWith("2") && one.content)?.content?.schema;
  const job = schemaAt(root, at);
  const field = schemaAt(job?.items ?? job, status);
  const isFlag = field?.type === "boolean";
  const pending = field?.enum?.find(
    (value) => ![...done, ...failed].includes(String(value)) && !/fail|cancel|error/i.test(String(value)),
  );
  return {
    at,
    unwrap,
    status,
    result,
    error,
    path,
    pending: isFlag ? false : (pending ?? "running"),
    done: isFlag || done[0],
  };
}

function statusOf({ finding: { status, read } }: Resource): object | undefined {
  if (!status) return undefined;
  const known = (schemaAt(read?.response?.schema, status.at)?.enum ?? []).map(String);
  const settled = known.find(
    (value) => ![...status.pending, ...status.failed].includes(value) && !UNSETTLED.test(value),
  );
  return { at: status.at, pending: status.pending[0], settled: settled ?? "Succeeded" };
}

/** The fields that are not read back just as they were written. */
function fieldsOf(attributes: readonly Attribute[]): object[] {
  const written = attributes.flatMap(function open(one): Attribute[] {
    return one.is.has("Variant") ? one.attributes.flatMap(open) : [one];
  });
  return written.flatMap((attribute) => {
    const { is, wire, updateAs = wire, readAs = wire, elem } = attribute;
    if (!isInput(attribute) || is.has("URLOnly") || is.has("Whole") || wire.length === 0) return [];
    // A relationship is read in the form in which it is written.
    const pick = (elem ?? attribute).related ? undefined : (attribute.pick ?? elem?.pick);
    const fields = fieldsOf(childrenOf(attribute));
    const isPlain = samePlace(wire, updateAs) && samePlace(wire, readAs) && !pick && fields.length === 0;
    const hidden = is.has("NeverRead") && !is.has("Parent");
    const { create, read } = attribute.schemas;
    const isFree = !hidden && create && read && kindOf(create) === "free" && kindOf(read) === "object";
    if (isPlain && !hidden && !isFree && !is.has("Immutable")) return [];
    return {
      create: wire,
      update: updateAs,
      read: hidden ? undefined : readAs,
      pick,
      free: isFree || undefined,
      fixed: is.has("Immutable") || undefined,
      fields: fields.length > 0 ? fields : undefined,
      inMap: ((attribute.type === "Map" || attribute.format === "Keyed") && fields.length > 0) || undefined,
    };
  });
}

function assignedIn({ attributes, finding }: Resource): (readonly string[])[] {
  // What a delete requires and a create does not take, such as a revision, can only come from the server.
  const isForDelete = ({ is, wire }: Attribute) =>
    is.has("UpdateOnly") && finding.delete?.request?.schema.required.has(wire.join());
  const isAssigned = (one: Attribute) => one.is.has("Output") || isForDelete(one);
  const isShown = ({ id, is, wire, schemas: { read } }: Attribute) =>
    !is.has("Variant") &&
    !id.startsWith("+") &&
    wire.length > 0 &&
    read &&
    (isScalar(kindOf(read)) || is.has("Echoed") || kindOf(read) === "object");
  return attributes.filter((one) => isAssigned(one) && isShown(one)).map(({ wire, readAs }) => readAs ?? wire);
}
