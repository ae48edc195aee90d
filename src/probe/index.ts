import { isBelowOwn, whatItBorrows } from "../examples/borrowing.js";
import { Reference } from "../examples/expressions.js";
import { lifeOf } from "../examples/index.js";
import type { ProviderModel, Resource } from "../model/provider-model.js";
import { avoidHeld } from "./avoiding.js";
import { rehearse, settleDoubts, tryCreateOnly, tryUpperCase } from "./experiments/confirming.js";
import { createAgain, findRecipe, noteKey, openFields } from "./experiments/creating.js";
import { tryClearing, tryOmitting, tryOmittingHidden } from "./experiments/omitting.js";
import { judge, noteDefaults, noteNeverRead, readDeleted } from "./experiments/reading.js";
import { tryOrders, tryUpdates, type Updates } from "./experiments/updating.js";
import { borrow } from "./in-place.js";
import { borrowParents, discard, type Finding, make, newSubject, type Subject, type Trial } from "./probed-resource.js";
import { cleanUp } from "./removing.js";
import { Halt, type Made, type Sandbox } from "./sandbox.js";
import { isBlank, type Recipe } from "./values.js";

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
  return obstacleTo(resource, lifeOf(model, resource).subject.values);
}

function obstacleTo(resource: Resource, recipe: Recipe): string | undefined {
  const isMade = (name: string) => recipe.get(name) instanceof Reference;
  const stays = !isDisposable(resource) && !isBelowOwn(resource, isMade);
  const reason = whatItBorrows(resource, isMade) ?? (stays && "it cannot be deleted");
  return reason ? `${reason}; name it with --only to probe it all the same` : undefined;
}

/** The names of all that probing these resources creates, their parents included. */
export function createdFor(model: ProviderModel, resources: readonly Resource[]): string[] {
  const parents = resources.flatMap((resource) => lifeOf(model, resource).parents.map(({ type }) => type));
  const made = model.resources.filter(
    (one) => !one.whyNoCreate && (resources.includes(one) || (parents.includes(one.name) && !whyNot(model, one))),
  );
  return made.map(({ name }) => name);
}

/** Runs every experiment on one resource, and removes all that it made. */
export async function study(sandbox: Sandbox, resource: Resource, recipes: Recipes): Promise<Study> {
  const isNamed = sandbox.named.includes(resource.name);
  const subject = newSubject(sandbox, resource);
  const earlier = new Set(sandbox.journal.open().map(({ id }) => id));
  try {
    const skip = resource.iam ? "an access policy has nothing to learn" : sandbox.model.tests[resource.key]?.skip;
    if (resource.whyNoCreate) throw new Halt("it can only be imported", "skipped");
    if (skip && !isNamed) throw new Halt(skip, "skipped");
    await raiseFamily(subject, recipes);
    const obstacle = obstacleTo(resource, subject.recipe);
    if (obstacle && !isNamed) throw new Halt(obstacle, "skipped");
    if (isDisposable(resource) || subject.isBelowOwn) {
      if (!isDisposable(resource))
        subject.renew = () => cleanUp(sandbox, earlier).then(() => raiseFamily(subject, recipes));
      await experiment(subject, recipes);
    } else await experimentInPlace(subject);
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
      if (parent.resource.whyNoCreate || obstacleTo(parent.resource, parent.recipe)) continue;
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
  subject.isBelowOwn = isBelowOwn(subject.resource, (name) => subject.recipe.get(name) instanceof Reference);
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
async function examine(
  subject: Subject,
  made: Made,
  trial: Trial = { reply: made.created, sent: {} },
): Promise<Updates> {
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
  const configured = new Map([...subject.recipe, ...updates.accepted]);
  await tryOmittingHidden(subject, made, configured, updates);
  if (updates.accepted.size === 0 || !made.read) return updates;
  await tryOrders(subject, made, configured);
  await tryClearing(subject, made, configured, await tryOmitting(subject, made, configured));
  return updates;
}

/** For what cannot be made and deleted at will: one object alone. The clean-up gives a singleton its values back. */
async function experimentInPlace(subject: Subject): Promise<void> {
  const { sandbox, resource } = subject;
  if (resource.kind !== "Singleton") {
    await avoidHeld(subject, openFields(subject));
    const trial = await make(subject, subject.recipe);
    if (!trial.made) throw new Halt(`its create was refused: ${trial.reply.error}`);
    return void (await examine(subject, trial.made, trial));
  }
  const { made, trial, hidden } = await borrow(subject);
  await examine(subject, made, trial);
  if (hidden.length > 0 && subject.findings.some(({ change }) => change?.update?.sends === "overwrite"))
    sandbox.doubts.push(
      `${resource.name}: its update clears what is omitted, and may have dropped ${hidden.join(", ")}`,
    );
}
