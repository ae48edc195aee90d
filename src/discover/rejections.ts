import type { Operation } from "../load/spec.js";
import type { Rejection } from "../shared/decision.js";
import { whyNoDataSource } from "./data-sources.js";
import { COLLAPSED } from "./notes.js";
import { obstacleTo } from "./obstacles.js";

/** A sentence about an operation, as the reason that stands beside it. */
export function asSkipReason(operation: string, sentence: string): string {
  return (sentence.startsWith(`${operation} `) ? `it${sentence.slice(operation.length)}` : sentence).replace(/\.$/, "");
}

/** What keeps unused operations from being called at all, whichever rule might want them. */
export function refusals(unused: Operation[], isCollapsed: (operation: Operation) => boolean): Rejection[] {
  return unused.flatMap((one): Rejection[] => {
    const { id: operation, method } = one;
    if (method !== "GET" && isCollapsed(one)) return [{ rule: "collapsed-paths", operation, why: COLLAPSED }];
    if (!["GET", "POST", "PUT", "PATCH", "DELETE"].includes(method)) return [];
    const obstacle = obstacleTo(one, method === "GET" || method === "DELETE");
    if (obstacle) return [{ rule: "obstacle", operation, why: asSkipReason(operation, obstacle) }];
    const why = method === "GET" && whyNoDataSource(one);
    return why ? [{ rule: "data-source", operation, why }] : [];
  });
}

/** A rule may meet one operation on several routes, and say the same of it each time. */
export function distinct(rejections: Rejection[]): Rejection[] {
  const seen = new Map<string, Rejection>();
  for (const one of rejections) {
    const text = `${one.operation} ${one.why}`;
    if (!seen.has(text) || one.byName) seen.set(text, one);
  }
  return [...seen.values()];
}
