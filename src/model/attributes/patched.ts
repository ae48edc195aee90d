// A JSON Patch borrows the create's fields, but can address only what the object has.
import type { Step } from "../../discover/findings.js";
import { MAYBE_SECRET_NAME } from "../../vocabulary/secrets.js";
import { infer, settingsOf } from "../decisions.js";
import type { Field } from "../schemas/fields.js";
import { wordsOf } from "../spelling.js";
import { childId, ROOT, type Walk } from "./walk.js";

/** Takes from a JSON Patch the root fields that no read shows. A secret is there all the same, and stays. */
export function patchable(walk: Walk, fields: Field[], update: Step | undefined): Field[] {
  if (update?.request?.content.encoding !== "json-patch") return fields;
  return fields.map((field) => {
    const { name, create, read } = field;
    if (!create || field.update?.schema !== create.schema) return field;
    if (read) return read.place.length > 1 ? { ...field, update: { ...field.update, place: read.place } } : field;
    const { writeOnly, format, pointer } = create.schema;
    if (writeOnly || format === "password" || MAYBE_SECRET_NAME.test(wordsOf(name))) return field;
    const id = childId(ROOT, name);
    settingsOf(walk, id, [name], [create.schema]);
    const evidence = `${update.operation.id} patches the object as it is read, and no read has "${name}"`;
    infer(walk, id, "immutable", { rule: "unread-in-patch", value: true, confidence: "likely", evidence, pointer });
    return { ...field, update: undefined };
  });
}
