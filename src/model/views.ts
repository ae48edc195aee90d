// The schemas that the runtime derives from declarations, as Terraform sees them.

import { withSecretValues } from "./attributes/secret-values.js";
import { blankAttribute } from "./attributes/walk.js";
import { withLocals } from "./face/locals.js";
import { withLookup } from "./lookups.js";
import { placeholdersIn } from "./provider/links.js";
import type { Attribute, DeclaredDataSource, DeclaredResource, ProviderModel, Trait } from "./provider-model.js";
import { inWords } from "./spelling.js";
import { importKeysOf } from "./tree.js";

/** What a resource's read returns, as outputs. */
function returned(attributes: readonly Attribute[]): Attribute[] {
  const isReturned = ({ is, readAs }: Attribute) => !is.has("NeverRead") || is.has("Retired") || readAs !== undefined;
  return attributes.filter((one) => isReturned(one) && !one.is.has("Constant")).map(asOutput);
}

function asOutput(attribute: Attribute): Attribute {
  const { elem, attributes, is } = attribute;
  const output = { ...attribute };
  output.is = new Set<Trait>().add("Output");
  for (const trait of ["Sensitive", "ListOfOne", "SetOfOne"] as const) if (is.has(trait)) output.is.add(trait);
  if (elem) output.elem = asOutput(elem);
  if (attributes.length > 0) output.attributes = returned(attributes);
  return output;
}

/** The data source of a resource: what its read needs goes in, and the rest comes out. */
export function lookupOf(resource: DeclaredResource): Attribute[] {
  const { kind, attributes, keys, read } = resource;
  const isArgument = ({ name }: Attribute) => keys.includes(name) || !!read?.params.some(({ from }) => from === name);
  const args = attributes.filter(isArgument).map((key): Attribute => {
    // Of the ways to name a link's other end, one is enough.
    const isOneWay = kind === "Association" && read?.match?.includes(key.name) && read.match.length > 1;
    const hasDefault = key.is.has("Fallback") && key.default !== undefined;
    const isNeeded = (keys.includes(key.name) && !isOneWay && !hasDefault) || key.is.has("Required");
    const role: Trait[] = key.is.has("Shared") ? ["Optional", "Shared"] : isNeeded ? ["Required"] : ["Optional"];
    if (key.is.has("Sensitive")) role.push("Sensitive");
    return {
      ...key,
      givenAt: undefined,
      default: undefined,
      conflicts: undefined,
      exactlyOneOf: undefined,
      is: new Set(role),
    };
  });
  const shown = [...args, ...returned(attributes.filter((one) => !isArgument(one)))];
  const id = resource.id === undefined ? [] : attributes.filter(({ name }) => name === "id").map(asOutput);
  return withSecretOutputs(resource, withLookup(resource, [...shown, ...id]));
}

function withSecretOutputs({ face }: DeclaredResource | DeclaredDataSource, attributes: Attribute[]): Attribute[] {
  return face?.schemaVersion === undefined ? withSecretValues(attributes, "dataSource") : attributes;
}

/** The same as it is written: with each key in the block that the resource has it in, and with its local attributes. */
export function sourceOf(resource: DeclaredResource): Attribute[] {
  const own = (name: string) => resource.attributes.find((one) => one.name === name);
  const isInBlock = (path = "") => own(path.split(".")[0] as string)?.is.has("Block");
  const paths = resource.attributes.map(({ givenAt }) => givenAt).filter((path) => path && isInBlock(path));
  const attributes = lookupOf(resource).map((one): Attribute => {
    const { givenAt, attributes: fields = [] } = own(one.name) ?? {};
    if (isInBlock(givenAt)) return { ...one, givenAt };
    const keys = fields.filter(({ name }) => paths.includes(`${one.name}.${name}`));
    if (keys.length === 0) return one;
    const is = new Set<Trait>([...[...one.is].filter((trait) => trait !== "Output"), "Required", "Block"]);
    const asArgument = (key: Attribute) => ({
      ...key,
      is: new Set([...key.is].filter((trait) => trait !== "Immutable")),
    });
    const outputs = one.attributes.filter(({ name }) => !keys.some((key) => key.name === name));
    return { ...one, is, attributes: [...keys.map(asArgument), ...outputs] };
  });
  return withLocals(attributes, resource.face?.sourceLocals);
}

/** The names of a data source, or of a resource's. */
export function sourceNamesOf({ name, face }: DeclaredResource | DeclaredDataSource): string[] {
  return [face?.sourceName ?? name, ...(face?.names ?? [])];
}

export function attributesOf(source: DeclaredDataSource, resources: readonly DeclaredResource[]): Attribute[] {
  return withLocals(withSecretOutputs(source, fieldsOf(source, resources)), source.face?.sourceLocals);
}

function fieldsOf(source: DeclaredDataSource, resources: readonly DeclaredResource[]): Attribute[] {
  const args = source.arguments.map((one) => ({
    ...one,
    doc: one.doc ?? `The \`${one.name}\` parameter of the request.`,
  }));
  if (source.items === undefined) return withLookup(source, [...args, ...source.attributes]);
  const listed = source.of === undefined ? undefined : resources.find(({ name }) => name === source.of);
  const fields = listed ? returned(listed.attributes) : source.attributes;
  const elem: Attribute = { ...blankAttribute(source.items, [], [], []), type: "Object", attributes: fields };
  const list = blankAttribute(source.items, [], [], ["Output"]);
  const items: Attribute = { ...list, name: source.items, type: "List", elem, doc: "The elements of every page." };
  return [...args, items];
}

/** Whether the provider may give the attribute a value. */
export function isComputed({ is }: Attribute): boolean {
  const always = (["Output", "Shared", "Retired", "Mirrored", "Fallback"] as const).some((trait) => is.has(trait));
  const never = (["NeverRead", "Variant", "Block", "NotComputed"] as const).some((trait) => is.has(trait));
  return always || (is.has("Optional") && !never);
}

/** An identity is shown in clear, so a resource with a secret key has none. */
export function hasIdentity(resource: DeclaredResource): boolean {
  const keys = importKeysOf(resource);
  const isPlain = ({ is, type }: Attribute) =>
    !is.has("Sensitive") && ["String", "Integer", "Number", "Bool"].includes(type);
  return resource.keys.length > 0 && resource.attributes.every((one) => !keys.includes(one.name) || isPlain(one));
}

export function isListable(resource: DeclaredResource): boolean {
  return resource.lists.length > 0 && resource.read !== undefined && hasIdentity(resource);
}

export function listArguments(resource: DeclaredResource): Attribute[] {
  const { lists, attributes, keys } = resource;
  const names = lists.flatMap(({ path, params }) => [...placeholdersIn(path), ...params.map(({ from }) => from)]);
  // What only the read needs is a part of each object's identity.
  names.push(...importKeysOf(resource).slice(keys.length));
  return attributes
    .filter(({ name }) => names.includes(name))
    .map((one) => ({ ...one, is: new Set(["Optional"]), doc: one.doc ?? `The ${inWords(one.name)} to look in.` }));
}

const OF_RESOURCES: Trait[] = [
  ...(["CreateOnly", "CreateOption", "Immutable", "Parent", "NeverRead"] as const),
  ...(["Block", "ListOfOne", "SetOfOne", "NotComputed"] as const),
];

/** The attributes of an action or an ephemeral resource, to which nothing about state or updates applies. */
export function operationAttributes({ attributes }: DeclaredResource): Attribute[] {
  const stateless = (one: Attribute): Attribute => ({
    ...one,
    is: new Set([...one.is].filter((trait) => !OF_RESOURCES.includes(trait))),
    attributes: one.attributes.map(stateless),
  });
  return attributes.filter(({ is }) => !is.has("UpdateOnly") && !is.has("Managing")).map(stateless);
}

/** The texts that a resource has functions to build and to parse. The second function's name starts with `parse_`. */
export function functionsOf(
  resource: DeclaredResource,
): { name: string; what: string; template: string; parts: string[] }[] {
  const { name, fullName, read, iam } = resource;
  const keys = importKeysOf(resource);
  const hasId = keys.length > 1 && read && !iam && hasIdentity(resource);
  return [
    ...(hasId
      ? [{ name: `${name}_id`, what: "import ID", template: keys.map((key) => `{${key}}`).join("/"), parts: keys }]
      : []),
    ...(fullName
      ? [{ name: `${name}_name`, what: "full name", template: fullName, parts: placeholdersIn(fullName) }]
      : []),
  ];
}

export function takesDefaultLabels({ resources }: Pick<ProviderModel, "resources">): boolean {
  return resources.some(({ attributes }) => attributes.some(({ name, is }) => name === "labels" && is.has("Additive")));
}
