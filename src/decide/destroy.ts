// What a destroy does to an object that the API cannot delete.

import { reassume, withdrawAssumed } from "../config/assumed.js";
import type { ConfigFile } from "../config/parse-config.js";
import type { ApiObject } from "../discover/findings.js";
import { whyUnkeyedStep } from "../discover/hazards/hazards.js";
import type { Spec } from "../load/spec.js";
import type { Correction } from "../shared/correction.js";
import type { Configured } from "./configured.js";

export const destroyPath = (key: string) => ["resources", key, "on_destroy"];

/** The keys of the resources whose `on_destroy` was only taken as recommended. */
export function assumedDestroys(file: ConfigFile): Set<string> {
  return new Set(Object.keys(file.config.resources ?? {}).filter((key) => file.by(destroyPath(key)) === "assumed"));
}

/** Whether it is still to be said what a destroy does. A new singleton is asked about if its delete is of no use. */
export function isDestroyOpen(spec: Spec, { finding, settings }: Configured<ApiObject>, isNew: boolean): boolean {
  if (settings.on_destroy !== undefined || settings.delete === false) return false;
  if (!finding.delete) return true;
  return isNew && finding.kind === "singleton" && !settings.delete && !!whyUnkeyedStep(spec, finding, "delete");
}

/** The file's text, with each assumed `on_destroy` saying what the provider does. */
export function withTrueDestroys(file: ConfigFile, resources: readonly { key: string; finding: ApiObject }[]): string {
  const assumed = assumedDestroys(file);
  let { text } = file;
  for (const { key, finding } of resources) {
    if (!assumed.has(key) || finding.kind === "singleton") continue;
    if (finding.delete) text = withdrawAssumed(text, destroyPath(key));
    else if (file.config.resources?.[key]?.on_destroy !== "refuse") text = reassume(text, destroyPath(key), "refuse");
  }
  return text;
}

/** The objects that a destroy used to forget although nobody had said so. */
export function destroyCorrections(resources: readonly Configured<ApiObject>[]): Correction[] {
  return resources.flatMap(({ name, finding, settings }): Correction[] => {
    if (finding.kind === "singleton" || settings.on_destroy || (finding.delete && !finding.sharesDelete)) return [];
    const reason = finding.delete
      ? `A destroy left the object on the server, and now deletes it with ${finding.delete.operation.id}.`
      : "The API cannot delete the object, so a destroy or a replacement now fails instead of leaving it behind.";
    return [{ of: "resource", name, role: "destroy", reason }];
  });
}
