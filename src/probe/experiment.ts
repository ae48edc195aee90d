// What an experiment is, and the order in which a resource's experiments run.
import type { Attribute, Resource } from "../model/provider-model.js";
import type { Decision } from "../shared/decision.js";
import type { Reply } from "./driver.js";
import type { Observation } from "./experiments/reading.js";
import type { ExperimentResult } from "./finding.js";
import { settingsIn } from "./observed.js";
import type { Finding, ProbedResource, Trial } from "./probed-resource.js";
import type { Made } from "./sandbox.js";
import type { Recipe } from "./values.js";

export interface Experiment {
  name: string;
  /** The settings whose decisions it tests, as `explain` names them. */
  tests: readonly string[];
  /**
   * It works on the subject while that lives, or just after its delete, or on fresh objects of its own. One that comes
   * `last` takes a fresh object too, or the subject if the probe can make no other.
   */
  on: "living" | "deleted" | "fresh" | "last";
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

/** What the updates have shown. */
export interface Updates {
  accepted: Recipe;
  /** The fields that took no new value, each with the first one that was tried. */
  doubts: Map<Attribute, Doubt>;
  /** The updates that the server took, each with the fields that it changed. */
  taken: { fields: Attribute[]; seen: Observation }[];
  /** The refusal of an update that changes nothing, if no rewording got past it. */
  refusal?: Reply;
}

export interface Doubt {
  value: unknown;
  seen: Observation;
  /** What the value did to the rest of the object, in words that can follow the field's name. */
  harm?: string;
}

export function startSubject(made: Made, trial: Trial = { reply: made.created, sent: {} }): Subject {
  return { made, trial: { ...trial, read: made.read }, updates: { accepted: new Map(), doubts: new Map(), taken: [] } };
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
    if (!probed.findings.some(blocksExperiments))
      await track(probed, experiment, () => experiment.run(probed, subject));
}

/** Whether a finding changes how the object is reached or sent, so that nothing more can be learned without it. */
export function blocksExperiments({ change = {} }: Finding): boolean {
  return settingsIn(change).some(
    ({ path }) =>
      ["key", "read"].includes(path[0] ?? "") ||
      (["wrap", "unwrap", "only_if_configured"].includes(path.at(-1) ?? "") && path[0] !== "tests"),
  );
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
