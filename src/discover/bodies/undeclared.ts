// Writes whose body the spec leaves out. It is taken to be what the read shows.

import { blankSchema } from "../../load/blank-schema.js";
import type { Content, Operation } from "../../load/spec.js";
import { memoizeWeakly } from "../../shared/memoize.js";
import { MAYBE_SECRET_NAME } from "../../vocabulary/secrets.js";
import { words } from "../../vocabulary/words.js";
import { purposeOf } from "../purpose.js";
import { endsInParameter, nounOf, type Routes, segmentsOf } from "../routes.js";
import { saysUpdate } from "../rules/updates.js";
import { isRemark, listIn, objectIn, objectSentBy } from "./envelopes.js";
import { areAlike, fieldList, fieldNamed, hasFields, narrowed, requestOf } from "./fields.js";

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

/** Whether an item's PUT or PATCH says that it updates, and has no way to say what. It is taken to accept what `create` does. */
export function lacksBody(write: Operation, create: Operation): boolean {
  if (write.body || write === create || !["PUT", "PATCH"].includes(write.method)) return false;
  const sent = objectSentBy(create)?.schema;
  const isPlain = ["json", "form"].includes(requestOf(create)?.encoding ?? "") && hasFields(sent);
  const own = write.parameters.filter(
    (one) => one.in === "query" && !create.parameters.some(({ name }) => name === one.name),
  );
  const takesQuery = own.some(({ name, required }) => required || fieldNamed(sent, name));
  return (
    isPlain &&
    !takesQuery &&
    endsInParameter(segmentsOf(write)) &&
    /^(update|edit|modif(y|ie))s?\b/.test(purposeOf(write))
  );
}

/** Some generators write no request bodies at all. One write without a body says nothing, but a whole spec does. */
const omitsBodies = memoizeWeakly(({ all }: Routes) => {
  const writes = all.flatMap(({ methods }) => ["POST", "PUT", "PATCH"].flatMap((method) => methods.get(method) ?? []));
  return writes.length > 1 && writes.every(({ body }) => !body);
});

/** In such a spec, the body of a collection's POST or an item's PUT or PATCH: what `read` shows, or else any JSON. */
export function omittedBodyOf(routes: Routes, write: Operation, read: Operation | undefined): Content | undefined {
  const isAtItem = endsInParameter(segmentsOf(write));
  if (!read || !omitsBodies(routes) || !(isAtItem ? ["PUT", "PATCH"] : ["POST"]).includes(write.method))
    return undefined;
  const shown = endsInParameter(segmentsOf(read)) ? objectIn(read)?.schema : listIn(read)?.schema;
  // An API that takes its fields in the query needs no body. The filters of a GET are often copied to the writes beside it.
  const filters = routes.of(write).methods.get("GET")?.parameters ?? [];
  const own = write.parameters.filter((one) => one.in === "query" && !filters.some(({ name }) => name === one.name));
  if (own.some(({ name, required }) => required || fieldNamed(shown, name))) return undefined;
  const names = fieldList(shown).flatMap(({ name, schema }) => (schema.readOnly || isRemark(name) ? [] : name));
  const schema =
    shown && names.length > 0 ? narrowed(shown, names) : blankSchema(write.pointer, `${read.pointer}/body`);
  return { mediaType: "application/json", encoding: "json", schema: { ...schema, required: new Set() } };
}
