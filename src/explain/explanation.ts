import type { Author, Decision, Inference, Rejection, Sighting } from "../shared/decision.js";
import type { Doubt, Harm } from "../shared/harm.js";
import type { Setting } from "../shared/question.js";

/** What `explain --json` prints. With a subject, each list holds only what concerns it. */
export interface Explanation {
  provider: string;
  subject?: Subject;
  resources: ExplainedResource[];
  /** Those that belong to no resource. A resource's own is here only as the subject, `data.NAME`. */
  dataSources: ExplainedDataSource[];
  operations: ExplainedOperation[];
  /** Each time that a rule turned an operation down. A later rule may have taken it. */
  rejections: Rejection[];
  /** The riskiest first. */
  guesses: Guess[];
  /** Other ways to decide about the subject. Each was tried, and changes the provider. */
  alternatives: Alternative[];
}

export type Subject =
  { kind: "resource" | "data source"; name: string; attribute?: string } | { kind: "operation"; operations: string[] };

export interface ExplainedResource {
  /** Its name in Terraform, without the provider's. */
  name: string;
  create: string;
  creates: string[];
  read: string | null;
  update: string | null;
  /** The calls that each change only the fields in their own body. */
  fieldUpdates: string[];
  /** All that the probe saw, also where that changed no decision. */
  findings: readonly Sighting[];
  delete: string | null;
  /** What a destroy does, in words that can follow "a destroy". */
  onDestroy: string;
  /** The attributes in the import ID, in order. */
  keys: string[];
  /** At every depth. */
  attributes: ExplainedAttribute[];
  /** Each is a set of fields or parameters by which its data source finds one object. */
  lookups: string[][];
  decisions: ExplainedDecision[];
}

export interface ExplainedDataSource {
  name: string;
  read: string;
  /** The resource whose attributes it shows, and whose decisions hold for them. */
  of: string | null;
  attributes: ExplainedAttribute[];
  decisions: ExplainedDecision[];
}

/** `refuse` is a replacement that the plan will not make. With `none`, nothing reaches the API. */
export type OnChange = "update" | "replace" | "refuse" | "none";

export interface ExplainedAttribute {
  /** Dotted, as in Terraform. */
  name: string;
  /** Its names in the API's requests and responses: dotted, with no envelope and no index. */
  fields: string[];
  input: boolean;
  required: boolean;
  sensitive: boolean;
  /** Null for anything but a list or a set. */
  ordered: boolean | null;
  /** Null for an output, and in a data source. */
  onChange: OnChange | null;
  /** Why a change does that, or why it is an output. */
  reason?: Reason;
  /** Why it is sensitive. */
  hidden?: Reason;
  /** `file:line` of its schema. */
  at?: string;
}

export interface Reason {
  /** Words that can follow "because". */
  because: string;
  /** Where to see that, each as `file:line` with what stands there. */
  sources: { at: string; what: string }[];
}

export interface ExplainedDecision extends Decision {
  /** Dotted, as in Terraform, or as in the API for a field that is no attribute. Absent for the object as a whole. */
  attribute?: string;
  /** The key of the spec that set it: an `x-` key, or `description` for a marker such as "Output only." */
  extension?: string;
  /** For a value that the last release keeps: what to pass to `generate --improve` to give it up. */
  improve?: string;
  /** The keys that lead to its setting in `tfsmith.yaml`. */
  path: string[];
  /** `at` is the `file:line` of its pointer. */
  inferred?: Inference & { at?: string };
  /** What the probe saw of this setting. Unless the probe chose the value, another may have won. */
  seen?: Sighting;
}

export interface ExplainedOperation {
  operation: string;
  operationId?: string;
  at?: string;
  uses: Use[];
  /** On its server and its credentials, where it does not simply go to the endpoint with all of them. */
  decisions?: ExplainedDecision[];
  /** Why it has no use. */
  skipped?: string;
}

export interface Use {
  of: "resource" | "data source" | "ephemeral resource" | "action" | "provider";
  name: string;
  role: "create" | "read" | "update" | "delete" | "list" | "poll" | "call" | "check";
}

/** A decision that neither a person nor a keyword of the spec has settled. */
export interface Guess {
  /** What to pass to `explain`, such as `server.name` or `data.servers`. */
  subject: string;
  setting: string;
  value: unknown;
  by: Author;
  /** Absent unless a rule chose this value. */
  rule?: string;
  /** What it could do if it is wrong. */
  harm: Harm;
  doubt: Doubt;
  /** What the provider does, as a sentence without its full stop. */
  effect: string;
  because: string;
}

export interface Alternative {
  /** When to choose it and what follows, in whole sentences. */
  effect: string;
  settings: Setting[];
}
