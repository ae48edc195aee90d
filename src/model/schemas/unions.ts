import type { Schema } from "../../load/spec.js";
import { numberedName } from "../../shared/free-name.js";
import { memoizeWeakly } from "../../shared/memoize.js";
import { spellingOf, terraformName } from "../spelling.js";
import type { Sides } from "./fields.js";
import {
  type Alternative,
  alternativesOf,
  kindOf,
  type Members,
  membersOf,
  membersWhere,
  type Side,
  sameShape,
} from "./shape.js";

/** More would not fit in a resource, at two attributes each. They are read as one object. */
const MOST_VARIANTS = 1000;

export type Role = keyof Sides;
export type Schemas = Partial<Record<Role, Schema>>;

/** An object's fields on each side, divided between the object itself and its variants. */
export interface Division {
  common: Sides;
  variants: VariantSides[];
}

export interface VariantSides {
  name: string;
  /** What to call it, where `name` has only a number or its schema's name to tell it by. */
  label?: string;
  schemas: Schemas;
  sides: Sides;
  /** The properties whose one value tells this variant from the others. */
  tags: ReadonlySet<string>;
}

/**
 * The first side that exists decides which variants there are and what they share.
 * The others follow it, whether they are unions themselves or one flat object.
 */
export function divide(schemas: Schemas): Division {
  const flat = { create: membersOf(schemas.create), update: membersOf(schemas.update), read: membersOf(schemas.read) };
  const leader = schemas.create ?? schemas.update ?? schemas.read;
  const alternatives = leader && kindOf(leader) === "object" ? alternativesOf(leader) : [];
  if (alternatives.length < 2 || alternatives.length > MOST_VARIANTS) return { common: flat, variants: [] };

  const tags = tagsOf(alternatives);
  const shared = sharedBy(alternatives, tags);
  const own = alternatives.map(({ members }) => [...members.keys()].filter((name) => !shared.has(name)));
  // Alternatives that differ in nothing but a tag, or one that nothing would mark as chosen, read better as one object.
  const tagsAlone = own.every((names) => names.every((name) => tags.has(name)));
  if (tagsAlone || own.some((names) => names.length === 0)) return { common: flat, variants: [] };

  const sharedSpellings = new Set([...shared].map(spellingOf));
  const ownSpellings = new Set(own.flat().map(spellingOf));
  const common = mapRoles((role) => {
    const schema = schemas[role];
    const everywhere = (name: string) => !!schema && alternativesOf(schema).every(({ members }) => members.has(name));
    return membersWhere(
      flat[role],
      (_, name) => sharedSpellings.has(spellingOf(name)) || (!ownSpellings.has(spellingOf(name)) && everywhere(name)),
    );
  });

  const names = variantNames(alternatives, tags, own);
  const labels = variantLabels(alternatives, names, own);
  const variants = alternatives.map((alternative, index): VariantSides => {
    const spellings = new Set(own[index]?.map(spellingOf));
    const twins = mapRoles((role) =>
      schemas[role] === leader ? alternative : counterpart(alternative, tags, spellings, schemas[role]),
    );
    return {
      name: names[index] as string,
      label: labels[index],
      tags,
      schemas: mapRoles((role) => twins[role]?.schema ?? schemas[role]),
      sides: mapRoles((role) => {
        const twin = twins[role];
        if (twin) return membersWhere(twin.members, (_, name) => !common[role].has(name));
        return membersWhere(flat[role], (_, name) => !common[role].has(name) && spellings.has(spellingOf(name)));
      }),
    };
  });
  return { common, variants };
}

function mapRoles<T>(value: (role: Role) => T): Record<Role, T> {
  return { create: value("create"), update: value("update"), read: value("read") };
}

function soleValue({ members }: Alternative, name: string): string | undefined {
  const values = members.get(name)?.schema.enum;
  return values?.length === 1 ? String(values[0]) : undefined;
}

/** What a variant is known by. That is the tag's value, unless it is the schema's name that implied one. */
const tagOf = (alternative: Alternative, name: string) =>
  alternative.impliedTags?.get(name) ?? soleValue(alternative, name);

/** The properties that have one value in each alternative, and not the same in all. */
function tagsOf(alternatives: Alternative[]): Set<string> {
  const candidates = [...(alternatives[0]?.members.keys() ?? []), ...(alternatives[0]?.impliedTags?.keys() ?? [])];
  return new Set(
    candidates.filter((name) => {
      const values = new Set(alternatives.map((alternative) => tagOf(alternative, name)));
      return values.size > 1 && !values.has(undefined);
    }),
  );
}

function sharedBy(alternatives: Alternative[], tags: ReadonlySet<string>): Set<string> {
  const shared = [...(alternatives[0]?.members ?? [])].filter(
    ([name, { schema }]) =>
      !tags.has(name) &&
      alternatives.every(({ members }) => {
        const other = members.get(name);
        return other !== undefined && sameShape(schema, other.schema);
      }),
  );
  return new Set(shared.map(([name]) => name));
}

/** The same variant in another call's union: by its tag, else by the fields that it alone has. */
function counterpart(
  alternative: Alternative,
  tags: ReadonlySet<string>,
  spellings: ReadonlySet<string>,
  schema: Schema | undefined,
): Alternative | undefined {
  const others = schema && kindOf(schema) === "object" ? alternativesOf(schema) : [];
  if (others.length < 2) return undefined;
  const same = byDefinition(others).get(alternative.schema.definition) ?? [];
  const agrees = (other: Alternative) =>
    [...tags].every((tag) => [undefined, soleValue(alternative, tag)].includes(soleValue(other, tag)));
  const score = (other: Alternative) => [...other.members.keys()].filter((name) => spellings.has(spellingOf(name)));
  const [best, next] = (same.length > 0 ? same : others)
    .filter(agrees)
    .map((other) => ({ other, score: score(other).length }))
    .sort((a, b) => b.score - a.score);
  return best && best.score > (next?.score ?? 0) ? best.other : undefined;
}

const byDefinition = memoizeWeakly((alternatives: Alternative[]) => {
  const groups = new Map<string, Alternative[]>();
  for (const one of alternatives)
    groups.set(one.schema.definition, [...(groups.get(one.schema.definition) ?? []), one]);
  return groups;
});

/** By tag, else by what sets the schemas' names apart, else by a field that the variant alone has. */
function variantNames(alternatives: Alternative[], tags: ReadonlySet<string>, own: string[][]): string[] {
  const titles = trimShared(alternatives.map(({ schema }) => schema.name ?? schema.title));
  const tagged = alternatives.map((alternative) => [...tags].map((tag) => tagOf(alternative, tag)).join("_"));
  const taken = new Set<string>();
  const owners = new Map<string, number>();
  for (const name of own.flat()) owners.set(name, (owners.get(name) ?? 0) + 1);
  return alternatives.map(({ members }, index) => {
    const tag = tagged[index];
    const sole = (own[index] ?? []).filter((name) => owners.get(name) === 1);
    const field = sole.find((name) => members.get(name)?.required) ?? sole[0];
    const uniqueTag = tag && tagged.indexOf(tag) === tagged.lastIndexOf(tag) ? tag : undefined;
    const wanted = uniqueTag ?? titles[index] ?? (field === undefined ? `option_${index + 1}` : `with_${field}`);
    const name = numberedName(terraformName(wanted), (candidate) => taken.has(candidate));
    taken.add(name);
    return name;
  });
}

/** A numbered variant is called after a field that its namesakes lack, else after the fields that it requires or has. */
function variantLabels(alternatives: Alternative[], names: string[], own: string[][]): (string | undefined)[] {
  const stemOf = (name: string) => name.replace(/_\d+$/, "");
  const isNumbered = (name: string) =>
    /_\d+$/.test(name) && (stemOf(name) === "option" || names.includes(stemOf(name)));
  const taken = new Set(names);
  return names.map((name, index) => {
    const alternative = alternatives[index] as Alternative;
    const [tag] = [...(alternative.impliedTags?.keys() ?? [])].flatMap((one) => soleValue(alternative, one) ?? []);
    if (tag !== undefined && !taken.has(terraformName(tag))) {
      taken.add(terraformName(tag));
      return terraformName(tag);
    }
    if (!isNumbered(name)) return undefined;
    const { members } = alternative;
    const fields = own[index] ?? [];
    const rivals = own.filter((_, at) => at !== index && stemOf(names[at] as string) === stemOf(name));
    const rarest = fields.toSorted((a, b) => sharing(rivals, a) - sharing(rivals, b));
    const required = rarest.filter((field) => members.get(field)?.required);
    const values = rarest.flatMap((field) => soleValue(alternative, field) ?? []);
    const phrases = [1, 2, 3].flatMap((most) => [required, rarest].map((some) => some.slice(0, most)));
    const telling = phrases.filter((some) => !rivals.some((theirs) => some.every((field) => theirs.includes(field))));
    const typed = rarest.slice(0, 3).map((field) => [field, kindOf((members.get(field) as Side).schema)]);
    const lead = stemOf(name) === "option" ? [] : [stemOf(name)];
    const firstFree = (some: string[][]) =>
      some
        .map((phrase) => terraformName([...lead, ...phrase].map(terraformName).join("_")))
        .find((wish) => !taken.has(wish));
    const wishes = [
      ...[...telling, ...phrases].filter((some) => some.length > 0).map((some) => ["with", some.join("_and_")]),
      ...values.map((value) => [value]),
      ...typed.map((phrase) => ["with", ...phrase]),
    ];
    const label = firstFree(wishes) ?? firstFree(innerPhrases(alternative, alternatives));
    if (label) taken.add(label);
    return label;
  });
}

/** For variants with the same fields: what those hold, the rarest first, as in `with_payload_text`. */
function innerPhrases(alternative: Alternative, all: Alternative[]): string[][] {
  const rivals = all.map(contentsOf);
  const rarest = contentsOf(alternative).toSorted((a, b) => sharing(rivals, a) - sharing(rivals, b));
  return rarest.map((phrase) => ["with", phrase]);
}

const contentsOf = memoizeWeakly(({ members }: Alternative) => phrasesIn(members, 3));

function phrasesIn(members: Members, depth: number): string[] {
  return [...members].flatMap(([name, { schema }]) => {
    const inner = depth > 1 ? phrasesIn(membersOf(schema.items ?? schema), depth - 1) : [];
    const kind = schema.enum?.length === 1 ? String(schema.enum[0]) : kindOf(schema);
    return [name, `${name} ${kind}`, ...inner.map((phrase) => `${name} ${phrase}`)];
  });
}

const sharing = (rivals: string[][], field: string) => rivals.filter((theirs) => theirs.includes(field)).length;

/** Drops the words that all names start or end with: CreateCatRequest and CreateDogRequest are cat and dog. */
function trimShared(names: (string | undefined)[]): (string | undefined)[] {
  if (names.includes(undefined)) return names;
  let words = names.map((name) => terraformName(name as string).split("_"));
  const shareAt = (index: number) => words.every((own) => own.length > 1 && own.at(index) === words[0]?.at(index));
  while (shareAt(0)) words = words.map((own) => own.slice(1));
  while (shareAt(-1)) words = words.map((own) => own.slice(0, -1));
  return words.map((own) => own.join("_"));
}
