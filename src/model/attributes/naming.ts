import type { FieldSettings } from "../../config/config-schema.js";
import { freeName } from "../../shared/free-name.js";
import { compareText } from "../../shared/order.js";
import { singular } from "../../vocabulary/words.js";
import { infer } from "../decisions.js";
import type { Attribute, Remark } from "../provider-model.js";
import { RELATIONS } from "../relations.js";
import { listKey } from "../rules/collections.js";
import { SettingError } from "../setting-error.js";
import { isValidName, terraformName, wordsOf } from "../spelling.js";
import { childrenOf, isInput } from "../tree.js";
import { linkDetails } from "./details.js";
import { differencesOf, fullNamesOf } from "./differences.js";
import { relatedNames } from "./related.js";
import type { Walk } from "./walk.js";

/** What Terraform keeps for itself at the root of a resource or a data source. */
export const RESERVED = ["connection", "count", "depends_on", "for_each", "lifecycle", "provider", "provisioner"];

const NONE_RESERVED: ReadonlySet<string> = new Set();

export interface Naming {
  /** The names that the lock holds, by attribute id. */
  given: ReadonlyMap<string, string>;
  reserved: ReadonlySet<string>;
}

/** Names every attribute, and returns the names that the lock must keep. */
export function nameAttributes(walk: Walk, roots: Attribute[], naming: Naming): Map<string, string> {
  const kept = new Map<string, string>();
  const nested: Naming = { given: naming.given, reserved: NONE_RESERVED };
  const visit = (siblings: Attribute[], parent: Attribute | undefined) => {
    nameSiblings(walk, siblings, parent ? nested : naming);
    for (const attribute of siblings) {
      // A name from the settings is not kept, so that removing the setting undoes it.
      if (!followsFromId(attribute, parent) && !isNamedBySettings(walk, attribute))
        kept.set(attribute.id, attribute.name);
      const fields = childrenOf(attribute);
      if (fields.length > 0) visit(fields, attribute);
    }
  };
  visit(roots, undefined);
  return kept;
}

function isNamedBySettings({ settings }: Walk, attribute: Attribute): boolean {
  return settings.get(attribute)?.name !== undefined || attribute.format === "Inverted";
}

/** Whether the id is the parent's and then the name. It goes by lengths, since to compare long ids is slow. */
function followsFromId({ id, path, name }: Attribute, parent: Attribute | undefined): boolean {
  if (!parent) return id === name;
  const isProperty = path.length === parent.path.length + 1 && path[parent.path.length] === name;
  return isProperty ? id.length === parent.id.length + 1 + name.length : id === `${parent.id}/${name}`;
}

/** Most objects have nothing to settle: each field can have the name that it wants. */
function nameFreely(siblings: Attribute[], { given, reserved }: Naming, { settings }: Walk): boolean {
  const names = new Set<string>();
  for (const one of siblings) {
    const name = wantedName(one);
    const isStated = one.name !== "" || settings.has(one) || (given.size > 0 && given.has(one.id));
    if (isStated || names.has(name) || reserved.has(name)) return false;
    names.add(name);
  }
  let at = 0;
  for (const name of names) (siblings[at++] as Attribute).name = name;
  return true;
}

function nameSiblings(walk: Walk, siblings: Attribute[], naming: Naming): void {
  if (nameFreely(siblings, naming, walk)) return;
  const { given, reserved } = naming;
  const taken = new Map<string, Attribute>();
  const isTaken = (name: string) => taken.has(name) || reserved.has(name);
  const give = (attribute: Attribute, name: string | undefined) => {
    if (attribute.name !== "" || name === undefined || !isValidName(name) || isTaken(name)) return;
    attribute.name = name;
    taken.set(name, attribute);
  };

  for (const attribute of siblings) {
    const { name } = walk.settings.get(attribute) ?? {};
    give(attribute, name);
    if (name === undefined || attribute.name === name) continue;
    const rival = taken.get(name)?.path.join(".");
    const problem = rival ? `${name} is already the name of ${rival}` : `${name} cannot be an attribute's name here`;
    throw new SettingError(walk, attribute.path, "name", problem);
  }
  for (const attribute of siblings) if (attribute.format !== "Inverted") give(attribute, given.get(attribute.id));

  // The order counts only where two want one name.
  const hasRivals =
    new Set(siblings.map(wantedName)).size < siblings.length || siblings.some((one) => isTaken(wantedName(one)));
  const ranked = hasRivals ? siblings.toSorted((a, b) => rank(a) - rank(b) || compareText(a.id, b.id)) : siblings;
  for (const attribute of ranked) give(attribute, wantedName(attribute));
  for (const attribute of ranked) {
    if (attribute.name !== "") continue;
    const wanted = wantedName(attribute);
    const plain = !reserved.has(wanted) && attribute.wire.length < 2;
    const qualifier = attribute.wire.length > 1 ? attribute.wire.at(-2) : walk.configured.key.split("_").at(-1);
    const qualified = attribute.is.has("Variant") ? `${wanted}_variant` : terraformName(`${qualifier}_${wanted}`);
    const rival = taken.get(wanted);
    const isTwin =
      plain && !attribute.is.has("Variant") && rival && (!/^[{?]/.test(rival.id) || attribute.id.startsWith("?"));
    const spelled = rival ? differencesOf(attribute, rival).map((more) => `${wanted}_${more}`) : [];
    const wishes = isTwin ? [...spelled, qualified] : [qualified, ...spelled];
    give(attribute, freeName([...wishes, ...fullNamesOf(attribute, wanted)], isTaken));
  }

  for (const attribute of siblings) {
    const wanted = wantedName(attribute);
    if (attribute.label !== undefined && attribute.name === attribute.path.at(-1)) continue;
    if (attribute.name === wanted || walk.settings.get(attribute)?.name || attribute.is.has("Constant")) continue;
    const reason = reserved.has(wanted) ? "is reserved" : taken.has(wanted) ? "is taken" : "would change its name";
    walk.remarks.push({
      kind: "renamed",
      about: attribute,
      says: `is the API's ${attribute.path.at(-1)}. It was renamed because ${wanted} ${reason}.`,
      cure: `To choose another name, set ${walk.section}.${walk.configured.key}.fields.${attribute.path.join(".")}.name.`,
    });
  }
}

/** Who gets a name that several want: what addresses the object, then the API's own spelling, then inputs. */
function rank(attribute: Attribute): number {
  if (attribute.is.has("Constant")) return 5;
  if (attribute.id.startsWith("{")) return 0;
  if (attribute.is.has("Variant")) return 4;
  if (attribute.wire.length <= 1 && attribute.path.at(-1) === wantedName(attribute)) return 1;
  return isInput(attribute) ? 2 : 3;
}

function wantedName(attribute: Attribute): string {
  const name = attribute.label ?? terraformName(attribute.path.at(-1) ?? "");
  const { wire, elem, pick } = attribute;
  if (wire.length === 3 && wire[0] === "relationships" && (elem?.pick ?? pick))
    return elem ? `${singular(name)}_ids` : `${name}_id`;
  return attribute.format === "Inverted" ? (positiveName(name) ?? `not_${name}`) : name;
}

/** The opposite of a negative boolean's name, if it is one. */
export function positiveName(name: string): string | undefined {
  const words = wordsOf(name);
  const positive = words
    .replace(/(^|_)disable(d?)(_|$)/, "$1enable$2$3")
    .replace(/^(disallow|prohibit|forbid)_/, "allow_");
  return positive === words ? undefined : positive;
}

/** Finds an attribute by its name in Terraform or in the API. */
export function findAttribute(
  walk: Walk,
  among: readonly Attribute[],
  name: string,
  setting: string,
  field?: Attribute,
): Attribute {
  const found =
    among.find((attribute) => attribute.name === name) ??
    among.find((attribute) => attribute.path.at(-1) === name || attribute.path.join(".") === name);
  if (found) return found;
  const known = among.map((attribute) => attribute.name).join(", ");
  throw new SettingError(walk, field?.path, setting, `there is no field ${name} here. There are: ${known}`);
}

/** Fills in what attributes say of each other, now that they have names. */
export function linkAttributes(
  walk: Walk,
  roots: Attribute[],
  siblings = roots,
  outer: readonly Attribute[] = [],
): void {
  for (const attribute of siblings) {
    const settings = walk.settings.get(attribute);
    const fields = childrenOf(attribute);
    if (settings) linkAsSet(walk, attribute, settings, outer, roots);
    if (isKeyable(attribute) && attribute.format !== "Keyed") {
      const key = infer(walk, attribute.id, "key", listKey(fields));
      attribute.key ??= fields.find((one) => key !== undefined && one.path.at(-1) === key)?.name;
    }
    if (fields.length > 0) linkAttributes(walk, roots, fields, [...outer, attribute]);
  }
  if (siblings === roots) linkDetails(walk, roots);
}

function isKeyable({ elem, type }: Attribute): boolean {
  return elem?.type === "Object" && elem.format !== "File" && type !== "Map";
}

function linkAsSet(
  walk: Walk,
  attribute: Attribute,
  settings: FieldSettings,
  outer: readonly Attribute[],
  roots: Attribute[],
): void {
  const named = (setting: string, names: readonly string[], among: readonly Attribute[]) =>
    names
      .map((name) => findAttribute(walk, among, name, setting, attribute))
      .filter((other) => other !== attribute)
      .map((other) => other.name);

  for (const [setting, relation] of RELATIONS) {
    const names = settings[setting];
    if (names && isInput(attribute))
      attribute[relation] = relatedNames(walk, roots, [...outer, attribute], setting, names);
  }
  if (settings.changes_with) attribute.changesWith = named("changes_with", settings.changes_with, roots);
  if (settings.key !== undefined && isKeyable(attribute)) {
    attribute.key ??= named("key", [settings.key], childrenOf(attribute))[0];
  }
}

/** The walk's remarks, each under its attribute's final name. */
export function wordRemarks(walk: Walk, roots: readonly Attribute[]): Remark[] {
  if (walk.remarks.length === 0) return [];
  // A long id is slow to look up, so those of other lengths are passed over.
  const lengths = new Set(walk.remarks.map(({ about }) => typeof about !== "string" && about.id.length));
  const paths = new Map<string, string>();
  const visit = (siblings: readonly Attribute[], prefix: string) => {
    for (const one of siblings) {
      if (lengths.has(one.id.length)) paths.set(one.id, prefix + one.name);
      if (childrenOf(one).length > 0) visit(childrenOf(one), `${prefix}${one.name}.`);
    }
  };
  visit(roots, "");
  return walk.remarks.flatMap(({ about, says, kind, cure }) => {
    const attribute = typeof about === "string" ? about || undefined : paths.get(about.id);
    if (typeof about !== "string" && attribute === undefined) return [];
    return { kind, cure, attribute, text: `${attribute ?? "The object"} ${says}` };
  });
}
