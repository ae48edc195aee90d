// One `/actions` endpoint stands for several calls, which its body tells apart.
import { blankSchema } from "../../load/blank-schema.js";
import type { Operation, Schema } from "../../load/spec.js";
import { memoizeWeakly } from "../../shared/memoize.js";
import { flat, words } from "../../vocabulary/words.js";
import { hasFields, narrowed, requestOf, widened } from "../bodies/fields.js";
import { nounOf, segmentsOf } from "../routes.js";
import { isAbout } from "./names.js";

export const isActionsNoun = (name: string): boolean => /^(action|operation|command)s?$/i.test(name);
const isTag = (name: string) => /^(action|operation|command|op|type|kind)(type|name)?$/.test(flat(name));

/** The calls that an operation stands for, each with an id such as `POST /servers/{id}/actions#resize`. */
export const variantsOf = memoizeWeakly((operation: Operation): Operation[] => {
  const content = operation.method === "POST" && !operation.broken ? requestOf(operation) : undefined;
  if (!content || operation.id.includes("#") || !isActionsNoun(nounOf(segmentsOf(operation)))) return [];
  // A base schema may list every action, beside the schemas of those that take more.
  const bodies = new Map<string, Schema>();
  for (const [name, body] of bodiesIn(content.schema))
    if (body.properties.size > (bodies.get(name)?.properties.size ?? 0)) bodies.set(name, body);
  return [...bodies].map(([name, schema]) => ({
    ...operation,
    id: `${operation.id}#${name}`,
    whole: operation,
    // The operation's own words speak of all its variants.
    operationId: undefined,
    summary: undefined,
    description: schema.description,
    body: { required: true, contents: [{ ...content, schema }] },
  }));
});

/** The variant that has an id, among those of the operations that `find` knows. */
export function variantNamed(find: (id: string) => Operation | undefined, id: string): Operation | undefined {
  const [base = "", name] = id.split("#");
  const whole = name === undefined ? undefined : find(base);
  return whole && variantsOf(whole).find((one) => one.id === `${whole.id}#${name}`);
}

function bodiesIn(root: Schema): [name: string, body: Schema][] {
  const tag = root.discriminator;
  if (root.variants.length === 0) return flatBodies(root);
  return root.variants.flatMap(({ schema, tag: stated }): [string, Schema][] => {
    const fields = new Map([...root.properties, ...schema.properties]);
    const required = new Set([...root.required, ...schema.required]);
    const body = { ...widened(narrowed(schema, []), fields), required, description: schema.description };
    const field = tag ?? [...fields.keys()].find((name) => isTag(name) && fields.get(name)?.enum);
    if (field === undefined) {
      // Some bodies are told apart by their one property, as in {"resize": {…}}.
      const [only, ...others] = fields;
      return only && others.length === 0 && hasFields(only[1]) ? [[only[0], body]] : [];
    }
    const known = (fields.get(field)?.enum ?? []).filter((value) => typeof value === "string");
    const named = known.filter((value) => flat(schema.name ?? schema.title ?? "").endsWith(flat(value))).slice(0, 1);
    // Without a mapping, a variant's tag is only its schema's name.
    const isStated = stated !== undefined && (stated !== schema.name || known.length === 0 || known.includes(stated));
    const isBare = fields.size === 1;
    const values = isStated ? [stated] : known.length === 1 || isBare ? known : named;
    return values.map((value) => [value, tagged(body, field, value)]);
  });
}

/** Where one object has the fields of all actions, each action takes those that its name speaks of. */
function flatBodies(schema: Schema): [string, Schema][] {
  const [field, tag] = [...schema.properties].find(([name, { enum: known }]) => isTag(name) && known) ?? [];
  if (field === undefined) return [];
  return (tag?.enum ?? []).flatMap((value): [string, Schema][] => {
    if (typeof value !== "string") return [];
    const own = [...schema.properties.keys()].filter(
      (name) => schema.required.has(name) || isAbout(words(value), name),
    );
    return [[value, tagged(narrowed(schema, own), field, value)]];
  });
}

function tagged(body: Schema, field: string, value: string): Schema {
  const definition = `${body.definition} (${value})`;
  const tag: Schema = { ...blankSchema(body.pointer, `${definition}/${field}`), type: "string", enum: [value] };
  return { ...widened(body, new Map([[field, tag]])), definition, required: new Set([...body.required, field]) };
}
