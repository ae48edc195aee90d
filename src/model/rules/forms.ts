// Where an update or a response has a value, and in what form, when that is not as the create has it.
import type { Place } from "../../discover/findings.js";
import type { Schema } from "../../load/spec.js";
import type { Inference } from "../../shared/decision.js";
import type { Format } from "../provider-model.js";
import type { Field } from "../schemas/fields.js";
import type { Side } from "../schemas/shape.js";
import { samePlace, spellingOf } from "../spelling.js";

/** Records the match that `matchFields` and `pickFor` have made. `parent` is the path of the object around the field. */
export function counterpart(
  { name, isWholeAnswer }: Field,
  role: "update" | "read",
  { place, schema }: Side,
  pick: Place,
  parent: Place,
): Inference<string> | undefined {
  const theirs = place.join(".");
  if (place.length === 0 || (theirs === name && pick.length === 0)) return undefined;
  const found = { value: settingFor([...place, ...pick], parent), pointer: schema.pointer };
  if (isWholeAnswer && role === "read") {
    const evidence = `a response is nothing but the list "${theirs}", and "${name}" is the one list that is written`;
    return { rule: "only-list", ...found, confidence: "guess", evidence };
  }
  if (pick.length > 0) {
    const evidence = `a response embeds an object in "${theirs}", whose "${pick.join(".")}" matches the value in the request`;
    return { rule: "embedded-key", ...found, confidence: "guess", evidence };
  }
  const [call, isRespelled] = [role === "read" ? "a response" : "the update", spellingOf(theirs) === spellingOf(name)];
  const evidence = isRespelled
    ? `"${theirs}" in ${call} is another spelling of its name`
    : `${call} has no "${name}", and its "${theirs}" has the same type and a similar name or description`;
  return { rule: "same-field", ...found, confidence: isRespelled ? "likely" : "guess", evidence };
}

/** A place that starts like the field's own path would be read as written from the root, so it is written so. */
function settingFor(place: Place, parent: Place): string {
  const isAmbiguous = place.length > parent.length && samePlace(place.slice(0, parent.length), parent);
  return [...(isAmbiguous ? parent : []), ...place].map((segment) => segment.replaceAll(".", "\\.")).join(".");
}

/** Records the forms of a time that `scalarType` takes from more than a standard format. */
export function timeForm(
  format: Format | undefined,
  schema: Schema,
): Inference<"local" | "epoch_seconds" | "epoch_millis"> | undefined {
  if (format !== "LocalTime" && format !== "EpochSeconds" && format !== "EpochMillis") return undefined;
  const found = { rule: "time-format", confidence: "likely", pointer: schema.pointer } as const;
  const stated = /^(unix|epoch|timestamp)|local/.test(schema.format ?? "") && `its format is "${schema.format}"`;
  if (format === "LocalTime") {
    const confidence = stated ? "stated" : "likely";
    return { ...found, value: "local", confidence, evidence: stated || "its example has no time zone" };
  }
  const sign = stated || "its description speaks of Unix time";
  return format === "EpochMillis"
    ? { ...found, value: "epoch_millis", evidence: `${sign}, and the spec mentions milliseconds` }
    : { ...found, value: "epoch_seconds", evidence: `${sign}, and the spec mentions no smaller unit than seconds` };
}

/** An object that the API also serves by itself is cut down to what identifies it. */
export function embeddedObject({ pointer }: Schema): Inference<false> {
  const evidence = "this object has its own path in the API, so its keys and its name are enough here";
  return { rule: "embedded-object", value: false, confidence: "likely", evidence, pointer };
}
