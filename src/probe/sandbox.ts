import { randomBytes } from "node:crypto";
import { ExitCode, TfsmithError } from "../errors.js";
import type { ProviderModel, Resource } from "../model/provider-model.js";
import type { Driver, Fields, Order, Reply } from "./driver.js";
import type { Entry, Journal } from "./journal.js";
import { fieldsOf, holds, isSecret, pick } from "./values.js";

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
  /** Why each object that is still there could not be removed, by its id in the journal. */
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

export async function send(sandbox: Sandbox, order: Order): Promise<Reply> {
  const reply = await sandbox.driver.ask(order);
  sandbox.requests += reply.exchanges.length;
  return reply;
}

export function requireLeave(sandbox: Sandbox): void {
  sandbox.signal?.throwIfAborted();
  if (sandbox.requests >= sandbox.limit) throw new Halt("it reached the limit that --max-requests sets");
}

export async function ask(sandbox: Sandbox, order: Order): Promise<Reply> {
  requireLeave(sandbox);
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

export function isAddress({ keys }: Resource, at: Fields): boolean {
  return keys.every((key) => at[key] != null && at[key] !== "");
}

export function parentsIn({ attributes }: Resource, values: Fields): Fields {
  return pick(
    values,
    attributes.flatMap(({ name, is }) => (is.has("Parent") ? name : [])),
  );
}

/** What a read or a delete may need. */
export function addressIn(resource: Resource, values: Fields): Fields {
  return pick(
    values,
    resource.attributes.flatMap((one) => (resource.keys.includes(one.name) || !isSecret(one) ? one.name : [])),
  );
}

/** The objects under the same parents, or nothing if they cannot be listed. */
export async function siblings(sandbox: Sandbox, resource: Resource, values: Fields): Promise<Fields[] | undefined> {
  if (resource.lists.length === 0) return undefined;
  const { error, objects } = await send(sandbox, { do: "list", name: resource.name, at: parentsIn(resource, values) });
  const place = sandbox.keyPlaces.get(resource.name)?.split(".").at(-1);
  const holder = resource.attributes.find(({ wire }) => place !== undefined && wire.join(".") === place);
  const keyed = (one: Fields) => (holder ? { ...one, [resource.keys.at(-1) ?? ""]: one[holder.name] } : one);
  return error ? undefined : (objects ?? []).map(keyed);
}

/** Only in the object's own inputs: another's may name it, as a member does its team. */
export function showsMark(resource: Resource, values: Fields | null, mark: string): boolean {
  const own = resource.attributes.filter(
    (one) => !one.refers && (fieldsOf(resource).includes(one) || resource.keys.includes(one.name)),
  );
  const names = own.map(({ name }) => name);
  return holds(pick(values, names), mark);
}
