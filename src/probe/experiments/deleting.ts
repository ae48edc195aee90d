// What becomes of a deleted object, and of its name.
import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import type { Reply } from "../driver.js";
import type { Subject } from "../experiment.js";
import { line, note, type ProbedResource, withObject } from "../probed-resource.js";
import { ask, type Made, PATIENCE_MS } from "../sandbox.js";
import { bodyInputs, deletionMark, isBlank, placesIn } from "../values.js";

export async function readDeleted(
  probed: ProbedResource,
  { resource, entry, read: living }: Made,
  deleted: Reply,
): Promise<void> {
  if (!living || probed.sandbox.deletions.get(resource.name)?.is === "held") return;
  const look = () => ask(probed.sandbox, { do: "read", name: resource.name, at: entry.at });
  let read = await look();
  if (!read.gone) read = await sleep(PATIENCE_MS).then(look);
  const observe = (text: string, gone?: object, place?: string) =>
    note(
      probed,
      "deleted",
      undefined,
      `after a delete, ${text}`,
      [line(probed, deleted), line(probed, read) + (place ? ` with ${place}` : "")],
      gone && { gone },
    );

  if (read.gone) return observe(resource.read?.match ? "it is not in its list" : "a read says that it is gone");
  // Any other status may also be the answer to wrong credentials, or to a server's bad day.
  if (read.error)
    return observe(
      `a read answers ${read.status}`,
      [400, 409, 422].includes(read.status) ? { statuses: [read.status] } : undefined,
    );
  const earlier = new Map(placesIn(living.document, 1));
  const changed = placesIn(read.document, 1).filter(([place, value]) => !isDeepStrictEqual(value, earlier.get(place)));
  const isHollow = bodyInputs(resource).every(
    ({ name }) => resource.keys.includes(name) || isBlank(read.values?.[name]),
  );
  const mark = deletionMark(read.document, living.document);
  for (const [field, value] of changed) {
    const shown = `${field} = ${JSON.stringify(value)}`;
    if (field === mark?.field) return observe(`a read has ${mark.values ? shown : `${field} set`}`, mark, shown);
    if (!mark && isHollow && isDeepStrictEqual(value, []))
      return observe(`a read has an empty ${field}`, { field, values: ["[]"] }, shown);
  }
  observe("a read still shows it");
}

/** Makes the subject again, as a replacement does. Only a name that no two objects may share can stay taken. */
export async function tryNameAgain(probed: ProbedResource, { made, deleted }: Subject): Promise<void> {
  const { resource, recipe, findings } = probed;
  const isUnique = findings.some(({ kind, text }) => kind === "repeat" && text.includes("refused"));
  if (!deleted || !isUnique || resource.kind !== "Owned") return;
  const again = async () => (await withObject(probed, recipe, undefined, made.entry.mark)).reply;
  const isTaken = ({ status, error }: Reply) => error !== undefined && [400, 409, 422].includes(status);
  if (!isTaken(await again())) return;
  const reply = await sleep(PATIENCE_MS).then(again);
  if (!isTaken(reply)) return;
  note(
    probed,
    "name-taken",
    undefined,
    "after a delete, its name stays taken",
    [line(probed, deleted), line(probed, reply)],
    {
      server: { keeps_name: true },
    },
  );
}
