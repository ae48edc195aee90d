// Which new values an update takes. Many fields change at once, and halving finds those at fault.
import { isDeepStrictEqual } from "node:util";
import { whyNotSent } from "../../examples/real-hosts.js";
import type { Attribute, Resource } from "../../model/provider-model.js";
import { replaces } from "../../model/resources/gaps.js";
import { wouldOverwrite } from "../avoiding.js";
import { type Order, type Reply, unsent } from "../driver.js";
import type { Subject, Updates } from "../experiment.js";
import { type Fault, findFaulty } from "../halving.js";
import { reread } from "../making.js";
import { isDisposable } from "../parents.js";
import { discard, line, make, type ProbedResource, valuesOf } from "../probed-resource.js";
import { knownValuesFor } from "../references.js";
import { remove } from "../removing.js";
import { ask, Halt, type Made } from "../sandbox.js";
import {
  bodyInputs,
  hasTestPrefix,
  holds,
  mayBeSecret,
  placesIn,
  type Recipe,
  refersToOther,
  textOf,
  withFields,
  withValue,
} from "../values.js";
import { blamedBy, guessesFor, madeUp, siblingOf } from "./guesses.js";
import { isApplied, judge, type Observation } from "./reading.js";

const MOST_VALUES = 4;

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
  if (!(await probed.provide(configured))) throw new Halt("an object that an update refers to could not be made");
  const [sent, before] = [valuesOf(probed, configured, made.entry.mark), made.read];
  const why = whyNotSent(sandbox.model, resource, configured);
  if (why) return { reply: unsent(why), sent, before };
  const order: Order = { do: "update", name: resource.name, at: made.entry.at, values: sent, changed, ...more };
  // Many servers answer a bad value with a 500. Any other failure may pass.
  let reply = await ask(sandbox, { ...order, once: true });
  if (reply.doubtful && reply.status !== 500) reply = await ask(sandbox, order);
  if (!resource.read || (reply.error && !reply.doubtful)) return { reply, sent, before };
  const read = await reread(sandbox, made, reply.values, sent, before?.values ?? undefined).catch((error) => {
    if (error instanceof Halt) return made.read;
    throw error;
  });
  for (const [name, place] of probed.places) {
    if (!read?.values || !read.verdicts) continue;
    read.values[name] = new Map(placesIn(read.document)).get(place);
    read.verdicts[name] = isDeepStrictEqual(read.values[name], sent[name]) ? "kept" : "ignored";
  }
  return { reply, sent, read, before };
}

function isFixed({ update: calls }: Resource, attribute: Attribute): boolean {
  return replaces(attribute) || (calls.length === 0 && !attribute.listUpdate);
}

/** The fields of the object that an update can change, its keys among them. */
export function updatable(resource: Resource): Attribute[] {
  const isField = ({ is, twinOf, aliasOf }: Attribute) =>
    !twinOf && !aliasOf && !(["CreateOption", "Shared", "Retired", "Mirrored"] as const).some((one) => is.has(one));
  return bodyInputs(resource).filter((one) => isField(one) && !isFixed(resource, one));
}

/** The fields that the generated test changes, or would if it had values for them. A key is left to the rename. */
export function changeable(probed: ProbedResource, withReferences = false): Attribute[] {
  const { resource, lifecycle, recipe, sandbox } = probed;
  const own = sandbox.model.tests[resource.key]?.updates ?? {};
  return bodyInputs(resource).filter((attribute) => {
    const { name } = attribute;
    const value = lifecycle.update?.get(name) ?? recipe.get(name);
    const isLeft =
      isFixed(resource, attribute) || resource.keys.includes(name) || probed.spared.has(name) || own[name] === null;
    return value !== undefined && !isLeft && (withReferences || !refersToOther(value));
  });
}

export const namesOf = (fields: readonly Attribute[]): string[] => fields.map(({ name }) => name);

/** The lines of evidence for what a write did to some fields. */
export function shown(probed: ProbedResource, { reply, sent, read }: Observation, names: readonly string[]): string[] {
  return [line(probed, reply, sent, names), ...(read ? [line(probed, read, read.values, names)] : [])];
}

/** Whether a read has a field's value, as far as a read can. A server may leave out a switch that is off. */
export function shows({ sent, read }: Observation, { name, is }: Attribute): boolean {
  const verdict = read?.verdicts?.[name];
  return isApplied(verdict) || (verdict === "absent" && (is.has("NeverRead") || sent[name] === false));
}

/** What a write of some fields has done to the rest of the object. */
export function harmOf(
  { resource }: ProbedResource,
  seen: Observation,
  fields: readonly Attribute[],
): string | undefined {
  if (seen.read?.error) return "makes the object unreadable";
  const wasShown = ({ name }: Attribute) => ["kept", "respelled"].includes(seen.before?.verdicts?.[name] ?? "");
  const lost = bodyInputs(resource).filter((one) => !fields.includes(one) && wasShown(one) && !shows(seen, one));
  return lost.length > 0 ? `undoes ${namesOf(lost).join(", ")}` : undefined;
}

export function faultOf({ reply, sent }: Observation, fields: readonly Attribute[]): Fault<Attribute> {
  return { named: reply.error ? blamedBy(reply, fields, sent) : [] };
}

/** Deletes the object. If that is refused, a switch or a mode that an update has set may protect it, so they go back one by one. */
export async function deleteSubject(
  probed: ProbedResource,
  { made, trial, updates }: Subject,
): Promise<Reply | undefined> {
  const former = (one: Attribute) =>
    probed.recipe.get(one.name) ?? trial.read?.values?.[one.name] ?? (one.type === "Bool" ? false : undefined);
  const switches = bodyInputs(probed.resource).filter(
    (one) =>
      (one.type === "Bool" || one.enum) &&
      former(one) !== undefined &&
      (made.read?.values?.[one.name] ?? former(one)) !== former(one),
  );
  const refusal =
    switches.length > 0 && isDisposable(probed.resource) ? await remove(probed.sandbox, made.entry) : undefined;
  if (!refusal) return discard(probed, made);
  if (!refusal.error) return refusal;
  const reverted: Attribute[] = [];
  for (const one of new Set([...blamedBy(refusal, switches, {}), ...switches])) {
    const sent = made.read?.values ?? {};
    reverted.push(one);
    await update(probed, made, withFields(configuredBy(probed, updates), reverted, former), [one.name]);
    const reply = await remove(probed.sandbox, made.entry);
    if (reply?.error) continue;
    const harm = `keeps the object from being deleted: ${refusal.status} ${refusal.complaint}`;
    updates.doubts.set(one, { value: sent[one.name], seen: { reply: refusal, sent }, harm });
    updates.accepted.delete(one.name);
    return reply;
  }
  throw new Halt(`it cannot be deleted: ${refusal.error}`);
}

/** Puts a fresh object in the place of one that an experiment has spoilt, if the probe may make another. */
export async function replaceSubject(probed: ProbedResource, subject: Subject, cause: string): Promise<void> {
  const { made, first } = subject;
  // An object that cannot be read may be past deleting too, so only its parent's deletion is sure to take it away.
  if (made.read?.error && !(first && probed.isBelowOwn))
    throw new Halt(`an update of ${cause} made the object unreadable`);
  if (!first) return;
  await deleteSubject(probed, subject);
  const trial = await make(probed, probed.recipe);
  if (!trial.made) throw new Halt(`a create that had worked was refused the next time: ${trial.reply.error}`);
  Object.assign(made, trial.made);
}

export async function tryUpdates(probed: ProbedResource, subject: Subject): Promise<void> {
  const { made, updates } = subject;
  const queues = new Map(changeable(probed).map((one) => [one, secondValues(probed, one, made)]));
  const fields = [...queues.keys()].filter((one) => queues.get(one)?.length);
  const nextOf = (one: Attribute) => queues.get(one)?.[0];
  const attempt = (some: readonly Attribute[]) =>
    change(probed, subject, new Map(some.map((one) => [one, nextOf(one)])));

  // A new name may move the object and its outputs, and a switch that is turned off may take other fields with it.
  const naming = fields.filter(({ name }) =>
    holds(valuesOf(probed, probed.recipe, made.entry.mark)[name], made.entry.mark),
  );
  const off = fields.filter((one) => nextOf(one) === false);
  const rest = fields.filter((one) => !naming.includes(one) && !off.includes(one));
  if (updates.refusal) await requireAnyUpdate(probed, subject, fields, attempt);
  const isOpen = ({ name }: Attribute) => !updates.accepted.has(name);
  for (const group of [naming, rest, off]) await findFaulty(group.filter(isOpen), attempt);

  for (const [attribute, { value, seen, harm }] of [...updates.doubts]) {
    const { name } = attribute;
    const isOwn = probed.sandbox.model.tests[probed.resource.key]?.updates?.[name] !== undefined;
    if (isOwn || harm || mayBeElsewhere(probed, attribute, seen)) continue;
    // A made-up name of another object is refused or dropped.
    const known = [...heldBeside(probed, subject, attribute), ...(await knownValuesFor(probed, attribute))];
    const guesses = seen.reply.error || attribute.enum ? guessesFor(attribute, value, seen.reply.complaint) : [];
    const others = newValues(probed, made, name, [...(queues.get(attribute) ?? []), ...known.slice(0, 2), ...guesses]);
    for (const other of others.filter((one) => textOf(one) !== textOf(value)).slice(0, MOST_VALUES - 1)) {
      if (!isOpen(attribute) || !(await probed.provide(withValue(configuredBy(probed, updates), name, other))))
        continue;
      // Only now is it known what a reference stands for.
      if (isNew(probed, made, name, other)) await change(probed, subject, new Map([[attribute, other]]));
    }
  }
  await findRenamed(probed, subject);
  if (updates.accepted.size + updates.doubts.size === 0) await changeReferences(probed, subject);
}

/** A reference costs another object, so it is changed only where nothing else can be. */
async function changeReferences(probed: ProbedResource, subject: Subject): Promise<void> {
  for (const attribute of changeable(probed, true)) {
    const { name } = attribute;
    const value = probed.lifecycle.update?.get(name);
    const isOther = refersToOther(value) && textOf(value) !== textOf(probed.recipe.get(name));
    if (isOther && (await probed.provide(withValue(configuredBy(probed, subject.updates), name, value))))
      await change(probed, subject, new Map([[attribute, value]]));
  }
}

/** A new object's value in a field that ends in the same word. What `reset_flow` names may do for `login_flow` too. */
function heldBeside({ resource }: ProbedResource, { trial }: Subject, attribute: Attribute): string[] {
  const nounOf = ({ name }: Attribute) => /_([a-z]+)$/.exec(name)?.[1];
  const held = ({ name }: Attribute) => trial.read?.values?.[name];
  const isKin = (one: Attribute) =>
    nounOf(one) === nounOf(attribute) && held(one) !== held(attribute) && !mayBeSecret(one);
  // It is saved for later runs, which an id of this one's would not serve.
  const isWords = (value: unknown): value is string =>
    typeof value === "string" && /^[a-z _-]+$/i.test(value) && !hasTestPrefix(value);
  return nounOf(attribute) && isWords(held(attribute))
    ? bodyInputs(resource).filter(isKin).map(held).filter(isWords).slice(0, 1)
    : [];
}

/** Where every update gets one refusal, no field is at fault, and halving would try each of them in vain. */
async function requireAnyUpdate(
  probed: ProbedResource,
  { updates }: Subject,
  fields: readonly Attribute[],
  attempt: (some: readonly Attribute[]) => Promise<unknown>,
): Promise<void> {
  const [first, last] = [fields[0], fields.at(-1)];
  if (!first || !last || !updates.refusal || !(await attempt(fields))) return;
  const { status, complaint, error } = updates.refusal;
  for (const one of new Set([first, last])) {
    await attempt([one]);
    const reply = updates.doubts.get(one)?.seen.reply;
    if (reply?.status !== status || reply.complaint !== complaint) return;
  }
  throw new Halt(
    `${probed.resource.operations.update ?? "its update"} is refused whichever fields it carries: ${error}`,
  );
}

/** Tries new values for some fields, beside all that were taken before. */
export async function change(
  probed: ProbedResource,
  subject: Subject,
  values: ReadonlyMap<Attribute, unknown>,
): Promise<Fault<Attribute> | undefined> {
  const { made, updates } = subject;
  const fields = [...values.keys()];
  const configured = new Map([
    ...configuredBy(probed, updates),
    ...fields.map((one) => [one.name, values.get(one)] as const),
  ]);
  // A fresh object lacks what the one before it had taken.
  const lacking = [...updates.accepted.keys()].filter((name) => made.read?.verdicts && !made.read.verdicts[name]);
  const seen = await update(probed, made, configured, [...new Set([...namesOf(fields), ...lacking])]);
  const doubt = (one: Attribute, harm?: string) => {
    if (!updates.doubts.has(one)) updates.doubts.set(one, { value: values.get(one), seen, harm });
  };
  const harm = harmOf(probed, seen, fields);
  if (seen.reply.error || harm) {
    if (fields.length === 1) doubt(fields[0] as Attribute, seen.reply.error ? undefined : harm);
    // The next update would send back what a failed one has left.
    const hasMoved = ({ name }: Attribute) =>
      !isDeepStrictEqual(seen.read?.values?.[name], seen.before?.values?.[name]);
    if (seen.read && (seen.read.error || fields.some(hasMoved)))
      await replaceSubject(probed, subject, namesOf(fields).join(", "));
    return faultOf(seen, fields);
  }
  // Several fields may have one value, and then nothing tells which of them a place in the read belongs to.
  const taken = fields.filter(
    (one) => (fields.length === 1 || !mayBeElsewhere(probed, one, seen)) && isApplied(judge(probed, one, seen)),
  );
  for (const one of fields) {
    if (!taken.includes(one)) doubt(one);
    else if (updates.accepted.set(one.name, values.get(one))) updates.doubts.delete(one);
  }
  if (taken.length > 0) updates.taken.push({ fields: taken, seen });
  return undefined;
}

/** Whether a read lacks a field, while its value has turned up in a place that no other input accounts for. */
function mayBeElsewhere(
  { resource }: ProbedResource,
  attribute: Attribute,
  { sent, read, before }: Observation,
): boolean {
  if (read?.verdicts?.[attribute.name] !== "absent") return false;
  const claimed = bodyInputs(resource).flatMap((one) => (one === attribute ? [] : (one.readAs ?? one.wire).join(".")));
  const earlier = new Map(placesIn(before?.document));
  return placesIn(read.document).some(
    ([place, found]) =>
      isDeepStrictEqual(found, sent[attribute.name]) &&
      !isDeepStrictEqual(found, earlier.get(place)) &&
      !claimed.some((other) => `${place}.`.startsWith(`${other}.`)),
  );
}

/** Sends each such field alone, with a value that no other has. */
async function findRenamed(probed: ProbedResource, subject: Subject): Promise<void> {
  const { updates, made } = subject;
  for (const [attribute, { value, seen }] of [...updates.doubts]) {
    const { name } = attribute;
    if (!mayBeElsewhere(probed, attribute, seen)) continue;
    const others = [siblingOf(value), madeUp(attribute, 0), probed.recipe.get(name)];
    const other = others.find((one) => one !== undefined && textOf(one) !== textOf(value));
    if (other !== undefined) await change(probed, subject, new Map([[attribute, other]]));
    if (!updates.accepted.has(name) || other === undefined) continue;
    updates.accepted.set(name, value);
    await update(probed, made, withValue(configuredBy(probed, updates), name, value), [name]);
  }
}

function isNew(probed: ProbedResource, made: Made, name: string, value: unknown): boolean {
  const sent = valuesOf(probed, new Map([[name, value]]), made.entry.mark)[name];
  if (wouldOverwrite(probed, name, sent)) return false;
  // A switch that a read lacks is off.
  const held =
    made.read?.values?.[name] ?? (made.read && sent === false && !probed.recipe.get(name) ? false : undefined);
  return !isDeepStrictEqual(sent, held) && textOf(value) !== textOf(probed.recipe.get(name));
}

/** Those of some values that may change the object, each once. */
function newValues(probed: ProbedResource, made: Made, name: string, values: unknown[]): unknown[] {
  const distinct = [...new Map(values.map((one) => [textOf(one), one])).values()];
  return distinct.filter((one) => refersToOther(one) || isNew(probed, made, name, one));
}

function secondValues(probed: ProbedResource, attribute: Attribute, made: Made): unknown[] {
  const { name, type } = attribute;
  const [first, planned] = [probed.recipe.get(name), probed.lifecycle.update?.get(name)];
  const isOwn = probed.sandbox.model.tests[probed.resource.key]?.updates?.[name] !== undefined;
  const isLearned = first !== undefined && textOf(first) !== textOf(madeUp(attribute, 0));
  // The test will know of a default, and choose a value near it.
  const byDefault = probed.findings.flatMap(({ change }) => change?.fields?.[attribute.path.join(".")]?.default ?? []);
  const isHeldAlready = planned === made.read?.values?.[name];
  return newValues(probed, made, name, [
    ...(isOwn ? [planned] : []),
    ...(isLearned ? [siblingOf(first)] : []),
    ...byDefault.map((value) => madeUp({ ...attribute, default: value }, 1)),
    planned ?? madeUp(attribute, 1),
    ...(type === "Bool" ? [true, false] : isHeldAlready ? [madeUp(attribute, 0)] : []),
  ]);
}
