import type { Operation, Schema } from "../../load/spec.js";
import { InputError } from "../../shared/errors.js";
import { flat, stem, words } from "../../vocabulary/words.js";
import { listIn, listsIn, objectIn, type Placed } from "../bodies/envelopes.js";
import {
  areAlike,
  fieldNamed,
  fieldsOf,
  hasFields,
  isScalar,
  responseOf,
  schemaAt,
  sharedFields,
} from "../bodies/fields.js";
import type { StepOutline } from "../findings.js";
import { endsInParameter, isFixed, nounOf, segmentsOf, startsWith } from "../routes.js";
import type { AddressPart } from "./evidence.js";
import { keyCandidates, Match, subjectOf } from "./keys.js";

/** A read that finds the object among others. */
export interface Search {
  list: Placed;
  by: AddressPart[];
}

/**
 * A read is a search when its address lacks the object's key and it answers with a list, or with the object's parent.
 * A stated `match` may add to `parts`.
 */
export function searchOf(
  read: StepOutline,
  create: Operation,
  parts: AddressPart[],
  sent?: Schema,
): Search | undefined {
  const { operation, match, unwrap } = read;
  const segments = segmentsOf(operation);
  // A list that is filtered by the key is still a list, and is empty once the object is gone.
  const isFilter = (name: string) => !operation.path.includes(`{${name}}`) && listIn(operation) !== undefined;
  const missing = parts.filter(({ stands, uses }) => {
    const parameter = uses.get(operation);
    return stands !== "parent" && (parameter === undefined || isFilter(parameter));
  });
  const isAbove = startsWith(segmentsOf(create), segments);
  if (!match && (missing.length === 0 || (!isAbove && endsInParameter(segments)))) return undefined;

  const root = responseOf(operation);
  const stated = unwrap && schemaAt(root, unwrap);
  const isParent = isAbove && segmentsOf(create).slice(segments.length).some(isFixed) && endsInParameter(segments);
  const list = stated
    ? { place: unwrap, schema: stated.items ?? stated }
    : isParent
      ? listInParent(operation, create, missing, sent)
      : (listIn(operation) ?? loneElement(operation, create, missing) ?? listWithKeys(operation, missing, sent));
  if (!list) throw new InputError(`${operation.id} does not return a list of the objects that ${create.id} creates`);
  const by = match ? match.map((field) => matched(field, list.schema, parts, operation, sent)) : missing;
  if (list.schema.type && isScalar(list.schema) && by.length > 1)
    throw new InputError(`the list of ${operation.id} holds single values, and the object has ${by.length} keys`);
  // The collection's own list is taken to hold what the create makes, even where its elements are only said to be objects.
  const isOwn = isAbove && !isParent && list.schema.type === "object";
  if (!hasFields(list.schema) && (by.length > 1 || !list.schema.type || !(isScalar(list.schema) || isOwn))) {
    throw new InputError(`the spec does not say what the list of ${operation.id} holds`);
  }
  return { list, by };
}

/** Hand-written specs often describe a list by its element alone. */
function loneElement(read: Operation, create: Operation, keys: AddressPart[]): Placed | undefined {
  const found = objectIn(read);
  const least = areAlike(found?.schema, objectIn(create)?.schema) ? Match.usual : Match.part;
  const hasKeys = keys.every((key) => (keyCandidates(key, found?.schema)[0]?.score ?? 0) >= least);
  return found?.place.length === 0 && hasKeys ? found : undefined;
}

/** Of the several lists in an answer, the one whose elements have the keys and the most of the fields that were sent. */
function listWithKeys(read: Operation, keys: AddressPart[], sent?: Schema): Placed | undefined {
  const root = responseOf(read);
  const [best, next] = (root ? listsIn(root) : [])
    .filter(({ schema }) => keys.every((key) => (keyCandidates(key, schema)[0]?.score ?? 0) >= Match.part))
    .map((list) => ({ list, shared: sharedFields(list.schema, sent).length }))
    .sort((a, b) => b.shared - a.shared);
  if (!best || best.shared * 2 < Math.max(fieldsOf(sent).size, 1) || best.shared === next?.shared) return undefined;
  return {
    ...best.list,
    why: `the list "${best.list.place.at(-1)}" holds the object's keys and the fields that were sent`,
  };
}

/** The parent's list that is named like the call or its key, or whose elements have the fields that were sent. */
function listInParent(read: Operation, create: Operation, keys: AddressPart[], sent?: Schema): Placed | undefined {
  const parent = objectIn(read);
  if (!parent) return undefined;
  const noun = nounOf(segmentsOf(create));
  const names = new Set([stem(noun), stem(words(noun).at(-1) ?? ""), ...keys.map(({ name }) => stem(name))]);
  const scored = listsIn(parent.schema, parent.place).map((list) => {
    const name = list.place.at(-1) ?? "";
    const isNamed = names.has(stem(name)) || names.has(subjectOf(name));
    const holds = ({ name, sent = [] }: AddressPart) =>
      sent.length > 1 ? schemaAt(list.schema, sent) : !["id", "name"].includes(name) && fieldNamed(list.schema, name);
    const hasKeys = keys.every(holds);
    const why = `the list "${name}" ${isNamed ? "is named like the object or its key" : "holds the object's keys"}`;
    const score = isNamed || hasKeys ? Number(isNamed) * 2 + sharedFields(list.schema, sent).length : 0;
    return { list: { ...list, why }, score };
  });
  return scored.filter(({ score }) => score > 0).sort((a, b) => b.score - a.score)[0]?.list;
}

/** The value that a stated match compares with a field of the element. */
function matched(field: string, element: Schema, parts: AddressPart[], read: Operation, sent?: Schema): AddressPart {
  const place = field.split(".");
  const schema = hasFields(element) ? schemaAt(element, place) : element;
  if (!schema) {
    const known = [...fieldsOf(element).keys()].join(", ");
    throw new InputError(`the elements of ${read.id} have no field "${field}" to match; they have: ${known}`);
  }
  const keys = parts.filter(({ stands, uses }) => stands !== "parent" && !uses.has(read));
  const known = keys.find(
    (part) =>
      isScalar(element) ||
      flat(part.name) === flat(field) ||
      (part.end && part.sent?.join(".") === field) ||
      (part.stated ?? keyCandidates(part, element)[0]?.place)?.join(".") === field,
  );
  if (known) return known;
  const given = fieldNamed(sent, field);
  // Where the spec does not describe the elements, a field that the create does not send is the key's place in them.
  if (!hasFields(element) && !given && keys[0]) return Object.assign(keys[0], { stated: place });
  const noun = nounOf(segmentsOf(read));
  const part: AddressPart = {
    name: given ?? field,
    noun,
    schema,
    spansSegments: false,
    uses: new Map(),
    stands: "key",
    stated: place,
  };
  parts.push(given ? { ...part, sent: [given] } : part);
  return parts.at(-1) ?? part;
}
