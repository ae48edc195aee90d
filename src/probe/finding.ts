import type { Observed } from "../decide/observed.js";

/** Something that the server was seen to do. */
export interface Finding {
  kind: string;
  /** The name of the experiment that saw it. */
  experiment?: string;
  attribute?: string;
  text: string;
  /** The requests that show it, each with the values that matter and its outcome. */
  evidence: string[];
  /** What to add to the resource's entry under `observed`. It is absent if the provider needs no telling. */
  change?: Observed;
}
