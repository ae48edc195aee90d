// The program of the thread that `stage.ts` starts. It takes batches of files, and answers the last one.
import { parentPort, workerData } from "node:worker_threads";
import { fileWriter, type NewFile } from "./file-writer.js";

export interface Batch {
  files: NewFile[];
  isLast: boolean;
}

const write = fileWriter(workerData);

parentPort?.on("message", ({ files, isLast }: Batch) => {
  files.forEach(write);
  if (!isLast) return;
  parentPort?.postMessage("written");
  parentPort?.close();
});
