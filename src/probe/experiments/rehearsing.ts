// Goes through the steps of the generated test on fresh objects, and saves the values that hold together.
import { PREFIX } from "../../examples/expressions.js";
import { type TestLifecycle, testLifecycleOf } from "../../examples/index.js";
import { withUpdate } from "../../examples/with-update.js";
import type { Attribute } from "../../model/provider-model.js";
import { membersOf, sideAt } from "../../model/schemas/shape.js";
import { wouldOverwrite } from "../avoiding.js";
import type { Doubt, Subject, Updates } from "../experiment.js";
import { findFaulty } from "../halving.js";
import { observedSettings } from "../observed.js";
import { line, note, type ProbedResource } from "../probed-resource.js";
import { Halt } from "../sandbox.js";
import { bodyInputs, isBlank, mayBeSecret, type Recipe, stated, textOf, withFields, withValue } from "../values.js";
import { created } from "./confirming.js";
import type { Observation } from "./reading.js";
import { changeable, configuredBy, faultOf, harmOf, namesOf, shown, shows, updatable, update } from "./updating.js";

const isUnread = ({ findings }: ProbedResource, { name, is }: Attribute) =>
  is.has("NeverRead") || findings.some(({ kind, attribute }) => attribute === name && kind === "never-read");

/** The provider looks for a value that has been found in another place only once it is told to. */
const isLost = (probed: ProbedResource, seen: Observation, one: Attribute) =>
  !shows(seen, one) && !isUnread(probed, one) && !probed.places.has(one.name);

/** What a call of its own sets, the provider leaves to the next plan. */
const isSkipped = (probed: ProbedResource, seen: Observation, one: Attribute) =>
  isLost(probed, seen, one) && !probed.resource.update.some(({ only }) => only?.includes(one.name));

export async function tryGeneratedTest(probed: ProbedResource, { updates }: Subject): Promise<void> {
  /** The test updates a new object to all the values. */
  const byUpdate = async (all: Recipe, fields: readonly Attribute[]) => {
    let seen: Observation | undefined;
    const first = await created(probed, probed.recipe, async (made) => {
      seen = await update(probed, made, all, namesOf(fields));
    });
    return first.reply.error ? first : (seen ?? first);
  };
  /** Later it creates one with them, and the provider sends in an update what the create lacks or skips. */
  const byCreate = async (all: Recipe, fields: readonly Attribute[]) => {
    let seen: Observation | undefined;
    const first = await created(probed, all, async (made, own) => {
      const later = fields.filter((one) => one.is.has("UpdateOnly") || one.listUpdate || isSkipped(probed, own, one));
      if (later.length > 0) seen = await update(probed, made, all, namesOf(later));
    });
    return first.reply.error ? first : (seen ?? first);
  };
  await keepWhatHolds(probed, updates, byUpdate, "beside the other fields");
  // Without a delete, the test makes one object only.
  if (probed.resource.delete) await keepWhatHolds(probed, updates, byCreate, "in a create");
  await tryReplacement(probed, updates);
}

async function keepWhatHolds(
  probed: ProbedResource,
  { accepted, doubts }: Updates,
  step: (all: Recipe, fields: readonly Attribute[]) => Promise<Observation>,
  when: string,
): Promise<void> {
  const fields = bodyInputs(probed.resource).filter(({ name }) => accepted.has(name));
  const kept: Attribute[] = [];
  const drop = (one: Attribute, seen: Observation, harm: string) => {
    doubts.set(one, { value: accepted.get(one.name), seen, harm });
    accepted.delete(one.name);
  };
  await findFaulty(fields, async (some) => {
    const all = [...kept, ...some];
    const seen = await step(
      withFields(probed.recipe, all, ({ name }) => accepted.get(name)),
      all,
    );
    const undone = kept.filter((one) => isLost(probed, seen, one));
    const harm = seen.reply.error
      ? `is refused ${when}: ${reasonIn(seen)}`
      : (harmOf(probed, seen, all) ?? (undone.length > 0 ? `undoes ${namesOf(undone).join(", ")}` : undefined));
    if (harm && some.length === 1) drop(some[0] as Attribute, seen, harm);
    if (harm) return faultOf(seen, some);
    // A field that no read shows may have sent the write elsewhere, as one that names a branch or a draft does.
    const unread = some.filter((one) => isUnread(probed, one));
    if (
      unread.length > 0 &&
      some.every((one) => unread.includes(one) || isLost(probed, seen, one)) &&
      unread.length < some.length
    )
      return { named: unread };
    for (const one of some) {
      if (isLost(probed, seen, one)) drop(one, seen, `is ignored ${when}`);
      else kept.push(one);
    }
    return undefined;
  });
}

async function tryReplacement(probed: ProbedResource, updates: Updates): Promise<void> {
  const { recipe, lifecycle } = probed;
  const [name, value] =
    [...(lifecycle.replace ?? [])].find(
      ([one, other]) => textOf(other) !== textOf((lifecycle.update ?? lifecycle.subject.values).get(one)),
    ) ?? [];
  if (name === undefined || isStated(probed, name) || wouldOverwrite(probed, name, value)) return;
  // Another random name is as good as the first.
  if ([value, recipe.get(name)].every((one) => textOf(one).includes(PREFIX))) return;
  const replaced = await created(probed, withValue(configuredBy(probed, updates), name, value));
  if (!replaced.reply.error) return;
  const values = { [name]: stated(recipe.get(name)) as string };
  const evidence = [line(probed, replaced.reply, replaced.sent, [name])];
  note(probed, "values", undefined, `the server takes no second value of ${name}`, evidence, { tests: { values } });
}

function isStated({ recipe, lifecycle }: ProbedResource, name: string): boolean {
  return textOf(recipe.get(name)) !== textOf(lifecycle.subject.values.get(name));
}

const reasonIn = ({ reply }: Observation) => (reply.status ? `${reply.status} ${reply.complaint}`.trim() : reply.error);

function whyLeftOut({ name }: Attribute, { seen, harm }: Doubt): string {
  if (harm) return `the value that was tried for ${name} ${harm}`;
  return seen.reply.error
    ? `an update refuses the values that were tried for ${name}: ${reasonIn(seen)}`
    : `an update ignores the values that were tried for ${name}`;
}

/** Comes after all experiments, any of which may find a value that is taken. */
export function concludeUpdates(probed: ProbedResource, { updates, trial }: Subject): void {
  if (updates.accepted.size + updates.doubts.size === 0) {
    requireNoneToMake(probed);
    return;
  }
  const failure = whyNoUpdate(probed, updates);
  // With every field taken out of it, the test would pass on nothing.
  if (failure) throw new Halt(failure);
  noteUpdates(probed, updates, trial);
}

/** No value was tried, which is a pass only if an update has nothing to change. */
function requireNoneToMake(probed: ProbedResource): void {
  const { resource, experiments, spared } = probed;
  const names = namesOf(updatable(resource));
  if (names.length === 0 || !experiments.some(({ name }) => name === "update")) return;
  if (names.every((name) => spared.has(name)))
    throw new Halt("an update could change only values that cannot be put back", "skipped");
  const cure = `Give a field another value under tests.${resource.key}.updates`;
  throw new Halt(`no update was made, although one can change ${names.slice(0, 5).join(", ")}. ${cure}`);
}

/** The generated test as it will be: a default or an immutable field changes the values that it chooses. */
function plannedTest({ sandbox, resource, findings, lifecycle }: ProbedResource): TestLifecycle {
  const settings = observedSettings(resource.key, findings);
  const model = settings.length > 0 ? sandbox.modelWith([...sandbox.builtWith, ...settings]) : undefined;
  const revised = typeof model === "object" && model.resources.find(({ key }) => key === resource.key);
  return revised
    ? withUpdate(model, revised, testLifecycleOf(model, revised))
    : withUpdate(sandbox.model, resource, lifecycle);
}

/** Saves what the test has to send in the place of its own choice: another value, or none. */
function noteUpdates(probed: ProbedResource, { accepted, doubts }: Updates, { read }: Subject["trial"]): void {
  const { resource, recipe, findings, sandbox } = probed;
  const own = sandbox.model.tests[resource.key]?.updates ?? {};
  const { subject, update: planned = subject.values } = plannedTest(probed);
  const tried = changeable(probed);
  const others: Record<string, string> = {};
  for (const attribute of bodyInputs(resource).filter((one) => accepted.has(one.name) || tried.includes(one))) {
    const { name, updateAs, wire } = attribute;
    const doubt = doubts.get(attribute);
    // What every update must have is sent as it was read, if that is a value that any object may have.
    const isNeeded =
      !recipe.has(name) &&
      !mayBeSecret(attribute) &&
      sideAt(membersOf(resource.finding.update?.request?.schema), updateAs ?? wire)?.required;
    const unchanged = isNeeded && isBlank(read?.values?.[name]) ? (read?.values?.[name] ?? undefined) : undefined;
    const value = accepted.has(name) ? accepted.get(name) : unchanged;
    // The test may send a value that every new object has, such as its kind.
    const isHeld = !doubt && !accepted.has(name) && textOf(planned.get(name)) === textOf(read?.values?.[name]);
    const isAsPlanned =
      isHeld || Object.hasOwn(own, name) || textOf(value ?? recipe.get(name)) === textOf(planned.get(name));
    const saved = (value === undefined ? null : stated(value)) as string;
    const isExplained = findings.some(({ kind, attribute: about }) => kind === "immutable" && about === name);
    if (doubt && !(isExplained && isAsPlanned)) {
      const change = isAsPlanned ? undefined : { tests: { updates: { [name]: saved } } };
      note(
        probed,
        doubt.seen.reply.error ? "refuses" : "ignores",
        attribute,
        whyLeftOut(attribute, doubt),
        shown(probed, doubt.seen, [name]),
        change,
      );
    } else if (!isAsPlanned) others[name] = saved;
  }
  const names = Object.keys(others);
  if (names.length > 0)
    note(probed, "values", undefined, `the test's update needs other values, or none, for ${names.join(", ")}`, [], {
      tests: { updates: others },
    });
}

/** A resource passes only if an update was made and read back, or accepted where no field that it changes can be read. */
function whyNoUpdate(probed: ProbedResource, { accepted, doubts }: Updates): string | undefined {
  const fields = bodyInputs(probed.resource).filter((one) => accepted.has(one.name) || doubts.has(one));
  // A mask is the same whatever was sent.
  const isMasked = ({ name }: Attribute) =>
    probed.findings.some(({ kind, attribute }) => attribute === name && kind === "masked");
  const readable = probed.resource.read ? fields.filter((one) => !isUnread(probed, one) && !isMasked(one)) : [];
  const wanted = readable.length > 0 ? readable : fields;
  if (wanted.some(({ name }) => accepted.has(name))) return undefined;
  const reasons = wanted.slice(0, 3).map((one) => whyLeftOut(one, doubts.get(one) as Doubt));
  return `no update was ${readable.length > 0 ? "read back" : "accepted"}: ${reasons.join("; ")}`;
}
