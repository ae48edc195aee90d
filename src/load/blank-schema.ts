import type { Schema } from "./spec.js";

/** A schema that allows any value, for what a spec does not describe. */
export function blankSchema(pointer: string, definition: string): Schema {
  return {
    pointer,
    definition,
    nullable: false,
    readOnly: false,
    writeOnly: false,
    deprecated: false,
    exclusiveMinimum: false,
    exclusiveMaximum: false,
    uniqueItems: false,
    properties: new Map(),
    required: new Set(),
    variants: [],
    extensions: {},
  };
}
