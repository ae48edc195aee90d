// What a create needs, and what it does when it is sent twice.
import { dotted } from "../../discover/decisions.js";
import { endOf } from "../../examples/borrowing.js";
import { PREFIX, Reference } from "../../examples/expressions.js";
import { ownKeyOf } from "../../examples/index.js";
import { whyNotSent } from "../../examples/real-hosts.js";
import type { Attribute } from "../../model/provider-model.js";
import { avoidHeld, isHeld } from "../avoiding.js";
import { keyFieldOf } from "../envelopes.js";
import { LEADS } from "../leads.js";
import { create } from "../making.js";
import { noteDistinct } from "../ownership.js";
import {
  fieldChange,
  line,
  note,
  openFields,
  type ProbedResource,
  settingsOf,
  type Trial,
  withObject,
} from "../probed-resource.js";
import { knownValuesFor, newObjectsFor } from "../references.js";
import { remove } from "../removing.js";
import { Halt, holdsSecret, type Made } from "../sandbox.js";
import {
  hasTestPrefix,
  holds,
  isBlank,
  isForParent,
  mayBeSecret,
  type Recipe,
  refersToOther,
  stated,
  textOf,
  withValue,
  withValues,
} from "../values.js";
import { noteRequestEnvelope } from "./envelope.js";
import { blamedBy, guessesFor, type Refused, repair } from "./guesses.js";
import { mending } from "./mending.js";

/** Each takes new parents. */
const MOST_SET_UPS = 6;

/** Finds values that the server accepts, and cuts them down to what it needs. It gives the first object's trial. */
export async function findRecipe(probed: ProbedResource): Promise<Trial> {
  const start = probed.recipe;
  const fields = openFields(probed).filter(({ is }) => !is.has("UpdateOnly"));
  await avoidHeld(probed, fields);
  // A link or a singleton is found by its address, and a name in its body may be another object's.
  const marked = probed.resource.kind === "Owned" ? withMark(probed.recipe, fields) : probed.recipe;
  const first = await withKnownEnd(probed, marked);
  const why = whyNotSent(probed.sandbox.model, probed.resource, first);
  if (why) throw new Halt(why, "skipped");
  const trials = await search(probed, fields, first);
  let accepted = trials.at(-1) as Trial;
  accepted = (await dropGoBetweens(probed, first)) ?? accepted;
  const forParents = [...probed.recipe.keys()].filter(isForParent);
  const added = fields.flatMap(({ name }) => (probed.recipe.has(name) && !first.has(name) ? name : []));
  accepted = (await dropNeedless(probed, forParents)) ?? accepted;
  // A few fields are tried one by one below.
  if (added.length > 4) accepted = (await dropNeedless(probed, added)) ?? accepted;
  probed.setUp = new Map([...probed.recipe].filter(([name]) => isForParent(name)));
  probed.recipe = new Map([...probed.recipe].filter(([name]) => !isForParent(name)));
  accepted = await refine(probed, fields, accepted);
  await tryWithoutEach(probed, fields, start, accepted);
  await probed.provide(probed.recipe, true);
  const refusals = trials.slice(0, 1).flatMap(({ reply }) => (reply.error ? line(probed, reply) : []));
  noteRecipe(probed, start, accepted, refusals);
  return accepted;
}

/** Changes the recipe until a create works, or halts. It gives every trial, the one that worked last. */
async function search(probed: ProbedResource, fields: readonly Attribute[], first: Recipe): Promise<Trial[]> {
  const { resource } = probed;
  const key = ownKeyOf(resource);
  const trials: Trial[] = [];
  const setUps = new Set<string>();
  const attempt = async (recipe: Recipe) => {
    // The spec's example of a key is no name for an object of the probe's.
    if (
      key &&
      recipe.get(key.name) !== first.get(key.name) &&
      recipe.get(key.name) === key.schemas.create?.example &&
      !key.enum
    )
      return undefined;
    const setUp = JSON.stringify(settingsOf(probed, recipe).parents);
    if (!setUps.has(setUp) && setUps.size > MOST_SET_UPS) return undefined;
    setUps.add(setUp);
    const trial = await tryCreate(probed, recipe);
    if (trial) trials.push(trial);
    return trial;
  };
  const found = await repair(first, fields, mending(fields, attempt), (name, value) => isHeld(probed, name, value), {
    knownValues: (attribute) => knownValuesFor(probed, attribute),
    async *leads(refused: Refused) {
      for (const lead of LEADS) yield* await lead(probed, refused);
    },
  });
  if (found.reply.error && trials[0]) noteRequestEnvelope(probed, trials[0]);
  if (found.reply.error)
    throw new Halt(`no create worked. Give it values under tests.${resource.key}.values. ${found.reply.error}`);
  probed.recipe = found.recipe;
  return trials;
}

/** Finds which fields a create needs, and takes the others that the search has added out of the recipe. */
async function tryWithoutEach(
  probed: ProbedResource,
  fields: readonly Attribute[],
  start: Recipe,
  accepted: Trial,
): Promise<void> {
  const { resource } = probed;
  for (const attribute of fields.filter(({ name }) => probed.recipe.has(name))) {
    const { name } = attribute;
    const rest = withValue(probed.recipe, name, undefined);
    const canBeFound = probed.isBelowOwn || resource.lists.length > 0 || holds(stated(rest), PREFIX);
    if (!canBeFound || refersToOther(start.get(name)) || (start.has(name) && resource.keys.includes(name))) continue;
    // Without it, the server may fall back on the very value that was avoided.
    if (isHeld(probed, name, start.get(name))) continue;
    const trial = await tryCreate(probed, rest);
    if (!trial) continue;
    const evidence = [line(probed, trial.reply, trial.sent, [name])];
    if (trial.made && start.has(name))
      note(probed, "optional", attribute, `a create does without ${name}, which the spec requires`, evidence);
    else if (trial.made && (resource.kind !== "Owned" || holds(stated(rest), PREFIX))) probed.recipe = rest;
    else if (!trial.made && !start.has(name))
      await noteNeed(probed, attribute, fields, trial, [
        ...evidence,
        line(probed, accepted.reply, accepted.sent, [name]),
      ]);
  }
}

/** Makes an object and deletes it. It gives nothing if these values may not be sent, or their parents cannot be made. */
async function tryCreate(probed: ProbedResource, recipe: Recipe): Promise<Trial | undefined> {
  if (whyNotSent(probed.sandbox.model, probed.resource, recipe)) return undefined;
  return (await probed.provide(recipe, true)) ? withObject(probed, recipe) : undefined;
}

function noteRecipe(probed: ProbedResource, start: Recipe, { reply, sent }: Trial, refusals: string[]): void {
  const { values: all, parents } = settingsOf(probed, probed.recipe);
  const names = Object.keys(all).filter((name) => probed.recipe.get(name) !== start.get(name));
  if (names.length > 0) {
    const text = `the server accepts these values of ${names.join(", ")}`;
    const values = Object.fromEntries(Object.entries(all).filter(([name]) => names.includes(name)));
    note(probed, "values", undefined, text, [...refusals, line(probed, reply, sent, names)], { tests: { values } });
  }
  if (probed.setUp.size > 0) {
    const text = `a create needs a parent with ${[...probed.setUp.keys()].join(", ")}`;
    note(probed, "values", undefined, text, [...refusals, line(probed, reply)], { tests: { parents } });
  }
}

/** A made-up end of a link leads to nothing, or to somebody else's object. */
async function withKnownEnd(probed: ProbedResource, recipe: Recipe): Promise<Recipe> {
  const end = openFields(probed).find(({ name }) => name === endOf(probed.resource));
  const [value] = end && !refersToOther(recipe.get(end.name)) ? await knownValuesFor(probed, end) : [];
  const known = end && value !== undefined ? withValue(recipe, end.name, value) : recipe;
  return (await probed.provide(known, true)) ? known : recipe;
}

/** A reference may have helped only by the state that its object needs of a common parent. */
async function dropGoBetweens(probed: ProbedResource, first: Recipe): Promise<Trial | undefined> {
  let accepted: Trial | undefined;
  for (const [name, value] of probed.recipe) {
    const [reference] = value === first.get(name) ? [] : [value].flat();
    const parents = reference instanceof Reference && probed.sandbox.recipes.get(reference.block.type)?.tests?.parents;
    const setUp = Object.entries(parents || {})
      .flatMap(([parent, given]) => Object.entries(given).map(([own, one]) => [`${parent}.${own}`, one] as const))
      .filter(([own]) => !probed.recipe.has(own));
    const direct = withValues(probed.recipe, [...setUp, [name, first.get(name)]]);
    const trial = setUp.length > 0 ? await tryCreate(probed, direct) : undefined;
    if (trial?.made) [accepted, probed.recipe] = [trial, direct];
  }
  return accepted;
}

/** Takes out of the recipe, by halving, those of these values that a create does without. It needs one at least. */
async function dropNeedless(probed: ProbedResource, names: readonly string[]): Promise<Trial | undefined> {
  let accepted: Trial | undefined;
  const half = names.length >> 1;
  for (const part of half > 0 ? [names.slice(0, half), names.slice(half)] : []) {
    const rest = withValues(
      probed.recipe,
      part.map((name) => [name, undefined]),
    );
    const trial = await tryCreate(probed, rest);
    if (trial?.made) [accepted, probed.recipe] = [trial, rest];
    else accepted = (await dropNeedless(probed, part)) ?? accepted;
    if (trial?.made && part[0] === names[0]) return (await dropNeedless(probed, names.slice(half))) ?? accepted;
  }
  return accepted;
}

/** Swaps each value that the server accepts, but does not keep, for one that it does. */
async function refine(probed: ProbedResource, fields: readonly Attribute[], start: Trial): Promise<Trial> {
  let best = start;
  for (const attribute of fields.filter(
    (one) => start.made?.read?.verdicts?.[one.name] === "ignored" && !mayBeSecret(one),
  )) {
    const { name } = attribute;
    const [value, answer] = [probed.recipe.get(name), start.made?.read?.values?.[name]];
    const kept =
      Array.isArray(value) && Array.isArray(answer)
        ? [...new Set(value)].filter((element) => answer.includes(element))
        : answer;
    if (refersToOther(probed.lifecycle.subject.values.get(name))) continue;
    const others = [
      ...(isBlank(kept) || hasTestPrefix(kept) || (await holdsSecret(probed.sandbox, kept)) ? [] : [kept]),
      ...(await knownValuesFor(probed, attribute)).filter((one) => textOf(one) !== textOf(value)),
      ...guessesFor(attribute, value, ""),
    ];
    for (const other of others.filter((one) => !isHeld(probed, name, one)).slice(0, 4)) {
      const recipe = withValue(probed.recipe, name, other);
      const trial = await tryCreate(probed, recipe);
      if (!trial?.made || trial.made.read?.verdicts?.[name] === "ignored") continue;
      [best, probed.recipe] = [trial, recipe];
      break;
    }
  }
  return best;
}

/** An object needs the prefix in a name, by which it is found if the answer to its create is lost. */
function withMark(recipe: Recipe, fields: readonly Attribute[]): Recipe {
  const name = fields.find(
    (one) =>
      /(^|_)(name|title)$/.test(one.name) &&
      one.type === "String" &&
      !one.deprecated &&
      !one.enum &&
      !recipe.has(one.name),
  );
  const isSet = holds(stated(new Map(fields.map((one) => [one.name, recipe.get(one.name)]))), PREFIX);
  return name && !isSet ? withValue(recipe, name.name, `${PREFIX}a`) : recipe;
}

/** To require a field that has a stand-in would turn away configurations that work. */
async function noteNeed(
  probed: ProbedResource,
  needed: Attribute,
  fields: readonly Attribute[],
  refused: Trial,
  evidence: string[],
): Promise<void> {
  const words = needed.name.split("_");
  const named = blamedBy(refused.reply, fields, refused.sent);
  const kin = fields.filter(
    (one) =>
      one.type !== "Bool" &&
      !probed.recipe.has(one.name) &&
      (named.includes(one) || one.name.split("_").some((word) => words.includes(word))),
  );
  const standIns: Attribute[] = [];
  for (const other of kin.slice(0, 3)) {
    for (const value of [
      ...newObjectsFor(probed.sandbox.model, probed.resource, other).map((one) => (other.elem ? [one] : one)),
      ...guessesFor(other, undefined, ""),
    ]
      .filter((one) => !isHeld(probed, other.name, one))
      .slice(0, other.enum ? 4 : 1)) {
      const trial = await tryCreate(
        probed,
        withValue(withValue(probed.recipe, needed.name, undefined), other.name, value),
      );
      if (!trial?.made) continue;
      standIns.push(other);
      evidence.push(line(probed, trial.reply, trial.sent, [needed.name, other.name]));
      break;
    }
  }
  const settings =
    standIns.length > 0 ? { at_least_one_of: standIns.map(({ path }) => path.at(-1) as string) } : { required: true };
  const text = `a create needs ${[needed, ...standIns].map(({ name }) => name).join(" or ")}`;
  note(probed, "required", needed, text, evidence, fieldChange(needed, settings));
}

export function noteKey(probed: ProbedResource, { resource, created, read, keyPlace }: Made, { sent }: Trial): void {
  const key = resource.keys.at(-1);
  if (!key || !read || resource.kind !== "Owned") return;
  const evidence = [line(probed, created), line(probed, read)];
  if (keyPlace === undefined && resource.create.some(({ findsKey }) => findsKey) && sent[key] === undefined) {
    const at = dotted(created.keyAt ?? []);
    const text = at
      ? `its key is ${at} in the answer to a create`
      : `its key is ${key}, which is found at run time, since no one field of the answer to a create holds it`;
    note(probed, "key", undefined, text, evidence, at ? { create: { key_at: at } } : undefined);
    return;
  }
  if (keyPlace === undefined) {
    note(
      probed,
      "key",
      undefined,
      `its key is ${key}, which ${sent[key] === undefined ? "the answer to a create gives" : "the client chooses"}`,
      evidence,
    );
    return;
  }
  const place = keyPlace.split(".");
  // Then it is the envelope that the spec has wrong.
  if (place.at(-1) === keyFieldOf(resource)) return;
  const [unwrap, known] = [place.slice(0, -1).join("."), resource.create[0]?.unwrap.join(".")];
  note(probed, "key", undefined, `its key is ${keyPlace} in the answer to a create`, evidence, {
    key: place.at(-1),
    ...(unwrap !== known && { create: { unwrap } }),
  });
}

export async function createAgain(probed: ProbedResource, made: Made, { sent }: Trial): Promise<void> {
  const { sandbox, resource, isBelowOwn } = probed;
  if (resource.kind !== "Owned" || !resource.delete) return;
  const second = await create(sandbox, resource, sent, { mark: made.entry.mark, isBelowOwn, twin: made });
  const evidence = [line(probed, made.created), line(probed, "entry" in second ? second.created : second)];
  probed.overwrites = "entry" in second && second.entry === made.entry;
  if ("entry" in second && !probed.overwrites) noteDistinct(sandbox, resource, sent, made.entry.mark);
  if (!("entry" in second))
    note(probed, "repeat", undefined, "a second create of the same object is refused", evidence);
  else if (second.entry === made.entry)
    note(probed, "repeat", undefined, "a create is an upsert: a second one lands on the same object", evidence, {
      server: { upsert: true },
    });
  else {
    await remove(sandbox, second.entry);
    note(probed, "repeat", undefined, "a second create makes a second object", evidence);
  }
}
