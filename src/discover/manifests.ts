// Manifests: objects that are written whole and named inside their own metadata, as Kubernetes and its kin have them.
import type { Operation, Schema } from "../load/spec.js";
import type { Rejection } from "../shared/decision.js";
import { compareText } from "../shared/order.js";
import { plural, singularWords, words } from "../vocabulary/words.js";
import { listIn } from "./bodies/envelopes.js";
import { areAlike, fieldList, fieldsOf, hasFields, requestOf, responseOf } from "./bodies/fields.js";
import { ruled } from "./decisions.js";
import type { ApiObject, FoundDataSource } from "./findings.js";
import { keyHolderOf } from "./keys/nested.js";
import { append, isFixed, nounOf, type Route, type Routes, segmentsOf, shapeOf } from "./routes.js";

export function manifestHolderOf(object: Pick<ApiObject, "kind" | "identifiers">): string | undefined {
  const holder = keyHolderOf(object);
  return holder !== undefined && /^meta(data)?$/i.test(holder) ? holder : undefined;
}

const isManifest = (object: ApiObject) => manifestHolderOf(object) !== undefined;

/** What a schema says that its `apiVersion` and `kind` are, where it is of one kind alone. */
export function typeOfManifest(schema: Schema | undefined): { apiVersion: string; kind: string } | undefined {
  const stated = schema?.extensions["x-kubernetes-group-version-kind"];
  const [only, other] = [stated].flat() as ({ group?: unknown; version?: unknown; kind?: unknown } | undefined)[];
  if (other || typeof only?.kind !== "string" || typeof only.version !== "string") return undefined;
  const group = typeof only.group === "string" && only.group !== "" ? `${only.group}/` : "";
  return { apiVersion: group + only.version, kind: only.kind };
}

/** The calls that show or change a manifest in another way than its own do, and so give nothing of their own. */
export function viewsOfManifests(routes: Routes, objects: readonly ApiObject[]): Map<Operation, Rejection> {
  const views = new Map<Operation, Rejection>();
  const turnDown = ({ methods }: Route, rule: string, why: string) => {
    for (const operation of methods.values()) views.set(operation, { rule, operation: operation.id, why });
  };
  for (const object of objects) {
    const [holder, read] = [manifestHolderOf(object), object.read?.operation];
    if (holder === undefined || !read || object.read?.match) continue;
    const item = segmentsOf(read);
    for (const route of routes.below(item)) {
      const first = route.segments.slice(0, item.length + 1);
      if (isPart(routes.at(first), holder))
        turnDown(route, "part-of-object", `it is a part of the object at ${read.path}, and not a separate object`);
    }
    for (const route of routes.named(nounOf(item))) {
      const plain = route.segments.filter(({ shape }) => shape !== "watch");
      const isStream = plain.length < route.segments.length && route.methods.size === 1 && routes.at(plain);
      if (isStream) turnDown(route, "watch", "it streams changes for as long as it is open, so a plan would not end");
    }
  }
  return views;
}

/** It is written with the object's own metadata, as a status or a scale is, or it shows no object at all. */
function isPart(route: Route | undefined, holder: string): boolean {
  const read = route?.methods.get("GET");
  if (!route?.segments.slice(-1).every(isFixed) || (route.methods.has("POST") && listIn(read))) return false;
  const put = route.methods.get("PUT");
  return fieldsOf(requestOf(put)?.schema).has(holder) || (read !== undefined && responseOf(read)?.type === "string");
}

const VERSION = /^v(\d+)(?:(alpha|beta)(\d*))?$/;

/** A stable version goes before a beta, and that before an alpha. Then the higher number goes first. */
function rankOf(version: string): number {
  const [, major, stage, minor] = VERSION.exec(version) ?? [];
  return (stage === "alpha" ? 0 : stage === "beta" ? 1 : 2) * 1e8 + Number(major) * 1e4 + Number(minor ?? 0);
}

const versionOf = ({ creates }: ApiObject) =>
  segmentsOf(creates[0].operation).find(({ shape }) => VERSION.test(shape))?.shape ?? "";

/** The manifests that the API also serves under a better version or in another group, each with why it is not offered. */
export function olderVersions(objects: readonly ApiObject[]): Map<ApiObject, string> {
  const paths = new Map<string, ApiObject[]>();
  for (const object of objects.filter((one) => isManifest(one) && versionOf(one))) {
    const path = segmentsOf(object.creates[0].operation);
    append(paths, shapeOf(path.filter(({ shape }) => shape !== versionOf(object))), object);
  }
  const older = new Map<ApiObject, string>();
  const groups = new Map<string, ApiObject[]>();
  for (const versions of paths.values()) {
    const [best, ...others] = versions.sort(byMaturity) as [ApiObject, ...ApiObject[]];
    for (const other of others)
      older.set(other, `${other.id} makes the same kind of object as ${best.id}, under a less mature version.`);
    const path = segmentsOf(best.creates[0].operation);
    append(groups, shapeOf(path.slice(path.findIndex(({ shape }) => shape === versionOf(best)) + 1)), best);
  }
  for (const namesakes of groups.values()) {
    for (const object of namesakes) {
      const successor = namesakes.find((other) => other !== object && givesWayTo(object, other));
      const why = `${object.id} makes the same kind of object as ${successor?.id}, in another group, as their schemas say.`;
      if (successor) older.set(object, why);
    }
  }
  return older;
}

const byMaturity = (a: ApiObject, b: ApiObject) => rankOf(versionOf(b)) - rankOf(versionOf(a));
const schemaOf = ({ creates }: ApiObject) => creates[0].request?.schema;

/**
 * Two groups may give unrelated kinds one name, and even the same fields. So they count as one kind only where the spec says
 * that one took over from the other: the old one's description names the new, or a field of the new one names the old.
 */
function givesWayTo(object: ApiObject, other: ApiObject): boolean {
  const follows = (next: ApiObject, last: ApiObject) =>
    speaksOfSuccession(schemaOf(last), next) ||
    fieldList(schemaOf(next)).some(({ schema }) => speaksOfSuccession(schema, last));
  const [isOld, isNew] = [follows(other, object), follows(object, other)];
  if (!isOld && !isNew) return false;
  return (byMaturity(object, other) || Number(isOld) - Number(isNew) || compareText(object.id, other.id)) > 0;
}

/** Whether a description is about deprecation or compatibility, and names a kind in full, as in `apps/v1 Deployment`. */
function speaksOfSuccession(schema: Schema | undefined, about: ApiObject): boolean {
  const [text = "", type] = [schema?.description, typeOfManifest(schemaOf(about))];
  if (!type || !/deprecat|supersed|replaced by|compatib/i.test(text)) return false;
  const group = type.apiVersion.split("/").at(-2) ?? "core";
  const mentions = text.matchAll(/([\w.-]+)[./]v\d\w*[./ ](\w+)/g);
  return [...mentions].some(([, named, kind]) => named === group && kind === type.kind);
}

/** Names each manifest after its kind, and its lists too, among them the one across all parents. Gives the names taken. */
export function nameManifests(objects: readonly ApiObject[], dataSources: readonly FoundDataSource[]): Set<string> {
  const taken = new Set<string>();
  const give = (named: ApiObject | FoundDataSource, wishes: string[][], evidence: string, { pointer }: Operation) => {
    const name = wishes
      .map((wish) => wish.join("_"))
      .find((wish) => /^[a-z][a-z0-9_]*$/.test(wish) && !taken.has(wish));
    if (name === undefined) return [];
    taken.add(name);
    named.name = name;
    named.decisions.unshift(
      ...ruled("name", { rule: "name-from-kind", value: name, confidence: "likely", evidence, pointer }),
    );
    return name.split("_");
  };
  const depth = ({ creates, withheld }: ApiObject) => segmentsOf(creates[0].operation).length + (withheld ? 100 : 0);
  const manifests = objects.filter(isManifest).sort((a, b) => depth(a) - depth(b) || compareText(a.id, b.id));
  const names = manifests.map((object) => {
    const { operation, request } = object.creates[0];
    const stated = typeOfManifest(request?.schema);
    const noun = stated ? words(stated.kind) : singularWords(nounOf(segmentsOf(operation)));
    const group = words(stated?.apiVersion.split("/").at(-2) ?? "").slice(0, 1);
    const wishes = [noun, [...group, ...noun]].map((wish) => [
      ...wish,
      ...(object.withheld ? [versionOf(object)] : []),
    ]);
    return give(object, wishes, `it is named in its own metadata, and its kind is ${noun.join(" ")}`, operation);
  });
  for (const [at, object] of manifests.entries()) {
    const name = names[at] ?? [];
    if (name.length === 0 || object.withheld) continue;
    const many = [...name.slice(0, -1), plural(name.at(-1) ?? "")];
    for (const list of dataSources.filter(({ isList }) => isList)) {
      const { operation } = list.read;
      if (list.of === object.id) give(list, [many, [...name, "list"]], `it lists ${object.name}`, operation);
      else if (list.of === undefined && listsAll(list, object)) {
        list.of = object.id;
        give(list, [["all", ...many]], `it lists ${object.name} under every parent`, operation);
      }
    }
  }
  return taken;
}

/** The list's path is the create's without its parents. */
function listsAll({ read }: FoundDataSource, { creates: [create], read: own }: ApiObject): boolean {
  const above = segmentsOf(create.operation).filter(
    (segment, at, all) => isFixed(segment) && all.slice(at + 1, at + 2).every(isFixed),
  );
  const shown = own?.response?.schema;
  return (
    shapeOf(above) === shapeOf(segmentsOf(read.operation)) && hasFields(shown) && areAlike(shown, read.response?.schema)
  );
}
