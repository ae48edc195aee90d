// What a lookup by natural keys means for the arguments of a data source, and for an import ID.

import type { Attribute, DeclaredDataSource, DeclaredResource, Lookup, Trait } from "./provider-model.js";
import { parametersOf } from "./resources/lookup.js";
import { importKeysOf } from "./tree.js";

type Owner = DeclaredResource | DeclaredDataSource;

export function attributeAt(attributes: readonly Attribute[], path: string): Attribute | undefined {
  const [first, ...rest] = path.split(".");
  const found = attributes.find(({ name }) => name === first);
  return found && rest.length > 0 ? attributeAt(found.attributes, rest.join(".")) : found;
}

/** Whether the attribute at a path is a secret, or lies in one. */
export function isSecretAt(attributes: readonly Attribute[], path: string): boolean {
  return [path, path.replace(/\..*/, "")].some((one) => attributeAt(attributes, one)?.is.has("Sensitive"));
}

/** A field that lies deeper is an argument under its own name. */
export const argumentName = (path: string) => path.slice(path.lastIndexOf(".") + 1);

/** The arguments that every lookup by a natural key needs: the parents, in the order of an import ID. */
export function parentsOf(owner: Owner): string[] {
  const { key, within = [], lists = [] } = owner.lookup ?? {};
  const address =
    "keys" in owner
      ? importKeysOf(owner)
      : owner.arguments.filter(({ is }) => is.has("Required") || is.has("Shared")).map(({ name }) => name);
  const scopes = lists.map(({ list }) => parametersOf(list).filter((name) => within.includes(name)));
  const [fewest = []] = scopes.sort((a, b) => a.length - b.length);
  return [...address.filter((name) => name !== key), ...fewest];
}

/** The arguments of the usual lookup: the parents, and the first natural key unless the key is itself a name. Empty where there is none. */
export function namedBy(owner: Owner): string[] {
  const { key = "", by: [first] = [], within = [] } = owner.lookup ?? {};
  if (first === undefined) return [];
  const isChosen =
    "keys" in owner ? attributeAt(owner.attributes, key)?.is.has("Required") : /(name|slug|login)$/.test(key);
  const parents = parentsOf(owner);
  return isChosen ? [...parents.filter((name) => !within.includes(name)), key] : [...parents, argumentName(first)];
}

/** The forms of an import ID that name the object, such as `{owner}/{repo}/name={name}`. */
export function importByName(resource: DeclaredResource): string[] {
  const parents = parentsOf(resource).map((name) => `{${name}}/`);
  return (resource.lookup?.by ?? []).map(argumentName).map((name) => `${parents.join("")}${name}={${name}}`);
}

/** A data source's attributes, with the key and all else that can find the object as optional arguments. */
export function withLookup(owner: Owner, shown: Attribute[]): Attribute[] {
  const { lookup } = owner;
  if (!lookup) return shown;
  const paths = [lookup.key, ...lookup.by, ...lookup.within];
  const args = paths.flatMap((path): Attribute | never[] => {
    const found = shown.find(({ name }) => name === path) ?? attributeAt(owner.attributes, path);
    if (!found) return [];
    const is = new Set<Trait>(found.is.has("Sensitive") ? ["Optional", "Sensitive"] : ["Optional"]);
    const doc = [found.doc?.replace(/(?<![.!?:…])$/, "."), purposeOf(path, lookup, parentsOf(owner))];
    const { id, name, type, wire, readAs, pick, format, refers, schemas } = found;
    const field = { id, path: found.path, name, type, wire, readAs, pick, format, refers, schemas, attributes: [] };
    return { ...(path === lookup.key ? found : field), is, doc: doc.filter(Boolean).join(" ") };
  });
  const isArgument = (one: Attribute) => args.some(({ name }) => name === one.name);
  const rest = shown.filter((one) => !isArgument(one));
  return [...rest.filter(({ is }) => !is.has("Output")), ...args, ...rest.filter(({ is }) => is.has("Output"))];
}

function purposeOf(path: string, { key, by }: Lookup, parents: readonly string[]): string {
  const names = new Intl.ListFormat("en-GB", { type: "disjunction" }).format(
    by.map((one) => `\`${argumentName(one)}\``),
  );
  if (path === key) return `Set this, or find the object by ${names}.`;
  if (by.includes(path)) return "Finds the one object that has exactly this value.";
  return parents.includes(path) ? `It is needed unless \`${key}\` is set.` : `Narrows a search by ${names}.`;
}
