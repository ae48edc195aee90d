// Gets a request accepted whose refusal is about what is inside an object.
import { entriesOf } from "../../examples/expressions.js";
import type { Attribute } from "../../model/provider-model.js";
import { isInput } from "../../model/tree.js";
import { type Fault, faultsIn } from "../faults.js";
import { fieldsAt, hasFields, isWithin, nameOf, type Place, placesBelow, valueAt, withValueAt } from "../places.js";
import { isBlank, type Recipe, refersToOther, stated, textOf } from "../values.js";
import { type Attempt, guessesFor, isAboutValues, madeUp, mentions, type Refused } from "./guesses.js";

const MOST_TRIES = 16;
/** Of the fields of an object that lacks something, which the server does not name. */
const MOST_FIELDS = 5;

/** A value for a place, or none, and the fault that it is meant to cure. */
interface Move {
  place: Place;
  value: unknown;
  fault: string;
}

/**
 * Makes an attempt go on for as long as the server finds fault below the top level. Each request has one move for every
 * fault. A fault that no move cures takes away the optional field that holds it, so that another is tried in its place.
 */
export function mending<T extends Attempt>(
  attributes: readonly Attribute[],
  attempt: (recipe: Recipe) => Promise<T | undefined>,
) {
  let tries = 0;
  const tried = new Set<string>();
  const idOf = ({ place, value, fault }: Move) => `${fault} ${nameOf(place)} ${textOf(value)}`;
  const faultsOf = ({ reply }: T, recipe: Recipe) => (reply.error ? faultsIn(reply, attributes, recipe) : []);

  return async (start: Recipe): Promise<(T & Refused) | undefined> => {
    const first = await attempt(start);
    if (!first) return undefined;
    const unmended = { ...first, recipe: start };
    let best = unmended;
    /** A refusal that names no place. The moves may have caused it, or have let the request get further. */
    let unplaced: typeof best | undefined;
    let added: Move[] = [];
    let most = Number.POSITIVE_INFINITY;
    while (isAboutValues(best.reply) && tries < MOST_TRIES) {
      const all = faultsOf(best, best.recipe);
      // Several fields that are missing at once are quicker to add together.
      const missing = all.filter((one) => isMissing(one, best.recipe));
      const isOwn = (one: Fault) =>
        one.place.parent || hasFields(one.place.attribute) || (missing.length > 1 && missing.includes(one));
      const faults = all.filter(isOwn);
      // A field that was added for a fault, and has not cured it, goes again.
      const useless = added.filter(({ fault }) => faults.some((one) => gistOf(one) === fault));
      const recipe = useless.reduce((all, { place }) => withValueAt(all, place, undefined), best.recipe);
      const offered = faults.flatMap((fault) => {
        const move = movesFor(fault, recipe).find((one) => !tried.has(idOf(one)));
        return move ? { fault, move } : [];
      });
      // What is wrong with an object as a whole may be cured with its fields.
      const isLast = ({ place }: Fault) =>
        offered.some(({ fault }) => fault.place !== place && isWithin(fault.place, place));
      const moves = offered.flatMap(({ fault, move }) => (isLast(fault) ? [] : move)).slice(0, most);
      if (moves.length === 0) break;
      const changed = moves.reduce((all, { place, value }) => withValueAt(all, place, value, least), recipe);
      const outcome = await attempt(changed);
      if (!outcome) break;
      const next = { ...outcome, recipe: changed };
      tries++;
      const isUnplaced =
        isAboutValues(next.reply) && faultsOf(next, changed).every((one) => one.isGuessed && !one.place.parent);
      if (!isUnplaced || moves.length === 1) for (const move of moves) tried.add(idOf(move));
      if (isUnplaced) [unplaced, most] = [unplaced ?? next, 1];
      else {
        const news = moves.filter(({ place, value }) => value !== undefined && valueAt(recipe, place) === undefined);
        added = [...added.filter((one) => !useless.includes(one)), ...news];
        [best, unplaced, most] = [next, undefined, Number.POSITIVE_INFINITY];
      }
    }
    const last = unplaced ?? best;
    return last === unmended ? last : { ...last, unmended };
  };
}

function isMissing({ place, words, isGuessed }: Fault, recipe: Recipe): boolean {
  const { name, refers } = place.attribute;
  const mayRefer = refers !== undefined || /_ids?$/.test(name);
  return !isGuessed && !mayRefer && valueAt(recipe, place) === undefined && /required|missing/i.test(words);
}

/** A server may quote the value, which each move changes. */
const gistOf = ({ place, words }: Fault) => `${nameOf(place)} ${words.replace(/"[^"]*"|\{.*\}|null|\d+/g, "")}`;

function movesFor(fault: Fault, recipe: Recipe): Move[] {
  const { place, key, words } = fault;
  const { attribute } = place;
  const present = valueAt(recipe, place);
  const at = (where: Place, values: unknown[]) =>
    values.map((value) => ({ place: where, value, fault: gistOf(fault) }));
  if (!place.parent && !hasFields(attribute)) return at(place, [madeUp(attribute, 0)]);
  if (refersToOther(present) && !hasFields(attribute)) return [];
  const removal = present === undefined || /required|missing/i.test(words) ? holderOf(place.parent) : holderOf(place);
  const last = removal && valueAt(recipe, removal) !== undefined ? at(removal, [undefined]) : [];
  // A field may have to repeat the object's own field of that name.
  const same = place.parent && /match|same|equal/i.test(words) ? [recipe.get(attribute.name) ?? []].flat() : [];
  if (!hasFields(attribute)) return [...at(place, [...same, ...valuesFor(attribute, present, words, key)]), ...last];

  const filled = withValueAt(recipe, place, present ?? least(attribute), least);
  const unset = placesBelow(place, filled).filter((one) => valueAt(filled, one) === undefined && isUsable(one));
  const named = unset.filter((one) => mentions(words, one.attribute.name));
  const own = simplestFirst(unset.filter(({ parent }) => parent === place)).slice(0, MOST_FIELDS);
  const maps = key === undefined ? [] : own.filter((one) => one.attribute.type === "Map");
  return [
    ...maps.flatMap((map) => at(map, valuesFor(map.attribute, undefined, "", key))),
    ...named.flatMap((one) => at(one, [smallest(one)])),
    ...(present === undefined ? at(place, [smallest(place)]) : []),
    ...own.flatMap((one) => at(one, [smallest(one)])),
    ...last,
  ];
}

/** The nearest place, from this one up, that a request can do without. */
function holderOf(place: Place | undefined): Place | undefined {
  return place?.attribute.is.has("Required") ? holderOf(place.parent) : place;
}

function valuesFor(attribute: Attribute, present: unknown, words: string, key?: string): unknown[] {
  const { type, elem, name } = attribute;
  if (type !== "Map" || !elem) {
    const guesses = guessesFor(attribute, present ?? "", words);
    // What the server or the spec offers goes before what is made up. A text may have to hold a number.
    const [numbers, plain] = [type === "String" ? ["1"] : [], present === undefined ? [madeUp(attribute, 0)] : []];
    const isAmount = /^\W*(an? )?(quantity|amount|number)\b/i.test(attribute.schemas.create?.description ?? "");
    return isAmount ? [...numbers, ...guesses, ...plain] : [...guesses, ...plain, ...numbers];
  }
  const entries = entriesOf(present);
  // The server may quote the map itself, beside the keys that it would take.
  const quoted = [...words.replace(/\{.*\}/, "").matchAll(/"([\w./-]+)"/g)].map(([, one]) => one as string);
  const keys = key === undefined ? quoted : [key];
  const values = (own: string) => valuesFor({ ...elem, name, doc: "" }, new Map(entries).get(own), "");
  return [
    ...keys.flatMap((own) => values(own).map((value) => new Map([[own, value]]))),
    ...(present === undefined ? values("key").map((value) => new Map([["key", value]])) : []),
  ];
}

/** What the spec requires of it, which may be nothing. */
const least = (attribute: Attribute) => madeUp(attribute, 0);

/** The same, but with one field if the spec requires none, since an empty object seldom counts. */
export function smallest(place: Place): unknown {
  const value = least(place.attribute);
  const [field] = [stated(value)].flat().every(isBlank) ? simplestFirst(fieldsAt(place).filter(isUsable)) : [];
  if (!field) return value;
  const fields = new Map([[field.attribute.name, smallest(field)]]);
  return place.attribute.elem ? [fields] : fields;
}

const isUsable = ({ attribute }: Place) => !attribute.deprecated && !attribute.is.has("Variant");

/** A map or an object that has little to it is likelier to be what is missing than a switch or a number is. */
function simplestFirst(places: Place[]): Place[] {
  const rankOf = ({ attribute }: Place) => {
    if (!hasFields(attribute)) return attribute.type === "Map" ? 0 : attribute.type === "String" ? 100 : 101;
    const fields = (attribute.elem ?? attribute).attributes.filter(isInput);
    return fields.filter(({ is }) => is.has("Required")).length || 50;
  };
  return places.toSorted((a, b) => rankOf(a) - rankOf(b));
}
