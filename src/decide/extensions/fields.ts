import { type FieldSettings, fieldSchema } from "../../config/config-schema.js";
import { contradictionsIn } from "../../config/contradictions.js";
import { problemError } from "../../config/problems.js";
import { isMapping } from "../../config/schema-shape.js";
import type { Schema } from "../../load/spec.js";
import { memoizeWeakly } from "../../shared/memoize.js";
import type { Source } from "../field-usage.js";
import { readOwn, specPlace } from "./own.js";
import { nameOf, textOf, textsOf } from "./values.js";

type Translation = (value: unknown, schema: Schema) => FieldSettings | undefined;

const when =
  (expected: unknown, settings: FieldSettings): Translation =>
  (value) =>
    value === expected ? settings : undefined;

/** On a component, such a name is that of a type, and not of the fields that refer to it. */
const rename: Translation = (value, schema) => {
  const name = nameOf(value);
  return name && schema.name === undefined ? { name } : undefined;
};

const siblings =
  (key: "conflicts" | "exactly_one_of" | "required_with"): Translation =>
  (value) => {
    const names = textsOf(value);
    return names.length > 0 && names.every((name) => /^[\w-]+$/.test(name)) ? { [key]: names } : undefined;
  };

const mutability: Translation = (value) => {
  const can = new Set(textsOf(value));
  if (can.size === 0) return undefined;
  if (!can.has("create") && !can.has("update")) return { output: true };
  return { ...(!can.has("update") && { immutable: true }), ...(!can.has("read") && { never_read: true }) };
};

const CONFIGURABILITY = new Map<unknown, FieldSettings>([
  ["computed", { output: true }],
  ["required", { required: true }],
  ["optional", { required: false }],
  ["computed_optional", { required: false }],
]);

/** What other generators' extensions on a schema mean here. */
export const FIELD_EXTENSIONS: ReadonlyMap<string, Translation> = new Map<string, Translation>([
  ["x-google-identifier", when(true, { output: true })],
  ["x-google-immutable", when(true, { immutable: true })],

  ["x-ms-client-flatten", when(true, { flatten: true })],
  ["x-ms-enum", (value) => (isMapping(value) && value.modelAsString === false ? { strict_enum: true } : undefined)],
  ["x-ms-identifiers", (value) => listKey(textsOf(value))],
  ["x-ms-mutability", mutability],
  ["x-ms-secret", when(true, { sensitive: true, never_read: true })],

  ["x-speakeasy-conflicts-with", siblings("conflicts")],
  ["x-speakeasy-deprecation-message", (value) => (textOf(value) ? { deprecated: textOf(value) } : undefined)],
  ["x-speakeasy-ignore", when(true, { exclude: true })],
  ["x-speakeasy-name-override", rename],
  ["x-speakeasy-param-force-new", when(true, { immutable: true })],
  ["x-speakeasy-param-optional", when(true, { required: false })],
  ["x-speakeasy-param-readonly", when(true, { output: true })],
  ["x-speakeasy-param-sensitive", when(true, { sensitive: true })],
  ["x-speakeasy-param-suppress-computed-diff", when(true, { volatile: false })],
  ["x-speakeasy-required-with", siblings("required_with")],
  ["x-speakeasy-terraform-ignore", when(true, { exclude: true })],
  ["x-speakeasy-terraform-plan-only", when(true, { only_if_configured: true })],
  ["x-speakeasy-terraform-write-only", when(true, { sensitive: true, never_read: true })],
  ["x-speakeasy-type-override", when("any", { type: "json" })],
  ["x-speakeasy-unknown-values", (value) => ({ strict_enum: value === "disallow" })],
  ["x-speakeasy-xor-with", siblings("exactly_one_of")],

  ["x-stainless-collection-type", when("set", { collection: "set" })],
  ["x-stainless-terraform-configurability", (value) => CONFIGURABILITY.get(value)],

  ["x-terraform-computed", when(true, { required: false })],
  ["x-terraform-field-name", rename],
  ["x-terraform-force-new", when(true, { immutable: true })],
  ["x-terraform-ignore-order", when(true, { collection: "unordered" })],
  ["x-terraform-immutable", when(true, { immutable: true })],
  ["x-terraform-sensitive", when(true, { sensitive: true })],

  ["x-xgen-array-semantic", when("set", { collection: "set" })],
  ["x-xgen-server-computed-immutable", when(true, { volatile: false })],
  ["x-xgen-server-computed-when-client-omitted", when(true, { required: false })],
]);

/** Elements are matched by a key that the user configures, which a server's `id` is not. */
function listKey([key, ...others]: string[]): FieldSettings | undefined {
  return key && others.length === 0 && key !== "id" && !key.includes("/") ? { key } : undefined;
}

const MARKERS = /^\s*(?:(?:Output only|Input only|Immutable|Required|Optional|Identifier|Unordered list)\.\s*)+/;

/** The markers that open a description. Elsewhere in a text the same words may be about something else. */
export function markersOf(schema: Schema): string[] {
  const found = schema.description === undefined ? undefined : MARKERS.exec(schema.description)?.[0];
  return found ? found.split(".").flatMap((marker) => (marker.trim() ? [`${marker.trim()}.`] : [])) : [];
}

export const MARKER_SETTINGS: ReadonlyMap<string, FieldSettings> = new Map([
  ["Required.", { required: true }],
  ["Immutable.", { immutable: true }],
  ["Input only.", { never_read: true }],
  ["Output only.", { output: true }],
]);

interface Said {
  markers: string[];
  foreign: Source[];
  own?: Source;
}

function saysNothing({ extensions, description }: Schema): boolean {
  for (const _ in extensions) return false;
  return description === undefined || !MARKERS.test(description);
}

const saidBy = memoizeWeakly((schema: Schema): Said => {
  const own = readOwn(fieldSchema, schema.extensions, schema.pointer);
  const problems = own ? contradictionsIn(own.settings) : [];
  if (own && problems.length > 0) {
    throw problemError(
      own.origin,
      problems.map(({ key, message }) => ({ path: [key], message })),
    );
  }
  return { markers: markersOf(schema), foreign: foreignSources(schema), own };
});

function foreignSources(schema: Schema): Source[] {
  const said = Object.entries(schema.extensions).flatMap(([key, value]) => {
    const settings = FIELD_EXTENSIONS.get(key)?.(value, schema);
    return settings ? [{ key, settings }] : [];
  });
  if (said.length === 0) return [];
  const settings: FieldSettings = Object.assign({}, ...said.map((one) => one.settings));
  const keyOf = (setting: string) => said.findLast((one) => setting in one.settings)?.key ?? "";
  const origin: Source["origin"] = { where: ([setting]) => specPlace(schema.pointer, [keyOf(String(setting))]) };
  // An output that is also marked immutable is merely stable.
  return [{ settings, origin }, ...(settings.output ? [{ settings: { output: true }, origin }] : [])];
}

/** What the spec says of a field, the weakest first: markers and other generators' extensions, then `x-tfsmith-*`. */
export function schemaSources(schemas: readonly Schema[]): { foreign: Source[]; own: Source[] } {
  if (schemas.every(saysNothing)) return { foreign: [], own: [] };
  const all = schemas.map(saidBy);
  const markers = [...MARKER_SETTINGS].flatMap(([marker, settings]): Source[] => {
    const marked = schemas.find((schema) => saidBy(schema).markers.includes(marker));
    if (!marked || !markerHolds(marker, schemas)) return [];
    return [{ settings, origin: { where: () => specPlace(marked.pointer, ["description"]) } }];
  });
  return { foreign: [...markers, ...all.flatMap((one) => one.foreign)], own: all.flatMap((one) => one.own ?? []) };
}

/** A marker on one schema of a field, such as the response's, does not overrule what its other schemas say. */
function markerHolds(marker: string, schemas: readonly Schema[]): boolean {
  const has = (schema: Schema) => saidBy(schema).markers.includes(marker);
  if (marker === "Output only.") return schemas.every((schema) => has(schema) || schema.readOnly);
  if (schemas.some((schema) => schema.readOnly)) return false;
  return marker !== "Required." || schemas.every(has);
}
