import type { Resource } from "../model/provider-model.js";
import type { Fields, Reply, Snapshot } from "./driver.js";
import type { Entry } from "./journal.js";
import { isAccepted, isKeptPastDue, isStillShown, pendingMarkOf } from "./lingering.js";
import { addressIn, type Deletion, idOf, isAddress, type Sandbox, send, showsMark, siblings } from "./sandbox.js";
import { showsStranger } from "./strangers.js";
import { deletionMark, holds, isBlank, isSameText, pick } from "./values.js";

const resourceOf = ({ model }: Sandbox, entry: Entry) => model.resources.find(({ name }) => name === entry.resource);
const close = ({ journal }: Sandbox, entry: Entry) => journal.write({ ...entry, state: "gone" });

/** Deletes an object that the probe made. It gives the delete's reply, if there was one. */
export async function remove(sandbox: Sandbox, entry: Entry): Promise<Reply | undefined> {
  const resource = resourceOf(sandbox, entry);
  if (resource?.kind === "Singleton") return undefined;
  const reply = resource?.delete && (await sendDelete(sandbox, resource, entry));
  const fault = reply ? reply.error : "the provider has no way to delete it";
  // Its parent's deletion is checked in turn.
  if (!fault || (entry.isBelowOwn && !reply)) close(sandbox, entry);
  else sandbox.stuck.set(entry.id, `${entry.resource} ${resource ? idOf(resource, entry.at) : ""}: ${fault}`);
  return reply;
}

async function sendDelete(sandbox: Sandbox, resource: Resource, entry: Entry): Promise<Reply> {
  const { name } = resource;
  const known = sandbox.deletions.get(name);
  if (known?.is === "ignored" && sandbox.stuck.has(entry.id)) return known.reply;
  const goneAt = pendingMarkOf(resource);
  const reply = await send(sandbox, { do: "delete", name, at: entry.at, goneAt });
  let deletion: Deletion | undefined = reply.error ? undefined : { is: "removed" };
  if (reply.error && resource.read && isAccepted(reply)) {
    const read = await send(sandbox, { do: "read", name, at: entry.at });
    // The provider does not know yet how this API marks a deleted object.
    if (deletionMark(read.document)) reply.error = undefined;
    else if (!read.error && isStillShown(reply)) deletion = { is: "ignored", reply };
  } else if (
    goneAt &&
    isStillShown(reply) &&
    known?.is !== "held" &&
    (await isKeptPastDue(sandbox, resource, entry, goneAt))
  )
    deletion = { is: "held", reply, field: goneAt.join(".") };
  if (deletion && !known) sandbox.deletions.set(name, deletion);
  return reply;
}

/** Gives somebody else's object the values that the journal has kept, and says whether it has them. */
export async function restore(sandbox: Sandbox, entry: Entry): Promise<boolean> {
  const resource = resourceOf(sandbox, entry);
  const { error, gone } = await send(sandbox, { do: "restore", name: entry.resource, snapshot: entry.snapshot });
  const name = `${entry.resource} ${resource ? idOf(resource, entry.at) : ""}`.trim();
  const fault = `${name} is not as it was: ${error}`;
  if (error && !gone) sandbox.stuck.set(entry.id, fault);
  else close(sandbox, entry);
  if (error && gone) sandbox.doubts.push(fault);
  return !error;
}

/** Notes the values that a create has sent to somebody else's object, and that its snapshot lacks. */
export function noteLost(sandbox: Sandbox, resource: Resource, { at, hidden }: Snapshot, sent: string[]): void {
  const lost = hidden.filter((name) => sent.includes(name)).join(", ");
  if (lost)
    sandbox.doubts.push(
      `${resource.name} ${idOf(resource, at)}: a create may have overwritten its ${lost}, which could not be read first`,
    );
}

/** What became of a create that has only just been sent. */
export type Outcome = "refused" | "unanswered" | "accepted";

/** Undoes what an entry stands for, when it is not known whether the object is there, or is still the probe's. */
export async function removeIfOurs(sandbox: Sandbox, entry: Entry, outcome?: Outcome): Promise<void> {
  if (entry.state === "changed") return void (await restore(sandbox, entry));
  const resource = resourceOf(sandbox, entry);
  const isOwnAddress = !resource || ((entry.state === "made" || !entry.needsProof) && isAddress(resource, entry.at));
  if (!resource || (!resource.read && isOwnAddress)) return void (await remove(sandbox, entry));
  let isKnown = false;
  if (isOwnAddress) {
    const { gone, error, document } = await send(sandbox, { do: "read", name: resource.name, at: entry.at });
    // A server may give the id of a deleted object to the next one.
    if (!error && (!entry.isMarked || holds([document, pick(entry.at, resource.keys)], entry.mark)))
      return void (await remove(sandbox, entry));
    isKnown = (gone || !error) && outcome !== "accepted";
  }
  const listed = entry.isMarked || entry.existing ? await siblings(sandbox, resource, entry.at) : undefined;
  const found = (listed ?? []).filter((other) => mayBeIts(resource, entry, other, outcome));
  // A create that failed may have made nothing, and then the one new object is somebody else's.
  const isFresh = found.length === 1 && (outcome === "accepted" || (outcome && entry.isBelowOwn));
  for (const other of found) await settleListed(sandbox, resource, entry, other, isFresh);
  if (found.length > 0) return close(sandbox, entry);

  const doubt = `${entry.resource}: one may exist, with ${JSON.stringify(entry.at)}, and cannot be looked for`;
  const isSettled = isKnown || entry.isBelowOwn || outcome === "refused" || (listed && outcome !== "accepted");
  // A later run can do more only if it has an address to read, or a list to compare.
  if (!isSettled && !listed && (entry.existing || (isOwnAddress && !outcome)))
    return void sandbox.stuck.set(entry.id, doubt);
  if (!isSettled) sandbox.doubts.push(doubt);
  close(sandbox, entry);
}

function mayBeIts(resource: Resource, entry: Entry, other: Fields, outcome?: Outcome): boolean {
  if (entry.isMarked && showsMark(resource, other, entry.mark)) return true;
  const id = idOf(resource, other);
  const fits = (values: Fields) =>
    Object.entries(entry.at).every(
      ([name, sent]) =>
        resource.keys.includes(name) ||
        !isSameText(sent, sent) ||
        isBlank(values[name]) ||
        isSameText(sent, values[name]),
    );
  if (!entry.existing || outcome === "refused" || !fits(other)) return false;
  const old = entry.snapshots?.[id];
  // A new object under another key than the one that the probe chose is somebody else's, made at the same time.
  const hasOtherKey = resource.keys.some(
    (key) => holds(entry.at[key], entry.mark) && !isBlank(other[key]) && !holds(other[key], entry.mark),
  );
  return entry.existing.includes(id) ? old !== undefined && !fits(old.values) : !hasOtherKey;
}

/** `isFresh` is set for the one new object in a list that was read just before a create that made one, and just after it. */
async function settleListed(sandbox: Sandbox, resource: Resource, entry: Entry, other: Fields, isFresh?: boolean) {
  const id = idOf(resource, other);
  const found = { ...entry, id: `${entry.id} ${id}`, at: addressIn(resource, { ...entry.at, ...other }) };
  const snapshot = entry.snapshots?.[id];
  if (snapshot) {
    const needed = resource.attributes.flatMap(({ name, is }) => (is.has("Required") ? name : []));
    noteLost(sandbox, resource, snapshot, [...needed, ...Object.keys(entry.at)]);
    sandbox.journal.write(Object.assign(found, { state: "changed", snapshot }));
    return void (await restore(sandbox, found));
  }
  const wasThere = entry.existing?.includes(id);
  const isMarked = showsMark(resource, other, entry.mark);
  if (entry.existing ? !wasThere && (isMarked || isFresh) : entry.state === "made" || !entry.needsProof) {
    return removeListed(sandbox, resource, { ...found, state: "made", isMarked });
  }
  const doubt = wasThere
    ? "a create overwrote it, and its old values are not known"
    : "nothing proves that the probe made it";
  sandbox.doubts.push(`${resource.name} ${id}: ${doubt}`);
}

/** The key that a list shows may not be the one that the path takes. */
async function removeListed(sandbox: Sandbox, resource: Resource, entry: Entry): Promise<void> {
  const id = idOf(resource, entry.at);
  const leave = (why: string) => void sandbox.doubts.push(`${resource.name} ${id}: it is in its list, but ${why}`);
  const read = resource.read && (await send(sandbox, { do: "read", name: resource.name, at: entry.at }));
  if (read && !read.error && (await showsStranger(sandbox, resource, entry, read)))
    return leave("that key leads to another object, so nothing was deleted");
  sandbox.journal.write(entry);
  const reply = await remove(sandbox, entry);
  if (!read?.gone || !reply || reply.error || isAccepted(reply) || entry.isBelowOwn) return;
  if ((await siblings(sandbox, resource, entry.at))?.some((other) => idOf(resource, other) === id))
    leave("neither a read nor a delete finds it by that key");
}

/** Undoes all that the journal has open, children first. What has to wait for another gets a second try. */
export async function cleanUp(sandbox: Sandbox, keep: ReadonlySet<string> = new Set()): Promise<void> {
  const open = () => sandbox.journal.open().filter(({ id }) => !keep.has(id));
  for (let before = Number.POSITIVE_INFINITY; open().length > 0 && open().length < before; ) {
    before = open().length;
    for (const entry of open()) await removeIfOurs(sandbox, entry);
  }
}

export function leftBehind({ journal, stuck, doubts }: Sandbox): string[] {
  return [...journal.open().map(({ id, resource }) => stuck.get(id) ?? `${resource} ${id}`), ...new Set(doubts)];
}
