// With a `beta_spec`, one tfsmith.yaml serves two specs, which may have the same operation under two prefixes.
import type { Config } from "../config/config-schema.js";
import type { ConfigFile } from "../config/parse-config.js";
import type { SettingPath } from "../config/problems.js";
import { isMapping } from "../config/schema-shape.js";
import { ruled, withDecisions } from "../discover/decisions.js";
import type { ApiObject, Discovery, FoundDataSource } from "../discover/findings.js";
import type { Spec } from "../load/spec.js";
import { memoizeWeakly } from "../shared/memoize.js";
import { shapeOf } from "../shared/path-shape.js";
import { operationLike } from "./operations.js";

const OPERATION = /^[A-Z]+ \//;
const VERSION = /^(v\d[\w.-]*|(alpha|beta|preview)\d*|stable|\d{4}-\d\d-\d\d[\w-]*)$/i;

/** Stands for a setting that names an operation which only the beta provider has. */
const BETA_ONLY = Symbol("beta only");

/** The file as it reads for one of the two specs: each operation that it names as the other has it is this one's. */
export function forSpec(file: ConfigFile, own: Spec, other: Spec, isStable: boolean): ConfigFile {
  const prefixes = prefixesBetween(other)(own);
  const added = new Set(Object.keys(file.config.operations ?? {}));
  const moved = (id: string) => prefixes.flatMap(([theirs, ours]) => movedTo(id, theirs, ours) ?? []);
  const isOwnPath = (id: string) =>
    prefixes.some(([theirs, ours]) => ours.length > theirs.length && movedTo(id, ours, ours));

  const translate = (id: string): string | typeof BETA_ONLY => {
    if (operationLike(own, id)) return id;
    const [counterpart] = moved(id).flatMap((one) => operationLike(own, one) ?? []);
    if (operationLike(other, id)) return counterpart?.id ?? (isStable ? BETA_ONLY : id);
    return added.has(id) && !isOwnPath(id) ? (moved(id)[0] ?? id) : id;
  };
  // Its placeholders are the job's properties, and the spec need not have it.
  const poll = (written: string) => {
    const id = OPERATION.test(written) ? written : `GET ${written}`;
    if (written === id && operationLike(other, id)) return translate(id) === BETA_ONLY ? id : translate(id);
    const swapped = operationLike(own, id) || isOwnPath(id) ? id : (moved(id)[0] ?? id);
    return swapped.slice(id.length - written.length);
  };

  /** The keys as they are written, for finding their lines. */
  const written = new Map<unknown, string>();
  const within = (value: unknown, path: SettingPath): unknown => {
    if (typeof value === "string") {
      if (path.at(-1) === "poll" && path.at(-2) === "job") return poll(value);
      return OPERATION.test(value) ? translate(value) : value;
    }
    if (Array.isArray(value)) {
      const kept = value.map((one, at) => within(one, [...path, at])).filter((one) => one !== BETA_ONLY);
      return kept.length === 0 && value.length > 0 ? BETA_ONLY : kept;
    }
    if (!isMapping(value)) return value;
    const entries = Object.entries(value).map(([key, inner]) => {
      const name = OPERATION.test(key) ? translate(key) : key;
      if (name !== key) written.set(name, key);
      return [name, within(inner, [...path, key])] as const;
    });
    if (entries.some(([key, inner]) => inner === BETA_ONLY && (key === "operation" || key === "like")))
      return BETA_ONLY;
    return Object.fromEntries(entries.filter(([key, inner]) => key !== BETA_ONLY && inner !== BETA_ONLY));
  };

  const config = within(file.config, []) as Config;
  const { endpoint } = config.provider;
  if (endpoint !== undefined && !isStable) config.provider.endpoint = endpointFor(endpoint, own, other);
  const asWritten = (path: SettingPath) => path.map((key) => written.get(key) ?? key);
  return { ...file, config, where: (path) => file.where(asWritten(path)), by: (path) => file.by(asWritten(path)) };
}

/** The beta spec's findings under the names that the stable spec's have, since a prefix such as /beta may be part of a name. */
export function withStableNames(beta: Discovery, own: Spec, stable: Discovery, other: Spec): Discovery {
  const prefixes = prefixesBetween(own)(other);
  const namesakes = new Map([...stable.objects, ...stable.dataSources].map((one) => [shapeOf(one.id), one]));
  const namesakeOf = ({ id }: Finding) =>
    prefixes.flatMap(([ours, theirs]) => namesakes.get(shapeOf(movedTo(id, ours, theirs) ?? "")) ?? [])[0];
  const renamed = <One extends Finding>(one: One): One => {
    const namesake = namesakeOf(one);
    if (!namesake || namesake.name === one.name) return one;
    const { name, pathName } = namesake;
    const evidence = "the stable provider has it under that name";
    const decision = ruled("name", { rule: "stable-name", value: name, confidence: "likely", evidence });
    return { ...one, name, pathName, decisions: withDecisions(one.decisions, decision) };
  };
  return { ...beta, objects: beta.objects.map(renamed), dataSources: beta.dataSources.map(renamed) };
}

/** What was released from the stable spec, as if it had been under the beta spec's prefix. */
export function underBetaPrefix<Released>(released: Released, stable: Spec, beta: Spec): Released {
  const prefixes = prefixesBetween(stable)(beta);
  const moved = (text: string) =>
    operationLike(beta, text) ? text : (prefixes.flatMap(([from, to]) => movedTo(text, from, to) ?? [])[0] ?? text);
  const within = (value: unknown, key = ""): unknown => {
    if (typeof value === "string")
      return OPERATION.test(value) || key === "path" || key === "poll" ? moved(value) : value;
    if (Array.isArray(value)) return value.map((one) => within(one));
    if (!isMapping(value) || value instanceof Set || value instanceof Map) return value;
    if (typeof value.operation === "string" && operationLike(beta, value.operation)) return value;
    return Object.fromEntries(Object.entries(value).map(([name, inner]) => [within(name), within(inner, name)]));
  };
  return prefixes.length > 0 ? (within(released) as Released) : released;
}

type Finding = ApiObject | FoundDataSource;

function movedTo(id: string, from: string, to: string): string | undefined {
  const start = id.indexOf(" ") + 1;
  return id.startsWith(`${from}/`, start) ? id.slice(0, start) + to + id.slice(start + from.length) : undefined;
}

/** The starts of one spec's paths, each with what stands for it in the other's. Those that fit the most operations go first. */
const prefixesBetween = memoizeWeakly((from: Spec) =>
  memoizeWeakly((to: Spec): [string, string][] => {
    const targets = new Map<string, string[]>();
    for (const { stem, path } of stemsOf(to, from)) targets.set(stem, [...(targets.get(stem) ?? []), path]);
    const counts = new Map<string, number>();
    for (const { stem, path } of stemsOf(from, to)) {
      const paths = targets.get(stem) ?? [];
      for (const target of paths.includes(path) ? [] : paths) {
        const [one, other] = differingStarts(path, target);
        // Of /v1beta1 and /v2beta1, the first goes with /v1.
        const weight = one.startsWith(other) || other.startsWith(one) ? 2 : 1;
        counts.set(`${one} ${other}`, (counts.get(`${one} ${other}`) ?? 0) + weight);
      }
    }
    return [...counts].sort(([, a], [, b]) => b - a).map(([pair]) => pair.split(" ") as [string, string]);
  }),
);

/** Each operation without its version. A first segment that starts every path here and none in the other spec may be one too. */
function stemsOf(spec: Spec, other: Spec): { stem: string; path: string }[] {
  const startsOf = ({ operations }: Spec) => new Set(operations.map(({ path }) => path.split("/")[1]));
  const [ours, theirs] = [startsOf(spec), startsOf(other)];
  const hasOwnStart = ours.size === 1 && !theirs.has([...ours][0]);
  return spec.operations.flatMap(({ method, path }) => {
    const segments = shapeOf(path).split("/");
    const forms = hasOwnStart ? [segments, segments.toSpliced(1, 1)] : [segments];
    const stems = new Set(forms.map((form) => form.filter((one) => !VERSION.test(one)).join("/")));
    return [...stems].map((stem) => ({ stem: `${method} ${stem}`, path: shapeOf(path) }));
  });
}

function differingStarts(one: string, other: string): [string, string] {
  const [ours, theirs] = [one.split("/"), other.split("/")];
  while (ours.length > 1 && ours.at(-1) === theirs.at(-1)) {
    ours.pop();
    theirs.pop();
  }
  return [ours.join("/"), theirs.join("/")];
}

/** An endpoint that ends as the stable spec's server does is given the end of the beta spec's. */
function endpointFor(endpoint: string, beta: Spec, stable: Spec): string {
  const [ours, theirs] = [beta, stable].map(({ servers }) =>
    servers[0]?.url.replace(/^([^/]*\/\/)?[^/]*/, "").replace(/\/+$/, ""),
  );
  const base = endpoint.replace(/\/+$/, "");
  return theirs && ours !== undefined && ours !== theirs && base.endsWith(theirs)
    ? base.slice(0, -theirs.length) + ours
    : endpoint;
}
