// One call that both creates and updates, with the key in its body.
import type { Operation } from "../load/spec.js";
import { stem, words } from "../vocabulary/words.js";
import { objectSentBy } from "./bodies/envelopes.js";
import { fieldList, isUntyped } from "./bodies/fields.js";
import type { Place } from "./findings.js";
import { isIdLike, keyCandidates, Match, type Wanted } from "./keys/keys.js";
import { pathSlots } from "./keys/slots.js";
import { purposeOf } from "./purpose.js";
import { collectionOf, nounOf, segmentsOf, shapeOf } from "./routes.js";

const CREATES = "\\b(creat|add|insert)\\w*";
const UPDATES = "\\b(updat|replac|edit|modif|overwrit)\\w*";
const OR = "([^.]{0,50}\\bor| ?/| and) ?";
const BOTH = new RegExp(`\\bupsert|${CREATES}${OR}${UPDATES}|${UPDATES}${OR}${CREATES}`);

/** Its path or its prose says that it does both. */
export function saysUpsert(operation: Operation): boolean {
  const [sentence = ""] = (operation.description ?? "").toLowerCase().split(/\.\s|\n/);
  const last = words(nounOf(segmentsOf(operation))).join(" ");
  return [last, purposeOf(operation), sentence.slice(0, 200)].some((text) => BOTH.test(text));
}

/**
 * How a write's body holds all of an item's key that its own path lacks: `chosen` by the client, or as an id that
 * the server may have `assigned`.
 */
export function keyInBodyOf(write: Operation, item: Operation): "chosen" | "assigned" | undefined {
  const sent = objectSentBy(write)?.schema;
  const keys = pathSlots([write, item]).filter(({ uses }) => !uses.has(write));
  const ways = keys.map((key) => {
    const found = keyCandidates(key, sent).find(
      ({ place, schema, score }) =>
        place.length === 1 &&
        !schema.readOnly &&
        (score >= Match.part || (score >= Match.usual && isIdLike(place.join()))),
    );
    if (!found) return placeInDocument(write, item, key) && "chosen";
    const name = found.place.join();
    return isIdLike(name) && !sent?.required.has(name) ? "assigned" : "chosen";
  });
  if (ways.length === 0 || ways.includes(undefined)) return undefined;
  return ways.includes("assigned") ? "assigned" : "chosen";
}

/** Where an upsert takes the whole object as a free-form document under the object's name, the key goes into that. */
export function placeInDocument(write: Operation, item: Operation, key: Wanted): Place | undefined {
  const isAtCollection = shapeOf(segmentsOf(write)) === shapeOf(collectionOf(segmentsOf(item)));
  const sent = objectSentBy(write)?.schema;
  if (isAtCollection || !saysUpsert(write) || keyCandidates(key, sent).some(({ score }) => score >= Match.usual))
    return undefined;
  const holder = fieldList(sent).find(({ name, schema }) => stem(name) === stem(key.noun) && isUntyped(schema));
  return holder && [holder.name, key.name];
}
