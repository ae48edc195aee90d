// What was inferred about the request and the response of each call.
import { isDeepStrictEqual } from "node:util";
import type { Operation } from "../load/spec.js";
import type { Decision, Inference } from "../shared/decision.js";
import type { Placed } from "./bodies/envelopes.js";
import { dotted, jobSetting, ruled } from "./decisions.js";
import type { Identifier, Job, Step } from "./findings.js";

/** By the name of a step's setting. */
export type StepInferences = Partial<Record<"wrap" | "unwrap" | "match" | "mask" | "sends" | "job", Inference>>;

/** The decisions for the steps in one role. A setting of `create` holds for every create, so they must all agree on it. */
export function stepDecisions(role: string, [first, ...others]: StepInferences[]): Decision[] {
  return Object.entries(first ?? {}).flatMap(([setting, inferred]) => {
    const agrees = (other: StepInferences) =>
      isDeepStrictEqual(other[setting as keyof StepInferences]?.value, inferred?.value);
    return others.every(agrees) ? ruled(`${role}.${setting}`, inferred) : [];
  });
}

/** An envelope that was stated has no `why`, and is no inference. */
export function envelopeOf(
  side: "request" | "response",
  operation: Operation,
  found: Placed | undefined,
): Inference<string> | undefined {
  if (!found?.why || found.place.length === 0) return undefined;
  return {
    rule: `${side}-envelope`,
    value: dotted(found.place),
    confidence: "likely",
    evidence: `in the ${side} of ${operation.id}, ${found.why}`,
    pointer: operation.pointer,
  };
}

export function matchOf({ operation, match }: Step, identifiers: Identifier[]): Inference<string[]> | undefined {
  if (!match) return undefined;
  const fieldOf = (name: string) => dotted(identifiers.find((one) => one.name === name)?.returned ?? []) || name;
  return {
    rule: "match-by-key",
    value: match.map(fieldOf),
    confidence: "likely",
    evidence: `${operation.id} can return several objects, so the provider finds this one by its key`,
    pointer: operation.pointer,
  };
}

export function maskInference({ operation, mask }: Step): Inference<string> | undefined {
  if (!mask) return undefined;
  return {
    rule: "update-mask",
    value: `${mask.in}:${mask.name}`,
    confidence: "guess",
    evidence: `${operation.id} has a ${mask.in === "query" ? "parameter" : "property"} called "${mask.name}"`,
    pointer: operation.pointer,
  };
}

export function jobInference(job: Inference<Job> | undefined): Inference | undefined {
  return job && { ...job, value: jobSetting(job.value), considered: undefined };
}
