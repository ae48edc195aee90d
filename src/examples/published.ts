// The examples in the docs. Unlike a test's configuration, each is meant to be read and pasted.

import { argumentName, attributeAt, namedBy, parentsOf } from "../model/lookups.js";
import { itemCallOf, placeholdersIn } from "../model/provider/links.js";
import type {
  Attribute,
  Call,
  DeclaredDataSource,
  DeclaredResource,
  ProviderModel,
  Resource,
} from "../model/provider-model.js";
import { importKeysOf, isInput } from "../model/tree.js";
import { attributesOf } from "../model/views.js";
import { memoizeWeakly } from "../shared/memoize.js";
import { shapeOf } from "../shared/path-shape.js";
import { type Block, PREFIX, Reference, type Values, Variable } from "./expressions.js";
import { type Example, resourceNamed, startFamily } from "./index.js";
import { likelyReference } from "./likely-references.js";
import { valueAt } from "./stated.js";
import { type Detail, type Style, styleOf } from "./style.js";
import { attributeValue } from "./values.js";

/** Stands in the docs for the prefix in a value that the user gave for the tests. */
export const SHOWN_PREFIX = "storefront";

const stylesIn = memoizeWeakly((model: ProviderModel) =>
  memoizeWeakly((resource: Resource): Record<"brief" | "own", Style> => {
    const { name, kind, iam, attributes, finding } = resource;
    const { request } = finding.creates[0];
    const example = request && (valueAt(request.content.example, request.wrap) ?? request.schema.example);
    const style = (detail: Detail): Style => ({
      ...styleOf(name, attributes, example, detail),
      reference: (attribute) => likelyReference(model, resource, attribute),
    });
    return { brief: style("brief"), own: style(iam ? "brief" : kind === "Association" ? "link" : "full") };
  }),
);

function familyOf(model: ProviderModel) {
  return startFamily(model, (resource, isSubject) => stylesIn(model)(resource)[isSubject ? "own" : "brief"]);
}

/** A value for an attribute that no block supplies. */
function literalFor(attribute: Attribute, style: Style): unknown {
  return attributeValue(attribute, { full: false, refer: () => undefined, style }, 0);
}

/** The pages of a resource's data source and of its functions show its example too. */
const examplesIn = memoizeWeakly((model: ProviderModel) =>
  memoizeWeakly((resource: Resource): Example => {
    const family = familyOf(model);
    const subject = family.make(resource, true);
    if (subject.values.size === 0) addShared(model, subject.values, resource.attributes);
    return { parents: family.parents(), subject };
  }),
);

export function publishedExample(model: ProviderModel, resource: Resource, mode: Block["mode"] = "resource"): Example {
  const { parents, subject } = examplesIn(model)(resource);
  return { parents, subject: { ...subject, mode, values: new Map(subject.values) } };
}

/** A body that would be empty says what it otherwise takes from the provider. */
function addShared(model: ProviderModel, values: Values, attributes: readonly Attribute[]): void {
  for (const { name, is } of attributes) {
    const value = is.has("Shared") ? publishedShared(model).get(name) : undefined;
    if (value !== undefined) values.set(name, value);
  }
}

/** Values for the parameters that the provider block gives to every resource. */
export const publishedShared = memoizeWeakly((model: ProviderModel): Map<string, string> => {
  const inputs = model.resources.flatMap(({ attributes }) => attributes.filter(({ is }) => is.has("Shared")));
  return new Map(
    model.shared.map(({ name, default: stated, enum: known }) => {
      const users = inputs.filter((one) => one.name === name);
      const user = users.find(({ pattern }) => pattern) ?? users[0];
      const value = stated ?? known?.[0] ?? (user && literalFor(user, styleOf(name, [], undefined, "brief")));
      return [name, value === undefined || value instanceof Variable ? SHOWN_PREFIX : String(value)];
    }),
  );
});

/** A data source's example. That of a resource makes the object that it then finds. */
export function dataSourceExample(
  model: ProviderModel,
  declared: DeclaredResource | DeclaredDataSource,
  attributes: readonly Attribute[],
): Example {
  const args = attributes.filter(isInput);
  const resource = model.resources.find((one) => one === declared);
  const key = resource && keyForWantOfName(model, resource);
  const named = key ? [...parentsOf(declared), key] : namedBy(declared);
  const given = args.filter(({ name, is }) => is.has("Required") || (named.includes(name) && !is.has("Shared")));
  const isThereAlready = resource?.whyNoCreate || (resource?.kind === "Singleton" && !resource.read?.match);
  if (resource && !isThereAlready) return lookupExample(model, resource, args, given);
  return readExample(model, declared.name, args, resource ? given : withParents(model, declared, args, given));
}

/** The key to find the example's object by, if its name is in a variant that the example does not choose. */
function keyForWantOfName(model: ProviderModel, resource: Resource): string | undefined {
  const [holder = ""] = resource.lookup?.by[0]?.split(".") ?? [];
  const isVariant = attributeAt(resource.attributes, holder)?.is.has("Variant");
  return isVariant && !publishedExample(model, resource).subject.values.has(holder) ? resource.lookup?.key : undefined;
}

function lookupExample(model: ProviderModel, resource: Resource, args: Attribute[], given: Attribute[]): Example {
  const { parents, subject } = publishedExample(model, resource);
  const { kind, read, lookup, attributes } = resource;
  const isEnd = ({ name }: Attribute) =>
    kind === "Association" && read?.match?.includes(name) && subject.values.has(name);
  const values: Values = new Map();
  for (const { name } of args.filter((one) => given.includes(one) || isEnd(one))) {
    const path = lookup?.by.find((one) => argumentName(one) === name) ?? name;
    const own = attributes.find((one) => one.name === path);
    if (own?.is.has("Optional") && !own.is.has("Shared") && !subject.values.has(name)) {
      subject.values.set(name, literalFor(own, stylesIn(model)(resource).own));
    }
    values.set(name, new Reference(subject, path));
  }
  const dependsOn = values.size > 0 ? undefined : subject;
  const reader: Block = { mode: "data", type: resource.name, values, isSubject: true, dependsOn };
  return { parents: [...parents, subject], subject: reader };
}

/** The object that a catalogue's example looks up, as the API would list it. */
export function catalogueEntry(model: ProviderModel, source: DeclaredDataSource): unknown {
  const { values } = dataSourceExample(model, source, attributesOf(source, model.resources)).subject;
  const [path = ""] = source.lookup?.by ?? [];
  const value = values.get(argumentName(path));
  const steps = path.split(".").map((_, at, all) => attributeAt(source.attributes, all.slice(0, at + 1).join(".")));
  const place = steps.flatMap((step) => step?.readAs ?? step?.wire ?? []);
  if (typeof value !== "string" || place.length === 0) return undefined;
  return place.reduceRight<unknown>((inner, name) => ({ [name]: inner }), value);
}

const byItemShape = memoizeWeakly(({ resources }: ProviderModel) => {
  const items = resources.flatMap((one) => {
    const item = one.kind === "Owned" && !one.whyNoCreate && itemCallOf(one);
    return item ? [[shapeOf(item.path), { name: one.name, keys: placeholdersIn(item.path) }] as const] : [];
  });
  return new Map(items.toReversed());
});

/** The given arguments, and those of the path, which refer to the nearest resource that the path leads through. */
function withParents(
  model: ProviderModel,
  { read }: { read?: Call },
  args: Attribute[],
  given: Attribute[],
): Attribute[] {
  if (!read) return given;
  const segments = shapeOf(read.path.replace(/:\w+$/, "").replace(/\}\.\w+$/, "}")).split("/");
  const starts = segments.map((_, at) => segments.slice(0, segments.length - at).join("/"));
  const [parent] = starts.flatMap((start) =>
    ["", "/", ".json"].flatMap((end) => byItemShape(model).get(start + end) ?? []),
  );
  const inPath = placeholdersIn(read.path);
  return args.flatMap((one) => {
    const attribute = parent?.keys[inPath.indexOf(one.name)];
    if (parent && attribute) return { ...one, refers: { resource: parent.name, attribute } };
    return given.includes(one) ? one : [];
  });
}

function readExample(model: ProviderModel, type: string, args: readonly Attribute[], given: Attribute[]): Example {
  const family = familyOf(model);
  const wish = { ...family.wish(false), style: styleOf(type, [], undefined, "brief") };
  const values: Values = new Map(given.map((one) => [one.name, attributeValue(one, wish, 0)]));
  if (values.size === 0) addShared(model, values, args);
  return { parents: family.parents(), subject: { mode: "data", type, values, isSubject: true } };
}

/** The value of an attribute of the example's object, as text. What the server assigns is made up in the same form. */
export function shownValue(model: ProviderModel, block: Block, name: string): string {
  const value = block.values.get(name);
  if (value instanceof Reference) return shownValue(model, value.block, value.attribute);
  const resource = resourceNamed(model, block.type);
  const attribute = resource?.attributes.find((one) => one.name === name);
  if (!resource || !attribute) return name;
  const shared = attribute.is.has("Shared") ? publishedShared(model).get(name) : undefined;
  const shown = value ?? shared ?? literalFor(attribute, stylesIn(model)(resource).own);
  if (shown instanceof Variable) return shown.name.toUpperCase();
  return typeof shown === "object" ? name : String(shown).replaceAll(PREFIX, SHOWN_PREFIX);
}

/** The parts of the ID that imports the example's object. Of the ways to name a link's other end, it uses one. */
export function importParts(model: ProviderModel, resource: Resource, subject: Block) {
  const keys = importKeysOf(resource).flatMap((key) => resource.attributes.find(({ name }) => name === key) ?? []);
  return keys.map((key) => {
    const isUnused =
      key.is.has("Optional") && resource.read?.match?.includes(key.name) && !subject.values.has(key.name);
    return { key, text: isUnused && resource.kind === "Association" ? "" : shownValue(model, subject, key.name) };
  });
}

/** The parts of an ID that imports it by name, if the example gives it one. The last is like `name=web`. */
export function importPartsByName(model: ProviderModel, resource: Resource, subject: Block): string[] | undefined {
  const isPlain = (value: unknown) => typeof value === "string" && !value.includes("/");
  const name = resource.lookup?.by.find((one) => one !== "description" && isPlain(subject.values.get(one)));
  if (!name || subject.values.has(resource.lookup?.key ?? "")) return undefined;
  const parents = parentsOf(resource);
  const isKnown = (parent: string) => resource.keys.includes(parent) || subject.values.has(parent);
  if (!parents.every(isKnown)) return undefined;
  return [...parents.map((one) => shownValue(model, subject, one)), `${name}=${shownValue(model, subject, name)}`];
}
