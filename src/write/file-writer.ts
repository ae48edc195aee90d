import { mkdirSync, writeFileSync } from "node:fs";
import { posix } from "node:path";
import type { Content } from "./project-files.js";

export interface NewFile {
  path: string;
  content: Content;
  mode?: number;
}

/** Writes files below a folder, and makes the folders that they need. */
export function fileWriter(root: string): (file: NewFile) => void {
  const folders = new Set<string>();
  return ({ path, content, mode }) => {
    const folder = posix.dirname(path);
    if (!folders.has(folder)) mkdirSync(`${root}/${folder}`, { recursive: true });
    folders.add(folder);
    writeFileSync(`${root}/${path}`, content, mode === undefined ? "utf8" : { mode });
  };
}
