// A resource whose calls are settled, with its attributes as they were released.

import type { ReleasedResource } from "../compare/index.js";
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

const callsOf = ({ create, read, update, delete: remove }: DeclaredResource): Call[] =>
  [...create, read, ...update, remove].filter((call) => call !== undefined);

/** `calling` are the versions of it whose calls must all be as they were. */
export function sinceResource(
  history: ReleaseHistory,
  id: string,
  was: ReleasedResource,
  now: Resource,
  corrections: readonly Correction[],
  calling: readonly ReleasedResource[],
): Since {
  const operations = calling.map((one) => callsOf(one).map(({ operation }) => operation));
  const isSame = operations.every((own) => own.every(history.isUnchanged) && String(own) === String(operations[0]));
  // What follows from a correction is no more held back than the correction is.
  const isCorrected = corrections.some(({ role }) => role !== "list" && role !== "destroy" && role !== "delete");
  const own = isCorrected ? { ...history, offered: {} } : history;
  return sinceRelease(own, id, was.fromSettings, now.decisions, isSame && !isCorrected);
}

/** Gives `now` itself where nothing is kept. */
export function keepResource(since: Since, was: DeclaredResource, now: Resource, corrects: Walk["corrects"]): Resource {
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
  const resource: Resource = {
    ...now,
    keys: keepsAddress ? was.keys : now.keys,
    create: now.create.map((call) => fit(call, was.create, "create")),
    read: now.read && fit(now.read, [was.read], "read"),
    update: now.update.map((call) => fit(call, was.update, "update")),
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
