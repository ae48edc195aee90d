import { child, type Document, elements, members, type Node, resolve } from "./document.js";
import { asMapping, asText, asTexts, compareText, isMapping, withSortedKeys } from "./json.js";
import { schemaName } from "./pointer.js";
import {
  allowsNull,
  exampleOf,
  impliedType,
  keyword,
  listedValues,
  literal,
  literals,
  plainKeywords,
  statedTypes,
} from "./schema-keywords.js";
import { gatherParts, type Part, type Parts, skipReferences, unwrap } from "./schema-parts.js";
import { discriminatorOf, readUnion, type Union } from "./schema-unions.js";
import type { Schema, SchemaType, Variant } from "./spec.js";

const graphs = new WeakMap<Document, Map<string, Schema>>();

/**
 * The schema that several nodes describe together, the most specific first.
 * `only` narrows it to one of its own variants: a type from its list, or the base among its subtypes.
 */
export function readSchema(document: Document, nodes: Node[], only?: SchemaType | "base"): Schema {
  const graph = graphs.get(document) ?? new Map<string, Schema>();
  graphs.set(document, graph);
  const skipped = nodes.map((node) => skipReferences(document, node));
  const sources = skipped.length > 1 ? [...new Map(skipped.map((node) => [node.pointer, node])).values()] : skipped;
  const [first] = sources;
  const key =
    first && !only && sources.length === 1
      ? first.pointer
      : JSON.stringify([only, ...sources.map((source) => source.pointer)]);
  const schema = graph.get(key) ?? buildSchema(document, sources, only);
  graph.set(key, schema);
  return schema;
}

const NO_PROPERTIES: ReadonlyMap<string, Schema> = new Map();
const NO_NAMES: ReadonlySet<string> = new Set();

/** What is needed to read a schema's children, which happens when they are first used. */
interface Origin {
  document: Document;
  sources: Node[];
  parts: Part[];
  propertyMaps: Node[];
  union: Union | undefined;
  types: SchemaType[];
  mayBeObject: boolean;
}

/** A class, because getters of their own would make each of a large spec's many schemas a slow dictionary. */
class LazySchema {
  readonly #origin: Origin;
  #properties?: Schema["properties"];
  #required?: Schema["required"];
  #variants?: Variant[];
  #values?: Schema;
  #items?: Schema;

  constructor(origin: Origin) {
    this.#origin = origin;
  }

  get properties(): Schema["properties"] {
    if (this.#properties) return this.#properties;
    const { document, sources, union, propertyMaps } = this.#origin;
    // The members of a second union have no variants to go in, so their properties are offered beside the first.
    const others = sources.length === 1 ? (union?.others ?? []) : [];
    const offered = others.flatMap((node) => propertyMapsOf(document, gatherParts(document, [node]).list));
    this.#properties =
      propertyMaps.length + offered.length > 0 ? readProperties(document, propertyMaps, offered) : NO_PROPERTIES;
    return this.#properties;
  }

  get required(): Schema["required"] {
    const { parts, propertyMaps } = this.#origin;
    this.#required ??=
      propertyMaps.length > 0 || keyword(parts, "required") ? readRequired(parts, propertyMaps) : NO_NAMES;
    return this.#required;
  }

  get values(): Schema | undefined {
    const { document, parts, mayBeObject } = this.#origin;
    if (mayBeObject) this.#values ??= readValues(document, parts);
    return this.#values;
  }

  get items(): Schema | undefined {
    if ((this as unknown as Schema).type === "array")
      this.#items ??= readItems(this.#origin.document, this.#origin.parts);
    return this.#items;
  }

  get variants(): Variant[] {
    if (this.#variants) return this.#variants;
    const { document, sources, union, types } = this.#origin;
    const { definition, discriminator } = this as unknown as Schema;
    if (union?.alternatives.length) this.#variants = readVariants(document, union, definition, discriminator);
    else
      this.#variants = types.length > 1 ? types.map((each) => ({ schema: readSchema(document, sources, each) })) : [];
    return this.#variants;
  }

  get example(): unknown {
    return literal(exampleOf(this.#origin.parts), (this as unknown as Schema).type);
  }
}

function buildSchema(document: Document, sources: Node[], only?: SchemaType | "base"): Schema {
  const plain = sources.length === 1 ? plainPart(sources[0] as Node) : undefined;
  const {
    list: parts,
    orNull,
    broken,
  }: Parts = plain ? { list: [plain], orNull: false } : gatherParts(document, sources);
  const { definition, name } = plain
    ? { definition: plain.pointer, name: schemaName(plain.pointer) }
    : identify(document, sources);
  const union = only || (plain && !plain.value.discriminator) ? undefined : readUnion(document, parts, definition);
  const types = only && only !== "base" ? [only] : statedTypes(parts);
  const type = types.length > 1 ? undefined : (types[0] ?? union?.type ?? impliedType(parts));
  const mayBeObject = types.length < 2 && (type ?? "object") === "object";
  const propertyMaps = mayBeObject ? propertyMapsOf(document, parts) : [];

  const own = {
    pointer: sources[0]?.pointer ?? "#",
    // A variant that shared its union's definition would look like a cycle.
    definition: only ? `${definition} as ${only}` : definition,
    name,
    type,
    nullable: orNull || allowsNull(parts) || Boolean(union?.nullable),
    enum: literals(listedValues(parts) ?? union?.values, type),
    default: literal(keyword(parts, "default") ?? undefined, type),
    discriminator: union?.alternatives.length ? discriminatorOf(parts)?.property : undefined,
    broken: broken ?? propertyMaps.find((map) => map.broken)?.broken,
  };
  return Object.assign(
    new LazySchema({ document, sources, parts, propertyMaps, union, types, mayBeObject }),
    own,
    plainKeywords(parts),
  );
}

/** A node that joins no other, as most do, is the only part of its schema. */
function plainPart(node: Node): Part | undefined {
  const { value } = node;
  const isPlain = isMapping(value) && (value.$ref ?? value.allOf ?? value.oneOf ?? value.anyOf) === undefined;
  return isPlain ? (node as Part) : undefined;
}

function identify(document: Document, sources: Node[]): { definition: string; name?: string } {
  const cores = sources.map((source) => unwrap(document, source));
  const substantial = cores.filter((core) => core.hasSubstance);
  const chosen = substantial.length > 0 ? substantial : cores.slice(0, 1);
  const pointers = [...new Set(chosen.map((core) => core.pointer))].sort(compareText);
  return { definition: pointers.join(" & "), name: chosen.find((core) => core.name)?.name };
}

function propertyMapsOf(document: Document, parts: Part[]) {
  return parts.filter((part) => part.value.properties).map((part) => resolve(document, child(part, "properties")));
}

function readProperties(document: Document, maps: Node[], offered: Node[]): Map<string, Schema> {
  const [sole] = maps;
  if (sole && maps.length + offered.length === 1) {
    const properties = new Map<string, Schema>();
    for (const [name, node] of members(sole))
      if (node.value !== false) properties.set(name, readSchema(document, [node]));
    return properties;
  }
  const declarations = new Map<string, Node[]>();
  for (const [name, node] of maps.flatMap(members)) declarations.set(name, [...(declarations.get(name) ?? []), node]);
  for (const [name, node] of offered.flatMap(members)) if (!declarations.has(name)) declarations.set(name, [node]);
  return new Map(
    [...declarations]
      .filter(([, nodes]) => nodes.every((node) => node.value !== false))
      .sort(([a], [b]) => compareText(a, b))
      .map(([name, nodes]) => [name, readSchema(document, nodes)]),
  );
}

function readRequired(parts: Part[], propertyMaps: Node[]): Set<string> {
  const listed = parts.flatMap(({ value }) => (Array.isArray(value.required) ? asTexts(value.required) : []));
  // Hand-written specs often put `required: true` on the property, as on a parameter.
  const flagged = propertyMaps
    .flatMap((map) => Object.entries(asMapping(map.value)))
    .filter(([, value]) => isMapping(value) && value.required === true);
  return new Set([...listed, ...flagged.map(([name]) => name)].sort(compareText));
}

function readValues(document: Document, parts: Part[]): Schema | undefined {
  const nodes = parts
    .flatMap((part) => [child(part, "additionalProperties"), child(part, "unevaluatedProperties")])
    .filter((node) => node.value === true || isMapping(node.value));
  if (nodes.length > 0) return readSchema(document, nodes);
  const patterns = parts.map((part) => child(part, "patternProperties")).find((node) => isMapping(node.value));
  return (
    patterns &&
    anyOf(
      document,
      patterns,
      members(patterns).map(([, node]) => node),
    )
  );
}

function readItems(document: Document, parts: Part[]): Schema {
  for (const part of parts) {
    const key = Array.isArray(part.value.items) ? "items" : "prefixItems";
    const positions = elements(part, key);
    const rest = isMapping(part.value.items) ? [child(part, "items")] : [];
    if (positions.length > 0) return anyOf(document, child(part, key), [...positions, ...rest]);
  }
  const nodes = parts.map((part) => child(part, "items"));
  const stated = nodes.filter((node) => isMapping(node.value));
  return readSchema(document, stated.length > 0 ? stated : nodes.slice(0, 1));
}

/** One schema for the positions of a tuple, or the patterns of a map. */
function anyOf(document: Document, holder: Node, nodes: Node[]): Schema {
  const distinct = new Map(nodes.map(({ value }) => [JSON.stringify(withSortedKeys(value)), value]));
  return readSchema(document, [{ value: { anyOf: [...distinct.values()] }, pointer: holder.pointer }]);
}

function readVariants(document: Document, union: Union, definition: string, discriminator?: string): Variant[] {
  return union.alternatives.map(({ node, mappedTag, impliedTag }) => {
    const schema = readSchema(document, [node], node.pointer === definition ? "base" : undefined);
    if (discriminator === undefined) return { schema };
    const allowed = schema.properties.get(discriminator)?.enum;
    const fixed = allowed?.length === 1 ? asText(allowed[0]) : undefined;
    const spelled = asTexts(allowed).find((value) => value.toLowerCase() === impliedTag?.toLowerCase());
    return { schema, tag: mappedTag ?? fixed ?? spelled ?? impliedTag };
  });
}
