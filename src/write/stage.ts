import { accessSync, constants, rmSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { Worker } from "node:worker_threads";
import { PACKAGE } from "../package.js";
import type { FileChange } from "./file-changes.js";
import { fileWriter, type NewFile } from "./file-writer.js";
import { absenceIn, nearestExisting, placeOf, RUN_FOLDER } from "./project-files.js";
import type { Batch } from "./writer-thread.js";

/** Fewer files than this are written sooner than a thread starts. */
const FIRST_BATCH = 800;
const LATER_BATCH = 50;

/** The folder in which a run's new files wait until all of them are there. */
export interface Stage {
  /** Takes a change, once however often it is given. Its file may be written later. */
  put(change: FileChange): void;
  /** Resolves when every file is written. */
  complete(): Promise<void>;
  discard(): Promise<void>;
}

export const stageOf = (dir: string): string => join(dir, RUN_FOLDER, "stage");

/** A large project goes to a second thread, which writes while this one renders. */
export function openStage(dir: string): Stage {
  const folder = stageOf(dir);
  const write = fileWriter(folder);
  const isAbsent = absenceIn(dir);
  const taken = new Set<FileChange>();
  const waiting: NewFile[] = [];
  const copies: NewFile[] = [];
  let thread: WriterThread | undefined;
  return {
    put(change) {
      if (taken.has(change)) return;
      taken.add(change);
      const { path, content, before } = change;
      if (!isAbsent(path)) accessSync(nearestExisting(dirname(placeOf(dir, path))), constants.W_OK);
      if (content === undefined) return;
      const file = { path, content, mode: before ? statSync(join(dir, path)).mode : undefined };
      // Bytes are a copy of the spec, which is written as quickly as it is handed over.
      if (typeof content !== "string") return void copies.push(file);
      if (waiting.push(file) < (thread ? LATER_BATCH : FIRST_BATCH)) return;
      thread ??= startWriter(folder);
      thread.send(waiting.splice(0));
    },
    async complete() {
      const unwritten = thread?.finish(waiting) ?? waiting;
      copies.forEach(write);
      // Whatever stopped the thread either spares this one, or is thrown here with its own cause.
      for (const file of await unwritten) write(file);
    },
    async discard() {
      await thread?.stop();
      rmSync(folder, { recursive: true, force: true });
    },
  };
}

interface WriterThread {
  send(files: NewFile[]): void;
  /** Gives the files that are still to be written: none, unless the thread has failed. */
  finish(last: NewFile[]): Promise<NewFile[]>;
  stop(): Promise<unknown>;
}

function startWriter(folder: string): WriterThread {
  const worker = new Worker(new URL("dist/writer-thread.cjs", PACKAGE), { workerData: folder, execArgv: [] });
  const hasWritten = new Promise<boolean>((resolve) => {
    worker.on("message", () => resolve(true));
    // An exit follows each error.
    worker.on("error", () => {}).on("exit", () => resolve(false));
  });
  const sent: NewFile[][] = [];
  const send = (files: NewFile[], isLast = false) => {
    sent.push(files);
    worker.postMessage({ files, isLast } satisfies Batch);
  };
  return {
    send,
    async finish(last) {
      send(last, true);
      return (await hasWritten) ? [] : sent.flat();
    },
    stop: () => worker.terminate(),
  };
}
