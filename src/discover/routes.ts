import type { Operation, Spec } from "../load/spec.js";
import { memoize, memoizeWeakly } from "../shared/memoize.js";
import { stem } from "../vocabulary/words.js";

export interface Segment {
  /** The text, with `{}` for each parameter. */
  shape: string;
  parameters: readonly string[];
}

/** The operations at one address, whatever they call its parameters, and whatever their versions if each has but one. */
export interface Route {
  shape: string;
  segments: Segment[];
  /** What follows `#` or `?` in the path's key, by which a spec lists one address several times. */
  variant: string;
  methods: Map<string, Operation>;
}

export interface Routes {
  all: Route[];
  of(operation: Operation): Route;
  /** The route at these segments, in the given variant or else in none. */
  at(segments: readonly Segment[], variant?: string): Route | undefined;
  /** The routes that are one or two segments longer. */
  below(segments: readonly Segment[]): Route[];
  /** The routes whose last fixed segment is this noun, in any number or spelling. */
  named(noun: string): Route[];
  /** Whether the path's version is a part of its address, so that no call of another version may stand in for one of its own. */
  isVersionedApart(segments: readonly Segment[]): boolean;
}

/** A trailing slash and a format suffix are dropped, and a custom method (`:cancel`) is a segment of its own. */
export const segmentsOf = ({ path }: Operation): Segment[] => segmentsIn(path);

export const segmentsIn = memoize((path) =>
  path
    .replace(/\.(json|\{format\})$/, "")
    .replace(/:([A-Za-z]\w*)$/, "/$1")
    .split("/")
    .filter(Boolean)
    .flatMap(withKeyApart),
);

/** OData writes a key in parentheses, as in `things('{id}')` or `things(a={a},b='{b}')`. It is a segment of its own. */
function withKeyApart(text: string): Segment[] {
  const [, noun, key] = /^([^(){}]+)\(((?:(?:\w+=)?\w*'?\{[^{}]+\}'?,?)+)\)$/.exec(text) ?? [];
  if (!noun || !key) return [segmentOf(text)];
  const parameters = parametersIn(key);
  // A key that is given by name is another than the one that is not.
  const shape = key.includes("=") ? `(${parameters.map(() => "{}").join()})` : "{}";
  return [segmentOf(noun), { shape, parameters }];
}

const segmentOf = memoize(
  (text): Segment => ({ shape: text.replace(/\{[^}]*\}/g, "{}"), parameters: parametersIn(text) }),
);

export const parametersIn = memoize((path): readonly string[] =>
  (path.match(/\{[^}]*\}/g) ?? []).map((written) => written.slice(1, -1)),
);

export const isFixed = (segment: Segment): boolean => segment.parameters.length === 0;

export function shapeOf(segments: readonly Segment[]): string {
  let shape = "";
  for (const segment of segments) shape += `/${segment.shape}`;
  return shape;
}

export const endsInParameter = (segments: readonly Segment[]): boolean => Boolean(segments.at(-1)?.parameters.length);

export const isVersion = (text: string): boolean =>
  /^(v\d+([a-z.]+\d*)*|\d+(\.\d+)*|\d{4}-\d\d(-\d\d)?|apis?|rest)$/i.test(text);

const isNumberedVersion = memoize((shape) => /\d/.test(shape) && isVersion(shape));
const ANY_VERSION: Segment = { shape: "{version}", parameters: [] };

/** The path in no particular version. It is the same list if it has no version. */
export function inAnyVersion(segments: readonly Segment[]): readonly Segment[] {
  if (!segments.some(({ shape }) => isNumberedVersion(shape))) return segments;
  return segments.map((segment) => (isNumberedVersion(segment.shape) ? ANY_VERSION : segment));
}

export function versionOf(segments: readonly Segment[]): string {
  return shapeOf(segments.filter(({ shape }) => isNumberedVersion(shape)));
}

/** Versions make no difference here: the index of routes has settled which of them belong together. */
export function startsWith(segments: readonly Segment[], prefix: readonly Segment[]): boolean {
  return prefix.every(({ shape }, at) => {
    const own = segments[at]?.shape;
    return own === shape || (own !== undefined && isNumberedVersion(shape) && isNumberedVersion(own));
  });
}

/** A fixed segment that says which key follows, as in `/things/uid/{uid}`. */
export function isKeyLabel(segments: readonly Segment[], at: number): boolean {
  return (
    at > 0 &&
    !!segments[at + 1]?.parameters.length &&
    /^(by[-_]?)?(id|uid|uuid|name|slug)$/i.test(segments[at]?.shape ?? "")
  );
}

/** Where the segment is that names what the path addresses, or -1. */
export function nounIndex(segments: readonly Segment[]): number {
  let at = segments.length - 1;
  while (at >= 0 && (!isFixed(segments[at] as Segment) || isKeyLabel(segments, at))) at--;
  return at;
}

export function nounOf(segments: readonly Segment[]): string {
  return segments[nounIndex(segments)]?.shape ?? "";
}

/** The path without the parameters at its end. */
export function collectionOf(segments: readonly Segment[]): Segment[] {
  return segments.slice(0, nounIndex(segments) + 1);
}

/** The path without a last segment that only spells out a create, as in `/things/new`. */
export function withoutSpelledCreate(segments: readonly Segment[]): readonly Segment[] {
  const isSpelled = segments.length > 1 && /^(new|create|add)$/i.test(segments.at(-1)?.shape ?? "");
  return isSpelled ? segments.slice(0, -1) : segments;
}

/** The routes that are one parameter longer. */
export function itemsBelow(routes: Routes, collection: readonly Segment[]): Route[] {
  return routes.below(collection).filter(({ segments }) => !segments.slice(collection.length).some(isFixed));
}

export function variantOf(operation: Operation): string {
  return /[#?](.*)$/.exec(operation.id)?.[1] ?? "";
}

export const routesOf = memoizeWeakly((spec: Spec) => indexRoutes(spec.operations));

/** A path's shape, as a place in the tree of all shapes. */
interface Branch {
  next: Map<string, Branch>;
  /** By variant. */
  routes: Map<string, Route>;
  below: Route[];
}

const newBranch = (): Branch => ({ next: new Map(), routes: new Map(), below: [] });

/**
 * Tells whether a path's version is a part of its address. Some APIs number each call on its own. But where one call of a
 * collection, or of a collection above it, comes in two versions, those may hold different objects under the same keys.
 */
function versionsApart(operations: Operation[]): (segments: readonly Segment[]) => boolean {
  const shapes = new Map<string, string>();
  const doubled = new Set<string>();
  for (const operation of operations) {
    const segments = segmentsOf(operation);
    const path = inAnyVersion(segments);
    if (path === segments) continue;
    const call = `${operation.method} ${shapeOf(path)}#${variantOf(operation)}`;
    const shape = shapeOf(segments);
    if ((shapes.get(call) ?? shape) !== shape) doubled.add(shapeOf(collectionOf(path)));
    shapes.set(call, shape);
  }
  return (segments) => {
    if (doubled.size === 0) return false;
    const path = inAnyVersion(segments);
    const isCollection = (at: number) => at === path.length - 1 || !isFixed(path[at + 1] as Segment);
    return path.some(
      (_, at) => (isCollection(at) || isKeyLabel(path, at + 1)) && doubled.has(shapeOf(path.slice(0, at + 1))),
    );
  };
}

function indexRoutes(operations: Operation[]): Routes {
  const isApart = versionsApart(operations);
  const root = newBranch();
  const all: Route[] = [];
  const byNoun = new Map<string, Route[]>();

  const of = (operation: Operation): Route => {
    const segments = segmentsOf(operation);
    const variant = variantOf(operation);
    const trail = [root];
    let branch = root;
    for (const { shape } of isApart(segments) ? segments : inAnyVersion(segments)) {
      if (!branch.next.has(shape)) branch.next.set(shape, newBranch());
      branch = branch.next.get(shape) as Branch;
      trail.push(branch);
    }
    let route = branch.routes.get(variant);
    if (!route) {
      route = { shape: shapeOf(segments), segments, variant, methods: new Map() };
      branch.routes.set(variant, route);
      all.push(route);
      for (const above of trail.slice(-3, -1)) above.below.push(route);
      append(byNoun, stem(nounOf(segments)), route);
    }
    return route;
  };
  const branchAt = (segments: readonly Segment[]) => {
    let branch: Branch | undefined = root;
    for (const { shape } of segments) branch = branch?.next.get(shape);
    return branch;
  };

  for (const operation of operations) {
    const { methods } = of(operation);
    const rival = methods.get(operation.method);
    if (!rival || (rival.deprecated && !operation.deprecated)) methods.set(operation.method, operation);
  }
  return {
    all,
    of,
    at(segments, variant = "") {
      const routes = branchAt(isApart(segments) ? segments : inAnyVersion(segments))?.routes;
      return routes?.get(variant) ?? routes?.get("");
    },
    below(segments) {
      const path = inAnyVersion(segments);
      const own = branchAt(segments)?.below ?? [];
      return path === segments ? own : [...own, ...(branchAt(path)?.below ?? [])];
    },
    isVersionedApart: isApart,
    named: (noun) => byNoun.get(stem(noun)) ?? [],
  };
}

export function append<K, V>(groups: Map<K, V[]>, key: K, value: V): void {
  const group = groups.get(key);
  if (group) group.push(value);
  else groups.set(key, [value]);
}
