import { addressOf, type FateOf, givenUp, isSeenByOldUsers, withoutOldCode } from "../compare/adopted.js";
import { breaksOf, type Change, type Comparison, commits, compare, idOf, type Snapshot } from "../compare/index.js";
import { fateOf } from "../config/takeover-settings.js";
import { applySettings } from "../decide/index.js";
import type { ProviderModel } from "../model/provider-model.js";
import { announcementNotes, missingHooksText, refusalText } from "../report/changes.js";
import type { Correction } from "../shared/correction.js";
import { ExitCode, TfsmithError } from "../shared/errors.js";
import { readProjectFile, usersFiles } from "../write/index.js";
import { configOf, type Draft, draftModel } from "./draft.js";
import { foundInFiles } from "./earlier-project.js";
import { type RunOptions, unlessBack } from "./options.js";

/** Regenerating would break the provider's users. */
export class BreakingChangeError extends TfsmithError {
  readonly comparison: Comparison;

  constructor(message: string, comparison: Comparison) {
    super(message, ExitCode.breaking);
    this.comparison = comparison;
  }
}

/** Compares a fresh model with the last release, which changes the model. The draft keeps the outcome. */
export function compareDraft(draft: Draft, model: ProviderModel, allowBreaking = false): Comparison {
  const { release, adopted } = draft.lock ?? {};
  const fates = fatesOf(draft);
  const released = release?.isAdopted ? withoutOldCode(release.schema, fates) : release?.schema;
  const accepted = new Set([
    ...(draft.lock?.accepted ?? []),
    ...(allowBreaking && released ? breaksOf(model, released) : []),
  ]);
  const keepRemoved = configOf(draft.dir, draft.text).config.keep_removed ?? false;
  const corrections = correctionsOf(draft, model, released);
  const announced = new Set(Object.keys(draft.lock?.announced ?? {}));
  draft.corrections = corrections;
  const counts = release?.isAdopted && adopted ? (change: Change) => isSeenByOldUsers(change, adopted) : undefined;
  const comparison = compare(model, released, { keepRemoved, accepted, corrections, announced, counts });
  // Users see nothing of a generated type while the old code serves its name, nor any generated argument of the provider.
  const isSeen = ({ of, name, kind, breaking }: Change) =>
    breaking ||
    !model.oldCode ||
    (of === "provider" ? kind !== "added" : !model.oldCode.staying.includes(addressOf({ of, name })));
  draft.comparison = {
    ...comparison,
    changes: [...(adopted ? givenUp(adopted, model.name, fates) : []), ...comparison.changes.filter(isSeen)],
  };
  return draft.comparison;
}

/** What `tfsmith.yaml` says becomes of each part of an adopted provider. */
export function fatesOf({ dir, text }: Draft): FateOf {
  const { config } = configOf(dir, text);
  return (address) => fateOf(config, address);
}

/** Of all the harmful calls that a model does without, those that this project has had since its last release. */
function correctionsOf({ dir, lock }: Draft, model: ProviderModel, released: Snapshot | undefined): Correction[] {
  const all = [...model.corrections, ...(model.beta?.corrections ?? [])];
  const found = [
    ...(lock?.corrections ?? []),
    ...all.filter((one) => [released, released?.beta].some((snapshot) => snapshot && commits(snapshot, one))),
    ...(lock?.format === 1 ? foundInFiles(dir, lock, all) : []),
  ];
  return [
    ...new Map(found.map((one) => [[one.of, one.name, one.role, one.operation, one.attribute].join(), one])).values(),
  ];
}

/** Asks about likely renames if someone is there, and refuses what would still break. Gives the model to render. */
export async function checkBreakingChanges(
  draft: Draft,
  start: ProviderModel,
  options: RunOptions & { allowBreaking?: boolean; improve?: boolean | string[] },
) {
  const { lock } = draft;
  if (!lock) return start;
  let model = start;
  let comparison = compareDraft(draft, model, options.allowBreaking);
  const interviewer = options.yes ? undefined : options.interviewer;
  const earlier: string[] = [];
  while (interviewer && comparison.questions[0]) {
    const { questions } = comparison;
    const { length } = earlier;
    const place = { number: length + 1, total: length + questions.length, canGoBack: length > 0 };
    const answer = await interviewer.question(comparison.questions[0], place).catch(unlessBack);
    if (answer) {
      const choices =
        typeof answer === "string" ? questions.map(({ choices: [recommended] }) => recommended) : [answer];
      earlier.push(draft.text);
      draft.text = applySettings(
        draft.text,
        choices.flatMap((choice) => choice?.settings ?? []),
      );
    } else draft.text = earlier.pop() ?? draft.text;
    model = draftModel(draft);
    comparison = compareDraft(draft, model, options.allowBreaking);
  }
  if (comparison.refused.length > 0) {
    const text = refusalText(comparison, lock.release?.version ?? "", Boolean(options.improve));
    throw new BreakingChangeError(text, comparison);
  }
  const missing = [...comparison.needHooks].filter(([name]) => !hasUpgradeHook(draft, name));
  if (missing.length > 0) throw new BreakingChangeError(missingHooksText(missing), comparison);
  const news = comparison.changes.filter((change) => change.safety && !Object.hasOwn(lock.announced, idOf(change)));
  return { ...model, notes: [...model.notes, ...announcementNotes(news)] };
}

function hasUpgradeHook({ dir, lock }: Draft, name: string): boolean {
  return usersFiles(dir, lock)
    .filter((path) => path.endsWith(".go"))
    .map((path) => String(readProjectFile(dir, path)).replace(/^\s*\/\/.*$/gm, ""))
    .some((code) => code.includes(`On("${name}"`) && /\bUpgrade:/.test(code));
}
