import type { Operation, Spec } from "../load/spec.js";
import { compareText } from "../shared/order.js";
import type { ApiObject } from "./findings.js";
import { isFixed, isVersion, type Route, type Routes, type Segment, segmentsOf } from "./routes.js";

/** The first segment after the version, if it is a parameter that may hold a whole resource path. */
function leadingName(segments: Segment[]): string | undefined {
  const name = segments.find(({ shape }) => !isVersion(shape))?.parameters[0];
  return name && /^\+?(name|parent|resource)$/.test(name) ? name : undefined;
}

/** The routes of a spec in which one path, such as `/v1/{name}`, stands for the items of every collection. */
export function collapsedRoutes({ all }: Routes): Set<Route> {
  const led = all.filter(({ segments }) => leadingName(segments));
  const hasBareItem = led.some(({ segments }) => segments.filter(({ shape }) => !isVersion(shape)).length === 1);
  const hasCollection = led.some(
    ({ segments, methods }) =>
      [...methods.values()].some((operation) => leadingName(segmentsOf(operation))?.endsWith("parent")) &&
      segments.some(isFixed),
  );
  return new Set(hasBareItem && hasCollection ? led : []);
}

export const COLLAPSED = "its path does not say which kind of object it addresses";

export function collapsedNote(collapsed: Set<Route>): string[] {
  const [item] = [...collapsed]
    .sort((a, b) => a.segments.length - b.segments.length)
    .flatMap(({ methods }) => [...methods.values()]);
  if (!item) return [];
  return [
    `The items of every collection share the path ${item.path}. A spec can hold one operation for each method of a path, ` +
      "so the reads, updates and deletes of different objects have overwritten each other, and no resource can be inferred from them. " +
      "Use a spec whose paths are spelled out, such as /v1/projects/{project}/things/{thing}: " +
      "when converting from a discovery document, take each method's flatPath. " +
      'Or spell them out in tfsmith.yaml: "tfsmith explain" gives the lines.',
  ];
}

/** Objects on different hosts, or under prefixes that each have a version, belong to different APIs. */
export function unrelatedNote(spec: Spec, objects: ApiObject[]): string[] {
  const domainOf = (operation: Operation) =>
    /^\w+:\/\/([^/]+)/.exec((operation.servers ?? spec.servers)[0]?.url ?? "")?.[1];
  const prefixOf = (operation: Operation) => {
    const [first, second] = segmentsOf(operation);
    return first && second && isFixed(first) && !isVersion(first.shape) && /^v\d/.test(second.shape)
      ? `/${first.shape}`
      : undefined;
  };
  for (const groupOf of [domainOf, prefixOf]) {
    const groups = [...new Set(objects.flatMap(({ creates }) => groupOf(creates[0].operation) ?? []))].sort(
      compareText,
    );
    if (groups.length < 2) continue;
    return [
      `The spec seems to hold ${groups.length} separate APIs (${groups.join(", ")}). Consider a separate provider ` +
        "for each, and choose its resources with --only.",
    ];
  }
  return [];
}
