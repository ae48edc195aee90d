import type { Operation } from "../load/spec.js";
import { requestOf, responseOf } from "./bodies/fields.js";

/** Why a provider cannot make this call, if it cannot. */
export function obstacleTo(operation: Operation, needsNoBody = false): string | undefined {
  const content = requestOf(operation);
  const broken =
    operation.broken ??
    content?.schema.broken ??
    (operation.method === "DELETE" ? undefined : responseOf(operation)?.broken);
  if (broken) return `${operation.id} is broken in the spec: ${broken}`;
  const offered = operation.body?.contents ?? [];
  if (content || offered.length === 0 || needsNoBody) return undefined;
  return `${operation.id} takes only ${offered.map(({ mediaType }) => mediaType).join(" or ")}, and a provider sends JSON or forms`;
}
