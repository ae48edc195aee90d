// A project's own copies of its spec and of its overlays. The user may edit them, so none is replaced unseen.

import { posix } from "node:path";
import type { Plan } from "./file-changes.js";
import type { Lock } from "./lock.js";
import { hashOf, readProjectFile } from "./project-files.js";

type Extension = "json" | "yaml";

/** By path, the text to save there, or undefined for a copy that is no longer used. */
export type Copies = ReadonlyMap<string, string | undefined>;

export const specCopyPath = (extension: Extension): string => `tfsmith.spec.${extension}`;
export const overlayCopyPath = (number: number, extension: Extension): string =>
  `tfsmith.overlay-${number}.${extension}`;

/** No file of another name is ever overwritten by a spec or an overlay. */
export const isCopyPath = (path: string): boolean => /^tfsmith\.(spec|overlay-\d+)\.(json|yaml)$/.test(path);
export const isOverlayCopyPath = (path: string): boolean => isCopyPath(path) && path.includes("overlay");
export const isKeptCopyPath = (path: string): boolean =>
  !isCopyPath(path) && isCopyPath(path.replace(/\.old-\d+\./, "."));

export interface CopiesPlan extends Plan {
  /** For the lock, once the changes are made. */
  hashes: Map<string, string>;
}

/** A copy that differs from its hash is a conflict. One that has no hash may hold edits too, so it is set aside. */
export function planCopies(dir: string, wanted: Copies, recorded?: Lock["copies"]): CopiesPlan {
  const plan: CopiesPlan = { changes: [], conflicts: [], hashes: new Map(recorded) };
  for (const [path, text] of wanted) {
    const content = text === undefined ? undefined : Buffer.from(text);
    const hash = content && hashOf(content);
    const current = readProjectFile(dir, path);
    const before = current && hashOf(current);
    if (hash) plan.hashes.set(path, hash);
    else plan.hashes.delete(path);
    if (before === hash) continue;
    if (current && !recorded?.has(path)) plan.changes.push({ path: freePathBeside(dir, path), content: current });
    if (current && recorded?.has(path) && recorded.get(path) !== before) plan.conflicts.push({ path, kind: "edited" });
    else plan.changes.push({ path, content, before });
  }
  return plan;
}

function freePathBeside(dir: string, path: string): string {
  const { name, ext } = posix.parse(path);
  for (let number = 1; ; number++) {
    const beside = `${name}.old-${number}${ext}`;
    if (!readProjectFile(dir, beside)) return beside;
  }
}
