// The calls that change one list of an object: a PUT of all of it, or a pair that adds and removes.
import { fieldsOf, isScalar, requestOf } from "../../discover/bodies/fields.js";
import type { ApiObject, Step } from "../../discover/findings.js";
import { jobOf } from "../../discover/jobs.js";
import { isIdLike } from "../../discover/keys/keys.js";
import { obstacleTo } from "../../discover/obstacles.js";
import { purposeOf } from "../../discover/purpose.js";
import { isFixed, nounOf, parametersIn, routesOf, segmentsOf, startsWith } from "../../discover/routes.js";
import { nameOf } from "../../discover/setters/names.js";
import type { Operation, Schema, Spec } from "../../load/spec.js";
import { memoize } from "../../shared/memoize.js";
import { singulars, startsWithVerb } from "../../vocabulary/words.js";
import { placeholdersIn } from "../provider/links.js";
import type { Attribute, Call, ListUpdate, Resource } from "../provider-model.js";
import { headsOf, listUpdateOf } from "../resources/element-calls.js";
import { samePlace } from "../spelling.js";
import { isInput } from "../tree.js";

/** A list, with the object that has it and the call whose path stands for that object. */
export interface Listed {
  owner: Resource;
  item: Call;
  step: Step;
  list: Attribute & { elem: Attribute };
  /** The settings name the calls, so their names need not fit. */
  isStated: boolean;
}

const FILLERS = /^(add|set|replace|update|change|to|from|id|uuid|name|slug)$/;

/** What a list, a call or a key is about: `droplet` for `droplet_ids`, and `network` for `attach_to_network`. */
export const subjectIn = memoize((name) => {
  const all = singulars(name);
  const rest = all.length > 1 && startsWithVerb(name) ? all.slice(1) : all;
  return rest.filter((word) => !FILLERS.test(word)).join("") || all.join("");
});

const holdsIds = (name: string) => isIdLike(singulars(name).join("_"));
const isPlain = ({ type }: Attribute) => type === "String" || type === "Integer";

/** The segments of an operation's path that follow the object's own, if it lies directly below. */
export function segmentsBelow({ step }: Pick<Listed, "step">, operation: Operation) {
  const [own, theirs] = [segmentsOf(step.operation), segmentsOf(operation)];
  if (!startsWith(theirs, own)) return undefined;
  const rest = theirs.slice(own.length);
  const nouns = rest.filter((segment) => isFixed(segment) && !/^(actions|relationships)$/.test(segment.shape));
  return nouns.length === (operation.whole ? 0 : 1) && rest[0] && isFixed(rest[0]) ? rest : undefined;
}

/** The call below the object that takes the whole list, and nothing else. */
export function replacementsOf(spec: Spec, listed: Listed): Step[] {
  const { list, step, isStated } = listed;
  return routesOf(spec)
    .below(segmentsOf(step.operation))
    .flatMap(({ methods }) => ["PUT", "POST"].flatMap((method) => methods.get(method) ?? []))
    .flatMap((operation): Step[] => {
      const whole = segmentsBelow(listed, operation)?.every(isFixed) && takingList(operation, step);
      if (!whole) return [];
      const { bindings, request } = whole;
      const { wrap } = request;
      const [noun, subject] = [subjectIn(nounOf(segmentsOf(operation))), subjectIn(list.name)];
      // The name in the body alone says little: `excluded-tags` takes `tags` too.
      const isOwnField = subjectIn(wrap[0] ?? "") === subject;
      const isOwnSchema =
        list.elem.type === "Object" && list.elem.schemas.create?.definition === whole.element.definition;
      const isNamed = noun === subject || (isOwnField && (subject.endsWith(noun) || isOwnSchema));
      if (!isStated && (!isNamed || !saysReplaces(spec, operation))) return [];
      if (!takesElements(whole.element, isStated ? list.name : (wrap[0] ?? list.name), list)) return [];
      const job = jobOf(spec, { operation, bindings }, listed.owner.finding.read?.operation)?.value;
      return [{ operation, bindings, request, job }];
    });
}

/** The call as one that takes a list and nothing else, with its path filled as that of another step is. */
export function takingList(operation: Operation, like: Step) {
  const content = requestOf(operation);
  if (!content || obstacleTo(operation) || !["json", "form"].includes(content.encoding)) return undefined;
  const identifiers = parametersIn(like.operation.path).map((name) => like.bindings.get(name) ?? name);
  const bindings = new Map(parametersIn(operation.path).map((name, at) => [name, identifiers[at] ?? name]));
  // The body may repeat the object's key. Any other field might be reset by leaving it out.
  const [first, second] = [...fieldsOf(content.schema)].filter(
    ([name, { readOnly }]) => !readOnly && !bindings.has(name),
  );
  const [wrap, schema] = content.schema.items ? [[], content.schema] : [[first?.[0] ?? ""], first?.[1]];
  return !second && schema?.items ? { bindings, request: { content, wrap, schema }, element: schema.items } : undefined;
}

export function saysReplaces(spec: Spec, operation: Operation): boolean {
  const purpose = purposeOf(operation);
  const noun = nounOf(segmentsOf(operation));
  if (operation.deprecated) return false;
  if (/^(set|replace|overwrite)s?\b/.test(purpose) || /^(set|replace)$/.test(singulars(noun)[0] ?? "")) return true;
  const [verb = ""] = singulars(purpose);
  if (verb === "append" || (startsWithVerb(verb) && verb !== "update" && verb !== "change")) return false;
  // Beside a DELETE that takes some elements away, a PUT is what adds them, unless a POST does.
  const { methods } = routesOf(spec).of(operation);
  const adds = requestOf(methods.get("DELETE")) !== undefined && !methods.has("POST");
  return operation.method === "PUT" && !adds && !startsWithVerb(noun);
}

function takesElements(element: Schema, name: string, { elem, name: own }: Listed["list"]): boolean {
  if (elem.type === "Object") {
    const inputs = elem.attributes.filter(isInput).flatMap(headsOf);
    return (
      inputs.length > 0 &&
      [...element.required, ...inputs].every((one) => inputs.includes(one) && fieldsOf(element).has(one))
    );
  }
  if (!isPlain(elem) || !isScalar(element) || fieldsOf(element).size > 0) return false;
  if (elem.type === "Integer") return element.type !== "string";
  return element.type !== "integer" && holdsIds(name) === holdsIds(own);
}

/** Whether a link, by its path alone, could be an element of the list. */
export function mayBeElement(listed: Listed, { kind, creates: [{ operation }], delete: remove }: ApiObject): boolean {
  if (!remove || kind === "singleton") return false;
  const noun = nounOf(segmentsOf(operation));
  // A plain value would not show that to take it out of the list deletes an object.
  const isChild = listed.list.elem.type === "Object" && subjectIn(noun) === subjectIn(listed.list.name);
  if (kind === "owned" && !isChild && !/^(tag|label)$/.test(subjectIn(noun))) return false;
  const isBelow = [operation, remove.operation].every((one) => segmentsBelow(listed, one));
  return isBelow || (kind === "association" && holderIn(operation) === subjectIn(listed.list.name));
}

/** What the one parameter of a path picks. */
function holderIn(operation: Operation): string | undefined {
  const segments = segmentsOf(operation);
  const at = segments.findIndex((segment) => !isFixed(segment));
  return parametersIn(operation.path).length === 1 ? subjectIn(segments[at - 1]?.shape ?? "") : undefined;
}

export interface Linked {
  update: ListUpdate;
  /** The path parameter that an element fills. */
  parameter?: Schema;
  /** Where the object's own read shows the links, and where each has its key. */
  shown?: { place: readonly string[]; pick?: readonly string[] };
}

/** The link's calls, if each link is an element of the list. */
export function linkedBy(listed: Listed, link: Resource): Linked | undefined {
  const [add] = link.finding.creates;
  return segmentsBelow(listed, add.operation) ? linkedBelow(listed, link) : linkedFromOtherEnd(listed, link);
}

function linkedBelow({ owner, item, list, isStated }: Listed, link: Resource): Linked | undefined {
  const [add] = link.create as [Call];
  const theirs = placeholdersIn(add.path);
  const names = new Map(placeholdersIn(item.path).map((name, at) => [theirs[at] as string, name]));
  for (const { name, is } of link.attributes)
    if (is.has("Parent") && !names.has(name) && owner.keys.includes(name)) names.set(name, name);
  const ends = link.attributes.filter(({ name }) => link.keys.includes(name) && !names.has(name));

  const isInOwner = link.read?.match && link.read.operation === owner.read?.operation;
  const place = isInOwner ? link.read?.unwrap.slice(owner.read?.unwrap.length) : undefined;
  const isShown = place !== undefined && samePlace(place, list.readAs ?? list.wire);
  const said = [
    nameOf(link.finding.creates[0].operation).join("_"),
    nounOf(segmentsOf(link.finding.creates[0].operation)),
    ...add.wrap.filter((one) => one !== "-"),
  ];
  if (!isShown && !isStated && !said.some((name) => subjectIn(name) === subjectIn(list.name))) return undefined;

  if (list.elem.type === "Object") {
    const fields = list.elem.attributes;
    if (!isInput(list)) return undefined;
    for (const end of ends) {
      const field = fields.find(({ wire }) => wire.length > 0 && samePlace(wire, end.readAs ?? end.wire));
      if (field) names.set(end.name, `${list.name}.${field.name}`);
    }
    if (link.kind === "Owned") return childrenIn(list, link, names);
    const keys = fields.filter((field) => ends.some((end) => headsOf(field).includes(end.wire[0] ?? "")));
    const plainKeys = keys.every(isPlain) ? keys.map(({ name }) => name) : [];
    const update = listUpdateOf(link, { list: list.name, names, fields }, plainKeys);
    return update && { update, shown: place && { place } };
  }

  const [end, other] = ends;
  const hasMore = link.attributes.some((one) => isInput(one) && one !== end && !names.has(one.name));
  if (!end || other || !isInput(end) || !isPlain(list.elem) || (link.kind === "Owned" && hasMore)) return undefined;
  const pick = readPlaceOf(link, end);
  const picked = list.pick ?? list.elem.pick;
  const isSameValue =
    isShown || (picked && pick)
      ? samePlace(picked ?? [], pick ?? [])
      : list.elem.type === "Integer"
        ? end.type === "Integer" || holdsIds(end.name)
        : end.type === "String" && holdsIds(end.name) === holdsIds(list.name);
  if (!isSameValue && !isStated) return undefined;
  const update = listUpdateOf(link, { list: list.name, names: names.set(end.name, list.name) });
  return update && { update, shown: place && { place, pick } };
}

/** Objects that the create makes along with their parent. Each must have a name, by which a change to it is told from a new one. */
function childrenIn(list: Listed["list"], child: Resource, names: ReadonlyMap<string, string>): Linked | undefined {
  const fields = list.elem.attributes;
  const key = fields.find(
    ({ name, is }) => name === (list.key ?? "name") && is.has("Required") && !is.has("NeverRead"),
  );
  const isWhole = child.keys.every((name) => names.has(name)) && !child.onDestroy && !list.is.has("NeverRead");
  const update = key && isWhole ? listUpdateOf(child, { list: list.name, names, fields }, [key.name]) : undefined;
  return update?.change && { update: { ...update, deletes: true } };
}

/** Where an element of a link's list has a key. Nothing where the element is the key itself. */
export function readPlaceOf({ finding }: Resource, key: Attribute): readonly string[] | undefined {
  const element = finding.read?.response?.schema;
  if (!element || fieldsOf(element).size === 0) return undefined;
  return [...(key.readAs ?? key.wire), ...(key.pick ?? [])];
}

/** `POST /tags/{tag}/resources` with the object's id in its body adds to the object's `tags`. */
function linkedFromOtherEnd({ owner, step, list }: Listed, link: Resource): Linked | undefined {
  const [holder] = placeholdersIn(link.create[0]?.path ?? "");
  const [key, further] = owner.attributes.filter(({ name }) => owner.keys.includes(name));
  const [field, second] = list.elem.attributes.filter(isInput);
  const isReference = isPlain(list.elem) || (field && !second && isPlain(field));
  if (!holder || !key || further || !isInput(list) || !isReference) return undefined;

  const noun = subjectIn(nounOf(segmentsOf(step.operation)));
  const inputs = link.attributes.filter((one) => isInput(one) && one.name !== holder);
  const type = inputs.find(
    (one) => /(^|_)(type|kind)$/.test(one.name) && one.enum?.some((word) => subjectIn(word) === noun),
  );
  const ids = inputs.filter(({ name }) => holdsIds(name));
  const id = ids.find(({ name }) => subjectIn(name) === noun) ?? (type && ids.length === 1 ? ids[0] : undefined);
  if (!id || !holdsIds(key.name)) return undefined;
  const names = new Map([
    [holder, field ? `${list.name}.${field.name}` : list.name],
    [id.name, key.name],
  ]);
  const constants = new Map(type && [[type.name, type.enum?.find((word) => subjectIn(word) === noun)]]);
  const update = listUpdateOf(link, { list: list.name, names, constants });
  const namesOwner = [update?.add, update?.remove].every((one) => one?.fields.some(({ from }) => from === key.name));
  const parameter = link.attributes.find(({ name }) => name === holder)?.schemas.parameter;
  const output = owner.attributes.find(
    ({ name, is, elem }) =>
      is.has("Output") &&
      elem?.type === list.elem.type &&
      subjectIn(name) === subjectIn(list.name) &&
      holdsIds(name) === holdsIds(holder),
  );
  return update && namesOwner ? { update, parameter, shown: output && { place: output.wire } } : undefined;
}
