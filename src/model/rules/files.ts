// Which fields of a request are files.
import { isBinary, multipartOf } from "../../discover/bodies/media.js";
import type { Step } from "../../discover/findings.js";
import type { Inference } from "../../shared/decision.js";
import { elementOf, kindOf, type Side } from "../schemas/shape.js";
import { wordsOf } from "../spelling.js";
import { byName } from "./evidence.js";

const TEXT = /^text\/plain|json|urlencoded/i;

/** Whether a field of a call that can carry files is one. */
export function fileField({ operation, request }: Step, { place, schema }: Side): Inference<"file"> | undefined {
  const found = { rule: "file-field", value: "file", confidence: "stated", pointer: schema.pointer } as const;
  if (place.length === 0) return { ...found, evidence: `${operation.id} takes ${request?.content.mediaType}` };
  const name = place.join(".");
  const form = multipartOf(operation);
  if ([schema, form?.schema.properties.get(name)].some((one) => one && isBinary(one)))
    return { ...found, evidence: `it is binary, and ${operation.id} takes a multipart body` };

  const one = kindOf(schema) === "list" ? elementOf(schema) : schema;
  const isBare = (one.type === "string" || one.type === undefined) && !one.format && !one.enum && !one.pattern;
  if (!isBare || kindOf(one) === "object" || request?.content.encoding !== "multipart") return undefined;
  const mediaType = form?.parts?.get(name);
  if (mediaType) return TEXT.test(mediaType) ? undefined : { ...found, evidence: `its part is ${mediaType}` };
  const hasOthers = [...request.schema.properties.values()].some(isBinary);
  return !hasOthers && /^(\w+_)?file$|^files$/.test(wordsOf(name))
    ? { ...found, ...byName(name, "a file, in a multipart body that has no binary field", schema) }
    : undefined;
}
