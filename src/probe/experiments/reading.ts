// What a read makes of the values that were written.
import { isDeepStrictEqual } from "node:util";
import type { Attribute } from "../../model/provider-model.js";
import { isTime } from "../../model/schemas/scalars.js";
import { wordsOf } from "../../model/spelling.js";
import type { Fields, Reply, Verdict } from "../driver.js";
import { fieldsAt, nameOf, rootPlace, valueAt } from "../places.js";
import { fieldChange, line, note, type ProbedResource } from "../probed-resource.js";
import type { Made } from "../sandbox.js";
import { bodyInputs, hasTestPrefix, holdsSensitive, isBlank, mayBeSecret, placesIn } from "../values.js";

/** A write, and the reads on each side of it. */
export interface Observation {
  reply: Reply;
  sent: Fields;
  read?: Reply;
  before?: Reply;
}

export const isApplied = (verdict: Verdict | undefined): boolean => verdict !== "ignored" && verdict !== "absent";

/** Says what became of one value, and notes what is odd about that. An object that cannot be read gives no verdict. */
export function judge(
  probed: ProbedResource,
  attribute: Attribute,
  { reply, sent, read, before }: Observation,
): Verdict | undefined {
  const { name, is, readAs, wire } = attribute;
  const verdict = read?.verdicts?.[name];
  if (!read || !verdict) return undefined;
  const [value, answer] = [sent[name], read.values?.[name]];
  const evidence = [line(probed, reply, sent, [name]), line(probed, read, read.values, [name])];
  const observe = (kind: string, text: string, change?: Parameters<typeof note>[5]) =>
    note(probed, kind, attribute, `${name} ${text}`, evidence, change);

  const place = verdict === "absent" ? placeOf(probed, attribute, { reply, sent, read, before }) : undefined;
  if (place !== undefined) {
    probed.places.set(name, place);
    evidence[1] = `${line(probed, read)} with that value in ${place}`;
    if (place === wire.join("."))
      observe("returned", "is returned, which the spec does not say", fieldChange(attribute, { never_read: false }));
    else observe("renamed", `is read as ${place}`, fieldChange(attribute, { read_as: place }));
    return "kept";
  }
  if (verdict === "absent" && is.has("NeverRead")) {
    if (!isBlank(value)) observe("never-read", "is never returned");
    return undefined;
  }
  if (verdict === "absent" && value === false) return "kept";
  if (verdict === "masked") observe("masked", "is returned masked", fieldChange(attribute, { sensitive: true }));
  if (
    isApplied(verdict) &&
    readAs &&
    wordsOf(readAs.join(".")) !== wordsOf(wire.join(".")) &&
    !attribute.pick &&
    !probed.resource.keys.includes(name)
  ) {
    observe("renamed", `is read as ${readAs.join(".")}`, fieldChange(attribute, { read_as: readAs.join(".") }));
  }
  if (typeof value === "string" && typeof answer === "string" && (verdict === "respelled" || verdict === "rewritten")) {
    const fold = (["lower", "upper"] as const).find(
      (how) => answer === (how === "lower" ? value.toLowerCase() : value.toUpperCase()),
    );
    const hasDot = answer === `${value}.` || value === `${answer}.`;
    if (fold)
      observe("case", `is turned to ${fold} case`, {
        ...fieldChange(attribute, { compare: "case" }),
        server: { folds: { [attribute.path.join(".")]: fold } },
      });
    else if (hasDot) observe("respelled", "gains or loses a final dot");
    else if (verdict === "rewritten") observe("rewritten", "is rewritten", fieldChange(attribute, { rewritten: true }));
    else observe("respelled", "is given another spelling");
  }
  return verdict;
}

/** The one place in a read that has taken the value, and that no other input accounts for. */
function placeOf(
  { resource }: ProbedResource,
  attribute: Attribute,
  { sent, read, before }: Observation,
): string | undefined {
  const value = sent[attribute.name];
  const others = resource.attributes.filter(
    (one) => one !== attribute && (!one.is.has("Output") || resource.keys.includes(one.name)),
  );
  const claimed = new Set(others.map(({ readAs, wire }) => (readAs ?? wire).join(".")));
  const earlier = new Map(placesIn(before?.document));
  const isTelling =
    typeof value === "string" && value.length > 3 && (before || !others.some(({ name }) => sent[name] === value));
  const isKin = (place: string) =>
    `_${wordsOf(place)}_`.includes(`_${attribute.name}_`) && (before || place === attribute.wire.join("."));
  const places = placesIn(read?.document).filter(
    ([place, found]) =>
      isDeepStrictEqual(found, value) &&
      !isDeepStrictEqual(earlier.get(place), value) &&
      !claimed.has(place) &&
      (isTelling || isKin(place)),
  );
  return places.length === 1 && !attribute.format ? places[0]?.[0] : undefined;
}

export function noteNeverRead(probed: ProbedResource, attribute: Attribute, { reply, sent, read }: Observation): void {
  const evidence = [
    line(probed, reply, sent, [attribute.name]),
    ...(read ? [line(probed, read, {}, [attribute.name])] : []),
  ];
  note(
    probed,
    "never-read",
    attribute,
    `${attribute.name} is never returned`,
    evidence,
    fieldChange(attribute, { never_read: true }),
  );
}

/** The values that two new objects both have without being given them. The provider takes a switch to be off anyway. */
export function noteDefaults(probed: ProbedResource, first: Made, second: Made): void {
  const { resource, recipe, findings } = probed;
  const { read } = second;
  const roots = bodyInputs(resource).map(rootPlace);
  // Further down, and in a list's elements, a default often depends on the fields beside it.
  const inside = roots.filter(({ attribute }) => attribute.type === "Object").flatMap((root) => fieldsAt(root));
  const found = [...roots, ...inside].filter((place) => {
    const { name, type, format, pick, enum: known } = place.attribute;
    const value = valueAt(read?.values, place);
    const isPlain =
      type === "Bool" ||
      (["String", "Integer", "Number"].includes(type) && !isBlank(value) && /^[\w .:+-]{1,60}$/.test(String(value)));
    const isAssigned =
      /(^|_)(id|uid|serial|priority|position|order|index|number|version)$/.test(name) || hasTestPrefix(value);
    const isStable =
      value !== undefined &&
      value === valueAt(first.read?.values, place) &&
      value !== (place.attribute.default ?? false);
    const isUnset =
      valueAt(recipe, place) === undefined &&
      !findings.some((one) => one.kind === "required" && one.attribute === nameOf(place));
    return (
      isPlain &&
      isStable &&
      isUnset &&
      !isAssigned &&
      !format &&
      !pick &&
      !mayBeSecret(place.attribute) &&
      !place.parent?.attribute.is.has("Sensitive") &&
      known?.includes(String(value)) !== false
    );
  });
  if (found.length === 0 || !read) return;
  const values = Object.fromEntries(found.map((place) => [nameOf(place), valueAt(read.values, place)]));
  const names = Object.keys(values);
  const fields = Object.fromEntries(
    found.map((place) => [place.attribute.path.join("."), { default: values[nameOf(place)] as string }]),
  );
  const evidence = [line(probed, second.created), line(probed, read, values, names)];
  note(probed, "default", undefined, `the server has defaults for ${names.join(", ")}`, evidence, { fields });
}

/** The outputs that differ between two reads. */
export function movedOutputs(
  { resource }: ProbedResource,
  before: Reply | undefined,
  after: Reply | undefined,
): Attribute[] {
  return resource.attributes.filter(
    ({ name, is, id }) =>
      is.has("Output") &&
      !id.startsWith("+") &&
      !resource.keys.includes(name) &&
      !isDeepStrictEqual(before?.values?.[name], after?.values?.[name]),
  );
}

export function noteMoving(
  probed: ProbedResource,
  output: Attribute,
  before: Reply,
  after: Reply,
  cause?: readonly Attribute[],
): void {
  const { name, is } = output;
  const evidence = [before, after].map((read) => line(probed, read, read.values, holdsSensitive(output) ? [] : [name]));
  const isClock = (isTime(output) || /(_at|_on|time|date)$/.test(name)) && /updat|modif|chang|edit/.test(name);
  if (!cause?.length || cause.length > 2 || isClock) {
    const text = `${name} moves ${cause ? "with updates" : "on its own"}`;
    note(
      probed,
      "moving",
      output,
      text,
      evidence,
      is.has("Volatile") ? undefined : fieldChange(output, { volatile: true }),
    );
  } else if (!is.has("Volatile")) {
    const text = `${name} moves with ${cause.map((one) => one.name).join(" and ")}`;
    note(
      probed,
      "moving",
      output,
      text,
      evidence,
      fieldChange(output, { changes_with: cause.map(({ path }) => path[0] as string) }),
    );
  }
}
