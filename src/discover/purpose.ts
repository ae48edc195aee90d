import type { Operation } from "../load/spec.js";
import { words } from "../vocabulary/words.js";

/** What an operation says that it does, in lower case: its summary, or else its first sentence or its id. */
export function purposeOf(operation: Operation): string {
  const text = operation.summary || operation.description?.split(/\.\s|\n/)[0];
  return (text || words(operation.operationId ?? "").join(" ")).trim().toLowerCase();
}
