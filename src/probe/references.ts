// The objects that a field may name, where the model is not sure enough to say: those that the probe can make, its
// parents' values, and the entries of catalogues.
import { endOf } from "../examples/borrowing.js";
import { type Block, Reference } from "../examples/expressions.js";
import { argumentsOf, itemsOf } from "../examples/given.js";
import { resourceNamed } from "../examples/index.js";
import { resourcesCalled } from "../examples/likely-references.js";
import type { Attribute, DataSource, ProviderModel, Resource } from "../model/provider-model.js";
import { singular, singulars, stem } from "../vocabulary/words.js";
import type { Fields } from "./driver.js";
import { type ProbedResource, valuesOf } from "./probed-resource.js";
import { ask } from "./sandbox.js";
import { hasTestPrefix, holdsSensitive, isBlank, type Recipe, textOf } from "./values.js";

const MOST_ENTRIES = 3;
const HOW_NAMED = /^(id|uu?id|sid|arn|name|slug|key|alias|code|ref)$/;
const PERSON = /^(user|username|login|assignee|reviewer|approver|member|collaborator|owner)$/;
const NAMING = /^(new_\w+|name|title|slug|key|alias|username|login|display_name)$/;

export const referenceTo = (type: string, attribute: string, mode: Block["mode"] = "resource") =>
  new Reference({ mode, type, values: new Map(), isSubject: false }, attribute, mode === "resource");

/** What a field may name, and by which of that object's fields. */
interface Naming {
  /** The most exact first: `tsig_key`, then `key`. */
  nouns: string[];
  by?: string;
}

function namingOf(resource: Resource, attribute: Attribute): Naming | undefined {
  const { name, doc = "", elem } = attribute;
  const leaf = elem ?? attribute;
  const isPlain = ["String", "Integer"].includes(leaf.type) && !leaf.enum && attribute.type !== "Map";
  if (!isPlain || holdsSensitive(attribute) || couldIdentify(resource, attribute)) return undefined;
  const parse = (words: readonly string[]): Naming => {
    const by = HOW_NAMED.test(words.at(-1) ?? "") ? words.at(-1) : undefined;
    const rest = by ? words.slice(0, -1) : words;
    const nouns = rest.map((_, at) => rest.slice(at).join("_"));
    return { by, nouns: PERSON.test(rest.at(-1) ?? "") ? [...nouns, "user"] : nouns };
  };
  const named = parse(singulars(name));
  // "The head branch for the pull request" is a branch, and "List of label IDs to assign" has labels.
  const subject =
    /^(?:(?:the|an?) )?(?:(?:list|array|set) of )?(.*?)(?: (?:of|for|to|that|which|in|on|is|\w+ed)\b|[.,:(\n]|$)/i;
  const described = parse(singulars(subject.exec(doc)?.[1] ?? "").slice(-3));
  const ofLink = endOf(resource) === name ? parse(singulars(resource.name).slice(-3)).nouns : [];
  return { nouns: [...new Set([...named.nouns, ...described.nouns, ...ofLink])], by: named.by ?? described.by };
}

/** With another object's value in such a field, a create could land on that object. */
export function couldIdentify({ kind, keys, name: own }: Resource, { name, is }: Attribute): boolean {
  const isOwnName = own.endsWith(name.replace(/_(id|name|key|slug)$/, ""));
  return kind === "Owned" && !is.has("Parent") && (keys.includes(name) || NAMING.test(name) || isOwnName);
}

/** The fields by which an object is named, the likeliest for this attribute first. */
function keysAmong(fields: readonly Attribute[], keys: readonly string[], attribute: Attribute, by?: string): string[] {
  const isNumber = (attribute.elem ?? attribute).type === "Integer";
  const wanted = [
    singular(attribute.name),
    by,
    ...(isNumber || by ? [] : ["name"]),
    keys.at(-1),
    "id",
    "name",
    "slug",
    "key",
  ];
  const fits = ({ type, is }: Attribute) =>
    (type === "Integer" || (type === "String" && !isNumber)) && !is.has("Parent");
  return [...new Set(wanted)].flatMap((one) => fields.find((field) => field.name === one && fits(field))?.name ?? []);
}

/** The other kinds of object with the same noun and key, as a project's roles are beside an organization's. */
function namesakesOf({ resources }: ProviderModel, refers: NonNullable<Attribute["refers"]>): string[] {
  const nounOf = (name: string) => name.split("_").at(-1);
  return resources
    .filter(
      ({ name, kind }) => kind === "Owned" && name !== refers.resource && nounOf(name) === nounOf(refers.resource),
    )
    .flatMap(({ name, attributes }) => (attributes.some((one) => one.name === refers.attribute) ? name : []))
    .slice(0, 1);
}

function isBelow(model: ProviderModel, { attributes }: Resource, ancestor: Resource, depth = 5): boolean {
  const parents = new Set(
    attributes.map(
      ({ is, refers }) => is.has("Parent") && is.has("Required") && refers && resourceNamed(model, refers.resource),
    ),
  );
  return [...parents].some(
    (one) => one && (one === ancestor || (depth > 0 && isBelow(model, one, ancestor, depth - 1))),
  );
}

/** References to new objects of the kinds that an attribute may name. They are known before any request. */
export function newObjectsFor(model: ProviderModel, resource: Resource, attribute: Attribute): Reference[] {
  const { refers } = attribute;
  const isSkipped = (name: string) => model.tests[resourceNamed(model, name)?.key ?? ""]?.skip;
  if (refers) {
    const kinds = [refers.resource, ...(endOf(resource) === attribute.name ? namesakesOf(model, refers) : [])];
    return kinds.flatMap((name) => (isSkipped(name) ? [] : referenceTo(name, refers.attribute)));
  }
  const { nouns = [], by } = namingOf(resource, attribute) ?? {};
  const targets = nouns.map((noun) => resourcesCalled(model, resource, noun)).find((some) => some.length > 0) ?? [];
  return targets
    .filter((one) => !isSkipped(one.name) && !isBelow(model, one, resource))
    .slice(0, 2)
    .flatMap(({ name, attributes, keys }) =>
      keysAmong(attributes, keys, attribute, by)
        .slice(0, by ? 1 : 2)
        .map((key) => referenceTo(name, key)),
    );
}

/** A parent's value that has the attribute's name or ends in its noun, as `default_branch` does. */
function parentsValuesFor({ resource, family, sandbox }: ProbedResource, attribute: Attribute): Reference[] {
  const { nouns, by } = namingOf(resource, attribute) ?? {};
  const isAlike = ({ name, type }: Attribute) =>
    type === (attribute.elem ?? attribute).type &&
    ((name === attribute.name && name !== by) ||
      nouns?.some((noun) => name.endsWith(`_${noun}`) || (noun === "user" && name === "owner")));
  return [...family].flatMap(([type, state]) => {
    const parent = nouns && sandbox.model.resources.find(({ name }) => name === type);
    const fields = parent?.attributes.filter(
      (one) => isAlike(one) && !holdsSensitive(one) && !isBlank(state[one.name]),
    );
    return fields?.map(({ name }) => referenceTo(type, name)) ?? [];
  });
}

function argumentsFor({ resource, recipe }: ProbedResource, source: DataSource): Recipe {
  const names = [...(argumentsOf(source, resource) ?? [])];
  return new Map(names.flatMap(([name, own]) => (recipe.has(own) ? [[name, recipe.get(own)]] : [])));
}

/** The entries of a list that the object's parents lead to. */
export async function browse(probed: ProbedResource, source: DataSource, args = argumentsFor(probed, source)) {
  const at = { ...probed.sandbox.shared, ...valuesOf(probed, args, "") };
  const key = JSON.stringify([source.name, at]);
  const reply = probed.catalogues.get(key) ?? (await ask(probed.sandbox, { do: "browse", name: source.name, at }));
  probed.catalogues.set(key, reply);
  return reply;
}

/** Below a parent that each run makes anew, a value has to be looked up again. Any other is written down as it is. */
export function keysListedFor(
  probed: ProbedResource,
  source: DataSource,
  listed: Fields[],
  attribute: Attribute,
): unknown[] {
  const { sandbox, resource } = probed;
  const keys = sandbox.model.resources.find(({ name }) => name === source.of)?.keys ?? [];
  const by = attribute.refers?.attribute ?? namingOf(resource, attribute)?.by;
  // The value is written to tfsmith.yaml.
  const fields = itemsOf(sandbox.model, source).filter((one) => !holdsSensitive(one));
  const names = keysAmong(fields, keys, attribute, by);
  const field = names.find((name) => ["string", "number"].includes(typeof listed[0]?.[name]));
  if (!field) return [];
  if (isListedBelowOwn(probed, source)) return [referenceTo(source.name, field, "data")];
  const isText = (attribute.elem ?? attribute).type === "String";
  const lasting = listed.map((entry) => entry[field]).filter((value) => !hasTestPrefix(value));
  return lasting.slice(0, MOST_ENTRIES).map((value) => (isText ? String(value) : value));
}

function isListedBelowOwn(probed: ProbedResource, source: DataSource): boolean {
  return [...argumentsFor(probed, source).values()].some((value) => value instanceof Reference && value.isOwn);
}

/** The lists of things with that noun, the nearest to the resource's own path first. */
export function listsOf({ sandbox, resource }: ProbedResource, noun: string): DataSource[] {
  const own = resource.create[0]?.path ?? "";
  const nearness = ({ read }: DataSource) => [...read.path].findIndex((letter, at) => letter !== own[at]);
  const isOwn = ({ read }: DataSource) => resource.lists.some(({ operation }) => operation === read.operation);
  return sandbox.model.dataSources
    .filter((one) => stem(one.read.path.split("/").findLast(Boolean) ?? "").endsWith(stem(noun)))
    .filter((one) => argumentsOf(one, resource) && !isOwn(one))
    .sort((a, b) => nearness(b) - nearness(a));
}

async function cataloguesFor(probed: ProbedResource, attribute: Attribute): Promise<unknown[]> {
  const { resource, isBelowOwn } = probed;
  // A link would change what it leads to.
  if (resource.kind === "Association" && !isBelowOwn) return [];
  // So may a reference to an object that somebody manages, as when a new server takes over a disk.
  const isCatalogue = (source: DataSource) => !source.of || isListedBelowOwn(probed, source);
  for (const noun of namingOf(resource, attribute)?.nouns ?? []) {
    for (const source of listsOf(probed, noun).filter(isCatalogue).slice(0, 2)) {
      const entries = keysListedFor(probed, source, (await browse(probed, source)).objects ?? [], attribute);
      if (entries.length > 0) return entries;
    }
  }
  return [];
}

/** Values that name something which exists, or which the probe can make. Those that cost no request come first. */
export async function knownValuesFor(probed: ProbedResource, attribute: Attribute): Promise<unknown[]> {
  const { sandbox, resource } = probed;
  const [made, inherited] = [newObjectsFor(sandbox.model, resource, attribute), parentsValuesFor(probed, attribute)];
  const isSameName = (one: Reference) => one.attribute === attribute.name;
  const values = [
    ...inherited.filter(isSameName).slice(0, 1),
    ...made,
    ...inherited.filter((one) => !isSameName(one)).slice(0, 2),
  ];
  const all = made.length > 0 && !probed.isBelowOwn ? values : [...values, ...(await cataloguesFor(probed, attribute))];
  return [...new Map(all.map((one) => [textOf(one), attribute.elem ? [one] : one])).values()];
}
