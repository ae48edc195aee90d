import { resolve } from "node:path";
import semver from "semver";
import { pendingIn } from "../compare/adopted.js";
import { bumpOf } from "../compare/index.js";
import type { Diff } from "../report/changes.js";
import { some } from "../report/text.js";
import { digestOf } from "../write/index.js";
import { compareDraft, fatesOf } from "./compatibility.js";
import { type Draft, draftModel, renderDraft } from "./draft.js";
import { type GenerateOptions, openProject } from "./generate.js";
import type { SpecOptions } from "./options.js";
import { answerQuestions } from "./questions.js";

export type DiffOptions = SpecOptions & Pick<GenerateOptions, "dir" | "spec" | "progress">;

const FIRST_VERSION = "0.1.0";

/** Writes nothing. Open questions are taken as recommended, apart from likely renames. */
export async function diff(options: DiffOptions = {}): Promise<Diff> {
  return (await diffDraft(await openProject(resolve(options.dir ?? "."), options))).diff;
}

export async function diffDraft(draft: Draft) {
  const model = await answerQuestions(draft, draftModel(draft), { yes: true });
  const { changes, questions } = compareDraft(draft, model);
  const release = draft.lock?.release;
  const digest = digestOf(draft.dir, renderDraft(draft, model), draft.lock);
  const bump = bumpOf(changes, digest !== release?.digest);
  const next = release && (bump === "none" ? release.version : semver.inc(release.version, bump));
  const pending = pendingIn(draft.lock?.adopted, fatesOf(draft));
  const notes = [
    ...draft.notes,
    ...model.notes,
    ...(pending.length > 0 ? [`What has not been taken over blocks a release: ${some(pending, 8)}.`] : []),
    ...questions.map(({ text }) => `${text} If so, set renamed_from, and the old name keeps working.`),
  ];
  const result: Diff = {
    bump,
    changes,
    improvements: model.improvements,
    released: release?.version,
    next: next ?? FIRST_VERSION,
    notes,
  };
  return { diff: result, model, digest };
}
