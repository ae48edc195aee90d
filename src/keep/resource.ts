// A resource whose calls are settled, with its attributes as they were released.

import type { ReleasedResource, Snapshot } from "../compare/index.js";
import { placeholdersIn } from "../model/provider/links.js";
import type { Call, DeclaredResource, Resource } from "../model/provider-model.js";
import type { Purpose } from "../model/resources/calls.js";
import { gapsOf } from "../model/resources/gaps.js";
import type { Correction } from "../shared/correction.js";
import { keepAttributes, type Walk } from "./attributes.js";
import { decisionsOf, isAt, stillTrue, withFieldsOf, withoutStrangers } from "./fit.js";
import { twinnedIn, withManaging } from "./managing.js";
import type { Holder } from "./restore.js";
import { isStated, keeps, type ReleaseHistory, type Since, sinceRelease } from "./since.js";

export const callsOf = ({ create, read, update, delete: remove }: DeclaredResource): Call[] =>
  [...create, read, ...update, remove].filter((call) => call !== undefined);

/** Whether it makes the calls of the release, as the spec had them then. A delete shapes no attribute. */
export function hasSameCalls(was: DeclaredResource, now: Resource, { isUnchanged }: ReleaseHistory): boolean {
  const shaping = (one: DeclaredResource) => callsOf({ ...one, delete: undefined }).map(({ operation }) => operation);
  const found = new Set([...shaping(now), ...unusedUpdates(was, now).map(({ operation }) => operation)]);
  const released = new Set(shaping(was));
  return found.size === released.size && [...found].every((id) => released.has(id) && isUnchanged(id));
}

/** The released field updates that are still found, and that are unused only because their fields are not. */
function unusedUpdates(was: DeclaredResource, { finding, update }: Resource): Call[] {
  const found = finding.fieldUpdates.map(({ operation }) => operation.id);
  const isUsed = (id: string) => update.some(({ operation }) => operation === id);
  return was.update.filter(({ operation }) => found.includes(operation) && !isUsed(operation));
}

/** What follows from the loss of such a call is no more held back than the correction is. */
const hasLostCall = (corrections: readonly Correction[]) =>
  corrections.some(({ role, attribute }) => !attribute && (role === "update" || role === "read"));

export function sinceResource(
  history: ReleaseHistory,
  id: string,
  was: ReleasedResource,
  now: Resource,
  corrections: readonly Correction[],
  hasSameSpec: boolean,
): Since {
  return hasLostCall(corrections)
    ? sinceRelease({ ...history, offered: {} }, id, was.fromSettings, now.decisions, false)
    : sinceRelease(history, id, was.fromSettings, now.decisions, hasSameSpec);
}

/** What the second runtime began to infer so as not to lose a value or an object. The first had no such settings. */
const SAFEGUARDS = ["create_option", "rewritten", "cleared_if_omitted"];

/** Says which changes to a resource's attributes end a harm. */
export function corrector(now: Resource, corrections: readonly Correction[], { runtime }: Snapshot): Walk["corrects"] {
  // An update that lacks a key in its path addresses the object only because its body has that.
  const isKeyInBody = (path: string) =>
    now.keys.includes(path) &&
    now.attributes.some(({ name, is }) => name === path && is.has("Echoed")) &&
    now.update.some((call) => !placeholdersIn(call.path).includes(path));
  return (path, setting) =>
    hasLostCall(corrections) ||
    (setting === "update" && isKeyInBody(path)) ||
    (setting === "immutable" && corrections.some(({ attribute }) => attribute === path)) ||
    (runtime === undefined && SAFEGUARDS.includes(setting));
}

/** Gives `now` itself where nothing is kept. */
export function keepResource(
  since: Since,
  was: DeclaredResource,
  now: Resource,
  corrects: Walk["corrects"],
  others: readonly Resource[],
): Resource {
  const [released, found] = [addressOf(was), addressOf(now)];
  const hasMoved = released.text !== found.text;
  const address = { id: since.id, setting: "key", released: released.text, offered: found.text };
  const hasCause = released.operations !== found.operations || isStated(since, undefined, "key");
  const keepsAddress =
    hasMoved && (since.isSame || !hasCause) && keeps({ ...since, stated: new Map() }, address, false);
  // The attributes in an address change with it, or not at all.
  const inAddress = new Set(hasMoved ? [...released.names, ...found.names] : []);
  const own =
    hasMoved && !keepsAddress ? { ...since, isSame: false, taken: new Set(since.taken).add(since.id) } : since;
  const walk: Walk = {
    since: own,
    idOf: (path) => (inAddress.has(path) ? since.id : `${since.id}.${path}`),
    corrects,
    resources: others,
    twins: { was: twinnedIn(was), now: twinnedIn(now) },
    keptTwins: new Set(),
  };
  const fields = keepAttributes(walk, was.attributes, now.attributes, rootOf(now));
  if (since.kept.length === 0) return now;

  const attributes = withManaging(withoutStrangers(fields, fields), was, now, walk.keptTwins);
  const ids = new Set(since.kept.flatMap(({ attribute }) => attribute ?? []));
  const kept = new Set([...was.attributes, ...now.attributes].flatMap(({ id, name }) => (ids.has(id) ? name : [])));
  const fit = (call: Call, earlier: readonly (Call | undefined)[], purpose: Purpose): Call => {
    const before = earlier.find((one) => one?.operation === call.operation);
    const { path, match, wrap, unwrap } = (keepsAddress && before) || call;
    return withFieldsOf({ ...call, path, match, wrap, unwrap }, before, attributes, kept, purpose);
  };
  const order = (call: Call) => was.update.findIndex(({ operation }) => operation === call.operation);
  const regained = unusedUpdates(was, now).filter(
    ({ only }) => only?.every((name) => isAt(attributes, name)) && only.some((name) => kept.has(name)),
  );
  const update = [...now.update.map((call) => fit(call, was.update, "update")), ...regained].filter(
    ({ only }) => only?.length !== 0,
  );
  if (regained.length > 0) update.sort((a, b) => order(a) - order(b));
  const resource: Resource = {
    ...now,
    keys: keepsAddress ? was.keys : now.keys,
    create: now.create.map((call) => fit(call, was.create, "create")),
    read: now.read && fit(now.read, [was.read], "read"),
    operations: {
      ...now.operations,
      fieldUpdates: update.map(({ operation }) => operation).filter((id) => id !== now.operations.update),
    },
    update,
    delete: now.delete && fit(now.delete, [was.delete], "delete"),
    lists: now.lists
      .map((call) => fit(call, was.lists, "read"))
      .filter(({ path }) => placeholdersIn(path).every((name) => isAt(attributes, name))),
    attributes,
    decisions: decisionsOf(since, now.decisions, attributes),
  };
  const stale = new Set(gapsOf(now).map(({ text }) => text));
  const remarks = stillTrue(now.remarks, attributes).filter(({ text }) => !stale.has(text));
  return { ...resource, remarks: [...remarks, ...gapsOf(resource)] };
}

/** Which attributes address the object, and where it lies in the bodies. Settings restore most of this, but not all. */
function addressOf(resource: DeclaredResource) {
  const calls = callsOf(resource);
  const names = [...resource.keys, ...calls.flatMap(({ path, match = [] }) => [...placeholdersIn(path), ...match])];
  const [create] = resource.create;
  const envelopes = [create?.wrap, (resource.read ?? create)?.unwrap].flatMap((place) => place?.join(".") || []);
  const text = [...new Set(names)].join("/") + envelopes.map((place) => ` in ${place}`).join("");
  return { names, text, operations: calls.map(({ operation }) => operation).join() };
}

function rootOf({ finding: { creates, update, read } }: Resource): Holder {
  const [create] = creates;
  const answer = read?.response ?? create.response;
  return {
    path: [],
    schemas: { create: create.request?.schema, update: update?.request?.schema, read: answer?.schema },
  };
}
