// Format 1, which tfsmith no longer writes. The names in quotes are in users' files, and never change.

import { z } from "zod";
import type { ReleasedDataSource, ReleasedResource, Snapshot } from "../compare/index.js";
import type { Attribute, Call, CallJob, CallPaging, Names, Param, Trait, Upgrade } from "../model/provider-model.js";
import type { Lock, LockedRelease } from "./lock.js";
import {
  absent,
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
  optional,
  plain,
  sortedSet,
  text,
  texts,
  unlessEmpty,
  version,
} from "./lock-codec.js";

/** Format 1 spelled these as the code does. Once the code spells one otherwise, it must be converted here. */
const oneOf = <const Word extends string>(...all: [Word, ...Word[]]) => plain<Word>(z.enum(all));

const place: Codec<readonly string[]> = texts;

const trait: Codec<Trait> = oneOf(
  ...(["Required", "Optional", "Output", "Constant", "CreateOnly", "UpdateOnly", "URLOnly", "NeverRead"] as const),
  ...(["Immutable", "Parent", "Shared", "Sensitive", "Volatile", "Echoed", "OnlyIfConfigured", "SendEmpty"] as const),
  ...(["OmitEmpty", "Nullable", "Ordered", "Variant", "Whole", "StrictEnum", "AboveMin", "BelowMax"] as const),
  ...(["Retired", "Mirrored", "Additive", "Managing"] as const),
);

const inner = lazy(() => attribute);
const attribute: Codec<Attribute> = converted(
  object<Omit<Attribute, "path" | "label">>({
    id: ["id", text],
    name: ["name", text],
    type: ["type", oneOf("String", "Integer", "Number", "Bool", "Object", "List", "Set", "Map", "Dynamic", "JSON")],
    wire: ["wire", place],
    updateAs: ["updateAs", optional(place)],
    readAs: ["readAs", optional(place)],
    pick: ["pick", optional(place)],
    format: [
      "format",
      optional(
        oneOf(
          ...(["Time", "LocalTime", "EpochSeconds", "EpochMillis", "Quoted", "Inverted", "Keyed"] as const),
          ...(["Scalar", "IntegerOrText", "NumberOrText", "BoolOrText"] as const),
        ),
      ),
    ],
    key: ["key", optional(text)],
    refers: ["refers", optional(object({ resource: ["resource", text], attribute: ["attribute", text] }))],
    fullName: ["fullName", optional(text)],
    nameForm: absent,
    twinOf: ["twinOf", optional(text)],
    expected: ["expected", optional(flag)],
    aliasOf: ["aliasOf", optional(text)],
    renamedFrom: ["renamedFrom", formerName],
    default: ["default", anything],
    compare: ["compare", optional(oneOf("IgnoreCase", "IgnoreTrailingDot", "SameJSON", "SameName"))],
    changesWith: ["changesWith", optional(texts)],
    enum: ["enum", optional(texts)],
    pattern: ["pattern", optional(text)],
    min: ["min", optional(number)],
    max: ["max", optional(number)],
    conflicts: ["conflicts", optional(texts)],
    requiredWith: ["requiredWith", optional(texts)],
    exactlyOneOf: ["exactlyOneOf", optional(texts)],
    atLeastOneOf: ["atLeastOneOf", optional(texts)],
    deprecated: ["deprecated", optional(text)],
    is: [
      "is",
      converted(
        list(trait),
        (is) => [...is].sort(),
        (all) => new Set(all),
      ),
    ],
    attributes: ["attributes", unlessEmpty(list(inner))],
    elem: ["elem", optional(inner)],
    givenAt: absent,
    related: absent,
    target: absent,
    listUpdate: absent,
    doc: absent,
    schemas: () => ({}),
  }),
  (whole) => whole,
  (stored) => Object.assign(stored, { path: [stored.name] }),
);

const param = object<Param>({
  in: ["in", oneOf("Query", "Header", "Cookie", "Body")],
  name: ["name", text],
  from: ["from", optional(text)],
  value: ["value", optional(text)],
  join: ["join", optional(text)],
  default: absent,
  style: absent,
  reserved: absent,
  envelope: absent,
  inList: absent,
  required: absent,
});

const paging = object<CallPaging>({
  by: ["by", oneOf("Page", "Offset", "Cursor", "NextLink")],
  param: ["param", optional(text)],
  inBody: absent,
  envelope: absent,
  within: absent,
  bareStart: absent,
  fromZero: ["fromZero", optional(flag)],
  sizeParam: ["sizeParam", optional(text)],
  size: ["size", optional(number)],
  next: ["next", optional(place)],
  total: ["total", optional(place)],
});

const job = object<CallJob>({
  at: ["at", place],
  poll: ["poll", text],
  params: ["params", list(param)],
  unwrap: ["unwrap", place],
  status: ["status", place],
  done: ["done", texts],
  failed: ["failed", texts],
  error: ["error", optional(place)],
  result: ["result", optional(place)],
});

const call = object<Call>({
  operation: ["operation", text],
  method: ["method", text],
  path: ["path", text],
  params: ["params", list(param)],
  body: ["body", optional(oneOf("JSONBody", "FormBody", "MergePatch", "JSONPatch"))],
  contentType: ["contentType", optional(text)],
  parts: () => undefined,
  only: ["only", optional(texts)],
  wrap: ["wrap", place],
  mask: ["mask", optional(param)],
  overwrites: ["overwrites", optional(flag)],
  unwrap: ["unwrap", place],
  beside: ["beside", optional(texts)],
  match: ["match", optional(texts)],
  exclusive: absent,
  paging: ["paging", optional(paging)],
  job: ["job", optional(job)],
  ifMatch: ["ifMatch", optional(flag)],
  idempotencyKey: ["idempotencyKey", optional(param)],
  needsIfMatch: absent,
  fields: absent,
  existed: absent,
  findsKey: absent,
  keyAt: absent,
  places: absent,
  inQuery: absent,
  when: absent,
  status: absent,
  retryStatuses: absent,
  timeout: absent,
});

const upgrade = object<Upgrade>({
  moves: ["moves", list(object({ from: ["from", text], to: ["to", text] }))],
  byHook: ["byHook", flag],
});

type Part<Key extends keyof ReleasedResource> = NonNullable<ReleasedResource[Key]>;

const operations = object<Part<"operations">>({
  creates: ["creates", texts],
  read: ["read", optional(text)],
  update: ["update", optional(text)],
  fieldUpdates: ["fieldUpdates", texts],
  delete: ["delete", optional(text)],
});
const link = object<Part<"links">[number]>({ title: ["title", text], url: ["url", text] });
const status = object<Part<"status">>({ at: ["at", place], pending: ["pending", texts], failed: ["failed", texts] });
const gone = object<Part<"gone">>({
  statuses: ["statuses", list(number)],
  at: ["at", optional(place)],
  values: ["values", texts],
});
const timeouts = object<Omit<Part<"timeouts">, "lag">>({
  create: ["create", optional(number)],
  read: ["read", optional(number)],
  update: ["update", optional(number)],
  delete: ["delete", optional(number)],
});
const iam = object<Part<"iam">>({
  scope: ["scope", oneOf("WholePolicy", "OneRole", "OneMember")],
  versionAt: ["versionAt", optional(text)],
});

const resource = object<ReleasedResource>({
  key: ["key", text],
  name: ["name", text],
  tag: ["tag", optional(text)],
  operations: ["operations", operations],
  doc: ["doc", text],
  notes: ["notes", texts],
  warnings: ["warnings", texts],
  links: ["links", list(link)],
  deprecated: ["deprecated", optional(text)],
  kind: ["kind", oneOf("Owned", "Singleton", "Association")],
  create: ["create", list(call)],
  read: ["read", optional(call)],
  update: ["update", list(call)],
  delete: ["delete", optional(call)],
  lists: ["lists", list(call)],
  onDestroy: ["onDestroy", optional(oneOf("Forget", "Refuse", "Reset"))],
  whyNoDelete: absent,
  whyNoCreate: absent,
  adoptExisting: absent,
  keys: ["keys", texts],
  importFormats: ["importFormats", texts],
  id: ["id", optional(text)],
  status: ["status", optional(status)],
  gone: ["gone", optional(gone)],
  retryStatuses: ["retryStatuses", list(number)],
  mutex: ["mutex", optional(text)],
  timeouts: ["timeouts", timeouts],
  renamedFrom: ["renamedFrom", formerName],
  fullName: ["fullName", optional(text)],
  ownsLinks: absent,
  iam: ["iam", optional(iam)],
  deletionPolicy: ["deletionPolicy", optional(text)],
  formerly: ["formerly", texts],
  aliases: ["aliases", texts],
  upgrades: ["upgrades", list(upgrade)],
  handwritten: ["handwritten", optional(flag)],
  attributes: ["attributes", list(attribute)],
  fromSettings: absent,
  lookup: absent,
  face: absent,
  remarks: () => [],
});

const dataSource = object<ReleasedDataSource>({
  key: ["key", text],
  name: ["name", text],
  tag: ["tag", optional(text)],
  doc: ["doc", text],
  deprecated: ["deprecated", optional(text)],
  read: ["read", call],
  arguments: ["arguments", list(attribute)],
  items: ["items", optional(text)],
  attributes: ["attributes", list(attribute)],
  of: ["of", optional(text)],
  fromSettings: absent,
  lookup: absent,
  face: absent,
  remarks: () => [],
});

const snapshot: Codec<Snapshot> = object<Snapshot>({
  name: ["name", text],
  runtime: absent,
  servers: absent,
  routes: absent,
  endpoint: ["endpoint", optional(text)],
  settings: ["settings", texts],
  ephemerals: ["ephemerals", list(resource)],
  actions: ["actions", list(resource)],
  beta: ["beta", optional(lazy(() => snapshot))],
  resources: ["resources", list(resource)],
  dataSources: ["dataSources", list(dataSource)],
});

const release = object<LockedRelease>({
  version: ["version", version],
  digest: ["digest", text],
  history: ["history", texts],
  schema: ["schema", snapshot],
  operations: absent,
  betaOperations: absent,
  isAdopted: absent,
});

const keysByOperation = {
  resources: ["resources", dictionary(text)],
  dataSources: ["dataSources", dictionary(text)],
} as const;

const names = object<Names>({
  ...keysByOperation,
  attributes: ["attributes", dictionary(dictionary(text))],
  keys: ["keys", dictionary(texts)],
  answered: ["answered", texts],
  beta: ["beta", optional(object<NonNullable<Names["beta"]>>(keysByOperation))],
  disused: absent,
});

export const format1 = object<Lock>({
  format: ["version", number],
  tfsmith: ["tfsmith", text],
  files: ["files", hashes(dictionary(text))],
  seeded: ["seeded", sortedSet],
  names: ["names", names],
  accepted: ["accepted", unlessEmpty(texts)],
  release: ["release", optional(release)],
  copies: () => new Map(),
  calls: absent,
  adopted: absent,
  corrections: () => [],
  announced: () => ({}),
  kept: () => ({}),
  improved: () => [],
});
