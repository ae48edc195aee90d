// Which outputs move, and with what.
import { setTimeout as sleep } from "node:timers/promises";
import type { Attribute } from "../../model/provider-model.js";
import { isTime } from "../../model/schemas/scalars.js";
import type { Subject } from "../experiment.js";
import { reread } from "../making.js";
import type { ProbedResource } from "../probed-resource.js";
import { PATIENCE_MS } from "../sandbox.js";
import { madeUp } from "./guesses.js";
import { movedOutputs, noteMoving, type Observation } from "./reading.js";
import { configuredBy, namesOf, update } from "./updating.js";

/** Bounds the updates that look for causes. An output whose causes are not all found moves with every update. */
const MOST_UPDATES = 12;

export async function readAgain(probed: ProbedResource, { made }: Subject): Promise<void> {
  const { attributes, keys } = probed.resource;
  const fresh = made.read;
  if (!fresh || !attributes.some(({ name, is }) => is.has("Output") && !keys.includes(name))) return;
  // A clock that counts seconds has to move on.
  await sleep(PATIENCE_MS);
  const idle = await reread(probed.sandbox, made, null, {});
  for (const output of movedOutputs(probed, fresh, idle)) noteMoving(probed, output, fresh, idle);
  made.read = { ...idle, verdicts: fresh.verdicts };
}

export async function findCauses(probed: ProbedResource, { made, updates }: Subject): Promise<void> {
  const isOpen = (output: Attribute) =>
    !output.is.has("Volatile") &&
    ![...probed.places.values()].includes(output.wire.join(".")) &&
    !probed.findings.some(({ kind, attribute }) => kind === "moving" && attribute === output.name);
  const movedIn = ({ before, read }: Observation) => (read ? movedOutputs(probed, before, read).filter(isOpen) : []);
  const noteAs = (output: Attribute, { before, read }: Observation, causes?: Attribute[]) => {
    if (before && read) noteMoving(probed, output, before, read, causes);
  };
  const causes = new Map<Attribute, { fields: Attribute[]; seen: Observation }>();
  const configured = configuredBy(probed, updates);
  const now = new Map(configured);
  let left = MOST_UPDATES;

  /** Follows the outputs that moved with some fields down to single ones. It gives those that it has lost track of. */
  const trace = async (
    fields: Attribute[],
    outputs: Attribute[],
    seen: Observation,
    first: Observation,
  ): Promise<Attribute[]> => {
    if (outputs.length === 0) return [];
    if (fields.length === 1) {
      for (const output of outputs)
        causes.set(output, { fields: [...(causes.get(output)?.fields ?? []), ...fields], seen });
      return [];
    }
    const [followed, lost] = [new Set<Attribute>(), [] as Attribute[]];
    for (const half of [fields.slice(0, fields.length >> 1), fields.slice(fields.length >> 1)]) {
      if (left-- <= 0) return outputs;
      for (const one of half) {
        const taken = configured.get(one.name);
        now.set(one.name, now.get(one.name) === taken ? (first.before?.values?.[one.name] ?? madeUp(one, 0)) : taken);
      }
      const next = await update(probed, made, now, namesOf(half));
      if (next.reply.error || next.read?.error) return outputs;
      const moved = movedIn(next).filter((one) => outputs.includes(one));
      for (const one of moved) followed.add(one);
      lost.push(...(await trace(half, moved, next, first)));
    }
    return [...lost, ...outputs.filter((one) => !followed.has(one))];
  };
  for (const { fields, seen } of updates.taken) {
    // Whether a time moves a second time depends on how fast the experiments go.
    const isTraced = (output: Attribute) => fields.length === 1 || (fields.length > 1 && !isTime(output));
    const outputs = movedIn(seen);
    const lost = await trace(fields, outputs.filter(isTraced), seen, seen);
    for (const output of outputs.filter((one) => !isTraced(one) || lost.includes(one))) noteAs(output, seen, []);
  }
  for (const [output, { fields, seen }] of causes) noteAs(output, seen, fields);
  const toggled = [...now.keys()].filter((name) => now.get(name) !== configured.get(name));
  if (toggled.length > 0) await update(probed, made, configured, toggled);
}
