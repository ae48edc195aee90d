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
  /** The fields that the server returns and the spec lacks, each with a schema that holds no value. */
  unlisted?: { place: string[]; schema: object }[];
}

export interface ExperimentResult {
  name: string;
  /** The settings whose decisions it tests. */
  tests: readonly string[];
  requests: number;
  /** `corrected`: a finding has a setting. `confirmed`: its findings need none. `unfinished`: it ended the probe. */
  verdict: "corrected" | "confirmed" | "nothing found" | "unfinished";
}
