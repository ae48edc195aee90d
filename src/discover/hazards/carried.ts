import type { Identifier, Step } from "../findings.js";

/** A value that a request carries. */
export interface Carried {
  /** As the request calls it. */
  name: string;
  in: "path" | "query" | "body";
  /** Absent for a plain field, and for a constant. */
  identifier?: Identifier;
  isConstant?: boolean;
}

export interface Write {
  purpose: "update" | "delete";
  step: Step;
  carried: readonly Carried[];
}
