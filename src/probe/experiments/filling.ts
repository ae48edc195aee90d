// Values to create with, for the optional fields that the generated test would otherwise never set.

import { PREFIX, Reference } from "../../examples/expressions.js";
import { resourceNamed } from "../../examples/index.js";
import type { Attribute } from "../../model/provider-model.js";
import { isHeld } from "../avoiding.js";
import type { Subject } from "../experiment.js";
import { findFaulty } from "../halving.js";
import { UNSAFE_SWITCH } from "../leads.js";
import { line, note, openFields, type ProbedResource } from "../probed-resource.js";
import { knownValuesFor } from "../references.js";
import { ask, Halt } from "../sandbox.js";
import { bodyInputs, isBlank, type Recipe, stated, textOf, withFields } from "../values.js";
import { created } from "./confirming.js";
import { guessesFor, madeUp } from "./guesses.js";
import { judge, noteNeverRead, type Observation } from "./reading.js";
import { configuredBy, faultOf, shows, update } from "./updating.js";

const MOST_VALUES = 2;

export async function findExtras(probed: ProbedResource, subject: Subject): Promise<void> {
  const { resource } = probed;
  // Without a delete, each try takes new parents.
  if (!resource.delete || resource.kind === "Singleton") return;
  // A value that could land on somebody's object ends the search, but the test can do without extras.
  await tryExtras(probed, subject).catch((error) => {
    if (!(error instanceof Halt) || error.status !== "skipped") throw error;
    note(probed, "values", undefined, `no more values were tried: ${error.message}`, []);
  });
}

async function tryExtras(probed: ProbedResource, subject: Subject): Promise<void> {
  const configured = configuredBy(probed, subject.updates);
  const queues = new Map<Attribute, unknown[]>();
  for (const one of unsetFields(probed, configured))
    queues.set(one, usable(probed, subject, one, await valuesFor(probed, subject, one)));

  const extras: Recipe = new Map();
  let evidence: string[] = [];
  for (let round = 0; round < MOST_VALUES; round++) {
    const valueFor = (one: Attribute) => queues.get(one)?.[round];
    const fields: Attribute[] = [];
    for (const one of queues.keys()) {
      if (extras.has(one.name) || valueFor(one) === undefined) continue;
      if (await probed.provide(withFields(configured, [one], valueFor))) fields.push(one);
    }
    const unread: Attribute[] = [];
    const attempt = async (some: readonly Attribute[]) => {
      const { seen, isSpoilt, kept } = await rehearse(probed, subject, withFields(extras, some, valueFor), some);
      const isTaken = (name: string) => kept.includes(name);
      // The refusal of one field may say what it wants.
      for (const one of some.length === 1 && seen.reply.error ? some : []) {
        const [hinted] = usable(probed, subject, one, guessesFor(one, valueFor(one), seen.reply.complaint));
        if (hinted !== undefined) queues.get(one)?.splice(round + 1, 0, hinted);
      }
      if (seen.reply.error || isSpoilt || ![...extras.keys()].every(isTaken)) return faultOf(seen, some);
      for (const one of some) if (isTaken(one.name)) extras.set(one.name, valueFor(one));
      if (some.some(({ name }) => isTaken(name))) evidence = [line(probed, seen.reply, seen.sent, [...extras.keys()])];
      if (some.length > 1) unread.push(...some.filter(({ name }) => !isTaken(name) && isAbsent(seen, name)));
      return undefined;
    };
    await findFaulty(fields, attempt);
    // Another field may have shadowed it.
    for (const one of unread) await attempt([one]);
  }
  if (extras.size === 0) return;
  const text = `the test's create can also set ${[...extras.keys()].join(", ")}`;
  note(probed, "values", undefined, text, evidence, { tests: { extras: stated(extras) as Record<string, string> } });
}

const isAbsent = ({ read }: Observation, name: string) => read?.verdicts?.[name] === "absent";

function unsetFields(probed: ProbedResource, configured: Recipe): Attribute[] {
  const { resource, sandbox } = probed;
  const left = sandbox.model.tests[resource.key]?.updates ?? {};
  const excludes = ({ conflicts = [], exactlyOneOf = [] }: Attribute) => conflicts.length + exactlyOneOf.length > 0;
  return openFields(probed).filter((one) => {
    const { name, is, type } = one;
    // A create option may send a mail, or have the create make nothing.
    const isApart = is.has("UpdateOnly") || is.has("CreateOption") || one.listUpdate || resource.keys.includes(name);
    const isSecond = one.twinOf || one.aliasOf || one.deprecated || one.requiredWith || excludes(one);
    const isUnsafe = UNSAFE_SWITCH.test(name) && type === "Bool";
    return !configured.has(name) && !Object.hasOwn(left, name) && !isApart && !isSecond && !isUnsafe;
  });
}

async function valuesFor(probed: ProbedResource, { updates }: Subject, one: Attribute): Promise<unknown[]> {
  const doubt = updates.doubts.get(one);
  if (doubt && probed.findings.some(({ kind, attribute }) => kind === "immutable" && attribute === one.name))
    return [doubt.value];
  // An update has tried the likely values of a field that it refuses, and a create the first of any field in doubt.
  if (doubt?.harm || doubt?.seen.reply.error) return [];
  const [first, second] = [madeUp(one, 0), madeUp(one, 1)];
  const known = (await knownValuesFor(probed, one)).slice(0, 2);
  const isOfForm = textOf(second) !== textOf(first).replace(`${PREFIX}a`, `${PREFIX}b`);
  return [...known, ...guessesFor(one, first, "").slice(0, 1), ...(doubt && !isOfForm ? [] : [second, first])];
}

/** A value that the object has anyway would show nothing. */
function usable(probed: ProbedResource, { trial }: Subject, one: Attribute, all: unknown[]): unknown[] {
  const held = textOf(trial.read?.values?.[one.name]);
  return [...new Map(all.map((value) => [textOf(value), value])).values()].filter(
    (value) => !isBlank(value) && textOf(value) !== held && !isHeld(probed, one.name, value),
  );
}

/** An object that the new one refers to may show it, and fail to once it has an odd value. */
async function isReferredUnreadable({ sandbox, resource, recipe, family }: ProbedResource): Promise<boolean> {
  for (const { name } of bodyInputs(resource)) {
    const value = recipe.get(name);
    const other = value instanceof Reference ? resourceNamed(sandbox.model, value.block.type) : undefined;
    const at = other?.read && family.get(other.name);
    if (other && at && (await ask(sandbox, { do: "read", name: other.name, at })).error) return true;
  }
  return false;
}

/** The test creates an object with the extras, and then updates it. */
async function rehearse(
  probed: ProbedResource,
  { updates, trial }: Subject,
  extras: Recipe,
  [alone, other]: readonly Attribute[],
) {
  const { resource, recipe } = probed;
  const changed = [...updates.accepted.keys()];
  const steps: Observation[] = [];
  const isShown = (name: string, seen: Observation) => {
    const attribute = resource.attributes.find((one) => one.name === name) as Attribute;
    const isUnread = probed.findings.some(({ kind, attribute: about }) => kind === "never-read" && about === name);
    return !seen.reply.error && (!resource.read || isUnread || probed.places.has(name) || shows(seen, attribute));
  };
  const keptBy = (some: Observation[]) => [...extras.keys()].filter((name) => some.every((one) => isShown(name, one)));
  let breaksOther = false;
  const first = await created(probed, new Map([...recipe, ...extras]), async (made, seen) => {
    breaksOther = await isReferredUnreadable(probed);
    if (alone && !other && isAbsent(seen, alone.name) && judge(probed, alone, seen) === "absent")
      noteNeverRead(probed, alone, seen);
    if (changed.length > 0 && keptBy([seen]).length > 0)
      steps.push(await update(probed, made, new Map([...recipe, ...extras, ...updates.accepted]), changed));
  });
  const [updated] = steps;
  const isLost = (name: string) => trial.read?.verdicts?.[name] === "kept" && !isShown(name, first);
  const isSpoilt =
    breaksOther || [...recipe.keys()].some(isLost) || (updated && !changed.every((name) => isShown(name, updated)));
  return { seen: updated?.reply.error ? updated : first, isSpoilt, kept: keptBy([first, ...steps]) };
}
