import type { FieldSettings } from "../../config/config-schema.js";
import type { Configured } from "../../decide/configured.js";
import type { Place } from "../../discover/findings.js";
import type { LinkTarget } from "../../discover/link-targets.js";
import type { Schema } from "../../load/spec.js";
import type { Decision } from "../../shared/decision.js";
import { memoizeWeakly } from "../../shared/memoize.js";
import type { Attribute, Remark, Trait } from "../provider-model.js";
import { segmentText } from "../spelling.js";

/** How much of a schema is spelled out. What lies deeper is held as free-form JSON. */
export interface Limits {
  inputDepth: number;
  outputDepth: number;
  /** The most attributes that one resource or data source may have. */
  attributes: number;
  /** The most fields that one nested or root object keeps. */
  width: number;
  docLength: number;
}

/** From the definition of each object that the API serves by itself, to the properties that identify it. */
export type ApiObjects = ReadonlyMap<string, ReadonlySet<string>>;

/** What is gathered while the attributes of one resource or data source are made. */
export interface Walk {
  configured: Configured<unknown>;
  section: "resources" | "data_sources";
  limits: Limits;
  apiObjects: ApiObjects;
  /** Nested fields that became root attributes because they address the object, by attribute id. */
  lifted: Set<string>;
  /** Set for an object that is named inside its own metadata: that field, and the schema of the create. */
  manifest?: { holder: string; schema: Schema | undefined };
  /** Set for a JSON:API resource: the members whose fields stand in their place, its collection's name, and how it is written. */
  jsonApi?: { flat: ReadonlySet<string>; noun: string; isPut: boolean };
  /** Set for a link whose body holds more of the object that it points to than its id. */
  target?: LinkTarget;
  settings: Map<Attribute, FieldSettings>;
  /** From an output that has the object behind an input, to that input. */
  details: Map<Attribute, Attribute>;
  /** Each is about an attribute whose name is not settled yet. */
  remarks: (Omit<Remark, "attribute" | "text"> & { about: Attribute | string; says: string })[];
  decisions: Decision[];
  count: number;
}

/** Where in an object the walk is. */
export interface Scope {
  path: readonly string[];
  id: string;
  depth: number;
  /** The definitions that are being spelled out. Meeting one again is recursion. */
  ancestors: readonly string[];
  inCollection: boolean;
  /** Whether the create and the update send the enclosing object. With neither it is an output. */
  created: boolean;
  updated: boolean;
}

export const ROOT: Scope = {
  path: [],
  id: "",
  depth: 0,
  ancestors: [],
  inCollection: false,
  created: true,
  updated: true,
};

/** Stops a walk that has made more attributes than its limits allow. */
export class OverBudget extends Error {}

/** By depths, the largest budget that a resource has overrun. It need not be walked again to overrun a smaller one. */
const overrunsOf = memoizeWeakly((_: Configured<unknown>) => new Map<string, number>());
const depthsOf = ({ inputDepth, outputDepth }: Limits) => `${inputDepth} ${outputDepth}`;

export function startWalk(
  configured: Configured<unknown>,
  section: Walk["section"],
  apiObjects: ApiObjects,
  limits: Limits,
) {
  if (section === "resources" && limits.attributes <= (overrunsOf(configured).get(depthsOf(limits)) ?? 0))
    throw new OverBudget();
  const walk: Walk = {
    configured,
    section,
    limits,
    apiObjects,
    lifted: new Set(),
    settings: new Map(),
    details: new Map(),
    remarks: [],
    decisions: [],
    count: 0,
  };
  return walk;
}

export function childId(scope: Scope, segment: string): string {
  return scope.depth === 0 ? segmentText(segment) : `${scope.id}/${segmentText(segment)}`;
}

const NO_SCHEMAS: Attribute["schemas"] = {};

/** A string attribute with no name yet, counted against the budget. */
export function newAttribute(walk: Walk, id: string, path: readonly string[], wire: Place, traits: Trait[]): Attribute {
  if (++walk.count <= walk.limits.attributes) return blankAttribute(id, path, wire, traits);
  if (walk.section === "resources") overrunsOf(walk.configured).set(depthsOf(walk.limits), walk.limits.attributes);
  throw new OverBudget();
}

export function blankAttribute(id: string, path: readonly string[], wire: Place, traits: Trait[]): Attribute {
  const is = new Set<Trait>();
  for (const trait of traits) is.add(trait);
  // With every key there from the start, all attributes have one shape, which V8 needs to read and copy them quickly.
  return {
    id,
    path,
    name: "",
    label: undefined,
    type: "String",
    is,
    wire,
    updateAs: undefined,
    readAs: undefined,
    pick: undefined,
    format: undefined,
    attributes: [],
    elem: undefined,
    key: undefined,
    refers: undefined,
    fullName: undefined,
    nameForm: undefined,
    twinOf: undefined,
    expected: undefined,
    aliasOf: undefined,
    givenAt: undefined,
    related: undefined,
    target: undefined,
    listUpdate: undefined,
    renamedFrom: undefined,
    default: undefined,
    compare: undefined,
    changesWith: undefined,
    enum: undefined,
    pattern: undefined,
    min: undefined,
    max: undefined,
    conflicts: undefined,
    requiredWith: undefined,
    exactlyOneOf: undefined,
    atLeastOneOf: undefined,
    deprecated: undefined,
    doc: undefined,
    schemas: NO_SCHEMAS,
  } satisfies Attribute & Record<keyof Attribute, unknown>;
}
