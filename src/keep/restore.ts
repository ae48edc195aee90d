// The lock has no descriptions and no schemas, so an attribute that comes from it gets those from today's spec.
import type { Schema } from "../load/spec.js";
import { summarise } from "../model/prose.js";
import type { Attribute } from "../model/provider-model.js";
import { elementOf, membersOf, sideAt } from "../model/schemas/shape.js";
import { samePlace } from "../model/spelling.js";
import { childrenOf, descend, isInput } from "../model/tree.js";

/** What holds an attribute: an object, or a resource. */
export type Holder = Pick<Attribute, "path" | "schemas">;

/** What a released attribute must fit in with. */
export interface Today {
  /** The object's root attributes as the rules now give them. */
  roots: readonly Attribute[];
  /** Whether a released link still leads to the value that it did. */
  holds(link: Attribute["refers"]): boolean;
}

const DOC_LENGTH = 300;

/** A released attribute with all that is inside it, fit to stand in the model. `now` is today's of the same field. */
export function restored(was: Attribute, now: Attribute | undefined, holder: Holder, today: Today): Attribute {
  const path = now?.path ?? [...holder.path, was.wire.at(-1) ?? was.name];
  const schemas = now?.schemas ?? schemasIn(holder, was);
  const described = Object.values(schemas).find((schema) => schema?.description)?.description;
  const attribute = copied(was, now, { path, schemas }, today);
  if (showsSecret(attribute, today)) attribute.is.add("Sensitive");
  if (!now) return { ...attribute, doc: summarise(described, DOC_LENGTH) };
  const { name, renamedFrom, deprecated, doc = summarise(described, DOC_LENGTH) } = now;
  return { ...attribute, name, renamedFrom, deprecated, doc };
}

function copied(was: Attribute, now: Attribute | undefined, { path, schemas }: Holder, today: Today): Attribute {
  const ofElements = Object.entries(schemas).map(([side, schema]) => [side, schema && elementOf(schema)]);
  const fieldNamed = (name: string) => now && childrenOf(now).find((one) => one.name === name);
  return {
    ...was,
    id: now?.id ?? was.id,
    path,
    is: new Set(was.is),
    schemas,
    refers: today.holds(was.refers) ? was.refers : isInput(was) ? now?.refers : undefined,
    nameForm: now?.nameForm,
    attributes: was.attributes.map((field) => restored(field, fieldNamed(field.name), { path, schemas }, today)),
    elem: was.elem && copied(was.elem, now?.elem, { path, schemas: Object.fromEntries(ofElements) }, today),
  };
}

/** A secret is never held back: the rules find one in this field, or somewhere in a value that has no fields. */
function showsSecret(attribute: Attribute, { roots }: Today): boolean {
  const { path } = attribute;
  const depth = childrenOf(attribute).length === 0 ? path.length : undefined;
  const near = roots.filter((one) => one.path[0] === path[0] && !one.id.startsWith("+"));
  return descend(near).some((one) => one.is.has("Sensitive") && samePlace(one.path.slice(0, depth), path));
}

function schemasIn({ schemas }: Holder, { wire, updateAs, readAs, is }: Attribute): Attribute["schemas"] {
  const at = (schema: Schema | undefined, place = wire) =>
    is.has("Variant") || is.has("Whole") ? schema : sideAt(membersOf(schema), place)?.schema;
  return { create: at(schemas.create), update: at(schemas.update, updateAs), read: at(schemas.read, readAs) };
}
