import type { LocalAttributes } from "../config/face-settings.js";
import type { MoveSource, OldProviderSettings } from "../config/moving-settings.js";
import type { PublishSettings } from "../config/publish-settings.js";
import type { TestSettings } from "../config/test-settings.js";
import type { OtherObject, OtherRead } from "../decide/configured.js";
import type { Observed } from "../decide/observed.js";
import type { ApiObject, FoundDataSource, Place, Skipped } from "../discover/findings.js";
import type { Schema, Spec } from "../load/spec.js";
import type { Correction } from "../shared/correction.js";
import type { Decision, Rejection } from "../shared/decision.js";
import type { Question } from "../shared/question.js";

export type { EarlierCalls } from "../decide/configured.js";

/**
 * The one description of a provider. Its parts mirror the Go declarations in
 * `templates/go/internal/runtime/api`, where each is explained, and add what they were made from.
 */
export interface ProviderModel {
  name: string;
  namespace: string;
  /** The Go module's path. */
  module: string;
  /** The API's own name. */
  title: string;
  doc: string;
  endpoint?: string;
  /** What the endpoint must end with, when the spec's server is only a path. */
  basePath?: string;
  /** The `http://` defaults that `tfsmith.yaml` states. Unlike the spec's, they get credentials. */
  trustedUrls?: string[];
  servers: OtherServer[];
  variables: ProviderSetting[];
  shared: ProviderSetting[];
  headers: ReadonlyMap<string, string>;
  auth: Scheme[];
  /** Set when `tfsmith.yaml` states the schemes, in the place of the spec's. */
  statesAuth: boolean;
  /** The calls that go to one of the servers, or that take other credentials than `takes`. */
  routes: Route[];
  takes?: string[];
  /** By operation, the decisions on its `server` and its `credentials`. */
  routeDecisions: ReadonlyMap<string, Decision[]>;
  check?: Call;
  face?: ProviderFace;
  oldCode?: OldCode;

  /** Sorted by name, as are the data sources. */
  resources: Resource[];
  /** Single reads and lists. The runtime derives one more from each resource that can be read. */
  dataSources: DataSource[];
  otherObjects: OtherObject[];
  otherReads: OtherRead[];

  /** An ephemeral resource may be one of the resources. */
  ephemerals: Resource[];
  actions: Resource[];
  /** Whether this is the beta provider, and for the stable one, its beta if it has one. */
  isBeta: boolean;
  beta?: ProviderModel;
  /** What has left the spec, and is served as it was released until the next major version. */
  retired: { resources: DeclaredResource[]; dataSources: DeclaredDataSource[] };
  /** What the mock is made from. */
  spec: Spec;
  tests: TestSettings;
  observed: Record<string, Observed>;
  publish: PublishSettings;

  /** All that are open: those about whole objects, then those about fields. */
  questions: Question[];
  skipped: Skipped[];
  /** Each time that an operation was turned down, in order. It may have a use all the same. */
  rejections: Rejection[];
  corrections: Correction[];
  improvements: Improvement[];
  notes: string[];
  names: Names;
}

/** What tfsmith would now infer otherwise than it did for the last release. The provider stays as released until it is taken. */
export interface Improvement {
  /** A resource's or a data source's key, and for one of its attributes, that one's dotted path. */
  id: string;
  /** The version step that taking it would need. */
  bump: "patch" | "minor" | "major";
  /** What the provider's users would see, as whole sentences in Markdown. */
  changes: string[];
  /** The values that the rules now give, such as `collection: ordered`. */
  settings: string[];
}

/** The names that the lock keeps. The first two go from a finding's id to its key. */
export interface Names {
  resources: Record<string, string>;
  dataSources: Record<string, string>;
  attributes: GivenAttributes;
  /** From a resource's key to the attributes that address it, in order. */
  keys: Record<string, string[]>;
  /** The entries of `tfsmith.yaml` that have named something. One that no longer does is no typing mistake. */
  answered: string[];
  /** The harmful calls that `tfsmith.yaml` named before calls were checked. A lock from that time has no such list. */
  disused?: string[];
  /** The keys that were given to the findings of a second spec. */
  beta?: Pick<Names, "resources" | "dataSources">;
}

/**
 * From a resource's or a data source's key, then an attribute's id, to its name. An attribute that is
 * spelled as the API spells it is left out, since no other can take its name.
 */
export type GivenAttributes = Readonly<Record<string, Readonly<Record<string, string>>>>;

export interface ProviderSetting {
  name: string;
  wire: string;
  default?: string;
  enum?: string[];
  doc?: string;
}

export interface OtherServer {
  setting: string;
  url?: string;
  beside?: string;
  /** Its URL as the spec writes it, by which it keeps its name. */
  inSpec?: string;
}

export interface Route {
  method: string;
  path: string;
  server?: string;
  takes?: string[];
  open?: boolean;
}

export type Scheme = {
  reach?: "Everywhere" | "OnlyWhereTaken";
  doc?: string;
  /** No call needs it: it is a second place for a key, or goes beside a credential. */
  isSpare?: boolean;
} & (
  | { kind: "Token"; setting: string; in: Location; name: string; prefix?: string }
  | { kind: "Basic" | "Digest" }
  | {
      kind: "OAuth2";
      tokenUrl?: string;
      refreshUrl?: string;
      discoveryUrl?: string;
      scopes: string[];
      clientOnly?: boolean;
    }
);

export interface Resource extends DeclaredResource {
  finding: ApiObject;
  /** The object's own, then those of its fields. */
  decisions: Decision[];
}

export interface DeclaredResource {
  /** The name under which `tfsmith.yaml` and the lock know it. */
  key: string;
  /** Its name in Terraform, without the provider's. */
  name: string;
  tag?: string;
  /** Operation ids, written `METHOD /path`. */
  operations: { creates: string[]; read?: string; update?: string; fieldUpdates: string[]; delete?: string };

  doc: string;
  notes: string[];
  warnings: string[];
  links: { title: string; url: string }[];
  deprecated?: string;
  kind: "Owned" | "Singleton" | "Association";

  create: Call[];
  read?: Call;
  update: Call[];
  delete?: Call;
  lists: Call[];
  lookup?: Lookup;
  /** It is all the links of one object: its read lists them, and its one list's calls make every change. */
  ownsLinks?: boolean;
  /** Set by `on_destroy` alone. Without it a singleton is forgotten, and any other destroy with no delete fails. */
  onDestroy?: "Forget" | "Refuse" | "Reset";
  /** Why the API's delete is not used, as a whole sentence. */
  whyNoDelete?: string;
  /** Why the create must not be called, in whole sentences. */
  whyNoCreate?: string;
  adoptExisting?: boolean;

  /** The names of the attributes in the import ID, in order. */
  keys: string[];
  importFormats: string[];
  id?: string;
  status?: { at: Place; pending: string[]; failed: string[] };
  gone?: { statuses: number[]; at?: Place; values: string[] };
  retryStatuses: number[];
  mutex?: string;
  /** In milliseconds. */
  timeouts: { create?: number; read?: number; update?: number; delete?: number; lag?: number };
  /** The name that the settings say it had, or false if they say that it is new. */
  renamedFrom?: string | false;
  fullName?: string;
  iam?: { scope: "WholePolicy" | "OneRole" | "OneMember"; versionAt?: string };
  deletionPolicy?: string;
  formerly: string[];
  aliases: string[];
  upgrades: Upgrade[];
  /** Set when the user has taken its declaration over. */
  handwritten?: boolean;
  face?: Face;

  attributes: Attribute[];
  remarks: Remark[];
}

/** What a type has besides its fields, to look as it did in an earlier provider. */
export interface Face {
  /** Further names for the very same type. */
  names: string[];
  /** Set when an earlier provider had the type. A resource's upgrades count from it. */
  schemaVersion?: number;
  identity?: { version: number; attributes: Record<string, string> };
  timeoutsBlock?: boolean;
  movedFrom?: MoveSource[];
  /** The name of a resource's data source, where that differs. */
  sourceName?: string;
  /** The local attributes of a data source, or of a resource's. A resource's own are among its attributes. */
  sourceLocals?: LocalAttributes;
  /** The template of a data source's id. */
  id?: string;
}

/** The hand-written provider that is served in the same binary. Types are written as `takeover` writes them. */
export interface OldCode {
  providers: OldProviderSettings[];
  /** The types that it no longer serves, those that it still does if it has them, and those that it must have. */
  moved: string[];
  staying: string[];
  kept: string[];
}

export interface ProviderFace {
  /** By the argument's own name. */
  arguments: Record<string, { name?: string; env?: string[] }>;
  locals: Attribute[];
}

/** How an object is found by what people call it. */
export interface Lookup {
  /** The root attribute that it finds. */
  key: string;
  /** The dotted paths of the natural keys, the most usual first, and of the fields that only narrow a search. */
  by: string[];
  within: string[];
  lists: { list: Call; filters: Param[] }[];
  /** Each takes a natural key in its path. */
  reads: Call[];
}

/** What takes a resource's state one version on. */
export interface Upgrade {
  moves: { from: string; to: string }[];
  byHook: boolean;
}

export interface DataSource extends DeclaredDataSource {
  finding: FoundDataSource;
  /** The object's own, then those of its fields. */
  decisions: Decision[];
}

export interface DeclaredDataSource {
  key: string;
  name: string;
  tag?: string;
  doc: string;
  deprecated?: string;
  read: Call;
  arguments: Attribute[];
  lookup?: Lookup;
  /** The attribute that holds the elements, if this is a list. */
  items?: string;
  /** Of the result, or of each element. Empty when `of` supplies them. */
  attributes: Attribute[];
  /** The name of the resource whose instances the list holds. */
  of?: string;
  face?: Face;
  remarks: Remark[];
}

/** Where the provider departs from the spec, or the API falls short of what a provider needs. */
export interface Remark {
  kind: RemarkKind;
  /** The attribute's dotted path in Terraform, or in the API's names if it was dropped. */
  attribute?: string;
  /** A whole sentence that makes sense by itself. */
  text: string;
  /** The change to the spec, the API or `tfsmith.yaml` that would close the gap. */
  cure?: string;
}

export type RemarkKind =
  | "renamed"
  | "merged"
  | "recursion"
  | "pattern"
  | "dropped"
  | "never-read"
  | "replaces"
  | "no-read"
  | "no-update"
  | "no-delete"
  | "no-key"
  | "sought-key";

export type AttributeType =
  "String" | "Integer" | "Number" | "Bool" | "Object" | "List" | "Set" | "Map" | "Dynamic" | "JSON";

/** In the order in which they are written. */
export const TRAITS = [
  "Required",
  "Optional",
  "Output",
  "Constant",
  "CreateOnly",
  "UpdateOnly",
  "URLOnly",
  "NeverRead",
  "Immutable",
  "Parent",
  "Shared",
  "Sensitive",
  "Volatile",
  "Echoed",
  "OnlyIfConfigured",
  "SendEmpty",
  "OmitEmpty",
  "Nullable",
  "Ordered",
  "Variant",
  "Whole",
  "StrictEnum",
  "AboveMin",
  "BelowMax",
  "Retired",
  "Mirrored",
  "Additive",
  "ServerKeys",
  "Managing",
  "CreateOption",
  "Rewritten",
  "ClearedIfOmitted",
  "SendNull",
  "NoReplace",
  "Block",
  "ListOfOne",
  "SetOfOne",
  "NotComputed",
  "Fallback",
  "Unsent",
] as const;
export type Trait = (typeof TRAITS)[number];

export type TimeFormat = "Time" | "LocalTime" | "EpochSeconds" | "EpochMillis";
export type UnionFormat = "Scalar" | "IntegerOrText" | "NumberOrText" | "BoolOrText";
export type Format = TimeFormat | UnionFormat | "Quoted" | "Inverted" | "Keyed" | "File" | "Base64" | "Octal";

export interface Attribute {
  /**
   * Unique in its resource and unchanged by a rename: `path` as a JSON Pointer with no leading slash. What is no
   * property is marked: `{identifier}`, `?query:parameter`, `(variant)`, and `=` before a call's own constant.
   * So is a key that shares its place with another attribute: `~key:identifier`.
   */
  id: string;
  /** API names from the root, as `tfsmith.yaml` addresses it. An element has its collection's; a variant adds its own. */
  path: readonly string[];
  /** Empty for an element. */
  name: string;
  /** The name that a variant asks for, where its path has only a number to tell it by. */
  label?: string;
  type: AttributeType;
  is: Set<Trait>;

  /** Its place in the parent's JSON object in a create, and where an update or a response has it elsewhere. */
  wire: Place;
  updateAs?: Place;
  readAs?: Place;
  pick?: Place;
  format?: Format;

  attributes: Attribute[];
  elem?: Attribute;
  key?: string;
  /** By their names in Terraform. */
  refers?: { resource: string; attribute: string };

  fullName?: string;
  /** The form of the full name, for a reference that is sent as it is given. */
  nameForm?: string;
  twinOf?: string;
  /** Set on an optional input that the API requires: a nested secret with a twin, or a value that only the delete takes. */
  expected?: boolean;
  aliasOf?: string;
  /** The dotted path at which a root attribute is configured. Terraform shows the attribute itself as an output. */
  givenAt?: string;
  /** The type of resource that a JSON:API relationship leads to. The attribute holds the id alone. */
  related?: string;
  /** For a link's key: the read of the object that it names, and the properties of that which the link's calls need. */
  target?: { read: Call; fields: string[] };
  /** For a root list that no update carries: the calls that change it. */
  listUpdate?: ListUpdate;
  /** The name or path that the settings say it had, or false if they say that it is new. */
  renamedFrom?: string | false;
  /** In its wire form. */
  default?: unknown;
  compare?: "IgnoreCase" | "IgnoreTrailingDot" | "SameJSON" | "SameName" | "SameMember";
  changesWith?: string[];

  enum?: string[];
  pattern?: string;
  min?: number;
  max?: number;
  conflicts?: string[];
  requiredWith?: string[];
  exactlyOneOf?: string[];
  atLeastOneOf?: string[];

  deprecated?: string;
  doc?: string;

  /** What it was made from. */
  schemas: Readonly<{ parameter?: Schema; create?: Schema; update?: Schema; read?: Schema }>;
}

export type Location = "Query" | "Header" | "Cookie" | "Body";

export interface Call {
  /** The operation's id. */
  operation: string;
  method: string;
  /** `{name}` and `{+name}` stand for root attributes. */
  path: string;
  params: Param[];

  body?: "JSONBody" | "FormBody" | "MergePatch" | "JSONPatch" | "Multipart" | "FileBody";
  contentType?: string;
  parts?: Record<string, string>;
  fields?: Param[];
  only?: string[];
  places?: Record<string, Place>;
  inQuery?: Param[];
  when?: "Set" | "Cleared";
  wrap: Place;
  mask?: Param;
  overwrites?: boolean;

  unwrap: Place;
  beside?: string[];
  match?: string[];
  /** The read is of a link's parent, which has one such link at most. */
  exclusive?: boolean;
  paging?: CallPaging;
  job?: CallJob;
  /** In the place of the resource's. False is for none. */
  status?: DeclaredResource["status"] | false;
  retryStatuses?: number[];
  /** In milliseconds. */
  timeout?: number;

  ifMatch?: boolean;
  needsIfMatch?: boolean;
  idempotencyKey?: Param;
  /** The status with which a create says that the object was there before. */
  existed?: number;
  /** The key that a create has to look for and confirm, and the place in its response that is tried first. */
  findsKey?: string;
  keyAt?: Place;
}

/** It has either `replace`, or `add` and `remove`. In its calls `{list}` stands for an element, and `{list.field}` for a part of one. */
export interface ListUpdate {
  replace?: Call;
  add?: ElementCall;
  change?: ElementCall;
  remove?: ElementCall;
  /** For an exclusive set: the call that replaces all the links, by which its destroy sends the empty list. */
  clear?: Call;
  keys?: string[];
  deletes?: boolean;
  target?: Attribute["target"];
}

export interface ElementCall {
  call: Call;
  fields: ElementField[];
  batch?: number;
}

export interface ElementField {
  place: Place;
  from?: string;
  constant?: unknown;
  quoted?: boolean;
}

export interface Param {
  in: Location | "Path";
  name: string;
  envelope?: string;
  from?: string;
  value?: string;
  default?: unknown;
  style?: "Label" | "Matrix" | "Deep" | "Verbatim" | "AsJSON" | "Stringified";
  join?: string;
  reserved?: boolean;
  inList?: boolean;
  required?: boolean;
}

export interface CallPaging {
  by: "Page" | "Offset" | "Cursor" | "NextLink" | "Single";
  param?: string;
  inBody?: boolean;
  envelope?: string;
  within?: Param;
  fromZero?: boolean;
  bareStart?: boolean;
  sizeParam?: string;
  size?: number;
  next?: Place;
  total?: Place;
}

export interface CallJob {
  at: Place;
  poll: string;
  params: Param[];
  unwrap: Place;
  status: Place;
  done: string[];
  failed: string[];
  error?: Place;
  result?: Place;
}
