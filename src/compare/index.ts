import type { ProviderModel } from "../model/provider-model.js";
import type { Question } from "../shared/question.js";
import { type Change, changesBetween, idOf, isOfDeleteOrKey, successorIn } from "./changes.js";
import { changeOf, commits, withCorrections } from "./corrections.js";
import { type CompatibilityOptions, keepCompatible } from "./keep-compatible.js";
import { renameQuestions } from "./renames.js";
import { type Snapshot, snapshotOf } from "./snapshot.js";
import { stepsSince } from "./steps.js";
import { upgradeBetween } from "./upgrades.js";

export {
  type Bump,
  bumpOf,
  type Change,
  dataSourceChanges,
  idOf,
  isOfDeleteOrKey,
  resourceChanges,
} from "./changes.js";
export { commits } from "./corrections.js";
export {
  type ReleasedDataSource,
  type ReleasedResource,
  type ReleasedSetting,
  type Snapshot,
  snapshotOf,
} from "./snapshot.js";

/** A model beside the last release. */
export interface Comparison {
  changes: Change[];
  /** The breaking changes that have not been allowed. */
  refused: Change[];
  /** Likely renames. Nothing but a person answers these. */
  questions: Question[];
  /** The resources whose state only a hook can upgrade, with the reasons. */
  needHooks: Map<string, string[]>;
}

/** Compares a new model with the last release, and adds to it what keeps that release's users going. */
export function compare(
  model: ProviderModel,
  released: Snapshot | undefined,
  options: CompatibilityOptions,
): Comparison {
  const stable = compareOne(model, released, options);
  if (!model.beta && !released?.beta) return stable;
  const beta = model.beta && compareOne(model.beta, released?.beta, options);
  // A resource may have several changes of behaviour of one kind.
  const identify = (change: Change) => (change.behaviour ? change.text : idOf(change));
  const known = new Set(stable.changes.map(identify));
  const own = (beta?.changes ?? [BETA_REMOVED]).filter((change) => !known.has(identify(change)));
  const changes = inOrder([
    ...stable.changes,
    ...own.map((change) => ({ ...change, beta: true, text: `In beta: ${change.text}` })),
  ]);
  return {
    changes,
    refused: changes.filter((change) => change.breaking && !options.accepted.has(idOf(change))),
    questions: [
      ...stable.questions,
      ...(beta?.questions ?? []).filter(({ id }) => !stable.questions.some((one) => one.id === id)),
    ],
    needHooks: new Map([...stable.needHooks, ...(beta?.needHooks ?? [])]),
  };
}

/** Deletes and keys come first, and of those the breaking ones. */
function inOrder(changes: readonly Change[]): Change[] {
  const rank = (change: Change) => (isOfDeleteOrKey(change) ? Number(!change.breaking) : 2);
  return changes.toSorted((a, b) => rank(a) - rank(b));
}

const BETA_REMOVED: Change = {
  kind: "removed",
  breaking: true,
  of: "provider",
  name: "beta",
  text: "The provider was removed.",
  remedy: "Use the stable one.",
};

/** The changes that older state must be converted for, even where they are corrections. */
const RESHAPING = ["removed", "renamed", "type", "import"];

function compareOne(model: ProviderModel, released: Snapshot | undefined, options: CompatibilityOptions): Comparison {
  const { announced = new Set<string>() } = options;
  // A call that the settings have allowed since is a correction no more.
  const built = snapshotOf(model);
  const corrections = (options.corrections ?? []).filter((one) => !commits(built, one));
  if (!released) {
    const nothing = { ...built, resources: [], dataSources: [], ephemerals: [], actions: [] };
    const changes = [...corrections.map((one) => changeOf(one, built)), ...changesBetween(nothing, built)];
    return { changes, refused: [], questions: [], needHooks: new Map() };
  }
  const questions = renameQuestions(model, released);
  keepCompatible(model, released, { ...options, corrections });
  const now = snapshotOf(model);
  const found = changesBetween(released, now).filter((change) => options.counts?.(change) ?? true);
  const changes = inOrder([
    ...withCorrections(found, released, now, { corrections, announced }),
    ...stepsSince(released, model),
  ]);

  const needHooks = new Map<string, string[]>();
  const broken = new Set(
    [...changes.filter(({ breaking }) => breaking), ...found.filter(({ kind }) => RESHAPING.includes(kind))]
      .filter(({ breaking, of }) => breaking && of === "resource")
      .map(({ name }) => name),
  );
  for (const was of released.resources) {
    const successor = successorIn(was, model.resources);
    if (!successor) continue;
    const next = broken.has(was.name) ? upgradeBetween(was, successor) : undefined;
    successor.upgrades = [...was.upgrades, ...(next ? [next.upgrade] : [])];
    if (next?.upgrade.byHook) needHooks.set(successor.name, next.obstacles);
  }
  const refused = changes.filter((change) => change.breaking && !options.accepted.has(idOf(change)));
  return { changes, refused, questions, needHooks };
}

/** The ids of every break between a release and a model, were nothing kept for compatibility. */
export function breaksOf(model: ProviderModel, released: Snapshot): string[] {
  const inBeta = released.beta ? (model.beta ? breaksOf(model.beta, released.beta) : [idOf(BETA_REMOVED)]) : [];
  return [
    ...changesBetween(released, snapshotOf(model))
      .filter(({ breaking }) => breaking)
      .map(idOf),
    ...inBeta,
  ];
}
