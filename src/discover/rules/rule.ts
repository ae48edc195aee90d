import type { Operation } from "../../load/spec.js";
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
  fieldUpdates?: Operation[];
  delete?: Operation;
  /** Other writes to the same object, of which no later rule may make another. */
  covers?: Operation[];
  evidence: string;
}

export interface Context {
  routes: Routes;
  /** The route's operation, unless an object already has it. */
  free(route: Route | undefined, method: string): Operation | undefined;
}

export interface Rule {
  name: string;
  /** The objects that might be created at a route. Of those that share a create, the first that fits is kept. */
  propose(route: Route, context: Context): Proposal[];
}
