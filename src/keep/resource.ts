// Resources whose calls are settled, with their attributes as they were released.

import { type Change, commits, type ReleasedResource, resourceChanges, type Snapshot } from "../compare/index.js";
import { placeholdersIn } from "../model/provider/links.js";
import type { Call, DeclaredResource, ProviderModel, Resource } from "../model/provider-model.js";
import type { Purpose } from "../model/resources/calls.js";
import { gapsOf } from "../model/resources/gaps.js";
import { listCallsOf } from "../model/tree.js";
import type { Correction } from "../shared/correction.js";
import { keepAttributes, startWalk, type Walk } from "./attributes.js";
import { type Outcome, outcomeOf } from "./improvements.js";
import { twinnedIn, withManaging } from "./managing.js";
import { decisionsOf, stillTrue } from "./record.js";
import { isAt, withoutDanglingNames } from "./relations.js";
import { callsOf, type Roots, rootsOf, withReleasedFields, withReleasedRequest } from "./requests.js";
import type { Holder } from "./restore.js";
import { asTaken, isStated, keeps, type ReleaseHistory, type Since, sinceRelease } from "./since.js";

const ID_PREFIXES = { resource: "", "ephemeral resource": "ephemeral.", action: "action." };

/** The model with its resources, ephemeral resources and actions as they were released. */
export function keepResources(model: ProviderModel, released: Snapshot, history: ReleaseHistory) {
  const outcomes: Outcome[] = [];
  const keep = (now: Resource, earlier: ReleasedResource[], of: keyof typeof ID_PREFIXES): Resource => {
    const was = earlier.find(({ key }) => key === now.key);
    if (!was) return now;
    const corrections = correctionsTo(of, now, model.corrections, released);
    const id = ID_PREFIXES[of] + now.key;
    const since = sinceResource(history, id, was, now, corrections, hasSameCalls(was, now, history));
    const walk: Walk = {
      ...startWalk(since, model, released, callsOf(was), now.attributes),
      corrects: corrector(now, corrections, released),
      twins: { was: twinnedIn(was), now: twinnedIn(now), kept: new Set() },
    };
    const resource = keepResource(walk, was, now);
    const changes = () => resourceChanges(resource, now, model.name, of);
    outcomes.push(outcomeOf(since, now.key, changes, [resource.attributes, now.attributes]));
    return of === "resource" ? resource : { ...resource, remarks: [] };
  };

  const resources = model.resources.map((now) => keep(now, released.resources, "resource"));
  // An ephemeral resource may be one of the resources, and then stays so.
  const ephemerals = model.ephemerals.map(
    (now) => resources[model.resources.indexOf(now)] ?? keep(now, released.ephemerals, "ephemeral resource"),
  );
  const actions = model.actions.map((now) => keep(now, released.actions, "action"));
  return { model: { ...model, resources, ephemerals, actions }, outcomes };
}

/** The harmful things that the release of one resource does. */
export function correctionsTo(of: Change["of"], { name }: Resource, all: readonly Correction[], released: Snapshot) {
  return all.filter((one) => one.of === of && one.name === name && commits(released, one));
}

/** Whether the calls that shape its attributes are those of the release, as the spec had them then. */
function hasSameCalls(was: DeclaredResource, now: Resource, { isUnchanged }: ReleaseHistory): boolean {
  const takesInput = ({ body, params }: Call) => body !== undefined || params.some(({ from }) => from);
  if ([was.delete, now.delete].some((call) => call && takesInput(call) && !isUnchanged(call.operation))) return false;
  const ofLists = was.attributes.flatMap(({ listUpdate }) => listCallsOf(listUpdate));
  if (!ofLists.every(({ operation }) => isUnchanged(operation))) return false;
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
function corrector(now: Resource, corrections: readonly Correction[], { runtime }: Snapshot): Walk["corrects"] {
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

/** Gives `fresh` itself where nothing is kept. */
function keepResource(start: Walk, was: DeclaredResource, fresh: Resource): Resource {
  const { since } = start;
  const { walk, keepsAddress } = settleAddress(start, was, fresh);
  const addressed = keepsAddress ? withReleasedAddress(was, fresh) : fresh;
  const now = mapCalls(was, addressed, (...call) => withReleasedRequest(since, was.attributes, ...call));
  const fields = keepAttributes(walk, was.attributes, now.attributes, holderOf(now));
  if (since.kept.length === 0) return fresh;

  const attributes = withManaging(withoutDanglingNames(fields), was, now, walk.twins.kept);
  const roots = rootsOf(since, attributes, now.attributes);
  const fitted = mapCalls(was, now, (...call) => withReleasedFields(roots, ...call));
  const update = withRegainedUpdates(was, fitted, roots);
  const fieldUpdates = update.map(({ operation }) => operation).filter((id) => id !== now.operations.update);
  const resource: Resource = {
    ...fitted,
    operations: { ...now.operations, fieldUpdates },
    update,
    lists: fitted.lists.filter(({ path }) => placeholdersIn(path).every((name) => isAt(attributes, name))),
    attributes,
    decisions: decisionsOf(since, now.decisions, attributes),
  };
  const stale = new Set(gapsOf(fresh).map(({ text }) => text));
  const remarks = stillTrue(now.remarks, attributes).filter(({ text }) => !stale.has(text));
  return { ...resource, remarks: [...remarks, ...gapsOf(resource)] };
}

/** The resource with each of its calls changed, beside the released one of the same operation. */
function mapCalls(
  was: DeclaredResource,
  now: Resource,
  change: (purpose: Purpose, was: Call | undefined, now: Call) => Call,
): Resource {
  const beside = (purpose: Purpose, earlier: (Call | undefined)[]) => (call: Call) => {
    const released = earlier.find((one) => one?.operation === call.operation);
    return change(purpose, released, call);
  };
  return {
    ...now,
    create: now.create.map(beside("create", was.create)),
    read: now.read && beside("read", [was.read])(now.read),
    update: now.update.map(beside("update", was.update)),
    delete: now.delete && beside("delete", [was.delete])(now.delete),
    lists: now.lists.map(beside("read", was.lists)),
  };
}

/** The updates that have something to send. A field that is back brings its own update with it. */
function withRegainedUpdates(was: DeclaredResource, now: Resource, { attributes, moved }: Roots): Call[] {
  const regained = unusedUpdates(was, now).filter(
    ({ only }) => only?.every((name) => isAt(attributes, name)) && only.some((name) => moved.has(name)),
  );
  const update = [...now.update, ...regained].filter(({ only }) => only?.length !== 0);
  const order = (call: Call) => was.update.findIndex(({ operation }) => operation === call.operation);
  return regained.length > 0 ? update.sort((a, b) => order(a) - order(b)) : update;
}

/** Says whether a released address stays. The attributes in an address change with it, or not at all. */
function settleAddress(walk: Walk, was: DeclaredResource, now: Resource): { walk: Walk; keepsAddress: boolean } {
  const { since } = walk;
  const [released, found] = [addressOf(was), addressOf(now)];
  if (released.text === found.text) return { walk, keepsAddress: false };
  const address = { id: since.id, setting: "key", released: released.text, offered: found.text };
  const hasCause = released.operations !== found.operations || isStated(since, undefined, "key");
  const keepsAddress = (since.isSame || !hasCause) && keeps({ ...since, stated: new Map() }, address, false);
  const names = [...released.names, ...found.names];
  const idOf = (path: string) => (names.includes(path) ? since.id : walk.idOf(path));
  return { keepsAddress, walk: { ...walk, idOf, since: keepsAddress ? since : { ...asTaken(since), isSame: false } } };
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

function withReleasedAddress(was: DeclaredResource, now: Resource): Resource {
  return mapCalls(was, { ...now, keys: was.keys }, (_, released, call) => {
    const { path, match, wrap, unwrap } = released ?? call;
    const { findsKey, keyAt } = released && !was.keys.includes(call.findsKey ?? "") ? released : call;
    return { ...call, path, match, wrap, unwrap, findsKey, keyAt };
  });
}

function holderOf({ finding: { creates, update, read } }: Resource): Holder {
  const [create] = creates;
  const answer = read?.response ?? create.response;
  return {
    path: [],
    schemas: { create: create.request?.schema, update: update?.request?.schema, read: answer?.schema },
  };
}
