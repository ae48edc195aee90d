import type { Schema } from "../load/spec.js";
import type { Attribute } from "../model/provider-model.js";
import { isAcrossLevels } from "../model/relations.js";
import { replaces } from "../model/resources/gaps.js";
import { isSecretName, withoutSecretKeys } from "../model/rules/secrets.js";
import { isTime } from "../model/schemas/scalars.js";
import { alternativesOf, enumOf, isScalar, kindOf, type Members, sideAt } from "../model/schemas/shape.js";
import { wordsOf } from "../model/spelling.js";
import { isFile, isInput } from "../model/tree.js";
import { memoizeWeakly } from "../shared/memoize.js";
import { fitAcrossLevels } from "./across-levels.js";
import { bearsOnDeletion } from "./deletion.js";
import { Encoded, PREFIX, type Reference, type Values } from "./expressions.js";
import { realHostsIn } from "./real-hosts.js";
import { newRoom, placed, type Room, whileRoom } from "./room.js";
import {
  type Constraints,
  choicesAmong,
  constraintsOf,
  pickKnown,
  sampleNumber,
  sampleOf,
  sampleText,
  sampleTime,
  type Turn,
  turnsOf,
} from "./scalars.js";
import { isRecord } from "./stated.js";
import type { Style } from "./style.js";
import { withoutForeignFields } from "./variants.js";

/** What kind of configuration is wanted. */
export interface Wish {
  /** Sets all that an update can, to other values than the create has. */
  full: boolean;
  /** The level below which only what is required is set, however full the rest is. */
  depth?: number;
  /** Within a collection of collections, where Terraform wants every field of an object, if only as null. */
  isSpelledOut?: boolean;
  /** Within a sensitive attribute. Any other free-form value must have no key with a secret's name. */
  isHidden?: boolean;
  /** The `id` of the attribute that is the object's key, which is a name whatever it is called. */
  key?: string;
  /** Shared by all the values of one object. The outermost call starts it. */
  room?: Room;
  /** Set for an example that people will read. */
  style?: Style;
  /** The attribute that another block supplies, if one does. */
  refer(attribute: Attribute): Reference | undefined;
}

/** The request schemas of an object. Where they are unions, the values keep to one alternative of each. */
type Requests = Pick<Attribute["schemas"], "create" | "update">;

export function objectValues(attributes: readonly Attribute[], requests: Requests, given: Wish, turn: Turn): Values {
  const wish = withRoom(given);
  const variant = attributes.find((one) => one.is.has("Variant") && isInput(one));
  const created = variant ? undefined : soleAlternative(requests.create);
  const updated = variant ? undefined : soleAlternative(requests.update);
  const values: Values = new Map();
  const offered = new Map<Attribute, Schema | undefined>();
  for (const attribute of attributes.filter(isInput)) {
    if (attribute.is.has("Variant") && attribute !== variant) continue;
    if (attribute.is.has("Unsent") && !attribute.is.has("Required")) continue;
    const own =
      (created && sideAt(created, attribute.wire)) ??
      (updated && sideAt(updated, attribute.updateAs ?? attribute.wire));
    const isNeeded =
      attribute.is.has("Required") ||
      attribute.expected ||
      // Specs often leave optional the file that the create is there to take.
      (isFile(attribute) && replaces(attribute) && !clashes(attribute, attributes, values)) ||
      attribute === variant ||
      (created && own?.required) ||
      isChosenFor(attribute, values);
    const isWanted =
      wish.full &&
      attribute.path.length <= (wish.depth ?? Infinity) &&
      !replaces(attribute) &&
      !attribute.deprecated &&
      !bearsOnDeletion(attribute) &&
      (own || !(created ?? updated)) &&
      canAdd(attribute);
    if (!isNeeded && !attribute.deprecated && (own || !(created ?? updated))) offered.set(attribute, own?.schema);
    if (!isNeeded && (!isWanted || clashes(attribute, attributes, values))) continue;
    // What needs a new object, or tells the alternatives apart, stays as it was created.
    const stays = wish.full && replaces(attribute);
    const inner = stays ? { ...wish, full: false } : wish;
    const settable = attribute === variant && wish.full ? withoutForeignFields(variant, attributes) : attribute;
    const value = attributeValue(settable, inner, stays ? 0 : turn, own?.schema, isNeeded);
    if (isNeeded || wish.style || realHostsIn(attribute, value).length === 0) values.set(attribute.name, value);
  }
  for (const attribute of wish.style?.additions([...offered.keys()], values, attributes) ?? []) {
    if (clashes(attribute, attributes, values) || wish.room.left <= 0) continue;
    values.set(attribute.name, attributeValue(attribute, wish, turn, offered.get(attribute)));
  }
  for (const attribute of attributes.filter(({ name, requiredWith }) => requiredWith && values.has(name))) {
    for (const other of attributes.filter(({ name }) => attribute.requiredWith?.includes(name) && !values.has(name))) {
      values.set(other.name, attributeValue(other, wish, replaces(other) ? 0 : turn));
    }
  }
  fitAcrossLevels(attributes, values, (one) => attributeValue(one, { ...wish, full: false }, replaces(one) ? 0 : turn));
  return values;
}

function withRoom(wish: Wish): Wish & { room: Room } {
  return { ...wish, room: wish.room ?? newRoom() };
}

function soleAlternative(schema: Schema | undefined): Members | undefined {
  const alternatives = schema && kindOf(schema) === "object" ? alternativesOf(schema) : [];
  return alternatives.length > 1 ? alternatives[0]?.members : undefined;
}

function isChosenFor({ exactlyOneOf, atLeastOneOf }: Attribute, values: Values): boolean {
  return hasNoneSet(exactlyOneOf, values) || hasNoneSet(atLeastOneOf, values);
}

function hasNoneSet(group: readonly string[] | undefined, values: Values): boolean {
  return group !== undefined && group.length > 0 && !group.some((name) => values.has(name) || isAcrossLevels(name));
}

function clashes(attribute: Attribute, siblings: readonly Attribute[], values: Values): boolean {
  const excludes = (one: Attribute, { name }: Attribute) =>
    one.conflicts?.includes(name) || one.exactlyOneOf?.includes(name);
  return siblings.some(
    (other) =>
      (values.has(other.name) || other.exactlyOneOf?.includes(attribute.name)) &&
      (excludes(attribute, other) || excludes(other, attribute)),
  );
}

/** An object that cannot be set without a field that replaces is not added by an update. */
function canAdd({ attributes }: Attribute): boolean {
  return attributes.every(
    (field) => !(field.is.has("Required") || field.is.has("Variant")) || (!replaces(field) && canAdd(field)),
  );
}

export function attributeValue(
  attribute: Attribute,
  given: Wish,
  turn: Turn,
  narrowed?: Schema,
  refers = true,
): unknown {
  const wish = withRoom(attribute.is.has("Sensitive") ? { ...given, isHidden: true } : given);
  const { type, elem, schemas } = attribute;
  const likely = refers && !attribute.refers && wish.style?.reference?.(attribute);
  const referring = likely ? { ...attribute, refers: likely } : attribute;
  const reference = refers && (!elem || (attribute.min ?? 0) < 2) ? wish.refer(referring) : undefined;
  if (reference) return elem ? [reference] : reference;
  if (attribute.format === "File") return placed(wish.room, fileValue(attribute, turn, wish));
  if (type === "Object") {
    placed(wish.room, {});
    const fields = wish.isSpelledOut ? attribute.attributes.filter(({ is }) => !is.has("Constant")) : [];
    return new Map([
      ...fields.map(({ name }): [string, unknown] => [name, null]),
      ...objectValues(attribute.attributes, schemas, wish, turn),
    ]);
  }
  if (!elem || type === "JSON") return placed(wish.room, leafValue(attribute, turn, narrowed, wish));

  const inner = elem.elem ? { ...wish, isSpelledOut: true } : wish;
  if (type === "Map") {
    const key = wish.style?.mapKey(attribute);
    // A value goes by the name of its key.
    return new Map([[key ?? "key", attributeValue(key ? { ...elem, path: [...elem.path, key] } : elem, inner, turn)]]);
  }
  const length = Math.min(Math.max(attribute.min ?? 1, 1), attribute.max ?? 100, 100);
  return whileRoom(wish.room, turnsOf(length, turn), (own) => attributeValue(elem, inner, own), 1);
}

/** The name has the prefix, since a server may key by it, and it may be all that tells a test's object from others. */
function fileValue({ attributes }: Attribute, turn: Turn, { style }: Wish): Values {
  const values: Values = new Map([["content", style ? "Release notes\n" : turn ? "Another example" : "An example"]]);
  const filename = style ? "notes.txt" : `${PREFIX}a.txt`;
  return attributes.some(({ name }) => name === "filename") ? values.set("filename", filename) : values;
}

function leafValue(attribute: Attribute, turn: Turn, narrowed: Schema | undefined, wish: Wish): unknown {
  const { room, isHidden, style } = wish;
  const { type, schemas, is, format } = attribute;
  const name = attribute.path.at(-1) ?? "";
  const schema = narrowed ?? schemas.create ?? schemas.update ?? schemas.parameter;
  const wanted = style?.candidates(attribute, schema) ?? [];
  if (type === "Dynamic" || type === "JSON") {
    const made = (own: Schema) =>
      style
        ? styledValue(name, own, { ...wish, style }, wanted)
        : (shownField(own, schemas.read, turn) ?? sampleOf(name, own, turn, room));
    const sample = (schema && made(schema)) ?? {};
    const value = isHidden ? sample : withoutSecretKeys(sample);
    return type === "JSON" ? new Encoded(value) : value;
  }
  if (isTime(attribute)) return sampleTime(turn);

  const known = knownValues(attribute, schema);
  if (known) {
    const liked = turn ? undefined : wanted.find((one) => choicesAmong(known).includes(one));
    const value = liked ?? pickKnown(known, narrowed ? 0 : turn, is.has("Required") ? undefined : attribute.default);
    return type === "String"
      ? String(value)
      : type === "Bool"
        ? (value === true) !== (format === "Inverted")
        : Number(value);
  }
  if (type === "Bool")
    return wanted.find((one) => typeof one === "boolean") ?? (turn === 1 && attribute.default !== true);
  if (style && isHidden && type === "String") return style.secret(name);
  const leader = schema && (alternativesOf(schema)[0]?.schema ?? schema);
  if (type === "String" && leader && leader.type !== "string" && format)
    return String(style ? styledValue(name, leader, { ...wish, style }, wanted) : sampleOf(name, leader, turn));
  const declared = leader && (leader.type === "string") === (type === "String") ? constraintsOf(leader) : {};
  const limits = {
    pattern: attribute.pattern ?? declared.pattern,
    min: attribute.min ?? declared.min,
    max: attribute.max ?? declared.max,
    aboveMin: is.has("AboveMin"),
    belowMax: is.has("BelowMax"),
  };
  if (type === "String")
    return sampleText(
      name,
      { ...limits, isName: attribute.id === wish.key },
      leader,
      turn,
      is.has("Sensitive") && !is.has("URLOnly"),
      wanted,
    );
  const liked = wanted.find((one) => typeof one === "number" && one !== 0);
  return sampleNumber(limits, liked ?? leader?.example ?? attribute.default, turn, type === "Integer");
}

/** A free-form value for the docs. The spec's example serves where the schema has no demands that it could break. */
function styledValue(name: string, schema: Schema, wish: Wish & { style: Style }, wanted: unknown[]): unknown {
  const { room, style, isHidden } = wish;
  const demands = schema.variants.length + schema.properties.size + schema.required.size;
  if (demands === 0 && !schema.values?.type && (schema.type ?? "object") === "object") {
    if (isHidden) return { [wordsOf(name)]: style.secret(name) };
    const [stated] = wanted.filter((one) => isRecord(one) || (one !== undefined && !schema.type));
    return stated ?? { environment: "production" };
  }
  const text = (field: string, limits: Constraints, own: Schema, turn: Turn) =>
    isHidden && (field === name || isSecretName(field))
      ? style.secret(field)
      : sampleText(field, limits, own, turn, false, style.texts(field, own));
  return sampleOf(name, schema, 0, room, text);
}

/** Where a request describes nothing and a response does, a made-up key would not be read back. One of the response's is. */
function shownField(written: Schema, read: Schema | undefined, turn: Turn): unknown {
  if (!read || kindOf(written) !== "free" || written.variants.length > 0 || kindOf(read) === "free") return undefined;
  if (kindOf(read) !== "object") return written.type ? undefined : sampleOf("", read, turn);
  const fields = [...(alternativesOf(read)[0]?.members ?? [])].filter(
    ([, { schema }]) => isScalar(kindOf(schema)) && !schema.readOnly && !schema.writeOnly,
  );
  const [name, side] = fields.find(([name]) => /^(name|id)$/i.test(name)) ?? fields[0] ?? [];
  return name && side ? { [name]: sampleOf(name, side.schema, turn) } : undefined;
}

/** The values that the attribute and each of its requests allow. */
function knownValues({ enum: own, schemas }: Attribute, schema: Schema | undefined): readonly unknown[] | undefined {
  const { update, parameter } = schemas;
  const lists = [own, schema && enumOf(schema), update && enumOf(update), parameter && enumOf(parameter)];
  const [first, ...others] = lists.filter((list): list is readonly unknown[] => Boolean(list?.length));
  const shared = first && others.reduce((left, list) => commonTo(left)(list), first);
  return shared?.length ? shared : first;
}

/** The values of one list that another has too. Many attributes may share a long enum. */
const commonTo = memoizeWeakly((list: readonly unknown[]) =>
  memoizeWeakly((other: readonly unknown[]): readonly unknown[] => {
    if (other === list) return list;
    const texts = new Set(other.map(String));
    return list.filter((value) => texts.has(String(value)));
  }),
);
