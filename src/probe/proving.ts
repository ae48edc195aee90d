// A finding holds only if the provider's own requests were made with it, so the provider is built again with it.
import type { Resource } from "../model/provider-model.js";
import type { Setting } from "../shared/question.js";
import { blocksExperiments, type Experiment } from "./experiment.js";
import { EXPERIMENTS } from "./experiments/index.js";
import { changeable, namesOf, shown, shows, update } from "./experiments/updating.js";
import { type ProbeOutcome, probeResource } from "./index.js";
import { observedSettings } from "./observed.js";
import { type Finding, line } from "./probed-resource.js";
import { ask, type Sandbox } from "./sandbox.js";
import { withFields } from "./values.js";

/** A key and an envelope may each take one. */
const MOST_REBUILDS = 3;

const resourceOf = ({ model }: Sandbox, key: string) => model.resources.find((one) => one.key === key);

/** Puts a provider with further settings in the place of the sandbox's. It gives the reason if none can be made. */
async function rebuild(sandbox: Sandbox, settings: readonly Setting[]): Promise<string | undefined> {
  const builtWith = [...sandbox.builtWith, ...settings];
  const model = sandbox.modelWith(builtWith);
  if (typeof model === "string") return model;
  await sandbox.driver.rebuild(model);
  Object.assign(sandbox, { model, builtWith, snapshots: new Map() });
  return undefined;
}

function withdraw(finding: Finding, why: string): Finding {
  return { ...finding, text: `not saved: ${finding.text}, but ${why}`, change: undefined };
}

/** Probes a resource, and starts over with a new provider whenever a finding changes how the object is reached or sent. */
export async function probeUntilSettled(
  sandbox: Sandbox,
  { key, name }: Resource,
  chosen = EXPERIMENTS,
): Promise<ProbeOutcome> {
  const run = () => probeResource(sandbox, resourceOf(sandbox, key) as Resource, chosen);
  let outcome = await run();
  const [proven, experiments] = [[] as Finding[], [...outcome.experiments]];
  const merged = (findings = outcome.findings) => ({ ...outcome, findings: [...proven, ...findings], experiments });
  const failed = (pending: Finding[], why: string): ProbeOutcome => ({
    ...merged(pending.map((one) => withdraw(one, why))),
    status: "failed",
    reason: `${pending[0]?.text}, but ${why}`,
  });
  for (let round = 0; ; round++) {
    const pending = outcome.findings.filter(blocksExperiments);
    if (pending.length === 0) return merged();
    const earlier = { model: sandbox.model, builtWith: sandbox.builtWith };
    const fault = round < MOST_REBUILDS ? await rebuild(sandbox, observedSettings(key, pending)) : "it is one too many";
    if (fault) return failed(pending, `the provider cannot be built with that: ${fault}`);
    sandbox.keyPlaces.delete(name);
    sandbox.recipes.delete(name);
    outcome = await run();
    experiments.push(...outcome.experiments);
    const holds = ({ experiment, text }: Finding) =>
      outcome.experiments.some(({ name: own, verdict }) => own === experiment && verdict !== "unfinished") &&
      !outcome.findings.some((again) => again.text === text && blocksExperiments(again));
    if (!pending.every(holds)) {
      await sandbox.driver.rebuild(earlier.model);
      Object.assign(sandbox, earlier);
      return failed(
        pending,
        `a provider that is built with that fails: ${outcome.reason ?? "it makes the same requests"}`,
      );
    }
    proven.push(...pending);
    // What the new provider does as a matter of course is no finding of its own.
    outcome.findings = outcome.findings.filter((one) => one.change || !pending.some(({ kind }) => kind === one.kind));
  }
}

/** Whether a finding changes a request or the reading of an answer, which the experiment only mimicked. */
function isUntried({ attributes }: Resource, { change, attribute }: Finding): boolean {
  const readAs = attributes.find(({ name }) => name === attribute)?.readAs?.join(".");
  return (
    change?.update !== undefined ||
    change?.gone !== undefined ||
    Object.values(change?.fields ?? {}).some(
      (one) => one.cleared_if_omitted || one.never_read === false || (one.read_as ?? readAs) !== readAs,
    )
  );
}

/** Builds the provider with all that will be saved, and takes each resource that has untried findings through its life. */
export async function proveFindings(
  sandbox: Sandbox,
  outcomes: Map<Resource, ProbeOutcome>,
  saved: () => Setting[],
): Promise<void> {
  const open = [...outcomes].filter(([resource, { findings }]) => findings.some((one) => isUntried(resource, one)));
  if (open.length === 0) return;
  const stopped = () => (sandbox.signal?.aborted ? "the probe was stopped" : undefined);
  const fault = stopped() ?? (await rebuild(sandbox, saved()));
  for (const [resource, outcome] of open) {
    const untried = outcome.findings.filter((one) => isUntried(resource, one));
    const faults = new Map<Finding, string | undefined>();
    if (untried.some(({ change }) => change?.update?.sends === "overwrite")) sandbox.overwriting.add(resource.key);
    const trial =
      (fault ?? stopped())
        ? undefined
        : await probeResource(
            sandbox,
            resourceOf(sandbox, resource.key) as Resource,
            trialsOf(untried, faults),
            true,
          ).catch((error) => {
            if (!stopped()) throw error;
            return undefined;
          });
    outcome.experiments.push(...(trial?.experiments ?? []));
    // The finding itself may be what keeps the probe off somebody else's singleton.
    if (trial?.status === "skipped" && !stopped()) continue;
    for (const finding of untried) {
      const why = faults.has(finding)
        ? faults.get(finding)
        : (fault ?? trial?.reason ?? stopped() ?? "it was not reached");
      if (why === undefined) continue;
      const withdrawn = withdraw(finding, `the provider did not get through with that: ${why}`);
      outcome.findings = outcome.findings.map((one) => (one === finding ? withdrawn : one));
      if (outcome.status === "passed" && !stopped())
        Object.assign(outcome, { status: "failed", reason: withdrawn.text });
    }
  }
}

/** They give each finding an entry in `faults`, which is empty if it holds. */
function trialsOf(findings: readonly Finding[], faults: Map<Finding, string | undefined>): Experiment[] {
  const [ofDelete, ofUpdate] = [true, false].map((isGone) =>
    findings.filter(({ change }) => Boolean(change?.gone) === isGone),
  ) as [Finding[], Finding[]];
  const updating: Experiment = {
    name: "update with the findings",
    tests: ["update.sends", "read_as", "never_read", "cleared_if_omitted"],
    on: "living",
    async run(probed, { made, trial }) {
      const planned = probed.lifecycle.update;
      const fields = changeable(probed).filter(({ name }) => planned?.has(name));
      const values = withFields(probed.recipe, fields, ({ name }) => planned?.get(name));
      const seen = fields.length > 0 ? await update(probed, made, values, namesOf(fields)) : trial;
      for (const finding of ofUpdate) {
        const attribute = probed.resource.attributes.find(({ name }) => name === finding.attribute);
        const isMissing = attribute && finding.kind !== "omitted" && !shows(seen, attribute);
        faults.set(finding, seen.reply.error ?? (isMissing ? `a read lacks ${attribute.name}` : undefined));
        finding.evidence.push(
          ...shown(probed, seen, isMissing === false && finding.attribute ? [finding.attribute] : []).map(withIt),
        );
      }
    },
  };
  const deleting: Experiment = {
    name: "delete with the findings",
    tests: ["gone"],
    on: "deleted",
    async run(probed, { made }) {
      const read = await ask(probed.sandbox, { do: "read", name: probed.resource.name, at: made.entry.at });
      for (const finding of ofDelete) {
        faults.set(finding, read.gone ? undefined : "it does not take the deleted object for gone");
        finding.evidence.push(withIt(line(probed, read)));
      }
    },
  };
  return [...(ofUpdate.length > 0 ? [updating] : []), ...(ofDelete.length > 0 ? [deleting] : [])];
}

const withIt = (evidence: string) => `with the setting, ${evidence}`;
