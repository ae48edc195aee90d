// Experiments on fresh objects, which settle what one object's history could have caused.
import { setTimeout as sleep } from "node:timers/promises";
import type { Attribute } from "../../model/provider-model.js";
import { replaces } from "../../model/resources/gaps.js";
import { membersOf, sideAt } from "../../model/schemas/shape.js";
import { isHeld, wouldOverwrite } from "../avoiding.js";
import { reread } from "../making.js";
import { fieldChange, line, note, type ProbedResource, withObject } from "../probed-resource.js";
import { newMark } from "../sandbox.js";
import { bodyInputs, isBlank, mayBeSecret, type Recipe, stated, textOf, withValue } from "../values.js";
import { blamedBy, madeUp } from "./guesses.js";
import { isApplied, judge, noteNeverRead, type Observation, PATIENCE_MS } from "./reading.js";
import { changeable, type Updates, update } from "./updating.js";

async function created(probed: ProbedResource, recipe: Recipe, mark?: string): Promise<Observation> {
  const { reply, sent, made } = await withObject(probed, recipe, undefined, mark);
  return { reply, sent, read: made?.read };
}

/** Makes an object with one recipe, and updates it to another. It gives nothing if the first is refused. */
async function updated(
  probed: ProbedResource,
  from: Recipe,
  to: Recipe,
  changed: string[],
  isPatient = false,
): Promise<Observation | undefined> {
  let seen: Observation | undefined;
  await withObject(probed, from, async (made) => {
    seen = await update(probed, made, to, changed);
    if (!isPatient || !seen.read || changed.every((name) => isApplied(seen?.read?.verdicts?.[name]))) return;
    await sleep(PATIENCE_MS);
    seen.read = await reread(probed.sandbox, made, null, seen.sent, seen.before?.values ?? undefined);
  });
  return seen;
}

/**
 * A needless replacement is worse than a failed update. So a field is immutable only if a create takes a value
 * that the update of a fresh object does not, and, for a size or a state, the way back is closed too.
 */
export async function confirmImmutable(probed: ProbedResource, { accepted, doubts }: Updates): Promise<void> {
  for (const [attribute, { value, seen }] of doubts) {
    const { name, is } = attribute;
    const [first, second] = [probed.recipe, withValue(probed.recipe, name, value)];
    const fresh = is.has("UpdateOnly") ? undefined : await created(probed, second);
    const verdict = fresh && judge(probed, attribute, fresh);
    const isNeverRead = fresh ? verdict === "absent" : seen.read?.verdicts?.[name] === "absent";
    const tookIt = (one: Observation | undefined) => !!one && !one.reply.error && isApplied(one.read?.verdicts?.[name]);
    const shown = ({ reply, sent, read }: Observation) => [
      line(probed, reply, sent, [name]),
      ...(read ? [line(probed, read, read.values, [name])] : []),
    ];
    if (isNeverRead && !isBlank(value)) {
      noteNeverRead(probed, attribute, fresh ?? seen);
      if (!seen.reply.error) accepted.set(name, value);
      continue;
    }
    const isValid = fresh?.read && !fresh.reply.error && ["kept", "respelled", "rewritten"].includes(verdict ?? "");
    const again = isValid ? await updated(probed, first, second, [name], true) : undefined;
    // Some fields count only beside a switch or a mode.
    const modes = changeable(probed)
      .filter((one) => accepted.has(one.name) && (one.type === "Bool" || one.enum))
      .map((one) => one.name);
    const together = new Map([...second, ...[...accepted].filter(([other]) => modes.includes(other))]);
    if (
      tookIt(again) ||
      (again && modes.length > 0 && tookIt(await updated(probed, first, together, [name, ...modes])))
    ) {
      accepted.set(name, value);
      continue;
    }
    const earlier = first.get(name) ?? again?.before?.values?.[name];
    const canReturn =
      again &&
      (attribute.type !== "String" || attribute.enum) &&
      (earlier === false || !isBlank(earlier)) &&
      tookIt(await updated(probed, second, withValue(first, name, earlier), [name]));
    const how = (again ?? seen).reply.error ? "refuses" : "ignores";
    if (fresh && again && !canReturn) {
      const text = `${name} cannot be updated: an update ${how} a value that a create takes`;
      note(
        probed,
        "immutable",
        attribute,
        text,
        [...shown(again), ...shown(fresh)],
        fieldChange(attribute, { immutable: true }),
      );
    } else note(probed, how, attribute, `an update ${how} the values that were tried for ${name}`, shown(seen));
  }
}

/** Tries, one at a time, the fields that only a create can set. */
export async function tryCreateOnly(probed: ProbedResource): Promise<void> {
  const { resource, recipe } = probed;
  const isFixed = (one: Attribute) => replaces(one) || (resource.update.length === 0 && !one.listUpdate);
  for (const attribute of resource.read ? bodyInputs(resource) : []) {
    if (
      !isFixed(attribute) ||
      recipe.has(attribute.name) ||
      attribute.refers ||
      attribute.deprecated ||
      attribute.is.has("Variant") ||
      // It may send a mail, or have the create make nothing.
      attribute.is.has("CreateOption") ||
      isHeld(probed, attribute.name, madeUp(attribute, 1))
    )
      continue;
    const seen = await created(probed, withValue(recipe, attribute.name, madeUp(attribute, 1)));
    if (judge(probed, attribute, seen) === "absent" && !isBlank(seen.sent[attribute.name]))
      noteNeverRead(probed, attribute, seen);
  }
}

export async function tryUpperCase(probed: ProbedResource, accepted: Recipe): Promise<void> {
  const seen = await created(probed, new Map([...probed.recipe, ...accepted]), newMark().toUpperCase());
  for (const attribute of probed.resource.attributes.filter(
    ({ is, name }) => !is.has("Parent") && seen.read?.verdicts?.[name] === "respelled",
  )) {
    judge(probed, attribute, seen);
  }
}

/** Goes through the steps of the generated test, and leaves out of it the values that do not hold together. */
export async function tryGeneratedTest(probed: ProbedResource, { accepted, doubts }: Updates): Promise<void> {
  const { resource, recipe, lifecycle } = probed;
  const attributes = changeable(probed);
  const later = attributes.filter(({ is }) => is.has("UpdateOnly")).map(({ name }) => name);
  const evidence: string[] = [];
  const isUnread = (name: string) =>
    probed.findings.some(
      ({ kind, attribute }) => attribute === name && ["never-read", "renamed", "returned"].includes(kind),
    );
  const steps = [
    (all: Recipe) => updated(probed, recipe, all, [...accepted.keys()]),
    async (all: Recipe) => {
      const rest = later.filter((name) => all.has(name));
      return (rest.length > 0 && (await updated(probed, all, all, rest))) || created(probed, all);
    },
  ];
  for (let step = 0; step < steps.length && accepted.size > 0; ) {
    const seen = await steps[step]?.(new Map([...recipe, ...accepted]));
    if (!seen) break;
    const set = attributes.filter(({ name }) => accepted.has(name));
    const blamed = blamedBy(seen.reply, set, seen.sent).slice(0, 1);
    const unapplied = set.filter(
      ({ name, is }) =>
        !is.has("NeverRead") &&
        !isUnread(name) &&
        accepted.get(name) !== false &&
        !isApplied(seen.read?.verdicts?.[name]),
    );
    // One field may spoil another that it shadows.
    const spoilt = bodyInputs(resource).find(
      ({ name }) => !accepted.has(name) && seen.read?.verdicts?.[name] === "ignored",
    );
    const kin = set.filter(({ name }) => spoilt && name.includes(spoilt.name));
    const suspects = seen.reply.error ? (blamed.length > 0 ? blamed : set.slice(set.length >> 1)) : unapplied;
    const faulty = kin.length > 0 ? kin : suspects;
    for (const { name } of faulty) accepted.delete(name);
    if (step === 0) evidence.push(line(probed, seen.reply, seen.sent, [...accepted.keys()].slice(0, 4)));
    step = faulty.length > 0 ? 0 : step + 1;
  }

  const own = probed.sandbox.model.tests[resource.key]?.updates ?? {};
  const isStated = (name: string) => textOf(recipe.get(name)) !== textOf(lifecycle.subject.values.get(name));
  const updates = attributes.flatMap((attribute): [string, unknown][] => {
    const { name, path, updateAs, wire } = attribute;
    // What every update must have is sent as it was read, if that is a value that any object may have.
    const isNeeded =
      !recipe.has(name) &&
      !mayBeSecret(attribute) &&
      sideAt(membersOf(resource.finding.update?.request?.schema), updateAs ?? wire)?.required;
    const unchanged = isNeeded ? doubts.get(attribute)?.seen.before?.values?.[name] : undefined;
    // A default changes which value the test would choose.
    const hasDefault = probed.findings.some(({ change }) => change?.fields?.[path.join(".")]?.default !== undefined);
    const isAsPlanned =
      !hasDefault &&
      textOf(accepted.get(name) ?? recipe.get(name)) ===
        textOf(isStated(name) ? recipe.get(name) : lifecycle.update?.get(name));
    return isAsPlanned || Object.hasOwn(own, name)
      ? []
      : [[name, accepted.has(name) ? stated(accepted.get(name)) : isBlank(unchanged) ? (unchanged ?? null) : null]];
  });
  if (updates.length > 0) {
    const text = `the test's update needs other values, or none, for ${updates.map(([name]) => name).join(", ")}`;
    note(probed, "values", undefined, text, evidence.slice(-1), {
      tests: { updates: Object.fromEntries(updates) as Record<string, string> },
    });
  }

  const [name, value] =
    [...(lifecycle.replace ?? [])].find(
      ([one, other]) => textOf(other) !== textOf((lifecycle.update ?? lifecycle.subject.values).get(one)),
    ) ?? [];
  if (name === undefined || isStated(name) || wouldOverwrite(probed, name, value)) return;
  const replaced = await created(probed, withValue(recipe, name, value));
  if (replaced.reply.error) {
    const values = { [name]: stated(recipe.get(name)) as string };
    note(
      probed,
      "values",
      undefined,
      `the server takes no second value of ${name}`,
      [line(probed, replaced.reply, replaced.sent, [name])],
      { tests: { values } },
    );
  }
}
