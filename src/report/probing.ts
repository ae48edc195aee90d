import { applySettings } from "../decide/index.js";
import type { ProbeOutcome } from "../probe/index.js";
import type { Finding } from "../probe/probed-resource.js";
import type { Setting } from "../shared/question.js";
import { count, hang } from "./text.js";

export function probingReport({ results, changes, written, leftBehind, requests }: Probing): string {
  const having = (status: string) => results.filter((result) => result.status === status);
  const labels = { new: "  + ", known: "  = ", overruled: "  ! " };
  const lines = [
    ...results.flatMap(({ name, status, reason, findings }) => [
      ...(reason ? hang(`${name} (${status}): `, reason, 200) : [name]),
      ...findings.flatMap(({ text, evidence, standing }) => [
        ...hang(labels[standing], standing === "overruled" ? `${text}; your own setting stands` : text),
        ...evidence.flatMap((one) => hang("      ", one, 200)),
      ]),
      "",
    ]),
    ...(changes.length === 0
      ? ["Nothing new for tfsmith.yaml."]
      : [
          written
            ? 'Saved in tfsmith.yaml, for "tfsmith generate" to act on:'
            : "With --write, this is added to tfsmith.yaml:",
          "",
          applySettings("", changes).trim(),
        ]),
    "",
    ...leftBehind.map((object) => `Left behind: ${object}`),
    `${["passed", "failed", "skipped"].map((status) => `${having(status).length} ${status}`).join(", ")}, in ${count(requests, "request")}`,
  ];
  return `${lines.join("\n")}\n`;
}

export interface ProbeResult extends Omit<ProbeOutcome, "findings"> {
  name: string;
  findings: (Finding & { standing: Standing })[];
}

/** Whether a finding changes `tfsmith.yaml`, is in it already or needs no entry, or yields to what the user wrote. */
export type Standing = "new" | "known" | "overruled";

export interface Probing {
  results: ProbeResult[];
  /** The new entries. They include what it took to make parents that were not selected. */
  changes: Setting[];
  written: boolean;
  leftBehind: string[];
  requests: number;
  interrupted: boolean;
}
