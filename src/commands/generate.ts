import { resolve } from "node:path";
import { discover } from "../discover/index.js";
import { hasJournal, RUN_FOLDER, readLock, settleProject } from "../write/index.js";
import {
  amend,
  configOf,
  type Draft,
  describeChanges,
  draftModel,
  finishDraft,
  planner,
  requireGoFor,
} from "./draft.js";
import type { Generated, RunOptions } from "./options.js";
import { requireResources } from "./pipeline.js";
import { requireConfigText } from "./project.js";
import { settleQuestions } from "./questions.js";
import { locateRecorded, openSpec, recordPath, recordSpec } from "./spec-source.js";

export interface GenerateOptions extends RunOptions {
  /** The project's folder. By default, the current one. */
  dir?: string;
  /** A path, a URL or `-`, to replace the project's spec. */
  spec?: string;
  /** Writes and builds nothing, and gives the changes that a real run would make. */
  check?: boolean;
}

/** Regenerates a project from its spec and its `tfsmith.yaml`. */
export async function generate(options: GenerateOptions = {}): Promise<Generated> {
  const dir = resolve(options.dir ?? ".");
  if (!options.check) await settleProject(dir);
  const draft = await openProject(dir, options);
  const model = draftModel(draft);
  requireResources(model, draft.discovery);
  if (!options.check) {
    await requireGoFor(options);
    return finishDraft(draft, await settleQuestions(draft, model, options), options);
  }

  // An open question is a line that tfsmith.yaml lacks, so it makes the project stale as any other difference does.
  const settled = await settleQuestions(draft, model, { yes: true });
  const plan = (await planner(draft, settled))();
  const unfinished = hasJournal(dir) ? [{ path: RUN_FOLDER, kind: "removed" } as const] : [];
  return { dir, model, changes: [...describeChanges(plan.changes), ...plan.conflicts, ...unfinished] };
}

async function openProject(dir: string, options: GenerateOptions): Promise<Draft> {
  const saved = requireConfigText(dir);
  const lock = readLock(dir);
  const { config } = configOf(dir, saved);
  const source = options.spec ?? locateRecorded(dir, config.spec);
  const given = options.overlays?.length ? options.overlays : undefined;
  const overlays = given ?? config.overlays?.map((overlay) => locateRecorded(dir, overlay));

  options.progress?.step("Reading the spec");
  const { headers, allowExternalRefs } = options;
  const loaded = await openSpec(source, { headers, overlays, allowExternalRefs });
  const record = options.spec === undefined ? undefined : recordSpec(dir, source, loaded);
  const { spec } = loaded;
  const draft = {
    dir,
    spec,
    discovery: discover(spec),
    lock,
    text: saved,
    saved,
    record,
    written: [],
    progress: options.progress,
  };
  amend(draft, [
    { path: ["spec"], value: record?.path },
    { path: ["overlays"], value: given?.map((overlay) => recordPath(dir, overlay)) },
  ]);
  return draft;
}
