import pluralize from "pluralize";
import type { Step } from "../../discover/findings.js";
import { hasKeyInArguments } from "../../discover/procedures.js";
import { stepsOf } from "../../discover/steps.js";
import { memoize } from "../../shared/memoize.js";
import { shapeOf } from "../../shared/path-shape.js";
import type { Attribute, Call, Resource } from "../provider-model.js";
import { wordsOf } from "../spelling.js";
import { childrenOf, inputsIn } from "../tree.js";

const PLACEHOLDER = /\{\+?([^{}]+)\}/g;

const placeholders = memoize((path) => [...path.matchAll(PLACEHOLDER)].map(([, name]) => name as string));

export function placeholdersIn(path: string): string[] {
  return [...placeholders(path)];
}

const singular = memoize((name) => pluralize.singular(wordsOf(name)));

/** The call whose path stands for one of a resource's objects, and so starts the paths of its children. */
export function itemCallOf({ read, delete: remove, keys }: Resource): Call | undefined {
  const isItem = (call: Call | undefined) =>
    call && !call.match && keys.every((key) => placeholdersIn(call.path).includes(key));
  return [read, remove].find(isItem);
}

function callsOf({ create, read, update, delete: remove }: Resource): Call[] {
  return [...create, read, ...update, remove].filter((call) => call !== undefined);
}

/** Works out which attributes hold the key of another resource. */
export function linkResources(resources: readonly Resource[]): void {
  const byShape = new Map<string, Resource>();
  const byNoun = new Map<string, Resource[]>();
  for (const resource of resources) {
    const item = resource.kind === "Owned" ? itemCallOf(resource) : undefined;
    if (!item && !hasKeyInArguments(resource.finding)) continue;
    if (item && !byShape.has(shapeOf(item.path))) byShape.set(shapeOf(item.path), resource);
    const words = resource.key.split("_");
    for (const noun of words.map((_, at) => words.slice(at).join("_"))) {
      byNoun.set(noun, [...(byNoun.get(noun) ?? []), resource]);
    }
  }
  for (const resource of resources) {
    linkParents(resource, byShape);
    for (const list of resource.attributes) linkElements(list, byShape);
    for (const key of resource.attributes) if (key.target) key.refers ??= heldTarget(key, resource, resources);
    for (const { attribute } of inputsIn(resource.attributes))
      attribute.refers ??= relatedTo(attribute, resource, resources) ?? referenceOf(attribute, resource, byNoun);
  }
}

/** An element that is added by a call below another object is that object's key. */
function linkElements(list: Attribute, byShape: ReadonlyMap<string, Resource>): void {
  const path = list.listUpdate?.add?.call.path ?? "";
  const [name] = placeholdersIn(path);
  const holder = name === list.name ? list : childrenOf(list).find((field) => name === `${list.name}.${field.name}`);
  const other = holder && byShape.get(shapeOf(path.slice(0, path.indexOf("}") + 1)));
  const [key] = other?.keys ?? [];
  if (holder && other && key) holder.refers ??= { resource: other.name, attribute: key };
}

/** A link whose path ends in a second object, as `/users/{id}/roles/apps/{app}` does, points to what that object holds. */
function heldTarget(key: Attribute, link: Resource, resources: readonly Resource[]): Attribute["refers"] {
  const [{ operation, request }] = link.finding.creates;
  const holder = /\}.*(\/[^/]+\/\{\})$/.exec(shapeOf(operation.path))?.[1];
  const held = resources.find(
    ({ kind, finding, create }) =>
      kind === "Owned" &&
      finding.read?.response?.schema.definition === request?.schema.definition &&
      holder !== undefined &&
      shapeOf(create[0]?.path ?? "")
        .replace(/\/[^/]+$/, "")
        .endsWith(holder),
  );
  const id = held?.attributes.find(({ wire }) => String(wire) === String(key.wire));
  return held && id && { resource: held.name, attribute: id.name };
}

/** The resource whose `type` a JSON:API relationship names. */
function relatedTo(attribute: Attribute, owner: Resource, resources: readonly Resource[]): Attribute["refers"] {
  const { related } = attribute.elem ?? attribute;
  if (related === undefined) return undefined;
  const [target, rival] = resources.filter(
    ({ kind, attributes }) =>
      kind === "Owned" && attributes.some((one) => one.id === "type" && one.default === related),
  );
  const id = target?.attributes.find(({ wire }) => String(wire) === "id");
  return target && id && !rival && target !== owner ? { resource: target.name, attribute: id.name } : undefined;
}

function linkParents(resource: Resource, byShape: ReadonlyMap<string, Resource>): void {
  for (const { path } of callsOf(resource)) {
    const names = placeholdersIn(path);
    const segments = shapeOf(path.replace(/:\w+$/, "/")).split("/");
    // The nearest parent goes first: it has the keys of those above it too.
    for (let end = segments.length; end > 1; end--) {
      const parent = byShape.get(segments.slice(0, end).join("/"));
      const theirs = parent && parent !== resource ? placeholdersIn(itemCallOf(parent)?.path ?? "") : [];
      const own = theirs.map((_, at) => resource.attributes.find(({ name }) => name === names[at]));
      if (!parent || !own.every((attribute) => attribute?.is.has("Parent"))) continue;
      for (const [at, attribute] of own.entries()) {
        if (attribute) attribute.refers ??= { resource: parent.name, attribute: theirs[at] as string };
      }
    }
  }
}

/** The resource that a field is named after, if there is just one that it could mean. */
function referenceOf(attribute: Attribute, owner: Resource, byNoun: ReadonlyMap<string, Resource[]>) {
  const leaf = attribute.elem ?? attribute;
  if (!["String", "Integer"].includes(leaf.type) || leaf.enum || leaf.format?.includes("Time")) return undefined;
  const name = singular(attribute.name);
  const isLink = owner.kind === "Association" && owner.keys.includes(attribute.name);
  const fullName = fullNameIn(attribute.doc);
  const saysUser = isLink && (name === "username" || /\buser ?name\b/i.test(attribute.doc ?? ""));
  const [, subject = saysUser ? "user" : name, part] = /^(.+)_(id|uuid|sid|name|slug)$/.exec(name) ?? [];
  const isOwnKey = owner.keys.includes(attribute.name) && !isLink && !attribute.is.has("Parent");
  // These words say what a field holds, and not whose key it is.
  if (!part && /^(content|value|data|body|text|type|key)$/.test(name) && !attribute.is.has("Parent")) return undefined;
  // A key_id mostly names the key that something was signed or encrypted with.
  if (part && subject === "key" && !isLink && !attribute.is.has("Parent")) return undefined;
  if (isOwnKey || !(part || leaf.pick || isLink || fullName || attribute.is.has("Parent"))) return undefined;

  const own = shapeOf(owner.create[0]?.path ?? "");
  const scopeOf = (other: Resource) => shapeOf(other.create[0]?.path ?? "").replace(/(\/[^/{]+)*(\/\{\})?$/, "");
  const [best, rival] = (byNoun.get(subject) ?? [])
    .filter((other) => other !== owner && own.startsWith(scopeOf(other)))
    .sort((a, b) => scopeOf(b).length - scopeOf(a).length || a.key.length - b.key.length);
  if (!best || (rival && scopeOf(rival) === scopeOf(best) && best.key !== subject)) return undefined;

  const wanted = leaf.pick?.at(-1) ?? part;
  const has = (field: string | undefined) => best.attributes.find((one) => one.name === field);
  const ownKey = best.keys.findLast(
    (key, at) =>
      at === best.keys.length - 1 &&
      ((key === attribute.name && hasKeyInArguments(best.finding)) || (wanted?.endsWith("id") && key.endsWith(wanted))),
  );
  const target =
    has(ownKey) ?? has(wanted) ?? (wanted === "name" || wanted === "slug" ? undefined : has(best.keys.at(-1)));
  if (!target || target.is.has("Parent") || (leaf.type === "Integer" && target.type !== "Integer")) return undefined;
  return { resource: best.name, attribute: target.name };
}

/** The form of a full name that a description gives, such as projects/{project}/topics/{topic}. */
export function fullNameIn(doc: string | undefined): string | undefined {
  return /\b([a-zA-Z]+\/(\{[\w-]+\}|\*)\/)+[a-zA-Z]+\/(\{[\w-]+\}|\*)/.exec(doc ?? "")?.[0];
}

export function itemStepOf(resource: Resource): Step | undefined {
  return stepsOf(resource.finding).find(({ operation }) => operation.id === itemCallOf(resource)?.operation);
}
