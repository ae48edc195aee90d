import { randomBytes } from "node:crypto";
import type { Observed } from "../decide/observed.js";
import type { ProviderModel, Resource } from "../model/provider-model.js";
import { ExitCode, TfsmithError } from "../shared/errors.js";
import type { Setting } from "../shared/question.js";
import type { Driver, Fields, Order, Reply, Snapshot } from "./driver.js";
import type { Finding } from "./finding.js";
import type { Entry, Journal } from "./journal.js";
import { bodyInputs, holds, holdsSensitive, leavesOf, pick } from "./values.js";

/** Ends the experiments on one resource. */
export class Halt extends Error {
  constructor(
    message: string,
    readonly status: "failed" | "skipped" = "failed",
  ) {
    super(message);
  }
}

/** How long a slow server gets to catch up, before a value is taken to have been ignored. */
export const PATIENCE_MS = 1100;

/** What a resource's first delete did. One that is `held` keeps the object, with a mark at `field`. */
export type Deletion = { is: "removed" } | { is: "ignored" | "held"; reply: Reply; field?: string };

export interface Sandbox {
  model: ProviderModel;
  driver: Driver;
  /** The findings that the model and the driver have been built with. */
  builtWith: Setting[];
  /** The project's model with these findings, or why they give none. */
  modelWith(settings: readonly Setting[]): ProviderModel | string;
  journal: Journal;
  signal?: AbortSignal;
  /** The provider's shared parameters. */
  shared: Fields;
  /** The values under `tests`, as text. */
  stated: string[];
  requests: number;
  /** How many requests the experiments on one resource may send. */
  maxRequests: number;
  /** The count of requests at which experiments stop. Cleaning up goes on. */
  limit: number;
  /** Why each object that is still there could not be removed, by its id in the journal. */
  stuck: Map<string, string>;
  /** What may have been left or changed, and no later run could undo. */
  doubts: string[];
  /** By resource, the fields by which a create has been seen not to pick an object to overwrite. */
  distinct: Map<string, Set<string>>;
  /** Of other people's objects, by their entries in a list. */
  snapshots: Map<string, Snapshot>;
  /** The keys of the resources whose update an earlier probe saw clear what is omitted. */
  overwriting: Set<string>;
  /** The resources that `--only` names in full. */
  named: readonly string[];
  /** By resource, the `keyPlace` of an earlier object. */
  keyPlaces: Map<string, string>;
  /** By resource, the test settings that make one. They are absent until a create has worked. */
  recipes: Map<string, { tests?: Observed["tests"]; findings: Finding[] }>;
  /** By resource, what its first delete did. */
  deletions: Map<string, Deletion>;
}

export async function openSandbox(
  given: Pick<
    Sandbox,
    "model" | "modelWith" | "driver" | "journal" | "signal" | "overwriting" | "named" | "maxRequests"
  >,
): Promise<Sandbox> {
  return {
    ...given,
    shared: (await given.driver.ask({ do: "settings" })).values ?? {},
    stated: leavesOf(given.model.tests),
    builtWith: [],
    requests: 0,
    limit: 0,
    stuck: new Map(),
    doubts: [],
    distinct: new Map(),
    snapshots: new Map(),
    keyPlaces: new Map(),
    recipes: new Map(),
    deletions: new Map(),
  };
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
  /** Set when a read has it in another envelope than the provider expects: its place in the answer. */
  readAt?: readonly string[];
}

/** Random text for an object's names, with the prefix that the generated tests use too. */
export function newMark(): string {
  return `tfacc${[...randomBytes(6)].map((byte) => String.fromCharCode(97 + (byte % 26))).join("")}`;
}

export async function send(sandbox: Sandbox, order: Order): Promise<Reply> {
  const reply = await sandbox.driver.ask({ ...order, stated: sandbox.stated });
  sandbox.requests += reply.exchanges.length;
  return reply;
}

/** Whether the runtime would hide a part of a value, as it does a token in a URL. Such a one is not for `tfsmith.yaml`. */
export async function holdsSecret({ driver }: Sandbox, value: unknown): Promise<boolean> {
  const text = JSON.stringify(value);
  return (await driver.ask({ do: "redact", texts: [text] })).texts?.[0] !== text;
}

export function checkRequestLimit(sandbox: Sandbox): void {
  sandbox.signal?.throwIfAborted();
  if (sandbox.requests >= sandbox.limit) throw new Halt("it reached the limit that --max-requests sets");
}

export async function ask(sandbox: Sandbox, order: Order): Promise<Reply> {
  checkRequestLimit(sandbox);
  return requireAnswer(await send(sandbox, order));
}

/** A server that cannot be reached ends the whole probe. */
export function requireAnswer(reply: Reply): Reply {
  const isSilent = reply.exchanges.length > 0 && reply.exchanges.every(({ status }) => status === 0);
  if (reply.error && isSilent) throw new TfsmithError(reply.error, ExitCode.failed);
  return reply;
}

export function idOf(resource: Resource, at: Fields): string {
  return resource.keys.map((key) => String(at[key] ?? "").replace("\0number ", "")).join("/");
}

export function isAddress({ keys, read, attributes }: Resource, at: Fields): boolean {
  const isSet = (key: string) => at[key] != null && at[key] !== "";
  const matched = read?.match?.some(isSet) ? read.match : [];
  // A search does without an optional key that is not set.
  const isOptional = (key: string) =>
    matched.includes(key) && attributes.some(({ name, is }) => name === key && is.has("Optional"));
  return keys.every((key) => isOptional(key) || isSet(key));
}

export function parentsIn({ attributes }: Resource, values: Fields): Fields {
  return pick(
    values,
    attributes.flatMap(({ name, is }) => (is.has("Parent") ? name : [])),
  );
}

/** With a parent of the probe's own in its address, an object can be nobody else's. */
export function isEnclosed(resource: Resource, values: Fields, isBelowOwn: boolean): boolean {
  return isBelowOwn && resource.keys.some((key) => key in parentsIn(resource, values));
}

/** What a read or a delete may need. */
export function addressIn(resource: Resource, values: Fields): Fields {
  return pick(
    values,
    resource.attributes.flatMap((one) => (resource.keys.includes(one.name) || !holdsSensitive(one) ? one.name : [])),
  );
}

/** The objects under the same parents, or nothing if they cannot be listed. */
export async function siblings(sandbox: Sandbox, resource: Resource, values: Fields): Promise<Fields[] | undefined> {
  if (resource.lists.length === 0) return undefined;
  const { error, objects } = await send(sandbox, { do: "list", name: resource.name, at: parentsIn(resource, values) });
  return error ? undefined : (objects ?? []).map((one) => withLearnedKey(sandbox, resource, one));
}

/** A listed object, with its key taken from the field where the probe has found it. */
export function withLearnedKey({ keyPlaces }: Sandbox, resource: Resource, listed: Fields): Fields {
  const place = keyPlaces.get(resource.name)?.split(".").at(-1);
  const holder = resource.attributes.find(({ wire }) => place !== undefined && wire.join(".") === place);
  return holder ? { ...listed, [resource.keys.at(-1) ?? ""]: listed[holder.name] } : listed;
}

/** Only in the object's own inputs: another's may name it, as a member does its team. */
export function showsMark(resource: Resource, values: Fields | null, mark: string): boolean {
  const own = resource.attributes.filter(
    (one) => !one.refers && (bodyInputs(resource).includes(one) || resource.keys.includes(one.name)),
  );
  const names = own.map(({ name }) => name);
  return holds(pick(values, names), mark);
}
