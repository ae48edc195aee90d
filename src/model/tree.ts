import type { Attribute, Call, DeclaredDataSource, DeclaredResource, ListUpdate } from "./provider-model.js";

export function isInput(attribute: Attribute): boolean {
  return attribute.is.has("Required") || attribute.is.has("Optional");
}

/** One file, or a list of them. */
export function isFile({ format, elem }: Attribute): boolean {
  return (elem?.format ?? format) === "File";
}

/** The parts of a resource's import ID: its keys, then any other parameter that a read cannot do without. */
export function importKeysOf({ keys, read, attributes }: DeclaredResource): string[] {
  const isNeeded = (name: string) => attributes.some((one) => one.name === name && one.is.has("Required"));
  return [...new Set([...keys, ...(read?.params ?? []).flatMap(({ from }) => (from && isNeeded(from) ? from : []))])];
}

/** The parameters with a default that say where an object is. An import ID may end in `?name=value` for each. */
export function scopesOf({ read, delete: remove, attributes }: DeclaredResource): string[] {
  const isScope = ({ is }: Attribute) => is.has("URLOnly") && is.has("CreateOnly") && !is.has("CreateOption");
  const defaulted = [read, remove].flatMap((call) => call?.params ?? []).filter((one) => one.default !== undefined);
  return attributes
    .filter((one) => isScope(one) && defaulted.some(({ from }) => from === one.name))
    .map(({ name }) => name);
}

/** The attributes directly inside one, looking through any collections. */
export function childrenOf(attribute: Attribute): Attribute[] {
  return attribute.elem ? childrenOf(attribute.elem) : attribute.attributes;
}

/** Every named attribute at any depth. */
export function descend(attributes: readonly Attribute[]): Attribute[] {
  const found: Attribute[] = [];
  const visit = (attribute: Attribute): void => {
    found.push(attribute);
    childrenOf(attribute).forEach(visit);
  };
  attributes.forEach(visit);
  return found;
}

/** Every input at any depth, each with its dotted path in Terraform. */
export function inputsIn(
  attributes: readonly Attribute[],
  prefix = "",
  found: { attribute: Attribute; path: string }[] = [],
) {
  for (const attribute of attributes) {
    const fields = childrenOf(attribute);
    if (isInput(attribute)) found.push({ attribute, path: prefix + attribute.name });
    if (fields.length > 0) inputsIn(fields, `${prefix}${attribute.name}.`, found);
  }
  return found;
}

export function listCallsOf({ replace, add, change, remove, clear }: ListUpdate = {}): Call[] {
  return [replace, add?.call, change?.call, remove?.call, clear].filter((call) => call !== undefined);
}

/** Whether any call changes the object in place. */
export function isUpdatable({ update, attributes }: Pick<DeclaredResource, "update" | "attributes">): boolean {
  return update.length > 0 || attributes.some(({ listUpdate }) => listUpdate);
}

/** Every call that a declaration makes. */
export function callsIn(owner: DeclaredResource | DeclaredDataSource): Call[] {
  const { read, lookup, attributes } = owner;
  return [
    read,
    ...("create" in owner ? [...owner.create, ...owner.update, owner.delete, ...owner.lists] : []),
    ...(lookup ? [...lookup.reads, ...lookup.lists.map(({ list }) => list)] : []),
    ...attributes.flatMap(({ target, listUpdate }) => [
      target?.read,
      listUpdate?.target?.read,
      ...listCallsOf(listUpdate),
    ]),
  ].filter((call) => call !== undefined);
}
