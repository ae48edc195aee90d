// The calls that change one list of an object, as `templates/go/internal/mock/lists.go` reads them.
import { operationLike } from "../../decide/operations.js";
import type { Job, Step } from "../../discover/findings.js";
import { parametersIn } from "../../discover/routes.js";
import { itemCallOf, placeholdersIn } from "../../model/provider/links.js";
import type { Attribute, Call, ElementCall, ProviderModel, Resource } from "../../model/provider-model.js";
import { takingList } from "../../model/rules/list-updates.js";

type JobWriter = (job: Job, step: Step) => object;

export function listSteps({ spec }: ProviderModel, resource: Resource, writeJob: JobWriter): object[] | undefined {
  const steps = resource.attributes.flatMap((list) => {
    const { replace, add, change, remove, keys = [], deletes } = list.listUpdate ?? {};
    const calls = { replace: replace && { call: replace, fields: [] }, add, change, remove };
    return Object.entries(calls).flatMap(([role, one]) => {
      const operation = one && operationLike(spec, one.call.operation);
      if (!operation) return [];
      const { wrap, job } = one.call;
      return {
        role,
        operation: operation.id,
        wrap,
        job: job && writeJob({ ...job, path: job.poll }, { operation, bindings: new Map() }),
        at: list.wire,
        objects: one.call.only && true,
        keys: keys.map((key) => fieldOf(list, `${list.name}.${key}`)),
        assigns: (deletes && role === "remove") || undefined,
        values: valuesOf(resource, list, one, parametersIn(operation.path)),
      };
    });
  });
  return steps.length > 0 ? steps : undefined;
}

/** The place within an element that a name in a call stands for. */
function fieldOf({ name, elem }: Attribute, from: string | undefined): readonly string[] | undefined {
  if (from === name) return elem?.related ? ["id"] : [];
  return elem?.attributes.find((field) => `${name}.${field.name}` === from)?.wire;
}

/** Where the request has the object's identifiers, and the parts of an element. */
function valuesOf(resource: Resource, list: Attribute, { call, fields }: ElementCall, parameters: readonly string[]) {
  const identifiers = identifiersOf(resource);
  const sources = [
    ...placeholdersIn(call.path).map((from, at) => ({ from, parameter: parameters[at] })),
    ...call.params.map(({ from, name }) => ({ from, parameter: name })),
    ...fields.map(({ from, place }) => ({ from, in: place })),
  ];
  return sources.flatMap(({ from, ...source }) => {
    const [identifier, to] = [identifiers.get(from ?? ""), fieldOf(list, from)];
    return identifier === undefined && !to ? [] : { ...source, identifier, to };
  });
}

/** From each attribute in the object's own path to the identifier that the mock knows it by. */
function identifiersOf(resource: Resource): Map<string, string | undefined> {
  const { path, operation } = itemCallOf(resource) as Call;
  const step = [resource.finding.read, resource.finding.delete].find((one) => one?.operation.id === operation);
  const parameters = parametersIn(step?.operation.path ?? "");
  return new Map(placeholdersIn(path).map((name, at) => [name, step?.bindings.get(parameters[at] ?? "")]));
}

const setOf = ({ resources }: ProviderModel, link: Resource) =>
  resources.find(({ ownsLinks, finding }) => ownsLinks && finding.id === link.finding.id);

/** The call by which a link's set removes all the links of an object. */
export function clearingOfSet(model: ProviderModel, link: Resource): object[] {
  const clear = setOf(model, link)?.attributes.find(({ listUpdate }) => listUpdate)?.listUpdate?.clear;
  const operation = clear && operationLike(model.spec, clear.operation);
  const bindings = operation && takingList(operation, link.finding.creates[0])?.bindings;
  return bindings
    ? [{ role: "clear", operation: operation.id, bindings: Object.fromEntries(bindings), wrap: clear.wrap }]
    : [];
}

/** The list that a link's set reads, where the link itself is read at an address of its own, and its key's place there. */
export function listOfSet(model: ProviderModel, link: Resource): { list?: Step; keyAt?: readonly string[] } {
  const set = setOf(model, link);
  const links = set?.attributes.find(({ listUpdate }) => listUpdate);
  if (!links || link.read?.match) return {};
  const key = links.elem?.attributes.find(({ name }) => name === links.key);
  return { list: set?.finding.read, keyAt: key ? (key.readAs ?? key.wire) : (links.pick ?? []) };
}
