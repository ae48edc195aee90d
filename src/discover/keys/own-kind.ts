// A parent and its child may be of one kind, or have keys of one name. Their keys are still two values.
import type { Operation, Schema } from "../../load/spec.js";
import { flat, stem } from "../../vocabulary/words.js";
import { listIn, objectIn, objectSentBy } from "../bodies/envelopes.js";
import { areAlike, fieldList, fieldsOf, isScalar, sharedFields } from "../bodies/fields.js";
import type { Outline } from "../findings.js";
import {
  collectionOf,
  isFixed,
  itemsBelow,
  nounOf,
  type Route,
  type Routes,
  segmentsOf,
  startsWith,
} from "../routes.js";
import { isIdLike, subjectOf } from "./keys.js";
import { type Slot, trailingParameters } from "./slots.js";

/**
 * Why `POST /groups/{id}/children` makes another of what `/groups/{id}` holds, if it does. It takes much to show that, since
 * a call that acts on the parent, or links it to an object that exists, answers with one of that kind too.
 */
export function whyOwnKind(routes: Routes, create: Operation, item: Route): string | undefined {
  const { segments, methods } = routes.of(create);
  const read = item.methods.get("GET");
  const isBelow = segments.length === item.segments.length + 1 && startsWith(segments, item.segments);
  if (create.method !== "POST" || !isBelow || !segments.slice(-1).every(isFixed)) return undefined;
  if (!read || trailingParameters(read).length !== 1) return undefined;
  if (methods.has("DELETE") || itemsBelow(routes, segments).length > 0) return undefined;

  const shown = objectIn(read)?.schema;
  const sent = objectSentBy(create, shown)?.schema;
  const [noun, own] = [nounOf(segments), stem(nounOf(item.segments))];
  const usual = objectSentBy(routes.at(collectionOf(item.segments))?.methods.get("POST"), shown)?.schema;
  const takesWhole = areAlike(sent, shown) || areAlike(sent, usual);
  const isReference = (name: string) => isIdLike(name) && ["", own, stem(noun), "child"].includes(subjectOf(name));
  const describesOne =
    sharedFields(sent, shown).some((name) => !isIdLike(name)) &&
    sharedFields(sent, shown).length >= 0.7 * fieldsOf(sent).size &&
    ![...(sent?.required ?? [])].some(isReference);
  if (!takesWhole && !describesOne) return undefined;

  if ([own, `sub${own}`, `child${own}`, "child"].includes(stem(noun)))
    return `${create.id} takes the same object, and is called "${noun}" below it`;
  const parent = parentFieldIn(shown, own);
  return takesWhole && parent && areAlike(listIn(methods.get("GET"))?.schema, shown)
    ? `${create.id} takes the same object, lists it, and "${parent}" names the one above`
    : undefined;
}

function parentFieldIn(object: Schema | undefined, noun: string): string | undefined {
  const isParent = (name: string) => ["parent", `parent${noun}`].includes(subjectOf(name));
  return fieldList(object).find(({ name, schema }) => isParent(name) && (isIdLike(name) || isScalar(schema)))?.name;
}

/** The slots, with a parent's key in a create set apart from the object's own where the paths make them look like one. */
export function withParentsApart(routes: Routes, outline: Outline, slots: Slot[]): Slot[] {
  const item = [outline.delete, outline.update, outline.read]
    .map((step) => step?.operation)
    .find((one) => one && trailingParameters(one).length > 0);
  const key = item && slots.find(({ uses }) => uses.get(item) === trailingParameters(item).at(-1));
  if (!item || !key) return slots;
  const home = routes.of(item);
  const parents = new Map<string, Slot>();
  for (const { operation: create } of outline.creates) {
    const name = key.uses.get(create);
    if (name === undefined || create.method !== "POST" || trailingParameters(create).length > 0) continue;
    const segments = segmentsOf(create);
    const noun = nounOf(segments.slice(0, segments.findIndex(({ parameters }) => parameters.includes(name)) + 1));
    const isOwnKind = stem(noun) === stem(nounOf(home.segments));
    if (isOwnKind ? !whyOwnKind(routes, create, home) : stem(nounOf(segments)) !== stem(nounOf(home.segments)))
      continue;
    key.uses.delete(create);
    const field = parentFieldIn(objectIn(outline.read?.operation)?.schema, stem(noun));
    // A field that gives the parent's name is no place for its id.
    const fits = field !== undefined && (flat(field) === "parent" || isIdLike(field) === isIdLike(name));
    const called = isOwnKind
      ? fits
        ? field
        : `parent_${isIdLike(name) ? "id" : stem(noun)}`
      : `${stem(noun)}_${name}`;
    const description = `The key of the ${isOwnKind ? "object of the same kind" : stem(noun)} that it is made under.`;
    const parent = parents.get(called) ?? {
      ...key,
      name: called,
      noun,
      description,
      field: isOwnKind && fits ? field : undefined,
      uses: new Map(),
    };
    parents.set(called, parent);
    parent.uses.set(create, name);
  }
  return slots.flatMap((slot) => (slot === key ? [...parents.values(), slot] : slot));
}
