import { resolve } from "node:path";
import type { OtherObject, OtherRead } from "../decide/configured.js";
import { newConfigText } from "../decide/index.js";
import { possibleActions } from "../decide/verbs.js";
import { discover } from "../discover/index.js";
import { loadSpec } from "../load/index.js";
import { isUrl } from "../load/source.js";
import type { ProviderModel } from "../model/provider-model.js";
import { InputError } from "../shared/errors.js";
import { freeName } from "../shared/free-name.js";
import { readLock } from "../write/index.js";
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
import { requireNewFolder } from "./new-folder.js";
import type { Generated, Interviewer, Offered, RunOptions } from "./options.js";
import { ownSource } from "./own-source.js";
import { requireResources } from "./pipeline.js";
import { answerQuestions } from "./questions.js";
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
  const draft = await startDraft(options, requireTools, interviewer);
  let model = draftModel(draft);
  requireResources(model, draft.discovery);
  await requireTools();

  // Once there are answers about resources, an earlier run has been through these screens.
  if (interviewer && !configOf(draft.dir, draft.text).config.resources) {
    await askIdentity(draft, options, interviewer);
    const whole = model;
    if (!options.only?.length) {
      await askResources(draft, whole, interviewer);
      await askReads(draft, draftModel(draft), interviewer);
    }
    await askActions(draft, whole, interviewer);
    model = draftModel(draft);
  }
  // With nobody to ask, the answers need a file to go in.
  if (!options.yes && model.questions.length > 0) await saveDraft(draft);
  return finishDraft(draft, await answerQuestions(draft, model, options), options);
}

async function startDraft(
  options: InitOptions,
  requireTools: () => Promise<void>,
  interviewer?: Interviewer,
): Promise<Draft> {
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
  const name = interviewer && asksName ? await interviewer.identity("name", suggestion) : options.name;

  const dir = resolve(options.out ?? `terraform-provider-${name ?? suggestion}`);
  const saved = options.out === undefined ? await requireNewFolder(dir, inputs) : begun;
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
  if (saved === undefined) {
    const specUrl = isUrl(source) && !mayHoldSecret(source) ? source : undefined;
    amend(draft, [
      { path: ["publish", "tfsmith"], value: tfsmith },
      { path: ["publish", "spec_url"], value: specUrl },
    ]);
    return draft;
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
  return draft;
}

async function findSource({ out }: InitOptions, interviewer?: Interviewer): Promise<string> {
  const dir = resolve(out ?? ".");
  const saved = out === undefined ? undefined : readConfigText(dir);
  if (saved !== undefined) return locateRecorded(dir, configOf(dir, saved).config.spec);
  if (interviewer) return interviewer.spec();
  throw new InputError('Name the spec, as in "tfsmith init openapi.yaml". It may be a file, a URL or - for stdin.');
}

async function askIdentity(draft: Draft, options: InitOptions, interviewer: Interviewer): Promise<void> {
  for (const part of ["namespace", "module"] as const) {
    await saveDraft(draft);
    const suggestion = configOf(draft.dir, draft.text).config.provider[part];
    setIdentity(draft, { [part]: options[part] ?? (await interviewer.identity(part, suggestion)) });
  }
  await saveDraft(draft);
}

/** A module path that was never chosen follows the name and the namespace. */
function setIdentity(draft: Draft, chosen: Partial<Identity>): void {
  const was = configOf(draft.dir, draft.text).config.provider;
  const ownModule = was.module === identityOf(was.name, was.namespace).module ? undefined : was.module;
  const now = identityOf(chosen.name ?? was.name, chosen.namespace ?? was.namespace, chosen.module ?? ownModule);
  const settings = Object.entries(now).map(([part, value]) => ({ path: ["provider", part], value }));
  amend(draft, settings);
}

function offerOf({ key, name, finding }: OtherObject | OtherRead): Offered {
  return { key, name, operation: finding.id, tag: finding.tag };
}

async function askResources(
  draft: Draft,
  { resources, otherObjects }: ProviderModel,
  interviewer: Interviewer,
): Promise<void> {
  if (resources.length + otherObjects.length < 2) return;
  const chosen = await interviewer.resources(resources, otherObjects.map(offerOf));
  const changed = [
    ...resources.filter(({ key }) => !chosen.has(key)),
    ...otherObjects.filter(({ key }) => chosen.has(key)),
  ];
  const settings = changed.map(({ key }) => ({ path: ["resources", key, "exclude"], value: !chosen.has(key) }));
  amend(draft, settings);
  await saveDraft(draft);
}

async function askReads(draft: Draft, { otherReads }: ProviderModel, interviewer: Interviewer): Promise<void> {
  const found = otherReads.map(offerOf);
  const chosen = found.length > 0 ? await interviewer.reads?.(found) : undefined;
  if (!chosen?.size) return;
  const each = [...chosen].map((key) => ({ path: ["data_sources", key, "exclude"], value: false }));
  amend(draft, chosen.size === found.length ? [{ path: ["reads"], value: "all" }] : each);
  await saveDraft(draft);
}

async function askActions(draft: Draft, { spec, skipped }: ProviderModel, interviewer: Interviewer): Promise<void> {
  const taken = new Set<string>();
  const found = possibleActions(spec, skipped).map(({ name: wanted, operation }) => {
    const name = freeName([wanted], (candidate) => taken.has(candidate));
    taken.add(name);
    return { name, operation };
  });
  const chosen = found.length > 0 ? await interviewer.actions?.(found) : [];
  amend(
    draft,
    (chosen ?? []).map(({ name, operation }) => ({ path: ["actions", name], value: operation })),
  );
  await saveDraft(draft);
}
