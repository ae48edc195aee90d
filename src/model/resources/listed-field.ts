import { isNamedLikeList, listIn } from "../../discover/bodies/envelopes.js";
import { pagingOf } from "../../discover/bodies/paging.js";
import type { Step } from "../../discover/findings.js";
import { type Field, pickFor } from "../schemas/fields.js";
import { elementOf, isScalar, kindOf, membersOf, type Side } from "../schemas/shape.js";

/** Where a read answers with nothing but a list, that is the list which is written, whatever each side calls it. */
export function withListedField(fields: Field[], read: Step | undefined): Field[] {
  const place = listIn(read?.operation)?.place;
  // One page is not the whole list, and to send it back would drop the rest.
  if (!read?.response || !place || pagingOf(read.operation)) return fields;
  const { operation, response } = read;
  const written = fields.filter(({ create, update }) => create ?? update);
  const [shown] = fields.filter(
    (field) =>
      field.read && !written.includes(field) && String([...response.unwrap, ...field.read.place]) === String(place),
  );
  // A difference in a list that no update takes would replace the object.
  const [list, other] = written.filter(({ update, read }) => update && !read && kindOf(update.schema) === "list");
  if (!shown?.read || !list?.update || other || !holdsSame(list.name, list.update, shown.read)) return fields;
  if (written.length > 1 && !isNamedLikeList(list.name, operation)) return fields;
  return fields.flatMap((field) =>
    field === shown ? [] : field === list ? { ...list, read: shown.read, isWholeAnswer: true } : field,
  );
}

function holdsSame(name: string, written: Side, read: Side): boolean {
  if (kindOf(read.schema) !== "list") return false;
  const [sent, shown] = [elementOf(written.schema), elementOf(read.schema)];
  const [ours, theirs] = [membersOf(sent), membersOf(shown)];
  if (!isScalar(kindOf(sent))) return [...ours.keys()].filter((one) => theirs.has(one)).length * 2 > ours.size;
  if (theirs.size === 0) return kindOf(sent) === kindOf(shown);
  // Which field of an element is written has to be plain from the list's name.
  return /(id|name|slug)s$/i.test(name) && pickFor(name, { ...written, schema: sent }, theirs) !== undefined;
}
