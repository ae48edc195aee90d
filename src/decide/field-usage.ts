// Which field settings the model has asked about, and what they came to.
import type { FieldSettings } from "../config/config-schema.js";
import type { Origin } from "../config/problems.js";
import type { Discovery } from "../discover/findings.js";

/** Settings of a field that were written in one place: an entry of a `fields` section, or a schema's extensions. */
export interface Source {
  settings: FieldSettings;
  origin: Origin;
  written?: string;
  /** Absent for an entry that names one field. */
  matches?: (name: string) => boolean;
  /** The resource or data source whose `fields` it stands in. */
  key?: string;
  isObserved?: boolean;
}

/** One key of a `fields` section. */
export interface FieldEntry extends Source {
  written: string;
  used: boolean;
}

/** What is said of one field, the weakest first, and what that comes to. */
export interface Reach {
  path: readonly string[];
  sources: Source[];
  /** What holds before any entry. */
  ofSchemas: FieldSettings;
  settings: FieldSettings;
}

/** What the model has asked about one resource or data source, which is how `checkFields` knows its fields. */
export interface FieldLog {
  key: string;
  entries: FieldEntry[];
  /** The path of every field, in the API's spelling, once for each time that it was asked about. */
  asked: (readonly string[])[];
  /** The fields that have any settings of tfsmith's own, by dotted path. */
  reached: Map<string, Reach>;
}

/** Which of the two providers is being decided. `hasBeta` is set on meeting anything that is for the beta one alone. */
export interface Channel {
  isStable: boolean;
  hasBeta?: boolean;
  /** Gives the findings of a second spec the names that the stable provider has for them. */
  rename?(found: Discovery): Discovery;
}

export interface FieldUsage {
  channel: Channel;
  /** The entries of the top-level `fields`. */
  shared: FieldEntry[];
  logs: FieldLog[];
  /** The keys of what is not generated, whose fields are therefore never seen. */
  leftOut: string[];
}
