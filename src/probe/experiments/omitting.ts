// What an update does with a field that it leaves out, or empties.
import { isDeepStrictEqual } from "node:util";
import type { Observed } from "../../decide/observed.js";
import type { Attribute } from "../../model/provider-model.js";
import { isTime } from "../../model/schemas/scalars.js";
import { wordsOf } from "../../model/spelling.js";
import type { Reply } from "../driver.js";
import type { Subject } from "../experiment.js";
import { findFaulty } from "../halving.js";
import { fieldChange, line, note, type ProbedResource, valuesOf } from "../probed-resource.js";
import { isBlank, mayBeSecret, placesIn, withFields, withValue } from "../values.js";
import { isApplied } from "./reading.js";
import { changeable, configuredBy, faultOf, namesOf, replaceSubject, shown, update } from "./updating.js";

/** Makes sure that the object has the fields that an experiment may take away: never a key, a secret, or what it was made with. */
async function filled(probed: ProbedResource, { made, updates }: Subject): Promise<Attribute[]> {
  const fields = changeable(probed).filter(
    (one) =>
      updates.accepted.has(one.name) &&
      !probed.recipe.has(one.name) &&
      !one.listUpdate &&
      !mayBeSecret(one) &&
      one.name !== "name",
  );
  const configured = configuredBy(probed, updates);
  const sent = valuesOf(probed, configured, made.entry.mark);
  const lacking = fields.filter(({ name }) => made.read && !isDeepStrictEqual(made.read.values?.[name], sent[name]));
  if (lacking.length > 0) await update(probed, made, configured, namesOf(lacking));
  return fields.filter(({ name }) => !isBlank(made.read?.values?.[name]));
}

export async function tryOmitting(probed: ProbedResource, subject: Subject): Promise<void> {
  const { made, updates } = subject;
  const configured = configuredBy(probed, updates);
  const [call] = probed.resource.update;
  if (!call || call.mask || call.body === "MergePatch" || call.body === "JSONPatch") return;
  const fields = await filled(probed, subject);
  if (fields.length === 0) return;
  const omitted = fields.map(({ name }) => name);
  const { reply, read, before } = await update(probed, made, configured, omitted, { omitted });
  if (read?.error) return replaceSubject(probed, subject, "fewer fields");
  if (!read || !before || reply.error) return;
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

export async function tryClearing(probed: ProbedResource, subject: Subject): Promise<void> {
  const { made, updates } = subject;
  const configured = configuredBy(probed, updates);
  const emptyOf = ({ type }: Attribute) => ({ String: "", List: [], Set: [], Map: {} })[type as string];
  const fields = (await filled(probed, subject)).filter(
    (one) => emptyOf(one) !== undefined && !one.enum && !one.is.has("Additive"),
  );
  const isUsuallyNull = (one: Attribute) => one.is.has("Nullable") || isTime(one);
  const evidence = new Map<Attribute, string[]>();
  const cleared = new Map<Attribute, boolean>();
  const clear = (open: readonly Attribute[], isNull: (one: Attribute) => boolean) =>
    findFaulty(open, async (some) => {
      const all = [...cleared.keys(), ...some];
      const nulled = all.filter((one) => cleared.get(one) ?? isNull(one));
      const values = withFields(
        configured,
        all.filter((one) => !nulled.includes(one)),
        emptyOf,
      );
      const seen = await update(probed, made, values, namesOf(some), { nulled: namesOf(nulled) });
      const { reply, read, before } = seen;
      const hasFailed = reply.error || read?.error;
      for (const one of hasFailed && some.length > 1 ? [] : some) {
        const { name } = one;
        const sent = { [name]: isNull(one) ? null : emptyOf(one) };
        evidence.set(one, [...(evidence.get(one) ?? []), ...shown(probed, { ...seen, sent }, [name])]);
        const hasMoved = !hasFailed && !isDeepStrictEqual(read?.values?.[name], before?.values?.[name]);
        if (hasMoved && (isBlank(read?.values?.[name]) || isTime(one))) cleared.set(one, isNull(one));
      }
      if (read?.error)
        await replaceSubject(probed, subject, namesOf(some).join(", ")).then(() => filled(probed, subject));
      return hasFailed ? faultOf(seen, some) : undefined;
    });
  await clear(fields, isUsuallyNull);
  await clear(
    fields.filter((one) => !cleared.has(one) && !isTime(one)),
    (one) => !isUsuallyNull(one),
  );

  const reset = probed.findings.flatMap(({ change }) => change?.server?.resets ?? []);
  const usual = fields.filter((one) => cleared.get(one) === isUsuallyNull(one));
  for (const attribute of fields.filter((one) => !usual.includes(one))) {
    const observe = (text: string, change?: Observed) =>
      note(probed, "clear", attribute, `${attribute.name} ${text}`, evidence.get(attribute) ?? [], change);
    const nullable = cleared.get(attribute);
    if (nullable !== undefined)
      observe(`is cleared by ${nullable ? "null" : "an empty value"}`, fieldChange(attribute, { nullable }));
    else if (reset.includes(attribute.path.join(".")))
      observe("is cleared only by leaving it out", fieldChange(attribute, { send_empty: false }));
    else observe("cannot be cleared");
  }
  if (usual[0])
    note(
      probed,
      "clear",
      undefined,
      `the provider can clear ${namesOf(usual).join(", ")}`,
      evidence.get(usual[0]) ?? [],
    );
}

/** Whether omission clears a hidden value shows only where the read has a sign of it: a mask, or a flag like `has_password`. */
export async function tryOmittingHidden(probed: ProbedResource, { made, updates }: Subject): Promise<void> {
  const [accepted, { doubts }] = [configuredBy(probed, updates), updates];
  const [call] = probed.resource.update;
  if (!call || call.mask || call.body === "MergePatch" || call.body === "JSONPatch") return;
  for (const attribute of changeable(probed).filter(({ listUpdate }) => !listUpdate)) {
    const { name } = attribute;
    const doubt = doubts.get(attribute);
    const earlier = (doubt?.seen ?? updates.taken.findLast(({ fields }) => fields.includes(attribute))?.seen ?? made)
      .read;
    const verdict = earlier?.verdicts?.[name];
    if (verdict !== "masked" && (verdict !== "absent" || signsIn(earlier, name).length === 0)) continue;
    const configured = doubt ? withValue(accepted, name, doubt.value) : accepted;
    const set = await update(probed, made, configured, [name]);
    const signs = signsIn(set.read, name);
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

function signsIn(read: Reply | undefined, name: string): [string, unknown][] {
  return placesIn(read?.document).filter(
    ([place, value]) =>
      `_${wordsOf(place)}_`.includes(`_${name}_`) &&
      (value === true || read?.verdicts?.[name] === "masked") &&
      !isBlank(value),
  );
}
