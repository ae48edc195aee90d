import { InputError } from "../shared/errors.js";
import { memoizeWeakly } from "../shared/memoize.js";
import { byKey, compareText } from "../shared/order.js";
import { child, type Document, elements, members, type Node, readOnce, resolve } from "./document.js";
import { asMapping, asText, asTexts, isMapping, noExtensions, withSortedKeys } from "./json.js";
import { limits } from "./limits.js";
import { schemaName } from "./pointer.js";
import {
  allowsNull,
  exampleOf,
  formatOf,
  hasRareKeywords,
  impliedType,
  keyword,
  listedValues,
  literal,
  literals,
  rareKeywords,
  statedTypes,
} from "./schema-keywords.js";
import { gatherParts, type Part, type Parts, skipReferences, unwrap } from "./schema-parts.js";
import { discriminatorOf, readUnion, type Union } from "./schema-unions.js";
import type { Schema, SchemaType, Variant } from "./spec.js";

const graphOf = memoizeWeakly((_: Document) => new Map<string, Schema>());
const readAlone = readOnce((document, node) => buildSchema(document, [node]));

/**
 * The schema that several nodes describe together, the most specific first.
 * `only` narrows it to one of its own variants: a type from its list, or the base among its subtypes.
 */
export function readSchema(document: Document, nodes: Node[], only?: SchemaType | "base"): Schema {
  if (nodes.length === 1 && !only) return readAlone(document, skipReferences(document, nodes[0] as Node));
  const skipped = nodes.map((node) => skipReferences(document, node));
  const sources = [...new Map(skipped.map((node) => [node.pointer, node])).values()];
  if (sources.length === 1 && !only) return readAlone(document, sources[0] as Node);
  const graph = graphOf(document);
  const key = JSON.stringify([only, ...sources.map((source) => source.pointer)]);
  const schema = graph.get(key) ?? buildSchema(document, sources, only);
  graph.set(key, schema);
  return schema;
}

const NO_PROPERTIES: ReadonlyMap<string, Schema> = new Map();
const NO_VARIANTS: readonly Variant[] = [];
const NO_NAMES: ReadonlySet<string> = new Set();

interface Identity {
  definition: string;
  name?: string;
}

/** What is needed to read a schema's children, which happens when they are first used. */
interface Origin {
  document: Document;
  sources: Node[];
  parts: Part[];
  /** Absent if the schema is its own definition. */
  identity: Identity | undefined;
  propertyMaps: Node[];
  union: Union | undefined;
  types: SchemaType[];
  mayBeObject: boolean;
}

/** A class, because getters of their own would make each of a large spec's many schemas a slow dictionary. */
class LazySchema implements Schema {
  pointer = "";
  definition = "";
  title?: string;
  description?: string;
  type?: SchemaType;
  format?: string;
  nullable = false;
  readOnly = false;
  writeOnly = false;
  deprecated = false;
  enum?: unknown[];
  default?: unknown;
  pattern?: string;
  minLength?: number;
  maxLength?: number;
  minimum?: number;
  maximum?: number;
  exclusiveMinimum = false;
  exclusiveMaximum = false;
  minItems?: number;
  maxItems?: number;
  uniqueItems = false;
  discriminator?: string;
  extensions = noExtensions;
  broken?: string;

  readonly #origin: Origin;
  #properties?: Schema["properties"];
  #required?: Schema["required"];
  #variants?: Schema["variants"];
  #values?: Schema;
  #items?: Schema;

  constructor(origin: Origin) {
    this.#origin = origin;
    if (!origin.union?.alternatives.length && origin.types.length < 2) this.#variants = NO_VARIANTS;
  }

  get properties(): Schema["properties"] {
    if (this.#properties) return this.#properties;
    const { document, sources, union, propertyMaps } = this.#origin;
    // The members of a second union have no variants to go in, so their properties are offered beside the first.
    const others = sources.length === 1 ? (union?.others ?? []) : [];
    const offered = others.flatMap((node) => propertyMapsOf(document, gatherParts(document, [node]).list));
    this.#properties =
      propertyMaps.length + offered.length > 0 ? readProperties(document, propertyMaps, offered) : NO_PROPERTIES;
    countProperties(document, this.#properties.size, this.pointer);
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

  get closed(): boolean {
    return this.#origin.parts.some(
      ({ value }) => (value.additionalProperties ?? value.unevaluatedProperties) === false,
    );
  }

  get items(): Schema | undefined {
    if (this.type === "array") this.#items ??= readItems(this.#origin.document, this.#origin.parts);
    return this.#items;
  }

  get variants(): Schema["variants"] {
    if (this.#variants) return this.#variants;
    const { document, sources, union, types } = this.#origin;
    this.#variants = union?.alternatives.length
      ? readVariants(document, union, this.definition, this.discriminator)
      : types.map((each) => ({ schema: readSchema(document, sources, each) }));
    return this.#variants;
  }

  get name(): string | undefined {
    const { identity } = this.#origin;
    return identity ? identity.name : schemaName(this.pointer);
  }

  get example(): unknown {
    return literal(exampleOf(this.#origin.parts), this.type);
  }
}

function buildSchema(document: Document, sources: Node[], only?: SchemaType | "base"): Schema {
  const plain = sources.length === 1 ? plainPart(sources[0] as Node) : undefined;
  const {
    list: parts,
    orNull,
    broken,
  }: Parts = plain ? { list: [plain], orNull: false } : gatherParts(document, sources);
  const pointer = sources[0]?.pointer ?? "#";
  const identity = plain ? undefined : identify(document, sources);
  const definition = identity?.definition ?? pointer;
  const union = only || (plain && !plain.value.discriminator) ? undefined : readUnion(document, parts, definition);
  const types = only && only !== "base" ? [only] : statedTypes(parts);
  const type = types.length > 1 ? undefined : (types[0] ?? union?.type ?? impliedType(parts));
  const mayBeObject = types.length < 2 && (type ?? "object") === "object";
  const propertyMaps = mayBeObject ? propertyMapsOf(document, parts) : [];

  const schema = new LazySchema({ document, sources, parts, identity, propertyMaps, union, types, mayBeObject });
  schema.pointer = pointer;
  // A variant that shared its union's definition would look like a cycle.
  schema.definition = only ? `${definition} as ${only}` : definition;
  schema.type = type;
  schema.title = asText(keyword(parts, "title"));
  schema.description = asText(keyword(parts, "description"));
  schema.format = formatOf(parts);
  schema.nullable = orNull || allowsNull(parts) || Boolean(union?.nullable);
  schema.enum = literals(listedValues(parts) ?? union?.values, type);
  schema.discriminator = union?.alternatives.length ? discriminatorOf(parts)?.property : undefined;
  schema.broken = broken ?? propertyMaps.find((map) => map.broken)?.broken;
  return parts.some(hasRareKeywords) ? Object.assign(schema, rareKeywords(parts, type)) : schema;
}

/** A node that joins no other, as most do, is the only part of its schema. */
function plainPart(node: Node): Part | undefined {
  const { value } = node;
  const isPlain = isMapping(value) && (value.$ref ?? value.allOf ?? value.oneOf ?? value.anyOf) === undefined;
  return isPlain ? (node as Part) : undefined;
}

function identify(document: Document, sources: Node[]): Identity {
  const cores = sources.map((source) => unwrap(document, source));
  const substantial = cores.filter((core) => core.hasSubstance);
  const chosen = substantial.length > 0 ? substantial : cores.slice(0, 1);
  const pointers = [...new Set(chosen.map((core) => core.pointer))].sort(compareText);
  return { definition: pointers.join(" & "), name: chosen.find((core) => core.name)?.name };
}

const propertiesRead = memoizeWeakly((_: Document) => ({ count: 0 }));

/** Many heirs of a wide schema are far more than the file's size shows. */
function countProperties(document: Document, count: number, pointer: string): void {
  const read = propertiesRead(document);
  read.count += count;
  if (read.count <= limits.properties) return;
  throw new InputError(
    `the spec has more than ${limits.properties} properties, counting those that allOf and $ref repeat (at ${pointer})`,
  );
}

function propertyMapsOf(document: Document, parts: Part[]) {
  return parts.filter((part) => part.value.properties).map((part) => resolve(document, child(part, "properties")));
}

function readProperties(document: Document, maps: Node[], offered: Node[]): Map<string, Schema> {
  const [sole] = maps;
  if (sole && maps.length + offered.length === 1) {
    const properties = new Map<string, Schema>();
    for (const node of members(sole)) if (node.value !== false) properties.set(node.key, readSchema(document, [node]));
    return properties;
  }
  const declarations = new Map<string, Node[]>();
  for (const node of maps.flatMap(members)) {
    const nodes = declarations.get(node.key);
    if (nodes) nodes.push(node);
    else declarations.set(node.key, [node]);
  }
  for (const node of offered.flatMap(members)) if (!declarations.has(node.key)) declarations.set(node.key, [node]);
  return new Map(
    [...declarations]
      .filter(([, nodes]) => nodes.every((node) => node.value !== false))
      .sort(byKey)
      .map(([name, nodes]) => [name, readSchema(document, nodes)]),
  );
}

function readRequired(parts: Part[], propertyMaps: Node[]): Set<string> {
  const names: string[] = [];
  for (const { value } of parts)
    if (Array.isArray(value.required)) for (const name of asTexts(value.required)) names.push(name);
  // Hand-written specs often put `required: true` on the property, as on a parameter.
  for (const { value } of propertyMaps) {
    const map = asMapping(value);
    for (const name in map) if (asMapping(map[name]).required === true) names.push(name);
  }
  return new Set(names.sort());
}

function readValues(document: Document, parts: Part[]): Schema | undefined {
  if (
    parts.every(({ value }) => !(value.additionalProperties || value.unevaluatedProperties || value.patternProperties))
  )
    return undefined;
  const nodes = parts
    .flatMap((part) => [child(part, "additionalProperties"), child(part, "unevaluatedProperties")])
    .filter((node) => node.value === true || isMapping(node.value));
  if (nodes.length > 0) return readSchema(document, nodes);
  const patterns = parts.map((part) => child(part, "patternProperties")).find((node) => isMapping(node.value));
  return patterns && anyOf(document, patterns, members(patterns));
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
  return union.alternatives.map(({ node, mappedTag, impliedTag, isDefault }) => {
    const schema = readSchema(document, [node], node.pointer === definition ? "base" : undefined);
    if (discriminator === undefined) return { schema };
    const allowed = schema.properties.get(discriminator)?.enum;
    const fixed = allowed?.length === 1 ? asText(allowed[0]) : undefined;
    const spelled = asTexts(allowed).find((value) => value.toLowerCase() === impliedTag?.toLowerCase());
    const stated = mappedTag ?? fixed ?? spelled;
    return stated === undefined ? { schema, tag: impliedTag, isImplied: true, isDefault } : { schema, tag: stated };
  });
}
