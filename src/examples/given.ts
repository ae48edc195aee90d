// The values that `tests` gives, as they stand in a configuration.
import { isMapping } from "../config/schema-shape.js";
import { generatedSchema, type TestSettings } from "../config/test-settings.js";
import { placeholdersIn } from "../model/provider/links.js";
import type { Attribute, DataSource, ProviderModel, Resource } from "../model/provider-model.js";
import { isInput } from "../model/tree.js";
import { InputError } from "../shared/errors.js";
import { shapeOf } from "../shared/path-shape.js";
import { type Block, Encoded, Listed, PREFIX, Reference, type Values } from "./expressions.js";
import { generatedText } from "./generated.js";
import { attributeValue } from "./values.js";

export type Given = NonNullable<TestSettings[string]["values"]>;

/** Gives the blocks that values refer to. */
export interface Supplier {
  /** It is absent for the object itself, and for one that needs it. */
  made(resource: Resource): Block | undefined;
  listed(source: DataSource, values: Values): Block;
}

/** A setting has a resource's key, and a person may write its name. */
export function called<T extends { key: string; name: string }>(all: readonly T[], name: string): T | undefined {
  return all.find(({ key }) => key === name) ?? all.find((one) => one.name === name);
}

/** A resource's settings. A set of links needs what its link needs. */
export function testSettingsOf(model: ProviderModel, resource: Resource): TestSettings[string] {
  const own = model.tests[resource.key] ?? {};
  const isLink = (one: Resource) => !one.ownsLinks && one.create[0]?.operation === resource.create[0]?.operation;
  const link = resource.ownsLinks ? model.resources.find(isLink) : undefined;
  if (!link) return own;
  const { values: ofLink = {}, parents } = model.tests[link.key] ?? {};
  const values = resource.attributes.flatMap(({ name, listUpdate, elem }): [string, unknown][] => {
    if (!listUpdate) return Object.hasOwn(ofLink, name) ? [[name, ofLink[name]]] : [];
    const fields = elem?.attributes.filter((one) => ofLink[one.name] != null || one.is.has("Required")) ?? [];
    const end = link.keys.find((key) => !resource.keys.includes(key)) ?? "";
    const names = fields.length > 0 ? fields.map((one) => one.name) : [end];
    const element = fields.length > 0 ? Object.fromEntries(names.map((one) => [one, ofLink[one]])) : ofLink[end];
    return names.every((one) => ofLink[one] != null) ? [[name, [element]]] : [];
  });
  return {
    ...own,
    values: { ...(Object.fromEntries(values) as Given), ...own.values },
    parents: { ...parents, ...own.parents },
  };
}

/** For each parameter of a list, the resource's attribute that fills it. It is absent unless they are all its parents. */
export function argumentsOf(source: DataSource, { create }: Resource): Map<string, string> | undefined {
  const [path, own] = [source.read.path, create[0]?.path ?? ""];
  const names = placeholdersIn(path);
  const isAbove = shapeOf(own).startsWith(shapeOf(path.slice(0, path.lastIndexOf("}") + 1)));
  const isFilled = source.arguments.every(({ name, is }) => !is.has("Required") || names.includes(name));
  if (!source.items || !isFilled || (names.length > 0 && !isAbove)) return undefined;
  return new Map(names.map((name, at) => [name, placeholdersIn(own)[at] as string]));
}

/** The attributes of a list's elements. */
export function itemsOf({ resources }: ProviderModel, { of, attributes }: DataSource): Attribute[] {
  return resources.find(({ name }) => name === of)?.attributes ?? attributes;
}

interface Laying {
  model: ProviderModel;
  resource: Resource;
  supplier: Supplier;
  /** The setting's dotted path. */
  setting: string;
  /** What null takes an attribute back to. */
  base?: Values;
}

/** Lays given values over made-up ones. */
export function withGiven(values: Values, given: Given, laying: Laying): Values {
  const { resource, setting, base } = laying;
  const inputs = resource.attributes.filter(isInput);
  const unknown = Object.keys(given).find((name) => !inputs.some((one) => one.name === name));
  if (unknown !== undefined) {
    const known = inputs.map(({ name }) => name).join(", ");
    throw new InputError(`${setting}.${unknown}: it has no such input. It has: ${known}`);
  }
  // Parents come first, since a list's arguments are taken from them.
  for (const attribute of inputs.filter(({ name }) => Object.hasOwn(given, name))) {
    const { name, type } = attribute;
    const value = expression(given[name], attribute, values, laying);
    if (value !== null) values.set(name, type === "JSON" ? new Encoded(value) : encodedInside(value, attribute));
    else if (base?.has(name)) values.set(name, base.get(name));
    else values.delete(name);
  }
  return values;
}

/** Terraform takes a free-form value as JSON text at any depth. Inside an object, a text is taken to be that already. */
function encodedInside(value: unknown, { type, elem, attributes }: Attribute): unknown {
  if (value === null || typeof value === "string" || value instanceof Reference) return value;
  if (type === "JSON") return new Encoded(value);
  if (Array.isArray(value)) return elem ? value.map((one) => encodedInside(one, elem)) : value;
  if (!isMapping(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, one]) => {
      const field = elem ?? attributes.find(({ name }) => name === key);
      return [key, field ? encodedInside(one, field) : one];
    }),
  );
}

function expression(value: unknown, attribute: Attribute, values: Values, laying: Laying): unknown {
  const inner = (one: unknown) => expression(one, attribute, values, laying);
  const fail = (fault: string): never => {
    throw new InputError(`${laying.setting}.${attribute.name}: ${fault}`);
  };
  if (Array.isArray(value)) return value.map(inner);
  if (!isMapping(value)) return value;
  if ("$from" in value) return referenceTo(String(value.$from), attribute, values, laying, fail);
  if (!("$generate" in value)) return Object.fromEntries(Object.entries(value).map(([key, one]) => [key, inner(one)]));
  const { data } = generatedSchema.safeParse(value);
  if (!data) return fail(`$generate takes one of ${generatedSchema.shape.$generate.options.join(", ")}, and "for".`);
  return generatedText(data.$generate, `${laying.model.name} ${laying.setting}`, data.for);
}

function referenceTo(
  text: string,
  attribute: Attribute,
  values: Values,
  { model, resource, supplier }: Laying,
  fail: (fault: string) => never,
): Reference {
  const [, isData, type = "", field = ""] =
    /^(data\.)?(\w+)\.(\w+)$/.exec(text) ?? fail("$from takes RESOURCE.ATTRIBUTE or data.LIST.ATTRIBUTE.");
  const requireField = (all: readonly Attribute[]) =>
    all.some(({ name }) => name === field) || fail(`${type} has no attribute "${field}".`);
  if (!isData) {
    const target = called(model.resources, type) ?? fail(`there is no resource "${type}".`);
    requireField(target.attributes);
    const block = supplier.made(target) ?? fail(`${type} cannot be made first, since it needs this object.`);
    const isOwnKey = target.kind === "Owned" && field === target.keys.at(-1);
    return new Reference(block, field, isOwnKey || String(block.values.get(field)).includes(PREFIX));
  }
  const source = called(model.dataSources, type) ?? fail(`there is no data source "${type}".`);
  const names = argumentsOf(source, resource) ?? fail(`${type} is not a list that this object's parents lead to.`);
  requireField(itemsOf(model, source));
  const filled = new Map([...names].flatMap(([name, own]) => (values.has(own) ? [[name, values.get(own)]] : [])));
  const otherwise = attributeValue(attribute.elem ?? attribute, { full: false, refer: () => undefined }, 0);
  return new Listed(supplier.listed(source, filled), field, source.items as string, otherwise);
}
