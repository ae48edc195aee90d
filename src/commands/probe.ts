import { isDeepStrictEqual } from "node:util";
import type { ConfigFile } from "../config/parse-config.js";
import { isMapping } from "../config/schema-shape.js";
import { applySettings } from "../decide/index.js";
import type { Resource } from "../model/provider-model.js";
import { type Driver, startDriver } from "../probe/driver.js";
import type { ProbeOutcome } from "../probe/index.js";
import { openJournal } from "../probe/journal.js";
import { asWritten, needlessAmong, observedSettings, settingsIn } from "../probe/observed.js";
import { createdFor, parentsFirst, whyNot } from "../probe/parents.js";
import type { Finding } from "../probe/probed-resource.js";
import { probeUntilSettled, proveFindings } from "../probe/proving.js";
import { cleanUp, leftBehind } from "../probe/removing.js";
import { openSandbox } from "../probe/sandbox.js";
import type { ProbeResult, Probing, Standing } from "../report/probing.js";
import type { Sighting } from "../shared/decision.js";
import { ExitCode, InputError, TfsmithError } from "../shared/errors.js";
import type { Setting } from "../shared/question.js";
import { FINDINGS_FILE, findingsText, readFindings } from "../write/findings.js";
import { planFile, writeProject } from "../write/index.js";
import { configOf, type Draft, draftModel, saveDraft } from "./draft.js";
import { openProject } from "./generate.js";
import type { Progress, SpecOptions, ToolOptions } from "./options.js";
import { modelOrFault, observedModel, withoutContradicted } from "./probe-models.js";
import { checkOverlayFile, writeOverlay } from "./probe-overlay.js";
import { requireGenerated } from "./project.js";
import { requireTools } from "./tools.js";
import { selectNames } from "./verify.js";

export interface ProbeOptions extends ToolOptions, Pick<SpecOptions, "allowExternalRefs"> {
  /** The base URL of a sandbox. Credentials come from the provider's environment variables. */
  endpoint: string;
  /** The project's folder. By default, the current one. */
  dir?: string;
  /** Globs of the resources to probe. What cannot be undone has to be named in full. */
  only?: string[];
  /** Saves what is new under `observed` in `tfsmith.yaml`. */
  write?: boolean;
  /** A file to write what was learned about the spec to, as an OpenAPI Overlay. */
  writeOverlay?: string;
  /** Is told the resources that will be created, before any request. */
  confirm(resources: string[]): boolean | Promise<boolean>;
  /** Requests a second. The default is 10. */
  rate?: number;
  /** For each resource, cleaning up aside. The default is 1,500. */
  maxRequests?: number;
  /** Stops the experiments. What they made is still removed. */
  signal?: AbortSignal;
  onResult?(result: Pick<ProbeResult, "name" | "status">, done: number, total: number): void;
}

/** Learns how the real API behaves, from throwaway objects. */
export async function probe(options: ProbeOptions): Promise<Probing> {
  const { endpoint, only = [], progress, signal } = options;
  const url = URL.canParse(endpoint) ? new URL(endpoint) : undefined;
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password || url.search) {
    throw new InputError("--endpoint must be an http or https URL, with no credentials or query in it.");
  }
  const { dir, lock } = requireGenerated(options.dir);
  const draft = await openProject(dir, { progress, allowExternalRefs: options.allowExternalRefs });
  const file = configOf(dir, draft.text);
  if (options.writeOverlay) checkOverlayFile(options.writeOverlay, dir, file.config.overlays);
  const model = observedModel(draft);
  // A damaged file is better reported now than after the experiments.
  if (options.write) readFindings(dir);
  const names = selectNames(
    model.resources.map(({ name }) => name),
    only,
  );
  const resources = parentsFirst(
    model,
    model.resources.filter(({ name }) => names.includes(name)),
  );
  const obstacle = (resource: Resource) => (only.includes(resource.name) ? undefined : whyNot(model, resource));
  await requireTools(options);
  if (
    !(await options.confirm(
      createdFor(
        model,
        resources.filter((one) => !obstacle(one)),
      ),
    ))
  ) {
    throw new TfsmithError("Nothing was sent.", ExitCode.failed);
  }

  const journal = openJournal(dir, endpoint);
  const prefix = model.name.toUpperCase();
  const env = {
    [`${prefix}_ENDPOINT`]: endpoint,
    [`${prefix}_REQUESTS_PER_SECOND`]: String(options.rate ?? 10),
    [`${prefix}_MAX_RETRIES`]: "3",
  };
  let driver: Driver | undefined;
  try {
    progress?.step("Building the provider's runtime (a first build takes a few minutes)");
    driver = await startDriver(dir, model, lock, env);
    const overwriting = new Set(
      Object.entries(file.config.observed ?? {}).flatMap(([key, { update }]) =>
        update?.sends === "overwrite" ? key : [],
      ),
    );
    const sandbox = await openSandbox({
      model,
      modelWith: (settings) => modelOrFault(() => observedModel(draft, settings)),
      driver,
      journal,
      signal,
      overwriting,
      named: only,
      maxRequests: options.maxRequests ?? 1500,
    });
    if (journal.open().length > 0) progress?.step("Undoing what an earlier probe left");
    await cleanUp(sandbox);

    const leftovers = async () => (await sandbox.driver.ask({ do: "redact", texts: leftBehind(sandbox) })).texts ?? [];
    const withLeftovers = async (error: unknown): Promise<never> => {
      // If it is the driver that has failed, only the resources are named, since a key may be a secret.
      const left = await leftovers().catch(() => leftBehind(sandbox).map((one) => one.replace(/[ :].*/s, "")));
      const lines = [(error as Error).message, ...left.map((one) => `Left behind: ${one}`)];
      throw new TfsmithError(lines.join("\n"), ExitCode.failed);
    };
    const studies = new Map<Resource, ProbeOutcome>();
    const { recipes } = sandbox;
    for (const resource of resources) {
      const reason = obstacle(resource) ?? (signal?.aborted ? "the probe was stopped" : undefined);
      const stopped = async (error: unknown): Promise<ProbeOutcome> => {
        if (signal?.aborted && error === signal.reason)
          return { status: "skipped", reason: "the probe was stopped", findings: [], experiments: [] };
        return withLeftovers(error);
      };
      const outcome: ProbeOutcome = reason
        ? { status: "skipped", reason, findings: [], experiments: [] }
        : await probeUntilSettled(sandbox, resource).catch(stopped);
      studies.set(resource, outcome);
      if (!signal?.aborted)
        options.onResult?.({ name: resource.name, status: outcome.status }, studies.size, resources.length);
    }
    for (const parent of model.resources.filter((one) => !studies.has(one) && recipes.has(one.name))) {
      studies.set(parent, { status: "passed", findings: recipes.get(parent.name)?.findings ?? [], experiments: [] });
    }
    const found = () =>
      usableOf(
        draft,
        [...studies].flatMap(([{ key }, { findings }]) => observedSettings(key, findings)),
      );
    await proveFindings(sandbox, studies, found).catch(withLeftovers);

    const all = found();
    const final = modelOrFault(() => observedModel(draft, all));
    const needless = typeof final === "string" ? [] : needlessAmong(all, final, file.config.tests ?? {});
    const changes: Setting[] = [];
    const results: ProbeResult[] = [];
    const sightings = new Map<string, Sighting[]>();
    for (const [resource, outcome] of studies) {
      const safe = await withoutSecrets(driver, outcome);
      const findings = safe.findings.map((finding) => ({
        ...finding,
        standing: weigh(file, resource.key, finding, needless, changes),
      }));
      if (names.includes(resource.name)) results.push({ name: resource.name, ...safe, findings });
      if (findings.length > 0) sightings.set(resource.key, findings.map(sightingOf));
    }
    const usable = usableOf(draft, changes, progress);
    const written = Boolean(options.write) && usable.length > 0;
    if (written) {
      record(draft, usable);
      await saveDraft(draft);
    }
    if (options.write && sightings.size > 0) {
      const changed = () => planFile(dir, FINDINGS_FILE, findingsText(readFindings(dir), sightings));
      await writeProject(dir, () => ({ changes: changed(), conflicts: [] }));
    }
    const overlay = options.writeOverlay;
    if (overlay)
      progress?.note(
        writeOverlay(overlay, draft, model, results)
          ? `Wrote ${overlay}.`
          : `The spec needs no correction, so ${overlay} was not written.`,
      );
    return {
      results,
      changes: usable.map(asWritten),
      written,
      leftBehind: await leftovers(),
      requests: sandbox.requests,
      interrupted: Boolean(signal?.aborted),
    };
  } finally {
    await driver?.stop();
    journal.close();
  }
}

/** The runtime knows every credential and secret that has passed through it. A change that holds one is dropped. */
async function withoutSecrets(driver: Driver, { reason, findings, ...rest }: ProbeOutcome): Promise<ProbeOutcome> {
  const redact = async (texts: string[]) => (await driver.ask({ do: "redact", texts })).texts ?? [];
  const safe: Finding[] = [];
  for (const finding of findings) {
    // Test values are the probe's own inventions, though it may have sent them as secrets.
    const stated = JSON.stringify(["values", "required"].includes(finding.kind) ? {} : (finding.change ?? {}));
    const [change, text = "", ...evidence] = await redact([stated, finding.text, ...finding.evidence]);
    safe.push({ ...finding, text, evidence, change: change === stated ? finding.change : undefined });
  }
  return { ...rest, reason: reason && (await redact([reason]))[0], findings: safe };
}

/** Without the random names, which would differ from run to run. */
function sightingOf({ experiment, attribute, text, evidence, change }: Finding): Sighting {
  const steady = (one: string) => one.replace(/tfacc[a-z]{6}/gi, "{prefix}");
  return { experiment, attribute, text: steady(text), evidence: evidence.map(steady), settings: settingsIn(change) };
}

/** Adds a finding's new entries to `changes`. */
function weigh(
  file: ConfigFile,
  key: string,
  { change }: Finding,
  needless: readonly Setting[],
  changes: Setting[],
): Standing {
  const { config } = file;
  const at = (root: unknown, path: readonly string[]) =>
    path.reduce((parent, name) => (isMapping(parent) ? parent[name] : undefined), root);
  const standings = settingsIn(change).map(({ path, value }): Standing => {
    const own = path[0] === "tests" ? at(config.tests?.[key], path.slice(1)) : at(config.resources?.[key], path);
    if (isDeepStrictEqual(own, value)) return "known";
    if (own !== undefined && file.by(["resources", key, ...path]) !== "assumed") return "overruled";
    if (own === undefined && isDeepStrictEqual(at(config.observed?.[key], path), value)) return "known";
    const setting = { path: ["observed", key, ...path], value };
    if (at(config, setting.path) === undefined && needless.some((one) => isDeepStrictEqual(one, setting)))
      return "known";
    changes.push(setting);
    return "new";
  });
  return (["new", "overruled"] as const).find((one) => standings.includes(one)) ?? "known";
}

function record(draft: Draft, changes: readonly Setting[]): void {
  draft.text = applySettings(withoutContradicted(draft, changes), changes.map(asWritten));
}

/** Leaves out what the spec gives no way to say, such as a key in a field that it lacks, so that the project still generates. */
function usableOf(draft: Draft, changes: Setting[], progress?: Progress): Setting[] {
  const faultOf = (settings: Setting[]): string | undefined => {
    const model = modelOrFault(() => {
      const trial = { ...draft };
      record(trial, settings);
      return draftModel(trial);
    });
    return typeof model === "string" ? model : undefined;
  };
  const sift = (kept: Setting[], rest: Setting[]): Setting[] => {
    const fault = rest.length > 0 ? faultOf([...kept, ...rest]) : undefined;
    if (fault === undefined) return [...kept, ...rest];
    if (rest.length > 1) return sift(sift(kept, rest.slice(0, rest.length >> 1)), rest.slice(rest.length >> 1));
    progress?.note(`${rest[0]?.path.join(".")} cannot be saved: ${fault}`);
    return kept;
  };
  return sift([], changes);
}
