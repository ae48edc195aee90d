import type { Names } from "../model/provider-model.js";
import { InputError } from "../shared/errors.js";
import { compareText } from "../shared/order.js";
import { isCopyPath } from "./copies.js";
import type { Conflict, FileChange, Plan } from "./file-changes.js";
import { MODULE_FILES } from "./go-module.js";
import type { Lock } from "./lock.js";
import { lockText } from "./lock-file.js";
import {
  absenceIn,
  CONFIG_FILE,
  type Content,
  hashOf,
  hashOfProjectFile,
  LOCK_FILE,
  readProjectFile,
} from "./project-files.js";

/** The project as it should be. */
export interface Wanted {
  files: readonly { path: string; content: string; owner: "tfsmith" | "user" }[];
  copies?: Lock["copies"];
  names: Names;
  accepted?: string[];
  corrections?: Lock["corrections"];
  announced?: Lock["announced"];
  calls?: Lock["calls"];
  /** Takes the place of a release that is still in format 1. */
  migrated?: Lock["release"];
  /** Without these two, they stay as the lock has them. */
  kept?: Lock["kept"];
  improved?: Lock["improved"];
}

export type Planner = () => Plan;

/** Compares what is wanted with what is on disk. It writes nothing. */
export function planProject(dir: string, wanted: Wanted, lock: Lock | undefined): Plan {
  const plan: Plan = { changes: [], conflicts: [] };
  const files = new Map<string, string>();
  const seeded = new Set(lock?.seeded);

  const isAbsent = absenceIn(dir);
  for (const { path, content, owner } of wanted.files) {
    const current = isAbsent(path) ? undefined : readProjectFile(dir, path);
    if (owner === "user") {
      if (!current && !seeded.has(path)) plan.changes.push({ path, content });
      seeded.add(path);
      continue;
    }
    const hash = hashOf(content);
    const before = current && hashOf(current);
    const recorded = lock?.files.get(path);
    const merge = MODULE_FILES.get(path);
    files.set(path, hash);
    seeded.delete(path);
    if (before === hash) continue;
    if (!current || before === recorded) plan.changes.push({ path, content, before });
    else if (!merge) plan.conflicts.push({ path, kind: recorded ? "edited" : "foreign" });
    // Merging only when the generated side has moved leaves `go mod tidy` the last word.
    else if (hash !== recorded) plan.changes.push(...planFile(dir, path, merge(current.toString(), content)));
  }

  for (const [path, recorded] of lock?.files ?? []) {
    if (files.has(path) || seeded.has(path)) continue;
    const before = hashOfProjectFile(dir, path);
    if (before === recorded) plan.changes.push({ path, before });
    else if (before) plan.conflicts.push({ path, kind: "edited" });
  }

  plan.conflicts.sort((a, b) => compareText(a.path, b.path));
  plan.changes.push(
    ...planFile(
      dir,
      LOCK_FILE,
      lockText({
        files,
        copies: wanted.copies ?? new Map(),
        seeded,
        names: wanted.names,
        release: (lock?.format === 1 && wanted.migrated) || lock?.release,
        adopted: lock?.adopted,
        accepted: wanted.accepted ?? [],
        corrections: wanted.corrections ?? [],
        announced: wanted.announced ?? {},
        calls: wanted.calls,
        kept: wanted.kept ?? lock?.kept ?? {},
        improved: wanted.improved ?? lock?.improved ?? [],
      }),
    ),
  );
  return plan;
}

/** The change, if one is needed, that gives a file this content, or removes it. */
export function planFile(dir: string, path: string, content: Content | undefined): FileChange[] {
  const before = hashOfProjectFile(dir, path);
  const isCurrent = content === undefined ? before === undefined : before !== undefined && before === hashOf(content);
  return isCurrent ? [] : [{ path, content, before }];
}

export function conflictError(conflicts: readonly Conflict[]): InputError {
  const edited = conflicts.filter(({ kind }) => kind === "edited");
  const foreign = conflicts.filter(({ kind }) => kind === "foreign");
  const lines = ["Nothing was written, because regenerating would lose your work."];
  if (edited.length > 0) {
    lines.push("", "These generated files were edited:");
    for (const [home, paths] of groupByHome(edited)) lines.push(...paths.map((path) => `  ${path}`), `    ${home}`);
    lines.push("Move each edit, then delete the file or restore it, and generate again.");
  }
  if (foreign.length > 0) {
    lines.push("", `These files are not in ${LOCK_FILE}, and a generated file would take their place:`);
    lines.push(...foreign.map(({ path }) => `  ${path}`), "Rename or delete them, and generate again.");
  }
  return new InputError(lines.join("\n"));
}

function groupByHome(conflicts: readonly Conflict[]): Map<string, string[]> {
  const groups = new Map<string, string[]>();
  for (const { path } of conflicts) groups.set(homeOfEdit(path), [...(groups.get(homeOfEdit(path)) ?? []), path]);
  return groups;
}

function homeOfEdit(path: string): string {
  if (isCopyPath(path)) {
    return `This copy would be replaced. The change belongs in its original, or in an overlay that ${CONFIG_FILE} lists.`;
  }
  if (path.endsWith(".go")) {
    return `A schema change belongs in ${CONFIG_FILE}, and code in a file of your own: see "tfsmith hook" and "tfsmith eject".`;
  }
  if (path.startsWith("docs/")) return `Text belongs in ${CONFIG_FILE}: description, notes, warnings or links.`;
  if (path.startsWith("examples/")) return "Copy the example to a folder of your own, and edit it there.";
  return `The change belongs in ${CONFIG_FILE}, or in a file of your own under another name.`;
}
