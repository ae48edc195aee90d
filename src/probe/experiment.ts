// What an experiment is, and the order in which a resource's experiments run.
import type { Resource } from "../model/provider-model.js";
import type { Decision } from "../shared/decision.js";
import type { Reply } from "./driver.js";
import type { Updates } from "./experiments/updating.js";
import type { ProbedResource, Trial } from "./probed-resource.js";
import type { Made } from "./sandbox.js";

export interface Experiment {
  name: string;
  /** The settings whose decisions it tests, as `explain` names them. */
  tests: readonly string[];
  /** It works on the subject while that lives, or just after its delete, or on fresh objects of its own. */
  on: "living" | "deleted" | "fresh";
  /** The experiments that go first, by name. Apart from that, the order is free. */
  after?: readonly string[];
  /** Sends its requests, and notes what it finds. */
  run(probed: ProbedResource, subject: Subject): Promise<void> | void;
}

/** The object that a resource's experiments share. */
export interface Subject {
  made: Made;
  /** Its create, and the read that followed. */
  trial: Trial & { read?: Reply };
  /** An earlier object with the same values. It is absent if the probe can make only one. */
  first?: Made;
  updates: Updates;
  /** The answer to its delete. */
  deleted?: Reply;
}

export interface ExperimentResult extends Pick<Experiment, "name" | "tests"> {
  requests: number;
  /** `corrected`: a finding has a setting. `confirmed`: its findings need none. `unfinished`: it ended the probe. */
  verdict: "corrected" | "confirmed" | "nothing found" | "unfinished";
}

export function startSubject(made: Made, trial: Trial = { reply: made.created, sent: {} }): Subject {
  return { made, trial: { ...trial, read: made.read }, updates: { accepted: new Map(), doubts: new Map() } };
}

export async function runExperiments(
  probed: ProbedResource,
  subject: Subject,
  experiments: readonly Experiment[],
  on: Experiment["on"],
): Promise<void> {
  for (const experiment of leastSureFirst(
    probed.resource,
    experiments.filter((one) => one.on === on),
  ))
    await track(probed, experiment, () => experiment.run(probed, subject));
}

/** Does an experiment's work, and records its requests and its verdict. */
export async function track<T>(
  { sandbox, findings, experiments }: ProbedResource,
  { name, tests }: Pick<Experiment, "name" | "tests">,
  work: () => Promise<T> | T,
): Promise<T> {
  const start = sandbox.requests;
  const result: ExperimentResult = { name, tests, requests: 0, verdict: "unfinished" };
  const earlier = new Set(findings);
  const found = () => findings.filter((one) => !earlier.has(one));
  try {
    const outcome = await work();
    result.verdict = found().some(({ change }) => change)
      ? "corrected"
      : found().length > 0
        ? "confirmed"
        : "nothing found";
    return outcome;
  } finally {
    for (const finding of found()) finding.experiment = name;
    experiments.push({ ...result, requests: sandbox.requests - start });
  }
}

/** So that a probe which reaches its limit of requests has spent them on the weakest guesses. */
export function leastSureFirst(
  { decisions }: Pick<Resource, "decisions">,
  experiments: readonly Experiment[],
): Experiment[] {
  const doubtIn = ({ tests }: Experiment) =>
    Math.max(0, ...decisions.filter(({ setting }) => tests.includes(setting)).map(doubtOf));
  const ordered = new Set<Experiment>();
  const add = (experiment: Experiment): void => {
    for (const earlier of experiments.filter(({ name }) => experiment.after?.includes(name))) add(earlier);
    ordered.add(experiment);
  };
  for (const experiment of experiments.toSorted((a, b) => doubtIn(b) - doubtIn(a))) add(experiment);
  return [...ordered];
}

function doubtOf({ by, inferred }: Decision): number {
  if (by === "assumed") return 3;
  return by === "rule" || by === "release" ? { guess: 2, likely: 1, stated: 0 }[inferred?.confidence ?? "likely"] : 0;
}
