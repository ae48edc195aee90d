import { existsSync } from "node:fs";
import { join } from "node:path";
import { withClaim } from "./claim.js";
import type { FileChange } from "./file-changes.js";
import { commit, recover } from "./journal.js";
import { conflictError, type Planner } from "./plan.js";
import { CONFIG_FILE, RUN_FOLDER } from "./project-files.js";

export type { Conflict, FileChange } from "./file-changes.js";
export { hasJournal } from "./journal.js";
export { type Calls, callsOf, type Lock, type LockedRelease, ownRelease } from "./lock.js";
export { lockText, parseLock, readLock } from "./lock-file.js";
export { type Planner, planFile, planProject, type Wanted } from "./plan.js";
export {
  CONFIG_FILE,
  hashOfProjectFile,
  LOCK_FILE,
  RUN_FOLDER,
  readProjectFile,
  readProjectText,
} from "./project-files.js";
export { digestOf, digestOfLocked, usersFiles } from "./shipped.js";

/** Waits for a run that is writing, and finishes or discards one that was killed. */
export async function recoverProject(dir: string): Promise<void> {
  if (existsSync(join(dir, RUN_FOLDER))) await withClaim(dir, () => recover(dir));
}

/**
 * Carries out a plan, all of it or none. `makePlan` is called again once the project is claimed, since
 * another run may have written in between. A plan with no changes does not touch the disk at all.
 */
export async function writeProject(dir: string, makePlan: Planner): Promise<FileChange[]> {
  if (existsSync(join(dir, CONFIG_FILE)) && !existsSync(join(dir, RUN_FOLDER))) {
    const { changes, conflicts } = makePlan();
    if (changes.length + conflicts.length === 0) return [];
  }
  return withClaim(dir, () => {
    recover(dir);
    const { changes, conflicts } = makePlan();
    if (conflicts.length > 0) throw conflictError(conflicts);
    if (changes.length > 0) commit(dir, changes);
    return changes;
  });
}
