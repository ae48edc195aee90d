// The file that `probe --write-overlay` writes.
import { existsSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import type { ProviderModel } from "../model/provider-model.js";
import { OVERLAY_HEADING, overlayOf } from "../probe/overlay.js";
import type { ProbeResult } from "../report/probing.js";
import { InputError } from "../shared/errors.js";
import { decodeText } from "../shared/text.js";
import type { Draft } from "./draft.js";

/** Before any request. An overlay that the project applies holds earlier findings, which this run would not make again. */
export function checkOverlayFile(path: string, dir: string, applied: readonly string[] = []): void {
  if (!statSync(dirname(resolve(path)), { throwIfNoEntry: false })?.isDirectory())
    throw new InputError(`--write-overlay: the folder of ${path} does not exist.`);
  if (!existsSync(path)) return;
  if (applied.some((one) => resolve(dir, one) === resolve(path)))
    throw new InputError(`--write-overlay: tfsmith.yaml applies ${path}, so it is not replaced. Name another file.`);
  if (!statSync(path).isFile() || !decodeText(readFileSync(path), path).startsWith(OVERLAY_HEADING))
    throw new InputError(`--write-overlay: ${path} exists, and no probe wrote it. Name another file.`);
}

/** It says whether there was anything to write. */
export function writeOverlay(
  path: string,
  { spec }: Draft,
  model: ProviderModel,
  results: readonly ProbeResult[],
): boolean {
  const learned = model.resources.map(
    (resource) => [resource, results.find(({ name }) => name === resource.name)?.findings ?? []] as const,
  );
  const text = overlayOf(spec, new Map(learned));
  if (text) writeFileSync(path, text);
  return text !== undefined;
}
