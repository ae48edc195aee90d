// Every object that the probe changes comes from here, which is what keeps it to objects of its own.
import { setTimeout as sleep } from "node:timers/promises";
import type { Resource } from "../model/provider-model.js";
import type { Fields, Reply } from "./driver.js";
import { movedKeyOf, movedTo } from "./envelopes.js";
import type { Entry } from "./journal.js";
import { lookBefore, makesAnother, type Outset, undoOverwrite } from "./ownership.js";
import { valueAt } from "./places.js";
import { type Outcome, remove, removeIfOurs } from "./removing.js";
import {
  addressIn,
  checkRequestLimit,
  Halt,
  idOf,
  isAddress,
  isEnclosed,
  type Made,
  parentsIn,
  requireAnswer,
  type Sandbox,
  send,
  showsMark,
  siblings,
  withLearnedKey,
} from "./sandbox.js";
import { showsStranger } from "./strangers.js";
import { holds, isBlank, isSameText, pick, placesIn } from "./values.js";

interface Making {
  mark: string;
  isBelowOwn: boolean;
  /** The object that was made with these very values. */
  twin?: Made;
}

/** Creates an object, and makes sure that it is a new one. A refusal is given back as it is. */
export async function create(
  sandbox: Sandbox,
  resource: Resource,
  values: Fields,
  { mark, isBelowOwn, twin }: Making,
): Promise<Made | Reply> {
  const { journal } = sandbox;
  const isSingleton = resource.kind === "Singleton";
  const isOwnPlace = isSingleton || isEnclosed(resource, values, isBelowOwn);
  const before = isOwnPlace ? undefined : await lookBefore(sandbox, resource, values, mark, twin !== undefined);
  checkRequestLimit(sandbox);

  const [id, isMarked] = [twin ? `${mark} twin` : mark, showsMark(resource, values, mark)];
  const entry: Entry = {
    id,
    mark,
    resource: resource.name,
    at: addressIn(resource, values),
    state: "sent",
    isMarked,
    isBelowOwn,
    // The first of two has shown that these values lead to no earlier object.
    needsProof: before && !before.isFree && !twin,
    existing: before?.listed?.filter((other) => !holds(other, mark)).map((other) => idOf(resource, other)),
    snapshots: before?.snapshots,
  };
  const disown = () => journal.write({ ...entry, state: "gone" });
  const withdraw = (outcome: Outcome) => {
    if (isSingleton || (twin && outcome === "refused")) return disown();
    // What is left of a twin is looked for once the first object has gone.
    if (twin) return undefined;
    return removeIfOurs(sandbox, { ...entry, at: addressIn(resource, values) }, outcome);
  };
  if (!isSingleton) journal.write(entry);
  const created = await send(sandbox, { do: "create", name: resource.name, values });
  if (created.error && isBlank(created.values)) {
    // Some servers make the object, and only then refuse the rest of the request.
    if (created.doubtful) await withdraw("unanswered");
    else if (isMarked && !isOwnPlace) await withdraw("refused");
    else disown();
    return requireAnswer(created);
  }

  const made: Made = { resource, entry, created };
  const assigned = resource.keys.filter((key) => values[key] === undefined);
  entry.at = addressIn(resource, { ...created.values, ...values, ...pick(created.values, assigned) });
  if (resource.read ? !(await locate(sandbox, made, values)) : !isAddress(resource, entry.at)) {
    const doubts = sandbox.doubts.length;
    await withdraw("accepted");
    const why = made.read?.error ?? "no value in the answer leads to it";
    // Another try could leave another object.
    if (sandbox.doubts.length > doubts) throw new Halt(`it was created, but can be neither read nor removed: ${why}`);
    return { ...created, error: `It was created, but cannot be read: ${why}` };
  }
  const isTwin = twin && idOf(resource, twin.entry.at).toLowerCase() === idOf(resource, entry.at).toLowerCase();
  if (isSingleton || isTwin) {
    disown();
    return twin ? { ...twin, created } : made;
  }
  if (before) await requireProof(sandbox, made, values, before, twin !== undefined);
  const isShown = showsMark(resource, { ...(made.read ?? created).values, ...pick(entry.at, resource.keys) }, mark);
  journal.write(Object.assign(entry, { state: "made", isMarked: isShown, existing: undefined, snapshots: undefined }));
  if (!created.error) return made;
  await remove(sandbox, entry);
  return created;
}

/** Halts unless the object is a new one. */
async function requireProof(sandbox: Sandbox, made: Made, values: Fields, before: Outset, isTwin: boolean) {
  const { resource, entry, keyPlace } = made;
  const id = idOf(resource, entry.at);
  const isAsAsked = before.isFree && isSameText(id, idOf(resource, values));
  const after =
    before.listed && (!isAsAsked || before.listed.length > 0) ? await siblings(sandbox, resource, values) : undefined;
  // The list was read before it was known which field has the key.
  const listed = before.listed?.map((other) => withLearnedKey(sandbox, resource, other));
  await undoOverwrite(sandbox, made, values, { ...before, listed }, after);
  // A list proves nothing unless it shows what the create makes.
  if (isAsAsked || isTwin || after?.some((other) => idOf(resource, other) === id)) return;
  const keysOf = ({ values: told, document }: Reply) => ({
    ...pick(told, resource.keys),
    ...(keyPlace && { [resource.keys.at(-1) ?? ""]: new Map(placesIn(document)).get(keyPlace) }),
  });
  if (await makesAnother(sandbox, made, values, keysOf)) return;
  sandbox.journal.write({ ...entry, state: "gone" });
  sandbox.doubts.push(
    `${resource.name} ${id}: nothing shows whether a create made it or overwrote it, so it was not deleted`,
  );
  throw new Halt(
    "its create answered with an object that may have been there before, so that was left alone",
    "skipped",
  );
}

/** Finds where a new object is read: at the key that the provider takes, or else at another value in the answer. */
async function locate(sandbox: Sandbox, made: Made, values: Fields): Promise<boolean> {
  const { resource, entry, created } = made;
  const { mark } = entry;
  const key = resource.keys.at(-1) ?? "";
  const isMarked = entry.isMarked && holds(created.document, mark);
  const isAt = async (at: Fields, needsMark: boolean) => {
    if (!isAddress(resource, at)) return false;
    made.read = await send(sandbox, { do: "read", name: resource.name, at, values, raw: true });
    const { answer, exchanges } = made.read;
    const isAnswered = !resource.read?.match && exchanges.at(-1)?.status === 200;
    made.readAt = isAnswered ? movedTo(resource, answer, resource.read?.unwrap ?? [], mark) : undefined;
    if (made.readAt) made.read = { ...made.read, error: undefined, document: valueAt(answer, { steps: made.readAt }) };
    if (made.read.error || (needsMark && !holds([made.read.document, pick(at, resource.keys)], mark))) return false;
    if (await showsStranger(sandbox, resource, { ...entry, at }, made.read, created.values)) return false;
    entry.at = made.read.at ?? at;
    return true;
  };
  made.keyPlace = sandbox.keyPlaces.get(resource.name) ?? movedKeyOf(resource, created.document, mark);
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
  // The clean-up would take an object that an update has stripped of the mark for another's.
  if (entry.isMarked && !made.read.error && !holds([made.read.document, pick(entry.at, resource.keys)], entry.mark))
    sandbox.journal.write(Object.assign(entry, { isMarked: false }));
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
  if (!entry.isBelowOwn && entry.state === "made" && !(marked && entry.isMarked))
    sandbox.doubts.push(`${resource.name} ${idOf(resource, entry.at)}: an update may have moved it to another key`);
  throw new Halt("an update made the object unreadable");
}
