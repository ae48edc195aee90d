// What has the calls of an object, and is still nothing that a team would keep in its configuration.

import type { Schema } from "../load/spec.js";
import type { Rejection } from "../shared/decision.js";
import { setOf, singulars, stem } from "../vocabulary/words.js";
import { areAlike, fieldsOf } from "./bodies/fields.js";
import type { ApiObject } from "./findings.js";
import {
  collectionOf,
  isFixed,
  isKeyLabel,
  isVersion,
  nounOf,
  segmentsOf,
  shapeOf,
  withoutSpelledCreate,
} from "./routes.js";

type Reason = Pick<Rejection, "rule" | "why">;

const GESTURES = setOf("star starred watch watching vote like favorite favourite follow following reaction");
/** What happens once. Nothing that is named so is a definition, even where its progress can be written. */
const OCCURRENCES = setOf("run execution invocation payment charge refund payout transaction event message session");
/** These may be definitions too, which can then be changed. */
const RECORDS = setOf(
  `analysis backup build change comment job login pipeline reply scan status suite task ticket transfer`,
);

/** The objects that a new project leaves out unless it asks for them, each with why. */
export function unsuitedAmong(objects: readonly ApiObject[]): Map<ApiObject, Reason> {
  const offered = objects.filter(({ withheld }) => !withheld);
  const reasons = new Map<ApiObject, Reason>();
  for (const object of offered) {
    const reason =
      personalGesture(object) ?? oneOffRecord(object) ?? secondAddress(object, offered) ?? otherKey(object, offered);
    if (reason) reasons.set(object, reason);
  }
  // Without its parent, a resource that stays would have nothing to be made in.
  const needed = new Set(offered.filter((one) => !reasons.has(one)).flatMap(parentsOf));
  for (const [object, { rule }] of reasons)
    if (rule !== "same-object" && needed.has(homeOf(object))) reasons.delete(object);
  return reasons.size < offered.length ? reasons : new Map();
}

const pathOf = ({ creates }: ApiObject) => withoutSpelledCreate(segmentsOf(creates[0].operation));
const homeOf = (object: ApiObject) => shapeOf(collectionOf(pathOf(object)));
const hasKey = ({ identifiers }: ApiObject) => identifiers.some(({ role }) => role === "key");
const hasUpdate = ({ update, fieldUpdates }: ApiObject) => update !== undefined || fieldUpdates.length > 0;

/** One of many, each of which the API shows and deletes at an address of its own. No name speaks against that. */
const isItem = (object: ApiObject) =>
  (object.kind === "owned" || object.creates[0].operation.method === "POST") &&
  hasKey(object) &&
  object.delete !== undefined &&
  object.read !== undefined &&
  !object.read.match;

function parentsOf(object: ApiObject): string[] {
  const path = collectionOf(pathOf(object));
  return path.flatMap((segment, at) => (isFixed(segment) ? [] : shapeOf(path.slice(0, at))));
}

/** A star, a vote or a reaction is given by whoever is logged in, and can only be given and taken back. */
function personalGesture(object: ApiObject): Reason | undefined {
  const { operation } = object.creates[0];
  const path = collectionOf(pathOf(object));
  // In `/stars/boards/{id}`, the last noun is what is starred.
  const last = path.slice(path.findLastIndex((segment) => !isFixed(segment)) + 1).slice(-3);
  const nouns = last.flatMap(({ shape }, at) =>
    singulars(shape).slice(at === last.length - 1 || object.kind === "association" ? -1 : Infinity),
  );
  const gesture = hasUpdate(object) ? undefined : nouns.find((noun) => GESTURES.has(noun));
  const watches =
    nouns.at(-1) === "subscription" &&
    !hasKey(object) &&
    /\b(watch|mute)/i.test(`${operation.summary} ${operation.description}`);
  if (isItem(object) || !object.delete || !(gesture || watches)) return undefined;
  const why = `its name, "${gesture ?? "subscription"}", suggests one user's personal preference, such as a star or a vote`;
  return { rule: "personal-state", why };
}

/** What can never be deleted, and is a job, a record of something that happened, or content under its own hash. */
function oneOffRecord(object: ApiObject): Reason | undefined {
  if (object.kind !== "owned" || object.delete || !hasKey(object)) return undefined;
  const noun = singulars(nounOf(pathOf(object))).at(-1) ?? "";
  const isFinal = !hasUpdate(object);
  const key = object.identifiers.findLast(({ role }) => role === "key")?.name ?? "";
  const evidence =
    OCCURRENCES.has(noun) || (isFinal && RECORDS.has(noun))
      ? `its name, "${noun}", suggests a job or a record of something that happened`
      : isFinal && /^(sha|digest|hash)$/.test(singulars(key).at(-1) ?? "") && "its key is a hash of its content";
  return evidence ? { rule: "one-off-record", why: `${evidence}, and nothing deletes it` } : undefined;
}

/** The same objects under another path, which is deprecated or cannot delete them. Two resources would fight over them. */
function secondAddress(object: ApiObject, all: readonly ApiObject[]): Reason | undefined {
  const isDeprecated = ({ creates }: ApiObject) => creates[0].operation.deprecated;
  const isPartial = object.kind === "owned" && !object.delete;
  if (!isDeprecated(object) && !isPartial) return undefined;
  // A deprecated collection may hold objects that its successor does not show.
  if (isItem(object) && object.creates[0].operation.method === "POST") return undefined;
  const subject = subjectOf(object);
  const above = parentsOf(object);
  if (all.some((one) => isDeprecated(one) && above.includes(homeOf(one)))) return undefined;
  const twin = all.find(
    (other) =>
      other !== object &&
      other.kind === object.kind &&
      !isDeprecated(other) &&
      (isDeprecated(object) || other.delete !== undefined) &&
      hasKey(other) === hasKey(object) &&
      subjectOf(other) === subject &&
      isSpelledAlike(object, other) &&
      showSame(object, other),
  );
  const lack = isDeprecated(object) ? "is deprecated" : "cannot delete them";
  return twin && { rule: "same-object", why: `it creates the same objects as ${twin.name} (${twin.id}), and ${lack}` };
}

/** The same calls below a parent that is addressed in another way, as in `/roles-by-id/{id}` beside `/roles/{name}`. */
function otherKey(object: ApiObject, all: readonly ApiObject[]): Reason | undefined {
  const home = homeOf(object);
  const plain = home.replace(/[-_/]by[-_]?[a-z]+(?=\/\{\}\/)/i, "");
  if (plain === home) return undefined;
  const twin = all.find(
    (other) =>
      homeOf(other) === plain &&
      other.kind === object.kind &&
      (other.delete || !object.delete) &&
      (hasUpdate(other) || !hasUpdate(object)) &&
      showSame(object, other),
  );
  const why = `it creates the same objects as ${twin?.name} (${twin?.id}), and only names their parent by another key`;
  return twin && { rule: "same-object", why };
}

/** Its noun after that of its nearest parent, however the path divides them. */
function subjectOf(object: ApiObject): string {
  const path = collectionOf(pathOf(object));
  const parent = collectionOf(path.slice(0, path.findLastIndex((segment) => !isFixed(segment)) + 1));
  return stem(nounOf(parent)) + stem(nounOf(path));
}

/** One path has all the words of the other, so they are not in unrelated parts of the API. */
function isSpelledAlike(a: ApiObject, b: ApiObject): boolean {
  const wordsIn = (one: ApiObject) =>
    pathOf(one).flatMap(({ shape }, at, path) => (isVersion(shape) || isKeyLabel(path, at) ? [] : singulars(shape)));
  const [ours, theirs] = [wordsIn(a), wordsIn(b)];
  return ours.every((word) => theirs.includes(word)) || theirs.every((word) => ours.includes(word));
}

function showSame(a: ApiObject, b: ApiObject): boolean {
  const [ours, theirs] = [a, b].map(({ read, creates }) => read?.response?.schema ?? creates[0].request?.schema);
  const namesIn = (schema: Schema | undefined) => [...fieldsOf(schema).keys()].sort().join();
  return namesIn(ours) === namesIn(theirs) || areAlike(ours, theirs);
}
