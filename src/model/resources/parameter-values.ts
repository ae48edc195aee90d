// The type of a parameter that is more than text. None of its members is ever the server's, so no rule for fields applies.
import type { Schema } from "../../load/spec.js";
import { applyFieldSettings } from "../attributes/field-settings.js";
import { describeValue } from "../attributes/values.js";
import { newAttribute, ROOT, type Walk } from "../attributes/walk.js";
import { infer, settingsOf } from "../decisions.js";
import { summarise } from "../prose.js";
import type { Attribute, Trait } from "../provider-model.js";
import { secretField, secretInside } from "../rules/secrets.js";
import { elementOf, isScalar, kindOf, membersOf } from "../schemas/shape.js";
import { segmentText } from "../spelling.js";

/** What lies deeper is free-form, so that a filter which contains itself stays small. */
const DEEPEST = 3;

export function isFlat(schema: Schema): boolean {
  const kind = kindOf(schema);
  return isScalar(kind === "list" ? kindOf(elementOf(schema)) : kind);
}

interface Within {
  /** The members that the runtime fills in, by their places. */
  filled: ReadonlySet<string>;
  place: readonly string[];
  ancestors: readonly string[];
  inCollection: boolean;
  /** Those that each member has besides Required or Optional. */
  traits: Trait[];
}

export function describeParameter(walk: Walk, attribute: Attribute, schema: Schema, filled: readonly string[] = []) {
  const traits: Trait[] = attribute.is.has("NeverRead") ? ["NeverRead"] : [];
  describe(walk, attribute, schema, { filled: new Set(filled), place: [], ancestors: [], inCollection: false, traits });
}

function describe(walk: Walk, attribute: Attribute, schema: Schema, within: Within): void {
  const { id, path } = attribute;
  const kind = kindOf(schema);
  const isCut = within.ancestors.length >= DEEPEST || within.ancestors.includes(schema.definition);
  const inner = { ...within, ancestors: [...within.ancestors, schema.definition] };
  if (isFlat(schema)) {
    const field = { name: path.at(-1) ?? "", create: { place: [], schema, required: attribute.is.has("Required") } };
    describeValue(walk, { ...ROOT, path, id }, attribute, field, {});
    attribute.default = undefined;
    attribute.is.delete("Ordered");
  } else if (kind === "free" || isCut) {
    attribute.type = within.inCollection ? "JSON" : "Dynamic";
    if (infer(walk, id, "sensitive", secretInside(schema))) attribute.is.add("Sensitive");
  } else if (kind === "object") {
    attribute.type = "Object";
    attribute.attributes = memberAttributes(walk, attribute, schema, inner);
  } else {
    attribute.type = kind === "map" ? "Map" : "List";
    attribute.elem = newAttribute(walk, id, path, [], []);
    describe(walk, attribute.elem, elementOf(schema), { ...inner, inCollection: true });
    if (attribute.elem.is.delete("Sensitive")) attribute.is.add("Sensitive");
  }
  attribute.schemas = { parameter: schema };
}

function memberAttributes(walk: Walk, owner: Attribute, object: Schema, within: Within): Attribute[] {
  return [...membersOf(object)].slice(0, walk.limits.width).flatMap(([name, { schema, required }]) => {
    const place = [...within.place, segmentText(name)];
    if (name === "" || within.filled.has(place.join("/"))) return [];
    const [id, path] = [`${owner.id}/${segmentText(name)}`, [...owner.path, name]];
    const settings = settingsOf(walk, id, path, [schema]);
    if (settings.exclude) return [];
    const member = newAttribute(walk, id, path, [name], [required ? "Required" : "Optional", ...within.traits]);
    describe(walk, member, schema, { ...within, place });
    if (member.type === "Object" && member.attributes.length === 0) return [];
    member.doc = summarise(schema.description, walk.limits.docLength);
    if (infer(walk, id, "sensitive", secretField({ name, schema, owner: "", isInput: true })))
      member.is.add("Sensitive");
    applyFieldSettings(walk, member, settings);
    return member;
  });
}
