// One family of APIs gives each object an access policy, at `:getIamPolicy` and `:setIamPolicy`.
import type { Inference } from "../../shared/decision.js";
import { singularWords } from "../../vocabulary/words.js";
import type { ApiObject } from "../findings.js";
import { nounOf, segmentsOf } from "../routes.js";

const POLICY = "iam_policy";

/** The parent's noun is left out of names where nearly all paths share it, but a policy is nothing without it. */
export function policyName({ name, creates: [{ operation }] }: ApiObject): Inference<string> | undefined {
  if (name !== POLICY) return undefined;
  const parent = singularWords(nounOf(segmentsOf(operation).slice(0, -1)));
  return {
    rule: "access-policy",
    value: [...parent, POLICY].join("_"),
    confidence: "likely",
    evidence: `it is the access policy of what ${operation.path} addresses`,
    pointer: operation.pointer,
  };
}

/** The names of the resources that an object of this name may become. */
export function namesWithPolicyParts(name: string): string[] {
  return name.endsWith(POLICY) ? ["policy", "binding", "member"].map((part) => name.replace(/policy$/, part)) : [name];
}
