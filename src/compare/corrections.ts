// To stop doing harm corrects a result. It is no breaking change, and nor is what follows from it.

import type { DeclaredResource } from "../model/provider-model.js";
import { replaces } from "../model/resources/gaps.js";
import { hasIdentity } from "../model/views.js";
import type { Correction } from "../shared/correction.js";
import { refusesDestroy } from "./calls.js";
import { type Change, idOf, subjectOf, successorIn } from "./changes.js";
import type { Snapshot } from "./snapshot.js";

/** Whether a provider does what a correction is about. A snapshot does not hold the credential check. */
export function commits(snapshot: Snapshot, { of, name, role, operation, attribute }: Correction): boolean {
  const isIt = (call: { operation: string } | undefined) => call !== undefined && call.operation === operation;
  if (of === "provider") return false;
  if (of === "data source") return snapshot.dataSources.some((one) => one.name === name && isIt(one.read));
  const resource = (of === "resource" ? snapshot.resources : snapshot.ephemerals).find((one) => one.name === name);
  if (!resource) return false;
  if (of === "ephemeral resource") return true;
  if (role === "destroy") return !resource.delete && resource.kind !== "Singleton" && resource.onDestroy === "Forget";
  if (role === "create" && resource.whyNoCreate) return false;
  if (attribute && !resource.attributes.some((one) => one.name === attribute && !replaces(one))) return false;
  const { create, read, update, lists } = resource;
  return { create, read: [read], update, delete: [resource.delete], list: lists, check: [] }[role].some(isIt);
}

const NO_LONGER: Record<Correction["role"], string> = {
  create: "is no longer created by",
  read: "is no longer read by",
  update: "is no longer updated by",
  delete: "is no longer deleted by",
  list: "is no longer listed by",
  check: "no longer checks its credentials with",
  destroy: "is no longer left behind by a destroy",
};

export function changeOf(correction: Correction, now: Snapshot): Change {
  const { of, name, role, operation, attribute, reason } = correction;
  const subject = subjectOf(of, now.name, name);
  const change = { breaking: false, safety: "correction", of, name } as const;
  if (attribute) {
    const text = `${subject}: \`${attribute}\` now replaces the object when it changes. ${reason}`;
    return { ...change, kind: "replaces", attribute, text };
  }
  const isGone = of === "data source" ? !now.dataSources.some((one) => one.name === name) : of === "ephemeral resource";
  const resource = of === "resource" ? now.resources.find((one) => one.name === name) : undefined;
  const says = isGone ? "was removed" : `${NO_LONGER[role]}${operation ? ` \`${operation}\`` : ""}`;
  const outcome = isGone ? "Take it out of your configuration." : resource && outcomeOf(role, resource);
  return {
    kind: ["harmful", role, operation].filter(Boolean).join(" "),
    ...change,
    text: [`${subject} ${says}.`, reason, outcome].filter(Boolean).join(" "),
  };
}

const STOP_MANAGING = "To stop managing one, use a `removed` block with `destroy = false`.";

function outcomeOf(role: Correction["role"], resource: DeclaredResource): string | undefined {
  const { create, update, delete: remove } = resource;
  const instead = role === "create" ? create[0] : role === "update" ? update[0] : undefined;
  if (role === "create" && resource.whyNoCreate) return "To create one now fails. Import those that exist.";
  if (role === "destroy" && remove) return "To keep one, use a `removed` block with `destroy = false`.";
  if (role === "destroy") return STOP_MANAGING;
  if (role === "delete") {
    if (remove) return `It is now deleted by \`${remove.operation}\`.`;
    return refusesDestroy(resource)
      ? `To destroy or replace it now fails. ${STOP_MANAGING}`
      : "A destroy now leaves the object in place.";
  }
  if (instead) return `It now uses \`${instead.operation}\`.`;
  return role === "update" ? "It has no update now, so read the plan before you change one." : undefined;
}

/** What is left of a type's schema can change in these ways when a call goes. Without an entry, in any way. */
const FOLLOWING: Partial<Record<Correction["role"], string[]>> = {
  delete: ["destroy", "delete"],
  destroy: ["destroy"],
  list: [],
  check: [],
};

function follows(change: Change, { of, name, role, attribute }: Correction, released: Snapshot): boolean {
  if (attribute) return false;
  const isOwn = change.of === of && change.name === name;
  if (of !== "resource") return isOwn && change.kind === "removed" && change.attribute === undefined;
  const kinds = FOLLOWING[role];
  const isListed = released.dataSources.some((one) => one.name === change.name && one.of === name);
  const isDerived = change.name === name || (change.of === "data source" && isListed) || isFunctionOf(change, name);
  const isRemoval = change.kind === "removed" && change.attribute === undefined;
  // Only a harmful delete is a reason for another.
  if (!kinds) return isDerived && change.kind !== "delete";
  // What cannot be deleted is no ephemeral resource, and what cannot be listed no list resource.
  const lost = role === "list" ? "list resource" : "ephemeral resource";
  return isOwn ? kinds.includes(change.kind) || isRemoval : change.name === name && change.of === lost && isRemoval;
}

const isFunctionOf = ({ of, name }: Change, resource: string) =>
  of === "function" && [`${resource}_id`, `${resource}_name`].includes(name);

export interface Corrected {
  /** The harmful calls that the project has had since its last release. */
  corrections: readonly Correction[];
  /** The ids of the changes that an earlier run has put in the changelog. */
  announced: ReadonlySet<string>;
}

/** The changes, with the breaks that follow from a correction or from a newly found secret turned into corrections. */
export function withCorrections(changes: Change[], released: Snapshot, now: Snapshot, corrected: Corrected): Change[] {
  const { corrections, announced } = corrected;
  const own = corrections.map((correction) => changeOf(correction, now));
  const ids = own.map(idOf);
  // A break that comes later than the correction has another cause, such as a new spec.
  const fresh = corrections.filter((_, at) => !announced.has(ids[at] as string));
  const hidden = released.resources.filter((was) => {
    const successor = successorIn(was, now.resources);
    return successor && hasIdentity(was) && !hasIdentity(successor) && String(was.keys) === String(successor.keys);
  });
  const followsSecret = (change: Change) =>
    change.kind === "removed" &&
    hidden.some(({ name }) => (change.of === "list resource" && change.name === name) || isFunctionOf(change, name));

  const isSaid = ({ of, name, kind, attribute }: Change) =>
    attribute === undefined &&
    corrections.some(
      (one) =>
        one.of === of &&
        one.name === name &&
        (of === "resource" ? FOLLOWING[one.role]?.includes(kind) : kind === "removed"),
    );
  // A correction says itself which call has gone, and which has come.
  const isTold = ({ of, name, kind, attribute, text }: Change) =>
    attribute === undefined &&
    corrections.some(
      (one) =>
        one.of === of &&
        one.name === name &&
        one.role === kind &&
        !one.attribute &&
        (kind === "create" || kind === "destroy" || text.includes(`\`${one.operation}\``)),
    );
  return [
    ...own,
    ...changes.flatMap((change): Change[] => {
      if (!change.breaking) return change.behaviour && isTold(change) ? [] : [change];
      if (isSaid(change) || ids.includes(idOf(change))) return [];
      const why = followsSecret(change) ? " It would show a key that is a secret." : "";
      const isCorrection =
        why !== "" || announced.has(idOf(change)) || fresh.some((one) => follows(change, one, released));
      return isCorrection
        ? [{ ...change, breaking: false, safety: "correction", text: `${change.text}${why} ${change.remedy}` }]
        : [change];
    }),
  ];
}
