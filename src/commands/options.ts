import type { Build } from "../build/index.js";
import type { LoadOptions } from "../load/index.js";
import type { ProviderModel, Resource } from "../model/provider-model.js";
import type { Choice, Question } from "../shared/question.js";
import type { Identity } from "./identity.js";

export type SpecOptions = Omit<LoadOptions, "validate">;

/** For the commands that run Go, and perhaps Terraform or OpenTofu. */
export interface ToolOptions {
  /** Fetches those that are missing. */
  yes?: boolean;
  /** Without `yes`, is asked whether to fetch them. Without either, a tool that is needed and missing is an error. */
  confirmFetch?(question: string, facts: readonly string[]): boolean | Promise<boolean>;
  progress?: Progress;
}

export interface RunOptions extends SpecOptions, ToolOptions {
  /** Takes the recommended answer to every open question, and records it. It also fetches the tools that are missing. */
  yes?: boolean;
  /** Whether to run `go build`. It does by default. */
  build?: boolean;
  /** Without one, and without `yes`, open questions throw `OpenQuestionsError`. */
  interviewer?: Interviewer;
}

export interface Progress {
  /** A step begins, and so the one before it has ended. */
  step(text: string): void;
  note(text: string): void;
  /** The answers so far are now in this project's `tfsmith.yaml`. */
  saved?(dir: string): void;
}

/** Asks a person. Each answer is saved as it is given, so any of these may throw to stop. */
export interface Interviewer {
  spec(): Promise<string>;
  identity(part: keyof Identity, suggestion: string, place?: Place): Promise<string>;
  /** Whether this server, from whose host the spec was fetched, is to be the default endpoint. Without it, it is not. */
  endpoint?(url: string, place?: Place): Promise<boolean>;
  /** Gives the keys of the resources to generate. Those in `others` are not recommended. */
  resources(found: readonly Resource[], others: readonly Offered[], ticks: Ticks): Promise<ReadonlySet<string>>;
  /** Gives the keys of those of the other reads that are to be data sources too. Without it there are none. */
  reads?(found: readonly Offered[], ticks: Ticks): Promise<ReadonlySet<string>>;
  /** Gives those of the verbs to offer as actions. Without it there are none. */
  actions?(found: readonly PossibleAction[], ticks: Ticks): Promise<PossibleAction[]>;
  /** `each` and `together` ask again in that way, and `rest` takes what is recommended from here on. */
  question(question: Question, place: QuestionPlace): Promise<Answer>;
}

export interface Place {
  /** Whether the interviewer may throw `GoBack`. */
  canGoBack?: boolean;
}

/** An interviewer throws this to have its last answer taken back, and that question asked again. */
export class GoBack extends Error {}

/** For the `catch` of a question, which then gives no answer if the interviewer goes back. */
export function unlessBack(error: unknown): undefined {
  if (!(error instanceof GoBack)) throw error;
}

export interface Ticks extends Place {
  /** The keys, or the names of the actions, that are ticked at first. */
  ticked: ReadonlySet<string>;
  /** Keeps the ticks so far, in case the interviewer throws. */
  onChange(ticked: ReadonlySet<string>): void;
}

/** Asks, and puts the answer into a draft's text. Gives false if it has nothing to ask. */
export type Screen = (place: Place) => Promise<boolean>;

/** What a project has only if it asks. */
export interface Offered {
  key: string;
  name: string;
  operation: string;
  tag?: string;
}

export interface PossibleAction {
  name: string;
  operation: string;
}

export type Answer = Choice | "each" | "together" | "rest";

export interface QuestionPlace extends Place {
  number: number;
  /** As far as is known: an answer may open or close others. */
  total: number;
  /** The other way to go through a question about several resources. */
  offer?: "each" | "together";
}

export interface Generated {
  /** The project's folder, as an absolute path. */
  dir: string;
  model: ProviderModel;
  /** The project's paths that were written or removed, or with `check`, that would be. */
  changes: { path: string; kind: "added" | "changed" | "removed" | "edited" | "foreign" }[];
  build?: Build;
  betaBuild?: Build;
}
