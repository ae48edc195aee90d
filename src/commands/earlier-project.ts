// A project that was never released has no snapshot. What it was generated with shows in its files alone.

import type { Correction } from "../shared/correction.js";
import { shapeOf } from "../shared/path-shape.js";
import { type Lock, readProjectFile } from "../write/index.js";

const PAGES = { resource: "resources", "data source": "data-sources", "ephemeral resource": "ephemeral-resources" };
const FIELDS = { create: "Create", read: "Read", update: "Update", delete: "Delete", list: "Lists", check: "Check" };

/** Those of the corrections that are about something which the generated files on disk do. */
export function foundInFiles(dir: string, lock: Lock, corrections: readonly Correction[]): Correction[] {
  if (corrections.length === 0) return [];
  const declarations = [...lock.files.keys()]
    .filter((path) => /^(beta\/)?internal\/provider\/.*_gen\.go$/.test(path))
    .flatMap((path) => String(readProjectFile(dir, path) ?? "").split(/^var /m));
  return corrections.filter(({ of, name, role, operation }) => {
    const hasPage = (folder: string) => of === "provider" || lock.files.has(`${folder}docs/${PAGES[of]}/${name}.md`);
    if (!hasPage("") && !hasPage("beta/")) return false;
    if (of === "ephemeral resource" || role === "destroy" || !operation) return true;
    const own = declarations.filter((code) => of === "provider" || /^\tName: +"(\w+)"/m.exec(code)?.[1] === name);
    return own.some((code) => callsIn(code, FIELDS[role]).includes(shapeOf(operation)));
  });
}

/** The calls in one field of a declaration, as `METHOD /path` with no names in the path. */
function callsIn(declaration: string, field: string): string[] {
  const value = declaration.split(/^\t(?=\w+:)/m).find((part) => part.startsWith(`${field}:`)) ?? "";
  return [...value.matchAll(/Method: +"(\w+)",\s+Path: +"([^"]*)"/g)].map(([, method, path]) =>
    shapeOf(`${method} ${path}`),
  );
}
