// A JSON Patch borrows the create's fields, but can address only what the object has.
import type { ApiObject, Step } from "../../discover/findings.js";
import { MAYBE_SECRET_NAME } from "../../vocabulary/secrets.js";
import { infer, settingsOf } from "../decisions.js";
import type { Field } from "../schemas/fields.js";
import { wordsOf } from "../spelling.js";
import { childId, ROOT, type Walk } from "./walk.js";

/** Takes from a JSON Patch a key, and the root fields that no read shows. A secret is there all the same, and stays. */
export function patchable(walk: Walk, fields: Field[], update: Step | undefined, { identifiers }: ApiObject): Field[] {
  if (update?.request?.content.encoding !== "json-patch") return fields;
  return fields.map((field) => {
    const { name, create, read } = field;
    if (!create || field.update?.schema !== create.schema) return field;
    // A name may be patched like any field. What is called the key is how others refer to the object.
    const isKey =
      /^(key|id)$/i.test(name) && identifiers.some(({ role, sent }) => role === "key" && String(sent) === name);
    if (read && !isKey)
      return read.place.length > 1 ? { ...field, update: { ...field.update, place: read.place } } : field;
    const { writeOnly, format, pointer } = create.schema;
    if (!isKey && (writeOnly || format === "password" || MAYBE_SECRET_NAME.test(wordsOf(name)))) return field;
    const id = childId(ROOT, name);
    settingsOf(walk, id, [name], [create.schema]);
    const [rule, evidence] = isKey
      ? ["key-in-patch", `it is the object's key, and nothing says that ${update.operation.id} can change that`]
      : ["unread-in-patch", `${update.operation.id} patches the object as it is read, and no read has "${name}"`];
    infer(walk, id, "immutable", { rule, value: true, confidence: "likely", evidence, pointer });
    return { ...field, update: undefined };
  });
}
