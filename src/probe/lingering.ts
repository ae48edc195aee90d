// Objects that are still there after a delete which the server accepted.
import { setTimeout as sleep } from "node:timers/promises";
import type { Resource } from "../model/provider-model.js";
import { isTime } from "../model/schemas/scalars.js";
import { DELETED } from "../vocabulary/states.js";
import type { Reply } from "./driver.js";
import type { Entry } from "./journal.js";
import { valueAt } from "./places.js";
import { type Sandbox, send } from "./sandbox.js";

/** As long as the provider waits for a read to catch up with a write, unless `timeouts.lag` says otherwise. */
const LAG_MS = 30_000;

/**
 * The place of a time that says that a delete was asked for, in the object's metadata. The provider waits for as long as it
 * sees one, and a server that has nobody to finish the work would keep the probe waiting at every delete.
 */
export function pendingMarkOf({ attributes, gone, kind }: Resource): readonly string[] | undefined {
  if (gone || kind !== "Owned") return undefined;
  for (const holder of attributes.filter(({ name }) => /^meta(data)?$/.test(name))) {
    const mark = holder.attributes.find((one) => one.is.has("Output") && isTime(one) && DELETED.test(one.name));
    if (mark) return [...(holder.readAs ?? holder.wire), ...(mark.readAs ?? mark.wire)];
  }
  return undefined;
}

export const isAccepted = ({ exchanges }: Reply) => exchanges.some(({ writes, status }) => writes && status < 300);

/** Whether a delete ended on a read that found the object. */
export function isStillShown(reply: Reply): boolean {
  const last = reply.exchanges.at(-1);
  return isAccepted(reply) && last !== undefined && !last.writes && last.status === 200;
}

/** Reads a marked object until it has gone, or its time is well past. It says whether the object is still there. */
export async function isKeptPastDue(sandbox: Sandbox, resource: Resource, entry: Entry, mark: readonly string[]) {
  const start = Date.now();
  for (let wait = 250; ; wait = Math.min(wait * 3, 15_000)) {
    const { error, document } = await send(sandbox, { do: "read", name: resource.name, at: entry.at });
    const due = Date.parse(String(valueAt(document, { steps: mark })));
    if (error || Number.isNaN(due)) return false;
    // A grace period puts the time in the future.
    const left = Math.min(Math.max(start, due), start + 4 * LAG_MS) + (resource.timeouts.lag ?? LAG_MS) - Date.now();
    if (left <= 0) return true;
    if (sandbox.signal?.aborted) return false;
    await sleep(Math.min(wait, left));
  }
}
