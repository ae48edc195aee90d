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
import { holds, isSameText, pick, placesIn } from "./values.js";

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
  const idAt = (at: Fields) => `${entry.id} ${idOf(resource, at)}`;
  const next: Entry = { ...entry, id: idAt(to), at: to, state: "sent", isMarked, needsProof: false };
  const close = (one: Entry) => journal.write({ ...one, state: "gone" });
  const follow = (at: Fields) => {
    made.entry = { ...next, id: idAt(at), at, state: "made" };
    journal.write(made.entry);
  };
  journal.write(next);
  const reply = requireAnswer(
    await send(sandbox, { do: "update", name, at: from, values, changed: [key], once: true, raw: true }),
  );
  const isRefused = reply.error !== undefined && !reply.doubtful;
  if (!resource.read) {
    // Nothing shows where the object is, so the clean-up deletes at every key that it may have.
    const field = resource.attributes.find((one) => one.name === key)?.wire.at(-1);
    const told = placesIn(reply.answer).find(([place, one]) => place.split(".").at(-1) === field && holds(one, mark));
    const hasStayed = reply.error !== undefined || isSameText(told?.[1], from[key]);
    if (isRefused) close(next);
    if (!hasStayed) follow(told ? { ...to, [key]: told[1] } : to);
    return { reply, is: hasStayed ? "stayed" : "moved" };
  }

  // Even a refusal is checked, since a server may rename the object and only then fail.
  const readThere = () => send(sandbox, { do: "read", name, at: to, values, before });
  let there = await readThere();
  if (there.error && !isRefused) there = await sleep(PATIENCE_MS).then(readThere);
  if (there.error || isSameText(there.values?.[key], from[key])) {
    // The server has kept the old key, or made one of its own. If it is only slow, the clean-up finds the mark.
    if (there.gone && (isRefused || !isMarked)) close(next);
    await reread(sandbox, made, reply.values, values, before);
    return { reply, is: idOf(resource, entry.at) === idOf(resource, from) ? "stayed" : "moved" };
  }

  const old = await readOld(sandbox, made, key, to);
  const isOurs = isMarked ? holds([there.document, to[key]], mark) : !reply.error || old === "gone";
  if (!isOurs) {
    // Somebody else may have taken the key since it was seen to be free.
    close(next);
    if (!isRefused)
      sandbox.doubts.push(`${name} ${idOf(resource, to)}: a rename may have made it, but nothing proves that`);
    return { reply, is: "stayed" };
  }
  made.read = there;
  if (old === "there") {
    await remove(sandbox, next);
    return { reply, is: "copied" };
  }
  follow({ ...to, ...pick(there.at, resource.keys) });
  if (old === "gone") close(entry);
  return { reply, is: "moved" };
}

/** An old key may go on leading to the renamed object, which then counts as gone from there. A slow server gets time. */
async function readOld(sandbox: Sandbox, { resource, entry }: Made, key: string, to: Fields) {
  let state: "there" | "unknown" = "unknown";
  for (const wait of [0, PATIENCE_MS]) {
    await sleep(wait);
    const { error, gone, values } = await send(sandbox, { do: "read", name: resource.name, at: entry.at });
    if (gone || isSameText(values?.[key], to[key])) return "gone";
    state = error ? "unknown" : "there";
  }
  return state;
}
