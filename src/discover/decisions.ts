import type { Decision, Inference } from "../shared/decision.js";
import type { Job, Place, Step } from "./findings.js";

/** A rule's word on one setting, if it had any. */
export function ruled(setting: string, inferred: Inference | undefined): Decision[] {
  return inferred ? [{ setting, value: inferred.value, by: "rule", inferred }] : [];
}

export function inferenceOf(decisions: readonly Decision[], setting: string): Inference | undefined {
  return decisions.find((one) => one.setting === setting && one.attribute === undefined)?.inferred;
}

/** The decisions, with each of `later` in the place of the one for its setting. */
export function withDecisions(earlier: readonly Decision[], later: readonly Decision[]): Decision[] {
  const all = [...earlier];
  for (const decision of later) {
    const at = all.findIndex(({ setting, attribute }) => setting === decision.setting && attribute === undefined);
    all[at < 0 ? all.length : at] = decision;
  }
  return all;
}

/** A place as `tfsmith.yaml` writes it. */
export function dotted(place: Place): string {
  return place.map((name) => name.replaceAll(".", "\\.")).join(".");
}

export const operationsOf = (steps: readonly Step[]): string[] => steps.map(({ operation }) => operation.id);

/** A job as `tfsmith.yaml` writes it. */
export function jobSetting({ at, path, unwrap, status, done, failed, error, result }: Job) {
  return {
    ...(at.length > 0 && { at: dotted(at) }),
    poll: path,
    ...(unwrap.length > 0 && { unwrap: dotted(unwrap) }),
    status: dotted(status),
    done,
    ...(failed.length > 0 && { failed }),
    ...(error && { error: dotted(error) }),
    ...(result && { result: dotted(result) }),
  };
}
