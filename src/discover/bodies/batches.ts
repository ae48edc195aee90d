// Some creates make many objects at once. A resource sends such a call a list of one.
import type { Operation, Schema } from "../../load/spec.js";
import { stem } from "../../vocabulary/words.js";
import { isIdLike } from "../keys/keys.js";
import { argumentEnvelopeOf, bareBodyOf } from "../procedures.js";
import { nounOf, segmentsOf } from "../routes.js";
import { elementSentBy, listIn, listsIn, objectIn, type Placed } from "./envelopes.js";
import { fieldsOf, hasFields, isScalar, responseOf, sharedFields } from "./fields.js";

/** The object in a create that takes nothing but a list of them. An object whose one field is a list is not that. */
export function batchedIn(create: Operation, read: Operation | undefined): Placed | undefined {
  const listed = elementSentBy(create);
  const element = listed && { ...listed, schema: inFull(listed.schema) };
  const root = bareBodyOf(create);
  if (!element || !hasFields(element.schema) || singleIn(create)) return undefined;
  if (root?.items) return element;
  const shown = [listIn(read)?.schema, objectIn(read)?.schema, listIn(create)?.schema].find(hasFields);
  if (sharedFields(root, shown).length > 0) return undefined;
  const isNamed = stem(element.place.at(-2) ?? "") === stem(nounOf(segmentsOf(create)));
  return isNamed || sharedFields(element.schema, shown).length > 0 ? element : undefined;
}

/** An element may be an object, or just its name for short. A resource sends the object. */
function inFull(element: Schema): Schema {
  const [whole, ...others] = element.variants.filter(({ schema }) => !isScalar(schema));
  const isEither = element.properties.size === 0 && element.variants.length > 1 && others.length === 0;
  return isEither && whole ? whole.schema : element;
}

/** The object in a request that is either one object or a list of them. */
export function singleIn(create: Operation): Placed | undefined {
  const [root, envelope] = [bareBodyOf(create), argumentEnvelopeOf(create)];
  const [single, ...others] = root?.variants.filter(({ schema }) => !schema.items) ?? [];
  const isEither = root?.properties.size === 0 && root.variants.length > 1 && others.length === 0;
  return isEither && single && hasFields(single.schema)
    ? { place: envelope ? [envelope.name] : [], schema: single.schema }
    : undefined;
}

/** The one object in the answer to such a create, or to a call beside it: in the list that is most like it, where failures have a list of their own. */
export function batchAnswerOf(call: Operation, like: Schema | undefined): Placed | undefined {
  const root = responseOf(call);
  const hasId = (schema: Schema) => [...fieldsOf(schema).keys()].some(isIdLike);
  const likeness = ({ schema }: Placed) => sharedFields(schema, like).length + Number(hasId(schema));
  const lists = root ? listsIn(root).filter(({ place }) => place.length < 3) : [];
  const [list] = lists.sort((a, b) => likeness(b) - likeness(a));
  const whole = objectIn(call, like);
  if (!list || likeness(list) <= (whole ? likeness(whole) : 0)) return undefined;
  return {
    place: [...list.place, "0"],
    schema: list.schema,
    why: "the create is sent a list of one, and this list is most like it",
  };
}
