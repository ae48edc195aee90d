import {
  accessSync,
  constants,
  existsSync,
  lstatSync,
  mkdirSync,
  readFileSync,
  renameSync,
  rmdirSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname, join, posix } from "node:path";
import { z } from "zod";
import { ExitCode, InputError, TfsmithError } from "../errors.js";
import type { Change } from "./plan.js";
import { hashOfProjectFile, isProjectPath, nearestExisting, placeOf, RUN_FOLDER } from "./project-files.js";

/*
 * A run is all or nothing. It stages every new file, then renames a journal into place, and only then
 * touches the project, by renames that need no space. Before the journal exists, nothing has happened;
 * once it does, any run can finish the work. The caller must hold the project's claim.
 */

const journalSchema = z.array(
  z.object({ path: z.string().refine(isProjectPath), before: z.string().optional(), remove: z.boolean() }),
);
type Journal = z.output<typeof journalSchema>;

const stageOf = (dir: string) => join(dir, RUN_FOLDER, "stage");
const journalOf = (dir: string) => join(dir, RUN_FOLDER, "journal.json");

export function hasJournal(dir: string): boolean {
  return existsSync(journalOf(dir));
}

export function commit(dir: string, changes: readonly Change[]): void {
  if (changes.length === 0) return;
  const stage = stageOf(dir);
  // Removals go first: where case does not count, an old name may be the same file as a new one.
  const ordered = changes.toSorted((a, b) => Number(a.content !== undefined) - Number(b.content !== undefined));
  const journal = ordered.map(({ path, before, content }) => ({ path, before, remove: content === undefined }));
  try {
    mkdirSync(stage);
    for (const [index, { path, content, before }] of ordered.entries()) {
      const place = placeOf(dir, path);
      accessSync(nearestExisting(dirname(place)), constants.W_OK);
      if (content === undefined) continue;
      writeFileSync(join(stage, String(index)), content, { mode: before ? statSync(place).mode : undefined });
    }
    writeFileSync(join(stage, "journal"), JSON.stringify(journal));
    renameSync(join(stage, "journal"), journalOf(dir));
  } catch (error) {
    rmSync(stage, { recursive: true, force: true });
    throw writeError(error, "Nothing was changed.");
  }
  rollForward(dir, journal);
}

/** Finishes a run that was cut short after its journal, and discards one that was cut short before. */
export function recover(dir: string): void {
  if (hasJournal(dir)) rollForward(dir, readJournal(dir));
  else rmSync(stageOf(dir), { recursive: true, force: true });
}

function readJournal(dir: string): Journal {
  try {
    if (lstatSync(stageOf(dir)).isSymbolicLink()) throw new Error("The staged files lie elsewhere.");
    return journalSchema.parse(JSON.parse(readFileSync(journalOf(dir), "utf8")));
  } catch (cause) {
    const advice = `Delete the folder ${RUN_FOLDER}, restore the project from version control, and generate again.`;
    throw new InputError(`${journalOf(dir)} is not the record of an interrupted run.\n${advice}`, { cause });
  }
}

function rollForward(dir: string, journal: Journal): void {
  try {
    for (const [index, { path, before, remove }] of journal.entries()) {
      const staged = join(stageOf(dir), String(index));
      if (!remove && !existsSync(staged)) continue;
      // What the user has written since the run was planned is never overwritten.
      const now = hashOfProjectFile(dir, path);
      if (now !== undefined && now !== before) continue;
      const place = placeOf(dir, path);
      if (remove) {
        rmSync(place, { force: true });
        removeEmptyFolders(dir, path);
      } else {
        mkdirSync(dirname(place), { recursive: true });
        renameSync(staged, place);
      }
    }
    rmSync(journalOf(dir));
    rmSync(stageOf(dir), { recursive: true, force: true });
  } catch (error) {
    throw writeError(error, "Mend that and run the command again: it will finish what this run began.");
  }
}

function removeEmptyFolders(dir: string, path: string): void {
  try {
    for (let folder = posix.dirname(path); folder !== "."; folder = posix.dirname(folder)) {
      if (existsSync(join(dir, folder))) rmdirSync(join(dir, folder));
    }
  } catch {
    // The folder still holds something.
  }
}

export function writeError(cause: unknown, outcome: string): unknown {
  if (!(cause instanceof Error && "syscall" in cause)) return cause;
  return new TfsmithError(`Cannot write the project: ${cause.message}\n${outcome}`, ExitCode.failed, { cause });
}
