import type { StepSettings } from "../../config/config-schema.js";
import { isEmptyObject } from "../../discover/bodies/fields.js";
import type { Step } from "../../discover/findings.js";
import { compareText } from "../../shared/order.js";
import { newAttribute, type Walk } from "../attributes/walk.js";
import type { Attribute, Trait } from "../provider-model.js";
import { jsonText } from "../schemas/scalars.js";
import { enumOf, kindOf, membersOf, sideAt } from "../schemas/shape.js";
import { placeText, samePlace } from "../spelling.js";
import { isInput } from "../tree.js";
import type { Purpose } from "./calls.js";

/** A step in one of its roles. One operation can be both the create and the update. */
export interface Use {
  step: Step;
  purpose: Purpose;
  settings?: StepSettings;
  /** An update that changes only the fields in its own body. */
  partial?: boolean;
  /** The values that this call alone always sends. */
  constants: Attribute[];
}

const SENT_BY: Record<Purpose, Trait> = {
  create: "CreateOnly",
  update: "UpdateOnly",
  delete: "URLOnly",
  read: "URLOnly",
};

/** Turns each step's constant values into attributes. They take the place of any field that the spec has there. */
export function withConstants(walk: Walk, roots: Attribute[], uses: Use[]): Attribute[] {
  let kept = roots;
  const made = new Map<string, Attribute>();
  for (const use of uses) {
    const values = new Map(use.purpose === "delete" ? fixedValues(use.step) : []);
    for (const [name, value] of Object.entries(use.settings?.constants ?? {})) values.set(name, value);
    for (const [name, value] of [...values].sort(([a], [b]) => compareText(a, b))) {
      const wire = name.split(".");
      if (use.purpose !== "delete" && !use.step.setter)
        kept = kept.filter((root) => root.id.startsWith("{") || !samePlace(root.wire, wire));
      const id = `=${use.purpose}:${placeText(wire)}:${jsonText(value)}`;
      const path = [`${use.purpose}_${name}`];
      const constant = made.get(id) ?? newAttribute(walk, id, path, wire, ["Constant", SENT_BY[use.purpose]]);
      constant.type = typeof value === "string" ? "String" : "JSON";
      constant.default = value;
      made.set(id, constant);
      use.constants.push(constant);
    }
  }
  return [...kept, ...made.values()];
}

function fixedValues(step: Step): [string, unknown][] {
  return [...membersOf(step.request?.schema)].flatMap(([name, { schema, required }]): [string, unknown][] => {
    const values = enumOf(schema);
    return required && values?.length === 1 ? [[name, values[0]]] : [];
  });
}

/** Whether the runtime would put an attribute into this kind of body, were it not told otherwise. */
export function isSent({ is }: Attribute, purpose: Purpose): boolean {
  if (is.has("URLOnly")) return false;
  if (is.has("Output")) return purpose === "update" && is.has("Echoed");
  return !is.has(purpose === "create" ? "UpdateOnly" : "CreateOnly");
}

function declares(step: Step, attribute: Attribute, purpose: Purpose): boolean {
  const schema = step.request?.schema;
  if (!schema || isEmptyObject(schema)) return false;
  if (kindOf(schema) !== "object") return kindOf(schema) === "free" || attribute.is.has("Whole");
  if (attribute.is.has("Variant"))
    return attribute.attributes.some(
      (field) => (purpose !== "update" || isSent(field, purpose)) && declares(step, field, purpose),
    );
  const place = (purpose === "update" && attribute.updateAs) || attribute.wire;
  return sideAt(membersOf(schema), place) !== undefined;
}

/** The root attributes that a call's body carries, when they are not all that it could. */
export function carriedBy(
  walk: Walk,
  use: Use,
  uses: Use[],
  roots: Attribute[],
  keys: Attribute[],
): Attribute[] | undefined {
  const { step, purpose } = use;
  const isConstant = (attribute: Attribute) => attribute.id.startsWith("=");
  if (purpose === "delete") {
    // The rest of a body that the delete shares with the create would say nothing of what to remove.
    const shared = uses.some((other) => other.purpose === "create" && other.step.operation === step.operation);
    const overridden = (root: Attribute) => use.constants.some((constant) => samePlace(constant.wire, root.wire));
    const wanted = (root: Attribute) => keys.includes(root) || (!shared && !root.is.has("Output"));
    const own = roots.filter((root) => !isConstant(root) && !overridden(root) && wanted(root));
    return [...own.filter((root) => declares(step, root, purpose)), ...use.constants];
  }

  const peers = uses.filter((other) => other.purpose === purpose);
  const sendable = roots.filter((root) => isSent(root, purpose));
  const carried = sendable.filter((root) => {
    if (isConstant(root)) return use.constants.includes(root);
    const assigned = purpose === "update" ? walk.settings.get(root)?.update : undefined;
    const setters = peers.filter((peer) => peer.step.setter && declares(peer.step, root, purpose));
    const isPaired = setters.some((peer) => peer.step.operation.id === assigned && peer.step.setter?.when);
    if (assigned !== undefined && !isPaired) return assigned === step.operation.id;
    // A call that is for this very field comes before one that takes them all.
    if (setters.length > 0 && !use.partial) return isKeptByPut(step, root);
    if (setters.length > 0) return setters[0] === use || (setters.includes(use) && step.setter?.when !== undefined);
    const declaring = peers.filter((peer) => declares(peer.step, root, purpose));
    if (purpose === "update" && declaring.length > 0 && !root.is.has("Echoed")) return declaring[0] === use;
    if (isEmptyObject(step.request?.schema)) return false;
    // What no call declares is there by the settings' word, except a parent that only the create's body names.
    if (declaring.length === 0) return !use.partial && !(purpose === "update" && root.is.has("Parent"));
    return declaring.includes(use);
  });
  if (use.partial) return carried;
  // The runtime leaves to each other update what that one names, so the main one need not list the rest.
  const elsewhere = peers.flatMap((peer) => (peer.partial ? (carriedBy(walk, peer, uses, roots, keys) ?? []) : []));
  const implied = (root: Attribute) => carried.includes(root) || (isInput(root) && elsewhere.includes(root));
  const repeats = carried.some((root) => isInput(root) && elsewhere.includes(root));
  return sendable.every(implied) && !repeats ? undefined : carried;
}

/** A PUT may reset a field that it leaves out, so it repeats one that another call changes. */
function isKeptByPut({ operation, request }: Step, { wire, updateAs = wire, is }: Attribute): boolean {
  const field = sideAt(membersOf(request?.schema), updateAs)?.schema;
  const isWhole = operation.method === "PUT" && request?.content.encoding !== "json-patch";
  return isWhole && field !== undefined && !field.readOnly && !is.has("NeverRead");
}
