// A singleton that is not the probe's own is changed where it stands, and gets its values back.
import type { Attribute } from "../model/provider-model.js";
import type { Snapshot } from "./driver.js";
import type { Entry } from "./journal.js";
import { make, type ProbedResource, type Trial, valuesOf } from "./probed-resource.js";
import { ask, Halt, type Made, newMark } from "./sandbox.js";
import { bodyInputs, mayBeSecret } from "./values.js";

/** Writes its values to the journal, and narrows the experiments to the fields that those can undo. */
export async function borrow(probed: ProbedResource): Promise<{ made: Made; trial?: Trial; hidden: string[] }> {
  const { sandbox, resource } = probed;
  const { name } = resource;
  const mark = newMark();
  const at = valuesOf(probed, probed.recipe, mark);
  const { error, snapshot: taken } = await ask(sandbox, { do: "keep", name, at });
  if (error) throw new Halt(`its values cannot be kept: ${error}`, "skipped");
  const snapshot = taken as Snapshot;
  const overwrites = sandbox.overwriting.has(resource.key) && snapshot.hidden.length > 0;
  const risk = snapshot.risk ?? (overwrites && `an update could drop ${snapshot.hidden[0]}, which cannot be put back`);
  if (snapshot.absent && !resource.delete)
    throw new Halt("it is not there yet, and could not be deleted afterwards", "skipped");
  if (risk && !snapshot.absent) throw new Halt(risk, "skipped");

  const entry: Entry = {
    id: `${mark} old`,
    mark,
    resource: name,
    at: snapshot.at,
    state: "changed",
    isMarked: false,
    isBelowOwn: false,
  };
  sandbox.journal.write({ ...entry, snapshot });
  if (snapshot.absent) {
    const trial = await make(probed, probed.recipe);
    if (!trial.made) throw new Halt(`its create was refused: ${trial.reply.error}`);
    return { made: trial.made, trial, hidden: [] };
  }

  // A field that the read does not show may hold a value all the same.
  const fields = bodyInputs(resource);
  const canRestore = (one: Attribute) => one.name in snapshot.values && !mayBeSecret(one) && !one.listUpdate;
  probed.spared = new Set(fields.flatMap((one) => (canRestore(one) ? [] : one.name)));
  probed.recipe = new Map([...probed.recipe].filter(([own]) => !fields.some((one) => one.name === own)));
  const read = await ask(sandbox, { do: "read", name, at: snapshot.at });
  return { made: { resource, entry: { ...entry, at: { ...entry.at } }, created: read, read }, hidden: snapshot.hidden };
}
