// All that the probe writes goes through here, which is what keeps it to objects of its own.
import { randomBytes } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { ExitCode, TfsmithError } from "../errors.js";
import type { ProviderModel, Resource } from "../model/provider-model.js";
import type { Driver, Fields, Order, Reply } from "./driver.js";
import type { Entry, Journal } from "./journal.js";
import { fieldsOf, holds, isBlank, isSecret, pick, placesIn } from "./values.js";

/** Ends the experiments on one resource. */
export class Halt extends Error {
  constructor(
    message: string,
    readonly status: "failed" | "skipped" = "failed",
  ) {
    super(message);
  }
}

export interface Sandbox {
  model: ProviderModel;
  driver: Driver;
  journal: Journal;
  signal?: AbortSignal;
  /** The provider's shared parameters. */
  shared: Fields;
  requests: number;
  /** The count of requests at which experiments stop. Cleaning up goes on. */
  limit: number;
  /** Why each object that is still there could not be removed, by its mark. */
  stuck: Map<string, string>;
  /** By resource, the `keyPlace` of an earlier object. */
  keyPlaces: Map<string, string>;
}

/** An object of the probe's own. */
export interface Made {
  resource: Resource;
  entry: Entry;
  created: Reply;
  /** Its latest read, if it can be read. */
  read?: Reply;
  /** Set when its key is not where the provider looks: the place in the create's answer that has it. */
  keyPlace?: string;
}

/** The prefix of the generated tests, so that their sweeper knows these objects too. */
export function newMark(): string {
  return `tfacc${[...randomBytes(6)].map((byte) => String.fromCharCode(97 + (byte % 26))).join("")}`;
}

async function send(sandbox: Sandbox, order: Order): Promise<Reply> {
  const reply = await sandbox.driver.ask(order);
  sandbox.requests += reply.exchanges.length;
  return reply;
}

function requireLeave(sandbox: Sandbox): void {
  sandbox.signal?.throwIfAborted();
  if (sandbox.requests >= sandbox.limit) throw new Halt("it reached the limit that --max-requests sets");
}

export async function ask(sandbox: Sandbox, order: Order): Promise<Reply> {
  requireLeave(sandbox);
  const reply = await send(sandbox, order);
  const reached = reply.exchanges.some(({ status }) => status > 0);
  if (reply.error && reply.exchanges.length > 0 && !reached) throw new TfsmithError(reply.error, ExitCode.failed);
  return reply;
}

function idOf(resource: Resource, at: Fields): string {
  return resource.keys.map((key) => String(at[key] ?? "").replace("\0number ", "")).join("/");
}

function isAddress({ keys }: Resource, at: Fields): boolean {
  return keys.every((key) => at[key] != null && at[key] !== "");
}

function parentsIn({ attributes }: Resource, values: Fields): Fields {
  return pick(
    values,
    attributes.flatMap(({ name, is }) => (is.has("Parent") ? name : [])),
  );
}

/** What a read or a delete may need. */
function addressIn(resource: Resource, values: Fields): Fields {
  return pick(
    values,
    resource.attributes.flatMap((one) => (resource.keys.includes(one.name) || !isSecret(one) ? one.name : [])),
  );
}

/** The objects under the same parents, or nothing if they cannot be listed. */
async function siblings(sandbox: Sandbox, resource: Resource, values: Fields): Promise<Fields[] | undefined> {
  if (resource.lists.length === 0) return undefined;
  const { error, objects } = await send(sandbox, { do: "list", name: resource.name, at: parentsIn(resource, values) });
  return error ? undefined : (objects ?? []);
}

/** Only in the object's own inputs: another's may name it, as a member does its team. */
function showsMark(resource: Resource, values: Fields | null, mark: string): boolean {
  const own = resource.attributes.filter(
    (one) => !one.refers && (fieldsOf(resource).includes(one) || resource.keys.includes(one.name)),
  );
  return holds(
    pick(
      values,
      own.map(({ name }) => name),
    ),
    mark,
  );
}

/** The ids of what is there before a create. It halts if the create could land on one of them. */
async function requireRoom(
  sandbox: Sandbox,
  resource: Resource,
  values: Fields,
  mark: string,
): Promise<Set<string> | undefined> {
  const taken = () =>
    new Halt("an object with its test values exists already, and is not the probe's to change", "skipped");
  if (resource.read && isAddress(resource, values) && !holds(pick(values, resource.keys), mark)) {
    const { error, values: found } = await ask(sandbox, { do: "read", name: resource.name, at: values });
    const isShown = fieldsOf(resource).some(({ name }) => !resource.keys.includes(name) && !isBlank(found?.[name]));
    if (!error && (isShown || resource.kind === "Association" || resource.read.match)) throw taken();
  }
  const listed = await siblings(sandbox, resource, values);
  const names = fieldsOf(resource).filter(
    ({ name }) => /(^|_)(name|title|slug|key)$/.test(name) || resource.keys.includes(name),
  );
  const isNamesake = (other: Fields) =>
    names.some(
      ({ name }) =>
        typeof values[name] === "string" && String(other[name]).toLowerCase() === values[name].toLowerCase(),
    );
  if (listed?.some(isNamesake)) throw taken();
  return listed && new Set(listed.map((other) => idOf(resource, other)));
}

/** Creates an object, and makes sure that it is a new one. A refusal is given back as it is. */
export async function create(
  sandbox: Sandbox,
  resource: Resource,
  values: Fields,
  { mark, isBelowOwn, twin }: { mark: string; isBelowOwn: boolean; twin?: Made },
): Promise<Made | Reply> {
  const { journal } = sandbox;
  const isSingleton = resource.kind === "Singleton";
  const before = isBelowOwn || isSingleton || twin ? undefined : await requireRoom(sandbox, resource, values, mark);
  const isMarked = showsMark(resource, values, mark);
  const id = twin ? `${mark} twin` : mark;
  const entry: Entry = {
    mark: id,
    resource: resource.name,
    at: addressIn(resource, values),
    state: "sent",
    isMarked,
    isBelowOwn,
  };
  requireLeave(sandbox);
  if (!isSingleton) journal.write(entry);
  const created = await send(sandbox, { do: "create", name: resource.name, values });
  const disown = () => journal.write({ ...entry, state: "gone" });
  if (created.error && isBlank(created.values)) {
    // Some servers make the object, and only then refuse the rest of the request.
    if ((created.doubtful || (isMarked && !isBelowOwn)) && !twin && !isSingleton)
      await settle(sandbox, entry, created.status > 0);
    else disown();
    if (created.exchanges.every(({ status }) => status === 0) && created.exchanges.length > 0)
      throw new TfsmithError(created.error, ExitCode.failed);
    return created;
  }

  const made: Made = { resource, entry, created };
  entry.at = addressIn(resource, {
    ...created.values,
    ...values,
    ...pick(
      created.values,
      resource.keys.filter((key) => values[key] === undefined),
    ),
  });
  if (resource.read && !(await locate(sandbox, made, values))) {
    if (!isSingleton) await settle(sandbox, { ...entry, at: addressIn(resource, values) });
    return {
      ...created,
      error: `It was created, but cannot be read: ${made.read?.error ?? "no value in the answer leads to it"}`,
    };
  }
  const isShown = showsMark(resource, { ...(made.read ?? created).values, ...pick(entry.at, resource.keys) }, mark);
  const isNew = before
    ? !before.has(idOf(resource, entry.at))
    : isShown || created.exchanges.some(({ status }) => status === 201);
  if (!isBelowOwn && !isSingleton && !twin && !isNew && !(isAddress(resource, values) && resource.read)) {
    disown();
    throw new Halt(
      "its create answered with an object that may have been there before, so that was left alone",
      "skipped",
    );
  }
  if (isSingleton || (twin && idOf(resource, twin.entry.at).toLowerCase() === idOf(resource, entry.at).toLowerCase())) {
    disown();
    return twin ? { ...twin, created } : made;
  }
  journal.write(Object.assign(entry, { state: "made", isMarked: isShown }));
  if (created.error) {
    await remove(sandbox, entry);
    return created;
  }
  return made;
}

/** Finds where a new object is read: at the key that the provider takes, or else at another value in the answer. */
async function locate(sandbox: Sandbox, made: Made, values: Fields): Promise<boolean> {
  const { resource, entry, created } = made;
  const mark = entry.mark.replace(" twin", "");
  const key = resource.keys.at(-1) ?? "";
  const isMarked = entry.isMarked && holds(created.document, mark);
  const isAt = async (at: Fields, needsMark: boolean) => {
    if (!isAddress(resource, at)) return false;
    made.read = await send(sandbox, { do: "read", name: resource.name, at, values });
    if (made.read.error || (needsMark && !holds([made.read.document, pick(at, resource.keys)], mark))) return false;
    entry.at = at;
    return true;
  };
  made.keyPlace = sandbox.keyPlaces.get(resource.name);
  if (made.keyPlace) entry.at[key] = new Map(placesIn(created.document)).get(made.keyPlace);
  const told = { ...entry.at, ...pick(created.values, resource.keys) };
  for (const wait of [0, 1000, 4000]) {
    await sleep(wait);
    if (
      (await isAt(entry.at, isMarked)) ||
      (idOf(resource, told) !== idOf(resource, entry.at) && (await isAt(told, isMarked)))
    )
      return true;
    const places = placesIn(created.document).filter(
      ([, value]) => /^(\0number )?[\w.:@=-]{1,200}$/.test(String(value)) && typeof value !== "boolean" && value,
    );
    for (const [place, value] of wait === 1000 && entry.isMarked ? places.slice(0, 20) : []) {
      if (!(await isAt({ ...entry.at, [key]: value }, true))) continue;
      made.keyPlace = place;
      sandbox.keyPlaces.set(resource.name, place);
      return true;
    }
  }
  return false;
}

/** Reads an object after an update, which may have moved it. */
export async function reread(
  sandbox: Sandbox,
  made: Made,
  told: Fields | null,
  values: Fields,
  before?: Fields,
): Promise<Reply> {
  const { resource, entry } = made;
  const readAt = (at: Fields) => send(sandbox, { do: "read", name: resource.name, at, values, before });
  made.read = await readAt(entry.at);
  // A delete may need the latest version.
  const versions = Object.keys(entry.at).filter(
    (name) => !resource.keys.includes(name) && !parentsIn(resource, entry.at)[name],
  );
  Object.assign(entry.at, pick(made.read.values, versions));
  if (!made.read.gone) return made.read;
  const marked = (await siblings(sandbox, resource, entry.at))?.filter((other) =>
    showsMark(resource, other, entry.mark),
  );
  for (const keys of [told, ...(marked ?? [])]) {
    const at = { ...entry.at, ...pick(keys, resource.keys) };
    made.read = await readAt(at);
    if (made.read.error || !holds(made.read.document, entry.mark)) continue;
    sandbox.journal.write(Object.assign(entry, { at }));
    return made.read;
  }
  throw new Halt("an update made the object unreadable");
}

/** Deletes an object that the probe made. It gives the delete's reply, if there was one. */
export async function remove(sandbox: Sandbox, entry: Entry): Promise<Reply | undefined> {
  const resource = sandbox.model.resources.find(({ name }) => name === entry.resource);
  if (resource?.kind === "Singleton") return undefined;
  const reply = resource?.delete && (await send(sandbox, { do: "delete", name: entry.resource, at: entry.at }));
  const fault = reply ? reply.error : "the provider has no way to delete it";
  // Its parent's deletion is checked in turn.
  if (!fault || (entry.isBelowOwn && !reply)) sandbox.journal.write({ ...entry, state: "gone" });
  else sandbox.stuck.set(entry.mark, `${entry.resource} ${resource ? idOf(resource, entry.at) : ""}: ${fault}`);
  return reply;
}

/** Removes what an entry stands for, when it is not known whether the object is there, or is still the probe's. */
async function settle(sandbox: Sandbox, entry: Entry, wasRefused = false): Promise<void> {
  const resource = sandbox.model.resources.find(({ name }) => name === entry.resource);
  const mark = entry.mark.replace(" twin", "");
  const close = () => sandbox.journal.write({ ...entry, state: "gone" });
  if (!resource || (!resource.read && isAddress(resource, entry.at))) return void (await remove(sandbox, entry));
  let isKnown = false;
  if (isAddress(resource, entry.at)) {
    const { gone, error, document } = await send(sandbox, { do: "read", name: resource.name, at: entry.at });
    // A server may give the id of a deleted object to the next one.
    if (!error && (!entry.isMarked || holds([document, pick(entry.at, resource.keys)], mark)))
      return void (await remove(sandbox, entry));
    isKnown = gone || !error;
  }
  const listed = entry.isMarked ? await siblings(sandbox, resource, entry.at) : undefined;
  const found = listed?.filter((other) => showsMark(resource, other, mark)) ?? [];
  for (const other of found) await remove(sandbox, { ...entry, at: addressIn(resource, { ...entry.at, ...other }) });
  if (found.length > 0) return;
  if (listed || isKnown || entry.isBelowOwn || wasRefused) close();
  else
    sandbox.stuck.set(
      entry.mark,
      `${entry.resource}: one may exist, with ${JSON.stringify(entry.at)}, and cannot be looked for`,
    );
}

/** Removes all that the journal has open, children first. What has to wait for another gets a second try. */
export async function cleanUp(sandbox: Sandbox, keep: ReadonlySet<string> = new Set()): Promise<void> {
  const open = () => sandbox.journal.open().filter(({ mark }) => !keep.has(mark));
  for (let before = Number.POSITIVE_INFINITY; open().length > 0 && open().length < before; ) {
    before = open().length;
    for (const entry of open()) await settle(sandbox, entry);
  }
}

export function leftBehind({ journal, stuck }: Sandbox): string[] {
  return journal.open().map(({ mark, resource }) => stuck.get(mark) ?? `${resource} ${mark}`);
}
