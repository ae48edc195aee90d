// Where an update can change nothing but the key, the generated test renames the object. So does the probe.
import { PREFIX } from "../../examples/expressions.js";
import { otherValues } from "../../examples/others.js";
import { realHostsIn } from "../../examples/real-hosts.js";
import type { Attribute } from "../../model/provider-model.js";
import type { Subject, Updates } from "../experiment.js";
import { move } from "../moving.js";
import { isRepeatable } from "../parents.js";
import { type ProbedResource, valuesOf } from "../probed-resource.js";
import type { Made } from "../sandbox.js";
import { holds, refersToOther, textOf, withValue } from "../values.js";
import { created } from "./confirming.js";
import { siblingOf } from "./guesses.js";
import { judge } from "./reading.js";
import { updatable } from "./updating.js";

const MOST_NAMES = 3;

export async function tryRename(probed: ProbedResource, { made, updates }: Subject): Promise<void> {
  const { resource } = probed;
  // The key of a link or a singleton names another object.
  if (resource.kind !== "Owned" || updates.accepted.size + updates.doubts.size > 0) return;
  const key = updatable(resource).find((one) => resource.keys.includes(one.name) && newNames(probed, one).length > 0);
  if (!key) return;
  if (isRepeatable(probed)) await created(probed, probed.recipe, (fresh) => rename(probed, updates, key, fresh));
  else await rename(probed, updates, key, made);
}

function newNames({ sandbox, resource, recipe, lifecycle }: ProbedResource, key: Attribute): unknown[] {
  const { values = {}, updates = {} } = sandbox.model.tests[resource.key] ?? {};
  const old = recipe.get(key.name);
  const isOther = (one: unknown) => one !== undefined && textOf(one) !== textOf(old) && !refersToOther(one);
  if (Object.hasOwn(updates, key.name)) return [lifecycle.update?.get(key.name)].filter(isOther);
  const isMarked = holds(old, PREFIX);
  // A value that the user gave may be the only one that is safe to use.
  if (!isMarked && Object.hasOwn(values, key.name)) return [];
  const [planned, ...others] = otherValues(key, old);
  const all = new Set([planned, siblingOf(old), ...others]);
  const isSafe = (one: unknown) => (!isMarked || holds(one, PREFIX)) && realHostsIn(key, one).length === 0;
  return [...all].filter((one) => isOther(one) && isSafe(one));
}

async function rename(probed: ProbedResource, updates: Updates, key: Attribute, made: Made): Promise<void> {
  const { accepted, doubts } = updates;
  for (const value of newNames(probed, key).slice(0, MOST_NAMES)) {
    const [sent, before] = [valuesOf(probed, withValue(probed.recipe, key.name, value), made.entry.mark), made.read];
    const outcome = await move(probed.sandbox, made, key.name, sent);
    if (!outcome) continue;
    const seen = { reply: outcome.reply, sent, before, read: made.read };
    if (outcome.is === "moved" && !seen.reply.error && judge(probed, key, seen) !== "ignored") {
      accepted.set(key.name, value);
      return void doubts.delete(key);
    }
    const harm = outcome.is === "copied" ? "makes a second object, and leaves the first" : undefined;
    if (!doubts.has(key)) doubts.set(key, { value, seen, harm });
    // Only a refusal may be about the value.
    if (!seen.reply.error || outcome.is !== "stayed") return;
  }
}
