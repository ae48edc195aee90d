// What an update does with a field that it leaves out, or empties.
import { isDeepStrictEqual } from "node:util";
import type { Attribute } from "../../model/provider-model.js";
import { isTime } from "../../model/schemas/scalars.js";
import { wordsOf } from "../../model/spelling.js";
import type { Subject } from "../experiment.js";
import { fieldChange, line, note, type ProbedResource } from "../probed-resource.js";
import type { Made } from "../sandbox.js";
import { isBlank, mayBeSecret, placesIn, type Recipe, withValue } from "../values.js";
import { isApplied } from "./reading.js";
import { changeable, configuredBy, update } from "./updating.js";

/** The fields that an experiment may take away again: never a key, a secret, or what the object was made with. */
function removable(probed: ProbedResource, made: Made, configured: Recipe): Attribute[] {
  return changeable(probed).filter(
    (one) =>
      configured.has(one.name) &&
      !probed.recipe.has(one.name) &&
      !mayBeSecret(one) &&
      one.name !== "name" &&
      !isBlank(made.read?.values?.[one.name]),
  );
}

export async function tryOmitting(probed: ProbedResource, { made, updates }: Subject): Promise<void> {
  if (updates.accepted.size === 0 || !made.read) return;
  const configured = configuredBy(probed, updates);
  const [call] = probed.resource.update;
  if (!call || call.mask || call.body === "MergePatch" || call.body === "JSONPatch") return;
  await update(probed, made, configured, [...configured.keys()]);
  const fields = removable(probed, made, configured);
  if (fields.length === 0) return;
  const omitted = fields.map(({ name }) => name);
  const { reply, read, before } = await update(probed, made, configured, omitted, { omitted });
  if (!read || !before) return;
  const reset = fields.filter(({ name }) =>
    before.verdicts?.[name] === "kept" && !isApplied(read.verdicts?.[name]) ? true : isBlank(read.values?.[name]),
  );
  const names = (reset.length > 0 ? reset : fields.slice(0, 3)).map(({ name }) => name);
  const evidence = [
    line(probed, before, before.values, names),
    line(probed, reply, {}, names),
    line(probed, read, read.values, names),
  ];
  const server = { resets: reset.map(({ path }) => path.join(".")) };
  const overwrites = call.method === "PUT" || call.overwrites;
  if (reset.length === 0)
    note(
      probed,
      "omitted",
      undefined,
      "an update keeps what is omitted",
      evidence,
      overwrites ? { server } : undefined,
    );
  else
    note(probed, "omitted", undefined, `an update clears what is omitted: ${names.join(", ")}`, evidence, {
      // On a PUT, which overwrites anyway, the setting would say that hidden values are cleared too.
      ...(call.method !== "PUT" && { update: { sends: "overwrite" } }),
      server,
    });
}

export async function tryClearing(probed: ProbedResource, { made, updates }: Subject): Promise<void> {
  if (updates.accepted.size === 0 || !made.read) return;
  const configured = configuredBy(probed, updates);
  const reset = probed.findings.flatMap(({ change }) => change?.server?.resets ?? []);
  await update(probed, made, configured, [...configured.keys()]);
  for (const attribute of removable(probed, made, configured)) {
    const { name, type, is } = attribute;
    const empty = { String: "", List: [], Set: [], Map: {} }[type as string];
    if (empty === undefined || attribute.enum || is.has("Additive")) continue;
    const ways = {
      empty: () => update(probed, made, withValue(configured, name, empty), [name]),
      null: () => update(probed, made, configured, [name], { nulled: [name] }),
    };
    const usual = is.has("Nullable") || isTime(attribute) ? "null" : "empty";
    const evidence: string[] = [];
    let works: string | undefined;
    for (const way of isTime(attribute)
      ? (["null"] as const)
      : usual === "null"
        ? (["null", "empty"] as const)
        : (["empty", "null"] as const)) {
      const { reply, read, before } = await ways[way]();
      evidence.push(
        line(probed, reply, { [name]: way === "null" ? null : empty }, [name]),
        ...(read ? [line(probed, read, read.values, [name])] : []),
      );
      if (
        read &&
        !isDeepStrictEqual(read.values?.[name], before?.values?.[name]) &&
        (isBlank(read.values?.[name]) || isTime(attribute))
      )
        works = way;
      if (works) break;
    }
    if (works) {
      const text = `${name} is cleared by ${works === "null" ? "null" : "an empty value"}`;
      note(
        probed,
        "clear",
        attribute,
        text,
        evidence,
        works === usual ? undefined : fieldChange(attribute, { nullable: works === "null" }),
      );
    } else if (reset.includes(attribute.path.join("."))) {
      note(
        probed,
        "clear",
        attribute,
        `${name} is cleared only by leaving it out`,
        evidence,
        fieldChange(attribute, { send_empty: false }),
      );
    } else note(probed, "clear", attribute, `${name} cannot be cleared`, evidence);
  }
}

/** Whether omission clears a hidden value shows only where the read has a sign of it: a mask, or a flag like `has_password`. */
export async function tryOmittingHidden(probed: ProbedResource, { made, updates }: Subject): Promise<void> {
  const [accepted, { doubts }] = [configuredBy(probed, updates), updates];
  const [call] = probed.resource.update;
  if (!call || call.mask || call.body === "MergePatch" || call.body === "JSONPatch") return;
  for (const attribute of changeable(probed)) {
    const { name } = attribute;
    const doubt = doubts.get(attribute);
    const verdict = (doubt?.seen ?? made).read?.verdicts?.[name];
    if (verdict !== "masked" && verdict !== "absent") continue;
    const configured = doubt ? withValue(accepted, name, doubt.value) : accepted;
    const set = await update(probed, made, configured, [name]);
    const signs = placesIn(set.read?.document).filter(
      ([place, value]) =>
        `_${wordsOf(place)}_`.includes(`_${name}_`) &&
        (value === true || set.read?.verdicts?.[name] === "masked") &&
        !isBlank(value),
    );
    if (signs.length === 0) continue;
    const { reply, read } = await update(probed, made, configured, [name], { omitted: [name] });
    const [place] = signs.find(([one]) => isBlank(new Map(placesIn(read?.document)).get(one))) ?? [];
    if (!read || read.error || place === undefined) continue;
    const evidence = [line(probed, reply, {}, [name]), `${line(probed, read)} with ${place} no longer set`];
    const text = `${name} is cleared by an update that omits it`;
    note(probed, "omitted", attribute, text, evidence, fieldChange(attribute, { cleared_if_omitted: true }));
    await update(probed, made, configured, [name]);
  }
}
