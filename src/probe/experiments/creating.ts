// What a create needs, and what it does when it is sent twice.
import { dotted } from "../../discover/decisions.js";
import { PREFIX } from "../../examples/expressions.js";
import type { Attribute } from "../../model/provider-model.js";
import { avoidHeld, isHeld } from "../avoiding.js";
import { create } from "../making.js";
import { noteDistinct } from "../ownership.js";
import { fieldChange, line, note, type ProbedResource, type Trial, withObject } from "../probed-resource.js";
import { remove } from "../removing.js";
import { Halt, type Made } from "../sandbox.js";
import {
  bodyInputs,
  holds,
  isBlank,
  mayBeSecret,
  type Recipe,
  refersToOther,
  stated,
  textOf,
  withValue,
} from "../values.js";
import { blamedBy, guessesFor, repair } from "./guesses.js";

/** The inputs whose values the probe may choose. */
export function openFields({ resource, sandbox }: ProbedResource): Attribute[] {
  const own = sandbox.model.tests[resource.key]?.values ?? {};
  const fields = bodyInputs(resource);
  const isOwnKey = ({ name, is }: Attribute) =>
    resource.keys.includes(name) && !is.has("Output") && !is.has("Parent") && !is.has("Shared");
  return resource.attributes.filter(
    (one) => (fields.includes(one) || isOwnKey(one)) && !one.is.has("Variant") && !Object.hasOwn(own, one.name),
  );
}

/** Finds values that the server accepts, and cuts them down to what it needs. It gives the first object's trial. */
export async function findRecipe(probed: ProbedResource): Promise<Trial> {
  const { resource } = probed;
  const start = probed.recipe;
  const fields = openFields(probed).filter(({ is }) => !is.has("UpdateOnly"));
  let accepted: Trial | undefined;
  let firstRefusal = "";
  await avoidHeld(probed, fields);
  const attempt = async (recipe: Recipe) => {
    accepted = await withObject(probed, recipe);
    firstRefusal ||= accepted.reply.error ? line(probed, accepted.reply) : "";
    return accepted;
  };
  const found = await repair(withMark(probed.recipe, fields), fields, attempt, (name, value) =>
    isHeld(probed, name, value),
  );
  if (found.reply.error || !accepted)
    throw new Halt(`no create worked. Give it values under tests.${resource.key}.values. ${found.reply.error}`);
  probed.recipe = found.recipe;
  accepted = await refine(probed, fields, accepted);

  for (const attribute of fields.filter(({ name }) => probed.recipe.has(name))) {
    const { name } = attribute;
    const rest = withValue(probed.recipe, name, undefined);
    const canBeFound = probed.isBelowOwn || resource.lists.length > 0 || holds(stated(rest), PREFIX);
    if (!canBeFound || refersToOther(probed.recipe.get(name)) || (start.has(name) && resource.keys.includes(name)))
      continue;
    // Without it, the server may fall back on the very value that was avoided.
    if (isHeld(probed, name, start.get(name))) continue;
    const trial = await withObject(probed, rest);
    const evidence = [line(probed, trial.reply, trial.sent, [name])];
    if (trial.made && start.has(name))
      note(probed, "optional", attribute, `a create does without ${name}, which the spec requires`, evidence);
    else if (trial.made && holds(stated(rest), PREFIX)) probed.recipe = rest;
    else if (!trial.made && !start.has(name))
      await noteNeed(probed, attribute, fields, trial, [
        ...evidence,
        line(probed, accepted.reply, accepted.sent, [name]),
      ]);
  }

  const changed = [...probed.recipe].filter(([name, value]) => textOf(value) !== textOf(start.get(name)));
  if (changed.length > 0) {
    const names = changed.map(([name]) => name);
    const evidence = [firstRefusal, line(probed, accepted.reply, accepted.sent, names)].filter(Boolean);
    const values = Object.fromEntries(changed.map(([name, value]) => [name, stated(value) as string]));
    note(probed, "values", undefined, `the server accepts these values of ${names.join(", ")}`, evidence, {
      tests: { values },
    });
  }
  return accepted;
}

/** Swaps each value that the server accepts, but does not keep, for one that it does. */
async function refine(probed: ProbedResource, fields: readonly Attribute[], start: Trial): Promise<Trial> {
  let best = start;
  for (const attribute of fields.filter(
    (one) => start.made?.read?.verdicts?.[one.name] === "ignored" && !mayBeSecret(one),
  )) {
    const { name } = attribute;
    const [value, answer] = [probed.recipe.get(name), start.made?.read?.values?.[name]];
    const kept =
      Array.isArray(value) && Array.isArray(answer)
        ? [...new Set(value)].filter((element) => answer.includes(element))
        : answer;
    const others = [...(isBlank(kept) || holds(kept, "tfacc") ? [] : [kept]), ...guessesFor(attribute, value, "")];
    for (const other of refersToOther(value) ? [] : others.filter((one) => !isHeld(probed, name, one)).slice(0, 4)) {
      const recipe = withValue(probed.recipe, name, other);
      const trial = await withObject(probed, recipe);
      if (!trial.made || trial.made.read?.verdicts?.[name] === "ignored") continue;
      [best, probed.recipe] = [trial, recipe];
      break;
    }
  }
  return best;
}

/** An object needs the prefix in a name, by which it is found if the answer to its create is lost. */
function withMark(recipe: Recipe, fields: readonly Attribute[]): Recipe {
  const name = fields.find(
    (one) =>
      /(^|_)(name|title)$/.test(one.name) &&
      one.type === "String" &&
      !one.deprecated &&
      !one.enum &&
      !recipe.has(one.name),
  );
  const isSet = holds(stated(new Map(fields.map((one) => [one.name, recipe.get(one.name)]))), PREFIX);
  return name && !isSet ? withValue(recipe, name.name, `${PREFIX}a`) : recipe;
}

/** To require a field that has a stand-in would turn away configurations that work. */
async function noteNeed(
  probed: ProbedResource,
  needed: Attribute,
  fields: readonly Attribute[],
  refused: Trial,
  evidence: string[],
): Promise<void> {
  const words = needed.name.split("_");
  const named = blamedBy(refused.reply, fields, refused.sent);
  const kin = fields.filter(
    (one) =>
      one.type !== "Bool" &&
      !probed.recipe.has(one.name) &&
      (named.includes(one) || one.name.split("_").some((word) => words.includes(word))),
  );
  const standIns: Attribute[] = [];
  for (const other of kin.slice(0, 3)) {
    for (const value of guessesFor(other, undefined, "")
      .filter((one) => !isHeld(probed, other.name, one))
      .slice(0, other.enum ? 4 : 1)) {
      const trial = await withObject(
        probed,
        withValue(withValue(probed.recipe, needed.name, undefined), other.name, value),
      );
      if (!trial.made) continue;
      standIns.push(other);
      evidence.push(line(probed, trial.reply, trial.sent, [needed.name, other.name]));
      break;
    }
  }
  const settings =
    standIns.length > 0 ? { at_least_one_of: standIns.map(({ path }) => path.at(-1) as string) } : { required: true };
  const text = `a create needs ${[needed, ...standIns].map(({ name }) => name).join(" or ")}`;
  note(probed, "required", needed, text, evidence, fieldChange(needed, settings));
}

export function noteKey(probed: ProbedResource, { resource, created, read, keyPlace }: Made, { sent }: Trial): void {
  const key = resource.keys.at(-1);
  if (!key || !read || resource.kind !== "Owned") return;
  const evidence = [line(probed, created), line(probed, read)];
  if (keyPlace === undefined && resource.create.some(({ findsKey }) => findsKey) && sent[key] === undefined) {
    const at = dotted(created.keyAt ?? []);
    const text = at
      ? `its key is ${at} in the answer to a create`
      : `its key is ${key}, which is found at run time, since no one field of the answer to a create holds it`;
    note(probed, "key", undefined, text, evidence, at ? { create: { key_at: at } } : undefined);
    return;
  }
  if (keyPlace === undefined) {
    note(
      probed,
      "key",
      undefined,
      `its key is ${key}, which ${sent[key] === undefined ? "the answer to a create gives" : "the client chooses"}`,
      evidence,
    );
    return;
  }
  const place = keyPlace.split(".");
  const [unwrap, known] = [place.slice(0, -1).join("."), resource.create[0]?.unwrap.join(".")];
  note(probed, "key", undefined, `its key is ${keyPlace} in the answer to a create`, evidence, {
    key: place.at(-1),
    ...(unwrap !== known && { create: { unwrap } }),
  });
}

export async function createAgain(probed: ProbedResource, made: Made, { sent }: Trial): Promise<void> {
  const { sandbox, resource, isBelowOwn } = probed;
  if (resource.kind !== "Owned" || !resource.delete) return;
  const second = await create(sandbox, resource, sent, { mark: made.entry.mark, isBelowOwn, twin: made });
  const evidence = [line(probed, made.created), line(probed, "entry" in second ? second.created : second)];
  probed.overwrites = "entry" in second && second.entry === made.entry;
  if ("entry" in second && !probed.overwrites) noteDistinct(sandbox, resource, sent, made.entry.mark);
  if (!("entry" in second))
    note(probed, "repeat", undefined, "a second create of the same object is refused", evidence);
  else if (second.entry === made.entry)
    note(probed, "repeat", undefined, "a create is an upsert: a second one lands on the same object", evidence, {
      server: { upsert: true },
    });
  else {
    await remove(sandbox, second.entry);
    note(probed, "repeat", undefined, "a second create makes a second object", evidence);
  }
}
