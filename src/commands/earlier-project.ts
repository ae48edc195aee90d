// A lock of format 1 has no calls but those of its release. What the project was generated with shows in its files.

import type { Config } from "../config/config-schema.js";
import type { Correction } from "../shared/correction.js";
import { shapeOf } from "../shared/path-shape.js";
import { type Calls, type Lock, readProjectFile } from "../write/index.js";

const PAGES = { resource: "resources", "data source": "data-sources", "ephemeral resource": "ephemeral-resources" };
const FIELDS = { create: "Create", read: "Read", update: "Update", delete: "Delete", list: "Lists", check: "Check" };

/** Those of the corrections that are about something which the generated files on disk do. */
export function foundInFiles(dir: string, lock: Lock, corrections: readonly Correction[]): Correction[] {
  if (corrections.length === 0) return [];
  const declarations = [...declarationsIn(dir, lock, ""), ...declarationsIn(dir, lock, "beta/")];
  return corrections.filter(({ of, name, role, operation }) => {
    const hasPage = (folder: string) => of === "provider" || lock.files.has(`${folder}docs/${PAGES[of]}/${name}.md`);
    if (!hasPage("") && !hasPage("beta/")) return false;
    const own = declarations.filter((code) => of === "provider" || nameIn(code) === name);
    // One that had a delete was not left behind.
    if (role === "destroy") return own.every((code) => callsIn(code, "Delete").length === 0);
    if (of === "ephemeral resource" || !operation) return true;
    return own.some((code) => callsIn(code, FIELDS[role]).includes(shapeOf(operation)));
  });
}

/** The lock, with the calls of each resource as its declaration has them. */
export function withCalls(dir: string, lock: Lock, { resources: entries = {} }: Config): Lock {
  if (lock.calls) return lock;
  const callsBelow = (folder: string, keys: string[]): Calls => {
    const declarations = declarationsIn(dir, lock, folder).filter((code) => code.includes("= &api.Resource{"));
    const byName = new Map(declarations.map((code) => [nameIn(code), code]));
    const resources = keys.flatMap((key) => {
      const code = byName.get(key) ?? byName.get(entries[key]?.name);
      if (!code) return [];
      const [update, ...fieldUpdates] = callsIn(code, "Update");
      const kind = /^\tKind: +api\.(Singleton|Association)/m.exec(code)?.[1]?.toLowerCase() ?? "owned";
      const [[read], [remove]] = [callsIn(code, "Read"), callsIn(code, "Delete")];
      return [[key, { kind, creates: callsIn(code, "Create"), read, update, fieldUpdates, delete: remove }]];
    });
    return { resources: Object.fromEntries(resources) };
  };
  const { resources, beta } = lock.names;
  const inBeta = callsBelow("beta/", Object.values(beta?.resources ?? resources));
  const hasBeta = Object.keys(inBeta.resources).length > 0;
  return { ...lock, calls: { ...callsBelow("", Object.values(resources)), beta: hasBeta ? inBeta : undefined } };
}

function declarationsIn(dir: string, lock: Lock, folder: string): string[] {
  return [...lock.files.keys()]
    .filter((path) => path.startsWith(`${folder}internal/provider/`) && path.endsWith("_gen.go"))
    .flatMap((path) => String(readProjectFile(dir, path) ?? "").split(/^var /m));
}

const nameIn = (declaration: string) => /^\tName: +"(\w+)"/m.exec(declaration)?.[1];

/** The calls in one field of a declaration, as `METHOD /path` with no names in the path. */
function callsIn(declaration: string, field: string): string[] {
  const value = declaration.split(/^\t(?=\w+:)/m).find((part) => part.startsWith(`${field}:`)) ?? "";
  return [...value.matchAll(/Method: +"(\w+)",\s+Path: +"([^"]*)"/g)].map(([, method, path]) =>
    shapeOf(`${method} ${path}`),
  );
}
