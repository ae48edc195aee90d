// What a schema file cannot show, where the API suggests that it matters.
import { refusesDestroy } from "../compare/calls.js";
import type { Attribute, Resource } from "../model/provider-model.js";
import { replaces } from "../model/resources/gaps.js";
import { importKeysOf, isInput } from "../model/tree.js";
import type { TakenType } from "./outcome.js";

/** How a generated resource behaves, to be held against the old code. */
export interface Doubts {
  /** Where its `id` comes from: a template, or the API's field. */
  id?: string;
  importId?: string;
  /** The attributes whose change replaces the object. */
  replaces: string[];
  destroy: "deletes" | "leaves the object" | "resets the object" | "fails";
  /** The spec's defaults, to which an attribute returns when it is removed. */
  defaults: Record<string, unknown>;
  /** The optional blocks that the server seems to fill in. A block cannot be computed. */
  serverFilledBlocks: string[];
  /** What the old code may have converted, each with the setting that says so. */
  encodings: { attribute: string; setting: string }[];
}

const SAYS_FILLED = /\b(defaults? (to|is)|by default|populated|generated|(set|filled|added|assigned) (in )?by the)\b/i;

export function doubtsAbout({ taken }: TakenType, resource: Resource): Doubts {
  const inputs = [...taken].filter(([, { attribute }]) => isInput(attribute));
  const keys = importKeysOf(resource).map(
    (key) => resource.attributes.find(({ name }) => name === key)?.givenAt ?? key,
  );
  const isFilled = (attribute: Attribute, holder: Attribute | undefined) => {
    const around = holder ? (holder.elem ?? holder).schemas.read : resource.finding.read?.response?.schema;
    const isAlwaysRead = attribute.type === "Object" && around?.required.has(attribute.path.at(-1) ?? "");
    return isAlwaysRead || attribute.default !== undefined || SAYS_FILLED.test(attribute.doc ?? "");
  };
  return {
    id: resource.id ?? (taken.has("id") ? `the API's ${taken.get("id")?.attribute.path.join(".")}` : undefined),
    importId: resource.read && keys.length > 0 ? keys.map((key) => `{${key}}`).join("/") : undefined,
    replaces: inputs.flatMap(([path, { attribute }]) => (replaces(attribute) ? path : [])),
    destroy: destroyOf(resource),
    defaults: Object.fromEntries(
      inputs.flatMap(([path, { attribute }]) => (attribute.default === undefined ? [] : [[path, attribute.default]])),
    ),
    serverFilledBlocks: inputs.flatMap(([path, { old, attribute, holder }]) =>
      old.isBlock && old.role === "optional" && isFilled(attribute, holder) ? path : [],
    ),
    encodings: inputs.flatMap(([path, { attribute }]) => {
      const encoding = encodingOf(attribute.elem ?? attribute);
      return encoding ? { attribute: path, setting: `fields.${attribute.path.join(".")}.encoding: ${encoding}` } : [];
    }),
  };
}

function destroyOf(resource: Resource): Doubts["destroy"] {
  if (refusesDestroy(resource)) return "fails";
  if (resource.onDestroy === "Reset") return "resets the object";
  return resource.delete ? "deletes" : "leaves the object";
}

function encodingOf({ type, path, schemas }: Attribute): string | undefined {
  const schema = schemas.create ?? schemas.update;
  if (type !== "String") return undefined;
  if (schema?.format === "byte") return "base64";
  return schema?.type === "integer" && /(mode|permissions?)$/i.test(path.at(-1) ?? "") ? "octal" : undefined;
}
