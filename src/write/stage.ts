import { accessSync, constants, mkdirSync, statSync, writeFileSync } from "node:fs";
import { dirname, join, posix } from "node:path";
import type { FileChange } from "./file-changes.js";
import { absenceIn, nearestExisting, placeOf, RUN_FOLDER } from "./project-files.js";

/** The folder in which a run's new files wait until all of them are there. */
export const stageOf = (dir: string): string => join(dir, RUN_FOLDER, "stage");

/** Writes the new files to the stage. It throws if the project would refuse one of the changes later. */
export function stageChanges(dir: string, changes: readonly FileChange[]): void {
  const stage = stageOf(dir);
  const isAbsent = absenceIn(dir);
  for (const { path } of changes) {
    if (!isAbsent(path)) accessSync(nearestExisting(dirname(placeOf(dir, path))), constants.W_OK);
  }
  const folders = changes.filter(({ content }) => content !== undefined).map(({ path }) => posix.dirname(path));
  for (const folder of new Set([".", ...folders])) mkdirSync(`${stage}/${folder}`, { recursive: true });
  for (const { path, content, before } of changes) {
    if (content === undefined) continue;
    writeFileSync(`${stage}/${path}`, content, before ? { mode: statSync(join(dir, path)).mode } : "utf8");
  }
}
