// Values that an update takes and the server does not keep to, which would leave the test with a plan.
import { setTimeout as sleep } from "node:timers/promises";
import type { Subject } from "../experiment.js";
import { reread } from "../making.js";
import { type ProbedResource, valuesOf } from "../probed-resource.js";
import { PATIENCE_MS } from "../sandbox.js";
import { bodyInputs, textOf } from "../values.js";
import { isApplied } from "./reading.js";
import { configuredBy, shows } from "./updating.js";

const RANK = /(^|_)(priority|position|rank|order|index)$/;

export async function dropUnsteady(probed: ProbedResource, { made, updates }: Subject): Promise<void> {
  const { accepted, doubts, taken } = updates;
  const [last, before] = [taken.at(-1)?.seen, made.read];
  const numbers = bodyInputs(probed.resource).filter(
    ({ name, type }) => accepted.has(name) && (type === "Integer" || type === "Number"),
  );
  if (!last || !before || numbers.length === 0) return;
  await sleep(PATIENCE_MS);
  const sent = valuesOf(probed, configuredBy(probed, updates), made.entry.mark);
  const seen = { ...last, sent, read: await reread(probed.sandbox, made, null, sent) };
  for (const one of numbers) {
    const { name } = one;
    const hasMoved = isApplied(before.verdicts?.[name]) && !seen.read.error && !shows(seen, one);
    // A server that did not keep the first place that was asked for numbers its objects itself.
    const isRenumbered = RANK.test(name) && textOf(accepted.get(name)) !== textOf(probed.lifecycle.update?.get(name));
    if (!hasMoved && !isRenumbered) continue;
    const harm = hasMoved
      ? "is taken, and then changes on its own"
      : "is a place among others, which the server renumbers";
    doubts.set(one, { value: accepted.get(name), seen, harm });
    accepted.delete(name);
  }
}
