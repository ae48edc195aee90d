import type { Reply } from "./driver.js";
import type { Entry } from "./journal.js";
import { addressIn, idOf, isAddress, type Sandbox, send, showsMark, siblings } from "./sandbox.js";
import { holds, pick } from "./values.js";

/** Deletes an object that the probe made. It gives the delete's reply, if there was one. */
export async function remove(sandbox: Sandbox, entry: Entry): Promise<Reply | undefined> {
  const resource = sandbox.model.resources.find(({ name }) => name === entry.resource);
  if (resource?.kind === "Singleton") return undefined;
  const reply = resource?.delete && (await send(sandbox, { do: "delete", name: entry.resource, at: entry.at }));
  const fault = reply ? reply.error : "the provider has no way to delete it";
  // Its parent's deletion is checked in turn.
  if (!fault || (entry.isBelowOwn && !reply)) sandbox.journal.write({ ...entry, state: "gone" });
  else sandbox.stuck.set(entry.id, `${entry.resource} ${resource ? idOf(resource, entry.at) : ""}: ${fault}`);
  return reply;
}

/** Removes what an entry stands for, when it is not known whether the object is there, or is still the probe's. */
export async function settle(sandbox: Sandbox, entry: Entry, wasRefused = false): Promise<void> {
  const resource = sandbox.model.resources.find(({ name }) => name === entry.resource);
  const { mark } = entry;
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
      entry.id,
      `${entry.resource}: one may exist, with ${JSON.stringify(entry.at)}, and cannot be looked for`,
    );
}

/** Removes all that the journal has open, children first. What has to wait for another gets a second try. */
export async function cleanUp(sandbox: Sandbox, keep: ReadonlySet<string> = new Set()): Promise<void> {
  const open = () => sandbox.journal.open().filter(({ id }) => !keep.has(id));
  for (let before = Number.POSITIVE_INFINITY; open().length > 0 && open().length < before; ) {
    before = open().length;
    for (const entry of open()) await settle(sandbox, entry);
  }
}

export function leftBehind({ journal, stuck }: Sandbox): string[] {
  return journal.open().map(({ id, resource }) => stuck.get(id) ?? `${resource} ${id}`);
}
