// Configurations that satisfy the spec: for the docs, the generated tests and the probe.

import { placeholdersIn } from "../model/provider/links.js";
import type { Attribute, DataSource, ProviderModel, Resource } from "../model/provider-model.js";
import { replaces } from "../model/resources/gaps.js";
import { descend, importKeysOf, inputsIn, isInput, isUpdatable } from "../model/tree.js";
import { InputError } from "../shared/errors.js";
import { memoizeWeakly } from "../shared/memoize.js";
import { type Block, PREFIX, Reference, type Values } from "./expressions.js";
import { called, type Given, type Supplier, testSettingsOf, withGiven } from "./given.js";
import type { Style } from "./style.js";
import { attributeValue, objectValues, type Wish } from "./values.js";

/** An object, and those that it needs, which come in the order to make them. */
export interface Example {
  parents: Block[];
  subject: Block;
}

/** The stages of an object's life. One that would change nothing is absent. */
export interface TestLifecycle extends Example {
  update?: Values;
  replace?: Values;
  dataSources: Block[];
}

/** Makes the objects that others refer to, one of each type. Those for the docs have a style. */
export function startFamily(model: ProviderModel, styleOf?: (resource: Resource, isSubject: boolean) => Style) {
  const made = new Map<string, Block>();
  const underWay = new Set<string>();
  /** The values that its children give a parent, each with its setting. Those nearest to the subject come last, and win. */
  const setUps = new Map<Resource, [string, Given][]>();
  const noteSetUps = (child: Resource) => {
    for (const [name, given] of Object.entries(testSettingsOf(model, child).parents ?? {})) {
      const [resource, setting] = [called(model.resources, name), `tests.${child.key}.parents.${name}`];
      if (!resource) throw new InputError(`${setting}: there is no resource "${name}".`);
      setUps.set(resource, [[setting, given], ...(setUps.get(resource) ?? [])]);
      const block = made.get(resource.name);
      if (block) setUp(resource, block.values);
    }
  };
  const setUp = (resource: Resource, values: Values) => {
    for (const [setting, given] of setUps.get(resource) ?? [])
      withGiven(values, given, { model, resource, supplier, setting });
  };
  const make = (resource: Resource, isSubject: boolean): Block => {
    underWay.add(resource.name);
    noteSetUps(resource);
    const given = setUps.get(resource)?.map(([, values]) => values);
    const inputs = given
      ? settable(resource, Object.assign({}, testSettingsOf(model, resource).values, ...given))
      : indexOf(model).settable(resource);
    const values = createValues(
      model,
      resource,
      inputs,
      { ...wish(false), style: styleOf?.(resource, isSubject) },
      supplier,
    );
    setUp(resource, values);
    if (!isSubject) {
      underWay.delete(resource.name);
      // Objects of different kinds may share one space of names, as users and organisations often do.
      const own = PREFIX + "pqrstuvwxyz".charAt(made.size % 11);
      for (const [name, value] of values) if (value === `${PREFIX}a`) values.set(name, own);
    }
    for (const block of made.values()) {
      const parent = block.mode === "resource" ? resourceNamed(model, block.type) : undefined;
      if (!parent) continue;
      ignoreListOf(resource, block, parent);
      keepOutOfLists(values, block, parent, { ...wish(false), style: styleOf?.(parent, false) });
    }
    const givenAt = new Map(resource.attributes.flatMap(({ name, givenAt }) => (givenAt ? [[name, givenAt]] : [])));
    return { mode: "resource", type: resource.name, values, isSubject, givenAt };
  };
  const remember = (name: string, start: () => Block) => made.get(name) ?? (made.set(name, start()).get(name) as Block);
  const supplier: Supplier = {
    made: (parent) => (underWay.has(parent.name) ? undefined : remember(parent.name, () => make(parent, false))),
    listed: ({ name }, values) =>
      remember(`data.${name}`, () => ({ mode: "data", type: name, values, isSubject: false })),
  };
  const wish = (full: boolean): Wish => ({
    full,
    refer({ refers }) {
      const parent = refers && resourceNamed(model, refers.resource);
      const block = parent && supplier.made(parent);
      return block && new Reference(block, refers.attribute);
    },
  });
  return { make, wish, supplier, parents: () => [...made.values()] };
}

/** A parent that can set the list which holds its child would otherwise take the child out again. */
function ignoreListOf({ read, create, attributes }: Resource, block: Block, parent: Resource): void {
  const shared = parent.attributes.find(
    ({ name, listUpdate }) => block.values.has(name) && listUpdate?.add?.call.operation === create[0]?.operation,
  );
  if (shared) block.ignores = [shared.name];
  // So would one that has a field which the child's own call sets.
  const fields = parent.update.flatMap(({ operation, only = [] }) => (operation === create[0]?.operation ? only : []));
  if (fields.some((name) => block.values.has(name))) block.ignores = fields;
  if (!read?.match || read.operation !== parent.read?.operation) return;
  const end = attributes.find(({ name }) => name === read.match?.[0]);
  const field = read.exclusive ? (end?.readAs ?? end?.wire)?.[0] : read.unwrap[parent.read.unwrap.length];
  const holds = (one: Attribute): boolean =>
    one.wire[0] === field || (one.is.has("Variant") && one.attributes.some(holds));
  block.ignores = parent.attributes.filter((one) => isInput(one) && holds(one)).map(({ name }) => name);
  // The elements that the parent is made with must not have the child's name.
  for (const name of block.ignores) if (block.values.has(name)) block.values.set(name, renamed(block.values.get(name)));
}

/** A child that its parent was made with would exist already. The parent gets another element, or does without it. */
function keepOutOfLists(child: Values, { values, ignores = [] }: Block, parent: Resource, wish: Wish): void {
  const references = [...child.values()].filter((one) => one instanceof Reference).map(textOf);
  const isChild = (element: unknown) =>
    element instanceof Map &&
    [...element].some(([name]) => child.has(name)) &&
    [...element].every(([name, value]) => !child.has(name) || textOf(child.get(name)) === textOf(value));
  const apart = (attribute: Attribute | undefined, value: unknown): unknown => {
    const fieldOf = (name: string) => attribute?.attributes.find((one) => one.name === name);
    if (value instanceof Map) return new Map([...value].map(([name, inner]) => [name, apart(fieldOf(name), inner)]));
    if (!attribute || !Array.isArray(value)) return value;
    if (value.some(isChild)) return attributeValue(attribute, wish, 1);
    const others = value.filter((element) => !references.includes(textOf(element)));
    return others.length < (attribute.min ?? 0) ? value : others;
  };
  for (const attribute of parent.attributes.filter(({ name }) => ignores.includes(name) && values.has(name)))
    values.set(attribute.name, apart(attribute, values.get(attribute.name)));
}

function renamed(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(renamed);
  if (value instanceof Map) return new Map([...value].map(([name, inner]) => [name, renamed(inner)]));
  return value === `${PREFIX}a` ? `${PREFIX}o` : value;
}

const indexOf = memoizeWeakly((model: ProviderModel) => ({
  byName: new Map(model.resources.map((one) => [one.name, one])),
  sourcesByName: new Map(model.dataSources.map((one) => [one.name, one])),
  byRead: new Map(model.dataSources.toReversed().map((one) => [one.read.operation, one])),
  // A parent is made again for each of its children.
  settable: memoizeWeakly((resource: Resource) => settable(resource, testSettingsOf(model, resource).values)),
}));

export function resourceNamed(model: ProviderModel, name: string): Resource | undefined {
  return indexOf(model).byName.get(name);
}

export function dataSourceNamed(model: ProviderModel, name: string): DataSource | undefined {
  return indexOf(model).sourcesByName.get(name);
}

function requestsOf({ finding }: Resource) {
  return { create: finding.creates[0].request?.schema, update: finding.update?.request?.schema };
}

/** The attributes that the first create path leaves to the configuration, with those of its address as required. */
function settable(resource: Resource, stated: Given = {}): Attribute[] {
  const [create] = resource.create;
  const inAddress = [...placeholdersIn(create?.path ?? ""), ...(create?.params ?? []).map(({ from }) => from)];
  const takesOtherPath = resource.attributes.some(
    ({ name, is }) => is.has("Parent") && !inAddress.includes(name) && (stated[name] ?? null) !== null,
  );
  const hasVariant = resource.attributes.some(({ name, is }) => is.has("Variant") && stated[name] != null);
  const isOpen = ({ name, is, refers }: Attribute) =>
    !Object.hasOwn(stated, name) && !(is.has("Shared") && !refers) && !(hasVariant && is.has("Variant"));
  return resource.attributes
    .filter((one) => isInput(one) && isOpen(one))
    .map((attribute) => {
      const { name, is } = attribute;
      const isAddress =
        (inAddress.includes(name) && !takesOtherPath) || (resource.keys.includes(name) && !is.has("Parent"));
      if (isAddress && is.has("Optional")) return { ...attribute, is: new Set([...is, "Required" as const]) };
      return attribute;
    });
}

/** The attribute that tells an object from the others under its parents. */
export function ownKeyOf({ kind, keys, attributes }: Resource): Attribute | undefined {
  return kind === "Owned" ? attributes.find(({ name }) => name === keys.at(-1)) : undefined;
}

function createValues(
  model: ProviderModel,
  resource: Resource,
  inputs: Attribute[],
  wish: Wish,
  supplier: Supplier,
): Values {
  // An element of its parent's list has to differ from those that the parent was made with.
  const turn = resource.kind === "Association" && resource.read?.match && resource.update.length === 0 ? 1 : 0;
  const key = wish.style ? undefined : ownKeyOf(resource)?.id;
  const values = objectValues(inputs, requestsOf(resource), { ...wish, key }, wish.style ? 0 : turn);
  if (!wish.style && (resource.deletionPolicy ?? "delete") !== "delete") values.set("deletion_policy", "delete");
  if (resource.iam) grant(values, 0);
  keepOneEnd(resource, values);
  const laying = { model, resource, supplier, setting: `tests.${resource.key}.values` };
  const stated = withGiven(new Map(values), testSettingsOf(model, resource).values ?? {}, laying);
  // A secret that the user gave for the tests stays out of the docs.
  for (const one of wish.style && model.tests[resource.key] ? resource.attributes : []) {
    const isSecret = stated.has(one.name) && descend([one]).some(({ is }) => is.has("Sensitive"));
    if (isSecret) stated.set(one.name, values.get(one.name) ?? attributeValue(one, wish, 0));
  }
  return stated;
}

/** Of the ways to name a link's other end, one is used: that which its type names, or else the first. */
function keepOneEnd({ kind, keys, attributes }: Resource, values: Values): void {
  if (kind !== "Association") return;
  const ends = attributes.filter(({ name, is, wire }) => keys.includes(name) && is.has("Optional") && wire.length > 1);
  const holders = ends.map(({ wire }) => wire[0]);
  const kept = holders.find((holder) => [...values.values()].includes(holder)) ?? holders[0];
  for (const { name, wire } of ends) if (wire[0] !== kept) values.delete(name);
}

/** A role and a member of the forms that policies take, which their schemas seldom state. */
function grant(values: Values, turn: 0 | 1): void {
  const [role, member] = ["roles/viewer", `user:${turn ? "second" : "first"}@example.com`];
  const wanted = { role, member, members: [member], bindings: [{ role, members: [member] }] };
  for (const [name, value] of Object.entries(wanted)) if (values.has(name)) values.set(name, value);
}

export function resourceExample(model: ProviderModel, resource: Resource, mode: Block["mode"] = "resource"): Example {
  const family = startFamily(model);
  const subject = { ...family.make(resource, true), mode };
  if (mode !== "resource") subject.values.delete("deletion_policy");
  return { parents: family.parents(), subject };
}

export function testLifecycleOf(model: ProviderModel, resource: Resource): TestLifecycle {
  const family = startFamily(model);
  const subject = family.make(resource, true);
  const { values = {}, extras: all = {} } = model.tests[resource.key] ?? {};
  const extras = Object.fromEntries(Object.entries(all).filter(([name]) => !Object.hasOwn(values, name)));
  const layingOf = (part: string) => ({
    model,
    resource,
    supplier: family.supplier,
    setting: `tests.${resource.key}.${part}`,
  });
  const created = withGiven(subject.values, extras, layingOf("extras"));

  // A new key would be a rename, which not every API that accepts the field carries out.
  const inputs = indexOf(model)
    .settable(resource)
    .filter(({ name }) => !Object.hasOwn(extras, name));
  const needed = resource.update.flatMap(({ params }) =>
    params.flatMap(({ from, required }) => (required && from) || []),
  );
  const changeable = inputs.filter(
    ({ name, is }) => !resource.keys.includes(name) && (!is.has("URLOnly") || needed.includes(name)),
  );
  const changes = isUpdatable(resource)
    ? objectValues(changeable, requestsOf(resource), { ...family.wish(true), depth: depthToFill(changeable) }, 1)
    : [];
  const changed = new Map([...created, ...changes]);
  for (const list of inputs) if (list.listUpdate?.deletes) keepChildren(list, created, changed);
  if (resource.iam && resource.update.length > 0) grant(changed, 1);
  const updated = withGiven(changed, model.tests[resource.key]?.updates ?? {}, {
    ...layingOf("updates"),
    base: created,
  });
  const update = updated.size === created.size && textOf(updated) === textOf(created) ? undefined : updated;

  const replace = replacementOf(inputs, update ?? created, family.wish(false));
  return { parents: family.parents(), subject, update, replace, dataSources: readersOf(model, resource, subject) };
}

/** A child keeps its name and what no update changes, or the test would not change it in place. */
function keepChildren({ name, elem, listUpdate }: Attribute, created: Values, changed: Values): void {
  const [before, after] = [created, changed].map((values) => [values.get(name)].flat()[0]);
  if (!(before instanceof Map) || !(after instanceof Map)) return;
  const child = new Map(after);
  for (const field of elem?.attributes ?? []) {
    if (!replaces(field) && !listUpdate?.keys?.includes(field.name)) continue;
    if (before.has(field.name)) child.set(field.name, before.get(field.name));
    else child.delete(field.name);
  }
  changed.set(name, [child]);
}

/** Terraform takes minutes over a test that sets many more values than this. */
const MOST_FILLED = 300;

/** The deepest level down to which an object has no more inputs than a test can set. Its own are always set. */
function depthToFill(attributes: readonly Attribute[]): number | undefined {
  const depths = inputsIn(attributes).map(({ attribute }) => attribute.path.length);
  const over = depths.sort((a, b) => a - b)[MOST_FILLED];
  return over && Math.max(over - 1, 2);
}

function textOf(value: unknown): string {
  return JSON.stringify(value, (_, inner) => {
    if (inner instanceof Reference) return `${inner.block.type}.${inner.attribute}`;
    return inner instanceof Map ? [...inner] : inner;
  });
}

/** The same configuration, but for one plain attribute that needs a new object. */
function replacementOf(attributes: readonly Attribute[], values: Values, wish: Wish): Values | undefined {
  for (const attribute of attributes) {
    const { name, is, type, refers } = attribute;
    if (!replaces(attribute) || is.has("Parent") || is.has("NoReplace") || refers || !values.has(name)) continue;
    if (attribute.format === "File") return new Map([...values, [name, attributeValue(attribute, wish, 1)]]);
    if (!["String", "Integer", "Number"].includes(type) || attribute.enum) continue;
    if (values.get(name) === "roles/viewer") return new Map([...values, [name, "roles/editor"]]);
    const other = attributeValue(attribute, wish, 1);
    if (other !== values.get(name)) return new Map([...values, [name, other]]);
  }
  return undefined;
}

/** The resource's own data source, and a list that must hold its object. */
function readersOf(model: ProviderModel, resource: Resource, subject: Block): Block[] {
  if (!resource.read) return [];
  const own = (name: string) => new Reference(subject, name);
  const keys = importKeysOf(resource).map((name): [string, unknown] => [name, own(name)]);
  const readers: Block[] = [
    {
      mode: "data",
      type: resource.name,
      values: new Map(keys),
      isSubject: true,
      dependsOn: keys.length > 0 ? undefined : subject,
    },
  ];

  const isUsable = (name: string) => subject.values.has(name) || resource.keys.includes(name);
  const list = resource.lists.find(({ path, operation }) => {
    const isOwnPath = resource.create.length === 1 || path === resource.create[0]?.path;
    return isOwnPath && operation !== resource.read?.operation && placeholdersIn(path).every(isUsable);
  });
  const source = list && indexOf(model).byRead.get(list.operation);
  // A list of summaries serves the runtime's checks, but is not known to the mock as a list of these objects.
  if (!list || source?.finding.of !== resource.finding.id) return readers;
  const names = placeholdersIn(list.path);
  const values: Values = new Map(placeholdersIn(source.read.path).map((name, at) => [name, own(names[at] as string)]));
  for (const { name, from } of source.read.params) {
    const argument = source.arguments.find((one) => one.name === from);
    const { from: supplier, value } = list.params.find((param) => param.name === name) ?? {};
    // Left to its default, the list may hide the object.
    if (argument?.type === "String" && value !== undefined) values.set(argument.name, value);
    if (!argument?.is.has("Required")) continue;
    if (from && supplier && isUsable(supplier)) values.set(from, own(supplier));
  }
  return [...readers, { mode: "data", type: source.name, values, isSubject: true, dependsOn: subject }];
}

/** Values for the provider's shared parameters, which suit every resource that takes them. */
export function sharedValues(model: ProviderModel): Map<string, string> {
  const wish: Wish = { full: false, refer: () => undefined };
  const inputs = model.resources.flatMap(({ attributes }) => attributes.filter(({ is }) => is.has("Shared")));
  return new Map(
    model.shared.flatMap(({ name, default: stated }): [string, string][] => {
      const users = inputs.filter((one) => one.name === name);
      const user = users.find(({ pattern }) => pattern) ?? users[0];
      return user && !stated
        ? [[name, String(attributeValue(user, wish, 0)).replaceAll("{prefix}", "example-one")]]
        : [];
    }),
  );
}
