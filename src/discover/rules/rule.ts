import type { Operation, Spec } from "../../load/spec.js";
import type { Confidence } from "../../shared/decision.js";
import { isVerb } from "../../vocabulary/words.js";
import type { Ambiguity, ApiObject } from "../findings.js";
import type { Route, Routes } from "../routes.js";

/** An object as a rule sees it. It stands if `describeObject` can fit its operations together. */
export interface Proposal {
  kind: ApiObject["kind"];
  creates: [Operation, ...Operation[]];
  /** The calls that might read it, the best first. */
  reads: (Operation | undefined)[];
  /** Without a read there is too little to show that this is an object. */
  needsRead?: boolean;
  update?: Operation;
  ambiguity?: Ambiguity;
  delete?: Operation;
  /** Other writes to the same object, of which no later rule may make another. */
  covers?: Operation[];

  /** Why this is an object. Like all evidence, it can follow "because". */
  evidence: string;
  /** The default is `likely`. */
  confidence?: Confidence;
  /** These are given where `evidence` or the call's address does not say it. */
  kindEvidence?: string;
  updateEvidence?: string;
  deleteEvidence?: string;
  otherUpdates?: PassedOver[];
  otherDeletes?: PassedOver[];
}

/** An operation that was weighed and not taken. */
export interface PassedOver {
  operation: Operation;
  why: string;
  /** What it would have been under another name. */
  butForName?: Proposal;
}

export function reject(operation: Operation, why: string): PassedOver {
  return { operation, why };
}

/** The proposal, unless its name speaks against it. */
export function unlessNamed(proposal: Proposal, why: string | false | undefined): Proposal | PassedOver {
  return why ? { ...reject(proposal.creates[0], why), butForName: proposal } : proposal;
}

export const namesAction = (noun: string): string | false =>
  isVerb(noun) && `"${noun}" is the name of an action, and not of an object`;

export interface Context {
  spec: Spec;
  routes: Routes;
  /** The route's operation, unless an object already has it. */
  free(route: Route | undefined, method: string): Operation | undefined;
}

export interface Rule {
  name: string;
  /**
   * The objects that might be created at a route, and the operations that have the rule's pattern but are turned down.
   * An empty list says only that the pattern is not there. Of proposals that share a create, the first that fits is kept.
   */
  propose(route: Route, context: Context): (Proposal | PassedOver)[];
}
