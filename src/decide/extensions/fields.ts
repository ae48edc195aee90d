import { type FieldSettings, fieldSchema } from "../../config/config-schema.js";
import { contradictionsIn, override } from "../../config/contradictions.js";
import { type Origin, problemError } from "../../config/problems.js";
import { isMapping } from "../../config/schema-shape.js";
import type { Schema } from "../../load/spec.js";
import { memoizeWeakly } from "../../shared/memoize.js";
import { readOwn } from "./own.js";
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
  foreign?: FieldSettings;
  own?: { settings: FieldSettings; origin: Origin };
}

function saysNothing({ extensions, description }: Schema): boolean {
  for (const _ in extensions) return false;
  return description === undefined || !MARKERS.test(description);
}

const saidBy = memoizeWeakly((schema: Schema): Said => {
  const result: Said = { markers: markersOf(schema), own: readOwn(fieldSchema, schema.extensions, schema.pointer) };
  for (const [key, value] of Object.entries(schema.extensions)) {
    const settings = FIELD_EXTENSIONS.get(key)?.(value, schema);
    if (settings) result.foreign = { ...result.foreign, ...settings };
  }
  const problems = result.own ? contradictionsIn(result.own.settings) : [];
  if (result.own && problems.length > 0) {
    throw problemError(
      result.own.origin,
      problems.map(({ key, message }) => ({ path: [key], message })),
    );
  }
  return result;
});

/** What the spec says of a field: markers, then other generators' extensions, then `x-tfsmith-*`. */
export function schemaSettings(
  schemas: readonly Schema[],
  onOwn: (settings: FieldSettings, origin: Origin) => void,
): FieldSettings {
  if (schemas.every(saysNothing)) return {};
  const all = schemas.map(saidBy);
  let settings: FieldSettings = {};
  if (all.some(({ markers }) => markers.length > 0)) {
    for (const [marker, meaning] of MARKER_SETTINGS) {
      if (markerHolds(marker, schemas)) settings = override(settings, meaning);
    }
  }
  for (const { foreign } of all) {
    // An output that is also marked immutable is merely stable.
    if (foreign) settings = override(override(settings, foreign), foreign.output ? { output: true } : {});
  }
  for (const { own } of all) {
    if (!own) continue;
    onOwn(own.settings, own.origin);
    settings = override(settings, own.settings);
  }
  return settings;
}

/** A marker on one schema of a field, such as the response's, does not overrule what its other schemas say. */
function markerHolds(marker: string, schemas: readonly Schema[]): boolean {
  const has = (schema: Schema) => saidBy(schema).markers.includes(marker);
  if (!schemas.some(has)) return false;
  if (marker === "Output only.") return schemas.every((schema) => has(schema) || schema.readOnly);
  if (schemas.some((schema) => schema.readOnly)) return false;
  return marker !== "Required." || schemas.every(has);
}
