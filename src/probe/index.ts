import { Reference } from "../examples/expressions.js";
import { lifeOf } from "../examples/index.js";
import type { ProviderModel, Resource } from "../model/provider-model.js";
import { rehearse, settleDoubts, tryCreateOnly, tryUpperCase } from "./confirming.js";
import { createAgain, findRecipe, noteKey } from "./creating.js";
import { judge, noteDefaults, noteNeverRead, readDeleted } from "./reading.js";
import { cleanUp } from "./removing.js";
import { ask, Halt, type Made, type Sandbox } from "./sandbox.js";
import {
  borrowParents,
  discard,
  type Finding,
  make,
  newSubject,
  type Subject,
  type Trial,
  valuesOf,
} from "./subject.js";
import { tryClearing, tryOmitting, tryOrders, tryUpdates, type Updates } from "./updating.js";
import { fieldsOf, isBlank, pick, type Recipe } from "./values.js";

export interface Study {
  status: "passed" | "failed" | "skipped";
  reason?: string;
  findings: Finding[];
}

/** What is known of how to make each resource, by name: the values to lay over the test's, or why there are none. */
export type Recipes = Map<string, { values?: Recipe; findings: Finding[] }>;

export function parentsFirst(model: ProviderModel, resources: readonly Resource[]): Resource[] {
  const depths = new Map(resources.map((one) => [one, lifeOf(model, one).parents.length]));
  return resources.toSorted((a, b) => (depths.get(a) ?? 0) - (depths.get(b) ?? 0));
}

/** Whether its objects can be made and taken away again without a parent of the probe's own. */
function isDisposable({ kind, delete: remove }: Resource): boolean {
  return remove !== undefined && kind !== "Singleton";
}

/** Why a resource is not probed unless it is named, as far as that is known before any request. */
export function whyNot(model: ProviderModel, resource: Resource): string | undefined {
  const hasParent = lifeOf(model, resource).parents.length > 0;
  if (isDisposable(resource) || hasParent) return undefined;
  return `${resource.kind === "Singleton" ? "it is a singleton" : "it cannot be deleted"}; name it with --only to probe it all the same`;
}

/** The names of all that probing these resources creates, their parents included. */
export function createdFor(model: ProviderModel, resources: readonly Resource[]): string[] {
  const parents = resources.flatMap((resource) => lifeOf(model, resource).parents.map(({ type }) => type));
  const made = model.resources.filter(
    (one) => resources.includes(one) || (parents.includes(one.name) && !whyNot(model, one)),
  );
  return made.map(({ name }) => name);
}

/** Runs every experiment on one resource, and removes all that it made. */
export async function study(sandbox: Sandbox, resource: Resource, recipes: Recipes, isNamed: boolean): Promise<Study> {
  const subject = newSubject(sandbox, resource);
  const earlier = new Set(sandbox.journal.open().map(({ id }) => id));
  try {
    const skip = resource.iam ? "an access policy has nothing to learn" : sandbox.model.tests[resource.key]?.skip;
    if (skip && !isNamed) throw new Halt(skip, "skipped");
    await raiseFamily(subject, recipes);
    if (isDisposable(resource) || subject.isBelowOwn) {
      if (!isDisposable(resource))
        subject.renew = () => cleanUp(sandbox, earlier).then(() => raiseFamily(subject, recipes));
      await experiment(subject, recipes);
    } else if (isNamed) await experimentInPlace(subject);
    else throw new Halt("it could not be undone; name it with --only to probe it all the same", "skipped");
    return { status: "passed", findings: subject.findings };
  } catch (error) {
    if (!(error instanceof Halt)) throw error;
    if (!recipes.has(resource.name)) recipes.set(resource.name, { findings: [] });
    return { status: error.status, reason: error.message, findings: subject.findings };
  } finally {
    await cleanUp(sandbox, earlier);
  }
}

/** Makes the parents that can be made and taken away again, and takes the others from their lists. */
async function raiseFamily(subject: Subject, recipes: Recipes): Promise<void> {
  const { sandbox, family } = subject;
  family.clear();
  for (const { type } of subject.life.parents) {
    const parent = {
      ...newSubject(sandbox, sandbox.model.resources.find(({ name }) => name === type) as Resource),
      family,
    };
    try {
      await adopt(parent);
      if (!isDisposable(parent.resource) && !parent.isBelowOwn) continue;
      if (!recipes.has(type)) {
        recipes.set(type, { findings: [] });
        if (isDisposable(parent.resource)) await findRecipe(parent);
        remember(parent, recipes);
      }
      const { values } = recipes.get(type) ?? {};
      const { made, sent } = values
        ? await make(parent, new Map([...parent.recipe, ...values]))
        : ({} as Partial<Trial>);
      if (made) family.set(type, { ...made.read?.values, ...made.entry.at, ...sent });
    } catch (error) {
      if (!(error instanceof Halt) || sandbox.requests >= sandbox.limit) throw error;
    }
  }
  await adopt(subject);
}

async function adopt(subject: Subject): Promise<void> {
  await borrowParents(subject);
  subject.isBelowOwn = subject.resource.attributes.some(
    ({ name, is }) => is.has("Parent") && subject.recipe.get(name) instanceof Reference,
  );
}

function remember({ resource, recipe, findings }: Subject, recipes: Recipes): void {
  recipes.set(resource.name, {
    values: new Map([...recipe].filter(([, value]) => !(value instanceof Reference))),
    findings,
  });
}

async function experiment(subject: Subject, recipes: Recipes): Promise<void> {
  const first = await findRecipe(subject);
  remember(subject, recipes);
  const trial = await make(subject, subject.recipe);
  const { made } = trial;
  if (!made) throw new Halt(`a create that had worked was refused the next time: ${trial.reply.error}`);
  if (first.made) noteDefaults(subject, first.made, made);
  await createAgain(subject, made, trial);
  const updates = await examine(subject, made, trial);
  const { renew } = subject;
  const deleted = await discard({ ...subject, renew: undefined }, made);
  if (deleted) await readDeleted(subject, made, deleted);
  await renew?.();

  await settleDoubts(subject, updates);
  await tryCreateOnly(subject);
  await rehearse(subject, updates);
  await tryUpperCase(subject, updates.accepted);
}

/** The experiments that one object is enough for. */
async function examine(subject: Subject, made: Made, trial: Trial): Promise<Updates> {
  noteKey(subject, made, trial);
  const seen = { ...trial, read: made.read };
  const unread = subject.resource.attributes.filter(
    (one) => !one.is.has("Parent") && !one.is.has("URLOnly") && judge(subject, one, seen) === "absent",
  );
  const updates = await tryUpdates(subject, made);
  const isExplained = (name: string) =>
    subject.findings.some(({ attribute, kind }) => attribute === name && kind === "renamed");
  for (const attribute of unread) {
    if (
      !isBlank(trial.sent[attribute.name]) &&
      !isExplained(attribute.name) &&
      !subject.resource.keys.includes(attribute.name)
    )
      noteNeverRead(subject, attribute, seen);
  }
  if (updates.accepted.size === 0 || !made.read) return updates;
  const configured = new Map([...subject.recipe, ...updates.accepted]);
  await tryOrders(subject, made, configured);
  await tryClearing(subject, made, configured, await tryOmitting(subject, made, configured));
  return updates;
}

/** For what cannot be undone: one object alone, and a singleton gets back the values that it was read with. */
async function experimentInPlace(subject: Subject): Promise<void> {
  const { sandbox, resource } = subject;
  const { name } = resource;
  const at = valuesOf(subject, subject.recipe, "");
  const found =
    resource.kind === "Singleton" && resource.read ? (await ask(sandbox, { do: "read", name, at })).values : null;
  const values = pick(
    found,
    fieldsOf(resource).map((one) => one.name),
  );
  try {
    const trial = await make(subject, subject.recipe);
    if (!trial.made) throw new Halt(`its create was refused: ${trial.reply.error}`);
    await examine(subject, trial.made, trial);
  } finally {
    const changed = fieldsOf(resource).map((one) => one.name);
    const nulled = changed.filter((one) => values[one] === undefined && subject.life.update?.has(one));
    if (found)
      await sandbox.driver.ask({
        do: "update",
        name,
        at,
        values,
        changed,
        nulled: nulled.filter((one) => found[one] === null),
      });
  }
}
