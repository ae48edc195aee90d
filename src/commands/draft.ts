import { readFileSync } from "node:fs";
import { join } from "node:path";
import { type Comparison, idOf } from "../compare/index.js";
import { settingAt } from "../config/setting-at.js";
import { applySettings, parseConfig } from "../decide/index.js";
import type { Discovery } from "../discover/findings.js";
import type { Spec } from "../load/spec.js";
import type { ProviderModel } from "../model/provider-model.js";
import { PACKAGE } from "../package.js";
import { type RenderedFile, render } from "../render/index.js";
import { ExitCode, TfsmithError } from "../shared/errors.js";
import { compareText } from "../shared/order.js";
import type { Setting } from "../shared/question.js";
import {
  type Copies,
  type CopiesPlan,
  isCopyPath,
  isKeptCopyPath,
  isOverlayCopyPath,
  planCopies,
} from "../write/copies.js";
import {
  CONFIG_FILE,
  callsOf,
  type FileChange,
  LOCK_FILE,
  type Lock,
  lockText,
  type Planner,
  planFile,
  planProject,
  readLock,
  readProjectText,
  writeProject,
} from "../write/index.js";
import { hashOfProjectFile } from "../write/project-files.js";
import { BETA_FOLDER, betaFiles } from "./beta.js";
import { announcementsOf, planChangelog } from "./changelog.js";
import type { Generated, Progress, RunOptions } from "./options.js";
import { type Described, modelOf } from "./pipeline.js";
import { recordingsIn, staleNotes } from "./recordings.js";
import { locateRecorded } from "./spec-source.js";

/** A project in the making. The text of `tfsmith.yaml` is the only record of what was decided. */
export interface Draft {
  dir: string;
  spec: Spec;
  discovery: Discovery;
  /** The second spec, if there is one. */
  beta?: Described;
  lock?: Lock;
  text: string;
  /** The text as this run last saw it on disk. */
  saved?: string;
  /** What to save or remove, when this run was given a spec or overlays. */
  copies?: Copies;
  /** What this run has written so far. */
  written: FileChange[];
  progress?: Progress;
  /** What the answers that were taken for the user mean. */
  notes: string[];
  /** Set once the model has been compared with the last release. */
  comparison?: Comparison;
  /** Set with it: the harmful calls that the project has lost since that release. */
  corrections?: Lock["corrections"];
  /** Further files to start the user off with. */
  seeds?: RenderedFile[];
}

export function readConfigText(dir: string): string | undefined {
  // YAML takes a lone carriage return for a line end, and the parser does not.
  return readProjectText(dir, CONFIG_FILE)?.replace(/\r(?!\n)/g, "\n");
}

export function configOf(dir: string, text: string) {
  return parseConfig(text, locateRecorded(dir, CONFIG_FILE));
}

export function draftModel(draft: Draft): ProviderModel {
  return modelOf(draft.spec, draft.discovery, configOf(draft.dir, draft.text), draft.lock, draft.beta);
}

/** Records the settings that differ from what the text already says. */
export function amend(draft: Pick<Draft, "dir" | "text">, settings: readonly Setting[]): void {
  const { config } = configOf(draft.dir, draft.text);
  const differs = ({ path, value }: Setting) =>
    value !== undefined && JSON.stringify(settingAt(config, path)) !== JSON.stringify(value);
  draft.text = applySettings(draft.text, settings.filter(differs));
}

/** Writes the decisions so far, and the copy of the spec that they are about, and nothing else but what `relock` changes. */
export async function saveDraft(draft: Draft, relock?: (lock: Lock | undefined) => Lock): Promise<void> {
  const { dir } = draft;
  const plan = () => {
    const lock = readLock(dir);
    const { changes, conflicts, hashes } = planInputs(draft, lock);
    // A copy and its hash change together, or the next run would take the copy for edited.
    // Format 1 has no such hashes, and only a whole run migrates it.
    const hasNewCopy = lock && lock.format > 1 && changes.some(({ path }) => isCopyPath(path));
    const next = relock?.(lock) ?? (hasNewCopy && lock);
    if (next) changes.push(...planFile(dir, LOCK_FILE, lockText({ ...next, copies: hashes })));
    return { changes, conflicts };
  };
  const written = await writeProject(dir, plan);
  draft.written.push(...written);
  draft.saved = draft.text;
  draft.progress?.saved?.(dir);
  noteCopies(draft, written);
}

function planInputs({ dir, text, saved, copies = new Map() }: Draft, lock: Lock | undefined): CopiesPlan {
  const current = readConfigText(dir);
  if (current !== saved && current !== text) throw overtaken(join(dir, CONFIG_FILE));
  const plan = planCopies(dir, copies, lock?.copies);
  if (current !== text) plan.changes.unshift(...planFile(dir, CONFIG_FILE, text));
  if (lock || saved === undefined) return plan;
  // An `init` that stopped at its questions left copies, and no lock to hold their hashes.
  const { spec, overlays = [] } = configOf(dir, text).config;
  for (const path of [spec, ...overlays].filter((one) => isCopyPath(one) && !copies.has(one))) {
    const hash = hashOfProjectFile(dir, path);
    if (hash) plan.hashes.set(path, hash);
  }
  return plan;
}

function noteCopies({ progress }: Draft, changes: readonly FileChange[]): void {
  for (const { path } of changes.filter(({ content }) => content !== undefined)) {
    if (isOverlayCopyPath(path))
      progress?.note(`Saved a copy of an overlay as ${path}. "generate --overlay" replaces it.`);
    else if (isCopyPath(path)) progress?.note(`Saved a copy of the spec as ${path}. "generate --spec" replaces it.`);
    else if (isKeptCopyPath(path))
      progress?.note(`The earlier copy is now ${path}, as nothing shows whether it was edited. If not, delete it.`);
  }
}

function overtaken(what: string): TfsmithError {
  const message = `${what} was changed while tfsmith ran, by an editor or another run. Run the command again.`;
  return new TfsmithError(message, ExitCode.failed);
}

/** The project's files. */
export function renderDraft({ dir, comparison, lock, seeds = [] }: Draft, model: ProviderModel): RenderedFile[] {
  const since = comparison && lock?.release && { changes: comparison.changes, version: lock.release.version };
  return [
    ...render(model, since && { ...since, changes: since.changes.filter(({ beta }) => !beta) }),
    ...(model.beta ? betaFiles(dir, render(model.beta, since), lock) : []),
    { path: "tfsmith.schema.json", content: shippedSchema(), owner: "tfsmith" },
    ...seeds,
  ];
}

function shippedSchema(): string {
  return readFileSync(new URL("schema/tfsmith.schema.json", PACKAGE), "utf8").replaceAll("\r\n", "\n");
}

/** The improvements, as the lock remembers them. */
export function offersOf({ improvements }: ProviderModel): Lock["kept"] {
  return Object.fromEntries(improvements.map(({ id, settings }) => [id, settings]));
}

/** Renders once, and gives a function that compares the result with the disk. */
export function planner(draft: Draft, model: ProviderModel): Planner {
  const { changes = [], refused = [] } = draft.comparison ?? {};
  const accepted = changes.filter((change) => change.breaking && !refused.includes(change)).map(idOf);
  const announced = announcementsOf(changes);
  const { corrections } = draft;
  const wanted = { files: renderDraft(draft, model), names: model.names, accepted, corrections, announced };
  const recorded = {
    calls: callsOf(model),
    migrated: draft.lock?.release,
    kept: offersOf(model),
    improved: draft.lock?.improved,
  };
  const planLog = (lock: Lock | undefined) => planChangelog(draft.dir, lock?.announced ?? {}, changes);
  return () => {
    const lock = readLock(draft.dir);
    const inputs = planInputs(draft, lock);
    const { changes, conflicts } = planProject(draft.dir, { ...wanted, ...recorded, copies: inputs.hashes }, lock);
    // Another run has written since this one read the lock. That is harmless only if it wrote the same.
    const hasMoved =
      JSON.stringify([...(lock?.files ?? [])]) !== JSON.stringify([...(draft.lock?.files ?? [])]) ||
      lock?.release?.version !== draft.lock?.release?.version;
    if (hasMoved && inputs.changes.length + changes.length > 0) throw overtaken(draft.dir);
    return {
      changes: [...inputs.changes, ...planLog(lock), ...changes],
      conflicts: [...inputs.conflicts, ...conflicts],
    };
  };
}

export async function finishDraft(draft: Draft, model: ProviderModel, options: RunOptions): Promise<Generated> {
  const { dir } = draft;
  options.progress?.step("Generating the provider");
  const recordings = recordingsIn(dir, draft.lock);
  const written = await writeProject(dir, planner(draft, model));
  if (recordings.length > 0) draft.notes.push(...staleNotes(recordings, recordingsIn(dir, readLock(dir))));
  const changes = [...draft.written, ...written];
  noteCopies(draft, written);
  for (const note of draft.notes) options.progress?.note(note);
  const generated = { dir, model, changes: describeChanges(changes) };
  if (options.build === false) return generated;
  options.progress?.step("Building the provider (a first build takes a few minutes)");
  const { buildProvider } = await import("../build/index.js");
  const build = await buildProvider(dir, model);
  return { ...generated, build, betaBuild: model.beta && (await buildProvider(join(dir, BETA_FOLDER), model.beta)) };
}

export function describeChanges(changes: readonly FileChange[]): Generated["changes"] {
  // A file that was saved more than once is described by its first change.
  const first = new Map(changes.toReversed().map((change) => [change.path, change]));
  return [...first.values()]
    .map(({ path, content, before }): Generated["changes"][number] => {
      if (content === undefined) return { path, kind: "removed" };
      return { path, kind: before ? "changed" : "added" };
    })
    .sort((a, b) => compareText(a.path, b.path));
}

/** A first build is followed by the steps to a plan, which need a CLI. A new project has no `dir` yet. */
export async function requireBuildTools(options: RunOptions, dir?: string): Promise<void> {
  if (options.build === false) return;
  const { isUnbuilt } = await import("../build/index.js");
  const { requireTools } = await import("./tools.js");
  const cli = dir === undefined || isUnbuilt(dir) ? "printed" : undefined;
  await requireTools(options, { cli, otherwise: "To generate without building, pass --no-build." });
}
