import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { newConfigText } from "../decide/index.js";
import { discover } from "../discover/index.js";
import { loadSpec } from "../load/index.js";
import { isUrl } from "../load/source.js";
import { InputError } from "../shared/errors.js";
import { readLock } from "../write/index.js";
import { reopenChecklist } from "./checklists.js";
import {
  amend,
  configOf,
  type Draft,
  draftModel,
  finishDraft,
  readConfigText,
  requireBuildTools,
  saveDraft,
} from "./draft.js";
import { checkIdentity, type Identity, identityOf, nameFromTitle } from "./identity.js";
import { requireNewFolder, unfinishedName } from "./new-folder.js";
import type { Generated, Interviewer, RunOptions } from "./options.js";
import { ownSource } from "./own-source.js";
import { requireResources } from "./pipeline.js";
import { answerQuestions } from "./questions.js";
import { type Interview, runInterview, setIdentity } from "./screens.js";
import { servingEndpoint, withheldNote, withholdEndpoint } from "./served-from.js";
import { locateRecorded, mayHoldSecret, openSpec, recordOverlays, recordSpec } from "./spec-source.js";

export interface InitOptions extends RunOptions, Partial<Identity> {
  /** A path, a URL or `-`. Only an interviewer, or an unfinished project at `out`, can stand in for it. */
  spec?: string;
  /** The project's folder. By default, `terraform-provider-NAME` in the current one. */
  out?: string;
  /** Globs of the resources to generate. */
  only?: string[];
}

/** Starts a project, or takes up one whose questions were left open. */
export async function init(options: InitOptions): Promise<Generated> {
  checkIdentity(options);
  const interviewer = options.yes ? undefined : options.interviewer;
  // Before the first question if there is one, and else once the spec has proved to be of use.
  let tools: Promise<void> | undefined;
  const requireTools = () => (tools ??= requireBuildTools(options));
  const { draft, named, served } = await startDraft(options, requireTools, interviewer);
  const reopened = interviewer && reopenChecklist(draft);
  const model = draftModel(draft);
  requireResources(model, draft.discovery);
  await requireTools();

  if (served && !interviewer?.endpoint) options.progress?.note(withheldNote(served));
  if (interviewer) {
    const interview = { draft, interviewer, given: options, named, served };
    return finishDraft(draft, await runInterview(interview, model, reopened), options);
  }
  // With nobody to ask, the answers need a file to go in.
  if (!options.yes && model.questions.length > 0) await saveDraft(draft);
  return finishDraft(draft, await answerQuestions(draft, model, options), options);
}

async function startDraft(
  options: InitOptions,
  requireTools: () => Promise<void>,
  interviewer?: Interviewer,
): Promise<Pick<Interview, "draft" | "named" | "served">> {
  const { headers, overlays = [], only } = options;
  const source = options.spec ?? (await findSource(options, interviewer));
  const inputs = [source, ...overlays];
  const begun = options.out === undefined ? undefined : await requireNewFolder(resolve(options.out), inputs);

  const wasAllowed = begun !== undefined && configOf(resolve(options.out ?? "."), begun).config.allow_external_refs;
  const allowExternalRefs = options.allowExternalRefs ?? wasAllowed;

  // It may start git, which takes far longer from a process that holds a large spec.
  const tfsmith = ownSource();
  options.progress?.step("Reading the spec");
  const loaded = await openSpec(source, { headers, overlays, allowExternalRefs });
  const { spec } = loaded;
  const discovery = discover(spec);
  const suggestion = nameFromTitle(spec.title);
  const asksName = options.name === undefined && discovery.objects.length > 0 && begun === undefined;
  if (interviewer && asksName) await requireTools();
  const offered = () => (options.out === undefined && unfinishedName(source, loaded)) || suggestion;
  const name = interviewer && asksName ? await interviewer.identity("name", offered()) : options.name;

  const dir = resolve(options.out ?? `terraform-provider-${name ?? suggestion}`);
  const saved = options.out === undefined ? await requireNewFolder(dir, inputs) : begun;
  const named = interviewer && asksName ? { namesFolder: options.out === undefined && !existsSync(dir) } : undefined;
  const record = recordSpec(dir, source, loaded);
  const earlier = saved === undefined ? undefined : configOf(dir, saved).config.overlays;
  const { paths: recorded, copies } = recordOverlays(dir, overlays, loaded, overlays.length > 0 ? earlier : []);
  const provider = identityOf(name ?? suggestion, options.namespace, options.module);
  const text = saved ?? newConfigText({ spec: record.path, overlays: recorded, provider, only });
  const draft: Draft = {
    dir,
    spec,
    discovery,
    lock: readLock(dir),
    text,
    saved,
    copies: new Map([...record.copies, ...copies]),
    written: [],
    notes: [],
    progress: options.progress,
  };
  if (allowExternalRefs) amend(draft, [{ path: ["allow_external_refs"], value: true }]);
  const served = servingEndpoint(draft, source);
  if (served) withholdEndpoint(draft, served);
  if (saved === undefined) {
    const specUrl = isUrl(source) && !mayHoldSecret(source) ? source : undefined;
    amend(draft, [
      { path: ["publish", "tfsmith"], value: tfsmith },
      { path: ["publish", "spec_url"], value: specUrl },
    ]);
    return { draft, named, served };
  }

  options.progress?.note("Taking up the answers in tfsmith.yaml.");
  setIdentity(draft, { name, namespace: options.namespace, module: options.module });
  amend(draft, [
    { path: ["spec"], value: record.path },
    { path: ["overlays"], value: recorded.length > 0 ? recorded : undefined },
    { path: ["only"], value: only?.length ? only : undefined },
  ]);
  if (overlays.length === 0 && earlier?.length) {
    await saveDraft(draft);
    const located = earlier.map((overlay) => locateRecorded(dir, overlay));
    draft.spec = (await loadSpec(locateRecorded(dir, record.path), { overlays: located, allowExternalRefs })).spec;
    draft.discovery = discover(draft.spec);
  }
  return { draft, named, served };
}

async function findSource({ out }: InitOptions, interviewer?: Interviewer): Promise<string> {
  const dir = resolve(out ?? ".");
  const saved = out === undefined ? undefined : readConfigText(dir);
  if (saved !== undefined) return locateRecorded(dir, configOf(dir, saved).config.spec);
  if (interviewer) return interviewer.spec();
  throw new InputError('Name the spec, as in "tfsmith init openapi.yaml". It may be a file, a URL or - for stdin.');
}
