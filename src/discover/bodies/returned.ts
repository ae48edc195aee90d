// Where a response holds the fields that a request has sent. That level is the object, whatever it is called.
import type { Operation, Schema } from "../../load/spec.js";
import { flat, stem, words } from "../../vocabulary/words.js";
import type { Place } from "../findings.js";
import {
  isIdentity,
  isNamedLikeEnvelope,
  isRemark,
  isTextNamedLikeEnvelope,
  objectIn,
  objectSentBy,
  type Placed,
} from "./envelopes.js";
import {
  type Field,
  fieldList,
  fieldNamed,
  fieldsOf,
  hasFields,
  isScalar,
  responseOf,
  schemaAt,
  widened,
} from "./fields.js";

/** The object in an operation's response, where `write` is the call that gives it its fields. */
export function objectShownBy(operation: Operation | undefined, write: Operation | undefined): Placed | undefined {
  const usual = objectIn(operation);
  if (!operation || !usual) return undefined;
  const sent = objectSentBy(write, usual.schema)?.schema;
  // A create of many may send its list in the envelope in which one of them comes back, and an upload its text.
  const isNamesake = ({ name, schema }: Field) =>
    name === usual.place[0] &&
    ((schema.items && !usual.schema.items) ||
      (isTextNamedLikeEnvelope(name, schema) && !fieldNamed(usual.schema, name)));
  const inputs = fieldList(sent).filter(
    (field) => !field.schema.readOnly && !isRemark(field.name) && !isNamesake(field),
  );
  const count = (schema: Schema) => inputs.filter(({ name }) => fieldNamed(schema, name) !== undefined).length;
  const least = count(usual.schema) * 2;
  if (least >= inputs.length) return usual;

  const isSentInEnvelope = hasFields(fieldsOf(sent).get(usual.place.at(-1) ?? ""));
  const isObject = ({ place, schema }: Placed) => {
    const holder = place.at(-1);
    if (holder === undefined || place.length < usual.place.length) return !isSentInEnvelope || count(schema) > 2;
    // `owner` is what `owner_id` refers to.
    if (inputs.some(({ name }) => [name, words(name).slice(0, -1).join("_")].map(stem).includes(stem(holder))))
      return false;
    if (isNamedLikeEnvelope(holder, operation)) return true;
    // One field in common may be the name of something else that is embedded.
    return count(schema) * 2 > inputs.length && (count(schema) > 1 || !fieldList(schema).some(isId));
  };
  const [best, next] = levelsOf(responseOf(operation) as Schema, usual.place)
    .filter((level) => count(level.schema) > least && isObject(level))
    .sort((a, b) => count(b.schema) - count(a.schema));
  if (!best || (next && count(next.schema) === count(best.schema))) return usual;
  const holder = best.place.at(-1);
  if (holder === undefined) return best;

  const found = { ...best, why: `"${holder}" holds the fields that ${write?.id} sends` };
  if (best.place.length < usual.place.length) return found;
  const outer = besideOf(operation, best.place);
  // What lies beside any other field is the object's too, and an id there is its own.
  if (!isNamedLikeEnvelope(holder, operation)) return withFields(found, outer, outer.some(isId));
  const lacksKey = outer.some((field) => isKey(field) && !fieldNamed(best.schema, field.name));
  return lacksKey && !fieldList(best.schema).some(isId) ? withFields(found, outer) : found;
}

/** The object with the key that lies beside its envelope, if it has none inside. */
export function withKeyBeside(operation: Operation, found: Placed | undefined): Placed | undefined {
  if (!found || found.beside || !hasFields(found.schema) || fieldList(found.schema).some(isId)) return found;
  return withFields(found, besideOf(operation, found.place).filter(isId));
}

const isId = ({ name, schema }: Field) => isIdentity(name) && flat(name) !== "name" && isScalar(schema);
const isKey = ({ name, schema }: Field) => isIdentity(words(name).at(-1) ?? "") && isScalar(schema);

/** The levels that lead to a place, and the objects in each of them. */
function levelsOf(root: Schema, place: Place): Placed[] {
  const levels: Placed[] = [{ place: [], schema: root }];
  for (let depth = 0; depth <= place.length; depth++) {
    const outer = place.slice(0, depth);
    for (const { name, schema } of fieldList(schemaAt(root, outer)))
      if (hasFields(schema) && !isRemark(name)) levels.push({ place: [...outer, name], schema });
  }
  return levels;
}

/** The other fields of the level that holds a place. */
function besideOf(operation: Operation, place: Place): Field[] {
  const outer = place.length > 0 ? schemaAt(responseOf(operation), place.slice(0, -1)) : undefined;
  return fieldList(outer).filter(({ name }) => name !== place.at(-1) && !isRemark(name));
}

function withFields(found: Placed, fields: Field[], goFirst = false): Placed {
  const taken = fields.filter(({ name }) => goFirst || !fieldsOf(found.schema).has(name));
  const beside = new Map(taken.map(({ name, schema }) => [name, schema]));
  return beside.size > 0 ? { ...found, schema: widened(found.schema, beside), beside } : found;
}
