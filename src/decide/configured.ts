import type { FieldSettings, ProviderSettings, ResourceSettings } from "../config/config-schema.js";
import type { PublishSettings } from "../config/publish-settings.js";
import type { TestSettings } from "../config/test-settings.js";
import type { ApiObject, FoundDataSource, Place, Skipped } from "../discover/findings.js";
import type { Operation, Schema, Spec } from "../load/spec.js";
import type { Correction, Stated } from "../shared/correction.js";
import type { Decision, Rejection } from "../shared/decision.js";
import type { Question } from "../shared/question.js";
import type { FieldUsage, Source } from "./field-usage.js";
import type { Observed } from "./observed.js";

/** The findings, after the spec's extensions and then `tfsmith.yaml` have had their say. */
export interface ConfiguredApi {
  spec: Spec;
  provider: ProviderSettings;
  released?: Released;
  tests: TestSettings;
  observed: Record<string, Observed>;
  publish: PublishSettings;
  resources: Configured<ApiObject>[];
  dataSources: Configured<FoundDataSource>[];
  otherObjects: OtherObject[];
  /** The harmless objects that were found and not chosen. Their calls may still change a list of one that was. */
  leftOut: ApiObject[];
  /** The patterns of `only`. */
  only: readonly string[];
  otherReads: OtherRead[];
  /** Includes the operations of what was excluded. */
  skipped: Skipped[];
  rejections: Rejection[];
  credentialCheck?: Operation;
  /** The open questions about whole objects: key, update and destroy. */
  questions: Question[];
  notes: string[];
  /** What is done without before any resource is built. */
  corrections: Stated[];
  verbs: Verbs;
  /** Filled by the calls of `field()`, and read by `checkFields`. */
  fieldUsage: FieldUsage;
}

/** An object that is left out until it is asked for. */
export type OtherObject = Pick<Configured<ApiObject>, "key" | "name" | "finding"> & { reason: string };

/** A read that would be a data source with `reads: all`. */
export type OtherRead = Pick<Configured<FoundDataSource>, "key" | "name" | "finding">;

export interface Configured<Finding> {
  /** Already has the operations, envelopes, key, job, status and soft-delete mark that the settings give. */
  finding: Finding;
  /** The name under which `tfsmith.yaml` and the lock know it. */
  key: string;
  /** Its name in Terraform, without the provider's. */
  name: string;
  settings: ResourceSettings;
  /** Those about the object as a whole, each with who had the last word. */
  decisions: Decision[];
  /**
   * The settings of one field: its schemas' extensions and markers, then patterns, then its own entry.
   * `path` holds API names from the root; the element of a list or map adds nothing to it.
   */
  field(path: readonly string[], schemas: readonly Schema[]): FieldSettings;
  /** Where the settings that `field()` gives were written, the weakest first. */
  fieldSources(path: readonly string[], schemas: readonly Schema[]): Source[];
  /** Whether any entry of a `fields` section may reach it. If none does, `field()` goes by the schemas alone. */
  hasFieldEntries: boolean;
  /** Set in a stable provider that has a beta one, where a setting may name what only the other has. */
  isStable?: boolean;
  /** The line of `tfsmith.yaml` that names an operation as one of its steps. */
  statedAt?(operation: string): string | undefined;
}

/** The names already given, which stick: from a finding's id to its key. */
export interface GivenNames {
  resources: Readonly<Record<string, string>>;
  dataSources: Readonly<Record<string, string>>;
  answered?: readonly string[];
  /** By key. */
  calls?: Readonly<Record<string, EarlierCalls>>;
}

/** The operations that an object was last generated with. */
export interface EarlierCalls {
  kind: ApiObject["kind"];
  creates: string[];
  read?: string;
  update?: string;
  fieldUpdates: string[];
  delete?: string;
}

/** What the last release has a say in. */
export interface Released {
  /** Its keys and names. */
  names: ReadonlySet<string>;
  /** The keys of those that only a setting made. */
  declared: ReadonlySet<string>;
  /** From the name of each ephemeral resource that is no resource too, to its operation. */
  ephemerals: ReadonlyMap<string, string>;
  /** The names of the resources that are ephemeral ones too. */
  revocable: ReadonlySet<string>;
  /** By key, then by operation: where the object lies in the bodies. */
  envelopes: ReadonlyMap<string, ReadonlyMap<string, { wrap: Place; unwrap: Place }>>;
  /** By key, the field that fills the last parameter of the object's own path. */
  keyFields: ReadonlyMap<string, Place | undefined>;
  /** By the operation of an action or an ephemeral resource, from each attribute's id to its name. */
  attributeNames: ReadonlyMap<string, ReadonlyMap<string, string>>;
  /** The credentials and other settings in its provider block. */
  arguments: ReadonlySet<string>;
  /** The parameters in its provider block. */
  shared: ReadonlySet<string>;
  /** By key, the settings that keep its calls where the rules would now choose others. */
  settings: ReadonlyMap<string, ResourceSettings>;
}

export interface Verbs {
  actions: Configured<ApiObject>[];
  /** One that is inferred stands only if it turns out to give a secret. */
  ephemerals: (Configured<ApiObject> & { isInferred?: boolean })[];
  /** The calls that look like ephemeral resources, and would change something whenever a plan opened them. */
  corrections: Correction[];
  /** Whether the settings leave room for an inferred ephemeral resource of this name. */
  isWanted(name: string): boolean;
}
