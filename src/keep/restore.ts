// The lock has no descriptions and no schemas, so an attribute that comes from it gets those from today's spec.
import type { Schema } from "../load/spec.js";
import type { Attribute, DeclaredResource } from "../model/provider-model.js";
import { elementOf, membersOf, sideAt } from "../model/schemas/shape.js";
import { summarise } from "../model/spelling.js";
import { isInput } from "../model/tree.js";

/** What holds an attribute: an object, or a resource. */
export type Holder = Pick<Attribute, "path" | "schemas">;

type Resources = readonly DeclaredResource[];

const DOC_LENGTH = 300;

/** Whether what a released attribute referred to is still there. */
export function leadsToOne(link: Attribute["refers"], resources: Resources): boolean {
  const target = link && resources.find(({ name }) => name === link.resource);
  return target?.attributes.some(({ name }) => name === link?.attribute) ?? false;
}

/** A released attribute with all that is inside it, fit to stand in the model. `now` is today's of its name. */
export function restored(was: Attribute, now: Attribute | undefined, holder: Holder, resources: Resources): Attribute {
  const path = now?.path ?? [...holder.path, was.wire.at(-1) ?? was.name];
  const schemas = now?.schemas ?? schemasIn(holder, was);
  const described = Object.values(schemas).find((schema) => schema?.description)?.description;
  return { ...filled(was, now, { path, schemas }, resources), doc: now?.doc ?? summarise(described, DOC_LENGTH) };
}

function filled(
  was: Attribute,
  now: Attribute | undefined,
  { path, schemas }: Holder,
  resources: Resources,
): Attribute {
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
    refers: leadsToOne(was.refers, resources) ? was.refers : isInput(was) ? now?.refers : undefined,
    attributes: was.attributes.map((field) => restored(field, fieldNamed(field.name), { path, schemas }, resources)),
    elem: was.elem && filled(was.elem, now?.elem, { path, schemas: Object.fromEntries(ofElements) }, resources),
  };
}

function schemasIn({ schemas }: Holder, { wire, updateAs, readAs, is }: Attribute): Attribute["schemas"] {
  const at = (schema: Schema | undefined, place = wire) =>
    is.has("Variant") || is.has("Whole") ? schema : sideAt(membersOf(schema), place)?.schema;
  return { create: at(schemas.create), update: at(schemas.update, updateAs), read: at(schemas.read, readAs) };
}
