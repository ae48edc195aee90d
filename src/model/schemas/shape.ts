import type { Place } from "../../discover/findings.js";
import { limits } from "../../load/limits.js";
import type { Schema, Variant } from "../../load/spec.js";
import { InputError } from "../../shared/errors.js";
import { memoizeWeakly } from "../../shared/memoize.js";
import { valueNamedBy } from "./tags.js";

/** What a schema amounts to. `scalars` is a union of unlike scalars, and `free` is any JSON value. */
export type Kind = "string" | "integer" | "number" | "boolean" | "scalars" | "object" | "list" | "map" | "free";

/** A field as one request or response has it. */
export interface Side {
  place: Place;
  schema: Schema;
  required: boolean;
  /** The definition that declares it, if that marks nothing as read-only and so may hide outputs among its inputs. */
  unmarkedOwner?: string;
  /** Set when the spec marks it read-only, although a request has nothing else to name another object by. */
  isReferenceKey?: boolean;
  /** For a discriminator whose enum lacks the name of the variant's schema: that name, by which its value was chosen. */
  impliedTag?: string;
}

export type Members = ReadonlyMap<string, Side>;

/** One alternative of a union, with the properties declared beside the union. */
export interface Alternative {
  schema: Schema;
  members: Members;
  /** By discriminator, the schema's name where that is not the value. The variant is known by it all the same. */
  impliedTags?: ReadonlyMap<string, string>;
}

export function isScalar(kind: Kind): boolean {
  return kind !== "object" && kind !== "list" && kind !== "map" && kind !== "free";
}

/** A schema like `base` but for `changes`. Its children are still resolved only when they are used. */
export function derive(base: Schema, changes: Partial<Schema>): Schema {
  return new Proxy(base, {
    get: (target, key) => (key in changes ? changes[key as keyof Schema] : target[key as keyof Schema]),
  });
}

/** The schema of any value, with the description and the markers of `base`. */
export function anyValue(base: Schema): Schema {
  return derive(base, {
    type: undefined,
    properties: new Map(),
    variants: [],
    items: undefined,
    values: undefined,
    enum: undefined,
    default: undefined,
  });
}

const kinds = new WeakMap<Schema, Kind>();

export function kindOf(schema: Schema): Kind {
  const { type } = schema;
  if (type !== undefined && type !== "object" && schema.variants.length === 0) return type === "array" ? "list" : type;
  if (schema.variants.length === 0 && schema.properties.size > 0) return "object";
  let kind = kinds.get(schema);
  if (!kind) {
    // A map of itself asks for its own kind.
    kinds.set(schema, "free");
    kind = schema.variants.length > 0 ? unionKind(schema) : plainKind(schema);
    kinds.set(schema, kind);
  }
  return kind;
}

function plainKind(schema: Schema): Kind {
  if (schema.type === "array") return "list";
  if (schema.type && schema.type !== "object") return schema.type;
  if (schema.properties.size > 0) return "object";
  return schema.values && kindOf(schema.values) !== "free" ? "map" : "free";
}

function unionKind(schema: Schema): Kind {
  const alternatives = alternativesOf(schema);
  const found = new Set(alternatives.map((alternative) => plainKind(alternative.schema)));
  const onlyObjects = alternatives.every(({ schema: { type } }) => type === undefined || type === "object");
  if (onlyObjects && alternatives.some(({ members }) => members.size > 0)) return "object";
  if ([...found].every(isScalar)) {
    if (found.has("number")) found.delete("integer");
    return found.size === 1 ? ([...found][0] as Kind) : "scalars";
  }
  if (found.size === 1 && found.has("list")) return "list";
  // Alternatives that only add constraints leave the stated type as it is.
  return alternatives.every(({ schema: { type } }) => type === undefined) ? plainKind(schema) : "free";
}

/** The schema of a list's elements or of a map's values. */
export function elementOf(schema: Schema): Schema {
  const own = kindOf(schema) === "map" ? schema.values : schema.items;
  if (own) return own;
  const [first, ...others] = alternativesOf(schema).flatMap(({ schema: { items } }) => items ?? []);
  if (!first) return derive(anyValue(schema), { description: undefined, definition: `${schema.definition}/items` });
  if (others.every((other) => other.definition === first.definition)) return first;
  return derive(anyValue(first), {
    definition: `${schema.definition}/items`,
    name: undefined,
    variants: [first, ...others].map((element) => ({ schema: element })),
  });
}

function ownMembers({ properties, required, definition }: Schema): Map<string, Side> {
  const members = new Map<string, Side>();
  let unmarkedOwner: string | undefined = definition;
  for (const property of properties.values()) if (property.readOnly) unmarkedOwner = undefined;
  properties.forEach((schema, name) => {
    members.set(name, { place: [name], schema, required: required.has(name), unmarkedOwner });
  });
  if (!isReference(properties, required)) return members;
  for (const [name, side] of members) {
    if (!side.schema.readOnly || !(name === "id" || (name === "type" && side.required))) continue;
    members.set(name, { ...side, schema: derive(side.schema, { readOnly: false }), isReferenceKey: true });
  }
  return members;
}

/** Whether an object requires a read-only id, which it has from the schema of whole objects, and takes no more than a type. */
function isReference(properties: Schema["properties"], required: Schema["required"]): boolean {
  if (!properties.get("id")?.readOnly || !required.has("id")) return false;
  return [...properties].every(([name, { readOnly }]) => readOnly || name === "type");
}

/**
 * The alternatives of a union, nested unions flattened; the schema alone if it is none.
 * A discriminator becomes a required property with one value, like any that tells variants apart unannounced.
 */
export const alternativesOf = memoizeWeakly((schema: Schema): Alternative[] => {
  if (schema.variants.length === 0) return [{ schema, members: ownMembers(schema) }];
  const found: Alternative[] = [];
  const opened = new Set<string>();
  let size = 0;
  const visit = (node: Schema, inherited: Members, tags: ReadonlyMap<string, Tagged>): void => {
    const members = new Map([...inherited, ...ownMembers(node)]);
    size += members.size;
    if (size > limits.unionProperties) {
      throw new InputError(
        `the alternatives at ${schema.pointer} have more than ${limits.unionProperties} properties, counting those that they share for each`,
      );
    }
    for (const [name, side] of members) {
      if (node.required.has(name) || inherited.get(name)?.required) members.set(name, { ...side, required: true });
    }
    if (node.variants.length === 0 || opened.has(node.definition)) {
      const impliedTags = new Map<string, string>();
      for (const [name, tagged] of tags) {
        const declared = members.get(name);
        const known = declared?.schema.enum ?? inherited.get(name)?.schema.enum;
        const isName = tagged.isDefault ? known?.length !== 1 : tagged.isImplied && lacks(known, tagged.tag);
        if (isName) impliedTags.set(name, tagged.tag);
        if (!isName) members.set(name, tagSide(name, tagged.tag, declared?.schema, node));
        else if (declared && known && !tagged.isDefault) members.set(name, namedSide(declared, known, tagged, node));
      }
      found.push({ schema: node, members, impliedTags });
      return;
    }
    opened.add(node.definition);
    const { discriminator, variants } = node;
    for (const variant of variants) {
      const { tag } = variant;
      const isTagged = discriminator !== undefined && tag !== undefined;
      visit(
        variant.schema,
        members,
        isTagged ? new Map([...tags, [discriminator, { ...variant, tag, among: variants }]]) : tags,
      );
    }
  };
  visit(schema, new Map(), new Map());
  return found;
});

interface Tagged extends Variant {
  tag: string;
  among: readonly Variant[];
}

const lacks = (known: readonly unknown[] | undefined, tag: string) =>
  known !== undefined && known.length > 1 && !known.some((value) => String(value) === tag);

/** A discriminator has the value of its enum that the variant's name tells of. If there is none, the user chooses. */
function namedSide(declared: Side, known: readonly unknown[], { tag, among }: Tagged, owner: Schema): Side {
  const rivals = among.flatMap((other) => (other.tag === tag ? [] : (other.tag ?? [])));
  const value = valueNamedBy(owner.name ?? tag, known, rivals) ?? valueNamedBy(tag, known, rivals);
  const schema = derive(declared.schema, { enum: value === undefined ? [...known] : [value], readOnly: false });
  return { place: declared.place, schema, required: true, impliedTag: tag };
}

function tagSide(name: string, tag: string, declared: Schema | undefined, owner: Schema): Side {
  const base = declared ?? derive(anyValue(owner), { type: "string", description: undefined, extensions: {} });
  // A declared value knows its JSON type, and is right where the tag is only a guess from the schema's name.
  const value = base.enum?.find((known) => String(known) === tag) ?? (base.enum?.length === 1 ? base.enum[0] : tag);
  return { place: [name], schema: derive(base, { enum: [value], readOnly: false }), required: true };
}

/** The known values of a scalar, or of a union of scalars if every alternative lists its own. */
export function enumOf(schema: Schema): readonly unknown[] | undefined {
  return schema.enum || schema.variants.length === 0 ? schema.enum : unionEnum(schema);
}

const unionEnum = memoizeWeakly((schema: Schema) =>
  joinEnums(alternativesOf(schema).map((alternative) => alternative.schema.enum)),
);

function joinEnums(lists: (readonly unknown[] | undefined)[]): unknown[] | undefined {
  return lists.every(Boolean) ? [...new Set([...new Set(lists)].flat())] : undefined;
}

/** Whether one attribute can stand for both schemas with nothing lost. */
export function sameShape(a: Schema, b: Schema, depth = 3, compared?: Set<string>): boolean {
  const kind = kindOf(a);
  if (kind !== kindOf(b)) return false;
  if (a.definition === b.definition || isScalar(kind) || kind === "free") return true;
  if (depth === 0) return false;
  // A pair that differed would have ended the comparison.
  const pair = `${depth} ${a.definition} ${b.definition}`;
  if (compared?.has(pair)) return true;
  const known = (compared ?? new Set<string>()).add(pair);
  if (kind !== "object") return sameShape(elementOf(a), elementOf(b), depth - 1, known);
  if (a.variants.length + b.variants.length > 0 || a.properties.size !== b.properties.size) return false;
  return [...a.properties].every(([name, property]) => {
    const other = b.properties.get(name);
    return other !== undefined && sameShape(property, other, depth - 1, known);
  });
}

/** One side for a field that several alternatives have. */
export function joinSides(sides: readonly [Side, ...Side[]], everywhere: boolean): Side {
  const [first] = sides;
  const required = everywhere && sides.every((side) => side.required);
  if (sides.every((side) => side.schema === first.schema)) return { ...first, required };
  const schemas = sides.map((side) => side.schema);
  if (!schemas.every((schema) => sameShape(schema, first.schema))) {
    const variants = schemas.map((schema) => ({ schema }));
    const definition = `${first.schema.definition}/union`;
    return { ...first, required, schema: derive(anyValue(first.schema), { variants, definition, name: undefined }) };
  }
  const agreed = <Key extends keyof Schema>(key: Key) =>
    schemas.every((schema) => schema[key] === first.schema[key]) ? first.schema[key] : undefined;
  const schema = derive(first.schema, {
    enum: joinEnums(schemas.map(enumOf)),
    readOnly: agreed("readOnly") ?? false,
    default: agreed("default"),
    pattern: agreed("pattern"),
    minLength: agreed("minLength"),
    maxLength: agreed("maxLength"),
    minimum: agreed("minimum"),
    maximum: agreed("maximum"),
    minItems: agreed("minItems"),
    maxItems: agreed("maxItems"),
  });
  return { ...first, required, schema, impliedTag: sides.find((side) => side.impliedTag)?.impliedTag };
}

/** Every field of any of the groups. One is required only if all of them require it. */
export function joinMembers(groups: readonly Members[]): Members {
  if (groups.length === 1) return groups[0] as Members;
  const byName = new Map<string, [Side, ...Side[]]>();
  for (const [name, side] of groups.flatMap((group) => [...group])) {
    const sides = byName.get(name);
    if (sides) sides.push(side);
    else byName.set(name, [side]);
  }
  return new Map([...byName].map(([name, sides]) => [name, joinSides(sides, sides.length === groups.length)]));
}

const NO_MEMBERS: Members = new Map();
const unionMembers = memoizeWeakly((schema: Schema) =>
  joinMembers(alternativesOf(schema).map(({ members }) => members)),
);

/** Every field that an object can have, whichever alternative it is. Other kinds have none. */
export function membersOf(schema: Schema | undefined): Members {
  if (!schema || kindOf(schema) !== "object") return NO_MEMBERS;
  const alternatives = alternativesOf(schema);
  return alternatives.length === 1 ? (alternatives[0] as Alternative).members : unionMembers(schema);
}

/** The fields of all groups. Of two with one name, the later stands. */
export function overlaid(...groups: (Members | undefined)[]): Members {
  const filled = groups.filter((group): group is Members => group !== undefined && group.size > 0);
  return filled.length < 2 ? (filled[0] ?? NO_MEMBERS) : new Map(filled.flatMap((group) => [...group]));
}

export function membersWhere(members: Members, keep: (side: Side, name: string) => boolean): Map<string, Side> {
  const kept = new Map<string, Side>();
  members.forEach((side, name) => {
    if (keep(side, name)) kept.set(name, side);
  });
  return kept;
}

/** The first thing that `find` gives for any field, at any depth and in any alternative. */
export function findInFields<T>(root: Schema, find: (name: string, schema: Schema) => T | undefined): T | undefined {
  const seen = new Set([root.definition]);
  const queue = [root];
  for (const schema of queue) {
    const kind = kindOf(schema);
    const inner = kind === "list" || kind === "map" ? [elementOf(schema)] : schema.variants.map((one) => one.schema);
    const members = membersOf(schema);
    for (const name of members.keys()) {
      const field = (members.get(name) as Side).schema;
      const found = find(name, field);
      if (found !== undefined) return found;
      inner.push(field);
    }
    for (const child of inner) {
      if (isScalar(kindOf(child)) || seen.has(child.definition)) continue;
      seen.add(child.definition);
      queue.push(child);
    }
  }
  return undefined;
}

/** The field at a place below some members. It is required if every step to it is. */
export function sideAt(members: Members, place: Place): Side | undefined {
  const side = place[0] === undefined ? undefined : members.get(place[0]);
  if (!side || place.length === 1) return side;
  const inner = sideAt(membersOf(side.schema), place.slice(1));
  return inner && { ...inner, place, required: side.required && inner.required };
}
