import { resolve } from "node:path";
import { withPairEvidence } from "../adopt/record.js";
import { applySettings, newConfigText } from "../decide/index.js";
import { discover } from "../discover/index.js";
import type { Trial } from "../explain/alternatives.js";
import type { Explanation } from "../explain/explanation.js";
import { explainProvider, explainSubject } from "../explain/index.js";
import { findSubject } from "../explain/subject.js";
import { loadSpec } from "../load/index.js";
import { placeOf } from "../load/lines.js";
import { isUrl } from "../load/source.js";
import type { ProviderModel } from "../model/provider-model.js";
import { InputError } from "../shared/errors.js";
import { readFindings } from "../write/findings.js";
import { compareDraft } from "./compatibility.js";
import { configOf, type Draft, draftModel } from "./draft.js";
import { openProject } from "./generate.js";
import { identityOf, nameFromTitle } from "./identity.js";
import type { SpecOptions } from "./options.js";
import { answerQuestions } from "./questions.js";
import { mayHoldSecret } from "./spec-source.js";

export interface ExplainOptions extends SpecOptions {
  /** A resource, a data source, an attribute of either or an operation. Without one, all are explained. */
  subject?: string;
  /** The project's folder. By default, the current one. */
  dir?: string;
  /** A path, a URL or `-`, in the place of a project: the one that `init --yes` would make of it is explained. */
  spec?: string;
}

/** Says what was decided and why. It writes nothing, and takes open questions as recommended. */
export async function explain(options: ExplainOptions = {}): Promise<Explanation> {
  const { dir, spec, subject: given } = options;
  if (dir !== undefined && spec !== undefined) throw new InputError("Name a project's folder or a spec, but not both.");
  const draft = spec === undefined ? await openProject(resolve(dir ?? "."), options) : await draftOf(spec, options);
  const settled = await answerQuestions(draft, draftModel(draft), { yes: true });
  const stable = withPairEvidence(settled, draft.lock?.adopted);
  if (draft.lock) compareDraft(draft, stable);
  const contextOf = (model: ProviderModel) => ({
    model,
    placeOf: (pointer: string) => placeOf(model.spec, pointer),
    saved: draft.saved === undefined ? undefined : configOf(draft.dir, draft.saved),
    sightings: spec === undefined ? readFindings(draft.dir) : undefined,
  });
  const finish = (explanation: Explanation) =>
    spec === undefined || stable.resources.length > 0 ? explanation : asWholeFiles(explanation, draft, spec);
  if (!given?.trim()) return finish(explainProvider(contextOf(stable)));

  const inStable = findSubject(stable, draft.discovery, given);
  const { beta } = stable;
  const isBeta = typeof inStable === "string" && beta !== undefined;
  const { discovery } = (isBeta && draft.beta) || draft;
  const subject = isBeta ? findSubject(beta, discovery, given) : inStable;
  if (typeof subject === "string") throw new InputError(subject);
  const { config } = configOf(draft.dir, draft.text);
  const project = { ...contextOf(isBeta ? beta : stable), discovery, config, trial: trialOn(draft, isBeta) };
  return finish(explainSubject(project, subject));
}

/** `init` makes no project of a spec with no resources, so there is no file yet that the lines could go in. */
function asWholeFiles(explanation: Explanation, { dir, text }: Draft, source: string): Explanation {
  const { version, reads, provider } = configOf(dir, text).config;
  const spec = source === "-" || mayHoldSecret(source) ? "<SPEC>" : isUrl(source) ? source : resolve(source);
  const start = Object.entries({ version, spec, reads, provider }).map(([key, value]) => ({ path: [key], value }));
  const alternatives = explanation.alternatives.map(({ effect, settings }) => ({
    effect: `${effect} Save it as tfsmith.yaml in a new folder, and run "tfsmith generate" there.`,
    settings: [...start, ...settings],
  }));
  return { ...explanation, alternatives };
}

async function draftOf(source: string, options: SpecOptions): Promise<Draft> {
  const { spec } = await loadSpec(source, options);
  const text = newConfigText({ spec: "-", provider: identityOf(nameFromTitle(spec.title)) });
  return { dir: resolve("."), spec, discovery: discover(spec), text, written: [], notes: [] };
}

function trialOn(draft: Draft, isBeta: boolean): Trial {
  return (settings, only) => {
    try {
      const text = applySettings(draft.text, only ? [...settings, { path: ["only"], value: [only] }] : settings);
      const model = draftModel({ ...draft, text });
      return isBeta ? model.beta : model;
    } catch (error) {
      if (error instanceof InputError) return undefined;
      throw error;
    }
  };
}
