// Runs single experiments in this process, on a fake API. A test file has one spec and so one link: give it many objects.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, beforeEach, expect } from "vitest";
import type { Draft } from "../../../../src/commands/draft.js";
import { openProject } from "../../../../src/commands/generate.js";
import { modelOrFault, observedModel } from "../../../../src/commands/probe-models.js";
import { requireGenerated } from "../../../../src/commands/project.js";
import type { ProviderModel } from "../../../../src/model/provider-model.js";
import { type Driver, startDriver } from "../../../../src/probe/driver.js";
import { EXPERIMENTS } from "../../../../src/probe/experiments/index.js";
import { JOURNAL_FILE, openJournal } from "../../../../src/probe/journal.js";
import { observedSettings } from "../../../../src/probe/observed.js";
import { probeUntilSettled, proveFindings } from "../../../../src/probe/proving.js";
import { leftBehind } from "../../../../src/probe/removing.js";
import { openSandbox } from "../../../../src/probe/sandbox.js";
import {
  type ApiTable,
  type FakeApi,
  type Fields,
  generateProject,
  type ObjectRow,
  startFakeApi,
} from "../../../support/index.js";

/** The row of a fake API for `crud("/NAMEs")`. */
export const row = (name: string, more: Partial<ObjectRow> = {}): ObjectRow => ({
  name,
  create: `POST /${name}s`,
  list: `GET /${name}s`,
  read: `GET /${name}s/{id}`,
  update: `PATCH /${name}s/{id}`,
  delete: `DELETE /${name}s/{id}`,
  keyType: "number",
  ...more,
});

function withEarlier(names: readonly string[]): string[] {
  return names.flatMap((name) => {
    const experiment = EXPERIMENTS.find((one) => one.name === name);
    if (!experiment) throw new Error(`no experiment is called ${name}`);
    return [name, ...withEarlier(experiment.after ?? [])];
  });
}

/** Call it at the top of a test file. The fake API is emptied before each test. */
export function useLab(spec: Fields, table: ApiTable, config?: Fields) {
  let [dir, model, driver] = ["", {} as ProviderModel, {} as Driver];
  let draft: Draft;
  const lab = {
    fake: {} as FakeApi,
    /** Set it to have the findings proven after the experiments, which costs a link. It is called in between. */
    beforeProof: undefined as (() => void) | undefined,
    maxRequests: 1500,
    /** What a later probe would find, if this one were killed now. */
    journal: () => readFileSync(join(dir, JOURNAL_FILE), "utf8"),
    /** Creates the resource, and runs the named experiments with those that they come after. It throws if anything is left. */
    async run(name: string, ...experiments: string[]) {
      const outcome = await lab.attempt(name, ...experiments);
      expect(outcome.leftBehind).toEqual([]);
      return outcome;
    },
    /** The same, whatever is left. `changes` has the settings of the findings of the named experiments, or of the create. */
    async attempt(name: string, ...experiments: string[]) {
      const resource = model.resources.find((one) => one.name === name);
      if (!resource) throw new Error(`no resource is called ${name}: ${model.resources.map((one) => one.name)}`);
      const journal = openJournal(dir, lab.fake.url);
      const sandbox = await openSandbox({
        model,
        modelWith: (settings) => modelOrFault(() => observedModel(draft, settings)),
        maxRequests: lab.maxRequests,
        driver,
        journal,
        overwriting: new Set(),
        named: [name],
      });
      const names = withEarlier(experiments);
      try {
        const outcome = await probeUntilSettled(
          sandbox,
          resource,
          EXPERIMENTS.filter((one) => names.includes(one.name)),
        );
        if (lab.beforeProof) {
          lab.beforeProof();
          await proveFindings(sandbox, new Map([[resource, outcome]]), () =>
            observedSettings(resource.key, outcome.findings),
          );
        }
        const own = outcome.findings.filter(
          (one) => experiments.length === 0 || experiments.includes(one.experiment ?? ""),
        );
        return {
          ...outcome,
          texts: own.map(({ text }) => text),
          changes: own.flatMap(({ change }) => change ?? []),
          requests: sandbox.requests,
          leftBehind: leftBehind(sandbox),
        };
      } finally {
        for (const entry of journal.open()) journal.write({ ...entry, state: "gone" });
        journal.close();
        if (sandbox.builtWith.length > 0) await driver.rebuild(model);
      }
    },
  };
  beforeAll(async () => {
    lab.fake = await startFakeApi(table);
    dir = await generateProject({ name: "lab", spec, config });
    draft = await openProject(dir, {});
    model = observedModel(draft);
    driver = await startDriver(dir, model, requireGenerated(dir).lock, {
      LAB_ENDPOINT: lab.fake.url,
      LAB_MAX_RETRIES: "0",
    });
  });
  beforeEach(() => {
    lab.fake.reset();
    lab.beforeProof = undefined;
    lab.maxRequests = 1500;
  });
  afterAll(async () => {
    await driver.stop?.();
    await lab.fake.close?.();
  });
  return lab;
}
