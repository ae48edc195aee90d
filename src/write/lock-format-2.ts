// Format 2, as docs/lock.md describes it. The names in quotes are in users' files, and never change.

import { z } from "zod";
import type { ReleasedDataSource, ReleasedResource, ReleasedSetting, Snapshot } from "../compare/index.js";
import {
  type Attribute,
  type AttributeType,
  type Call,
  type CallJob,
  type CallPaging,
  type ElementCall,
  type ElementField,
  type Face,
  type Format,
  type ListUpdate,
  type Lookup,
  type Names,
  type OtherServer,
  type Param,
  type Route,
  TRAITS,
  type Trait,
  type Upgrade,
} from "../model/provider-model.js";
import type { Correction } from "../shared/correction.js";
import type { Calls, Lock, LockedRelease } from "./lock.js";
import { adopted } from "./lock-adopted.js";
import { type AttributeLine, attributeLines, attributesFrom } from "./lock-attributes.js";
import {
  anything,
  type Codec,
  converted,
  dictionary,
  flag,
  formerName,
  hashes,
  lazy,
  list,
  number,
  object,
  oneLine,
  optional,
  type Properties,
  plain,
  sortedSet,
  text,
  texts,
  unlessEmpty,
  version,
  words,
} from "./lock-codec.js";

type Part<Key extends keyof ReleasedResource> = NonNullable<ReleasedResource[Key]>;

const place: Codec<readonly string[]> = texts;
const some = <Value>(codec: Codec<Value>) => unlessEmpty(list(codec));
const record = <Value>(codec: Codec<Value>) => unlessEmpty(dictionary(codec), {});
const inLine = <Value>(codec: Codec<Value>) => oneLine(some(codec));

const trait = words<Trait>({
  Required: "required",
  Optional: "optional",
  Output: "output",
  Constant: "constant",
  CreateOnly: "create_only",
  UpdateOnly: "update_only",
  URLOnly: "url_only",
  NeverRead: "never_read",
  Immutable: "immutable",
  Parent: "parent",
  Shared: "shared",
  Sensitive: "sensitive",
  Volatile: "volatile",
  Echoed: "echoed",
  OnlyIfConfigured: "only_if_configured",
  SendEmpty: "send_empty",
  OmitEmpty: "omit_empty",
  Nullable: "nullable",
  Ordered: "ordered",
  Variant: "variant",
  Whole: "whole",
  StrictEnum: "strict_enum",
  AboveMin: "above_min",
  BelowMax: "below_max",
  Retired: "retired",
  Mirrored: "mirrored",
  Additive: "additive",
  ServerKeys: "server_keys",
  Managing: "managing",
  CreateOption: "create_option",
  Rewritten: "rewritten",
  ClearedIfOmitted: "cleared_if_omitted",
  SendNull: "send_null",
  NoReplace: "no_replace",
  Block: "block",
  ListOfOne: "list_of_one",
  SetOfOne: "set_of_one",
  NotComputed: "not_computed",
  Fallback: "fallback",
  Unsent: "unsent",
});

const traits = converted<Set<Trait>, Trait[]>(
  some(trait),
  (is) => TRAITS.filter((one) => is.has(one)),
  (all) => new Set(all),
);

const type = words<AttributeType>({
  String: "string",
  Integer: "integer",
  Number: "number",
  Bool: "bool",
  Object: "object",
  List: "list",
  Set: "set",
  Map: "map",
  Dynamic: "dynamic",
  JSON: "json",
});

const format = words<Format>({
  Time: "time",
  LocalTime: "local_time",
  EpochSeconds: "epoch_seconds",
  EpochMillis: "epoch_millis",
  Scalar: "scalar",
  IntegerOrText: "integer_or_text",
  NumberOrText: "number_or_text",
  BoolOrText: "bool_or_text",
  Quoted: "quoted",
  Inverted: "inverted",
  Keyed: "keyed",
  File: "file",
  Base64: "base64",
  Octal: "octal",
});

const comparison = words<NonNullable<Attribute["compare"]>>({
  IgnoreCase: "ignore_case",
  IgnoreTrailingDot: "ignore_trailing_dot",
  SameJSON: "same_json",
  SameName: "same_name",
  SameMember: "same_member",
});

const attribute: Codec<AttributeLine> = object<AttributeLine>({
  name: ["name", optional(text)],
  type: ["type", type],
  is: ["is", traits],
  id: ["id", optional(text)],
  wire: ["wire", optional(place)],
  updateAs: ["update_as", optional(place)],
  readAs: ["read_as", optional(place)],
  pick: ["pick", optional(place)],
  format: ["format", optional(format)],
  key: ["key", optional(text)],
  refers: ["refers", optional(object({ resource: ["resource", text], attribute: ["attribute", text] }))],
  fullName: ["full_name", optional(text)],
  twinOf: ["twin_of", optional(text)],
  expected: ["expected", optional(flag)],
  aliasOf: ["alias_of", optional(text)],
  givenAt: ["given_at", optional(text)],
  related: ["related", optional(text)],
  target: ["target", optional(lazy(() => target))],
  listUpdate: ["list_update", optional(lazy(() => listUpdate))],
  renamedFrom: ["renamed_from", formerName],
  default: ["default", anything],
  compare: ["compare", optional(comparison)],
  changesWith: ["changes_with", optional(texts)],
  enum: ["enum", optional(texts)],
  pattern: ["pattern", optional(text)],
  min: ["min", optional(number)],
  max: ["max", optional(number)],
  conflicts: ["conflicts", optional(texts)],
  requiredWith: ["required_with", optional(texts)],
  exactlyOneOf: ["exactly_one_of", optional(texts)],
  atLeastOneOf: ["at_least_one_of", optional(texts)],
  deprecated: ["deprecated", optional(text)],
  elem: ["element", optional(lazy(() => attribute))],
});

const style = words<NonNullable<Param["style"]>>({
  Label: "label",
  Matrix: "matrix",
  Deep: "deep",
  Verbatim: "verbatim",
  AsJSON: "json",
  Stringified: "stringified",
});

const param = object<Param>({
  in: ["in", words({ Query: "query", Header: "header", Cookie: "cookie", Body: "body", Path: "path" })],
  name: ["name", text],
  from: ["from", optional(text)],
  value: ["value", optional(text)],
  default: ["default", anything],
  style: ["style", optional(style)],
  join: ["join", optional(text)],
  reserved: ["reserved", optional(flag)],
  envelope: ["envelope", optional(text)],
  inList: ["in_list", optional(flag)],
  required: ["required", optional(flag)],
});

const paging = object<CallPaging>({
  by: ["by", words({ Page: "page", Offset: "offset", Cursor: "cursor", NextLink: "next_link", Single: "single" })],
  param: ["parameter", optional(text)],
  inBody: ["in_body", optional(flag)],
  envelope: ["envelope", optional(text)],
  within: ["within", optional(param)],
  fromZero: ["from_zero", optional(flag)],
  bareStart: ["bare_start", optional(flag)],
  sizeParam: ["size_parameter", optional(text)],
  size: ["size", optional(number)],
  next: ["next", optional(place)],
  total: ["total", optional(place)],
});

const job = object<CallJob>({
  at: ["at", unlessEmpty(place)],
  poll: ["poll", text],
  params: ["parameters", some(param)],
  unwrap: ["unwrap", unlessEmpty(place)],
  status: ["status", place],
  done: ["done", texts],
  failed: ["failed", texts],
  error: ["error", optional(place)],
  result: ["result", optional(place)],
});

const status = object<Part<"status">>({ at: ["at", place], pending: ["pending", texts], failed: ["failed", texts] });

/** A call that waits on no status has one with no place. */
const ownStatus = converted<NonNullable<Call["status"]>, Part<"status">>(
  status,
  (own) => own || { at: [], pending: [], failed: [] },
  (stored) => stored.at.length > 0 && stored,
);

const encoding = words({
  JSONBody: "json",
  FormBody: "form",
  MergePatch: "merge_patch",
  JSONPatch: "json_patch",
  Multipart: "multipart",
  FileBody: "file",
});

const partsOf = (operation: string) => {
  const [method = "", ...rest] = operation.split(" ");
  return { method, path: rest.join(" ") };
};

/** Its method and its path are left out where its operation says the same. */
const call = oneLine(
  converted<Call, Omit<Call, "method" | "path"> & Partial<Pick<Call, "method" | "path">>>(
    object({
      operation: ["operation", text],
      method: ["method", optional(text)],
      path: ["path", optional(text)],
      params: ["parameters", some(param)],
      body: ["body", optional(encoding)],
      contentType: ["content_type", optional(text)],
      parts: ["parts", optional(dictionary(text))],
      fields: ["fields", optional(list(param))],
      only: ["only", optional(texts)],
      places: ["places", optional(dictionary(place))],
      inQuery: ["in_query", optional(list(param))],
      when: ["when", optional(words({ Set: "set", Cleared: "cleared" }))],
      wrap: ["wrap", unlessEmpty(place)],
      mask: ["mask", optional(param)],
      overwrites: ["overwrites", optional(flag)],
      unwrap: ["unwrap", unlessEmpty(place)],
      beside: ["beside", optional(texts)],
      match: ["match", optional(texts)],
      exclusive: ["exclusive", optional(flag)],
      paging: ["paging", optional(paging)],
      job: ["job", optional(job)],
      status: ["status", optional(ownStatus)],
      retryStatuses: ["retry_statuses", optional(list(number))],
      timeout: ["timeout", optional(number)],
      ifMatch: ["if_match", optional(flag)],
      needsIfMatch: ["needs_if_match", optional(flag)],
      idempotencyKey: ["idempotency_key", optional(param)],
      existed: ["existed", optional(number)],
      findsKey: ["finds_key", optional(text)],
      keyAt: ["key_at", optional(place)],
    }),
    (whole) => {
      const usual = partsOf(whole.operation);
      const unusual = (key: "method" | "path") => (whole[key] === usual[key] ? undefined : whole[key]);
      return { ...whole, method: unusual("method"), path: unusual("path") };
    },
    (stored) => ({ ...partsOf(stored.operation), ...stored }),
  ),
);

const target = object<NonNullable<AttributeLine["target"]>>({ read: ["read", call], fields: ["fields", texts] });

const lookup = object<Lookup>({
  key: ["key", text],
  by: ["by", oneLine(texts)],
  within: ["within", inLine(text)],
  lists: [
    "lists",
    some(object<Lookup["lists"][number]>({ list: ["call", call], filters: ["filters", inLine(param)] })),
  ],
  reads: ["reads", some(call)],
});

const elementField = object<ElementField>({
  place: ["place", unlessEmpty(place)],
  from: ["from", optional(text)],
  constant: ["constant", anything],
  quoted: ["quoted", optional(flag)],
});

const elementCall = object<ElementCall>({
  call: ["call", call],
  fields: ["fields", some(elementField)],
  batch: ["batch", optional(number)],
});

const listUpdate = object<ListUpdate>({
  replace: ["replace", optional(call)],
  add: ["add", optional(elementCall)],
  change: ["change", optional(elementCall)],
  remove: ["remove", optional(elementCall)],
  clear: ["clear", optional(call)],
  keys: ["keys", optional(texts)],
  deletes: ["deletes", optional(flag)],
  target: ["target", optional(target)],
});

const OPERATIONS = {
  creates: ["create", texts],
  read: ["read", optional(text)],
  update: ["update", optional(text)],
  fieldUpdates: ["field_updates", some(text)],
  delete: ["delete", optional(text)],
} satisfies Properties<Part<"operations">>;

const link = object<Part<"links">[number]>({ title: ["title", text], url: ["url", text] });
const gone = object<Part<"gone">>({
  statuses: ["statuses", some(number)],
  at: ["at", optional(place)],
  values: ["values", some(text)],
});
const timeouts = object<Part<"timeouts">>({
  create: ["create", optional(number)],
  read: ["read", optional(number)],
  update: ["update", optional(number)],
  delete: ["delete", optional(number)],
  lag: ["lag", optional(number)],
});
const iam = object<Part<"iam">>({
  scope: ["scope", words({ WholePolicy: "policy", OneRole: "role", OneMember: "member" })],
  versionAt: ["version_at", optional(text)],
});
const upgrade = object<Upgrade>({
  moves: ["moves", list(object({ from: ["from", text], to: ["to", text] }))],
  byHook: ["by_hook", flag],
});
const setting = object<ReleasedSetting>({
  attribute: ["attribute", optional(text)],
  setting: ["setting", text],
  value: ["value", anything],
});

const identity = object<NonNullable<Face["identity"]>>({
  version: ["version", number],
  attributes: ["attributes", dictionary(text)],
});
const local = object<NonNullable<Face["sourceLocals"]>[string]>({
  type: ["type", text],
  block: ["block", optional(plain(z.union([z.enum(["list", "set", "single"]), z.literal(false)])))],
  required: ["required", optional(flag)],
  output: ["output", optional(flag)],
  sensitive: ["sensitive", optional(flag)],
  description: ["description", optional(text)],
  deprecated: ["deprecated", optional(text)],
});
const moveSource = object<NonNullable<Face["movedFrom"]>[number]>({
  provider: ["provider", text],
  type: ["type", text],
  id_format: ["id_format", optional(text)],
  attributes: ["attributes", optional(dictionary(text))],
});
const face = object<Face>({
  names: ["names", inLine(text)],
  schemaVersion: ["schema_version", optional(number)],
  identity: ["identity", optional(oneLine(identity))],
  timeoutsBlock: ["timeouts_block", optional(flag)],
  movedFrom: ["moved_from", optional(list(oneLine(moveSource)))],
  sourceName: ["source_name", optional(text)],
  sourceLocals: ["source_locals", optional(dictionary(oneLine(local)))],
  id: ["id_format", optional(text)],
});

type InLines<Whole, Key extends keyof Whole> = Omit<Whole, Key> & Record<Key, AttributeLine[]>;

const resource = converted<ReleasedResource, InLines<ReleasedResource, "attributes">>(
  object({
    name: ["name", text],
    key: ["key", text],
    kind: ["kind", words({ Owned: "owned", Singleton: "singleton", Association: "association" })],
    tag: ["tag", optional(text)],
    doc: ["description", text],
    notes: ["notes", some(text)],
    warnings: ["warnings", some(text)],
    links: ["links", some(oneLine(link))],
    deprecated: ["deprecated", optional(text)],
    keys: ["keys", inLine(text)],
    importFormats: ["import_formats", inLine(text)],
    id: ["id_format", optional(text)],
    fullName: ["full_name", optional(text)],
    operations: ["operations", oneLine(object<Part<"operations">>(OPERATIONS))],
    create: ["create", list(call)],
    read: ["read", optional(call)],
    update: ["update", some(call)],
    delete: ["delete", optional(call)],
    lists: ["lists", some(call)],
    lookup: ["lookup", optional(lookup)],
    onDestroy: ["on_destroy", optional(words({ Forget: "forget", Refuse: "refuse", Reset: "reset" }))],
    whyNoDelete: ["why_no_delete", optional(text)],
    whyNoCreate: ["why_no_create", optional(text)],
    adoptExisting: ["adopt_existing", optional(flag)],
    deletionPolicy: ["deletion_policy", optional(text)],
    status: ["status", optional(oneLine(status))],
    gone: ["gone", optional(oneLine(gone))],
    retryStatuses: ["retry_statuses", inLine(number)],
    mutex: ["mutex", optional(text)],
    timeouts: ["timeouts", oneLine(unlessEmpty(timeouts, {}))],
    ownsLinks: ["owns_links", optional(flag)],
    iam: ["iam", optional(oneLine(iam))],
    handwritten: ["handwritten", optional(flag)],
    face: ["face", optional(face)],
    renamedFrom: ["renamed_from", formerName],
    formerly: ["formerly", inLine(text)],
    aliases: ["aliases", inLine(text)],
    upgrades: ["upgrades", some(oneLine(upgrade))],
    fromSettings: ["settings", optional(list(oneLine(setting)))],
    attributes: ["attributes", some(oneLine(attribute))],
    remarks: () => [],
  }),
  (whole) => ({ ...whole, attributes: attributeLines(whole.name, whole.attributes) }),
  (stored, refuse) => ({ ...stored, attributes: attributesFrom(stored.name, stored.attributes, refuse) }),
);

const dataSource = converted<ReleasedDataSource, InLines<ReleasedDataSource, "arguments" | "attributes">>(
  object({
    name: ["name", text],
    key: ["key", text],
    tag: ["tag", optional(text)],
    doc: ["description", text],
    deprecated: ["deprecated", optional(text)],
    read: ["read", call],
    lookup: ["lookup", optional(lookup)],
    items: ["items", optional(text)],
    of: ["of", optional(text)],
    face: ["face", optional(face)],
    fromSettings: ["settings", optional(list(oneLine(setting)))],
    arguments: ["arguments", some(oneLine(attribute))],
    attributes: ["attributes", some(oneLine(attribute))],
    remarks: () => [],
  }),
  (whole) => ({
    ...whole,
    arguments: attributeLines(whole.name, whole.arguments),
    attributes: attributeLines(whole.name, whole.attributes),
  }),
  (stored, refuse) => ({
    ...stored,
    arguments: attributesFrom(stored.name, stored.arguments, refuse),
    attributes: attributesFrom(stored.name, stored.attributes, refuse),
  }),
);

const server = object<OtherServer>({
  setting: ["argument", text],
  url: ["url", optional(text)],
  beside: ["beside", optional(text)],
  inSpec: ["in_spec", optional(text)],
});

const route = object<Route>({
  method: ["method", text],
  path: ["path", text],
  server: ["server", optional(text)],
  takes: ["credentials", optional(texts)],
  open: ["open", optional(flag)],
});

const provider: Codec<Snapshot> = object<Snapshot>({
  name: ["name", text],
  runtime: ["runtime", optional(number)],
  endpoint: ["endpoint", optional(text)],
  servers: ["servers", optional(list(oneLine(server)))],
  routes: ["routes", optional(list(oneLine(route)))],
  settings: ["arguments", inLine(text)],
  resources: ["resources", some(resource)],
  dataSources: ["data_sources", some(dataSource)],
  ephemerals: ["ephemeral_resources", some(resource)],
  actions: ["actions", some(resource)],
  beta: ["beta", optional(lazy(() => provider))],
});

const release = object<LockedRelease>({
  version: ["version", version],
  isAdopted: ["adopted", optional(flag)],
  history: ["history", inLine(version)],
  digest: ["digest", text],
  operations: ["operations", optional(dictionary(text))],
  betaOperations: ["beta_operations", optional(dictionary(text))],
  schema: ["provider", provider],
});

const keysByOperation = {
  resources: ["resources", record(text)],
  dataSources: ["data_sources", record(text)],
} as const;

const names = object<Names>({
  ...keysByOperation,
  attributes: ["attributes", record(dictionary(text))],
  keys: ["keys", record(oneLine(texts))],
  answered: ["answered", some(text)],
  disused: ["disused", optional(texts)],
  beta: ["beta", optional(object<NonNullable<Names["beta"]>>(keysByOperation))],
});

const objectCalls = object<Calls["resources"][string]>({
  kind: ["kind", words({ owned: "owned", singleton: "singleton", association: "association" })],
  ...OPERATIONS,
  keys: ["keys", optional(texts)],
});

const calls: Codec<Calls> = object<Calls>({
  resources: ["resources", record(oneLine(objectCalls))],
  beta: ["beta", optional(lazy(() => calls))],
});

const correction = object<Correction>({
  of: ["of", plain(z.enum(["resource", "data source", "ephemeral resource", "provider"]))],
  name: ["name", text],
  role: ["role", plain(z.enum(["create", "read", "update", "delete", "list", "check", "destroy"]))],
  operation: ["operation", optional(text)],
  attribute: ["attribute", optional(text)],
  reason: ["reason", text],
});

const sorted = converted<string[], string[]>(
  some(text),
  (all) => all.toSorted(),
  (all) => all,
);

export const format2 = object<Lock>({
  format: ["version", number],
  tfsmith: ["tfsmith", text],
  files: ["files", hashes(dictionary(text))],
  copies: ["copies", hashes(record(text))],
  seeded: ["seeded", sortedSet],
  names: ["names", names],
  calls: ["calls", optional(calls)],
  accepted: ["accepted", sorted],
  corrections: ["corrections", some(oneLine(correction))],
  announced: ["announced", record(text)],
  kept: ["kept", record(oneLine(texts))],
  improved: ["improved", sorted],
  adopted: ["adopted", optional(adopted)],
  release: ["release", optional(release)],
});
