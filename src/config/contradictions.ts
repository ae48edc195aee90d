import type { FieldSettings } from "./config-schema.js";

type Key = keyof FieldSettings;

const OF_INPUTS: Key[] = [
  "required",
  "immutable",
  "url_only",
  "default",
  "constant",
  "send_empty",
  "only_if_configured",
  "update",
  "update_as",
  "rewritten",
  "create_option",
  "cleared_if_omitted",
  "conflicts",
  "exactly_one_of",
  "at_least_one_of",
  "required_with",
];

/** Each row: a setting, those that cannot hold with it, and why. */
const CONTRADICTIONS: [Key, Key[], string][] = [
  ["output", OF_INPUTS, "a computed attribute is never configured or sent"],
  ["constant", ["required", "default", "only_if_configured", "update", "flatten"], "a constant is not an attribute"],
  ["required", ["default", "conflicts", "exactly_one_of"], "a required field is always set"],
  ["immutable", ["update", "update_as"], "an immutable field is never updated"],
  [
    "create_option",
    ["immutable", "update", "update_as", "read_as", "rewritten", "cleared_if_omitted", "constant"],
    "a create option is sent once, is never read, and replaces nothing",
  ],
  ["url_only", ["update_as", "send_empty"], "such a field is in no request body"],
  ["never_read", ["read_as"], "a field that is never read has no place in a response"],
  ["send_empty", ["only_if_configured"], "one sends a field that is not configured, and the other does not"],
  ["flatten", ["name", "type"], "a flattened object is not an attribute"],
];

function isSet(settings: FieldSettings, key: Key): boolean {
  const value = settings[key];
  if (key === "default" || key === "constant") return value !== undefined;
  return Array.isArray(value) ? value.length > 0 : value !== undefined && value !== false;
}

/** What is wrong with the settings of one entry, taken together. */
export function contradictionsIn(settings: FieldSettings): { key: Key; message: string }[] {
  const found = CONTRADICTIONS.filter(([key]) => isSet(settings, key)).flatMap(([key, others, reason]) =>
    others
      .filter((other) => isSet(settings, other))
      .map((other) => ({ key: other, message: `"${other}" contradicts "${key}": ${reason}.` })),
  );
  if (settings.min !== undefined && settings.max !== undefined && settings.min > settings.max) {
    found.push({ key: "min", message: `min (${settings.min}) is above max (${settings.max}).` });
  }
  if (settings.invert && settings.type !== undefined && settings.type !== "boolean") {
    found.push({ key: "invert", message: `only a boolean can be inverted, and the type is ${settings.type}.` });
  }
  return found;
}

/** `later` over `earlier`. It also ends whatever it contradicts, so that the later source always wins. */
export function override(earlier: FieldSettings, later: FieldSettings): FieldSettings {
  const merged = { ...earlier };
  for (const [key, others] of CONTRADICTIONS) {
    if (isSet(later, key)) for (const other of others) delete merged[other];
    // A pattern that gives a default to many fields does not make inputs of the outputs among them.
    else if (others.some((other) => isSet(later, other) && (key !== "output" || other === "required")))
      delete merged[key];
  }
  return Object.assign(merged, later);
}
