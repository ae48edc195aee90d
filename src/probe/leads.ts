// What to try when no other value of the field that a refusal names will do: another shape of the request, or its
// parents in another state.
import { endOf } from "../examples/borrowing.js";
import { PREFIX, Reference } from "../examples/expressions.js";
import type { Given } from "../examples/given.js";
import { objectValues } from "../examples/values.js";
import { placeholdersIn } from "../model/provider/links.js";
import type { Attribute, Call, ProviderModel, Resource } from "../model/provider-model.js";
import { alternativesOf, sideAt } from "../model/schemas/shape.js";
import { isInput } from "../model/tree.js";
import { words } from "../vocabulary/words.js";
import { blamedBy, madeUp, type Refused } from "./experiments/guesses.js";
import { everyPlainField, likeOthers } from "./likeness.js";
import { openFields, type ProbedResource } from "./probed-resource.js";
import { browse, knownValuesFor, listsOf, newObjectsFor } from "./references.js";
import { bodyInputs, Generated, holds, type Recipe, refersToOther, stated, withValues } from "./values.js";

/** Gives whole recipes, the likeliest first. In them, `PARENT.ATTRIBUTE` is a value for a parent. */
export type Lead = (probed: ProbedResource, refused: Refused) => Recipe[] | Promise<Recipe[]>;

export const LEADS: readonly Lead[] = [
  references,
  otherEnds,
  keyHolders,
  otherVariants,
  otherPaths,
  likeOthers,
  everyPlainField,
  parentStates,
];

const MOST_UNSET = 3;

/** Each made-up value that may name an object is swapped for a real one: all at once, since two may get one error. */
async function references(probed: ProbedResource, { recipe }: Refused): Promise<Recipe[]> {
  const isUnsetId = ({ name, elem, is }: Attribute) =>
    !recipe.has(name) && !elem && !is.has("UpdateOnly") && /_(uu)?id$/.test(name);
  const swaps: [string, unknown][][] = [];
  for (const attribute of openFields(probed).filter(({ name }) => recipe.has(name))) {
    const values = refersToOther(recipe.get(attribute.name)) ? [] : await knownValuesFor(probed, attribute);
    if (values.length > 0) swaps.push(values.map((value) => [attribute.name, value]));
  }
  const together = swaps.map(([first]) => first as [string, unknown]);
  // A spec may call optional an ID that the server needs.
  const unset: [string, unknown][] = [];
  for (const attribute of openFields(probed).filter(isUnsetId).slice(0, MOST_UNSET))
    for (const value of (await knownValuesFor(probed, attribute)).slice(0, 1)) unset.push([attribute.name, value]);
  const singly = [...swaps.flat().map((one) => [one]), ...unset.map((one) => [...together, one])];
  return [together, ...singly].map((changes) => withValues(recipe, changes));
}

/** The model may have taken a link to lead to the wrong kind of object. */
function otherEnds(probed: ProbedResource, { recipe }: Refused): Recipe[] {
  const { sandbox, resource } = probed;
  const ends = openFields(probed).filter(({ name, refers }) => refers && name === endOf(resource));
  return ends.flatMap((end) =>
    newObjectsFor(sandbox.model, resource, end).map((one) => withValues(recipe, [[end.name, one]])),
  );
}

/** A server may take a GPG key only for an address that the account has. */
async function keyHolders(probed: ProbedResource, { recipe, reply }: Refused): Promise<Recipe[]> {
  const [name] = [...recipe].find(([, value]) => value instanceof Generated && value.kind === "gpg_public_key") ?? [];
  const [source] = name && /e-?mail/i.test(reply.complaint) ? listsOf(probed, "email") : [];
  const address = source && (await browse(probed, source)).objects?.[0]?.email;
  return name && typeof address === "string"
    ? [withValues(recipe, [[name, new Generated("gpg_public_key", address)]])]
    : [];
}

/** A union's variants are attributes of their own, or else its alternatives' fields stand side by side. */
function otherVariants(probed: ProbedResource, { recipe }: Refused): Recipe[] {
  const { resource, sandbox } = probed;
  const given = sandbox.model.tests[resource.key]?.values ?? {};
  const variants = resource.attributes.filter((one) => one.is.has("Variant") && isInput(one));
  if (variants.some(({ name }) => name in given)) return [];
  const none = variants.map(({ name }): [string, unknown] => [name, undefined]);
  if (variants.length > 0)
    return variants.flatMap((one) =>
      recipe.has(one.name) ? [] : withValues(recipe, [...none, [one.name, madeUp(one, 0)]]),
    );

  const schema = resource.finding.creates[0].request?.schema;
  const fields = bodyInputs(resource).filter(({ name }) => !(name in given) && !refersToOther(recipe.get(name)));
  return (schema ? alternativesOf(schema).slice(1) : []).map(({ schema: own, members }) => {
    const narrowed = fields.flatMap((one): Attribute[] => {
      const side = sideAt(members, one.wire);
      const is = new Set([...one.is, "Required" as const]);
      return side?.required ? [{ ...one, is, schemas: { ...one.schemas, create: side.schema } }] : [];
    });
    const values = objectValues(narrowed, { create: own }, { full: false, refer: () => undefined }, 0);
    const isKept = ({ name, wire }: Attribute) => sideAt(members, wire) && holds(stated(recipe.get(name)), PREFIX);
    return withValues(
      recipe,
      fields.flatMap((one): [string, unknown][] => (isKept(one) ? [] : [[one.name, values.get(one.name)]])),
    );
  });
}

/** For each other create path, the parents that choose it. A path counts only if the probe can make those. */
export function pathsOf(model: ProviderModel, resource: Resource): [string, unknown][][] {
  const parentsIn = ({ path }: Call) =>
    resource.attributes.filter(({ name, is }) => is.has("Parent") && placeholdersIn(path).includes(name));
  const [first = [], ...others] = resource.create.map(parentsIn);
  return others.flatMap((parents) => {
    const added = parents.filter((one) => !first.includes(one) && !one.is.has("Shared"));
    const made = added.map((one): [string, unknown] => [one.name, newObjectsFor(model, resource, one)[0]]);
    const dropped = first
      .filter((one) => !parents.includes(one))
      .map(({ name }): [string, unknown] => [name, undefined]);
    return made.every(([, value]) => value) ? [[...dropped, ...made]] : [];
  });
}

function otherPaths({ sandbox, resource }: ProbedResource, { recipe }: Refused): Recipe[] {
  const given = sandbox.model.tests[resource.key]?.values ?? {};
  return pathsOf(sandbox.model, resource)
    .filter((changes) => changes.every(([name]) => !(name in given)))
    .map((changes) => withValues(recipe, changes));
}

/** Such a switch would reach beyond the parent, give it powers, or keep it from being deleted. */
export const UNSAFE_SWITCH =
  /(^|_)(admin|super|root|notif|e?mail|sms|invit|send|dry|valid|force|protect|prevent|lock|immutab|retain|retention|hold|public|archiv|disabl|delet|bill|paid|charg|default|primary)/;
const FEATURE = /(^|_)(enabled?|has|allow|use)(_|$)/;

/** A child may need a feature of its parent turned on, or its parent made at another path. */
function parentStates(probed: ProbedResource, { recipe, reply, sent }: Refused): Recipe[] {
  const { sandbox, resource, family } = probed;
  const parents = [...family.keys()]
    .reverse()
    .flatMap((type) => sandbox.model.resources.filter(({ name }) => name === type));
  const said = words(reply.complaint);
  const hints = [...said, ...words(resource.create[0]?.path.replace(/^.*\}(?=.*\/[^{])/, "") ?? "")];
  const isHinted = (name: string, among: readonly string[] = hints) =>
    words(name).some((word) => !FEATURE.test(word) && among.some((hint) => isSameStart(word, hint)));
  const isOfField = [400, 422].includes(reply.status) && blamedBy(reply, openFields(probed), sent).length > 0;
  if (isOfField && !parents.some(({ name }) => isHinted(name.split("_").at(-1) ?? "", said))) return [];

  const ranked = parents.flatMap((parent) => {
    const given = {
      ...sandbox.model.tests[parent.key]?.values,
      ...sandbox.model.tests[resource.key]?.parents?.[parent.key],
    };
    const switches = bodyInputs(parent).filter(
      ({ name, type, is, deprecated }) =>
        type === "Bool" &&
        !is.has("UpdateOnly") &&
        !deprecated &&
        !UNSAFE_SWITCH.test(name) &&
        !family.get(parent.name)?.[name],
    );
    const on = (some: Attribute[]) => some.map(({ name }): [string, unknown] => [name, true]);
    const needed = [...sandbox.recipes.values()].flatMap(({ tests }) => tests?.parents?.[parent.key] ?? []) as Given[];
    const paths = pathsOf(sandbox.model, parent);
    const isNear = ([, value]: [string, unknown]) =>
      value instanceof Reference && (family.has(value.block.type) || isHinted(value.block.type));
    const tiers = [
      paths.filter((changes) => changes.some(isNear)),
      [on(switches.filter(({ name }) => isHinted(name.replace(parent.name, ""))))],
      needed.map((values) => Object.entries(values)),
      [on(switches.filter(({ name }) => FEATURE.test(name)))],
      switches.filter(({ is }) => is.has("CreateOption") || is.has("NeverRead")).map((one) => on([one])),
      paths,
    ];
    return tiers.flatMap((tier, rank) =>
      tier
        .filter((changes) => changes.length > 0 && changes.every(([name]) => !(name in given)))
        .map((changes) => ({
          rank,
          recipe: withValues(
            recipe,
            changes.map(([name, value]) => [`${parent.key}.${name}`, value ?? null]),
          ),
        })),
    );
  });
  return ranked.sort((a, b) => a.rank - b.rank).map((one) => one.recipe);
}

/** `org` goes with "organization", and `authorization` with "authz". */
function isSameStart(a: string, b: string): boolean {
  const length = Math.min(a.length, b.length, 4);
  return length > 2 && a.slice(0, length) === b.slice(0, length);
}
