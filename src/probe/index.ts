import type { Resource } from "../model/provider-model.js";
import { avoidHeld } from "./avoiding.js";
import { type Experiment, runExperiments, type Subject, startSubject, track } from "./experiment.js";
import { findRecipe } from "./experiments/creating.js";
import { CREATE, EXPERIMENTS } from "./experiments/index.js";
import { concludeUpdates } from "./experiments/rehearsing.js";
import { deleteSubject } from "./experiments/updating.js";
import type { ExperimentResult } from "./finding.js";
import { borrow } from "./in-place.js";
import { createParents, isRepeatable, obstacleTo, remember } from "./parents.js";
import { type Finding, make, openFields, type ProbedResource, startProbing } from "./probed-resource.js";
import { cleanUp } from "./removing.js";
import { Halt, type Sandbox } from "./sandbox.js";

export interface ProbeOutcome {
  status: "passed" | "failed" | "skipped";
  reason?: string;
  findings: Finding[];
  /** In the order that they ran. */
  experiments: ExperimentResult[];
}

/** Runs the experiments on one resource, and removes all that it made. */
export async function probeResource(
  sandbox: Sandbox,
  resource: Resource,
  chosen = EXPERIMENTS,
  isRecipeKnown = false,
): Promise<ProbeOutcome> {
  const isNamed = sandbox.named.includes(resource.name);
  const probed = startProbing(sandbox, resource);
  const { findings, experiments } = probed;
  const earlier = new Set(sandbox.journal.open().map(({ id }) => id));
  sandbox.limit = sandbox.requests + sandbox.maxRequests;
  try {
    const skip = resource.iam
      ? "an access policy has nothing to learn"
      : resource.ownsLinks
        ? "a set of links has nothing to learn beyond its link"
        : sandbox.model.tests[resource.key]?.skip;
    if (resource.whyNoCreate) throw new Halt("it can only be imported", "skipped");
    if (skip && !isNamed) throw new Halt(skip, "skipped");
    await createParents(probed);
    const obstacle = obstacleTo(resource, probed.recipe);
    if (obstacle && !isNamed) throw new Halt(obstacle, "skipped");
    if (isRepeatable(probed)) await experiment(probed, chosen, isRecipeKnown);
    else await experimentInPlace(probed, chosen);
    return { status: "passed", findings, experiments };
  } catch (error) {
    if (!(error instanceof Halt)) throw error;
    return { status: error.status, reason: error.message, findings, experiments };
  } finally {
    await cleanUp(sandbox, earlier);
  }
}

async function experiment(
  probed: ProbedResource,
  chosen: readonly Experiment[],
  isRecipeKnown: boolean,
): Promise<void> {
  const subject = await track(probed, CREATE, async (): Promise<Subject> => {
    const first = isRecipeKnown ? undefined : await findRecipe(probed);
    if (first) remember(probed);
    const trial = await make(probed, probed.recipe);
    if (!trial.made) throw new Halt(`a create that had worked was refused the next time: ${trial.reply.error}`);
    return { ...startSubject(trial.made, trial), first: first?.made };
  });
  await runExperiments(probed, subject, chosen, "living");
  subject.deleted = await deleteSubject({ ...probed, renew: undefined }, subject);
  await runExperiments(probed, subject, chosen, "deleted");
  await probed.renew?.();
  await runExperiments(probed, subject, chosen, "fresh");
  await runExperiments(probed, subject, chosen, "last");
  concludeUpdates(probed, subject);
}

/** For what cannot be made and deleted at will: one object alone. The clean-up gives a singleton its values back. */
async function experimentInPlace(probed: ProbedResource, chosen: readonly Experiment[]): Promise<void> {
  const { sandbox, resource } = probed;
  if (resource.kind !== "Singleton") {
    await avoidHeld(probed, openFields(probed));
    const trial = await make(probed, probed.recipe);
    if (!trial.made) throw new Halt(`its create was refused: ${trial.reply.error}`);
    const subject = startSubject(trial.made, trial);
    await runExperiments(probed, subject, chosen, "living");
    await runExperiments(probed, subject, chosen, "last");
    return concludeUpdates(probed, subject);
  }
  const { made, trial, hidden } = await borrow(probed);
  const subject = startSubject(made, trial);
  await runExperiments(probed, subject, chosen, "living");
  if (hidden.length > 0 && probed.findings.some(({ change }) => change?.update?.sends === "overwrite"))
    sandbox.doubts.push(
      `${resource.name}: its update clears what is omitted, and may have dropped ${hidden.join(", ")}`,
    );
  concludeUpdates(probed, subject);
}
