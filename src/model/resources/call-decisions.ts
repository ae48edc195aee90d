// What only the finished resource shows about its calls.
import { ruled, withDecisions } from "../../discover/decisions.js";
import type { Harm } from "../../shared/correction.js";
import type { Decision } from "../../shared/decision.js";
import type { Resource } from "../provider-model.js";

/** The resource's decisions, once its harmful calls are gone. */
export function finalDecisions(resource: Resource, harms: readonly Harm[]): Decision[] {
  return withDecisions(resource.decisions, [
    ...repeatedCreate(resource),
    ...harms.flatMap((harm) => withoutCall(resource, harm)),
  ]);
}

function repeatedCreate({ finding, operations }: Resource): Decision[] {
  if (finding.update || !operations.update) return [];
  const { operation } = finding.creates[0];
  return ruled("update", {
    rule: "repeated-create",
    value: operation.id,
    confidence: "likely",
    evidence: `it has no other update, and ${operation.id} can be sent again`,
    pointer: operation.pointer,
  });
}

function withoutCall({ decisions, operations, finding }: Resource, { role, operation, attribute, reason }: Harm) {
  if (attribute || (role !== "read" && role !== "update" && role !== "delete")) return [];
  const isPartial =
    role === "update" &&
    ![finding.update?.operation.id, finding.id].includes(operation) &&
    !decisions.some(({ setting, value }) => setting === "update" && value === operation);
  return ruled(isPartial ? "field_updates" : role, {
    rule: "harmful-call",
    value: isPartial ? operations.fieldUpdates : false,
    confidence: "likely",
    evidence: reason.replace(/\.$/, ""),
    considered: [{ value: isPartial ? { [operation]: true } : operation, evidence: "it could do harm" }],
    pointer: finding.creates[0].operation.pointer,
  });
}
