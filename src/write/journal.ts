import {
  existsSync,
  lstatSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmdirSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { join, posix } from "node:path";
import { z } from "zod";
import { ExitCode, InputError, TfsmithError } from "../shared/errors.js";
import type { FileChange } from "./file-changes.js";
import { hashOfProjectFile, isProjectPath, placeOf, RUN_FOLDER } from "./project-files.js";
import { stageChanges, stageOf } from "./stage.js";

/*
 * A run is all or nothing. It stages every new file, then renames a journal into place, and only then
 * touches the project, by renames that need no space. Before the journal exists, nothing has happened;
 * once it does, any run can finish the work. The caller must hold the project's claim.
 */

const journalSchema = z.array(
  z.object({ path: z.string().refine(isProjectPath), before: z.string().optional(), remove: z.boolean() }),
);
type Journal = z.output<typeof journalSchema>;

/** No file of a project has this name. */
const DRAFT_JOURNAL = RUN_FOLDER;

const journalOf = (dir: string) => join(dir, RUN_FOLDER, "journal.json");

export function hasJournal(dir: string): boolean {
  return existsSync(journalOf(dir));
}

/** Makes all of the changes, or none. */
export function commit(dir: string, changes: readonly FileChange[]): void {
  const journal = changes.map(({ path, before, content }) => ({ path, before, remove: content === undefined }));
  const draft = join(stageOf(dir), DRAFT_JOURNAL);
  try {
    stageChanges(dir, changes);
    writeFileSync(draft, JSON.stringify(journal));
    renameSync(draft, journalOf(dir));
  } catch (error) {
    rmSync(stageOf(dir), { recursive: true, force: true });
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
  // What the user has written since the run was planned is never overwritten.
  const planned = new Map(journal.map(({ path, before }) => [path, before]));
  const isAsPlanned = (path: string) =>
    planned.has(path) && [undefined, planned.get(path)].includes(hashOfProjectFile(dir, path));
  const moveIn = (folder: string): void => {
    for (const entry of readdirSync(join(stageOf(dir), folder), { withFileTypes: true })) {
      const path = posix.join(folder, entry.name);
      const place = placeOf(dir, path);
      // A new folder moves whole.
      if (entry.isDirectory() && existsSync(place)) moveIn(path);
      else if (entry.isDirectory() || (entry.isFile() && isAsPlanned(path)))
        renameSync(join(stageOf(dir), path), place);
    }
  };
  try {
    // Removals go first: where case does not count, an old name may be the same file as a new one.
    for (const { path } of journal.filter(({ path, remove }) => remove && isAsPlanned(path))) {
      rmSync(placeOf(dir, path), { force: true });
      removeEmptyFolders(dir, path);
    }
    moveIn(".");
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
