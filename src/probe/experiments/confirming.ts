// Experiments on fresh objects, which settle what one object's history could have caused.
import { setTimeout as sleep } from "node:timers/promises";
import { PREFIX } from "../../examples/expressions.js";
import type { Attribute } from "../../model/provider-model.js";
import type { Subject } from "../experiment.js";
import { isConditional } from "../faults.js";
import { findFaulty } from "../halving.js";
import { reread } from "../making.js";
import { discard, fieldChange, make, note, type ProbedResource } from "../probed-resource.js";
import { Halt, type Made, newMark, PATIENCE_MS } from "../sandbox.js";
import { holds, isBlank, type Recipe, withFields } from "../values.js";
import { judge, noteNeverRead, type Observation } from "./reading.js";
import { configuredBy, faultOf, namesOf, shown, shows, update } from "./updating.js";

/** Each takes a create of its own. A server that crashes on a value seldom means that the field is immutable, so those come last. */
const MOST_REFUSED = 8;

/** Makes an object, lets `use` work on it, and deletes it. Values that keep it from being deleted count as refused. */
export async function created(
  probed: ProbedResource,
  recipe: Recipe,
  use?: (made: Made, seen: Observation) => Promise<void>,
  mark?: string,
): Promise<Observation> {
  const { reply, sent, made } = await make(probed, recipe, mark);
  if (!made) return { reply, sent };
  const seen = { reply, sent, read: made.read };
  await use?.(made, seen);
  try {
    await discard(probed, made);
    return seen;
  } catch (error) {
    if (!(error instanceof Halt) || !probed.isBelowOwn) throw error;
    await probed.dropParents();
    // Another try could leave another object.
    if (probed.sandbox.journal.open().some(({ id }) => id === made.entry.id)) throw error;
    return { reply: { ...reply, error: error.message, status: 0 }, sent };
  }
}

/** Creates objects until each field has been in a create that the server took, or alone in one that it refused. */
async function createWith(
  probed: ProbedResource,
  fields: readonly Attribute[],
  valueFor: (one: Attribute) => unknown,
  use: (some: readonly Attribute[], seen: Observation, made: Made) => Promise<void> | void,
): Promise<void> {
  await findFaulty(fields, async (some) => {
    const seen = await created(probed, withFields(probed.recipe, some, valueFor), async (made, own) =>
      use(some, own, made),
    );
    return seen.reply.error ? faultOf(seen, some) : undefined;
  });
}

/** The latest update of each field to a value. A slow server gets time to show it. */
async function updateWith(
  probed: ProbedResource,
  made: Made,
  from: Recipe,
  fields: readonly Attribute[],
  valueFor: (one: Attribute) => unknown,
): Promise<Map<Attribute, Observation>> {
  const latest = new Map<Attribute, Observation>();
  await findFaulty(fields, async (some) => {
    const seen = await update(probed, made, withFields(from, some, valueFor), namesOf(some));
    if (seen.read && !seen.read.error && !seen.reply.error && !some.every((one) => shows(seen, one))) {
      await sleep(PATIENCE_MS);
      seen.read = await reread(probed.sandbox, made, null, seen.sent, seen.before?.values ?? undefined);
    }
    for (const one of some) latest.set(one, seen);
    return seen.reply.error ? faultOf(seen, some) : undefined;
  });
  return latest;
}

const tookIt = (seen: Observation | undefined, one: Attribute) => !!seen && !seen.reply.error && shows(seen, one);

/**
 * A needless replacement is worse than a failed update. So a field is immutable only if a create takes a value
 * that the update of a fresh object does not, and, for a size or a state, the way back is closed too.
 */
export async function confirmImmutable(probed: ProbedResource, { updates, trial }: Subject): Promise<void> {
  const { accepted, doubts } = updates;
  const valueFor = (one: Attribute) => doubts.get(one)?.value;
  const earlier = (one: Attribute) => probed.recipe.get(one.name) ?? trial.read?.values?.[one.name];
  const open = [...doubts].flatMap(([one, { harm }]) => (harm || one.listUpdate ? [] : one));
  const settleUnread = (one: Attribute, seen: Observation) => {
    noteNeverRead(probed, one, seen);
    if (!doubts.get(one)?.seen.reply.error && accepted.set(one.name, valueFor(one))) doubts.delete(one);
  };
  for (const [one, { seen, value }] of [...doubts])
    if (one.is.has("UpdateOnly") && seen.read?.verdicts?.[one.name] === "absent" && !isBlank(value))
      settleUnread(one, seen);

  const creates = new Map<Attribute, Observation>();
  const canReturn = new Set<Attribute>();
  const check = async (some: readonly Attribute[], seen: Observation, made: Made) => {
    const verdicts = new Map(some.map((one) => [one, judge(probed, one, seen) ?? ""]));
    for (const one of some) if (verdicts.get(one) === "absent" && !isBlank(valueFor(one))) settleUnread(one, seen);
    const valid = some.filter((one) => ["kept", "respelled", "rewritten"].includes(verdicts.get(one) ?? ""));
    for (const one of valid) creates.set(one, seen);
    const states = valid.filter(
      (one) => (one.type !== "String" || one.enum) && (earlier(one) === false || !isBlank(earlier(one))),
    );
    const from = withFields(probed.recipe, some, valueFor);
    for (const [one, back] of await updateWith(probed, made, from, states, earlier))
      if (tookIt(back, one)) canReturn.add(one);
  };
  const sent = open.filter(({ is }) => !is.has("UpdateOnly"));
  // A value that an update refuses is likely to be no value at all, so halving would end at each of them.
  const refused = sent.filter((one) => doubts.get(one)?.seen.reply.error);
  const statusOf = (one: Attribute) => doubts.get(one)?.seen.reply.status ?? 0;
  const likeliest = refused
    .toSorted((a, b) => Number(statusOf(a) >= 500) - Number(statusOf(b) >= 500))
    .slice(0, MOST_REFUSED);
  for (const group of [sent.filter((one) => !refused.includes(one)), ...likeliest.map((one) => [one])])
    await createWith(probed, group, valueFor, check);

  // If no update has changed anything, the fault may lie with the request, and not with a field.
  const hasWorked = updates.taken.some(({ fields, seen }) =>
    fields.some(({ name }) => !["absent", "masked"].includes(seen.read?.verdicts?.[name] ?? "")),
  );
  // The first try was beside every switch and mode, on which a field may depend. This one is beside none.
  const tryAgain = async (some: readonly Attribute[]): Promise<void> => {
    let latest = new Map<Attribute, Observation>();
    await created(probed, probed.recipe, async (made) => {
      latest = await updateWith(probed, made, probed.recipe, some, valueFor);
    });
    for (const [one, again] of latest) {
      if (tookIt(again, one)) {
        if (!doubts.get(one)?.seen.reply.error && accepted.set(one.name, valueFor(one))) doubts.delete(one);
      } else if (again.reply.error && some.length > 1) await tryAgain([one]);
      else if (hasWorked && !isConditional(again.reply, one.name)) {
        const text = `${one.name} cannot be updated: an update ${again.reply.error ? "refuses" : "ignores"} a value that a create takes`;
        const evidence = [again, creates.get(one) as Observation].flatMap((seen) => shown(probed, seen, [one.name]));
        note(probed, "immutable", one, text, evidence, fieldChange(one, { immutable: true }));
      }
    }
  };
  // Fields that were in one create do not shadow each other. Any other may be refused for clashing with one before it.
  for (const seen of new Set(creates.values())) {
    const suspects = [...creates].flatMap(([one, own]) => (own === seen && !canReturn.has(one) ? one : []));
    if (suspects.length > 0) await tryAgain(suspects);
  }
}

export async function tryUpperCase(probed: ProbedResource, { updates }: Subject): Promise<void> {
  const configured = configuredBy(probed, updates);
  const own = probed.resource.attributes.filter(
    ({ is, name }) => !is.has("Parent") && typeof configured.get(name) === "string",
  );
  if (!own.some(({ name }) => holds(configured.get(name), PREFIX))) return;
  const seen = await created(probed, configured, undefined, newMark().toUpperCase());
  for (const one of own) if (seen.read?.verdicts?.[one.name] === "respelled") judge(probed, one, seen);
}
