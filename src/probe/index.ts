import { isBelowOwn, whatItBorrows } from "../examples/borrowing.js";
import { Reference } from "../examples/expressions.js";
import { testLifecycleOf } from "../examples/index.js";
import type { ProviderModel, Resource } from "../model/provider-model.js";
import { avoidHeld } from "./avoiding.js";
import { confirmImmutable, tryCreateOnly, tryGeneratedTest, tryUpperCase } from "./experiments/confirming.js";
import { createAgain, findRecipe, noteKey, openFields } from "./experiments/creating.js";
import { tryClearing, tryOmitting, tryOmittingHidden } from "./experiments/omitting.js";
import { judge, noteDefaults, noteNeverRead, readDeleted } from "./experiments/reading.js";
import { tryOrders, tryUpdates, type Updates } from "./experiments/updating.js";
import { borrow } from "./in-place.js";
import {
  borrowParents,
  discard,
  type Finding,
  make,
  type ProbedResource,
  startProbing,
  type Trial,
} from "./probed-resource.js";
import { cleanUp } from "./removing.js";
import { Halt, type Made, type Sandbox } from "./sandbox.js";
import { isBlank, type Recipe } from "./values.js";

export interface ProbeOutcome {
  status: "passed" | "failed" | "skipped";
  reason?: string;
  findings: Finding[];
}

/** What is known of how to make each resource, by name: the values to lay over the test's, or why there are none. */
export type Recipes = Map<string, { values?: Recipe; findings: Finding[] }>;

export function parentsFirst(model: ProviderModel, resources: readonly Resource[]): Resource[] {
  const depths = new Map(resources.map((one) => [one, testLifecycleOf(model, one).parents.length]));
  return resources.toSorted((a, b) => (depths.get(a) ?? 0) - (depths.get(b) ?? 0));
}

/** Whether its objects can be made and taken away again without a parent of the probe's own. */
function isDisposable({ kind, delete: remove }: Resource): boolean {
  return remove !== undefined && kind !== "Singleton";
}

/** Why a resource is not probed unless it is named, as far as that is known before any request. */
export function whyNot(model: ProviderModel, resource: Resource): string | undefined {
  return obstacleTo(resource, testLifecycleOf(model, resource).subject.values);
}

function obstacleTo(resource: Resource, recipe: Recipe): string | undefined {
  const isMade = (name: string) => recipe.get(name) instanceof Reference;
  const stays = !isDisposable(resource) && !isBelowOwn(resource, isMade);
  const reason = whatItBorrows(resource, isMade) ?? (stays && "it cannot be deleted");
  return reason ? `${reason}; name it with --only to probe it all the same` : undefined;
}

/** The names of all that probing these resources creates, their parents included. */
export function createdFor(model: ProviderModel, resources: readonly Resource[]): string[] {
  const parents = resources.flatMap((resource) => testLifecycleOf(model, resource).parents.map(({ type }) => type));
  const made = model.resources.filter(
    (one) => !one.whyNoCreate && (resources.includes(one) || (parents.includes(one.name) && !whyNot(model, one))),
  );
  return made.map(({ name }) => name);
}

/** Runs every experiment on one resource, and removes all that it made. */
export async function probeResource(sandbox: Sandbox, resource: Resource, recipes: Recipes): Promise<ProbeOutcome> {
  const isNamed = sandbox.named.includes(resource.name);
  const probed = startProbing(sandbox, resource);
  const earlier = new Set(sandbox.journal.open().map(({ id }) => id));
  try {
    const skip = resource.iam
      ? "an access policy has nothing to learn"
      : resource.ownsLinks
        ? "a set of links has nothing to learn beyond its link"
        : sandbox.model.tests[resource.key]?.skip;
    if (resource.whyNoCreate) throw new Halt("it can only be imported", "skipped");
    if (skip && !isNamed) throw new Halt(skip, "skipped");
    await createParents(probed, recipes);
    const obstacle = obstacleTo(resource, probed.recipe);
    if (obstacle && !isNamed) throw new Halt(obstacle, "skipped");
    if (isDisposable(resource) || probed.isBelowOwn) {
      if (!isDisposable(resource))
        probed.renew = () => cleanUp(sandbox, earlier).then(() => createParents(probed, recipes));
      await experiment(probed, recipes);
    } else await experimentInPlace(probed);
    return { status: "passed", findings: probed.findings };
  } catch (error) {
    if (!(error instanceof Halt)) throw error;
    if (!recipes.has(resource.name)) recipes.set(resource.name, { findings: [] });
    return { status: error.status, reason: error.message, findings: probed.findings };
  } finally {
    await cleanUp(sandbox, earlier);
  }
}

/** Makes the parents that can be made and taken away again, and takes the others from their lists. */
async function createParents(probed: ProbedResource, recipes: Recipes): Promise<void> {
  const { sandbox, family } = probed;
  family.clear();
  for (const { type } of probed.lifecycle.parents) {
    const parent = {
      ...startProbing(sandbox, sandbox.model.resources.find(({ name }) => name === type) as Resource),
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
  await adopt(probed);
}

async function adopt(probed: ProbedResource): Promise<void> {
  await borrowParents(probed);
  probed.isBelowOwn = isBelowOwn(probed.resource, (name) => probed.recipe.get(name) instanceof Reference);
}

function remember({ resource, recipe, findings }: ProbedResource, recipes: Recipes): void {
  recipes.set(resource.name, {
    values: new Map([...recipe].filter(([, value]) => !(value instanceof Reference))),
    findings,
  });
}

async function experiment(probed: ProbedResource, recipes: Recipes): Promise<void> {
  const first = await findRecipe(probed);
  remember(probed, recipes);
  const trial = await make(probed, probed.recipe);
  const { made } = trial;
  if (!made) throw new Halt(`a create that had worked was refused the next time: ${trial.reply.error}`);
  if (first.made) noteDefaults(probed, first.made, made);
  await createAgain(probed, made, trial);
  const updates = await examine(probed, made, trial);
  const { renew } = probed;
  const deleted = await discard({ ...probed, renew: undefined }, made);
  if (deleted) await readDeleted(probed, made, deleted);
  await renew?.();

  await confirmImmutable(probed, updates);
  await tryCreateOnly(probed);
  await tryGeneratedTest(probed, updates);
  await tryUpperCase(probed, updates.accepted);
}

/** The experiments that one object is enough for. */
async function examine(
  probed: ProbedResource,
  made: Made,
  trial: Trial = { reply: made.created, sent: {} },
): Promise<Updates> {
  noteKey(probed, made, trial);
  const seen = { ...trial, read: made.read };
  const unread = probed.resource.attributes.filter(
    (one) => !one.is.has("Parent") && !one.is.has("URLOnly") && judge(probed, one, seen) === "absent",
  );
  const updates = await tryUpdates(probed, made);
  const isExplained = (name: string) =>
    probed.findings.some(({ attribute, kind }) => attribute === name && kind === "renamed");
  for (const attribute of unread) {
    if (
      !isBlank(trial.sent[attribute.name]) &&
      !isExplained(attribute.name) &&
      !probed.resource.keys.includes(attribute.name)
    )
      noteNeverRead(probed, attribute, seen);
  }
  const configured = new Map([...probed.recipe, ...updates.accepted]);
  await tryOmittingHidden(probed, made, configured, updates);
  if (updates.accepted.size === 0 || !made.read) return updates;
  await tryOrders(probed, made, configured);
  await tryClearing(probed, made, configured, await tryOmitting(probed, made, configured));
  return updates;
}

/** For what cannot be made and deleted at will: one object alone. The clean-up gives a singleton its values back. */
async function experimentInPlace(probed: ProbedResource): Promise<void> {
  const { sandbox, resource } = probed;
  if (resource.kind !== "Singleton") {
    await avoidHeld(probed, openFields(probed));
    const trial = await make(probed, probed.recipe);
    if (!trial.made) throw new Halt(`its create was refused: ${trial.reply.error}`);
    return void (await examine(probed, trial.made, trial));
  }
  const { made, trial, hidden } = await borrow(probed);
  await examine(probed, made, trial);
  if (hidden.length > 0 && probed.findings.some(({ change }) => change?.update?.sends === "overwrite"))
    sandbox.doubts.push(
      `${resource.name}: its update clears what is omitted, and may have dropped ${hidden.join(", ")}`,
    );
}
