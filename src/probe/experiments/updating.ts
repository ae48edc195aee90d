// What an update does with each field.
import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import type { Attribute } from "../../model/provider-model.js";
import { replaces } from "../../model/resources/gaps.js";
import { isTime } from "../../model/schemas/scalars.js";
import { wouldOverwrite } from "../avoiding.js";
import type { Order } from "../driver.js";
import type { Subject } from "../experiment.js";
import { reread } from "../making.js";
import { fieldChange, line, note, openFields, type ProbedResource, valuesOf } from "../probed-resource.js";
import { ask, type Made } from "../sandbox.js";
import { bodyInputs, placesIn, type Recipe, refersToOther, stated, textOf, withValue } from "../values.js";
import { guessesFor, madeUp, repair, siblingOf } from "./guesses.js";
import { isApplied, judge, movedOutputs, noteMoving, type Observation, PATIENCE_MS } from "./reading.js";

const MOST_VALUES = 4;

/** What the updates have shown. */
export interface Updates {
  accepted: Recipe;
  /** The fields that took no new value, each with the first one that was tried. */
  doubts: Map<Attribute, { value: unknown; seen: Observation }>;
}

/** The values that it was made with, and over them those that an update has taken. */
export function configuredBy({ recipe }: ProbedResource, { accepted }: Updates): Recipe {
  return new Map([...recipe, ...accepted]);
}

/** Sends all that is configured, as the provider does, and reads the object again. */
export async function update(
  probed: ProbedResource,
  made: Made,
  configured: Recipe,
  changed: string[],
  more: Pick<Order, "omitted" | "nulled"> = {},
): Promise<Observation> {
  const { sandbox, resource } = probed;
  const [sent, before] = [valuesOf(probed, configured, made.entry.mark), made.read];
  const reply = await ask(sandbox, {
    do: "update",
    name: resource.name,
    at: made.entry.at,
    values: sent,
    changed,
    ...more,
  });
  const isRefused = reply.error && !reply.doubtful;
  const read =
    resource.read && !isRefused
      ? await reread(sandbox, made, reply.values, sent, before?.values ?? undefined)
      : undefined;
  for (const [name, place] of probed.places) {
    if (!read?.values || !read.verdicts) continue;
    read.values[name] = new Map(placesIn(read.document)).get(place);
    read.verdicts[name] = isDeepStrictEqual(read.values[name], sent[name]) ? "kept" : "ignored";
  }
  return { reply, sent, read, before };
}

/** The fields that the generated test changes, or would if it had values for them. */
export function changeable(probed: ProbedResource): Attribute[] {
  const { resource, lifecycle, recipe, sandbox } = probed;
  const own = sandbox.model.tests[resource.key]?.updates ?? {};
  return bodyInputs(resource).filter((attribute) => {
    const value = lifecycle.update?.get(attribute.name) ?? recipe.get(attribute.name);
    const isFixed = replaces(attribute) || resource.keys.includes(attribute.name) || resource.update.length === 0;
    // A list with calls of its own is in no update that an experiment could word otherwise.
    if (probed.spared.has(attribute.name) || attribute.listUpdate) return false;
    return value !== undefined && !isFixed && !refersToOther(value) && own[attribute.name] !== null;
  });
}

export async function tryUpdates(probed: ProbedResource, made: Made): Promise<Updates> {
  const updates: Updates = { accepted: new Map(), doubts: new Map() };
  const fields = changeable(probed);
  if (fields.length === 0) return updates;
  await changeNothing(probed, made, fields);

  let configured = probed.recipe;
  const causes = new Map<Attribute, { fields: Attribute[]; seen: Observation }>();
  for (const attribute of fields) {
    const { name } = attribute;
    const queue = secondValues(probed, attribute, made);
    for (let tries = 0; tries < Math.min(queue.length, MOST_VALUES); tries++) {
      const value = queue[tries];
      const seen = await update(probed, made, withValue(configured, name, value), [name]);
      if (seen.reply.error || !isApplied(judge(probed, attribute, seen))) {
        if (tries === 0) updates.doubts.set(attribute, { value, seen });
        const isOwn = probed.sandbox.model.tests[probed.resource.key]?.updates?.[name] !== undefined;
        const others = guessesFor(attribute, value, seen.reply.complaint).filter(
          (one) => isNew(probed, made, name, one) && !queue.some((old) => textOf(old) === textOf(one)),
        );
        if (tries === 0 && !isOwn && (seen.reply.error || attribute.enum)) queue.push(...others);
        continue;
      }
      updates.doubts.delete(attribute);
      for (const output of movedOutputs(probed, seen.before, seen.read)) {
        const isItself = [...probed.places.values()].includes(output.wire.join("."));
        // Whether a time moves a second time depends on how fast the experiments go.
        if (!isItself && !(isTime(output) && causes.has(output)))
          causes.set(output, { fields: [...(causes.get(output)?.fields ?? []), attribute], seen });
      }
      // A switch that was turned off may take other fields with it.
      const kept = value === false ? true : value;
      configured = withValue(configured, name, kept);
      if (kept !== value) await update(probed, made, configured, [name]);
      updates.accepted.set(name, value === false && probed.recipe.get(name) === true ? false : kept);
      break;
    }
  }
  for (const [output, { fields, seen }] of causes)
    if (seen.before && seen.read) noteMoving(probed, output, seen.before, seen.read, fields);
  return updates;
}

function isNew(probed: ProbedResource, made: Made, name: string, value: unknown): boolean {
  const sent = valuesOf(probed, new Map([[name, value]]), made.entry.mark)[name];
  if (wouldOverwrite(probed, name, sent)) return false;
  return !isDeepStrictEqual(sent, made.read?.values?.[name]) && textOf(value) !== textOf(probed.recipe.get(name));
}

function secondValues(probed: ProbedResource, attribute: Attribute, made: Made): unknown[] {
  const { name, type } = attribute;
  const [first, planned] = [probed.recipe.get(name), probed.lifecycle.update?.get(name)];
  const isOwn = probed.sandbox.model.tests[probed.resource.key]?.updates?.[name] !== undefined;
  const isLearned = first !== undefined && textOf(first) !== textOf(madeUp(attribute, 0));
  const values = [
    ...(isOwn ? [planned] : []),
    ...(isLearned ? [siblingOf(first)] : []),
    planned ?? madeUp(attribute, 1),
    ...(type === "Bool" ? [true, false] : []),
  ];
  return values.filter(
    (value, at) =>
      isNew(probed, made, name, value) && values.findIndex((other) => textOf(other) === textOf(value)) === at,
  );
}

/** An update that changes nothing shows what every update needs, and which outputs move without a cause. */
async function changeNothing(probed: ProbedResource, made: Made, fields: readonly Attribute[]): Promise<void> {
  const fresh = made.read;
  // A clock that counts seconds has to move on.
  if (fresh) await sleep(PATIENCE_MS);
  const idle = fresh && (await reread(probed.sandbox, made, null, {}));
  for (const output of idle ? movedOutputs(probed, fresh, idle) : [])
    if (fresh && idle) noteMoving(probed, output, fresh, idle);

  const unset = openFields(probed).filter((one) => fields.includes(one) && !probed.recipe.has(one.name));
  const attempts: Observation[] = [];
  const start = probed.recipe;
  const found = await repair(start, unset, async (recipe) => {
    const added = [...recipe.keys()].filter((name) => !start.has(name));
    attempts.push(await update(probed, made, recipe, [(fields[0] as Attribute).name, ...added]));
    return attempts.at(-1) as Observation;
  });
  const [first, last] = [attempts[0] as Observation, attempts.at(-1) as Observation];
  if (found.reply.error) return;
  probed.recipe = found.recipe;
  for (const attribute of unset.filter(({ name }) => found.recipe.has(name))) {
    const evidence = [first, last].map(({ reply, sent }) => line(probed, reply, sent, [attribute.name]));
    const tests = { values: { [attribute.name]: stated(found.recipe.get(attribute.name)) as string } };
    // A patch that changes nothing may be refused for being empty, and then any field would do.
    const isNamed = first.reply.blamed === attribute.name;
    note(probed, "required", attribute, `an update needs ${attribute.name}`, evidence, {
      ...(isNamed && fieldChange(attribute, { required: true })),
      tests,
    });
  }
  for (const output of attempts.length === 1 ? movedOutputs(probed, last.before, last.read) : []) {
    if (last.before && last.read)
      noteMoving(probed, output, last.before, last.read, fields.length > 2 ? fields : undefined);
  }
}

/** Sends a list in both orders. Two tries prove too little to make the order count, so that is left to the user. */
export async function tryOrders(probed: ProbedResource, { made, updates }: Subject): Promise<void> {
  if (updates.accepted.size === 0) return;
  const configured = configuredBy(probed, updates);
  for (const attribute of changeable(probed).filter(({ type, name }) => type === "List" && configured.has(name))) {
    const { name } = attribute;
    const pool = [configured.get(name), probed.recipe.get(name), madeUp(attribute, 0)].flatMap((list) =>
      Array.isArray(list) ? list : [],
    );
    const pair = [...new Map(pool.map((element) => [textOf(element), element])).values()].slice(0, 2);
    if (pair.length < 2 || !made.read || attribute.elem?.type === "Object") continue;
    const seen = [];
    for (const list of [pair, pair.toReversed()])
      seen.push(await update(probed, made, withValue(configured, name, list), [name]));
    if (
      seen.some(
        ({ read }) => !read || !isApplied(read.verdicts?.[name]) || (read.values?.[name] as unknown[])?.length !== 2,
      )
    )
      continue;
    const evidence = seen.flatMap(({ reply, sent, read }) => [
      line(probed, reply, sent, [name]),
      ...(read ? [line(probed, read, read.values, [name])] : []),
    ]);
    if (seen.every(({ read }) => read?.verdicts?.[name] === "kept"))
      note(probed, "order", attribute, `${name} keeps its order`, evidence);
    else
      note(
        probed,
        "order",
        attribute,
        `${name} does not keep its order`,
        evidence,
        attribute.is.has("Ordered") ? fieldChange(attribute, { collection: "unordered" }) : undefined,
      );
  }
}
