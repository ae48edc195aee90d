import { child, type Document, elements, members, type Node, resolve } from "./document.js";
import { asMapping, asText, asTexts, compareText, isMapping, withSortedKeys } from "./json.js";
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
import { gatherParts, type Part, skipReferences, unwrap } from "./schema-parts.js";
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
  const sources = [...new Map(nodes.map((node) => skipReferences(document, node)).map((n) => [n.pointer, n])).values()];
  const key = JSON.stringify([only, ...sources.map((source) => source.pointer)]);
  const schema = graph.get(key) ?? buildSchema(document, sources, only);
  graph.set(key, schema);
  return schema;
}

function buildSchema(document: Document, sources: Node[], only?: SchemaType | "base"): Schema {
  const { list: parts, orNull, broken } = gatherParts(document, sources);
  const { definition, name } = identify(document, sources);
  const union = only ? undefined : readUnion(document, parts, definition);
  const types = only && only !== "base" ? [only] : statedTypes(parts);
  const type = types.length > 1 ? undefined : (types[0] ?? union?.type ?? impliedType(parts));
  const isUnion = Boolean(union?.alternatives.length);
  const discriminator = isUnion ? discriminatorOf(parts)?.property : undefined;
  const mayBe = (wanted: SchemaType) => types.length < 2 && (type ?? wanted) === wanted;
  const propertyMaps = mayBe("object") ? propertyMapsOf(document, parts) : [];

  const properties = once(() => {
    // The members of a second union have no variants to go in, so their properties are offered beside the first.
    const others = sources.length === 1 ? (union?.others ?? []) : [];
    const offered = others.flatMap((node) => propertyMapsOf(document, gatherParts(document, [node]).list));
    return readProperties(document, propertyMaps, offered);
  });
  const required = once(() => readRequired(parts, propertyMaps));
  const values = once(() => (mayBe("object") ? readValues(document, parts) : undefined));
  const items = once(() => (type === "array" ? readItems(document, parts) : undefined));
  const example = once(() => literal(exampleOf(parts), type));
  const variants = once((): Variant[] => {
    if (union && isUnion) return readVariants(document, union, definition, discriminator);
    return types.length > 1 ? types.map((each) => ({ schema: readSchema(document, sources, each) })) : [];
  });

  return {
    get properties() {
      return properties();
    },
    get required() {
      return required();
    },
    get values() {
      return values();
    },
    get items() {
      return items();
    },
    get variants() {
      return variants();
    },
    get example() {
      return example();
    },
    pointer: sources[0]?.pointer ?? "#",
    // A variant that shared its union's definition would look like a cycle.
    definition: only ? `${definition} as ${only}` : definition,
    name,
    type,
    nullable: orNull || allowsNull(parts) || Boolean(union?.nullable),
    enum: literals(listedValues(parts) ?? union?.values, type),
    default: literal(keyword(parts, "default") ?? undefined, type),
    discriminator,
    broken: broken ?? propertyMaps.find((map) => map.broken)?.broken,
    ...plainKeywords(parts),
  };
}

function once<T>(compute: () => T): () => T {
  let result: { value: T } | undefined;
  return () => {
    result ??= { value: compute() };
    return result.value;
  };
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
