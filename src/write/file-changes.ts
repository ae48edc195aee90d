import type { Content } from "./project-files.js";

export interface FileChange {
  path: string;
  /** Absent to remove the file. */
  content?: Content;
  /** The hash of the file that is there now, if one is. */
  before?: string;
}

/** A file that regenerating would destroy: a generated one that was edited, or the user's own at a generated path. */
export interface Conflict {
  path: string;
  kind: "edited" | "foreign";
}

export interface Plan {
  changes: FileChange[];
  conflicts: Conflict[];
}
