// What a change to an input does, and why. This follows the runtime: reconcile/replace.go and plugin/deletion.go.
import type { Step } from "../discover/findings.js";
import type { Schema } from "../load/spec.js";
import { placeholdersIn } from "../model/provider/links.js";
import type { Attribute, Call } from "../model/provider-model.js";
import { replaces } from "../model/resources/gaps.js";
import { elementOf, kindOf, membersOf } from "../model/schemas/shape.js";
import { spellingOf } from "../model/spelling.js";
import { childrenOf, isFile, isInput, listCallsOf } from "../model/tree.js";
import { type AnyResource, type Context, operationIn } from "./context.js";
import { reasonOf } from "./decisions.js";
import type { ExplainedDecision, OnChange, Reason } from "./explanation.js";
import { placeIn, type Site, sitesIn } from "./sites.js";

/** A resource, with all that is needed to say why its attributes behave as they do. */
export interface Owner extends Context {
  resource: AnyResource;
  decisions: readonly ExplainedDecision[];
}

/** Whether the plan fails rather than destroy the object, with the default deletion policy. */
export function refusesDestroy(resource: AnyResource): boolean {
  const { delete: remove, onDestroy, kind, whyNoDelete, deletionPolicy = "delete" } = resource;
  if (deletionPolicy !== "delete") return deletionPolicy === "prevent";
  return !remove && (onDestroy ? onDestroy === "Refuse" : kind !== "Singleton" || whyNoDelete !== undefined);
}

/** The outermost attribute, from the root down to this one, that no update changes. */
export function frozenBy(site: Site): Site | undefined {
  const way = [...site.outer, site];
  const option = way.find(({ attribute }) => attribute.is.has("CreateOption"));
  return option ?? way.find(({ attribute }) => replaces(attribute));
}

export const isRefused = (site: Site): boolean => (site.outer[0] ?? site).attribute.is.has("NoReplace");

export function onChangeOf(resource: AnyResource, site: Site): OnChange | null {
  const { attribute } = site;
  if (!isInput(attribute)) return null;
  const frozen = frozenBy(site);
  if (attribute.twinOf !== undefined || frozen?.attribute.is.has("CreateOption")) return "none";
  if (frozen) return refusesDestroy(resource) || isRefused(site) ? "refuse" : "replace";
  // What only holds other inputs changes with one of them, and so does what they agree on.
  const [first = "update", ...others] = partsOf(resource, site).map((part) => onChangeOf(resource, part));
  return others.every((one) => one === first) ? first : "update";
}

function partsOf({ attributes }: AnyResource, site: Site): Site[] {
  const { attribute, outer } = site;
  if (attribute.id === "+secret_values") {
    const isHolder = (one: Attribute) => ["Map", "Dynamic", "JSON"].includes(one.type) && childrenOf(one).length === 0;
    return sitesIn(attributes).filter(({ attribute: one }) => isInput(one) && !one.is.has("Managing") && isHolder(one));
  }
  if (attribute.type !== "Object") return [];
  return attribute.attributes
    .filter(isInput)
    .map((one) => ({ attribute: one, name: `${site.name}.${one.name}`, outer: [...outer, site] }));
}

const plain = (because: string): Reason => ({ because, sources: [] });

function cite({ placeOf }: Context, because: string, ...places: [what: string, at: { pointer: string } | undefined][]) {
  const sources = places.flatMap(([what, at]) => (at && placeOf ? { at: placeOf(at.pointer), what } : []));
  return { because, sources };
}

function decided({ decisions }: Owner, attribute: string | undefined, setting: string, value: unknown) {
  const found = decisions.find((one) => one.attribute === attribute && one.setting === setting && one.value === value);
  return found && reasonOf(found);
}

/** Why a change does what it does, or why the attribute is an output. */
export function reasonFor(owner: Owner, site: Site): Reason {
  const { resource } = owner;
  const onChange = onChangeOf(resource, site);
  if (onChange === null) return whyOutput(owner, site);
  const own = whyChanges(owner, site, onChange);
  if (onChange !== "refuse") return own;
  const refusal = isRefused(site) && decided(owner, (site.outer[0] ?? site).name, "on_change", "refuse");
  if (refusal)
    return { ...own, because: `${own.because}. So it needs a new object, which is refused because ${refusal.because}` };
  return { ...own, because: `${own.because}. So it needs a new object, but ${whyNoDestroy(resource)}` };
}

export function whyNoDestroy({ deletionPolicy, whyNoDelete, onDestroy, decisions = [] }: AnyResource): string {
  if (deletionPolicy === "prevent") return 'its deletion_policy is "prevent" unless you set another';
  if (whyNoDelete) return `the API's delete is not used. ${whyNoDelete.replace(/\.$/, "")}`;
  const found = decisions.find(({ attribute, setting }) => attribute === undefined && setting === "delete")?.inferred;
  if (!found?.value) return "no operation deletes the object";
  return onDestroy ? 'its on_destroy is "refuse"' : `${found.value} is not used as its delete`;
}

function whyChanges(owner: Owner, site: Site, onChange: OnChange): Reason {
  const { attribute, name } = site;
  if (attribute.twinOf !== undefined) {
    return plain(`it is write-only, so Terraform cannot see it change. Change ${name}_version to send it again`);
  }
  const frozen = frozenBy(site);
  if (frozen && frozen !== site) {
    const outer = whyChanges(owner, frozen, onChange);
    return { ...outer, because: `it is inside ${frozen.name}, which does so because ${outer.because}` };
  }
  if (attribute.is.has("CreateOption")) {
    return (
      decided(owner, name, "create_option", true) ??
      plain("it is a create option, which only says how to create the object")
    );
  }
  if (frozen) {
    const reason = whyReplaces(owner, site);
    const lasting = decided(owner, name, "create_option", false);
    return lasting
      ? { ...reason, because: `${reason.because}. It is not a create option, since ${lasting.because}` }
      : reason;
  }
  if (onChange === "update") return whyUpdates(owner, site);
  const parts = partsOf(owner.resource, site).map((part) => part.name);
  return plain(`so does a change to each attribute that it can set: ${parts.join(", ")}`);
}

function whyUpdates(owner: Owner, site: Site): Reason {
  const { resource, model } = owner;
  const root = (site.outer[0] ?? site).attribute;
  const { id, is, schemas } = site.attribute;
  if (is.has("Unsent")) return plain("it is kept in the state for hooks, and the API has no such field");
  if (id === "+deletion_policy") return plain("it is kept in the state, and the API is not told");
  if (id === "+secret_values") return plain("each of its values is sent as a part of the attribute that its key names");
  if (isFile(root) && site.outer[0]) return whyUpdates(owner, site.outer[0]);
  if (is.has("Managing"))
    return plain(`changing it makes the provider send ${site.name.replace(/_version$/, "")} again`);
  if (root.listUpdate) {
    const calls = listCallsOf({ ...root.listUpdate, clear: undefined }).map(({ operation }) => operation);
    const because = root.listUpdate.replace
      ? `${calls[0]} takes the whole list`
      : `${calls[0]} adds an element, and ${calls.at(-1)} removes one`;
    return cite(
      owner,
      because,
      ...calls.map((id): Parameters<typeof cite>[2] => ["the operation", operationIn(model, id)]),
    );
  }
  if (root.is.has("URLOnly")) {
    const call = callTaking(resource, root);
    if (call?.only && resource.update.includes(call))
      return plain(`it is only stored, and is sent with the next change that ${call.operation} makes`);
    return plain(
      `it is ${call ? `only a parameter of ${call.operation}` : "in no request"}, and is not a field of the object`,
    );
  }
  const call =
    resource.update.findLast(({ only }) => only?.includes(root.name)) ?? resource.update.find(({ only }) => !only);
  if (!call) return plain("no operation accepts it, so the new value is only stored");
  const stated =
    decided(owner, site.name, "update", call.operation) ??
    (fieldIn(stepOf(resource, call), site) ? undefined : decided(owner, site.name, "immutable", false));
  if (stated) return { ...stated, because: `${call.operation} sends it, since ${stated.because}` };
  const later = is.has("UpdateOnly")
    ? ". The create operation does not, so an update sets it straight after the create"
    : "";
  const pair = resource.update.filter(({ only, when }) => when && only?.includes(root.name));
  if (pair.length > 0) {
    const says = pair.map(({ operation, when }) => `${operation} ${when === "Set" ? "sets" : "clears"} it`);
    const back = isRefused(site) ? "fails the plan" : "replaces the object";
    return cite(
      owner,
      says.join(", and ") + (pair.length === 1 ? `. No operation undoes that, so changing it back ${back}` : later),
      ["the update", operationIn(model, call.operation)],
    );
  }
  const [first = "", ...inner] = placeIn("update", site);
  const place = [...(call.places?.[first] ?? [first]), ...inner].join(".");
  const as = place && place !== placeIn("create", site).join(".") ? ` as "${place}"` : "";
  return cite(
    owner,
    `${call.operation} takes it${as}${later}`,
    ["the update", operationIn(model, call.operation)],
    ["the field in its body", schemas.update],
  );
}

function whyReplaces(owner: Owner, site: Site): Reason {
  const { resource, model } = owner;
  const { attribute, name } = site;
  const { is } = attribute;
  const create =
    resource.create.find((call) => takes(call, attribute) || fieldIn(stepOf(resource, call), site, "create")) ??
    resource.create[0];
  const ofCreate: [string, { pointer: string } | undefined] = ["the create", operationIn(model, create?.operation)];
  if (is.has("Parent")) {
    const parent = attribute.refers
      ? `the ${attribute.refers.resource} that the object belongs to`
      : "the object's parent";
    const call = callTaking(resource, attribute) ?? create;
    const because = `it identifies ${parent} in the path of ${call?.operation}. Renaming that parent does not replace the object`;
    return cite(owner, because, ["the operation", operationIn(model, call?.operation)]);
  }
  if (is.has("Managing")) {
    const secret = resource.attributes.find((one) => `${one.name}_version` === name)?.twinOf;
    return plain(`changing it sends a new ${secret}, which no update can change`);
  }
  if (resource.iam && site.outer.length === 0)
    return plain("it identifies the grant, so another value means another grant");
  const stated = decided(owner, name, "immutable", true);
  if (stated || is.has("Immutable")) return stated ?? plain("it is immutable");
  const [update] = resource.update;
  if (!update) return whyNoUpdate(owner);
  if (is.has("URLOnly")) {
    const place = create && placeholdersIn(create.path).includes(name) ? "path" : "query";
    const because = `it is a parameter in the ${place} of ${create?.operation}, and no update has a field for a new value`;
    return cite(owner, because, ofCreate, ["the update", operationIn(model, update.operation)]);
  }
  const updates =
    resource.update.length > 2
      ? "any update operation"
      : resource.update.map(({ operation }) => operation).join(" or ");
  const namesake = resource.update.map((call) => fieldIn(stepOf(resource, call), site)).find(Boolean);
  const because = !namesake
    ? `it is in the body of ${create?.operation}, but not in that of ${updates}`
    : namesake.readOnly
      ? `the body of ${updates} marks it readOnly`
      : `the field of that name in the body of ${updates} has a different type than in ${create?.operation}`;
  return cite(
    owner,
    because,
    ["the field in the create request", attribute.schemas.create],
    namesake
      ? ["the field in the update request", namesake]
      : ["the update request", stepOf(resource, update)?.request?.schema ?? operationIn(model, update.operation)],
  );
}

function whyNoUpdate(owner: Owner): Reason {
  const { resource, model, decisions } = owner;
  const harmful = model.corrections.find(({ name, role }) => name === resource.name && role === "update");
  if (harmful) {
    const because = `the object has no update that is safe to call. ${harmful.reason.replace(/\.$/, "")}`;
    return cite(owner, because, ["the update that is not used", operationIn(model, harmful.operation)]);
  }
  const reason = decided(owner, undefined, "immutable", true) ?? decided(owner, undefined, "update", false);
  if (!reason) return plain("the object has no update");
  const { by, inferred } = decisions.find((one) => !one.attribute && one.setting === "update") ?? {};
  const others = (by === "rule" && inferred?.considered) || [];
  const passed = others.map(({ value, evidence }) => `. ${value} was not used, because ${evidence}`);
  return { ...reason, because: `the object has no update: ${reason.because}${passed.join("")}` };
}

function whyOutput(owner: Owner, site: Site): Reason {
  const { id, is, schemas } = site.attribute;
  const outer = site.outer.find(({ attribute }) => !isInput(attribute));
  if (outer) return plain(`it is inside the computed attribute ${outer.name}`);
  if (id.startsWith("+") || id === "{}") return plain("the provider calculates it");
  const stated = decided(owner, site.name, "output", true);
  if (stated) return stated;
  if (schemas.read?.readOnly) return cite(owner, "the spec marks it readOnly", ["the field", schemas.read]);
  const isKey = owner.resource.keys.includes(site.name);
  // A request's field of that name may be another variant's.
  const variant = site.outer.findLast(({ attribute }) => attribute.is.has("Variant"));
  if (variant && !is.has("Echoed")) return plain(`no request lets it be set in the variant ${variant.name}`);
  const sent = fieldIn(owner.resource.finding?.creates[0], site, "create");
  if (sent?.readOnly) return cite(owner, "the create request marks it readOnly", ["the field", sent]);
  if (isKey) return plain("it is the key that the server gives the object");
  if (sent && childrenOf(site.attribute).length > 0) return plain("every field in it is computed");
  if (sent || is.has("Echoed")) return plain("only the server sets it, although a request has a field for it");
  const because = is.has("NeverRead")
    ? "only the create operation returns it"
    : "a response has it, and no request does";
  return cite(owner, because, ["the field", schemas.read]);
}

const takes = ({ path, params }: Call, { name }: Attribute) =>
  placeholdersIn(path).includes(name) || params.some(({ from }) => from === name);

function callTaking({ create, read, update, delete: remove }: AnyResource, attribute: Attribute): Call | undefined {
  return [...create, read, ...update, remove].find((call) => call && takes(call, attribute));
}

function stepOf({ finding }: AnyResource, { operation }: Call): Step | undefined {
  return (
    finding &&
    [finding.update, ...finding.fieldUpdates, ...finding.creates].find((one) => one?.operation.id === operation)
  );
}

/** The field of a request that stands where the attribute does. */
function fieldIn(step: Step | undefined, site: Site, body: "create" | "update" = "update"): Schema | undefined {
  let schema = step?.request?.schema;
  for (const wanted of placeIn(body, site)) {
    const members = membersOf(schema && ["list", "map"].includes(kindOf(schema)) ? elementOf(schema) : schema);
    schema = [...members].find(([name]) => spellingOf(name) === spellingOf(wanted))?.[1].schema;
  }
  return schema;
}
