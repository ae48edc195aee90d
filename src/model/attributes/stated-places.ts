// Follows `read_as` and `update_as` through the schemas, since the runtime finds nothing by name inside a list.
import type { FieldSettings } from "../../config/config-schema.js";
import { toPlace } from "../../decide/places.js";
import type { ApiObject, Place } from "../../discover/findings.js";
import type { Schema } from "../../load/spec.js";
import type { Attribute } from "../provider-model.js";
import type { Field } from "../schemas/fields.js";
import { elementOf, isScalar, kindOf, type Members, membersOf } from "../schemas/shape.js";
import { samePlace } from "../spelling.js";
import type { Walk } from "./walk.js";

type Setting = "read_as" | "update_as";

/** Why nothing can be found at the place that a setting gives an attribute. */
export const deadEnds = new WeakMap<Attribute, Partial<Record<Setting, string>>>();

/** A stated place within the object that holds the field. It may also be written from the root, as the field's path is. */
export function statedPlace(dotted: string, parent: readonly string[]): Place {
  const place = toPlace(dotted);
  const isFromRoot =
    parent.length > 0 && place.length > parent.length && samePlace(place.slice(0, parent.length), parent);
  return isFromRoot ? place.slice(parent.length) : place;
}

/** Has a list picked out of the objects of another, and notes the places that lead nowhere. */
export function followPlaces(
  walk: Walk,
  attribute: Attribute,
  settings: FieldSettings,
  siblings: readonly Field[],
): void {
  const parent = attribute.path.slice(0, -1);
  for (const [setting, role] of [
    ["read_as", "read"],
    ["update_as", "update"],
  ] as const) {
    const stated = settings[setting];
    if (stated === undefined) continue;
    const place = statedPlace(stated, parent);
    const start = siblings.find((field) => samePlace(field[role]?.place ?? [], place.slice(0, 1)))?.[role]?.schema;
    const isOutside = !start && parent.length > 0 && rootOf(walk, role).has(place[0] ?? "");
    const why = isOutside ? `${stated} lies outside ${parent.join(".")}` : follow(attribute, setting, place, start);
    if (why) deadEnds.set(attribute, { ...deadEnds.get(attribute), [setting]: why });
  }
}

function rootOf({ configured }: Walk, role: "read" | "update"): Members {
  const { read, update } = configured.finding as Partial<ApiObject>;
  return membersOf(role === "read" ? read?.response?.schema : update?.request?.schema);
}

/** What the spec does not describe is believed: the setting may be there because the spec is wrong. */
function follow(attribute: Attribute, setting: Setting, place: Place, start: Schema | undefined): string | undefined {
  const isRead = setting === "read_as";
  let schema = start;
  for (let at = 1; schema && at < place.length; at++) {
    const [kind, name] = [kindOf(schema), place[at] as string];
    const [before, rest] = [place.slice(0, at), place.slice(at)];
    if (isScalar(kind)) return `${before.join(".")} is a single value, with no ${name} inside it`;
    if (kind === "map" || (kind === "list" && (isRead ? /^\d+$/.test(name) : name === "-"))) schema = elementOf(schema);
    else if (kind !== "list") schema = membersOf(schema).get(name)?.schema;
    else if (isRead && (attribute.type === "List" || attribute.type === "Set")) {
      if (attribute.is.has("Output")) attribute.wire = before;
      else attribute.readAs = before;
      attribute.pick = rest;
      const picked = follow(attribute.elem as Attribute, setting, ["", ...rest], elementOf(schema));
      return picked && `${rest.join(".")} in each of ${before.join(".")} is not like its elements`;
    } else {
      const [index, what] = isRead ? ["0", "its first element"] : ["-", "a list of one"];
      return `${before.join(".")} is a list. Write ${[...before, index, ...rest].join(".")} for ${what}`;
    }
  }
  const hasFields = attribute.type === "Object" || attribute.type === "Map";
  if (hasFields && schema && isScalar(kindOf(schema))) return `${place.join(".")} is a single value`;
  const isSingle = ["String", "Integer", "Number", "Bool"].includes(attribute.type) && !attribute.pick;
  const holdsMany = schema && ["object", "list", "map"].includes(kindOf(schema));
  return isRead && isSingle && holdsMany
    ? `${place.join(".")} holds more than one value. Name one inside it`
    : undefined;
}
