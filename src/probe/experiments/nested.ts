// What an update does with the fields inside an object.
import { isDeepStrictEqual } from "node:util";
import { bearsOnDeletion } from "../../examples/deletion.js";
import { entriesOf } from "../../examples/expressions.js";
import type { Attribute } from "../../model/provider-model.js";
import { replaces } from "../../model/resources/gaps.js";
import { memoizeWeakly } from "../../shared/memoize.js";
import type { Subject } from "../experiment.js";
import { faultsIn, isConditional } from "../faults.js";
import { hasFields, isWithin, nameOf, type Place, placesBelow, rootPlace, valueAt, withValueAt } from "../places.js";
import { fieldChange, line, note, type ProbedResource, withObject } from "../probed-resource.js";
import {
  bodyInputs,
  briefly,
  holdsSensitive,
  isBlank,
  type Recipe,
  refersToOther,
  stated,
  textOf,
  withValue,
} from "../values.js";
import { created } from "./confirming.js";
import { madeUp, mentions } from "./guesses.js";
import { mending, smallest } from "./mending.js";
import { isApplied, type Observation } from "./reading.js";
import { configuredBy, update } from "./updating.js";

/** The nearest fields are tried, so that the requests are few and the test's values short enough to review. */
const MOST_FIELDS = 12;
const MOST_TRIES = 6;
const MOST_IMMUTABLE = 4;

interface Change {
  place: Place;
  value: unknown;
}

/** The changes that a server took, and for each one that it was seen not to take, the request that shows it. */
interface Sifted {
  taken: Change[];
  failed: Map<Change, Observation>;
  /** The last request that it accepted. */
  seen?: Observation;
}

/** Changes that an update did not take, which a fresh object has to settle. */
interface NestedDoubt extends Pick<Sifted, "failed"> {
  attribute: Attribute;
  start: unknown;
  changes: Change[];
}

const doubtsAbout = memoizeWeakly((_: Subject): NestedDoubt[] => []);

const applied = (recipe: Recipe, changes: readonly Change[]) =>
  changes.reduce((all, { place, value }) => withValueAt(all, place, value), recipe);

/**
 * For each object, or list of objects, whose planned value no update took. It starts from the value that the subject has,
 * or else from the least one that the server accepts, and changes as many fields as it can.
 */
export async function updateInside(probed: ProbedResource, subject: Subject): Promise<void> {
  const { made, updates } = subject;
  for (const attribute of bodyInputs(probed.resource).filter((one) => isOpen(probed, one))) {
    const { name } = attribute;
    if (updates.accepted.has(name)) continue;
    const root = rootPlace(attribute);
    const attempt = (recipe: Recipe) => update(probed, made, recipe, [name]);
    let base = configuredBy(probed, updates);
    if (!base.has(name)) {
      const found = await mending([attribute], attempt)(withValue(base, name, smallest(root)));
      if (!found || found.reply.error || (found.read && !isApplied(found.read.verdicts?.[name]))) continue;
      base = found.recipe;
    }
    const changes = changesIn(root, base);
    const { taken, failed } = await sift(attribute, base, changes, attempt);
    const value = applied(base, taken).get(name);
    if (textOf(value) !== textOf(probed.recipe.get(name))) updates.accepted.set(name, value);
    const doubt = updates.doubts.get(attribute);
    if (updates.accepted.has(name)) updates.doubts.delete(attribute);
    // The fields that were tried cannot show that the whole attribute is immutable.
    else if (doubt && changes.length > 0)
      doubt.harm ??= `is not taken, nor are its fields alone: ${doubt.seen.reply.complaint || "it is ignored"}`;
    doubtsAbout(subject).push({ attribute, start: base.get(name), changes, failed });
  }
}

function isOpen({ resource, sandbox, spared, recipe, lifecycle }: ProbedResource, attribute: Attribute): boolean {
  const { name, listUpdate } = attribute;
  const isStated = Object.hasOwn(sandbox.model.tests[resource.key]?.updates ?? {}, name);
  const isLeft = isStated || spared.has(name) || listUpdate || replaces(attribute) || refersToOther(recipe.get(name));
  const isPlanned = recipe.has(name) || lifecycle.update?.has(name) === true;
  return hasFields(attribute) && resource.update.length > 0 && isPlanned && !isLeft;
}

function changesIn(root: Place, recipe: Recipe): Change[] {
  const isFree = (place: Place | undefined): boolean => {
    if (!place) return true;
    const { attribute } = place;
    const isBound = attribute.conflicts || attribute.exactlyOneOf || attribute.requiredWith || attribute.refers;
    const isLeft = replaces(attribute) || attribute.deprecated || bearsOnDeletion(attribute);
    return !isLeft && !(isBound && valueAt(recipe, place) === undefined) && isFree(place.parent);
  };
  return placesBelow(root, recipe)
    .filter((place) => !hasFields(place.attribute) && isFree(place) && !refersToOther(valueAt(recipe, place)))
    .map((place) => ({ place, value: madeUp(place.attribute, 1) }))
    .filter(({ place, value }) => !isBlank(stated(value)) && textOf(value) !== textOf(valueAt(recipe, place)))
    .slice(0, MOST_FIELDS);
}

/** Sends the changes together. It sets aside those that a refusal names, and halves the rest if it names none. */
async function sift(
  attribute: Attribute,
  base: Recipe,
  changes: readonly Change[],
  attempt: (recipe: Recipe) => Promise<Observation>,
): Promise<Sifted> {
  const sifted: Sifted = { taken: [], failed: new Map() };
  const groups = [[...changes]];
  for (let tries = 0; tries < MOST_TRIES; tries++) {
    const group = groups.shift();
    if (!group?.length) break;
    const recipe = applied(base, [...sifted.taken, ...group]);
    const seen = await attempt(recipe);
    if (!seen.reply.error) {
      sifted.seen = seen;
      const isWhole = !seen.read || isApplied(seen.read.verdicts?.[attribute.name]);
      for (const change of group) {
        if (isWhole || isShown(seen, change.place)) sifted.taken.push(change);
        else sifted.failed.set(change, seen);
      }
      continue;
    }
    const suspects = faultsIn(seen.reply, [attribute], recipe).map(({ place }) =>
      group.filter((change) => isWithin(change.place, place)),
    );
    const culprits = group.length === 1 ? group : suspects.filter((some) => some.length === 1).flat();
    for (const change of culprits) sifted.failed.set(change, seen);
    const rest = group.filter((change) => !culprits.includes(change));
    groups.unshift(
      ...(culprits.length > 0 ? [rest] : split(rest, suspects.flat(), seen)).filter((one) => one.length > 0),
    );
  }
  return sifted;
}

/** In two: by the object that the server blames, or by the names in its words, or else in the middle. */
function split(group: Change[], suspects: readonly Change[], { reply }: Observation): Change[][] {
  const by = (isFirst: (change: Change, at: number) => boolean) => [
    group.filter(isFirst),
    group.filter((change, at) => !isFirst(change, at)),
  ];
  const halves = by((_, at) => at < group.length / 2);
  const telling = [
    by((change) => !suspects.includes(change)),
    by(({ place }) => mentions(reply.complaint, place.attribute.name)),
  ];
  return telling.find((parts) => parts.every((part) => part.length > 0)) ?? halves;
}

/** A server may add keys of its own to a map. */
function isShown({ sent, read }: Observation, place: Place): boolean {
  const [value, answer] = [valueAt(sent, place), valueAt(read?.values, place)];
  if (place.attribute.is.has("NeverRead")) return true;
  if (place.attribute.type !== "Map") return isDeepStrictEqual(value, answer);
  return entriesOf(value).every(([key, one]) => isDeepStrictEqual(one, valueAt(answer, { steps: [key] })));
}

/**
 * The same proof as for a whole attribute: a field is immutable only if a create takes the value that an update did not, and an
 * update does not take the old one back either. One that neither shows is never read.
 */
export async function confirmInside(probed: ProbedResource, subject: Subject): Promise<void> {
  for (const { attribute, start, changes, failed } of doubtsAbout(subject)) {
    const suspects = [...failed].filter(([change, seen]) => !isInvalid(change, seen)).map(([change]) => change);
    if (suspects.length === 0 || !probed.resource.read || attribute.is.has("UpdateOnly")) continue;
    const base = withValue(probed.recipe, attribute.name, start);
    const fresh = await sift(attribute, base, changes, (recipe) => created(probed, recipe));
    const isAbsent = (seen: Observation | undefined, { place }: Change) =>
      seen?.read !== undefined && valueAt(seen.read.values, place) === undefined && isParentShown(seen, place);
    for (const change of suspects.filter(
      (one) => isAbsent(failed.get(one), one) && isAbsent(fresh.failed.get(one), one),
    ))
      observe(probed, "never-read", change, "is never returned", [fresh.failed.get(change)], { never_read: true });

    const isOpen = (change: Change) =>
      !isConditional((failed.get(change) as Observation).reply, change.place.attribute.name);
    for (const change of suspects.filter((one) => fresh.taken.includes(one) && isOpen(one)).slice(0, MOST_IMMUTABLE)) {
      const { place } = change;
      const refused = failed.get(change) as Observation;
      const earlier = valueAt(base, place) ?? valueAt(refused.before?.values, place);
      const full = applied(base, fresh.taken);
      // Each try has an object of its own, since the first was beside other changes, on which it may depend.
      const takes = async (from: Recipe, value: unknown) => {
        let seen: Observation | undefined;
        await withObject(probed, from, async (made) => {
          seen = await update(probed, made, withValueAt(from, place, value), [attribute.name]);
        });
        return !seen || (!seen.reply.error && isShown(seen, place));
      };
      if ((await takes(base, change.value)) || (earlier !== undefined && (await takes(full, earlier)))) continue;
      const text = `cannot be updated: an update ${refused.reply.error ? "refuses" : "ignores"} a value that a create takes`;
      observe(probed, "immutable", change, text, [refused, fresh.seen], { immutable: true });
    }
  }
}

const isParentShown = ({ read }: Observation, { steps }: Place) =>
  valueAt(read?.values, { steps: steps.slice(0, -1) }) !== undefined;

/** A refusal that offers other values, or speaks of their form, is about the value and not about the change. */
function isInvalid({ place }: Change, { reply }: Observation): boolean {
  const own = faultsIn(reply, [rootOf(place).attribute], new Map()).filter(
    (one) => nameOf(one.place) === nameOf(place),
  );
  return own.length > 0 && own.every(({ words }) => !/immutable|chang|updat|modif|read.?only|forbidden/i.test(words));
}

const rootOf = (place: Place): Place => (place.parent ? rootOf(place.parent) : place);

function observe(
  probed: ProbedResource,
  kind: string,
  { place }: Change,
  text: string,
  shown: (Observation | undefined)[],
  settings: Parameters<typeof fieldChange>[1],
): void {
  const name = nameOf(place);
  const about = (values: unknown) => {
    const value = valueAt(values, place);
    if (value === undefined) return `no ${name}`;
    return `${name} = ${holdsSensitive(rootOf(place).attribute) ? "(secret)" : briefly(value)}`;
  };
  const evidence = shown.flatMap((seen) => [
    ...(seen ? [`${line(probed, seen.reply)} (sent ${about(seen.sent)})`] : []),
    ...(seen?.read ? [`${line(probed, seen.read)} with ${about(seen.read.values)}`] : []),
  ]);
  note(probed, kind, { ...place.attribute, name }, `${name} ${text}`, evidence, fieldChange(place.attribute, settings));
}
