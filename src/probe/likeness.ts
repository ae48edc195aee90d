// What to try when a refusal names nothing: the values that existing objects of the same kind have, or every plain field.
import { argumentsOf, itemsOf } from "../examples/given.js";
import { mayBeRealHost } from "../examples/reserved.js";
import type { Attribute } from "../model/provider-model.js";
import { compareText } from "../shared/order.js";
import type { Fields } from "./driver.js";
import { madeUp, type Refused } from "./experiments/guesses.js";
import { openFields, type ProbedResource, valuesOf } from "./probed-resource.js";
import { browse, couldIdentify, knownValuesFor } from "./references.js";
import { newMark, siblings } from "./sandbox.js";
import {
  bodyInputs,
  hasTestPrefix,
  mayBeSecret,
  type Recipe,
  refersToOther,
  textOf,
  withFields,
  withValues,
} from "./values.js";

const MOST_MODELS = 3;
/** The share of a resource's fields that makes an object in another list one of its kind. */
const LEAST_OVERLAP = 0.6;
/** A word that names a kind of thing, such as `openid-connect`, and no address or generated id. */
const KIND = /^(?!.*[\da-f]{8})[a-z][\w.-]{0,119}$/i;

const plainFields = (probed: ProbedResource, recipe: Recipe) =>
  openFields(probed).filter(
    (one) => !one.is.has("UpdateOnly") && !one.deprecated && !mayBeSecret(one) && !refersToOther(recipe.get(one.name)),
  );

/** Fields that name a kind often go together, as a provider and its type do, so they are all taken from one object. */
export async function likeOthers(probed: ProbedResource, { recipe }: Refused): Promise<Recipe[]> {
  const { sandbox, resource, isBelowOwn } = probed;
  const fields = plainFields(probed, recipe).filter(
    (one) => one.type === "String" && !one.refers && !couldIdentify(resource, one),
  );
  if (fields.length === 0 || resource.kind !== "Owned" || !(await probed.provide(recipe))) return [];
  const listed = (await siblings(sandbox, resource, valuesOf(probed, recipe, newMark()))) ?? [];
  const others = listed.length > 0 ? listed : await heldElsewhere(probed);
  const countWith = (name: string, value?: unknown) =>
    others.filter((other) => (value === undefined ? other[name] != null : other[name] === value)).length;
  const usual = fields.filter(({ name }) => countWith(name) * 2 >= others.length);
  const kindsOf = (other: Fields) =>
    usual.flatMap(({ name }): [string, unknown][] => {
      const value = other[name];
      const isKind =
        typeof value === "string" && KIND.test(value) && !hasTestPrefix(value) && !mayBeRealHost(value, name);
      // A value that two objects share identifies neither, so a create with it lands on nobody's.
      return isKind && (isBelowOwn || countWith(name, value) > 1) ? [[name, value]] : [];
    });
  const all = others.map(kindsOf).filter((kinds) => kinds.length > 0);
  const rarest = (kinds: [string, unknown][]) => Math.min(...kinds.map(([name, value]) => countWith(name, value)));
  // A list may come in any order, and the next probe should choose as this one does.
  return [...new Map(all.map((kinds) => [textOf(kinds), kinds])).values()]
    .sort((a, b) => b.length - a.length || rarest(b) - rarest(a) || compareText(textOf(a), textOf(b)))
    .slice(0, MOST_MODELS)
    .map((kinds) => withValues(recipe, kinds));
}

/** Objects with the resource's fields that the entries of another list hold, as its parent's siblings may. */
async function heldElsewhere(probed: ProbedResource): Promise<Fields[]> {
  const { sandbox, resource } = probed;
  const names = bodyInputs(resource).map(({ name }) => name);
  const isAlike = ({ elem }: Attribute) =>
    names.filter((name) => elem?.attributes.some((one) => one.name === name)).length > names.length * LEAST_OVERLAP;
  const sources = sandbox.model.dataSources
    .filter((one) => argumentsOf(one, resource) && itemsOf(sandbox.model, one).some(isAlike))
    .sort((a, b) => b.read.path.length - a.read.path.length);
  const found: Fields[] = [];
  for (const source of sources.slice(0, 2)) {
    const holders = itemsOf(sandbox.model, source).filter(isAlike);
    const { objects } = await browse(probed, source);
    found.push(...(objects ?? []).flatMap((one) => holders.flatMap(({ name }) => (one[name] ?? []) as Fields[])));
  }
  return found;
}

/** A server may need several fields that the spec leaves optional, and give one error until it has them all. */
export async function everyPlainField(probed: ProbedResource, refused: Refused): Promise<Recipe[]> {
  const [recipe = refused.recipe] = await likeOthers(probed, refused);
  const unset = plainFields(probed, recipe).filter(
    ({ name, type, is }) =>
      ["String", "Integer"].includes(type) && !recipe.has(name) && !is.has("CreateOption") && name !== "id",
  );
  // These are more often about a parent than about a field that is not there.
  if (unset.length < 2 || [403, 404, 405].includes(refused.reply.status)) return [];
  const known = new Map<Attribute, unknown>();
  for (const one of unset) known.set(one, (await knownValuesFor(probed, one))[0]);
  return [
    withFields(recipe, unset, (one) => known.get(one)),
    withFields(recipe, unset, (one) => known.get(one) ?? madeUp(one, 0)),
    withFields(recipe, unset, (one) => madeUp(one, 0)),
  ];
}
