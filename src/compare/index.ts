import type { ProviderModel } from "../model/provider-model.js";
import type { Question } from "../question.js";
import { type Change, changesBetween, idOf, successorIn } from "./changes.js";
import { renameQuestions } from "./renames.js";
import { type Snapshot, snapshotOf } from "./snapshot.js";
import { type Softening, soften } from "./soften.js";
import { upgradeBetween } from "./upgrades.js";

export { type Bump, bumpOf, type Change, idOf } from "./changes.js";
export { reviveSnapshot, type Snapshot, snapshotOf, storeSnapshot } from "./snapshot.js";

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
export function compare(model: ProviderModel, released: Snapshot | undefined, softening: Softening): Comparison {
  const stable = compareOne(model, released, softening);
  if (!model.beta && !released?.beta) return stable;
  const beta = model.beta && compareOne(model.beta, released?.beta, softening);
  const known = new Set(stable.changes.map(idOf));
  const own = (beta?.changes ?? [BETA_REMOVED]).filter((change) => !known.has(idOf(change)));
  const changes = [
    ...stable.changes,
    ...own.map((change) => ({ ...change, beta: true, text: `In beta: ${change.text}` })),
  ];
  return {
    changes,
    refused: changes.filter((change) => change.breaking && !softening.accepted.has(idOf(change))),
    questions: [
      ...stable.questions,
      ...(beta?.questions ?? []).filter(({ id }) => !stable.questions.some((one) => one.id === id)),
    ],
    needHooks: new Map([...stable.needHooks, ...(beta?.needHooks ?? [])]),
  };
}

const BETA_REMOVED: Change = {
  kind: "removed",
  breaking: true,
  of: "provider",
  name: "beta",
  text: "The provider was removed.",
  remedy: "Use the stable one.",
};

function compareOne(model: ProviderModel, released: Snapshot | undefined, softening: Softening): Comparison {
  if (!released) {
    const nothing = { ...snapshotOf(model), resources: [], dataSources: [], ephemerals: [], actions: [] };
    return { changes: changesBetween(nothing, snapshotOf(model)), refused: [], questions: [], needHooks: new Map() };
  }
  const questions = renameQuestions(model, released);
  soften(model, released, softening);
  const changes = changesBetween(released, snapshotOf(model));

  const needHooks = new Map<string, string[]>();
  const broken = new Set(changes.filter(({ breaking, of }) => breaking && of === "resource").map(({ name }) => name));
  for (const was of released.resources) {
    const now = successorIn(was, model.resources);
    if (!now) continue;
    const next = broken.has(was.name) ? upgradeBetween(was, now) : undefined;
    now.upgrades = [...was.upgrades, ...(next ? [next.upgrade] : [])];
    if (next?.upgrade.byHook) needHooks.set(now.name, next.obstacles);
  }
  const refused = changes.filter((change) => change.breaking && !softening.accepted.has(idOf(change)));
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
