// Keys that lie one level down in the object's own body, as `metadata.name` does.
import type { Schema } from "../../load/spec.js";
import type { Inference } from "../../shared/decision.js";
import { flat } from "../../vocabulary/words.js";
import { fieldList, fieldNamed, fieldsOf, hasFields, isScalar, schemaAt } from "../bodies/fields.js";
import type { ApiObject, Identifier, Place } from "../findings.js";
import type { AddressPart, Evidence } from "./evidence.js";
import { isIdLike, keyCandidates, Match } from "./keys.js";

/** An id under another of its usual names, such as `guid` for `{id}`, still scores this. */
const LEAST = 60;

/** The object's key if it is nested, and with one that the create sends, the parents that lie beside it. */
export function nestedIdentifiers(parts: AddressPart[], evidence: Evidence): Map<AddressPart, Identifier> {
  const { kind, creates, sent, shown, answered } = evidence;
  const found = new Map<AddressPart, Identifier>();
  const key = parts.findLast(({ stands }) => stands === "key");
  if (kind !== "owned" || !key || key.sent || creates.some((create) => key.uses.has(create))) return found;
  const object = [shown, answered, sent].find(hasFields);
  const place = key.stated ?? innerKey(key, object);
  const [holder = "", name = ""] = place ?? [];
  if (place?.length !== 2) return found;

  const isChosen = isWritable(sent, place) && (!isIdLike(name) || schemaAt(sent, [holder])?.required.has(name));
  // A stated key that is only returned is found as any other is.
  if (!isChosen && (key.stated || evidence.answersOther || !schemaAt(answered, place))) return found;
  const identifier = (part: AddressPart, role: Identifier["role"], at: Place): Identifier => ({
    name: at[1] as string,
    role,
    schema: schemaAt(object, at) ?? part.schema,
    description: part.description,
    sent: isChosen ? at : undefined,
    returned: schemaAt(object, at) && at,
  });
  found.set(key, identifier(key, "key", place));
  for (const part of isChosen ? parts : []) {
    const beside = fieldNamed(schemaAt(sent, [holder]), part.name);
    const isParent = part.stands === "parent" && creates.every((create) => part.uses.has(create));
    if (isParent && beside !== undefined && beside !== name && isWritable(sent, [holder, beside]))
      found.set(part, identifier(part, "parent", [holder, beside]));
  }
  return found;
}

/** The field of the object's metadata that fits a parameter better than any of its own. */
function innerKey(key: AddressPart, object: Schema | undefined): Place | undefined {
  const [own] = keyCandidates(key, object);
  const outer = own?.score ?? 0;
  // Beside an id of its own, `meta.templateId` is more likely that of what the object was made from.
  if (own && outer >= Match.part && isIdLike(own.place.join("_"))) return undefined;
  for (const { name, schema } of fieldList(object)) {
    // The attributes of a JSON:API resource stand in for its id only under the parameter's very name.
    const isAttributes = name === "attributes" && fieldsOf(object).has("type");
    if (!isAttributes && !/^meta(data)?$/.test(flat(name))) continue;
    const [inner] = keyCandidates(key, schema);
    if (inner?.place.length === 1 && inner.score > outer && inner.score >= (isAttributes ? Match.same : LEAST))
      return [name, ...inner.place];
  }
  return undefined;
}

function isWritable(request: Schema | undefined, place: Place): boolean {
  const [holder, field] = [schemaAt(request, place.slice(0, 1)), schemaAt(request, place)];
  return field !== undefined && isScalar(field) && !field.readOnly && !holder?.readOnly;
}

/** Why the key is taken to be nested, if this rule found it. */
export function nestedKeyInference(part: AddressPart, { sent, returned }: Identifier, evidence: Evidence) {
  const place = sent ?? returned;
  const object = [evidence.shown, evidence.answered, evidence.sent].find(hasFields);
  if (evidence.kind !== "owned" || !place || String(place) !== String(innerKey(part, object))) return undefined;
  return {
    rule: "nested-key",
    value: place.join("."),
    confidence: "likely",
    evidence: `"${place[1]}" in "${place[0]}" fits {${part.name}} better than any field at the top of the object`,
    pointer: schemaAt(object, place)?.pointer,
  } satisfies Inference<string>;
}

/** The field inside which the user names the object, if that is how it is named. */
export function keyHolderOf({ kind, identifiers }: Pick<ApiObject, "kind" | "identifiers">): string | undefined {
  if (kind !== "owned") return undefined;
  return identifiers.find(({ role, sent }) => role === "key" && sent?.length === 2)?.sent?.[0];
}
