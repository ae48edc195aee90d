// A setting's PUT whose body the spec leaves out. It is taken to be what the read shows.
import type { Content, Operation } from "../../load/spec.js";
import { MAYBE_SECRET_NAME } from "../../vocabulary/secrets.js";
import { words } from "../../vocabulary/words.js";
import { purposeOf } from "../purpose.js";
import { nounOf, segmentsOf } from "../routes.js";
import { saysUpdate } from "../rules/updates.js";
import { isRemark, listIn, objectIn } from "./envelopes.js";
import { areAlike, fieldList, narrowed } from "./fields.js";

/** The body of a PUT or PATCH that has no way to say what it sets, and answers with what `read` shows. */
export function undeclaredBodyOf(write: Operation, read: Operation | undefined): Content | undefined {
  if (write.body || !["PUT", "PATCH"].includes(write.method) || write.parameters.some((one) => one.in === "query"))
    return undefined;
  const shown = listIn(read) ? undefined : objectIn(read);
  if (!shown || shown.place.length > 0 || !areAlike(objectIn(write)?.schema, shown.schema)) return undefined;
  const names = fieldList(shown.schema).flatMap(({ name, schema }) => (schema.readOnly || isRemark(name) ? [] : name));
  // Such a call may also act: it locks something, or makes a new secret.
  const maySpoil = [nounOf(segmentsOf(write)), ...names].some((name) => MAYBE_SECRET_NAME.test(words(name).join("_")));
  if (names.length < 2 || maySpoil || (purposeOf(write) !== "" && !saysUpdate(write))) return undefined;
  // What is always shown need not be written.
  const schema = { ...narrowed(shown.schema, names), required: new Set<string>() };
  return { mediaType: "application/json", encoding: "json", schema };
}
