// Format 2 has one line for each attribute, under its whole name, so that a line of a diff makes sense by itself.

import type { Attribute } from "../model/provider-model.js";
import { childrenOf } from "../model/tree.js";

type Derived = "name" | "id" | "wire";

/** An attribute without its fields and its docs. What follows from its name is left out. An element has no name. */
export interface AttributeLine
  extends Omit<Attribute, Derived | "elem" | "attributes" | "path" | "label" | "nameForm" | "doc" | "schemas">,
    Partial<Pick<Attribute, Derived>> {
  elem?: AttributeLine;
}

const usualWire = (name: string) => (name === "" ? [] : [name]);
const usualId = (outer: string | undefined, wire: readonly string[]) => [outer ?? [], wire].flat().join("/");

/** Each attribute, and then those within it. Their names start with that of their owner. */
export function attributeLines(owner: string, attributes: readonly Attribute[], outer?: string): AttributeLine[] {
  return attributes.flatMap((attribute) => {
    const name = `${owner}.${attribute.name}`;
    return [lineOf(attribute, name, outer), ...attributeLines(name, childrenOf(attribute), attribute.id)];
  });
}

function lineOf(attribute: Attribute, name: string | undefined, outer: string | undefined): AttributeLine {
  const { id, wire, elem } = attribute;
  const usual = usualWire(name === undefined ? "" : attribute.name);
  return {
    ...attribute,
    name,
    id: id === usualId(outer, wire) ? undefined : id,
    wire: wire.length === usual.length && wire[0] === usual[0] ? undefined : wire,
    elem: elem && lineOf(elem, undefined, id),
  };
}

export function attributesFrom(owner: string, lines: AttributeLine[], refuse: (why: string) => void): Attribute[] {
  const roots: Attribute[] = [];
  const known = new Map<string, Attribute>();
  for (const line of lines) {
    const { name = "" } = line;
    const dot = name.lastIndexOf(".");
    const within = name.slice(0, Math.max(dot, 0));
    const parent = known.get(within);
    if (!parent && within !== owner) {
      refuse(`the attribute ${JSON.stringify(name)} is part of neither ${owner} nor an attribute above it`);
      return [];
    }
    const attribute = attributeOf(line, name.slice(dot + 1), parent?.id);
    (parent ? childrenOf(parent) : roots).push(attribute);
    known.set(name, attribute);
  }
  return roots;
}

function attributeOf({ elem, ...line }: AttributeLine, name: string, outer: string | undefined): Attribute {
  const wire = line.wire ?? usualWire(name);
  const id = line.id ?? usualId(outer, wire);
  const attribute: Attribute = Object.assign(line, { name, id, wire, path: [name], attributes: [], schemas: {} });
  if (elem) attribute.elem = attributeOf(elem, "", id);
  return attribute;
}
