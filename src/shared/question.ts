/**
 * A close call that changes behaviour. Its answer is nothing but lines of `tfsmith.yaml`,
 * so a question is open for as long as those settings are absent.
 */
export interface Question {
  /** Stable from run to run, such as `key:repo_label` or `secret:token`. */
  id: string;
  kind:
    | "key"
    | "update"
    | "replace"
    | "secret"
    | "order"
    | "destroy"
    | "invert"
    | "option"
    | "new"
    | "rename"
    | "object"
    | "pair"
    | "login";
  /** In the API's terms, for someone who does not know tfsmith. */
  text: string;
  evidence: string[];
  /** The resources that it is about. Like questions are asked once for all. */
  resources: string[];
  choices: Choice[];
  /** The `value` of the choice that holds until there is an answer. */
  recommended: string;
}

export interface Choice {
  value: string;
  /** What the provider will do. */
  effect: string;
  settings: Setting[];
  /** A text in `settings` that is only a suggestion, and the words in which to ask for the real one. */
  asks?: { prompt: string; suggestion: string };
}

/** A value at a path of `tfsmith.yaml`. */
export interface Setting {
  path: string[];
  value: unknown;
  /** Writes a section on one line. */
  isInline?: boolean;
}
