// The lock has no descriptions and no schemas, so an attribute that comes from it gets those from today's spec.
import type { Schema } from "../load/spec.js";
import type { Attribute } from "../model/provider-model.js";
import { elementOf, membersOf, sideAt } from "../model/schemas/shape.js";
import { summarise } from "../model/spelling.js";

/** What holds an attribute: an object, or a resource. */
export type Holder = Pick<Attribute, "path" | "schemas">;

const DOC_LENGTH = 300;

/** A released attribute with all that is inside it, fit to stand in the model. `now` is today's of its name. */
export function restored(was: Attribute, now: Attribute | undefined, holder: Holder): Attribute {
  const path = now?.path ?? [...holder.path, was.wire.at(-1) ?? was.name];
  const schemas = now?.schemas ?? schemasIn(holder, was);
  const described = Object.values(schemas).find((schema) => schema?.description)?.description;
  return { ...filled(was, now, { path, schemas }), doc: now?.doc ?? summarise(described, DOC_LENGTH) };
}

function filled(was: Attribute, now: Attribute | undefined, { path, schemas }: Holder): Attribute {
  const is = new Set(was.is);
  // A secret is never held back.
  if (now?.is.has("Sensitive")) is.add("Sensitive");
  const ofElements = Object.entries(schemas).map(([side, schema]) => [side, schema && elementOf(schema)]);
  const fieldNamed = (name: string) => now?.attributes.find((one) => one.name === name);
  return {
    ...was,
    id: now?.id ?? was.id,
    path,
    is,
    schemas,
    refers: now?.refers,
    attributes: was.attributes.map((field) => restored(field, fieldNamed(field.name), { path, schemas })),
    elem: was.elem && filled(was.elem, now?.elem, { path, schemas: Object.fromEntries(ofElements) }),
  };
}

function schemasIn({ schemas }: Holder, { wire, updateAs, readAs, is }: Attribute): Attribute["schemas"] {
  const at = (schema: Schema | undefined, place = wire) =>
    is.has("Variant") || is.has("Whole") ? schema : sideAt(membersOf(schema), place)?.schema;
  return { create: at(schemas.create), update: at(schemas.update, updateAs), read: at(schemas.read, readAs) };
}
