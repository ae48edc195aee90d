// An update that changes nothing shows what every update needs, and what none may carry.
import { isDeepStrictEqual } from "node:util";
import type { Attribute } from "../../model/provider-model.js";
import type { Subject } from "../experiment.js";
import { findFaulty } from "../halving.js";
import { fieldChange, line, note, openFields, type ProbedResource } from "../probed-resource.js";
import { Halt } from "../sandbox.js";
import { bodyInputs, stated } from "../values.js";
import { isAboutValues, repair } from "./guesses.js";
import type { Observation } from "./reading.js";
import { changeable, faultOf, namesOf, update } from "./updating.js";

export async function changeNothing(probed: ProbedResource, subject: Subject): Promise<void> {
  const { made, updates } = subject;
  const fields = changeable(probed).filter(({ listUpdate }) => !listUpdate);
  const [any] = namesOf(fields);
  if (any === undefined) return;
  const first = await update(probed, made, probed.recipe, [any]);
  if (first.read?.error)
    throw new Halt(`an update that changes nothing made the object unreadable: ${first.read.error}`);
  if (!first.reply.error) return void updates.taken.push({ fields: [], seen: first });
  if (
    isAboutValues(first.reply) &&
    ((await leaveOutEchoes(probed, subject, any, first)) || (await addFields(probed, subject, fields, first)))
  )
    return;
  updates.refusal = first.reply;
}

/** An update sends back what the server has for the fields that are not configured, and the server may refuse that. */
async function leaveOutEchoes(
  probed: ProbedResource,
  { made, first }: Subject,
  any: string,
  refused: Observation,
): Promise<boolean> {
  const before = made.read?.values ?? {};
  const echoes = bodyInputs(probed.resource).filter(
    ({ name, is }) =>
      !probed.recipe.has(name) &&
      before[name] != null &&
      !is.has("OnlyIfConfigured") &&
      !probed.resource.keys.includes(name),
  );
  const without = (some: readonly Attribute[]) =>
    update(probed, made, probed.recipe, [any], { omitted: namesOf(some) });
  // To leave a field out may erase it, which only an object of the probe's own can afford.
  if (!first || echoes.length === 0) return false;
  let accepted = await without(echoes);
  if (accepted.reply.error) return false;
  const erased = echoes.filter(({ name }) => !isDeepStrictEqual(accepted.read?.values?.[name], before[name]));
  const refusals = new Map<Attribute | undefined, Observation>();
  const sentBack = new Set<Attribute>();
  const faulty = await findFaulty(echoes, async (some) => {
    const seen = await without(echoes.filter((one) => !sentBack.has(one) && !some.includes(one)));
    if (seen.reply.error) return refusals.set(some[0], seen) && faultOf(seen, some);
    for (const one of some) sentBack.add(one);
    accepted = seen;
    return undefined;
  });
  // What the server has erased is no longer sent back, and so cannot be found at fault.
  if (faulty.length === 0)
    throw new Halt(
      `an update is refused when it sends back ${namesOf(erased).join(" or ")}, and erases what it leaves out: ${refused.reply.error}`,
    );
  for (const attribute of faulty) {
    const { name } = attribute;
    const evidence = [
      line(probed, (refusals.get(attribute) ?? refused).reply, before, [name]),
      line(probed, accepted.reply, {}, [name]),
    ];
    const text = `an update is refused when it sends back ${name}`;
    if (erased.includes(attribute)) throw new Halt(`${text}, and erases it when it does not: ${refused.reply.error}`);
    note(probed, "echo", attribute, text, evidence, fieldChange(attribute, { only_if_configured: true }));
  }
  return true;
}

async function addFields(
  probed: ProbedResource,
  { made }: Subject,
  fields: readonly Attribute[],
  first: Observation,
): Promise<boolean> {
  const start = probed.recipe;
  const unset = openFields(probed).filter((one) => fields.includes(one) && !start.has(one.name));
  const found = await repair(start, unset, async (recipe) => {
    const added = [...recipe.keys()].filter((name) => !start.has(name));
    return added.length === 0 ? first : update(probed, made, recipe, [(fields[0] as Attribute).name, ...added]);
  });
  if (found.reply.error) return false;
  probed.recipe = found.recipe;
  for (const attribute of unset.filter(({ name }) => found.recipe.has(name))) {
    const evidence = [first, found].map(({ reply, sent }) => line(probed, reply, sent, [attribute.name]));
    const tests = { values: { [attribute.name]: stated(found.recipe.get(attribute.name)) as string } };
    // A patch that changes nothing may be refused for being empty, and then any field would do.
    const isNamed = first.reply.blamed === attribute.name;
    note(probed, "required", attribute, `an update needs ${attribute.name}`, evidence, {
      ...(isNamed && fieldChange(attribute, { required: true })),
      tests,
    });
  }
  return true;
}
