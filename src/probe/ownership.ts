// The proof that an object is the probe's own. Its mark is none: a create may put that on an object that was there.
import type { Resource } from "../model/provider-model.js";
import type { Fields, Snapshot } from "./driver.js";
import type { Entry } from "./journal.js";
import { noteLost, remove, removeIfOurs, restore } from "./removing.js";
import { addressIn, ask, Halt, idOf, isAddress, type Made, newMark, type Sandbox, send, siblings } from "./sandbox.js";
import { bodyInputs, holds, isBlank, isSameText, mayBeSecret, pick } from "./values.js";

/** Bounds the reads before a create. The other objects are kept as their list shows them. */
const MOST_READS = 10;
const NAMING = /(^|_)(name|title|slug|key)$/;

/** What was there just before a create. */
export interface Outset {
  listed?: Fields[];
  /** The old values of the objects that the create is likeliest to overwrite, by id. */
  snapshots: Record<string, Snapshot>;
  /** Whether its key was seen to be nobody's. */
  isFree: boolean;
}

/** The plain values that another object holds too. A create may pick the object to overwrite by any of them. */
export function sharedWith(resource: Resource, values: Fields, other: Fields): string[] {
  const own = resource.attributes.filter(({ is }) => !is.has("Parent") && !is.has("Shared") && !is.has("Managing"));
  return own.flatMap(({ name }) => (isSameText(values[name], other[name]) ? name : []));
}

/** Halts if a create with these values is sure to land on an object that is there, or could do harm that cannot be undone. */
export async function lookBefore(
  sandbox: Sandbox,
  resource: Resource,
  values: Fields,
  mark: string,
  isTwin: boolean,
): Promise<Outset> {
  const listed = await siblings(sandbox, resource, values);
  const isName = (name: string) => NAMING.test(name) || name === resource.keys.at(-1);
  const others = (listed ?? [])
    .filter((other) => !holds(other, mark))
    .map((other) => ({ other, shared: sharedWith(resource, values, other) }));
  const isFree = isAddress(resource, values) && (isTwin || (await isVacant(sandbox, resource, values, mark, listed)));
  const hasNamesake = !isTwin && others.some(({ shared }) => shared.some(isName));
  if (hasNamesake || (isAddress(resource, values) && !isFree))
    throw new Halt("an object with its test values may exist already, and is not the probe's to change", "skipped");

  const snapshots: Outset["snapshots"] = {};
  const hasOwnName = Object.keys(values).some((name) => isName(name) && holds(values[name], mark));
  for (const { other, shared } of others.sort((a, b) => b.shared.length - a.shared.length).slice(0, MOST_READS)) {
    const snapshot = await snapshotOf(sandbox, resource, other);
    snapshots[idOf(resource, other)] = snapshot;
    const [lost] = snapshot.hidden.filter((name) => values[name] !== undefined);
    if (
      lost &&
      shared.length > 0 &&
      !hasOwnName &&
      resource.kind === "Owned" &&
      !isDistinct(sandbox, resource, shared)
    ) {
      const risk = `a create could overwrite its ${lost}, which cannot be read`;
      throw new Halt(`an existing object has the same ${shared.join(" and ")}, and ${risk}`, "skipped");
    }
  }
  return { listed, snapshots, isFree };
}

/** Whether the key in these values is seen to be nobody's. */
export async function isVacant(
  sandbox: Sandbox,
  resource: Resource,
  values: Fields,
  mark: string,
  listed?: Fields[],
): Promise<boolean> {
  if (holds(pick(values, resource.keys.slice(-1)), mark)) return true;
  if (listed?.some((other) => idOf(resource, other) === idOf(resource, values))) return false;
  if (!resource.read) return listed !== undefined || holds(pick(values, resource.keys), mark);
  const read = await ask(sandbox, { do: "read", name: resource.name, at: values });
  // Some servers refuse to speak of an object that is not there, and some show a blank one under any name.
  if (read.error) return read.gone || [400, 422].includes(read.status);
  const fields = bodyInputs(resource).filter((one) => !resource.keys.includes(one.name) && !one.is.has("NeverRead"));
  const isBlankObject = fields.every(({ name }) => isBlank(read.values?.[name])) && isBlank(read.values?.id);
  return resource.kind === "Owned" && !resource.read.match && fields.length > 0 && isBlankObject;
}

/** An object is read again only if the list shows that its inputs have changed. */
async function snapshotOf(sandbox: Sandbox, resource: Resource, listed: Fields): Promise<Snapshot> {
  // Some servers give a list in another order every time.
  const inputs = bodyInputs(resource).map(({ name, is }) => {
    const value = listed[name];
    return Array.isArray(value) && !is.has("Ordered") ? value.map((one) => JSON.stringify(one)).sort() : value;
  });
  const key = JSON.stringify([resource.name, idOf(resource, listed), inputs]);
  const known = sandbox.snapshots.get(key) ?? (await keep(sandbox, resource, listed, listed));
  sandbox.snapshots.set(key, known);
  return known;
}

/** With no address, or if the read fails, the snapshot is made of what the list showed. */
async function keep(sandbox: Sandbox, { name }: Resource, values: Fields, at?: Fields): Promise<Snapshot> {
  return (await send(sandbox, { do: "keep", name, at, values })).snapshot as Snapshot;
}

/** If the create has overwritten an object, this gives that its values back, and halts. */
export async function undoOverwrite(sandbox: Sandbox, made: Made, values: Fields, before: Outset, after?: Fields[]) {
  const { resource, entry } = made;
  const isIn = (list: Fields[], one: Fields) => list.some((other) => idOf(resource, other) === idOf(resource, one));
  const same = before.listed?.find((other) => isIn([entry.at], other));
  // It may also have given the object a new key.
  const isReplaced = (other: Fields) =>
    after && isIn(after, entry.at) && sharedWith(resource, values, other).length > 0 && !isIn(after, other);
  const victim = same ?? before.listed?.find(isReplaced);
  if (!victim) return;

  const id = idOf(resource, victim);
  const snapshot = before.snapshots[id] ?? (await keep(sandbox, resource, victim));
  const changed: Entry = {
    ...entry,
    id: same ? entry.id : `${entry.id} old`,
    at: snapshot.at,
    state: "changed",
    snapshot,
  };
  if (!same) sandbox.journal.write({ ...entry, state: "made" });
  sandbox.journal.write(changed);
  noteLost(sandbox, resource, snapshot, Object.keys(values));
  const isBack = await restore(sandbox, changed);
  const outcome = isBack ? "was left alone, with its old values" : "could not be given its old values";
  throw new Halt(
    `its create answered with an object that was there before, which ${outcome}`,
    isBack ? "skipped" : "failed",
  );
}

/** Whether objects with the same values of these fields have been seen to stand side by side, or to be refused. */
export function isDistinct(sandbox: Sandbox, resource: Resource, names: readonly string[]): boolean {
  const known = sandbox.distinct.get(resource.name);
  return known !== undefined && names.every((name) => known.has(name));
}

function unmarked(resource: Resource, values: Fields, mark: string): string[] {
  const isPlain = (name: string) => !resource.attributes.some((one) => one.name === name && mayBeSecret(one));
  return Object.keys(values).filter((name) => isPlain(name) && !holds(values[name], mark));
}

export function noteDistinct(sandbox: Sandbox, resource: Resource, values: Fields, mark: string): void {
  const known = sandbox.distinct.get(resource.name) ?? [];
  sandbox.distinct.set(resource.name, new Set([...known, ...unmarked(resource, values, mark)]));
}

/**
 * The proof where no list gives one. A create that makes a second object from the same values, with another mark, or
 * refuses to, does not overwrite the object that has them. `keysOf` finds the keys in its answer.
 */
export async function makesAnother(
  sandbox: Sandbox,
  { resource, entry, created }: Made,
  values: Fields,
  keysOf: (reply: Made["created"]) => Fields,
): Promise<boolean> {
  if (isDistinct(sandbox, resource, unmarked(resource, values, entry.mark))) return true;
  const mark = newMark();
  const again: Fields = JSON.parse(JSON.stringify(values).replaceAll(entry.mark, mark));
  const second: Entry = { ...entry, id: mark, mark, at: addressIn(resource, again) };
  sandbox.journal.write(second);
  const reply = await send(sandbox, { do: "create", name: resource.name, values: again });
  second.at = { ...second.at, ...keysOf(reply) };
  const isSame = idOf(resource, second.at) === idOf(resource, entry.at);
  if (reply.error ? reply.doubtful : !isAddress(resource, second.at)) {
    await removeIfOurs(sandbox, second, "unanswered");
    return false;
  }
  if (reply.error || isSame) sandbox.journal.write({ ...second, state: "gone" });
  else {
    sandbox.journal.write(Object.assign(second, { state: "made" }));
    await remove(sandbox, second);
  }
  const says201 = ({ exchanges }: Made["created"]) => exchanges.some(({ status }) => status === 201);
  // A server that overwrites may still say which of the two it did.
  if (!reply.error && isSame) return says201(created) && !says201(reply);
  if (reply.error && ![400, 409, 422].includes(reply.status)) return false;
  noteDistinct(sandbox, resource, values, entry.mark);
  return true;
}
