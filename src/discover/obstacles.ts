import type { Operation, Response } from "../load/spec.js";
import { requestOf, responseOf } from "./bodies/fields.js";
import { takesOneFile } from "./bodies/media.js";

/** Why a provider cannot make this call, if it cannot. */
export function obstacleTo(operation: Operation, needsNoBody = false): string | undefined {
  const content = requestOf(operation);
  const broken =
    operation.broken ??
    content?.schema.broken ??
    (operation.method === "DELETE" ? undefined : responseOf(operation)?.broken);
  if (broken) return `${operation.id} is broken in the spec: ${broken}`;
  const offered = operation.body?.contents ?? [];
  if (needsNoBody) return undefined;
  if (takesOneFile(operation) && hidesKey(operation))
    return `${operation.id} returns only XML, in which the provider cannot find the new object's key`;
  if (content || offered.length === 0) return undefined;
  return `${operation.id} takes only ${offered.map(({ mediaType }) => mediaType).join(" or ")}, and the spec names none of its parts`;
}

function hidesKey({ method, path, responses }: Operation): boolean {
  const successes = responses.filter(({ status }) => status.startsWith("2"));
  const isXml = ({ content, headers }: Response) =>
    /xml/.test(content?.mediaType ?? "") && !headers.includes("location");
  return method === "POST" && !/\}\/?$/.test(path) && successes.length > 0 && successes.every(isXml);
}
