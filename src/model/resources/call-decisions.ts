// What only the finished resource shows about its calls.
import { operationById } from "../../decide/operations.js";
import { ruled, withDecisions } from "../../discover/decisions.js";
import type { Spec } from "../../load/spec.js";
import type { Harm } from "../../shared/correction.js";
import type { Decision, Inference } from "../../shared/decision.js";
import type { Call, Resource } from "../provider-model.js";

/** The resource's decisions, once its harmful calls are gone. */
export function finalDecisions(
  spec: Spec,
  resource: Resource,
  harms: readonly Harm[],
  inferredLists: Call[],
): Decision[] {
  return withDecisions(resource.decisions, [
    ...repeatedCreate(resource),
    ...listDecision(spec, resource, inferredLists),
    ...harms.flatMap((harm) => withoutCall(resource, harm)),
  ]);
}

function listDecision(spec: Spec, { finding, read, decisions }: Resource, lists: Call[]): Decision[] {
  if (!read || read.exclusive || (finding.kind === "singleton" && !read.match)) return [];
  const [first, ...others] = lists.map(({ operation }) => operation);
  const evidence = read.match
    ? "the object is read from that list too"
    : first
      ? "it is the GET of the collection, and returns a list of these objects"
      : "its collection has no GET that the provider can use to list these objects";
  const inferred: Inference = {
    rule: first ? "collection-list" : "no-list",
    value: others.length > 0 ? [first, ...others] : (first ?? false),
    confidence: "likely",
    evidence,
    pointer: (operationById(spec, first ?? "") ?? finding.creates[0].operation).pointer,
  };
  const stated = decisions.find(({ setting, attribute }) => setting === "list" && attribute === undefined);
  return stated ? [{ ...stated, inferred }] : ruled("list", inferred);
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
