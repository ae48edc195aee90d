/** stated: a keyword of the spec says so. likely: its structure or prose suggests it. guess: only a name does. */
export type Confidence = "stated" | "likely" | "guess";

/** What a rule concluded, and why. */
export interface Inference<T = unknown> {
  rule: string;
  /** As a user would write it in `tfsmith.yaml`. */
  value: T;
  confidence: Confidence;
  /** What the rule saw, in words that can follow "because". */
  evidence: string;
  /** The JSON pointer of the place in the spec where it saw that. */
  pointer?: string;
  /** The other values that it weighed. */
  considered?: { value: T; evidence: string }[];
}

/** A rule recognised its pattern in an operation, and turned the operation down. */
export interface Rejection {
  rule: string;
  operation: string;
  why: string;
  /** Its name alone is the cause, so `objects` in `tfsmith.yaml` can make it an object. */
  byName?: boolean;
}

/** Who chose a value. `assumed` is a recommended answer that nobody has confirmed. */
export type Author = "rule" | "release" | "extension" | "probe" | "assumed" | "config";

/** One setting of `tfsmith.yaml`, with its value and who chose it. The same words explain, override and keep a guess. */
export interface Decision {
  /** `Attribute.id`, which survives a rename. Absent for the object as a whole. */
  attribute?: string;
  /** As in `tfsmith.yaml`, such as `key`, `update`, `read.unwrap` or `sensitive`. */
  setting: string;
  /** What a user would write there. */
  value: unknown;
  by: Author;
  /** Where it was written, unless a rule or the last release chose it. */
  where?: string;
  /** What the rule said, also when it was overruled. */
  inferred?: Inference;
}

/** What an experiment saw on the real API. */
export interface Sighting {
  experiment?: string;
  /** Its name in Terraform. */
  attribute?: string;
  text: string;
  /** The requests that show it. */
  evidence: string[];
  /** The settings that follow from it, each with its path below the resource's entry under `observed`. */
  settings: { path: string[]; value: unknown }[];
}
