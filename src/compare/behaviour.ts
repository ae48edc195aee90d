// How an attribute is sent, read and compared, none of which shows in the schema.

import type { Attribute, Trait } from "../model/provider-model.js";
import { jsonText } from "../model/schemas/scalars.js";
import { wordsOf } from "../model/spelling.js";
import { isInput, listCallsOf } from "../model/tree.js";
import { typeOf } from "./attributes.js";
import { type Aspect, type Difference, dotted, inAspects, quoted } from "./difference.js";
import type { Pair } from "./pairs.js";

/** It shows in the schema, and is compared there. */
const IN_SCHEMA = undefined;

/** Every trait has a row, so that a new one cannot go uncompared. */
const TRAITS: Record<Trait, [kind: string, phrase: string] | undefined> = {
  Required: IN_SCHEMA,
  Optional: IN_SCHEMA,
  Output: IN_SCHEMA,
  Constant: IN_SCHEMA,
  CreateOnly: IN_SCHEMA,
  UpdateOnly: ["sent", "is set by an update straight after the create"],
  URLOnly: ["sent", "is left out of every body"],
  NeverRead: ["read", "is assumed to be missing from responses"],
  Immutable: IN_SCHEMA,
  Parent: ["parent", "identifies the object's parent"],
  Shared: IN_SCHEMA,
  Sensitive: IN_SCHEMA,
  Volatile: ["volatile", "is expected to change with every update"],
  Echoed: ["sent", "is sent back in every update"],
  OnlyIfConfigured: ["sent", "is sent only when it is configured"],
  SendEmpty: ["sent", "is sent even when it has no value"],
  OmitEmpty: ["sent", "is left out when it is empty"],
  Nullable: ["sent", "is cleared with null"],
  Ordered: ["order", "counts another order as a change"],
  Variant: ["sent", "is one of several alternatives"],
  Whole: ["sent", "stands for the whole body"],
  StrictEnum: IN_SCHEMA,
  AboveMin: IN_SCHEMA,
  BelowMax: IN_SCHEMA,
  Retired: IN_SCHEMA,
  Mirrored: IN_SCHEMA,
  Additive: IN_SCHEMA,
  ServerKeys: ["compare", "leaves alone the keys that it does not set"],
  Managing: IN_SCHEMA,
  CreateOption: IN_SCHEMA,
  Rewritten: ["compare", "accepts any form that the server gives it"],
  ClearedIfOmitted: ["sent", "is sent in every update"],
  NoReplace: ["replace", "fails the plan where its change needs a new object"],
  SendNull: ["sent", "is sent as null when it has no value"],
  Block: IN_SCHEMA,
  ListOfOne: IN_SCHEMA,
  SetOfOne: IN_SCHEMA,
  NotComputed: IN_SCHEMA,
  Fallback: IN_SCHEMA,
  Unsent: ["sent", "is left to hooks"],
};

const COMPARED = {
  IgnoreCase: "ignoring case",
  IgnoreTrailingDot: "ignoring a trailing dot",
  SameJSON: "as JSON",
  SameName: "by its last part",
  SameMember: "ignoring the case of an address",
};

/** A collection does what it or its elements do. */
const inAny = <Value>(of: (one: Attribute) => Value) => {
  const found = (one: Attribute): Value => of(one) || (one.elem ? found(one.elem) : of(one));
  return found;
};

const ON_THE_WIRE: Aspect<Attribute>[] = [
  ["place", "stands for the API's", ({ wire }) => dotted(wire)],
  ["place", "is sent in an update as", ({ updateAs }) => dotted(updateAs)],
  ["place", "is read from", ({ readAs }) => dotted(readAs)],
  ["place", "is picked from an object's", inAny(({ pick }) => dotted(pick))],
  ["place", "is configured at", ({ givenAt }) => givenAt && quoted([givenAt])],
  ["format", "is sent as the id of one of", inAny(({ related }) => related && quoted([related]))],
  ["format", "has the form", inAny(({ format }) => format && quoted([wordsOf(format)]))],
];

const IN_STATE: Aspect<Attribute>[] = [
  ...ON_THE_WIRE,
  ...Object.entries(TRAITS).flatMap(([trait, row]): Aspect<Attribute>[] =>
    row ? [[...row, inAny(({ is }) => is.has(trait as Trait))]] : [],
  ),
  ["sent", "is sent together with the linked object's", ({ target }) => quoted(target?.fields)],
  [
    "sent",
    "is changed by",
    ({ listUpdate }) => quoted(listUpdate && listCallsOf(listUpdate).map(({ operation }) => operation)),
  ],
  ["order", "tells its elements apart by", inAny(({ key }) => key && quoted([key]))],
  ["compare", "is compared", inAny(({ compare }) => compare && COMPARED[compare])],
  ["compare", "is spelled out as", inAny(({ fullName }) => fullName && quoted([fullName]))],
  ["volatile", "is expected to change with", ({ changesWith }) => quoted(changesWith)],
];

const RESET: Aspect<Attribute> = [
  "sent",
  "has the default",
  (one) => isInput(one) && one.default !== undefined && quoted([jsonText(one.default)]),
];

/** For an attribute of a resource with these keys. */
export function behaviourChanges(pair: Pair, keys: readonly string[]): Difference[] {
  // To change or to lose a default is a break of the schema.
  const changes = changesIn(pair.before?.attribute.default === undefined ? [...IN_STATE, RESET] : IN_STATE, pair);
  const isKey = keys.includes(pair.before?.path ?? "");
  return changes.map((one) => (isKey && one.kind === "place" ? { ...one, kind: "key" } : one));
}

/** For an attribute that is kept in no state. */
export const wireChanges = (pair: Pair): Difference[] => changesIn(ON_THE_WIRE, pair);

function changesIn(aspects: Aspect<Attribute>[], { before, after }: Pair): Difference[] {
  const [was, now] = [before?.attribute, after?.attribute];
  if (!was || !now) return [];
  // What has another type or role, has been retired, or has become a former name, is a change of the schema.
  const isRetired = now.is.has("URLOnly") && now.deprecated !== undefined && !was.is.has("URLOnly");
  const isAnother = typeOf(was) !== typeOf(now) || isInput(was) !== isInput(now) || now.aliasOf || was.aliasOf;
  return isRetired || isAnother ? [] : inAspects(aspects, was, now);
}
