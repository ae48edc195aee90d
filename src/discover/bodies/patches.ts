// Many specs describe a JSON Patch as plain JSON, so it is told by its schema too.
import type { Operation, Schema } from "../../load/spec.js";
import type { Inference } from "../../shared/decision.js";
import type { Place } from "../findings.js";
import { fieldsOf, requestOf } from "./fields.js";

/** The place of the list of changes in a request that is a JSON Patch. */
export function patchIn(operation: Operation | undefined): Place | undefined {
  const content = requestOf(operation);
  if (content?.encoding === "json-patch") return [];
  if (content?.encoding !== "json") return undefined;
  const { schema } = content;
  if (listsChanges(schema)) return [];
  const [found, rival] = [...schema.properties].filter(([, field]) => listsChanges(field));
  // SCIM names its `schemas` beside the same three words, and its paths are no JSON Pointers.
  const isAlone = (name: string) =>
    [...schema.required].every((one) => one === name) && !schema.properties.has("schemas");
  return found && !rival && operation?.method === "PATCH" && isAlone(found[0]) ? [found[0]] : undefined;
}

function listsChanges({ items }: Schema): boolean {
  const fields = fieldsOf(items);
  const verbs = items?.variants.length ? undefined : fields.get("op")?.enum;
  return (
    ["op", "path", "value"].every((name) => fields.has(name)) &&
    (verbs?.some((verb) => /^replace$/i.test(String(verb))) ?? true)
  );
}

/** Why an update is sent as a JSON Patch, where its media type does not say so. */
export function patchInference(operation: Operation): Inference<"json_patch"> | undefined {
  const place = patchIn(operation);
  if (!place || requestOf(operation)?.encoding === "json-patch") return undefined;
  const holder = place.length > 0 ? `"${place.join(".")}" in the request` : "the request";
  return {
    rule: "patch-by-schema",
    value: "json_patch",
    confidence: "likely",
    evidence: `${holder} of ${operation.id} is a list of op, path and value`,
    pointer: operation.pointer,
  };
}
