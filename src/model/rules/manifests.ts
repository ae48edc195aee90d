// The fields of a manifest: an object that is written whole, and named inside its own metadata.
import { typeOfManifest } from "../../discover/manifests.js";
import type { Schema } from "../../load/spec.js";
import type { Inference } from "../../shared/decision.js";
import type { Scope, Walk } from "../attributes/walk.js";
import type { Field } from "../schemas/fields.js";
import { kindOf, membersOf, type Side } from "../schemas/shape.js";
import { wordsOf } from "../spelling.js";
import { byName } from "./evidence.js";

const SERVER_SET = /^(uid|generation|resource_version|(creation|deletion)_(timestamp|grace_period_seconds))$/;
const BOOKKEEPING = /^(managed_fields|self_link)$/;

const sideOf = ({ create, update, read }: Field) => (create ?? update ?? read) as Side;

/** A field that only the server has a use for. `scope` is that of the object which has the field. */
export function bookkeeping({ manifest }: Walk, { path }: Scope, field: Field): Inference<true> | undefined {
  if (!manifest || path.at(-1) !== manifest.holder || field.create?.required) return undefined;
  const words = wordsOf(field.name);
  // A template has the schema of an object's metadata, and is never given an object's id or version.
  if (!BOOKKEEPING.test(words) && !(path.length > 1 && SERVER_SET.test(words))) return undefined;
  const named = byName(field.name, "a record that the server keeps for itself", sideOf(field).schema);
  return { rule: "manifest-bookkeeping", value: true, ...named };
}

/** The status, and what the server writes into the metadata. `scope` has the field's own path. */
export function setInManifest({ manifest }: Walk, { path }: Scope, field: Field): Inference<true> | undefined {
  if (!manifest || !field.read || field.create?.required) return undefined;
  const { name, read } = field;
  const isStatus = path.length === 1 && name === "status" && kindOf(read.schema) === "object";
  if (!isStatus && !(path.length === 2 && path[0] === manifest.holder && SERVER_SET.test(wordsOf(name))))
    return undefined;
  const what = isStatus ? "what the server has observed" : "metadata that the server sets";
  return { rule: "manifest-output", value: true, ...byName(name, what, read.schema) };
}

/** What a template's fields say of updates is about the objects that are made from it, and not about the template. */
export function isInTemplate({ manifest }: Walk, { path }: Scope): boolean {
  return manifest !== undefined && path.slice(0, -1).some((name) => /template$/i.test(name));
}

/** The `apiVersion` or the `kind`, which some servers demand although the path says the same. */
export function typeInManifest({ manifest }: Walk, { path }: Scope, field: Field): Inference<string> | undefined {
  const { name } = field;
  const schema: Schema | undefined = manifest?.schema;
  if (path.length > 0 || (name !== "apiVersion" && name !== "kind") || !membersOf(schema).has(name)) return undefined;
  const value = typeOfManifest(schema)?.[name];
  if (value === undefined) return undefined;
  const evidence = "the object's schema states its group, version and kind";
  return { rule: "manifest-type", value, confidence: "stated", evidence, pointer: schema?.pointer };
}
