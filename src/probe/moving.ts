// An update that gives an object another key. The journal has both addresses until a read shows where the object is.
import { setTimeout as sleep } from "node:timers/promises";
import type { Fields, Reply } from "./driver.js";
import type { Entry } from "./journal.js";
import { reread } from "./making.js";
import { isVacant } from "./ownership.js";
import { remove } from "./removing.js";
import {
  checkRequestLimit,
  idOf,
  type Made,
  PATIENCE_MS,
  requireAnswer,
  type Sandbox,
  send,
  showsMark,
  siblings,
} from "./sandbox.js";
import { holds, isSameText, pick } from "./values.js";

export interface Move {
  reply: Reply;
  /** A server that has `copied` the object has it under both keys. The copy is removed. */
  is: "moved" | "stayed" | "copied";
}

/** Sends `values`, which have a new value of `key`. It sends nothing unless that key is seen to be nobody's. */
export async function move(sandbox: Sandbox, made: Made, key: string, values: Fields): Promise<Move | undefined> {
  const { journal } = sandbox;
  const { resource, entry } = made;
  const { name } = resource;
  const { mark, at: from } = entry;
  const to = { ...from, [key]: values[key] };
  // A server may overwrite the object that has the new key.
  if (!holds(to[key], mark) && !(await isVacant(sandbox, resource, to, mark, await siblings(sandbox, resource, to))))
    return undefined;
  checkRequestLimit(sandbox);

  const before = made.read?.values ?? undefined;
  const isMarked = showsMark(resource, { ...before, ...pick(to, resource.keys) }, mark);
  const id = `${entry.id} ${idOf(resource, to)}`;
  const next: Entry = { ...entry, id, at: to, state: "sent", isMarked, needsProof: false };
  const close = (one: Entry) => journal.write({ ...one, state: "gone" });
  const follow = (at = to) => {
    made.entry = { ...next, at, state: "made" };
    journal.write(made.entry);
  };
  journal.write(next);
  const reply = requireAnswer(
    await send(sandbox, { do: "update", name, at: from, values, changed: [key], once: true }),
  );
  const isRefused = reply.error !== undefined && !reply.doubtful;
  if (!resource.read) {
    // Nothing shows where the object is, so the clean-up deletes at both keys.
    if (isRefused) close(next);
    else if (!reply.error) follow();
    return { reply, is: reply.error ? "stayed" : "moved" };
  }

  // Even a refusal is checked, since a server may rename the object and only then fail.
  const readThere = () => send(sandbox, { do: "read", name, at: to, values, before });
  let there = await readThere();
  if (there.error && !isRefused) there = await sleep(PATIENCE_MS).then(readThere);
  if (there.error || isSameText(there.values?.[key], from[key])) {
    // The server has kept the old key, or made one of its own. The clean-up looks again, in case it is only slow.
    if (isRefused && there.gone) close(next);
    await reread(sandbox, made, reply.values, values, before);
    return { reply, is: idOf(resource, entry.at) === idOf(resource, from) ? "stayed" : "moved" };
  }
  made.read = there;
  if (await isStillAt(sandbox, made, key, to)) {
    await remove(sandbox, next);
    return { reply, is: "copied" };
  }
  follow({ ...to, ...pick(there.at, resource.keys) });
  close(entry);
  return { reply, is: "moved" };
}

/** An old key may go on leading to the renamed object, which is no copy. */
async function isStillAt(sandbox: Sandbox, { resource, entry }: Made, key: string, to: Fields): Promise<boolean> {
  for (const wait of [0, PATIENCE_MS]) {
    await sleep(wait);
    const { error, values } = await send(sandbox, { do: "read", name: resource.name, at: entry.at });
    if (error || isSameText(values?.[key], to[key])) return false;
  }
  return true;
}
