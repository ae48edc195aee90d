// Why an object has the calls that it has.

import type { Operation } from "../load/spec.js";
import type { Decision, Inference, Rejection } from "../shared/decision.js";
import { stem } from "../vocabulary/words.js";
import { fieldsOf } from "./bodies/fields.js";
import { inferenceOf, operationsOf, ruled } from "./decisions.js";
import type { ApiObject } from "./findings.js";
import { hasKeyInArguments, procedureOf } from "./procedures.js";
import { collectionOf, endsInParameter, nounOf, type Routes, segmentsOf, shapeOf } from "./routes.js";
import type { PassedOver, Proposal } from "./rules/rule.js";

const considered = (others: readonly PassedOver[] = []) =>
  others.length > 0
    ? { considered: others.map(({ operation, why }) => ({ value: operation.id, evidence: why })) }
    : undefined;

/** The decisions of the rule that proposed an object. `failedReads` were tried before its read. */
export function callDecisions(
  routes: Routes,
  rule: string,
  proposal: Proposal,
  object: ApiObject,
  failedReads: PassedOver[],
): Decision[] {
  const { evidence, confidence = "likely" } = proposal;
  const found = { rule, confidence, evidence, pointer: proposal.creates[0].pointer };
  const creates = operationsOf(object.creates);
  const others = creates.slice(1).join(" and ");
  const create = others
    ? { ...found, value: creates, evidence: `${evidence}, and the same object is returned by ${others}` }
    : { ...found, value: object.id };
  return [
    ...ruled("create", create),
    ...ruled("kind", { ...found, value: object.kind, evidence: proposal.kindEvidence ?? evidence }),
    ...ruled("read", { ...readOf(object, found, failedReads), ...considered(failedReads) }),
    ...ruled("update", updateOf(proposal, object)),
    ...ruled("delete", deleteOf(routes, proposal, object, found)),
  ];
}

type Finding = Omit<Inference, "value">;

/** The call that stands for one object. */
function addressOf({ read, update, delete: remove, creates }: ApiObject): Operation {
  return ((read?.match ? undefined : read) ?? remove ?? update ?? creates[0]).operation;
}

function readOf(object: ApiObject, found: Finding, failed: PassedOver[]): Inference {
  if (!object.read) {
    const evidence =
      failed.length > 0
        ? "none of the possible read operations returns it"
        : "there is no GET at its path, at its collection or at its parent";
    return { rule: "no-read", value: false, confidence: "likely", evidence, pointer: addressOf(object).pointer };
  }
  const { operation, match } = object.read;
  const read = { value: operation.id, confidence: "likely", pointer: operation.pointer } as const;
  if (match && object.read.exclusive) {
    const evidence = `it returns the parent's ${match.join(" and ")}, which ${object.id} sets`;
    return { ...read, rule: "read-from-parent", evidence };
  }
  if (match) {
    const evidence = `it returns a list whose elements hold the object's ${match.join(" and ")}`;
    return { ...read, rule: "read-from-list", evidence };
  }
  if (hasKeyInArguments(object)) {
    const says = procedureOf(operation)?.verb ? `its name says "${procedureOf(operation)?.verb}"` : "it is a GET";
    const evidence = `${says}, and it takes ${[...object.read.bindings.keys()].join(" and ")} and returns one object`;
    return { ...read, rule: "read-by-key", evidence };
  }
  const segments = segmentsOf(operation);
  const create = segmentsOf(object.creates[0].operation);
  const writes = [...object.creates, object.update, object.delete].flatMap((step) => step?.operation ?? []);
  const isOwn =
    writes.some((write) => shapeOf(segmentsOf(write)) === shapeOf(segments)) ||
    (endsInParameter(segments) && shapeOf(collectionOf(segments)) === shapeOf(create));
  if (isOwn) return { ...read, rule: "read-at-address", evidence: "it is the GET at the object's own path" };
  if (stem(nounOf(segments)) !== stem(nounOf(create))) return { ...found, ...read };
  const evidence = `its path, like that of ${object.id}, ends in "${nounOf(segments)}", and needs no other keys`;
  return { ...read, rule: "read-elsewhere", evidence };
}

function updateOf(proposal: Proposal, object: ApiObject): Inference {
  const { creates, update, updateEvidence, ambiguity, otherUpdates = [], covers = [] } = proposal;
  const isOther = (operation: Operation) => operation !== update && !creates.includes(operation);
  const elsewhere = [...new Set(covers)]
    .filter((operation) => !otherUpdates.some((one) => one.operation === operation))
    .map((operation) => ({ operation, why: "it identifies the object by other parameters" }));
  const others = [...otherUpdates, ...elsewhere].filter(({ operation }) => isOther(operation));
  const none =
    others.length > 0
      ? "none of its other operations is suitable as an update"
      : "there is no other write operation at its path";
  return {
    rule: update ? "update-choice" : "no-update",
    value: update?.id ?? false,
    confidence: ambiguity ? "guess" : (proposal.confidence ?? "likely"),
    evidence: updateEvidence ?? none,
    pointer: (update ?? addressOf(object)).pointer,
    ...considered(others),
  };
}

export function fieldUpdateDecisions(object: ApiObject, others: readonly PassedOver[]): Decision[] {
  const first = object.fieldUpdates[0] ?? others[0];
  if (!first) return [];
  const sets = object.fieldUpdates.map(({ operation, request, setter }) => {
    const fields = [...fieldsOf(request?.schema).keys()].map((name) => `"${name}"`).join(" and ");
    return `${operation.id} ${setter?.when === "Cleared" ? "clears" : "sets"} ${fields}`;
  });
  return ruled("field_updates", {
    rule: "field-updates",
    value: operationsOf(object.fieldUpdates),
    confidence: "likely",
    evidence: sets.join(", and ") || "no operation below its path seems to set a field that its update operation lacks",
    pointer: first.operation.pointer,
    ...(others.length > 0 && {
      considered: others.map(({ operation, why }) => ({ value: { [operation.id]: true }, evidence: why })),
    }),
  });
}

function deleteOf(routes: Routes, proposal: Proposal, object: ApiObject, found: Finding): Inference {
  const { delete: remove, deleteEvidence, otherDeletes = [] } = proposal;
  if (!remove) {
    const address = addressOf(object);
    const hasOne = routes.of(address).methods.has("DELETE");
    return {
      rule: "no-delete",
      value: false,
      confidence: "likely",
      evidence: hasKeyInArguments(object)
        ? "no operation with the same noun deletes one object by its key"
        : hasOne
          ? `the DELETE at ${address.path} does not undo ${object.id}`
          : `${address.path} has no DELETE`,
      pointer: address.pointer,
      ...considered(otherDeletes),
    };
  }
  const chosen = { value: remove.id, pointer: remove.pointer };
  if (deleteEvidence) return { ...found, ...chosen, evidence: deleteEvidence };
  const last = segmentsOf(remove).at(-1)?.shape ?? "";
  return /^(delete|remove|destroy)$/.test(last)
    ? { ...chosen, rule: "delete-by-name", confidence: "guess", evidence: `it is called "${last}", below the object` }
    : {
        ...chosen,
        rule: "delete-at-address",
        confidence: "likely",
        evidence: "it is the DELETE at the object's path",
      };
}

const ROLES = { update: "update", field_updates: "update a field of", delete: "delete" };

/** The writes that were weighed for a named object and lost. */
export function passedOverBy({ name, decisions }: ApiObject): Rejection[] {
  return Object.entries(ROLES).flatMap(([setting, verb]) => {
    const { rule = "", value: chosen, considered = [] } = inferenceOf(decisions, setting) ?? {};
    const instead = typeof chosen === "string" ? `. ${chosen} is used instead` : "";
    return considered.map(({ value, evidence }) => ({
      rule,
      operation: typeof value === "string" ? value : Object.keys(Object(value)).join(),
      why: `${evidence}, so it is not used to ${verb} ${name}${instead}`,
    }));
  });
}
