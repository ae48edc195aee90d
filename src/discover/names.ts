import type { Operation } from "../load/spec.js";
import { memoize } from "../shared/memoize.js";
import { compareText } from "../shared/order.js";
import { plural, singular, singularWords, words } from "../vocabulary/words.js";
import type { Named, Naming } from "./clearer-names.js";
import { inferenceOf, ruled } from "./decisions.js";
import type { ApiObject, FoundDataSource } from "./findings.js";
import { hasKeyInArguments, procedureOf, readsByPost } from "./procedures.js";
import {
  append,
  collectionOf,
  endsInParameter,
  isFixed,
  isKeyLabel,
  isVersion,
  parametersIn,
  type Routes,
  type Segment,
  segmentsOf,
  shapeOf,
  variantOf,
} from "./routes.js";

/** A name of more words than this leaves out the groups that lie between the parent and the noun. */
const LONG = 4;

/** The names that would do, the shortest first. Most get their first, so the rest are worked out only on demand. */
interface Wishes {
  first: string;
  all(): string[];
}

interface Claim {
  named: Named;
  /** The call whose path it is named after. */
  operation: Operation;
  wishes: Wishes;
  depth: number;
}

/** Names every object and data source. Owned objects choose first, and of two the one with the shorter path. */
export function giveNames(
  routes: Routes,
  objects: ApiObject[],
  dataSources: FoundDataSource[],
  taken = new Set<string>(),
): Map<Named, Naming> {
  const namings = new Map<Named, Naming>();
  const scopes = scopesOf(routes);
  const claim = (
    named: Claim["named"],
    operation: Operation,
    inflect: (word: string) => string,
    suffixes: string[][],
    path = segmentsOf(operation),
  ) => {
    const home = isCalledByName(named) ? procedureOf(operation)?.home : undefined;
    return {
      named,
      operation,
      wishes: wishesFor(home ?? path, home ? "" : variantOf(operation), scopes, inflect, suffixes),
      depth: path.length + (operation.deprecated ? 100 : 0) + ("kind" in named && named.kind !== "owned" ? 50 : 0),
    };
  };
  const calledByName = new Set(objects.filter(hasKeyInArguments).map(({ id }) => id));
  /** Its noun is in the name of a call, beside a verb that is no part of it. */
  const isCalledByName = (named: Claim["named"]) =>
    "kind" in named
      ? calledByName.has(named.id)
      : readsByPost(named.read.operation) || calledByName.has(named.of ?? "");
  const asSpelled = (word: string) => word;
  settle(
    objects.map((object) => {
      const create = object.creates[0].operation;
      const isItemRead = object.kind === "owned" && object.read && !object.read.match;
      const home = isItemRead && object.read ? object.read.operation : create;
      const isOne = object.kind === "association" || object.identifiers.some(({ role }) => role === "key");
      const suffix = object.kind === "owned" ? [] : [[object.kind === "singleton" ? "settings" : "attachment"]];
      const path = withoutVerb(segmentsOf(home), object);
      const usual = claim(
        object,
        home,
        isOne ? singular : asSpelled,
        [home.deprecated ? ["legacy"] : [], ...suffix, endsInParameter(segmentsOf(home)) ? byKey(home) : []],
        path,
      );
      return object.kind === "association" ? { ...usual, wishes: apartFromParent(usual.wishes, path, scopes) } : usual;
    }),
    taken,
    namings,
  );
  settle(
    dataSources.map((dataSource) => {
      const { operation } = dataSource.read;
      const isItem = endsInParameter(segmentsOf(operation));
      if (dataSource.isList) {
        const inflect = dataSource.of ? plural : asSpelled;
        const usual = claim(dataSource, operation, inflect, [byKey(operation), ["list"]]);
        const isObjectName = taken.has(usual.wishes.first);
        return isObjectName && !isItem ? claim(dataSource, operation, inflect, [["list"], byKey(operation)]) : usual;
      }
      return claim(dataSource, operation, isItem ? singular : asSpelled, [isItem ? byKey(operation) : ["info"]]);
    }),
    taken,
    namings,
  );
  return namings;
}

/** A link never takes the name of the object that it hangs on, even where that is no resource. */
function apartFromParent(wishes: Wishes, path: Segment[], scopes: Set<string>): Wishes {
  const parent = path.slice(0, collectionOf(path).findLastIndex((segment) => !isFixed(segment)) + 1);
  const theirs = parent.length > 0 ? wishesFor(parent, "", scopes, singular, []).first : undefined;
  if (wishes.first !== theirs) return { ...wishes, all: () => wishes.all().filter((name) => name !== theirs) };
  const first = `${theirs}_attachment`;
  return { first, all: () => [first] };
}

function byKey(operation: Operation): string[] {
  const key = parametersIn(operation.path).at(-1);
  return key ? ["by", ...words(key).slice(-1)] : [];
}

/** `actions/add_route` names a route, `:setPolicy` a policy, and `:attach` an attachment. */
function withoutVerb(segments: Segment[], { decisions }: ApiObject): Segment[] {
  const rule = inferenceOf(decisions, "create")?.rule;
  if (rule !== "opposite-verbs" && rule !== "get-and-set")
    return segments.filter(({ shape }, at) => at < segments.length - 1 || !/^(new|create)$/.test(shape));
  const [verb = "", ...subject] = words(segments.at(-1)?.shape ?? "").filter((word) => word !== "to");
  const above = segments.slice(0, -1).filter(({ shape }, at, all) => at < all.length - 1 || shape !== "actions");
  if (subject.length === 0 && verb === "add" && !endsInParameter(above)) return above;
  const noun = subject.join("_") || (verb === "assign" ? "assignment" : verb === "attach" ? "attachment" : "link");
  return [...above, { shape: noun, parameters: [] }];
}

/** The prefixes that nearly all paths share, such as an account. They tell no two objects apart. */
function scopesOf({ all }: Routes): Set<string> {
  const below = new Map<string, string[]>();
  for (const { segments } of all) {
    let prefix = "";
    for (const { shape } of segments) {
      if (prefix) append(below, prefix, shape);
      prefix += `/${shape}`;
    }
  }
  const wide = [...below].filter(([, children]) => children.length >= 0.75 * all.length);
  const forks = wide.filter(([, children]) => new Set(children).size >= 3).map(([prefix]) => prefix);
  const shared = wide.map(([prefix]) => prefix).filter((prefix) => forks.some((fork) => fork.startsWith(prefix)));
  // Likewise a group that holds most of what lies below one parent.
  const groups = [...below].filter(([prefix, children]) => {
    const parent = prefix.slice(0, prefix.lastIndexOf("/"));
    const isGroup = parent.endsWith("{}") && !children.includes("{}") && new Set(children).size >= 5;
    return isGroup && children.length >= 0.75 * (below.get(parent)?.length ?? 0);
  });
  return new Set([...shared, ...groups.map(([prefix]) => prefix)]);
}

function wishesFor(
  segments: Segment[],
  variant: string,
  scopes: Set<string>,
  inflect: (word: string) => string,
  suffixes: string[][],
): Wishes {
  const parts = segments
    .map((segment, at) => ({
      text: isFixed(segment) ? segment.shape : segment.shape.replaceAll("{}", ""),
      isOwner:
        segments[at + 1] !== undefined && (!isFixed(segments[at + 1] as Segment) || isKeyLabel(segments, at + 1)),
      isScope: scopes.size > 0 && scopes.has(shapeOf(segments.slice(0, at + 1))),
      isLabel: isKeyLabel(segments, at) || isRelationship(segments, at),
    }))
    .filter(({ text, isLabel }) => words(text).length > 0 && !isLabel);
  const versions = parts.filter(({ text, isOwner }) => isVersion(text) && !(isOwner && /^apis?$/.test(text)));
  const named = parts.filter((part) => !versions.includes(part));
  const last = named.pop();
  const own = words(last?.text ?? segments.at(-1)?.parameters[0] ?? "root");
  const noun = [...own.slice(0, -1), inflect(own.at(-1) ?? "root")];
  const tail = words(variant);
  const end =
    tail.length > 0 && singular(tail.at(-1) ?? "") === singular(noun.at(-1) ?? "")
      ? [[...tail.slice(0, -1), ...noun.slice(-1)]]
      : [noun, tail];

  const spell = ({ text, isOwner }: (typeof parts)[number]) => (isOwner ? singularWords(text) : words(text));
  const visible = named.filter(({ isScope }) => !isScope);
  const parent = Math.max(
    visible.findLastIndex(({ isOwner }) => isOwner),
    0,
  );
  const usual = [...visible.slice(parent).map(spell), ...end];
  const usualName = joined(usual);
  // A noun of one word says too little without the group that it is in.
  const groups = visible.slice(parent + 1).slice(noun.length + tail.length > 1 ? visible.length : -1);
  const isLong = usualName.split("_").length > LONG;
  const first = isLong ? joined([...[...visible.slice(parent, parent + 1), ...groups].map(spell), ...end]) : usualName;
  const all = () => {
    const longer = visible.slice(0, parent).map((_, up) => [...visible.slice(parent - up - 1).map(spell), ...end]);
    const whole = [...named.map(spell), ...end];
    const suffixed = suffixes.filter((suffix) => suffix.length > 0).map((suffix) => [...usual, suffix]);
    const version = versions.filter(({ isScope }) => !isScope).slice(-1);
    const others = [...longer, [...usual, ...version.map(spell)], ...suffixed, whole];
    return [...new Set([first, usualName, ...others.map(joined)])];
  };
  return { first, all };
}

/** JSON:API addresses a relationship as `/things/{id}/relationships/tags`. */
function isRelationship(segments: Segment[], at: number): boolean {
  return (
    segments[at]?.shape === "relationships" &&
    endsInParameter(segments.slice(0, at)) &&
    segments.slice(at + 1, at + 2).some(isFixed)
  );
}

/** Joins phrases, and says a word once where one ends as the next begins: `api_product` and `product_version`. */
function joined(phrases: (readonly string[])[]): string {
  const all: string[] = [];
  for (const phrase of phrases) {
    let shared = Math.min(all.length, phrase.length);
    const overlaps = (word: string, at: number) =>
      at >= shared || singular(word) === singular(all[all.length - shared + at] ?? "");
    while (shared > 0 && !phrase.every(overlaps)) shared--;
    all.length -= shared;
    all.push(...phrase);
  }
  return asName(all.join("_"));
}

const asName = memoize((text) => {
  const name = text
    .normalize("NFKD")
    .replace(/[^a-z0-9_]/g, "")
    .replace(/_+/g, "_")
    .replace(/^_|_$/g, "");
  return /^[a-z]/.test(name) ? name : `object_${name}`.replace(/_$/, "");
});

function settle(claims: Claim[], taken: Set<string>, namings: Map<Named, Naming>): void {
  let open = claims.sort((a, b) => a.depth - b.depth || compareText(a.named.id, b.named.id));
  for (let round = 0; open.length > 0; round++) {
    open = open.filter(({ named, operation, wishes }) => {
      const names = round === 0 ? [wishes.first] : wishes.all();
      const name = names[round] ?? `${wishes.first}_${round - names.length + 2}`;
      if (taken.has(name)) return true;
      taken.add(name);
      named.name = name;
      namings.set(named, { operation, wanted: round < names.length ? undefined : wishes.first });
      const evidence = `it is made from the path ${operation.path}${round > 0 ? `, and "${wishes.first}" was taken` : ""}`;
      const { pointer } = operation;
      named.decisions.unshift(
        ...ruled("name", { rule: "name-from-path", value: name, confidence: "likely", evidence, pointer }),
      );
      return false;
    });
  }
}
